#include "math/errors.hpp"
#include "query/crossings.hpp"
#include "query/nearby/nearby.hpp"
#include "query/rays.hpp"
#include "query/search.hpp"

#include <pickray/scene.hpp>

#include <charconv>

namespace pickray::detail {
namespace {

std::string mask_text(std::uint64_t mask) {
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), mask, 16).ptr);
}

std::string point_text(Vec2 point) { return text("(", point.x, ", ", point.y, ")"); }
std::string point_text(Vec3 point) { return text("(", point.x, ", ", point.y, ", ", point.z, ")"); }

/// Such as "triangle 3 at (0, 1, 2)".
std::string place_text(const Hit& hit) {
    return text(hit.vertex_count == 0 ? "its surface" : text("triangle ", hit.primitive), " at ",
                point_text(hit.position));
}

std::string pixels_text(double pixels) {
    const double rounded = pixels < 0.01 ? pixels : std::round(pixels * 100) / 100;
    return text(rounded, rounded == 1 ? " pixel" : " pixels");
}

class Inquiry {
public:
    Inquiry(const SceneData& scene, const Camera& camera, Vec2 cursor, const Object& object, const Filter& filter)
        : scene_(scene), camera_(camera), cursor_(cursor), object_(object), filter_(filter),
          ray_(camera.ray_at(cursor)) {}

    [[nodiscard]] Explanation run() const {
        if (const Reason reason = judge(filter_, object_); reason != Reason::picked) return left_out(reason);
        if (!camera_.contains(cursor_)) return outside_viewport();

        const std::optional<Hit> picked = nearest_hit(scene_, ray_, filter_);
        if (picked && picked->object == object_.id) {
            return {
                Reason::picked,
                text("The object is picked: ", place_text(*picked), ", ", picked->distance, " from the near plane."),
                picked};
        }
        const std::vector<Hit> crossings = crossings_of(object_, {ray_.origin, ray_.direction});
        if (!crossings.empty() && crossings.front().distance <= ray_.max_distance) {
            const std::optional<Hit> own = first_passing(filter_, object_, crossings);
            return own && picked && own->distance <= ray_.max_distance ? occluded(*own, *picked)
                                                                       : rejected(crossings.front());
        }
        if (!crossings.empty()) return ray_.max_distance < 0 ? too_near(crossings.front()) : too_far(crossings.front());
        if (const std::optional<Hit> hit = crossing_before_near_plane()) return too_near(*hit);
        return beside();
    }

private:
    [[nodiscard]] Explanation left_out(Reason reason) const {
        if (reason == Reason::hidden) return {reason, "The object is hidden: it is set to be not visible."};
        if (reason == Reason::wrong_layer && object_.layers == 0) {
            return {reason, "The object is on no layer, so it is not selectable by any query."};
        }
        if (reason == Reason::wrong_layer) {
            return {reason, text("The object's layers, ", mask_text(object_.layers),
                                 ", share no bit with the filter's, ", mask_text(filter_.layers), ".")};
        }
        return {reason,
                text("The filter's accept_object rejects the object, whose user data is ", object_.user_data, ".")};
    }

    [[nodiscard]] Explanation outside_viewport() const {
        const Rect viewport = Screen::of(camera_).viewport;
        return {Reason::outside_viewport,
                text("The cursor ", point_text(cursor_), " is outside the viewport, which runs from ",
                     point_text(viewport.lower), " up to ", point_text(viewport.upper), " in cursor units.")};
    }

    [[nodiscard]] static Explanation occluded(const Hit& own, const Hit& picked) {
        const std::string other = text("the object with user data ", picked.user_data);
        const double gap = own.distance - picked.distance;
        return {Reason::occluded,
                gap > 0 ? text("The object is under the cursor, but ", gap, " behind ", other, ", which is hit at ",
                               point_text(picked.position), ".")
                        : text("The object is under the cursor, but exactly as far away as ", other,
                               ", which has the lower id."),
                own, picked};
    }

    [[nodiscard]] Explanation rejected(const Hit& hit) const {
        Explanation result{judge(filter_, object_, hit), "The cursor is over " + place_text(hit), hit};
        switch (result.reason) {
        case Reason::clipped: result.message += clip_text(hit.position); break;
        case Reason::back_face: result.message += ", but sees its back, and the object culls back faces."; break;
        case Reason::front_face: result.message += ", but sees its front, and the object culls front faces."; break;
        case Reason::cut_out: {
            const Cutouts& cutouts = object_.mesh->cutouts();
            const Cutout& cutout = *cutouts.find(hit.primitive);
            result.alpha = cutouts.alpha(cutout, hit, object_.alpha_factor);
            result.message +=
                text(", but it is cut out there: alpha ", *result.alpha, " is under ", cutout.cutoff, ".");
            break;
        }
        default:
            // Also if the callback has changed its mind since the pick.
            result.reason = Reason::hit_rejected;
            result.message += ", but the filter's accept_hit rejects that hit.";
        }
        return result;
    }

    [[nodiscard]] std::string clip_text(Vec3 point) const {
        const std::vector<Plane>& planes = filter_.clip_planes;
        std::size_t index = 0;
        while (index + 1 < planes.size() && !is_clipped({.clip_planes = {planes[index]}}, point)) ++index;
        const Plane& plane = planes[index];
        if (!is_finite(plane)) return text(", but clip plane ", index, " is not finite, and keeps nothing.");
        return text(", but clip plane ", index, " removes it: a x + b y + c z + d is ", evaluate(plane, point),
                    " there.");
    }

    /// The first between the eye and the near plane. What the ray's line meets behind the eye is not under the cursor.
    [[nodiscard]] std::optional<Hit> crossing_before_near_plane() const {
        for (Hit hit : crossings_of(object_, {ray_.origin, -ray_.direction})) {
            if (!camera_.cursor_at(hit.position)) break;
            hit.distance = -hit.distance;
            hit.front_face = !hit.front_face;
            return hit;
        }
        return std::nullopt;
    }

    [[nodiscard]] static Explanation too_near(const Hit& hit) {
        const std::string how_far = hit.distance < 0 ? text(-hit.distance, " ") : "";
        return {Reason::before_near_plane,
                text("The cursor is over ", place_text(hit), ", but that is ", how_far, "before the near plane."), hit};
    }

    [[nodiscard]] Explanation too_far(const Hit& hit) const {
        return {Reason::past_far_plane,
                text("The cursor is over ", place_text(hit), ", but that is ", hit.distance - ray_.max_distance,
                     " past the far plane."),
                hit};
    }

    /// The ray meets no surface of the object.
    [[nodiscard]] Explanation beside() const {
        const Vicinity vicinity(camera_, cursor_, infinity, filter_);
        const std::optional<Hit> nearest = nearest_on(vicinity, object_);
        Explanation result{.hit = nearest};
        if (nearest) result.pixel_distance = nearest->pixel_distance;

        if (object_.topology() != Topology::triangles) {
            result.reason = Reason::needs_radius;
            result.message = text("The object is ", object_.topology() == Topology::lines ? "lines" : "points",
                                  ", which only a pick with a radius hits. ",
                                  nearest ? text("It is ", pixels_text(nearest->pixel_distance), " from the cursor.")
                                          : "None of it is in view.");
        } else if (nearest) {
            result.message = text("The cursor misses the object by ", pixels_text(nearest->pixel_distance),
                                  ". Nearest is ", place_text(*nearest), ", under ",
                                  point_text(cursor_ + project(vicinity.screen, nearest->position)), ".");
        } else {
            return out_of_view(vicinity);
        }
        return result;
    }

    [[nodiscard]] Explanation out_of_view(const Vicinity& vicinity) const {
        if (object_.is_vacant()) return {Reason::missed, "The object's mesh has no triangles."};
        const Box bounds = object_.quick_bounds(object_.to_world);
        const std::string whole = "The whole object, around " + point_text(bounds.center()) + ", is ";
        const auto is_outside = [&bounds](const Plane& plane) { return !may_touch(bounds, {&plane, 1}); };
        if (is_outside(vicinity.screen.w)) {
            return {Reason::before_near_plane,
                    whole +
                        "behind the camera. If it is drawn, the view and projection matrices are not the renderer's."};
        }
        if (is_outside(vicinity.screen.near_plane))
            return {Reason::before_near_plane, whole + "before the near plane."};
        if (is_outside(vicinity.screen.far_plane)) return {Reason::past_far_plane, whole + "past the far plane."};
        const std::span<const Plane> clip_planes = vicinity.cutters().last(filter_.clip_planes.size());
        for (std::size_t i = 0; i < clip_planes.size(); ++i) {
            if (is_outside(clip_planes[i])) return {Reason::clipped, text(whole, "removed by clip plane ", i, ".")};
        }
        const std::optional<Vec2> center = camera_.cursor_at(bounds.center());
        if (center && !camera_.contains(*center)) {
            return {Reason::missed, text("None of the object is in view. Its middle, ", point_text(bounds.center()),
                                         ", is under ", point_text(*center), ", outside the viewport.")};
        }
        return {Reason::missed, "The cursor misses the object, and none of it is drawn: it is edge-on, flattened, "
                                "culled, cut out, clipped or rejected by the filter."};
    }

    const SceneData& scene_;
    const Camera& camera_;
    Vec2 cursor_;
    const Object& object_;
    const Filter& filter_;
    Ray ray_;
};

} // namespace
} // namespace pickray::detail

namespace pickray {

const char* to_string(Reason reason) {
    switch (reason) {
    case Reason::picked: return "picked";
    case Reason::hidden: return "hidden";
    case Reason::wrong_layer: return "wrong_layer";
    case Reason::object_rejected: return "object_rejected";
    case Reason::outside_viewport: return "outside_viewport";
    case Reason::before_near_plane: return "before_near_plane";
    case Reason::past_far_plane: return "past_far_plane";
    case Reason::clipped: return "clipped";
    case Reason::back_face: return "back_face";
    case Reason::front_face: return "front_face";
    case Reason::cut_out: return "cut_out";
    case Reason::hit_rejected: return "hit_rejected";
    case Reason::occluded: return "occluded";
    case Reason::needs_radius: return "needs_radius";
    case Reason::missed: return "missed";
    }
    return "unknown";
}

Result<Explanation> Scene::explain(const Camera& camera, Vec2 cursor, ObjectId id, const Filter& filter) const {
    const detail::Object* const object = data_ ? std::as_const(*data_).find(id) : nullptr;
    if (!object) return detail::unknown_object(id);
    return detail::Inquiry(*data_, camera, cursor, *object, filter).run();
}

} // namespace pickray

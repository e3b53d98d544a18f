#include "math/errors.hpp"
#include "query/filter/broad_phase.hpp"
#include "query/proximity/best_hit.hpp"
#include "query/ray/raycast.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

/// Such as "triangle 3 at (0, 1, 2)".
std::string place_text(const Hit& hit) {
    return text(hit.vertex_count == 0 ? "its surface" : text("triangle ", hit.primitive), " at ", hit.position);
}

std::string pixels_text(double pixels) {
    const double rounded = pixels < 0.01 ? pixels : std::round(pixels * 100) / 100;
    return text(rounded, rounded == 1 ? " pixel" : " pixels");
}

class Explainer {
public:
    Explainer(const Camera& camera, Vec2 cursor, const Object& object, const FilterStage& filter)
        : camera_(camera), cursor_(cursor), object_(object), filter_(filter), ray_(camera.ray_at(cursor)) {}

    [[nodiscard]] Explanation run() const {
        if (const Reason reason = filter_.test(object_); reason != Reason::picked)
            return filter_.explain(object_, reason);
        if (!camera_.contains(cursor_)) return outside_viewport();

        const std::optional<Hit> picked = nearest_hit(filter_, ray_);
        if (picked && picked->object == object_.id) {
            return {
                Reason::picked,
                text("The object is picked: ", place_text(*picked), ", ", picked->distance, " from the near plane."),
                picked};
        }
        const std::vector<Hit> hits = unfiltered_hits(object_, {ray_.origin, ray_.direction});
        if (!hits.empty() && hits.front().distance <= ray_.max_distance) {
            const std::optional<Hit> own = first_passing(filter_, object_, hits);
            return own && picked && own->distance <= ray_.max_distance ? occluded(*own, *picked)
                                                                       : rejected(hits.front());
        }
        if (!hits.empty()) return ray_.max_distance < 0 ? too_near(hits.front()) : too_far(hits.front());
        if (const std::optional<Hit> hit = hit_before_near_plane()) return too_near(*hit);
        return beside();
    }

private:
    [[nodiscard]] Explanation outside_viewport() const {
        const Rect viewport = Projection::of(camera_).viewport;
        return {Reason::outside_viewport, text("The cursor ", cursor_, " is outside the viewport, which runs from ",
                                               viewport.lower, " up to ", viewport.upper, " in cursor units.")};
    }

    [[nodiscard]] static Explanation occluded(const Hit& own, const Hit& picked) {
        const std::string other = text("the object with user data ", picked.user_data);
        const double gap = own.distance - picked.distance;
        return {Reason::occluded,
                gap > 0 ? text("The object is under the cursor, but ", gap, " behind ", other, ", which is hit at ",
                               picked.position, ".")
                        : text("The object is under the cursor, but exactly as far away as ", other,
                               ", which has the lower id."),
                own, picked};
    }

    [[nodiscard]] Explanation rejected(const Hit& hit) const {
        Explanation result = filter_.explain(object_, hit);
        result.message = "The cursor is over " + place_text(hit) + ", but " + result.message;
        return result;
    }

    /// The first between the eye and the near plane. What the ray's line meets behind the eye is not under the cursor.
    [[nodiscard]] std::optional<Hit> hit_before_near_plane() const {
        for (Hit hit : unfiltered_hits(object_, {ray_.origin, -ray_.direction})) {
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
        const ProximityQuery query(camera_, cursor_, infinity, filter_);
        const std::optional<Hit> nearest = nearest_on(query, object_);
        Explanation result{.hit = nearest};
        if (nearest) result.pixel_distance = nearest->pixel_distance;

        if (object_.topology() != Topology::triangles) {
            result.reason = Reason::needs_radius;
            result.message = text("The object is ", object_.topology() == Topology::lines ? "lines" : "points",
                                  ", which only a pick with a radius hits. ",
                                  nearest ? text("It is ", pixels_text(nearest->pixel_distance), " from the cursor.")
                                          : "None of it is in view.");
        } else if (nearest) {
            result.message =
                text("The cursor misses the object by ", pixels_text(nearest->pixel_distance), ". Nearest is ",
                     place_text(*nearest), ", under ", cursor_ + project(query.screen, nearest->position), ".");
        } else {
            return out_of_view(query);
        }
        return result;
    }

    [[nodiscard]] Explanation out_of_view(const ProximityQuery& query) const {
        if (object_.is_empty()) return {Reason::missed, "The object's mesh has no triangles."};
        const Box bounds = object_.quick_bounds();
        const std::string whole = text("The whole object, around ", bounds.center(), ", is ");
        const auto is_outside = [&bounds](const Plane& plane) { return !may_touch(bounds, {&plane, 1}); };
        if (is_outside(query.screen.w)) {
            return {Reason::before_near_plane,
                    whole +
                        "behind the camera. If it is drawn, the view and projection matrices are not the renderer's."};
        }
        if (is_outside(query.screen.near_plane)) return {Reason::before_near_plane, whole + "before the near plane."};
        if (is_outside(query.screen.far_plane)) return {Reason::past_far_plane, whole + "past the far plane."};
        const std::span<const Plane> clip_planes = query.cutting_planes().last(filter_.clip_planes().size());
        for (std::size_t i = 0; i < clip_planes.size(); ++i) {
            if (is_outside(clip_planes[i])) return {Reason::clipped, text(whole, "removed by clip plane ", i, ".")};
        }
        const std::optional<Vec2> center = camera_.cursor_at(bounds.center());
        if (center && !camera_.contains(*center)) {
            return {Reason::missed, text("None of the object is in view. Its middle, ", bounds.center(), ", is under ",
                                         *center, ", outside the viewport.")};
        }
        return {Reason::missed, "The cursor misses the object, and none of it is drawn: it is edge-on, flattened, "
                                "culled, cut out, clipped or rejected by the filter."};
    }

    const Camera& camera_;
    Vec2 cursor_;
    const Object& object_;
    const FilterStage& filter_;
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
    case Reason::bad_tolerance: return "bad_tolerance";
    }
    return "unknown";
}

Result<Explanation> Scene::explain(const Camera& camera, Vec2 cursor, ObjectId id, const Filter& filter) const {
    const detail::Object* const object = detail::find(data_, id);
    if (!object) return detail::unknown_object(id);
    return detail::Explainer(camera, cursor, *object, {*data_, filter}).run();
}

} // namespace pickray

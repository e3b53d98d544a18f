#include "math/errors.hpp"
#include "query/filter/broad_phase.hpp"
#include "query/proximity/proximity.hpp"
#include "query/ray/raycast.hpp"
#include "query/reasons.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

/// Asking a callback about every pixel of a large object takes seconds, so samples this many times as far from the
/// cursor as from each other first tell whether it leaves anything.
constexpr int coarse_parts = 16;

Explanation bad_tolerance(const char* member, double value) {
    return {Reason::bad_tolerance, text("Nothing can be hit: the tolerance's ", member, " is ",
                                        std::isfinite(value) ? "negative" : "not finite", " (", value, ").")};
}

std::optional<Explanation> explain_bad_tolerance(const Tolerance& tolerance) {
    if (!is_size(tolerance.radius)) return bad_tolerance("radius", tolerance.radius);
    if (!is_size(tolerance.bias)) return bad_tolerance("bias", tolerance.bias);
    if (is_valid(tolerance.prefer)) return std::nullopt;
    return Explanation{Reason::bad_tolerance, text("Nothing can be hit: the tolerance's prefer is ",
                                                   static_cast<int>(tolerance.prefer), ", which is not a Prefer.")};
}

Explanation outside_viewport(const Camera& camera, Vec2 cursor) {
    const Rect viewport = Projection::of(camera).viewport;
    return {Reason::outside_viewport, text("The cursor ", cursor, " is outside the viewport, which runs from ",
                                           viewport.lower, " up to ", viewport.upper, " in cursor units.")};
}

/// For an object that follows the camera, and that it gives no place.
Explanation unplaced(const Object& object, const Camera& camera) {
    if (camera.cursor_at(object.transform.offset))
        return {Reason::missed,
                text("The object is not drawn: this camera would take it beyond ", max_world_coordinate, ".")};
    return {Reason::before_near_plane, text("The object is pixel-sized, and has no size: its origin, ",
                                            object.transform.offset, ", is behind the camera.")};
}

/// For an object that passes the filter, as the camera places it, and a cursor in the viewport.
class Explainer {
public:
    Explainer(const Camera& camera, Vec2 cursor, const Object& object, const Tolerance& tolerance,
              const FilterStage& filter, Cancellation& cancellation)
        : camera_(camera), cursor_(cursor), object_(object), tolerance_(tolerance), filter_(filter),
          cancellation_(cancellation) {}

    [[nodiscard]] Explanation run() const {
        const ProximityQuery query = query_within(tolerance_.radius, filter_);
        const std::optional<Hit> picked =
            has_radius() ? pick_near(query, tolerance_.bias, tolerance_.prefer) : front_hit(filter_, cursor_);
        if (picked && picked->object == object_.id) return is_picked(*picked);
        const std::optional<Hit> own =
            has_radius() ? nearest_on(query, object_, tolerance_.prefer) : front_hit(filter_, object_, cursor_);
        if (!own) return offers_nothing();
        if (picked && (!has_radius() || (is_under(*own) && is_under(*picked))))
            return explain_cover(filter_, *own, *picked, true);

        // Sampling may overlook a speck of a surface, which still hides.
        std::optional<Hit> cover = nearest_occluder(query, object_, *own, tolerance_.bias);
        // A wide point or line may show at its centre and be hidden at the cursor, and a tie hides nothing.
        if (!cover && !picked) cover = front_hit(filter_, cursor_);
        if (!cover || cover->object == object_.id)
            return picked ? explain_rank(filter_, *own, *picked, tolerance_.prefer) : offers_nothing();
        Explanation result = explain_cover(filter_, *own, *cover, is_under(*own));
        if (picked) result.message += instead_text(*picked);
        if (picked && result.reason == Reason::occluded) result.occluder = picked;
        return result;
    }

private:
    [[nodiscard]] bool has_radius() const { return tolerance_.radius > 0; }

    [[nodiscard]] static bool is_under(const Hit& hit) {
        return (hit.kind == HitKind::surface || hit.kind == HitKind::cap) && hit.pixel_distance == 0;
    }

    [[nodiscard]] const char* primitives_text() const {
        if (object_.topology() == Topology::triangles) return "triangles";
        return object_.topology() == Topology::lines ? "lines" : "points";
    }

    [[nodiscard]] ProximityQuery query_within(double radius, const FilterStage& filter) const {
        ProximityQuery query(camera_, cursor_, radius, filter);
        query.cancellation = &cancellation_;
        return query;
    }

    [[nodiscard]] static Explanation is_picked(const Hit& hit) {
        const std::string beside =
            hit.pixel_distance > 0 ? pixels_text(hit.pixel_distance) + " from the cursor and " : "";
        return {Reason::picked,
                text("The object is picked: ", place_text(hit), ", ", beside, hit.distance, " from the near plane."),
                hit};
    }

    /// Nothing of the object that passes the filter is under the cursor, or within the radius.
    [[nodiscard]] Explanation offers_nothing() const {
        const std::vector<Hit> hits = unfiltered_hits(object_, {ray_.origin, ray_.direction});
        if (!hits.empty() && hits.front().distance <= ray_.max_distance) return rejected(hits.front());
        if (const std::optional<Hit> hit = rejected_within_radius()) return rejected(*hit);
        if (!hits.empty()) return ray_.max_distance < 0 ? too_near(hits.front()) : too_far(hits.front());
        if (const std::optional<Hit> hit = hit_before_near_plane()) return too_near(*hit);
        return beside();
    }

    /// The nearest place that the radius or a width would reach but for the filter, culling and cut-outs.
    [[nodiscard]] std::optional<Hit> rejected_within_radius() const {
        if (!has_radius() && half_width_ == 0) return std::nullopt;
        const Filter no_rules;
        const FilterStage everything(filter_.scene(), no_rules, camera_);
        ProximityQuery query = query_within(tolerance_.radius, everything);
        query.ignores_cutouts = true;
        const Object two_sided = FilterStage::two_sided(object_);
        const std::optional<Hit> hit =
            has_radius() ? nearest_on(query, two_sided) : front_hit(everything, object_, cursor_);
        return hit && !filter_.passes(object_, *hit) ? hit : std::nullopt;
    }

    [[nodiscard]] Explanation rejected(const Hit& hit) const {
        Explanation result = filter_.explain(object_, hit);
        const std::string where = hit.pixel_distance > 0 ? pixels_text(hit.pixel_distance) + " from " : "over ";
        result.message = "The cursor is " + where + place_text(hit) + ", but " + result.message;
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
        ProximityQuery query = query_within(infinity, filter_);
        query.coarseness = 1.0 / coarse_parts;
        std::optional<Hit> nearest = nearest_on(query, object_);
        if (nearest && query.was_coarse) {
            nearest = nearest_on(query_within(nearest->pixel_distance + 1, filter_), object_);
            if (!nearest) nearest = nearest_on(query_within(infinity, filter_), object_);
            query.was_coarse = false;
        }
        Explanation result{.hit = nearest};
        if (nearest) result.pixel_distance = std::max(nearest->pixel_distance - half_width_, 0.0);

        if (object_.topology() != Topology::triangles && half_width_ == 0 && !has_radius()) {
            result.reason = Reason::needs_radius;
            result.message = text("The object is ", primitives_text(),
                                  ", which only a pick with a radius hits unless they have a width. ",
                                  nearest ? text("It is ", pixels_text(nearest->pixel_distance), " from the cursor.")
                                          : "None of it is in view.");
        } else if (nearest) {
            const std::string radius = has_radius() ? ", and the radius is " + pixels_text(tolerance_.radius) : "";
            const std::string width = half_width_ > 0 ? " at a width of " + pixels_text(2 * half_width_) : "";
            result.message = text("The cursor misses the object by ", pixels_text(*result.pixel_distance), width,
                                  radius, ". Nearest is ", place_text(*nearest), ", under ",
                                  cursor_ + project(query.screen, nearest->position), ".");
        } else {
            result = out_of_view(query);
        }
        if (query.was_coarse) {
            result.message += text(" A callback decides, and was asked only at samples: a part narrower than 1/",
                                   coarse_parts, " of its distance from the cursor may be overlooked.");
        }
        return result;
    }

    [[nodiscard]] Explanation out_of_view(const ProximityQuery& query) const {
        if (object_.is_empty()) return {Reason::missed, text("The object's mesh has no ", primitives_text(), ".")};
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
        if (query.is_faded(object_))
            return {
                Reason::missed,
                "The cursor misses the object, and none of it is drawn: its alpha is under the cut-off everywhere."};
        return {Reason::missed, "The cursor misses the object, and none of it is drawn: it is edge-on, flattened, "
                                "culled, cut out, clipped or rejected by the filter."};
    }

    const Camera& camera_;
    Vec2 cursor_;
    const Object& object_;
    Tolerance tolerance_;
    const FilterStage& filter_;
    Cancellation& cancellation_;
    Ray ray_ = camera_.ray_at(cursor_);
    double half_width_ = filter_.half_width(object_);
};

Explanation explain_object(const FilterStage& filter, Vec2 cursor, const Object& stored, const Tolerance& tolerance,
                           Cancellation& cancellation) {
    const Camera& camera = filter.camera();
    if (const Reason reason = filter.test(stored); reason != Reason::picked) {
        Explanation result = filter.explain(stored, reason);
        if (filter.is_drawn(stored)) result.message += " It is on an occluder layer, and so still hides things.";
        return result;
    }
    if (std::optional<Explanation> bad = explain_bad_tolerance(tolerance)) return *std::move(bad);
    const Object* const object = filter.placed(stored);
    if (std::optional<Explanation> bad_plane = filter.explain_bad_plane()) {
        const std::vector<Hit> hits =
            object && camera.contains(cursor) ? unfiltered_hits(*object, camera.ray_at(cursor)) : std::vector<Hit>{};
        if (!hits.empty()) bad_plane->hit = hits.front();
        return *std::move(bad_plane);
    }
    if (!camera.contains(cursor)) return outside_viewport(camera, cursor);
    return object ? Explainer(camera, cursor, *object, tolerance, filter, cancellation).run()
                  : unplaced(stored, camera);
}

} // namespace
} // namespace pickray::detail

namespace pickray {

Result<Explanation> Scene::explain(const Camera& camera, Vec2 cursor, ObjectId id, const Filter& filter) const {
    return explain_within(camera, cursor, id, {}, filter);
}

Result<Explanation> Scene::explain_within(const Camera& camera, Vec2 cursor, ObjectId id, const Tolerance& tolerance,
                                          const Filter& filter) const {
    const detail::Object* const object = detail::find(data_, id);
    if (!object) return detail::unknown_object(id);
    detail::Cancellation cancellation(filter.should_cancel);
    if (!cancellation.poll()) {
        Explanation result = detail::explain_object({*data_, filter, camera}, cursor, *object, tolerance, cancellation);
        if (!cancellation.is_cancelled()) return result;
    }
    return Error{ErrorCode::cancelled, "the explanation was cancelled"};
}

} // namespace pickray

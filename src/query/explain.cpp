#include "math/errors.hpp"
#include "query/filter/broad_phase.hpp"
#include "query/proximity/proximity.hpp"
#include "query/ray/raycast.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

/// Asking a callback about every pixel of a large object takes seconds, so samples this many times as far from the
/// cursor as from each other first tell whether it leaves anything.
constexpr int coarse_parts = 16;

/// Such as "triangle 3 at (0, 1, 2)".
std::string place_text(const Hit& hit) {
    const char* const name = hit.kind == HitKind::point ? "point " : hit.kind == HitKind::line ? "line " : "triangle ";
    return text(hit.vertex_count == 0 ? "its surface" : text(name, hit.primitive), " at ", hit.position);
}

std::string object_text(const Hit& hit) { return text("the object with user data ", hit.user_data); }

std::string pixels_text(double pixels) {
    const double rounded = pixels < 0.01 ? pixels : std::round(pixels * 100) / 100;
    return text(rounded, rounded == 1 ? " pixel" : " pixels");
}

std::string within_text(const Hit& own) {
    return text("The object is within the radius, with ", place_text(own), ", but ");
}

std::string hidden_text(const Hit& own, const Hit& cover) {
    return text(within_text(own), "that is ", own.distance - cover.distance, " behind ", object_text(cover), ".");
}

/// Which of the rules of `pick_within` puts `picked` before `own`.
const char* ranking_text(const Hit& own, const Hit& picked) {
    if (picked.kind != own.kind) return "points come before lines, and lines before surfaces";
    if (quantized(picked.pixel_distance) != quantized(own.pixel_distance)) return "it is nearer the cursor";
    return picked.distance < own.distance ? "it is as near the cursor, and nearer the camera"
                                          : "it is exactly as near, and has the lower id";
}

class Explainer {
public:
    Explainer(const Camera& camera, Vec2 cursor, const Object& object, const Tolerance& tolerance,
              const FilterStage& filter, Cancellation& cancellation)
        : camera_(camera), cursor_(cursor), object_(object), tolerance_(tolerance), filter_(filter),
          cancellation_(cancellation) {}

    [[nodiscard]] Explanation run() const {
        if (const Reason reason = filter_.test(object_); reason != Reason::picked)
            return filter_.explain(object_, reason);
        if (!is_size(tolerance_.radius)) return bad_tolerance("radius", tolerance_.radius);
        if (!is_size(tolerance_.bias)) return bad_tolerance("bias", tolerance_.bias);
        if (std::optional<Explanation> bad_plane = filter_.explain_bad_plane()) {
            const std::vector<Hit> hits =
                camera_.contains(cursor_) ? unfiltered_hits(object_, ray_) : std::vector<Hit>{};
            if (!hits.empty()) bad_plane->hit = hits.front();
            return *std::move(bad_plane);
        }
        if (!camera_.contains(cursor_)) return outside_viewport();

        const std::optional<Hit> picked = has_radius()
                                              ? pick_near(query_within(tolerance_.radius, filter_), tolerance_.bias)
                                              : nearest_hit(filter_, cursor_);
        if (picked && picked->object == object_.id) return is_picked(*picked);
        const ProximityQuery query = query_within(tolerance_.radius, filter_);
        const std::optional<Hit> own = has_radius() ? nearest_on(query, object_) : query.hit_at(object_, {});
        if (own && picked) return beaten(*own, *picked);
        // Sampling may overlook a speck of a surface, which still hides.
        if (const std::optional<Hit> cover =
                own ? nearest_occluder(query, object_, *own, tolerance_.bias) : std::nullopt)
            return {Reason::occluded, hidden_text(*own, *cover), own, cover};
        return offers_nothing();
    }

private:
    [[nodiscard]] bool has_radius() const { return tolerance_.radius > 0; }

    [[nodiscard]] const char* primitives_text() const {
        if (object_.topology() == Topology::triangles) return "triangles";
        return object_.topology() == Topology::lines ? "lines" : "points";
    }

    [[nodiscard]] ProximityQuery query_within(double radius, const FilterStage& filter) const {
        ProximityQuery query(camera_, cursor_, radius, filter);
        query.cancellation = &cancellation_;
        return query;
    }

    [[nodiscard]] static Explanation bad_tolerance(const char* member, double value) {
        return {Reason::bad_tolerance, text("Nothing can be hit: the tolerance's ", member, " is ",
                                            std::isfinite(value) ? "negative" : "not finite", " (", value, ").")};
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

    /// The nearest place that the radius would reach but for the filter, culling and cut-outs.
    [[nodiscard]] std::optional<Hit> rejected_within_radius() const {
        if (!has_radius()) return std::nullopt;
        const Filter no_rules;
        const FilterStage everything(filter_.scene(), no_rules, camera_);
        ProximityQuery query = query_within(tolerance_.radius, everything);
        query.ignores_cutouts = true;
        const Object two_sided = FilterStage::two_sided(object_);
        const std::optional<Hit> hit = nearest_on(query, two_sided);
        return hit && !filter_.passes(object_, *hit) ? hit : std::nullopt;
    }

    [[nodiscard]] Explanation outside_viewport() const {
        const Rect viewport = Projection::of(camera_).viewport;
        return {Reason::outside_viewport, text("The cursor ", cursor_, " is outside the viewport, which runs from ",
                                               viewport.lower, " up to ", viewport.upper, " in cursor units.")};
    }

    /// `own` would be picked if the object were alone.
    [[nodiscard]] Explanation beaten(const Hit& own, const Hit& picked) const {
        const auto is_under = [](const Hit& hit) { return hit.kind == HitKind::surface && hit.pixel_distance == 0; };
        if (is_under(own) && is_under(picked)) return occluded(own, picked);
        const std::string winner = text(place_text(picked), " of ", object_text(picked), " is picked");
        const std::optional<Hit> cover =
            nearest_occluder(query_within(tolerance_.radius, filter_), object_, own, tolerance_.bias);
        return {Reason::occluded,
                cover ? text(hidden_text(own, *cover), " Instead, ", winner, ".")
                      : text(within_text(own), "it is outranked: ", winner, ", since ", ranking_text(own, picked), "."),
                own, picked};
    }

    [[nodiscard]] static Explanation occluded(const Hit& own, const Hit& picked) {
        const double gap = own.distance - picked.distance;
        return {Reason::occluded,
                gap > 0 ? text("The object is under the cursor, but ", gap, " behind ", object_text(picked),
                               ", which is hit at ", picked.position, ".")
                        : text("The object is under the cursor, but exactly as far away as ", object_text(picked),
                               ", which has the lower id."),
                own, picked};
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
        if (nearest) result.pixel_distance = nearest->pixel_distance;

        if (object_.topology() != Topology::triangles && !has_radius()) {
            result.reason = Reason::needs_radius;
            result.message = text("The object is ", primitives_text(), ", which only a pick with a radius hits. ",
                                  nearest ? text("It is ", pixels_text(nearest->pixel_distance), " from the cursor.")
                                          : "None of it is in view.");
        } else if (nearest) {
            const std::string radius = has_radius() ? ", and the radius is " + pixels_text(tolerance_.radius) : "";
            result.message =
                text("The cursor misses the object by ", pixels_text(nearest->pixel_distance), radius, ". Nearest is ",
                     place_text(*nearest), ", under ", cursor_ + project(query.screen, nearest->position), ".");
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
};

} // namespace
} // namespace pickray::detail

namespace pickray {

const char* to_string(HitKind kind) {
    switch (kind) {
    case HitKind::surface: return "surface";
    case HitKind::line: return "line";
    case HitKind::point: return "point";
    case HitKind::vertex: return "vertex";
    case HitKind::edge: return "edge";
    case HitKind::midpoint: return "midpoint";
    case HitKind::cap: return "cap";
    case HitKind::intersection: return "intersection";
    }
    return "unknown";
}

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
    case Reason::under_overlay: return "under_overlay";
    case Reason::depth_biased: return "depth_biased";
    case Reason::blocked: return "blocked";
    case Reason::capped: return "capped";
    }
    return "unknown";
}

Result<Explanation> Scene::explain(const Camera& camera, Vec2 cursor, ObjectId id, const Filter& filter) const {
    return explain_within(camera, cursor, id, {}, filter);
}

Result<Explanation> Scene::explain_within(const Camera& camera, Vec2 cursor, ObjectId id, const Tolerance& tolerance,
                                          const Filter& filter) const {
    const detail::Object* const object = detail::find(data_, id);
    if (!object) return detail::unknown_object(id);
    detail::Cancellation cancellation(filter.should_cancel);
    if (!cancellation.poll()) {
        Explanation result =
            detail::Explainer(camera, cursor, *object, tolerance, {*data_, filter, camera}, cancellation).run();
        if (!cancellation.is_cancelled()) return result;
    }
    return Error{ErrorCode::cancelled, "the explanation was cancelled"};
}

} // namespace pickray

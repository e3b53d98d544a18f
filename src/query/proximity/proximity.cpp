#include "query/proximity/proximity.hpp"

#include "query/proximity/objects_near.hpp"
#include "query/proximity/overlays.hpp"
#include "query/proximity/searches.hpp"

#include <pickray/scene.hpp>

#include <unordered_set>

namespace pickray::detail {
namespace {

HitKind kind_of(const Object& object) {
    if (object.topology() == Topology::triangles) return HitKind::surface;
    return object.topology() == Topology::lines ? HitKind::line : HitKind::point;
}

/// For an object with a width, whose centre lines may be that much beyond the radius.
void find_strokes(BestHit& best, const Object& object) {
    const ProximityQuery& query = best.query();
    // Of those that cover the cursor, the foremost wins.
    const std::optional<Hit> under_cursor = best.shown_at(object, {});
    best.offer(under_cursor);
    if (under_cursor && !best.prefers_front()) return;
    ProximityQuery widened(query.camera, query.cursor, best.radius() + query.filter.half_width(object), query.filter);
    widened.cancellation = query.cancellation;
    widened.is_widened = true;
    BestHit own = best.for_query(widened);
    find_features(own, &object, {kind_of(object)});
    best.offer(own.best());
}

// In these two, `only` is the one object to look at, or null for the whole scene.

/// `kind` is a point or a line.
void find_wires(BestHit& best, const Object* only, HitKind kind) {
    find_features(best, only, {kind});
    const ProximityQuery& query = best.query();
    const auto try_wide = [&](const Object& object) {
        if (query.filter.half_width(object) > 0 && kind_of(object) == kind) find_strokes(best, object);
        return !query.is_cancelled();
    };
    if (only) {
        try_wide(*only);
    } else if (!query.filter.for_each_tree([](const ObjectTree& tree) { return !tree.kind().is_wide; })) {
        for_each_object_near(
            query, [&] { return best.radius(); }, try_wide);
    }
}

/// Where no surface counts under the cursor.
std::optional<Hit> nearest_surface(BestHit best, const Object* only) {
    const ProximityQuery& query = best.query();
    find_features(best, only, {HitKind::surface});
    const auto try_others = [&](const Object& object) {
        if (object.shape->traits.is_curved) find_silhouette(best, object);
        if (query.filter.has_caps() && kind_of(object) == HitKind::surface) find_caps(best, object);
        return !query.is_cancelled(object.shape->traits.is_curved ? 64 : 1);
    };
    if (only) {
        try_others(*only);
    } else {
        for_each_object_near(
            query, [&] { return best.radius() + query.step; }, try_others);
    }
    return best.best();
}

std::optional<Hit> best_on(const ProximityQuery& query, OcclusionTest* occlusion, const Object& object, Prefer prefer) {
    if (object.is_empty() || (query.is_faded(object) && !query.filter.has_caps())) return std::nullopt;
    if (kind_of(object) == HitKind::surface) {
        BestHit best(query, occlusion);
        const std::optional<Hit> hit = best.shown_at(object, {});
        return hit ? hit : nearest_surface(best, &object);
    }
    BestHit best(query, occlusion, prefer);
    find_wires(best, &object, kind_of(object));
    return best.best();
}

bool is_all_opaque(const ProximityQuery& query, double radius) {
    bool is_opaque = true;
    for_each_object_near(
        query, [radius] { return radius; },
        [&](const Object& object) { return is_opaque = query.filter.is_opaque(object); });
    return is_opaque;
}

std::optional<Hit> pick_by_kind(const ProximityQuery& query, OcclusionTest& occlusion, UnderCursor& under_cursor,
                                double bias) {
    BestHit best(query, &occlusion);
    for (const HitKind kind : {HitKind::point, HitKind::line}) {
        find_wires(best, nullptr, kind);
        if (best.best()) return best.best();
    }
    if (std::optional<Hit> hit = under_cursor.hit_in(query)) return hit;
    if (query.filter.has_occluders()) return nearest_surface(best, nullptr);

    // This takes no rays: whatever hid the nearest point would be as near, and win.
    std::optional<Hit> nearest = nearest_surface({query, nullptr}, nullptr);
    if (!nearest || (!query.filter.has_caps() && is_all_opaque(query, nearest->pixel_distance))) return nearest;
    // A sampled border may lie a little nearer than it was found, and cover the winner.
    std::optional<Hit> cover = nearest_occluder(query, *query.filter.find(nearest->object), *nearest, bias);
    if (!cover || query.rim_of(*cover) > 0) return nearest;
    cover->pixel_distance = nearest->pixel_distance;
    return cover;
}

std::optional<Hit> pick_by_depth(const ProximityQuery& query, OcclusionTest& occlusion, UnderCursor& under_cursor,
                                 double bias) {
    BestHit surfaces(query, &occlusion, Prefer::front);
    const std::optional<Hit> under = under_cursor.hit_in(query);
    surfaces.offer(under);
    for_each_object_in_front(
        query, [&] { return surfaces.depth(); },
        [&](const Object& object) {
            if (kind_of(object) != HitKind::surface || (under && under->object == object.id)) return true;
            if (object.shape->traits.is_curved || query.filter.has_caps() ||
                has_facet_before(query, object, surfaces.depth())) {
                surfaces.offer(best_on(query, &occlusion, object, Prefer::kind));
            }
            return !query.is_cancelled();
        });

    // A surface wins only where it is in front by enough to hide, so that a point on it does not tie by rounding.
    BestHit wires(query, &occlusion, Prefer::front);
    if (const std::optional<Hit>& surface = surfaces.best()) {
        const PositionError error(*query.filter.find(surface->object), *surface);
        wires.limit_depth(surfaces.depth() + bias + 2 * error.along(query.ray_at({}).direction, surface->distance));
    }
    for (const HitKind kind : {HitKind::point, HitKind::line}) find_wires(wires, nullptr, kind);
    return wires.best() ? wires.best() : surfaces.best();
}

bool can_hit(const Tolerance& tolerance) {
    return is_size(tolerance.radius) && is_size(tolerance.bias) && is_valid(tolerance.prefer);
}

std::vector<Hit> pick_all_near(const ProximityQuery& query, const Tolerance& tolerance) {
    const FilterStage& filter = query.filter;
    OcclusionTest occlusion(query, tolerance.bias, OcclusionTest::By::occluders);
    std::vector<Hit> hits;
    if (query.radius > 0 || filter.is_plain()) {
        for_each_candidate(filter, query.frustum(query.radius), [&](const Object& object) {
            const std::optional<Hit> hit =
                query.radius == 0
                    ? query.hit_at(object, {})
                    : best_on(query, filter.has_occluders() ? &occlusion : nullptr, object, tolerance.prefer);
            if (hit) hits.push_back(*hit);
        });
    }
    // A cap may show although all of its object is out of view.
    if (query.radius == 0 ? !filter.is_plain() : filter.has_caps()) {
        std::unordered_set<ObjectId> listed;
        for (const Hit& hit : hits) listed.insert(hit.object);
        for (const Hit& hit : all_hits(filter, query.cursor)) {
            if (listed.insert(hit.object).second) hits.push_back(hit);
        }
    }
    std::sort(hits.begin(), hits.end(), [&](const Hit& a, const Hit& b) { return filter.comes_before(a, b); });
    return hits;
}

} // namespace

std::optional<Hit> pick_near(const ProximityQuery& query, double bias, Prefer prefer) {
    OcclusionTest occlusion(query, bias);
    return search_overlays(query, [&](const ProximityQuery& part, UnderCursor& under_cursor) {
        return prefer == Prefer::front ? pick_by_depth(part, occlusion, under_cursor, bias)
                                       : pick_by_kind(part, occlusion, under_cursor, bias);
    });
}

std::optional<Hit> nearest_on(const ProximityQuery& query, const Object& object, Prefer prefer) {
    return best_on(query, nullptr, object, prefer);
}

} // namespace pickray::detail

namespace pickray {

std::optional<Hit> Scene::pick_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                      const Filter& filter) const {
    if (!data_ || !camera.contains(cursor) || !detail::can_hit(tolerance)) return std::nullopt;
    if (tolerance.radius == 0) return pick(camera, cursor, filter);
    return detail::pick_near({camera, cursor, tolerance.radius, {*data_, filter, camera}}, tolerance.bias,
                             tolerance.prefer);
}

std::vector<Hit> Scene::pick_all_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                        const Filter& filter) const {
    if (!data_ || !camera.contains(cursor) || !detail::can_hit(tolerance)) return {};
    return detail::pick_all_near({camera, cursor, tolerance.radius, {*data_, filter, camera}}, tolerance);
}

} // namespace pickray

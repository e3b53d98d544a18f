#include "query/distance/object_distance.hpp"

#include "math/polygon.hpp"
#include "shapes/nearest_query.hpp"

namespace pickray::detail {
namespace {

constexpr std::array<Vec3, 3> corner_weights{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// What `planes` leave of a facet, as weights of its corners.
Polygon weights_left(const Object& object, std::span<const Vec3> corners, std::span<const Plane> planes) {
    Polygon left({corner_weights.data(), corners.size()});
    for (const Plane& plane : planes) {
        Vec3 heights;
        for (std::size_t i = 0; i < corners.size(); ++i)
            heights[i] = evaluate(plane, object.to_world.point(corners[i]));
        if (!left.cut({heights, 0})) break;
    }
    return left;
}

class ExtremePlace final : public NearestQuery {
public:
    struct Found {
        double distance;
        Vec3 place;
        Vec3 outward;
    };

    void take(Vec3 place, Vec3 outward) override {
        const double distance = length(to_world.direction(place) + (to_world.offset - point));
        if (!found || (extreme == Extreme::nearest ? distance < found->distance : distance > found->distance)) {
            found = Found{distance, place, outward};
        }
    }

    std::optional<Found> found;
};

} // namespace

std::array<Vec3, 3> ObjectDistance::offsets_of(std::span<const Vec3> corners) const {
    std::array<Vec3, 3> offsets;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        offsets[i] = object_.to_local.is_identity ? corners[i] + from_point_.offset : from_point_.point(corners[i]);
    }
    return offsets;
}

std::optional<NearestPlace> ObjectDistance::nearest(std::span<const Vec3> corners) const {
    const std::array<Vec3, 3> offsets = offsets_of(corners);
    const std::span<const Vec3> whole(offsets.data(), corners.size());
    if (planes_.empty()) return nearest_to_origin(whole);

    const Polygon polygon = weights_left(object_, corners, planes_);
    const std::span<const Vec3> left = polygon.corners();
    const std::size_t count = std::min<std::size_t>(left.size(), 3);
    std::optional<NearestPlace> best;
    // A fan of triangles, or the one segment or point.
    for (std::size_t last = count; last > 0 && last <= left.size(); ++last) {
        const std::array weights{left[0], left[count == 3 ? last - 2 : last - 1], left[last - 1]};
        const std::array piece{weighted_mean(whole, weights[0]), weighted_mean(whole, weights[1]),
                               weighted_mean(whole, weights[2])};
        const NearestPlace place = nearest_to_origin({piece.data(), count});
        if (best && best->distance <= place.distance) continue;
        const Vec3 shares = place.weights;
        best = NearestPlace{place.distance, weights[0] * shares.x + weights[1] * shares.y + weights[2] * shares.z};
    }
    return best;
}

double ObjectDistance::farthest(std::span<const Vec3> corners) const {
    const std::array<Vec3, 3> offsets = offsets_of(corners);
    const Polygon left = weights_left(object_, corners, planes_);
    double most = 0;
    for (const Vec3 weights : left.corners()) {
        most = std::max(most, length(weighted_mean({offsets.data(), corners.size()}, weights)));
    }
    return most;
}

std::optional<Hit> ObjectDistance::hit_at(const Primitive& facet, const NearestPlace& place) const {
    const std::array<Vec3, 3> corners = object_.shape->corners_of(facet);
    const Vec3 local = weighted_mean(used(corners), place.weights);
    const Vec3 direction = place.distance > 0 ? from_point_.point(local) : Vec3{};
    return hit_on(object_, facet, corners, {place.distance, local, place.weights}, direction);
}

std::optional<Hit> ObjectDistance::on_curved(Extreme extreme) const {
    ExtremePlace query;
    query.to_world = object_.to_world;
    query.point = point_;
    query.planes = planes_;
    query.extreme = extreme;
    object_.shape->find_nearest(query);
    if (!query.found) return std::nullopt;

    const auto& [distance, place, outward] = *query.found;
    const Vec3 direction = from_point_.point(place);
    // What is flattened to a line or a point has no normal of its own.
    const Vec3 normal = unit(object_.to_world.cofactors().direction(object_.mirrored ? -outward : outward))
                            .value_or(unit(-direction).value_or(outward));
    return object_.shape->make_hit(object_, {}, {distance, place, {}}, normal + Vec3{}, direction);
}

std::optional<Hit> ObjectDistance::nearest_on_facets() const {
    const auto height_over = [this](const Hit& hit) { return dot(hit.normal, point_ - hit.position); };
    std::optional<Hit> best;
    for (std::uint32_t id = 0; id < object_.shape->traits.facet_count; ++id) {
        const std::optional<NearestPlace> place = nearest(object_.shape->corners_of({id}));
        if (!place || (best && place->distance > best->distance)) continue;
        const std::optional<Hit> hit = hit_at({id}, *place);
        // Of the faces that meet at the place, the one that the point is most above tells its side.
        if (hit && (!best || hit->distance < best->distance || height_over(*hit) > height_over(*best))) best = hit;
    }
    return best;
}

std::optional<Hit> ObjectDistance::nearest_on_solid() const {
    const Shape::Traits& traits = object_.shape->traits;
    std::optional<Hit> hit = traits.is_curved ? on_curved(Extreme::nearest) : nearest_on_facets();
    // A flat solid has no inside.
    if (hit && !hit->front_face && (object_.to_world.determinant() == 0 || min_component(traits.bounds.size()) == 0)) {
        hit->normal = Vec3{} - hit->normal;
        hit->front_face = true;
    }
    return hit;
}

double ObjectDistance::farthest_on_solid() const {
    const std::optional<Hit> curved = on_curved(Extreme::farthest);
    double most = curved ? curved->distance : 0;
    for (std::uint32_t id = 0; id < object_.shape->traits.facet_count; ++id) {
        most = std::max(most, farthest(object_.shape->corners_of({id})));
    }
    return most;
}

} // namespace pickray::detail

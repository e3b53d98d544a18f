#include "query/proximity/facet.hpp"

#include "query/ray/occlusion.hpp"

namespace pickray::detail {
namespace {

constexpr std::array<Vec3, 3> pure_weights{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Reading this many texels takes about as long as one sample.
constexpr double texels_per_sample = 16;

std::uint32_t next(std::uint32_t corner) { return corner == 2 ? 0 : corner + 1; }

/// Leaves a mesh's hit with the vertices of the feature alone.
void narrow_to(Feature feature, Hit& hit) {
    hit.kind = feature.kind;
    if (hit.vertex_count == 0 || feature.kind == HitKind::surface || feature.is_cut()) return;
    const bool is_corner = feature.is_corner();
    const std::uint32_t first = feature.index;
    const std::uint32_t last = is_corner ? first : next(first);
    hit.vertices = {hit.vertices[first], hit.vertices[last], hit.vertices[last]};
    hit.barycentric = {hit.barycentric[first], is_corner ? 0 : hit.barycentric[last], 0};
    hit.vertex_count = is_corner ? 1 : 2;
}

} // namespace

std::optional<std::array<Vec3, 2>> cut_across(Vec3 values) {
    if (!(max_component(values) > 0 && min_component(values) <= 0)) return std::nullopt;
    std::array<Vec3, 2> ends;
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < 3; ++i) {
        if (values[i] == 0) ends[count++] = pure_weights[i];
        // Always from the kept end, so that neighbours round a side that they share alike.
        const auto [kept, lost] = values[i] > 0 ? std::pair{i, next(i)} : std::pair{next(i), i};
        if (!(values[kept] > 0 && values[lost] < 0)) continue;
        const double share = values[kept] / (values[kept] - values[lost]);
        ends[count++] = pure_weights[kept] * (1 - share) + pure_weights[lost] * share;
    }
    return count == 2 ? std::optional(ends) : std::nullopt;
}

Facet::Facet(const ProximityQuery& query, const Object& object, const Primitive& primitive)
    : query_(query), object_(object), primitive_(primitive),
      corners_(object.shape->corners_of(primitive)), world_{object.to_world.point(corners_[0]),
                                                            object.to_world.point(corners_[1]),
                                                            object.to_world.point(corners_[2])},
      screen_{.x = over_weights(query.screen.x),
              .y = over_weights(query.screen.y),
              .w = over_weights(query.screen.w),
              .near_plane = over_weights(query.screen.near_plane)},
      whole_(std::all_of(query.planes.begin(), query.planes.end(),
                         [this](const Plane& plane) { return max_component(-over_weights(plane).normal) <= 0; })) {}

Plane Facet::over_weights(const Plane& plane) const {
    return {{evaluate(plane, world_[0]), evaluate(plane, world_[1]), evaluate(plane, world_[2])}, 0};
}

std::uint32_t Facet::feature_count(HitKind kind) const {
    if (kind == HitKind::vertex) return corner_count(object_.topology());
    return kind == HitKind::edge || kind == HitKind::midpoint ? object_.shape->traits.edge_count : 1;
}

std::optional<std::array<Vec3, 2>> Facet::ends(Feature feature) const {
    if (feature.is_cut()) return cut_across(over_weights(plane_of(feature)).normal);
    return std::array{pure_weights[feature.index], pure_weights[next(feature.index)]};
}

Polygon Facet::cut_outline(Feature cut) const {
    const std::optional<std::array<Vec3, 2>> both = ends(cut);
    if (!both) return Polygon({});
    Polygon polygon(*both);
    for (const Plane& plane : query_.planes) {
        const Vec3 values = over_weights(plane).normal;
        // Raised by its rounding, a plane keeps its own cut.
        if (!polygon.cut({values, 16 * double_roundoff * max_norm(values)})) break;
    }
    return polygon;
}

double Facet::least_of(const Plane& plane, Feature feature) const {
    const Polygon part = within(outline(feature), query_.radius);
    double least = infinity;
    for (const Vec3 place : part.corners()) {
        const Vec3 point = mix(world_, place);
        least = std::min(least, least_in({point, point}, plane));
    }
    return least;
}

Polygon Facet::outline(Feature feature) const {
    if (feature.is_cut()) return cut_outline(feature);
    PICKRAY_ASSERT(feature.index < feature_count(feature.kind));
    std::array<Vec3, 3> corners{pure_weights[feature.index], pure_weights[next(feature.index)], pure_weights[2]};
    if (feature.kind == HitKind::midpoint) corners[0] = (corners[0] + corners[1]) * 0.5;
    const bool is_side = feature.kind == HitKind::edge || feature.kind == HitKind::line;
    if (is_side) {
        const auto at = [start = corners[0], end = corners[1]](double share) {
            return start * (1 - share) + end * share;
        };
        corners = {at(feature.stretch.from), at(feature.stretch.to)};
    }
    Polygon polygon({corners.data(), feature.kind == HitKind::surface ? 3U : is_side ? 2U : 1U});
    if (whole_) return polygon;
    for (const Plane& plane : query_.planes) {
        if (!polygon.cut(over_weights(plane))) break;
    }
    return polygon;
}

Polygon Facet::part_in(Polygon outline, const Rect& area) const {
    outline.cut(std::span<const Plane>(screen_.frustum(area)).first(4));
    return outline;
}

Polygon Facet::within(const Polygon& outline, double radius) const {
    const double half = radius + 2 * query_.step;
    return part_in(outline, {{-half, -half}, {half, half}});
}

Shape::Coverage Facet::coverage(const Polygon& outline, const Rect& area) const {
    const Polygon part = part_in(outline, area);
    if (part.corners().empty()) return Shape::Coverage::none;
    Shape::Coverage result = Shape::Coverage::some;
    if (query_.applies_cutouts(object_)) {
        const Rect bounds = bounds_on(screen_, part.corners());
        const Vec2 steps = (bounds.upper - bounds.lower) / query_.step_in(bounds) + Vec2{1, 1};
        const double samples = outline.corners().size() > 2 ? steps.x * steps.y : length(steps);
        result = object_.shape->coverage(object_, primitive_.id, part.corners(), samples * texels_per_sample);
    }
    return result == Shape::Coverage::some && query_.filter.has_hit_callback() ? Shape::Coverage::unknown : result;
}

double Facet::most_error() const {
    const auto& [a, b, c] = corners_;
    return PositionError::most(object_,
                               object_.bvh() ? merge(merge({a, a}, {b, b}), {c, c}) : object_.shape->traits.bounds);
}

bool Facet::is_in(const ShadowVolumes& shadows, std::span<const Vec3> places) const {
    std::array<Vec3, 8> points;
    if (shadows.all().empty() || places.empty() || places.size() > points.size()) return false;
    for (std::size_t i = 0; i < places.size(); ++i) points[i] = mix(world_, places[i]);
    return shadows.cover(object_, std::span(points).first(places.size()), most_error());
}

bool Facet::is_in(const ShadowVolumes& shadows, Feature feature, double radius) const {
    if (shadows.all().empty()) return false;
    const Polygon all = outline(feature);
    return all.corners().size() == 1 ? is_in(shadows, all.corners()) : is_in(shadows, within(all, radius).corners());
}

bool Facet::is_surely_beyond(Feature feature, double radius) const {
    if (!whole_ || feature.is_cut()) return false;
    const auto corner = [this](std::uint32_t i) {
        return Vec2{on_axis(screen_.x.normal, i), on_axis(screen_.y.normal, i)} / on_axis(screen_.w.normal, i);
    };
    const Vec2 from = corner(feature.index);
    const Vec2 to = corner(next(feature.index));
    const Vec2 way = to - from;
    // How far the cursor is from the side's line and, for a triangle, on which side. It is times the side's length.
    const auto across = [&](Vec2 point) { return way.x * point.y - way.y * point.x; };
    const double first = across(from);
    const double last = feature.kind == HitKind::surface ? across(corner(2)) : first;
    const double gap = std::max({std::min(first, last), -std::max(first, last), 0.0});
    const double reach = radius + 2 * pixel_epsilon;
    // A side that is seen end-on has no direction.
    return dot(way, way) > 1 && gap * gap > reach * reach * dot(way, way);
}

std::optional<Vec3> Facet::nearest(Feature feature) const {
    if (feature.kind == HitKind::surface) {
        if (const std::optional<Vec3> under_cursor = place_at({})) return under_cursor;
    }
    if (whole_ && feature.is_corner()) return pure_weights[feature.index];
    const Polygon polygon = outline(feature);
    const std::span<const Vec3> corners = polygon.corners();
    std::optional<Vec3> best;
    double least = infinity;
    for (std::size_t i = 0; i < side_count(corners); ++i) {
        Vec3 place = corners[i];
        if (corners.size() > 1) {
            const ScreenSegment side(screen_, place, corners[(i + 1) % corners.size()]);
            place = side.point(side.nearest());
        }
        const Vec2 offset = project(screen_, place);
        if (dot(offset, offset) < least) {
            least = dot(offset, offset);
            best = place;
        }
    }
    return best;
}

std::optional<Vec3> Facet::place_at(Vec2 offset) const {
    const Vec3 w = screen_.w.normal;
    const Vec3 areas = cross(screen_.x.normal - w * offset.x, screen_.y.normal - w * offset.y);
    const double total = areas.x + areas.y + areas.z;
    if (!(total > 0 ? min_component(areas) >= 0 : total < 0 && max_component(areas) <= 0)) return std::nullopt;
    const Vec3 place = areas / total;
    const auto keeps = [&](const Plane& plane) { return evaluate(over_weights(plane), place) >= 0; };
    if (!whole_ && !std::all_of(query_.planes.begin(), query_.planes.end(), keeps)) return std::nullopt;
    return place;
}

std::optional<Hit> Facet::plain_hit(Vec3 place, bool even_edge_on) const {
    const Vec2 offset = project(screen_, place);
    const Ray ray = query_.ray_at(offset);
    const Vec3 point = mix(corners_, place);
    const Intersection intersection{std::max(dot(object_.to_world.point(point) - ray.origin, ray.direction), 0.0),
                                    point, place};
    if (!normal_) normal_ = object_.topology() == Topology::triangles ? front_normal(object_, corners_) : Vec3{};
    if (!normal_) return std::nullopt;
    std::optional<Hit> hit = object_.shape->make_hit(object_, primitive_, intersection, *normal_, ray.direction);
    // Anything flatter is edge-on, as far as the ray's direction is known.
    constexpr double least_slope = 1024 * double_roundoff;
    if (!even_edge_on && hit->kind == HitKind::surface && std::abs(dot(hit->normal, ray.direction)) < least_slope) {
        return std::nullopt;
    }
    hit->pixel_distance = length(offset);
    return hit;
}

bool Facet::is_undrawn(Vec3 place) const {
    if (object_.topology() != Topology::triangles) return false;
    const std::optional<Hit> hit = plain_hit(place);
    return !hit || !FilterStage::draws(object_, hit->front_face);
}

// Sections are mostly viewed square on, with the walls of the cut edge-on, and often with back faces culled.
std::optional<Hit> Facet::cut_hit(Feature cut, Vec3 place) const {
    std::optional<Hit> hit = plain_hit(place, true);
    if (!hit) return std::nullopt;
    const bool is_two_sided = FilterStage::draws(object_, true) && FilterStage::draws(object_, false);
    const bool is_drawn = (is_two_sided || plain_hit(place)) && query_.filter.passes(object_, *hit, material_rules);
    const auto is_capped = [&](Vec2 way) {
        constexpr double beside = 1.0 / 64;
        const std::optional<Hit> seen = query_.hit_at(object_, project(screen_, place) + way * beside);
        return seen && seen->kind == HitKind::cap &&
               max_norm(seen->normal + unit(plane_of(cut).normal).value_or(Vec3{})) < 1e-9;
    };
    constexpr std::array<Vec2, 4> ways{{{0.8, 0.6}, {-0.8, -0.6}, {-0.6, 0.8}, {0.6, -0.8}}};
    if (!is_drawn && !(may_border_cap(cut) && std::any_of(ways.begin(), ways.end(), is_capped))) return std::nullopt;
    narrow_to(cut, *hit);
    return hit;
}

std::optional<Hit> Facet::hit(Feature feature, Vec3 place) const {
    if (feature.is_cut()) return cut_hit(feature, place);
    std::optional<Hit> hit = plain_hit(place);
    // The clip planes have cut the outline already, and asking them again would lose what lies on them.
    if (!hit || !(query_.ignores_cutouts || query_.filter.passes(object_, *hit, material_rules))) return std::nullopt;
    narrow_to(feature, *hit);
    return hit;
}

bool is_surely_absent(const ProximityQuery& query, const Object& object, const Primitive& primitive, HitKind kind) {
    if (object.topology() != Topology::triangles) return false;
    if (!FilterStage::draws(object, true) || !FilterStage::draws(object, false)) {
        const std::array<Vec3, 3> corners = object.shape->corners_of(primitive);
        const std::optional<Vec3> normal = front_normal(object, corners);
        if (!normal) return true;
        const Vec3 corner = object.to_world.point(corners[0]);
        const Vec3 to_eye = query.eye.direction_from(corner);
        const double facing = dot(*normal, to_eye);
        // What is nearly edge-on is left to the rule for hits.
        const double error = 1e-6 * max_norm(to_eye) + 1e-12 * max_norm(query.eye.point);
        if (std::abs(facing) > error && !FilterStage::draws(object, facing > 0)) return true;
    }
    if (!query.applies_cutouts(object)) return false;
    const auto is_cut_out = [&](std::span<const Vec3> places) {
        return object.shape->coverage(object, primitive.id, places, 2 * texels_per_sample) == Shape::Coverage::none;
    };
    if (kind != HitKind::vertex) return is_cut_out(pure_weights);
    return std::all_of(pure_weights.begin(), pure_weights.end(), [&](const Vec3& corner) {
        return is_cut_out({&corner, 1});
    });
}

Rect bounds_on(const Projection& screen, std::span<const Vec3> points) {
    Rect bounds{{infinity, infinity}, {-infinity, -infinity}};
    for (const Vec3 point : points) {
        const Vec2 offset = project(screen, point);
        bounds = {{std::min(bounds.lower.x, offset.x), std::min(bounds.lower.y, offset.y)},
                  {std::max(bounds.upper.x, offset.x), std::max(bounds.upper.y, offset.y)}};
    }
    return bounds;
}

} // namespace pickray::detail

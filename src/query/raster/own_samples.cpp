#include "query/raster/own_samples.hpp"

namespace pickray::detail {
namespace {

/// A triangle is seen edge-on, and covers nothing, if the sine of its angle to the view is no more than this: sixteen
/// float steps.
constexpr double edge_on_sine = 0x1p-20;

/// A stretch of the way along a segment, in shares of it.
struct ShareRange {
    double begin;
    double end;

    /// The part where a coordinate that runs from `from` to `to` is in the pixel `index`.
    [[nodiscard]] ShareRange within(double from, double to, double index) const {
        if (from == to) return std::floor(from) == index ? *this : ShareRange{0, 0};
        const double a = (index - from) / (to - from);
        const double b = (index + 1 - from) / (to - from);
        return {std::max(begin, std::min(a, b)), std::min(end, std::max(a, b))};
    }
};

/// Calls `action` with each whole number from `first` to `last` until it returns true, and tells whether it did.
template <class Action> bool any_between(double first, double last, Action action) {
    for (std::int64_t step = 0; static_cast<double>(step) <= last - first; ++step) {
        if (action(first + static_cast<double>(step))) return true;
    }
    return false;
}

} // namespace

OwnSamples::OwnSamples(const Tile& tile, SampleOcclusion& occlusion)
    : tile_(tile), occlusion_(occlusion), region_(tile.query.region), batch_(tile, occlusion) {
    samples_.make_exact = [this](unsigned lane, std::optional<ExactSample>& made) { make_own(lane, made); };
}

RegionTest& OwnSamples::region() {
    if (!region_.is_set_to(samples_.leaf.object())) region_.set_object(samples_.leaf.object());
    return region_;
}

void OwnSamples::sample_leaf(const LocalView& view, const RasterLeaf& leaf, bool uncut, const LeafSetup* drawn) {
    samples_.leaf = leaf;
    const Outcome own =
        tile_.query.samples_primitives(leaf.object()) ? sample_primitives(view, uncut, drawn) : Outcome{};
    const Outcome parts = leaf.owner->elements ? sample_elements(view, uncut) : Outcome{};
    hidden_leaves_ += std::size_t{(own.tried | parts.tried) != 0 && (own.shown | own.waiting | parts.shown) == 0};
    if (batch_.is_full()) flush();
}

OwnSamples::Outcome OwnSamples::sample_primitives(const LocalView& view, bool uncut, const LeafSetup* drawn) {
    const RasterLeaf& leaf = samples_.leaf;
    const SelectedPrimitives& selected = leaf.owner->selected;
    const std::span<const std::uint32_t> ids = leaf.tree->ids_of(leaf.ref);
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < ids.size(); ++lane) lanes |= unsigned{!selected.has(ids[lane])} << lane;
    if (lanes == 0) return {};

    const bool lines = leaf.object().topology() == Topology::lines;
    Outcome in_float;
    if (drawn) {
        in_float = sample_in_float(drawn->centroids, drawn->triangles, lanes & drawn->projected, uncut);
    } else if (!lines) {
        ScreenTriangles triangles;
        TriangleSetup setup;
        const unsigned projected = project_and_set_up(view, triangles, setup);
        in_float = sample_in_float(triangles, setup, lanes & projected, uncut);
    }
    unsigned shown = in_float.shown;
    for (unsigned left = lanes & ~in_float.tried;
         left != 0 && (shown == 0 || selected.listed()) && !tile_.query.region.cancellation.poll();) {
        const unsigned lane = take_lane(left);
        const std::optional<Vec2> cursor = make_own(lane, samples_.exact[lane]);
        shown |= unsigned{(cursor && shows_exact(lane, *cursor)) || (lines && side_shows(lane, 0))} << lane;
    }
    for (unsigned left = shown; left != 0;) tile_.query.mark(*leaf.owner, ids[take_lane(left)]);
    return {lanes, shown, in_float.waiting};
}

void OwnSamples::flush() {
    for (const SampleBatch::Leaf& batched : batch_.unhidden(samples_)) {
        const RasterLeaf& leaf = batched.places.leaf;
        for (unsigned left = batched.lanes; left != 0;) tile_.query.mark(*leaf.owner, leaf.id(take_lane(left)));
        hidden_leaves_ += std::size_t{batched.lanes == 0};
    }
    batch_.clear();
}

unsigned OwnSamples::project_and_set_up(const LocalView& view, ScreenTriangles& triangles, TriangleSetup& setup) const {
    const unsigned lanes = project_leaf(tile_, view, samples_.leaf, triangles);
    const Object& object = samples_.leaf.object();
    const LaneMasks drawn =
        object.topology() == Topology::triangles
            ? tile_.drawn_lanes(object, tile_.kernels().set_up(triangles, tile_.grid.xy_error, setup))
            : LaneMasks{};
    setup.bounds.lanes = ~drawn.outside;
    setup.opaque = drawn.inside;
    return lanes;
}

OwnSamples::Outcome OwnSamples::sample_in_float(const ScreenCentroids& centroids, const TriangleSetup& setup,
                                                unsigned lanes, bool uncut) {
    Samples& places = samples_.places;
    const auto& [xs, ys, depths] = centroids.centroid;
    places.x = xs;
    places.y = ys;
    places.xy_error = 0;
    samples_.nearest = depth_limit;
    samples_.made = 0;
    unsigned owned = 0;
    for (unsigned left = lanes & setup.bounds.lanes; left != 0;) {
        const unsigned lane = take_lane(left);
        owned |= unsigned{tile_.owns({xs[lane], ys[lane]})} << lane;
        places.limit[lane] = depths[lane] + centroids.depth_error[lane];
        places.xy_error = std::max(places.xy_error, centroids.xy_error[lane]);
        samples_.nearest = std::min(samples_.nearest, depths[lane] - centroids.depth_error[lane]);
    }
    const LaneMasks in_region = tile_.classify(tile_.query.region.outline, {xs, ys}, {xs, ys}, owned);
    owned &= ~in_region.outside;
    if (owned == 0) return {lanes, 0, 0};

    const unsigned sure = surely_drawn(setup) & (uncut ? in_region.inside : 0);
    const unsigned unhidden = occlusion_.past_winners(samples_, owned);
    // None waits where one sample settles the object, or a vertex for its other triangles.
    const bool may_wait = samples_.leaf.owner->selected.listed() && samples_.corner == LeafPlaces::no_corner;
    const unsigned waiting = may_wait ? unhidden & sure : 0;
    if (waiting != 0) batch_.add(samples_, waiting);
    unsigned shown = occlusion_.past_tree(samples_, unhidden & ~waiting);
    unsigned hidden = owned & ~waiting & ~shown;
    for (unsigned left = hidden & samples_.made; left != 0;) {
        const unsigned lane = take_lane(left);
        if (!samples_.exact[lane]) hidden ^= 1U << lane;
    }
    for (unsigned left = shown & ~sure; left != 0;) {
        const unsigned lane = take_lane(left);
        if (!samples_.exact_at(lane)) shown ^= 1U << lane;
    }
    return {lanes, shown, waiting, hidden};
}

unsigned OwnSamples::surely_drawn(const TriangleSetup& setup) const {
    const Object& object = samples_.leaf.object();
    if (!tile_.query.region.filter.is_opaque(object)) return 0;
    if (object.topology() != Topology::triangles) return ~0U;
    // Whatever is nearly edge-on is for double to judge.
    const double steep =
        tile_.grid.xy_error * tile_.query.depth_scale.gradient(samples_.nearest, 0x1p-4 / edge_on_sine);
    unsigned facing = 0;
    for (unsigned lane = 0; lane < width; ++lane) facing |= unsigned{setup.plane_error[lane] < steep} << lane;
    return setup.opaque & facing;
}

/// For the centroid, or the corner that is being tried.
std::optional<Vec2> OwnSamples::make_own(unsigned lane, std::optional<ExactSample>& made) {
    Vec3 weights;
    if (samples_.corner == LeafPlaces::no_corner) {
        weights = centroid_weights(samples_.leaf.object().topology());
    } else {
        weights[samples_.corner] = 1;
    }
    return make_in_region(lane, weights, made);
}

/// Gives the cursor over it, if it makes one.
std::optional<Vec2> OwnSamples::make_in_region(unsigned lane, Vec3 weights, std::optional<ExactSample>& made) {
    made.reset();
    const RasterLeaf& leaf = samples_.leaf;
    const Vec3 point = point_on(leaf.tree->primitive(leaf.ref, lane), weights);
    if (!is_within({&point, 1}, region().view_planes()) || !(evaluate(region_.screen().w, point) > 0))
        return std::nullopt;
    const Vec2 cursor = region_.cursor_at(point);
    if (!tile_.owns(tile_.place_of(cursor)) || !(tile_.is_inside() || tile_.query.region.area.contains(cursor)))
        return std::nullopt;
    make_place(lane, weights, cursor, made);
    return made ? std::optional(cursor) : std::nullopt;
}

/// For a point of a mesh's primitive, which is under `cursor`. It makes nothing unless that is drawn.
void OwnSamples::make_place(unsigned lane, Vec3 weights, Vec2 cursor, std::optional<ExactSample>& made) const {
    made.reset();
    std::optional<ShearedRay> ray = tile_.query.ray_at(cursor);
    if (!ray) return;
    const Object& object = samples_.leaf.object();
    const Primitive primitive = samples_.leaf.tree->primitive(samples_.leaf.ref, lane);
    const Vec3 point = point_on(primitive, weights);
    const Vec3 direction = ray->ray.direction;
    const double distance = dot(object.to_world.point(point) - ray->ray.origin, direction);
    std::optional<Hit> hit = hit_on(object, primitive, primitive.as_double(), {distance, point, weights}, direction);
    // A triangle that is edge-on covers nothing, but its edges and vertices can be seen.
    const bool is_inside = min_component(weights) > 0;
    if (!hit || (is_inside && std::abs(dot(hit->normal, direction)) <= edge_on_sine)) return;
    if (!tile_.query.region.filter.passes(object, *hit)) return;
    if (samples_.corner != LeafPlaces::no_corner) {
        hit->vertices = {hit->vertices[samples_.corner]};
        hit->vertex_count = 1;
        hit->barycentric = {1, 0, 0};
    }
    // The way to a cursor and back rounds more than this does, and would miss a corner that is just in front.
    ray->ray.origin = hit->position - direction * distance;
    made.emplace(ExactSample{*ray, cursor, distance, {object, *hit}});
}

/// Whether the exact sample of a lane, which is under `cursor`, is there and not hidden.
bool OwnSamples::shows_exact(unsigned lane, Vec2 cursor) {
    const std::optional<ExactSample>& sample = samples_.exact[lane];
    if (!sample) return false;
    const Vec2 place = tile_.place_of(cursor);
    const std::array<float, 2> depths = tile_.query.depth_scale.depths_along(sample->ray.ray, sample->distance);
    samples_.places.x[lane] = static_cast<float>(place.x);
    samples_.places.y[lane] = static_cast<float>(place.y);
    samples_.places.limit[lane] = depths[1];
    samples_.places.xy_error = tile_.grid.xy_error / 16;
    samples_.nearest = depths[0];
    samples_.made = 1U << lane;
    return occlusion_.unhidden(samples_, 1U << lane) != 0;
}

/// A shape's centre is not on it, so what counts is its own first surface or cap on the way there.
void OwnSamples::sample_shape(RasterObject& owner) {
    const Object& object = *owner.object;
    const Projection& screen = tile_.query.region.screen;
    if (!(evaluate(screen.w, object.to_world.offset) > 0)) return;
    const Vec2 cursor = project(screen, object.to_world.offset);
    if (!tile_.owns(tile_.place_of(cursor)) || !tile_.query.contains(cursor)) return;
    const std::optional<Hit> first = front_hit(tile_.query.region.filter, object, cursor);
    const std::optional<ShearedRay> ray = first ? tile_.query.ray_at(cursor) : std::nullopt;
    if (!ray) return;
    samples_.leaf = {&owner, nullptr, 0, PositionError::most(object, object.shape->traits.bounds)};
    samples_.exact[0].emplace(ExactSample{*ray, cursor, first->distance, {object, *first}});
    const bool shows = shows_exact(0, cursor);
    if (shows) tile_.query.mark(owner, 0);
    hidden_leaves_ += std::size_t{!shows};
}

/// Tries the middle of its way through each pixel. A line is its own first side.
bool OwnSamples::side_shows(unsigned lane, std::uint32_t side) {
    const std::uint32_t next = (side + 1) % 3;
    const Primitive primitive = samples_.leaf.tree->primitive(samples_.leaf.ref, lane);
    const std::array<Vec3, 2> ends{to_double(primitive.corners[side]), to_double(primitive.corners[next])};
    const Polygon seen = clipped(ends, region().planes());
    if (seen.corners().empty()) return false;
    const Vec3 start = seen.corners().front();
    const Vec3 end = seen.corners().back();
    const double start_w = evaluate(region_.screen().w, start);
    const double end_w = evaluate(region_.screen().w, end);
    if (!(start_w > 0 && end_w > 0)) return false;
    const Vec2 from = region_.cursor_at(start) / tile_.query.region.pixel;
    const Vec2 to = region_.cursor_at(end) / tile_.query.region.pixel;
    const Rect range = bounds_of(std::array{from, to}).overlap(tile_.bounds());
    if (range.empty()) return false;

    // An edge that runs out of sight from a vertex that shows is within rounding of showing there itself.
    const double end_share = samples_.leaf.object().topology() == Topology::triangles ? 0.5 / length(to - from) : 0;
    if (end_share > 0.5) return false;

    const auto shows_at = [&](double share) {
        if (std::min(share, 1 - share) < end_share) return false;
        const Vec3 point = start + (end - start) * (share * start_w / (share * start_w + (1 - share) * end_w));
        const Vec3 along = ends[1] - ends[0];
        const double weight =
            along == Vec3{} ? 0 : std::clamp(dot(point - ends[0], along) / dot(along, along), 0.0, 1.0);
        const Vec2 cursor = region_.cursor_at(point);
        if (!tile_.owns(tile_.place_of(cursor)) || tile_.query.region.cancellation.poll()) return false;
        Vec3 weights;
        weights[side] = 1 - weight;
        weights[next] = weight;
        make_place(lane, weights, cursor, samples_.exact[lane]);
        return shows_exact(lane, cursor);
    };
    const bool selected = any_between(std::floor(range.lower.x), range.upper.x, [&](double column) {
        const ShareRange across = ShareRange{0, 1}.within(from.x, to.x, column);
        const double first = from.y + (to.y - from.y) * across.begin;
        const double last = from.y + (to.y - from.y) * across.end;
        const double top = std::floor(std::max(std::min(first, last), range.lower.y));
        return any_between(top, std::min(std::max(first, last), range.upper.y), [&](double row) {
            const ShareRange shares = across.within(from.y, to.y, row);
            return shares.begin < shares.end &&
                   tile_.query.contains(tile_.query.cursor_at({column + 0.5, row + 0.5})) &&
                   shows_at((shares.begin + shares.end) / 2);
        });
    });
    return selected && region_.touches(ends);
}

} // namespace pickray::detail

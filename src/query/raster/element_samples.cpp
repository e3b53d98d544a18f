#include "query/raster/own_samples.hpp"

// The part of `OwnSamples` that tries vertices, and the edges of triangles.
namespace pickray::detail {

OwnSamples::Outcome OwnSamples::sample_elements(const LocalView& view, bool uncut) {
    const RasterLeaf& leaf = samples_.leaf;
    const Object& object = leaf.object();
    ScreenTriangles triangles;
    TriangleSetup setup;
    const unsigned projected = project_and_set_up(view, triangles, setup);
    const unsigned lanes = ((1U << leaf_size(leaf.ref)) - 1) & (setup.bounds.lanes | ~projected);
    std::array<Corners, width> vertices{};
    for (unsigned left = lanes; left != 0;) {
        const unsigned lane = take_lane(left);
        vertices[lane] = object.bvh()->geometry().corners(leaf.id(lane));
    }

    ShownElements& elements = *leaf.owner->elements;
    Outcome all{(1U << leaf_size(leaf.ref)) - 1};
    const SelectOptions& options = tile_.query.options;
    for (std::uint32_t corner = 0; options.vertices && corner < corner_count(object.topology()); ++corner) {
        unsigned wanted = 0;
        for (unsigned left = lanes; left != 0;) {
            const unsigned lane = take_lane(left);
            wanted |= unsigned{!elements.tried_vertices.has(vertices[lane][corner])} << lane;
            all.shown |= unsigned{elements.vertices.has(vertices[lane][corner])} << lane;
        }
        if (wanted == 0) continue;
        samples_.corner = corner;
        const ScreenCentroids places{triangles.corners.corners[corner], triangles.xy_error, triangles.depth_error};
        Outcome outcome = sample_in_float(places, setup, wanted & projected, uncut);
        for (unsigned left = wanted & ~projected; left != 0 && !tile_.query.region.cancellation.poll();) {
            const unsigned lane = take_lane(left);
            const std::optional<Vec2> cursor = make_own(lane, samples_.exact[lane]);
            if (cursor) (shows_exact(lane, *cursor) ? outcome.shown : outcome.hidden) |= 1U << lane;
        }
        for (unsigned left = outcome.shown | outcome.hidden; left != 0;) {
            const unsigned lane = take_lane(left);
            elements.tried_vertices.mark(vertices[lane][corner]);
            if ((outcome.shown >> lane & 1) == 0) continue;
            elements.vertices.mark(vertices[lane][corner]);
            elements.primitives.mark(leaf.id(lane));
        }
        all.shown |= outcome.shown;
    }
    samples_.corner = LeafPlaces::no_corner;

    if (!options.edges || object.topology() != Topology::triangles) return all;
    for (unsigned left = lanes; left != 0 && !tile_.query.region.cancellation.poll();) {
        const unsigned lane = take_lane(left);
        for (std::uint32_t side = 0; side < 3; ++side)
            all.shown |= unsigned{sample_side(lane, side, vertices[lane])} << lane;
    }
    return all;
}

bool OwnSamples::sample_side(unsigned lane, std::uint32_t side, const Corners& vertices) {
    const RasterLeaf& leaf = samples_.leaf;
    ShownElements& elements = *leaf.owner->elements;
    const std::uint32_t id = leaf.id(lane);
    if (elements.sides.has(3 * id + side)) return true;
    const Shape& shape = *leaf.object().shape;
    if (shape.has_faces() && shape.is_inner_side(id, side)) return false;

    const std::uint32_t next = (side + 1) % 3;
    const ShownEdge edge{leaf.owner, std::min(vertices[side], vertices[next]),
                         std::max(vertices[side], vertices[next])};
    shown_edges_.resize(remembered_edges);
    ShownEdge& remembered = shown_edges_[(edge.lower * 0x9E3779B1U + edge.upper) % remembered_edges];
    if (remembered != edge) {
        Vec3 middle;
        middle[side] = middle[next] = 0.5;
        const std::optional<Vec2> cursor = make_in_region(lane, middle, samples_.exact[lane]);
        if (!(cursor && shows_exact(lane, *cursor)) && !side_shows(lane, side)) return false;
        // Where only picked triangles count, each must find its edges for itself.
        if (!tile_.query.options.pixels_only) remembered = edge;
    }
    elements.sides.mark(3 * id + side);
    elements.primitives.mark(id);
    return true;
}

} // namespace pickray::detail

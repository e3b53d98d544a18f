#include "query/raster/sample_pass.hpp"

#include "query/raster/own_samples.hpp"

namespace pickray::detail {

struct SamplePass::Walk {
    const Tile& tile;
    ScreenTree& occluders;
    const PixelPass& pixels;
    ScreenTree& candidates;
    Cover& cover;
    bool only_tied;
    SampleOcclusion occlusion{tile, occluders, &pixels};
    OwnSamples samples{tile, occlusion};

    /// A cover costs time in the front's triangles, so it is built once hidden leaves have cost a share of that.
    std::size_t hidden_leaves = 0;
    std::size_t next_cover = 16 + occluders.mark().setups / 16;

    void visit(const ScreenNode& node) {
        PixelRects rects;
        unsigned lanes = tile.kernels().find_pixels(tile.grid, node.boxes, pixel_radius, rects);
        lanes &= ~tile.classify(tile.query.wide_outline, node.boxes.lower, node.boxes.upper, lanes).outside;
        for (const unsigned lane : NearestFirst(node.boxes, lanes)) {
            if (tile.query.region.cancellation.poll() || (node.object && node.object->owner->is_settled())) return;
            if (node.holds_object(lane)) {
                visit_object(node, lane, rects[lane]);
            } else if (node.object && !cover.empty() &&
                       cover.hides(rects[lane], node.boxes.nearest[lane], node.position_error)) {
                continue;
            } else if (!node.holds_leaf(lane)) {
                descend(node, lane);
            } else if (samples.sample_leaf(node.object->view, node.leaf(lane), (node.boxes.uncut >> lane & 1) != 0)) {
                count_hidden_leaf();
            }
        }
    }

    void visit_object(const ScreenNode& node, unsigned lane, const PixelRect& rect) {
        RasterObject* const owner = tile.query.object_at(node.refs[lane]);
        if (!owner || owner->is_settled() || (only_tied && !owner->has_tied)) return;
        const Object& object = *owner->object;
        if (!cover.empty() &&
            cover.hides(rect, node.boxes.nearest[lane], PositionError::most(object, object.shape->traits.bounds)))
            return;
        object.bvh() ? descend(node, lane) : samples.sample_shape(*owner);
    }

    void descend(const ScreenNode& node, unsigned lane) {
        const ScreenTree::Mark mark = candidates.mark();
        if (const ScreenNode* const child = candidates.open_node(node, lane)) visit(*child);
        candidates.rewind(mark);
    }

    void count_hidden_leaf() {
        if (++hidden_leaves != next_cover || !occlusion.has_pixels() || tile.query.region.filter.has_hit_callback())
            return;
        if (!cover.build(tile, occluders, pixels.buffer(), 32 * hidden_leaves)) next_cover *= 4;
    }
};

void SamplePass::run(const Tile& tile, ScreenTree& occluders, const PixelPass& pixels, bool only_tied) {
    candidates_.reset(tile);
    cover_.clear();
    // It pays where many samples show, and so meet all the boxes around them.
    if (tile.query.options.primitives) occluders.tighten();
    Walk{tile, occluders, pixels, candidates_, cover_, only_tied}.visit(candidates_.root());
}

} // namespace pickray::detail

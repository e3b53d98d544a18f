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
    double scene_error = PositionError::most(tile.query.region.filter.scene());

    /// A cover costs time in the front's triangles, so it is built once hidden leaves have cost a share of that.
    std::size_t next_cover = 16 + occluders.mark().setups / 16;

    /// `twin` is the same node among the occluders, if it has been opened there.
    void visit(const ScreenNode& node, const ScreenNode* twin) {
        PixelRects rects;
        unsigned lanes = tile.kernels().find_pixels(tile.grid, node.boxes, pixel_radius, rects);
        lanes &= ~tile.classify(tile.query.wide_outline, node.boxes.lower, node.boxes.upper, lanes).outside;
        for (const unsigned lane : NearestFirst(node.boxes, lanes)) {
            if (tile.query.region.cancellation.poll() || (node.object && node.object->owner->is_settled())) return;
            if (node.holds_object(lane)) {
                visit_object(node, twin, lane, rects[lane]);
            } else if (!cover.empty() && cover.hides(rects[lane], node.boxes.nearest[lane], error_in(node))) {
                continue;
            } else if (!node.holds_leaf(lane)) {
                descend(node, twin, lane);
            } else {
                visit_leaf(node, twin, lane);
            }
        }
    }

    /// The scene does not know how large a camera makes what follows it.
    [[nodiscard]] double error_in(const ScreenNode& node) const {
        return node.object ? node.position_error : node.objects->kind().follows_camera ? 1e100 : scene_error;
    }

    void visit_object(const ScreenNode& node, const ScreenNode* twin, unsigned lane, const PixelRect& rect) {
        RasterObject* const owner = tile.query.object_at(node.scene_leaf(lane));
        if (!owner || owner->is_settled() || (only_tied && !owner->has_tied)) return;
        const Object& object = *owner->object;
        if (!owner->elements && !tile.query.samples_primitives(object)) return;
        if (!cover.empty() &&
            cover.hides(rect, node.boxes.nearest[lane], PositionError::most(object, object.shape->traits.bounds)))
            return;
        if (object.bvh()) {
            descend(node, twin, lane);
        } else {
            samples.sample_shape(*owner);
            cover_if_due();
        }
    }

    void visit_leaf(const ScreenNode& node, const ScreenNode* twin, unsigned lane) {
        const ScreenChild child = opened_under(twin, lane);
        const LeafSetup* const drawn =
            child.first_setup < child.end_setup ? &occluders.setup(child.first_setup) : nullptr;
        // Each tree skins a posed cluster for itself.
        const bool is_kept = drawn && drawn->projected != 0 && drawn->leaf.tree == node.tree;
        PICKRAY_ASSERT(!is_kept || (drawn->leaf.owner == node.object->owner && drawn->leaf.ref == node.refs[lane]));
        samples.sample_leaf(node.object->view, node.leaf(lane), (node.boxes.uncut >> lane & 1) != 0,
                            is_kept ? drawn : nullptr);
        cover_if_due();
    }

    [[nodiscard]] ScreenChild opened_under(const ScreenNode* twin, unsigned lane) const {
        return twin && occlusion.has_pixels() && (twin->opened >> lane & 1) ? twin->children[lane] : ScreenChild{};
    }

    void descend(const ScreenNode& node, const ScreenNode* twin, unsigned lane) {
        const ScreenTree::Mark mark = candidates.mark();
        if (const ScreenNode* const child = candidates.open_node(node, lane))
            visit(*child, opened_under(twin, lane).node);
        if (candidates.mark().clusters != mark.clusters) samples.flush();
        candidates.rewind(mark);
    }

    void cover_if_due() {
        if (samples.hidden_leaves() < next_cover || !occlusion.has_pixels() ||
            tile.query.region.filter.has_hit_callback())
            return;
        const bool is_whole = cover.build(tile, occluders, pixels.buffer(), 32 * samples.hidden_leaves());
        next_cover = is_whole ? std::numeric_limits<std::size_t>::max() : 4 * samples.hidden_leaves();
    }
};

void SamplePass::run(const Tile& tile, ScreenTree& occluders, const PixelPass& pixels, bool only_tied) {
    candidates_.reset(tile);
    cover_.clear();
    // It pays where many samples show, and so meet all the boxes around them.
    if (tile.query.lists) occluders.tighten();
    Walk walk{tile, occluders, pixels, candidates_, cover_, only_tied};
    for (std::size_t index = 0; index < candidates_.roots().size(); ++index) {
        const ScreenNode& root = *candidates_.roots()[index];
        if (!root.holds_caps) walk.visit(root, occluders.roots()[index]);
    }
    walk.samples.flush();
}

} // namespace pickray::detail

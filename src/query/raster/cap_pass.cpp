#include "query/raster/cap_pass.hpp"

#include "query/filter/broad_phase.hpp"
#include "query/raster/pixel_mask.hpp"

namespace pickray::detail {

CapPass::Bare::Bare(const Object& placed)
    : object(FilterStage::two_sided(placed)), owner{&object, SelectedPrimitives(0, false), {}} {
    object.style = {};
    object.is_styled = false;
}

CapPass::CapPass(const RasterQuery& query, const Plane& plane)
    : filter_{.clip_planes = {plane}}, stage_(query.region.filter.scene(), filter_, query.region.camera),
      region_(query.region.camera, *Region::box(query.region.surroundings.lower, query.region.surroundings.upper),
              stage_, query.region.cancellation) {}

bool CapPass::serves(const RegionQuery& region, const Object& object) {
    return object.bvh() && least_in(object.quick_bounds(), region.screen.far_plane) > 0;
}

std::span<const CapPass::Found> CapPass::run(const Tile& tile, const Object& object,
                                             std::span<const UndecidedPixels> pixels) {
    found_.clear();
    const Tile own(query_, tile);
    tree_.reset(own);
    ScreenNode* const root = tree_.open_object(objects_.try_emplace(object.id, object).first->second.owner);
    if (!root || root->boxes.lanes == 0) return {};

    std::array<std::uint8_t, block_count> open{};
    for (const UndecidedPixels& some : pixels) open[some.block] |= some.pixels;
    clear_depths(own.grid, *buffer_, [&open](std::size_t block) { return unsigned{open[block]}; });
    draw_node(own, *root);
    for (const UndecidedPixels& some : pixels) {
        for (unsigned left = some.pixels; left != 0;) {
            const unsigned pixel = take_lane(left);
            const std::uint32_t slot = buffer_->slots[some.block][pixel];
            if (slot == no_slot) continue;
            const LeafSetup& setup = tree_.setup(slot / width);
            if (((setup.triangles.turns_to_y >> slot % width & 1) != 0) == own.fronts_turn_to_y(object)) continue;
            found_.push_back({some.block, static_cast<std::uint8_t>(pixel), true, setup.id(slot % width)});
        }
    }
    return found_;
}

void CapPass::draw_node(const Tile& tile, ScreenNode& node) {
    if (region_.cancellation.poll()) return;
    PixelRects rects;
    const unsigned lanes = tile.kernels().find_shown(tile.grid, node.boxes, 0, *buffer_, rects);
    node.prefetch_children(lanes);
    for (const unsigned lane : NearestFirst(node.boxes, lanes)) {
        if (!node.holds_leaf(lane) && !tile.kernels().may_show(*buffer_, rects[lane], node.boxes.nearest[lane]))
            continue;
        const ScreenChild child = tree_.surfaces_under(node, lane);
        if (child.node) draw_node(tile, *child.node);
        for (std::uint32_t number = child.first_setup; number < child.end_setup; ++number) draw_setup(tile, number);
    }
}

/// A pixel that float cannot settle is closed, and left to a ray.
void CapPass::draw_setup(const Tile& tile, std::uint32_t number) {
    const LeafSetup& setup = tree_.setup(number);
    undecided_.clear();
    region_.cancellation.poll(1 + tile.kernels().draw(tile.grid, setup.triangles, number, *buffer_, undecided_) / 64);
    for (const UndecidedPixels& some : undecided_) {
        for (unsigned left = some.pixels; left != 0;) {
            const unsigned pixel = take_lane(left);
            float& farthest = buffer_->farthest[some.block][pixel];
            std::uint32_t& slot = buffer_->slots[some.block][pixel];
            if (setup.triangles.bounds.nearest[some.lane] > farthest) continue;
            // Another piece of the same triangle.
            if (slot != no_slot && tree_.setup(slot / width).id(slot % width) == setup.id(some.lane)) continue;
            farthest = -float_infinity;
            slot = no_slot;
            found_.push_back({some.block, static_cast<std::uint8_t>(pixel), false, 0});
        }
    }
}

} // namespace pickray::detail

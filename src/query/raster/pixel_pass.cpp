#include "query/raster/pixel_pass.hpp"

#include "query/ray/caps.hpp"

namespace pickray::detail {
namespace {

/// For fewer blocks of pixels, rays find a cap sooner than drawing its object does.
constexpr std::size_t least_blocks_to_draw = 8;

constexpr auto is_farther = [](const auto& a, const auto& b) { return a.nearest > b.nearest; };

} // namespace

void PixelPass::run(const Tile& tile, ScreenTree& tree, const PixelMask& mask) {
    tile_ = &tile;
    tree_ = &tree;
    ++runs_;
    if (!tile.query.region.cap_planes.empty()) cap_primitives_.resize(block_count * width);
    clear_depths(tile.grid, *buffer_, [&mask](std::size_t block) { return unsigned{mask.block(block)}; });
    draw_scene();
    mark_winners();
    tile.query.region.cancellation.poll(block_count / 8);
}

std::uint32_t PixelPass::winner_near(float x, float y) const {
    const TileGrid& grid = tile_->grid;
    const int column = std::clamp(static_cast<int>(x - grid.first[0] + 1.5F) - 1, 0, grid.size[0] - 1);
    const int row = std::clamp(static_cast<int>(y - grid.first[1] + 1.5F) - 1, 0, grid.size[1] - 1);
    return buffer_->slots[block_at(column >> 2, row >> 1)][static_cast<std::size_t>((row & 1) << 2 | (column & 3))];
}

/// The nodes of the scene's tree overlap too much for a depth-first walk to meet the objects in order.
void PixelPass::draw_scene() {
    heap_.clear();
    for (ScreenNode* const root : tree_->roots()) enqueue(*root);
    while (!heap_.empty() && !tile_->query.region.cancellation.poll()) {
        std::pop_heap(heap_.begin(), heap_.end(), is_farther);
        const Waiting next = heap_.back();
        heap_.pop_back();
        if (!tile_->kernels().may_show(*buffer_, next.rect, next.nearest)) continue;
        const ScreenChild child = tree_->surfaces_under(*next.node, next.lane);
        next.node->holds_object(next.lane) ? draw(child) : enqueue(*child.node);
    }
}

void PixelPass::enqueue(ScreenNode& node) {
    PixelRects rects;
    for (unsigned lanes = tile_->kernels().find_shown(tile_->grid, node.boxes, 0, *buffer_, rects); lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        if (node.holds_object(lane)) prefetch_all(tile_->query.region.filter.scene().object_at(node.scene_leaf(lane)));
        heap_.push_back({&node, lane, node.boxes.nearest[lane], rects[lane]});
        std::push_heap(heap_.begin(), heap_.end(), is_farther);
    }
}

void PixelPass::draw(const ScreenChild& child) {
    if (child.node) return draw_mesh_node(*child.node);
    Cancellation& cancellation = tile_->query.region.cancellation;
    for (std::uint32_t number = child.first_setup; number < child.end_setup; ++number) {
        undecided_.clear();
        cancellation.poll(
            1 + tile_->kernels().draw(tile_->grid, tree_->setup(number).triangles, number, *buffer_, undecided_) / 64);
        if (const LeafSetup& setup = tree_->setup(number); setup.kind == LeafSetup::Kind::cap &&
                                                           undecided_.size() >= least_blocks_to_draw &&
                                                           CapPass::serves(tile_->query.region, setup.leaf.object())) {
            draw_caps(number * width);
            continue;
        }
        for (const UndecidedPixels& left : undecided_) {
            for (unsigned pixels = left.pixels; pixels != 0 && !cancellation.poll();)
                decide(left.block, take_lane(pixels), number * width + left.lane);
        }
    }
}

void PixelPass::draw_caps(std::uint32_t slot) {
    const RegionQuery& region = tile_->query.region;
    const Object& object = tree_->setup(slot / width).leaf.object();
    for (std::size_t index = 0; index < region.cap_planes.size(); ++index) {
        const Plane* const plane = region.cap_planes[index];
        if (index == cap_passes_.size()) cap_passes_.push_back(std::make_unique<CapPass>(tile_->query, *plane));
        for (const CapPass::Found& found : cap_passes_[index]->run(*tile_, object, undecided_)) {
            if (region.cancellation.poll()) return;
            const Vec2 cursor = tile_->cursor_at(tile_->pixel_center(found.block, found.pixel));
            const std::optional<ShearedRay> ray = tile_->query.ray_at(cursor);
            const std::optional<CapPlace> place = ray ? cap_place(region.filter, ray->ray) : std::nullopt;
            if (!place || place->plane != plane) continue;
            const std::optional<Hit> cap =
                found.is_sure ? cap_hit(object, *place, found.primitive) : cap_on(object, *ray, *place);
            if (cap && region.filter.passes(object, *cap))
                enter(found.block, found.pixel, slot, {cap->distance, cap->primitive}, *ray, cursor);
        }
    }
}

void PixelPass::draw_mesh_node(ScreenNode& node) {
    if (tile_->query.region.cancellation.poll()) return;
    const RasterKernels& kernels = tile_->kernels();
    PixelRects rects;
    const unsigned lanes = kernels.find_shown(tile_->grid, node.boxes, 0, *buffer_, rects);
    node.prefetch_children(lanes & ~node.opened);
    for (const unsigned lane : NearestFirst(node.boxes, lanes)) {
        // A leaf's neighbours seldom hide it.
        if (node.holds_leaf(lane) || kernels.may_show(*buffer_, rects[lane], node.boxes.nearest[lane]))
            draw(tree_->surfaces_under(node, lane));
    }
}

std::optional<PixelPass::Crossing> PixelPass::cross(std::uint32_t slot, const ShearedRay& ray, Vec2 cursor) const {
    std::optional<Crossing> first;
    tree_->setup(slot / width).raycast(slot % width, ray, cursor, tile_->query.region.filter, [&first](const Hit& hit) {
        if (!first || hit.distance < first->distance) first = {hit.distance, hit.primitive};
    });
    return first;
}

Rank PixelPass::rank_of(std::uint32_t slot, const Crossing& crossing) const {
    const Object& object = tree_->setup(slot / width).leaf.object();
    return {tile_->query.region.filter.depth_of(object, crossing.distance), object.id, crossing.distance,
            crossing.primitive};
}

void PixelPass::decide(std::size_t block, unsigned pixel, std::uint32_t slot) {
    const std::uint32_t winner = buffer_->slots[block][pixel];
    const LeafSetup& setup = tree_->setup(slot / width);
    if (setup.triangles.bounds.nearest[slot % width] > buffer_->farthest[block][pixel]) return;
    const LeafSetup* const holder = winner == no_slot ? nullptr : &tree_->setup(winner / width);
    // Another piece of the same triangle.
    if (setup.is_clipped && holder && holder->leaf.owner == setup.leaf.owner && holder->kind == setup.kind &&
        holder->id(winner % width) == setup.id(slot % width))
        return;

    const Vec2 cursor = tile_->cursor_at(tile_->pixel_center(block, pixel));
    const std::optional<ShearedRay> ray = tile_->query.ray_at(cursor);
    const std::optional<Crossing> crossing = ray ? cross(slot, *ray, cursor) : std::nullopt;
    if (crossing) enter(block, pixel, slot, *crossing, *ray, cursor);
}

void PixelPass::enter(std::size_t block, unsigned pixel, std::uint32_t slot, const Crossing& crossing,
                      const ShearedRay& ray, Vec2 cursor) {
    float& nearest = buffer_->nearest[block][pixel];
    float& farthest = buffer_->farthest[block][pixel];
    std::uint32_t& winner = buffer_->slots[block][pixel];
    const std::size_t place = block * width + pixel;
    const LeafSetup& setup = tree_->setup(slot / width);
    const Object& object = setup.leaf.object();
    const DepthScale& scale = tile_->query.depth_scale;
    const std::array<float, 2> depths = object.is_styled
                                            ? scale.depths_along(ray.ray, Depth::of(object.style, crossing.distance))
                                            : scale.depths_along(ray.ray, crossing.distance);
    if (depths[0] > farthest) return;
    if (winner != no_slot && depths[1] >= nearest) {
        const LeafSetup& holder = tree_->setup(winner / width);
        if (known_.empty()) known_.resize(block_count * width);
        KnownHit& known = known_[place];
        if (known.run != runs_ || known.slot != winner)
            known = {cross(winner, ray, cursor).value_or(Crossing{infinity, 0}).distance, winner, runs_};
        const Rank rank = rank_of(slot, crossing);
        const bool holds_cap = holder.kind == LeafSetup::Kind::cap;
        const Rank held =
            rank_of(winner, {known.distance, holds_cap ? cap_primitives_[place] : holder.id(winner % width)});
        // Caps tie wherever they overlap, which says nothing of their objects' own samples.
        if (rank.depth == held.depth && rank.object != held.object && !(holds_cap && setup.kind == holder.kind))
            tile_->query.note_tie(*setup.leaf.owner, *holder.leaf.owner);
        if (!(rank < held)) return;
    }
    nearest = depths[0];
    farthest = std::min(farthest, depths[1]);
    winner = slot;
    if (!known_.empty()) known_[place] = {crossing.distance, slot, runs_};
    if (setup.kind == LeafSetup::Kind::cap) cap_primitives_[place] = crossing.primitive;
}

void PixelPass::mark_caps(std::size_t block) {
    for (unsigned pixel = 0; pixel < width; ++pixel) {
        const std::uint32_t slot = buffer_->slots[block][pixel];
        if (slot != no_slot && tree_->setup(slot / width).kind == LeafSetup::Kind::cap)
            tile_->query.mark(*tree_->setup(slot / width).leaf.owner, cap_primitives_[block * width + pixel]);
    }
}

void PixelPass::mark_winners() {
    const std::uint32_t setups = tree_->mark().setups;
    if (setups == 0) return;
    // One more than a slot, so that `no_slot` comes first.
    won_.assign(std::size_t{setups} * width + 1, 0);
    std::uint8_t* const won = won_.data();
    const PixelRect blocks = PixelRect{{}, tile_->grid.size}.blocks();
    for (int row = 0; row < blocks.end[1]; ++row) {
        for (int column = 0; column < blocks.end[0]; ++column) {
            const std::array<std::uint32_t, width> slots = buffer_->slots[block_at(column, row)];
            for (const std::uint32_t slot : slots) won[slot + 1] = 1;
            if (!cap_primitives_.empty()) mark_caps(block_at(column, row));
        }
    }
    for (std::uint32_t number = 0; number < setups; ++number) {
        unsigned lanes = 0;
        for (unsigned lane = 0; lane < width; ++lane) lanes |= unsigned{won[number * width + lane + 1]} << lane;
        const LeafSetup& setup = tree_->setup(number);
        if (setup.kind == LeafSetup::Kind::cap) continue;
        while (lanes != 0) tile_->query.mark(*setup.leaf.owner, setup.id(take_lane(lanes)));
    }
}

} // namespace pickray::detail

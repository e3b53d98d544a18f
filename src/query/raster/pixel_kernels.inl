// The kernels that read and write a `DepthBuffer`. Part of kernels.inl.

PICKRAY_INLINE unsigned pixels_near(const TileGrid& grid, const ScreenBoxes& boxes, float margin, PixelRects& rects) {
    unsigned lanes = boxes.lanes;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        // Only what is not negative is rounded down by a conversion, so the first pixel is counted from the far end.
        const auto size = static_cast<float>(grid.size[axis]);
        const F8 zero = F8::splat(0);
        const F8 offset = F8::splat(1 + margin - grid.first[axis]);
        min(max(offset - load(boxes.lower[axis]), zero), F8::splat(size)).store_int(rects.begin[axis].data());
        min(max(offset + load(boxes.upper[axis]), zero), F8::splat(size)).store_int(rects.end[axis].data());
        alignas(32) Lanes counts;
        for (unsigned lane = 0; lane < width; ++lane) {
            rects.begin[axis][lane] = grid.size[axis] - rects.begin[axis][lane];
            counts[lane] = static_cast<float>(rects.end[axis][lane] - rects.begin[axis][lane]);
        }
        lanes &= less_equal(F8::splat(1), load(counts));
    }
    return lanes;
}

unsigned find_pixels(const TileGrid& grid, const ScreenBoxes& boxes, float margin, PixelRects& rects) {
    return pixels_near(grid, boxes, margin, rects);
}

PICKRAY_INLINE bool any_pixel_behind(const DepthBuffer& buffer, const PixelRect& rect, F8 depth) {
    const PixelRect blocks = rect.blocks();
    for (int row = blocks.begin[1]; row < blocks.end[1]; ++row) {
        const Lanes* block = &buffer.farthest[block_at(blocks.begin[0], row)];
        unsigned behind = 0;
        unsigned columns = rect.first_lanes();
        for (int column = blocks.begin[0] + 1; column < blocks.end[0]; ++column, columns = all_lanes)
            behind |= columns & less_equal(depth, load(*block++));
        behind |= columns & rect.last_lanes() & less_equal(depth, load(*block));
        if ((behind & rect.lanes_in_row(row)) != 0) return true;
    }
    return false;
}

bool may_show(DepthBuffer& buffer, const PixelRect& rect, float depth) {
    constexpr int size = DepthBuffer::cell_size;
    if (rect.end[0] - rect.begin[0] <= size && rect.end[1] - rect.begin[1] <= size)
        return any_pixel_behind(buffer, rect, F8::splat(depth));
    for (int top = rect.begin[1] / size * size; top < rect.end[1]; top += size) {
        for (int left = rect.begin[0] / size * size; left < rect.end[0]; left += size) {
            const int cell = top / size * DepthBuffer::cells_in_row + left / size;
            float& hidden_from = buffer.hidden_from[static_cast<std::size_t>(cell)];
            if (depth >= hidden_from) continue;
            const PixelRect part{{std::max(left, rect.begin[0]), std::max(top, rect.begin[1])},
                                 {std::min(left + size, rect.end[0]), std::min(top + size, rect.end[1])}};
            if (any_pixel_behind(buffer, part, F8::splat(depth))) return true;
            if (part.end[0] - part.begin[0] + part.end[1] - part.begin[1] == 2 * size) hidden_from = depth;
        }
    }
    return false;
}

unsigned find_shown(const TileGrid& grid, const ScreenBoxes& boxes, float margin, DepthBuffer& buffer,
                    PixelRects& rects) {
    unsigned shown = 0;
    for (unsigned lanes = pixels_near(grid, boxes, margin, rects); lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        shown |= unsigned{may_show(buffer, rects[lane], boxes.nearest[lane])} << lane;
    }
    return shown;
}

/// Draws one triangle, block by block.
class TriangleDraw {
public:
    PICKRAY_INLINE TriangleDraw(const TileGrid& grid, const TriangleSetup& setup, std::uint32_t slot,
                                DepthBuffer& buffer, std::vector<UndecidedPixels>& undecided)
        : triangle_(setup, slot % width), grid_(grid), buffer_(buffer), undecided_(undecided), slot_(slot),
          opaque_(setup.opaque >> slot % width & 1 ? all_lanes : 0) {}

    PICKRAY_INLINE void draw_all(const PixelRect& blocks) const {
        // One loop, so that only one end is mispredicted.
        int column = blocks.begin[0];
        for (int row = blocks.begin[1]; row < blocks.end[1];) {
            draw_block(column, row);
            const int wraps = int{++column == blocks.end[0]};
            row += wraps;
            column -= wraps * (blocks.end[0] - blocks.begin[0]);
        }
    }

    /// Rejects eight blocks at a time, so that a needle costs its length and not its bounds.
    PICKRAY_INLINE void draw_touched(const PixelRect& blocks) const {
        static constexpr Lanes block_centers{1.5F, 5.5F, 9.5F, 13.5F, 17.5F, 21.5F, 25.5F, 29.5F};
        Points radii;
        for (std::size_t k = 0; k < 3; ++k)
            radii[k] = abs(triangle_.edges[k][0]) * F8::splat(2) + abs(triangle_.edges[k][1]);
        for (int row = blocks.begin[1]; row < blocks.end[1]; ++row) {
            const F8 y = F8::splat(grid_.first[1] + static_cast<float>(2 * row) + 0.5F);
            for (int first = blocks.begin[0]; first < blocks.end[0]; first += int{width}) {
                const F8 x = load(block_centers) + F8::splat(grid_.first[0] + static_cast<float>(4 * first));
                Points lowest;
                Points highest;
                for (std::size_t k = 0; k < 3; ++k) {
                    lowest[k] = triangle_.edge_at(k, x, y) - radii[k];
                    highest[k] = triangle_.edge_at(k, x, y) + radii[k];
                }
                unsigned lanes = less_equal(min(max_of(lowest), F8::splat(0) - min_of(highest)), triangle_.edge_error);
                for (lanes &= (1U << std::min(blocks.end[0] - first, int{width})) - 1; lanes != 0;) {
                    const int column = first + static_cast<int>(take_lane(lanes));
                    if (less_equal(triangle_.nearest, load(buffer_.farthest[block_at(column, row)])) != 0)
                        draw_block(column, row);
                }
            }
        }
    }

private:
    PICKRAY_INLINE void draw_block(int column, int row) const {
        static constexpr std::array<Lanes, 2> places{{{0, 1, 2, 3, 0, 1, 2, 3}, {0, 0, 0, 0, 1, 1, 1, 1}}};
        const Fragments fragments(triangle_,
                                  load(places[0]) + F8::splat(grid_.first[0] + static_cast<float>(4 * column)),
                                  load(places[1]) + F8::splat(grid_.first[1] + static_cast<float>(2 * row)));
        const std::size_t block = block_at(column, row);
        const F8 nearest = load(buffer_.nearest[block]);
        const F8 farthest = load(buffer_.farthest[block]);
        const unsigned possible = fragments.possible & less_equal(fragments.nearest, farthest);
        const unsigned won = possible & opaque_ & fragments.sure & ~less_equal(nearest, fragments.farthest);

        // What wins is nearer than both depths, and the others are put out of the running.
        const F8 gate = load(lane_gates[won ^ all_lanes]);
        min(nearest, max(fragments.nearest, gate)).store(buffer_.nearest[block].data());
        min(farthest, max(fragments.farthest, gate)).store(buffer_.farthest[block].data());
        std::array<std::uint32_t, width> slots = buffer_.slots[block];
        for (unsigned lane = 0; lane < width; ++lane) slots[lane] ^= (slots[lane] ^ slot_) & lane_masks[won][lane];
        buffer_.slots[block] = slots;
        if (possible != won) [[unlikely]] {
            undecided_.push_back({static_cast<std::uint16_t>(block), static_cast<std::uint8_t>(possible ^ won),
                                  static_cast<std::uint8_t>(slot_ % width)});
        }
    }

    TriangleLanes triangle_;
    const TileGrid grid_;
    DepthBuffer& buffer_;
    std::vector<UndecidedPixels>& undecided_;
    std::uint32_t slot_;
    unsigned opaque_;
};

std::size_t draw(const TileGrid& grid, const TriangleSetup& setup, std::uint32_t number, DepthBuffer& buffer,
                 std::vector<UndecidedPixels>& undecided) {
    PixelRects rects;
    std::size_t tried = 0;
    for (unsigned lanes = pixels_near(grid, setup.bounds, 0, rects); lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        const PixelRect blocks = rects[lane].blocks();
        const int columns = blocks.end[0] - blocks.begin[0];
        const int count = columns * (blocks.end[1] - blocks.begin[1]);
        const TriangleDraw triangle(grid, setup, number * width + lane, buffer, undecided);
        columns > 4 ? triangle.draw_touched(blocks) : triangle.draw_all(blocks);
        tried += static_cast<std::size_t>(count);
    }
    return tried;
}

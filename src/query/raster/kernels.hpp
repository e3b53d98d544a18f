#pragma once

#include "query/region/kernels.hpp"

#include <bit>
#include <span>

// What the float kernels of the rasteriser work with. docs/rasterizer.md derives their error bounds.
namespace pickray::detail {

/// No depth is larger in size, so every one lies between those of a closed pixel and an empty one.
inline constexpr float depth_limit = 1e37F;

/// The most pixels along a tile's side. They are kept in blocks of four by two, a lane for each.
inline constexpr int tile_size = 128;
inline constexpr std::array<int, 2> block_size{4, 2};
inline constexpr int blocks_in_row = tile_size / block_size[0];
inline constexpr std::size_t block_count = std::size_t{tile_size} * tile_size / width;

constexpr std::size_t block_at(int column, int row) {
    return static_cast<std::size_t>(row) * blocks_in_row + static_cast<std::size_t>(column);
}

/// From a pixel's centre to past its sides.
inline constexpr float pixel_radius = 0.51F;

/// For each set of lanes, all bits in those lanes and none in the others.
alignas(32) inline constexpr auto lane_masks = lane_table(~std::uint32_t{0}, std::uint32_t{0});

/// A tile's coordinates are in pixels from its centre.
struct TileGrid {
    std::array<int, 2> size;
    std::array<float, 2> first;     ///< The centre of the first pixel.
    std::array<float, 2> half_size; ///< How far the tile must know the surfaces: a little past its sides.
    float xy_error;                 ///< No position that a setup or a sample relies on is off by more.
};

/// Every setup allows for a sample that is off by this share of `xy_error`.
inline constexpr float least_error_share = 0.25F;

/// The x, y, depth and w of a tile, before the division by w. Depth over w grows along every ray, and is linear across
/// the window on any plane.
using TileProjection = std::array<BoundedPlaneF, 4>;

/// Eight boxes or triangles by their bounds in a tile's coordinates.
struct alignas(32) ScreenBoxes {
    std::array<Lanes, 2> lower;
    std::array<Lanes, 2> upper;
    Lanes nearest;
    unsigned lanes; ///< Those that may reach the tile.
    unsigned uncut; ///< As in `Containment`.
};

/// Some of a tile's pixels, from `begin` up to `end`.
struct PixelRect {
    std::array<int, 2> begin;
    std::array<int, 2> end;

    /// The same for the blocks that hold them.
    [[nodiscard]] PICKRAY_INLINE PixelRect blocks() const {
        static_assert(block_size[0] == 4 && block_size[1] == 2);
        return {{begin[0] >> 2, begin[1] >> 1}, {(end[0] + 3) >> 2, (end[1] + 1) >> 1}};
    }

    /// The lanes that it has in its first and last column of blocks, and in a row of them.
    [[nodiscard]] PICKRAY_INLINE unsigned first_lanes() const { return (0xFU << (begin[0] & 3) & 0xF) * 0x11; }
    [[nodiscard]] PICKRAY_INLINE unsigned last_lanes() const { return (0xFU >> (-end[0] & 3)) * 0x11; }
    [[nodiscard]] PICKRAY_INLINE unsigned lanes_in_row(int row) const {
        return unsigned{2 * row >= begin[1]} * 0x0F | unsigned{2 * row + 1 < end[1]} * 0xF0;
    }
};

struct alignas(32) PixelRects {
    std::array<std::array<int, width>, 2> begin;
    std::array<std::array<int, width>, 2> end;

    [[nodiscard]] PICKRAY_INLINE PixelRect operator[](unsigned lane) const {
        return {{begin[0][lane], begin[1][lane]}, {end[0][lane], end[1][lane]}};
    }
};

/// What the own samples of eight triangles need, in a tile's coordinates.
struct alignas(32) ScreenCentroids {
    std::array<Lanes, 3> centroid; ///< x, y and depth.
    Lanes xy_error;                ///< The most that a position is off.
    Lanes depth_error;             ///< The most that a depth is off.
};

struct ScreenTriangles : ScreenCentroids {
    Packet corners; ///< As `centroid`.
};

/// Eight triangles, ready to be sampled.
struct alignas(32) TriangleSetup {
    ScreenBoxes bounds;                        ///< Its lanes are those that are not surely culled.
    std::array<std::array<Lanes, 3>, 3> edges; ///< Opposite each corner, the a, b and c of a x + b y + c.
    Lanes edge_error;                          ///< The most that those are off.
    std::array<Lanes, 3> plane;                ///< The first corner's depth, and the factors of the last two edges.
    Lanes plane_error;                         ///< The most that it is off, and more than it changes over `xy_error`.
    Lanes farthest;
    unsigned opaque;     ///< Those that surely have an area, and that a ray which crosses them is sure to hit.
    unsigned turns_to_y; ///< Of those, the ones that turn from x towards y.
};

/// What is in front at each pixel centre of a tile so far.
struct alignas(32) DepthBuffer {
    static constexpr int cell_size = 16;
    static constexpr int cells_in_row = tile_size / cell_size;

    /// Its depth lies between these. Both are infinite while a pixel is empty. A closed one, which nothing can win, has
    /// minus infinity for `farthest`.
    std::array<Lanes, block_count> nearest;
    std::array<Lanes, block_count> farthest;
    std::array<std::array<std::uint32_t, width>, block_count> slots; ///< Its setup times eight, plus its lane.

    /// For each square cell of pixels, a depth that is known to be behind all of them.
    std::array<float, std::size_t{cells_in_row} * cells_in_row> hidden_from;
};

inline constexpr std::uint32_t no_slot = ~std::uint32_t{0};

/// Pixels of one block at which float cannot tell whether a triangle is in front.
struct UndecidedPixels {
    std::uint16_t block;
    std::uint8_t pixels;
    std::uint8_t lane;
};

/// Eight places that may be hidden.
struct alignas(32) Samples {
    Lanes x;
    Lanes y;
    Lanes limit;       ///< Nothing deeper matters.
    float xy_error;    ///< Their own, which is no more than the tile's.
    float error_scale; ///< By how much that may raise an `edge_error`.
};

/// What it takes to hide a sample for sure.
struct HidingDepth {
    float before;       ///< A surface must be nearer than this.
    float slope_margin; ///< Its plane must be that near this many `xy_error`s to each side too.
};

/// A set of lanes for each of eight samples, in its byte.
using LanesBySample = std::uint64_t;

/// The samples that have `lane`.
PICKRAY_INLINE unsigned samples_with(LanesBySample sets, unsigned lane) {
    return static_cast<unsigned>((sets >> lane & 0x0101010101010101) * 0x0102040810204080 >> 56);
}

/// As `Samples`, for several leaves. The errors are the most of any.
struct BatchedSamples {
    static constexpr std::size_t capacity = 64;

    std::array<float, capacity> x;
    std::array<float, capacity> y;
    std::array<float, capacity> limit;
    float xy_error;
    float error_scale;
};

/// A bit for each sample of a batch.
using SampleSet = std::uint64_t;
using LanesOfBatch = std::array<std::uint8_t, BatchedSamples::capacity>; ///< A set for each sample.

PICKRAY_INLINE unsigned take_sample(SampleSet& samples) {
    const auto sample = static_cast<unsigned>(std::countr_zero(samples));
    samples &= samples - 1;
    return sample;
}

struct RasterKernels {
    /// What one of `cuts` is negative on is dropped.
    void (*project_boxes)(const TileGrid& grid, const TileProjection& projection, std::span<const BoundedPlaneF> cuts,
                          const Node& node, ScreenBoxes& boxes);
    /// For points measured from the packet's first. Gives the lanes whose x and y are right to within `xy_error`.
    unsigned (*project)(const TileProjection& projection, const Packet& packet, float xy_error,
                        ScreenTriangles& triangles);
    /// Fills all but the sets of lanes. Gives as inside those that surely turn from x towards y, and as outside those
    /// that surely turn the other way.
    LaneMasks (*set_up)(const ScreenTriangles& triangles, float xy_error, TriangleSetup& setup);

    /// The pixels whose centres are within `margin` of each box. Gives the lanes that have any.
    unsigned (*find_pixels)(const TileGrid& grid, const ScreenBoxes& boxes, float margin, PixelRects& rects);
    /// Whether something at `depth` may be in front at one of the pixels.
    bool (*may_show)(DepthBuffer& buffer, const PixelRect& rect, float depth);
    /// Both of those at once.
    unsigned (*find_shown)(const TileGrid& grid, const ScreenBoxes& boxes, float margin, DepthBuffer& buffer,
                           PixelRects& rects);
    /// Enters a setup where it is surely in front, and lists where it may be. Gives the number of blocks that it tried.
    std::size_t (*draw)(const TileGrid& grid, const TriangleSetup& setup, std::uint32_t number, DepthBuffer& buffer,
                        std::vector<UndecidedPixels>& undecided);

    /// The boxes that may hold something in front of each of the `live` samples.
    LanesBySample (*find_boxes)(const ScreenBoxes& boxes, const Samples& samples, unsigned live);
    /// Gives those of the `live` samples that a setup surely hides, and for each other the triangles that may.
    unsigned (*find_occluders)(const TriangleSetup& setup, const Samples& samples, unsigned live, HidingDepth hiding,
                               LanesBySample& undecided);
    /// As `find_boxes`. Gives the boxes that any sample has.
    unsigned (*find_batch_boxes)(const ScreenBoxes& boxes, const BatchedSamples& samples, SampleSet live,
                                 LanesOfBatch& found);
    /// The triangles that may be in front of each of the `live` samples. Gives the samples that have any.
    SampleSet (*find_batch_triangles)(const TriangleSetup& setup, const BatchedSamples& samples, SampleSet live,
                                      LanesOfBatch& found);
};

} // namespace pickray::detail

#pragma once

#include "query/region/kernels.hpp"

#include <span>

// What the float kernels of the rasteriser work with. docs/rasterizer.md derives their error bounds.
namespace pickray::detail {

/// The x, y, depth and w of a tile, for points measured from a packet's first. Depth over w grows along every ray, and
/// is linear across the window on any plane.
using TileProjection = std::array<BoundedPlaneF, 4>;

/// Eight triangles in a tile's coordinates.
struct alignas(32) ScreenTriangles {
    Packet corners;                ///< x, y and depth.
    std::array<Lanes, 3> centroid; ///< Likewise.
    Lanes depth_error;             ///< The most that a depth is off.
};

/// Eight triangles, ready to be sampled.
struct alignas(32) TriangleSetup {
    TriangleSetup() {} // Otherwise a vector would clear each, only for it to be written over.

    std::array<std::array<Lanes, 3>, 3> edges; ///< Opposite each corner, the a, b and c of a x + b y + c.
    Lanes edge_error;                          ///< The most that those are off.
    std::array<Lanes, 3> depths;
    Lanes depth_error;
    float farthest;  ///< No depth is greater, its error included.
    unsigned lanes;  ///< Those in use.
    unsigned opaque; ///< Those that a ray which crosses them is sure to hit.
};

/// A setup that reaches into a cell of a tile.
struct BinEntry {
    float nearest;
    std::uint32_t setup;
};

/// A triangle that a sample's ray may cross.
struct Fragment {
    std::uint32_t slot; ///< Its setup times eight, plus its lane.
    float nearest;
    bool sure; ///< The ray does hit it.
};

inline constexpr std::uint32_t no_slot = ~std::uint32_t{0};

struct Sample {
    float x = 0;
    float y = 0;
    float limit = float_infinity;          ///< Nothing deeper matters.
    float hidden_before = -float_infinity; ///< A sure hit that is nearer than this hides the sample.
    float slope_margin = 0;                ///< Its plane must be that near this many `xy_error`s to each side too.
    std::uint32_t own_slot = no_slot;      ///< Passed over.
};

struct RasterKernels {
    /// Gives the lanes whose x and y are right to within `xy_error`.
    unsigned (*project)(const TileProjection& projection, const Packet& packet, float xy_error,
                        ScreenTriangles& triangles);
    /// Fills all but `farthest` and the sets of lanes. Gives as inside those that surely turn from x towards y, and as
    /// outside those that surely turn the other way.
    LaneMasks (*set_up)(const ScreenTriangles& triangles, float xy_error, TriangleSetup& setup);
    /// Of some lanes, in x, y and depth, its error included.
    FloatBox (*bound)(const ScreenTriangles& triangles, unsigned lanes);

    /// The slot of the only triangle near the front that a sample may meet, if it is sure to. Otherwise `no_slot`.
    std::uint32_t (*find_single)(const TriangleSetup* setups, std::span<const BinEntry> bin, float x, float y);
    /// Lists what may be front-most at the sample, from a bin in order of depth. The list holds nothing else at first.
    void (*find_front)(const TriangleSetup* setups, std::span<const BinEntry> bin, const Sample& sample,
                       std::vector<Fragment>& list);
    /// Whether the sample is surely hidden. If not, lists what may hide it.
    bool (*find_occluders)(const TriangleSetup* setups, std::span<const BinEntry> bin, const Sample& sample,
                           std::vector<Fragment>& list);
};

} // namespace pickray::detail

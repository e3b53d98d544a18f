#pragma once

#include "query/raster/depth_scale.hpp"
#include "query/raster/occluder.hpp"
#include "query/raster/rasterize.hpp"

#include <span>
#include <vector>

namespace pickray::detail {

/// The surfaces in a small part of the window, each projected once and binned in a grid, so that very many samples
/// can be taken there. Positions are from the tile's centre, which keeps them precise in float.
class Tile {
public:
    /// Where a setup's triangles come from.
    struct Source {
        const ScreenLeaf* leaf;
        std::array<std::uint8_t, width> lanes; ///< Each one's place in the leaf.
    };

    /// The centroids of a leaf's triangles, for those that are in the lanes of one setup and sure to be drawn there.
    struct alignas(32) Centroids {
        std::array<Lanes, 3> points;
        std::uint32_t setup;
        unsigned lanes;
    };

    /// Primitives of a leaf that have to be looked at one by one.
    struct Deferred {
        const ScreenLeaf* leaf;
        unsigned lanes;
    };

    Tile(const RegionQuery& query, std::span<const RasterObject> objects, double bias);

    /// `rect`, and as far around it as its tile must know the surfaces.
    static Rect with_margin(const Rect& rect, double pixel) { return expanded(rect, size_of(rect, pixel) / 256); }

    /// Starts again with the `chosen` leaves, in which those of one object are together.
    void fill(const Rect& rect, std::span<const ScreenLeaf> leaves, std::span<const std::uint32_t> chosen);

    [[nodiscard]] const InstructionSet& instruction_set() const { return instruction_set_; }
    [[nodiscard]] const RasterKernels& kernels() const { return kernels_; }

    [[nodiscard]] Vec2 center() const { return center_; }
    [[nodiscard]] float xy_error() const { return xy_error_; }

    /// As `DepthScale::sample_behind`, for any two objects in the tile.
    [[nodiscard]] Sample sample_behind(float depth) const {
        return depth_scale_.sample_behind(depth, max_error_, bias_, per_xy_error_);
    }

    /// Whether a sample here is this tile's to take. Neighbours overlap a little, so that none is lost between them.
    [[nodiscard]] bool owns(float x, float y) const { return std::abs(x) <= owned_[0] && std::abs(y) <= owned_[1]; }
    [[nodiscard]] bool owns(Vec2 cursor) const {
        return std::abs(cursor.x - center_.x) <= owned_[0] && std::abs(cursor.y - center_.y) <= owned_[1];
    }

    [[nodiscard]] std::span<const TriangleSetup> setups() const { return setups_; }
    [[nodiscard]] const Source& source(std::uint32_t setup) const { return sources_[setup]; }
    [[nodiscard]] std::span<const Centroids> centroids() const { return centroids_; }
    [[nodiscard]] std::span<const Deferred> deferred() const { return deferred_; }

    /// Nearest first.
    [[nodiscard]] std::span<const BinEntry> bin_at(float x, float y) const {
        const std::uint32_t cell = cell_at(y, 1) * cells_[0] + cell_at(x, 0);
        PICKRAY_ASSERT(cell + 1 < starts_.size());
        return {bin_entries_.data() + starts_[cell], bin_entries_.data() + starts_[cell + 1]};
    }

    /// The least and the greatest depth that a point of an object may have.
    std::array<float, 2> depths_at(std::uint32_t owner, Vec3 point);

private:
    /// A setup's bounds in x, y and depth.
    struct SetupBounds {
        std::array<float, 4> lower;
        std::array<float, 4> upper;
        std::uint32_t setup;
    };

    /// A point in the tile's coordinates, with the most that its place and its depth are off.
    struct Projected {
        Float3 point;
        double error;
        float depth_error;
    };

    static double size_of(const Rect& rect, double pixel) {
        return std::max({rect.upper.x - rect.lower.x, rect.upper.y - rect.lower.y, pixel / 64});
    }

    [[nodiscard]] std::uint32_t cell_at(float coordinate, std::size_t axis) const {
        const float cell = (coordinate + half_size_[axis]) * cells_per_unit_;
        return static_cast<std::uint32_t>(static_cast<int>(std::min(std::max(cell, 0.0F), last_cell_[axis])));
    }

    void add_all(std::span<const ScreenLeaf* const> leaves);
    void set_object(std::uint32_t owner);
    [[nodiscard]] Projected project(Vec3 point) const;
    void add_shape(const ScreenLeaf& leaf);
    void add_leaf(const ScreenLeaf& leaf);
    void add_clipped(const ScreenLeaf& leaf, unsigned lane, const std::array<Vec3, 3>& corners);
    void add_fan(const ScreenLeaf& leaf, unsigned lane, std::span<const Vec3> polygon, bool opaque);
    void flush_pieces();
    unsigned add_setup(const Source& source, const ScreenTriangles& triangles, unsigned lanes, unsigned opaque);
    void add_unknown(const ScreenLeaf& leaf, unsigned lane, float nearest);
    void fill_bins();

    const RegionQuery& query_;
    std::span<const RasterObject> objects_;
    double bias_;
    DepthScale depth_scale_;
    bool fronts_turn_to_y_; ///< Whether a front, in world space, turns from x towards y in the window.
    const InstructionSet& instruction_set_;
    const RasterKernels& kernels_ = instruction_set_.raster;

    Vec2 center_;
    std::array<float, 2> owned_{};
    std::array<float, 2> half_size_{};
    float xy_error_ = 0; ///< No position that a setup relies on is off by more.
    double per_xy_error_ = 0;
    double max_error_ = 0;
    std::array<Plane, 4> world_;
    std::vector<const ScreenLeaf*> front_;
    std::vector<const ScreenLeaf*> back_;
    TileOccluder occluder_;
    bool builds_occluder_ = false; ///< While the front is added, if there is anything behind it to hide.

    // Of the object in hand.
    const RasterObject* current_ = nullptr;
    std::array<BoundedPlane, 4> planes_;
    double scale_ = 1;
    std::vector<Plane> outer_; ///< The near, far and clip planes, moved out by their rounding.
    std::vector<Plane> inner_; ///< And moved in.

    // Triangles that come of clipping, until they fill a setup.
    ScreenTriangles pieces_{};
    Source piece_source_{};
    unsigned piece_count_ = 0;
    unsigned opaque_pieces_ = 0;
    std::vector<Projected> fan_;

    std::vector<TriangleSetup> setups_;
    std::vector<Source> sources_;
    std::vector<SetupBounds> boxes_;
    std::vector<Centroids> centroids_;
    std::vector<Deferred> deferred_;

    std::array<std::uint32_t, 2> cells_{};
    std::array<float, 2> last_cell_{};
    float cells_per_unit_ = 0;
    std::vector<std::uint32_t> starts_;
    std::vector<BinEntry> bin_entries_;
};

} // namespace pickray::detail

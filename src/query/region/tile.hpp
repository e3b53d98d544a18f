#pragma once

#include "query/region/cover.hpp"
#include "query/region/depth_scale.hpp"
#include "query/region/leaves.hpp"

#include <span>
#include <vector>

namespace pickray::detail {

/// The surfaces in a small part of the window, each projected once and filed in a grid, so that very many samples
/// can be taken there. Positions are from the tile's centre, which keeps them precise in float.
class Tile {
public:
    /// Where a sheet's triangles come from.
    struct Source {
        const Leaf* leaf;
        std::array<std::uint8_t, width> lanes; ///< Each one's place in the leaf.
    };

    /// The centroids of a leaf's triangles, for those that are in the lanes of one sheet and sure to be drawn there.
    struct alignas(32) Centroids {
        std::array<Lanes, 3> points;
        std::uint32_t sheet;
        unsigned lanes;
    };

    /// Primitives of a leaf that have to be looked at one by one.
    struct Rest {
        const Leaf* leaf;
        unsigned lanes;
    };

    Tile(const Marquee& marquee, std::span<const Subject> subjects, double bias);

    /// `rect`, and as far around it as its tile must know the surfaces.
    static Rect with_margin(const Rect& rect, double pixel) { return padded(rect, size_of(rect, pixel) / 256); }

    /// Starts again with the `chosen` leaves, in which those of one subject are together.
    void fill(const Rect& rect, std::span<const Leaf> leaves, std::span<const std::uint32_t> chosen);

    [[nodiscard]] const RegionKernels& kernels() const { return *kernels_; }

    [[nodiscard]] Vec2 center() const { return center_; }
    [[nodiscard]] float grain() const { return grain_; }

    /// As `DepthScale::sample_behind`, for any two subjects in the tile.
    [[nodiscard]] Sample sample_behind(float depth) const {
        return depth_scale_.sample_behind(depth, most_slack_, bias_, per_grain_);
    }

    /// Whether a sample here is this tile's to take. Neighbours overlap a little, so that none is lost between them.
    [[nodiscard]] bool owns(float x, float y) const { return std::abs(x) <= owned_[0] && std::abs(y) <= owned_[1]; }
    [[nodiscard]] bool owns(Vec2 cursor) const {
        return std::abs(cursor.x - center_.x) <= owned_[0] && std::abs(cursor.y - center_.y) <= owned_[1];
    }

    [[nodiscard]] std::span<const Sheet> sheets() const { return sheets_; }
    [[nodiscard]] const Source& source(std::uint32_t sheet) const { return sources_[sheet]; }
    [[nodiscard]] std::span<const Centroids> centroids() const { return centroids_; }
    [[nodiscard]] std::span<const Rest> rest() const { return rest_; }

    /// Nearest first.
    [[nodiscard]] std::span<const Layer> layers_at(float x, float y) const {
        const std::uint32_t cell = cell_at(y, 1) * cells_[0] + cell_at(x, 0);
        return {layers_.data() + starts_[cell], layers_.data() + starts_[cell + 1]};
    }

    /// The least and the greatest depth that a point of a subject may have.
    std::array<float, 2> depths_at(std::uint32_t subject, Vec3 point);

private:
    /// A sheet's bounds in x, y and depth.
    struct Extent {
        std::array<float, 4> lower;
        std::array<float, 4> upper;
        std::uint32_t sheet;
    };

    /// A point in the tile's coordinates, with the most that its place and its depth are off.
    struct Projected {
        Float3 point;
        double error;
        float blur;
    };

    static double size_of(const Rect& rect, double pixel) {
        return std::max({rect.upper.x - rect.lower.x, rect.upper.y - rect.lower.y, pixel / 64});
    }

    [[nodiscard]] std::uint32_t cell_at(float coordinate, std::size_t axis) const {
        const float cell = (coordinate + reach_[axis]) * cells_per_unit_;
        return static_cast<std::uint32_t>(static_cast<int>(std::min(std::max(cell, 0.0F), last_cell_[axis])));
    }

    void add_all(std::span<const Leaf* const> leaves);
    void aim(std::uint32_t subject);
    [[nodiscard]] Projected project(Vec3 point) const;
    void add_shape(const Leaf& leaf);
    void add_leaf(const Leaf& leaf);
    void add_clipped(const Leaf& leaf, unsigned lane, const std::array<Vec3, 3>& corners);
    void add_fan(const Leaf& leaf, unsigned lane, std::span<const Vec3> polygon, bool solid);
    void flush_pieces();
    unsigned add_sheet(const Source& source, const Flats& flats, unsigned lanes, unsigned solid);
    void add_blind(const Leaf& leaf, unsigned lane, float nearest);
    [[nodiscard]] bool is_solid(std::uint32_t primitive) const;
    void file();

    const Marquee& marquee_;
    std::span<const Subject> subjects_;
    double bias_;
    DepthScale depth_scale_;
    bool fronts_turn_to_y_; ///< Whether a front, in world space, turns from x towards y in the window.
    const RegionKernels* kernels_;

    Vec2 center_;
    std::array<float, 2> owned_{};
    std::array<float, 2> reach_{};
    float grain_ = 0; ///< No position that a sheet relies on is off by more.
    double per_grain_ = 0;
    double most_slack_ = 0;
    std::array<Plane, 4> world_;
    std::vector<const Leaf*> front_;
    std::vector<const Leaf*> back_;
    std::optional<Cover> cover_; ///< While the front is added, if there is anything behind it.

    // Of the subject in hand.
    const Subject* subject_ = nullptr;
    std::array<Gauge, 4> gauges_;
    double scale_ = 1;
    std::vector<Plane> outer_; ///< The near, far and clip planes, moved out by their rounding.
    std::vector<Plane> inner_; ///< And moved in.

    // Triangles that come of clipping, until they fill a sheet.
    Flats pieces_{};
    Source piece_source_{};
    unsigned piece_count_ = 0;
    unsigned solid_pieces_ = 0;
    std::vector<Projected> fan_;

    std::vector<Sheet> sheets_;
    std::vector<Source> sources_;
    std::vector<Extent> extents_;
    std::vector<Centroids> centroids_;
    std::vector<Rest> rest_;

    std::array<std::uint32_t, 2> cells_{};
    std::array<float, 2> last_cell_{};
    float cells_per_unit_ = 0;
    std::vector<std::uint32_t> starts_;
    std::vector<Layer> layers_;
};

} // namespace pickray::detail

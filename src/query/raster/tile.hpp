#pragma once

#include "query/raster/raster_query.hpp"

namespace pickray::detail {

/// A tile's projection for the points of one object, or of one node of the scene's tree.
struct LocalView {
    std::array<BoundedPlane, 4> planes; ///< As `projection`. They are scaled alike, to fit a float.
    TileProjection projection;

    /// For points that are measured from `origin`.
    [[nodiscard]] PICKRAY_INLINE TileProjection projection_from(Vec3 origin) const {
        TileProjection moved = projection;
        for (std::size_t k = 0; k < 4; ++k) {
            if (projection[k].error >= 1e30F) continue;
            const double offset = evaluate(planes[k].plane, origin);
            moved[k].terms[3] = static_cast<float>(offset);
            moved[k].error = static_cast<float>(8 * float_roundoff * std::abs(offset) + 4 * planes[k].error + 1e-36);
        }
        return moved;
    }
};

/// A small rectangle of whole pixels. Positions are measured from its centre, which keeps them precise in float.
class Tile {
public:
    /// Its first pixel is `corner`, and it has no more than `tile_size` along a side. With `inside`, all of it is in
    /// the region.
    Tile(RasterQuery& owner, Vec2 corner, std::array<int, 2> size, bool inside);

    /// The same pixels, for another query with the same camera.
    Tile(RasterQuery& owner, const Tile& other)
        : Tile(owner, other.center_ - Vec2{other.grid.size[0], other.grid.size[1]} / 2, other.grid.size, true) {}

    [[nodiscard]] const RasterKernels& kernels() const { return query.instruction_set().raster; }

    [[nodiscard]] Vec2 cursor_at(Vec2 place) const { return query.cursor_at(center_ + place); }
    [[nodiscard]] Vec2 place_of(Vec2 cursor) const {
        return cursor * query.region.camera.options().pixel_scale - center_;
    }

    [[nodiscard]] Vec2 pixel_center(std::size_t block, unsigned lane) const {
        const std::size_t column = block % blocks_in_row * block_size[0] + lane % block_size[0];
        const std::size_t row = block / blocks_in_row * block_size[1] + lane / block_size[0];
        return {grid.first[0] + static_cast<double>(column), grid.first[1] + static_cast<double>(row)};
    }

    /// In pixels of the window, with the margin in which it knows the surfaces.
    [[nodiscard]] Rect bounds() const {
        const Vec2 half{grid.half_size[0], grid.half_size[1]};
        return {center_ - half, center_ + half};
    }

    /// Whether a sample here is this tile's to take. Neighbours overlap a little, so that none is lost between them.
    [[nodiscard]] bool owns(Vec2 place) const { return std::abs(place.x) <= owned_.x && std::abs(place.y) <= owned_.y; }

    /// How rectangles in the tile's coordinates lie to an outline.
    [[nodiscard]] LaneMasks classify(const RegionAreaF& outline, const std::array<Lanes, 2>& lower,
                                     const std::array<Lanes, 2>& upper, unsigned lanes) const;
    [[nodiscard]] bool is_inside() const { return inside_; }

    /// For points that are within `extent` of zero before `to_world`.
    [[nodiscard]] LocalView view_of(const Affine& to_world, double extent) const;

    /// The near, far and clip planes, in world space.
    [[nodiscard]] std::span<const Plane> cuts() const { return cuts_; }

    [[nodiscard]] bool fronts_turn_to_y(const Object& object) const { return fronts_turn_to_y_ != object.mirrored; }

    /// Of the triangles that `RasterKernels::set_up` gave these turns, those that the object surely draws and culls.
    [[nodiscard]] LaneMasks drawn_lanes(const Object& object, LaneMasks turns) const {
        const bool draws_front = FilterStage::draws(object, true);
        if (draws_front && FilterStage::draws(object, false)) return {turns.inside | turns.outside, 0};
        return fronts_turn_to_y(object) == draws_front ? turns : LaneMasks{turns.outside, turns.inside};
    }

    [[nodiscard]] HidingDepth hiding_depth(float depth, double position_error) const {
        return query.depth_scale.hiding_depth(depth, position_error, query.options.bias, grid.xy_error);
    }

    RasterQuery& query;
    const TileGrid grid;

private:
    Vec2 center_; ///< In pixels of the window.
    Vec2 owned_;
    bool inside_;
    bool fronts_turn_to_y_; ///< Whether a front, in world space, turns from x towards y in the window.
    std::array<Plane, 4> world_;
    std::vector<Plane> cuts_;
};

/// `a` less `factor` times `b`.
inline Plane minus(const Plane& a, double factor, const Plane& b) {
    return {a.normal - b.normal * factor, a.offset - b.offset * factor};
}

} // namespace pickray::detail

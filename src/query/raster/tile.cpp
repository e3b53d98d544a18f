#include "query/raster/tile.hpp"

namespace pickray::detail {
namespace {

Plane scaled(const Plane& plane, double factor) { return {plane.normal * factor, plane.offset * factor}; }

bool world_fronts_turn_to_y(const Projection& screen) {
    const Vec2 center = (screen.viewport.lower + screen.viewport.upper) / 2;
    const Vec3 axis = cross(unit(minus(screen.x, center.x, screen.w).normal).value_or(Vec3{}),
                            unit(minus(screen.y, center.y, screen.w).normal).value_or(Vec3{}));
    // A triangle turns from x towards y if its normal is along that axis, and a front's is against the line of sight.
    return dot(axis, screen.w.normal == Vec3{} ? screen.near_plane.normal : screen.w.normal) < 0;
}

TileGrid grid_of(std::array<int, 2> size) {
    PICKRAY_ASSERT(std::min(size[0], size[1]) > 0 && std::max(size[0], size[1]) <= tile_size);
    const float half_width = static_cast<float>(size[0]) / 2;
    const float half_height = static_cast<float>(size[1]) / 2;
    return {size,
            {0.5F - half_width, 0.5F - half_height},
            {half_width + 0.25F, half_height + 0.25F},
            0x1p-17F * static_cast<float>(std::max({size[0], size[1], 16}))};
}

} // namespace

Tile::Tile(RasterQuery& owner, Vec2 corner, std::array<int, 2> size, bool inside)
    : query(owner), grid(grid_of(size)),
      center_(corner + Vec2{size[0], size[1]} / 2), owned_{size[0] / 2.0 + 2 * grid.xy_error,
                                                           size[1] / 2.0 + 2 * grid.xy_error},
      inside_(inside), fronts_turn_to_y_(world_fronts_turn_to_y(owner.region.screen)) {
    const Projection& screen = query.region.screen;
    const double scale = query.region.camera.options().pixel_scale;
    world_ = {minus(scaled(screen.x, scale), center_.x, screen.w), minus(scaled(screen.y, scale), center_.y, screen.w),
              query.depth_scale.plane(), screen.w};
    const std::span<const Plane> clips = query.region.filter.clip_planes();
    cuts_ = {screen.near_plane, screen.far_plane};
    cuts_.insert(cuts_.end(), clips.begin(), clips.end());
}

LaneMasks Tile::classify(const RegionAreaF& outline, const std::array<Lanes, 2>& lower,
                         const std::array<Lanes, 2>& upper, unsigned lanes) const {
    if (inside_ || lanes == 0) return {lanes, 0};
    const auto pixel = static_cast<float>(query.region.pixel);
    const Vec2 middle = cursor_at({});
    ScreenRects rects;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const float limit = grid.half_size[axis];
        const auto offset = static_cast<float>(axis == 0 ? middle.x : middle.y);
        for (unsigned lane = 0; lane < width; ++lane) {
            const float from = std::min(std::max(lower[axis][lane], -limit), limit);
            const float to = std::min(std::max(upper[axis][lane], -limit), limit);
            rects.center[axis][lane] = (from + to) / 2 * pixel + offset;
            rects.half[axis][lane] = ((to - from) / 2 + 2 * grid.xy_error) * pixel;
        }
    }
    return query.instruction_set().region.classify_rects(outline, rects, lanes);
}

LocalView Tile::view_of(const Affine& to_world, double extent) const {
    LocalView view;
    auto& [x, y, depth, w] = view.planes;
    for (std::size_t k = 0; k < 4; ++k) view.planes[k] = BoundedPlane::of(world_[k], to_world, extent);
    // Taking away the centre cancels digits that the planes' own terms no longer show.
    x.error += std::abs(center_.x) * w.error;
    y.error += std::abs(center_.y) * w.error;
    const double scale =
        1 / (w.size(extent) + 0x1p-40 * (x.size(extent) + y.size(extent)) + 0x1p-60 * depth.size(extent) + 1e-300);
    for (std::size_t k = 0; k < 4; ++k) {
        view.planes[k] = {scaled(view.planes[k].plane, scale), view.planes[k].error * scale};
        view.projection[k] = view.planes[k].to_float(1);
    }
    return view;
}

} // namespace pickray::detail

#include "bvh/volume.hpp"

namespace pickray::detail {

BoundedPlane BoundedPlane::of(const Plane& world, const Affine& transform, double extent) {
    const Vec3 farthest = transform.transform_extent({extent, extent, extent}) + abs(transform.offset);
    const double terms = dot(abs(world.normal), farthest) + std::abs(world.offset);
    return {pull_back(world, transform), 32 * double_roundoff * terms};
}

void ConvexVolume::cut(const Plane& plane, const Affine& transform, double slope) {
    const auto [local, error_at_origin] = BoundedPlane::of(plane, transform, 0);
    const auto& [normal, offset] = local;
    const double steepness = dot(abs(normal), {1, 1, 1});
    const double error = error_at_origin + 8 * float_roundoff * std::abs(offset);
    slope = slope * (1 + 8 * float_roundoff) + 8 * float_roundoff * steepness +
            32 * double_roundoff * dot(abs(plane.normal), transform.transform_extent({1, 1, 1}));

    // Scaled so that the sum is at most one, which does not overflow in float. The constants cover what vanishes.
    const double largest = (steepness + slope) * extent_ + std::abs(offset) + error;
    if (count_ == capacity || !(largest > 1e-300 && largest < infinity)) return;
    const auto to_float = [scale = 1 / largest](double value) { return static_cast<float>(value * scale); };
    const std::array terms{to_float(normal.x), to_float(normal.y), to_float(normal.z), to_float(offset)};
    sides_[count_++] = {terms, to_float(slope) + 4e-38F, to_float(error) + 1e-36F};
}

} // namespace pickray::detail

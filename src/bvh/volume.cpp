#include "bvh/volume.hpp"

namespace pickray::detail {

BoundedPlane BoundedPlane::of(const Plane& world, const Affine& transform, double extent) {
    const Vec3 farthest = transform.transform_extent({extent, extent, extent}) + abs(transform.offset);
    const double terms = dot(abs(world.normal), farthest) + std::abs(world.offset);
    return {pull_back(world, transform), 32 * double_roundoff * terms};
}

void ConvexVolume::cut(const Plane& plane, const Affine& transform) {
    const auto [local, error] = BoundedPlane::of(plane, transform, extent_);
    const auto& [normal, offset] = local;
    const double float_terms = dot(abs(normal), {extent_, extent_, extent_}) + std::abs(offset);
    const double margin = error + 8 * float_roundoff * float_terms;

    // Scaled so that the sum is at most one, which neither overflows nor vanishes in float.
    const double scale = 1 / (float_terms + margin);
    if (count_ == capacity || !(scale > 0 && scale < infinity)) return;
    const auto to_float = [scale](double value) { return static_cast<float>(value * scale); };
    sides_[count_++] = {to_float(normal.x), to_float(normal.y), to_float(normal.z), to_float(offset + margin)};
}

} // namespace pickray::detail

#include "bvh/probes.hpp"

namespace pickray::detail {

void Volume::cut(const Plane& plane, const Affine& transform) {
    const Vec3 normal = transform.pull_back(plane.normal);
    const double offset = evaluate(plane, transform.offset);
    const Vec3 reaches{reach_, reach_, reach_};

    // The sizes of the terms that are summed here in double, and later in float.
    const double double_terms =
        dot(abs(plane.normal), transform.spread(reaches) + abs(transform.offset)) + std::abs(plane.offset);
    const double float_terms = dot(abs(normal), reaches) + std::abs(offset);
    const double pad = 32 * double_roundoff * double_terms + 8 * float_roundoff * float_terms;

    // Scaled so that the sum is at most one, which neither overflows nor vanishes in float.
    const double scale = 1 / (float_terms + pad);
    if (count_ == capacity || !(scale > 0 && scale < infinity)) return;
    const auto narrow = [scale](double value) { return static_cast<float>(value * scale); };
    sides_[count_++] = {narrow(normal.x), narrow(normal.y), narrow(normal.z), narrow(offset + pad)};
}

} // namespace pickray::detail

#include "document.hpp"

#include <cstddef>

namespace pickray::io::detail {

Mat4 to_matrix(const Trs& trs) {
    const auto [x, y, z, w] = trs.rotation;
    // Dividing by the squared length makes a rotation of a quaternion that was stored with few digits.
    const double squared = x * x + y * y + z * z + w * w;
    const double s = squared == 0 ? 0 : 2 / squared;
    const std::array<Vec3, 4> columns{
        Vec3{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)} * trs.scale.x,
        Vec3{s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)} * trs.scale.y,
        Vec3{s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)} * trs.scale.z, trs.translation};
    Mat4 matrix;
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 3; ++row) matrix(row, column) = columns[column][row];
    }
    return matrix;
}

} // namespace pickray::io::detail

#include "common/document.hpp"

#include <cmath>
#include <cstddef>

namespace pickray::io::detail {
namespace {

std::array<Vec3, 3> axes_of(const Mat4& matrix) {
    return {transform_direction(matrix, {1, 0, 0}), transform_direction(matrix, {0, 1, 0}),
            transform_direction(matrix, {0, 0, 1})};
}

// Each row is the quaternion times four of one of its components. The largest of those loses the fewest digits.
std::array<double, 4> quaternion_of(Vec3 x, Vec3 y, Vec3 z) {
    const std::array<std::array<double, 4>, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                                     {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    std::size_t best = 3;
    for (std::size_t i = 0; i < 3; ++i) {
        if (rows[i][i] > rows[best][best]) best = i;
    }
    std::array<double, 4> quaternion = rows[best];
    for (double& component : quaternion) component /= 2 * std::sqrt(rows[best][best]);
    return quaternion;
}

} // namespace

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

Trs to_trs(const Mat4& matrix) {
    const auto [x, y, z] = axes_of(matrix);
    Trs trs;
    trs.translation = transform_point(matrix, {});
    trs.scale = {mirrors(matrix) ? -length(x) : length(x), length(y), length(z)};
    if (trs.scale.x * trs.scale.y * trs.scale.z != 0) {
        trs.rotation = quaternion_of(x / trs.scale.x, y / trs.scale.y, z / trs.scale.z);
    }
    return trs;
}

bool mirrors(const Mat4& matrix) {
    const auto [x, y, z] = axes_of(matrix);
    return dot(cross(x, y), z) < 0;
}

} // namespace pickray::io::detail

#include "fbx/euler.hpp"

#include "common/document.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace pickray::io::detail::fbx {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

} // namespace

EulerOrder euler_order(double number) {
    constexpr std::array<EulerOrder, 6> orders{{xyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    return number >= 0 && number < 6 ? orders[static_cast<std::size_t>(number)] : xyz;
}

Mat4 euler_matrix(Vec3 degrees, EulerOrder order) {
    Mat4 turn;
    for (const std::size_t axis : order) {
        if (degrees[axis] == 0) continue;
        Vec3 direction;
        direction[axis] = 1;
        turn = rotation(direction, degrees[axis] * radians_per_degree) * turn;
    }
    return turn;
}

// Shoemake, "Euler angle conversion" (Graphics Gems IV). In gimbal lock, the first turn takes all.
Vec3 euler_angles(const Mat4& turn, EulerOrder order) {
    const auto [i, j, k] = order;
    const double cosine = std::hypot(turn(i, i), turn(j, i));
    const bool locked = cosine < 1e-9;
    Vec3 radians;
    radians[i] = locked ? std::atan2(-turn(j, k), turn(j, j)) : std::atan2(turn(k, j), turn(k, k));
    radians[j] = std::atan2(-turn(k, i), cosine);
    radians[k] = locked ? 0 : std::atan2(turn(j, i), turn(i, i));
    return radians / (j == (i + 1) % 3 ? radians_per_degree : -radians_per_degree);
}

Mat4 part_of_turn(const Mat4& turn, double share) {
    const auto [x, y, z, w] = to_trs(turn).rotation;
    const Vec3 axis = Vec3{x, y, z} * std::copysign(1.0, w);
    const double sine = length(axis);
    return sine < 1e-15 ? Mat4{} : rotation(axis, 2 * share * std::atan2(sine, std::abs(w)));
}

Mat4 turned_back(const Mat4& turn) {
    Mat4 back = turn;
    std::swap(back(0, 1), back(1, 0));
    std::swap(back(0, 2), back(2, 0));
    std::swap(back(1, 2), back(2, 1));
    return back;
}

} // namespace pickray::io::detail::fbx

#pragma once

#include <pickray/matrix.hpp>

#include <array>
#include <cstddef>

// FBX keeps every rotation as three angles in degrees, about x, y and z.
namespace pickray::io::detail::fbx {

/// The axes in the order in which their turns are applied.
using EulerOrder = std::array<std::size_t, 3>;
inline constexpr EulerOrder xyz{0, 1, 2};

/// From a RotationOrder property.
EulerOrder euler_order(double number);

Mat4 euler_matrix(Vec3 degrees, EulerOrder order);
Vec3 euler_angles(const Mat4& turn, EulerOrder order);

/// A share of `turn`, about the same axis and the shorter way round.
Mat4 part_of_turn(const Mat4& turn, double share);

/// The inverse of a rotation.
Mat4 turned_back(const Mat4& turn);

} // namespace pickray::io::detail::fbx

#include "common/edit/adjustment.hpp"

#include "common/values.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>

namespace pickray::app {
namespace {

using Quaternion = std::array<double, 4>;

// A change that passes through a few inverses comes out this far from a pure turn. Without rounding that away, every
// turn would leave a scale and a shear in the saved file.
constexpr double rounding = 1e-12;

Vec3 column(const Mat4& m, std::size_t index) { return {m(0, index), m(1, index), m(2, index)}; }
Vec3 diagonal(const Mat4& m) { return {m(0, 0), m(1, 1), m(2, 2)}; }

Mat4 from_columns(Vec3 x, Vec3 y, Vec3 z) {
    Mat4 m;
    m.elements = {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1};
    return m;
}

Mat4 linear_part(const Mat4& m) { return from_columns(column(m, 0), column(m, 1), column(m, 2)); }

Mat4 turned_back(const Mat4& m) {
    return from_columns({m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)});
}

Mat4 matrix_of(const Quaternion& q) {
    const Vec3 axis{q[0], q[1], q[2]};
    const double s = 2 / (dot(axis, axis) + q[3] * q[3]);
    const auto turn = [&](Vec3 v) { return v + s * cross(axis, cross(axis, v) + q[3] * v); };
    return from_columns(turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}));
}

// Each row is the quaternion times four of one of its components. The largest of those loses the fewest digits.
Quaternion quaternion_of(const Mat4& turn) {
    const Vec3 x = column(turn, 0);
    const Vec3 y = column(turn, 1);
    const Vec3 z = column(turn, 2);
    const std::array<Quaternion, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                          {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                          {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                          {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    std::size_t best = 3;
    for (std::size_t i = 0; i < 3; ++i) {
        if (rows[i][i] > rows[best][best]) best = i;
    }
    Quaternion q = rows[best];
    const double size = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (double& component : q) component = std::abs(component) < rounding * size ? 0 : component / size;
    return q;
}

Mat4 stretch_of(const Adjustment& adjustment) {
    const auto [xy, xz, yz] = adjustment.shear;
    return from_columns({1, 0, 0}, {xy, 1, 0}, {xz, yz, 1}) * scaling(adjustment.scale);
}

/// `stretch` is upper triangular.
void set_stretch(Adjustment& adjustment, const Mat4& stretch) {
    const Vec3 scale = diagonal(stretch);
    const Vec3 shear{stretch(0, 1) / scale.y, stretch(0, 2) / scale.z, stretch(1, 2) / scale.z};
    for (std::size_t i = 0; i < 3; ++i) {
        if (!(std::abs(scale[i] / adjustment.scale[i] - 1) < rounding)) adjustment.scale[i] = scale[i];
        adjustment.shear[i] = std::abs(shear[i]) < rounding ? 0 : shear[i];
    }
}

/// The first of `wishes` that does not lie along `normal`, made square to it and of unit length.
Vec3 first_across(std::initializer_list<Vec3> wishes, Vec3 normal) {
    for (const Vec3 wish : wishes) {
        const Vec3 across = wish - dot(wish, normal) * normal;
        if (length(across) > rounding * length(wish)) return normalize(across);
    }
    return {};
}

/// The rotation Q of m = Q U with U upper triangular, by Gram and Schmidt; m may be singular. If m mirrors, one of U's
/// diagonal is negative: the one that leaves Q nearest to `guide`.
Mat4 turn_of(const Mat4& m, const Mat4& guide = {}) {
    const Vec3 x = first_across({column(m, 0), cross(column(m, 1), column(m, 2)), {1, 0, 0}}, {});
    const Vec3 y = first_across({column(m, 1), cross(column(m, 2), x), {0, 1, 0}, {0, 0, 1}}, x);
    const Vec3 z = cross(x, y);
    if (dot(z, column(m, 2)) >= 0) return from_columns(x, y, z);
    const Vec3 likeness{dot(x, column(guide, 0)), dot(y, column(guide, 1)), dot(-z, column(guide, 2))};
    if (likeness.x <= std::min(likeness.y, likeness.z)) return from_columns(-x, y, -z);
    return likeness.y <= likeness.z ? from_columns(x, -y, -z) : from_columns(x, y, z);
}

Mat4 from_angles(Vec3 degrees) {
    return rotation({0, 0, 1}, to_radians(degrees.z)) * rotation({0, 1, 0}, to_radians(degrees.y)) *
           rotation({1, 0, 0}, to_radians(degrees.x));
}

Vec3 angles_of(const Mat4& turn) {
    const double level = std::hypot(turn(0, 0), turn(1, 0));
    const double y = std::atan2(-turn(2, 0), level);
    // A quarter turn about y makes the other two axes one.
    const Vec3 radians = level < 1e-8 ? Vec3{std::atan2(-turn(1, 2), turn(1, 1)), y, 0}
                                      : Vec3{std::atan2(turn(2, 1), turn(2, 2)), y, std::atan2(turn(1, 0), turn(0, 0))};
    Vec3 degrees = radians / to_radians(1);
    for (std::size_t i = 0; i < 3; ++i) {
        if (std::abs(degrees[i]) < rounding) degrees[i] = 0;
    }
    return degrees;
}

Mat4 local_transform(const Frames& frames) {
    const std::optional<Mat4> back = inverse(linear_part(frames.parent));
    return back ? *back * (translation(-column(frames.parent, 3)) * frames.node) : Mat4{};
}

/// `inner`, which acts in the space of `frame`, as it acts outside it. Nothing if `frame` is flattened.
std::optional<Mat4> seen_from_outside(const Mat4& frame, const Mat4& inner) {
    if (inner == scaling({inner(0, 0), inner(0, 0), inner(0, 0)})) return inner;
    const Mat4 axes = linear_part(frame);
    const std::optional<Mat4> back = inverse(axes);
    if (!back) return std::nullopt;
    return axes * inner * *back;
}

} // namespace

bool is_sound(const Adjustment& adjustment) {
    const Mat4 stretch = stretch_of(adjustment);
    const Mat4 whole = translation(adjustment.translation) * matrix_of(adjustment.rotation) * stretch;
    return stretch(0, 0) != 0 && stretch(1, 1) != 0 && stretch(2, 2) != 0 &&
           std::all_of(whole.elements.begin(), whole.elements.end(), [](double x) { return std::isfinite(x); });
}

Mat4 displacement(const Frames& frames, const Adjustment& adjustment) {
    const Mat4 stretch = stretch_of(adjustment);
    std::optional<Mat4> stretched = seen_from_outside(frames.node, stretch);
    // A flat thing, such as a decal, is still stretched along the axes that it has.
    if (!stretched) stretched = seen_from_outside(turn_of(frames.node), stretch);
    const Mat4 linear =
        seen_from_outside(frames.parent, matrix_of(adjustment.rotation)).value_or(Mat4{}) * stretched.value_or(Mat4{});
    const Vec3 origin = column(frames.node, 3);
    const Vec3 shift = transform_direction(frames.parent, adjustment.translation);
    return translation(shift + (origin - transform_direction(linear, origin))) * linear;
}

TransformNumbers numbers_of(const Frames& frames, const Adjustment& adjustment) {
    const Mat4 local = local_transform(frames);
    const Mat4 turn = turn_of(local);
    return {column(local, 3) + adjustment.translation, angles_of(matrix_of(adjustment.rotation) * turn),
            diagonal(turned_back(turn) * linear_part(local) * scaling(adjustment.scale))};
}

Adjustment with_numbers(const Frames& frames, Adjustment adjustment, const TransformNumbers& numbers) {
    const TransformNumbers before = numbers_of(frames, adjustment);
    const TransformNumbers file = numbers_of(frames, {});
    if (numbers.rotation != before.rotation)
        adjustment.rotation =
            quaternion_of(from_angles(numbers.rotation) * turned_back(turn_of(local_transform(frames))));
    for (std::size_t i = 0; i < 3; ++i) {
        if (numbers.position[i] != before.position[i])
            adjustment.translation[i] = numbers.position[i] - file.position[i];
        if (numbers.scale[i] != before.scale[i] && std::abs(file.scale[i]) > rounding * length(file.scale))
            adjustment.scale[i] = numbers.scale[i] / file.scale[i];
    }
    return adjustment;
}

// With the node's axes as they are, N = Q U, and the change in its parent's space C, let C Q = Q' U'. Then the new axes
// C N = (Q' Q^-1) N (U^-1 U' U): a rotation before the old ones, and after them a stretch that is upper triangular.
std::optional<Adjustment> with_change(const Frames& frames, const Mat4& to_world, Adjustment adjustment,
                                      const Mat4& change) {
    const Mat4 parent = linear_part(to_world * frames.parent);
    const std::optional<Mat4> to_parent = inverse(parent);
    if (!to_parent) return std::nullopt;

    const Vec3 origin =
        transform_point(to_world, column(frames.node, 3) + transform_direction(frames.parent, adjustment.translation));
    const Vec3 shift = column(change, 3) + (transform_direction(change, origin) - origin);
    adjustment.translation = adjustment.translation + transform_direction(*to_parent, shift);
    if (linear_part(change) == Mat4{}) return adjustment;

    const Mat4 axes = matrix_of(adjustment.rotation) * linear_part(local_transform(frames)) * stretch_of(adjustment);
    const Mat4 turn = turn_of(axes);
    const Mat4 changed = *to_parent * linear_part(change) * parent * turn;
    const Mat4 new_turn = turn_of(changed, turn);
    const Mat4 growth = turned_back(new_turn) * changed;
    const Mat4 upper = turned_back(turn) * axes;
    const std::optional<Mat4> undone = inverse(upper);
    const Vec3 sizes = diagonal(upper);
    const bool flat = std::min({std::abs(sizes.x), std::abs(sizes.y), std::abs(sizes.z)}) <= rounding * length(sizes);
    set_stretch(adjustment,
                stretch_of(adjustment) * (undone && !flat ? *undone * growth * upper : scaling(diagonal(growth))));
    adjustment.rotation = quaternion_of(new_turn * turned_back(turn) * matrix_of(adjustment.rotation));
    return adjustment;
}

} // namespace pickray::app

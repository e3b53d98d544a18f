#pragma once

#include "math/numbers.hpp"

#include <array>

namespace pickray::detail {

/// The top three rows of an affine matrix.
struct Affine {
    std::array<Vec3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vec3 offset;

    static Affine from(const Mat4& m) {
        return {{{{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)}}},
                {m(0, 3), m(1, 3), m(2, 3)}};
    }

    static Affine moving_by(Vec3 shift) { return {Affine{}.rows, shift}; }

    [[nodiscard]] Mat4 matrix() const {
        Mat4 m;
        for (std::size_t row = 0; row < 3; ++row) {
            for (std::size_t column = 0; column < 3; ++column) m(row, column) = rows[row][column];
            m(row, 3) = offset[row];
        }
        return m;
    }

    [[nodiscard]] Vec3 direction(Vec3 v) const { return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; }
    [[nodiscard]] Vec3 point(Vec3 p) const { return direction(p) + offset; }

    /// The linear function that has at `v` the value that `form` has at `direction(v)`. It needs no inverse, so
    /// planes pass through flattening transforms too.
    [[nodiscard]] Vec3 pull_back(Vec3 form) const { return rows[0] * form.x + rows[1] * form.y + rows[2] * form.z; }

    /// The most that a vector's largest coordinate can grow by.
    [[nodiscard]] double max_scale() const { return max_component(transform_extent({1, 1, 1})); }

    /// Half the size of the bounds of a transformed box.
    [[nodiscard]] Vec3 transform_extent(Vec3 half_size) const {
        return {dot(abs(rows[0]), half_size), dot(abs(rows[1]), half_size), dot(abs(rows[2]), half_size)};
    }

    /// The bounds of a transformed box that is not empty.
    [[nodiscard]] Box bounds(const Box& box) const {
        const Vec3 center = point(box.center());
        const Vec3 half_size = transform_extent(box.size() * 0.5);
        return {center - half_size, center + half_size};
    }

    /// Takes a x b to direction(a) x direction(b).
    [[nodiscard]] Affine cofactors() const {
        return {{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])}, {}};
    }

    /// Zero if rounding alone could have made it anything else.
    [[nodiscard]] double determinant() const {
        const Vec3 b = abs(rows[1]);
        const Vec3 c = abs(rows[2]);
        const double terms = dot(abs(rows[0]), {b.y * c.z + b.z * c.y, b.z * c.x + b.x * c.z, b.x * c.y + b.y * c.x});
        const double value = dot(rows[0], cross(rows[1], rows[2]));
        return std::abs(value) > 16 * double_roundoff * terms ? value : 0;
    }
};

/// The inverse of an `Affine` without its offset.
struct InverseAffine {
    std::array<Vec3, 3> rows = Affine{}.rows;
    double max_scale = 1;
    double forward_scale = 1; ///< That of the transform itself.
    /// The transform only moves, as that of most still geometry does. Skipping its rows changes no result.
    bool is_identity = true;

    static InverseAffine of(const Affine& transform) {
        const auto [a, b, c] = transform.cofactors().rows;
        const double scale = 1 / transform.determinant();
        const double most = max_component(abs(a) + abs(b) + abs(c)) * std::abs(scale);
        return {{Vec3{a.x, b.x, c.x} * scale, Vec3{a.y, b.y, c.y} * scale, Vec3{a.z, b.z, c.z} * scale},
                most,
                transform.max_scale(),
                transform.rows == Affine{}.rows};
    }

    /// By how much it can magnify relative errors. Infinite or NaN if there is no inverse.
    [[nodiscard]] double condition() const { return max_scale * forward_scale; }

    [[nodiscard]] Vec3 direction(Vec3 v) const {
        return is_identity ? v : Vec3{dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
    }

    /// Which way a normal points after the transform itself: to the same side, even if that mirrors.
    [[nodiscard]] Vec3 normal(Vec3 v) const { return is_identity ? v : rows[0] * v.x + rows[1] * v.y + rows[2] * v.z; }
};

/// `plane` for points that `transform` takes to its space.
inline Plane pull_back(const Plane& plane, const Affine& transform) {
    return {transform.pull_back(plane.normal), evaluate(plane, transform.offset)};
}

/// `b` first, then `a`.
inline Affine operator*(const Affine& a, const Affine& b) {
    return {{b.pull_back(a.rows[0]), b.pull_back(a.rows[1]), b.pull_back(a.rows[2])}, a.point(b.offset)};
}

} // namespace pickray::detail

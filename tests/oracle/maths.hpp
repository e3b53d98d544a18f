#pragma once

// The oracle takes pickray's plain structs as data, but does all of its own arithmetic.

#include <pickray/matrix.hpp>
#include <pickray/vector.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace pr = pickray;

namespace oracle {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double double_step = std::numeric_limits<double>::epsilon();
inline constexpr double float_step = std::numeric_limits<float>::epsilon();

using Float3 = std::array<float, 3>;

/// A point or a direction.
struct Point {
    double x = 0;
    double y = 0;
    double z = 0;

    Point() = default;
    Point(double a, double b, double c) : x(a), y(b), z(c) {}
    Point(const pr::Vec3& v) : x(v.x), y(v.y), z(v.z) {}
    Point(const Float3& v) : x(v[0]), y(v[1]), z(v[2]) {}

    [[nodiscard]] pr::Vec3 vec3() const { return {x, y, z}; }
    [[nodiscard]] Float3 floats() const {
        return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    }
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Point operator*(Point a, double s) { return {a.x * s, a.y * s, a.z * s}; }
inline double inner(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Point outer(Point a, Point b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double norm(Point a) { return std::sqrt(inner(a, a)); }
inline Point unit(Point a) { return a * (1 / norm(a)); }

/// Some unit vector at right angles to `a`.
inline Point perpendicular(Point a) {
    return unit(outer(a, std::abs(a.x) < std::abs(a.y) ? Point{1, 0, 0} : Point{0, 1, 0}));
}

inline Point nearest_on_segment(Point p, Point a, Point b) {
    const double squared = inner(b - a, b - a);
    return squared > 0 ? a + (b - a) * std::clamp(inner(p - a, b - a) / squared, 0.0, 1.0) : a;
}

/// Takes (a, b, c) to a x + b y + c z + origin.
struct Affine {
    Point x{1, 0, 0};
    Point y{0, 1, 0};
    Point z{0, 0, 1};
    Point origin;

    [[nodiscard]] static Affine from(const pr::Mat4& matrix) {
        const auto& e = matrix.elements;
        return {{e[0], e[1], e[2]}, {e[4], e[5], e[6]}, {e[8], e[9], e[10]}, {e[12], e[13], e[14]}};
    }
    [[nodiscard]] pr::Mat4 mat4() const {
        pr::Mat4 matrix;
        matrix.elements = {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1};
        return matrix;
    }

    [[nodiscard]] Point direction(Point d) const { return x * d.x + y * d.y + z * d.z; }
    [[nodiscard]] Point point(Point p) const { return direction(p) + origin; }
    [[nodiscard]] double determinant() const { return inner(x, outer(y, z)); }

    /// No vector grows by more than this.
    [[nodiscard]] double stretch() const { return std::sqrt(inner(x, x) + inner(y, y) + inner(z, z)); }

    [[nodiscard]] Affine transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {}}; }

    /// The inverse of `direction`, by Cramer's rule.
    [[nodiscard]] Affine undo() const {
        const double s = 1 / determinant();
        return Affine{outer(y, z) * s, outer(z, x) * s, outer(x, y) * s, {}}.transposed();
    }
};

/// `b` first, then `a`.
inline Affine operator*(const Affine& a, const Affine& b) {
    return {a.direction(b.x), a.direction(b.y), a.direction(b.z), a.point(b.origin)};
}

inline Affine shifted(Point offset) { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset}; }
inline Affine scaled(double a, double b, double c) { return {{a, 0, 0}, {0, b, 0}, {0, 0, c}, {}}; }
inline Affine scaled(double factor) { return scaled(factor, factor, factor); }

inline Affine turned(Point axis, double radians) {
    const Point k = unit(axis);
    const auto turn = [&](Point v) {
        return v * std::cos(radians) + outer(k, v) * std::sin(radians) + k * (inner(k, v) * (1 - std::cos(radians)));
    };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}), {}};
}

} // namespace oracle

#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

namespace pickray {

namespace detail {
template <class T>
concept Number = std::is_arithmetic_v<T>;
} // namespace detail

/// A cursor position or texture coordinate.
struct Vec2 {
    double x = 0;
    double y = 0;

    constexpr Vec2() = default;
    template <detail::Number X, detail::Number Y>
    constexpr Vec2(X x_value, Y y_value) : x(static_cast<double>(x_value)), y(static_cast<double>(y_value)) {}

    /// From any type with members `x` and `y`, such as `ImVec2`.
    template <class V> [[nodiscard]] static constexpr Vec2 from(const V& v) { return {v.x, v.y}; }
    /// To any such type.
    template <class V> [[nodiscard]] constexpr V to() const {
        using Member = decltype(V::x);
        return V{static_cast<Member>(x), static_cast<Member>(y)};
    }

    friend constexpr bool operator==(const Vec2&, const Vec2&) = default;
};

/// A point, a direction or three weights.
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    constexpr Vec3() = default;
    template <detail::Number X, detail::Number Y, detail::Number Z>
    constexpr Vec3(X x_value, Y y_value, Z z_value)
        : x(static_cast<double>(x_value)), y(static_cast<double>(y_value)), z(static_cast<double>(z_value)) {}

    /// From any type with members `x`, `y` and `z`, such as `XMFLOAT3` or `glm::vec3`.
    template <class V> [[nodiscard]] static constexpr Vec3 from(const V& v) { return {v.x, v.y, v.z}; }
    /// To any such type.
    template <class V> [[nodiscard]] constexpr V to() const {
        using Member = decltype(V::x);
        return V{static_cast<Member>(x), static_cast<Member>(y), static_cast<Member>(z)};
    }

    /// `axis` is 0, 1 or 2.
    constexpr double& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr double operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
constexpr Vec2 operator*(Vec2 a, double s) { return {a.x * s, a.y * s}; }
constexpr Vec2 operator*(double s, Vec2 a) { return a * s; }
constexpr Vec2 operator/(Vec2 a, double s) { return {a.x / s, a.y / s}; }
constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double length(Vec2 a) { return std::sqrt(dot(a, a)); }

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec3 operator*(double s, Vec3 a) { return a * s; }
constexpr Vec3 operator/(Vec3 a, double s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }

/// `a` at unit length. Not finite if `a` has no length.
inline Vec3 normalize(Vec3 a) { return a / length(a); }

} // namespace pickray

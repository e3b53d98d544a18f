#pragma once

#include <pickray/export.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>

namespace pickray {

namespace detail {
template <class T, class Scalar>
concept Holds = std::is_same_v<std::remove_cvref_t<T>, Scalar>;

template <class M, class Scalar>
concept LikeGlmMatrix = Holds<decltype(std::declval<const M&>()[3][3]), Scalar>;

template <class M, class Scalar>
concept LikeXmFloat4x4 = Holds<decltype(std::declval<const M&>().m[3][3]), Scalar>;

template <class M, class Scalar>
concept LikeXmMatrix = std::is_same_v<Scalar, float> && std::extent_v<decltype(M::r)>
== 4;

template <class M, class Scalar>
concept MatrixOf = sizeof(M) == 16 * sizeof(Scalar) &&
                   (LikeGlmMatrix<M, Scalar> || LikeXmFloat4x4<M, Scalar> || LikeXmMatrix<M, Scalar>);

/// What a matrix of this size must hold.
template <class M> using MatrixScalar = std::conditional_t<sizeof(M) == 16 * sizeof(float), float, double>;

// Sixteen integers, or eight doubles, are as large as sixteen floats.
template <class M>
concept OfOtherNumbers = Number<typename M::value_type> && !Holds<typename M::value_type, MatrixScalar<M>>;

template <class M>
concept MatrixSized = std::is_class_v<M> && std::is_standard_layout_v<M> && std::is_trivially_destructible_v<M> &&
                          sizeof(M) == 16 * sizeof(MatrixScalar<M>) &&
                      !OfOtherNumbers<M>;
} // namespace detail

/// Sixteen numbers with the translation in elements 12 to 14: the memory order of DirectXMath, GLM and glTF alike.
struct Mat4 {
    std::array<double, 16> elements{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    /// The identity.
    constexpr Mat4() = default;

    /// `XMFLOAT4X4`, `XMMATRIX`, `glm::mat4` and `glm::dmat4` convert by themselves.
    template <class M>
    requires(detail::MatrixOf<M, float> || detail::MatrixOf<M, double>) Mat4(const M& matrix)
        : Mat4(from_bytes<M>(&matrix)) {}

    /// From sixteen numbers.
    [[nodiscard]] static constexpr Mat4 from(const float* values) { return from_values(values); }
    [[nodiscard]] static constexpr Mat4 from(const double* values) { return from_values(values); }

    /// From any type that holds just sixteen floats or sixteen doubles.
    template <class M>
    requires(detail::MatrixSized<M> || detail::MatrixOf<M, float> || detail::MatrixOf<M, double>)
        [[nodiscard]] static Mat4 from(const M& matrix) {
        return from_bytes<M>(&matrix);
    }

    /// To any type that `from` takes, such as `XMFLOAT4X4`, `XMMATRIX` or `glm::mat4`.
    template <class M>
    requires(detail::MatrixSized<M> || detail::MatrixOf<M, float> || detail::MatrixOf<M, double>) [[nodiscard]] M
        to() const {
        std::array<detail::MatrixScalar<M>, 16> values{};
        for (std::size_t i = 0; i < 16; ++i) values[i] = static_cast<detail::MatrixScalar<M>>(elements[i]);
        M matrix{};
        std::memcpy(static_cast<void*>(&matrix), values.data(), sizeof(M));
        return matrix;
    }

    /// The element for a matrix that multiplies column vectors: the translation is in column 3.
    constexpr double& operator()(std::size_t row, std::size_t column) { return elements[4 * column + row]; }
    constexpr double operator()(std::size_t row, std::size_t column) const { return elements[4 * column + row]; }

    friend constexpr bool operator==(const Mat4&, const Mat4&) = default;

private:
    template <class Scalar> static constexpr Mat4 from_values(const Scalar* values) {
        Mat4 result;
        for (std::size_t i = 0; i < 16; ++i) result.elements[i] = static_cast<double>(values[i]);
        return result;
    }

    template <class M> static Mat4 from_bytes(const void* bytes) {
        std::array<detail::MatrixScalar<M>, 16> values{};
        std::memcpy(values.data(), bytes, sizeof(M));
        return from_values(values.data());
    }
};

/// The transform that applies `b` first and then `a`, as in GLM. DirectXMath writes it the other way round.
[[nodiscard]] PICKRAY_API Mat4 operator*(const Mat4& a, const Mat4& b);

/// Nothing if `matrix` is singular or not finite.
[[nodiscard]] PICKRAY_API std::optional<Mat4> inverse(const Mat4& matrix);

[[nodiscard]] PICKRAY_API Mat4 translation(Vec3 offset);
[[nodiscard]] PICKRAY_API Mat4 scaling(Vec3 factors);

/// A turn about `axis`; not finite if that has no length. A positive turn about z takes x towards y.
[[nodiscard]] PICKRAY_API Mat4 rotation(Vec3 axis, double radians);

/// `direction` under an affine `matrix`, without its translation.
[[nodiscard]] constexpr Vec3 transform_direction(const Mat4& matrix, Vec3 direction) {
    const auto& e = matrix.elements;
    return Vec3{e[0], e[1], e[2]} * direction.x + Vec3{e[4], e[5], e[6]} * direction.y +
           Vec3{e[8], e[9], e[10]} * direction.z;
}

/// `point` under an affine `matrix`.
[[nodiscard]] constexpr Vec3 transform_point(const Mat4& matrix, Vec3 point) {
    return transform_direction(matrix, point) + Vec3{matrix(0, 3), matrix(1, 3), matrix(2, 3)};
}

} // namespace pickray

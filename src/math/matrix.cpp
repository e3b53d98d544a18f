#include <pickray/matrix.hpp>

#include "math/numbers.hpp"

namespace pickray {
namespace {

Vec3 column(const Mat4& matrix, std::size_t index) { return {matrix(0, index), matrix(1, index), matrix(2, index)}; }

/// The cross product with every term counted as positive.
Vec3 cross_terms(Vec3 a, Vec3 b) { return {a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x}; }

/// The sum of the sizes of the determinant's terms. It bounds the determinant's rounding error, and scales as the
/// determinant does with any row or column, so comparing the two does not depend on units.
double determinant_terms(Mat4 m) {
    for (double& element : m.elements) element = std::abs(element);
    const Vec3 a = column(m, 0), b = column(m, 1), c = column(m, 2), d = column(m, 3);
    return dot(cross_terms(a, b), c * m(3, 3) + d * m(3, 2)) + dot(cross_terms(c, d), a * m(3, 1) + b * m(3, 0));
}

// Cofactors, unlike elimination, keep the zeros of a projection and the last row of an affine matrix exact.
std::optional<Mat4> invert_by_cofactors(const Mat4& m, double terms) {
    const Vec3 a = column(m, 0), b = column(m, 1), c = column(m, 2), d = column(m, 3);
    const Vec3 ab = cross(a, b);
    const Vec3 cd = cross(c, d);
    const Vec3 left = a * m(3, 1) - b * m(3, 0);
    const Vec3 right = c * m(3, 3) - d * m(3, 2);
    const double determinant = dot(ab, right) + dot(cd, left);
    if (!(std::abs(determinant) > 8 * detail::double_roundoff * terms)) return std::nullopt;

    Mat4 result;
    const auto set_row = [&](std::size_t row, Vec3 first, double last) {
        for (std::size_t i = 0; i < 3; ++i) result(row, i) = first[i] / determinant;
        result(row, 3) = last / determinant;
    };
    set_row(0, cross(b, right) + cd * m(3, 1), -dot(b, cd));
    set_row(1, cross(right, a) - cd * m(3, 0), dot(a, cd));
    set_row(2, cross(d, left) + ab * m(3, 3), -dot(d, ab));
    set_row(3, cross(left, c) - ab * m(3, 2), dot(c, ab));
    return result;
}

/// For a matrix whose determinant would overflow or vanish. Scaling by powers of two is exact.
std::optional<Mat4> invert_rescaled(Mat4 m) {
    std::array<int, 4> exponents{};
    for (std::size_t j = 0; j < 4; ++j) {
        std::frexp(std::max(detail::max_norm(column(m, j)), std::abs(m(3, j))), &exponents[j]);
        for (std::size_t i = 0; i < 4; ++i) m(i, j) = std::ldexp(m(i, j), -exponents[j]);
    }
    std::optional<Mat4> result = invert_by_cofactors(m, determinant_terms(m));
    if (!result) return std::nullopt;
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < 4; ++j) (*result)(i, j) = std::ldexp((*result)(i, j), -exponents[i]);
    }
    return result;
}

} // namespace

Mat4 operator*(const Mat4& a, const Mat4& b) {
    Mat4 result;
    for (std::size_t j = 0; j < 4; ++j) {
        for (std::size_t i = 0; i < 4; ++i) {
            result(i, j) = a(i, 0) * b(0, j) + a(i, 1) * b(1, j) + a(i, 2) * b(2, j) + a(i, 3) * b(3, j);
        }
    }
    return result;
}

std::optional<Mat4> inverse(const Mat4& matrix) {
    const double terms = determinant_terms(matrix);
    const std::optional<Mat4> result =
        terms > 1e-150 && terms < 1e150 ? invert_by_cofactors(matrix, terms) : invert_rescaled(matrix);
    const auto finite = [](double element) { return std::isfinite(element); };
    if (!result || !std::all_of(result->elements.begin(), result->elements.end(), finite)) return std::nullopt;
    return result;
}

Mat4 translation(Vec3 offset) {
    Mat4 result;
    for (std::size_t i = 0; i < 3; ++i) result(i, 3) = offset[i];
    return result;
}

Mat4 scaling(Vec3 factors) {
    Mat4 result;
    for (std::size_t i = 0; i < 3; ++i) result(i, i) = factors[i];
    return result;
}

Mat4 rotation(Vec3 axis, double radians) {
    // Without an axis the result is not finite, so that whatever it is given to refuses it.
    const Vec3 pole = normalize(axis / detail::max_norm(axis));
    const double cosine = std::cos(radians);
    const double sine = std::sin(radians);
    Mat4 result;
    for (std::size_t j = 0; j < 3; ++j) {
        Vec3 basis;
        basis[j] = 1;
        const Vec3 along = pole * pole[j];
        const Vec3 turned = along + (basis - along) * cosine + cross(pole, basis) * sine;
        for (std::size_t i = 0; i < 3; ++i) result(i, j) = turned[i];
    }
    return result;
}

} // namespace pickray

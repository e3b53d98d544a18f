#include "math/errors.hpp"

#include "math/numbers.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace pickray::detail {

void abort_on_misuse(const char* message) {
    std::fprintf(stderr, "pickray: %s\n", message);
    std::abort();
}

std::string number_text(double value) {
    std::array<char, 32> buffer{};
    char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::general, 6).ptr;
    return {buffer.data(), end};
}

Result<> check_finite(const Mat4& matrix, std::string_view name) {
    for (std::size_t i = 0; i < matrix.elements.size(); ++i) {
        if (!std::isfinite(matrix.elements[i])) {
            return refuse(ErrorCode::not_finite, "element ", i, " of ", name, " is not finite (", matrix.elements[i],
                          ")");
        }
    }
    return {};
}

Result<> check_finite(Vec3 vector, std::string_view name) {
    if (is_finite(vector)) return {};
    return refuse(ErrorCode::not_finite, name, " is not finite ", vector);
}

Result<> check_positive(double value, std::string_view name) {
    if (!std::isfinite(value)) return refuse(ErrorCode::not_finite, name, " is not finite (", value, ")");
    if (value <= 0) return refuse(ErrorCode::invalid_argument, name, " must be above zero, but is ", value);
    return {};
}

bool is_affine(const Mat4& matrix) {
    const auto& e = matrix.elements;
    double poison = 0;
    for (const double element : e) poison += element * 0;
    if (poison != 0) return false;

    // Inverting an affine matrix in float, as engines do for a view, leaves a few roundings in the last row. They are
    // measured against each column, so that units do not matter. A transposed matrix has its translation there.
    constexpr double tolerance = 16 * float_roundoff;
    // In small enough units a translation passes for such a rounding, but then its own place is empty.
    if (Vec3{e[12], e[13], e[14]} == Vec3{} && Vec3{e[3], e[7], e[11]} != Vec3{}) return false;
    const auto clean = [&e](std::size_t first) {
        return std::abs(e[first + 3]) <= tolerance * max_norm(Vec3{e[first], e[first + 1], e[first + 2]});
    };
    return clean(0) && clean(4) && clean(8) && std::abs(e[15] - 1) <= tolerance;
}

Result<> check_affine(const Mat4& matrix, std::string_view name) {
    if (is_affine(matrix)) return {};
    if (Result<> finite = check_finite(matrix, name); !finite) return finite;
    const auto& e = matrix.elements;
    return refuse(ErrorCode::invalid_argument, name, " is not affine: elements 3, 7, 11 and 15 are ", e[3], ", ", e[7],
                  ", ", e[11], " and ", e[15],
                  ", not 0, 0, 0 and 1. It may be transposed: the translation belongs in elements 12 to 14");
}

} // namespace pickray::detail

#pragma once

#include <pickray/matrix.hpp>
#include <pickray/result.hpp>

#include <string>
#include <string_view>
#include <type_traits>

namespace pickray::detail {

/// Six significant digits, with a decimal point in any locale.
std::string number_text(double value);

/// Strings, numbers and vectors, joined.
template <class... Pieces> std::string text(const Pieces&... pieces) {
    std::string result;
    const auto append = [&result]<class Piece>(const Piece& piece) {
        if constexpr (std::is_floating_point_v<Piece>) {
            result += number_text(static_cast<double>(piece));
        } else if constexpr (std::is_integral_v<Piece>) {
            result += std::to_string(piece);
        } else if constexpr (std::is_same_v<Piece, Vec2>) {
            result += text("(", piece.x, ", ", piece.y, ")");
        } else if constexpr (std::is_same_v<Piece, Vec3>) {
            result += text("(", piece.x, ", ", piece.y, ", ", piece.z, ")");
        } else {
            result += piece;
        }
    };
    (append(pieces), ...);
    return result;
}

template <class... Pieces> Error refuse(ErrorCode code, const Pieces&... pieces) { return {code, text(pieces...)}; }

/// Refuses a matrix with an element that is not finite. `name` is the argument's.
Result<> check_finite(const Mat4& matrix, std::string_view name);

/// Refuses a vector with a coordinate that is not finite.
Result<> check_finite(Vec3 vector, std::string_view name);

/// Refuses a number that is not finite, or not above zero.
Result<> check_positive(double value, std::string_view name);

/// Refuses a value that a cast has put outside its enumeration, which counts from zero to `last`.
template <class Enum> Result<> check_enumerator(Enum value, Enum last, std::string_view name, std::string_view type) {
    if (value >= Enum{} && value <= last) return {};
    return refuse(ErrorCode::invalid_argument, name, " is ", static_cast<int>(value), ", which is not a ", type);
}

/// Whether a matrix is finite and has a last row of 0, 0, 0, 1, give or take a float's rounding.
bool is_affine(const Mat4& matrix);

/// Refuses what `is_affine` does not accept, with the hint that it may be transposed.
Result<> check_affine(const Mat4& matrix, std::string_view name);

} // namespace pickray::detail

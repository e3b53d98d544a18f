#pragma once

#include "common/command_line.hpp"

#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

// The values of flags. None depends on the locale, and an error gives the cause alone.
namespace pickray::app {

[[nodiscard]] std::string_view trim(std::string_view text);

/// Finite numbers between commas: any number of them, or exactly `count`.
Result<std::vector<double>> parse_numbers(std::string_view text);
Result<std::vector<double>> parse_exactly(std::string_view text, std::size_t count);

Result<double> parse_number(std::string_view text);
Result<double> parse_positive(std::string_view text);
Result<double> parse_not_negative(std::string_view text);
Result<Vec2> parse_vec2(std::string_view text);
Result<Vec3> parse_vec3(std::string_view text);
/// One that is within the range of a scene.
Result<Vec3> parse_world_point(std::string_view text);
Result<std::uint64_t> parse_whole_number(std::string_view text);

[[nodiscard]] constexpr double to_radians(double degrees) { return degrees * (3.141592653589793 / 180); }

/// Assigns what `parse` makes of a flag's value to `target`, which must outlive the parsing.
template <class Target, class Parse> [[nodiscard]] Take store(Target& target, Parse parse) {
    return [&target, parse](std::string_view text) -> Result<> {
        auto value = parse(text);
        if (!value) return value.error();
        target = *std::move(value);
        return {};
    };
}

} // namespace pickray::app

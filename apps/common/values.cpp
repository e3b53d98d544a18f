#include "common/values.hpp"

#include "common/quoting.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <system_error>

namespace pickray::app {
namespace {

std::string_view without_plus(std::string_view text) {
    return text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
}

Error is_not(std::string_view text, std::string_view what) {
    return wrong_command(in_quotes(text) + " is not " + std::string(what));
}

} // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

Result<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.empty()) return wrong_command("a number is missing");
    double value = 0;
    const char* end = text.data() + text.size();
    const auto read = fast_float::from_chars(without_plus(text).data(), end, value);
    if (read.ptr != end || read.ec == std::errc::invalid_argument) return is_not(text, "a number");
    // Older versions of fast_float round to zero or to infinity without an error.
    const bool vanished = value == 0 && text.find_first_of("123456789") < text.find_first_of("eE");
    if (vanished || !std::isfinite(value)) return is_not(text, "a finite number within the range of a double");
    return value;
}

Result<std::vector<double>> parse_numbers(std::string_view text) {
    std::vector<double> numbers;
    while (true) {
        const std::size_t comma = text.find(',');
        const Result<double> number = parse_number(text.substr(0, comma));
        if (!number) return number.error();
        numbers.push_back(*number);
        if (comma == std::string_view::npos) return numbers;
        text.remove_prefix(comma + 1);
    }
}

Result<std::vector<double>> parse_exactly(std::string_view text, std::size_t count) {
    Result<std::vector<double>> numbers = parse_numbers(text);
    if (numbers && numbers->size() != count) {
        return wrong_command("expected " + std::to_string(count) + " numbers with commas between them, got " +
                             std::to_string(numbers->size()));
    }
    return numbers;
}

Result<double> parse_positive(std::string_view text) {
    Result<double> number = parse_number(text);
    if (number && *number <= 0) return wrong_command("it must be more than 0");
    return number;
}

Result<double> parse_not_negative(std::string_view text) {
    Result<double> number = parse_number(text);
    if (number && *number < 0) return wrong_command("it may not be negative");
    return number;
}

Result<Vec2> parse_vec2(std::string_view text) {
    const Result<std::vector<double>> numbers = parse_exactly(text, 2);
    if (!numbers) return numbers.error();
    return Vec2{(*numbers)[0], (*numbers)[1]};
}

Result<Vec3> parse_vec3(std::string_view text) {
    const Result<std::vector<double>> numbers = parse_exactly(text, 3);
    if (!numbers) return numbers.error();
    return Vec3{(*numbers)[0], (*numbers)[1], (*numbers)[2]};
}

Result<Vec3> parse_world_point(std::string_view text) {
    Result<Vec3> point = parse_vec3(text);
    if (point && std::max({std::abs(point->x), std::abs(point->y), std::abs(point->z)}) > 1e100) {
        return wrong_command("no coordinate may be beyond 1e100");
    }
    return point;
}

Result<std::uint64_t> parse_whole_number(std::string_view text) {
    text = trim(text);
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(without_plus(text).data(), end, value);
    if (read.ptr != end || read.ec != std::errc{}) return is_not(text, "a whole number from 0 to 2^64 - 1");
    return value;
}

} // namespace pickray::app

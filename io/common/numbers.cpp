#include "common/numbers.hpp"

#include "common/encoding.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

namespace pickray::io::detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool all_digits(std::string_view text) { return text.find_first_not_of("0123456789") == npos; }

/// Whether `whole` is a whole number with `separator` between its thousands.
bool is_grouped(std::string_view whole, char separator) {
    for (; whole.size() > 4; whole.remove_suffix(4)) {
        if (whole[whole.size() - 4] != separator || !all_digits(whole.substr(whole.size() - 3))) return false;
    }
    return !whole.empty() && whole.size() < 4 && whole[0] != '0' && all_digits(whole);
}

/// Leaves at most a decimal point in `text`. Thousands separators pass only beside a decimal mark of the other kind.
std::optional<DecimalMark> normalize_marks(std::string& text) {
    const std::size_t last = text.find_last_of(".,");
    if (last == npos) return DecimalMark::none;
    const DecimalMark mark = text[last] == '.' ? DecimalMark::point : DecimalMark::comma;
    const bool doubtful = text.size() > 4 && is_grouped(text, ',');
    std::string whole = text.substr(0, last);
    if (!all_digits(whole)) {
        const char separator = mark == DecimalMark::point ? ',' : '.';
        if (!is_grouped(whole, separator)) return std::nullopt;
        std::erase(whole, separator);
    }
    text = whole + '.' + text.substr(last + 1);
    return doubtful ? DecimalMark::doubtful_comma : mark;
}

// fast_float reads none. Of what `strtod` reads, only the point depends on the locale.
std::optional<Number> parse_hexadecimal(std::string text) {
    const std::size_t point = text.find('.');
    const std::size_t decimals = point == npos ? 0 : std::min(text.find('p'), text.size()) - point - 1;
    if (decimals > 100) return std::nullopt;
    if (point != npos) text.erase(point, 1);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (end != text.data() + text.size() || text.find_first_of(".,") != npos) return std::nullopt;
    return Number{std::ldexp(value, -4 * static_cast<int>(decimals))};
}

std::optional<Number> parse_magnitude(std::string text) {
    if (text.empty() || text[0] == '-') return std::nullopt;
    if (text.starts_with("0x")) return parse_hexadecimal(text);
    // Microsoft's C library wrote 1.#INF, 1.#IND and 1.#QNAN.
    if (text.starts_with("1.#inf")) return Number{std::numeric_limits<double>::infinity()};
    if (text.starts_with("1.#")) return Number{std::numeric_limits<double>::quiet_NaN()};
    if (text[0] != 'n' && text[0] != 'i') {
        if (text.back() == 'f') text.pop_back();
        std::replace(text.begin(), text.end(), 'd', 'e'); // Fortran's exponent.
    }
    const std::optional<DecimalMark> mark = normalize_marks(text);
    double value = 0;
    if (!mark || text.empty() || read_plain_number(text, value) != text.size()) return std::nullopt;
    return Number{value, *mark};
}

} // namespace

std::size_t read_plain_number(std::string_view text, double& value) {
    const char* const end = fast_float::from_chars(text.data(), text.data() + text.size(), value).ptr;
    return static_cast<std::size_t>(end - text.data());
}

std::optional<Number> parse_number(std::string_view word) {
    constexpr std::string_view unicode_minus = "\xE2\x88\x92";
    std::string text = lower_case(word);
    if (text.ends_with(',')) text.pop_back();
    for (int sign = 0; sign < 2; ++sign) { // Of the number and of its exponent.
        if (const std::size_t at = text.find(unicode_minus); at != npos)
            text.erase(at, unicode_minus.size() - 1)[at] = '-';
    }
    const bool negative = text.starts_with('-');
    std::optional<Number> number = parse_magnitude(text.substr(negative || text.starts_with('+') ? 1 : 0));
    if (number && negative) number->value = -number->value;
    return number;
}

} // namespace pickray::io::detail

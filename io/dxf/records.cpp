#include "dxf/records.hpp"

#include "common/encoding.hpp"
#include "common/numbers.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>

namespace pickray::io::detail::dxf {

double Pair::number() const {
    const std::optional<Number> parsed = parse_number(value);
    if (!parsed || !std::isfinite(parsed->value)) {
        malformed("line ", line, ": ", in_quotes(value), " is not a finite number");
    }
    return parsed->value;
}

int Pair::whole() const { return static_cast<int>(std::clamp(number(), -2e9, 2e9)); }

const Pair* Record::find(int code) const {
    const auto found = std::find_if(pairs.begin(), pairs.end(), [code](const Pair& pair) { return pair.code == code; });
    return found == pairs.end() ? nullptr : &*found;
}

Records::Records(std::string_view text) : text_(text) {
    std::vector<Pair> comments;
    take_up_to_next_record(comments);
}

std::string_view Records::take_line() {
    std::size_t start = at_;
    while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
    std::size_t end = at_;
    // A file that went through a conversion of line ends twice has two returns.
    for (const std::string_view line_end : {"\n", "\r\n", "\r\r\n", "\r"}) {
        if (!text_.substr(at_).starts_with(line_end)) continue;
        at_ += line_end.size();
        break;
    }
    ++line_;
    const auto is_blank = [&](std::size_t i) { return static_cast<unsigned char>(text_[i]) <= ' '; };
    while (start < end && is_blank(start)) ++start;
    while (start < end && is_blank(end - 1)) --end;
    return text_.substr(start, end - start);
}

bool Records::take(Pair& pair) {
    std::string_view code;
    while (code.empty() && at_ < text_.size()) code = take_line();
    if (at_ == text_.size()) return false;
    const auto [end, error] = std::from_chars(code.data(), code.data() + code.size(), pair.code);
    if (error != std::errc() || end != code.data() + code.size()) {
        bad_line_ = line_;
        return false;
    }
    pair.value = take_line();
    pair.line = line_;
    return true;
}

bool Records::take_up_to_next_record(std::vector<Pair>& pairs) {
    while (take(ahead_)) {
        if (ahead_.code == 0 && !ahead_.value.empty()) return true;
        pairs.push_back(ahead_);
    }
    ahead_ = {};
    return false;
}

bool Records::next(Record& record) {
    record.kind = ahead_.value;
    record.line = ahead_.line;
    record.pairs.clear();
    return !record.kind.empty() && (take_up_to_next_record(record.pairs) || record.kind == "ENDSEC");
}

} // namespace pickray::io::detail::dxf

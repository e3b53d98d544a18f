#include "ply/records.hpp"

#include "common/bytes.hpp"
#include "common/encoding.hpp"
#include "common/messages.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace pickray::io::detail::ply {
namespace {

double half_value(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    if (exponent == 31) return std::numeric_limits<double>::quiet_NaN();
    const double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 == 0 ? magnitude : -magnitude;
}

inline double binary_value(const char* bytes, Type type, std::endian order) {
    switch (type) {
    case Type::int8: return read_scalar<std::int8_t>(bytes, order);
    case Type::uint8: return read_scalar<std::uint8_t>(bytes, order);
    case Type::int16: return read_scalar<std::int16_t>(bytes, order);
    case Type::uint16: return read_scalar<std::uint16_t>(bytes, order);
    case Type::int32: return read_scalar<std::int32_t>(bytes, order);
    case Type::uint32: return read_scalar<std::uint32_t>(bytes, order);
    case Type::int64: return static_cast<double>(read_scalar<std::int64_t>(bytes, order));
    case Type::uint64: return static_cast<double>(read_scalar<std::uint64_t>(bytes, order));
    case Type::float32: return read_scalar<float>(bytes, order);
    case Type::float16: return half_value(read_scalar<std::uint16_t>(bytes, order));
    case Type::float64: break;
    }
    return read_scalar<double>(bytes, order);
}

} // namespace

RecordReader::RecordReader(std::string_view file, const Header& header, Layout layout)
    : file_(file), byte_order_(header.byte_order), layout_(layout), at_(header.size), scanner_(file) {
    scanner_.seek(header.size);
}

bool RecordReader::read_text_value(double& value) {
    return (layout_ == Layout::lines || scanner_.next_content()) && scanner_.number(value);
}

inline bool RecordReader::read_value(Type type, double& value) {
    if (!byte_order_) return read_text_value(value);
    if (size_of(type) > file_.size() - at_) return false;
    value = binary_value(file_.data() + at_, type, *byte_order_);
    at_ += size_of(type);
    return true;
}

void RecordReader::start(const Element& element) {
    element_ = &element;
    scalars_.resize(element.properties.size());
    lists_.resize(element.properties.size());
    plain_scalars_ = std::all_of(element.properties.begin(), element.properties.end(), [this](const Property& p) {
        return !p.length_type && (byte_order_ ? p.type == Type::float32 : layout_ == Layout::lines);
    });
}

// Most vertices are a line of plain numbers or a row of floats. Anything else is left unread.
inline bool RecordReader::read_plain_scalars() {
    if (byte_order_) {
        if (4 * scalars_.size() > file_.size() - at_) return false;
        for (double& value : scalars_)
            value = read_scalar<float>(file_.data() + std::exchange(at_, at_ + 4), *byte_order_);
        return true;
    }
    const std::size_t before = scanner_.offset();
    if (scanner_.line_of_numbers(scalars_) == scalars_.size()) return true;
    scanner_.seek(before);
    return false;
}

Result<> RecordReader::read(const Element& element, std::size_t number) {
    if (element_ != &element) start(element);
    number_ = number;
    if (plain_scalars_ && read_plain_scalars()) return {};
    return read_properties();
}

Result<> RecordReader::read_properties() {
    const Element& element = *element_;
    const std::size_t count = element.properties.size();
    const bool by_lines = !byte_order_ && layout_ == Layout::lines;
    if (by_lines) {
        while (scanner_.next_content() && scanner_.accept("comment")) scanner_.skip_line();
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Property& property = element.properties[i];
        if (!property.length_type) {
            if (!read_value(property.type, scalars_[i])) return missing(property);
            continue;
        }
        // Blender has declared the faces' list as part of the vertices, where it then writes nothing.
        if (by_lines && i > 0 && element.name == "vertex" && !scanner_.more_on_line()) {
            lists_[i].clear();
            continue;
        }
        if (Result<> list = read_list(property, lists_[i]); !list) return list;
    }
    if (by_lines && scanner_.more_on_line())
        return error(scanner_.unexpected("the line to end after the declared properties"));
    return {};
}

Result<> RecordReader::read_list(const Property& property, std::vector<double>& values) {
    double length = 0;
    if (!read_value(*property.length_type, length)) return missing(property);
    if (length > static_cast<double>(remaining()))
        return error("the file is truncated: it ends within list " + in_quotes(property.name));
    if (!(length >= 0) || static_cast<double>(static_cast<std::int64_t>(length)) != length) {
        return error("the length of list " + in_quotes(property.name) + " is negative or not a whole number");
    }
    const auto count = static_cast<std::size_t>(static_cast<std::int64_t>(length));
    values.resize(count);
    if (byte_order_ && (property.type == Type::int32 || property.type == Type::uint32) && 4 * count <= remaining()) {
        // Nearly every list is of such indices, and is worth a loop without tests.
        const char* bytes = file_.data() + std::exchange(at_, at_ + 4 * count);
        for (std::size_t i = 0; i < count; ++i) {
            const auto bits = read_scalar<std::uint32_t>(bytes + 4 * i, *byte_order_);
            values[i] = static_cast<double>(property.type == Type::int32 ? std::int64_t{static_cast<std::int32_t>(bits)}
                                                                         : std::int64_t{bits});
        }
        return {};
    }
    for (double& value : values) {
        if (!read_value(property.type, value)) return missing(property);
    }
    return {};
}

Error RecordReader::missing(const Property& property) {
    if (byte_order_) return error("the file is truncated: it ends before all of " + in_quotes(property.name));
    return error(scanner_.unexpected("a number for " + in_quotes(property.name)));
}

Error RecordReader::error(std::string_view cause) const {
    const std::string message = in_quotes(element_->name) + " " + std::to_string(number_) + " of " +
                                std::to_string(element_->count) + ": " + std::string(cause);
    return byte_order_ ? Error{ErrorCode::malformed_file, message} : scanner_.error(message);
}

Result<> RecordReader::finish(std::vector<std::string>& warnings) {
    const std::string beyond = " beyond the elements that the header declares";
    if (byte_order_) {
        if (!is_padding(file_.substr(at_)))
            warnings.push_back("left out " + counted(file_.size() - at_, "byte") + beyond);
        return {};
    }
    if (scanner_.next_content()) {
        if (layout_ == Layout::free) return scanner_.error("there is data" + beyond);
        warnings.push_back(scanner_.located(scanner_.offset(), "left out what is" + beyond));
    }
    return scanner_.check_commas(warnings);
}

} // namespace pickray::io::detail::ply

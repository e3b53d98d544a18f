#include "common/bytes.hpp"
#include "common/refusal.hpp"
#include "fbx/record.hpp"

#include <cmath>
#include <optional>
#include <type_traits>

namespace pickray::io::detail::fbx {
namespace {

class BinaryParser {
public:
    explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

    File parse() {
        File file;
        if (take(22)[20] != 0) malformed("it is binary FBX that has lost its zero bytes, as when it is saved as text");
        order_ = scalar<char>() == 0 ? std::endian::little : std::endian::big;
        file.version = scalar<std::uint32_t>();
        has_wide_offsets_ = file.version >= 7500;
        while (std::optional<Record> next = record(0)) file.root.children.push_back(std::move(*next));
        return file;
    }

private:
    std::string_view take(std::uint64_t size) {
        if (size > bytes_.size() - at_) malformed("the file is truncated: it ends within the data at byte ", at_);
        const std::string_view taken = bytes_.substr(at_, static_cast<std::size_t>(size));
        at_ += taken.size();
        return taken;
    }

    template <class T> T scalar() { return read_scalar<T>(take(sizeof(T)).data(), order_); }

    std::uint64_t offset() { return has_wide_offsets_ ? scalar<std::uint64_t>() : scalar<std::uint32_t>(); }

    template <class T> Value number() {
        const T read = scalar<T>();
        const auto real = static_cast<double>(read);
        const bool fits = std::is_integral_v<T> || std::abs(real) < 0x1p63;
        return {.number = real, .integer = fits ? static_cast<std::int64_t>(read) : 0};
    }

    Value array(char element_type) {
        Value array{Value::Kind::binary_array, element_type};
        array.order = order_;
        array.count = scalar<std::uint32_t>();
        array.deflated = scalar<std::uint32_t>() != 0;
        array.bytes = take(scalar<std::uint32_t>());
        return array;
    }

    Value value() {
        switch (const char type = scalar<char>()) {
        case 'B':
        case 'C':
        case 'Z': return number<std::uint8_t>();
        case 'Y': return number<std::int16_t>();
        case 'I': return number<std::int32_t>();
        case 'L': return number<std::int64_t>();
        case 'F': return number<float>();
        case 'D': return number<double>();
        case 'R':
        case 'S': return {.kind = Value::Kind::text, .bytes = take(scalar<std::uint32_t>())};
        case 'b':
        case 'c':
        case 'i':
        case 'l':
        case 'f':
        case 'd': return array(type);
        default: malformed("the value at byte ", at_ - 1, " is of an unknown type");
        }
    }

    // Nothing for the record of zeros that ends a list.
    std::optional<Record> record(int depth) {
        const std::size_t start = at_;
        const std::uint64_t end = offset();
        const std::uint64_t count = offset();
        const std::uint64_t values_size = offset();
        Record result{take(scalar<std::uint8_t>())};
        if (end == 0) return std::nullopt;
        if (end > bytes_.size()) malformed("the file is truncated: it ends within the record at byte ", start);
        if (depth > deepest_record) malformed("the record at byte ", start, " is nested too deeply");

        const std::size_t values_start = at_;
        for (std::uint64_t i = 0; i < count; ++i) result.values.push_back(value());
        if (at_ - values_start < values_size) take(values_size - (at_ - values_start));
        while (at_ < end) {
            std::optional<Record> child = record(depth + 1);
            if (!child) break;
            result.children.push_back(std::move(*child));
        }
        if (at_ > end) malformed("the record at byte ", start, " is longer than it says");
        at_ = static_cast<std::size_t>(end);
        return result;
    }

    std::string_view bytes_;
    std::size_t at_ = 0;
    std::endian order_ = std::endian::little;
    bool has_wide_offsets_ = false;
};

} // namespace

File parse_binary(std::string_view bytes) { return BinaryParser(bytes).parse(); }

} // namespace pickray::io::detail::fbx

#include "fbx/record.hpp"

#include "common/bytes.hpp"
#include "common/encoding.hpp"
#include "common/refusal.hpp"

#include <zlib.h>

#include <algorithm>
#include <limits>
#include <new>
#include <string>

namespace pickray::io::detail::fbx {
namespace {

// The most that the deflate format can shrink anything by.
constexpr std::uint64_t best_deflate_ratio = 1032;

std::string inflated(std::string_view packed, std::uint64_t size, Budget& budget) {
    if (size > best_deflate_ratio * packed.size() || size > std::numeric_limits<uLong>::max()) {
        malformed("it claims more numbers than it can hold");
    }
    budget.expand(size, 1);
    std::string bytes(static_cast<std::size_t>(size), '\0');
    auto length = static_cast<uLongf>(size);
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length,
                                  reinterpret_cast<const Bytef*>(packed.data()), static_cast<uLong>(packed.size()));
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK || length != size) malformed("its compressed data is damaged");
    return bytes;
}

template <class Element> std::vector<double> decoded_as(const Value& array, Budget& budget) {
    if (array.count == 0) return {};
    const std::uint64_t size = std::uint64_t{array.count} * sizeof(Element);
    const std::string storage = array.deflated ? inflated(array.bytes, size, budget) : "";
    const std::string_view bytes = array.deflated ? storage : array.bytes;
    if (bytes.size() < size) malformed("it claims more numbers than it holds");
    budget.spend(array.count, sizeof(double));
    std::vector<double> numbers(array.count);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = static_cast<double>(read_scalar<Element>(bytes.data() + i * sizeof(Element), array.order));
    }
    return numbers;
}

std::vector<double> decoded(const Value& array, Budget& budget) {
    if (array.kind == Value::Kind::text_array) {
        budget.spend(array.bytes.size(), sizeof(double) / 2);
        std::vector<double> numbers = parse_text_array(array.bytes);
        if (numbers.size() != array.count)
            malformed("it declares ", array.count, " numbers, but holds ", numbers.size());
        return numbers;
    }
    switch (array.element_type) {
    case 'd': return decoded_as<double>(array, budget);
    case 'f': return decoded_as<float>(array, budget);
    case 'i': return decoded_as<std::int32_t>(array, budget);
    case 'l': return decoded_as<std::int64_t>(array, budget);
    default: return decoded_as<std::uint8_t>(array, budget);
    }
}

} // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record none;
    const auto found = std::find_if(children.begin(), children.end(), [&](const Record& r) { return r.name == child; });
    return found == children.end() ? none : *found;
}

std::string_view Record::text(std::size_t index) const {
    return index < values.size() && values[index].kind == Value::Kind::text ? values[index].bytes : "";
}

double Record::number(std::size_t index, double otherwise) const {
    return index < values.size() && values[index].kind == Value::Kind::number ? values[index].number : otherwise;
}

std::int64_t Record::integer(std::size_t index, std::int64_t otherwise) const {
    return index < values.size() && values[index].kind == Value::Kind::number ? values[index].integer : otherwise;
}

std::vector<double> array_of(const Record& record, Budget& budget) {
    std::vector<double> numbers;
    for (const Value& value : record.values) {
        if (value.kind == Value::Kind::text) continue;
        if (value.kind != Value::Kind::number) {
            return within("the array " + in_quotes(record.name), [&] { return decoded(value, budget); });
        }
        numbers.push_back(value.number);
    }
    return numbers;
}

} // namespace pickray::io::detail::fbx

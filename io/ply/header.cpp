#include "ply/header.hpp"

#include "common/encoding.hpp"
#include "common/scanner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace pickray::io::detail::ply {
namespace {

std::optional<Type> find_type(std::string_view name) {
    // In the order of `Type`.
    constexpr std::array<std::array<std::string_view, 4>, 11> names{{{"int8", "char", "sbyte"},
                                                                     {"uint8", "uchar", "byte", "bool"},
                                                                     {"int16", "short"},
                                                                     {"uint16", "ushort"},
                                                                     {"int32", "int"},
                                                                     {"uint32", "uint"},
                                                                     {"int64", "longlong"},
                                                                     {"uint64", "ulonglong"},
                                                                     {"float32", "float", "single"},
                                                                     {"float64", "double"},
                                                                     {"float16", "half"}}};
    for (std::size_t i = 0; i < names.size() && !name.empty(); ++i) {
        if (std::find(names[i].begin(), names[i].end(), name) != names[i].end()) return static_cast<Type>(i);
    }
    return std::nullopt;
}

// Programs also write the types as C spells them.
std::optional<Type> accept_type(Scanner& scanner, Header& header, std::size_t long_size) {
    const std::size_t start = scanner.offset();
    const std::string sign = scanner.accept("unsigned") ? "u" : "";
    std::string name = sign + lower_case(scanner.word());
    if (name.ends_with("_t")) name.resize(name.size() - 2);
    if (name == "long" || name == "ulong") {
        header.has_long = true;
        name.replace(name.size() - 4, 4, long_size == 8 ? "int64" : "int32");
    }
    const std::optional<Type> type = find_type(name);
    if (!type) scanner.seek(start);
    return type;
}

Result<> read_format(Scanner& scanner, Header& header) {
    if (scanner.accept("binary_little_endian")) {
        header.byte_order = std::endian::little;
    } else if (scanner.accept("binary_big_endian")) {
        header.byte_order = std::endian::big;
    } else if (!scanner.accept("ascii")) {
        return scanner.error(scanner.unexpected("'ascii', 'binary_little_endian' or 'binary_big_endian'"));
    }
    scanner.word(); // The version: there has only been one.
    return {};
}

Result<> read_element(Scanner& scanner, Header& header) {
    Element element{lower_case(scanner.word())};
    const std::string subject = "the count of element " + in_quotes(element.name);
    double count = 0;
    if (!scanner.number(count)) return scanner.error(scanner.unexpected(subject));
    if (!(count >= 0) || count != std::floor(count))
        return scanner.error(subject + " is negative or not a whole number");
    if (count >= UINT32_MAX) {
        return Error{ErrorCode::limit_exceeded,
                     scanner.located(scanner.offset(), subject + " exceeds the limit of 4294967294")};
    }
    element.count = static_cast<std::size_t>(count);
    header.elements.push_back(std::move(element));
    return {};
}

Result<> read_property(Scanner& scanner, Header& header, std::size_t long_size) {
    if (header.elements.empty()) return scanner.error("a property comes before any element");
    const bool is_list = scanner.accept("list");
    const std::optional<Type> length_type = is_list ? accept_type(scanner, header, long_size) : std::nullopt;
    const std::optional<Type> type = accept_type(scanner, header, long_size);
    if (!type) return scanner.error(scanner.unexpected("a property's type, such as 'float' or 'uchar'"));
    if (!scanner.more_on_line()) return scanner.error(scanner.unexpected("a property's name"));
    header.elements.back().properties.push_back({lower_case(scanner.word()), *type, length_type});
    return {};
}

// Binary data may start with any byte, so take one line end only: the kind that the first line has.
std::size_t data_start(std::string_view file, std::size_t at) {
    const std::string_view first = file.substr(std::min(file.find_first_of("\r\n"), file.size()));
    const std::string_view rest = file.substr(at);
    if (first.starts_with("\r\r\n") && rest.starts_with("\r\r\n")) return at + 3;
    const bool lone_returns = first.starts_with('\r') && !first.starts_with("\r\n");
    return std::min(at + (rest.starts_with("\r\n") && !lone_returns ? 2 : 1), file.size());
}

Result<> check_counts(const Header& header, std::size_t file_size) {
    // In text a value takes a digit and a blank, but for the last. An empty list is sometimes left out.
    std::size_t room = file_size - header.size + (header.byte_order ? 0 : 1);
    for (const Element& element : header.elements) {
        std::size_t least = 0;
        for (const Property& property : element.properties) {
            if (header.byte_order) {
                least += size_of(property.length_type.value_or(property.type));
            } else if (!property.length_type || least == 0) {
                least += 2;
            }
        }
        if (least > 0 && element.count > room / least) {
            return Error{ErrorCode::malformed_file, "the file is truncated: its header declares " +
                                                        std::to_string(element.count) + " of element " +
                                                        in_quotes(element.name) + ", but there is room for only " +
                                                        std::to_string(room / least)};
        }
        room -= element.count * least;
    }
    return {};
}

} // namespace

Result<Header> read_header(std::string_view file, std::size_t long_size) {
    Scanner scanner(file);
    scanner.next_content();
    if (!scanner.accept("ply")) return scanner.error(scanner.unexpected("'ply', which starts a PLY file"));
    Header header;
    bool has_format = false;
    for (scanner.next_content(); !scanner.accept("end_header"); scanner.skip_line(), scanner.next_content()) {
        Result<> line;
        if (scanner.accept("format")) {
            has_format = true;
            line = read_format(scanner, header);
        } else if (scanner.accept("element")) {
            line = read_element(scanner, header);
        } else if (scanner.accept("property")) {
            line = read_property(scanner, header, long_size);
        } else if (scanner.accept("comment")) {
            if (scanner.accept("texturefile")) header.textures.push_back(scanner.name());
        } else if (!header.elements.empty() || !scanner.more_on_line()) {
            // Before the elements, some programs write remarks without a keyword. Among them, one may be a misspelling.
            const bool is_remark = lower_case(Scanner(scanner).word()).starts_with("comment");
            if (!is_remark && !scanner.accept("obj_info"))
                line = scanner.error(scanner.unexpected("'element', 'property' or 'end_header'"));
        }
        if (!line) return line.error();
    }
    if (!has_format) return scanner.error("the header has no 'format' line");
    if (header.byte_order) scanner.skip_line();
    header.size = header.byte_order ? data_start(file, scanner.offset()) : scanner.offset();
    if (const Result<> fits = check_counts(header, file.size()); !fits) return fits.error();
    return header;
}

} // namespace pickray::io::detail::ply

#include "common/bytes.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/progress.hpp"
#include "stl/stl.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

namespace pickray::io::detail {
namespace {

constexpr std::size_t count_offset = 80;
constexpr std::size_t header_size = 84;
constexpr std::size_t facet_size = 50; // A normal, three vertices, and two spare bytes.
constexpr std::size_t vector_size = 12;

Error truncated(std::string_view bytes) {
    if (bytes.size() < header_size) {
        return {ErrorCode::malformed_file, "the file is truncated: it ends within the 84-byte header of binary STL"};
    }
    const std::size_t declared = read_scalar<std::uint32_t>(bytes.data() + count_offset);
    return {ErrorCode::malformed_file, "the file is truncated, or is not STL: its binary header declares " +
                                           counted(declared, "facet") + ", but it ends in facet " +
                                           std::to_string((bytes.size() - header_size) / facet_size)};
}

// The coordinates are floats already, so there are no digits for an origin to save.
Result<> add_facets(Part& part, std::string_view facets, std::size_t offset, ProgressMeter& meter) {
    for (std::size_t at = 0; at < facets.size(); at += facet_size) {
        if (!meter.reach(offset + at)) return cancelled();
        for (std::size_t corner = 1; corner <= 3; ++corner) {
            const char* data = facets.data() + at + corner * vector_size;
            const std::array<float, 3> p{read_scalar<float>(data), read_scalar<float>(data + 4),
                                         read_scalar<float>(data + 8)};
            if (!is_usable({p[0], p[1], p[2]})) {
                return Error{ErrorCode::not_finite,
                             "facet " + std::to_string(at / facet_size) + " has " + std::string(unusable_coordinate)};
            }
            part.positions.push_back(p);
        }
    }
    return {};
}

Part& add_solid(Document& document, std::size_t facets) {
    document.nodes.emplace_back().parts = {static_cast<std::uint32_t>(document.parts.size())};
    document.parts.emplace_back().positions.reserve(3 * facets);
    return document.parts.back();
}

bool starts_with_solid(std::string_view bytes) { return binary_stl_size(bytes) <= bytes.size() && !is_padding(bytes); }

/// Whether `bytes` are whole binary STL files, one after another.
bool is_joined(std::string_view bytes) {
    while (starts_with_solid(bytes) && binary_stl_size(bytes) > header_size) {
        bytes.remove_prefix(static_cast<std::size_t>(binary_stl_size(bytes)));
    }
    return is_padding(bytes);
}

std::optional<std::string> from_big_endian(std::string_view bytes) {
    const std::uint64_t count = read_scalar<std::uint32_t>(bytes.data() + count_offset, std::endian::big);
    if (bytes.size() != header_size + facet_size * count) return std::nullopt;
    std::string usual(bytes);
    const auto swap = [&](std::size_t at) { std::reverse(usual.data() + at, usual.data() + at + 4); };
    swap(count_offset);
    for (std::size_t facet = header_size; facet < usual.size(); facet += facet_size) {
        for (std::size_t at = 0; at < 4 * vector_size; at += 4) swap(facet + at);
    }
    return usual;
}

// A facet's last two bytes were meant to count such data, but most programs keep a colour there.
std::optional<std::string> without_facet_data(std::string_view bytes) {
    const auto count = read_scalar<std::uint32_t>(bytes.data() + count_offset);
    std::string usual(bytes.substr(0, header_size));
    std::size_t at = header_size;
    for (std::uint32_t facet = 0; facet < count; ++facet) {
        if (at + facet_size > bytes.size()) return std::nullopt;
        usual += bytes.substr(at, facet_size);
        at += facet_size + read_scalar<std::uint16_t>(bytes.data() + at + facet_size - 2);
    }
    if (at != bytes.size()) return std::nullopt;
    return usual;
}

/// A program that streams its facets may never go back to write their count over the zero or -1 that held its place.
bool is_uncounted(std::string_view bytes) {
    if (bytes.size() < header_size) return false;
    const auto count = read_scalar<std::uint32_t>(bytes.data() + count_offset);
    const std::string_view facets = bytes.substr(header_size);
    return (count == 0 || count == UINT32_MAX) && facets.size() % facet_size == 0 && !is_padding(facets);
}

bool was_copied_as_text(std::string_view bytes) {
    const auto unread = static_cast<std::size_t>(bytes.size() - binary_stl_size(bytes));
    const std::string_view facets = bytes.substr(header_size);
    // A line end after the last facet has no say.
    return unread > 0 && has_gained_returns(bytes, unread) && facets.find('\n') < facets.size() - unread;
}

} // namespace

std::optional<std::string> as_usual_binary_stl(std::string_view bytes) {
    if (bytes.size() < header_size) return std::nullopt;
    if (std::optional<std::string> usual = from_big_endian(bytes)) return usual;
    return bytes.size() > binary_stl_size(bytes) ? without_facet_data(bytes) : std::nullopt;
}

std::uint64_t binary_stl_size(std::string_view bytes) {
    if (bytes.size() < header_size) return header_size;
    return header_size + std::uint64_t{facet_size} * read_scalar<std::uint32_t>(bytes.data() + count_offset);
}

Result<Document> read_binary_stl(std::string_view bytes, const LoadOptions& options) {
    const bool uncounted = is_uncounted(bytes);
    if (!uncounted && bytes.size() < binary_stl_size(bytes)) return truncated(bytes);
    if (!uncounted && was_copied_as_text(bytes))
        return Error{ErrorCode::malformed_file,
                     "its binary data has gained returns: it seems to have been copied as text"};
    Document document;
    ProgressMeter meter(options, bytes.size());
    const bool joined = is_joined(bytes);
    std::string_view rest = bytes;
    do {
        const std::size_t size = uncounted ? rest.size() : static_cast<std::size_t>(binary_stl_size(rest));
        if (uncounted) {
            document.warnings.push_back("the header declares no facets; read the " +
                                        counted((size - header_size) / facet_size, "facet") + " after it");
        }
        const std::string_view facets = rest.substr(header_size, size - header_size);
        if (!facets.empty()) {
            Part& part = add_solid(document, facets.size() / facet_size);
            const Result<> added = add_facets(part, facets, bytes.size() - rest.size(), meter);
            if (!added) return added.error();
        }
        rest.remove_prefix(size);
    } while (joined && starts_with_solid(rest));

    if (document.nodes.empty()) return no_geometry("its header declares no facets");
    if (!is_padding(rest)) {
        document.warnings.push_back("left out " + counted(rest.size(), "byte") +
                                    " after the facets that the header declares");
    }
    return document;
}

Result<Document> read_binary_stl(FileWindow& window, const LoadOptions& options) {
    const auto size = static_cast<std::size_t>(window.file_size());
    Document document;
    Part& part = add_solid(document, (size - header_size) / facet_size);
    ProgressMeter meter(options, size);
    constexpr std::size_t step = FileWindow::capacity / facet_size * facet_size;
    for (std::size_t at = header_size; at < size; at += step) {
        if (!window.move_to(at)) return Error{ErrorCode::unreadable_file};
        if (const Result<> added = add_facets(part, window.bytes().substr(0, step), at, meter); !added)
            return added.error();
    }
    return document;
}

} // namespace pickray::io::detail

#include "common/bytes.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/progress.hpp"
#include "stl/stl.hpp"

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

} // namespace

std::uint64_t binary_stl_size(std::string_view bytes) {
    if (bytes.size() < header_size) return header_size;
    return header_size + std::uint64_t{facet_size} * read_scalar<std::uint32_t>(bytes.data() + count_offset);
}

Result<Document> read_binary_stl(std::string_view bytes, const LoadOptions& options) {
    if (bytes.size() < binary_stl_size(bytes)) return truncated(bytes);
    Document document;
    ProgressMeter meter(options, bytes.size());
    const bool joined = is_joined(bytes);
    std::string_view rest = bytes;
    do {
        auto size = static_cast<std::size_t>(binary_stl_size(rest));
        // A program that streams its facets may never go back to write their count.
        if (size == header_size && (rest.size() - size) % facet_size == 0 && !is_padding(rest.substr(size))) {
            size = rest.size();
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

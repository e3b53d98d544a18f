#include "common/bytes.hpp"
#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/reader.hpp"
#include "common/textures.hpp"
#include "ply/geometry.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace pickray::io::detail {
namespace {

constexpr double parsing_share = 0.7;

using Layout = ply::RecordReader::Layout;

bool is_cancelled(const Result<ply::Geometry>& geometry) {
    return !geometry && geometry.error().code == ErrorCode::cancelled;
}

/// Nothing marks where a binary record starts, so only the bytes left over can show that they were read out of step.
Result<> check_in_step(const ply::Geometry& geometry, std::string_view data) {
    const std::size_t points = geometry.pool.positions.size();
    const bool is_cloud = geometry.faces.sizes.empty() && geometry.edges.sizes.empty();
    const bool more_each =
        is_cloud && geometry.unread % points == 0 && !is_padding(data.substr(data.size() - geometry.unread));
    const bool returns = has_gained_returns(data, geometry.unread);
    if (!returns && !more_each && geometry.too_small == 0) return {};
    return Error{
        ErrorCode::malformed_file,
        "its binary data does not match its header, which leaves " + counted(geometry.unread, "byte") + " over: " +
            (returns ? "it seems to have been copied as text" : "a property may be missing there, or of another type")};
}

bool fits_exactly(const Result<ply::Geometry>& geometry, std::string_view file) {
    if (!geometry) return false;
    const std::string_view rest = file.substr(file.size() - geometry->unread);
    return rest.empty() || rest == "\n" || rest == "\r\n";
}

// Only the fit of the records shows how large a `long` was on the writer's machine.
Result<ply::Geometry> read_with_longs(std::string_view file, ProgressMeter& meter) {
    for (const std::size_t long_size : {8U, 4U}) {
        const Result<ply::Header> header = ply::read_header(file, long_size);
        if (!header) continue;
        Result<ply::Geometry> geometry = read_geometry(*header, {file, *header, Layout::lines}, meter);
        if (is_cancelled(geometry)) return geometry;
        // Read as two narrow ones, a wide number has a zero half, which makes faces without corners.
        if (fits_exactly(geometry, file) && (long_size == 8 || geometry->too_small == 0)) return geometry;
    }
    return Error{ErrorCode::malformed_file,
                 "its binary data does not match its header, whether the type 'long' has 4 bytes or 8"};
}

Result<ply::Geometry> read_binary(std::string_view file, const ply::Header& header, ProgressMeter& meter) {
    const auto read = [&](const ply::Header& from) { return read_geometry(from, {file, from, Layout::lines}, meter); };
    Result<ply::Geometry> geometry = read(header);
    if (is_cancelled(geometry) || fits_exactly(geometry, file)) return geometry;

    // Data may start with any byte, so a line end there is a blank line only if the records then fit exactly.
    for (const std::string_view blank : {"\n", "\r\n", "\n\n"}) {
        if (!file.substr(header.size).starts_with(blank)) continue;
        ply::Header longer = header;
        longer.size += blank.size();
        Result<ply::Geometry> later = read(longer);
        if (is_cancelled(later)) return later;
        if (!later || later->unread > 0) continue;
        later->warnings.emplace_back("passed over a blank line between the header and the binary data");
        return later;
    }
    if (!geometry) return geometry;
    if (const Result<> in_step = check_in_step(*geometry, file.substr(header.size)); !in_step) return in_step.error();
    return geometry;
}

// Holding records to their lines finds a missing value where it is. Text that is wrapped some other way is taken only
// if every value is then accounted for.
Result<ply::Geometry> read_any_layout(std::string_view file, const ply::Header& header, const LoadOptions& options) {
    ProgressMeter meter(options, file.size(), 0, parsing_share);
    if (header.byte_order) return header.has_long ? read_with_longs(file, meter) : read_binary(file, header, meter);
    Result<ply::Geometry> by_lines = read_geometry(header, {file, header, Layout::lines}, meter);
    if (by_lines || by_lines.error().code != ErrorCode::malformed_file) return by_lines;
    Result<ply::Geometry> wrapped = read_geometry(header, {file, header, Layout::free}, meter);
    if (wrapped) wrapped->warnings.push_back("read on across line ends, despite " + by_lines.error().message);
    if (wrapped || is_cancelled(wrapped)) return wrapped;
    return by_lines;
}

Result<> check_usable(const Outlines& outlines, const std::vector<Vec3>& positions) {
    for (std::size_t i = 0, corner = 0; i < outlines.sizes.size(); ++i) {
        for (const std::size_t end = corner + outlines.sizes[i]; corner < end; ++corner) {
            if (is_usable(positions[outlines.positions[corner]])) continue;
            const std::string user = outlines.topology == Topology::lines ? " of edge " : " of face ";
            return Error{ErrorCode::not_finite, "vertex " + std::to_string(outlines.positions[corner]) + user +
                                                    std::to_string(outlines.numbers[i]) + " has " +
                                                    std::string(unusable_coordinate)};
        }
    }
    return {};
}

Result<std::vector<Outlines>> take_pieces(ply::Geometry& geometry) {
    const std::vector<Vec3>& positions = geometry.pool.positions;
    std::vector<Outlines> pieces;
    for (Outlines* outlines : {&geometry.faces, &geometry.edges}) {
        if (!outlines->sizes.empty()) pieces.push_back(std::move(*outlines));
    }
    const auto dropped =
        static_cast<std::size_t>(std::count_if(positions.begin(), positions.end(), std::not_fn(is_usable)));
    if (pieces.empty()) {
        if (dropped == positions.size()) return no_geometry("every point has " + std::string(unusable_coordinate));
        pieces.push_back(point_cloud(positions, 0, positions.size()));
    }
    if (dropped == 0) return pieces;
    for (const Outlines& outlines : pieces) {
        if (const Result<> usable = check_usable(outlines, positions); !usable) return usable.error();
    }
    geometry.warnings.push_back(dropped_points(dropped));
    return pieces;
}

// What follows the header may be binary, and has no names.
Result<std::string_view> decode_header(const Source& source, std::string& storage, std::vector<std::string>& warnings) {
    const std::size_t size = source.options.encoding.empty() ? std::string_view::npos : source.bytes.find("end_header");
    if (size == std::string_view::npos) return decode_text(source.bytes, storage);
    Result<std::string_view> header =
        decode_text(source.bytes.substr(0, size), storage, source.options.encoding, warnings);
    if (!header) return header;
    storage = std::string(*header).append(source.bytes.substr(size));
    return std::string_view(storage);
}

} // namespace

Result<Document> read_ply(const Source& source) {
    Document document;
    std::string storage;
    const Result<std::string_view> file = decode_header(source, storage, document.warnings);
    if (!file) return file.error();
    const Result<ply::Header> header = ply::read_header(*file, 4);
    if (!header) return header.error();
    Result<ply::Geometry> geometry = read_any_layout(*file, *header, source.options);
    if (!geometry) return geometry.error();
    Result<std::vector<Outlines>> pieces = take_pieces(*geometry);
    if (!pieces) return pieces.error();

    document.warnings.insert(document.warnings.end(), geometry->warnings.begin(), geometry->warnings.end());
    Material material;
    if (header->textures.size() == 1) {
        const auto texture =
            TextureCache(source.options, document.warnings).for_drawing(source.path, header->textures[0]);
        if (!texture) return texture.error();
        material.texture = *texture;
    }
    std::size_t corners = 0;
    for (const Outlines& outlines : *pieces) corners += outlines.positions.size();
    Assembler assembler(geometry->pool, source.options, corners, parsing_share);
    const Result<> added = assembler.add_node(document, "", *pieces, std::vector(pieces->size(), material));
    if (!added) return added.error();
    return document;
}

} // namespace pickray::io::detail

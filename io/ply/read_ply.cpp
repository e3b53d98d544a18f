#include "ply/geometry.hpp"
#include "reader.hpp"
#include "support/encoding.hpp"
#include "support/messages.hpp"
#include "support/textures.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace pickray::io::detail {
namespace {

constexpr double parsing_share = 0.7;

// Holding records to their lines finds a missing value where it is. Text that is wrapped some other way is taken only
// if every value is then accounted for.
Result<ply::Geometry> read_any_layout(std::string_view file, const ply::Header& header, const LoadOptions& options) {
    using Layout = ply::RecordReader::Layout;
    ProgressMeter meter(options, file.size(), 0, parsing_share);
    Result<ply::Geometry> by_lines = read_geometry(header, {file, header, Layout::lines}, meter);
    if (by_lines || header.byte_order || by_lines.error().code != ErrorCode::malformed_file) return by_lines;
    Result<ply::Geometry> wrapped = read_geometry(header, {file, header, Layout::free}, meter);
    if (wrapped) wrapped->warnings.push_back("read on across line ends, despite " + by_lines.error().message);
    if (wrapped || wrapped.error().code == ErrorCode::cancelled) return wrapped;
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

} // namespace

Result<Document> read_ply(const Source& source) {
    std::string storage;
    const Result<std::string_view> file = decode_text(source.bytes, storage);
    if (!file) return file.error();
    const Result<ply::Header> header = ply::read_header(*file);
    if (!header) return header.error();
    Result<ply::Geometry> geometry = read_any_layout(*file, *header, source.options);
    if (!geometry) return geometry.error();
    Result<std::vector<Outlines>> pieces = take_pieces(*geometry);
    if (!pieces) return pieces.error();

    Document document;
    document.warnings = std::move(geometry->warnings);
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

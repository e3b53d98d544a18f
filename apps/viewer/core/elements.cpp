#include "core/elements.hpp"

#include "core/geometry.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace pickray::viewer {
namespace {

auto lists_of(const Selected& item) { return std::tie(item.primitives, item.vertices, item.edges, item.faces); }

std::vector<std::uint32_t> listed_primitives(const Piece& piece, const Selected& item) {
    const std::vector<std::uint32_t>& faces = piece.part->faces;
    std::vector<std::uint32_t> primitives = item.primitives;
    if (faces.empty()) primitives.insert(primitives.end(), item.faces.begin(), item.faces.end());
    for (std::uint32_t i = 0; i < faces.size() && !item.faces.empty(); ++i) {
        if (std::binary_search(item.faces.begin(), item.faces.end(), faces[i])) primitives.push_back(i);
    }
    std::sort(primitives.begin(), primitives.end());
    primitives.erase(std::unique(primitives.begin(), primitives.end()), primitives.end());
    return primitives;
}

} // namespace

Elements make_elements(const Piece& piece, const Selected& item) {
    Elements elements;
    if (const auto primitives = listed_primitives(piece, item); !primitives.empty()) {
        elements.faces = make_subset(*piece.geometry, primitives);
    }
    if (item.vertices.empty() && item.edges.empty()) return elements;

    // Sprites have lost the part's numbering.
    const std::vector<Vertex> posed =
        piece.geometry->sprites ? posed_vertices(*piece.part, piece.placement) : std::vector<Vertex>{};
    const std::span<const Vertex> vertices = piece.geometry->sprites ? posed : piece.geometry->vertices;
    std::vector<std::uint32_t> ends;
    for (const auto& edge : item.edges) ends.insert(ends.end(), edge.begin(), edge.end());
    if (!ends.empty()) elements.edges = make_wires(vertices, ends, Topology::lines);
    if (!item.vertices.empty()) elements.vertices = make_wires(vertices, item.vertices, Topology::points);
    return elements;
}

std::vector<std::uint32_t> polygon_edges(const io::Part& part) {
    const std::size_t corners = part.indices.empty() ? part.positions.size() : part.indices.size();
    const auto vertex = [&](std::size_t corner) {
        return part.indices.empty() ? static_cast<std::uint32_t>(corner) : part.indices[corner];
    };
    // By place, since a polygon's triangles need not share their vertices.
    struct TriangleSide {
        std::array<std::uint32_t, 2> ends;
        std::uint32_t face;
    };
    const auto places = [&](const TriangleSide& side) {
        return std::tie(part.positions[side.ends[0]], part.positions[side.ends[1]]);
    };
    std::vector<TriangleSide> sides;
    sides.reserve(corners);
    for (std::size_t corner = 0; corner < corners - corners % 3; ++corner) {
        std::array ends{vertex(corner), vertex(corner - corner % 3 + (corner + 1) % 3)};
        if (part.positions[ends[1]] < part.positions[ends[0]]) std::swap(ends[0], ends[1]);
        sides.push_back({ends, part.face(static_cast<std::uint32_t>(corner / 3))});
    }
    std::sort(sides.begin(), sides.end(),
              [&](const TriangleSide& a, const TriangleSide& b) { return places(a) < places(b); });

    std::vector<std::uint32_t> edges;
    for (auto first = sides.begin(); first != sides.end();) {
        const auto end =
            std::find_if(first, sides.end(), [&](const TriangleSide& s) { return places(s) != places(*first); });
        const bool inner = end - first > 1 &&
                           std::all_of(first, end, [&](const TriangleSide& side) { return side.face == first->face; });
        if (!inner) edges.insert(edges.end(), first->ends.begin(), first->ends.end());
        first = end;
    }
    return edges;
}

void ElementCache::begin_frame() {
    last_entries_ = std::exchange(entries_, {});
    edges_.sweep();
    wireframes_.sweep();
    dots_.sweep();
}

const Elements& ElementCache::selected(const Piece& piece, const Selected& item) {
    Entry& entry = entries_[item.user_data] = std::move(last_entries_[item.user_data]);
    if (entry.source != piece.geometry || lists_of(entry.item) != lists_of(item)) {
        entry = {piece.geometry, item, make_elements(piece, item)};
    }
    return entry.elements;
}

std::shared_ptr<const Geometry> ElementCache::wireframe(const Piece& piece,
                                                        const std::shared_ptr<const io::Part>& part) {
    return wireframes_.get(piece.geometry, [&](const Geometry& geometry) {
        // The GPU's own thin lines, which share their vertices.
        return std::make_shared<const Geometry>(
            Geometry{geometry.vertices, edges_.get(part, polygon_edges), Topology::lines});
    });
}

std::shared_ptr<const Geometry> ElementCache::dots(const Piece& piece) {
    return dots_.get(piece.geometry, [&](const Geometry& geometry) {
        std::vector<std::uint32_t> all(piece.part->positions.size());
        std::iota(all.begin(), all.end(), 0U);
        return make_wires(geometry.vertices, all, Topology::points);
    });
}

} // namespace pickray::viewer

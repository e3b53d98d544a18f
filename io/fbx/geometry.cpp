#include "fbx/geometry.hpp"

#include "common/image.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/refusal.hpp"
#include "common/triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace pickray::io::detail::fbx {
namespace {

bool is_line(const Object& geometry) { return geometry.subkind == "Line"; }

const Record& uv_element(const Record& mesh, std::string_view name) {
    for (const Record& element : mesh.children) {
        if (element.name == "LayerElementUV" && !name.empty() && element["Name"].text() == name) return element;
    }
    return mesh["LayerElementUV"];
}

// Exporters keep all sorts of data in a vertex's alpha, and FBX does not say that it is opacity.
void make_linear(std::array<float, 4>& color) {
    const double scale = std::max({color[0], color[1], color[2]}) > 1 ? 1.0 / 255 : 1.0;
    color = {srgb_to_linear(scale * color[0]), srgb_to_linear(scale * color[1]), srgb_to_linear(scale * color[2]), 1};
}

} // namespace

Geometry::Geometry(const Object& source, Budget& budget) : source_(source), budget_(budget) {
    const std::vector<double> numbers = array_of((*source.record)[is_line(source) ? "Points" : "Vertices"], budget);
    if (numbers.size() % 3 != 0)
        malformed("it has ", numbers.size(), " coordinates, which is not three for each vertex");
    points_.resize(numbers.size() / 3);
    for (std::size_t i = 0; i < points_.size(); ++i)
        points_[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    if (points_.empty()) return;
    is_line(source) ? read_lines() : read_polygons();
}

// The last corner of a polygon or a line is written with its bits inverted.
void Geometry::add_corner(double point) {
    if (point < 0) point = -1 - point;
    if (!(point < static_cast<double>(points_.size()))) {
        malformed("index ", point, " of face ", starts_.size() - 1, " is out of range: there are ", points_.size(),
                  " vertices");
    }
    corners_.push_back(static_cast<std::uint32_t>(point));
    if (!is_usable(points_[corners_.back()])) {
        malformed("vertex ", corners_.back(), " of face ", starts_.size() - 1, " has ", unusable_coordinate);
    }
}

void Geometry::read_polygons() {
    const std::vector<double> indices = array_of((*source_.record)["PolygonVertexIndex"], budget_);
    corners_.reserve(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
        add_corner(indices[i]);
        if (indices[i] < 0 || i + 1 == indices.size()) starts_.push_back(static_cast<std::uint32_t>(corners_.size()));
    }
}

// Each segment is a polygon of two corners.
void Geometry::read_lines() {
    const std::vector<double> indices = array_of((*source_.record)["PointsIndex"], budget_);
    for (std::size_t i = 0; i + 1 < indices.size(); ++i) {
        if (indices[i] < 0) continue;
        add_corner(indices[i]);
        add_corner(indices[i + 1]);
        starts_.push_back(static_cast<std::uint32_t>(corners_.size()));
    }
}

std::vector<Geometry::Group> Geometry::groups() const {
    const Record& element = (*source_.record)["LayerElementMaterial"];
    std::vector<double> materials = array_of(element["Materials"], budget_);
    const bool by_polygon = element["MappingInformationType"].text() == "ByPolygon";
    if (std::all_of(materials.begin(), materials.end(), [](double m) { return m < 0; })) materials.clear();

    std::vector<Group> groups;
    std::map<double, std::size_t> positions;
    for (std::uint32_t polygon = 0; polygon + 1 < starts_.size(); ++polygon) {
        const std::size_t at = by_polygon ? polygon : 0;
        const double material = at < materials.size() && !std::isnan(materials[at]) ? materials[at] : 0;
        const auto [entry, is_new] = positions.try_emplace(material, groups.size());
        if (is_new) groups.push_back({material});
        groups[entry->second].polygons.push_back(polygon);
    }
    return groups;
}

void Geometry::load(Attribute& attribute, const Record& source, std::string_view values, std::string_view indices) {
    if (attribute.source == &source) return;
    attribute = {&source};
    const std::string_view mapping = source["MappingInformationType"].text();
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") attribute.by = Attribute::By::point;
    if (mapping == "ByPolygon") attribute.by = Attribute::By::polygon;
    if (mapping == "AllSame") attribute.by = Attribute::By::mesh;
    if (mapping == "ByEdge" || mapping == "NoMappingInformation") return;
    attribute.values = array_of(source[values], budget_);
    if (source["ReferenceInformationType"].text() != "Direct") attribute.indices = array_of(source[indices], budget_);
}

// Exporters write an index of -1 for a corner that has no value.
template <std::size_t Width>
void Geometry::gather(const Attribute& attribute, const Group& group, float missing,
                      std::vector<std::array<float, Width>>& elements) const {
    const std::size_t count = attribute.values.size() / Width;
    if (count == 0) return;
    for (const std::uint32_t polygon : group.polygons) {
        for (std::uint32_t corner = starts_[polygon]; corner < starts_[polygon + 1]; ++corner) {
            const std::array<std::size_t, 4> places{corner, corners_[corner], polygon, 0};
            std::size_t at = places[static_cast<std::size_t>(attribute.by)];
            if (!attribute.indices.empty()) {
                const double index = at < attribute.indices.size() ? attribute.indices[at] : -1;
                at = index >= 0 && index < static_cast<double>(count) ? static_cast<std::size_t>(index) : count;
            }
            std::array<float, Width>& element = elements.emplace_back();
            for (std::size_t i = 0; i < Width; ++i) {
                element[i] = at < count ? static_cast<float>(attribute.values[at * Width + i]) : missing;
            }
        }
    }
}

Geometry::Piece Geometry::vertices_of(const Group& group, Vec3 origin, std::string_view uv_set) {
    Piece piece;
    if (is_line(source_)) {
        piece.points.resize(points_.size());
        std::iota(piece.points.begin(), piece.points.end(), 0);
    } else {
        for (const std::uint32_t polygon : group.polygons) {
            piece.points.insert(piece.points.end(), corners_.data() + starts_[polygon],
                                corners_.data() + starts_[polygon + 1]);
        }
        const Record& mesh = *source_.record;
        load(normals_, mesh["LayerElementNormal"], "Normals", "NormalsIndex");
        load(texcoords_, uv_element(mesh, uv_set), "UV", "UVIndex");
        load(colors_, mesh["LayerElementColor"], "Colors", "ColorIndex");
        gather(normals_, group, 0, piece.part.normals);
        gather(texcoords_, group, 0, piece.part.texcoords);
        gather(colors_, group, 1, piece.part.colors);
        std::for_each(piece.part.colors.begin(), piece.part.colors.end(), make_linear);
    }
    piece.part.positions.reserve(piece.points.size());
    for (const std::uint32_t point : piece.points) piece.part.positions.push_back(narrow(points_[point], origin));
    return piece;
}

std::vector<Geometry::Piece> Geometry::pieces(const Group& group, Vec3 origin, std::uint32_t first_face,
                                              std::string_view uv_set) {
    Piece vertices = vertices_of(group, origin, uv_set);
    std::array<Part, 3> kinds{{{Topology::triangles}, {Topology::lines}, {Topology::points}}};
    std::vector<Vec3> outline;
    std::vector<std::uint32_t> order;
    std::uint32_t first_vertex = 0;
    std::uint32_t face = first_face;
    for (const std::uint32_t polygon : group.polygons) {
        const std::uint32_t size = starts_[polygon + 1] - starts_[polygon];
        const std::uint32_t primitive_size = std::min(size, 3U);
        order.resize(primitive_size);
        std::iota(order.begin(), order.end(), 0);
        if (size > 3) {
            outline.clear();
            for (std::uint32_t i = 0; i < size; ++i) {
                const auto [x, y, z] = vertices.part.positions[first_vertex + i];
                outline.push_back({x, y, z});
            }
            triangulate(outline, order);
        }
        Part& kind = kinds[3 - primitive_size];
        for (const std::uint32_t i : order) {
            kind.indices.push_back(is_line(source_) ? corners_[starts_[polygon] + i] : first_vertex + i);
        }
        kind.faces.resize(kind.indices.size() / primitive_size, face++);
        first_vertex += size;
    }

    std::vector<Piece> pieces(static_cast<std::size_t>(
        std::count_if(kinds.begin(), kinds.end(), [](const Part& kind) { return !kind.indices.empty(); })));
    std::fill(pieces.begin() + 1, pieces.end(), vertices);
    pieces.front() = std::move(vertices);
    auto piece = pieces.begin();
    for (Part& kind : kinds) {
        if (kind.indices.empty()) continue;
        Part& part = (piece++)->part;
        part.topology = kind.topology;
        part.indices = std::move(kind.indices);
        part.faces = std::move(kind.faces);
        part.first_face = first_face;
    }
    return pieces;
}

} // namespace pickray::io::detail::fbx

#include "common/assemble.hpp"

#include "common/image.hpp"
#include "common/triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace pickray::io::detail {
namespace {

bool counts_up(const std::vector<std::uint32_t>& list, std::uint32_t first) {
    return std::all_of(list.begin(), list.end(), [&first](std::uint32_t value) { return value == first++; });
}

std::uint32_t index_at(const std::vector<std::uint32_t>& list, std::size_t corner) {
    return corner < list.size() ? list[corner] : no_index;
}

/// The values of an attribute at `vertices`; none if no vertex has one.
template <class Value, class Variant>
std::vector<Value> gather(const Attribute<Value>& attribute, const std::vector<std::uint32_t>& vertices,
                          const std::vector<Variant>& variants, std::uint32_t Variant::*own_index,
                          const Value& missing) {
    const auto collect = [&](const auto& sources, auto index_of) {
        const auto has_value = [&](const auto& source) { return index_of(source) < attribute.values.size(); };
        std::vector<Value> values;
        if (attribute.values.empty() || std::none_of(sources.begin(), sources.end(), has_value)) return values;
        values.reserve(sources.size());
        for (const auto& source : sources)
            values.push_back(has_value(source) ? attribute.values[index_of(source)] : missing);
        return values;
    };
    return attribute.per_position ? collect(vertices, std::identity()) : collect(variants, std::mem_fn(own_index));
}

} // namespace

Outlines point_cloud(std::span<const Vec3> positions, std::size_t begin, std::size_t end) {
    Outlines points{Topology::points};
    points.reserve(end - begin, end - begin);
    for (std::size_t i = begin; i < end; ++i) {
        if (!is_usable(positions[i])) continue;
        points.positions.push_back(static_cast<std::uint32_t>(i));
        points.close(1, i - begin);
    }
    return points;
}

std::array<float, 2> to_texcoord(double u, double v) {
    if (!is_usable({u, v, 0})) return {};
    return {static_cast<float>(u), static_cast<float>(1 - v)};
}

std::array<float, 3> to_normal(Vec3 normal) {
    const Vec3 unit = normalize(normal);
    return narrow(is_usable(unit) ? unit : Vec3{});
}

std::array<float, 4> to_color(Vec3 channels, double full) {
    // Scans have millions of colours, nearly always as bytes.
    static const std::array<float, 256> of_byte = [] {
        std::array<float, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i) table[i] = srgb_to_linear(static_cast<double>(i) / 255);
        return table;
    }();
    const auto linear = [full](double channel) {
        const bool is_byte = full == 255 && channel >= 0 && channel <= 255;
        return is_byte ? of_byte[static_cast<std::size_t>(channel)] : srgb_to_linear(channel / full);
    };
    return {linear(channels.x), linear(channels.y), linear(channels.z), 1};
}

Assembler::Assembler(const VertexPool& pool, const LoadOptions& options, std::size_t corners, double progress_from)
    : pool_(pool), meter_(options, corners, progress_from), latest_(pool.positions.size(), no_index) {}

Result<> Assembler::add_node(Document& document, std::string name, std::span<Outlines> pieces,
                             std::span<const Material> materials) {
    Node node{std::move(name)};
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        Outlines& outlines = pieces[i];
        if (outlines.positions.size() >= no_index / 3) {
            return Error{ErrorCode::limit_exceeded, "an object has more corners than 32-bit indices can count"};
        }
        vertex_of_corner_ = std::move(outlines.positions);
        vertices_.clear();
        variants_.clear();
        if (outlines.texcoords.empty() && outlines.normals.empty() && outlines.colors.empty()) {
            find_shared_vertices();
        } else {
            find_split_vertices(outlines);
        }
        for (const std::uint32_t position : vertices_) latest_[position] = no_index;

        if (i == 0) node.trs.translation = origin_of(pieces.subspan(1));
        Part part{outlines.topology};
        copy_vertices(part, node.trs.translation);
        if (Result<> connected = connect(part, outlines); !connected) return connected;
        if (!materials.empty()) part.material = materials[i];
        if (part.texcoords.empty()) part.material.texture = nullptr;
        node.parts.push_back(static_cast<std::uint32_t>(document.parts.size()));
        document.parts.push_back(std::move(part));
    }
    document.nodes.push_back(std::move(node));
    return {};
}

// Of the current part and those that follow it.
Vec3 Assembler::origin_of(std::span<const Outlines> later_pieces) const {
    OriginFinder finder;
    for (const std::uint32_t position : vertices_) finder.add(pool_.positions[position]);
    for (const Outlines& outlines : later_pieces) {
        for (const std::uint32_t position : outlines.positions) finder.add(pool_.positions[position]);
    }
    return finder.origin();
}

// One vertex for each position that is used, in the file's order, so that a whole mesh keeps its vertex numbers.
void Assembler::find_shared_vertices() {
    vertices_.reserve(std::min(vertex_of_corner_.size(), latest_.size()));
    for (const std::uint32_t position : vertex_of_corner_) {
        if (std::exchange(latest_[position], 0) == no_index) vertices_.push_back(position);
    }
    if (const auto [low, high] = std::minmax_element(vertices_.begin(), vertices_.end());
        *high - *low + 1 == vertices_.size()) {
        std::iota(vertices_.begin(), vertices_.end(), std::uint32_t{*low});
    } else {
        std::sort(vertices_.begin(), vertices_.end());
    }
    if (vertices_.back() + 1 == vertices_.size()) return; // Each vertex has the number of its position.
    for (std::uint32_t vertex = 0; vertex < vertices_.size(); ++vertex) latest_[vertices_[vertex]] = vertex;
    for (std::uint32_t& corner : vertex_of_corner_) corner = latest_[corner];
}

// One vertex for each combination of position and attributes.
void Assembler::find_split_vertices(const Outlines& outlines) {
    // The tip of a cone has a normal for each face. Repeating a vertex is harmless; searching them all is quadratic.
    constexpr int longest_search = 8;
    std::vector<std::uint32_t> earlier; // For each vertex, the one before it at the same position.
    for (std::size_t corner = 0; corner < vertex_of_corner_.size(); ++corner) {
        const std::uint32_t position = vertex_of_corner_[corner];
        const Variant variant{index_at(outlines.texcoords, corner), index_at(outlines.normals, corner),
                              index_at(outlines.colors, corner)};
        std::uint32_t found = latest_[position];
        for (int tried = 1; found != no_index && variants_[found] != variant; ++tried) {
            found = tried < longest_search ? earlier[found] : no_index;
        }
        if (found == no_index) {
            found = static_cast<std::uint32_t>(vertices_.size());
            vertices_.push_back(position);
            variants_.push_back(variant);
            earlier.push_back(std::exchange(latest_[position], found));
        }
        vertex_of_corner_[corner] = found;
    }
}

void Assembler::copy_vertices(Part& part, Vec3 origin) const {
    part.positions.reserve(vertices_.size());
    for (const std::uint32_t position : vertices_) part.positions.push_back(narrow(pool_.positions[position], origin));
    part.texcoords = gather(pool_.texcoords, vertices_, variants_, &Variant::texcoord, {});
    part.colors = gather(pool_.colors, vertices_, variants_, &Variant::color, {1, 1, 1, 1});
    part.normals = gather(pool_.normals, vertices_, variants_, &Variant::normal, {});
    // Flat shading is better than black patches.
    if (std::find(part.normals.begin(), part.normals.end(), std::array<float, 3>{}) != part.normals.end()) {
        part.normals = std::vector<std::array<float, 3>>();
    }
}

Result<> Assembler::split_outlines(Part& part, const Outlines& outlines, std::size_t width) {
    const std::size_t primitives = vertex_of_corner_.size() - (width - 1) * outlines.sizes.size();
    part.indices.reserve(width * primitives);
    part.faces.reserve(primitives);
    std::vector<Vec3> polygon;
    std::vector<std::uint32_t> triangles;
    for (std::size_t i = 0, first = 0; i < outlines.sizes.size(); first += outlines.sizes[i++]) {
        const std::size_t size = outlines.sizes[i];
        if (!meter_.reach(corners_done_ += size)) return cancelled();
        if (width == 3 && size > 3) {
            polygon.clear();
            for (std::size_t k = 0; k < size; ++k)
                polygon.push_back(pool_.positions[vertices_[vertex_of_corner_[first + k]]]);
            triangulate(polygon, triangles);
            for (const std::uint32_t k : triangles) part.indices.push_back(vertex_of_corner_[first + k]);
        } else {
            for (std::size_t start = first; start + width <= first + size; ++start) {
                for (std::size_t k = 0; k < width; ++k) part.indices.push_back(vertex_of_corner_[start + k]);
            }
        }
        for (std::size_t k = width; k <= size; ++k) part.faces.push_back(outlines.numbers[i]);
    }
    return {};
}

Result<> Assembler::connect(Part& part, const Outlines& outlines) {
    const std::size_t width = outlines.topology == Topology::triangles ? 3
                              : outlines.topology == Topology::lines   ? 2
                                                                       : 1;
    if (vertex_of_corner_.size() == width * outlines.sizes.size()) { // Each outline is one primitive already.
        if (!meter_.reach(corners_done_ += vertex_of_corner_.size())) return cancelled();
        part.indices = std::exchange(vertex_of_corner_, {});
        if (!counts_up(outlines.numbers, outlines.numbers[0])) part.faces = outlines.numbers;
    } else if (Result<> split = split_outlines(part, outlines, width); !split) {
        return split;
    }
    if (part.faces.empty()) part.first_face = outlines.numbers[0];
    if (counts_up(part.indices, 0)) part.indices = std::vector<std::uint32_t>();
    return {};
}

} // namespace pickray::io::detail

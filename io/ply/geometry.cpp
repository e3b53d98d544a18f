#include "ply/geometry.hpp"

#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "ply/splats.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <utility>

namespace pickray::io::detail::ply {
namespace {

using Names = std::initializer_list<std::string_view>;
template <std::size_t N> using Columns = std::optional<std::array<std::size_t, N>>;

enum class Shape { scalar, list };

std::optional<std::size_t> find_property(const Element& element, Names names, Shape shape) {
    for (const std::string_view name : names) {
        for (std::size_t i = 0; i < element.properties.size(); ++i) {
            const Property& property = element.properties[i];
            if (property.name == name && property.length_type.has_value() == (shape == Shape::list)) return i;
        }
    }
    return std::nullopt;
}

/// The places of N scalar properties, each with its possible names, if the element has them all.
template <std::size_t N> Columns<N> find_columns(const Element& element, std::initializer_list<Names> names) {
    std::array<std::size_t, N> columns{};
    for (std::size_t i = 0; i < N; ++i) {
        const auto found = find_property(element, names.begin()[i], Shape::scalar);
        if (!found) return std::nullopt;
        columns[i] = *found;
    }
    return columns;
}

Columns<3> find_colors(const Element& element) {
    return find_columns<3>(
        element, {{"red", "diffuse_red", "r"}, {"green", "diffuse_green", "g"}, {"blue", "diffuse_blue", "b"}});
}

std::optional<std::size_t> find_indices(const Element& element) {
    if (const auto named = find_property(element, {"vertex_indices", "vertex_index"}, Shape::list)) return named;
    const auto is_integer_list = [](const Property& p) { return p.length_type && p.type < Type::float32; };
    const auto& all = element.properties;
    if (std::count_if(all.begin(), all.end(), is_integer_list) != 1) return std::nullopt;
    return static_cast<std::size_t>(std::find_if(all.begin(), all.end(), is_integer_list) - all.begin());
}

Error lacks(const Element& element, const std::string& what) {
    return {ErrorCode::malformed_file, "element " + in_quotes(element.name) + " lacks " + what};
}

class GeometryReader {
public:
    GeometryReader(RecordReader records, ProgressMeter& meter) : records_(std::move(records)), meter_(meter) {}

    Result<Geometry> read(const Header& header) {
        for (const Element& element : header.elements) {
            if (element.name != "vertex" || element.count == 0) continue;
            if (vertex_count_ > 0)
                return Error{ErrorCode::malformed_file, "the header declares element 'vertex' twice"};
            vertex_count_ = element.count;
        }
        if (vertex_count_ == 0) return no_geometry("its header declares no vertices");
        for (const Element& element : header.elements) {
            if (const Result<> done = read_element(element); !done) return done.error();
        }
        geometry_.unread = records_.remaining();
        if (const Result<> done = records_.finish(geometry_.warnings); !done) return done.error();
        if (geometry_.too_small > 0)
            geometry_.warnings.push_back("left out " + counted(geometry_.too_small, "element") +
                                         " with too few corners");
        return std::move(geometry_);
    }

private:
    Result<> read_element(const Element& element) {
        if (element.count == 0) return {};
        if (element.name == "vertex") return read_vertices(element);
        if (element.name == "face" || element.name == "faces" || element.name == "polygon") return read_faces(element);
        if (element.name == "tristrips") return read_strips(element);
        if (element.name == "edge") return read_edges(element);
        if (element.properties.empty()) return {};
        if (element.name == "chunk") return read_chunks(element);
        if (find_property(element, {"vertex_indices", "vertex_index"}, Shape::list)) {
            geometry_.warnings.push_back("left out element " + in_quotes(element.name) +
                                         ", which has no known meaning");
        }
        return for_each_record(element, [] { return true; });
    }

    template <class Take> Result<> for_each_record(const Element& element, Take take) {
        return for_each_record(
            element, [] { return false; }, take);
    }

    /// `shortcut` returns true if it has read and taken the record itself. `take` returns false for a vertex index that
    /// is out of range.
    template <class Shortcut, class Take>
    Result<> for_each_record(const Element& element, Shortcut shortcut, Take take) {
        for (std::size_t i = 0; i < element.count; ++i) {
            if (!meter_.reach(records_.offset())) return cancelled();
            if (shortcut()) continue;
            if (Result<> record = records_.read(element, i); !record) return record;
            if (!take()) return index_error();
        }
        return {};
    }

    [[nodiscard]] Error index_error() const {
        std::array<char, 32> digits{};
        char* end =
            std::to_chars(digits.data(), digits.data() + digits.size(), bad_index_, std::chars_format::general, 17).ptr;
        Error error =
            records_.error("vertex index " + std::string(digits.data(), end) +
                           " is out of range: the vertices are numbered 0 to " + std::to_string(vertex_count_ - 1));
        error.code = ErrorCode::out_of_range;
        return error;
    }

    [[nodiscard]] Vec3 vector_at(const std::array<std::size_t, 3>& columns) const {
        return {records_.scalar(columns[0]), records_.scalar(columns[1]), records_.scalar(columns[2])};
    }

    [[nodiscard]] std::array<float, 4> color_at(const Element& element,
                                                const std::array<std::size_t, 3>& columns) const {
        const Vec3 channels = vector_at(columns);
        const Type type = element.properties[columns[0]].type;
        const bool is_fraction = type >= Type::float32 && std::max({channels.x, channels.y, channels.z}) <= 1;
        return to_color(channels, is_fraction ? 1 : type == Type::uint16 ? 65535 : 255);
    }

    Result<> read_chunks(const Element& element) {
        const auto min = find_columns<3>(element, {{"min_x"}, {"min_y"}, {"min_z"}});
        const auto max = find_columns<3>(element, {{"max_x"}, {"max_y"}, {"max_z"}});
        const auto min_color = find_columns<3>(element, {{"min_r"}, {"min_g"}, {"min_b"}});
        const auto max_color = find_columns<3>(element, {{"max_r"}, {"max_g"}, {"max_b"}});
        return for_each_record(element, [&] {
            if (!min || !max) return true;
            SplatChunk& chunk = chunks_.emplace_back(SplatChunk{vector_at(*min), vector_at(*max)});
            if (min_color) chunk.min_color = vector_at(*min_color);
            if (max_color) chunk.max_color = vector_at(*max_color);
            return true;
        });
    }

    [[nodiscard]] std::uint32_t bits_at(std::size_t column) const {
        const double value = records_.scalar(column);
        return std::abs(value) <= UINT32_MAX ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value)) : 0;
    }

    Result<> read_packed_splats(const Element& element, std::size_t position) {
        if (element.count > splats_per_chunk * chunks_.size())
            return lacks(element, "the bounds of its compressed splats, in an element 'chunk' before it");
        const auto color = find_property(element, {"packed_color"}, Shape::scalar);
        VertexPool& pool = geometry_.pool;
        pool.positions.reserve(element.count);
        pool.colors.per_position = color && pool.colors.values.empty();
        return for_each_record(element, [&] {
            const SplatChunk& chunk = chunks_[pool.positions.size() / splats_per_chunk];
            pool.positions.push_back(chunk.position(bits_at(position)));
            if (pool.colors.per_position) pool.colors.values.push_back(to_color(chunk.color(bits_at(*color)), 1));
            return true;
        });
    }

    Result<> read_vertices(const Element& element) {
        const auto position = find_columns<3>(element, {{"x"}, {"y"}, {"z"}});
        if (!position) {
            const auto packed = find_property(element, {"packed_position"}, Shape::scalar);
            return packed ? read_packed_splats(element, *packed) : lacks(element, "one of the properties x, y and z");
        }
        if (element.properties[(*position)[0]].type == Type::uint16 &&
            find_property(element, {"f_dc_0"}, Shape::scalar)) {
            geometry_.warnings.emplace_back(
                "read the splats' coordinates as the whole numbers that the header declares; they may be half floats");
        }
        const auto normal = find_columns<3>(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
        const auto texcoord =
            find_columns<2>(element, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
        const auto color = find_colors(element);
        VertexPool& pool = geometry_.pool;
        pool.positions.reserve(element.count);
        // What faces that came earlier gave their corners stays.
        pool.normals.per_position = normal.has_value();
        pool.texcoords.per_position = texcoord && pool.texcoords.values.empty();
        pool.colors.per_position = color && pool.colors.values.empty();
        return for_each_record(element, [&] {
            pool.positions.push_back(vector_at(*position));
            if (pool.normals.per_position) pool.normals.values.push_back(to_normal(vector_at(*normal)));
            if (pool.colors.per_position) pool.colors.values.push_back(color_at(element, *color));
            if (pool.texcoords.per_position) {
                pool.texcoords.values.push_back(
                    to_texcoord(records_.scalar((*texcoord)[0]), records_.scalar((*texcoord)[1])));
            }
            return true;
        });
    }

    bool add_corner(Outlines& outlines, double index) {
        if (!(index >= 0 && index < static_cast<double>(vertex_count_)) || static_cast<std::uint32_t>(index) != index) {
            bad_index_ = index;
            return false;
        }
        outlines.positions.push_back(static_cast<std::uint32_t>(index));
        return true;
    }

    bool add_outline(Outlines& outlines, std::span<const double> indices, std::size_t number) {
        for (const double index : indices) {
            if (!add_corner(outlines, index)) return false;
        }
        outlines.close(indices.size(), number);
        return true;
    }

    bool read_plain_face(const Element& element) {
        const std::span<const std::uint32_t> corners = records_.read_polygon(element, vertex_count_);
        if (corners.empty()) return false;
        for (const std::uint32_t& corner : corners) geometry_.faces.positions.push_back(corner);
        geometry_.faces.close(corners.size(), face_count_++);
        return true;
    }

    Result<> read_faces(const Element& element) {
        const auto indices = find_indices(element);
        if (!indices) return lacks(element, "the list vertex_indices");
        VertexPool& pool = geometry_.pool;
        Outlines& faces = geometry_.faces;
        // A count is only known to fit if every face is empty, and a triangle takes at least four bytes.
        const std::size_t expected = std::min(element.count, records_.remaining() / 4);
        faces.reserve(expected, 3 * expected);
        const auto texcoords = find_property(element, {"texcoord"}, Shape::list);
        const auto color = find_colors(element);
        const bool use_texcoords = texcoords && !pool.texcoords.per_position;
        const bool use_color = color && !pool.colors.per_position;
        const auto take = [&] {
            const std::span<const double> corners = records_.list(*indices);
            const std::size_t number = face_count_++;
            if (corners.size() < 3) {
                ++geometry_.too_small;
                return true;
            }
            const std::span<const double> uv = use_texcoords ? records_.list(*texcoords) : std::span<const double>();
            if (use_color) pool.colors.values.push_back(color_at(element, *color));
            for (std::size_t i = 0; i < corners.size(); ++i) {
                if (!add_corner(faces, corners[i])) return false;
                if (use_color) faces.attach(faces.colors, pool.colors.values.size() - 1);
                if (uv.size() != 2 * corners.size()) continue;
                faces.attach(faces.texcoords, pool.texcoords.values.size());
                pool.texcoords.values.push_back(to_texcoord(uv[2 * i], uv[2 * i + 1]));
            }
            faces.close(corners.size(), number);
            return true;
        };
        return for_each_record(
            element, [&] { return read_plain_face(element); }, take);
    }

    // An index of -1 starts a new strip. Triangles that repeat a vertex only join strips, and are not faces.
    Result<> read_strips(const Element& element) {
        const auto indices = find_indices(element);
        if (!indices) return lacks(element, "the list vertex_indices");
        return for_each_record(element, [&] {
            const std::span<const double> strip = records_.list(*indices);
            for (std::size_t i = 0, length = 0; i < strip.size(); ++i) {
                length = strip[i] == -1 || strip[i] == no_index ? 0 : length + 1;
                if (length < 3) continue;
                std::array<double, 3> triangle{strip[i - 2], strip[i - 1], strip[i]};
                if (length % 2 == 0) std::swap(triangle[0], triangle[1]);
                if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) continue;
                if (!add_outline(geometry_.faces, triangle, face_count_++)) return false;
            }
            return true;
        });
    }

    Result<> read_edges(const Element& element) {
        auto ends = find_columns<2>(element, {{"vertex1", "v1", "source"}, {"vertex2", "v2", "target"}});
        if (!ends) ends = find_columns<2>(element, {{"v0"}, {"v1"}});
        const auto indices = find_indices(element);
        if (!ends && !indices) {
            geometry_.warnings.emplace_back("left out element 'edge', which lacks the properties vertex1 and vertex2");
            return element.properties.empty() ? Result<>() : for_each_record(element, [] { return true; });
        }
        return for_each_record(element, [&] {
            const std::size_t number = edge_count_++;
            if (ends)
                return add_outline(geometry_.edges,
                                   std::array{records_.scalar((*ends)[0]), records_.scalar((*ends)[1])}, number);
            if (records_.list(*indices).size() < 2) {
                ++geometry_.too_small;
                return true;
            }
            return add_outline(geometry_.edges, records_.list(*indices), number);
        });
    }

    RecordReader records_;
    ProgressMeter& meter_;
    Geometry geometry_;
    std::vector<SplatChunk> chunks_;
    std::size_t vertex_count_ = 0;
    std::size_t face_count_ = 0;
    std::size_t edge_count_ = 0;
    double bad_index_ = 0;
};

} // namespace

Result<Geometry> read_geometry(const Header& header, RecordReader records, ProgressMeter& meter) {
    return GeometryReader(std::move(records), meter).read(header);
}

} // namespace pickray::io::detail::ply

#include "core/geometry.hpp"

#include <algorithm>
#include <numeric>

namespace pickray::viewer {
namespace {

using Float3 = std::array<float, 3>;

// Sprites take four vertices each. Past this many, the GPU's own one-pixel lines and points fill the screen anyway.
constexpr std::size_t max_sprites = 500'000;

Vec3 widen(const Float3& v) { return {v[0], v[1], v[2]}; }
Float3 narrow(Vec3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }
Vec3 unit_or_zero(Vec3 v) { return length(v) > 0 ? normalize(v) : Vec3{}; }

std::vector<Vertex> rest_vertices(const io::Part& part) {
    const auto& t = part.material.sampler.transform;
    std::vector<Vertex> vertices(part.positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Vertex& vertex = vertices[i];
        vertex.position = part.positions[i];
        if (!part.normals.empty()) vertex.normal = part.normals[i];
        if (!part.colors.empty()) vertex.color = part.colors[i];
        if (!part.texcoords.empty()) {
            const auto [u, v] = part.texcoords[i];
            vertex.texcoord = {static_cast<float>(t[0] * u + t[1] * v + t[2]),
                               static_cast<float>(t[3] * u + t[4] * v + t[5])};
        }
    }
    return vertices;
}

void morph(const io::Part& part, std::span<const float> weights, std::vector<Vertex>& vertices) {
    for (std::size_t target = 0; target < std::min(weights.size(), part.morph_targets.size()); ++target) {
        if (weights[target] == 0) continue;
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                vertices[i].position[axis] += weights[target] * part.morph_targets[target][i][axis];
            }
        }
    }
}

void skin(const io::Part& part, std::span<const Mat4> palette, std::vector<Vertex>& vertices) {
    if (palette.empty() || part.joints.empty()) return;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Vec3 position;
        Vec3 normal;
        double total = 0;
        const auto blend = [&](const std::array<std::uint16_t, 4>& joints, const Float4& weights) {
            for (std::size_t k = 0; k < 4; ++k) {
                if (weights[k] <= 0 || joints[k] >= palette.size()) continue;
                position = position + transform_point(palette[joints[k]], widen(vertices[i].position)) * weights[k];
                normal = normal + transform_direction(palette[joints[k]], widen(vertices[i].normal)) * weights[k];
                total += weights[k];
            }
        };
        blend(part.joints[i], part.weights[i]);
        if (!part.extra_joints.empty()) blend(part.extra_joints[i], part.extra_weights[i]);
        if (total > 0) {
            vertices[i].position = narrow(position / total);
            vertices[i].normal = narrow(normal / total);
        }
    }
}

// Smooth where the surface is, and flat at a crease: a corner that strays from its vertex's mean gets its own vertex.
void make_normals(Geometry& geometry) {
    constexpr double smooth_cosine = 0.87;
    auto& vertices = geometry.vertices;
    auto& indices = geometry.indices;
    const auto normal_at = [&](std::size_t first) {
        const Vec3 a = widen(vertices[indices[first]].position);
        return unit_or_zero(
            cross(widen(vertices[indices[first + 1]].position) - a, widen(vertices[indices[first + 2]].position) - a));
    };
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        const Vec3 normal = normal_at(first);
        for (std::size_t k = first; k < first + 3; ++k) {
            vertices[indices[k]].normal = narrow(widen(vertices[indices[k]].normal) + normal);
        }
    }
    std::vector<bool> creased(vertices.size());
    for (Vertex& vertex : vertices) vertex.normal = narrow(unit_or_zero(widen(vertex.normal)));
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        const Vec3 normal = normal_at(first);
        for (std::size_t k = first; k < first + 3 && normal != Vec3{}; ++k) {
            if (dot(normal, widen(vertices[indices[k]].normal)) < smooth_cosine) creased[indices[k]] = true;
        }
    }
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        for (std::size_t k = first; k < first + 3; ++k) {
            if (!creased[indices[k]]) continue;
            Vertex own = vertices[indices[k]];
            own.normal = narrow(normal_at(first));
            indices[k] = static_cast<std::uint32_t>(vertices.size());
            vertices.push_back(own);
        }
    }
}

Geometry to_sprites(const Geometry& thin) {
    const bool lines = thin.drawn_as == Topology::lines;
    const std::size_t step = lines ? 2 : 1;
    const float reach = lines ? 0.0F : 1.0F;
    Geometry wide;
    wide.sprites = true;
    for (std::size_t first = 0; first + step <= thin.indices.size(); first += step) {
        const std::array ends{thin.vertices[thin.indices[first]], thin.vertices[thin.indices[first + step - 1]]};
        const auto base = static_cast<std::uint32_t>(wide.vertices.size());
        for (std::size_t corner = 0; corner < 4; ++corner) {
            Vertex vertex = ends[corner / 2];
            vertex.normal = narrow(unit_or_zero(widen(ends[1].position) - widen(ends[0].position)));
            vertex.texcoord = {corner % 2 == 0 ? -1.0F : 1.0F, corner < 2 ? -reach : reach};
            wide.vertices.push_back(vertex);
        }
        for (const std::uint32_t corner : {0U, 1U, 2U, 2U, 1U, 3U}) wide.indices.push_back(base + corner);
    }
    return wide;
}

std::size_t indices_per_primitive(const Geometry& geometry) {
    if (geometry.sprites) return 6;
    return geometry.drawn_as == Topology::triangles ? 3 : geometry.drawn_as == Topology::lines ? 2 : 1;
}

std::shared_ptr<const Geometry> make_prop(Topology topology, std::vector<Float3> positions,
                                          std::vector<std::uint32_t> indices) {
    io::Part part;
    part.topology = topology;
    part.positions = std::move(positions);
    part.indices = std::move(indices);
    return make_geometry(part);
}

} // namespace

std::vector<Vertex> posed_vertices(const io::Part& part, const Placement& placement) {
    std::vector<Vertex> vertices = rest_vertices(part);
    morph(part, placement.morph_weights, vertices);
    skin(part, placement.palette, vertices);
    return vertices;
}

std::shared_ptr<const Geometry> make_wires(std::span<const Vertex> vertices, std::span<const std::uint32_t> numbers,
                                           Topology topology) {
    std::vector<Float3> positions;
    positions.reserve(numbers.size());
    for (const std::uint32_t number : numbers) positions.push_back(vertices[number].position);
    return make_prop(topology, std::move(positions), {});
}

std::shared_ptr<const Geometry> make_geometry(const io::Part& part, const Placement& placement) {
    Geometry geometry{posed_vertices(part, placement), part.indices, part.topology};
    if (geometry.indices.empty()) {
        geometry.indices.resize(geometry.vertices.size());
        std::iota(geometry.indices.begin(), geometry.indices.end(), 0U);
    }
    if (part.topology == Topology::triangles) {
        const auto is_zero = [](const Float3& normal) { return normal == Float3{}; };
        if (std::all_of(part.normals.begin(), part.normals.end(), is_zero)) make_normals(geometry);
    } else if (geometry.indices.size() / indices_per_primitive(geometry) <= max_sprites) {
        geometry = to_sprites(geometry);
    }
    return std::make_shared<const Geometry>(std::move(geometry));
}

std::shared_ptr<const Geometry> make_subset(const Geometry& geometry, std::span<const std::uint32_t> primitives) {
    const std::size_t step = indices_per_primitive(geometry);
    Geometry subset{{}, {}, geometry.drawn_as, geometry.sprites};
    for (const std::uint32_t primitive : primitives) {
        for (std::size_t k = 0; k < step; ++k) {
            subset.indices.push_back(static_cast<std::uint32_t>(subset.vertices.size()));
            subset.vertices.push_back(geometry.vertices[geometry.indices[primitive * step + k]]);
        }
    }
    return std::make_shared<const Geometry>(std::move(subset));
}

io::Image shrink_to_fit(const io::Image& image, std::uint32_t limit) {
    io::Image result{std::min(image.width, limit), std::min(image.height, limit), {}};
    result.rgba.reserve(std::size_t{4} * result.width * result.height);
    for (std::size_t y = 0; y < result.height; ++y) {
        const std::uint8_t* row = &image.rgba[4 * (y * image.height / result.height) * image.width];
        for (std::size_t x = 0; x < result.width; ++x) {
            const std::uint8_t* texel = row + 4 * (x * image.width / result.width);
            result.rgba.insert(result.rgba.end(), texel, texel + 4);
        }
    }
    return result;
}

Props::Props() {
    const std::vector<Float3> corners{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    segment = make_prop(Topology::lines, {{0, 0, 0}, {1, 0, 0}}, {});
    cube_edges = make_prop(Topology::lines,
                           {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
                           {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7});
    square = make_prop(Topology::triangles, corners, {0, 1, 2, 0, 2, 3});
    square_edges = make_prop(Topology::lines, corners, {0, 1, 1, 2, 2, 3, 3, 0});
}

} // namespace pickray::viewer

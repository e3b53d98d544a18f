#pragma once

#include "oracle/maths.hpp"

#include <pickray/mesh.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace oracle {

/// One alpha value for each texel, row by row.
struct Texture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> alpha;
};

/// A `pickray::Cutout` whose texels can be read.
struct Mask {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    double cutoff = 0.5;
    double factor = 1;
    Texture texture; ///< May be empty.
    pr::Sampler sampler;
    std::function<double(const pr::AlphaSample&)> callback;
};

/// Four influences on a vertex.
struct Binding {
    std::array<std::uint16_t, 4> joints{};
    std::array<float, 4> weights{};
};

/// A mesh as plain arrays. An attribute has an element for each vertex, or none.
struct Geometry {
    pr::Topology topology = pr::Topology::triangles;
    std::vector<Float3> positions;
    std::vector<std::uint32_t> indices; ///< Empty if the vertices are in order.
    std::vector<Binding> bindings;
    std::vector<Binding> extra_bindings;
    std::size_t joint_count = 0; ///< The length of a palette.
    std::vector<std::vector<Float3>> morph_targets;
    std::vector<std::array<float, 2>> texcoords;
    std::vector<float> vertex_alpha;
    std::vector<Mask> masks;
    std::vector<std::uint32_t> faces; ///< For each primitive, or none.

    /// The vertices of one primitive: 3, 2 or 1.
    [[nodiscard]] std::uint32_t corner_count() const {
        return topology == pr::Topology::triangles ? 3 : topology == pr::Topology::lines ? 2 : 1;
    }
    [[nodiscard]] std::uint32_t primitive_count() const {
        return static_cast<std::uint32_t>(indices.empty() ? positions.size() : indices.size()) / corner_count();
    }
    [[nodiscard]] std::uint32_t vertex(std::uint32_t primitive, std::uint32_t corner) const {
        const std::uint32_t at = primitive * corner_count() + corner;
        return indices.empty() ? at : indices[at];
    }
    [[nodiscard]] std::uint32_t face(std::uint32_t primitive) const {
        return faces.empty() ? primitive : faces[primitive];
    }

    /// Of all the positions.
    [[nodiscard]] pr::Box bounds() const;
    [[nodiscard]] pr::Vec2 texcoord(std::uint32_t triangle, Point barycentric) const;
    /// Alpha less the cut-off, so negative where the triangle is absent. Infinite for a solid one.
    [[nodiscard]] double alpha_margin(std::uint32_t triangle, Point barycentric, pr::Vec2 texel_shift = {}) const;
};

/// The alpha of `texture` at `texcoord`, by OpenGL's rules for magnification.
double sample(const Texture& texture, const pr::Sampler& sampler, pr::Vec2 texcoord, pr::Vec2 texel_shift = {});

/// Views of `geometry`'s buffers, ready for `Mesh::create`.
pr::MeshDesc describe(const Geometry& geometry);

/// What bends one instance. An empty member does nothing, and `positions` overrules the others.
struct Pose {
    std::vector<pr::Mat4> palette;
    std::vector<float> morph_weights;
    std::vector<Float3> positions;
    std::vector<Float3> rest; ///< In place of the geometry's positions, once vertices are moved.
};

struct PosedVertex {
    Point position;
    double blur = 0; ///< How far off the same sums may come out in float.
};

/// Morphed, then skinned, in mesh space.
PosedVertex pose_vertex(const Geometry& geometry, const Pose& pose, std::size_t vertex);

} // namespace oracle

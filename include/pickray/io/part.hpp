#pragma once

#include <pickray/cutout.hpp>
#include <pickray/mesh.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace pickray::io {

/// Rows of RGBA bytes, starting at texture coordinate (0, 0). Colours are sRGB.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> rgba;
};

enum class AlphaMode { opaque, mask, blend };

/// As much of a material as picking and a simple renderer need.
struct Material {
    std::string name;
    std::array<float, 4> color{1, 1, 1, 1}; ///< Linear RGBA; multiplies the texture and the vertex colours.
    std::shared_ptr<const Image> texture;   ///< The base colour and alpha; may be null.
    Sampler sampler;
    AlphaMode alpha_mode = AlphaMode::opaque;
    double alpha_cutoff = 0.5; ///< For `AlphaMode::mask`.
    bool double_sided = true;
};

/// Primitives of one topology and one material, ready to draw. An attribute has an element for each vertex, or none.
struct Part {
    Topology topology = Topology::triangles;
    std::vector<std::array<float, 3>> positions;
    std::vector<std::uint32_t> indices; ///< A plain list, never a strip or fan. Empty if the vertices are in order.
    std::vector<std::array<float, 3>> normals;
    std::vector<std::array<float, 2>> texcoords; ///< The set that the material's texture uses.
    std::vector<std::array<float, 4>> colors;    ///< Linear RGBA.
    std::vector<std::array<std::uint16_t, 4>> joints;
    std::vector<std::array<float, 4>> weights;
    std::vector<std::array<std::uint16_t, 4>> extra_joints; ///< The fifth to eighth influences.
    std::vector<std::array<float, 4>> extra_weights;
    std::vector<std::vector<std::array<float, 3>>> morph_targets; ///< Offsets of the positions.
    Material material;

    /// For each primitive, the file's own polygon within the object. Empty if they count up from `first_face`.
    std::vector<std::uint32_t> faces;
    std::uint32_t first_face = 0;

    std::vector<std::string> morph_names{}; ///< One for each of `morph_targets`; empty where the file gives none.

    /// The file's own polygon that `primitive` came from.
    [[nodiscard]] std::uint32_t face(std::uint32_t primitive) const {
        return faces.empty() ? first_face + primitive : faces[primitive];
    }
};

} // namespace pickray::io

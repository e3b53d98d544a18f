#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

// As much of a PMX file as decides what is drawn where. Every index is in range or, where the format allows it, `none`.
namespace pickray::io::detail::pmx {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

struct Vertex {
    std::array<float, 3> position{};
    std::array<float, 3> normal{};
    std::array<float, 2> texcoord{};
    std::array<float, 4> color{1, 1, 1, 1}; ///< The first extra set of texture coordinates.
    std::array<std::uint32_t, 4> bones{none, none, none, none};
    std::array<float, 4> weights{};
};

struct Surface {
    std::string name;
    std::array<float, 4> diffuse{};
    bool double_sided = false;
    bool vertex_colors = false;
    bool points = false;
    bool lines = false;
    std::uint32_t texture = none;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
};

struct Bone {
    std::string name;
    std::array<float, 3> position{}; ///< In the model's space.
    std::uint32_t parent = none;
};

/// In the file's numbering. The other three sets of extra texture coordinates lie between `color` and `material`.
enum class MorphKind : std::uint8_t { group, vertex, bone, texcoord, color, material = 8, flip, impulse };

struct Offset {
    std::uint32_t index = none;   ///< Of a morph, vertex, bone or material, by the kind. No material means all.
    std::array<float, 3> value{}; ///< A vertex's displacement. The first is the weight of a group's member.
};

struct Morph {
    std::string name;
    MorphKind kind = MorphKind::group;
    std::vector<Offset> offsets; ///< Only those that move something or change its alpha.
};

struct File {
    std::string name;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<std::string> textures;
    std::vector<Surface> materials;
    std::vector<Bone> bones;
    std::vector<Morph> morphs;
};

/// Reads up to the end of the morphs: only the editor's panels and the physics follow. Throws a Refusal.
File parse(std::string_view bytes);

} // namespace pickray::io::detail::pmx

#pragma once

#include <pickray/io/part.hpp>
#include <pickray/matrix.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What every reader produces, and what a Model is made from. Indices are positions in the Document's lists.
namespace pickray::io::detail {

struct Trs {
    Vec3 translation;
    std::array<double, 4> rotation{0, 0, 0, 1}; ///< A quaternion: x, y, z, w.
    Vec3 scale{1, 1, 1};
};

Mat4 to_matrix(const Trs& trs);

/// Loses any shear. A mirroring goes to the scale along x.
Trs to_trs(const Mat4& matrix);

bool mirrors(const Mat4& matrix);

struct Node {
    std::string name; ///< As the file has it, in any encoding; empty if it has none.
    std::optional<std::uint32_t> parent;
    Trs trs;
    std::optional<Mat4> matrix;        ///< Stands for `trs` unless an animation drives the node.
    std::vector<std::uint32_t> parts;  ///< What is drawn here; an empty part only keeps the others' numbers.
    std::optional<std::uint32_t> skin; ///< As in glTF, the joints alone then place the parts that have weights.
    std::vector<float> morph_weights;
    std::vector<Mat4> instances; ///< Applied before the node's own transform; empty for a single one.
};

struct Skin {
    std::vector<std::uint32_t> joints; ///< Nodes.
    std::vector<Mat4> inverse_binds;   ///< One for each joint.
};

struct Channel {
    enum class Path { translation, rotation, scale, morph_weights };
    enum class Interpolation { step, linear, cubic_spline };

    std::uint32_t node = 0;
    Path path = Path::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  ///< In seconds, ascending.
    std::vector<double> values; ///< Laid out as in glTF.
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;
};

struct Document {
    std::vector<Part> parts;
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<std::string> warnings;
};

} // namespace pickray::io::detail

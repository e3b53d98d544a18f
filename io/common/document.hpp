#pragma once

#include <pickray/io/model.hpp>
#include <pickray/io/part.hpp>
#include <pickray/matrix.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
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
    // Where one of these is false, it is false for all the nodes below too.
    bool visible = true;
    bool selectable = true;
    bool hoverable = true;
};

struct Skin {
    std::vector<std::uint32_t> joints; ///< Nodes.
    std::vector<Mat4> inverse_binds;   ///< One for each joint.
};

struct Channel {
    enum class Path {
        translation,
        rotation,
        scale,
        morph_weights,
        morph_weight, ///< Of `morph_target` alone.
        visibility,   ///< Zero hides the node.
        alpha,        ///< Of the material's colour in `parts`, whatever their nodes.
    };
    enum class Interpolation { step, linear, cubic_spline };

    std::uint32_t node = 0;
    Path path = Path::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  ///< In seconds, ascending.
    std::vector<double> values; ///< Laid out as in glTF.
    std::uint32_t morph_target = 0;
    std::vector<std::uint32_t> parts;
};

/// A node at one moment.
struct NodePose {
    Mat4 world;
    std::optional<bool> visible; ///< Left out for a node that is never hidden.
    std::vector<float> morph_weights;
};

/// Gives every node at a time, in seconds, for a format whose motion is more than channels can say.
using Evaluator = std::function<std::vector<NodePose>(double time)>;

struct Clip {
    std::string name;
    std::vector<Channel> channels;
    /// If set, it stands for `channels` from `start` to `end`.
    Evaluator evaluator;
    double start = 0;
    double end = 0;
};

/// How a morph target follows one of its node's morph weights. As that weight passes the `stops`, which ascend, the
/// target is whole at its own and absent at the others. Beyond them it goes on in a straight line.
struct MorphDriver {
    std::uint32_t weight = 0;
    std::vector<double> stops{0, 1};
    std::size_t own_stop = 1;
};

inline constexpr Axes z_up_axes{.up = {0, 0, 1}, .front = {0, -1, 0}, .stated = true};
inline constexpr Axes direct3d_axes{.front = {0, 0, -1}, .left_handed = true, .stated = true};

struct Document {
    std::vector<Part> parts;
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<std::string> warnings;
    std::vector<NodePose> rest; ///< If not empty, it stands for the nodes' own transforms, visibility and weights.
    /// By part, one for each morph target. In other parts, each target takes the node's weight of the same number.
    std::map<std::uint32_t, std::vector<MorphDriver>> morph_drivers;
    Axes axes;
};

} // namespace pickray::io::detail

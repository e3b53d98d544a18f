#pragma once

#include <pickray/matrix.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace pickray {

/// Names an object of one scene. Other scenes refuse it. So does its own once it is removed, and it never names
/// another. The default names nothing. Ids ascend in the order of adding until an object is removed.
struct ObjectId {
    std::uint64_t value = 0; ///< Opaque.

    constexpr explicit operator bool() const { return value != 0; }
    friend constexpr auto operator<=>(const ObjectId&, const ObjectId&) = default; // NOLINT(modernize-use-nullptr)
};

/// Which side of an object's surfaces is not drawn. A triangle's front is the side that (v1 - v0) x (v2 - v0) points
/// to in mesh space, under a mirroring transform too. A shape's front is its outside.
enum class Cull { none, back, front };

/// How an object is drawn, beyond where it is. A query in world space has no camera: it does not hit billboards or
/// pixel-sized objects, and the other members do not count.
struct DrawStyle {
    /// Drawn over every lower overlay, whatever the depth. Hits rank by it first, from the highest.
    int overlay = 0;
    /// It ranks, hides and is hidden as if it were this much nearer, in world units. Hits keep their true distance.
    double depth_bias = 0;
    /// In cursor units: points are discs of this diameter, and lines are strokes of this width with round ends. A plain
    /// pick then hits them, at their place nearest to the cursor, and they hide what is behind.
    double width = 0;
    /// About its origin, it turns with the camera: after the transform's own rotation and scale, x runs to the right of
    /// the screen, y up, and z to the viewer.
    bool billboard = false;
    /// About its origin, it is scaled so that one unit is one cursor unit at the origin's depth.
    bool pixel_sized = false;

    friend constexpr bool operator==(const DrawStyle&, const DrawStyle&) = default;
};

struct ObjectDesc {
    Mat4 transform{}; ///< To world space. Any affine matrix: it may mirror, shear or flatten.
    std::uint64_t user_data = 0;
    std::uint64_t layers = 1; ///< A query sees the object if its filter has any of these bits.
    Cull cull = Cull::none;
    bool visible = true;
    DrawStyle style{};
};

/// How an object stands at one moment: the arguments of `set_transform`, `set_pose` and `set_morph_weights`, and more.
struct Placement {
    Mat4 transform{};
    std::vector<Mat4> palette{};        ///< Empty leaves the pose as it is.
    std::vector<float> morph_weights{}; ///< Empty leaves the weights as they are.
    std::optional<bool> visible{};      ///< Left out, it stays as it is.
    /// Stands for the `factor` of each of the mesh's cut-outs, in this one instance, until `reset_pose`. It must be
    /// finite. Triangles outside the cut-outs stay solid. Left out, it stays as it is.
    std::optional<double> alpha_factor{};
};

} // namespace pickray

template <> struct std::hash<pickray::ObjectId> {
    std::size_t operator()(pickray::ObjectId id) const noexcept { return std::hash<std::uint64_t>{}(id.value); }
};

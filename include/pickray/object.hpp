#pragma once

#include <pickray/matrix.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace pickray {

/// Names an object of one scene. After the object is removed its id is refused, and never names another.
/// The default names nothing. Ids ascend in the order of adding until an object is removed.
struct ObjectId {
    std::uint64_t value = 0; ///< Opaque.

    constexpr explicit operator bool() const { return value != 0; }
    friend constexpr auto operator<=>(const ObjectId&, const ObjectId&) = default; // NOLINT(modernize-use-nullptr)
};

/// Which side of an object's surfaces is not drawn. A triangle's front is the side that (v1 - v0) x (v2 - v0) points
/// to in mesh space, under a mirroring transform too. A shape's front is its outside.
enum class Cull { none, back, front };

struct ObjectDesc {
    Mat4 transform; ///< To world space. Any affine matrix: it may mirror, shear or flatten.
    std::uint64_t user_data = 0;
    std::uint64_t layers = 1; ///< A query sees the object if its filter has any of these bits.
    Cull cull = Cull::none;
    bool visible = true;
};

/// How an object stands at one moment: the arguments of `set_transform`, `set_pose` and `set_morph_weights`, and more.
struct Placement {
    Mat4 transform;
    std::vector<Mat4> palette;        ///< Empty leaves the pose as it is.
    std::vector<float> morph_weights; ///< Empty leaves the weights as they are.
    std::optional<bool> visible;      ///< Left out, it stays as it is.
    /// Stands for the `factor` of each of the mesh's cut-outs, in this one instance, until `reset_pose`. It must be
    /// finite. Triangles outside the cut-outs stay solid. Left out, it stays as it is.
    std::optional<double> alpha_factor;
};

} // namespace pickray

template <> struct std::hash<pickray::ObjectId> {
    std::size_t operator()(pickray::ObjectId id) const noexcept { return std::hash<std::uint64_t>{}(id.value); }
};

#pragma once

#include <pickray/matrix.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <optional>

namespace pickray::app {

/// What the user has done to a node's transform. It is kept apart from what the file says, so that it holds under every
/// animation. Where the file puts the node at `t` in its parent, with axes `M`, it then stands at `t + translation`
/// with the axes `rotation * M * shear * scale`.
struct Adjustment {
    Vec3 translation;                           ///< In the parent's space.
    std::array<double, 4> rotation{0, 0, 0, 1}; ///< About the node's origin, in the parent's space: x, y, z, w.
    Vec3 scale{1, 1, 1};                        ///< Along the node's own axes. None is zero.
    Vec3 shear;                                 ///< How much x gains by y, x by z, and y by z.

    friend bool operator==(const Adjustment&, const Adjustment&) = default;
};

/// A node's transform in its parent's space, as an inspector shows it. Shear is left out.
struct TransformNumbers {
    Vec3 position;
    Vec3 rotation; ///< In degrees: about the parent's x, then its y, then its z.
    Vec3 scale{1, 1, 1};

    friend bool operator==(const TransformNumbers&, const TransformNumbers&) = default;
};

/// Where the file puts a node and its parent, in the model's space.
struct Frames {
    Mat4 parent;
    Mat4 node;
};

/// Whether its numbers are finite, and neither its rotation nor a scale is zero.
[[nodiscard]] bool is_sound(const Adjustment& adjustment);

/// The transform of the model's space that takes the node, and all below it, to where `adjustment` puts it. What cannot
/// be said in a space that the file flattens is left out.
[[nodiscard]] Mat4 displacement(const Frames& frames, const Adjustment& adjustment);

/// Of a node whose parent is flattened, the file's part is taken to be the identity.
[[nodiscard]] TransformNumbers numbers_of(const Frames& frames, const Adjustment& adjustment);

/// `adjustment`, changed to give `numbers`. An axis that the file flattens stays flat.
[[nodiscard]] Adjustment with_numbers(const Frames& frames, Adjustment adjustment, const TransformNumbers& numbers);

/// `adjustment`, changed so that the node's transform to world space becomes `change` times what it was. `to_world` is
/// the displacement of all above the node. Nothing if the parent is flattened.
[[nodiscard]] std::optional<Adjustment> with_change(const Frames& frames, const Mat4& to_world, Adjustment adjustment,
                                                    const Mat4& change);

} // namespace pickray::app

#pragma once

#include <pickray/gizmo.hpp>
#include <pickray/scene.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace pickray::detail {

// Lengths are in the gizmo's own space, where an arrow is 1 long.
inline constexpr double axis_ring_radius = 0.9;
inline constexpr double view_ring_radius = 1.1;
inline constexpr std::uint32_t ring_segments = 96;

/// One piece of a handle. The same numbers are drawn and picked.
struct HandlePart {
    enum class Kind {
        shaft, ///< One line.
        ring,  ///< Lines, of which those on the far side do not show.
        solid, ///< Convex, with outward triangles, and lines on its edges.
        pane,  ///< See-through, with lines round it.
    };

    GizmoHandle handle = GizmoHandle::none;
    Kind kind = Kind::shaft;
    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint32_t, 2>> lines;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    DrawStyle style; ///< As it is drawn. In the scene, lines are wider by `Handles::margin` on each side.

    [[nodiscard]] Vec3 center() const;
};

/// The handles of one mode, at the origin. An object's `user_data` is the number of its part.
struct Handles {
    GizmoOptions options; ///< Of these, the steps do not count.
    std::vector<HandlePart> parts;
    Scene scene;

    /// In cursor units: how far beside a handle a pick learns of it.
    [[nodiscard]] double margin() const { return std::max(options.tolerance, options.size / 10); }

    static Result<std::shared_ptr<const Handles>> create(const GizmoOptions& options);
};

constexpr bool is_axis(GizmoHandle handle) { return handle >= GizmoHandle::x && handle <= GizmoHandle::z; }
constexpr bool is_plane(GizmoHandle handle) { return handle >= GizmoHandle::yz && handle <= GizmoHandle::xy; }

/// The number of an axis's handle, or of the axis at right angles to a plane's.
constexpr std::size_t axis_of(GizmoHandle handle) { return (static_cast<std::size_t>(handle) - 1) % 3; }

/// Whether `handle` moves or scales along `axis`.
constexpr bool acts_along(GizmoHandle handle, std::size_t axis) {
    return handle == GizmoHandle::view || (axis_of(handle) == axis) == is_axis(handle);
}

/// `axis` counts round, so that 3 is x again.
constexpr Vec3 basis_vector(std::size_t axis) {
    Vec3 vector;
    vector[axis % 3] = 1;
    return vector;
}

} // namespace pickray::detail

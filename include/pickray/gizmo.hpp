#pragma once

#include <pickray/camera.hpp>
#include <pickray/export.hpp>
#include <pickray/filter.hpp>
#include <pickray/hit.hpp>
#include <pickray/matrix.hpp>
#include <pickray/object.hpp>
#include <pickray/result.hpp>
#include <pickray/tolerance.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace pickray {

class Scene;

namespace detail {
struct GizmoState;
} // namespace detail

enum class GizmoMode { translate, rotate, scale };

enum class GizmoHandle {
    none,
    x, ///< The arrow or the scale handle along this axis, or the ring about it.
    y,
    z,
    yz, ///< The square that moves in this plane.
    zx,
    xy,
    view, ///< Moves in the plane of the screen, turns about the line of sight, or scales all axes alike.
};

/// The enumerator's name, such as "rotate" or "xy".
[[nodiscard]] PICKRAY_API const char* to_string(GizmoMode mode);
[[nodiscard]] PICKRAY_API const char* to_string(GizmoHandle handle);

struct GizmoOptions {
    GizmoMode mode = GizmoMode::translate;
    bool local = false;    ///< The target's own axes, made perpendicular, in place of the world's.
    double size = 100;     ///< An arrow's length, in cursor units.
    double line_width = 3; ///< In cursor units.
    double tolerance = 6;  ///< How far beside a handle the cursor still takes it, in cursor units.

    // Zero is no steps. They count from the start of the drag.
    double translate_step = 0; ///< In world units, along each of the gizmo's axes.
    double rotate_step = 0;    ///< In radians.
    double scale_step = 0;     ///< The factor is 1 plus a multiple of it.

    friend constexpr bool operator==(const GizmoOptions&, const GizmoOptions&) = default;
};

/// All that a drag has done since it began.
struct GizmoChange {
    /// In world space: each selected object's transform is now this times the one that it had when the drag began.
    Mat4 transform;
    Vec3 offset;                ///< Of a move, in world space.
    Vec3 axis;                  ///< Of a turn, in world space and of unit length; otherwise zero.
    double angle = 0;           ///< Of a turn, in radians. It may be several revolutions.
    Vec3 factors{1, 1, 1};      ///< Of a scale, along the gizmo's axes.
    std::optional<Hit> snapped; ///< What a move has snapped to.
};

/// A line with round ends, or a triangle. Draw it blended, over the scene, with no depth test, depth clip or culling.
struct GizmoPrimitive {
    std::uint32_t vertex_count = 0;         ///< 2 or 3.
    std::array<Vec3, 3> positions{};        ///< In world space.
    std::array<Vec2, 3> cursors{};          ///< The same places on the screen, for drawing in two dimensions.
    double width = 0;                       ///< Of a line, in cursor units.
    std::array<float, 4> color{};           ///< Suggested: sRGB and straight alpha, with shading, fading and highlight.
    GizmoHandle handle = GizmoHandle::none; ///< `none` for guides, which cannot be taken.
    bool highlighted = false;               ///< Its handle is hovered or dragged.
};

/// Handles that move, turn or scale a selection. It keeps no camera, so viewports can share one.
///
/// Any number of threads may make `const` calls at once. A moved-from gizmo is as a new one.
class PICKRAY_API Gizmo {
public:
    /// With no target, it has nothing to draw or take.
    Gizmo();
    ~Gizmo();
    Gizmo(Gizmo&& other) noexcept;
    Gizmo& operator=(Gizmo&& other) noexcept;
    Gizmo(const Gizmo&) = delete;
    Gizmo& operator=(const Gizmo&) = delete;

    /// During a drag, steps count from the next `drag`, and the rest from its end. Refuses numbers that are negative or
    /// not finite, and a `size` or `line_width` of zero.
    Result<> set_options(const GizmoOptions& options);
    [[nodiscard]] GizmoOptions options() const;

    /// Puts it at the origin of an affine `transform` to world space, which may mirror, shear or flatten. A drag keeps
    /// the target that it began with, so this may be called every frame.
    Result<> set_target(const Mat4& transform);
    /// Hides it, and cancels any drag.
    void clear_target();
    [[nodiscard]] std::optional<Mat4> target() const;

    /// The handle drawn under `cursor`, or else the nearest within the tolerance.
    [[nodiscard]] GizmoHandle pick(const Camera& camera, Vec2 cursor) const;
    /// A cursor that takes `handle`, well clear of the others if it can be. Nothing if none of the handle shows.
    [[nodiscard]] std::optional<Vec2> cursor_on(const Camera& camera, GizmoHandle handle) const;
    /// What to draw, in order. `hovered` is highlighted; during a drag, the dragged handle is, and guides are added.
    [[nodiscard]] std::vector<GizmoPrimitive> draw(const Camera& camera, GizmoHandle hovered = GizmoHandle::none) const;

    /// Takes the handle at `cursor`, where the button went down. False if there is none, or a drag is under way.
    bool begin_drag(const Camera& camera, Vec2 cursor);
    /// Follows `cursor`, which may be outside the viewport. With no drag under way, the change is none.
    GizmoChange drag(const Camera& camera, Vec2 cursor);
    /// The same, but a move takes the gizmo's origin as near as its handle allows to what `scene.snap` finds at
    /// `cursor`, if anything. The objects that are `moving` neither attract nor hide.
    GizmoChange drag(const Camera& camera, Vec2 cursor, const Scene& scene, std::span<const ObjectId> moving,
                     const SnapOptions& snap = {}, const Filter& filter = {});
    /// Ends the drag, applies its change to the target, and returns that change.
    GizmoChange end_drag();
    /// Ends the drag, and puts the target back where it began. Put your objects back too.
    void cancel_drag();
    /// `none` unless a drag is under way.
    [[nodiscard]] GizmoHandle dragged() const;

private:
    std::unique_ptr<detail::GizmoState> state_;
};

} // namespace pickray

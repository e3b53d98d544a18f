#pragma once

#include "gizmo/handles.hpp"
#include "math/affine.hpp"
#include "pointer/dragging.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace pickray::detail {

/// From the gizmo's space to the world's, for a target. Its axes are perpendicular and of unit length, and may mirror.
Affine gizmo_frame(const Mat4& target, bool local);

/// A place on a handle.
struct HandleHit {
    GizmoHandle handle = GizmoHandle::none;
    Vec3 position; ///< In the frame's space.
};

/// Handles as one camera sees them. It alone says what shows and in what order, for drawing and for picking alike.
///
/// Points and directions are in the frame's space: world units, from the gizmo's origin and along its axes.
class GizmoView {
public:
    /// Nothing if the origin is not in front of the eye. `handles` must outlive it.
    static std::optional<GizmoView> of(const Handles& handles, const Affine& frame, const Camera& camera);

    [[nodiscard]] HandleHit pick(Vec2 cursor) const;
    [[nodiscard]] std::optional<Vec2> cursor_on(GizmoHandle handle) const;

    [[nodiscard]] const Handles& handles() const { return *handles_; }
    [[nodiscard]] const Affine& frame() const { return frame_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] const PivotView& origin() const { return origin_; }

    /// An arrow's length.
    [[nodiscard]] double size() const { return handles_->options.size * origin_.unit_length(); }
    /// Where `vertex` of a part is drawn.
    [[nodiscard]] Vec3 place(Vec3 vertex, bool billboard) const {
        return (billboard ? billboard_ : placement_).direction(vertex);
    }
    /// Negative for a point too near the eye to be drawn. It is linear.
    [[nodiscard]] double clearance(Vec3 point) const { return evaluate(clearance_, point); }

    /// The numbers of the parts, from the first drawn to the last.
    [[nodiscard]] const std::vector<std::size_t>& order() const { return order_; }
    /// Zero for a part that does not show.
    [[nodiscard]] double opacity(std::size_t part) const { return opacities_[part]; }
    /// Whether a line of a ring is on its near side.
    [[nodiscard]] bool shows(const HandlePart& ring, std::size_t line) const;

private:
    /// A primitive that shows near a cursor.
    struct Nearby {
        HandleHit hit;
        double gap = 0;           ///< From its drawn edge, in cursor units; zero on it.
        std::ptrdiff_t drawn = 0; ///< Its part's place in the order.
    };

    GizmoView(const Handles& handles, const Affine& frame, const Camera& camera, const PivotView& origin);

    [[nodiscard]] double opacity_of(const HandlePart& part) const;
    [[nodiscard]] std::vector<Nearby> near_to(Vec2 cursor) const;
    [[nodiscard]] HandleHit taken_of(const std::vector<Nearby>& nearby) const;
    [[nodiscard]] std::vector<Vec3> places_on(GizmoHandle handle) const;

    const Handles* handles_;
    Affine frame_;
    Camera camera_;
    PivotView origin_;
    Affine placement_;
    Affine billboard_;
    Plane clearance_;
    std::vector<double> opacities_;
    std::vector<std::size_t> order_;
};

} // namespace pickray::detail

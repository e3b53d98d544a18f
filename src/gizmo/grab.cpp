#include "gizmo/grab.hpp"

namespace pickray::detail {
namespace {

/// `linear`, which has no translation, as it acts about `pivot`.
Mat4 about_pivot(Mat4 linear, Vec3 pivot) {
    const Vec3 shift = pivot - transform_direction(linear, pivot);
    for (std::size_t i = 0; i < 3; ++i) linear(i, 3) = shift[i];
    return linear;
}

} // namespace

std::optional<Grab> Grab::at(const std::shared_ptr<const Handles>& handles, const Affine& frame, const Camera& camera,
                             Vec2 cursor) {
    const std::optional<GizmoView> view = GizmoView::of(*handles, frame, camera);
    if (!view) return std::nullopt;
    const HandleHit hit = view->pick(cursor);
    if (hit.handle == GizmoHandle::none) return std::nullopt;

    const bool of_view = hit.handle == GizmoHandle::view;
    const PivotView& origin = view->origin();
    Vec3 own_axis =
        of_view ? cross(normalize(origin.down), normalize(origin.right)) : basis_vector(axis_of(hit.handle));
    if (of_view && dot(own_axis, origin.to_viewer) < 0) own_axis = -own_axis;
    const Vec3 axis = normalize(frame.direction(own_axis));
    const Vec3 pivot = frame.offset;
    const double size = handles->options.size;

    const auto grab = [&](const auto& started) -> std::optional<Grab> {
        if (!started) return std::nullopt;
        const Vec3 outward = unit(frame.direction(hit.position)).value_or(Vec3{});
        const bool turns = handles->options.mode == GizmoMode::rotate;
        return Grab{handles, hit.handle, frame, *started, outward, {.axis = turns ? axis : Vec3{}}};
    };
    switch (handles->options.mode) {
    case GizmoMode::translate: break;
    case GizmoMode::rotate:
        return grab(RotateDrag::about_axis(camera, cursor, pivot, axis,
                                           size * (of_view ? view_ring_radius : axis_ring_radius)));
    case GizmoMode::scale:
        return grab(of_view ? ScaleDrag::uniform(camera, cursor, pivot, size)
                            : ScaleDrag::along_axis(camera, cursor, pivot, axis, size));
    }
    return grab(is_axis(hit.handle) ? Drag::along_axis(camera, cursor, pivot, axis)
                                    : Drag::on_plane(camera, cursor, pivot, axis));
}

void Grab::follow(const Camera& camera, Vec2 cursor, const GizmoOptions& options) {
    if (auto* slide = std::get_if<Drag>(&drag)) {
        move_by(slide->update(camera, cursor), options.translate_step);
    } else if (auto* turn = std::get_if<RotateDrag>(&drag)) {
        *turn->set_step(options.rotate_step);
        change.angle = turn->update(camera, cursor);
        change.transform = about_pivot(rotation(change.axis, change.angle), frame.offset);
    } else if (auto* stretch = std::get_if<ScaleDrag>(&drag)) {
        *stretch->set_step(options.scale_step);
        const double factor = stretch->update(camera, cursor);
        for (std::size_t i = 0; i < 3; ++i) change.factors[i] = acts_along(handle, i) ? factor : 1;

        Affine linear = Affine::from(scaling(change.factors));
        if (is_axis(handle)) {
            const Vec3 axis = frame.direction(basis_vector(axis_of(handle)));
            for (std::size_t i = 0; i < 3; ++i) linear.rows[i] = basis_vector(i) + axis * (axis[i] * (factor - 1));
        }
        change.transform = about_pivot(linear.matrix(), frame.offset);
    }
}

void Grab::move_by(Vec3 offset, double step) {
    Vec3 along = frame.pull_back(offset);
    for (std::size_t i = 0; i < 3; ++i) along[i] = acts_along(handle, i) ? stepped(along[i], step) : 0;
    const Vec3 allowed = frame.direction(along);
    change = {.transform = translation(allowed), .offset = allowed};
}

} // namespace pickray::detail

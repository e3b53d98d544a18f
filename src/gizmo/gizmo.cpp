#include <pickray/gizmo.hpp>

#include "gizmo/drawing.hpp"
#include "gizmo/grab.hpp"
#include "gizmo/view.hpp"
#include "math/errors.hpp"
#include "simd/masked_traps.hpp"

#include <algorithm>
#include <utility>

namespace pickray {
namespace detail {

struct GizmoState {
    GizmoOptions options;
    std::shared_ptr<const Handles> handles;
    std::optional<Mat4> target; ///< During a drag, as it was at the start.
    std::optional<Grab> grab;

    [[nodiscard]] std::optional<Mat4> current_target() const {
        return target && grab ? grab->change.transform * *target : target;
    }

    [[nodiscard]] std::optional<GizmoView> view(const Camera& camera) const {
        const std::optional<Mat4> now = current_target();
        if (!now) return std::nullopt;
        const Handles& shown = grab ? *grab->handles : *handles;
        return GizmoView::of(shown, gizmo_frame(*now, shown.options.local), camera);
    }
};

} // namespace detail

namespace {

Result<> check_gizmo_options(const GizmoOptions& options) {
    if (Result<> valid = detail::check_enumerator(options.mode, GizmoMode::scale, "mode", "GizmoMode"); !valid) {
        return valid;
    }
    if (Result<> valid = detail::check_positive(options.size, "size"); !valid) return valid;
    if (Result<> valid = detail::check_positive(options.line_width, "line_width"); !valid) return valid;
    for (const auto& [value, name] :
         {std::pair{options.tolerance, "tolerance"}, std::pair{options.translate_step, "translate_step"},
          std::pair{options.rotate_step, "rotate_step"}, std::pair{options.scale_step, "scale_step"}}) {
        if (Result<> valid = detail::check_not_negative(value, name); !valid) return valid;
    }
    return {};
}

GizmoOptions without_steps(GizmoOptions options) {
    options.translate_step = options.rotate_step = options.scale_step = 0;
    return options;
}

} // namespace

const char* to_string(GizmoMode mode) {
    switch (mode) {
    case GizmoMode::translate: return "translate";
    case GizmoMode::rotate: return "rotate";
    case GizmoMode::scale: return "scale";
    }
    return "unknown";
}

const char* to_string(GizmoHandle handle) {
    switch (handle) {
    case GizmoHandle::none: return "none";
    case GizmoHandle::x: return "x";
    case GizmoHandle::y: return "y";
    case GizmoHandle::z: return "z";
    case GizmoHandle::yz: return "yz";
    case GizmoHandle::zx: return "zx";
    case GizmoHandle::xy: return "xy";
    case GizmoHandle::view: return "view";
    }
    return "unknown";
}

Gizmo::Gizmo() = default;
Gizmo::~Gizmo() = default;
Gizmo::Gizmo(Gizmo&& other) noexcept = default;
Gizmo& Gizmo::operator=(Gizmo&& other) noexcept = default;

Result<> Gizmo::set_options(const GizmoOptions& options) {
    const detail::MaskedTraps masked;
    if (Result<> valid = check_gizmo_options(options); !valid) return valid;
    if (!state_ || state_->handles->options != without_steps(options)) {
        Result<std::shared_ptr<const detail::Handles>> handles = detail::Handles::create(without_steps(options));
        if (!handles) return handles.error();
        if (!state_) state_ = std::make_unique<detail::GizmoState>();
        state_->handles = std::move(*handles);
    }
    state_->options = options;
    return {};
}

GizmoOptions Gizmo::options() const { return state_ ? state_->options : GizmoOptions{}; }

Result<> Gizmo::set_target(const Mat4& transform) {
    if (Result<> valid = detail::check_affine(transform, "transform"); !valid) return valid;
    if (!state_) *set_options({});
    if (!state_->grab) state_->target = transform;
    return {};
}

void Gizmo::clear_target() {
    cancel_drag();
    if (state_) state_->target.reset();
}

std::optional<Mat4> Gizmo::target() const { return state_ ? state_->current_target() : std::nullopt; }

GizmoHandle Gizmo::pick(const Camera& camera, Vec2 cursor) const {
    const detail::MaskedTraps masked;
    const std::optional<detail::GizmoView> view = state_ ? state_->view(camera) : std::nullopt;
    return view ? view->pick(cursor).handle : GizmoHandle::none;
}

std::optional<Vec2> Gizmo::cursor_on(const Camera& camera, GizmoHandle handle) const {
    const detail::MaskedTraps masked;
    const std::optional<detail::GizmoView> view = state_ ? state_->view(camera) : std::nullopt;
    return view ? view->cursor_on(handle) : std::nullopt;
}

std::vector<GizmoPrimitive> Gizmo::draw(const Camera& camera, GizmoHandle hovered) const {
    const detail::MaskedTraps masked;
    if (!state_) return {};
    if (state_->grab) return detail::draw_grabbed(*state_->grab, camera, state_->options.rotate_step);
    const std::optional<detail::GizmoView> view = state_->view(camera);
    return view ? detail::draw_at_rest(*view, hovered) : std::vector<GizmoPrimitive>{};
}

bool Gizmo::begin_drag(const Camera& camera, Vec2 cursor) {
    const detail::MaskedTraps masked;
    if (!state_ || !state_->target || state_->grab) return false;
    const detail::Affine frame = detail::gizmo_frame(*state_->target, state_->options.local);
    state_->grab = detail::Grab::at(state_->handles, frame, camera, cursor);
    return state_->grab.has_value();
}

GizmoChange Gizmo::drag(const Camera& camera, Vec2 cursor) {
    const detail::MaskedTraps masked;
    if (!state_ || !state_->grab) return {};
    state_->grab->follow(camera, cursor, state_->options);
    return state_->grab->change;
}

GizmoChange Gizmo::drag(const Camera& camera, Vec2 cursor, const Scene& scene, std::span<const ObjectId> moving,
                        const SnapOptions& snap, const Filter& filter) {
    const detail::MaskedTraps masked;
    if (!state_ || !state_->grab || state_->grab->handles->options.mode != GizmoMode::translate) {
        return drag(camera, cursor);
    }
    std::vector<ObjectId> sorted(moving.begin(), moving.end());
    std::sort(sorted.begin(), sorted.end());
    const auto stays = [&sorted](ObjectId id) { return !std::binary_search(sorted.begin(), sorted.end(), id); };

    Filter others = filter;
    others.accept_object = [&](ObjectId id, std::uint64_t user_data) {
        return stays(id) && (!filter.accept_object || filter.accept_object(id, user_data));
    };
    if (filter.occluder_layers != 0) { // What `accept_object` leaves out would still hide things.
        others.accept_hit = [&](const Hit& hit) {
            return stays(hit.object) && (!filter.accept_hit || filter.accept_hit(hit));
        };
    }
    const std::optional<Hit> hit = scene.snap(camera, cursor, snap, others);

    detail::Grab& grab = *state_->grab;
    grab.follow(camera, cursor, state_->options);
    if (hit) {
        grab.move_by(hit->position - grab.frame.offset, 0);
        grab.change.snapped = hit;
    }
    return grab.change;
}

GizmoChange Gizmo::end_drag() {
    if (!state_ || !state_->grab) return {};
    const GizmoChange change = state_->grab->change;
    state_->target = state_->current_target();
    state_->grab.reset();
    return change;
}

void Gizmo::cancel_drag() {
    if (state_) state_->grab.reset();
}

GizmoHandle Gizmo::dragged() const { return state_ && state_->grab ? state_->grab->handle : GizmoHandle::none; }

} // namespace pickray

#include "gizmo/view.hpp"

#include "view/screen.hpp"
#include "view/view_frame.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace pickray::detail {
namespace {

/// Nothing is drawn nearer to a perspective camera's eye than this share of the origin's depth.
constexpr double nearest_share = 0.1;

/// The sines of the angles from the line of sight at which a handle vanishes, and at which it is whole.
struct Fade {
    double gone = 0;
    double whole = 0;

    /// It starts above zero, so that whatever can be taken can be seen.
    [[nodiscard]] double opacity(double sine) const {
        return sine < gone ? 0 : std::min(1.0, 0.15 + 0.85 * (sine - gone) / (whole - gone));
    }
};
constexpr Fade axis_fade{0.12, 0.25};
constexpr Fade square_fade{0.15, 0.3};
constexpr Fade ring_fade{0.05, 0.15};

/// `camera` in the frame's space, with near and far planes that cut nothing off a gizmo `size` cursor units long. An
/// editor fits its own planes to the scene, which the gizmo may stick out of.
std::optional<Camera> camera_around(const Camera& camera, const Affine& frame, double size) {
    const std::optional<PivotView> origin = PivotView::of(camera, frame.offset);
    if (!origin) return std::nullopt;
    const Affine view = Affine::from(camera.view()) * frame;
    Mat4 projection = camera.projection();
    const auto row = [&](std::size_t i) {
        return Plane{{projection(i, 0), projection(i, 1), projection(i, 2)}, projection(i, 3)};
    };
    const double w = evaluate(row(3), view.offset);

    Plane depth{{}, w * nearest_share / 2}; // Reversed, with no far plane.
    if (row(3).normal == Vec3{}) {
        const DepthEnds ends = depth_ends(camera.depth_range());
        const Vec3 nearer = row(2).normal * (ends.at_near - ends.at_far);
        const double extent = size * (length(origin->right) + length(origin->down));
        depth.normal = nearer * (w / (4 * extent * length(view.pull_back(nearer))));
        depth.offset = w / 2 - dot(depth.normal, view.offset);
    }
    for (std::size_t i = 0; i < 3; ++i) projection(2, i) = depth.normal[i];
    projection(2, 3) = depth.offset;

    const Result<Camera> around =
        Camera::create(view.matrix(), projection, camera.viewport(), DepthRange::one_to_zero, camera.options());
    return around ? std::optional(*around) : std::nullopt;
}

} // namespace

Affine gizmo_frame(const Mat4& target, bool local) {
    const Affine transform = Affine::from(target);
    if (!local) return Affine::moving_by(transform.offset);

    // Gram and Schmidt's process, which keeps x as it is and a mirror a mirror. It leaves a flattened axis zero.
    std::array<Vec3, 3> axes{};
    const auto rest_of = [&axes](Vec3 v) {
        for (const Vec3& axis : axes) v = v - axis * dot(v, axis);
        return v;
    };
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 rest = rest_of(unit(transform.direction(basis_vector(i))).value_or(Vec3{}));
        // The limit is above the rounding of a matrix of floats. A second pass takes out what the first left.
        if (length(rest) > 1e-5) axes[i] = normalize(rest_of(rest));
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (axes[i] != Vec3{}) continue;
        Vec3 filler = cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        for (std::size_t j = i; length(filler) < 0.5; ++j) filler = rest_of(basis_vector(j));
        axes[i] = normalize(filler);
    }
    const auto [x, y, z] = axes;
    return {{Vec3{x.x, y.x, z.x}, Vec3{x.y, y.y, z.y}, Vec3{x.z, y.z, z.z}}, transform.offset};
}

std::optional<GizmoView> GizmoView::of(const Handles& handles, const Affine& frame, const Camera& camera) {
    const std::optional<Camera> around = camera_around(camera, frame, handles.options.size);
    const std::optional<PivotView> origin = around ? PivotView::of(*around, {}) : std::nullopt;
    if (!around || !origin) return std::nullopt;
    return GizmoView(handles, frame, *around, *origin);
}

GizmoView::GizmoView(const Handles& handles, const Affine& frame, const Camera& camera, const PivotView& origin)
    : handles_(&handles), frame_(frame), camera_(camera), origin_(origin), order_(handles.parts.size()) {
    const ViewFrame screen(camera);
    const Affine sized = Affine::from(scaling(Vec3{1, 1, 1} * handles.options.size));
    // There is a placement, since the origin is in front of the eye.
    placement_ = screen.place(sized, {.pixel_sized = true}).value_or(Affine{});
    billboard_ = screen.place(sized, {.billboard = true, .pixel_sized = true}).value_or(Affine{});
    clearance_ = {screen.screen.w.normal, screen.screen.w.offset * (1 - nearest_share)};
    for (const HandlePart& part : handles.parts) opacities_.push_back(opacity_of(part));

    const auto rank = [&](std::size_t i) {
        const HandlePart& part = handles.parts[i];
        return std::tuple(part.style.overlay, dot(part.center(), origin.to_viewer), i);
    };
    std::iota(order_.begin(), order_.end(), std::size_t{0});
    std::sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
}

double GizmoView::opacity_of(const HandlePart& part) const {
    const bool ring = part.kind == HandlePart::Kind::ring;
    const auto too_near = [&](Vec3 vertex) { return clearance(place(vertex, part.style.billboard)) < 0; };
    if (!ring && std::any_of(part.vertices.begin(), part.vertices.end(), too_near)) return 0;
    if (part.handle == GizmoHandle::view) return 1;

    const Vec3 axis = basis_vector(axis_of(part.handle));
    const double facing = std::abs(dot(axis, origin_.to_viewer));
    if (ring) return ring_fade.opacity(facing);
    if (is_plane(part.handle)) return square_fade.opacity(facing);
    return axis_fade.opacity(length(cross(axis, origin_.to_viewer)));
}

bool GizmoView::shows(const HandlePart& ring, std::size_t line) const {
    if (ring.style.billboard) return true;
    // More than half as it turns to the viewer, so that one that nearly faces the viewer is whole.
    const double beyond = 0.03 + 0.12 * std::pow(origin_.to_viewer[axis_of(ring.handle)], 8);
    return std::all_of(ring.lines[line].begin(), ring.lines[line].end(), [&](std::uint32_t end) {
        const Vec3 vertex = ring.vertices[end];
        return dot(vertex, origin_.to_viewer) >= -beyond * axis_ring_radius && clearance(place(vertex, false)) >= 0;
    });
}

std::vector<GizmoView::Nearby> GizmoView::near_to(Vec2 cursor) const {
    std::vector<Nearby> nearby;
    for (const Hit& hit : handles_->scene.pick_all(camera_, cursor)) {
        const auto number = static_cast<std::size_t>(hit.user_data);
        const HandlePart& part = handles_->parts[number];
        if (opacity(number) == 0 || (part.kind == HandlePart::Kind::ring && !shows(part, hit.primitive))) continue;
        nearby.push_back({{part.handle, hit.position},
                          std::max(0.0, hit.pixel_distance - part.style.width / 2),
                          std::find(order_.begin(), order_.end(), number) - order_.begin()});
    }
    return nearby;
}

HandleHit GizmoView::taken_of(const std::vector<Nearby>& nearby) const {
    // The caller draws with no depth test, so it is the order that says what is on top.
    const auto best = std::min_element(nearby.begin(), nearby.end(), [](const Nearby& a, const Nearby& b) {
        return std::tuple(a.gap, -a.drawn) < std::tuple(b.gap, -b.drawn);
    });
    return best != nearby.end() && best->gap <= handles_->options.tolerance ? best->hit : HandleHit{};
}

HandleHit GizmoView::pick(Vec2 cursor) const { return taken_of(near_to(cursor)); }

/// Those that a person would reach for come first.
std::vector<Vec3> GizmoView::places_on(GizmoHandle handle) const {
    std::vector<Vec3> middles;
    std::vector<Vec3> places;
    for (const std::size_t number : order_) {
        const HandlePart& part = handles_->parts[number];
        if (part.handle != handle || opacity(number) == 0) continue;
        const bool ring = part.kind == HandlePart::Kind::ring;
        if (!part.triangles.empty()) middles.push_back(place(part.center(), part.style.billboard));

        const int count = part.lines.size() > 12 ? 1 : 8;
        for (std::size_t line = 0; line < part.lines.size(); ++line) {
            if (ring && !shows(part, line)) continue;
            const Vec3 a = part.vertices[part.lines[line][0]];
            const Vec3 b = part.vertices[part.lines[line][1]];
            for (int i = 0; i < count; ++i) {
                places.push_back(place(a + (b - a) * ((i + 0.5) / count), part.style.billboard));
            }
        }
    }
    std::sort(places.begin(), places.end(),
              [this](Vec3 a, Vec3 b) { return dot(a, origin_.to_viewer) > dot(b, origin_.to_viewer); });
    places.insert(places.begin(), middles.begin(), middles.end());
    return places;
}

std::optional<Vec2> GizmoView::cursor_on(GizmoHandle handle) const {
    const double ample = handles_->margin();
    const Rect viewport = Projection::of(camera_).viewport;
    std::optional<Vec2> best;
    double most_room = -1;
    for (const Vec3& point : places_on(handle)) {
        const std::optional<Vec2> cursor = camera_.cursor_at(point);
        if (!cursor) continue;
        const std::vector<Nearby> nearby = near_to(*cursor);
        if (taken_of(nearby).handle != handle) continue;

        const Vec2 before = *cursor - viewport.lower;
        const Vec2 after = viewport.upper - *cursor;
        double room = std::min({ample, before.x, before.y, after.x, after.y});
        for (const Nearby& other : nearby) {
            if (other.hit.handle != handle) room = std::min(room, other.gap);
        }
        if (room == ample) return cursor;
        if (room > most_room) std::tie(best, most_room) = std::tuple(cursor, room);
    }
    return best;
}

} // namespace pickray::detail

#include "gizmo/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <utility>

namespace pickray::detail {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr std::array<Vec3, 3> axis_colors{{{0.96, 0.26, 0.33}, {0.49, 0.80, 0.16}, {0.22, 0.54, 0.98}}};
constexpr Vec3 neutral_color{0.88, 0.89, 0.92};
constexpr Vec3 highlight_color{1.0, 0.83, 0.2};

struct Ink {
    Vec3 color;
    double alpha = 1;
    double width = 0;
    GizmoHandle handle = GizmoHandle::none;
    bool highlighted = false;
};

/// Collects primitives that are given in the frame's space.
class Sketch {
public:
    explicit Sketch(const GizmoView& view) : view_(view) {}

    std::vector<GizmoPrimitive> take() { return std::move(primitives_); }

    [[nodiscard]] Ink guide_ink(Vec3 color, double alpha) const {
        return {color, alpha, view_.handles().options.line_width / 2};
    }

    /// Leaves out what reaches too near the eye.
    void add(std::initializer_list<Vec3> corners, const Ink& ink) {
        GizmoPrimitive primitive{.width = corners.size() == 2 ? ink.width : 0,
                                 .color = {static_cast<float>(ink.color.x), static_cast<float>(ink.color.y),
                                           static_cast<float>(ink.color.z), static_cast<float>(ink.alpha)},
                                 .handle = ink.handle,
                                 .highlighted = ink.highlighted};
        for (const Vec3& corner : corners) {
            const std::optional<Vec2> cursor = view_.camera().cursor_at(corner);
            if (!cursor || view_.clearance(corner) < 0) return;
            primitive.positions[primitive.vertex_count] = view_.frame().point(corner);
            primitive.cursors[primitive.vertex_count++] = *cursor;
        }
        primitives_.push_back(primitive);
    }

    /// A line from the origin, cut short where it would come too near the eye.
    void ray(Vec3 end, const Ink& ink) {
        const double start = view_.clearance({});
        const double finish = view_.clearance(end);
        add({{}, finish < 0 ? end * (0.99 * start / (start - finish)) : end}, ink);
    }

    /// A circle on the screen about `center`, with a radius in arrow lengths.
    void circle(Vec3 center, double radius, std::uint32_t segments, const Ink& ink) {
        const std::optional<PivotView> there = PivotView::of(view_.camera(), center);
        if (!there) return;
        const auto at = [&](std::uint32_t i) {
            const double angle = full_turn * i / segments;
            return center + (there->right * std::cos(angle) + there->down * std::sin(angle)) *
                                (radius * view_.handles().options.size);
        };
        for (std::uint32_t i = 0; i < segments; ++i) add({at(i), at(i + 1)}, ink);
    }

    /// A part of a handle. One that is `held` is whole, whichever way it is seen. `stretch` lengthens its axis.
    void part(std::size_t number, bool highlighted, bool held = false, double stretch = 1) {
        const HandlePart& part = view_.handles().parts[number];
        const Vec3 own_color = part.handle == GizmoHandle::view ? neutral_color : axis_colors[axis_of(part.handle)];
        const Ink ink{highlighted ? highlight_color : own_color, held ? 1 : view_.opacity(number), part.style.width,
                      part.handle, highlighted};
        if (ink.alpha == 0) return;

        std::vector<Vec3> points;
        points.reserve(part.vertices.size());
        const Vec3 center = part.center();
        for (const Vec3& vertex : part.vertices) {
            const bool rigid = part.kind != HandlePart::Kind::shaft;
            points.push_back(
                view_.place(rigid ? vertex + center * (stretch - 1) : vertex * stretch, part.style.billboard));
        }
        if (part.kind == HandlePart::Kind::solid) return solid(part, points, ink);

        Ink fill = ink;
        fill.alpha *= (part.handle == GizmoHandle::view ? 0.25 : 0.45) + (highlighted ? 0.2 : 0);
        for (const auto& [a, b, c] : part.triangles) add({points[a], points[b], points[c]}, fill);
        for (std::size_t line = 0; line < part.lines.size(); ++line) {
            if (part.kind == HandlePart::Kind::ring && !held && !view_.shows(part, line)) continue;
            add({points[part.lines[line][0]], points[part.lines[line][1]]}, ink);
        }
    }

private:
    /// The front faces, lit from the viewer's upper left, over their outline.
    void solid(const HandlePart& part, const std::vector<Vec3>& points, const Ink& ink) {
        const PivotView& origin = view_.origin();

        const Vec3 light = normalize(origin.to_viewer - normalize(origin.down) * 0.8 - normalize(origin.right) * 0.4);

        std::vector<std::pair<std::array<std::uint32_t, 3>, Ink>> faces;
        for (const std::array<std::uint32_t, 3>& triangle : part.triangles) {
            const Vec3 a = points[triangle[0]];
            const Vec3 normal = unit(cross(points[triangle[1]] - a, points[triangle[2]] - a)).value_or(Vec3{});
            const std::optional<Vec2> cursor = view_.camera().cursor_at(a);
            if (!cursor || dot(normal, view_.camera().ray_at(*cursor).direction) >= 0) continue;
            Ink lit = ink;
            lit.color = ink.color * (0.76 + 0.24 * dot(normal, light));
            faces.emplace_back(triangle, lit);
        }
        for (const std::array<std::uint32_t, 2>& line : part.lines) {
            const auto beside = [&line](const auto& face) {
                const auto& corners = face.first;
                return std::count(corners.begin(), corners.end(), line[0]) > 0 &&
                       std::count(corners.begin(), corners.end(), line[1]) > 0;
            };
            if (std::count_if(faces.begin(), faces.end(), beside) != 1) continue;
            add({points[line[0]], points[line[1]]}, std::find_if(faces.begin(), faces.end(), beside)->second);
        }
        for (const auto& [corners, lit] : faces) add({points[corners[0]], points[corners[1]], points[corners[2]]}, lit);
    }

    const GizmoView& view_;
    std::vector<GizmoPrimitive> primitives_;
};

/// The axes that a handle acts along, right across the viewport.
void sketch_axes(Sketch& sketch, const GizmoView& view, GizmoHandle handle) {
    if (handle == GizmoHandle::view) return;
    const Viewport& viewport = view.camera().viewport();
    const double across = (viewport.width + viewport.height) / view.camera().options().pixel_scale;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!acts_along(handle, axis)) continue;
        const Vec3 end = basis_vector(axis) * (4 * across * view.origin().unit_length());
        for (const Vec3& way : {end, -end}) sketch.ray(way, sketch.guide_ink(axis_colors[axis], 0.6));
    }
}

/// Where a move began, and what it has snapped to.
void sketch_move(Sketch& sketch, const GizmoView& view, const GizmoChange& change) {
    const Vec3 start = view.frame().pull_back(-change.offset);
    sketch.ray(start, sketch.guide_ink(neutral_color, 0.7));
    sketch.circle(start, 0.035, 16, sketch.guide_ink(neutral_color, 0.9));
    if (!change.snapped) return;
    const Vec3 snapped = view.frame().pull_back(change.snapped->position - view.frame().offset);
    sketch.ray(snapped, sketch.guide_ink(highlight_color, 0.5));
    sketch.circle(snapped, 0.07, 4, sketch.guide_ink(highlight_color, 1));
}

/// The swept sector, which darkens with each revolution, and the steps.
void sketch_turn(Sketch& sketch, const GizmoView& view, const Grab& grab, double step) {
    const bool of_view = grab.handle == GizmoHandle::view;
    const Vec3 color = of_view ? neutral_color : axis_colors[axis_of(grab.handle)];
    const double radius = view.size() * (of_view ? view_ring_radius : axis_ring_radius);
    const Vec3 first = view.frame().pull_back(grab.spoke) * radius;
    const Vec3 second = view.frame().pull_back(cross(grab.change.axis, grab.spoke)) * radius;
    const auto rim = [&](double angle) { return first * std::cos(angle) + second * std::sin(angle); };

    constexpr double most_turns = 3;
    const double angle = grab.change.angle;
    const double turns = std::min(std::floor(std::abs(angle) / full_turn), most_turns);
    const double swept = turns * full_turn + std::fmod(std::abs(angle), full_turn);
    const double slice = full_turn / ring_segments;
    for (int i = 0; i * slice < swept; ++i) {
        sketch.add(
            {{}, rim(std::copysign(i * slice, angle)), rim(std::copysign(std::min((i + 1) * slice, swept), angle))},
            {color, 0.3});
    }
    if (step >= slice) {
        // Half a turn each way from where it is now, since a step need not divide a turn.
        const int count = static_cast<int>(full_turn / step + 1e-9);
        for (int i = -count / 2; i < count - count / 2; ++i) {
            const Vec3 mark = rim(angle + i * step);
            sketch.add({mark * 1.05, mark * 1.12}, sketch.guide_ink(neutral_color, 0.7));
        }
    }
    sketch.ray(rim(0), sketch.guide_ink(color, 0.9));
    sketch.ray(rim(angle), sketch.guide_ink(highlight_color, 1));
}

} // namespace

std::vector<GizmoPrimitive> draw_at_rest(const GizmoView& view, GizmoHandle hovered) {
    Sketch sketch(view);
    for (const std::size_t part : view.order()) sketch.part(part, view.handles().parts[part].handle == hovered);
    return sketch.take();
}

std::vector<GizmoPrimitive> draw_grabbed(const Grab& grab, const Camera& camera, double rotate_step) {
    const Affine frame{grab.frame.rows, grab.frame.offset + grab.change.offset};
    const std::optional<GizmoView> view = GizmoView::of(*grab.handles, frame, camera);
    if (!view) return {};

    Sketch sketch(*view);
    const GizmoMode mode = grab.handles->options.mode;
    if (mode == GizmoMode::rotate) {
        sketch_turn(sketch, *view, grab, rotate_step);
    } else {
        sketch_axes(sketch, *view, grab.handle);
        if (mode == GizmoMode::translate) sketch_move(sketch, *view, grab.change);
    }
    for (const std::size_t part : view->order()) {
        const GizmoHandle handle = grab.handles->parts[part].handle;
        const bool held = handle == grab.handle;
        // The centre stays as a mark of the origin, and so do the axes that a square or the centre acts along.
        const bool involved = is_axis(handle) ? acts_along(grab.handle, axis_of(handle)) : handle == GizmoHandle::view;
        if (!held && (mode == GizmoMode::rotate || !involved)) continue;
        sketch.part(part, held, held, is_axis(handle) ? grab.change.factors[axis_of(handle)] : 1);
    }
    return sketch.take();
}

} // namespace pickray::detail

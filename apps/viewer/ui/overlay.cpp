#include "ui/overlay.hpp"

#include "core/compass.hpp"
#include "core/drags.hpp"
#include "core/layout.hpp"
#include "core/scenery.hpp"
#include "ui/canvas.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cstdio>
#include <numbers>

namespace pickray::viewer {
namespace {

// Where a point is on screen, unless that is too far off to draw towards.
std::optional<Vec2> on_screen(const Camera& camera, Vec3 point) {
    const std::optional<Vec2> cursor = camera.cursor_at(point);
    return cursor && length(*cursor) < 1e6 ? cursor : std::nullopt;
}

void draw_measurement(Canvas& canvas, const Document& document, const Camera& camera) {
    const Hit* const snapped = document.hover && document.hover->hit ? &*document.hover->hit : nullptr;
    std::vector<Vec3> points = document.measured;
    if (snapped && points.size() == 1) points.push_back(snapped->position);
    std::vector<Vec2> ends;
    for (const Vec3 point : points) {
        if (const std::optional<Vec2> end = on_screen(camera, point)) ends.push_back(*end);
    }
    if (ends.size() == 2) canvas.line(ends[0], ends[1], colors::accent);
    for (const Vec2 end : ends) canvas.dot(end, 3.5, colors::accent);
    if (ends.size() == 2) {
        canvas.label((ends[0] + ends[1]) / 2, {0.5, 0.5}, format_number(length(points[1] - points[0])), colors::accent);
    }
    if (const std::optional<Vec2> spot = snapped ? on_screen(camera, snapped->position) : std::nullopt) {
        canvas.dot(*spot, snapped->kind == HitKind::surface ? 2.5 : 4.5, colors::guide);
        canvas.label(*spot + Vec2{12, -10} * canvas.scale(), {0, 1}, to_string(snapped->kind), colors::guide);
    }
}

void draw_section_handle(Canvas& canvas, const Session& session, const Camera& camera, std::optional<Vec2> cursor) {
    const Section& section = *session.document.section;
    const Vec3 reach = section.direction() * (session.document.navigator.height_at(section.center()) / 16);
    const std::optional<Vec2> center = on_screen(camera, section.center());
    const std::optional<Vec2> from = on_screen(camera, section.center() - reach);
    const std::optional<Vec2> to = on_screen(camera, section.center() + reach);
    const ImU32 color = cursor && over_section_handle(session, camera, *cursor) ? colors::text : colors::guide;
    if (from && to) canvas.line(*from, *to, color);
    if (center) canvas.dot(*center, section_handle_radius, color);
}

void draw_compass(Canvas& canvas, const Session& session, std::optional<Vec2> cursor) {
    const std::optional<Compass> compass = compass_of(session);
    if (!compass) return;
    const std::optional<Vec3> hovered = cursor ? compass_end_at(session, *cursor) : std::nullopt;
    canvas.disc(compass->center, compass_arm + compass_end_radius + 3, IM_COL32(20, 22, 28, hovered ? 150 : 70));
    for (const Compass::End& end : compass->ends) {
        const Float4& color = axis_colors[end.axis];
        const auto dimmed = [&](double share) {
            const auto part = static_cast<float>(share * (0.85 + 0.15 * end.nearness));
            return to_color({color[0] * part, color[1] * part, color[2] * part, 1});
        };
        const bool positive = end.direction[end.axis] > 0;
        if (positive) canvas.stroke(compass->center, end.cursor, 2, dimmed(1));
        if (hovered == end.direction) canvas.disc(end.cursor, compass_end_radius + 2, colors::text);
        canvas.disc(end.cursor, compass_end_radius, dimmed(1));
        if (!positive) canvas.disc(end.cursor, compass_end_radius - 1.5, dimmed(0.35));
        if (positive) canvas.letter(end.cursor, "XYZ"[end.axis], IM_COL32(14, 16, 20, 255));
    }
}

std::string readout_of(const GizmoChange& change, GizmoMode mode) {
    if (change.offset != Vec3{} || mode == GizmoMode::translate) return format_vector(change.offset);
    if (mode == GizmoMode::scale) return format_vector(change.factors);
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.1f°", change.angle * 180 / std::numbers::pi);
    return digits.data();
}

void draw_gizmo(Canvas& canvas, const Handles& handles, const Camera& camera) {
    canvas.primitives(handles.gizmo.draw(camera, handles.hovered));
    const std::optional<Hit> snapped = handles.change ? handles.change->snapped : std::nullopt;
    if (const std::optional<Vec2> spot = snapped ? on_screen(camera, snapped->position) : std::nullopt) {
        canvas.ring(*spot, 7, colors::guide);
    }
}

/// The one thing that is said beside the cursor.
void draw_remark(Canvas& canvas, const Session& session, Fonts& fonts, Vec2 cursor) {
    const Document& document = session.document;
    const Vec2 beside = cursor + Vec2{16, 18} * canvas.scale();
    if (const std::optional<GizmoChange>& change = document.handles.change) {
        const std::string snap = change->snapped ? std::string("  ·  ") + to_string(change->snapped->kind) : "";
        canvas.label(beside, {0, 0}, readout_of(*change, session.options.gizmo.mode) + snap, colors::text);
    } else if (document.inquiry && document.inquiry->answer) {
        const Explanation& why = *document.inquiry->answer;
        canvas.label(beside, {0, 0}, fonts.show(why.message),
                     why.reason == Reason::picked ? colors::guide : colors::warning, 260);
    } else if (document.cycling.count > 1) {
        canvas.label(beside, {0, 0},
                     std::to_string(document.cycling.position) + " of " + std::to_string(document.cycling.count),
                     colors::accent);
    }
}

const char* hint_for(const Session& session) {
    if (session.is_asking()) return "Enter saves  ·  D discards the edits  ·  Esc cancels";
    if (session.replacing) return "R replaces the file  ·  Esc keeps it";
    if (session.shows_files()) return "Type a name or a folder, then Enter  ·  Esc goes back";
    if (session.document.world.object_count() == 0) return "Drop models here, or press Ctrl+O";
    if (!session.options.show_panel) return "H shows the panel";
    if (session.document.handles.change) return "Esc cancels  ·  Ctrl takes steps";
    if (session.document.inquiry) return "Point where you would click  ·  Esc ends the question";
    if (!session.document.world.tree().isolated().empty()) return "Isolated  ·  I shows the rest again";
    switch (session.options.tool) {
    case Tool::box:
    case Tool::lasso: return "Drag to select  ·  Shift adds  ·  Ctrl toggles  ·  right drag orbits";
    case Tool::brush: return "Paint to select  ·  Shift adds  ·  Ctrl subtracts  ·  5 and 6 size the brush";
    case Tool::measure: return "Click two points  ·  they snap to vertices and edges";
    case Tool::pointer: break;
    }
    if (session.options.grain != Grain::objects)
        return "Click to select  ·  Shift adds  ·  1 selects objects, to edit them";
    if (session.document.selection.empty()) {
        return "Click to select  ·  drag to orbit  ·  Shift+drag pans  ·  wheel zooms";
    }
    return "Drag it or a handle  ·  G moves, R rotates, T scales  ·  click again for what is behind";
}

void draw_hint(Canvas& canvas, const Session& session, Fonts& fonts) {
    const Vec2 window = session.surface.cursor_size();
    const Area panel = panel_area(session.surface);
    const double left = session.options.show_panel ? panel.right() : 0;
    const Vec2 bottom{(left + window.x) / 2, window.y - panel.corner.y};
    if (session.loader.phase() == Loader::Phase::loading) {
        const std::string percent = std::to_string(static_cast<int>(session.loader.progress() * 100));
        return canvas.label(bottom, {0.5, 1}, "Loading " + percent + "%  ·  Esc cancels", colors::text);
    }
    const double widest = (window.x - left) / canvas.scale() - 20;
    if (!session.status.empty())
        return canvas.label(bottom, {0.5, 1}, fonts.show(session.status), colors::guide, widest);
    if (const std::optional<Notice>& notice = session.notice; notice && notice->is_error && notice->scrolled_away) {
        return canvas.label(bottom, {0.5, 1}, fonts.show(notice->text), colors::error, widest);
    }
    // As many of its clauses as fit.
    std::string hint = hint_for(session);
    while (ImGui::CalcTextSize(hint.c_str()).x + 3 * panel.corner.x >= window.x - left) {
        const std::size_t last = hint.rfind("  ·");
        if (last == std::string::npos) return;
        hint.resize(last);
    }
    canvas.label(bottom, {0.5, 1}, hint, session.is_asking() ? colors::warning : colors::dim);
}

} // namespace

void draw_overlay(const Session& session, Fonts& fonts, std::optional<Vec2> cursor) {
    const Document& document = session.document;
    const std::optional<Camera> camera = session.camera();
    if (!camera) return;
    Canvas canvas(session.surface);
    if (session.options.show_boxes && document.last_click && document.last_click->probe.hit) {
        if (const auto end = on_screen(*camera, document.last_click->to))
            canvas.dot(*end, 3, IM_COL32(255, 84, 92, 255));
    }
    if (session.options.tool == Tool::measure) draw_measurement(canvas, document, *camera);
    draw_gizmo(canvas, document.handles, *camera);
    if (document.section) draw_section_handle(canvas, session, *camera, cursor);
    if (!document.region.empty()) canvas.outline(document.region, session.options.tool == Tool::box);
    draw_compass(canvas, session, cursor);
    draw_hint(canvas, session, fonts);
    if (!document.cursor) return;
    if (session.options.tool == Tool::brush) canvas.ring(*document.cursor, session.options.brush_radius, colors::guide);
    draw_remark(canvas, session, fonts, *document.cursor);
}

} // namespace pickray::viewer

#include "ui/overlay.hpp"

#include "core/drags.hpp"
#include "ui/panel.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace pickray::viewer {
namespace {

// Lengths are in the panel's units.
class Canvas {
public:
    explicit Canvas(const Surface& surface) : list_(*ImGui::GetBackgroundDrawList()), scale_(surface.ui_scale) {}

    [[nodiscard]] double scale() const { return scale_; }

    // A dark edge keeps a light line or dot in sight over a light model.
    void line(Vec2 from, Vec2 to, ImU32 color) {
        list_.AddLine(to_imgui(from), to_imgui(to), colors::backdrop, units(3.5));
        list_.AddLine(to_imgui(from), to_imgui(to), color, units(1.75));
    }

    void dot(Vec2 center, double radius, ImU32 color) {
        list_.AddCircleFilled(to_imgui(center), units(radius + 1.5), colors::backdrop);
        list_.AddCircleFilled(to_imgui(center), units(radius), color);
    }

    void outline(const std::vector<Vec2>& corners, bool filled) {
        std::vector<ImVec2> points(corners.size());
        std::transform(corners.begin(), corners.end(), points.begin(), to_imgui);
        if (filled)
            list_.AddRectFilled(points[0], points[2], (colors::guide & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 30));
        // A call's vertices must fit 16-bit indices, however long the lasso.
        constexpr std::size_t run = 2000;
        points.push_back(points.front());
        for (std::size_t first = 0; first + 1 < points.size(); first += run) {
            const int count = static_cast<int>(std::min(run + 1, points.size() - first));
            list_.AddPolyline(&points[first], count, colors::backdrop, 0, units(3));
            list_.AddPolyline(&points[first], count, colors::guide, 0, units(1.5));
        }
    }

    /// `anchor` says which point of the label is at `where`: (0, 0) for its top left, (1, 1) for its bottom right.
    void label(Vec2 where, Vec2 anchor, const std::string& words, ImU32 color) {
        const Vec2 padding = Vec2{7, 4} * scale_;
        const Vec2 size = Vec2::from(ImGui::CalcTextSize(words.c_str())) + padding * 2;
        const Vec2 corner{std::round(where.x - anchor.x * size.x), std::round(where.y - anchor.y * size.y)};
        list_.AddRectFilled(to_imgui(corner), to_imgui(corner + size), colors::backdrop, units(5));
        list_.AddText(to_imgui(corner + padding), color, words.c_str());
    }

private:
    [[nodiscard]] float units(double length) const { return static_cast<float>(length * scale_); }

    ImDrawList& list_;
    double scale_;
};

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

const char* hint_for(const Session& session) {
    if (session.document.world.entities().empty()) return "Drop models here, or press Ctrl+O";
    if (!session.options.show_panel) return "H shows the panel";
    switch (session.options.tool) {
    case Tool::box:
    case Tool::lasso: return "Drag to select  ·  Shift adds  ·  Ctrl toggles  ·  right drag orbits";
    case Tool::measure: return "Click two points  ·  they snap to vertices and edges";
    case Tool::pointer: break;
    }
    if (session.document.selection.empty() || session.options.grain == Grain::faces) {
        return "Click to select  ·  drag to orbit  ·  Shift+drag pans  ·  wheel zooms";
    }
    return "Drag it to move  ·  click again for what is behind  ·  F frames it";
}

void draw_hint(Canvas& canvas, const Session& session) {
    const Vec2 window = session.surface.cursor_size();
    const Area panel = panel_area(session.surface);
    const double left = session.options.show_panel ? panel.corner.x + panel.size.x : 0;
    const Vec2 bottom{(left + window.x) / 2, window.y - panel.corner.y};
    if (session.loader.phase() == Loader::Phase::loading) {
        const std::string percent = std::to_string(static_cast<int>(session.loader.progress() * 100));
        return canvas.label(bottom, {0.5, 1}, "Loading " + percent + "%  ·  Esc cancels", colors::text);
    }
    const char* hint = hint_for(session);
    if (ImGui::CalcTextSize(hint).x + 3 * panel.corner.x < window.x - left)
        canvas.label(bottom, {0.5, 1}, hint, colors::dim);
}

} // namespace

void draw_overlay(const Session& session, std::optional<Vec2> cursor) {
    const Document& document = session.document;
    const std::optional<Camera> camera = session.camera();
    if (!camera) return;
    Canvas canvas(session.surface);
    if (session.options.show_boxes && document.last_click && document.last_click->probe.hit) {
        if (const auto end = on_screen(*camera, document.last_click->to))
            canvas.dot(*end, 3, IM_COL32(255, 84, 92, 255));
    }
    if (session.options.tool == Tool::measure) draw_measurement(canvas, document, *camera);
    if (document.section) draw_section_handle(canvas, session, *camera, cursor);
    if (!document.region.empty()) canvas.outline(document.region, session.options.tool == Tool::box);
    draw_hint(canvas, session);
}

} // namespace pickray::viewer

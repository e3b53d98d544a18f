#include "core/session.hpp"

#include "common/console.hpp"
#include "core/layout.hpp"

namespace pickray::viewer {

Session::Session(Settings given, EventLog::Sink sink)
    : settings(std::move(given)), log(std::move(sink)), document({World(), *Navigator::create({}, {})}) {
    // It would take clicks that the flags promise to the scene.
    options.show_compass = !settings.has_camera();
}

Box Session::shown_bounds() const {
    Box shown = document.world.scene().bounds();
    if (document.section) shown = merge(shown, document.section->range);
    if (options.show_boxes && document.last_click) {
        for (const Vec3 end : {document.last_click->from, document.last_click->to}) shown = merge(shown, {end, end});
    }
    return shown;
}

app::View Session::view() const { return document.navigator.view_of(surface, shown_bounds()); }

std::optional<Camera> Session::camera() const {
    const Result<Camera> made = document.navigator.camera(surface, shown_bounds());
    return made ? std::optional(*made) : std::nullopt;
}

Opening Session::opening() const {
    const Vec2 window = surface.cursor_size();
    const bool covered = document.beside_panel && options.show_panel;
    return {window.x / window.y, covered ? std::min(panel_area(surface).right() / window.x, 0.6) : 0};
}

Filter Session::filter(std::uint64_t layers) const {
    Filter result{.layers = layers, .clip_planes = document.clip_planes};
    if (document.section) result.clip_planes.push_back(document.section->plane());
    if (document.world.has_locked()) result.occluder_layers = app::layer::locked;
    result.caps = options.caps && document.section;
    if (!result.caps) return result;
    // The rule also caps an open mesh that is only seen from its back, such as a leaf far behind the plane.
    result.accept_hit = [&scene = document.world.scene()](const Hit& hit) {
        return hit.kind != HitKind::cap ||
               crosses({hit.normal, -dot(hit.normal, hit.position)}, *scene.bounds(hit.object));
    };
    return result;
}

bool Session::check(const Result<>& result) {
    if (result) return true;
    notice = {result.error().message, true};
    options.show_panel = true;
    log.add("error", {{"message", result.error().message}});
    return false;
}

void Session::warn(std::span<const std::string> warnings) {
    notice.reset();
    for (const std::string& warning : warnings) app::report("pickray-view", "warning: " + warning);
    if (warnings.empty()) return;
    const std::string more = warnings.size() > 1 ? " (and " + std::to_string(warnings.size() - 1) + " more)" : "";
    notice = {warnings.front() + more};
}

void Session::show(Page page) {
    options.show_panel = true;
    options.page = page;
    wants_path = shows_files();
}

std::optional<Vec2> Session::cursor_in_question() const {
    if (document.cursor || !document.last_click) return document.cursor;
    return document.last_click->cursor;
}

} // namespace pickray::viewer

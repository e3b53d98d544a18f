#include "core/session.hpp"

namespace pickray::viewer {

Session::Session(Settings given, EventLog::Sink sink)
    : settings(std::move(given)), log(std::move(sink)), document({World(), *Navigator::create({}, {})}) {}

std::optional<Camera> Session::camera() const {
    Box shown = document.world.scene().bounds();
    if (document.section) shown = merge(shown, document.section->range);
    if (options.show_boxes && document.last_click) {
        for (const Vec3 end : {document.last_click->from, document.last_click->to}) shown = merge(shown, {end, end});
    }
    const Result<Camera> made = document.navigator.camera(surface, shown);
    return made ? std::optional(*made) : std::nullopt;
}

Filter Session::filter(std::uint64_t layers) const {
    Filter result{.layers = layers, .clip_planes = document.clip_planes};
    if (document.section) result.clip_planes.push_back(document.section->plane());
    return result;
}

bool Session::check(const Result<>& result) {
    if (result) return true;
    notice = {result.error().message, true};
    options.show_panel = true;
    log.add("error", {{"message", result.error().message}});
    return false;
}

} // namespace pickray::viewer

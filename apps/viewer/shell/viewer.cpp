#include "shell/viewer.hpp"

#include "common/console.hpp"
#include "core/actions.hpp"
#include "core/shortcuts.hpp"
#include "ui/overlay.hpp"

#include <algorithm>

namespace pickray::viewer {
namespace {

EventLog::Sink sink_for(const Settings& settings, const Host& host) {
    if (!settings.log_events) return {};
    if (host.log) return host.log;
    return [](std::string_view line) { app::print(app::Stream::out, line); };
}

std::optional<Notice> warnings_of(const World& world) {
    const std::vector<std::string> warnings = world.stage().warnings();
    for (const std::string& warning : warnings) app::report("pickray-view", "warning: " + warning);
    if (warnings.empty()) return std::nullopt;
    const std::string more = warnings.size() > 1 ? " (and " + std::to_string(warnings.size() - 1) + " more)" : "";
    return Notice{warnings.front() + more};
}

// A release waits for the next frame, or a slider would never see the last of its drag.
bool share_a_frame(const Input& last, const Input& next) {
    const auto* change = std::get_if<MouseChanged>(&next);
    return std::holds_alternative<MouseMoved>(last) && (!change || change->down);
}

} // namespace

Viewer::Viewer(const Settings& settings, Host host)
    : session_(settings, sink_for(settings, host)), ui_(std::move(host)) {
    session_.loader.start(settings);
}

bool Viewer::update(double now) {
    const double elapsed = now - last_update_.value_or(now);
    last_update_ = now;
    // Models are framed in the window as they arrive, so its first size comes before them.
    if (const auto* first = !queue_.empty() && !ever_ready_ ? std::get_if<Surface>(&queue_.front()) : nullptr)
        resize(*first);
    const bool loader_changed = poll_loader();
    Document& document = session_.document;
    const bool playing = document.playback.playing() && !session_.surface.empty();
    if (queue_.empty() && !loader_changed && !playing) return false;

    // Input first, since it was aimed at the pose that is on screen.
    step(elapsed);
    while (!queue_.empty() || ui_.holds_key()) step(0);
    if (session_.surface.empty()) return false;
    if (playing && document.playback.playing()) session_.check(document.playback.advance(document.world, elapsed));
    mouse_.refresh(session_, UiContext::wants_mouse() ? Owner::panel : Owner::scene);

    // The panel shows a change a frame after it is made, and a new character a frame after that.
    step(0);
    step(0);
    if (ui_.fonts().stale()) step(0);
    frames_.build(session_);
    if (std::exchange(owes_ready_, false)) log_ready();
    return true;
}

std::optional<double> Viewer::patience(double now) const {
    if (!queue_.empty()) return 0.0;
    if (session_.document.playback.playing() && !session_.surface.empty()) {
        return std::clamp(last_update_.value_or(now) + 1.0 / 60 - now, 0.0, 1.0);
    }
    switch (session_.loader.phase()) {
    case Loader::Phase::loading: return 0.05;
    case Loader::Phase::preparing: return 0.25;
    case Loader::Phase::idle: break;
    }
    return std::nullopt;
}

bool Viewer::poll_loader() {
    std::optional<Result<Loaded>> outcome = session_.loader.take();
    const bool arrived = outcome.has_value();
    if (arrived) adopt(*std::move(outcome));
    const std::pair progress{session_.loader.phase(), static_cast<int>(session_.loader.progress() * 100)};
    return std::exchange(shown_progress_, progress) != progress || arrived;
}

void Viewer::adopt(Result<Loaded> outcome) {
    // After a first load that fails, the window is ready with nothing in it.
    owes_ready_ = owes_ready_ || outcome || !ever_ready_;
    ever_ready_ = true;
    if (!outcome) {
        app::report("pickray-view", outcome.error().message);
        session_.check(outcome.error());
        return;
    }
    mouse_.cancel(session_);
    session_.document = Document(*std::move(outcome));
    if (Document& document = session_.document; document.beside_panel && !session_.surface.empty()) {
        document.navigator.frame(document.opened_bounds, session_.opening(), 1.08);
    }
    session_.notice = warnings_of(session_.document.world);
    if (session_.options.page == Page::open) session_.options.page = Page::objects;
    panel_.forget_models();
    title_ = "pickray - " + app::printable(models_label(session_.document.world));
}

void Viewer::resize(const Surface& surface) {
    if (surface == session_.surface) return;
    mouse_.cancel(session_);
    session_.surface = surface;
    const Vec2 size = surface.cursor_size();
    if (ever_ready_ && !owes_ready_)
        session_.log.add("resize", {{"size", std::vector{size.x, size.y}}, {"panel", panel_area(surface).numbers()}});
}

// One frame of the panel, over the moves up to the next other input. That input is acted on only once the panel has
// seen where the cursor is for it, so the panel keeps a click that comes together with the move onto it.
void Viewer::step(double elapsed) {
    std::vector<Input> inputs;
    const bool releasing = ui_.holds_key();
    ui_.release_key();
    while (!releasing && !queue_.empty() && (inputs.empty() || share_a_frame(inputs.back(), queue_.front()))) {
        inputs.push_back(std::move(queue_.front()));
        queue_.pop_front();
        if (const auto* surface = std::get_if<Surface>(&inputs.back())) resize(*surface);
        ui_.feed(inputs.back());
    }
    const bool visible = !session_.surface.empty();
    if (visible) ui_.begin_frame(session_.surface, elapsed);
    for (const Input& input : inputs) act(input, UiContext::wants_mouse() ? Owner::panel : Owner::scene);
    if (!visible) return;
    panel_.draw(session_, ui_.fonts());
    draw_overlay(session_, mouse_.cursor());
    ui_.end_frame();
}

void Viewer::act(const Input& input, Owner owner) {
    if (const auto* pressed = std::get_if<KeyPressed>(&input)) {
        if (mouse_.busy() && pressed->key == Key::escape) return mouse_.cancel(session_);
        if (!mouse_.busy() && !UiContext::wants_keys()) run_shortcut(session_, *pressed);
    } else if (const auto* dropped = std::get_if<FilesDropped>(&input)) {
        if (!dropped->files.empty()) open_files(session_, dropped->files);
    } else if (std::holds_alternative<DeviceReplaced>(input)) {
        session_.log.add("device");
    } else {
        mouse_.handle(session_, input, owner);
    }
}

void Viewer::log_ready() {
    const Vec2 size = session_.surface.cursor_size();
    session_.log.add("ready",
                     {{"panel", panel_area(session_.surface).numbers()}, {"size", std::vector{size.x, size.y}}});
}

} // namespace pickray::viewer

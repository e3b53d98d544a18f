#include "shell/viewer.hpp"

#include "common/console.hpp"
#include "core/actions.hpp"
#include "core/editing.hpp"
#include "core/files.hpp"
#include "core/handles.hpp"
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
    if (queue_.empty() && session_.leaving && now >= session_.leaving->deadline.value_or(now + 1))
        answer(session_, Answer::discard);
    const bool loader_changed = poll_loader();
    Document& document = session_.document;
    const bool playing = document.playback.playing() && !session_.surface.empty();
    if (queue_.empty() && !loader_changed && !playing) return false;

    // Input first, since it was aimed at the pose that is on screen.
    step(elapsed);
    while (!queue_.empty() || ui_.holds_key() || idle_steps_ > 0) step(0);
    if (session_.surface.empty() || session_.closed) return false;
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
    if (!queue_.empty() || session_.closed) return 0.0;
    if (session_.leaving && session_.leaving->deadline) return 0.1;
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

std::string Viewer::title() const {
    const World& world = session_.document.world;
    const std::string label = scene_label(world);
    return "pickray" + (label.empty() ? "" : " - " + app::printable(label)) +
           (world.editor().has_unsaved_edits() ? " *" : "");
}

bool Viewer::poll_loader() {
    // What arrives now would become part of the edit under way.
    if (session_.document.world.editor().in_gesture()) return false;
    std::optional<Result<Arrival>> outcome = session_.loader.take();
    const bool arrived = outcome.has_value();
    if (arrived) adopt(*std::move(outcome));
    const std::pair progress{session_.loader.phase(), static_cast<int>(session_.loader.progress() * 100)};
    return std::exchange(shown_progress_, progress) != progress || arrived;
}

void Viewer::adopt(Result<Arrival> outcome) {
    // After a first load that fails, the window is ready with nothing in it.
    owes_ready_ = owes_ready_ || !ever_ready_;
    ever_ready_ = true;
    if (!outcome) {
        app::report("pickray-view", outcome.error().message);
        session_.check(outcome.error());
        return;
    }
    mouse_.cancel(session_);
    auto* loaded = std::get_if<Loaded>(&*outcome);
    if (!loaded) return add_models(session_, std::get<std::vector<Addition>>(*std::move(outcome)));
    // Edits that were made during the load have not been asked about.
    const Document& old = session_.document;
    if (old.edit_count != session_.edits_at_open && old.world.editor().has_unsaved_edits()) {
        return open_files(session_, std::move(loaded->files));
    }
    replace_document(std::move(*loaded));
}

void Viewer::replace_document(Loaded loaded) {
    owes_ready_ = true;
    const bool own_view = loaded.own_view;
    Document& document = session_.document = Document(std::move(loaded));
    if (!own_view && !session_.surface.empty())
        document.navigator.frame(document.opened_bounds, session_.opening(), 1.08);
    session_.warn(document.world.editor().warnings());
    if (session_.options.page == Page::open) session_.options.page = Page::objects;
    panel_.forget_models();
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
    const bool idle = ui_.holds_key() || idle_steps_ > 0;
    idle_steps_ = std::max(idle_steps_ - 1, 0);
    ui_.release_key();
    while (!idle && !queue_.empty() && (inputs.empty() || share_a_frame(inputs.back(), queue_.front()))) {
        inputs.push_back(std::move(queue_.front()));
        queue_.pop_front();
        if (const auto* surface = std::get_if<Surface>(&inputs.back())) resize(*surface);
        ui_.feed(inputs.back());
    }
    const bool visible = !session_.surface.empty();
    if (visible) ui_.begin_frame(session_.surface, elapsed);
    for (const Input& input : inputs) act(input, UiContext::wants_mouse() ? Owner::panel : Owner::scene);
    if (!visible) return;
    const std::pair wanted{session_.wants_search, session_.wants_path};
    panel_.draw(session_, ui_.fonts());
    // A field has the keys three frames after it asks. Letters that came sooner would be taken for shortcuts.
    if (wanted != std::pair{session_.wants_search, session_.wants_path}) idle_steps_ = 3;
    place_gizmo(session_);
    draw_overlay(session_, ui_.fonts(), mouse_.cursor());
    ui_.end_frame();
}

void Viewer::act(const Input& input, Owner owner) {
    const auto* pressed = std::get_if<KeyPressed>(&input);
    const auto* button = std::get_if<MouseChanged>(&input);
    if (pressed || (button && button->down)) session_.status.clear();
    if (session_.leaving && (pressed || button || std::holds_alternative<MouseMoved>(input)))
        session_.leaving->deadline.reset();
    if (pressed) {
        press(*pressed);
    } else if (const auto* dropped = std::get_if<FilesDropped>(&input)) {
        const bool adding = session_.options.show_panel && session_.options.page == Page::add;
        if (!dropped->files.empty()) (adding ? add_files : open_files)(session_, dropped->files);
    } else if (std::holds_alternative<CloseRequested>(input)) {
        request_close();
    } else if (std::holds_alternative<DeviceReplaced>(input)) {
        session_.log.add("device");
    } else {
        mouse_.handle(session_, input, owner);
    }
}

void Viewer::press(const KeyPressed& pressed) {
    if (mouse_.busy()) return pressed.key == Key::escape ? mouse_.cancel(session_) : void();
    if (pressed.key == Key::escape && panel_.cancel_edit(session_)) return;
    // A field has no use for these.
    const bool passes =
        pressed.modifiers.control && std::string_view("SOF").find(pressed.character) != std::string_view::npos;
    if (passes) panel_.finish_edit(session_);
    if (session_.document.world.editor().in_gesture()) return;
    const bool leaves_page = pressed.key == Key::escape && session_.shows_files();
    if (passes || leaves_page || !UiContext::wants_keys()) run_shortcut(session_, pressed);
}

void Viewer::request_close() {
    mouse_.cancel(session_);
    panel_.finish_edit(session_);
    close_window(session_);
    // A program that only reads the events, and has named no file to save to, has nobody to answer for it.
    constexpr double seconds_to_wait = 3;
    if (session_.leaving && session_.log.enabled() && !save_target(session_)) {
        session_.leaving->deadline = last_update_.value_or(0) + seconds_to_wait;
    }
}

void Viewer::log_ready() {
    const Vec2 size = session_.surface.cursor_size();
    session_.log.add("ready",
                     {{"panel", panel_area(session_.surface).numbers()}, {"size", std::vector{size.x, size.y}}});
}

} // namespace pickray::viewer

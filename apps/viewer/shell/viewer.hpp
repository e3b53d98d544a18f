#pragma once

#include "core/frame_builder.hpp"
#include "core/mouse.hpp"
#include "core/session.hpp"
#include "ui/context.hpp"
#include "ui/panel.hpp"

#include <deque>

namespace pickray::viewer {

/// All of the viewer's behaviour, with no window and no graphics API. It owns the Dear ImGui context.
///
/// A front end passes on its input, starting with a `Surface`, and loops: `update`; if that is true, draw `frame()` and
/// then Dear ImGui's draw data; `shown`; wait for input for as long as `patience` says. Times are in seconds.
class Viewer {
public:
    /// Starts to load the models.
    Viewer(const Settings& settings, Host host);

    void handle(Input input) { queue_.push_back(std::move(input)); }

    /// Acts on all the input so far, and says whether there is a new frame to draw.
    bool update(double now);
    [[nodiscard]] const Frame& frame() const { return frames_.frame(); }
    /// The outcome of `update` is on screen, so its events can be logged.
    void shown() { session_.log.flush(); }

    /// How long there is nothing to do unless input comes. Nothing stands for ever.
    [[nodiscard]] std::optional<double> patience(double now) const;

    /// Whether the front end is to close the window and end.
    [[nodiscard]] bool closed() const { return session_.closed; }
    [[nodiscard]] std::string title() const;
    [[nodiscard]] const Session& session() const { return session_; }
    [[nodiscard]] const Panel& panel() const { return panel_; }

private:
    bool poll_loader();
    void adopt(Result<Arrival> outcome);
    void replace_document(Loaded loaded);
    void press(const KeyPressed& pressed);
    void request_close();
    void resize(const Surface& surface);
    void step(double elapsed);
    void act(const Input& input, Owner owner);
    void log_ready();

    Session session_;
    UiContext ui_;
    Panel panel_;
    Mouse mouse_;
    FrameBuilder frames_;
    std::deque<Input> queue_;
    std::optional<double> last_update_;
    std::pair<Loader::Phase, int> shown_progress_;
    bool ever_ready_ = false;
    bool owes_ready_ = false;
    int idle_steps_ = 0; ///< That the panel needs before it can be given more input.
};

} // namespace pickray::viewer

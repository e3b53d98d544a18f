#pragma once

#include "core/host.hpp"
#include "core/input.hpp"
#include "ui/fonts.hpp"

#include <optional>

namespace pickray::viewer {

/// Owns the Dear ImGui context and feeds it neutral input.
///
/// Dear ImGui's own platform back ends are not used: before 1.87 they lose a press and a release that fall in one
/// frame, and without them the panel can be driven with no window. Give it one button, wheel or key event a frame.
class UiContext {
public:
    explicit UiContext(Host host);
    ~UiContext();
    UiContext(const UiContext&) = delete;
    UiContext& operator=(const UiContext&) = delete;

    void feed(const Input& input);

    /// Whether a key was pressed for the last frame, so that another frame must let go of it.
    [[nodiscard]] bool holds_key() const { return held_.has_value(); }
    void release_key();

    /// From here on the panel's claim on the mouse and keyboard allows for all that has been fed.
    void begin_frame(const Surface& surface, double elapsed);
    void end_frame();

    [[nodiscard]] static bool wants_mouse() { return ImGui::GetIO().WantCaptureMouse; }
    [[nodiscard]] static bool wants_keys() { return ImGui::GetIO().WantTextInput; }

    [[nodiscard]] Fonts& fonts() { return fonts_; }
    [[nodiscard]] const Fonts& fonts() const { return fonts_; }

private:
    void connect_clipboard();

    Host host_;
    Fonts fonts_;
    std::string clipboard_;
    std::optional<ImGuiKey> held_;
    double styled_scale_ = 0;
};

} // namespace pickray::viewer

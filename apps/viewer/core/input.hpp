#pragma once

#include <pickray/vector.hpp>

#include <filesystem>
#include <variant>
#include <vector>

// What a front end tells the viewer's core, in the order that it happened. Cursors are as the window system gives
// them, from the top left of the client area, with no half pixel added.
namespace pickray::viewer {

struct Modifiers {
    bool control = false;
    bool shift = false;
};

enum class MouseButton { left, right, middle };

enum class Key { character, keypad, escape, enter, tab, backspace, erase, left, right, home, end };

/// The window's client area.
struct Surface {
    int width = 0; ///< In framebuffer pixels; zero while minimised.
    int height = 0;
    double pixel_scale = 1; ///< Framebuffer pixels for each cursor unit.
    double ui_scale = 1;    ///< Cursor units for each unit of the panel's layout.

    [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
    [[nodiscard]] Vec2 cursor_size() const { return Vec2{width, height} / pixel_scale; }

    friend bool operator==(const Surface&, const Surface&) = default;
};

struct MouseMoved {
    Vec2 cursor;
    Modifiers modifiers{};
};

struct MouseChanged {
    Vec2 cursor;
    MouseButton button = MouseButton::left;
    bool down = false;
    Modifiers modifiers;
    double time = 0; ///< In seconds, from any start.
};

struct WheelTurned {
    double notches = 0; ///< Positive away from the user.
};

/// A press or a repeat.
struct KeyPressed {
    Key key = Key::character;
    char character = 0; ///< For `Key::character`: a capital letter, a digit or a space. For `keypad`, a digit.
    Modifiers modifiers;
};

struct TextTyped {
    char32_t character = 0;
};

struct FilesDropped {
    std::vector<std::filesystem::path> files;
};

struct MouseLeft {};
struct FocusLost {};
struct CloseRequested {};
struct Exposed {};        ///< The window must be drawn again.
struct DeviceReplaced {}; ///< The graphics device was lost, and there is a new one, which holds nothing.

using Input = std::variant<Surface, MouseMoved, MouseChanged, WheelTurned, KeyPressed, TextTyped, FilesDropped,
                           MouseLeft, FocusLost, CloseRequested, Exposed, DeviceReplaced>;

} // namespace pickray::viewer

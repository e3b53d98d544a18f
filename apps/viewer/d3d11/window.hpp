#pragma once

#include "common/flags.hpp"
#include "core/input.hpp"

#include <windows.h>

#include <exception>
#include <functional>
#include <optional>
#include <string>

namespace pickray::viewer::d3d11 {

/// A Win32 window that turns its messages into neutral input.
class Window {
public:
    /// `size` is of the client area, in pixels. Throws `std::runtime_error` if there is no desktop.
    explicit Window(app::Size size);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Shows the window. Windows keeps the thread while a border is dragged, and then `redraw` is called instead.
    void open(std::function<void(Input)> send, std::function<void()> redraw);

    /// Waits for input, for at most `seconds` if given, and sends all there is.
    void wait(std::optional<double> seconds);

    void set_title(const std::string& title);
    [[nodiscard]] HWND handle() const { return handle_; }

private:
    static LRESULT CALLBACK procedure(HWND handle, UINT message, WPARAM w, LPARAM l);
    bool on_window_message(UINT message, WPARAM w, LPARAM l);
    bool on_mouse_message(UINT message, WPARAM w, LPARAM l);
    bool on_key_message(UINT message, WPARAM w);
    void on_button(MouseButton button, bool down, WPARAM w, LPARAM l);
    void send_surface();

    HWND handle_ = nullptr;
    std::function<void(Input)> send_;
    std::function<void()> redraw_;
    std::exception_ptr failure_; ///< An exception may not pass through Windows' own frames.
    std::string title_;
    bool sizing_ = false;
    bool captured_ = false;
};

} // namespace pickray::viewer::d3d11

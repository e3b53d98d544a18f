#include "d3d11/window.hpp"

#include "common/console.hpp"

#include <imgui_impl_win32.h>
#include <shellapi.h>
#include <windowsx.h>

#include <cmath>
#include <stdexcept>
#include <utility>

namespace pickray::viewer::d3d11 {
namespace {

Vec2 cursor_of(LPARAM l) { return {GET_X_LPARAM(l), GET_Y_LPARAM(l)}; }

Modifiers modifiers_of(WPARAM w) { return {.control = (w & MK_CONTROL) != 0, .shift = (w & MK_SHIFT) != 0}; }

std::optional<KeyPressed> translate_key(WPARAM code) {
    switch (code) {
    case VK_ESCAPE: return KeyPressed{Key::escape};
    case VK_RETURN: return KeyPressed{Key::enter};
    case VK_TAB: return KeyPressed{Key::tab};
    case VK_BACK: return KeyPressed{Key::backspace};
    case VK_DELETE: return KeyPressed{Key::erase};
    case VK_LEFT: return KeyPressed{Key::left};
    case VK_RIGHT: return KeyPressed{Key::right};
    case VK_HOME: return KeyPressed{Key::home};
    case VK_END: return KeyPressed{Key::end};
    default: break;
    }
    if (code >= VK_NUMPAD0 && code <= VK_NUMPAD9)
        return KeyPressed{Key::keypad, static_cast<char>('0' + code - VK_NUMPAD0)};
    if (code != VK_SPACE && (code < '0' || code > 'Z')) return std::nullopt;
    return KeyPressed{Key::character, static_cast<char>(code)};
}

FilesDropped take_files(HDROP drop) {
    FilesDropped dropped;
    const UINT count = DragQueryFileW(drop, ~0U, nullptr, 0);
    for (UINT i = 0; i < count; ++i) {
        std::wstring name(DragQueryFileW(drop, i, nullptr, 0), L'\0');
        DragQueryFileW(drop, i, name.data(), static_cast<UINT>(name.size() + 1));
        dropped.files.emplace_back(name);
    }
    DragFinish(drop);
    return dropped;
}

} // namespace

Window::Window(app::Size size) {
    ImGui_ImplWin32_EnableDpiAwareness();
    WNDCLASSW kind{};
    kind.lpfnWndProc = procedure;
    kind.hInstance = GetModuleHandleW(nullptr);
    kind.hCursor = LoadCursor(nullptr, IDC_ARROW);
    kind.lpszClassName = L"pickray";
    RegisterClassW(&kind);
    handle_ = CreateWindowExW(WS_EX_ACCEPTFILES, kind.lpszClassName, L"pickray", WS_OVERLAPPEDWINDOW, CW_USEDEFAULT,
                              CW_USEDEFAULT, size.width, size.height, nullptr, nullptr, kind.hInstance, nullptr);
    if (!handle_) throw std::runtime_error("cannot open a window");

    // The border's size depends on the monitor, so measure it.
    RECT outer{};
    RECT inner{};
    GetWindowRect(handle_, &outer);
    GetClientRect(handle_, &inner);
    SetWindowPos(handle_, nullptr, 0, 0, size.width + outer.right - outer.left - inner.right,
                 size.height + outer.bottom - outer.top - inner.bottom, SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE);
}

Window::~Window() {
    SetWindowLongPtrW(handle_, GWLP_USERDATA, 0);
    DestroyWindow(handle_);
}

void Window::open(std::function<void(Input)> send, std::function<void()> redraw) {
    send_ = std::move(send);
    redraw_ = std::move(redraw);
    SetWindowLongPtrW(handle_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    ShowWindow(handle_, SW_SHOWDEFAULT);
    send_surface();
}

void Window::wait(std::optional<double> seconds) {
    const DWORD limit = seconds ? static_cast<DWORD>(std::ceil(*seconds * 1000)) : INFINITE;
    MsgWaitForMultipleObjectsEx(0, nullptr, limit, QS_ALLINPUT, MWMO_INPUTAVAILABLE);
    for (MSG message{}; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    if (failure_) std::rethrow_exception(failure_);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) SetWindowTextW(handle_, app::path_from_utf8(title).c_str());
}

LRESULT CALLBACK Window::procedure(HWND handle, UINT message, WPARAM w, LPARAM l) {
    if (message == WM_GETMINMAXINFO) {
        // Otherwise --size would be cut to the screen's.
        reinterpret_cast<MINMAXINFO*>(l)->ptMaxTrackSize = {16384, 16384};
        return 0;
    }
    if (auto* self = reinterpret_cast<Window*>(GetWindowLongPtrW(handle, GWLP_USERDATA))) {
        try {
            if (self->on_window_message(message, w, l) || self->on_mouse_message(message, w, l) ||
                self->on_key_message(message, w)) {
                return 0;
            }
        } catch (...) {
            self->failure_ = std::current_exception();
        }
    }
    return DefWindowProcW(handle, message, w, l);
}

bool Window::on_window_message(UINT message, WPARAM w, LPARAM l) {
    switch (message) {
    case WM_CLOSE:
        // The viewer may have a question first, which must be seen.
        if (IsIconic(handle_)) ShowWindow(handle_, SW_RESTORE);
        send_(CloseRequested{});
        return true;
    case WM_ENTERSIZEMOVE:
    case WM_EXITSIZEMOVE: sizing_ = message == WM_ENTERSIZEMOVE; return true;
    case WM_SIZE:
        send_surface();
        if (sizing_) redraw_();
        return true;
    case WM_DPICHANGED: {
        const RECT& to = *reinterpret_cast<const RECT*>(l);
        SetWindowPos(handle_, nullptr, to.left, to.top, to.right - to.left, to.bottom - to.top,
                     SWP_NOZORDER | SWP_NOACTIVATE);
        send_surface();
        return true;
    }
    case WM_PAINT:
        ValidateRect(handle_, nullptr);
        send_(Exposed{});
        return true;
    case WM_KILLFOCUS: send_(FocusLost{}); return true;
    case WM_DROPFILES: send_(take_files(reinterpret_cast<HDROP>(w))); return true;
    default: return false;
    }
}

bool Window::on_mouse_message(UINT message, WPARAM w, LPARAM l) {
    switch (message) {
    case WM_MOUSEMOVE: {
        TRACKMOUSEEVENT leaving{sizeof(TRACKMOUSEEVENT), TME_LEAVE, handle_, 0};
        TrackMouseEvent(&leaving);
        send_(MouseMoved{cursor_of(l), modifiers_of(w)});
        return true;
    }
    case WM_MOUSELEAVE: send_(MouseLeft{}); return true;
    case WM_MOUSEWHEEL: send_(WheelTurned{GET_WHEEL_DELTA_WPARAM(w) / double{WHEEL_DELTA}}); return true;
    case WM_LBUTTONDOWN:
    case WM_LBUTTONUP: on_button(MouseButton::left, message == WM_LBUTTONDOWN, w, l); return true;
    case WM_RBUTTONDOWN:
    case WM_RBUTTONUP: on_button(MouseButton::right, message == WM_RBUTTONDOWN, w, l); return true;
    case WM_MBUTTONDOWN:
    case WM_MBUTTONUP: on_button(MouseButton::middle, message == WM_MBUTTONDOWN, w, l); return true;
    case WM_CAPTURECHANGED:
        if (std::exchange(captured_, false)) send_(FocusLost{});
        return true;
    default: return false;
    }
}

// While a button is down the window holds the mouse, so that a drag may leave it.
void Window::on_button(MouseButton button, bool down, WPARAM w, LPARAM l) {
    send_(MouseChanged{cursor_of(l), button, down, modifiers_of(w), static_cast<DWORD>(GetMessageTime()) / 1000.0});
    const bool any_down = (w & (MK_LBUTTON | MK_RBUTTON | MK_MBUTTON)) != 0;
    if (any_down && !captured_) SetCapture(handle_);
    if (std::exchange(captured_, any_down) && !any_down) ReleaseCapture();
}

bool Window::on_key_message(UINT message, WPARAM w) {
    if (message == WM_CHAR) {
        if (w >= ' ' && !IS_HIGH_SURROGATE(w) && !IS_LOW_SURROGATE(w)) send_(TextTyped{static_cast<char32_t>(w)});
        return true;
    }
    if (message != WM_KEYDOWN) return false;
    std::optional<KeyPressed> pressed = translate_key(w);
    if (!pressed || GetKeyState(VK_MENU) < 0) return false;
    pressed->modifiers = {.control = GetKeyState(VK_CONTROL) < 0, .shift = GetKeyState(VK_SHIFT) < 0};
    send_(*pressed);
    return true;
}

void Window::send_surface() {
    RECT client{};
    if (!IsIconic(handle_)) GetClientRect(handle_, &client);
    send_(Surface{client.right, client.bottom, 1, ImGui_ImplWin32_GetDpiScaleForHwnd(handle_)});
}

} // namespace pickray::viewer::d3d11

#include "ui/context.hpp"

#include "ui/theme.hpp"

#include <algorithm>
#include <cfloat>

namespace pickray::viewer {
namespace {

#if IMGUI_VERSION_NUM >= 18700
void set_cursor(ImVec2 cursor) { ImGui::GetIO().AddMousePosEvent(cursor.x, cursor.y); }
void set_button(int button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }
void turn_wheel(float notches) { ImGui::GetIO().AddMouseWheelEvent(0, notches); }
void set_key(ImGuiKey key, bool down) { ImGui::GetIO().AddKeyEvent(key, down); }
void set_modifiers(Modifiers modifiers) {
#if IMGUI_VERSION_NUM >= 18900
    set_key(ImGuiMod_Ctrl, modifiers.control);
    set_key(ImGuiMod_Shift, modifiers.shift);
#else
    set_key(ImGuiKey_ModCtrl, modifiers.control);
    set_key(ImGuiKey_ModShift, modifiers.shift);
#endif
}
void set_up_input() { ImGui::GetIO().ConfigInputTrickleEventQueue = false; }
#else
void set_cursor(ImVec2 cursor) { ImGui::GetIO().MousePos = cursor; }
void set_button(int button, bool down) { ImGui::GetIO().MouseDown[button] = down; }
void turn_wheel(float notches) { ImGui::GetIO().MouseWheel += notches; }
void set_key(ImGuiKey key, bool down) { ImGui::GetIO().KeysDown[key] = down; }
void set_modifiers(Modifiers modifiers) {
    ImGui::GetIO().KeyCtrl = modifiers.control;
    ImGui::GetIO().KeyShift = modifiers.shift;
}
void set_up_input() {
    for (int key = 0; key < ImGuiKey_COUNT; ++key) ImGui::GetIO().KeyMap[key] = key;
}
#endif

// Those that editing a line of text uses.
std::optional<ImGuiKey> editing_key(const KeyPressed& pressed) {
    switch (pressed.key) {
    case Key::escape: return ImGuiKey_Escape;
    case Key::enter: return ImGuiKey_Enter;
    case Key::tab: return ImGuiKey_Tab;
    case Key::backspace: return ImGuiKey_Backspace;
    case Key::erase: return ImGuiKey_Delete;
    case Key::left: return ImGuiKey_LeftArrow;
    case Key::right: return ImGuiKey_RightArrow;
    case Key::home: return ImGuiKey_Home;
    case Key::end: return ImGuiKey_End;
    case Key::keypad: return std::nullopt;
    case Key::character: break;
    }
    switch (pressed.character) {
    case 'A': return ImGuiKey_A;
    case 'C': return ImGuiKey_C;
    case 'V': return ImGuiKey_V;
    case 'X': return ImGuiKey_X;
    case 'Y': return ImGuiKey_Y;
    case 'Z': return ImGuiKey_Z;
    default: return std::nullopt;
    }
}

} // namespace

UiContext::UiContext(Host host) : host_(std::move(host)) {
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // Blinking would need frames while nothing else does.
    io.ConfigMacOSXBehaviors = false;      // The front ends report Command as Ctrl.
#if IMGUI_VERSION_NUM >= 19200
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
    io.ConfigDragClickToInputText = true;
    set_up_input();
    if (host_.read_clipboard && host_.write_clipboard) connect_clipboard();
}

UiContext::~UiContext() { ImGui::DestroyContext(); }

void UiContext::connect_clipboard() {
    ImGui::GetIO().UserData = this;
    const auto read = [](auto*) {
        auto& self = *static_cast<UiContext*>(ImGui::GetIO().UserData);
        self.clipboard_ = self.host_.read_clipboard();
        return self.clipboard_.c_str();
    };
    const auto write = [](auto*, const char* text) {
        static_cast<UiContext*>(ImGui::GetIO().UserData)->host_.write_clipboard(text);
    };
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = read;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = write;
#else
    ImGui::GetIO().GetClipboardTextFn = read;
    ImGui::GetIO().SetClipboardTextFn = write;
#endif
}

void UiContext::feed(const Input& input) {
    if (const auto* moved = std::get_if<MouseMoved>(&input)) {
        set_cursor(to_imgui(moved->cursor));
    } else if (const auto* changed = std::get_if<MouseChanged>(&input)) {
        set_cursor(to_imgui(changed->cursor));
        set_modifiers(changed->modifiers);
        set_button(static_cast<int>(changed->button), changed->down);
    } else if (const auto* wheel = std::get_if<WheelTurned>(&input)) {
        set_modifiers({});
        turn_wheel(static_cast<float>(wheel->notches));
    } else if (const auto* pressed = std::get_if<KeyPressed>(&input)) {
        if (!wants_keys()) return;
        set_modifiers(pressed->modifiers);
        held_ = editing_key(*pressed);
        if (held_) set_key(*held_, true);
    } else if (const auto* typed = std::get_if<TextTyped>(&input)) {
        set_modifiers({});
        ImGui::GetIO().AddInputCharacter(typed->character);
    } else if (std::holds_alternative<MouseLeft>(input)) {
        if (!ImGui::IsAnyMouseDown()) set_cursor({-FLT_MAX, -FLT_MAX});
    } else if (std::holds_alternative<FocusLost>(input)) {
        set_cursor({-FLT_MAX, -FLT_MAX});
        for (int button = 0; button < 3; ++button) set_button(button, false);
    }
}

void UiContext::release_key() {
    if (held_) set_key(*held_, false);
    held_.reset();
}

void UiContext::begin_frame(const Surface& surface, double elapsed) {
    if (styled_scale_ != surface.ui_scale) apply_theme(static_cast<float>(surface.ui_scale));
    styled_scale_ = surface.ui_scale;
    fonts_.update(host_, surface);
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = to_imgui(surface.cursor_size());
    io.DisplayFramebufferScale = to_imgui({surface.pixel_scale, surface.pixel_scale});
    io.DeltaTime = static_cast<float>(std::max(elapsed, 1e-4));
    ImGui::NewFrame();
}

void UiContext::end_frame() { ImGui::Render(); }

} // namespace pickray::viewer

// The GLFW and OpenGL 3.3 front end: a window, its input, and drawing.
#include "common/console.hpp"
#include "common/trial_load.hpp"
#include "gl/renderer.hpp"
#include "gl/system_fonts.hpp"
#include "shell/viewer.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <stdexcept>

namespace pickray::viewer::gl {
namespace {

[[noreturn]] void fail(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw std::runtime_error("cannot " + what + (cause ? std::string(": ") + cause : ""));
}

struct Library {
    Library() {
        if (!glfwInit()) fail("open a window");
    }
    Library(const Library&) = delete;
    ~Library() { glfwTerminate(); } // Closes the window too.
};

struct PanelRenderer {
    PanelRenderer() { ImGui_ImplOpenGL3_Init("#version 330 core"); }
    PanelRenderer(const PanelRenderer&) = delete;
    ~PanelRenderer() { ImGui_ImplOpenGL3_Shutdown(); }
};

GLFWwindow* open_window(app::Size size) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow* window = glfwCreateWindow(size.width, size.height, "pickray", nullptr, nullptr);
    if (!window) fail("open a window with OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

Surface surface_of(GLFWwindow* window) {
    Surface surface;
    int width = 0;
    float scale = 1;
    glfwGetFramebufferSize(window, &surface.width, &surface.height);
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetWindowContentScale(window, &scale, nullptr);
    if (surface.empty() || width <= 0 || glfwGetWindowAttrib(window, GLFW_ICONIFIED)) return {};
    surface.pixel_scale = static_cast<double>(surface.width) / width;
    surface.ui_scale = scale / surface.pixel_scale;
    return surface;
}

Modifiers modifiers_of(int bits) {
    return {.control = (bits & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0, .shift = (bits & GLFW_MOD_SHIFT) != 0};
}

Modifiers held_modifiers(GLFWwindow* window) {
    const auto is_down = [&](int key) { return glfwGetKey(window, key) == GLFW_PRESS; };
    return {.control = is_down(GLFW_KEY_LEFT_CONTROL) || is_down(GLFW_KEY_RIGHT_CONTROL) ||
                       is_down(GLFW_KEY_LEFT_SUPER) || is_down(GLFW_KEY_RIGHT_SUPER),
            .shift = is_down(GLFW_KEY_LEFT_SHIFT) || is_down(GLFW_KEY_RIGHT_SHIFT)};
}

std::optional<KeyPressed> translate_key(int code, int scancode) {
    switch (code) {
    case GLFW_KEY_ESCAPE: return KeyPressed{Key::escape};
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return KeyPressed{Key::enter};
    case GLFW_KEY_TAB: return KeyPressed{Key::tab};
    case GLFW_KEY_BACKSPACE: return KeyPressed{Key::backspace};
    case GLFW_KEY_DELETE: return KeyPressed{Key::erase};
    case GLFW_KEY_LEFT: return KeyPressed{Key::left};
    case GLFW_KEY_RIGHT: return KeyPressed{Key::right};
    case GLFW_KEY_HOME: return KeyPressed{Key::home};
    case GLFW_KEY_END: return KeyPressed{Key::end};
    default: break;
    }
    if (code >= GLFW_KEY_KP_0 && code <= GLFW_KEY_KP_9)
        return KeyPressed{Key::keypad, static_cast<char>('0' + code - GLFW_KEY_KP_0)};
    // GLFW's codes are places on a US keyboard. A Latin letter goes by what the user's layout prints on the key.
    const char* name = glfwGetKeyName(code, scancode);
    if (name && *name >= 'a' && *name <= 'z') code = *name - 'a' + 'A';
    if (code < ' ' || code > 'Z') return std::nullopt;
    return KeyPressed{Key::character, static_cast<char>(code)};
}

struct Listener {
    Viewer& viewer;
    Vec2 cursor; ///< GLFW's button events have none, and asking would give a later one.
};

Listener& listener(GLFWwindow* window) { return *static_cast<Listener*>(glfwGetWindowUserPointer(window)); }
void send(GLFWwindow* window, Input input) { listener(window).viewer.handle(std::move(input)); }

void listen_to_window(GLFWwindow* window) {
    glfwSetFramebufferSizeCallback(window, [](GLFWwindow* w, int, int) { send(w, surface_of(w)); });
    glfwSetWindowContentScaleCallback(window, [](GLFWwindow* w, float, float) { send(w, surface_of(w)); });
    glfwSetWindowIconifyCallback(window, [](GLFWwindow* w, int) { send(w, surface_of(w)); });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { send(w, Exposed{}); });
    glfwSetWindowCloseCallback(window, [](GLFWwindow* w) {
        // The viewer may have a question first, which must be seen.
        if (glfwGetWindowAttrib(w, GLFW_ICONIFIED)) glfwRestoreWindow(w);
        send(w, CloseRequested{});
    });
    glfwSetWindowFocusCallback(window, [](GLFWwindow* w, int focused) {
        if (!focused) send(w, FocusLost{});
    });
    glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** names) {
        FilesDropped dropped;
        for (int i = 0; i < count; ++i) dropped.files.push_back(app::path_from_utf8(names[i]));
        send(w, std::move(dropped));
    });
}

void listen_to_devices(GLFWwindow* window) {
    glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) {
        listener(w).cursor = {x, y};
        send(w, MouseMoved{{x, y}, held_modifiers(w)});
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* w, int entered) {
        if (!entered) send(w, MouseLeft{});
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int bits) {
        if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
        send(w, MouseChanged{listener(w).cursor, static_cast<MouseButton>(button), action == GLFW_PRESS,
                             modifiers_of(bits), glfwGetTime()});
    });
    glfwSetScrollCallback(window, [](GLFWwindow* w, double, double notches) { send(w, WheelTurned{notches}); });
    glfwSetCharCallback(window, [](GLFWwindow* w, unsigned int character) { send(w, TextTyped{character}); });
    glfwSetKeyCallback(window, [](GLFWwindow* w, int code, int scancode, int action, int bits) {
        std::optional<KeyPressed> pressed = action == GLFW_RELEASE ? std::nullopt : translate_key(code, scancode);
        if (!pressed || (bits & GLFW_MOD_ALT)) return;
        pressed->modifiers = modifiers_of(bits);
        send(w, *pressed);
    });
}

Host make_host(SystemFonts& fonts) {
    Host host;
    host.find_font = [&fonts](char32_t character) { return fonts.find(character); };
    host.upload_fonts = [] {
        ImGui_ImplOpenGL3_NewFrame();
#if IMGUI_VERSION_NUM < 19200
        // The texture alone: version 1.86 would take new vertex buffers to be as large as the old, and draw nothing.
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
    };
    host.read_clipboard = [] {
        const char* text = glfwGetClipboardString(nullptr);
        return std::string(text ? text : "");
    };
    host.write_clipboard = [](const char* text) { glfwSetClipboardString(nullptr, text); };
    return host;
}

void run(const Settings& settings) {
    const Library library;
    GLFWwindow* window = open_window(settings.camera.size);
    SystemFonts fonts;
    Viewer viewer(settings, make_host(fonts));
    const PanelRenderer panel_renderer;
    Renderer renderer;

    Listener state{viewer};
    glfwGetCursorPos(window, &state.cursor.x, &state.cursor.y);
    glfwSetWindowUserPointer(window, &state);
    listen_to_window(window);
    listen_to_devices(window);
    viewer.handle(surface_of(window));

    std::string title;
    while (!viewer.closed()) {
        if (viewer.update(glfwGetTime())) {
            renderer.draw(viewer.frame());
            ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
            glfwSwapBuffers(window);
        }
        if (title != viewer.title()) glfwSetWindowTitle(window, (title = viewer.title()).c_str());
        viewer.shown();
        if (const std::optional<double> patience = viewer.patience(glfwGetTime())) {
            glfwWaitEventsTimeout(*patience);
        } else {
            glfwWaitEvents();
        }
    }
}

} // namespace
} // namespace pickray::viewer::gl

int main(int argc, char** argv) {
    pickray::app::enable_trial_loads(argc, argv);
    return pickray::viewer::run_program(pickray::app::utf8_arguments(argc, argv), pickray::viewer::gl::run);
}

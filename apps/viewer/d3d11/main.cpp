// The Win32 and Direct3D 11 front end: a window, its input, and drawing.
#include "common/console.hpp"
#include "common/trial_load.hpp"
#include "d3d11/renderer.hpp"
#include "d3d11/system_fonts.hpp"
#include "d3d11/window.hpp"
#include "shell/viewer.hpp"

#include <imgui.h>
#include <imgui_impl_dx11.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <optional>

namespace pickray::viewer::d3d11 {
namespace {

struct PanelRenderer {
    explicit PanelRenderer(const Device& gpu) { ImGui_ImplDX11_Init(gpu.device.Get(), gpu.context.Get()); }
    PanelRenderer(const PanelRenderer&) = delete;
    ~PanelRenderer() { ImGui_ImplDX11_Shutdown(); }
};

/// All that is lost with a device.
struct Graphics {
    explicit Graphics(HWND window) : chain(gpu, window), panel_renderer(gpu), renderer(gpu) {}

    void draw(const Frame& frame) {
        chain.resize(frame.width, frame.height);
        renderer.draw(frame, chain.target(), chain.depth());
        ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
    }

    Device gpu;
    SwapChain chain;
    PanelRenderer panel_renderer;
    Renderer renderer;
};

// No program can have its device removed, so this stands in for that in tests: so many frames with models fail.
int losses_to_feign() {
    std::array<char, 8> count{};
    GetEnvironmentVariableA("PICKRAY_TEST_LOST_DEVICES", count.data(), static_cast<DWORD>(count.size()));
    return static_cast<int>(std::strtol(count.data(), nullptr, 10));
}

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

Host make_host(SystemFonts& fonts) {
    Host host;
    host.find_font = [&fonts](char32_t character) { return fonts.find(character); };
    host.upload_fonts = [] {
#if IMGUI_VERSION_NUM < 19200
        ImGui_ImplDX11_InvalidateDeviceObjects();
#endif
        ImGui_ImplDX11_NewFrame();
    };
    return host;
}

void show(const Settings& settings) {
    Window window(settings.camera.size);
    SystemFonts fonts;
    Viewer viewer(settings, make_host(fonts));
    std::optional<Graphics> graphics(window.handle());
    int feigned = losses_to_feign();

    const auto draw = [&] {
        if (!graphics) {
            graphics.emplace(window.handle());
            ImGui_ImplDX11_NewFrame();
            viewer.handle(DeviceReplaced{});
        }
        if (!viewer.update(now())) return;
        graphics->draw(viewer.frame());
        if (feigned > 0 && !viewer.frame().instances.empty()) {
            --feigned;
            check(DXGI_ERROR_DEVICE_REMOVED, "show a frame");
        }
        graphics->chain.present();
        if (settings.log_events) graphics->gpu.finish(); // An event promises that its frame is on screen.
    };
    const auto step = [&] {
        // A driver that is being reset needs a moment. One that loses every device will not mend.
        constexpr DWORD attempts = 5;
        for (DWORD attempt = 1;; ++attempt) {
            try {
                draw();
                break;
            } catch (const DeviceLost&) {
                if (attempt == attempts) throw;
                graphics.reset();
                Sleep(250 * (attempt - 1));
            }
        }
        window.set_title(viewer.title());
        viewer.shown();
    };
    window.open([&](Input input) { viewer.handle(std::move(input)); }, step);
    for (step(); !viewer.closed(); step()) window.wait(viewer.patience(now()));
}

// Started from Explorer, the program has a console to itself. It closes that, and so must show a failure in a box.
void run(const Settings& settings) {
    DWORD process = 0;
    const bool from_explorer =
        !settings.log_events && app::is_terminal(app::Stream::error) && GetConsoleProcessList(&process, 1) == 1;
    if (from_explorer) FreeConsole();
    try {
        show(settings);
    } catch (const std::exception& failure) {
        if (from_explorer) MessageBoxA(nullptr, failure.what(), "pickray", MB_ICONERROR);
        throw;
    }
}

} // namespace
} // namespace pickray::viewer::d3d11

int main(int argc, char** argv) {
    pickray::app::enable_trial_loads(argc, argv);
    return pickray::viewer::run_program(pickray::app::utf8_arguments(argc, argv), pickray::viewer::d3d11::run);
}

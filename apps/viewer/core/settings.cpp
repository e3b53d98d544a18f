#include "core/settings.hpp"

#include "common/console.hpp"
#include "common/view.hpp"
#include "core/frame.hpp"

#include <exception>

namespace pickray::viewer {
namespace {

constexpr const char* program_name = "pickray-view";

// All that can be told before a model is loaded, so that a wrong command opens no window.
Result<> check(const Settings& settings) {
    // One is kept for the section plane.
    if (settings.scene.clip_planes.size() >= max_clip_planes) {
        return app::wrong_command("--clip: the viewer draws at most " + std::to_string(max_clip_planes - 1) +
                                  " planes");
    }
    constexpr int max_side = 16384;
    if (settings.camera.size.width > max_side || settings.camera.size.height > max_side) {
        return app::wrong_command("--size: a window has at most " + std::to_string(max_side) + " pixels on a side");
    }
    const Result<app::View> view = app::resolve_view(settings.camera, {});
    if (!view) return view.error();
    return {};
}

int refuse(const Error& error) {
    app::report(program_name, error.message);
    return app::exit_status(error);
}

} // namespace

int run_program(const std::vector<std::string>& arguments, const std::function<void(const Settings&)>& run) {
    try {
        Settings settings;
        const app::Flag log =
            app::switch_flag("--log-events", "Print a line of JSON for each event", settings.log_events);
        const Result<app::Invocation> invocation = app::parse_command_line(
            arguments, {program_name,
                        "Opens models in a window, to pick, select, move and measure them with the mouse.",
                        {app::camera_flags(settings.camera),
                         app::scene_flags(settings.scene),
                         app::limit_flags(settings.limits),
                         {"Viewer", {log}}},
                        "With no model, the demo scene. The panel lists the keys."});
        if (!invocation) return refuse(invocation.error());
        if (invocation->answered) return 0;
        settings.models = invocation->models;
        if (const Result<> checked = check(settings); !checked) return refuse(checked.error());
        run(settings);
        return 0;
    } catch (const std::bad_alloc&) {
        app::report(program_name, "out of memory");
    } catch (const std::exception& failure) {
        app::report(program_name, failure.what());
    }
    return 1;
}

} // namespace pickray::viewer

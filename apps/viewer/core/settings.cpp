#include "core/settings.hpp"

#include "common/camera_file.hpp"
#include "common/console.hpp"
#include "common/edit/saved_scene.hpp"
#include "common/view.hpp"
#include "core/frame.hpp"

#include <exception>
#include <new>

namespace pickray::viewer {
namespace {

constexpr const char* program_name = "pickray-view";
constexpr int max_side = 16384;

app::Flag file_flag(const char* name, const char* help, std::optional<std::filesystem::path>& target) {
    return {name, "FILE", help, [&target](std::string_view text) -> Result<> {
                if (text.empty()) return app::wrong_command("expected the name of a file");
                target = app::path_from_utf8(text);
                return {};
            }};
}

Result<> take_camera_file(Settings& settings, const std::filesystem::path& file) {
    const Result<Camera> camera = app::read_camera_file(file);
    if (!camera) return camera.error();
    const Vec2 window = settings.engine_camera.emplace(EngineCamera{file, *camera}).window();
    if (window.x > max_side || window.y > max_side) {
        return Error{ErrorCode::malformed_file, "--camera " + app::to_utf8(file) + ": a window has at most " +
                                                    std::to_string(max_side) + " pixels on a side"};
    }
    settings.camera.size = {static_cast<int>(window.x), static_cast<int>(window.y)};
    settings.camera.size_given = true;
    return {};
}

// The window opens before the models do. What is wrong with a scene file is told when that is loaded.
void take_saved_size(Settings& settings) {
    for (const std::filesystem::path& file : settings.models) {
        if (settings.camera.size_given || !app::is_scene_file(file)) continue;
        const Result<app::SavedScene> scene = app::read_scene_file(file);
        if (!scene || !scene->camera) continue;
        const app::Size size = scene->camera->size.value_or(settings.camera.size);
        if (size.width <= max_side && size.height <= max_side) settings.camera.size = size;
        return;
    }
}

// All that can be told before a model is loaded, so that a wrong command opens no window.
Result<> check(const Settings& settings) {
    // One is kept for the section plane.
    if (settings.scene.clip_planes.size() >= max_clip_planes) {
        return app::wrong_command("--clip: the viewer draws at most " + std::to_string(max_clip_planes - 1) +
                                  " planes");
    }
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
        std::optional<std::filesystem::path> camera_file;
        app::FlagGroup camera = app::camera_flags(settings.camera);
        app::Flag own_camera =
            file_flag("--camera", "An engine's own camera as JSON, instead of all these", camera_file);
        for (const app::Flag& flag : camera.flags) own_camera.excludes.push_back(flag.names);
        camera.flags.push_back(std::move(own_camera));
        const app::Flag save_to =
            file_flag("--save-to", "Where Ctrl+S writes the scene file, without asking", settings.save_to);
        const Result<app::Invocation> invocation = app::parse_command_line(
            arguments,
            {program_name,
             "Opens models and scene files in a window, to pick, select, measure, edit and save them.",
             {camera, app::scene_flags(settings.scene), app::limit_flags(settings.limits), {"Viewer", {log, save_to}}},
             "With no model, the demo scene. The panel lists the keys."});
        if (!invocation) return refuse(invocation.error());
        if (invocation->answered) return 0;
        settings.models = invocation->models;
        if (const Result<> checked = check(settings); !checked) return refuse(checked.error());
        if (const Result<> taken = camera_file ? take_camera_file(settings, *camera_file) : Result<>(); !taken)
            return refuse(taken.error());
        take_saved_size(settings);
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

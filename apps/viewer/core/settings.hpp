#pragma once

#include "common/flags.hpp"
#include "core/engine_camera.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pickray::viewer {

/// What the command line asks for.
struct Settings {
    std::vector<std::filesystem::path> models; ///< With none, the demo scene.
    app::CameraFlags camera;
    app::SceneFlags scene;
    io::Limits limits;
    bool log_events = false;
    std::optional<Vec3> usual_up; ///< What the user last chose, for files that do not say.
    std::optional<EngineCamera> engine_camera{};
    std::optional<std::filesystem::path> save_to{};
    bool camera_yields = false; ///< `camera` was given for other models, so a scene file's comes first.

    /// Whether a flag says where to look or through what lens. The view is then `pickray`'s, to the pixel.
    [[nodiscard]] bool has_camera() const {
        return camera.eye || camera.target || camera.up || camera.fov_y || camera.ortho_height ||
               camera.near_distance || camera.far_distance || camera.left_handed || camera.right_handed ||
               engine_camera;
    }
};

/// A whole `main`: parses `arguments`, calls `run` unless they are wrong or ask for help, reports what it throws, and
/// gives the exit status.
int run_program(const std::vector<std::string>& arguments, const std::function<void(const Settings&)>& run);

} // namespace pickray::viewer

#pragma once

#include "common/flags.hpp"

#include <filesystem>
#include <functional>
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
};

/// A whole `main`: parses `arguments`, calls `run` unless they are wrong or ask for help, reports what it throws, and
/// gives the exit status.
int run_program(const std::vector<std::string>& arguments, const std::function<void(const Settings&)>& run);

} // namespace pickray::viewer

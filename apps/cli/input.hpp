#pragma once

#include "cli/options.hpp"
#include "common/stage.hpp"

#include <string>
#include <vector>

namespace pickray::cli {

/// The models and scene files of a command, loaded.
struct Input {
    app::Stage stage;
    std::vector<std::string> warnings;
    app::CameraFlags camera; ///< The command's, with what they leave out taken from a scene file.
};

/// Shows its progress on a terminal. A scene file may lack some of its models, with a warning, but not all.
Result<Input> load_input(const Options& options);

} // namespace pickray::cli

#pragma once

#include "cli/options.hpp"
#include "common/edit/editor.hpp"
#include "common/stage.hpp"

#include <string>
#include <variant>
#include <vector>

namespace pickray::cli {

/// The models and scene files of a command, loaded.
struct Input {
    std::variant<app::Stage, app::Editor> content; ///< Models alone are spared an editor's memory.
    std::vector<std::string> warnings;
    app::CameraFlags camera; ///< The command's, with what they leave out taken from a scene file.

    [[nodiscard]] const app::Stage& stage() const;
};

/// Shows its progress on a terminal. A scene file may lack some of its models, with a warning, but not all.
Result<Input> load_input(const Options& options);

} // namespace pickray::cli

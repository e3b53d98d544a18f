#include "cli/input.hpp"

#include "cli/progress_line.hpp"
#include "common/console.hpp"
#include "common/edit/editor.hpp"

#include <algorithm>
#include <utility>

namespace pickray::cli {
namespace {

bool is_too_large(const Error& error) {
    return error.code == ErrorCode::limit_exceeded || error.code == ErrorCode::out_of_memory;
}

Result<Input> load_as(const Options& options, const io::LoadOptions& how) {
    // Models alone are spared an editor's memory.
    if (std::none_of(options.models.begin(), options.models.end(), app::is_scene_file)) {
        Result<app::Stage> stage = app::load_stage(options.models, options.scene, how);
        if (!stage) return stage.error();
        std::vector<std::string> warnings = stage->warnings();
        return Input{*std::move(stage), std::move(warnings), options.camera};
    }
    Result<app::Editor> editor = app::Editor::open(options.models, options.scene, how);
    if (!editor) return editor.error();
    for (const app::Source& source : editor->tree().sources()) {
        if (source.missing && (editor->stage().models.empty() || is_too_large(*source.missing))) return *source.missing;
    }
    std::vector<std::string> warnings = editor->warnings();
    const app::CameraFlags camera = app::with_saved_camera(options.camera, editor->camera());
    return Input{std::move(*editor).into_stage(), std::move(warnings), camera};
}

} // namespace

Result<Input> load_input(const Options& options) {
    ProgressLine progress("Loading");
    const auto show = [&](double fraction) {
        progress.show(fraction);
        return true;
    };
    io::LoadOptions how{.limits = options.limits,
                        .all_textures = options.action == Action::render,
                        .on_progress = show,
                        .faces = options.polygons};
    Result<Input> input = load_as(options, how);
    if (input || !how.all_textures || !is_too_large(input.error())) return input;

    // What can be picked can be drawn, if not in its own colours.
    how.all_textures = false;
    Result<Input> plain = load_as(options, how);
    if (plain) app::report(program_name, "warning: drawn without its textures: " + input.error().message);
    return plain;
}

} // namespace pickray::cli

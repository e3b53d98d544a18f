#include "cli/commands.hpp"

#include "cli/cursors.hpp"
#include "cli/drawing.hpp"
#include "cli/input.hpp"
#include "cli/progress_line.hpp"
#include "cli/queries.hpp"
#include "cli/render/render.hpp"
#include "cli/report.hpp"
#include "common/bounds_picker.hpp"
#include "common/camera_file.hpp"
#include "common/console.hpp"
#include "common/output_file.hpp"
#include "common/select.hpp"
#include "common/view.hpp"

#include <algorithm>

namespace pickray::cli {
namespace {

Error unwritable_output() { return {ErrorCode::unreadable_file, "standard output cannot be written"}; }

Result<> answer(const std::string& lines) {
    if (app::print(app::Stream::out, lines)) return {};
    return unwritable_output();
}

std::vector<Hit> as_list(const std::optional<Hit>& hit) { return hit ? std::vector{*hit} : std::vector<Hit>{}; }

Result<> answer_with_hits(const Options& options, const Report& report,
                          const std::function<std::vector<Hit>(Vec2)>& find) {
    const Target target = options.bounds ? Target::boxes : Target::geometry;
    return for_each_cursor(options.cursors,
                           [&](Vec2 cursor) { return answer(report.hits(cursor, find(cursor), target)); });
}

Result<> run_pick(const Options& options, const Sight& sight, const Report& report) {
    const Scene& scene = sight.stage.scene;
    if (options.bounds) {
        const app::BoundsPicker boxes(sight.stage);
        return answer_with_hits(options, report, [&](Vec2 at) {
            return options.all ? boxes.pick_all(sight.camera, at, sight.filter.layers)
                               : as_list(boxes.pick(sight.camera, at, sight.filter.layers));
        });
    }
    if (options.radius > 0) {
        const Tolerance tolerance{options.radius, options.bias, options.prefer};
        return answer_with_hits(options, report, [&](Vec2 at) {
            return options.all ? all_hits_within(sight, at, tolerance)
                               : as_list(scene.pick_within(sight.camera, at, tolerance, sight.filter));
        });
    }
    return answer_with_hits(options, report, [&](Vec2 at) {
        return options.all ? all_hits(sight, at) : as_list(scene.pick(sight.camera, at, sight.filter));
    });
}

Result<> run_snap(const Options& options, const Sight& sight, const Report& report) {
    SnapOptions snap = options.snap;
    snap.radius = options.radius;
    snap.bias = options.bias;
    snap.prefer = options.prefer;
    return answer_with_hits(options, report, [&](Vec2 at) {
        return as_list(sight.stage.scene.snap(sight.camera, at, snap, sight.filter));
    });
}

Result<> run_select(const Options& options, const Sight& sight, const Report& report) {
    SelectOptions how = options.select;
    how.bias = options.bias;
    const Result<std::vector<Selected>> selected =
        app::select_objects(sight.stage, sight.camera, *options.region, how, sight.filter);
    if (!selected) return selected.error();
    return answer(report.selection(*selected, how));
}

Result<> run_explain(const Options& options, const Sight& sight, const Report& report) {
    const Result<std::vector<std::uint64_t>> parts = find_parts(sight.stage, options.subject, "--object");
    if (!parts) return parts.error();
    return for_each_cursor(options.cursors,
                           [&](Vec2 cursor) { return answer(report.verdict(cursor, explain(sight, cursor, *parts))); });
}

Result<> check_output(const Options& options, const app::Stage& stage) {
    std::vector<std::filesystem::path> inputs = options.models;
    for (const app::StagedModel& staged : stage.models) inputs.push_back(app::path_from_utf8(staged.file));
    if (options.camera_file) inputs.push_back(*options.camera_file);
    for (const std::filesystem::path& input : inputs) {
        std::error_code missing;
        if (std::filesystem::equivalent(input, options.output, missing)) {
            return app::wrong_command("--output '" + app::to_utf8(options.output) + "' would overwrite an input");
        }
    }
    return {};
}

PictureFormat format_named(const std::filesystem::path& file) {
    std::string extension = app::to_utf8(file.extension());
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
    return extension == ".jpg" || extension == ".jpeg" ? PictureFormat::jpeg : PictureFormat::png;
}

/// The bytes of the picture's file.
Result<std::string> draw(const Options& options, const Sight& sight, std::span<const Vec2> cursors) {
    ProgressLine progress("Drawing");
    const Result<Picture> picture = render(sight, cursors, [&](double done) { progress.show(done); });
    if (!picture) return picture.error();
    return picture->encoded(options.format.value_or(format_named(options.output)));
}

Result<> run_render(const Options& options, const Sight& sight, const Report& report) {
    if (Result<> checked = check_output(options, sight.stage); !checked) return checked;
    std::vector<Vec2> cursors;
    std::string lines;
    Result<> read = for_each_cursor(options.cursors, [&](Vec2 at) {
        cursors.push_back(at);
        lines += report.hits(at, as_list(sight.stage.scene.pick(sight.camera, at, sight.filter)), Target::geometry);
        return Result<>{};
    });
    if (!read) return read;
    const Result<std::string> bytes = draw(options, sight, cursors);
    if (!bytes) return bytes.error();
    if (options.output == "-") {
        if (!app::print_bytes(*bytes)) return unwritable_output();
        app::print(app::Stream::error, lines);
        return {};
    }
    if (const std::error_code error = app::write_whole_file(options.output, *bytes)) {
        return Error{ErrorCode::unreadable_file,
                     app::to_utf8(options.output) + ": cannot write the picture: " + error.message()};
    }
    // The picture may have gone to standard output itself.
    if (!options.json && !app::names_a_stream(options.output))
        lines += "wrote " + app::printable(app::to_utf8(options.output)) + "\n";
    return answer(lines);
}

Result<> run_closest(const Options& options, const app::Stage& stage, const Report& report) {
    const Filter filter = filter_of(options);
    return for_each_point(options.points, [&](Vec3 point) {
        return answer(report.closest(point, stage.scene.closest(point, options.max_distance, filter)));
    });
}

Result<> run_overlap(const Options& options, const app::Stage& stage, const Report& report) {
    const std::vector<Selected> found = app::overlap_objects(stage, options.ball, options.select, filter_of(options));
    return answer(report.selection(found, options.select));
}

Result<Camera> camera_from_flags(const app::CameraFlags& flags, const app::Stage& stage) {
    // Tight bounds cost a pass over the vertices, which only framing needs.
    const Result<app::View> view =
        app::resolve_view(flags, stage.bounds_to_frame(flags.eye && flags.target ? Fit::quick : Fit::tight));
    if (!view) return view.error();
    return app::make_camera(*view);
}

} // namespace

Result<> run(const Options& options) {
    if (options.action == Action::nothing) return {};
    // The camera file comes first, so that a fault in it does not wait for a long load.
    std::optional<Result<Camera>> own_camera;
    if (options.camera_file) own_camera = app::read_camera_file(*options.camera_file);
    if (own_camera && !*own_camera) return own_camera->error();

    Result<Input> input = load_input(options);
    if (!input) return input.error();
    if (Result<> applied = apply_drawing(options.drawing, input->stage); !applied) return applied;
    const app::Stage& stage = input->stage;
    for (const std::string& warning : input->warnings) app::report(program_name, "warning: " + warning);
    const std::unique_ptr<Report> report = options.json ? json_report(stage) : text_report(stage);
    if (options.action == Action::info) return answer(report->summary(summarise(stage)));
    if (options.action == Action::closest) return run_closest(options, stage, *report);
    if (options.action == Action::overlap) return run_overlap(options, stage, *report);

    const Result<Camera> camera = own_camera ? *own_camera : camera_from_flags(input->camera, stage);
    if (!camera) return camera.error();
    const Sight sight{stage, *camera, filter_of(options)};
    switch (options.action) {
    case Action::snap: return run_snap(options, sight, *report);
    case Action::select: return run_select(options, sight, *report);
    case Action::explain: return run_explain(options, sight, *report);
    case Action::render: return run_render(options, sight, *report);
    default: return run_pick(options, sight, *report);
    }
}

} // namespace pickray::cli

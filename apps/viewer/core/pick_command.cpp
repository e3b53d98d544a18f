#include "core/pick_command.hpp"

#include "common/command_text.hpp"
#include "common/console.hpp"
#include "core/picking.hpp"

#include <algorithm>
#include <random>
#include <system_error>

namespace pickray::viewer {
namespace {

namespace fs = std::filesystem;

bool same_clock(const io::Moment& a, const io::Moment& b) { return a.animation == b.animation && a.time == b.time; }

/// Nothing if no files and flags give the scene as it is.
std::optional<Origin> origin_now(const Document& document) {
    const std::vector<app::StagedModel>& models = document.world.stage().models;
    Origin origin = document.origin;
    if (document.world.editor().has_unsaved_edits()) return std::nullopt;
    // Any more models have been added and taken away again.
    if (std::equal(origin.moments.begin(), origin.moments.end(), models.begin(),
                   [](const io::Moment& then, const app::StagedModel& now) { return same_clock(then, now.moment); })) {
        return origin;
    }
    if (models.size() > 1 || !models[0].moment.animation) return std::nullopt;
    origin.flags.animation = std::to_string(*models[0].moment.animation);
    origin.flags.time = models[0].moment.time;
    // A name would be tried first.
    const auto has_that_name = [&](const io::Animation& other) { return other.name == origin.flags.animation; };
    if (std::ranges::any_of(models[0].model.animations(), has_that_name)) return std::nullopt;
    return origin;
}

Result<Origin> write_snapshot(const Document& document) {
    std::error_code failure;
    const fs::path folder = fs::temp_directory_path(failure);
    if (failure)
        return Error{ErrorCode::unreadable_file, "there is no folder for temporary files: " + failure.message()};
    const fs::path file = folder / ("pickray-" + std::to_string(std::random_device()()) + app::scene_extension);
    if (const Result<> written = document.world.editor().save_copy(file, {}); !written) return written.error();
    return Origin{{file}, {.cull = document.origin.flags.cull}, {}};
}

std::string absolute_name(const fs::path& file) {
    std::error_code failure;
    const fs::path whole = fs::absolute(file, failure);
    return app::to_utf8(failure ? file : whole);
}

} // namespace

void copy_pick_command(Session& session) {
    const Document& document = session.document;
    const std::optional<Camera> camera = session.camera();
    if (!camera || document.world.object_count() == 0) return;
    const std::optional<Origin> known = origin_now(document);
    Result<Origin> origin = known ? *known : write_snapshot(document);
    if (!session.check(origin ? Result<>() : origin.error())) return;

    std::vector<std::string> files;
    for (const fs::path& file : origin->files) files.push_back(absolute_name(file));
    const Filter filter = session.filter();
    origin->flags.clip_planes = filter.clip_planes;
    const Vec2 cursor = session.cursor_in_question().value_or(session.surface.cursor_size() / 2);
    const double scale = session.surface.pixel_scale;
    std::vector<std::string> words = app::pick_command(files, session.view(), origin->flags, cursor * scale);
    if (const std::optional<EngineCamera>& engine = session.settings.engine_camera; document.navigator.is_warped()) {
        // No flags give that lens.
        const Vec2 at = engine->camera.cursor_at(point_at(session, *camera, cursor)).value_or(cursor);
        words.resize(2 + files.size());
        for (std::string& flag : app::flags_of(origin->flags)) words.push_back(std::move(flag));
        words.push_back("--camera=" + absolute_name(engine->file));
        words.push_back(app::flag_with("--at", {at.x, at.y}));
    }
    const std::optional<Hit> hit = drawn_at(session, *camera, cursor, app::layer::selectable);
    if (session.options.classic) {
        words.emplace_back("--bounds");
    } else if (hit && (hit->kind == HitKind::line || hit->kind == HitKind::point)) {
        words.push_back(app::flag_with("--radius", {wire_radius(session) * scale}));
    } else if (hit && hit->kind == HitKind::cap) {
        words.emplace_back("--caps");
    }
    session.copied = app::shell_line(words);
    session.status = known ? "Copied a pickray command" : "Copied a pickray command, on a temporary copy of the scene";
    session.log.add("copied", {{"command", *session.copied}});
}

} // namespace pickray::viewer

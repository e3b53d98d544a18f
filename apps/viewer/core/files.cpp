#include "core/files.hpp"

#include "common/console.hpp"

#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

// The flags that say where to look, what to cut and how to pose were meant for the models given with them.
Settings settings_for(const Session& session, std::vector<std::filesystem::path> files) {
    const Settings& given = session.settings;
    return {.models = std::move(files),
            .camera = {.up = given.camera.up,
                       .fov_y = given.camera.fov_y,
                       .size = session.surface.empty() ? given.camera.size
                                                       : app::Size{session.surface.width, session.surface.height},
                       .left_handed = given.camera.left_handed,
                       .right_handed = given.camera.right_handed},
            .scene = {.cull = given.scene.cull, .encoding = given.scene.encoding},
            .limits = given.limits,
            .usual_up = given.usual_up,
            .camera_yields = true};
}

void go_on(Session& session, Leaving leaving) {
    if (!leaving.files) {
        session.closed = true;
        return;
    }
    session.notice.reset();
    session.edits_at_open = session.document.edit_count;
    session.loader.start(settings_for(session, *std::move(leaving.files)));
}

void leave(Session& session, Leaving leaving) {
    session.leaving.reset();
    if (!session.document.world.editor().has_unsaved_edits()) return go_on(session, std::move(leaving));
    session.log.add("unsaved", {{"before", leaving.files ? "open" : "close"}});
    session.leaving = std::move(leaving);
    session.options.show_panel = true;
}

app::SavedCamera camera_to_save(const Session& session) {
    const Navigator& navigator = session.document.navigator;
    const app::View view = session.surface.empty() ? navigator.view() : session.view();
    const Vec2 size = Vec2{view.size.width, view.size.height} / session.surface.pixel_scale;
    app::SavedCamera camera{view.eye,
                            view.target,
                            view.up,
                            view.ortho_height ? std::nullopt : std::optional(view.fov_y),
                            view.ortho_height,
                            navigator.fixed_near(),
                            navigator.fixed_far(),
                            app::Size{static_cast<int>(std::lround(size.x)), static_cast<int>(std::lround(size.y))},
                            view.left_handed};
    // An orthographic view here shows what is behind its eye too, and `pickray`'s does not.
    if (!camera.near_distance && view.near_distance < 0) {
        camera.eye = camera.eye + navigator.forward() * view.near_distance;
        if (camera.far_distance) *camera.far_distance -= view.near_distance;
    }
    return camera;
}

bool write_scene(Session& session, const std::filesystem::path& file) {
    Document& document = session.document;
    if (!session.check(document.world.save(file, camera_to_save(session)))) return false;
    document.set_origin({file}, {.cull = document.origin.flags.cull});
    if (session.notice && session.notice->is_error) session.notice.reset();
    if (session.options.page == Page::save) session.options.page = Page::objects;
    session.status = "Saved " + app::to_utf8(file.filename());
    session.log.add("saved", {{"file", app::to_utf8(file)}});
    answer(session, Answer::discard);
    return true;
}

// The title now names this file, so it is the one that the next Ctrl+S is meant for.
void write_chosen(Session& session, const std::filesystem::path& file) {
    if (write_scene(session, file)) session.settings.save_to.reset();
}

} // namespace

void open_files(Session& session, std::vector<std::filesystem::path> files) { leave(session, {std::move(files)}); }

void add_files(Session& session, std::vector<std::filesystem::path> files) {
    session.notice.reset();
    session.loader.start_adding(settings_for(session, std::move(files)));
}

void close_window(Session& session) { leave(session, {}); }

void answer(Session& session, Answer choice) {
    if (!session.leaving) return;
    if (choice == Answer::save) return save(session);
    Leaving leaving = *std::exchange(session.leaving, std::nullopt);
    if (choice == Answer::discard) go_on(session, std::move(leaving));
}

std::optional<std::filesystem::path> save_target(const Session& session) {
    return session.settings.save_to ? session.settings.save_to : session.document.world.editor().file();
}

void save(Session& session) {
    if (const std::optional<std::filesystem::path> target = save_target(session)) {
        write_scene(session, *target);
        return;
    }
    session.show(Page::save);
    if (session.leaving) session.leaving->naming = true;
}

void save_as(Session& session, const std::filesystem::path& file) {
    std::error_code error;
    const std::optional<std::filesystem::path>& own = session.document.world.editor().file();
    if (std::filesystem::exists(file, error) && !(own && std::filesystem::equivalent(file, *own, error))) {
        session.replacing = file;
    } else {
        write_chosen(session, file);
    }
}

void answer_replacing(Session& session, bool replace) {
    const std::optional<std::filesystem::path> file = std::exchange(session.replacing, std::nullopt);
    if (file && replace) write_chosen(session, *file);
    session.wants_path = session.shows_files();
}

std::string scene_label(const World& world) {
    if (const auto& file = world.editor().file()) return app::to_utf8(file->filename());
    std::vector<ItemId> roots;
    for (const app::Source& source : world.tree().sources()) {
        if (!world.tree()[source.root].inherited.deleted) roots.push_back(source.root);
    }
    if (roots.empty()) return "";
    const std::string first = world.tree().label(roots.front());
    return roots.size() == 1 ? first : first + " and " + std::to_string(roots.size() - 1) + " more";
}

} // namespace pickray::viewer

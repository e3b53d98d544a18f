#include "common/edit/editor.hpp"

#include "common/console.hpp"
#include "common/edit/saved_edits.hpp"

#include <algorithm>
#include <map>
#include <system_error>

namespace pickray::app {
namespace {

namespace fs = std::filesystem;

/// A model that is to be opened.
struct Wanted {
    fs::path path;                 ///< Empty for the demo scene.
    std::optional<fs::path> scene; ///< The scene file that names it.
    SavedModel saved;
};

/// What a scene file's paths count from. A link to one does not take its models along.
fs::path folder_of(const fs::path& scene) {
    std::error_code failure;
    if (!fs::is_symlink(scene, failure)) return scene.parent_path();
    const fs::path target = fs::weakly_canonical(scene, failure);
    return (failure ? scene : target).parent_path();
}

bool same_place(const fs::path& a, const fs::path& b) {
    std::error_code failure_a;
    std::error_code failure_b;
    return fs::weakly_canonical(a, failure_a) == fs::weakly_canonical(b, failure_b) && !failure_a && !failure_b;
}

fs::path resolve(const fs::path& folder, std::string saved) {
    std::error_code ignored;
    if (!fs::exists(folder / path_from_utf8(saved), ignored)) std::replace(saved.begin(), saved.end(), '\\', '/');
    // After a link, ".." is not what it seems.
    const fs::path path = folder / path_from_utf8(saved);
    return same_place(path, path.lexically_normal()) ? path.lexically_normal() : path;
}

/// Both are absolute. It goes through the links that the user went through, unless that would lead elsewhere.
std::string path_to_save(const fs::path& model, const fs::path& folder) {
    fs::path path = model.lexically_normal().lexically_relative(folder.lexically_normal());
    if (path.empty() || !same_place(folder / path, model)) {
        std::error_code ignored;
        path = fs::relative(model.parent_path(), folder, ignored);
        // Another drive has no relative path.
        path = path.empty() ? model : (path / model.filename()).lexically_normal();
    }
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

/// Loads each file once, however often the scene uses it.
class ModelCache {
public:
    ModelCache(io::LoadOptions options, std::size_t count) : options_(std::move(options)), count_(count) {}

    const Result<io::Model>& load(const fs::path& file, const std::string& encoding) {
        io::LoadOptions own = share_of_progress(options_, asked_++, count_);
        own.encoding = encoding;
        const std::pair key(file, encoding);
        if (const auto known = models_.find(key); known != models_.end()) return known->second;
        return models_.emplace(key, load_model(file, own)).first->second;
    }

private:
    io::LoadOptions options_;
    std::size_t count_;
    std::size_t asked_ = 0;
    std::map<std::pair<fs::path, std::string>, Result<io::Model>> models_;
};

} // namespace

Result<Editor> Editor::open(std::span<const fs::path> files, const SceneFlags& flags, const io::LoadOptions& options) {
    Editor editor;
    std::vector<Wanted> models;
    if (files.empty()) models.emplace_back();
    for (const fs::path& file : files) {
        if (file.empty()) return load_model(file, options).error();
        if (!is_scene_file(file)) {
            models.push_back({file, {}, {}});
            continue;
        }
        Result<SavedScene> scene = read_scene_file(file);
        if (!scene) return scene.error();
        if (files.size() == 1) editor.file_ = file;
        if (!editor.camera_) editor.camera_ = scene->camera;
        for (SavedModel& saved : scene->models) {
            fs::path path = saved.path.empty() ? fs::path() : resolve(folder_of(file), saved.path);
            models.push_back({std::move(path), file, std::move(saved)});
        }
    }

    ModelCache cache(options, models.size());
    for (const auto& [path, scene, saved] : models) {
        const std::string name = to_utf8(path);
        const std::string in_scene = scene ? to_utf8(*scene) + ": " : "";
        Source source{{}, flags.encoding.empty() ? saved.encoding : flags.encoding};
        std::error_code failure;
        if (!path.empty()) source.path = fs::absolute(path, failure);
        if (failure) return Error{ErrorCode::unreadable_file, name + ": " + failure.message()};

        std::optional<StagedModel> staged;
        if (const Result<io::Model> model = path.empty() ? io::demo_model() : cache.load(path, source.encoding)) {
            staged = {name, *model};
            for (const std::string& warning : model->warnings()) editor.warnings_.emplace_back(name + ": ") += warning;
        } else if (!scene || model.error().code == ErrorCode::cancelled) {
            return model.error();
        } else {
            source.missing = model.error();
            editor.warnings_.push_back(in_scene +
                                       "a model is left out, and its edits are kept: " + model.error().message);
        }
        const ItemId root = editor.tree_.draft_model(std::move(source), std::move(staged));
        const Result<std::vector<std::string>> warnings =
            restore_edits(editor.tree_, root, saved, options.limits.instances);
        const std::string place = in_scene + (path.empty() ? editor.tree_.label(root) : name) + ": ";
        if (!warnings) return Error{warnings.error().code, place + warnings.error().message};
        for (const std::string& warning : *warnings) editor.warnings_.push_back(place + warning);
    }
    if (const Result<> taken = editor.tree_.take_flags(flags); !taken) return taken.error();
    if (const Result<> staged = editor.tree_.stage_drafts(); !staged) {
        const std::string in_scene = editor.file_ ? to_utf8(*editor.file_) + ": " : "";
        return Error{ErrorCode::malformed_file, in_scene + staged.error().message};
    }
    return editor;
}

Result<> Editor::save_copy(const fs::path& file, const std::optional<SavedCamera>& camera) const {
    const auto refusal = [&](const std::string& cause) {
        return Error{ErrorCode::unreadable_file, to_utf8(file) + ": cannot be saved: " + cause};
    };
    std::error_code failure;
    const fs::path whole = fs::absolute(file, failure);
    if (failure) return refusal(failure.message());

    SavedScene scene{{}, camera};
    for (const Source& source : tree_.sources()) {
        // Undoing may yet bring a deleted model back.
        if (fs::equivalent(source.path, file, failure)) return refusal("it is one of the scene's models");
        if (tree_[source.root].edit.marks.deleted) continue;
        SavedModel& saved = scene.models.emplace_back(save_edits(tree_, source.root));
        if (!source.path.empty()) saved.path = path_to_save(source.path, folder_of(whole));
    }
    return write_scene_file(file, scene);
}

Result<> Editor::save(const fs::path& file, const std::optional<SavedCamera>& camera) {
    if (Result<> written = save_copy(file, camera); !written) return written;
    file_ = file;
    camera_ = camera;
    saved_serial_ = open_step_changes_anything() ? std::nullopt : std::optional(serial());
    return {};
}

CameraFlags with_saved_camera(CameraFlags flags, const std::optional<SavedCamera>& saved) {
    if (!saved) return flags;
    const bool moved = flags.eye || flags.target;
    const bool own_lens = flags.fov_y || flags.ortho_height;
    const Vec3 eye = flags.eye.value_or(saved->eye);
    const Vec3 target = flags.target.value_or(saved->target);
    flags.eye = eye;
    flags.target = target;
    if (!flags.up && length(cross(normalize(target - eye), normalize(saved->up))) >= 1e-9) flags.up = saved->up;
    if (!own_lens) {
        flags.fov_y = saved->fov_y;
        flags.ortho_height = saved->ortho_height;
    }
    // The planes were for that place and that kind of lens.
    if (!moved && flags.ortho_height.has_value() == saved->ortho_height.has_value()) {
        if (!flags.near_distance) flags.near_distance = saved->near_distance;
        if (!flags.far_distance) flags.far_distance = saved->far_distance;
    }
    flags.left_handed = flags.left_handed || (saved->left_handed && !flags.right_handed);
    if (!flags.size_given) flags.size = saved->size.value_or(flags.size);
    return flags;
}

} // namespace pickray::app

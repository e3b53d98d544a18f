#pragma once

#include "common/edit/item_tree.hpp"
#include "common/edit/saved_scene.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace pickray::app {

/// A scene that is being edited: commands that can be undone, and the scene file. It has no selection and no camera.
///
/// A refused command changes nothing, and one that changes nothing is not remembered. Deleted items are passed over.
class Editor {
public:
    /// Opens models and scene files as one scene, or with none the demo scene. `flags` override what scene files say.
    /// A model of a scene file that cannot be loaded is no error, but is `Source::missing` and among the `warnings`.
    static Result<Editor> open(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                               const io::LoadOptions& options = {});

    [[nodiscard]] const ItemTree& tree() const { return tree_; }
    [[nodiscard]] const Stage& stage() const { return tree_.stage(); }
    /// For a program that makes no edits, and wants the stage as its own.
    [[nodiscard]] Stage into_stage() && { return std::move(tree_).into_stage(); }
    std::vector<PieceChange> take_changes() { return tree_.take_changes(); }

    // The file

    /// What `open` has to say: the loaders' warnings, missing models, and edits that fit nothing.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    /// The scene file that was last saved, or else opened, if it was opened alone.
    [[nodiscard]] const std::optional<std::filesystem::path>& file() const { return file_; }
    /// The camera that was last saved, or else that of the first scene file opened.
    [[nodiscard]] const std::optional<SavedCamera>& camera() const { return camera_; }
    /// Whether the edits differ from those last saved or opened. Undoing back to those makes it false again.
    [[nodiscard]] bool has_unsaved_edits() const;
    /// Refuses to write over one of the scene's models.
    Result<> save(const std::filesystem::path& file, const std::optional<SavedCamera>& camera);
    /// The same, but the edits still count as unsaved, and `file()` stays.
    Result<> save_copy(const std::filesystem::path& file, const std::optional<SavedCamera>& camera) const;

    // Commands

    /// Multiplies the transforms to world space of `items` by `change`, from the left. What is below one of them moves
    /// once, and a locked one only with its parent. In a gesture, each `change` of the same items counts from its
    /// start.
    Result<> transform(std::span<const ItemId> items, const Mat4& change);
    [[nodiscard]] TransformNumbers numbers(ItemId item) const;
    /// Refuses a scale of zero, and a locked item.
    Result<> set_numbers(ItemId item, const TransformNumbers& numbers);
    /// Back to where the file has them in their parents.
    Result<> reset_transform(std::span<const ItemId> items);

    Result<> set_hidden(std::span<const ItemId> items, bool hidden);
    Result<> set_locked(std::span<const ItemId> items, bool locked);
    /// Shows `items` alone, or with none ends that.
    Result<> isolate(std::span<const ItemId> items);
    /// Ends all hiding and isolating.
    Result<> show_all();

    /// For the model that `item` is of. With no `weight`, the file or the animation gives it again.
    Result<> set_morph(ItemId item, const std::string& name, std::optional<double> weight);
    Result<> set_animation(ItemId item, std::optional<std::size_t> animation, double time);
    /// The same for a clock that runs: it is saved, but like the camera is no edit and cannot be undone.
    Result<> play(ItemId item, std::optional<std::size_t> animation, double time);

    /// Adds what `load_model` has made of `file` with `encoding`, perhaps on another thread. Gives the model's item.
    Result<ItemId> add(const std::filesystem::path& file, const io::Model& model, const std::string& encoding = {});
    /// Copies each in place, with all below it, and gives the copies. A missing model is passed over.
    Result<std::vector<ItemId>> duplicate(std::span<const ItemId> items);
    Result<> remove(std::span<const ItemId> items);

    // History

    /// Makes one step of all commands until `end_gesture`, as for a drag or a slider. With no `label`, the first names
    /// it.
    void begin_gesture(std::string label = {});
    void end_gesture();
    /// Takes back all since `begin_gesture`.
    Result<> cancel_gesture();
    [[nodiscard]] bool in_gesture() const { return in_gesture_; }

    /// Neither can be done during a gesture.
    [[nodiscard]] bool can_undo() const { return !in_gesture_ && done_ > 0; }
    [[nodiscard]] bool can_redo() const { return !in_gesture_ && done_ < steps_.size(); }
    /// Such as "Move"; empty if it cannot be done.
    [[nodiscard]] std::string undo_label() const { return can_undo() ? steps_[done_ - 1].label : ""; }
    [[nodiscard]] std::string redo_label() const { return can_redo() ? steps_[done_].label : ""; }
    /// Each does nothing if it cannot be done.
    Result<> undo();
    Result<> redo();

private:
    using Edits = std::vector<std::pair<ItemId, Edit>>;

    /// Of a model's moment, either the morphs or the animation and time: undoing a morph must not rewind the clock.
    struct MomentChange {
        ItemId root = 0;
        bool of_morphs = false;
        io::Moment moment;
    };

    /// The values that things have on the other side of a step, so that undoing and redoing are both a swap.
    struct Step {
        std::string label;
        Edits edits;
        std::vector<MomentChange> moments;
        std::uint64_t serial = 0;
    };

    /// An item that a `transform` adjusts, as it was before.
    struct Mover {
        ItemId item = 0;
        bool backwards = false; ///< It must stay where it is, under a parent that moves.
        Frames frames;
        Mat4 to_world;
        Adjustment adjustment;
    };

    template <class Change> Edits changed(std::span<const ItemId> items, Change change) const;
    [[nodiscard]] std::vector<Mover> find_movers(std::span<const ItemId> items) const;
    [[nodiscard]] Result<io::Moment> moment_of(ItemId item) const;
    [[nodiscard]] std::uint64_t serial() const { return done_ == 0 ? 0 : steps_[done_ - 1].serial; }
    [[nodiscard]] bool open_step_changes_anything() const;

    Result<> apply(const char* label, Edits edits);
    Result<> apply(const char* label, MomentChange change);
    Result<> apply_drafts(const char* label, std::span<const ItemId> tops);
    void remember(const char* label, const Edits& before);
    void close_step();
    Result<> exchange(MomentChange& change);
    Result<> exchange(Step& step);

    ItemTree tree_;
    std::vector<std::string> warnings_;
    std::optional<std::filesystem::path> file_;
    std::optional<SavedCamera> camera_;

    std::vector<Step> steps_;
    std::size_t done_ = 0;
    std::uint64_t serials_ = 0;
    std::optional<std::uint64_t> saved_serial_ = 0; ///< Nothing if what was saved is no state of the history.

    Step open_step_;
    std::unordered_set<ItemId> remembered_; ///< The items of `open_step_`.
    bool in_gesture_ = false;
    std::vector<ItemId> moved_; ///< What `movers_` were found for.
    std::vector<Mover> movers_;

    /// Many angles give one rotation. Those that were last typed are shown for as long as they hold.
    struct Typed {
        ItemId item = 0;
        Vec3 angles;
        Vec3 usual_angles;
    };
    std::optional<Typed> typed_;
};

} // namespace pickray::app

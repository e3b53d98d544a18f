#pragma once

#include "common/edit/item.hpp"
#include "common/edit/saved_scene.hpp"
#include "common/stage.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace pickray::app {

/// Saved edits that fit nothing in their model as it is now. They wait for the next save.
struct Leftovers {
    struct Node {
        SavedNode saved;             ///< Its `parent` is among these.
        std::optional<ItemId> below; ///< The item that is its parent, if it has none among these.
    };
    std::vector<Node> nodes;
    std::optional<SavedAnimation> animation;
    std::vector<io::MorphWeight> morphs;
};

/// One use of a model file in the scene.
struct Source {
    std::filesystem::path path; ///< Absolute; empty for the demo scene.
    std::string encoding{};
    std::optional<Error> missing{}; ///< Why it could not be loaded. Its item then has no children.
    std::size_t staged = 0;         ///< Among `Stage::models`, unless it is missing.
    ItemId root = 0;
    Leftovers leftovers{};
};

/// How a piece differs from when changes were last taken. Its visibility, layers or alpha may always do.
struct PieceChange {
    std::uint64_t user_data = 0;
    bool moved = false; ///< Its transform.
    bool bent = false;  ///< Its palette or morph weights.
};

/// The hierarchy of the models with their edits, and the stage that shows them. It keeps no history: see `Editor`.
///
/// Nothing is ever taken out. What is deleted stays in the scene, invisible and on no layer, so that undoing brings
/// back the same ids, and with them the same order of coincident surfaces.
class ItemTree {
public:
    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] Stage into_stage() && { return std::move(stage_); }
    [[nodiscard]] std::span<const Source> sources() const { return sources_; }
    [[nodiscard]] std::span<const Item> items() const { return items_; }
    [[nodiscard]] const Item& operator[](ItemId id) const { return items_[id]; }
    [[nodiscard]] ItemId item_of(std::uint64_t user_data) const { return owners_[static_cast<std::size_t>(user_data)]; }
    /// Null for a missing model.
    [[nodiscard]] const StagedModel* model_of(ItemId id) const;

    /// For people, in UTF-8: never empty, and not unique.
    [[nodiscard]] std::string label(ItemId id) const;
    [[nodiscard]] bool is_joint(ItemId id) const;
    /// Whether the user's edits let it be seen. The file may still hide it.
    [[nodiscard]] bool is_shown(ItemId id) const;
    /// The items that are marked so and not deleted.
    [[nodiscard]] const std::set<ItemId>& isolated() const { return isolated_; }
    /// Where the file puts it at the model's moment.
    [[nodiscard]] Frames frames(ItemId id) const;
    /// From its space to the world's: where a gizmo goes.
    [[nodiscard]] Mat4 world(ItemId id) const;
    /// Of all that is drawn at it and below it, hidden or not.
    [[nodiscard]] Box bounds(ItemId id, Fit fit) const;
    /// It and all below it that is not deleted, parents first.
    [[nodiscard]] std::vector<ItemId> subtree(ItemId id) const;
    /// Those of `ids` that are not deleted and not below another of them, each once.
    [[nodiscard]] std::vector<ItemId> topmost(std::span<const ItemId> ids) const;

    /// A joint of a skinned item, and the nearest item that is or is above both.
    struct Joint {
        ItemId item = 0;
        ItemId fork = 0;
    };
    /// In the order of the palette; none without a skin.
    [[nodiscard]] std::span<const Joint> joints(ItemId id) const;

    /// Grows whenever an item is added, deleted or brought back.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Each piece that has changed since the last call, once. Those that are new are not listed for that.
    std::vector<PieceChange> take_changes();

    // Drafts. Items that are added or copied can be given any edit, until `stage_drafts` puts them in the scene.

    /// `model` is left out for a missing one. Gives the model's item.
    ItemId draft_model(Source source, std::optional<StagedModel> model);
    /// A copy of a subtree beside it: with its edits and the copies inside it, or else as the file has it.
    ItemId draft_copy(ItemId original, bool with_edits);
    [[nodiscard]] Edit& draft_edit(ItemId id) { return items_[id].edit; }
    [[nodiscard]] io::Moment& draft_moment(ItemId root) { return stage_.models[source_of(root).staged].moment; }
    [[nodiscard]] Leftovers& leftovers(ItemId root) { return sources_[items_[root].source].leftovers; }
    /// Before any model is staged: as `Stage::choose_moments`, and the culling of all pieces to come.
    Result<> take_flags(const SceneFlags& flags);
    /// On an error the drafts stay deleted.
    Result<> stage_drafts();

    // Changes, which are all or nothing. They take time in what lies below the items, and in the meshes skinned to
    // that.

    /// Swaps each edit with its item's.
    Result<> exchange(std::vector<std::pair<ItemId, Edit>>& edits);
    /// For a model that is not missing.
    Result<> set_moment(ItemId root, const io::Moment& moment);

private:
    /// A staged model as its file has it at its moment.
    struct Pose {
        std::vector<Mat4> nodes;
        std::vector<Placement> objects;
    };

    [[nodiscard]] const Source& source_of(ItemId id) const { return sources_[items_[id].source]; }
    static Result<Pose> pose_at(const StagedModel& staged, const io::Moment& moment);
    ItemId append(Item item);
    void draft_nodes(ItemId root, const io::Model& model);
    void find_joints(ItemId id);
    Result<> pose_and_stage_drafts();

    std::vector<ItemId> inherit(std::span<const ItemId> tops);
    [[nodiscard]] std::vector<std::optional<Mat4>> joint_displacements(ItemId id) const;
    [[nodiscard]] Placement placement_of(ItemId id, std::size_t object,
                                         std::span<const std::optional<Mat4>> joints) const;
    [[nodiscard]] std::uint64_t layers_for(ItemId id, const io::Object& object) const;
    Result<> refresh(std::span<const ItemId> tops);

    Stage stage_;
    std::optional<Cull> cull_;
    std::vector<Source> sources_;
    std::vector<Pose> poses_; ///< For each of the stage's models that is no draft.
    std::vector<Item> items_;
    ItemId first_draft_ = 0;
    std::vector<ItemId> owners_; ///< By user data.
    std::unordered_map<ItemId, std::vector<Joint>> joints_;
    std::unordered_map<ItemId, std::vector<ItemId>> followers_; ///< For a joint, the items that are skinned to it.
    std::set<ItemId> isolated_;
    bool stage_is_isolated_ = false;

    std::vector<std::uint64_t> visits_; ///< For each item, the last `inherit` that listed it.
    std::uint64_t visit_ = 0;
    std::uint64_t revision_ = 0;
    std::map<std::uint64_t, PieceChange> changes_;
};

} // namespace pickray::app

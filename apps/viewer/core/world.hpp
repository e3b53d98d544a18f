#pragma once

#include "common/bounds_picker.hpp"
#include "common/edit/editor.hpp"
#include "core/frame.hpp"

#include <optional>
#include <span>
#include <unordered_map>

namespace pickray::viewer {

using app::ItemId;

/// An object of the scene, as it is drawn. Its place in `World::pieces()` is its `user_data`.
struct Piece {
    ObjectId id;
    const io::Part* part = nullptr;
    ItemId item = 0; ///< What a person calls an object: one instance of a node, with all its pieces.
    Cull cull = Cull::none;
    Placement placement;                      ///< At this moment, with the user's edits.
    std::shared_ptr<const Geometry> geometry; ///< Posed; shared by instances that are not.
    bool visible = true;                      ///< Neither the file nor the user hides it.
    bool locked = false;

    [[nodiscard]] bool is_posed() const { return !placement.palette.empty() || !placement.morph_weights.empty(); }
    /// The alpha of its material's colour at this moment.
    [[nodiscard]] float alpha() const {
        return static_cast<float>(placement.alpha_factor.value_or(part->material.color[3]));
    }
};

/// The geometry of parts that are not posed.
using RestGeometry = std::unordered_map<const io::Part*, std::shared_ptr<const Geometry>>;

/// A model that is ready to be added to a world.
struct Addition {
    /// Takes time in the number of vertices, and may be made on any thread.
    Addition(std::filesystem::path from, io::Model loaded);

    std::filesystem::path file;
    io::Model model;
    RestGeometry geometry;
};

/// The open models. It keeps what is picked and what is drawn in step through every edit and pose.
class World {
public:
    World() = default;
    /// Takes time in the number of vertices.
    explicit World(app::Editor editor);

    [[nodiscard]] const app::Editor& editor() const { return editor_; }
    [[nodiscard]] const app::ItemTree& tree() const { return editor_.tree(); }
    [[nodiscard]] const app::Stage& stage() const { return editor_.stage(); }
    [[nodiscard]] const Scene& scene() const { return stage().scene; }
    /// Deleted ones too, which are not visible.
    [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
    /// Every piece that has something to draw, with those that can share a draw call together.
    [[nodiscard]] std::span<const std::size_t> draw_order() const { return draw_order_; }

    [[nodiscard]] ItemId item_of(std::uint64_t user_data) const { return tree().item_of(user_data); }
    /// Whether it has pieces of its own, as a group and a joint have not.
    [[nodiscard]] bool draws(ItemId item) const { return tree()[item].first != tree()[item].end; }
    /// What events and `pickray` call it.
    [[nodiscard]] std::string name(ItemId item) const;
    /// The same for the panel, where copies and instances are told apart.
    [[nodiscard]] std::string label(ItemId item) const;
    /// The items that draw, and are not deleted.
    [[nodiscard]] std::size_t object_count() const { return object_count_; }
    /// Triangles, segments or points, with instances counted.
    [[nodiscard]] std::size_t count(Topology topology) const { return counts_[static_cast<std::size_t>(topology)]; }
    [[nodiscard]] bool has_locked() const { return locked_count_ > 0; }
    /// Grows with every `edit`.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// The classic picker over the boxes as they are now. The first call after a change visits every vertex.
    const app::BoundsPicker& classic();

    /// Calls `command` with the editor, and gives its outcome.
    template <class Command> auto edit(Command command) {
        auto outcome = command(editor_);
        catch_up();
        return outcome;
    }
    Result<ItemId> add(Addition addition, const std::string& encoding);

    // As the editor's. They change nothing that is drawn.
    void begin_gesture() { editor_.begin_gesture(); }
    void end_gesture() { editor_.end_gesture(); }
    Result<> save(const std::filesystem::path& file, const app::SavedCamera& camera) {
        return editor_.save(file, camera);
    }

private:
    void catch_up();
    void read_piece(std::size_t index, bool bent);
    void sort_for_drawing();
    void count_contents();

    app::Editor editor_;
    std::vector<Piece> pieces_;
    RestGeometry at_rest_;
    std::vector<std::size_t> draw_order_;
    std::array<std::size_t, 3> counts_{};
    std::size_t object_count_ = 0;
    std::size_t locked_count_ = 0;
    std::optional<std::uint64_t> counted_; ///< The tree's revision that the counts are of.
    std::uint64_t revision_ = 0;
    std::optional<app::BoundsPicker> classic_;
};

/// Whether `transform` turns a triangle's winding on screen the other way.
[[nodiscard]] bool mirrors(const Mat4& transform);

} // namespace pickray::viewer

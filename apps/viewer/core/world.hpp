#pragma once

#include "common/bounds_picker.hpp"
#include "common/stage.hpp"
#include "core/frame.hpp"

#include <optional>
#include <span>

namespace pickray::viewer {

/// An object of the scene, as it is drawn. Its place in `World::pieces()` is its `user_data`.
struct Piece {
    ObjectId id;
    const io::Part* part = nullptr;
    std::size_t entity = 0;
    Cull cull = Cull::none;
    Placement placement;                      ///< As the file has it at this moment.
    Mat4 transform;                           ///< With the user's moves.
    std::shared_ptr<const Geometry> geometry; ///< Posed; shared by instances that are not.
    bool visible = true;                      ///< Neither the file nor the user hides it.

    /// The alpha of its material's colour at this moment.
    [[nodiscard]] float alpha() const {
        return static_cast<float>(placement.alpha_factor.value_or(part->material.color[3]));
    }
};

/// What a person calls an object: one instance of a node, with all its pieces.
struct Entity {
    std::size_t first = 0;
    std::size_t end = 0;
    Vec3 offset;         ///< How far the user has moved it.
    bool hidden = false; ///< By the user, whatever the file says.
};

/// The open models. It keeps what is picked and what is drawn in step through every move and pose.
class World {
public:
    World() = default;
    /// Takes time in the number of vertices.
    explicit World(app::Stage stage);

    [[nodiscard]] const app::Stage& stage() const { return stage_; }
    [[nodiscard]] const Scene& scene() const { return stage_.scene; }
    [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
    [[nodiscard]] std::span<const Entity> entities() const { return entities_; }
    /// Every piece that has something to draw, with those that can share a draw call together.
    [[nodiscard]] std::span<const std::size_t> draw_order() const { return draw_order_; }

    [[nodiscard]] std::size_t entity_of(std::uint64_t user_data) const { return pieces_[user_data].entity; }
    /// An entity goes by the id of its first piece.
    [[nodiscard]] ObjectId id(std::size_t entity) const { return pieces_[entities_[entity].first].id; }
    [[nodiscard]] const std::string& name(std::size_t entity) const;
    [[nodiscard]] Box bounds(std::size_t entity) const;
    /// Triangles, segments or points, with instances counted.
    [[nodiscard]] std::size_t count(Topology topology) const { return counts_[static_cast<std::size_t>(topology)]; }

    /// The classic picker over the boxes as they are now. The first call after a change visits every vertex.
    const app::BoundsPicker& classic();

    Result<> set_offset(std::size_t entity, Vec3 offset);
    void set_hidden(std::size_t entity, bool hidden);
    Result<> set_moment(std::size_t model, const io::Moment& moment);

private:
    void add_pieces(const app::StagedModel& staged);
    Result<> place(Piece& piece, Vec3 offset);
    void update_visibility(Piece& piece);

    app::Stage stage_;
    std::vector<Piece> pieces_;
    std::vector<Entity> entities_;
    std::vector<std::size_t> draw_order_;
    std::array<std::size_t, 3> counts_{};
    std::optional<app::BoundsPicker> classic_;
};

/// Whether `transform` turns a triangle's winding on screen the other way.
[[nodiscard]] bool mirrors(const Mat4& transform);

} // namespace pickray::viewer

#pragma once

#include "shapes/object.hpp"

namespace pickray::detail {

class MeshData;
class Pose;
class Sculpt;

/// What one instance has in place of its mesh's positions.
struct VertexEdits {
    std::shared_ptr<Sculpt> rest;     ///< Null until vertices are moved.
    bool has_finished = false;        ///< Whether it is drawn with finished positions, in place of a pose of those.
    std::shared_ptr<Sculpt> finished; ///< Null until vertices of those are moved.
};

/// A mesh in one pose. All instances at rest share the one in `MeshData`.
class MeshShape final : public Shape {
public:
    /// It refers to all four. `pose` is null unless the mesh is skinned or morphed, and `edits` for the shared one.
    MeshShape(const MeshData& mesh, const ClusterBvh& bvh, const Pose* pose, const VertexEdits* edits);

    /// A pose of `sculpt`, or without one of the mesh. Only the clusters that a query reaches are ever skinned.
    static SharedShape posed(const MeshData& mesh, std::shared_ptr<Sculpt> sculpt, Pose pose);

    /// Drawn as the sculpt of its finished positions is, or without that, as the one at rest.
    static SharedShape sculpted(const MeshData& mesh, VertexEdits edits);

    /// Copies `positions`, which stand for its own until the next pose.
    [[nodiscard]] Result<SharedShape> with_positions(const Strided& positions) const;

    [[nodiscard]] const MeshData& mesh() const { return mesh_; }
    [[nodiscard]] const Pose* pose() const { return pose_; }
    [[nodiscard]] VertexEdits edits() const { return edits_ ? *edits_ : VertexEdits{}; }

    [[nodiscard]] Affine to_world(const Affine& transform) const override;
    [[nodiscard]] Box tight_bounds(const Affine& placed) const override;
    [[nodiscard]] Box culling_bounds(const Affine& placed) const override;
    bool raycast(const Object& object, const ShearedRay& ray, HitCollector& collector) const override;
    [[nodiscard]] Hit make_hit(const Object& object, const Primitive& primitive, const Intersection& place,
                               const Vec3& normal, const Vec3& direction) const override;
    [[nodiscard]] Corners vertices_of(std::uint32_t primitive) const override;
    [[nodiscard]] bool has_faces() const override;
    [[nodiscard]] std::uint32_t face_of(std::uint32_t primitive) const override;
    void primitives_of_face(std::uint32_t primitive, std::vector<std::uint32_t>& primitives) const override;
    [[nodiscard]] bool is_inner_side(std::uint32_t primitive, std::uint32_t corner) const override;
    [[nodiscard]] bool is_cutout(std::uint32_t primitive) const override;
    [[nodiscard]] std::optional<Alpha> alpha_at(const Object& object, const Hit& hit) const override;
    [[nodiscard]] bool is_faded(const Object& object) const override;
    [[nodiscard]] Coverage coverage(const Object& object, std::uint32_t primitive, std::span<const Vec3> places,
                                    double most_texels) const override;
    [[nodiscard]] std::optional<Tree> transient_cluster(std::uint32_t index) const override;
    [[nodiscard]] const MeshShape* as_mesh() const override { return this; }
    [[nodiscard]] std::size_t memory_usage() const override;

private:
    const MeshData& mesh_;
    const Pose* pose_;
    const VertexEdits* edits_;
    std::optional<double> radius_; ///< Of a sphere around the centre of its bounds that holds it.
};

} // namespace pickray::detail

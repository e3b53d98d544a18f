#pragma once

#include "math/affine.hpp"
#include "mesh/bent_forest.hpp"
#include "mesh/mesh_data.hpp"
#include "scene/shape.hpp"

#include <pickray/object.hpp>

#include <memory>

namespace pickray::detail {

/// The largest world coordinate of an object. Products of three such still fit a double.
inline constexpr double max_world_coordinate = 1e100;

/// A mesh instance or a shape. A free slot has neither.
struct Object {
    ObjectId id;
    std::uint64_t user_data = 0;
    std::uint64_t layers = 0;
    Cull cull = Cull::none;
    bool visible = false;
    bool mirrored = false;

    std::shared_ptr<const MeshData> mesh;
    std::unique_ptr<const BentForest> bent; ///< Null at rest.
    std::unique_ptr<const Shape> shape;

    /// From the space of the forest or solid. That is the caller's transform after a pose's origin or a shape's
    /// placement.
    Affine to_world;
    Inverse to_local;
    Affine transform; ///< As the caller gave it.
    std::optional<double> alpha_factor;

    [[nodiscard]] bool exists() const { return mesh || shape; }

    /// Whether `to_local` can be trusted. A flattened object has none.
    [[nodiscard]] bool is_well_conditioned() const { return to_local.condition() < 1e6; }

    /// Only for a mesh.
    [[nodiscard]] const Forest& forest() const { return bent ? static_cast<const Forest&>(*bent) : mesh->rest(); }
    [[nodiscard]] Topology topology() const { return mesh ? mesh->buffers().topology : Topology::triangles; }

    /// A mesh without primitives.
    [[nodiscard]] bool is_vacant() const { return mesh && mesh->buffers().geometry.primitive_count == 0; }

    /// No coordinate is larger, before `to_world`.
    [[nodiscard]] double reach() const { return shape ? shape->reach() : forest().reach(); }

    /// What `to_world` would be under another transform.
    [[nodiscard]] Affine to_world_under(const Affine& other) const {
        if (shape) return other * shape->placement;
        return {other.rows, bent ? other.point(bent->pose().origin()) : other.offset};
    }

    /// In world space, if `to_world` were `placed`.
    [[nodiscard]] Box quick_bounds(const Affine& placed) const {
        if (shape) return shape->bounds(placed);
        return is_vacant() ? Box{} : placed.bounds(forest().bounds());
    }

    [[nodiscard]] Box tight_bounds() const;
};

} // namespace pickray::detail

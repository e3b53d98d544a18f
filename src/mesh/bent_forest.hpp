#pragma once

#include "mesh/pose.hpp"

#include <memory>

namespace pickray::detail {

/// One instance's mesh away from rest. Its trees have the shape of those at rest, with bounds and corners of their own.
class BentForest : public Forest {
public:
    /// Only the parts that a query reaches are ever skinned.
    static std::unique_ptr<const BentForest> posed(const MeshData& mesh, Pose pose);

    /// Copies `positions`, which stand for the mesh's own.
    static Result<std::unique_ptr<const BentForest>> reshaped(const MeshData& mesh, const Strided& positions);

    /// At rest if positions were given.
    [[nodiscard]] const Pose& pose() const { return pose_; }

protected:
    BentForest(const MeshData& mesh, const Geometry& geometry, const FloatBox& bounds, Pose&& pose);

    [[nodiscard]] const MeshData& mesh() const { return mesh_; }
    [[nodiscard]] virtual FloatBox part_bounds(std::uint32_t index) const = 0;

private:
    void make_top() const final;

    const MeshData& mesh_;
    Pose pose_;
};

} // namespace pickray::detail

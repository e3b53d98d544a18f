#pragma once

#include "mesh/alpha.hpp"
#include "mesh/buffers.hpp"
#include "mesh/mesh_shape.hpp"
#include "mesh/rest_bvh.hpp"
#include "mesh/rig.hpp"

#include <atomic>
#include <memory>
#include <span>

namespace pickray::detail {

/// What a `Mesh` is a handle to.
class MeshData : public std::enable_shared_from_this<MeshData> {
public:
    MeshData(Buffers buffers, Cutouts cutouts, Tuning tuning, const InstructionSet& instruction_set);

    [[nodiscard]] const Buffers& buffers() const { return buffers_; }
    [[nodiscard]] const Cutouts& cutouts() const { return cutouts_; }
    [[nodiscard]] const RestBvh& rest() const { return rest_; }
    [[nodiscard]] SharedShape rest_shape() const { return {shared_from_this(), &rest_shape_}; }

    /// Only if the buffers are deformable.
    [[nodiscard]] const Rig& rig() const {
        PICKRAY_ASSERT(rig_);
        return *rig_;
    }

    /// Takes the next step of building that no other thread has taken. False if there was none left.
    bool take_step() const;

    /// From 0 to 1, which it reaches only when all is built.
    [[nodiscard]] double fraction_built() const;

    [[nodiscard]] std::size_t memory_usage() const;

private:
    [[nodiscard]] std::uint32_t rig_step_count() const { return rig_ ? rest_.cluster_count() : 0; }
    [[nodiscard]] std::uint32_t step_count() const {
        return rest_.step_count() + rig_step_count() + buffers_.faces.step_count();
    }
    void run(std::uint32_t step) const;

    Buffers buffers_;
    Cutouts cutouts_;
    RestBvh rest_;
    MeshShape rest_shape_{*this, rest_, nullptr, nullptr};
    std::unique_ptr<const Rig> rig_;
    mutable std::atomic<std::uint32_t> steps_taken_{0};
    mutable std::atomic<bool> prepared_{false};
};

/// `Mesh::prepare` over several meshes, under one budget.
Progress prepare(std::span<const std::shared_ptr<const MeshData>> meshes, const PrepareOptions& options);

/// `Mesh::create` with any of `supported_instruction_sets`, all of which tests hold to the same answers.
Result<Mesh> create_mesh(const MeshDesc& desc, const InstructionSet& instruction_set);

} // namespace pickray::detail

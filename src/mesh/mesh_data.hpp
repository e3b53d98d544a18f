#pragma once

#include "bvh/kernels.hpp"
#include "mesh/alpha.hpp"
#include "mesh/buffers.hpp"
#include "mesh/rest_forest.hpp"
#include "mesh/rig.hpp"

#include <atomic>
#include <optional>
#include <span>

namespace pickray::detail {

/// What a `Mesh` is a handle to.
class MeshData {
public:
    MeshData(Buffers buffers, Cutouts cutouts, Tuning tuning, const Kernels& kernels);

    [[nodiscard]] const Buffers& buffers() const { return buffers_; }
    [[nodiscard]] const Cutouts& cutouts() const { return cutouts_; }
    [[nodiscard]] const Kernels& kernels() const { return kernels_; }
    [[nodiscard]] const RestForest& rest() const { return rest_; }

    /// Only if the buffers can bend.
    [[nodiscard]] const Rig& rig() const { return *rig_; }

    /// Takes the next step of building that no other thread has taken. False if there was none left.
    bool take_step() const;

    /// From 0 to 1, which it reaches only when all is built.
    [[nodiscard]] double fraction_built() const;

    [[nodiscard]] std::size_t memory_usage() const;

private:
    [[nodiscard]] std::uint32_t step_count() const { return rest_.step_count() + (rig_ ? rest_.part_count() : 0); }
    void run(std::uint32_t step) const;

    const Kernels& kernels_;
    Buffers buffers_;
    Cutouts cutouts_;
    RestForest rest_;
    std::optional<Rig> rig_;
    mutable std::atomic<std::uint32_t> steps_taken_{0};
    mutable std::atomic<bool> prepared_{false};
};

/// `Mesh::prepare` over several meshes, under one budget.
Progress prepare(std::span<const MeshData* const> meshes, const PrepareOptions& options);

} // namespace pickray::detail

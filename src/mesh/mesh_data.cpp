#include "mesh/mesh_data.hpp"

#include "simd/masked_traps.hpp"

#include <chrono>

namespace pickray::detail {

MeshData::MeshData(Buffers buffers, Cutouts cutouts, Tuning tuning, const InstructionSet& instruction_set)
    : buffers_(std::move(buffers)), cutouts_(std::move(cutouts)), rest_(buffers_, tuning, instruction_set) {
    if (buffers_.is_deformable()) rig_ = std::make_unique<const Rig>(buffers_, rest_);
}

void MeshData::run(std::uint32_t step) const {
    if (step < rest_.step_count()) {
        rest_.take_step(step);
    } else if (const std::uint32_t later = step - rest_.step_count(); later < rig_step_count()) {
        rig_->cluster(later);
    } else {
        buffers_.faces.take_step(later - rig_step_count());
    }
}

bool MeshData::take_step() const {
    if (prepared_) return false;
    const MaskedTraps traps;
    const std::uint32_t step = steps_taken_++;
    if (step < step_count()) run(step);
    if (step + 1 >= step_count()) {
        // Steps that other threads are still on are repeated rather than waited for. The rest cost nothing twice.
        for (std::uint32_t earlier = 0; earlier < step_count(); ++earlier) run(earlier);
        prepared_ = true;
    }
    return true;
}

double MeshData::fraction_built() const {
    return prepared_ ? 1 : static_cast<double>(std::min(steps_taken_.load(), step_count() - 1)) / step_count();
}

std::size_t MeshData::memory_usage() const {
    return sizeof(MeshData) + buffers_.memory_usage() + bytes_of(cutouts_.ranges()) + rest_.memory_usage() +
           (rig_ ? sizeof(Rig) + rig_->memory_usage() : 0);
}

Progress prepare(std::span<const std::shared_ptr<const MeshData>> meshes, const PrepareOptions& options) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();

    // Sums of whole numbers, so that the fraction never falls through rounding and ends at exactly one.
    const auto work = [](const auto& mesh) { return 1024 * (mesh->buffers().geometry.primitive_count + 1.0); };
    const auto work_done = [&](const auto& mesh) { return std::floor(work(mesh) * mesh->fraction_built()); };
    double total = 0;
    double done = 0;
    std::vector<double> counted;
    counted.reserve(meshes.size());
    for (const auto& mesh : meshes) {
        total += work(mesh);
        done += counted.emplace_back(work_done(mesh));
    }

    for (std::size_t i = 0; i < meshes.size(); ++i) {
        while (meshes[i]->take_step()) {
            done -= counted[i];
            counted[i] = work_done(meshes[i]);
            done += counted[i];
            const bool go_on = !options.on_progress || options.on_progress(done / total);
            if (!go_on || (options.budget && !(Clock::now() - start < *options.budget))) {
                return {done / total, done == total};
            }
        }
    }
    return {1, true};
}

} // namespace pickray::detail

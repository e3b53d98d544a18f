#include "query/raster/occluder.hpp"

#include <bit>
#include <utility>

namespace pickray::detail {
namespace {

/// The probe's place, in half sizes: away from the centre, where the edges of a regular grid tend to meet.
constexpr std::array<float, 2> probe_position{0.3183F, 0.1414F};

} // namespace

void TileOccluder::reset(std::array<float, 2> half_size, std::size_t leaf_count) {
    half_size_ = half_size;
    vertex_count_ = 2;
    vertices_.resize(std::max(vertices_.size(), vertex_count_ + 4 * width * leaf_count));
    table_.assign(std::bit_ceil(3 * width * leaf_count + 2), 0);
    slot_mask_ = table_.size() - 1;
    open_edges_ = 0;
    odd_ = uncertain_ = false;
    farthest_ = -float_infinity;
    steepest_ = 0;
}

/// The hash only says where to look.
PICKRAY_INLINE void TileOccluder::toggle(std::size_t edge, std::uint64_t hash) {
    const Vertex* const own = &vertices_[edge];
    auto slot = static_cast<std::size_t>(hash >> 40) & slot_mask_;
    for (; table_[slot] != 0; slot = (slot + 1) & slot_mask_) {
        const Vertex* const other = &vertices_[table_[slot]];
        const auto runs_from = [&](int end) { return own[0] == other[end] && own[1] == other[1 - end]; };
        if (table_[slot] == 1 || !(runs_from(1) || runs_from(0))) continue;
        table_[slot] = table_[(slot + 1) & slot_mask_] == 0 ? 0 : 1;
        --open_edges_;
        return;
    }
    table_[slot] = static_cast<std::uint32_t>(edge);
    ++open_edges_;
}

void TileOccluder::add(const Packet& packet, const ScreenTriangles& triangles, const TriangleSetup& setup,
                       unsigned lanes, const FloatBox& bounds, std::uint32_t owner) {
    const std::array<float, 4> lower = lanes_of(bounds.lower);
    const std::array<float, 4> upper = lanes_of(bounds.upper);
    farthest_ = std::max(farthest_, upper[2]);
    steepest_ = std::max(steepest_, upper[2] - lower[2]);
    bool within = true;
    bool over_probe = true;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const float probe = half_size_[axis] * probe_position[axis];
        within = within && lower[axis] >= -half_size_[axis] && upper[axis] <= half_size_[axis];
        over_probe = over_probe && lower[axis] <= probe && probe <= upper[axis];
    }
    if (over_probe) count_over_probe(setup, lanes);

    while (lanes != 0) {
        const unsigned lane = take_lane(lanes);
        const std::size_t first = std::exchange(vertex_count_, vertex_count_ + 4);
        PICKRAY_ASSERT(vertex_count_ <= vertices_.size());
        Vertex* const own = &vertices_[first];
        std::array<std::uint64_t, 3> hashes;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto bits = [&](std::size_t axis) {
                return std::uint64_t{std::bit_cast<std::uint32_t>(packet.corners[corner][axis][lane])};
            };
            own[corner].xy = bits(0) << 32 | bits(1);
            own[corner].z_and_owner = bits(2) << 32 | owner;
            hashes[corner] = (own[corner].xy ^ own[corner].z_and_owner) * 0x9E3779B97F4A7C15;
        }
        own[3] = own[0];
        for (std::size_t from = 0; from < 3; ++from) {
            const std::size_t to = (from + 1) % 3;
            const auto reaches = [&](std::size_t axis) {
                const float a = triangles.corners.corners[from][axis][lane];
                const float b = triangles.corners.corners[to][axis][lane];
                return std::max(std::min(a, b), -std::max(a, b)) <= half_size_[axis];
            };
            if (within || (reaches(0) && reaches(1))) toggle(first + from, hashes[from] + hashes[to]);
        }
    }
}

void TileOccluder::count_over_probe(const TriangleSetup& setup, unsigned lanes) {
    while (lanes != 0) {
        const unsigned lane = take_lane(lanes);
        float lowest = float_infinity;
        float highest = -float_infinity;
        for (const std::array<Lanes, 3>& edge : setup.edges) {
            const float side = edge[0][lane] * (half_size_[0] * probe_position[0]) +
                               edge[1][lane] * (half_size_[1] * probe_position[1]) + edge[2][lane];
            lowest = std::min(lowest, side);
            highest = std::max(highest, side);
        }
        const float disagreement = std::min(highest, -lowest);
        odd_ = odd_ != (disagreement < 0);
        uncertain_ = uncertain_ || std::abs(disagreement) <= setup.edge_error[lane];
    }
}

} // namespace pickray::detail

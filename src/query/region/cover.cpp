#include "query/region/cover.hpp"

#include <bit>

namespace pickray::detail {
namespace {

/// The probe's place, in half sizes: away from the centre, where the edges of a regular grid tend to meet.
constexpr std::array<float, 2> probe_share{0.3183F, 0.1414F};

std::uint64_t stir(std::uint64_t value) {
    value *= 0x9E3779B97F4A7C15;
    return value ^ value >> 32;
}

std::uint64_t hash_of(const std::array<Lanes, 3>& axes, unsigned lane, std::uint64_t subject) {
    const auto bits = [&](std::size_t axis) { return std::uint64_t{std::bit_cast<std::uint32_t>(axes[axis][lane])}; };
    return stir(stir(stir(bits(0) << 32 | bits(1)) + (bits(2) << 32 | subject))) | 1;
}

} // namespace

void Cover::add(const Packet& packet, const Flats& flats, const Sheet& sheet, unsigned lanes, const FloatBox& bounds,
                std::uint32_t subject) {
    const std::array<float, 4> lower = lanes_of(bounds.lower);
    const std::array<float, 4> upper = lanes_of(bounds.upper);
    farthest_ = std::max(farthest_, upper[2]);
    steepest_ = std::max(steepest_, upper[2] - lower[2]);
    bool within = true;
    bool over_probe = true;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const float probe = half_size_[axis] * probe_share[axis];
        within = within && lower[axis] >= -half_size_[axis] && upper[axis] <= half_size_[axis];
        over_probe = over_probe && lower[axis] <= probe && probe <= upper[axis];
    }
    if (over_probe) count_over_probe(sheet, lanes);

    while (lanes != 0) {
        const unsigned lane = take_lane(lanes);
        const auto& corners = packet.corners;
        const std::array<std::uint64_t, 3> ends{hash_of(corners[0], lane, subject), hash_of(corners[1], lane, subject),
                                                hash_of(corners[2], lane, subject)};
        for (std::size_t from = 0; from < 3; ++from) {
            const std::size_t to = (from + 1) % 3;
            const auto reaches = [&](std::size_t axis) {
                const float a = flats.corners.corners[from][axis][lane];
                const float b = flats.corners.corners[to][axis][lane];
                return std::max(std::min(a, b), -std::max(a, b)) <= half_size_[axis];
            };
            if (within || (reaches(0) && reaches(1))) open_edges_ ^= ends[from] * ends[to];
        }
    }
}

void Cover::count_over_probe(const Sheet& sheet, unsigned lanes) {
    while (lanes != 0) {
        const unsigned lane = take_lane(lanes);
        float lowest = float_infinity;
        float highest = -float_infinity;
        for (const std::array<Lanes, 3>& edge : sheet.edges) {
            const float side = edge[0][lane] * (half_size_[0] * probe_share[0]) +
                               edge[1][lane] * (half_size_[1] * probe_share[1]) + edge[2][lane];
            lowest = std::min(lowest, side);
            highest = std::max(highest, side);
        }
        const float disagreement = std::min(highest, -lowest);
        odd_ = odd_ != (disagreement < 0);
        in_doubt_ = in_doubt_ || std::abs(disagreement) <= sheet.doubt[lane];
    }
}

} // namespace pickray::detail

#include "locality.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace pickray::python {
namespace {

Vec3 scaled(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// The 15 bits of a point of the unit cube: its five along each axis, interleaved.
unsigned morton_code(Vec3 point) {
    const auto spread = [](double coordinate) {
        auto bits = static_cast<unsigned>(std::clamp(std::lrint(32 * coordinate - 0.5), 0L, 31L));
        bits = (bits | bits << 8U) & 0x100FU;
        bits = (bits | bits << 4U) & 0x10C3U;
        return (bits | bits << 2U) & 0x1249U;
    };
    return spread(point.x) << 2U | spread(point.y) << 1U | spread(point.z);
}

} // namespace

PlaceGrid::PlaceGrid(const Box& bounds) : lower_(bounds.lower) {
    const auto reciprocal = [](double side) { return side > 0 ? 1 / side : 0; };
    const Vec3 size = bounds.size();
    scale_ = {reciprocal(size.x), reciprocal(size.y), reciprocal(size.z)};
}

PlaceKey PlaceGrid::key(Vec3 point) const { return static_cast<PlaceKey>(morton_code(scaled(point - lower_, scale_))); }

// `intersect` is exact and describes the hit, which would make a batch an eighth slower.
PlaceKey PlaceGrid::key(const Ray& ray) const {
    const Vec3 origin = scaled(ray.origin - lower_, scale_);
    const Vec3 direction = scaled(ray.direction, scale_);
    double entry = 0;
    double exit = std::numeric_limits<double>::max();
    const auto clip = [&](double start, double step) {
        if (step == 0) return;
        const double a = -start / step;
        const double b = (1 - start) / step;
        entry = std::max(entry, std::min(a, b));
        exit = std::min(exit, std::max(a, b));
    };
    clip(origin.x, direction.x);
    clip(origin.y, direction.y);
    clip(origin.z, direction.z);
    const unsigned in = morton_code(origin + direction * entry);
    const unsigned out = morton_code(origin + direction * exit);
    return static_cast<PlaceKey>((in >> 6U) << 6U | out >> 9U);
}

std::vector<std::uint32_t> order_of(std::span<const PlaceKey> keys) {
    std::vector<std::uint32_t> starts(std::size_t{std::numeric_limits<PlaceKey>::max()} + 1);
    for (const PlaceKey key : keys) ++starts[key];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint32_t{0});
    std::vector<std::uint32_t> order(keys.size());
    for (std::uint32_t i = 0; i < keys.size(); ++i) order[starts[keys[i]]++] = i;
    return order;
}

} // namespace pickray::python

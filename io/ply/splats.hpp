#pragma once

#include <pickray/vector.hpp>

#include <cstddef>
#include <cstdint>

// PlayCanvas's compressed Gaussian splats. Each run of vertices has a record of element `chunk` with its bounds, and
// each vertex packs its place within those into one number.
namespace pickray::io::detail::ply {

constexpr std::size_t splats_per_chunk = 256;

struct SplatChunk {
    Vec3 min;
    Vec3 max;
    Vec3 min_color;
    Vec3 max_color{1, 1, 1};

    /// From the top: 11 bits of x, 10 of y and 11 of z.
    [[nodiscard]] Vec3 position(std::uint32_t bits) const {
        return between(min, max, {(bits >> 21) / 2047.0, (bits >> 11 & 1023) / 1023.0, (bits & 2047) / 2047.0});
    }

    /// From the top: a byte each of red, green, blue and opacity.
    [[nodiscard]] Vec3 color(std::uint32_t bits) const {
        return between(min_color, max_color,
                       {(bits >> 24) / 255.0, (bits >> 16 & 255) / 255.0, (bits >> 8 & 255) / 255.0});
    }

private:
    static Vec3 between(Vec3 low, Vec3 high, Vec3 fractions) {
        for (std::size_t i = 0; i < 3; ++i) low[i] += fractions[i] * (high[i] - low[i]);
        return low;
    }
};

} // namespace pickray::io::detail::ply

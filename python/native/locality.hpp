// Scattered queries on a large scene mostly wait for memory. Taken place by place, they find it in the cache.
#pragma once

#include <pickray/shapes.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace pickray::python {

/// A hint, which only GCC and Clang are given.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ volatile(""); // Or GCC drops calls of a function that only prefetches, as having no effect.
#endif
}

/// A place's number along a Morton curve, so that near numbers are mostly near places.
using PlaceKey = std::uint16_t;

/// Gives keys to the places in a scene's bounds. Any numbers get some key, even NaN.
class PlaceGrid {
public:
    explicit PlaceGrid(const Box& bounds);

    [[nodiscard]] PlaceKey key(Vec3 point) const;
    /// By where the ray enters the bounds, and more coarsely by where it leaves them.
    [[nodiscard]] PlaceKey key(const Ray& ray) const;

private:
    Vec3 lower_;
    Vec3 scale_; ///< From the bounds to a unit cube.
};

/// The positions in `keys`, from the least key to the greatest.
std::vector<std::uint32_t> order_of(std::span<const PlaceKey> keys);

} // namespace pickray::python

#pragma once

#include "bvh/geometry.hpp"
#include "math/affine.hpp"

#include <array>
#include <cstdint>
#include <span>

// What the float kernels search with. Both are widened by more than any rounding, so they only ever reject what the
// decision in double would reject too.
namespace pickray::detail {

/// A ray in mesh space, starting no farther off than the mesh's bounds.
struct FloatRay {
    /// Covers the rounding that grows with the distance from the origin, as a factor on distances along the ray (Ize,
    /// "Robust BVH Ray Traversal", 2013). So a small detail near the origin of a huge mesh is still told apart.
    static constexpr float leeway = 1 + 16 * static_cast<float>(float_roundoff);
    Float3 origin{};
    Float3 direction{};     ///< Its largest component is 1 or -1.
    std::uint32_t axis = 0; ///< Of that component.
    float pad = 0;          ///< Whatever lies this near counts as met.
    float limit = 0;        ///< In multiples of `direction`. A sink may lower it during the walk.
};

/// A convex piece of mesh space.
class Volume {
public:
    static constexpr std::size_t capacity = 8;

    /// A plane's a, b, c and d; a x + b y + c z + d >= 0 is inside.
    using Side = std::array<float, 4>;

    /// All of a mesh whose coordinates are within `reach` of zero.
    explicit Volume(double reach) : reach_(std::max(reach, 1e-30)) {}

    /// Cuts off where `plane` is negative, after `transform`. Planes past the capacity are ignored, which only
    /// lets more through.
    void cut(const Plane& plane, const Affine& transform);

    [[nodiscard]] std::span<const Side> sides() const { return {sides_.data(), count_}; }

private:
    double reach_;
    std::array<Side, capacity> sides_{};
    std::size_t count_ = 0;
};

/// Takes the primitives that a kernel could not reject, each once.
class Sink {
public:
    /// False ends the search.
    virtual bool take(const Primitive& primitive) = 0;

protected:
    ~Sink() = default;
};

} // namespace pickray::detail

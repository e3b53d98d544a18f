#pragma once

#include "bvh/float_box.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace pickray::detail {

template <class T> PICKRAY_INLINE T read_unaligned(const std::byte* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

/// Four of a packed array of points that has a fifth. Each one's fourth lane is the next one's x.
PICKRAY_INLINE std::array<F4, 4> load_four_packed(const std::byte* first) {
    return {read_unaligned<F4>(first), read_unaligned<F4>(first + sizeof(Float3)),
            read_unaligned<F4>(first + 2 * sizeof(Float3)), read_unaligned<F4>(first + 3 * sizeof(Float3))};
}

/// The vertex numbers of a primitive. A segment repeats its second and a point its first, so all are triangles to
/// the trees.
using Corners = std::array<std::uint32_t, 3>;

/// A primitive as it is drawn, in mesh space.
struct Primitive {
    std::uint32_t id = 0;
    std::array<Float3, 3> corners{};
    const Corners* vertices = nullptr; ///< Set if its tree has them at hand, which saves reading the indices.

    [[nodiscard]] std::array<Vec3, 3> as_double() const {
        return {to_double(corners[0]), to_double(corners[1]), to_double(corners[2])};
    }
};

/// Stands for the type of the indices where there are none.
struct NoIndices {};

/// A view of checked position and index buffers.
struct Geometry {
    const std::byte* positions = nullptr;
    std::size_t position_stride = 0;
    const std::byte* indices = nullptr;
    std::size_t index_size = 0; ///< In bytes; zero if the vertices are taken in order.
    /// From one primitive to the next, and from a primitive to its second and third corners: bytes of the index
    /// buffer, or vertices where there is none.
    std::size_t primitive_stride = 0;
    std::size_t second_corner = 0;
    std::size_t third_corner = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t primitive_count = 0;

    [[nodiscard]] const std::byte* position(std::uint32_t vertex) const {
        PICKRAY_ASSERT(vertex < vertex_count);
        return positions + vertex * position_stride;
    }

    /// `place` is in the units of `primitive_stride`.
    template <class Index> [[nodiscard]] PICKRAY_INLINE std::uint32_t vertex_as(std::size_t place) const {
        if constexpr (std::is_same_v<Index, NoIndices>) {
            return static_cast<std::uint32_t>(place);
        } else {
            return read_unaligned<Index>(indices + place);
        }
    }

    template <class Index> [[nodiscard]] PICKRAY_INLINE Corners corners_as(std::uint32_t primitive) const {
        PICKRAY_ASSERT(primitive < primitive_count);
        const std::size_t at = primitive * primitive_stride;
        return {vertex_as<Index>(at), vertex_as<Index>(at + second_corner), vertex_as<Index>(at + third_corner)};
    }

    /// Calls `action` with a value of the indices' type, so that a loop over `corners_as` asks only once.
    template <class Action> PICKRAY_INLINE auto with_index_type(Action&& action) const {
        if (index_size == 4) return action(std::uint32_t{});
        if (index_size == 2) return action(std::uint16_t{});
        if (index_size == 1) return action(std::uint8_t{});
        return action(NoIndices{});
    }

    [[nodiscard]] Corners corners(std::uint32_t primitive) const {
        return with_index_type([&](auto index) { return corners_as<decltype(index)>(primitive); });
    }

    [[nodiscard]] Primitive primitive(std::uint32_t id) const {
        const Corners vertices = corners(id);
        return {id,
                {read_unaligned<Float3>(position(vertices[0])), read_unaligned<Float3>(position(vertices[1])),
                 read_unaligned<Float3>(position(vertices[2]))}};
    }

    [[nodiscard]] PICKRAY_INLINE FloatBox box(const Corners& vertices) const {
        const F4 a = F4::load_point(position(vertices[0]));
        const F4 b = F4::load_point(position(vertices[1]));
        const F4 c = F4::load_point(position(vertices[2]));
        return {min(min(a, b), c), max(max(a, b), c)};
    }

    /// Of the vertices from `begin` up to `end`.
    [[nodiscard]] FloatBox vertex_bounds(std::uint32_t begin, std::uint32_t end) const;

    /// The same primitives over other positions.
    [[nodiscard]] Geometry over(std::span<const Float3> points) const {
        Geometry result = *this;
        result.positions = std::as_bytes(points).data();
        result.position_stride = sizeof(Float3);
        return result;
    }

    [[nodiscard]] std::vector<Corners> corners(std::span<const std::uint32_t> ids) const;

    /// Writes the bounds of each of `ids` to `boxes`.
    void boxes(std::span<const std::uint32_t> ids, FloatBox* boxes) const;
};

} // namespace pickray::detail

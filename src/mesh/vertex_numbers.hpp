#pragma once

#include "bvh/geometry.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

namespace pickray::detail {

/// Which vertices of the caller's buffers a mesh holds. It numbers them from zero, in their order.
struct VertexNumbers {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t buffer_count = 0;
    std::vector<std::uint32_t> scattered; ///< Ascending. Empty if they follow each other from `first` on.

    static VertexNumbers all(std::uint32_t count) { return {0, count, count, {}}; }

    [[nodiscard]] std::uint32_t in_buffer(std::uint32_t vertex) const {
        return scattered.empty() ? first + vertex : scattered[vertex];
    }

    [[nodiscard]] Corners in_buffer(const Corners& vertices) const {
        return {in_buffer(vertices[0]), in_buffer(vertices[1]), in_buffer(vertices[2])};
    }

    /// The inverse. Nothing for a vertex that the mesh does not hold.
    [[nodiscard]] std::optional<std::uint32_t> in_mesh(std::uint32_t number) const {
        if (scattered.empty()) return number - first < count ? std::optional(number - first) : std::nullopt;
        const auto found = std::lower_bound(scattered.begin(), scattered.end(), number);
        if (found == scattered.end() || *found != number) return std::nullopt;
        return static_cast<std::uint32_t>(found - scattered.begin());
    }
};

/// Numbers vertices in the order in which they are first met.
class VertexRemap {
public:
    explicit VertexRemap(std::size_t most) : table_(std::bit_ceil(2 * most + 1), unused) {}

    std::uint32_t place_of(std::uint32_t vertex) {
        const std::size_t mask = table_.size() - 1;
        std::size_t slot = static_cast<std::size_t>(vertex * std::uint64_t{0x9E3779B97F4A7C15} >> 32) & mask;
        while (table_[slot] != unused && vertices_[table_[slot]] != vertex) slot = (slot + 1) & mask;
        if (table_[slot] == unused) {
            table_[slot] = static_cast<std::uint32_t>(vertices_.size());
            vertices_.push_back(vertex);
        }
        return table_[slot];
    }

    [[nodiscard]] const std::vector<std::uint32_t>& vertices() const { return vertices_; }

private:
    static constexpr std::uint32_t unused = ~0U;

    std::vector<std::uint32_t> table_;
    std::vector<std::uint32_t> vertices_;
};

} // namespace pickray::detail

#pragma once

#include "bvh/kernels.hpp"
#include "bvh/run_tree.hpp"

#include <memory>
#include <vector>

namespace pickray::detail {

/// Which sides of a volume each vertex of a mesh is outside of, which lets a scan reject a primitive by its indices.
///
/// Even where primitives are shuffled, vertices seldom are. So a group of consecutive ones shares the code of its
/// bounds if that is not zero, and a scan then reads a table that fits the cache.
class Outcodes {
public:
    /// It refers to `geometry`.
    Outcodes(const BvhKernels& kernels, const Geometry& geometry, const ConvexVolume& volume);

    /// A bit for each side that all of `box` is outside of.
    [[nodiscard]] unsigned of(const FloatBox& box) const;

    /// Whether a primitive is seen to be wholly outside one side.
    [[nodiscard]] bool rejects(const Corners& vertices) const {
        return (of(vertices[0]) & of(vertices[1]) & of(vertices[2])) != 0;
    }

    /// Lists those of `range` that it cannot reject, until there are `most`. Gives where to go on.
    std::uint32_t list(PrimitiveRange range, std::size_t most, std::vector<std::uint32_t>& ids) const;

private:
    static constexpr std::uint32_t group_size = 32;

    [[nodiscard]] unsigned of(std::uint32_t vertex) const {
        const unsigned shared = groups_[vertex / group_size];
        return shared != 0 ? shared : vertices_[vertex];
    }

    template <class Index, bool ByGroups>
    std::uint32_t list_as(PrimitiveRange range, std::size_t most, std::vector<std::uint32_t>& ids) const;

    const Geometry& geometry_;
    std::array<Lanes, 5> sides_{}; ///< A lane for each: its x, y and z, its slope, and the least sum that is inside.
    std::vector<std::uint8_t> groups_;
    std::unique_ptr<std::uint8_t[]> vertices_; ///< With `by_groups_`, only those whose group's code is zero are set.
    bool by_groups_ = true;
};

} // namespace pickray::detail

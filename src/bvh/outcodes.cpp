#include "bvh/outcodes.hpp"

#include <algorithm>

namespace pickray::detail {

Outcodes::Outcodes(const BvhKernels& kernels, const Geometry& geometry, const ConvexVolume& volume)
    : geometry_(geometry), groups_((std::size_t{geometry.vertex_count} + group_size - 1) / group_size),
      vertices_(std::make_unique_for_overwrite<std::uint8_t[]>(std::size_t{geometry.vertex_count} + width)) {
    // The kernel gives the last side the lowest bit.
    std::size_t lane = volume.sides().size();
    for (const BoundedPlaneF& side : volume.sides()) {
        --lane;
        for (std::size_t axis = 0; axis < 3; ++axis) sides_[axis][lane] = side.terms[axis];
        sides_[3][lane] = side.slope;
        sides_[4][lane] = -(side.terms[3] + side.error);
    }

    const auto start_of = [&](std::size_t group) {
        return static_cast<std::uint32_t>(std::min<std::size_t>(group * group_size, geometry.vertex_count));
    };
    // If a sample shows that few groups have a code, bounding the rest is a waste.
    constexpr std::size_t samples = 32;
    std::size_t coded = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        const std::size_t group = groups_.size() * (2 * i + 1) / (2 * samples);
        coded += of(geometry.vertex_bounds(start_of(group), start_of(group + 1))) != 0 ? 1U : 0U;
    }
    by_groups_ = coded >= samples - samples / 8;
    for (std::size_t group = 0; by_groups_ && group < groups_.size(); ++group) {
        groups_[group] = static_cast<std::uint8_t>(of(geometry.vertex_bounds(start_of(group), start_of(group + 1))));
    }

    for (auto first = groups_.begin(); (first = std::find(first, groups_.end(), 0)) != groups_.end();) {
        const std::uint32_t begin = start_of(static_cast<std::size_t>(first - groups_.begin()));
        first = std::find_if(first, groups_.end(), [](std::uint8_t code) { return code != 0; });
        Geometry part = geometry;
        part.positions = geometry.position(begin);
        part.vertex_count = start_of(static_cast<std::size_t>(first - groups_.begin())) - begin;
        kernels.find_outcodes(part, volume, &vertices_[begin]);
    }
}

unsigned Outcodes::of(const FloatBox& box) const {
    // This rounds as the kernel does, so it never rejects more.
    const Float3 lower = point_of(box.lower);
    const Float3 upper = point_of(box.upper);
    const Float3 size = point_of(max(abs(box.lower), abs(box.upper)));
    const auto term = [&](std::size_t axis) {
        const F8 factor = F8::load(sides_[axis].data());
        return max(F8::splat(lower[axis]) * factor, F8::splat(upper[axis]) * factor);
    };
    const F8 margin = F8::splat(std::max({size[0], size[1], size[2]})) * F8::load(sides_[3].data());
    return less_equal(F8::load(sides_[4].data()), term(0) + term(1) + term(2) + margin) ^ 0xFF;
}

template <class Index, bool ByGroups>
PICKRAY_NEVER_INLINE std::uint32_t Outcodes::list_as(PrimitiveRange range, std::size_t most,
                                                     std::vector<std::uint32_t>& ids) const {
    const Geometry view = geometry_;
    const std::uint8_t* const codes = ByGroups ? groups_.data() : vertices_.get();
    constexpr std::uint32_t share = ByGroups ? group_size : 1;
    for (std::uint32_t id = range.begin; id < range.end; ++id) {
        const auto [a, b, c] = view.corners_as<Index>(id);
        if ((codes[a / share] & codes[b / share] & codes[c / share]) == 0) [[unlikely]] {
            if (ByGroups && rejects(geometry_.corners(id))) continue;
            if (ids.size() >= most) return id;
            ids.push_back(std::uint32_t{id});
        }
    }
    return range.end;
}

std::uint32_t Outcodes::list(PrimitiveRange range, std::size_t most, std::vector<std::uint32_t>& ids) const {
    return geometry_.with_index_type([&](auto index) {
        using Index = decltype(index);
        return by_groups_ ? list_as<Index, true>(range, most, ids) : list_as<Index, false>(range, most, ids);
    });
}

} // namespace pickray::detail

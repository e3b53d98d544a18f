#include "bvh/geometry.hpp"

#include <algorithm>

namespace pickray::detail {

std::vector<Corners> Geometry::corners(std::span<const std::uint32_t> ids) const {
    std::vector<Corners> all(ids.size());
    std::transform(ids.begin(), ids.end(), all.begin(), [this](std::uint32_t id) { return corners(id); });
    return all;
}

FloatBox Geometry::vertex_bounds(std::uint32_t begin, std::uint32_t end) const {
    FloatBox bounds;
    std::uint32_t vertex = begin;
    if (position_stride == sizeof(Float3)) {
        // One load a vertex. The fourth lane gets the next one's x, and is cleared afterwards.
        for (; end - vertex >= 4 && vertex_count - vertex > 4; vertex += 4) {
            const auto [a, b, c, d] = load_four_packed(position(vertex));
            bounds.grow({min(min(a, b), min(c, d)), max(max(a, b), max(c, d))});
        }
        bounds = {F4::load_point(&bounds.lower), F4::load_point(&bounds.upper)};
    }
    for (; vertex < end; ++vertex) bounds.grow(F4::load_point(position(vertex)));
    return bounds;
}

void Geometry::boxes(std::span<const std::uint32_t> ids, FloatBox* boxes) const {
    with_index_type([view = *this, ids, boxes](auto index) {
        // Scattered ids miss the cache twice, at the indices and at the positions. Short passes keep many of those
        // misses under way at once.
        constexpr std::size_t batch = 64;
        std::array<Corners, batch> vertices;
        for (std::size_t first = 0; first < ids.size(); first += batch) {
            const std::size_t count = std::min(batch, ids.size() - first);
            for (std::size_t i = 0; i < count; ++i) vertices[i] = view.corners_as<decltype(index)>(ids[first + i]);
            for (std::size_t i = 0; i < count; ++i) boxes[first + i] = view.box(vertices[i]);
        }
    });
}

} // namespace pickray::detail

#include "bvh/traversal.hpp"

namespace pickray::detail {
namespace {

/// Some of a mesh's primitives, in one cluster.
class SubsetBvh final : public ClusterBvh {
public:
    SubsetBvh(const ClusterBvh& whole, const Geometry& buffers, std::span<const std::uint32_t> ids)
        : ClusterBvh(buffers, whole.bounds(), 1, whole.instruction_set()) {
        std::vector<FloatBox> boxes(ids.size());
        buffers.boxes(ids, boxes.data());
        offer_cluster(0, build_morton(boxes, ids));
    }
};

/// Lists up to `most` primitives from `id` on that are not wholly outside any one side, and gives where to go on.
template <class Index>
std::uint32_t list_inside(const Geometry view, const std::uint8_t* outcodes, std::uint32_t id, std::size_t most,
                          std::vector<std::uint32_t>& ids) {
    for (; id < view.primitive_count; ++id) {
        const Corners vertices = view.corners_as<Index>(id);
        if ((outcodes[vertices[0]] & outcodes[vertices[1]] & outcodes[vertices[2]]) == 0) [[unlikely]] {
            if (ids.size() == most) break;
            ids.push_back(std::uint32_t{id});
        }
    }
    return id;
}

} // namespace

ConvexVolume Traversal::tube_around(const FloatRay& ray, double extent) {
    const Vec3 origin = to_double(ray.origin);
    // The ray's own margin counts along both axes of a side. The rest is for the rounding of its direction.
    const double half_width = 2 * double{ray.margin} + 16 * float_roundoff * (max_norm(origin) + extent);
    ConvexVolume volume(extent);
    for (const std::size_t axis : {next_axis(ray.axis), next_axis(next_axis(ray.axis))}) {
        Vec3 normal;
        normal[axis] = 1;
        normal[ray.axis] = -ray.direction[axis] * ray.direction[ray.axis];
        for (const Vec3 side : {normal, -normal}) volume.cut({side, half_width - dot(side, origin)}, {});
    }
    return volume;
}

bool Traversal::scan(const ClusterBvh& bvh, const Geometry& buffers, Demand demand,
                     const std::function<ConvexVolume()>& volume,
                     const std::function<bool(const ClusterBvh&)>& walk_trees) {
    const std::uint32_t count = buffers.primitive_count;
    if (count == 0) return true;
    std::vector<std::uint32_t> ids;
    const auto walk_listed = [&] {
        if (ids.empty()) return true;
        subsets_.push_back(std::make_unique<SubsetBvh>(bvh, buffers, ids));
        ids.clear();
        return walk_trees(*subsets_.back());
    };
    if (demand == Demand::nearest) {
        // A few primitives from all over the mesh shrink the volume before it is asked for.
        for (std::uint32_t id = 0; id < count; id += std::max(count / 1024, 32U)) ids.push_back(id);
        if (!walk_listed()) return false;
    }
    const auto outcodes = std::make_unique_for_overwrite<std::uint8_t[]>(std::size_t{buffers.vertex_count} + width);
    bvh.kernels().find_outcodes(buffers, volume(), outcodes.get());

    // A small first batch lets an early end waste little. The rest have the size that the builder is quickest at.
    std::size_t batch_size = demand == Demand::all ? count : 256;
    for (std::uint32_t next = 0; next < count; batch_size = 4096) {
        next = buffers.with_index_type(
            [&](auto index) { return list_inside<decltype(index)>(buffers, outcodes.get(), next, batch_size, ids); });
        if (!walk_listed()) return false;
    }
    return true;
}

} // namespace pickray::detail

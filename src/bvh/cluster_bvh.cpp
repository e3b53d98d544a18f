#include "bvh/cluster_bvh.hpp"

namespace pickray::detail {
namespace {

/// `outer` is what all the boxes above `ref` have in common. Counts each primitive in `seen`.
bool is_valid_under(const ClusterBvh& bvh, const Tree& tree, Ref ref, const Box& outer, std::size_t depth,
                    std::vector<int>& seen) {
    if ((ref & leaf_bit) && tree.is_top()) return is_valid_under(bvh, bvh.cluster(leaf_place(ref)), 0, outer, 0, seen);
    for (std::size_t lane = 0; (ref & leaf_bit) && lane < leaf_size(ref); ++lane) {
        const Primitive primitive = tree.primitive(ref, lane);
        ++seen[primitive.id];
        if (primitive.corners != bvh.primitive(primitive.id).corners) return false;
        for (const Vec3 corner : primitive.as_double()) {
            if (!contains(outer, {corner, corner})) return false;
        }
    }
    for (std::size_t lane = 0; !(ref & leaf_bit) && lane < width; ++lane) {
        const Node& node = tree.nodes[ref];
        const Ref child = node.children[lane];
        Box box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.lower[axis] = std::max<double>(outer.lower[axis], node.sides[axis][lane]);
            box.upper[axis] = std::min<double>(outer.upper[axis], node.sides[axis + 3][lane]);
        }
        if (child == 0 && box.empty()) continue;
        const bool is_linked = child > ref && depth < max_depth && (lane == 0 || node.children[lane - 1] != 0);
        if (!is_linked || !is_valid_under(bvh, tree, child, box, depth + 1, seen)) return false;
    }
    return true;
}

} // namespace

const Tree& ClusterBvh::missing_top() const {
    make_top();
    PICKRAY_ASSERT(top_.peek());
    return *top_.peek();
}

const Tree& ClusterBvh::missing_cluster(std::uint32_t index) const {
    make_cluster(index);
    PICKRAY_ASSERT(clusters_[index].peek());
    return *clusters_[index].peek();
}

bool ClusterBvh::is_valid() const {
    std::vector<int> seen(geometry_.primitive_count);
    return seen.empty() || (is_valid_under(*this, cluster_count() == 1 ? cluster(0) : top(), 0, bounds_, 0, seen) &&
                            std::all_of(seen.begin(), seen.end(), [](int count) { return count == 1; }));
}

} // namespace pickray::detail

#include "bvh/tree.hpp"

#include <algorithm>

namespace pickray::detail {
namespace {

/// Renumbers the leaves under `node` in order, and lists the refs that they had.
void number_leaves(std::vector<Node>& nodes, Ref node, std::vector<Ref>& leaves) {
    for (Ref& child : nodes[node].children) {
        if (child & leaf_bit) {
            leaves.push_back(child);
            child = leaf_ref(static_cast<std::uint32_t>(leaves.size() - 1), leaf_size(child));
        } else if (child != 0) {
            number_leaves(nodes, child, leaves);
        }
    }
}

} // namespace

std::span<const std::uint32_t> Tree::ids_under(Ref ref) const {
    Ref first = ref;
    while (!(first & leaf_bit)) first = nodes[first].children[0];
    Ref last = ref;
    while (!(last & leaf_bit)) {
        const auto& children = nodes[last].children;
        last = *std::find_if(children.rbegin(), children.rend(), [](Ref child) { return child != 0; });
    }
    return {ids.data() + first_slot(first), ids.data() + first_slot(last) + leaf_size(last)};
}

Tree packed_copy(const Tree& source, std::span<const Corners> corners, const Geometry& positions) {
    PICKRAY_ASSERT(corners.size() == source.ids.size());
    Tree tree{source.nodes, {}, {}};
    if (tree.nodes.empty()) return tree;
    std::vector<Ref> leaves;
    leaves.reserve(tree.nodes.size() * width);
    number_leaves(tree.nodes, 0, leaves);
    tree.ids.resize(leaves.size() * width);
    tree.packets.resize(leaves.size());

    refit(tree.nodes, [&](Ref leaf) {
        const std::size_t place = leaf_place(leaf);
        const std::size_t first = source.first_slot(leaves[place]);
        std::array<std::array<const std::byte*, width>, 3> points{};
        FloatBox box;
        for (std::size_t lane = 0; lane < width; ++lane) {
            const std::size_t slot = first + std::min<std::size_t>(lane, leaf_size(leaf) - 1);
            tree.ids[place * width + lane] = source.ids[slot];
            for (std::size_t k = 0; k < 3; ++k) points[k][lane] = positions.position(corners[slot][k]);
        }
        std::array<F4, 3> lower{box.lower, box.lower, box.lower};
        std::array<F4, 3> upper{box.upper, box.upper, box.upper};
        for (std::size_t k = 0; k < 3; ++k) {
            const std::array<F8, 3> axes = F8::load_points(points[k].data());
            for (std::size_t axis = 0; axis < 3; ++axis) {
                axes[axis].store(tree.packets[place].corners[k][axis].data());
                lower[axis] = min(lower[axis], min(axes[axis].low, axes[axis].high));
                upper[axis] = max(upper[axis], max(axes[axis].low, axes[axis].high));
            }
        }
        const auto least = [](F4 v) {
            return min(min(v, v.broadcast<1>()), min(v.broadcast<2>(), v.broadcast<3>())).first();
        };
        const auto most = [](F4 v) {
            return max(max(v, v.broadcast<1>()), max(v.broadcast<2>(), v.broadcast<3>())).first();
        };
        return FloatBox{F4::of(least(lower[0]), least(lower[1]), least(lower[2]), 0),
                        F4::of(most(upper[0]), most(upper[1]), most(upper[2]), 0)};
    });
    return tree;
}

Tree packed_copy(const Tree& source, const Geometry& geometry) {
    return packed_copy(source, geometry.corners(source.ids), geometry);
}

} // namespace pickray::detail

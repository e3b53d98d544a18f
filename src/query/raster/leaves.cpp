#include "query/raster/rasterize.hpp"

#include "query/raster/depth_scale.hpp"

namespace pickray::detail {
namespace {

class LeafCollector {
public:
    LeafCollector(const RegionTest& region, const RegionAreaF& outline, std::uint32_t owner,
                  std::vector<ScreenLeaf>& leaves)
        : region_(region), outline_(outline), owner_(owner), leaves_(leaves), depth_scale_(region.query().screen),
          forward_(BoundedPlane::of(depth_scale_.forward(), region.object().to_world, region.object().extent())) {}

    [[nodiscard]] ConvexVolume volume() const { return region_.volume_within(region_.query().around); }

    /// Leaves are taken here, where their rectangles are known, so the walk never visits one.
    unsigned test(const Tree& tree, const Node& node, float* keys) {
        std::fill_n(keys, width, 0.0F);
        ScreenRects rects;
        const Containment containment = region_.kernels().classify_boxes(outline_, region_.frustum(), node, rects);
        unsigned deeper = containment.present & ~containment.disjoint;
        for (unsigned lanes = tree.is_top() ? 0 : deeper; lanes != 0;) {
            const unsigned lane = take_lane(lanes);
            if ((node.children[lane] & leaf_bit) == 0) {
                prefetch_all(tree.nodes[node.children[lane]]);
                continue;
            }
            add(&tree, node.children[lane], nearest_in(node, lane), containment, rects, lane);
            deeper ^= 1U << lane;
        }
        return deeper;
    }

    static bool visit(const Tree& /*tree*/, Ref /*leaf*/) { return true; }
    static float limit() { return 0; }

    void add(const Tree* tree, Ref ref, float nearest, const Containment& containment, const ScreenRects& rects,
             unsigned lane) {
        ScreenLeaf leaf{{-float_infinity, -float_infinity},
                        {float_infinity, float_infinity},
                        tree,
                        nearest,
                        ref,
                        owner_ & ~leaf_bit,
                        containment.uncut >> lane & 1};
        if (containment.projected >> lane & 1) {
            for (std::size_t axis = 0; axis < 2; ++axis) {
                const float half = rects.half[axis][lane] + region_.query().outline.margin;
                leaf.lower[axis] = rects.center[axis][lane] - half;
                leaf.upper[axis] = rects.center[axis][lane] + half;
            }
        }
        leaves_.push_back(leaf);
    }

private:
    [[nodiscard]] float nearest_in(const Node& node, unsigned lane) const {
        const Vec3 way = forward_.plane.normal;
        const Vec3 corner{node.sides[way.x < 0 ? 3 : 0][lane], node.sides[way.y < 0 ? 4 : 1][lane],
                          node.sides[way.z < 0 ? 5 : 2][lane]};
        return depth_scale_.depth_below(evaluate(forward_.plane, corner) - 4 * forward_.error);
    }

    const RegionTest& region_;
    const RegionAreaF& outline_;
    std::uint32_t owner_;
    std::vector<ScreenLeaf>& leaves_;
    DepthScale depth_scale_;
    BoundedPlane forward_;
};

} // namespace

void collect_leaves(const RegionTest& region, const RegionAreaF& outline, Traversal& traversal, std::uint32_t number,
                    std::vector<ScreenLeaf>& leaves) {
    ScreenRects rects;
    const Containment containment = region.containment(outline, rects);
    if (containment.disjoint != 0) return;
    LeafCollector collector(region, outline, number, leaves);
    if (!region.object().bvh()) return collector.add(nullptr, 0, -float_infinity, containment, rects, 0);
    traversal.run(*region.object().bvh(), collector, Demand::all);
}

} // namespace pickray::detail

#include "query/region/leaves.hpp"

#include "bvh/build.hpp"
#include "query/region/depth_scale.hpp"

namespace pickray::detail {
namespace {

/// Some of a forest's primitives, in one part.
class Excerpt final : public Forest {
public:
    Excerpt(const Geometry& buffers, const Box& box, std::vector<std::uint32_t> ids)
        : Forest(buffers, box, 1), ids_(std::move(ids)) {}

private:
    void make_top() const override {}

    void make_part(std::uint32_t /*index*/) const override {
        std::vector<FloatBox> boxes(ids_.size());
        geometry().boxes(ids_, boxes.data());
        part_slots()[0].offer(build_compact(boxes, ids_));
    }

    [[nodiscard]] const Geometry* buffers_to_scan() const override { return nullptr; }

    std::vector<std::uint32_t> ids_;
};

std::vector<std::uint32_t> scan_around(const Framed& framed, const Geometry& buffers) {
    class Ids final : public Sink {
    public:
        bool take(const Primitive& primitive) override {
            list.push_back(primitive.id);
            return true;
        }
        std::vector<std::uint32_t> list;
    };
    Ids ids;
    framed.object().mesh->kernels().scan_volume(buffers, framed.volume_within(framed.marquee().around), ids);
    return std::move(ids.list);
}

class LeafProbe {
public:
    LeafProbe(const Framed& framed, const Outline& outline, std::uint32_t subject, std::vector<Leaf>& leaves)
        : framed_(framed), outline_(outline), subject_(subject), leaves_(leaves), depth_scale_(framed.marquee().screen),
          forward_(Gauge::of(depth_scale_.forward(), framed.object().to_world, framed.object().reach())) {}

    void search(const Forest& forest) {
        top_ = forest.part_count() > 1 ? &forest.top() : nullptr;
        ForestWalk<LeafProbe>(forest, *this).run();
    }

    /// Leaves are taken here, where their footprints are known, so the walk never visits one.
    unsigned test(const Tree& tree, const Node& node, float* keys) {
        std::fill_n(keys, width, 0.0F);
        Footprints footprints;
        const Standing standing = framed_.kernels().judge_boxes(outline_, framed_.lens(), node, footprints);
        unsigned deeper = standing.present & ~standing.missing;
        for (unsigned lanes = &tree == top_ ? 0 : deeper; lanes != 0;) {
            const unsigned lane = take_lane(lanes);
            if ((node.children[lane] & leaf_bit) == 0) {
                prefetch_all(tree.nodes[node.children[lane]]);
                continue;
            }
            add(&tree, node.children[lane], nearest_in(node, lane), standing, footprints, lane);
            deeper ^= 1U << lane;
        }
        return deeper;
    }

    static bool visit(const Tree& /*tree*/, Ref /*leaf*/) { return true; }
    static float limit() { return 0; }

    void add(const Tree* tree, Ref ref, float nearest, const Standing& standing, const Footprints& footprints,
             unsigned lane) {
        Leaf leaf{{-float_infinity, -float_infinity},
                  {float_infinity, float_infinity},
                  tree,
                  nearest,
                  ref,
                  subject_ & ~leaf_bit,
                  standing.uncut >> lane & 1};
        if (standing.placed >> lane & 1) {
            for (std::size_t axis = 0; axis < 2; ++axis) {
                const float half = footprints.half[axis][lane] + framed_.marquee().outline.pad;
                leaf.lower[axis] = footprints.center[axis][lane] - half;
                leaf.upper[axis] = footprints.center[axis][lane] + half;
            }
        }
        leaves_.push_back(leaf);
    }

private:
    [[nodiscard]] float nearest_in(const Node& node, unsigned lane) const {
        const Vec3 way = forward_.plane.normal;
        const Vec3 corner{node.sides[way.x < 0 ? 3 : 0][lane], node.sides[way.y < 0 ? 4 : 1][lane],
                          node.sides[way.z < 0 ? 5 : 2][lane]};
        return depth_scale_.depth_below(evaluate(forward_.plane, corner) - 4 * forward_.doubt);
    }

    const Framed& framed_;
    const Outline& outline_;
    std::uint32_t subject_;
    std::vector<Leaf>& leaves_;
    DepthScale depth_scale_;
    Gauge forward_;
    const Tree* top_ = nullptr;
};

} // namespace

void collect_leaves(const Framed& framed, const Outline& outline, Subject& subject, std::uint32_t number,
                    std::vector<Leaf>& leaves) {
    Footprints footprints;
    const Standing standing = framed.standing(outline, footprints);
    if (standing.missing != 0) return;
    LeafProbe probe(framed, outline, number, leaves);
    if (subject.object->shape) return probe.add(nullptr, 0, -float_infinity, standing, footprints, 0);

    const Forest& forest = subject.object->forest();
    const Geometry* const buffers = forest.scan_instead();
    if (!buffers) return probe.search(forest);
    std::vector<std::uint32_t> ids = scan_around(framed, *buffers);
    if (ids.empty()) return;
    subject.excerpt = std::make_unique<Excerpt>(*buffers, forest.bounds(), std::move(ids));
    probe.search(*subject.excerpt);
}

} // namespace pickray::detail

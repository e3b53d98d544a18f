#include "query/region/leaves.hpp"

#include "bvh/build.hpp"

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
        : framed_(framed), outline_(outline), subject_(subject), leaves_(leaves) {}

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
            if ((node.children[lane] & leaf_bit) == 0) continue;
            add(&tree, node.children[lane], standing, footprints, lane);
            deeper ^= 1U << lane;
        }
        return deeper;
    }

    static bool visit(const Tree& /*tree*/, Ref /*leaf*/) { return true; }
    static float limit() { return 0; }

    void add(const Tree* tree, Ref ref, const Standing& standing, const Footprints& footprints, unsigned lane) {
        Leaf leaf{{-float_infinity, -float_infinity}, {float_infinity, float_infinity}, tree, ref, subject_ & ~leaf_bit,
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
    const Framed& framed_;
    const Outline& outline_;
    std::uint32_t subject_;
    std::vector<Leaf>& leaves_;
    const Tree* top_ = nullptr;
};

} // namespace

void collect_leaves(const Framed& framed, const Outline& outline, Subject& subject, std::uint32_t number,
                    std::vector<Leaf>& leaves) {
    Footprints footprints;
    const Standing standing = framed.standing(outline, footprints);
    if (standing.missing != 0) return;
    LeafProbe probe(framed, outline, number, leaves);
    if (subject.object->shape) return probe.add(nullptr, 0, standing, footprints, 0);

    const Forest& forest = subject.object->forest();
    const Geometry* const buffers = forest.scan_instead();
    if (!buffers) return probe.search(forest);
    std::vector<std::uint32_t> ids = scan_around(framed, *buffers);
    if (ids.empty()) return;
    subject.excerpt = std::make_unique<Excerpt>(*buffers, forest.bounds(), std::move(ids));
    probe.search(*subject.excerpt);
}

} // namespace pickray::detail

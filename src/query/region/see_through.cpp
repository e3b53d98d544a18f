#include "query/region/cap_test.hpp"

#include "bvh/traversal.hpp"

#include <utility>

namespace pickray::detail {
namespace {

/// Whether the filter's callback takes the hit at a place.
bool is_accepted(const RegionTest& region, const Primitive& primitive, const Intersection& place, Vec3 normal) {
    const RegionQuery& query = region.query();
    Hit hit = region.object().shape->make_hit(region.object(), primitive, place, normal, {});
    const Ray ray = query.ray_to(hit.position);
    hit.distance = dot(hit.position - ray.origin, ray.direction);
    hit.front_face = dot(hit.normal, ray.direction) <= 0;
    return query.filter.passes(region.object(), hit, callback_rules);
}

/// Nodes or leaves that wait to be handled together, so that their cache misses overlap.
class PrefetchQueue {
public:
    static constexpr std::size_t capacity = 16;

    struct Entry {
        const Tree* tree;
        Ref ref;
    };

    /// Gives whether it is full now.
    bool add(const Tree& tree, Ref ref) {
        PICKRAY_ASSERT(size_ < capacity);
        entries_[size_] = {&tree, ref};
        return ++size_ == capacity;
    }

    /// They last until the next is added.
    std::span<const Entry> take_all() { return {entries_.data(), std::exchange(size_, 0)}; }

private:
    std::array<Entry, capacity> entries_{};
    std::size_t size_ = 0;
};

/// Finds the primitives of one mesh. Float kernels settle whole subtrees and most primitives, `RegionTest` the rest.
class MeshSelection {
public:
    MeshSelection(RegionTest& region, const SelectOptions& options)
        : region_(region), object_(region.object()), kernels_(region.kernels()), outline_(region.outline()),
          selected_(nothing_selected(object_, options)), enclosed_(options.enclosed),
          as_a_whole_(options.enclosed && !options.primitives),
          has_callback_(region.query().filter.has_hit_callback()) {}

    SelectedPrimitives run() {
        ScreenRects rects;
        const LaneMasks whole = decide_lanes(region_.containment(outline_, rects));
        if (whole.inside != 0 && !has_callback_) {
            selected_.mark_all();
        } else if (whole.outside == 0 && !finished()) {
            Traversal traversal;
            traversal.run(*object_.bvh(), *this, Demand::any);
            mark_inside();
            test_undecided();
        }
        if (!region_.query().cap_planes.empty() && !finished_for_caps()) add_caps();
        return escaped_ ? SelectedPrimitives(0, false) : std::move(selected_);
    }

    unsigned test(const Tree& tree, const Node& node, float* keys) {
        std::fill_n(keys, width, 0.0F);
        ScreenRects rects;
        const Containment containment = kernels_.classify_boxes(outline_, region_.frustum(), node, rects);
        const LaneMasks masks = decide_lanes(containment);
        // The top tree's leaves are clusters, which keep their own ids.
        const bool over_clusters = tree.is_top();
        const unsigned taken = has_callback_ || (over_clusters && selected_.listed()) ? 0 : masks.inside;
        if (taken != 0 && !selected_.listed()) selected_.mark_all();
        for (unsigned lanes = selected_.listed() ? taken : 0; lanes != 0;) {
            const Ref child = node.children[take_lane(lanes)];
            if (!(child & leaf_bit)) prefetch(&tree.nodes[child].children);
            if (inside_.add(tree, child)) mark_inside();
        }
        const unsigned deeper = finished() ? 0 : containment.present & ~taken & ~masks.outside;
        for (unsigned lanes = over_clusters ? 0 : deeper; lanes != 0;) {
            const Ref child = node.children[take_lane(lanes)];
            child& leaf_bit ? prefetch_ids(tree, child) : prefetch_all(tree.nodes[child]);
        }
        return deeper;
    }

    bool visit(const Tree& tree, Ref leaf) {
        // Without a list, any one leaf may end the search.
        if (undecided_.add(tree, leaf) || !selected_.listed()) test_undecided();
        return !finished();
    }

    [[nodiscard]] float limit() const { return finished() ? -1 : 0; }

    /// To tell that nothing escapes takes all that the clip planes leave.
    [[nodiscard]] ConvexVolume volume() const {
        return region_.volume_within(region_.around().first(as_a_whole_ ? 0 : 6));
    }

private:
    [[nodiscard]] bool finished() const {
        return region_.query().cancellation.poll() || (as_a_whole_ ? escaped_ : selected_.complete());
    }

    /// A cap can still rule out a primitive that is enclosed.
    [[nodiscard]] bool finished_for_caps() const { return enclosed_ ? escaped_ : selected_.complete(); }

    /// A cap counts as part of each back face behind it.
    void add_caps() {
        struct Sink final : PrimitiveSink {
            explicit Sink(MeshSelection& selection) : owner(selection) {}

            bool take(const Primitive& triangle) override {
                const std::array<Vec3, 3> corners = triangle.as_double();
                const auto has_cap = [&](Question question) {
                    const std::optional<Hit> cap = caps.find(corners, question);
                    return cap && (cap->primitive == triangle.id || owner.is_present(triangle));
                };
                if (owner.enclosed_ && has_cap(Question::escapes)) {
                    escaping.mark(triangle.id);
                    owner.escaped_ = owner.as_a_whole_;
                } else if (!owner.selected_.has(triangle.id) && has_cap(Question::touches) &&
                           (!owner.enclosed_ || owner.as_a_whole_ || owner.region_.is_contained(corners))) {
                    owner.selected_.mark(triangle.id);
                }
                return !owner.region_.query().cancellation.poll() && !owner.finished_for_caps();
            }

            MeshSelection& owner;
            CapTest caps{owner.region_};
            SelectedPrimitives escaping{owner.object_.shape->traits.primitive_count, owner.selected_.listed()};
        };
        Sink sink(*this);
        sink.caps.for_each_triangle(sink, as_a_whole_);
        if (!sink.escaping.any() || escaped_) return;
        SelectedPrimitives staying(object_.shape->traits.primitive_count, true);
        staying.mark_all_but(sink.escaping);
        selected_.keep_common(staying);
    }

    /// Inside are the lanes to mark and outside those to pass over, if the callback does not say otherwise.
    LaneMasks decide_lanes(const Containment& containment) {
        if (!enclosed_) return {containment.touching, containment.disjoint};
        const unsigned enclosed = containment.touching & containment.contained;
        if (!as_a_whole_) return {enclosed, containment.disjoint | containment.escaping};
        escaped_ = escaped_ || (containment.escaping != 0 && !has_callback_);
        return {enclosed, containment.disjoint & containment.contained};
    }

    void mark_inside() {
        constexpr std::size_t ids_in_cache_line = 16;
        constexpr std::size_t most_ahead = 16 * ids_in_cache_line;
        const std::span<const PrefetchQueue::Entry> entries = inside_.take_all();
        std::array<std::span<const std::uint32_t>, PrefetchQueue::capacity> runs;
        for (std::size_t k = 0; k < entries.size(); ++k) {
            const auto [tree, ref] = entries[k];
            const std::span<const std::uint32_t> ids = runs[k] =
                ref & leaf_bit ? tree->ids_of(ref) : tree->ids_under(ref);
            for (std::size_t at = 0; at < std::min(ids.size(), most_ahead); at += ids_in_cache_line) prefetch(&ids[at]);
        }
        for (std::size_t k = 0; k < entries.size(); ++k) selected_.mark(runs[k]);
    }

    void test_undecided() {
        const std::span<const PrefetchQueue::Entry> leaves = undecided_.take_all();
        for (const auto& [tree, leaf] : leaves) prefetch_indices(*tree, leaf);
        for (const auto& [tree, leaf] : leaves) prefetch_positions(*tree, leaf);
        for (const auto& [tree, leaf] : leaves) {
            Packet spare;
            test_packet(packet_of(object_.bvh()->kernels(), *tree, leaf, spare), tree->ids_of(leaf));
        }
    }

    void test_packet(const Packet& packet, std::span<const std::uint32_t> ids) {
        const unsigned present = (1U << ids.size()) - 1;
        const LaneMasks masks = decide_lanes(kernels_.classify_packet(outline_, region_.frustum(), packet, present));
        for (unsigned lanes = present & ~masks.outside; lanes != 0 && !finished();) {
            const unsigned lane = take_lane(lanes);
            if ((masks.inside >> lane & 1) == 0) {
                decide({ids[lane], packet.get(lane)});
            } else if (!has_callback_ || (!selected_.complete() && is_present({ids[lane], packet.get(lane)}))) {
                selected_.mark(ids[lane]);
            }
        }
    }

    void decide(const Primitive& primitive) {
        const std::array<Vec3, 3> corners = primitive.as_double();
        const std::span<const Vec3> polygon(corners.data(), corner_count(object_.topology()));
        if (enclosed_ && !region_.is_contained(polygon)) {
            if (as_a_whole_ && is_present(primitive)) escaped_ = true;
        } else if (!selected_.complete() && region_.touches(polygon) && is_present(primitive)) {
            selected_.mark(primitive.id);
        }
    }

    [[nodiscard]] bool is_present(const Primitive& primitive) const { return is_offered(region_, primitive); }

    RegionTest& region_;
    const Object& object_;
    const RegionKernels& kernels_;
    const RegionAreaF& outline_;
    SelectedPrimitives selected_;
    PrefetchQueue inside_;    ///< All under these is to be marked.
    PrefetchQueue undecided_; ///< Leaves to test.
    bool enclosed_;
    bool as_a_whole_;   ///< One primitive that is not contained rules out the object.
    bool has_callback_; ///< The filter has a say on each primitive.
    bool escaped_ = false;
};

bool selects_shape(RegionTest& region, bool enclosed) {
    ScreenRects rects;
    const Containment containment = region.containment(region.query().outline, rects);
    const auto is_present = [&] {
        return !region.query().filter.has_hit_callback() || is_accepted(region, {}, {}, {});
    };
    const auto has_cap = [&](Question question) {
        return !region.query().cap_planes.empty() && CapTest(region).test_shape(question);
    };
    if (containment.touching != 0 && is_present()) return true;
    const bool touches = containment.disjoint == 0 && test_surface(region, Question::touches) && is_present();
    if (!touches && !has_cap(Question::touches)) return false;
    return !enclosed || !(test_surface(region, Question::escapes) || has_cap(Question::escapes));
}

} // namespace

bool is_offered(const RegionTest& region, const Primitive& primitive) {
    if (!region.query().filter.has_hit_callback()) return true;
    const Object& object = region.object();
    // A triangle without area is not drawn, but it lies somewhere all the same.
    const Vec3 normal = object.topology() == Topology::triangles
                            ? front_normal(object, primitive.as_double()).value_or(Vec3{})
                            : Vec3{};
    const Vec3 weights = centroid_weights(object.topology());
    return is_accepted(region, primitive, {0, point_on(primitive, weights), weights}, normal);
}

SelectedPrimitives select_in_object(RegionTest& region, const SelectOptions& options) {
    if (region.object().bvh()) return MeshSelection(region, options).run();
    SelectedPrimitives selected = nothing_selected(region.object(), options);
    if (selects_shape(region, options.enclosed)) selected.mark_all();
    return selected;
}

} // namespace pickray::detail

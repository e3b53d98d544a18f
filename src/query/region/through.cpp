#include "query/region/through.hpp"

#include "query/hits.hpp"
#include "query/region/solids.hpp"

#include <utility>

namespace pickray::detail {
namespace {

/// Whether the filter's callback takes `hit`, given all but its distance.
bool is_accepted(const Marquee& marquee, Hit hit) {
    const Camera& camera = marquee.camera;
    const Rect& viewport = marquee.screen.viewport;
    const Ray sight = camera.ray_at(camera.cursor_at(hit.position).value_or((viewport.lower + viewport.upper) / 2));
    hit.distance = dot(hit.position - sight.origin, sight.direction);
    hit.front_face = dot(hit.normal, sight.direction) <= 0;
    return marquee.filter.accept_hit(hit);
}

Hit bare_hit(const Object& object, std::uint32_t primitive, Vec3 point) {
    Hit hit;
    hit.object = object.id;
    hit.user_data = object.user_data;
    hit.primitive = primitive;
    hit.position = object.to_world.point(point);
    return hit;
}

/// Nodes or leaves that wait to be handled together, so that their cache misses overlap.
class Backlog {
public:
    static constexpr std::size_t capacity = 16;

    struct Entry {
        const Tree* tree;
        Ref ref;
    };

    /// Gives whether it is full now.
    bool add(const Tree& tree, Ref ref) {
        entries_[size_] = {&tree, ref};
        return ++size_ == capacity;
    }

    /// They last until the next is added.
    std::span<const Entry> take_all() { return {entries_.data(), std::exchange(size_, 0)}; }

private:
    std::array<Entry, capacity> entries_{};
    std::size_t size_ = 0;
};

/// Finds the primitives of one mesh. Float kernels settle whole subtrees and most primitives; `Framed` does the rest.
class Sweep final : public Sink {
public:
    Sweep(Framed& framed, const SelectOptions& options)
        : framed_(framed), object_(framed.object()), forest_(object_.forest()), kernels_(framed.kernels()),
          outline_(framed.marquee().outline), marks_(blank_marks(object_, options)), enclosed_(options.enclosed),
          as_a_whole_(options.enclosed && !options.primitives),
          asks_(static_cast<bool>(framed.marquee().filter.accept_hit)) {}

    Marks run() {
        Footprints footprints;
        const Sorted whole = settle(framed_.standing(outline_, footprints));
        if (whole.inside != 0 && !asks_) {
            marks_.mark_all();
        } else if (whole.outside == 0 && !finished()) {
            search();
        }
        return escaped_ ? Marks(0, false) : std::move(marks_);
    }

    unsigned test(const Tree& tree, const Node& node, float* keys) {
        std::fill_n(keys, width, 0.0F);
        Footprints footprints;
        const Standing standing = kernels_.judge_boxes(outline_, framed_.lens(), node, footprints);
        const Sorted sorted = settle(standing);
        // The top tree's leaves are parts, which keep their own ids.
        const bool over_parts = forest_.part_count() > 1 && &tree == &forest_.top();
        const unsigned taken = asks_ || (over_parts && marks_.listed()) ? 0 : sorted.inside;
        if (taken != 0 && !marks_.listed()) marks_.mark_all();
        for (unsigned lanes = marks_.listed() ? taken : 0; lanes != 0;) {
            const Ref child = node.children[take_lane(lanes)];
            if (!(child & leaf_bit)) prefetch(&tree.nodes[child].children);
            if (inside_.add(tree, child)) mark_inside();
        }
        const unsigned deeper = finished() ? 0 : standing.present & ~taken & ~sorted.outside;
        for (unsigned lanes = over_parts ? 0 : deeper; lanes != 0;) {
            const Ref child = node.children[take_lane(lanes)];
            child& leaf_bit ? prefetch_ids(tree, child) : prefetch_all(tree.nodes[child]);
        }
        return deeper;
    }

    bool visit(const Tree& tree, Ref leaf) {
        // Without a list, any one leaf may end the search.
        if (undecided_.add(tree, leaf) || !marks_.listed()) sift_undecided();
        return !finished();
    }

    [[nodiscard]] float limit() const { return finished() ? -1 : 0; }

    bool take(const Primitive& primitive) override {
        const Rect& bounds = framed_.marquee().surroundings;
        const double share =
            (framed_.cursor_at(widen(primitive.corners[0])).y - bounds.lower.y) / (bounds.upper.y - bounds.lower.y);
        Batch& batch =
            batches_[share > 0 ? static_cast<unsigned>(std::min(share * batch_count, batch_count - 1.0)) : 0];
        batch.packet.set(batch.size, primitive.corners);
        batch.ids[batch.size] = primitive.id;
        if (++batch.size == width) flush(batch);
        return !finished();
    }

private:
    /// Primitives that a scan found at about one height, so that few of the outline's edges come near them.
    struct Batch {
        Packet packet{};
        std::array<std::uint32_t, width> ids{};
        std::uint32_t size = 0;
    };
    static constexpr unsigned batch_count = 32;

    [[nodiscard]] bool finished() const { return as_a_whole_ ? escaped_ : marks_.complete(); }

    /// Inside are the lanes to mark and outside those to pass over, if the callback does not say otherwise.
    Sorted settle(const Standing& standing) {
        if (!enclosed_) return {standing.touching, standing.missing};
        const unsigned enclosed = standing.touching & standing.staying;
        if (!as_a_whole_) return {enclosed, standing.missing | standing.escaping};
        escaped_ = escaped_ || (standing.escaping != 0 && !asks_);
        return {enclosed, standing.missing & standing.staying};
    }

    void search() {
        const Geometry* const buffers = forest_.scan_instead();
        if (!buffers) {
            ForestWalk<Sweep>(forest_, *this).run();
            mark_inside();
            sift_undecided();
            return;
        }
        const std::span<const Plane> around = framed_.marquee().around;
        batches_.resize(batch_count);
        object_.mesh->kernels().scan_volume(*buffers, framed_.volume_within(around.first(as_a_whole_ ? 0 : 6)), *this);
        for (Batch& batch : batches_) flush(batch);
    }

    void mark_inside() {
        constexpr std::size_t ids_in_cache_line = 16;
        constexpr std::size_t most_ahead = 16 * ids_in_cache_line;
        const std::span<const Backlog::Entry> entries = inside_.take_all();
        std::array<std::span<const std::uint32_t>, Backlog::capacity> runs;
        for (std::size_t k = 0; k < entries.size(); ++k) {
            const auto [tree, ref] = entries[k];
            const std::span<const std::uint32_t> ids = runs[k] =
                ref & leaf_bit ? tree->ids_of(ref) : tree->ids_under(ref);
            for (std::size_t at = 0; at < std::min(ids.size(), most_ahead); at += ids_in_cache_line) prefetch(&ids[at]);
        }
        for (std::size_t k = 0; k < entries.size(); ++k) marks_.mark(runs[k]);
    }

    void sift_undecided() {
        const Geometry& geometry = forest_.geometry();
        const std::span<const Backlog::Entry> leaves = undecided_.take_all();
        for (const auto& [tree, leaf] : leaves) prefetch_indices(geometry, *tree, leaf);
        for (const auto& [tree, leaf] : leaves) prefetch_positions(geometry, *tree, leaf);
        for (const auto& [tree, leaf] : leaves) {
            Packet spare;
            sift(packet_of(kernels_, geometry, *tree, leaf, spare), tree->ids_of(leaf));
        }
    }

    void flush(Batch& batch) {
        sift(batch.packet, {batch.ids.data(), batch.size});
        batch.size = 0;
    }

    void sift(const Packet& packet, std::span<const std::uint32_t> ids) {
        const unsigned present = (1U << ids.size()) - 1;
        const Sorted sorted = settle(kernels_.judge_packet(outline_, framed_.lens(), packet, present));
        for (unsigned lanes = present & ~sorted.outside; lanes != 0 && !finished();) {
            const unsigned lane = take_lane(lanes);
            if ((sorted.inside >> lane & 1) == 0) {
                decide({ids[lane], packet.get(lane)});
            } else if (!asks_ || (!marks_.complete() && is_there({ids[lane], packet.get(lane)}))) {
                marks_.mark(ids[lane]);
            }
        }
    }

    void decide(const Primitive& primitive) {
        const std::array<Vec3, 3> corners = primitive.widened();
        const std::span<const Vec3> polygon(corners.data(), corner_count(object_.topology()));
        if (enclosed_ && !framed_.stays(polygon)) {
            if (as_a_whole_ && is_there(primitive)) escaped_ = true;
        } else if (!marks_.complete() && framed_.touches(polygon) && is_there(primitive)) {
            marks_.mark(primitive.id);
        }
    }

    [[nodiscard]] bool is_there(const Primitive& primitive) const {
        if (!asks_) return true;
        const Vec3 weights = centroid_weights(object_.topology());
        const Vec3 centroid = point_on(primitive, weights);
        std::optional<Hit> hit = hit_on(object_, primitive, {0, centroid, weights}, {});
        if (!hit) {
            // A triangle without area is not drawn, but it lies somewhere all the same.
            hit = bare_hit(object_, primitive.id, centroid);
            hit->vertices = forest_.geometry().corners(primitive.id);
            hit->vertex_count = 3;
            hit->barycentric = weights;
        }
        return is_accepted(framed_.marquee(), *hit);
    }

    Framed& framed_;
    const Object& object_;
    const Forest& forest_;
    const RegionKernels& kernels_;
    const Outline& outline_;
    Marks marks_;
    Backlog inside_;    ///< All under these is to be marked.
    Backlog undecided_; ///< Leaves to sift.
    std::vector<Batch> batches_;
    bool enclosed_;
    bool as_a_whole_; ///< One primitive that does not stay rules out the object.
    bool asks_;       ///< The filter has a say on each primitive.
    bool escaped_ = false;
};

bool selects_shape(Framed& framed, bool enclosed) {
    Footprints footprints;
    const Standing standing = framed.standing(framed.marquee().outline, footprints);
    if (standing.missing != 0) return false;
    if (standing.touching == 0 && !(solid_touches(framed) && (!enclosed || solid_stays(framed)))) return false;
    return !framed.marquee().filter.accept_hit || is_accepted(framed.marquee(), bare_hit(framed.object(), 0, {}));
}

} // namespace

Marks select_through(Framed& framed, const SelectOptions& options) {
    if (framed.object().mesh) return Sweep(framed, options).run();
    Marks marks = blank_marks(framed.object(), options);
    if (selects_shape(framed, options.enclosed)) marks.mark_all();
    return marks;
}

} // namespace pickray::detail

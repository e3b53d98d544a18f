#include "query/region/elements.hpp"

#include "query/region/selected_primitives.hpp"

#include <bit>
#include <numeric>

namespace pickray::detail {
namespace {

/// Sorts, and drops repeats. A long list goes by its digits, which is quicker and can stop at any time.
void sort_distinct(std::vector<std::uint64_t>& keys, Cancellation& cancellation) {
    constexpr int digit_bits = 11;
    constexpr std::uint64_t digit_mask = (1U << digit_bits) - 1;
    if (keys.size() <= 1024) std::sort(keys.begin(), keys.end());
    if (!std::is_sorted(keys.begin(), keys.end())) {
        std::uint64_t varying = 0;
        for (const std::uint64_t key : keys) varying |= key ^ keys.front();
        std::vector<std::uint64_t> sorted(keys.size());
        std::vector<std::size_t> starts;
        for (; varying != 0; keys.swap(sorted)) {
            const int shift = std::countr_zero(varying);
            varying &= ~(digit_mask << shift);
            const auto digit = [shift](std::uint64_t key) {
                return static_cast<std::size_t>(key >> shift & digit_mask);
            };
            starts.assign(digit_mask + 2, 0);
            for (std::size_t index = 0; index < keys.size(); ++index) {
                if (index % 64 == 0 && cancellation.poll()) return;
                ++starts[digit(keys[index]) + 1];
            }
            std::partial_sum(starts.begin(), starts.end(), starts.begin());
            for (std::size_t index = 0; index < keys.size(); ++index) {
                if (index % 64 == 0 && cancellation.poll()) return;
                sorted[starts[digit(keys[index])]++] = keys[index];
            }
        }
    }
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

class ElementLists {
public:
    ElementLists(const Object& object, const SelectOptions& options, ElementTest& test, Cancellation& cancellation)
        : shape_(*object.shape), bvh_(*object.bvh()), options_(options), test_(test), cancellation_(cancellation),
          corner_count_(corner_count(object.topology())), has_faces_(shape_.has_faces()),
          tried_vertices_(bvh_.geometry().vertex_count, true) {}

    void add(std::uint32_t id) {
        id_ = id;
        corners_.reset();
        is_held_ = test_.holds(id);
        const ElementTest::Parts parts = test_.shown_parts(id);
        const bool is_listed = parts.whole && (options_.primitives || options_.faces) &&
                               (!options_.enclosed || is_held_ || test_.is_contained(corners()));
        if (is_listed && options_.primitives) primitives_.push_back(id);
        if (is_collapsed(id)) return;
        if (is_listed && options_.faces) faces_.push_back(pair(shape_.face_of(id), id));
        if (options_.vertices) add_vertices(parts.corners);
        if (options_.edges) add_edges(parts.sides);
    }

    void move_to(Selected& entry) {
        entry.primitives = std::move(primitives_);
        for (std::vector<std::uint64_t>* const keys : {&vertices_, &edges_, &faces_})
            sort_distinct(*keys, cancellation_);
        if (cancellation_.is_cancelled()) return;
        entry.vertices.reserve(vertices_.size());
        for (const std::uint64_t key : vertices_) entry.vertices.push_back(second(key));
        entry.edges.reserve(edges_.size());
        for (const std::uint64_t key : edges_) entry.edges.push_back({first(key), second(key)});
        for (std::size_t index = 0; index < faces_.size(); ++index) {
            if (index > 0 && first(faces_[index]) == first(faces_[index - 1])) continue;
            if (!options_.enclosed || !has_faces_ || is_face_contained(second(faces_[index])))
                entry.faces.push_back(first(faces_[index]));
        }
    }

private:
    static std::uint64_t pair(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }
    static std::uint32_t first(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32); }
    static std::uint32_t second(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

    /// As the triangles that join two strips are. Their sides run where the model has no edge.
    [[nodiscard]] bool is_collapsed(std::uint32_t id) const {
        if (corner_count_ < 3) return false;
        const auto [a, b, c] = bvh_.primitive(id).corners;
        return a == b || b == c || c == a;
    }

    std::span<const Vec3> corners() {
        if (!corners_) corners_ = bvh_.primitive(id_).as_double();
        return {corners_->data(), corner_count_};
    }

    bool selects(std::span<const Vec3> element) {
        return test_.touches(element) && (!options_.enclosed || test_.is_contained(element));
    }

    void add_vertices(unsigned shown) {
        const Corners vertices = bvh_.geometry().corners(id_);
        for (std::uint32_t corner = 0; corner < corner_count_; ++corner) {
            if ((shown >> corner & 1) == 0 || tried_vertices_.has(vertices[corner])) continue;
            tried_vertices_.mark(vertices[corner]);
            if (is_held_ || selects(corners().subspan(corner, 1))) vertices_.push_back(shape_.vertices_of(id_)[corner]);
        }
    }

    void add_edges(unsigned shown) {
        const Corners vertices = shape_.vertices_of(id_);
        for (std::uint32_t side = 0; side < shape_.traits.edge_count; ++side) {
            const std::uint32_t next = (side + 1) % 3;
            if ((shown >> side & 1) == 0 || vertices[side] == vertices[next]) continue;
            if (!is_held_ && !selects(std::array{corners()[side], corners()[next]})) continue;
            if (has_faces_ && corner_count_ == 3 && shape_.is_inner_side(id_, side)) continue;
            edges_.push_back(pair(std::min(vertices[side], vertices[next]), std::max(vertices[side], vertices[next])));
        }
    }

    /// The rest of a face may lie anywhere, even apart from what touches the volume.
    bool is_face_contained(std::uint32_t member) {
        shape_.primitives_of_face(member, members_);
        return std::all_of(members_.begin(), members_.end(), [&](std::uint32_t id) {
            if (cancellation_.poll()) return false;
            if (id == member || test_.holds(id) || is_collapsed(id)) return true;
            const Primitive primitive = bvh_.primitive(id);
            const std::array<Vec3, 3> points = primitive.as_double();
            return test_.is_contained({points.data(), corner_count_}) || !test_.is_present(primitive);
        });
    }

    const Shape& shape_;
    const ClusterBvh& bvh_;
    const SelectOptions& options_;
    ElementTest& test_;
    Cancellation& cancellation_;
    std::uint32_t corner_count_;
    bool has_faces_;

    // The primitive in hand.
    std::uint32_t id_ = 0;
    bool is_held_ = false;
    std::optional<std::array<Vec3, 3>> corners_;

    SelectedPrimitives tried_vertices_;
    std::vector<std::uint32_t> members_;
    std::vector<std::uint32_t> primitives_;
    std::vector<std::uint64_t> vertices_;
    std::vector<std::uint64_t> edges_;
    std::vector<std::uint64_t> faces_; ///< Each with one of its primitives.
};

} // namespace

void report_elements(const Object& object, const SelectOptions& options, std::span<const std::uint32_t> touched,
                     ElementTest& test, Cancellation& cancellation, std::vector<Selected>& selection) {
    if (touched.empty()) return;
    Selected entry{object.id, object.user_data, {}};
    if (object.bvh()) {
        ElementLists lists(object, options, test, cancellation);
        for (const std::uint32_t id : touched) {
            if (cancellation.poll()) return;
            lists.add(id);
        }
        lists.move_to(entry);
    } else {
        if (options.primitives) entry.primitives = {0};
        if (options.faces) entry.faces = {0};
    }
    if (entry.primitives.empty() && entry.vertices.empty() && entry.edges.empty() && entry.faces.empty()) return;
    selection.push_back(std::move(entry));
}

} // namespace pickray::detail

#include "query/raster/open_edges.hpp"

#include <bit>

// Nearly all partners are found at once by their vertex numbers, in a table that forgets on a collision. Those that are
// left, and the seams where vertices are repeated, are paired by their positions. A hash only says where to look.
namespace pickray::detail {
namespace {

constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
constexpr int table_bits = 14;

struct PlacedEdge {
    Float3 from;
    Float3 to;
    const RasterObject* owner; ///< Null once it has a partner.
    OpenEdges::Edge edge;
};

PlacedEdge placed(const LeafSetup& setup, OpenEdges::Edge edge) {
    const unsigned lane = edge.slot % width;
    const std::array<Float3, 3> corners = setup.leaf.tree->primitive(setup.leaf.ref, lane).corners;
    const unsigned turn = setup.triangles.turns_to_y >> lane & 1;
    return {corners[(edge.corner + 2 - turn) % 3], corners[(edge.corner + 1 + turn) % 3], setup.leaf.owner, edge};
}

/// The same either way round.
std::uint64_t hash_of(const PlacedEdge& edge) {
    std::uint64_t hash = edge.owner->object->id.value;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // Adding zero turns -0 into 0.
        const auto bits = [axis](const Float3& point) {
            return std::uint64_t{std::bit_cast<std::uint32_t>(point[axis] + 0.0F)};
        };
        hash = (std::rotr(hash, 29) + bits(edge.from) + bits(edge.to)) * golden_ratio;
    }
    return hash >> 32;
}

void pair_by_position(std::vector<PlacedEdge>& edges) {
    // So many edges in one place are not paired in less than quadratic time. Leaving one open is always right.
    constexpr int most_probes = 32;
    std::vector<PlacedEdge*> table(std::bit_ceil(2 * edges.size() + 1));
    for (PlacedEdge& edge : edges) {
        auto slot = static_cast<std::size_t>(hash_of(edge));
        for (int probe = 0; probe < most_probes; ++probe, ++slot) {
            PlacedEdge*& other = table[slot & (table.size() - 1)];
            if (!other) {
                other = &edge;
                break;
            }
            if (other->owner == edge.owner && other->from == edge.to && other->to == edge.from) {
                other->owner = edge.owner = nullptr;
                break;
            }
        }
    }
}

} // namespace

void OpenEdges::clear() {
    keys_.assign(1, 0);
    slots_.clear();
    latest_.assign(std::size_t{1} << table_bits, 0);
    owner_ = nullptr;
    open_.clear();
}

void OpenEdges::add(const LeafSetup& setup, std::uint32_t number, unsigned lanes) {
    if (setup.is_clipped) return add_pieces(setup, number, lanes);
    if (owner_ != setup.leaf.owner) first_of_owner_ = keys_.size();
    owner_ = setup.leaf.owner;
    // All are fetched before any is needed.
    std::array<Key, 3 * width> added;
    std::size_t count = 0;
    const Geometry& geometry = *setup.leaf.tree->geometry;
    const std::span<const std::uint32_t> ids = setup.leaf.tree->ids_of(setup.leaf.ref);
    while (lanes != 0) {
        const unsigned lane = take_lane(lanes);
        slots_.push_back(number * width + lane);
        const Corners vertices = geometry.corners(ids[lane]);
        const int turn = static_cast<int>(setup.triangles.turns_to_y >> lane & 1) * 32;
        for (std::size_t corner = 0; corner < 3; ++corner)
            added[count++] = std::rotr(Key{vertices[(corner + 1) % 3]} << 32 | vertices[(corner + 2) % 3], turn);
    }
    keys_.insert(keys_.end(), added.data(), added.data() + count);
    pair_by_number(keys_.size() - count);
}

void OpenEdges::pair_by_number(std::size_t first) {
    const std::span<Key> keys = keys_;
    const std::span<std::uint32_t> table = latest_;
    const std::size_t first_of_owner = first_of_owner_;
    for (std::size_t index = first; index < keys.size(); ++index) {
        const Key key = keys[index];
        const Key reversed = std::rotr(key, 32);
        std::uint32_t& latest =
            table[static_cast<std::size_t>(std::min(key, reversed) * golden_ratio >> (64 - table_bits))];
        const Key kept = (Key{keys[latest] == reversed} & Key{latest >= first_of_owner}) - 1;
        keys[latest] &= kept;
        latest = static_cast<std::uint32_t>(index);
        keys[index] = key & kept;
    }
}

/// The opaque pieces of one triangle are a fan around their first corners, in order.
void OpenEdges::add_pieces(const LeafSetup& setup, std::uint32_t number, unsigned lanes) {
    const unsigned turns = setup.triangles.turns_to_y;
    const auto joins_next = [&](unsigned lane) {
        return (lanes >> lane & 3) == 3 && ((turns ^ turns >> 1) >> lane & 1) == 0 &&
               setup.lanes[lane] == setup.lanes[lane + 1];
    };
    for (unsigned left = lanes; left != 0;) {
        const unsigned lane = take_lane(left);
        const std::uint32_t slot = number * width + lane;
        open_.push_back({slot, 0});
        if (!joins_next(lane)) open_.push_back({slot, 1});
        if (lane == 0 || !joins_next(lane - 1)) open_.push_back({slot, 2});
    }
}

std::span<const OpenEdges::Edge> OpenEdges::find(const ScreenTree& tree) {
    std::vector<PlacedEdge> edges;
    for (std::uint32_t index = 0; index + 1 < keys_.size(); ++index) {
        if (keys_[index + 1] == 0) continue;
        const std::uint32_t slot = slots_[index / 3];
        edges.push_back(placed(tree.setup(slot / width), {slot, index % 3}));
    }
    pair_by_position(edges);
    for (const PlacedEdge& edge : edges) {
        if (edge.owner) open_.push_back(edge.edge);
    }
    return open_;
}

} // namespace pickray::detail

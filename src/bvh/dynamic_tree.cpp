#include "bvh/dynamic_tree.hpp"

#include <algorithm>

namespace pickray::detail {

namespace {

/// An insertion splits a node on each level at most, and adds a level.
constexpr std::size_t nodes_per_insertion = max_depth + 1;

std::uint32_t lane_of(const DynamicTree::Node& node, Ref child) {
    std::uint32_t lane = 0;
    while (node.children[lane] != child) ++lane;
    PICKRAY_ASSERT(lane < node.count);
    return lane;
}

/// Zero beyond either end, where the split is an ancestor's.
BoxCode::Bit split_before(const DynamicTree::Node& node, std::uint32_t lane) {
    return lane > 0 && lane < node.count ? node.splits[lane] : BoxCode::Bit{0};
}

/// All codes under a node of two children or more agree before this bit.
BoxCode::Bit first_split(const DynamicTree::Node& node) {
    return *std::min_element(node.splits.begin() + 1, node.splits.begin() + node.count);
}

/// The child that `code` leads to, by its bits at the splits alone.
std::uint32_t lane_for(const DynamicTree::Node& node, const BoxCode& code) {
    std::uint32_t found = 0;
    // Once the code has gone left at a split, the later splits on the right of that are of no account.
    unsigned passed = 256;
    for (std::uint32_t lane = 1; lane < node.count; ++lane) {
        const unsigned split = node.splits[lane];
        const bool right = (split < passed) & code[node.splits[lane]];
        found = right ? lane : found;
        passed = right ? 256 : std::min(passed, split);
    }
    return found;
}

/// Whether `box` can stay in a node whatever its code: it does not widen it, and is only a few sizes from its place.
bool fits_nearby(const Box& bounds, const Box& box) {
    return contains(bounds, box) && max_component(bounds.size()) <= 12 * max_component(box.size());
}

} // namespace

Box DynamicTree::Node::bounds() const {
    // In halves, which compilers vectorise and which keeps the chains short.
    const auto reduce = [](const std::array<double, width>& side, auto pick) {
        std::array<double, 2> pair{};
        for (std::size_t i = 0; i < 2; ++i) pair[i] = pick(pick(side[i], side[i + 2]), pick(side[i + 4], side[i + 6]));
        return pick(pair[0], pair[1]);
    };
    Box all;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        all.lower[axis] = reduce(sides[axis], [](double a, double b) { return a < b ? a : b; });
        all.upper[axis] = reduce(sides[axis + 3], [](double a, double b) { return a > b ? a : b; });
    }
    return all;
}

std::uint8_t DynamicTree::Node::height() const {
    std::uint8_t most = 0;
    for (const std::uint8_t below : heights) most = std::max(most, below);
    return static_cast<std::uint8_t>(most + 1);
}

void DynamicTree::FloatNode::set(const Node& node, const Box& bounds) {
    children = node.children;
    const double size = node.count > 0 ? max_component(bounds.size()) : 0;
    if (!(size > 1e-15 && size < 1e15)) {
        *this = {{}, -1, children, {}};
        return;
    }
    center = bounds.center();
    range = 0x1p12 * size;
    // A test rounds the origin, its distance to a side, the direction's reciprocal and the product: four roundings of
    // at most `range + size`. Twice that also covers the sides' own, and the ray's share of `RaySpace::margin`.
    const double margin = 8 * float_roundoff * range;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double middle = center[axis];
        for (std::size_t lane = 0; lane < width; ++lane) {
            sides[axis][lane] = static_cast<float>(node.sides[axis][lane] - middle - margin);
            sides[axis + 3][lane] = static_cast<float>(node.sides[axis + 3][lane] - middle + margin);
        }
    }
}

DynamicTree::DynamicTree() { clear_nodes(); }

void DynamicTree::clear_nodes() {
    nodes_ = {};
    reserve_nodes(1);
    root_ = new_node({});
    refit(root_);
}

void DynamicTree::reserve_nodes(std::size_t count) {
    float_nodes_.reserve(count);
    nodes_.reserve(count);
}

void DynamicTree::reserve(std::uint32_t items, std::size_t count) {
    items_.reserve(items);
    // Scattered boxes need about a node for every four. The rest is for a batch of moves that changes that.
    reserve_nodes(std::max(nodes_.taken() + nodes_per_insertion, count / 10 * 3));
}

Ref DynamicTree::new_node(std::span<const Entry> entries) {
    const Ref ref = nodes_.take();
    nodes_[ref].parent = ref;
    fill(ref, entries);
    return ref;
}

void DynamicTree::fill(Ref ref, std::span<const Entry> entries) {
    PICKRAY_ASSERT(entries.size() <= width);
    Node& node = nodes_[ref];
    node.count = static_cast<std::uint32_t>(entries.size());
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
        adopt(ref, lane, entries[lane]);
        node.splits[lane] = entries[lane].split;
    }
    for (std::uint32_t lane = node.count; lane < width; ++lane) Entry{}.store(node, lane);
}

void DynamicTree::adopt(Ref ref, std::uint32_t lane, const Entry& entry) {
    entry.store(nodes_[ref], lane);
    (entry.ref & leaf_bit ? items_[entry.ref & ~leaf_bit].parent : nodes_[entry.ref].parent) = ref;
}

/// Ends every change to a node: brings its float copy up to date, and gives what its parent must hold of it.
DynamicTree::Entry DynamicTree::finish(Ref ref) {
    const Node& node = nodes_[ref];
    const Box bounds = node.bounds();
    float_nodes_[ref].set(node, bounds);
    return {bounds, ref, 0, node.height()};
}

/// Finishes `ref`, and its ancestors for as long as they change.
void DynamicTree::refit(Ref ref) {
    for (;; ref = nodes_[ref].parent) {
        const Entry entry = finish(ref);
        if (ref == root_) return;
        Node& parent = nodes_[nodes_[ref].parent];
        const std::uint32_t lane = lane_of(parent, ref);
        if (entry.box == parent.box(lane) && entry.height == parent.heights[lane]) return;
        entry.store(parent, lane);
    }
}

/// An item whose code agrees with `code` for as long as any does.
std::uint32_t DynamicTree::closest_item(const BoxCode& code) const {
    Ref ref = root_;
    while (!(ref & leaf_bit)) {
        const Node& node = nodes_[ref];
        // An insertion goes on to change the last few of these.
        prefetch_both(ref);
        ref = node.children[lane_for(node, code)];
    }
    return ref & ~leaf_bit;
}

void DynamicTree::insert(std::uint32_t item, const Box& box) {
    PICKRAY_ASSERT(item < leaf_bit && !box.empty() && is_finite(box.size()) && nodes_.spare() >= nodes_per_insertion);
    if (in_bulk_) return hold(item, box);
    // Only boxes nested over dozens of powers of two come near the height that a walk can take. Unplaced codes make a
    // shallow tree of their own beside the root, and so add one level more at most.
    const bool too_high = nodes_[root_].height() + 3U >= max_depth;
    const BoxCode code = items_[item].code = too_high ? BoxCode::unplaced(item) : BoxCode(box, item);
    items_[item].drift = 0;
    Entry leaf{box, leaf_bit | item};
    if (nodes_[root_].count == 0) {
        fill(root_, {&leaf, 1});
        return refit(root_);
    }

    const std::uint32_t closest = closest_item(code);
    leaf.split = first_difference(code, items_[closest].code);

    // The new split goes above all that agree for longer, in the lowest node that holds all of those.
    Ref ref = items_[closest].parent;
    std::uint32_t lane = lane_of(nodes_[ref], leaf_bit | closest);
    while (ref != root_ && first_split(nodes_[ref]) > leaf.split) {
        const Ref parent = nodes_[ref].parent;
        const std::uint32_t above = lane_of(nodes_[parent], ref);
        if (std::max(split_before(nodes_[parent], above), split_before(nodes_[parent], above + 1)) <= leaf.split) break;
        ref = parent;
        lane = above;
    }
    const Node& node = nodes_[ref];
    std::uint32_t first = lane;
    std::uint32_t end = lane + 1;
    while (split_before(node, first) > leaf.split) --first;
    while (split_before(node, end) > leaf.split) ++end;

    if (end - first == 1 && node.height() > 1) {
        // Two leaves among nodes make a node of their own, which adds no height.
        const Entry alone = Entry::at(node, lane);
        const Ref pair = new_node({&alone, 1});
        adopt(ref, lane, finish(pair));
        refit(ref);
        ref = pair;
        first = 0;
        end = 1;
    }
    if (code[leaf.split]) return add_entry(ref, end, leaf);

    // It goes before the others, so it takes the first one's lane, and that one is added after it.
    Entry displaced = Entry::at(nodes_[ref], first);
    displaced.split = leaf.split;
    adopt(ref, first, leaf);
    add_entry(ref, first + 1, displaced);
}

void DynamicTree::add_entry(Ref ref, std::uint32_t lane, const Entry& entry) {
    Node& node = nodes_[ref];
    PICKRAY_ASSERT(lane > 0 && lane <= node.count);
    if (node.count == width) {
        std::array<Entry, width + 1> entries;
        for (std::uint32_t i = 0; i < width; ++i) entries[i < lane ? i : i + 1] = Entry::at(node, i);
        entries[lane] = entry;
        return split(ref, entries);
    }
    for (std::uint32_t i = node.count++; i > lane; --i) {
        Entry::at(node, i - 1).store(node, i);
        node.splits[i] = node.splits[i - 1];
    }
    adopt(ref, lane, entry);
    node.splits[lane] = entry.split;
    refit(ref);
}

/// Replaces the node `ref` with `entries`, which are one too many for it.
void DynamicTree::split(Ref ref, std::span<const Entry> entries) {
    const auto by_split = [](const Entry& a, const Entry& b) { return a.split < b.split; };
    const auto cut = std::min_element(entries.begin() + 1, entries.end(), by_split);
    const auto as_one = [this](std::span<const Entry> side) {
        return side.size() == 1 ? side.front() : finish(new_node(side));
    };
    std::array<Entry, 2> sides{as_one({entries.begin(), cut}), as_one({cut, entries.end()})};
    sides[1].split = cut->split;

    const Ref parent = nodes_[ref].parent;
    if (ref == root_ || nodes_[parent].height() > std::max(sides[0].height, sides[1].height) + 1) {
        fill(ref, sides);
        return refit(ref);
    }
    const std::uint32_t lane = lane_of(nodes_[parent], ref);
    nodes_.give_back(ref);
    adopt(parent, lane, sides[0]);
    add_entry(parent, lane + 1, sides[1]);
}

void DynamicTree::erase(std::uint32_t item) {
    const Ref ref = items_[item].parent;
    remove_entry(ref, lane_of(nodes_[ref], leaf_bit | item));
}

void DynamicTree::remove_entry(Ref ref, std::uint32_t lane) {
    Node& node = nodes_[ref];
    // Its neighbours part at the earlier of the splits on its two sides.
    if (lane + 1 < node.count) node.splits[lane + 1] = std::min(node.splits[lane], node.splits[lane + 1]);
    for (--node.count; lane < node.count; ++lane) {
        Entry::at(node, lane + 1).store(node, lane);
        node.splits[lane] = node.splits[lane + 1];
    }
    Entry{}.store(node, node.count);

    if (ref == root_) {
        if (node.count != 1 || (node.children[0] & leaf_bit)) return refit(ref);
        root_ = node.children[0];
        nodes_[root_].parent = root_;
        nodes_.give_back(ref);
    } else if (node.count == 1) {
        adopt(node.parent, lane_of(nodes_[node.parent], ref), Entry::at(node, 0));
        refit(node.parent);
        nodes_.give_back(ref);
    } else if (!merge_with_sibling(ref)) {
        refit(ref);
    }
}

/// Undoes a split, if the other side of it is one child of the parent and the two now fit a node.
bool DynamicTree::merge_with_sibling(Ref ref) {
    const Ref above = nodes_[ref].parent;
    const Node& parent = nodes_[above];
    const std::uint32_t lane = lane_of(parent, ref);
    const std::uint32_t right = lane == 0 || split_before(parent, lane + 1) > parent.splits[lane] ? lane + 1 : lane;
    if (std::max(split_before(parent, right - 1), split_before(parent, right + 1)) > parent.splits[right]) return false;

    // The lower of the two stays whole, as one child.
    const std::uint32_t other = right == lane ? lane - 1 : right;
    const std::uint8_t height = std::max(nodes_[ref].height(), parent.heights[other]);
    const auto opens = [&](std::uint32_t side) {
        return (side == lane ? nodes_[ref].height() : parent.heights[side]) == height;
    };
    const auto size = [&](std::uint32_t side) { return opens(side) ? nodes_[parent.children[side]].count : 1; };
    if (size(lane) + size(other) > width) return false;

    std::array<Entry, width> entries;
    std::size_t count = 0;
    for (const std::uint32_t side : {right - 1, right}) {
        const std::size_t first = count;
        const Ref child = parent.children[side];
        if (opens(side)) {
            for (std::uint32_t i = 0; i < nodes_[child].count; ++i) entries[count++] = Entry::at(nodes_[child], i);
            nodes_.give_back(child);
        } else {
            entries[count++] = side == lane ? finish(ref) : Entry::at(parent, side);
        }
        entries[first].split = parent.splits[side];
    }
    adopt(above, right - 1, finish(new_node({entries.data(), count})));
    remove_entry(above, right);
    return true;
}

void DynamicTree::move(std::uint32_t item, const Box& box) {
    Item& moved = items_[item];
    Node& node = nodes_[moved.parent];
    const std::uint32_t lane = lane_of(node, leaf_bit | item);
    // What has moved once is given some room, so that its next small moves change nothing here.
    const double room = max_component(box.size()) / 16;
    const Box old = node.box(lane);
    if (contains(old, box) && contains(expanded(box, 3 * room), old)) return;

    const Box roomy = expanded(box, room);
    const Box bounds = node.bounds();
    const double size = max_component(roomy.size());
    // Within a short way of where its code put it, it swells its node too little to be worth a new place.
    const double way =
        moved.drift * size + std::max(max_norm(roomy.lower - old.lower), max_norm(roomy.upper - old.upper));
    if (way < std::min(2 * size, max_component(bounds.size()) / 6)) {
        moved.drift = static_cast<float>(way / size);
    } else if (const BoxCode code(roomy, item);
               first_difference(code, moved.code) > std::max(split_before(node, lane), split_before(node, lane + 1))) {
        moved.code = code;
        moved.drift = 0;
    } else if (!fits_nearby(bounds, roomy) && nodes_.spare() >= nodes_per_insertion) {
        erase(item);
        return insert(item, roomy);
    }
    // Its code may now be out of date, which only speed depends on.
    Entry{roomy, leaf_bit | item}.store(node, lane);
    refit(moved.parent);
}

const BoxCode& DynamicTree::first_code(Ref ref) const {
    while (!(ref & leaf_bit)) ref = nodes_[ref].children[0];
    return items_[ref & ~leaf_bit].code;
}

bool DynamicTree::is_valid(Ref ref) const {
    const Node& node = nodes_[ref];
    if (node.count > width || (ref != root_ && node.count < 2)) return false;
    FloatNode rounded{};
    rounded.set(node, node.bounds());
    if (rounded != float_nodes_[ref]) return false;
    for (std::uint32_t lane = 0; lane < width; ++lane) {
        if (node.box(lane).empty() != (lane >= node.count)) return false;
        if (lane >= node.count) continue;
        const Ref child = node.children[lane];
        const BoxCode& code = first_code(child);
        if (lane > 0 && first_difference(first_code(node.children[lane - 1]), code) != node.splits[lane]) return false;
        if (lane > 0 && !code[node.splits[lane]]) return false;
        if (child & leaf_bit) {
            if (items_[child & ~leaf_bit].parent != ref || node.heights[lane] != 0) return false;
            continue;
        }
        const Node& below = nodes_[child];
        if (below.parent != ref || below.height() != node.heights[lane] || below.bounds() != node.box(lane))
            return false;
        if (!is_valid(child) || first_split(below) <= std::max(split_before(node, lane), split_before(node, lane + 1)))
            return false;
    }
    return true;
}

} // namespace pickray::detail

#include "bvh/dynamic_tree.hpp"

#include <algorithm>

namespace pickray::detail {
namespace {

constexpr std::uint32_t least_children = 3;

/// Stands for the chance that a ray meets a box. Unlike the area, it also ranks flat and thin boxes.
double cost(double girth) { return girth * girth; }

double cost(const Box& box) {
    const Vec3 size = box.size();
    return cost(size.x + size.y + size.z);
}

/// The child that grows least by taking `box`, and of those that do not grow, the smallest.
std::uint32_t best_lane(const DynamicTree::Node& node, const Box& box) {
    std::array<double, width> before{};
    std::array<double, width> after{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double lower = box.lower[axis];
        const double upper = box.upper[axis];
        for (std::size_t lane = 0; lane < width; ++lane) {
            const double low = node.sides[axis][lane];
            const double high = node.sides[axis + 3][lane];
            before[lane] += high - low;
            after[lane] += (high > upper ? high : upper) - (low < lower ? low : lower);
        }
    }
    std::uint32_t best = 0;
    double lowest = infinity;
    for (std::uint32_t lane = 0; lane < width; ++lane) {
        // Not a number in an unused lane, which is then never the lowest.
        const double price = (cost(after[lane]) - cost(before[lane])) + 0x1p-6 * cost(before[lane]);
        best = price < lowest ? lane : best;
        lowest = price < lowest ? price : lowest;
    }
    return best;
}

} // namespace

void DynamicTree::Node::set_box(std::uint32_t lane, const Box& box) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        sides[axis][lane] = box.lower[axis];
        sides[axis + 3][lane] = box.upper[axis];
    }
}

Box DynamicTree::Node::bounds() const {
    Box all;
    for (std::uint32_t lane = 0; lane < width; ++lane) all = merge(all, box(lane));
    return all;
}

DynamicTree::DynamicTree() : root_(new_node(0)) {}

Ref DynamicTree::new_node(std::uint32_t height) {
    const Ref ref = nodes_.take();
    Node& node = nodes_[ref];
    for (std::uint32_t lane = 0; lane < width; ++lane) node.set_box(lane, {});
    node.count = 0;
    node.height = height;
    node.settled_cost = 0;
    return ref;
}

void DynamicTree::append(Ref parent, const Entry& entry) {
    Node& node = nodes_[parent];
    PICKRAY_ASSERT(node.count < width && (node.height == 0) == ((entry.ref & leaf_bit) != 0));
    const std::uint32_t lane = node.count++;
    node.set_box(lane, entry.box);
    node.children[lane] = entry.ref;
    (entry.ref & leaf_bit ? places_[entry.ref & ~leaf_bit] : nodes_[entry.ref].place) = parent * width + lane;
}

void DynamicTree::detach(std::uint32_t place) {
    Node& node = nodes_[place / width];
    PICKRAY_ASSERT(place % width < node.count);
    const std::uint32_t last = node.count - 1;
    if (place % width != last) {
        node.count = place % width;
        append(place / width, {node.box(last), node.children[last]});
    }
    node.count = last;
    node.set_box(last, {});
}

/// Puts `entry` in a node of the given height under `start`, whose own bounds already hold it.
void DynamicTree::add(const Entry& entry, std::uint32_t height, Ref start) {
    Ref ref = start;
    while (nodes_[ref].height > height) {
        Node& node = nodes_[ref];
        const std::uint32_t lane = best_lane(node, entry.box);
        node.set_box(lane, merge(node.box(lane), entry.box));
        ref = node.children[lane];
    }
    if (nodes_[ref].count < width) {
        append(ref, entry);
        nodes_[ref].settled_cost = cost(nodes_[ref].bounds());
    } else {
        split(ref, entry);
    }
}

void DynamicTree::split(Ref full, const Entry& extra) {
    constexpr std::uint32_t total = width + 1;
    Node& node = nodes_[full];
    std::array<Entry, total> entries;
    for (std::uint32_t lane = 0; lane < width; ++lane) entries[lane] = {node.box(lane), node.children[lane]};
    entries[width] = extra;

    // The cheapest cut of the entries in order along any axis.
    std::array<std::uint32_t, total> best_order{};
    std::uint32_t best_size = 0;
    double lowest = infinity;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::array<double, total> centers{};
        for (std::uint32_t i = 0; i < total; ++i) centers[i] = entries[i].box.lower[axis] + entries[i].box.upper[axis];
        std::array<std::uint32_t, total> order{};
        for (std::uint32_t i = 0; i < total; ++i) {
            std::uint32_t rank = 0;
            for (std::uint32_t j = 0; j < i; ++j) rank += centers[j] <= centers[i] ? 1U : 0U;
            for (std::uint32_t j = i + 1; j < total; ++j) rank += centers[j] < centers[i] ? 1U : 0U;
            order[rank] = i;
        }
        std::array<double, total> rest_costs{};
        Box side;
        for (std::uint32_t i = total; i-- > least_children;) {
            side = merge(side, entries[order[i]].box);
            rest_costs[i] = cost(side) * (total - i);
        }
        side = {};
        for (std::uint32_t size = 1; size <= total - least_children; ++size) {
            side = merge(side, entries[order[size - 1]].box);
            const double price = cost(side) * size + rest_costs[size];
            if (size < least_children || price >= lowest) continue;
            lowest = price;
            best_order = order;
            best_size = size;
        }
    }

    PICKRAY_ASSERT(best_size >= least_children && node.height + 2 < max_depth);
    const Ref sibling = new_node(node.height);
    node.count = 0;
    for (std::uint32_t lane = 0; lane < width; ++lane) node.set_box(lane, {});
    for (std::uint32_t i = 0; i < total; ++i) append(i < best_size ? full : sibling, entries[best_order[i]]);

    node.settled_cost = cost(node.bounds());
    nodes_[sibling].settled_cost = cost(nodes_[sibling].bounds());

    if (full == root_) {
        root_ = new_node(node.height + 1);
        append(root_, {node.bounds(), full});
    } else {
        nodes_[node.place / width].set_box(node.place % width, node.bounds());
    }
    add({nodes_[sibling].bounds(), sibling}, node.height + 1, node.place / width);
}

/// Gives the ancestors of `ref` their exact bounds again.
void DynamicTree::tighten(Ref ref) {
    while (ref != root_) {
        const Node& node = nodes_[ref];
        Node& parent = nodes_[node.place / width];
        const Box bounds = node.bounds();
        if (bounds == parent.box(node.place % width)) return;
        parent.set_box(node.place % width, bounds);
        ref = node.place / width;
    }
}

void DynamicTree::remove(std::uint32_t place) {
    detach(place);
    const Ref ref = place / width;
    const Node& node = nodes_[ref];
    if (ref == root_) {
        if (node.count > 1 || node.height == 0) return;
        root_ = node.children[0];
        return nodes_.give_back(ref);
    }
    if (node.count >= least_children) return tighten(ref);

    // The few that are left find new homes, which is also what keeps the tree from decaying as things move.
    std::array<Entry, least_children - 1> orphans;
    PICKRAY_ASSERT(node.count == orphans.size());
    for (std::uint32_t lane = 0; lane < orphans.size(); ++lane) orphans[lane] = {node.box(lane), node.children[lane]};
    const std::uint32_t height = node.height;
    remove(node.place);
    nodes_.give_back(ref);
    for (const Entry& orphan : orphans) add(orphan, height, root_);
}

void DynamicTree::put_in(std::uint32_t item, const Box& box) {
    PICKRAY_ASSERT(item < leaf_bit && !box.empty() && is_finite(box.size()));
    add({box, leaf_bit | item}, 0, root_);
    extent_ = std::max(extent_, max_norm(box));
}

void DynamicTree::take_out(std::uint32_t item) {
    PICKRAY_ASSERT(nodes_[places_[item] / width].children[places_[item] % width] == (leaf_bit | item));
    const bool outermost = max_norm(nodes_[places_[item] / width].box(places_[item] % width)) >= extent_;
    remove(places_[item]);
    if (outermost) extent_ = nodes_[root_].count > 0 ? max_norm(nodes_[root_].bounds()) : 0;
}

void DynamicTree::insert(std::uint32_t item, const Box& box) {
    if (item >= places_.size()) places_.resize(std::size_t{item} + 1);
    // Endless change leaves nodes emptier than adding alone does. Room for that now spares later moves an allocation.
    nodes_.reserve(++item_count_ / 10 * 3);
    put_in(item, box);
}

void DynamicTree::erase(std::uint32_t item) {
    --item_count_;
    take_out(item);
}

void DynamicTree::move(std::uint32_t item, const Box& box) {
    const std::uint32_t place = places_[item];
    Node& node = nodes_[place / width];
    PICKRAY_ASSERT(node.children[place % width] == (leaf_bit | item));
    const Box old = node.box(place % width);
    // What has moved once is given some room, so that its next small moves change nothing here.
    const double room = max_component(box.size()) / 16;
    if (contains(old, box) && contains(expanded(box, 3 * room), old)) return;

    // It stays with its siblings until that has made their bounds much worse than they were chosen to be.
    const Box roomy = expanded(box, room);
    if (std::max(max_norm(old), max_norm(roomy)) < extent_ &&
        cost(merge(node.bounds(), roomy)) <= 1.5 * node.settled_cost) {
        node.set_box(place % width, roomy);
        return tighten(place / width);
    }
    take_out(item);
    put_in(item, roomy);
}

void DynamicTree::prefetch_node(std::uint32_t item) const { prefetch_all(nodes_[places_[item] / width]); }

void DynamicTree::prefetch_parent(std::uint32_t item) const {
    if (const Ref ref = places_[item] / width; ref != root_) prefetch_all(nodes_[nodes_[ref].place / width]);
}

bool DynamicTree::is_valid() const { return is_valid(root_); }

bool DynamicTree::is_valid(Ref ref) const {
    const Node& node = nodes_[ref];
    if (node.count > width || (ref != root_ && node.count < least_children)) return false;
    for (std::uint32_t lane = 0; lane < width; ++lane) {
        if (node.box(lane).empty() != (lane >= node.count)) return false;
        if (lane >= node.count) continue;
        const Ref child = node.children[lane];
        if (max_norm(node.box(lane)) > extent_ || (node.height == 0) != ((child & leaf_bit) != 0)) return false;
        if (node.height == 0) {
            if (places_[child & ~leaf_bit] != ref * width + lane) return false;
            continue;
        }
        const Node& below = nodes_[child];
        if (below.place != ref * width + lane || below.height + 1 != node.height) return false;
        if (below.bounds() != node.box(lane) || !is_valid(child)) return false;
    }
    return true;
}

std::size_t DynamicTree::memory_usage() const {
    return nodes_.memory_usage() + places_.capacity() * sizeof(std::uint32_t);
}

} // namespace pickray::detail

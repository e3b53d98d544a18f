#include "bvh/editable_bvh.hpp"

#include "bvh/kernels.hpp"
#include "bvh/partition.hpp"

#include <algorithm>
#include <numeric>

namespace pickray::detail {
namespace {

/// Unlike an area, it also tells the order of points on a line.
double squared_size(const FloatBox& box) {
    const double side = longest_side(box).first();
    return side * side;
}

FloatBox box_in(const Node& node, std::size_t lane) {
    const auto corner = [&](std::size_t x) {
        return F4::of(node.sides[x][lane], node.sides[x + 1][lane], node.sides[x + 2][lane], 0);
    };
    return {corner(0), corner(3)};
}

FloatBox bounds_of_lanes(const Node& node) {
    const auto least = [&](std::size_t axis) {
        const F8 all = F8::load(node.sides[axis].data());
        const F4 v = min(all.low, all.high);
        return min(min(v, v.broadcast<1>()), min(v.broadcast<2>(), v.broadcast<3>())).first();
    };
    const auto most = [&](std::size_t axis) {
        const F8 all = F8::load(node.sides[axis + 3].data());
        const F4 v = max(all.low, all.high);
        return max(max(v, v.broadcast<1>()), max(v.broadcast<2>(), v.broadcast<3>())).first();
    };
    return {F4::of(least(0), least(1), least(2), 0), F4::of(most(0), most(1), most(2), 0)};
}

/// Calls `action(slot, child)` for each lane in use.
void for_each_slot(const Tree& tree, const auto& action) {
    for (std::uint32_t index = 0; index < tree.nodes.size(); ++index) {
        const Node& node = tree.nodes[index];
        for (std::uint32_t lane = 0; lane < width && node.children[lane] != 0; ++lane) {
            action(index * width + lane, node.children[lane]);
        }
    }
}

EditableBvh::Linked with_links(Tree tree) {
    const std::size_t count = tree.nodes.size();
    EditableBvh::Linked linked{std::move(tree), std::vector<std::uint32_t>(count), std::vector<std::uint8_t>(count)};
    for_each_slot(linked.tree, [&](std::uint32_t slot, Ref child) {
        if (!(child & leaf_bit)) linked.parents[child] = slot;
    });
    return linked;
}

/// Marks the slot's node if that changes it, and gives by how much its squared size has changed.
PICKRAY_INLINE double set_slot(EditableBvh::Linked& linked, std::uint32_t slot, const FloatBox& box) {
    Node& node = linked.tree.nodes[slot / width];
    const FloatBox before = box_in(node, slot % width);
    const unsigned same = less_equal(max(box.lower, before.lower), min(box.lower, before.lower)) &
                          less_equal(max(box.upper, before.upper), min(box.upper, before.upper));
    node.set_box(slot % width, box);
    linked.marks[slot / width] |= static_cast<std::uint8_t>(~same & 7);
    return std::abs(squared_size(box) - squared_size(before));
}

/// Passes the bounds of marked nodes up, and gives the root's.
FloatBox refit_marked(EditableBvh::Linked& linked, double& changed) {
    std::uint8_t* const marks = linked.marks.data();
    for (std::size_t index = linked.marks.size() - 1; index > 0; --index) {
        while (index > 8 && read_unaligned<std::uint64_t>(reinterpret_cast<const std::byte*>(marks + index - 7)) == 0)
            index -= 8;
        if (marks[index] == 0) continue;
        marks[index] = 0;
        changed += set_slot(linked, linked.parents[index], bounds_of_lanes(linked.tree.nodes[index]));
    }
    marks[0] = 0;
    return bounds_of_lanes(linked.tree.nodes[0]);
}

} // namespace

EditableBvh::EditableBvh(const Geometry& geometry, std::vector<Float3> positions, std::uint32_t cluster_count)
    : positions_(std::move(positions)), geometry_(geometry.over(positions_)), places_(geometry.primitive_count),
      clusters_(cluster_count), top_slots_(cluster_count), wear_(cluster_count),
      credit_(geometry.primitive_count / cluster_count) {
    PICKRAY_ASSERT(geometry.primitive_count > 0 && positions_.size() == geometry.vertex_count);
    list_users();
    if (cluster_count == 1) {
        std::vector<std::uint32_t> ids(geometry_.primitive_count);
        std::iota(ids.begin(), ids.end(), 0U);
        replace(0, make_cluster(ids));
    } else {
        const Partition partition(geometry_, cluster_count);
        top_ = with_links(build_top(partition.cluster_bounds()));
        for_each_slot(top_.tree, [&](std::uint32_t slot, Ref child) {
            if (child & leaf_bit) top_slots_[leaf_place(child)] = slot;
        });
        for (std::uint32_t index = 0; index < cluster_count; ++index) {
            replace(index, make_cluster(partition.ids_of(index)));
        }
    }
    bounds_ = bounds_of_lanes((cluster_count == 1 ? cluster(0) : top()).nodes[0]);
    built_overlap_ = overlap();
}

void EditableBvh::list_users() {
    // Segments and points repeat their last corner.
    const auto for_each_corner = [view = geometry_](const auto& action) {
        view.with_index_type([&](auto index) {
            for (std::uint32_t id = 0; id < view.primitive_count; ++id) {
                const auto [a, b, c] = view.corners_as<decltype(index)>(id);
                action(a, id);
                if (b != a) action(b, id);
                if (c != b) action(c, id);
            }
        });
    };
    // Each list is filled from its end, which so becomes its start.
    user_starts_.resize(positions_.size() + 1);
    std::uint32_t* const starts = user_starts_.data();
    for_each_corner([starts](std::uint32_t vertex, std::uint32_t) { ++starts[vertex]; });
    std::partial_sum(user_starts_.begin(), user_starts_.end(), user_starts_.begin());
    users_.resize(user_starts_.back());
    std::uint32_t* const users = users_.data();
    for_each_corner([starts, users](std::uint32_t vertex, std::uint32_t id) { users[--starts[vertex]] = id; });
}

EditableBvh::Linked EditableBvh::make_cluster(std::span<const std::uint32_t> ids) const {
    std::vector<FloatBox> boxes(ids.size());
    geometry_.boxes(ids, boxes.data());
    Tree tree = build_morton(boxes, ids);
    tree.geometry = &geometry_;
    return with_links(std::move(tree));
}

void EditableBvh::replace(std::uint32_t index, Linked&& cluster) {
    clusters_[index] = std::move(cluster);
    const Tree& tree = clusters_[index].tree;
    double built = 0;
    for_each_slot(tree, [&](std::uint32_t slot, Ref child) {
        built += squared_size(box_in(tree.nodes[slot / width], slot % width));
        if (!(child & leaf_bit)) return;
        for (const std::uint32_t id : tree.ids_of(child)) places_[id] = {index, slot};
    });
    wear_[index] = {built, 0};
}

// Scattered vertices miss the cache at every step. Short passes keep many of those misses under way at once.
EditableBvh::Reach EditableBvh::reach_of(std::span<const std::uint32_t> vertices) {
    Reach reach;
    std::size_t corners = 0;
    for (const std::uint32_t vertex : vertices) {
        corners += primitives_at(vertex).size();
        prefetch(primitives_at(vertex).data());
    }
    reach.leaves.resize(corners);
    reach.clusters.reserve(std::min(corners, clusters_.size()));
    std::vector<bool> is_listed(clusters_.size());

    for (const std::uint32_t vertex : vertices) {
        for (const std::uint32_t id : primitives_at(vertex)) prefetch(&places_[id]);
    }
    auto next = reach.leaves.begin();
    for (const std::uint32_t vertex : vertices) {
        for (const std::uint32_t id : primitives_at(vertex)) *next++ = places_[id];
    }
    std::size_t kept = 0;
    for (const Place place : reach.leaves) {
        std::uint8_t& lanes = clusters_[place.cluster].marks[place.slot / width];
        reach.leaves[kept] = place;
        kept += (lanes >> place.slot % width & 1U) ^ 1U;
        lanes = static_cast<std::uint8_t>(lanes | 1U << place.slot % width);
    }
    reach.leaves.resize(kept);
    for (const Place place : reach.leaves) {
        clusters_[place.cluster].marks[place.slot / width] = 0;
        if (!is_listed[place.cluster]) reach.clusters.push_back(place.cluster);
        is_listed[place.cluster] = true;
    }
    return reach;
}

void EditableBvh::refit_leaves(std::span<const Place> leaves) {
    constexpr std::size_t batch = 32;
    std::array<std::span<const std::uint32_t>, batch> members;
    std::array<std::uint32_t, batch * width> ids;
    std::array<FloatBox, batch * width> boxes;
    for (std::size_t first = 0; first < leaves.size(); first += batch) {
        const std::span<const Place> places = leaves.subspan(first, std::min(batch, leaves.size() - first));
        for (const Place place : places) {
            prefetch_all(cluster(place.cluster).nodes[place.slot / width]);
            prefetch(&clusters_[place.cluster].parents[place.slot / width]);
        }
        for (std::size_t i = 0; i < places.size(); ++i) {
            const Tree& tree = cluster(places[i].cluster);
            const Ref leaf = tree.nodes[places[i].slot / width].children[places[i].slot % width];
            members[i] = tree.ids_of(leaf);
            prefetch_ids(tree, leaf);
        }
        std::size_t count = 0;
        for (std::size_t i = 0; i < places.size(); ++i) {
            for (std::size_t lane = 0; lane < width; ++lane) {
                const std::uint32_t id = ids[count + lane] = members[i][std::min(lane, members[i].size() - 1)];
                if (geometry_.index_size > 0) prefetch(geometry_.indices + id * geometry_.primitive_stride);
            }
            count += members[i].size();
        }
        for (std::size_t i = 0; i < count; i += 2) prefetch(geometry_.position(geometry_.corners(ids[i])[0]));
        for (const Place place : places) {
            const Linked& linked = clusters_[place.cluster];
            prefetch_all(linked.tree.nodes[linked.parents[place.slot / width] / width]);
        }
        geometry_.boxes({ids.data(), count}, boxes.data());
        const FloatBox* next = boxes.data();
        for (std::size_t i = 0; i < places.size(); ++i) {
            FloatBox box;
            for (std::size_t lane = 0; lane < width; ++lane) box.grow(next[std::min(lane, members[i].size() - 1)]);
            next += members[i].size();
            wear_[places[i].cluster].changed += set_slot(clusters_[places[i].cluster], places[i].slot, box);
        }
    }
}

void EditableBvh::move(std::span<const std::uint32_t> vertices, std::span<const Float3> positions, const Reach& reach) {
    PICKRAY_ASSERT(vertices.size() == positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) positions_[vertices[i]] = positions[i];
    refit_leaves(reach.leaves);
    for (const std::uint32_t index : reach.clusters) {
        const FloatBox box = refit_marked(clusters_[index], wear_[index].changed);
        if (cluster_count() > 1) set_slot(top_, top_slots_[index], box);
    }
    double changed = 0;
    bounds_ = refit_marked(cluster_count() > 1 ? top_ : clusters_[0], changed);

    // Savings are capped, so that no call spends much more than it has earned.
    const std::size_t refitted = reach.leaves.size() * width;
    credit_ = std::min<std::size_t>(credit_, 2 * geometry_.primitive_count / cluster_count()) + refitted;
    unchecked_ += refitted;
}

std::vector<std::uint32_t> EditableBvh::take_worn_clusters() {
    std::vector<std::uint32_t> worn;
    const std::size_t usual_size = geometry_.primitive_count / cluster_count();
    if (credit_ < usual_size) return worn;
    for (std::uint32_t index = 0; index < wear_.size(); ++index) {
        if (wear_[index].changed > wear_[index].built / 2) worn.push_back(index);
    }
    const auto paid =
        static_cast<std::ptrdiff_t>(std::min(worn.size(), credit_ / std::max<std::size_t>(usual_size, 1)));
    std::partial_sort(worn.begin(), worn.begin() + paid, worn.end(),
                      [this](std::uint32_t a, std::uint32_t b) { return wear_[a].changed > wear_[b].changed; });
    worn.erase(worn.begin() + paid, worn.end());
    credit_ -= worn.size() * usual_size;
    return worn;
}

EditableBvh::Overlap EditableBvh::overlap() const {
    double sum = 0;
    for (const Linked& each : clusters_) {
        if (!each.tree.nodes.empty()) sum += squared_size(bounds_of_lanes(each.tree.nodes[0]));
    }
    return {sum, sum > 0 ? sum / squared_size(bounds_) : 0};
}

bool EditableBvh::take_is_tangled() {
    if (cluster_count() == 1 || unchecked_ < geometry_.primitive_count / 2) return false;
    unchecked_ = 0;
    // One far-off vertex hides any overlap from the relative measure, and shrinking hides it from the absolute one.
    const Overlap now = overlap();
    return now.absolute > 3 * built_overlap_.absolute || now.relative > 3 * built_overlap_.relative;
}

std::size_t EditableBvh::memory_usage() const {
    const auto held_by = [](const Linked& linked) {
        return linked.tree.memory_usage() - sizeof(Tree) + bytes_of(linked.parents) + bytes_of(linked.marks);
    };
    std::size_t bytes = bytes_of(positions_) + bytes_of(user_starts_) + bytes_of(users_) + bytes_of(places_) +
                        bytes_of(clusters_) + held_by(top_) + bytes_of(top_slots_) + bytes_of(wear_);
    for (const Linked& each : clusters_) bytes += held_by(each);
    return bytes;
}

} // namespace pickray::detail

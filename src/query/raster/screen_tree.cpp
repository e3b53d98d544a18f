#include "query/raster/screen_tree.hpp"

#include "query/raster/styled.hpp"
#include "query/ray/occlusion.hpp"

namespace pickray::detail {
namespace {

/// The kernel's bound on its rounding has room for that of the box.
void set_rounded_box(Node& node, std::size_t lane, Vec3 lower, Vec3 upper) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        node.sides[axis][lane] = static_cast<float>(lower[axis]);
        node.sides[axis + 3][lane] = static_cast<float>(upper[axis]);
    }
}

Box box_in(const Node& node, unsigned lane) {
    return {{node.sides[0][lane], node.sides[1][lane], node.sides[2][lane]},
            {node.sides[3][lane], node.sides[4][lane], node.sides[5][lane]}};
}

/// The third axis is the least depth.
void grow(FloatBox& all, const ScreenBoxes& boxes) {
    if (boxes.lanes == 0) return;
    for (unsigned lane = 0; lane < width; ++lane) {
        const unsigned used = lane_or_first(boxes.lanes, lane);
        all.grow({F4::of(boxes.lower[0][used], boxes.lower[1][used], boxes.nearest[used], 0),
                  F4::of(boxes.upper[0][used], boxes.upper[1][used], 0, 0)});
    }
}

} // namespace

void ScreenNode::prefetch_children(unsigned lanes) const {
    if (tree->is_top()) return;
    unsigned leaves = 0;
    while (lanes != 0) {
        const unsigned lane = take_lane(lanes);
        const Ref child = refs[lane];
        leaves |= unsigned{(child & leaf_bit) != 0} << lane;
        child& leaf_bit ? prefetch_indices(*tree, child) : prefetch_all(tree->nodes[child]);
    }
    while (leaves != 0) prefetch_positions(*tree, refs[take_lane(leaves)]);
}

void ScreenTree::reset(const Tile& tile) {
    tile_ = &tile;
    rewind({});
    roots_.clear();
    const RegionQuery& region = tile.query.region;
    region.filter.for_each_tree([&](const ObjectTree& objects) {
        if (!region.cap_planes.empty() && !objects.kind().is_wide)
            roots_.push_back(add_scene_node(objects, objects.boxes().root(), false, true));
        roots_.push_back(add_scene_node(objects, objects.boxes().root(), false, false));
        return true;
    });
}

void ScreenTree::rewind(const Mark& mark) {
    nodes_.shrink_to(mark.nodes);
    setups_.shrink_to(mark.setups);
    objects_.shrink_to(mark.objects);
    while (clusters_.size() > mark.clusters) clusters_.pop_back();
}

void ScreenTree::tighten(ScreenNode& node) {
    ScreenBoxes& boxes = node.boxes;
    for (unsigned lanes = node.opened & boxes.lanes; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        const ScreenChild& child = node.children[lane];
        FloatBox all;
        if (child.node) {
            tighten(*child.node);
            grow(all, child.node->boxes);
        }
        for (std::uint32_t number = child.first_setup; number < child.end_setup; ++number)
            grow(all, setups_[number].triangles.bounds);
        if (all.empty()) boxes.lanes ^= 1U << lane;
        const Float3 lower = point_of(all.lower);
        const Float3 upper = point_of(all.upper);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            boxes.lower[axis][lane] = std::max(boxes.lower[axis][lane], lower[axis]);
            boxes.upper[axis][lane] = std::min(boxes.upper[axis][lane], upper[axis]);
        }
        boxes.nearest[lane] = std::max(boxes.nearest[lane], lower[2]);
    }
}

ScreenChild ScreenTree::open_surfaces(const ScreenNode& node, unsigned lane) {
    const std::uint32_t first = setups_.size();
    const FilterStage& filter = tile_->query.region.filter;
    if (node.holds_leaf(lane)) {
        const Object& object = *node.object->owner->object;
        if (object.is_styled && filter.half_width(object) > 0) {
            set_up_strokes(*tile_, node.object->view, node.leaf(lane), setups_);
            return {nullptr, first, setups_.size()};
        }
        set_up_leaf(*tile_, node.object->view, node.leaf(lane), node.boxes, lane, setups_);
        if (object.is_styled && Depth::of(object.style, 0) != Depth{0, 0}) {
            for (std::uint32_t number = first; number < setups_.size(); ++number)
                leave_depth_open(*tile_, object, setups_[number]);
        }
        return {nullptr, first, setups_.size()};
    }
    if (!node.holds_object(lane)) return {open_node(node, lane), 0, 0};
    RasterObject* const owner = tile_->query.object_at(node.scene_leaf(lane));
    if (!owner) return {};
    const Object& object = *owner->object;
    if (object.topology() != Topology::triangles && filter.half_width(object) == 0) return {};
    if (object.bvh() && !node.holds_caps) return {open_node(node, lane), 0, 0};
    set_up_unknown({owner, nullptr, 0, 0}, 0, node.boxes, lane, setups_,
                   node.holds_caps ? LeafSetup::Kind::cap : LeafSetup::Kind::surfaces);
    return {nullptr, first, setups_.size()};
}

ScreenNode* ScreenTree::open_node(const ScreenNode& node, unsigned lane) {
    const Ref ref = node.refs[lane];
    const bool uncut = (node.boxes.uncut >> lane & 1) != 0;
    if (!node.object) {
        return ref & leaf_bit ? add_object(*tile_->query.object_at(node.scene_leaf(lane)), uncut)
                              : add_scene_node(*node.objects, ref, uncut, node.holds_caps);
    }
    PICKRAY_ASSERT(!node.holds_leaf(lane));
    const Box bounds = box_in(*node.source, lane);
    return ref & leaf_bit
               ? add_mesh_node(*node.object, cluster(*node.object->owner->object, leaf_place(ref)), 0, bounds, uncut)
               : add_mesh_node(*node.object, *node.tree, ref, bounds, uncut);
}

void ScreenTree::find_cuts(const Affine& to_world, double extent, bool uncut, std::vector<BoundedPlaneF>& cuts) const {
    cuts.clear();
    if (uncut) return;
    for (const Plane& plane : tile_->cuts())
        cuts.push_back(at_unit_size(BoundedPlane::of(plane, to_world, extent), extent));
}

/// Its boxes are in double, so they are taken to a unit cube first.
ScreenNode* ScreenTree::add_scene_node(const ObjectTree& objects, Ref ref, bool uncut, bool holds_caps) {
    const RegionQuery& region = tile_->query.region;
    const DynamicTree::Node& source = objects.boxes().node(ref);
    const double spread = region.filter.spread_of(objects);
    std::array<Box, width> boxes;
    Box all = source.count == 0 ? Box{{}, {}} : Box{};
    for (std::uint32_t lane = 0; lane < source.count; ++lane) {
        boxes[lane] = spread > 0 ? region.filter.frame().grown(source.box(lane), spread) : source.box(lane);
        all = merge(all, boxes[lane]);
    }
    const Vec3 center = all.center();
    const double size = std::max(max_norm(all.size()), 1e-100);
    Node rounded = Node::unused();
    for (std::uint32_t lane = 0; lane < source.count; ++lane)
        set_rounded_box(rounded, lane, (boxes[lane].lower - center) * (1 / size),
                        (boxes[lane].upper - center) * (1 / size));

    const Affine to_world{{{{size, 0, 0}, {0, size, 0}, {0, 0, size}}}, center};
    find_cuts(to_world, 1, uncut || holds_caps, scene_cuts_);
    // Only a cap's own plane can remove the face that makes it.
    if (holds_caps && region.cap_planes.size() == 1)
        scene_cuts_.push_back(at_unit_size(BoundedPlane::of(*region.cap_planes.front(), to_world, 1), 1));
    ScreenNode& node = nodes_.push();
    tile_->kernels().project_boxes(tile_->grid, tile_->view_of(to_world, 1).projection, scene_cuts_, rounded,
                                   node.boxes);
    // A cap lies on its plane, which may be any way in front of the box.
    if (holds_caps) node.boxes.nearest.fill(-depth_limit);
    if (objects.kind().is_styled) bring_forward(*tile_, tile_->query.shift_of(objects), node.boxes);
    node.refs = source.children.data();
    node.objects = &objects;
    node.holds_caps = holds_caps;
    node.object = nullptr;
    node.opened = 0;
    return &node;
}

ScreenNode* ScreenTree::add_object(RasterObject& owner, bool uncut) {
    const Object& placed = *owner.object;
    const Tree* const root = placed.bvh()->cluster_count() == 1 ? &cluster(placed, 0) : tile_->query.root_of(owner);
    if (!root) return nullptr;
    return add_mesh_node(add_view(owner, placed.extent(), uncut), *root, 0, placed.shape->traits.bounds, uncut);
}

const ObjectView& ScreenTree::add_view(RasterObject& owner, double extent, bool uncut) {
    ObjectView& object = objects_.push();
    object.owner = &owner;
    object.extent = std::max(extent, 1e-30);
    object.view = tile_->view_of(owner.object->to_world, object.extent);
    find_cuts(owner.object->to_world, object.extent, uncut, object.cuts);
    return object;
}

ScreenNode* ScreenTree::add_mesh_node(const ObjectView& parent, const Tree& tree, Ref ref, const Box& bounds,
                                      bool uncut) {
    // A view's rounding grows with its extent, so one far-off vertex must not coarsen the rest of its mesh.
    const double extent = max_norm(bounds);
    const ObjectView& object = extent < 0x1p-12 * parent.extent ? add_view(*parent.owner, extent, uncut) : parent;
    ScreenNode& node = nodes_.push();
    node.source = &tree.nodes[ref];
    const std::span<const BoundedPlaneF> cuts = std::span(object.cuts).first(uncut ? 0 : object.cuts.size());
    const Object& placed = *object.owner->object;
    placed.is_styled
        ? project_styled_boxes(*tile_, placed, object.view.projection, cuts, *node.source, node.boxes)
        : tile_->kernels().project_boxes(tile_->grid, object.view.projection, cuts, *node.source, node.boxes);
    node.refs = node.source->children.data();
    node.object = &object;
    node.tree = &tree;
    node.position_error = tile_->query.has_samples ? PositionError::most(placed, bounds) : 0;
    node.opened = 0;
    return &node;
}

const Tree& ScreenTree::cluster(const Object& object, std::uint32_t index) {
    // It may have to be built.
    tile_->query.region.cancellation.poll(object.shape->traits.primitive_count / object.bvh()->cluster_count() / 32);
    std::optional<Tree> tree = object.shape->transient_cluster(index);
    return tree ? clusters_.emplace_back(std::move(*tree)) : object.bvh()->cluster(index);
}

} // namespace pickray::detail

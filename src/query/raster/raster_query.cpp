#include "query/raster/raster_query.hpp"

namespace pickray::detail {
namespace {

/// Learns where a traversal begins, and goes no further.
struct RootFinder {
    RegionTest& region;
    const Object& object;
    const Tree* root = nullptr;

    [[nodiscard]] ConvexVolume volume() const {
        region.query().cancellation.poll(object.shape->traits.primitive_count / width);
        region.set_object(object);
        return region.volume_within(region.around());
    }

    unsigned test(const Tree& tree, const Node& /*node*/, float* /*keys*/) {
        PICKRAY_ASSERT(!root && (!tree.is_top() || &tree == &object.bvh()->top()));
        root = &tree;
        return 0;
    }

    static bool visit(const Tree& /*tree*/, Ref /*leaf*/) { return true; }
    static float limit() { return 0; }
};

} // namespace

RasterQuery::RasterQuery(const RegionQuery& given, const SelectOptions& asked)
    : region(given), options(asked), lists(asked.primitives || lists_elements(asked)),
      has_samples(!asked.pixels_only || asked.vertices || asked.edges), depth_scale(given.screen, given.pixel),
      wide_outline(given.area, given.screen.viewport, given.pixel), test_(given) {}

RasterObject* RasterQuery::object_at(Ref leaf) {
    const std::size_t slot = leaf & ~leaf_bit;
    if (slot / page_size >= pages_.size()) pages_.resize(slot / page_size + 1);
    std::unique_ptr<Page>& page = pages_[slot / page_size];
    if (!page) page = std::make_unique<Page>();
    std::uint32_t& entry = (*page)[slot % page_size];
    if (entry == 0) entry = add(region.filter.scene().object_at(leaf));
    return entry == left_out ? nullptr : &objects_[entry - 1];
}

std::uint32_t RasterQuery::add(const Object& stored) {
    region.cancellation.poll();
    // Alpha takes nothing from a cap.
    if (stored.is_empty() || !region.filter.is_drawn(stored) ||
        (FilterStage::is_faded(stored) && region.cap_planes.empty()))
        return left_out;
    const Object* const placed = region.filter.placed(stored);
    if (!placed) return left_out;
    const Object& object = *placed;
    if (object.bvh()) instruction_set_ = &object.bvh()->instruction_set();
    objects_.push_back({&object, nothing_selected(object, options), {}});
    const bool is_occluder = objects_.back().is_occluder = region.filter.is_occluder(object);
    if (!is_occluder && object.bvh() &&
        ((options.vertices && object.topology() != Topology::points) ||
         (options.edges && object.topology() == Topology::triangles)))
        objects_.back().elements = std::make_unique<ShownElements>(object.bvh()->geometry());
    if (options.enclosed && !lists_elements(options)) {
        test_.set_object(object);
        enclosed_.push_back(is_occluder ? nothing_selected(object, options) : select_in_object(test_, options));
        objects_.back().selected.mark_all_but(enclosed_.back());
    }
    return static_cast<std::uint32_t>(objects_.size());
}

bool RasterQuery::samples_primitives(const Object& object) const {
    if (options.pixels_only) return false;
    return !lists_elements(options) || options.primitives || options.faces ||
           (options.vertices && object.topology() == Topology::points) ||
           (options.edges && object.topology() == Topology::lines);
}

const Tree* RasterQuery::root_of(RasterObject& owner) {
    if (owner.root) return *owner.root;
    RootFinder finder{test_, *owner.object};
    traversal_.run(*owner.object->bvh(), finder, Demand::all);
    return owner.root.emplace(finder.root);
}

std::optional<ShearedRay> RasterQuery::ray_at(Vec2 cursor) const {
    const Ray ray = region.camera.ray_at(cursor);
    const std::optional<Vec3> along = unit_direction(ray);
    if (!along) return std::nullopt;
    return std::optional<ShearedRay>(std::in_place, ray, *along);
}

std::vector<Selected> RasterQuery::take_selection() {
    std::vector<Selected> selection;
    for (std::size_t index = 0; index < objects_.size() && !region.cancellation.poll(); ++index) {
        RasterObject& owner = objects_[index];
        if (owner.is_occluder) continue;
        if (!lists_elements(options)) {
            if (options.enclosed) owner.selected.keep_common(enclosed_[index]);
            report(*owner.object, owner.selected, selection);
        } else if (owner.selected.any() || (owner.elements && owner.elements->primitives.any())) {
            test_.set_object(*owner.object);
            report_shown(test_, options, owner.selected, owner.elements.get(), selection);
        }
    }
    return selection;
}

} // namespace pickray::detail

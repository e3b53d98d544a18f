#include "query/region/region_elements.hpp"

namespace pickray::detail {
namespace {

/// The kernels find what is enclosed, so only the elements along the outline and the cuts are tested one by one.
class SeeThroughElements final : public RegionElements {
public:
    explicit SeeThroughElements(RegionTest& region)
        : RegionElements(region), bvh_(region.object().bvh()), clip_planes_(region.clip_planes()),
          enclosed_(bvh_ ? select_in_object(region, {.enclosed = true, .primitives = true})
                         : SelectedPrimitives(0, false)) {}

    bool holds(std::uint32_t primitive) override {
        return enclosed_.has(primitive) &&
               (clip_planes_.empty() || is_within(bvh_->primitive(primitive).as_double(), clip_planes_));
    }

private:
    const ClusterBvh* bvh_;
    std::span<const Plane> clip_planes_;
    SelectedPrimitives enclosed_;
};

} // namespace

void select_elements(RegionTest& region, const SelectOptions& options, std::vector<Selected>& selection) {
    const Object& object = region.object();
    const SelectedPrimitives touched =
        select_in_object(region, {.enclosed = options.enclosed && !object.bvh(), .primitives = true});
    if (!touched.any()) return;
    SeeThroughElements test(region);
    report_elements(object, options, touched.list(), test, region.query().cancellation, selection);
}

} // namespace pickray::detail

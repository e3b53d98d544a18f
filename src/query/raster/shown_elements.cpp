#include "query/raster/shown_elements.hpp"

#include <iterator>

namespace pickray::detail {
namespace {

class VisibleElements final : public RegionElements {
public:
    VisibleElements(RegionTest& region, const SelectedPrimitives& shown, const ShownElements* elements)
        : RegionElements(region), object_(region.object()), shown_(shown), elements_(elements) {}

    Parts shown_parts(std::uint32_t primitive) override {
        const bool whole = shown_.has(primitive);
        // A point is its own vertex, and a line its own edge.
        Parts parts{whole, unsigned{whole && object_.topology() == Topology::points},
                    unsigned{whole && object_.topology() == Topology::lines}};
        if (!elements_) return parts;
        const Corners vertices = object_.bvh()->geometry().corners(primitive);
        for (std::uint32_t k = 0; k < 3; ++k) {
            parts.corners |= unsigned{elements_->vertices.has(vertices[k])} << k;
            parts.sides |= unsigned{elements_->sides.has(3 * primitive + k)} << k;
        }
        return parts;
    }

private:
    const Object& object_;
    const SelectedPrimitives& shown_;
    const ShownElements* elements_;
};

} // namespace

void report_shown(RegionTest& region, const SelectOptions& options, const SelectedPrimitives& shown,
                  const ShownElements* elements, std::vector<Selected>& selection) {
    const Object& object = region.object();
    if (!object.bvh() && options.enclosed && !select_in_object(region, options).any()) return;
    std::vector<std::uint32_t> touched = shown.list();
    if (elements && !options.pixels_only) {
        const std::vector<std::uint32_t> others = elements->primitives.list();
        std::vector<std::uint32_t> all;
        std::set_union(touched.begin(), touched.end(), others.begin(), others.end(), std::back_inserter(all));
        touched = std::move(all);
    }
    VisibleElements test(region, shown, elements);
    report_elements(object, options, touched, test, region.query().cancellation, selection);
}

} // namespace pickray::detail

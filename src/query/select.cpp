#include "query/filter/broad_phase.hpp"
#include "query/raster/rasterize.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

std::vector<Selected> select_see_through(const RegionQuery& query, const SelectOptions& options) {
    std::vector<Selected> selection;
    RegionTest test(query);
    for_each_candidate(query.filter, query.around, [&](const Object& object) {
        if (query.cancellation.poll()) return;
        test.set_object(object);
        report(object, select_in_object(test, options), selection);
    });
    return selection;
}

} // namespace
} // namespace pickray::detail

namespace pickray {

std::vector<Selected> Scene::select(const Camera& camera, const Region& region, const SelectOptions& options,
                                    const Filter& filter) const {
    using namespace detail;
    const auto is_valid = [](const Plane& plane) { return is_finite(plane); };
    if (!data_ || !is_size(options.bias)) return {};
    const FilterStage stage(*data_, filter);
    if (!std::all_of(stage.clip_planes().begin(), stage.clip_planes().end(), is_valid)) return {};
    Cancellation cancellation(filter.should_cancel);
    const RegionQuery query(camera, region.outline(), stage, cancellation);
    if (query.area.bounds().empty()) return {};
    std::vector<Selected> selection =
        (options.visible_only || options.pixels_only ? select_visible : select_see_through)(query, options);
    if (cancellation.is_cancelled()) return {};
    std::sort(selection.begin(), selection.end(),
              [](const Selected& a, const Selected& b) { return a.object < b.object; });
    return selection;
}

} // namespace pickray

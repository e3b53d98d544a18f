#include "common/select.hpp"

#include "common/view.hpp"

#include <algorithm>
#include <unordered_set>

namespace pickray::app {
namespace {

using PartSet = std::unordered_set<std::uint64_t>;

Filter only(const PartSet& parts, Filter filter) {
    filter.accept_object = [&parts, also = filter.accept_object](ObjectId id, std::uint64_t user_data) {
        return parts.contains(user_data) && (!also || also(id, user_data));
    };
    return filter;
}

/// Those of the `parts` that the clip planes leave something of: what a view of the whole scene touches.
Result<std::vector<Selected>> left_by_clipping(const Scene& scene, const Filter& parts) {
    const Result<View> view = resolve_view({}, scene.bounds());
    if (!view) return view.error();
    const Result<Camera> overview = make_camera(*view);
    if (!overview) return overview.error();
    const Region everything = *Region::box({0, 0}, {view->size.width, view->size.height});
    return scene.select(*overview, everything, {}, parts);
}

/// Drops the objects of which some part, chosen or not, lies outside `region`.
Result<> drop_those_that_stick_out(const Stage& stage, const Camera& camera, const Region& region, const Filter& filter,
                                   std::vector<Selected>& chosen) {
    PartSet doubtful;
    for (const Selected& one : chosen) {
        const Stage::Parts parts = stage.parts_with(one.user_data);
        for (std::uint64_t part = parts.first; part < parts.end; ++part) {
            if (part != one.user_data) doubtful.insert(part);
        }
    }
    if (doubtful.empty()) return {};
    const std::vector<Selected> inside = stage.scene.select(camera, region, {.enclosed = true}, only(doubtful, filter));
    for (const Selected& part : inside) doubtful.erase(part.user_data);

    const Result<std::vector<Selected>> outside = left_by_clipping(stage.scene, only(doubtful, filter));
    if (!outside) return outside.error();
    PartSet dropped;
    for (const Selected& part : *outside) dropped.insert(stage.parts_with(part.user_data).first);
    std::erase_if(chosen, [&](const Selected& one) { return dropped.contains(stage.parts_with(one.user_data).first); });
    return {};
}

} // namespace

Result<std::vector<Selected>> select_objects(const Stage& stage, const Camera& camera, const Region& region,
                                             const SelectOptions& options, const Filter& filter) {
    std::vector<Selected> chosen = stage.scene.select(camera, region, options, filter);
    std::sort(chosen.begin(), chosen.end(),
              [](const Selected& a, const Selected& b) { return a.user_data < b.user_data; });
    if (options.primitives) return chosen;

    const auto same_object = [&](const Selected& a, const Selected& b) {
        return stage.parts_with(a.user_data).first == stage.parts_with(b.user_data).first;
    };
    chosen.erase(std::unique(chosen.begin(), chosen.end(), same_object), chosen.end());
    if (options.enclosed) {
        if (const Result<> dropped = drop_those_that_stick_out(stage, camera, region, filter, chosen); !dropped)
            return dropped.error();
    }
    return chosen;
}

} // namespace pickray::app

#include "query/filter/broad_phase.hpp"
#include "query/raster/rasterize.hpp"
#include "query/region/region_elements.hpp"

#include <pickray/scene.hpp>

#include <utility>

namespace pickray::detail {
namespace {

std::vector<Selected> select_see_through(const RegionQuery& query, const SelectOptions& options) {
    std::vector<Selected> selection;
    RegionTest test(query);
    const auto select = [&](const Object& object) {
        if (query.cancellation.poll()) return;
        test.set_object(object);
        if (lists_elements(options)) return select_elements(test, options, selection);
        report(object, select_in_object(test, options), selection);
    };
    if (query.cap_planes.empty()) {
        for_each_candidate(query.filter, query.around, select);
        return selection;
    }
    // An open mesh can have a cap though the planes leave nothing of it.
    query.any_object_in(query.surroundings, [&](Ref leaf) {
        const Object& stored = query.filter.scene().object_at(leaf);
        if (stored.is_empty() || !query.filter.passes(stored)) return false;
        if (const Object* const object = query.filter.placed(stored)) select(*object);
        return false;
    });
    return selection;
}

/// Entries are large, so their ids are sorted, and then each is moved once.
void sort_short_list(std::span<Selected> selection) {
    if (selection.size() < 2) return;
    std::vector<std::pair<std::uint64_t, std::size_t>> sources(selection.size());
    for (std::size_t index = 0; index < selection.size(); ++index)
        sources[index] = {selection[index].object.value, index};
    std::sort(sources.begin(), sources.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t first = 0; first < selection.size(); ++first) {
        if (sources[first].second == first) continue;
        Selected displaced = std::move(selection[first]);
        std::size_t place = first;
        for (; sources[place].second != first; place = std::exchange(sources[place].second, place))
            selection[place] = std::move(selection[sources[place].second]);
        selection[place] = std::move(displaced);
        sources[place].second = place;
    }
}

/// A long list is split into short ones first, so that no step of it is long.
void sort_by_object(std::span<Selected> selection, Cancellation& cancellation) {
    if (cancellation.poll(selection.size() / 4)) return;
    if (selection.size() <= 4096) return sort_short_list(selection);
    std::array<ObjectId, 31> spread;
    for (std::size_t k = 0; k < spread.size(); ++k) spread[k] = selection[selection.size() / spread.size() * k].object;
    std::sort(spread.begin(), spread.end());
    std::size_t lower = 0;
    for (std::size_t index = 0; index < selection.size(); ++index) {
        if (index % 16 == 0 && cancellation.poll()) return;
        if (selection[index].object < spread[spread.size() / 2]) std::swap(selection[index], selection[lower++]);
    }
    sort_by_object(selection.first(lower), cancellation);
    sort_by_object(selection.subspan(lower), cancellation);
}

} // namespace
} // namespace pickray::detail

namespace pickray {

std::vector<Selected> Scene::select(const Camera& camera, const Region& region, const SelectOptions& options,
                                    const Filter& filter) const {
    using namespace detail;
    if (!data_ || !is_size(options.bias)) return {};
    const FilterStage stage(*data_, filter, camera);
    if (stage.explain_bad_plane()) return {};
    Cancellation cancellation(filter.should_cancel);
    const RegionQuery query(camera, region, stage, cancellation);
    if (query.area.bounds().empty()) return {};
    std::vector<Selected> selection =
        (options.visible_only || options.pixels_only ? select_visible : select_see_through)(query, options);
    sort_by_object(selection, cancellation);
    if (cancellation.is_cancelled()) return {};
    return selection;
}

} // namespace pickray

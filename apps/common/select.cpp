#include "common/select.hpp"

#include <algorithm>
#include <functional>
#include <limits>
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

/// Asks the scene what lies in some region or ball.
using Query = std::function<std::vector<Selected>(const SelectOptions&, const Filter&)>;

/// Drops the objects of which the clip planes leave some part, chosen or not, that is not enclosed.
void drop_those_that_stick_out(const Stage& stage, const Query& query, const Filter& filter,
                               std::vector<Selected>& chosen) {
    PartSet doubtful;
    for (const Selected& one : chosen) {
        const Stage::Parts parts = stage.parts_with(one.user_data);
        for (std::uint64_t part = parts.first; part < parts.end; ++part) {
            if (part != one.user_data) doubtful.insert(part);
        }
    }
    if (doubtful.empty()) return;
    const std::vector<Selected> inside = query({.enclosed = true}, only(doubtful, filter));
    for (const Selected& part : inside) doubtful.erase(part.user_data);

    const Sphere everywhere{{}, std::numeric_limits<double>::infinity()};
    const std::vector<Selected> outside = stage.scene.overlap(everywhere, {}, only(doubtful, filter));
    PartSet dropped;
    for (const Selected& part : outside) dropped.insert(stage.parts_with(part.user_data).first);
    std::erase_if(chosen, [&](const Selected& one) { return dropped.contains(stage.parts_with(one.user_data).first); });
}

std::vector<Selected> whole_objects(const Stage& stage, const Query& query, const SelectOptions& options,
                                    const Filter& filter) {
    std::vector<Selected> chosen = query(options, filter);
    std::sort(chosen.begin(), chosen.end(),
              [](const Selected& a, const Selected& b) { return a.user_data < b.user_data; });
    if (asks_for_lists(options)) return chosen;

    const auto same_object = [&](const Selected& a, const Selected& b) {
        return stage.parts_with(a.user_data).first == stage.parts_with(b.user_data).first;
    };
    chosen.erase(std::unique(chosen.begin(), chosen.end(), same_object), chosen.end());
    if (options.enclosed) drop_those_that_stick_out(stage, query, filter, chosen);
    return chosen;
}

} // namespace

Result<std::vector<Selected>> select_objects(const Stage& stage, const Camera& camera, const Region& region,
                                             const SelectOptions& options, const Filter& filter) {
    const auto in_region = [&](const SelectOptions& how, const Filter& among) {
        return stage.scene.select(camera, region, how, among);
    };
    return whole_objects(stage, in_region, options, filter);
}

std::vector<Selected> overlap_objects(const Stage& stage, const Sphere& ball, const SelectOptions& options,
                                      const Filter& filter) {
    const auto in_ball = [&](const SelectOptions& how, const Filter& among) {
        return stage.scene.overlap(ball, how, among);
    };
    return whole_objects(stage, in_ball, options, filter);
}

} // namespace pickray::app

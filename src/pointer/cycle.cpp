#include <pickray/pointer.hpp>

#include "pointer/options.hpp"

#include <algorithm>
#include <unordered_set>

namespace pickray {

Result<ClickCycle> ClickCycle::create(const PointerOptions& options) {
    if (Result<> valid = detail::check_options(options); !valid) return valid.error();
    ClickCycle cycle;
    cycle.options_ = options;
    return cycle;
}

std::optional<Hit> ClickCycle::next(Vec2 cursor, std::span<const Hit> hits) {
    std::vector<ObjectId> objects;
    std::unordered_set<ObjectId> seen;
    for (const Hit& hit : hits) {
        if (seen.insert(hit.object).second) objects.push_back(hit.object);
    }

    if (objects == objects_ && detail::same_spot(cursor, spot_, options_)) {
        ++index_;
    } else {
        objects_ = std::move(objects);
        spot_ = cursor;
        index_ = 0;
    }
    if (objects_.empty()) return std::nullopt;
    const ObjectId chosen = objects_[index_ % objects_.size()];
    return *std::find_if(hits.begin(), hits.end(), [chosen](const Hit& hit) { return hit.object == chosen; });
}

void ClickCycle::reset() { objects_.clear(); }

} // namespace pickray

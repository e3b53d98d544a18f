// All that this folder asks of a scene: whether it still holds an object.

#include <pickray/pointer.hpp>
#include <pickray/scene.hpp>
#include <pickray/selection.hpp>

namespace pickray {

std::vector<PointerEvent> PointerTracker::drop_removed(const Scene& scene) {
    std::vector<ObjectId> removed;
    const auto check = [&](const std::optional<Hit>& hit) {
        if (hit && !scene.contains(hit->object)) removed.push_back(hit->object);
    };
    for (const auto& [id, pointer] : pointers_) {
        for (const auto& [button, held] : pointer.held) check(held.hit);
        check(pointer.hit);
    }

    std::vector<PointerEvent> events;
    for (const ObjectId object : removed) {
        const std::vector<PointerEvent> more = drop(object);
        events.insert(events.end(), more.begin(), more.end());
    }
    return events;
}

SelectionChange SelectionSet::drop_removed(const Scene& scene) {
    std::vector<Selected> removed;
    for (const auto& [object, item] : held_) {
        if (!scene.contains(object)) removed.push_back({object, 0, {}});
    }
    return removed.empty() ? SelectionChange{} : apply(SelectMode::subtract, removed);
}

} // namespace pickray

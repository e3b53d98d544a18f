#include "common/bounds_picker.hpp"

#include <algorithm>

namespace pickray::app {

BoundsPicker::BoundsPicker(const Stage& stage) {
    for (std::uint64_t first = 0; first < stage.size();) {
        const std::uint64_t end = stage.parts_with(first).end;
        Box box;
        for (std::uint64_t part = first; part < end; ++part) {
            const ObjectId id = stage.id(part);
            const Result<ObjectDesc> desc = stage.scene.describe(id);
            if (desc && desc->visible) box = merge(box, *stage.scene.bounds(id, Fit::tight));
        }
        if (!box.empty())
            entries_.push_back({box, stage.id(first), first, stage.scene.describe(stage.id(first))->layers});
        first = end;
    }
}

std::optional<Hit> BoundsPicker::pick(const Camera& camera, Vec2 cursor, std::uint64_t layers) const {
    const std::vector<Hit> hits = pick_all(camera, cursor, layers);
    if (hits.empty()) return std::nullopt;
    return hits.front();
}

std::vector<Hit> BoundsPicker::pick_all(const Camera& camera, Vec2 cursor, std::uint64_t layers) const {
    std::vector<Hit> hits;
    if (!camera.contains(cursor)) return hits;
    const Ray ray = camera.ray_at(cursor);
    for (const Entry& entry : entries_) {
        if ((entry.layers & layers) == 0) continue;
        const std::optional<SolidHit> met = intersect(ray, entry.box);
        if (!met) continue;
        hits.push_back({.object = entry.object,
                        .user_data = entry.user_data,
                        .distance = met->distance,
                        .position = met->position,
                        .normal = met->normal,
                        .front_face = met->entry >= 0});
    }
    std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
        return std::pair(a.distance, a.user_data) < std::pair(b.distance, b.user_data);
    });
    return hits;
}

} // namespace pickray::app

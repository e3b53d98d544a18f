#include "common/explain.hpp"

#include <limits>
#include <tuple>

namespace pickray::app {
namespace {

/// The library knows an object that is not selectable only as one on another layer.
Explanation explain_part(const Stage& stage, const Camera& camera, Vec2 cursor, std::uint64_t part,
                         const Filter& filter, double wire_radius) {
    const Scene& scene = stage.scene;
    const bool thin = wire_radius > 0 && stage.object(part).geometry->topology != Topology::triangles;
    Explanation why = *(thin ? scene.explain_within(camera, cursor, stage.id(part), {wire_radius}, filter)
                             : scene.explain(camera, cursor, stage.id(part), filter));
    if (why.reason == Reason::hidden) why.message = "The file hides the object at this moment.";
    if (why.reason != Reason::wrong_layer) return why;
    why.message = (scene.describe(stage.id(part))->layers & layer::locked) != 0
                      ? "A scene file or a flag locks the object: it is drawn and hides things, but is not picked."
                      : "The file marks the object as not selectable: it is drawn, but picks pass through it.";
    why.hit = scene.pick(camera, cursor,
                         {.clip_planes = filter.clip_planes,
                          .accept_object = [part](ObjectId, std::uint64_t other) { return other == part; },
                          .caps = filter.caps});
    return why;
}

/// Lower is nearer to being picked: picked, then only hidden behind something, then under the cursor but rejected,
/// then beside the cursor.
auto rank(const Explanation& why) {
    constexpr double unknown = std::numeric_limits<double>::infinity();
    const bool beside = why.reason == Reason::missed || why.reason == Reason::needs_radius;
    return std::tuple(why.reason != Reason::picked, !why.occluder, beside || !why.hit,
                      why.pixel_distance.value_or(unknown), why.hit ? why.hit->distance : unknown);
}

} // namespace

PartExplanation explain_parts(const Stage& stage, const Camera& camera, Vec2 cursor,
                              std::span<const std::uint64_t> parts, const Filter& filter, double wire_radius) {
    PartExplanation best;
    for (const std::uint64_t part : parts) {
        Explanation why = explain_part(stage, camera, cursor, part, filter, wire_radius);
        if (part == parts.front() || rank(why) < rank(best.explanation)) best = {part, std::move(why)};
    }
    // The library knows objects by number alone.
    if (const std::optional<Hit>& occluder = best.explanation.occluder) {
        const bool is_blocked = best.explanation.reason == Reason::blocked;
        best.explanation.message =
            std::string("The object is behind ") + (occluder->kind == HitKind::cap ? "the cap of '" : "'") +
            stage.object(occluder->user_data).name + (is_blocked ? "', which is an occluder." : "'.");
    }
    return best;
}

} // namespace pickray::app

#include "cli/queries.hpp"

#include "common/quoting.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace pickray::cli {
namespace {

Error unknown_name(const app::Stage& stage, const std::string& flag, const std::string& name) {
    const std::vector<std::string> names = stage.names().objects;
    return app::wrong_command(flag + " " + app::in_quotes(name) + ": no object has that name" +
                              (names.empty() ? "" : "; the scene has " + app::first_few_in_quotes(names)));
}

/// The library knows an object that is not selectable only as one on another layer.
Explanation explain_part(const Sight& sight, Vec2 cursor, std::uint64_t part) {
    const Scene& scene = sight.stage.scene;
    Explanation why = *scene.explain(sight.camera, cursor, sight.stage.id(part), sight.filter);
    if (why.reason == Reason::hidden) why.message = "The file hides the object at this moment.";
    if (why.reason != Reason::wrong_layer) return why;
    why.message = (scene.describe(sight.stage.id(part))->layers & app::layer::locked) != 0
                      ? "A scene file or a flag locks the object: it is drawn and hides things, but is not picked."
                      : "The file marks the object as not selectable: it is drawn, but picks pass through it.";
    why.hit = scene.pick(sight.camera, cursor,
                         {.clip_planes = sight.filter.clip_planes,
                          .accept_object = [part](ObjectId, std::uint64_t other) { return other == part; },
                          .caps = sight.filter.caps});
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

Result<std::vector<std::uint64_t>> find_parts(const app::Stage& stage, const Subject& subject,
                                              const std::string& flag) {
    std::vector<std::uint64_t> parts;
    for (std::uint64_t part = 0; part < stage.size(); ++part) {
        if (stage.object(part).name == subject.name) parts.push_back(part);
    }
    if (parts.empty()) return unknown_name(stage, flag, subject.name);

    const auto narrow = [&](const std::string& what, std::optional<std::uint64_t> wanted,
                            std::uint32_t io::Object::*number) -> Result<> {
        if (wanted) std::erase_if(parts, [&](std::uint64_t part) { return stage.object(part).*number != *wanted; });
        if (!parts.empty()) return {};
        return app::wrong_command("--" + what + " " + std::to_string(wanted.value_or(0)) + ": no object named " +
                                  app::in_quotes(subject.name) + " is that " + what);
    };
    if (const Result<> found = narrow("node", subject.node, &io::Object::node); !found) return found.error();
    if (const Result<> found = narrow("instance", subject.instance, &io::Object::instance); !found)
        return found.error();
    return parts;
}

Verdict explain(const Sight& sight, Vec2 cursor, const std::vector<std::uint64_t>& parts) {
    const app::Stage& stage = sight.stage;
    Verdict verdict;
    for (const std::uint64_t part : parts) {
        Explanation why = explain_part(sight, cursor, part);
        if (part == parts.front() || rank(why) < rank(verdict.explanation)) {
            verdict.user_data = part;
            verdict.explanation = std::move(why);
        }
        if (stage.parts_with(part).first == part) ++verdict.matches;
    }
    // The library knows objects by number alone.
    if (const std::optional<Hit>& occluder = verdict.explanation.occluder) {
        const bool is_blocked = verdict.explanation.reason == Reason::blocked;
        verdict.explanation.message =
            std::string("The object is behind ") + (occluder->kind == HitKind::cap ? "the cap of '" : "'") +
            stage.object(occluder->user_data).name + (is_blocked ? "', which is an occluder." : "'.");
    }
    return verdict;
}

} // namespace pickray::cli

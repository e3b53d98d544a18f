#include "cli/queries.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace pickray::cli {
namespace {

Error unknown_name(const app::Stage& stage, const std::string& name) {
    constexpr std::size_t most = 12;
    std::vector<std::string_view> names;
    for (std::uint64_t part = 0; part < stage.size() && names.size() <= most; ++part) {
        const std::string& other = stage.object(part).name;
        if (std::find(names.begin(), names.end(), other) == names.end()) names.emplace_back(other);
    }
    std::string message = "--object '" + name + "': no object has that name";
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
        message.append(i == 0 ? "; the scene has '" : ", '").append(names[i]).append("'");
    }
    if (names.size() > most) message += " and more, which `pickray info` lists";
    return app::wrong_command(message);
}

/// Lower is nearer to being picked: picked, then only hidden behind something, then under the cursor but rejected,
/// then beside the cursor.
auto rank(const Explanation& why) {
    constexpr double unknown = std::numeric_limits<double>::infinity();
    const bool beside = why.reason == Reason::missed || why.reason == Reason::needs_radius;
    return std::tuple(why.reason != Reason::picked, why.reason != Reason::occluded, beside || !why.hit,
                      why.pixel_distance.value_or(unknown), why.hit ? why.hit->distance : unknown);
}

} // namespace

Result<std::vector<std::uint64_t>> find_parts(const app::Stage& stage, const Subject& subject) {
    std::vector<std::uint64_t> parts;
    for (std::uint64_t part = 0; part < stage.size(); ++part) {
        if (stage.object(part).name == subject.name) parts.push_back(part);
    }
    if (parts.empty()) return unknown_name(stage, subject.name);

    const auto narrow = [&](const std::string& what, std::optional<std::uint64_t> wanted,
                            std::uint32_t io::Object::*number) -> Result<> {
        if (wanted) std::erase_if(parts, [&](std::uint64_t part) { return stage.object(part).*number != *wanted; });
        if (!parts.empty()) return {};
        return app::wrong_command("--" + what + " " + std::to_string(wanted.value_or(0)) + ": no object named '" +
                                  subject.name + "' is that " + what);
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
        Explanation why = *stage.scene.explain(sight.camera, cursor, stage.id(part), sight.filter);
        if (part == parts.front() || rank(why) < rank(verdict.explanation)) {
            verdict.user_data = part;
            verdict.explanation = std::move(why);
        }
        if (stage.parts_with(part).first == part) ++verdict.matches;
    }
    // The library knows objects by number alone.
    if (const std::optional<Hit>& occluder = verdict.explanation.occluder) {
        verdict.explanation.message = "The object is behind '" + stage.object(occluder->user_data).name + "'.";
    }
    return verdict;
}

} // namespace pickray::cli

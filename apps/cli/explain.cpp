#include "cli/queries.hpp"

#include "common/explain.hpp"
#include "common/quoting.hpp"

#include <algorithm>

namespace pickray::cli {
namespace {

Error unknown_name(const app::Stage& stage, const std::string& flag, const std::string& name) {
    const std::vector<std::string> names = stage.names().objects;
    return app::wrong_command(flag + " " + app::in_quotes(name) + ": no object has that name" +
                              (names.empty() ? "" : "; the scene has " + app::first_few_in_quotes(names)));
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
    app::PartExplanation best = app::explain_parts(stage, sight.camera, cursor, parts, sight.filter);
    Verdict verdict;
    verdict.user_data = best.user_data;
    verdict.explanation = std::move(best.explanation);
    for (const std::uint64_t part : parts) {
        if (stage.parts_with(part).first == part) ++verdict.matches;
    }
    return verdict;
}

} // namespace pickray::cli

#pragma once

#include "cli/queries.hpp"
#include "common/stage.hpp"

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace pickray::cli {

/// What hits were found on. One on a bounding box has no part or primitive.
enum class Target { geometry, boxes };

/// Words each answer, as whole lines that are safe for a terminal.
class Report {
public:
    virtual ~Report() = default;

    [[nodiscard]] virtual std::string summary(const Summary& summary) const = 0;
    [[nodiscard]] virtual std::string hits(Vec2 cursor, std::span<const Hit> hits, Target target) const = 0;
    [[nodiscard]] virtual std::string closest(Vec3 point, const std::optional<Hit>& hit) const = 0;
    [[nodiscard]] virtual std::string selection(std::span<const Selected> selected,
                                                const SelectOptions& asked) const = 0;
    [[nodiscard]] virtual std::string verdict(Vec2 cursor, const Verdict& verdict) const = 0;
};

/// `stage` must outlive the report.
[[nodiscard]] std::unique_ptr<Report> text_report(const app::Stage& stage);
[[nodiscard]] std::unique_ptr<Report> json_report(const app::Stage& stage);

/// The only layer that a query of the command line leaves out is that of what is not selectable.
[[nodiscard]] inline const char* name_of(Reason reason) {
    return reason == Reason::wrong_layer ? "not_selectable" : to_string(reason);
}

} // namespace pickray::cli

#include "ui/hit_details.hpp"

#include "ui/widgets.hpp"

#include <algorithm>
#include <cstdio>

namespace pickray::viewer {
namespace {

std::string format_duration(double seconds) {
    std::array<char, 32> digits{};
    const bool brief = seconds < 1e-3;
    std::snprintf(digits.data(), digits.size(), brief ? "%.1f µs" : "%.1f ms", seconds * (brief ? 1e6 : 1e3));
    return digits.data();
}

void draw_primitive(const World& world, const Probe& probe) {
    if (!probe.hit || probe.on_box) return labelled("Triangle", probe.hit ? "none: a box was hit" : "");
    const io::Part& part = *world.pieces()[probe.hit->user_data].part;
    const std::uint32_t primitive = probe.hit->primitive;
    const std::string face = part.faces.empty() ? "" : " of face " + std::to_string(part.face(primitive));
    constexpr std::array kinds{"Triangle", "Segment", "Point"};
    labelled(kinds[static_cast<std::size_t>(part.topology)], std::to_string(primitive) + face);
}

// A scene without such names has no row for them. One with them always has, so that nothing moves with the cursor.
void draw_names(const app::Stage& stage, const Probe& probe, Fonts& fonts) {
    const auto has = [&](std::vector<std::string> io::Names::*list) {
        return std::any_of(stage.models.begin(), stage.models.end(),
                           [&](const app::StagedModel& staged) { return !(staged.model.names().*list).empty(); });
    };
    const Hit* hit = probe.hit && !probe.on_box ? &*probe.hit : nullptr;
    if (has(&io::Names::materials)) labelled("Material", hit ? fonts.show(stage.material_at(*hit)) : "");
    if (has(&io::Names::joints)) labelled("Joint", hit ? fonts.show(stage.joint_at(*hit)) : "");
}

} // namespace

void draw_hit_details(const Session& session, Fonts& fonts) {
    const Document& document = session.document;
    std::optional<Probe> shown = document.hover;
    if (!shown && document.last_click) shown = document.last_click->probe;
    const Probe probe = shown.value_or(Probe{});
    const std::optional<Hit>& hit = probe.hit;

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ImGui::GetStyle().ItemSpacing.y / 2});
    labelled("Object", hit ? fonts.show(document.world.stage().object(hit->user_data).name) : "none");
    draw_primitive(document.world, probe);
    draw_names(document.world.stage(), probe, fonts);
    labelled("Position", hit ? format_vector(hit->position) : "");
    labelled("Normal", hit && hit->normal != Vec3{} ? format_vector(hit->normal) : "");
    labelled("Distance", hit ? format_number(length(hit->position - probe.origin)) : "");
    ImGui::PopStyleVar();
    labelled("Pick time", shown ? format_duration(probe.seconds) : "");
}

} // namespace pickray::viewer

#include "ui/tools.hpp"

#include "core/actions.hpp"
#include "ui/widgets.hpp"

namespace pickray::viewer {
namespace {

void draw_gizmo_choices(Session& session) {
    GizmoChoices& choices = session.options.gizmo;
    if (const auto mode = segments("mode", {"Move", "Rotate", "Scale"}, index_of(choices.mode))) {
        set_gizmo_mode(session, static_cast<GizmoMode>(*mode));
    }
    if (const auto choice = switches("how", {"Local", "Origin", "Steps", "Snap"},
                                     {choices.local, choices.at_origin, choices.steps, choices.snap},
                                     {"The object's own axes, and not the world's. (Q)",
                                      "The gizmo is at the object's origin, and not in its middle.",
                                      "In the steps that the View page sets. Holding Ctrl does the opposite.",
                                      "A move goes to the vertex, edge or surface under the cursor. (N)"})) {
        bool& on = *std::array{&choices.local, &choices.at_origin, &choices.steps, &choices.snap}[*choice];
        on = !on;
    }
}

void draw_region_choices(Options& options) {
    if (const auto choice = switches(
            "region", {"X-ray", "Enclosed"}, {options.xray, options.enclosed},
            {"A box, lasso or brush also takes what is hidden. (X)", "It takes only what is wholly inside. (E)"})) {
        bool& on = *choice == 0 ? options.xray : options.enclosed;
        on = !on;
    }
    ImGui::BeginDisabled(options.tool != Tool::brush);
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderScalar("##radius", ImGuiDataType_Double, &options.brush_radius, &least_brush_radius,
                        &most_brush_radius, "Brush %.0f px",
                        ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    ImGui::EndDisabled();
}

} // namespace

void draw_tools(Session& session) {
    Options& options = session.options;
    const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {spacing.x, spacing.y / 2});
    if (const auto tool = segments("tool", {"Pointer", "Box", "Lasso", "Brush", "Measure"}, index_of(options.tool))) {
        set_tool(session, static_cast<Tool>(*tool));
    }
    if (const auto grain = segments("grain", {"Objects", "Faces", "Edges", "Vertices"}, index_of(options.grain))) {
        set_grain(session, static_cast<Grain>(*grain));
    }
    if (const auto method = segments("method", {"Exact", "Classic boxes"}, index_of(options.classic))) {
        set_classic(session, *method == 1);
    }
    ImGui::Spacing();
    // Each has two rows, so that nothing below moves with the tool.
    if (options.tool == Tool::pointer || options.tool == Tool::measure) {
        ImGui::BeginDisabled(options.tool != Tool::pointer || options.grain != Grain::objects);
        draw_gizmo_choices(session);
        ImGui::EndDisabled();
    } else {
        draw_region_choices(options);
    }
    ImGui::Spacing();
    ImGui::PopStyleVar();
}

void draw_playback(Session& session, Fonts& fonts) {
    Playback& playback = session.document.playback;
    const std::size_t count = playback.clips().size();
    if (count == 0) return;
    const Playback::Clip& clip = playback.clips()[playback.current()];
    if (ImGui::Button(playback.playing() ? "Pause###play" : "Play###play", {3.8F * ImGui::GetFontSize(), 0})) {
        playback.set_playing(!playback.playing());
    }
    if (!is_narrow()) ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    double time = playback.time();
    if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &clip.start, &clip.end, "%.2f s")) {
        playback.set_playing(false);
        session.check(playback.seek(session.document.world, time));
    }
    if (count == 1) return;
    const std::string place = std::to_string(playback.current() + 1) + "/" + std::to_string(count) + "  ";
    if (const auto next = stepper(playback.current(), count, place + fonts.show(clip.name))) {
        session.check(playback.choose(session.document.world, *next));
    }
}

} // namespace pickray::viewer

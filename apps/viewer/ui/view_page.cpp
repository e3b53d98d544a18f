#include "ui/view_page.hpp"

#include "core/actions.hpp"
#include "core/editing.hpp"
#include "core/handles.hpp"
#include "core/pick_command.hpp"
#include "core/scenery.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cstdio>

namespace pickray::viewer {
namespace {

void draw_camera(Session& session) {
    const Navigator& navigator = session.document.navigator;
    if (const auto lens = segments("lens", {"Perspective", "Orthographic"}, navigator.view().ortho_height ? 1 : 0)) {
        set_orthographic(session, *lens == 1);
    }
    if (const auto side = segments("side", {"Front", "Right", "Top"}, 3)) look_from(session, static_cast<Side>(*side));
    if (const auto what = segments("frame", {"Frame selection", "Frame all"}, 2)) {
        (*what == 0 ? frame_selection : frame_all)(session);
    }
    const std::array<Vec3, 2> ups{{{0, 1, 0}, {0, 0, 1}}};
    const auto current_up = static_cast<std::size_t>(std::find(ups.begin(), ups.end(), navigator.up()) - ups.begin());
    if (const auto up = segments("up", {"Y is up", "Z is up"}, current_up)) set_up(session, ups[*up]);
    if (const auto hand = segments("hand", {"Right-handed", "Left-handed"}, navigator.axes().left_handed ? 1 : 0)) {
        set_left_handed(session, *hand == 1);
    }
}

void draw_switches(Session& session) {
    Options& options = session.options;
    std::array<char, 64> grid{};
    std::snprintf(grid.data(), grid.size(), "The small cells are %g across.", grid_step(session));
    toggle("Grid", options.show_grid);
    tooltip(grid.data());
    beside_if_room("Shadows");
    toggle("Shadows", options.show_shade);
    tooltip("With ambient occlusion. Large models turn faster without.");
    toggle("Wireframe", options.show_wireframe);
    beside_if_room("Vertices");
    toggle("Vertices", options.show_vertices);
    toggle("Axes", options.show_compass);
    tooltip("In the top right corner. Click one to look along it.");
    beside_if_room("Boxes, ray");
    toggle("Boxes, ray", options.show_boxes);
    tooltip("The bounding boxes, and the last click's ray.");
}

void draw_section(Session& session) {
    bool on = session.document.section.has_value();
    if (toggle("Section", on)) set_section(session, on);
    beside_if_room("Caps");
    toggle("Caps", session.options.caps);
    tooltip("Where the section cuts a solid, the cut is drawn and picked as a surface.");
    if (!session.document.section) return;
    Section& section = *session.document.section;
    if (const auto choice = segments("axis", {"X", "Y", "Z", "Flip"}, section.axis)) {
        if (*choice < 3) section = Section::facing(section.range, session.document.navigator.forward(), *choice);
        if (*choice == 3) section.keeps_lower = !section.keeps_lower;
        log_section(session);
    }
    ImGui::SetNextItemWidth(-1);
    const std::string shown = format_number(section.position);
    if (ImGui::SliderScalar("##position", ImGuiDataType_Double, &section.position, &section.range.lower[section.axis],
                            &section.range.upper[section.axis], shown.c_str(),
                            ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput)) {
        log_section(session);
    }
}

void draw_steps(Session& session) {
    GizmoChoices& choices = session.options.gizmo;
    const auto field = [](const char* label, double shown, double& kept) {
        const float start = ImGui::GetCursorPosX();
        const float half = ImGui::GetContentRegionAvail().x / 2;
        ImGui::AlignTextToFramePadding();
        text(shortened(label, half), colors::dim);
        ImGui::SameLine(start + half);
        ImGui::PushID(label);
        if (number_field(shown, shown / 100, ImGui::GetContentRegionAvail().x) && shown > 0) kept = shown;
        ImGui::PopID();
    };
    field("Move step", move_step(session), choices.move_step);
    field("Angle step", choices.turn_step, choices.turn_step);
    field("Scale step", choices.scale_step, choices.scale_step);
}

} // namespace

void draw_view_page(Session& session) {
    draw_camera(session);
    draw_switches(session);
    draw_section(session);
    draw_steps(session);
    if (const auto what = switches(
            "more", {"Show all", "Copy as command"}, {},
            {"Ends all hiding and isolating.", "A pickray command that repeats the last click from this view."})) {
        (*what == 0 ? show_all : copy_pick_command)(session);
    }
}

} // namespace pickray::viewer

#include "ui/view_page.hpp"

#include "core/actions.hpp"
#include "core/scenery.hpp"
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
    std::array<char, 40> grid{};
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

} // namespace

void draw_view_page(Session& session) {
    draw_camera(session);
    draw_switches(session);
    draw_section(session);
    if (const auto what = segments("history", {"Undo move", "Redo move"}, 2)) (*what == 0 ? undo : redo)(session);
}

} // namespace pickray::viewer

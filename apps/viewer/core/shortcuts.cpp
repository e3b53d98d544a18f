#include "core/shortcuts.hpp"

#include "core/actions.hpp"
#include "core/editing.hpp"
#include "core/files.hpp"
#include "core/inquiry.hpp"
#include "core/pick_command.hpp"

#include <algorithm>
#include <array>

namespace pickray::viewer {
namespace {

constexpr KeyPressed plain(char character) { return {Key::character, character}; }
constexpr KeyPressed control(char character) { return {Key::character, character, {.control = true}}; }
constexpr KeyPressed control_shift(char character) {
    return {Key::character, character, {.control = true, .shift = true}};
}

void flip(bool& on) { on = !on; }

void step_back(Session& session) {
    if (session.loader.phase() == Loader::Phase::loading) return session.loader.cancel();
    if (session.leaving || session.shows_files()) return session.show(Page::objects);
    if (session.document.inquiry) return session.document.inquiry.reset();
    if (!session.document.measured.empty()) return session.document.measured.clear();
    if (session.options.tool != Tool::pointer) return set_tool(session, Tool::pointer);
    change_selection(session, SelectMode::replace, {});
}

void find(Session& session) {
    session.show(Page::objects);
    session.wants_search = true;
}

void grow_brush(Session& session, double factor) {
    double& radius = session.options.brush_radius;
    radius = std::clamp(radius * factor, least_brush_radius, most_brush_radius);
}

void answer_by_key(Session& session, const KeyPressed& pressed) {
    const bool letter = pressed.key == Key::character;
    if (pressed.key == Key::escape) answer(session, Answer::cancel);
    if (pressed.key == Key::enter || (letter && pressed.character == 'S')) answer(session, Answer::save);
    if (letter && pressed.character == 'D' && !pressed.modifiers.control) answer(session, Answer::discard);
}

// Not by Enter, which has just been pressed to name the file.
void answer_replacing_by_key(Session& session, const KeyPressed& pressed) {
    const bool replace = pressed.key == Key::character && pressed.character == 'R';
    if (replace || pressed.key == Key::escape) answer_replacing(session, replace);
}

constexpr std::array table{
    Shortcut{"V", "Pointer", plain('V'), [](Session& s) { set_tool(s, Tool::pointer); }},
    Shortcut{"B", "Box", plain('B'), [](Session& s) { set_tool(s, Tool::box); }},
    Shortcut{"L", "Lasso", plain('L'), [](Session& s) { set_tool(s, Tool::lasso); }},
    Shortcut{"D", "Brush", plain('D'), [](Session& s) { set_tool(s, Tool::brush); }},
    Shortcut{"5", "A smaller brush", plain('5'), [](Session& s) { grow_brush(s, 0.8); }},
    Shortcut{"6", "A larger brush", plain('6'), [](Session& s) { grow_brush(s, 1.25); }},
    Shortcut{"M", "Measure", plain('M'), [](Session& s) { set_tool(s, Tool::measure); }},
    Shortcut{"1", "Select objects", plain('1'), [](Session& s) { set_grain(s, Grain::objects); }},
    Shortcut{"2", "Select faces", plain('2'), [](Session& s) { set_grain(s, Grain::faces); }},
    Shortcut{"3", "Select edges", plain('3'), [](Session& s) { set_grain(s, Grain::edges); }},
    Shortcut{"4", "Select vertices", plain('4'), [](Session& s) { set_grain(s, Grain::vertices); }},
    Shortcut{"G", "Move", plain('G'), [](Session& s) { set_gizmo_mode(s, GizmoMode::translate); }},
    Shortcut{"R", "Rotate", plain('R'), [](Session& s) { set_gizmo_mode(s, GizmoMode::rotate); }},
    Shortcut{"T", "Scale", plain('T'), [](Session& s) { set_gizmo_mode(s, GizmoMode::scale); }},
    Shortcut{"Q", "World or local axes", plain('Q'), [](Session& s) { flip(s.options.gizmo.local); }},
    Shortcut{"N", "Snap to geometry", plain('N'), [](Session& s) { flip(s.options.gizmo.snap); }},
    Shortcut{"U", "Select the parent", plain('U'), select_parents},
    Shortcut{"I", "Isolate, or end that", plain('I'), toggle_isolation},
    Shortcut{"W", "Why not picked?", plain('W'), toggle_inquiry},
    Shortcut{"Delete", "Delete", {Key::erase}, delete_selection},
    Shortcut{"X", "X-ray", plain('X'), [](Session& s) { flip(s.options.xray); }},
    Shortcut{"E", "Enclosed only", plain('E'), [](Session& s) { flip(s.options.enclosed); }},
    Shortcut{"C", "Classic or exact", plain('C'), [](Session& s) { set_classic(s, !s.options.classic); }},
    Shortcut{"F", "Frame the selection", plain('F'), frame_selection},
    Shortcut{"Home", "Frame everything", {Key::home}, frame_all},
    Shortcut{"P", "Perspective or not", plain('P'),
             [](Session& s) { set_orthographic(s, !s.document.navigator.view().ortho_height); }},
    Shortcut{"7, Num 1", "Front, then back", plain('7'), [](Session& s) { look_from(s, Side::front); }, '1'},
    Shortcut{"8, Num 3", "Right, then left", plain('8'), [](Session& s) { look_from(s, Side::right); }, '3'},
    Shortcut{"9, Num 7", "Top, then bottom", plain('9'), [](Session& s) { look_from(s, Side::top); }, '7'},
    Shortcut{"Z", "Wireframe", plain('Z'), [](Session& s) { flip(s.options.show_wireframe); }},
    Shortcut{"S", "Section plane", plain('S'), [](Session& s) { set_section(s, !s.document.section); }},
    Shortcut{"Space", "Play or pause", plain(' '),
             [](Session& s) { s.document.playback.set_playing(!s.document.playback.playing()); }},
    Shortcut{"Ctrl+A", "Select all", control('A'), select_all},
    Shortcut{"Ctrl+F", "Search", control('F'), find},
    Shortcut{"Ctrl+D", "Duplicate", control('D'), duplicate_selection},
    Shortcut{"Ctrl+H", "Hide or show", control('H'), toggle_hidden},
    Shortcut{"Ctrl+Shift+H", "Show all", control_shift('H'), show_all},
    Shortcut{"Ctrl+L", "Lock or unlock", control('L'), toggle_locked},
    Shortcut{"Ctrl+C", "Copy as a command", control('C'), copy_pick_command},
    Shortcut{"Ctrl+Z", "Undo", control('Z'), undo},
    Shortcut{"Ctrl+Y", "Redo", control('Y'), redo},
    Shortcut{"Ctrl+Shift+Z", "Redo", control_shift('Z'), redo},
    Shortcut{"Ctrl+O", "Open", control('O'), [](Session& s) { s.show(Page::open); }},
    Shortcut{"Ctrl+Shift+O", "Add a model", control_shift('O'), [](Session& s) { s.show(Page::add); }},
    Shortcut{"Ctrl+S", "Save", control('S'), save},
    Shortcut{"Ctrl+Shift+S", "Save as", control_shift('S'), [](Session& s) { s.show(Page::save); }},
    Shortcut{"H", "Hide the panel", plain('H'), [](Session& s) { flip(s.options.show_panel); }},
    Shortcut{"Esc", "Cancel, then clear", {Key::escape}, step_back},
};

} // namespace

std::span<const Shortcut> shortcuts() { return table; }

void run_shortcut(Session& session, const KeyPressed& pressed) {
    if (session.is_asking()) return answer_by_key(session, pressed);
    if (session.replacing) return answer_replacing_by_key(session, pressed);
    for (const Shortcut& shortcut : table) {
        const KeyPressed& wanted = shortcut.press;
        // Some layouts have their digits under Shift, so it counts only together with Ctrl.
        const bool same_modifiers = wanted.modifiers.control == pressed.modifiers.control &&
                                    (!wanted.modifiers.control || wanted.modifiers.shift == pressed.modifiers.shift);
        const bool same_key = pressed.key == Key::keypad
                                  ? shortcut.keypad == pressed.character
                                  : wanted.key == pressed.key && wanted.character == pressed.character;
        if (same_modifiers && same_key) shortcut.act(session);
    }
}

} // namespace pickray::viewer

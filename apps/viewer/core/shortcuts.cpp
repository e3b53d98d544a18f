#include "core/shortcuts.hpp"

#include "core/actions.hpp"

#include <array>

namespace pickray::viewer {
namespace {

constexpr KeyPressed plain(char character) { return {Key::character, character}; }
constexpr KeyPressed control(char character) { return {Key::character, character, {.control = true}}; }

void step_back(Session& session) {
    if (session.loader.phase() == Loader::Phase::loading) return session.loader.cancel();
    if (!session.document.measured.empty()) return session.document.measured.clear();
    if (session.options.tool != Tool::pointer) return set_tool(session, Tool::pointer);
    change_selection(session, SelectMode::replace, {});
}

void show_files(Session& session) {
    session.options.show_panel = true;
    session.options.page = Page::open;
}

constexpr std::array table{
    Shortcut{"V", "Pointer", plain('V'), [](Session& s) { set_tool(s, Tool::pointer); }},
    Shortcut{"B", "Box", plain('B'), [](Session& s) { set_tool(s, Tool::box); }},
    Shortcut{"L", "Lasso", plain('L'), [](Session& s) { set_tool(s, Tool::lasso); }},
    Shortcut{"M", "Measure", plain('M'), [](Session& s) { set_tool(s, Tool::measure); }},
    Shortcut{"1", "Select objects", plain('1'), [](Session& s) { set_grain(s, Grain::objects); }},
    Shortcut{"2", "Select faces", plain('2'), [](Session& s) { set_grain(s, Grain::faces); }},
    Shortcut{"X", "X-ray", plain('X'), [](Session& s) { s.options.xray = !s.options.xray; }},
    Shortcut{"E", "Enclosed only", plain('E'), [](Session& s) { s.options.enclosed = !s.options.enclosed; }},
    Shortcut{"C", "Classic or exact", plain('C'), [](Session& s) { set_classic(s, !s.options.classic); }},
    Shortcut{"F", "Frame the selection", plain('F'), frame_selection},
    Shortcut{"Home", "Frame everything", {Key::home}, frame_all},
    Shortcut{"P", "Perspective or not", plain('P'),
             [](Session& s) { set_orthographic(s, !s.document.navigator.view().ortho_height); }},
    Shortcut{"7, Num 1", "Front, then back", plain('7'), [](Session& s) { look_from(s, Side::front); }, '1'},
    Shortcut{"8, Num 3", "Right, then left", plain('8'), [](Session& s) { look_from(s, Side::right); }, '3'},
    Shortcut{"9, Num 7", "Top, then bottom", plain('9'), [](Session& s) { look_from(s, Side::top); }, '7'},
    Shortcut{"Z", "Wireframe", plain('Z'), [](Session& s) { s.options.show_wireframe = !s.options.show_wireframe; }},
    Shortcut{"S", "Section plane", plain('S'), [](Session& s) { set_section(s, !s.document.section); }},
    Shortcut{"Space", "Play or pause", plain(' '),
             [](Session& s) { s.document.playback.set_playing(!s.document.playback.playing()); }},
    Shortcut{"Ctrl+A", "Select all", control('A'), select_all},
    Shortcut{"Ctrl+Z", "Undo a move", control('Z'), undo},
    Shortcut{"Ctrl+Y", "Redo", control('Y'), redo},
    Shortcut{"Ctrl+Shift+Z", "Redo", {Key::character, 'Z', {.control = true, .shift = true}}, redo},
    Shortcut{"Ctrl+O", "Open", control('O'), show_files},
    Shortcut{"H", "Hide the panel", plain('H'), [](Session& s) { s.options.show_panel = !s.options.show_panel; }},
    Shortcut{"Esc", "Cancel, then clear", {Key::escape}, step_back},
};

} // namespace

std::span<const Shortcut> shortcuts() { return table; }

void run_shortcut(Session& session, const KeyPressed& pressed) {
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

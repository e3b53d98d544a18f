#pragma once

#include <imgui.h>

namespace pickray::viewer {

enum class Icon { folded, unfolded, eye, closed_eye, lock, open_lock, undo, redo };

/// In the current window, about as large as a letter.
void draw_icon(Icon icon, ImVec2 center, ImU32 color);

/// A square button as high as a line of text. True when it is clicked while `enabled`.
bool icon_button(const char* id, Icon icon, bool enabled);

} // namespace pickray::viewer

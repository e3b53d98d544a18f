#pragma once

#include "core/session.hpp"

#include <span>

namespace pickray::viewer {

struct Shortcut {
    const char* keys; ///< As the panel lists them.
    const char* help;
    KeyPressed press;
    void (*act)(Session& session);
    char keypad = 0; ///< A digit of the keypad that does the same.
};

/// The one list, which the keys act on and the panel shows.
[[nodiscard]] std::span<const Shortcut> shortcuts();

void run_shortcut(Session& session, const KeyPressed& pressed);

} // namespace pickray::viewer

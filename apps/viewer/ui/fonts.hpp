#pragma once

#include "core/host.hpp"
#include "core/input.hpp"

#include <imgui.h>

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::viewer {

/// Keeps Dear ImGui's atlas stocked with the characters that have been shown, each from a system font that has it.
/// All of Chinese, Japanese and Korean would take seconds to rasterise; the few that a model's names use take none.
class Fonts {
public:
    /// `text` as one printable line. Its characters will be in the atlas after the next `update`.
    std::string show(std::string_view text);

    /// Whether `update` has characters to add.
    [[nodiscard]] bool stale() const { return stale_; }

    /// Rebuilds the atlas if characters or the scale have changed. Call it between frames.
    void update(const Host& host, const Surface& surface);

private:
    std::set<ImWchar> characters_;
    std::vector<std::vector<ImWchar>> ranges_; // The atlas keeps pointers to these.
    bool stale_ = true;
    double ui_scale_ = 0;
    double pixel_scale_ = 0;
};

} // namespace pickray::viewer

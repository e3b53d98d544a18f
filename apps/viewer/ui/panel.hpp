#pragma once

#include "core/layout.hpp"
#include "core/session.hpp"
#include "ui/file_browser.hpp"
#include "ui/fonts.hpp"
#include "ui/object_list.hpp"

namespace pickray::viewer {

/// What to call the open models, such as "fox.glb and 2 more".
[[nodiscard]] std::string models_label(const World& world);

/// The controls that float over the scene's left edge.
class Panel {
public:
    void draw(Session& session, Fonts& fonts);
    /// Other models have been opened.
    void forget_models() { objects_ = {}; }

private:
    void draw_pages(Session& session, Fonts& fonts);

    ObjectList objects_;
    FileBrowser files_;
};

} // namespace pickray::viewer

#pragma once

#include "core/layout.hpp"
#include "core/session.hpp"
#include "ui/file_browser.hpp"
#include "ui/fonts.hpp"
#include "ui/inspector.hpp"
#include "ui/outliner.hpp"

namespace pickray::viewer {

/// The controls that float over the scene's left edge.
class Panel {
public:
    void draw(Session& session, Fonts& fonts);
    /// Other models have been opened.
    void forget_models() {
        outliner_ = {};
        files_ = {};
    }

    // For the edit that a field or a slider is making.
    void finish_edit(Session& session) { inspector_.finish_edit(session); }
    bool cancel_edit(Session& session) { return inspector_.cancel_edit(session) || outliner_.cancel_search(); }

private:
    void draw_window(Session& session, Fonts& fonts);
    void draw_pages(Session& session, Fonts& fonts);
    void draw_scene_page(Session& session, Fonts& fonts);

    Outliner outliner_;
    Inspector inspector_;
    FileBrowser files_;
    Page shown_page_ = Page::objects;
};

} // namespace pickray::viewer

#pragma once

#include "core/document.hpp"
#include "core/event_log.hpp"

namespace pickray::viewer {

/// What the left button does.
enum class Tool { pointer, box, lasso, brush, measure };

/// What is selected at a time.
enum class Grain { objects, faces, edges, vertices };

enum class Page { objects, view, keys, open, add, save };

struct GizmoChoices {
    GizmoMode mode = GizmoMode::translate;
    bool local = false;     ///< The active item's axes, and not the world's.
    bool at_origin = false; ///< The pivot is that item's origin, and not the middle of the selection.
    bool steps = false;     ///< Holding Ctrl does the opposite.
    bool snap = false;      ///< A move goes to the vertex, edge or surface under the cursor.
    double move_step = 0;   ///< In world units; zero is a cell of the grid.
    double turn_step = 15;  ///< In degrees.
    double scale_step = 0.1;
};

/// The user's choices, which outlast a change of models.
struct Options {
    Tool tool = Tool::pointer;
    Grain grain = Grain::objects;
    bool classic = false;    ///< Pick the nearest bounding box, and not what is drawn.
    bool xray = false;       ///< A region sees through things.
    bool enclosed = false;   ///< A region takes only what is wholly inside.
    bool show_boxes = false; ///< The bounding boxes and the last ray.
    bool show_panel = true;
    bool show_compass = true;
    bool show_grid = true;
    bool show_shade = true; ///< Ambient occlusion and shadows.
    bool show_wireframe = false;
    bool show_vertices = false;
    bool caps = true; ///< While there is a section plane, cuts are drawn and picked as surfaces.
    Page page = Page::objects;
    GizmoChoices gizmo;
    double brush_radius = 24; ///< In the panel's units.
};

inline constexpr double least_brush_radius = 2;
inline constexpr double most_brush_radius = 200;

/// What waits for the user to say what becomes of unsaved edits.
struct Leaving {
    std::optional<std::vector<std::filesystem::path>> files{}; ///< To be opened. Otherwise the window is to close.
    bool naming = false;                                       ///< They are to be saved, and the file is being chosen.
    std::optional<double> deadline{}; ///< When the window closes if nobody has shown to be there.
};

/// A message in the panel.
struct Notice {
    std::string text;
    bool is_error = false;
    bool scrolled_away = false; ///< The panel is too low to show it beside the page in use.
};

/// All of the viewer's state but the gesture under way and the panel's own.
struct Session {
    Session(Settings given, EventLog::Sink sink);

    /// What the scene is drawn and picked with. Nothing while the window is minimised.
    [[nodiscard]] std::optional<Camera> camera() const;
    /// The same, as `pickray` takes it.
    [[nodiscard]] app::View view() const;
    /// All that the near and far planes must leave.
    [[nodiscard]] Box shown_bounds() const;
    /// Where things are framed. The window may not be minimised.
    [[nodiscard]] Opening opening() const;
    /// What the clip planes and the section leave of the objects on `layers`.
    [[nodiscard]] Filter filter(std::uint64_t layers = app::layer::drawn) const;

    /// Shows the error, if there is one, and says whether there was none.
    bool check(const Result<>& result);
    /// Shows the first in place of any notice, and reports them all.
    void warn(std::span<const std::string> warnings);
    /// A page for files also takes the keys.
    void show(Page page);
    [[nodiscard]] bool shows_files() const { return options.show_panel && options.page >= Page::open; }
    /// Whether the panel asks about unsaved edits.
    [[nodiscard]] bool is_asking() const { return leaving && !leaving->naming; }
    /// The cursor, or while that is not over the scene the last click's.
    [[nodiscard]] std::optional<Vec2> cursor_in_question() const;

    Settings settings;
    EventLog log;
    Surface surface;
    Options options;
    Document document;
    Loader loader;
    std::optional<Notice> notice;
    std::string status;                ///< Takes the place of the hint until the next key or button.
    Modifiers held;                    ///< As the mouse last reported them.
    std::optional<std::string> copied; ///< On its way to the clipboard.
    bool wants_search = false;         ///< The outliner's field should take the keys.
    bool wants_path = false;           ///< The field for a file's path should.
    std::optional<Leaving> leaving;
    std::optional<std::filesystem::path> replacing; ///< A file that is saved over only if the user says so.
    std::uint64_t edits_at_open = 0;                ///< `Document::edit_count` when the load under way was agreed to.
    bool closed = false;
};

} // namespace pickray::viewer

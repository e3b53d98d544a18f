#pragma once

#include "core/event_log.hpp"
#include "core/loader.hpp"
#include "core/moves.hpp"
#include "core/playback.hpp"
#include "core/section.hpp"

#include <pickray/selection.hpp>

namespace pickray::viewer {

/// What the left button does.
enum class Tool { pointer, box, lasso, measure };

/// What is selected at a time.
enum class Grain { objects, faces };

enum class Page { objects, view, keys, open };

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
};

/// The answer to "what is under the cursor?".
struct Probe {
    std::optional<Hit> hit;
    bool on_box = false; ///< The classic method gave it, so it names no primitive.
    double seconds = 0;  ///< That the pick took.
    Vec3 origin;         ///< Of the line of sight, at the eye: the near plane moves too much to measure from.
};

struct Click {
    Probe probe;
    Vec3 from; ///< The ends of its ray.
    Vec3 to;
};

/// The open models, and all that is forgotten with them.
struct Document {
    explicit Document(Loaded loaded)
        : world(std::move(loaded.world)), navigator(loaded.navigator), clip_planes(std::move(loaded.clip_planes)),
          playback(world), opened_bounds(world.stage().bounds_to_frame(Fit::tight)), beside_panel(loaded.beside_panel) {
    }

    World world;
    Navigator navigator;
    std::vector<Plane> clip_planes;
    Playback playback;
    Box opened_bounds; ///< The ground lies under this, and stays there whatever moves.
    bool beside_panel; ///< Framing allows for the panel.
    std::optional<Section> section;
    History history;

    SelectionSet selection;            ///< Of pieces. In `Grain::objects`, all of an entity's or none.
    std::optional<Probe> hover;        ///< Nothing while the cursor is not over the scene, or is dragging.
    std::optional<std::size_t> listed; ///< The entity whose row in the panel is under the cursor.
    std::optional<std::size_t> reveal; ///< An entity whose row the panel should scroll to.
    std::optional<Click> last_click;
    std::vector<Vec3> measured; ///< Up to two points.
    std::vector<Vec2> region;   ///< The outline of a box or lasso that is being drawn.
};

/// A message in the panel.
struct Notice {
    std::string text;
    bool is_error = false;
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

    Settings settings;
    EventLog log;
    Surface surface;
    Options options;
    Document document;
    Loader loader;
    std::optional<Notice> notice;
};

} // namespace pickray::viewer

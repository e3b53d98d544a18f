#include "core/actions.hpp"

#include "core/geometry.hpp"
#include "core/picking.hpp"

#include <cmath>

namespace pickray::viewer {
namespace {

void frame_box(Session& session, const Box& box) {
    if (session.surface.empty()) return;
    session.document.navigator.frame(box, session.opening());
    log_view(session);
}

Box bounds_of(const World& world, const Selected& item) {
    if (item.primitives.empty()) return *world.scene().bounds(item.object, Fit::tight);
    const Piece& piece = world.pieces()[item.user_data];
    const std::shared_ptr<const Geometry> faces = make_subset(*piece.geometry, item.primitives);
    Box box;
    for (const Vertex& vertex : faces->vertices) {
        const Vec3 point =
            transform_point(piece.transform, {vertex.position[0], vertex.position[1], vertex.position[2]});
        box = merge(box, {point, point});
    }
    return box;
}

} // namespace

void open_files(Session& session, std::vector<std::filesystem::path> files) {
    // The flags that say where to look, what to cut and how to pose were meant for the models given with them.
    const Settings& given = session.settings;
    session.notice.reset();
    session.loader.start(
        {.models = std::move(files),
         .camera = {.up = given.camera.up,
                    .fov_y = given.camera.fov_y,
                    .size = session.surface.empty() ? given.camera.size
                                                    : app::Size{session.surface.width, session.surface.height},
                    .left_handed = given.camera.left_handed,
                    .right_handed = given.camera.right_handed},
         .scene = {.cull = given.scene.cull, .encoding = given.scene.encoding},
         .limits = given.limits,
         .usual_up = given.usual_up});
}

void change_selection(Session& session, SelectMode mode, std::span<const Selected> items, const char* event) {
    Document& document = session.document;
    document.selection.apply(mode, items);
    if (!session.log.enabled()) return;
    const EventLog::Value objects = names_of(document.world, selected_entities(document));
    if (session.options.grain == Grain::objects) return session.log.add(event, {{"objects", objects}});
    double primitives = 0;
    for (const Selected& item : document.selection.items()) primitives += static_cast<double>(item.primitives.size());
    session.log.add(event, {{"objects", objects}, {"primitives", primitives}});
}

void select_all(Session& session) {
    set_grain(session, Grain::objects);
    std::vector<Selected> items;
    const World& world = session.document.world;
    for (std::size_t i = 0; i < world.pieces().size(); ++i) {
        const Piece& piece = world.pieces()[i];
        if (piece.visible && world.stage().object(i).selectable) items.push_back({piece.id, i});
    }
    change_selection(session, SelectMode::replace, items);
}

void set_tool(Session& session, Tool tool) {
    constexpr std::array names{"pointer", "box", "lasso", "measure"};
    session.options.tool = tool;
    session.document.measured.clear();
    session.log.add("tool", {{"tool", names[static_cast<std::size_t>(tool)]}});
}

void set_grain(Session& session, Grain grain) {
    if (session.options.grain == grain) return;
    session.options.grain = grain;
    if (grain == Grain::faces && session.options.classic) set_classic(session, false);
    change_selection(session, SelectMode::replace, {});
}

void set_classic(Session& session, bool classic) {
    session.options.classic = classic;
    session.options.show_boxes = classic;
    if (classic) set_grain(session, Grain::objects);
    session.log.add("method", {{"method", classic ? "classic" : "exact"}});
}

void undo(Session& session) {
    Document& document = session.document;
    if (document.history.can_undo() && session.check(document.history.undo(document.world))) session.log.add("undo");
}

void redo(Session& session) {
    Document& document = session.document;
    if (document.history.can_redo() && session.check(document.history.redo(document.world))) session.log.add("redo");
}

void frame_selection(Session& session) {
    if (session.document.selection.empty()) return frame_all(session);
    Box box;
    for (const Selected& item : session.document.selection.items()) {
        box = merge(box, bounds_of(session.document.world, item));
    }
    frame_box(session, box);
}

void frame_all(Session& session) { frame_box(session, session.document.world.stage().bounds_to_frame(Fit::tight)); }

void set_orthographic(Session& session, bool orthographic) {
    session.document.navigator.set_orthographic(orthographic);
    log_view(session);
}

void set_up(Session& session, Vec3 up) {
    Document& document = session.document;
    const bool orthographic = document.navigator.view().ortho_height.has_value();
    const Navigator& old = document.navigator;
    const Result<Navigator> upright =
        Navigator::facing(axes_for(up, old.axes().left_handed), document.world.scene().bounds(), {}, old.view().fov_y);
    if (!upright) return;
    session.settings.usual_up = up;
    document.navigator = *upright;
    document.navigator.set_orthographic(orthographic);
    frame_all(session);
}

void set_left_handed(Session& session, bool left_handed) {
    session.document.navigator.set_left_handed(left_handed);
    frame_all(session);
}

void look_from(Session& session, Vec3 direction) {
    if (session.surface.empty()) return;
    Navigator& navigator = session.document.navigator;
    const bool there = navigator.view().ortho_height && dot(navigator.forward(), direction) < -1 + 1e-9;
    navigator.look_from(there ? -direction : direction, navigator.middle(session.opening()));
    log_view(session);
}

void look_from(Session& session, Side side) {
    const Navigator& navigator = session.document.navigator;
    look_from(session, side == Side::front   ? navigator.axes().front
                       : side == Side::right ? navigator.side()
                                             : navigator.up());
}

void set_section(Session& session, bool on) {
    Document& document = session.document;
    document.section.reset();
    if (const Box box = on ? document.world.scene().bounds(Fit::tight) : Box{}; !box.empty()) {
        const Vec3 forward = document.navigator.forward();
        std::size_t axis = 0;
        for (const std::size_t other : {1U, 2U}) {
            if (std::abs(forward[other]) > std::abs(forward[axis])) axis = other;
        }
        document.section = Section::facing(box, forward, axis);
    }
    log_section(session);
}

void measure_to(Session& session, Vec3 point) {
    std::vector<Vec3>& points = session.document.measured;
    if (points.size() == 2) points.clear();
    points.push_back(point);
    if (points.size() < 2) return;
    session.log.add(
        "measure",
        {{"from", numbers_of(points[0])}, {"to", numbers_of(point)}, {"distance", length(point - points[0])}});
}

void log_view(Session& session) {
    const app::View& view = session.document.navigator.view();
    session.log.add("view", {{"eye", numbers_of(view.eye)},
                             {"target", numbers_of(view.target)},
                             {"projection", view.ortho_height ? "orthographic" : "perspective"},
                             {"up", numbers_of(view.up)},
                             {"handedness", session.document.navigator.axes().left_handed ? "left" : "right"}});
}

void log_section(Session& session) {
    std::vector<double> numbers;
    if (const std::optional<Section>& section = session.document.section) {
        const Plane plane = section->plane();
        numbers = {plane.normal.x, plane.normal.y, plane.normal.z, plane.offset};
    }
    session.log.add("section", {{"plane", numbers}});
}

EventLog::Value numbers_of(Vec3 v) { return std::vector<double>{v.x, v.y, v.z}; }

EventLog::Value names_of(const World& world, std::span<const std::size_t> entities) {
    std::vector<std::string> names;
    names.reserve(entities.size());
    for (const std::size_t entity : entities) names.push_back(world.name(entity));
    return names;
}

} // namespace pickray::viewer

#include "core/actions.hpp"

#include "core/elements.hpp"

#include <cmath>

namespace pickray::viewer {
namespace {

void frame_box(Session& session, const Box& box) {
    if (session.surface.empty()) return;
    session.document.navigator.frame(box, session.opening());
    log_view(session);
}

Box bounds_of(const World& world, const Selected& item) {
    const Piece& piece = world.pieces()[item.user_data];
    const Elements elements = make_elements(piece, item);
    Box box;
    for (const Geometry* geometry : {elements.faces.get(), elements.edges.get(), elements.vertices.get()}) {
        for (const Vertex& vertex : geometry ? std::span(geometry->vertices) : std::span<const Vertex>()) {
            const Vec3 point = transform_point(piece.placement.transform,
                                               {vertex.position[0], vertex.position[1], vertex.position[2]});
            box = merge(box, {point, point});
        }
    }
    return box;
}

Box selection_bounds(const Document& document) {
    const World& world = document.world;
    Box box;
    for (const Selected& item : document.elements.items()) box = merge(box, bounds_of(world, item));
    for (const Piece& piece : world.pieces()) {
        if (document.selection.covers(piece.item)) box = merge(box, *world.scene().bounds(piece.id, Fit::tight));
    }
    if (!box.empty()) return box;
    for (const ItemId item : document.selection.items()) {
        const Vec3 origin = transform_point(world.tree().world(item), {});
        box = merge(box, {origin, origin});
    }
    return box;
}

} // namespace

void change_selection(Session& session, SelectMode mode, Choice choice, const char* event) {
    Document& document = session.document;
    document.selection.apply(mode, std::move(choice.items), document.world.tree());
    document.elements.apply(mode, choice.elements);
    document.cycling = {};
    if (event) log_selection(session, event);
}

void select_items(Session& session, SelectMode mode, std::vector<ItemId> items) {
    set_grain(session, Grain::objects);
    if (!items.empty()) session.document.reveal = items.back();
    change_selection(session, mode, {std::move(items)});
}

void select_all(Session& session) {
    set_grain(session, Grain::objects);
    std::vector<ItemId> items;
    const World& world = session.document.world;
    for (std::size_t i = 0; i < world.pieces().size(); ++i) {
        const Piece& piece = world.pieces()[i];
        if (piece.visible && !piece.locked && world.stage().object(i).selectable) items.push_back(piece.item);
    }
    change_selection(session, SelectMode::replace, {std::move(items)});
}

void select_parents(Session& session) {
    std::vector<ItemId> parents = selected_items(session.document);
    for (ItemId& item : parents) item = session.document.world.tree()[item].parent.value_or(item);
    if (!parents.empty()) select_items(session, SelectMode::replace, std::move(parents));
}

void ask_for_selection(Session& session) {
    session.status = session.options.grain == Grain::objects ? "Select an object first"
                                                             : "That is for whole objects: press 1, and select one";
}

std::size_t element_count(const Document& document) {
    std::size_t count = 0;
    for (const Selected& item : document.elements.items()) {
        count += item.primitives.size() + item.edges.size() + item.vertices.size();
    }
    return count;
}

void set_tool(Session& session, Tool tool) {
    constexpr std::array names{"pointer", "box", "lasso", "brush", "measure"};
    session.options.tool = tool;
    session.document.measured.clear();
    session.log.add("tool", {{"tool", names[static_cast<std::size_t>(tool)]}});
}

void set_grain(Session& session, Grain grain) {
    if (session.options.grain == grain) return;
    session.options.grain = grain;
    if (grain != Grain::objects && session.options.classic) set_classic(session, false);
    change_selection(session, SelectMode::replace, {});
}

void set_classic(Session& session, bool classic) {
    session.options.classic = classic;
    session.options.show_boxes = classic;
    if (classic) set_grain(session, Grain::objects);
    session.log.add("method", {{"method", classic ? "classic" : "exact"}});
}

void set_gizmo_mode(Session& session, GizmoMode mode) {
    session.options.gizmo.mode = mode;
    if (session.options.tool != Tool::pointer) set_tool(session, Tool::pointer);
    set_grain(session, Grain::objects);
}

void frame_selection(Session& session) {
    Box box = selection_bounds(session.document);
    if (box.empty()) return frame_all(session);
    // A vertex or a joint has no size of its own.
    if (box.size() == Vec3{}) {
        const Vec3 around = Vec3{1, 1, 1} * (length(session.document.opened_bounds.size()) / 20);
        box = {box.lower - around, box.upper + around};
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

void log_selection(Session& session, const char* event) {
    if (!session.log.enabled()) return;
    const Document& document = session.document;
    const EventLog::Value objects = names_of(document.world, selected_items(document));
    const Grain grain = session.options.grain;
    if (grain == Grain::objects) return session.log.add(event, {{"objects", objects}});
    const char* kind = grain == Grain::faces ? "primitives" : grain == Grain::edges ? "edges" : "vertices";
    session.log.add(event, {{"objects", objects}, {kind, static_cast<double>(element_count(document))}});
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

EventLog::Value names_of(const World& world, std::span<const ItemId> items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const ItemId item : items) names.push_back(world.name(item));
    return names;
}

} // namespace pickray::viewer

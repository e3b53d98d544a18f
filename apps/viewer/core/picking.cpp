#include "core/picking.hpp"

#include "common/select.hpp"

#include <algorithm>
#include <chrono>

namespace pickray::viewer {
namespace {

// Only lines and points get a radius. Surfaces are picked exactly, so that a click just beside one is a miss.
std::optional<Hit> pick_wire(const Session& session, const Camera& camera, Vec2 cursor, const Filter& filter) {
    const World& world = session.document.world;
    if (world.count(Topology::lines) + world.count(Topology::points) == 0) return std::nullopt;
    const std::optional<Hit> hit = world.scene().pick_within(camera, cursor, {wire_radius(session)}, filter);
    return hit && (hit->kind == HitKind::line || hit->kind == HitKind::point) ? hit : std::nullopt;
}

std::optional<Hit> pick_element(const Session& session, const Camera& camera, Vec2 cursor, std::uint64_t layers) {
    const bool edges = session.options.grain == Grain::edges;
    const SnapOptions options{.radius = snap_radius(session), .vertices = !edges, .edges = edges, .surfaces = false};
    const std::optional<Hit> hit = session.document.world.scene().snap(camera, cursor, options, session.filter(layers));
    // The outline of a cut attracts too, but is no edge of the mesh.
    return hit && hit->vertex_count == (edges ? 2U : 1U) ? hit : std::nullopt;
}

Vec3 at_depth_of(const Navigator& navigator, const Ray& ray, Vec3 point) {
    const Vec3 forward = navigator.forward();
    return ray.origin + ray.direction * (dot(point - ray.origin, forward) / dot(ray.direction, forward));
}

// The primitives of a polygon follow one another.
std::pair<std::uint32_t, std::uint32_t> face_around(const io::Part& part, std::uint32_t primitive) {
    std::uint32_t first = primitive;
    std::uint32_t end = primitive + 1;
    if (part.faces.empty()) return {first, end};
    while (first > 0 && part.faces[first - 1] == part.faces[primitive]) --first;
    while (end < part.faces.size() && part.faces[end] == part.faces[primitive]) ++end;
    return {first, end};
}

// Grows to whole faces those of which `every` primitive is listed, or else those of which any is.
void take_whole_faces(const World& world, Selected& item, bool every) {
    const io::Part& part = *world.pieces()[item.user_data].part;
    std::vector<std::uint32_t> whole;
    for (auto at = item.primitives.begin(); at != item.primitives.end();) {
        const auto [first, end] = face_around(part, *at);
        const auto next = std::lower_bound(at, item.primitives.end(), end);
        if (!every || next - at == end - first) {
            for (std::uint32_t primitive = first; primitive < end; ++primitive) whole.push_back(primitive);
        }
        at = next;
    }
    item.primitives = std::move(whole);
}

std::vector<ItemId> owners_of(const World& world, std::span<const Selected> items) {
    std::vector<ItemId> owners;
    owners.reserve(items.size());
    for (const Selected& item : items) owners.push_back(world.item_of(item.user_data));
    std::sort(owners.begin(), owners.end());
    owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
    return owners;
}

} // namespace

double wire_radius(const Session& session) { return 4 * session.surface.ui_scale; }

double snap_radius(const Session& session) { return 10 * session.surface.ui_scale; }

SnapOptions snap_options(const Session& session) {
    constexpr double flat = 0.02; // In radians: a polygon's diagonals do not attract.
    return {.radius = snap_radius(session), .midpoints = true, .crease_angle = flat};
}

Probe probe(Session& session, const Camera& camera, Vec2 cursor, Purpose purpose) {
    World& world = session.document.world;
    const bool snapping = session.options.tool == Tool::measure;
    const app::BoundsPicker* boxes = session.options.classic && !snapping ? &world.classic() : nullptr;
    // The measuring tool's hover shows where a click will land.
    const std::uint64_t layers =
        purpose == Purpose::hover && !snapping ? app::layer::hoverable : app::layer::selectable;

    const Navigator& navigator = session.document.navigator;
    Probe result{.on_box = boxes != nullptr,
                 .origin = at_depth_of(navigator, camera.ray_at(cursor), navigator.view().eye)};
    const auto start = std::chrono::steady_clock::now();
    if (snapping) {
        result.hit = world.scene().snap(camera, cursor, snap_options(session), session.filter(layers));
    } else if (session.options.grain == Grain::edges || session.options.grain == Grain::vertices) {
        result.hit = pick_element(session, camera, cursor, layers);
    } else {
        result.hit = boxes ? boxes->pick(camera, cursor, layers) : drawn_at(session, camera, cursor, layers);
    }
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

std::vector<Hit> probe_all(Session& session, const Camera& camera, Vec2 cursor) {
    World& world = session.document.world;
    const Filter filter = session.filter(app::layer::selectable);
    if (session.options.classic) return world.classic().pick_all(camera, cursor, filter.layers);
    std::vector<Hit> hits = world.scene().pick_all(camera, cursor, filter);
    if (const std::optional<Hit> wire = pick_wire(session, camera, cursor, filter)) hits.insert(hits.begin(), *wire);
    return hits;
}

std::optional<Hit> drawn_at(const Session& session, const Camera& camera, Vec2 cursor, std::uint64_t layers) {
    const Filter filter = session.filter(layers);
    const std::optional<Hit> wire = pick_wire(session, camera, cursor, filter);
    return wire ? wire : session.document.world.scene().pick(camera, cursor, filter);
}

Vec3 point_at(const Session& session, const Camera& camera, Vec2 cursor) {
    if (const std::optional<Hit> hit = drawn_at(session, camera, cursor)) return hit->position;
    const Navigator& navigator = session.document.navigator;
    return at_depth_of(navigator, camera.ray_at(cursor), navigator.view().target);
}

Choice choice_at(const Session& session, const Hit& hit) {
    const World& world = session.document.world;
    Selected element{hit.object, hit.user_data, {}};
    const auto [a, b, c] = hit.vertices;
    switch (session.options.grain) {
    case Grain::objects: return {.items = {world.item_of(hit.user_data)}};
    case Grain::faces:
        element.primitives = {hit.primitive};
        take_whole_faces(world, element, false);
        break;
    case Grain::edges: element.edges.push_back({std::min(a, b), std::max(a, b)}); break;
    case Grain::vertices: element.vertices = {a}; break;
    }
    return {.elements = {element}};
}

Choice choice_in(Session& session, const Camera& camera, const Region& region) {
    const World& world = session.document.world;
    const Options& options = session.options;
    const SelectOptions how{.enclosed = options.enclosed,
                            .visible_only = !options.xray,
                            .primitives = options.grain == Grain::faces,
                            .vertices = options.grain == Grain::vertices,
                            .edges = options.grain == Grain::edges};
    Result<std::vector<Selected>> taken =
        app::select_objects(world.stage(), camera, region, how, session.filter(app::layer::selectable));
    if (!session.check(taken ? Result<>() : taken.error())) return {};
    std::vector<Selected> found = *std::move(taken);
    if (options.grain == Grain::objects) return {.items = owners_of(world, found)};
    if (how.primitives) {
        for (Selected& item : found) take_whole_faces(world, item, how.enclosed);
        std::erase_if(found, [](const Selected& item) { return item.primitives.empty(); });
    }
    return {.elements = std::move(found)};
}

std::vector<ItemId> selected_items(const Document& document) {
    const std::span<const ItemId> items = document.selection.items();
    return items.empty() ? owners_of(document.world, document.elements.items())
                         : std::vector(items.begin(), items.end());
}

} // namespace pickray::viewer

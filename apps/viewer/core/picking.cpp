#include "core/picking.hpp"

#include "common/select.hpp"

#include <algorithm>
#include <chrono>

namespace pickray::viewer {
namespace {

// In the panel's units.
constexpr double wire_radius = 4;
constexpr double snap_radius = 10;

// Only lines and points get a radius. Surfaces are picked exactly, so that a click just beside one is a miss.
std::optional<Hit> pick_wire(const Session& session, const Camera& camera, Vec2 cursor, const Filter& filter) {
    const World& world = session.document.world;
    if (world.count(Topology::lines) + world.count(Topology::points) == 0) return std::nullopt;
    const std::optional<Hit> hit =
        world.scene().pick_within(camera, cursor, {wire_radius * session.surface.ui_scale}, filter);
    return hit && hit->kind != HitKind::surface ? hit : std::nullopt;
}

std::optional<Hit> pick_drawn(const Session& session, const Camera& camera, Vec2 cursor, std::uint64_t layers) {
    const Filter filter = session.filter(layers);
    const std::optional<Hit> wire = pick_wire(session, camera, cursor, filter);
    return wire ? wire : session.document.world.scene().pick(camera, cursor, filter);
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

std::vector<std::size_t> entities_of(const World& world, std::span<const Selected> items) {
    std::vector<std::size_t> entities;
    entities.reserve(items.size());
    for (const Selected& item : items) entities.push_back(world.entity_of(item.user_data));
    std::sort(entities.begin(), entities.end());
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
    return entities;
}

} // namespace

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
        constexpr double flat = 0.02; // In radians: a polygon's diagonals do not attract.
        const SnapOptions options{
            .radius = snap_radius * session.surface.ui_scale, .midpoints = true, .crease_angle = flat};
        result.hit = world.scene().snap(camera, cursor, options, session.filter(layers));
    } else {
        result.hit = boxes ? boxes->pick(camera, cursor, layers) : pick_drawn(session, camera, cursor, layers);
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

std::optional<Hit> drawn_at(const Session& session, const Camera& camera, Vec2 cursor) {
    return pick_drawn(session, camera, cursor, app::layer::drawn);
}

Vec3 point_at(const Session& session, const Camera& camera, Vec2 cursor) {
    if (const std::optional<Hit> hit = drawn_at(session, camera, cursor)) return hit->position;
    const Navigator& navigator = session.document.navigator;
    return at_depth_of(navigator, camera.ray_at(cursor), navigator.view().target);
}

std::vector<Selected> items_of(const World& world, std::size_t entity) {
    std::vector<Selected> items;
    for (std::size_t i = world.entities()[entity].first; i < world.entities()[entity].end; ++i) {
        items.push_back({world.pieces()[i].id, i});
    }
    return items;
}

std::vector<Selected> items_at(const Session& session, const Hit& hit) {
    const World& world = session.document.world;
    if (session.options.grain == Grain::objects) return items_of(world, world.entity_of(hit.user_data));
    Selected face{hit.object, hit.user_data, {hit.primitive}};
    take_whole_faces(world, face, false);
    return {face};
}

std::vector<Selected> items_in(Session& session, const Camera& camera, const Region& region) {
    const World& world = session.document.world;
    const Options& options = session.options;
    const SelectOptions how{options.enclosed, !options.xray, options.grain == Grain::faces};
    Result<std::vector<Selected>> taken =
        app::select_objects(world.stage(), camera, region, how, session.filter(app::layer::selectable));
    if (!session.check(taken ? Result<>() : taken.error())) return {};
    std::vector<Selected> found = *std::move(taken);
    if (how.primitives) {
        for (Selected& item : found) take_whole_faces(world, item, how.enclosed);
        std::erase_if(found, [](const Selected& item) { return item.primitives.empty(); });
        return found;
    }
    std::vector<Selected> items;
    for (const std::size_t entity : entities_of(world, found)) {
        for (Selected& item : items_of(world, entity)) items.push_back(std::move(item));
    }
    return items;
}

std::vector<std::size_t> selected_entities(const Document& document) {
    return entities_of(document.world, document.selection.items());
}

} // namespace pickray::viewer

#include "oracle/probe.hpp"
#include "oracle/surroundings.hpp"
#include "oracle/view.hpp"

namespace oracle::nearby {

namespace {

using pr::HitKind;

// Null if the hit is on none.
const pr::Plane* plane_under(const Surroundings& around, const Object& object, const pr::Hit& hit) {
    for (const pr::Plane& plane : around.clip_planes()) {
        const double height = std::abs(inner(plane.normal, hit.position) + plane.offset) / norm(plane.normal);
        if (height <= Surroundings::blur_at(object, hit.position) + 1e-9 * size_of(object, hit.primitive))
            return &plane;
    }
    return nullptr;
}

std::string judge_on_mesh(const Surroundings& around, const Object& object, const pr::Hit& hit) {
    const pr::SnapOptions& options = around.question().options;
    const Piece piece = piece_of(object, hit.primitive);
    const bool is_corner = hit.kind == HitKind::vertex || hit.kind == HitKind::point;
    const bool is_cut = (hit.kind == HitKind::edge || hit.kind == HitKind::intersection) && hit.vertex_count == 3;
    const pr::Plane* const cut = is_cut ? plane_under(around, object, hit) : nullptr;
    if (hit.vertex_count != (is_corner ? 1U : hit.kind == HitKind::surface || cut ? 3U : 2U))
        return "the wrong number of vertices";
    if (hit.kind == HitKind::midpoint && hit.barycentric.x != 0.5) return "not a midpoint";

    // The vertices are the primitive's own, in its order, from some corner on.
    for (std::uint32_t first = 0; first < piece.count; ++first) {
        Point weights;
        bool matches = true;
        for (std::uint32_t i = 0; i < hit.vertex_count; ++i) {
            matches = matches && object.geometry()->vertex(hit.primitive, (first + i) % piece.count) == hit.vertices[i];
            weights = weights + corner_weights(first + i) * weight(hit.barycentric, i);
        }
        if (!matches) continue;
        if (std::min({weights.x, weights.y, weights.z}) < 0) return "a negative weight";
        if (norm(piece.at(weights) - hit.position) > Surroundings::blur_at(object, hit.position))
            return "off its primitive";
        const Edge edge{piece, {}, first, cut};
        if (hit.vertex_count == 2 && attracts(edge, weights, options) == Truth::no) return "no edge that attracts";
        if (hit.kind == HitKind::vertex && attracts(piece, first, options) == Truth::no) return "no corner";
        return around.is_drawn(edge, weights) == Truth::no ? "not drawn" : "";
    }
    return "vertices that are not its primitive's";
}

std::string judge_on_shape(const Surroundings& around, const Object& object, const pr::Hit& hit, const Probe& probe) {
    const pr::Filter& filter = around.question().filter;
    const bool may_be_cut = hit.kind == HitKind::edge || hit.kind == HitKind::intersection;
    const pr::Plane* const cut = may_be_cut ? plane_under(around, object, hit) : nullptr;
    if (object.desc.cull == (hit.front_face ? pr::Cull::front : pr::Cull::back) &&
        !(cut && around.shows_caps(*cut, hit.position))) {
        return "culled";
    }
    if (filter.accept_hit && !filter.accept_hit(hit)) return "rejected";
    if (hit.kind != HitKind::surface && !cut) {
        for (const Piece& piece : pieces_of(object)) {
            for (std::uint32_t i = 0; i < 3; ++i) {
                const Point a = piece.corners[i];
                const Point b = piece.corners[(i + 1) % 3];
                const Point feature = hit.kind == HitKind::vertex     ? a
                                      : hit.kind == HitKind::midpoint ? (a + b) * 0.5
                                                                      : nearest_on_segment(hit.position, a, b);
                if (i != piece.diagonal && norm(feature - hit.position) <= probe.blur) return "";
            }
        }
        return "no feature of a box";
    }
    for (const Crossing& crossing : cross_shape(object, probe)) {
        if (crossing.hit.front_face == hit.front_face &&
            std::abs(crossing.hit.distance - hit.distance) <= 2 * crossing.distance_slack &&
            (!crossing.sure || norm(Point(crossing.hit.normal) - hit.normal) <= crossing.normal_slack + 1e-6)) {
            return "";
        }
    }
    return "off its shape";
}

// Two edges that may attract must pass through the hit, in different directions, and not as one object's vertex.
bool may_be_intersection(const Surroundings& around, const Object& owner, const pr::Hit& hit) {
    std::vector<Edge> through;
    for (const Object* object : around.objects()) {
        for (const Piece& piece : pieces_of(*object)) {
            for (const Edge& edge : edges_of(piece, around.clip_planes())) {
                const Point foot = nearest_on_segment(hit.position, edge.at(0), edge.at(1));
                const double rounding =
                    16 * float_step * (size_of(*object, piece.primitive) + size_of(owner, hit.primitive));
                if (norm(foot - hit.position) > (rounding + Surroundings::blur_at(*object, foot)) * edge.leverage)
                    continue;
                const Point weights = edge.weights(norm(foot - edge.at(0)) / norm(edge.at(1) - edge.at(0)));
                if (attracts(edge, weights, around.question().options) != Truth::no) through.push_back(edge);
            }
        }
    }
    for (const Edge& a : through) {
        for (const Edge& b : through) {
            const double rounding = 1e-3 * float_step * size_of(owner, hit.primitive);
            const double least = std::min(
                {norm(a.at(0) - b.at(0)), norm(a.at(0) - b.at(1)), norm(a.at(1) - b.at(0)), norm(a.at(1) - b.at(1))});
            if (a.piece.object == &owner && (b.piece.object != &owner || least > rounding) &&
                norm(outer(unit(a.at(1) - a.at(0)), b.at(1) - b.at(0))) > rounding) {
                return true;
            }
        }
    }
    return false;
}

// Whether a ray through the cursor, or through the hit if that is a cap, finds the same thing.
bool is_crossed(const Surroundings& around, const pr::Hit& hit, pr::Vec2 cursor) {
    const std::vector<Crossing> all = around.crossings_at(cursor);
    return std::any_of(all.begin(), all.end(), [&](const Crossing& crossing) {
        return crossing.hit.object == hit.object && crossing.hit.kind == hit.kind &&
               crossing.hit.primitive == hit.primitive &&
               norm(Point(crossing.hit.position) - hit.position) <= 2 * crossing.distance_slack + 1e-9 * hit.distance;
    });
}

} // namespace

std::string judge_place(const Surroundings& around, const pr::Hit& hit) {
    const Question& q = around.question();
    if (!around.find(hit.object)) return "an object that cannot be found";
    const Object& object = *around.find(hit.object);
    const std::optional<pr::Vec2> cursor = cursor_at(q.camera, hit.position);
    if (!cursor) return "behind the eye";
    if (hit.pixel_distance > q.options.radius + around.rim_of(object)) return "beyond the radius";
    if (around.is_unhidden(object, hit.primitive, hit.position) == Truth::no) return "hidden";
    if (hit.pixel_distance <= around.rim_of(object) && is_crossed(around, hit, q.cursor)) return "";

    if (around.is_in_view(object, hit.position) == Truth::no) return "not in view";
    if (std::abs(around.pixels_to(hit.position) - hit.pixel_distance) > around.pixel_blur(object, hit.position))
        return "the wrong pixel distance";
    const pr::Ray ray = ray_at(q.camera, *cursor);
    const double blur = Surroundings::blur_at(object, hit.position) + 1e-9 * norm(Point(hit.position) - ray.origin);
    if (std::abs(inner(Point(hit.position) - ray.origin, ray.direction) - hit.distance) > blur)
        return "the wrong distance";
    if (hit.kind == HitKind::cap) return is_crossed(around, hit, *cursor) ? "" : "no cap";
    if (hit.kind == HitKind::intersection && !may_be_intersection(around, object, hit)) return "no edges meet there";
    return object.geometry() ? judge_on_mesh(around, object, hit)
                             : judge_on_shape(around, object, hit, {ray.origin, ray.direction, blur});
}

} // namespace oracle::nearby

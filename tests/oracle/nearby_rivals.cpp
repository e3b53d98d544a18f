#include "oracle/probe.hpp"
#include "oracle/surroundings.hpp"
#include "oracle/view.hpp"

namespace oracle::nearby {

namespace {

using pr::HitKind;

// What the planes leave of an edge, as it is on the screen.
class Trace {
public:
    static std::optional<Trace> of(const Surroundings& around, const Edge& edge) {
        const Piece& piece = edge.piece;
        std::array<Point, 2> ends = edge.ends;
        for (const pr::Plane& plane : around.planes()) {
            if (&plane == edge.cut) continue;
            const double margin = 2 * Surroundings::blur_at(*piece.object, piece.corners[0]) * norm(plane.normal);
            const double a = inner(plane.normal, piece.at(ends[0])) + plane.offset - margin;
            const double b = inner(plane.normal, piece.at(ends[1])) + plane.offset - margin;
            if (a <= 0 && b <= 0) return std::nullopt;
            if (a < 0 || b < 0) ends[a < 0 ? 0 : 1] = ends[0] + (ends[1] - ends[0]) * (a / (a - b));
        }
        const Question& q = around.question();
        const std::optional<pr::Vec2> a = cursor_at(q.camera, piece.at(ends[0]));
        const std::optional<pr::Vec2> b = cursor_at(q.camera, piece.at(ends[1]));
        if (!a || !b) return std::nullopt;
        const Point from{a->x, a->y, 0};
        const Point cursor{q.cursor.x, q.cursor.y, 0};
        const Point foot = nearest_on_segment(cursor, from, {b->x, b->y, 0});
        return Trace{&q.camera, &piece, ends, *a, apart(*a, *b), norm(foot - from), norm(foot - cursor)};
    }

    // Of the place that is this many pixels from the start.
    [[nodiscard]] Point weights_at(double pixels) const {
        std::array<Point, 2> part = ends;
        for (int i = 0; i < 50; ++i) {
            const Point middle = (part[0] + part[1]) * 0.5;
            part[apart(*cursor_at(*camera, piece->at(middle)), start) < pixels ? 0 : 1] = middle;
        }
        return part[0];
    }

    const pr::Camera* camera;
    const Piece* piece;
    std::array<Point, 2> ends;
    pr::Vec2 start;
    double length;
    double foot; // From the start to the place nearest the cursor.
    double gap;  // From there to the cursor.
};

class RivalSearch {
public:
    RivalSearch(const Surroundings& around, const Bar& bar) : around_(around), q_(around.question()), bar_(bar) {}

    [[nodiscard]] bool has_rival(const Object& object, HitKind kind) const {
        const std::vector<Piece> pieces = pieces_of(object);
        if (kind == HitKind::edge && pieces.empty() && !object.geometry()) return has_curved_cut(object);
        if (kind == HitKind::surface && bar_.depth < infinity) return is_surface_in_front(object, pieces);
        return std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) { return has_rival(piece, kind); });
    }

    [[nodiscard]] bool has_rival(const Piece& piece, HitKind kind) const {
        if (kind == HitKind::point || kind == HitKind::line || kind == HitKind::surface) {
            if (piece.count != (kind == HitKind::point ? 1U : kind == HitKind::line ? 2U : 3U)) return false;
        }
        if (kind == HitKind::point || kind == HitKind::vertex) {
            for (std::uint32_t i = 0; i < piece.count; ++i) {
                if (clears(*piece.object, piece.corners[i]) &&
                    around_.is_drawn(piece, corner_weights(i)) == Truth::yes && is_unhidden(piece, corner_weights(i)) &&
                    attracts(piece, i, q_.options) == Truth::yes) {
                    return true;
                }
            }
            return false;
        }
        const std::vector<Edge> edges =
            edges_of(piece, around_.clip_planes().first(kind == HitKind::edge ? around_.clip_planes().size() : 0));
        return std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
            return kind == HitKind::midpoint ? clears(*piece.object, edge.at(0.5)) && counts(edge, edge.weights(0.5))
                                             : is_rival(edge);
        });
    }

    [[nodiscard]] bool has_intersection() const {
        std::vector<Edge> edges;
        for (const Object* object : around_.objects()) {
            for (const Piece& piece : pieces_of(*object)) {
                for (const Edge& edge : edges_of(piece, around_.clip_planes())) {
                    const std::optional<Trace> trace = Trace::of(around_, edge);
                    if (trace && trace->gap < bar_.pixels + 1) edges.push_back(edge);
                }
            }
        }
        for (const Edge& a : edges) {
            if (a.piece.object->desc.style.overlay != bar_.overlay) continue;
            if (std::any_of(edges.begin(), edges.end(), [&](const Edge& b) { return meet_as_rival(a, b); }))
                return true;
        }
        return false;
    }

private:
    [[nodiscard]] bool clears(const Object& object, Point point, double leverage = 1, double spare = 0) const {
        const double limit = bar_.pixels + around_.rim_of(object) - spare;
        const double pixels = around_.pixels_to(point);
        if (!(bar_.pixels > 0 && pixels < limit && pixels + 2 * leverage * around_.pixel_blur(object, point) < limit))
            return false;
        const double depth = around_.depth_of(object, point);
        return depth + 4 * leverage * Surroundings::blur_at(object, point) + 1e-8 * std::abs(depth) < bar_.depth;
    }

    [[nodiscard]] bool is_unhidden(const Piece& piece, Point weights) const {
        return around_.is_unhidden(*piece.object, piece.primitive, piece.at(weights)) == Truth::yes;
    }

    [[nodiscard]] bool counts(const Edge& edge, Point weights) const {
        return around_.is_drawn(edge, weights) == Truth::yes && is_unhidden(edge.piece, weights) &&
               attracts(edge, weights, q_.options) == Truth::yes;
    }

    // Where rounding slides the nearest place along an edge that runs into the distance, its depth changes.
    [[nodiscard]] bool foot_clears(const Edge& edge, const Trace& trace) const {
        const Object& object = *edge.piece.object;
        const auto clears_at = [&](double along) {
            return clears(object, edge.piece.at(trace.weights_at(along)), edge.leverage);
        };
        if (!clears_at(trace.foot)) return false;
        const double slide = 2 * edge.leverage *
                             around_.pixel_blur(object, edge.piece.at(trace.weights_at(trace.foot))) *
                             (1 + trace.gap / trace.length);
        return bar_.depth == infinity || (clears_at(trace.foot - slide) && clears_at(trace.foot + slide));
    }

    // An edge's nearest place must not show, nor any two pixels of it that clear the bar by over a pixel.
    [[nodiscard]] bool is_rival(const Edge& edge) const {
        const Object& object = *edge.piece.object;
        const std::optional<Trace> trace = Trace::of(around_, edge);
        const double limit = bar_.pixels + around_.rim_of(object);
        if (!trace || trace->gap >= limit) return false;
        // By depth each piece of a cut competes alone, and either diagonal may part a box's face into pieces.
        const bool is_at_end = trace->foot == 0 || trace->foot >= trace->length * (1 - 1e-9);
        if (edge.cut && !object.geometry() && bar_.depth < infinity && is_at_end) return false;
        if (foot_clears(edge, *trace) && counts(edge, trace->weights_at(trace->foot))) return true;
        int run = 0;
        for (int i = -static_cast<int>(4 * limit); i <= 4 * limit && run < 8 && bar_.depth == infinity; ++i) {
            const double along = trace->foot + 0.25 * i;
            if (along < 0 || along > trace->length) continue;
            const Point weights = trace->weights_at(along);
            run = clears(object, edge.piece.at(weights), edge.leverage, 1) && counts(edge, weights) ? run + 1 : 0;
        }
        return run == 8;
    }

    // Only where the sides of its triangles alone tell the place that is nearest the cursor.
    [[nodiscard]] bool is_surface_in_front(const Object& object, const std::vector<Piece>& pieces) const {
        if (q_.filter.caps || q_.filter.accept_hit || (object.geometry() && !object.geometry()->masks.empty()) ||
            !crossings({&object, 1}, q_.camera, q_.cursor, q_.filter).empty()) {
            return false;
        }
        double nearest_rival = infinity;
        double nearest_other = infinity;
        for (const Piece& piece : pieces) {
            const auto is_cut = [&](Point corner) { return around_.is_in_view(object, corner) != Truth::yes; };
            if (piece.count < 3 || std::any_of(piece.corners.begin(), piece.corners.end(), is_cut)) return false;
            for (const Edge& edge : edges_of(piece)) {
                const std::optional<Trace> trace = Trace::of(around_, edge);
                if (!trace || trace->gap > bar_.pixels) continue;
                const Point weights = trace->weights_at(trace->foot);
                if (around_.is_drawn(piece, weights) == Truth::no) continue;
                const bool wins = foot_clears(edge, *trace) && around_.is_drawn(piece, weights) == Truth::yes &&
                                  is_unhidden(piece, weights);
                double& nearest = wins ? nearest_rival : nearest_other;
                nearest =
                    std::min(nearest, trace->gap + (wins ? 2 * around_.pixel_blur(object, piece.at(weights)) : 0));
            }
        }
        return nearest_rival < nearest_other;
    }

    // Lines in each clip plane, from where the cursor is over it, find the cut. Three places in a row must show.
    [[nodiscard]] bool has_curved_cut(const Object& object) const {
        if (bar_.depth < infinity ||
            (q_.filter.accept_hit && !q_.filter.accept_hit({.user_data = object.desc.user_data})))
            return false;
        const pr::Ray ray = ray_at(q_.camera, q_.cursor);
        for (const pr::Plane& plane : around_.clip_planes()) {
            const Point normal = unit(plane.normal);
            if (std::abs(inner(normal, ray.direction)) < 0.01) continue;
            const Point origin = ray.origin - Point(ray.direction) * ((inner(plane.normal, ray.origin) + plane.offset) /
                                                                      inner(plane.normal, ray.direction));
            std::vector<Point> run;
            for (int i = 0; i < 64; ++i) {
                const Point way = turned(normal, 0.098 * i).direction(perpendicular(normal));
                const std::optional<Point> place =
                    shown_place(object, plane, {origin, way, Surroundings::blur_at(object, origin)});
                if (place) run.push_back(*place);
                if (!place) run.clear();
                if (run.size() >= 3 && apart(*cursor_at(q_.camera, run.front()), *cursor_at(q_.camera, run.back())) > 2)
                    return true;
            }
        }
        return false;
    }

    [[nodiscard]] std::optional<Point> shown_place(const Object& object, const pr::Plane& plane,
                                                   const Probe& probe) const {
        for (const Crossing& crossing : cross_shape(object, probe)) {
            const Point point = probe.origin + probe.direction * crossing.hit.distance;
            if (!crossing.sure || crossing.hit.distance < 0 || !clears(object, point, 1, 1) ||
                around_.is_in_view(object, point, &plane) != Truth::yes) {
                continue;
            }
            const double facing =
                -inner(crossing.hit.normal, ray_at(q_.camera, *cursor_at(q_.camera, point)).direction);
            const bool is_culled = object.desc.cull == (facing > 0 ? pr::Cull::front : pr::Cull::back);
            if ((!is_culled || around_.shows_caps(plane, point)) && around_.is_unhidden(object, 0, point) == Truth::yes)
                return point;
        }
        return std::nullopt;
    }

    // They must meet to a double's rounding, and at an angle and a distance from their ends that leave no doubt.
    [[nodiscard]] bool meet_as_rival(const Edge& a, const Edge& b) const {
        const Object& object = *a.piece.object;
        const Point u = a.at(1) - a.at(0);
        const Point v = b.at(1) - b.at(0);
        const Point normal = outer(u, v);
        const double size = size_of(object, a.piece.primitive) + size_of(*b.piece.object, b.piece.primitive);
        const double leverage = a.leverage * b.leverage * norm(u) * norm(v) / norm(normal);
        const double doubt = 64 * float_step * size * leverage + 64 * double_step * norm(a.at(0));
        if (!(std::min(norm(u), norm(v)) > doubt)) return false;
        const double on_a = std::clamp(inner(outer(b.at(0) - a.at(0), v), normal) / inner(normal, normal), 0.0, 1.0);
        const double on_b = std::clamp(inner(a.at(on_a) - b.at(0), v) / inner(v, v), 0.0, 1.0);
        const Point point = a.at(on_a);
        if (norm(point - b.at(on_b)) > 1e-6 * float_step * size + 8 * double_step * norm(point)) return false;
        const double from_ends = std::min(
            {norm(a.at(0) - b.at(0)), norm(a.at(0) - b.at(1)), norm(a.at(1) - b.at(0)), norm(a.at(1) - b.at(1))});
        if ((b.piece.object == &object && from_ends < doubt) || !clears(object, point, leverage)) return false;
        // Where an edge meets a cut, it is on the cut's plane too.
        const pr::Plane* const cut = a.cut ? a.cut : b.cut;
        return around_.is_drawn(a.piece, a.weights(on_a), cut) == Truth::yes &&
               around_.is_drawn(b.piece, b.weights(on_b), cut) == Truth::yes && is_unhidden(a.piece, a.weights(on_a)) &&
               attracts(a, a.weights(on_a), q_.options) == Truth::yes &&
               attracts(b, b.weights(on_b), q_.options) == Truth::yes;
    }

    const Surroundings& around_;
    const Question& q_;
    Bar bar_;
};

} // namespace

std::string find_rival(const Surroundings& around, HitKind kind, const Bar& bar) {
    const RivalSearch search(around, bar);
    if (kind == HitKind::intersection) return search.has_intersection() ? "there is a better intersection" : "";
    for (const Object* object : around.objects()) {
        if (object->desc.style.overlay == bar.overlay && search.has_rival(*object, kind))
            return "object " + std::to_string(object->id.value) + " has a better " + pr::to_string(kind);
    }
    return "";
}

std::string find_nearer_place(const Surroundings& around, const pr::Hit& answer) {
    const Object& object = *around.find(answer.object);
    const RivalSearch search(around, {object.desc.style.overlay, answer.pixel_distance - around.rim_of(object)});
    const bool is_nearer = answer.kind == HitKind::surface
                               ? search.has_rival(object, answer.kind)
                               : object.geometry() && object.geometry()->corner_count() == 2 &&
                                     answer.vertex_count == 2 && answer.kind != HitKind::intersection &&
                                     search.has_rival(piece_of(object, answer.primitive), answer.kind);
    return is_nearer ? "it has a place that is nearer the cursor" : "";
}

} // namespace oracle::nearby

#include "oracle/nearby.hpp"

#include "oracle/meshes.hpp"
#include "oracle/probe.hpp"
#include "oracle/regions.hpp"
#include "oracle/verdict.hpp"
#include "oracle/view.hpp"

namespace oracle {

namespace {

using pr::HitKind;

Truth above_zero(double margin, double slack) {
    return margin > slack ? Truth::yes : margin >= -slack ? Truth::perhaps : Truth::no;
}
double apart(pr::Vec2 a, pr::Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }
double weight(Point weights, std::uint32_t i) { return i == 0 ? weights.x : i == 1 ? weights.y : weights.z; }
Point corner_weights(std::uint32_t i) {
    return {i % 3 == 0 ? 1.0 : 0.0, i % 3 == 1 ? 1.0 : 0.0, i % 3 == 2 ? 1.0 : 0.0};
}

// A primitive, or half a face of a box, in world space.
struct Piece {
    const Object* object = nullptr;
    std::uint32_t primitive = 0;
    std::uint32_t count = 3;
    std::array<Point, 3> corners;
    Point normal;
    std::uint32_t diagonal = 3; // The side that is no edge of the box.

    [[nodiscard]] Point at(Point w) const {
        return corners[0] + (corners[1] - corners[0]) * w.y + (corners[2] - corners[0]) * w.z;
    }
    [[nodiscard]] std::uint32_t sides() const { return count == 3 ? 3 : count - 1; }
};

Piece piece_of(const Object& object, std::uint32_t primitive) {
    Piece piece{&object, primitive, object.geometry()->corner_count()};
    for (std::uint32_t i = 0; i < 3; ++i) piece.corners[i] = object.corner(primitive, std::min(i, piece.count - 1));
    if (piece.count == 3) piece.normal = object.normal(primitive);
    return piece;
}

std::vector<Piece> pieces_of(const Object& object) {
    std::vector<Piece> pieces;
    if (const Geometry* geometry = object.geometry()) {
        for (std::uint32_t i = 0; i < geometry->primitive_count(); ++i) pieces.push_back(piece_of(object, i));
    } else if (const std::optional<Affine> frame = box_frame(object)) {
        static const Geometry box = cube();
        const bool mirrored = frame->determinant() < 0;
        for (std::uint32_t i = 0; i < box.primitive_count(); ++i) {
            Piece piece{&object};
            for (std::uint32_t k = 0; k < 3; ++k) {
                const Point corner = box.positions[box.vertex(i, k)];
                piece.corners[k] = frame->point(corner);
                if (norm(corner - box.positions[box.vertex(i, (k + 1) % 3)]) > 2.5) piece.diagonal = k;
            }
            const auto [a, b, c] = piece.corners;
            piece.normal = unit(outer(b - a, c - a)) * (mirrored ? -1 : 1);
            pieces.push_back(piece);
        }
    }
    return pieces;
}

// How far a point that is in a triangle's plane is inside it; negative outside.
double depth_in(const Piece& piece, Point point) {
    const Point normal = outer(piece.corners[1] - piece.corners[0], piece.corners[2] - piece.corners[0]);
    double least = infinity;
    for (std::uint32_t k = 0; k < 3; ++k) {
        const Point inward = unit(outer(normal, piece.corners[(k + 1) % 3] - piece.corners[k]));
        least = std::min(least, inner(inward, point - piece.corners[k]));
    }
    return least;
}

// The length of which a few float steps are forgiven on a primitive or shape. The rest of a mesh has no say.
double size_of(const Object& object, std::uint32_t primitive) {
    const Affine transform = Affine::from(object.desc.transform);
    const Geometry* const geometry = object.geometry();
    if (!geometry) {
        const pr::Box box = local_bounds(object.form);
        return transform.stretch() * (norm(box.lower) + norm(box.upper));
    }
    double size = 0;
    for (std::uint32_t i = 0; i < geometry->corner_count(); ++i) {
        const PosedVertex posed = pose_vertex(*geometry, object.pose, geometry->vertex(primitive, i));
        size = std::max(size, transform.stretch() * (norm(posed.position) + posed.blur / float_step));
    }
    return size;
}

// Whether a side of a mesh's triangle is a boundary or a crease at `point`.
Truth is_sharp(const Piece& piece, std::uint32_t side, Point point, double angle) {
    const auto same = [](Point a, Point b) { return norm(a - b) == 0; };
    const Point from = piece.corners[side];
    const Point along = unit(piece.corners[(side + 1) % 3] - from);
    const Point outward = unit(outer(along, outer(along, piece.corners[(side + 2) % 3] - from)));
    const double near = 32 * float_step * size_of(*piece.object, piece.primitive);
    // Neighbours are those in the mesh's own space, and flattening lays others on top of them.
    const Affine transform = Affine::from(piece.object->desc.transform);
    const bool is_flattened = std::abs(transform.determinant()) < 1e-12 * std::pow(transform.stretch(), 3);
    Truth sharp = Truth::no;
    bool alone = true;
    bool touched = false;
    for (const Piece& other : pieces_of(*piece.object)) {
        if (other.primitive == piece.primitive) continue;
        bool shares_side = false;
        for (std::uint32_t k = 0; k < 3; ++k) {
            const auto has = [&](std::uint32_t i, std::uint32_t j) {
                return same(piece.corners[(side + i) % 3], other.corners[(k + j) % 3]);
            };
            const bool wound_alike = has(0, 1) && has(1, 0);
            if (!(wound_alike || (has(0, 0) && has(1, 1)))) continue;
            const double turn =
                std::acos(std::clamp(inner(piece.normal, other.normal) * (wound_alike ? 1 : -1), -1.0, 1.0));
            shares_side = true;
            alone = false;
            // A fold right back may be the copy that makes a surface two-sided.
            sharp = std::max(sharp, !(turn < 3.12) ? Truth::perhaps : above_zero(turn - angle, 0.02));
        }
        // At a T-junction, the neighbour is whatever lies just past the side.
        const double height = std::abs(inner(other.normal, point - other.corners[0]));
        if (shares_side || !(height <= near && std::abs(inner(other.normal, along)) < 0.01) ||
            !(depth_in(other, point) >= -near)) {
            continue;
        }
        const bool carries_on =
            !is_flattened && height < near / 1024 && norm(outer(other.normal, piece.normal)) < 1e-9 &&
            depth_in(other, point + outward * (8 * near)) > 2 * near && depth_in(other, point) > -near / 1024;
        alone = alone && !carries_on;
        touched = touched || !carries_on;
    }
    if (sharp == Truth::yes) return sharp;
    return touched ? Truth::perhaps : alone ? Truth::yes : sharp;
}

class Judge {
public:
    // With `only`, that object is judged alone, and nothing hides it.
    Judge(const Question& question, const std::optional<pr::Hit>& answer, const Object* only = nullptr)
        : q_(question), answer_(answer), only_(only), planes_(question.filter.clip_planes) {
        for (const pr::Plane& plane : depth_planes(q_.camera)) planes_.push_back(plane);
        if (only) q_.filter.accept_object = [only](pr::ObjectId id, std::uint64_t) { return id == only->id; };
    }

    // `order` has the kinds that may be given, the preferred first.
    [[nodiscard]] std::string judge(const std::vector<HitKind>& order, bool near_surfaces) const {
        if (!in_viewport(q_.camera, q_.cursor)) return answer_ ? "a hit outside the viewport" : "";
        std::string fault = answer_ ? judge_truth(order) : "";
        for (const HitKind kind : order) {
            const bool is_answer = answer_ && answer_->kind == kind;
            const double limit = is_answer ? answer_->pixel_distance : q_.options.radius;
            if (fault.empty())
                fault = kind == HitKind::surface ? judge_surface(limit, near_surfaces) : find_better(kind, limit);
            if (is_answer) break;
        }
        return fault.empty() || !answer_ ? fault
                                         : fault + "; the answer is " + text(*answer_) + ", " +
                                               std::to_string(answer_->pixel_distance) + " pixels off";
    }

private:
    [[nodiscard]] double pixels_to(Point point) const {
        const std::optional<pr::Vec2> cursor = cursor_at(q_.camera, point);
        return cursor ? apart(*cursor, q_.cursor) : infinity;
    }

    [[nodiscard]] static double blur_at(const Object& object, Point point) {
        return 4 * object.blur + 64 * double_step * norm(point);
    }

    [[nodiscard]] double pixel_blur(const Object& object, Point point) const {
        double sum = 1e-6;
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            const std::optional<pr::Vec2> moved =
                cursor_at(q_.camera, point + corner_weights(axis) * blur_at(object, point));
            if (!moved) return infinity;
            sum += apart(*moved, cursor_at(q_.camera, point).value_or(*moved));
        }
        return sum;
    }

    [[nodiscard]] Truth is_in_view(const Object& object, Point point) const {
        const std::optional<pr::Vec2> cursor = cursor_at(q_.camera, point);
        if (!cursor || !object.seen_by(q_.filter)) return Truth::no;
        const pr::Viewport& port = q_.camera.viewport();
        const double scale = q_.camera.options().pixel_scale;
        const double x = cursor->x * scale - port.x;
        const double y = cursor->y * scale - port.y;
        Truth truth = above_zero(std::min({x, y, port.width - x, port.height - y}), pixel_blur(object, point) * scale);
        for (const pr::Plane& plane : planes_) {
            truth = std::min(truth, above_zero(inner(plane.normal, point) + plane.offset,
                                               blur_at(object, point) * norm(plane.normal)));
        }
        return truth;
    }

    [[nodiscard]] Truth is_drawn(const Piece& piece, Point weights) const {
        const Object& object = *piece.object;
        Truth truth = is_in_view(object, piece.at(weights));
        if (truth == Truth::no || (q_.filter.accept_hit && !q_.filter.accept_hit({.user_data = object.desc.user_data,
                                                                                  .primitive = piece.primitive})))
            return Truth::no;
        if (piece.count < 3) return truth;

        const auto [a, b, c] = piece.corners;
        const double tilt = 1e-9 + blur_at(object, a) * (norm(b - a) + norm(c - a)) / norm(outer(b - a, c - a));
        const double facing =
            -inner(piece.normal, ray_at(q_.camera, *cursor_at(q_.camera, piece.at(weights))).direction);
        if (!(std::abs(facing) > tilt)) {
            truth = Truth::perhaps;
        } else if (object.desc.cull == (facing > 0 ? pr::Cull::front : pr::Cull::back)) {
            return Truth::no;
        }
        return object.geometry() ? std::min(truth, is_opaque(piece, weights)) : truth;
    }

    [[nodiscard]] static Truth is_opaque(const Piece& piece, Point weights) {
        std::array<Truth, 3> around{};
        for (std::uint32_t i = 0; i < 3; ++i) {
            const Point near_by = weights + (corner_weights(i) - corner_weights(i + 1)) * 1e-9;
            around[i] = above_zero(piece.object->geometry()->alpha_margin(piece.primitive, near_by), 1e-5);
        }
        return around[0] == around[1] && around[1] == around[2] ? around[0] : Truth::perhaps;
    }

    // In any direction, a place is forgiven a part of a float step of its distance from the eye or its own origin.
    [[nodiscard]] static double forgiven(const Object& object, Point point, const pr::Ray& ray) {
        const Affine transform = Affine::from(object.desc.transform);
        // A shape has an origin of its own, and so has a pose.
        if (!object.geometry() || !object.pose.palette.empty()) return 0;
        return 0.1 * float_step * std::min(norm(point - transform.origin), norm(point - ray.origin));
    }

    [[nodiscard]] Truth is_unhidden(const Object& owner, std::uint32_t primitive, Point point) const {
        if (only_) return Truth::yes;
        const pr::Ray ray = ray_at(q_.camera, *cursor_at(q_.camera, point));
        Truth truth = Truth::yes;
        for (const Crossing& crossing : crossings(q_.world, ray, q_.filter)) {
            const Object& other = q_.world.object(crossing.hit.object);
            const double gap = inner(point - ray.origin, ray.direction) - crossing.hit.distance - q_.options.bias;
            const double depth = gap * std::abs(inner(crossing.hit.normal, ray.direction));
            const double step = float_step * (size_of(owner, primitive) + size_of(other, crossing.hit.primitive));
            const double rounding = 1e-6 * step + 16 * double_step * norm(point);
            if (depth > forgiven(owner, point, ray) + forgiven(other, point, ray) + rounding) truth = Truth::perhaps;
            if (crossing.sure && depth > 32 * step + crossing.distance_slack + 4 * blur_at(owner, point))
                return Truth::no;
        }
        return truth;
    }

    [[nodiscard]] Truth attracts(const Piece& piece, std::uint32_t side, Point weights) const {
        if (side == piece.diagonal) return Truth::no;
        if (!q_.options.crease_angle || piece.count < 3 || !piece.object->geometry()) return Truth::yes;
        return is_sharp(piece, side, piece.at(weights), *q_.options.crease_angle);
    }

    // Whether the answer may be what it says it is.
    [[nodiscard]] std::string judge_truth(const std::vector<HitKind>& order) const {
        const pr::Hit& hit = *answer_;
        const Object& object = q_.world.object(hit.object);
        if (std::find(order.begin(), order.end(), hit.kind) == order.end()) return "the wrong kind";
        if (hit.kind == HitKind::surface && hit.pixel_distance == 0) return "";
        if (is_in_view(object, hit.position) == Truth::no) return "not in view";
        if (hit.pixel_distance > q_.options.radius) return "beyond the radius";
        if (std::abs(pixels_to(hit.position) - hit.pixel_distance) > pixel_blur(object, hit.position))
            return "the wrong pixel distance";
        const pr::Ray ray = ray_at(q_.camera, *cursor_at(q_.camera, hit.position));
        const double blur = blur_at(object, hit.position) + 1e-9 * norm(Point(hit.position) - ray.origin);
        if (std::abs(inner(Point(hit.position) - ray.origin, ray.direction) - hit.distance) > blur)
            return "the wrong distance";
        if (is_unhidden(object, hit.primitive, hit.position) == Truth::no) return "hidden";
        return object.geometry() ? judge_on_mesh(object) : judge_on_shape(object, {ray.origin, ray.direction, blur});
    }

    [[nodiscard]] std::string judge_on_mesh(const Object& object) const {
        const pr::Hit& hit = *answer_;
        const Piece piece = piece_of(object, hit.primitive);
        const bool is_corner = hit.kind == HitKind::vertex || hit.kind == HitKind::point;
        if (hit.vertex_count != (is_corner ? 1U : hit.kind == HitKind::surface ? 3U : 2U))
            return "the wrong number of vertices";
        if (hit.kind == HitKind::midpoint && hit.barycentric.x != 0.5) return "not a midpoint";

        // The vertices are the primitive's own, in its order, from some corner on.
        for (std::uint32_t first = 0; first < piece.count; ++first) {
            Point weights;
            bool matches = true;
            for (std::uint32_t i = 0; i < hit.vertex_count; ++i) {
                matches =
                    matches && object.geometry()->vertex(hit.primitive, (first + i) % piece.count) == hit.vertices[i];
                weights = weights + corner_weights(first + i) * weight(hit.barycentric, i);
            }
            if (!matches) continue;
            if (std::min({weights.x, weights.y, weights.z}) < 0) return "a negative weight";
            if (norm(piece.at(weights) - hit.position) > blur_at(object, hit.position)) return "off its primitive";
            if (hit.vertex_count == 2 && attracts(piece, first, weights) == Truth::no) return "a smooth edge";
            return is_drawn(piece, weights) == Truth::no ? "not drawn" : "";
        }
        return "vertices that are not its primitive's";
    }

    [[nodiscard]] std::string judge_on_shape(const Object& object, const Probe& probe) const {
        const pr::Hit& hit = *answer_;
        if (object.desc.cull == (hit.front_face ? pr::Cull::front : pr::Cull::back)) return "culled";
        if (q_.filter.accept_hit && !q_.filter.accept_hit(hit)) return "rejected";
        if (hit.kind != HitKind::surface) {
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

    [[nodiscard]] bool surely_shows(const Piece& piece, Point weights) const {
        return is_drawn(piece, weights) == Truth::yes &&
               is_unhidden(*piece.object, piece.primitive, piece.at(weights)) == Truth::yes;
    }

    [[nodiscard]] bool is_nearer(const Piece& piece, Point weights, double limit) const {
        const double pixels = pixels_to(piece.at(weights));
        return pixels < limit && pixels + 2 * pixel_blur(*piece.object, piece.at(weights)) < limit;
    }

    // The weights of the ends of what the planes leave of a side.
    [[nodiscard]] std::optional<std::array<Point, 2>> clipped(const Piece& piece, std::uint32_t side) const {
        std::array<Point, 2> ends{corner_weights(side), corner_weights(side + 1)};
        for (const pr::Plane& plane : planes_) {
            const double margin = 2 * blur_at(*piece.object, piece.corners[0]) * norm(plane.normal);
            const double a = inner(plane.normal, piece.at(ends[0])) + plane.offset - margin;
            const double b = inner(plane.normal, piece.at(ends[1])) + plane.offset - margin;
            if (a <= 0 && b <= 0) return std::nullopt;
            if (a < 0 || b < 0) ends[a < 0 ? 0 : 1] = ends[0] + (ends[1] - ends[0]) * (a / (a - b));
        }
        return ends;
    }

    // A side's nearest point must not show, nor any two pixels of it that are over a pixel nearer than `limit`.
    [[nodiscard]] bool side_is_better(const Piece& piece, std::uint32_t side, double limit) const {
        const std::optional<std::array<Point, 2>> ends = clipped(piece, side);
        if (!ends) return false;
        const std::optional<pr::Vec2> a = cursor_at(q_.camera, piece.at((*ends)[0]));
        const std::optional<pr::Vec2> b = cursor_at(q_.camera, piece.at((*ends)[1]));
        if (!a || !b) return false;
        const Point from{a->x, a->y, 0};
        const Point cursor{q_.cursor.x, q_.cursor.y, 0};
        const Point foot = nearest_on_segment(cursor, from, {b->x, b->y, 0});
        if (norm(foot - cursor) >= limit) return false;
        const auto counts = [&](Point weights) {
            return attracts(piece, side, weights) == Truth::yes && surely_shows(piece, weights);
        };

        const auto weights_at = [&](double pixels) {
            std::array<Point, 2> part = *ends;
            for (int i = 0; i < 50; ++i) {
                const Point middle = (part[0] + part[1]) * 0.5;
                part[apart(*cursor_at(q_.camera, piece.at(middle)), *a) < pixels ? 0 : 1] = middle;
            }
            return part[0];
        };
        const double start = norm(foot - from);
        if (is_nearer(piece, weights_at(start), limit) && counts(weights_at(start))) return true;
        int run = 0;
        for (int i = -static_cast<int>(4 * limit); i <= 4 * limit && run < 8; ++i) {
            const double pixels = start + 0.25 * i;
            if (pixels < 0 || pixels > apart(*a, *b)) continue;
            const Point weights = weights_at(pixels);
            run = is_nearer(piece, weights, limit - 1) && counts(weights) ? run + 1 : 0;
        }
        return run == 8;
    }

    [[nodiscard]] bool is_better(const Piece& piece, HitKind kind, double limit) const {
        if (kind == HitKind::point || kind == HitKind::line || kind == HitKind::surface) {
            if (piece.count != (kind == HitKind::point ? 1U : kind == HitKind::line ? 2U : 3U)) return false;
        }
        const bool of_corners = kind == HitKind::point || kind == HitKind::vertex;
        for (std::uint32_t i = 0; i < (of_corners ? piece.count : piece.sides()); ++i) {
            if (of_corners || kind == HitKind::midpoint) {
                const Point weights =
                    of_corners ? corner_weights(i) : (corner_weights(i) + corner_weights(i + 1)) * 0.5;
                if (is_nearer(piece, weights, limit) && surely_shows(piece, weights) &&
                    (of_corners || attracts(piece, i, weights) == Truth::yes))
                    return true;
            } else if (side_is_better(piece, i, limit)) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] std::string find_better(HitKind kind, double limit) const {
        for (const Object& object : q_.world.objects()) {
            if (!object.seen_by(q_.filter)) continue;
            for (const Piece& piece : pieces_of(object)) {
                if (is_better(piece, kind, limit)) {
                    return "primitive " + std::to_string(piece.primitive) + " of object " +
                           std::to_string(object.id.value) + " has a better hit of kind " +
                           std::to_string(static_cast<int>(kind));
                }
            }
        }
        return "";
    }

    // A cut-out counts only where it is opaque for a pixel around.
    [[nodiscard]] bool surely_covers(pr::Vec2 cursor, bool cutouts_count) const {
        for (const Crossing& crossing : crossings(q_.world, q_.camera, cursor, q_.filter)) {
            const Geometry* geometry = q_.world.object(crossing.hit.object).geometry();
            if (crossing.sure && (cutouts_count || !geometry || geometry->masks.empty())) return true;
        }
        return false;
    }

    [[nodiscard]] bool covers_around(pr::Vec2 cursor) const {
        for (int i = 0; i < 49; ++i) {
            const int row = i / 7;
            if (!surely_covers({cursor.x + (i % 7 - 3) / 5.0, cursor.y + (row - 3) / 5.0}, true)) return false;
        }
        return true;
    }

    [[nodiscard]] std::string judge_surface(double limit, bool near_surfaces) const {
        const bool is_under = answer_ && answer_->pixel_distance == 0;
        std::string fault =
            judge_nearest(crossings(q_.world, q_.camera, q_.cursor, q_.filter), is_under ? answer_ : std::nullopt);
        if (!fault.empty() || is_under || !near_surfaces) return fault;

        // Rays find what the sides of triangles do not: round shapes, and the rims that planes and alpha make.
        for (int i = 0; i < 120; ++i) {
            const double pixels = i < 60 ? limit - 0.001 : limit * (i - 59) / 61;
            const pr::Vec2 cursor{q_.cursor.x + pixels * std::cos(2.4 * i), q_.cursor.y + pixels * std::sin(2.4 * i)};
            if (pixels > 0 && (surely_covers(cursor, false) || (pixels < limit - 1 && covers_around(cursor)))) {
                return "a surface is " + std::to_string(pixels) + " pixels off";
            }
        }
        return find_better(HitKind::surface, limit);
    }

    Question q_;
    std::optional<pr::Hit> answer_;
    const Object* only_;
    std::vector<pr::Plane> planes_;
};

const std::vector<HitKind>& picking_order() {
    static const std::vector order{HitKind::point, HitKind::line, HitKind::surface};
    return order;
}

} // namespace

std::string judge_pick_within(const Question& question, const std::optional<pr::Hit>& answer) {
    return Judge(question, answer).judge(picking_order(), true);
}

std::string judge_pick_all_within(const Question& question, const std::vector<pr::Hit>& answer) {
    if (!std::is_sorted(answer.begin(), answer.end(),
                        [](const pr::Hit& a, const pr::Hit& b) { return a.distance < b.distance; }))
        return "out of order";
    for (const Object& object : question.world.objects()) {
        std::optional<pr::Hit> own;
        for (const pr::Hit& hit : answer) {
            if (hit.object != object.id) continue;
            if (own || !object.seen_by(question.filter)) return "one hit too many: " + text(hit);
            own = hit;
        }
        std::string fault =
            object.seen_by(question.filter) ? Judge(question, own, &object).judge(picking_order(), true) : "";
        if (!fault.empty()) return fault;
    }
    return "";
}

std::string judge_snap(const Question& question, const std::optional<pr::Hit>& answer) {
    std::vector order{HitKind::vertex, HitKind::edge, HitKind::surface};
    if (question.options.midpoints) order.insert(order.begin() + 1, HitKind::midpoint);
    return Judge(question, answer).judge(order, false);
}

} // namespace oracle

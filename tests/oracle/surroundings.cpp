#include "oracle/surroundings.hpp"

#include "oracle/styles.hpp"
#include "oracle/view.hpp"

namespace oracle::nearby {

namespace {

Truth survives_cutouts(const Piece& piece, Point weights) {
    std::array<Truth, 3> around{};
    for (std::uint32_t i = 0; i < 3; ++i) {
        const Point near_by = weights + (corner_weights(i) - corner_weights(i + 1)) * 1e-9;
        around[i] = above_zero(piece.object->geometry()->alpha_margin(piece.primitive, near_by), 1e-5);
    }
    return around[0] == around[1] && around[1] == around[2] ? around[0] : Truth::perhaps;
}

// In any direction, a place is forgiven a part of a float step of its distance from the eye or its own origin.
double forgiven(const Object& object, Point point, const pr::Ray& ray) {
    const Affine transform = Affine::from(object.desc.transform);
    // A shape has an origin of its own, and so has a pose.
    if (!object.geometry() || !object.pose.palette.empty()) return 0;
    return 0.1 * float_step * std::min(norm(point - transform.origin), norm(point - ray.origin));
}

// No more than the cosine between a ray and the normal of what it crosses.
double facing_of(const Object& object, const pr::Hit& hit, Point direction) {
    if (hit.kind == pr::HitKind::point) return 1;
    if (hit.kind != pr::HitKind::line) return std::abs(inner(hit.normal, direction));
    return norm(outer(unit(object.corner(hit.primitive, 1) - object.corner(hit.primitive, 0)), direction));
}

} // namespace

Surroundings::Surroundings(const Question& question, bool is_snap, pr::ObjectId only)
    : q_(question), is_snap_(is_snap), only_(only), drawn_(as_drawn(question.world, question.camera)),
      planes_(question.filter.clip_planes) {
    for (const pr::Plane& plane : depth_planes(q_.camera)) planes_.push_back(plane);
    if (only != pr::ObjectId{})
        std::erase_if(drawn_, [&](const Object& object) { return object.id != only && !object.occludes(q_.filter); });
    for (const Object& object : drawn_) {
        if (object.seen_by(q_.filter)) findable_.push_back(&object);
    }
}

const Object* Surroundings::find(pr::ObjectId id) const {
    const auto found = std::find_if(findable_.begin(), findable_.end(), [id](const Object* o) { return o->id == id; });
    return found == findable_.end() ? nullptr : *found;
}

std::vector<Crossing> Surroundings::crossings_at(pr::Vec2 cursor) const {
    return crossings(drawn_, q_.camera, cursor, q_.filter);
}

double Surroundings::depth_of(const Object& object, Point point) const {
    const pr::Ray ray = ray_at(q_.camera, *cursor_at(q_.camera, point));
    return inner(point - ray.origin, ray.direction) - object.desc.style.depth_bias;
}

bool Surroundings::shows_caps(const pr::Plane& plane, Point point) const {
    return q_.filter.caps && inner(plane.normal, ray_at(q_.camera, *cursor_at(q_.camera, point)).direction) > 0;
}

double Surroundings::pixels_to(Point point) const {
    const std::optional<pr::Vec2> cursor = cursor_at(q_.camera, point);
    return cursor ? apart(*cursor, q_.cursor) : infinity;
}

double Surroundings::blur_at(const Object& object, Point point) {
    return 4 * object.blur + 64 * double_step * norm(point);
}

double Surroundings::pixel_blur(const Object& object, Point point) const {
    double sum = 1e-6;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const std::optional<pr::Vec2> moved =
            cursor_at(q_.camera, point + corner_weights(axis) * blur_at(object, point));
        if (!moved) return infinity;
        sum += apart(*moved, cursor_at(q_.camera, point).value_or(*moved));
    }
    return sum;
}

Truth Surroundings::is_in_view(const Object& object, Point point, const pr::Plane* cut) const {
    const std::optional<pr::Vec2> cursor = cursor_at(q_.camera, point);
    if (!cursor) return Truth::no;
    const pr::Viewport& port = q_.camera.viewport();
    const double scale = q_.camera.options().pixel_scale;
    const double x = cursor->x * scale - port.x;
    const double y = cursor->y * scale - port.y;
    Truth truth = above_zero(std::min({x, y, port.width - x, port.height - y}), pixel_blur(object, point) * scale);
    for (const pr::Plane& plane : planes_) {
        if (&plane == cut) continue;
        truth = std::min(
            truth, above_zero(inner(plane.normal, point) + plane.offset, blur_at(object, point) * norm(plane.normal)));
    }
    return truth;
}

Truth Surroundings::is_drawn(const Piece& piece, Point weights, const pr::Plane* cut) const {
    const Object& object = *piece.object;
    Truth truth = is_in_view(object, piece.at(weights), cut);
    if (truth == Truth::no || (q_.filter.accept_hit && !q_.filter.accept_hit({.user_data = object.desc.user_data,
                                                                              .primitive = piece.primitive})))
        return Truth::no;
    if (piece.count < 3) return truth;

    const auto [a, b, c] = piece.corners;
    const double tilt = 1e-9 + blur_at(object, a) * (norm(b - a) + norm(c - a)) / norm(outer(b - a, c - a));
    const double facing = -inner(piece.normal, ray_at(q_.camera, *cursor_at(q_.camera, piece.at(weights))).direction);
    if (!(std::abs(facing) > tilt)) {
        truth = Truth::perhaps;
    } else if (object.desc.cull == (facing > 0 ? pr::Cull::front : pr::Cull::back)) {
        return Truth::no;
    }
    return object.geometry() ? std::min(truth, survives_cutouts(piece, weights)) : truth;
}

Truth Surroundings::is_drawn(const Edge& edge, Point weights) const {
    const Truth truth = is_drawn(edge.piece, weights, edge.cut);
    if (!edge.cut || truth == Truth::yes) return truth;
    const Point point = edge.piece.at(weights);
    const Object& object = *edge.piece.object;
    const Truth in_view = is_in_view(object, point, edge.cut);
    if (in_view == Truth::no || !shows_caps(*edge.cut, point)) return truth;

    // The rim of a cap has the cap on one side.
    const pr::Vec2 cursor = *cursor_at(q_.camera, point);
    int capped = 0;
    for (int i = 0; i < 8; ++i) {
        const pr::Vec2 beside = cursor + pr::Vec2{std::cos(0.785 * i), std::sin(0.785 * i)} / 64;
        const std::vector<Crossing> seen = crossings({&object, 1}, q_.camera, beside, q_.filter);
        if (!seen.empty() && seen[0].sure && seen[0].hit.kind == pr::HitKind::cap &&
            norm(unit(edge.cut->normal) + seen[0].hit.normal) < 1e-12) {
            ++capped;
        }
    }
    const bool is_sure = capped >= 4 && pixel_blur(object, point) * edge.leverage < 1e-3 && !q_.filter.accept_hit;
    return is_sure ? in_view : Truth::perhaps;
}

Truth Surroundings::is_unhidden(const Object& owner, std::uint32_t primitive, Point point) const {
    const pr::Vec2 center = *cursor_at(q_.camera, point);
    const Truth at_center = is_unhidden_at(center, owner, primitive, point);
    if (rim_of(owner) == 0) return at_center;
    const double share = std::max(1 - rim_of(owner) / pixels_to(point), 0.0);
    const Truth at_rim = is_unhidden_at(q_.cursor + (center - q_.cursor) * share, owner, primitive, point);
    return pixels_to(point) <= q_.options.radius + 1e-3 ? std::max(at_rim, std::min(at_center, Truth::perhaps))
                                                        : at_rim;
}

Truth Surroundings::is_unhidden_at(pr::Vec2 cursor, const Object& owner, std::uint32_t primitive, Point point) const {
    const pr::Ray ray = ray_at(q_.camera, cursor);
    const pr::DrawStyle& style = owner.desc.style;
    Truth truth = Truth::yes;
    for (const Crossing& crossing : crossings_at(cursor)) {
        const pr::Hit& hit = crossing.hit;
        if (crossing.overlay < style.overlay || (only_ != pr::ObjectId{} && !crossing.occluder)) continue;
        if (crossing.overlay > style.overlay) {
            if (crossing.sure) return Truth::no;
            truth = Truth::perhaps;
            continue;
        }
        const Object& other =
            *std::find_if(drawn_.begin(), drawn_.end(), [&](const Object& o) { return o.id == hit.object; });
        const double own_bias = is_snap_ && hit.object == owner.id ? own_stroke_bias(owner, q_.camera, point) : 0;
        const double gap = depth_of(owner, point) - crossing.depth() - q_.options.bias - own_bias;
        const double depth = gap * facing_of(other, hit, ray.direction);
        const double step = float_step * (size_of(owner, primitive) + size_of(other, hit.primitive));
        const double rounding = 1e-6 * step + 16 * double_step * (norm(point) + std::abs(style.depth_bias));
        if ((other.is_wide() ? gap : depth) > forgiven(owner, point, ray) + forgiven(other, point, ray) + rounding)
            truth = Truth::perhaps;
        if (crossing.sure && depth > 32 * step + crossing.depth_slack() + 4 * blur_at(owner, point)) return Truth::no;
    }
    return truth;
}

} // namespace oracle::nearby

// Every shape is convex, so its signed distance along a line falls and then rises. Searching that curve needs none of
// the closed forms that the library solves.

#include "oracle/probe.hpp"

#include <optional>

namespace oracle {

namespace {

// A capsule, or the cube from -1 to 1, in a frame of its own.
struct Solid {
    Affine to_world;
    std::optional<pr::Capsule> capsule;

    [[nodiscard]] Point center() const { return capsule ? (Point(capsule->a) + capsule->b) * 0.5 : Point{}; }
    [[nodiscard]] double reach() const { return capsule ? norm(center() - capsule->a) + capsule->radius : 2; }

    [[nodiscard]] double height(Point p) const {
        if (capsule) return norm(p - nearest_on_segment(p, capsule->a, capsule->b)) - capsule->radius;
        return std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}) - 1;
    }

    [[nodiscard]] Point outward(Point p) const {
        if (capsule) return p - nearest_on_segment(p, capsule->a, capsule->b);
        if (std::abs(p.x) >= std::abs(p.y) && std::abs(p.x) >= std::abs(p.z)) return {p.x, 0, 0};
        return std::abs(p.y) >= std::abs(p.z) ? Point{0, p.y, 0} : Point{0, 0, p.z};
    }
};

Solid solid_of(const Object& object) {
    const Affine transform = Affine::from(object.desc.transform);
    if (const auto* s = std::get_if<pr::Sphere>(&object.form)) return {transform, {{s->center, s->center, s->radius}}};
    if (const auto* capsule = std::get_if<pr::Capsule>(&object.form)) return {transform, *capsule};
    if (const auto* box = std::get_if<pr::Box>(&object.form)) {
        const Point half = (Point(box->upper) - box->lower) * 0.5;
        return {transform * shifted(half + box->lower) * scaled(half.x, half.y, half.z), {}};
    }
    const auto& box = std::get<pr::OrientedBox>(object.form);
    const Affine axes{box.axes[0], box.axes[1], box.axes[2], box.center};
    return {transform * axes * scaled(box.half_size.x, box.half_size.y, box.half_size.z), {}};
}

// A line in a solid's frame.
struct Line {
    const Solid& solid;
    Point origin;
    Point direction;

    [[nodiscard]] Point at(double t) const { return origin + direction * t; }
    [[nodiscard]] double height(double t) const { return solid.height(at(t)); }
    [[nodiscard]] double middle() const {
        return inner(solid.center() - origin, direction) / inner(direction, direction);
    }
    [[nodiscard]] double span() const { return 2 * solid.reach() / norm(direction); }

    [[nodiscard]] double deepest() const {
        double low = middle() - span();
        double high = middle() + span();
        if (norm(at(middle()) - solid.center()) > 2 * solid.reach()) return middle();
        for (int i = 0; i < 90; ++i) {
            const double third = (high - low) / 3;
            if (height(low + third) < height(high - third)) {
                high -= third;
            } else {
                low += third;
            }
        }
        return low;
    }

    // Where the height passes `level` on one `side` of `inside`.
    [[nodiscard]] double boundary(double inside, double side, double level) const {
        double outside = middle() + side * span();
        for (int i = 0; i < 60; ++i) {
            const double half = (inside + outside) / 2;
            (height(half) < level ? inside : outside) = half;
        }
        return inside;
    }
};

std::vector<Crossing> cross_solid(const Solid& solid, const Probe& probe) {
    const Affine to_local = solid.to_world.undo();
    const Line line{solid, to_local.direction(probe.origin - solid.to_world.origin),
                    to_local.direction(probe.direction)};
    const double blur = probe.blur * to_local.stretch();
    const double deepest = line.deepest();
    if (line.height(deepest) > blur) return {};

    const auto normal_at = [&](double t) { return unit(to_local.transposed().direction(solid.outward(line.at(t)))); };
    std::vector<Crossing> result(2);
    for (const double side : {-1.0, 1.0}) {
        const double shallow = line.boundary(deepest, side, blur);
        const double deep = line.boundary(deepest, side, -blur);
        Crossing& crossing = result[side < 0 ? 0 : 1];
        crossing.sure = line.height(deepest) < -blur;
        crossing.hit.distance = (shallow + deep) / 2;
        crossing.hit.front_face = side < 0;
        crossing.hit.normal = normal_at(crossing.hit.distance).vec3();
        crossing.distance_slack = std::abs(shallow - deep) + probe.blur;
        crossing.normal_slack = 4 * norm(normal_at(shallow) - normal_at(deep)) +
                                4 * blur / solid.reach() * to_local.stretch() * solid.to_world.stretch();
    }
    return result;
}

Point largest_product(const Affine& m) {
    return std::max({outer(m.x, m.y), outer(m.y, m.z), outer(m.z, m.x)},
                    [](Point a, Point b) { return norm(a) < norm(b); });
}

// All of a line of the solid's frame lands on each point of the plate that a zero scale leaves.
std::vector<Crossing> cross_plate(const Solid& solid, const Probe& probe) {
    const Affine& flat = solid.to_world;
    if (norm(largest_product(flat)) == 0) return {};
    const Point normal = unit(largest_product(flat));
    const Point lost = unit(largest_product(flat.transposed()));
    const double approach = inner(normal, probe.direction);
    const double distance = inner(normal, flat.origin - probe.origin) / approach;
    if (!std::isfinite(distance)) return {};

    const Point thickness = normal * flat.stretch();
    const Affine to_local =
        Affine{flat.x + thickness * lost.x, flat.y + thickness * lost.y, flat.z + thickness * lost.z, {}}.undo();
    const Line line{solid, to_local.direction(probe.origin - flat.origin + probe.direction * distance), lost};
    const double slack = 2 * probe.blur / std::abs(approach);
    const double height = line.height(line.deepest());
    if (height > slack * to_local.stretch()) return {};

    std::vector<Crossing> result(2);
    for (const bool front : {true, false}) {
        Crossing& crossing = result[front ? 0 : 1];
        crossing.sure = height < -slack * to_local.stretch();
        crossing.hit.distance = distance;
        crossing.hit.front_face = front;
        crossing.hit.normal = (normal * ((approach < 0) == front ? 1 : -1)).vec3();
        crossing.distance_slack = slack;
        crossing.normal_slack = 1e-9;
    }
    return result;
}

} // namespace

std::optional<Affine> box_frame(const Object& object) {
    const Solid solid = solid_of(object);
    return solid.capsule ? std::nullopt : std::optional(solid.to_world);
}

std::vector<Crossing> cross_shape(const Object& object, const Probe& probe) {
    const Solid solid = solid_of(object);
    if (Affine::from(object.desc.transform).determinant() != 0) return cross_solid(solid, probe);
    std::vector<Crossing> sides = cross_plate(solid, probe);
    // A plate's two sides coincide, so a list of hits need not have both.
    if (!sides.empty() && object.desc.cull == pr::Cull::none) sides.back().sure = false;
    return sides;
}

} // namespace oracle

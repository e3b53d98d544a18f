#include "math/solids.hpp"

#include "math/numbers.hpp"

namespace pickray::detail {
namespace {

constexpr Chord whole_line{-infinity, infinity, {}, {}};

/// Cuts `part` down to where `lower <= t * speed <= upper`, between two planes that face along and against `normal`.
/// False if nothing is left.
bool cut(Chord& part, Vec3 normal, double lower, double upper, double speed) {
    if (speed == 0) return lower <= 0 && upper >= 0;
    const bool rising = speed > 0;
    const double entry = (rising ? lower : upper) / speed;
    const double exit = (rising ? upper : lower) / speed;
    if (entry > part.entry) {
        part.entry = entry;
        part.entry_normal = rising ? -normal : normal;
    }
    if (exit < part.exit) {
        part.exit = exit;
        part.exit_normal = rising ? normal : -normal;
    }
    return part.entry <= part.exit;
}

/// Lengthens `part` to reach a point of the surface.
void reach(Chord& part, double t, Vec3 normal) {
    if (t < part.entry) {
        part.entry = t;
        part.entry_normal = normal;
    }
    if (t > part.exit) {
        part.exit = t;
        part.exit_normal = normal;
    }
}

/// The unit normals of the pairs of planes that bound a box; a zero bounds nothing. All are zero if the axes span no
/// area.
std::array<Vec3, 4> face_normals(const std::array<Vec3, 3>& axes) {
    const auto unit_or_zero = [](Vec3 v) { return unit(v).value_or(Vec3{}); };
    const Vec3 a = unit_or_zero(axes[0]), b = unit_or_zero(axes[1]), c = unit_or_zero(axes[2]);
    const std::array<Vec3, 3> faces{cross(b, c), cross(c, a), cross(a, b)};
    if (std::abs(dot(a, faces[0])) > 1024 * double_roundoff) {
        return {unit_or_zero(faces[0]), unit_or_zero(faces[1]), unit_or_zero(faces[2]), Vec3{}};
    }
    // The axes lie in one plane, so the box is a polygon: that plane bounds it, and so does each pair of its sides.
    const Vec3 flat = unit_or_zero(faces[largest_axis({length(faces[0]), length(faces[1]), length(faces[2])})]);
    return {flat, cross(flat, a), cross(flat, b), cross(flat, c)};
}

} // namespace

// The textbook quadratic subtracts the squares of the distance and loses the whole sphere from 1e8 radii away. Going
// to the line's nearest point first loses only the rounding of the distance itself.
std::optional<Chord> chord(const Sphere& sphere, Vec3 origin, Vec3 direction) {
    const Vec3 from_center = origin - sphere.center;
    const double middle = -dot(from_center, direction);
    const Vec3 nearest = from_center + direction * middle;
    if (sphere.radius == 0) {
        if (nearest != Vec3{}) return std::nullopt;
        return Chord{middle, middle, -direction, direction};
    }
    const Vec3 offset = nearest / sphere.radius;
    const double half_squared = 1 - dot(offset, offset);
    if (!(half_squared >= 0)) return std::nullopt;
    const double half = std::sqrt(half_squared);
    return Chord{middle - half * sphere.radius, middle + half * sphere.radius, offset - direction * half,
                 offset + direction * half};
}

std::optional<Chord> chord(const Box& box, Vec3 origin, Vec3 direction) {
    const Vec3 lower = box.lower - origin;
    const Vec3 upper = box.upper - origin;
    Chord part = whole_line;
    if (cut(part, {1, 0, 0}, lower.x, upper.x, direction.x) && cut(part, {0, 1, 0}, lower.y, upper.y, direction.y) &&
        cut(part, {0, 0, 1}, lower.z, upper.z, direction.z)) {
        return part;
    }
    return std::nullopt;
}

std::optional<Chord> chord(const OrientedBox& box, Vec3 origin, Vec3 direction) {
    Chord part = whole_line;
    for (const Vec3 normal : face_normals(box.axes)) {
        double half = 0;
        for (std::size_t i = 0; i < 3; ++i) half += std::abs(dot(normal, box.axes[i])) * box.half_size[i];
        const double middle = dot(normal, box.center - origin);
        if (!cut(part, normal, middle - half, middle + half, dot(normal, direction))) return std::nullopt;
    }
    if (part.entry == -infinity) return std::nullopt;
    return part;
}

// A capsule is convex, so its chord runs from the first to the last crossing of its end spheres and its side.
std::optional<Chord> chord(const Capsule& capsule, Vec3 origin, Vec3 direction) {
    // Starting beside the capsule makes the three pieces agree on the line, however far away its origin is.
    const double start = dot(capsule.a - origin, direction);
    const Vec3 from_a = (origin - capsule.a) + direction * start;
    const Vec3 span = capsule.b - capsule.a;

    Chord part{infinity, -infinity, {}, {}};
    for (const Vec3 end : {Vec3{}, span}) {
        if (const std::optional<Chord> cap = chord(Sphere{end, capsule.radius}, from_a, direction)) {
            reach(part, cap->entry, cap->entry_normal);
            reach(part, cap->exit, cap->exit_normal);
        }
    }

    // Seen along the axis, the side is a circle. A line along the axis meets only the ends.
    if (const std::optional<Vec3> axis = unit(span)) {
        const double height = dot(from_a, *axis);
        const double climb = dot(direction, *axis);
        const Vec3 across = direction - *axis * climb;
        const double speed = length(across);
        const std::optional<Chord> circle =
            speed > 0 ? chord(Sphere{{}, capsule.radius}, from_a - *axis * height, across / speed) : std::nullopt;
        const auto reach_side = [&](double t, Vec3 normal) {
            const double along = height + t * climb;
            if (along >= 0 && along <= dot(span, *axis)) reach(part, t, normal);
        };
        if (circle) {
            reach_side(circle->entry / speed, circle->entry_normal);
            reach_side(circle->exit / speed, circle->exit_normal);
        }
    }

    if (part.entry > part.exit) return std::nullopt;
    return Chord{start + part.entry, start + part.exit, part.entry_normal, part.exit_normal};
}

} // namespace pickray::detail

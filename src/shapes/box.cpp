#include "math/errors.hpp"
#include "shapes/convex.hpp"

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

std::optional<Chord> box_chord(const Box& box, Vec3 origin, Vec3 direction) {
    const Vec3 lower = box.lower - origin;
    const Vec3 upper = box.upper - origin;
    Chord part = whole_line;
    if (cut(part, {1, 0, 0}, lower.x, upper.x, direction.x) && cut(part, {0, 1, 0}, lower.y, upper.y, direction.y) &&
        cut(part, {0, 0, 1}, lower.z, upper.z, direction.z)) {
        return part;
    }
    return std::nullopt;
}

std::optional<Chord> oriented_box_chord(const OrientedBox& box, Vec3 origin, Vec3 direction) {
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

/// Its facets are the halves of its faces. An oriented box is one of these with a placement that turns it.
class BoxShape final : public ConvexShape {
public:
    BoxShape(const Box& box, const Affine& placement)
        : ConvexShape({.bounds = Affine{}.bounds(box), .facet_count = 12, .edge_count = 2}, placement), box_(box) {}

    [[nodiscard]] Box quick_bounds(const Affine& placed) const override { return placed.bounds(box_); }
    [[nodiscard]] std::size_t memory_usage() const override { return sizeof(*this); }

    /// The front is outwards. The side from the last corner to the first is the face's diagonal.
    [[nodiscard]] std::array<Vec3, 3> corners_of(const Primitive& facet) const override {
        const std::uint32_t id = facet.id;
        PICKRAY_ASSERT(id < traits.facet_count);
        const std::size_t axis = id / 4;
        const bool is_upper = (id & 2) != 0;
        const std::size_t across = is_upper ? next_axis(axis) : next_axis(next_axis(axis));
        const auto [from, to] = (id & 1) != 0 ? std::pair{box_.upper, box_.lower} : std::pair{box_.lower, box_.upper};
        std::array<Vec3, 3> corners{from, from, to};
        corners[1][across] = to[across];
        for (Vec3& corner : corners) corner[axis] = is_upper ? box_.upper[axis] : box_.lower[axis];
        return corners;
    }

    bool any_patch(PatchQuery& query) const override {
        for (std::size_t face = 0; face < 6; ++face) {
            const std::size_t axis = face / 2;
            Vec3 corner = box_.lower;
            if (face % 2 == 1) corner[axis] = box_.upper[axis];
            std::array<Vec3, 4> quad{corner, corner, corner, corner};
            quad[1][(axis + 1) % 3] = quad[2][(axis + 1) % 3] = box_.upper[(axis + 1) % 3];
            quad[2][(axis + 2) % 3] = quad[3][(axis + 2) % 3] = box_.upper[(axis + 2) % 3];
            if (query.test(quad)) return true;
        }
        return false;
    }

private:
    [[nodiscard]] std::optional<Chord> chord(Vec3 origin, Vec3 direction) const override {
        return box_chord(box_, origin, direction);
    }

    /// A clip plane or another object may lie on the face too.
    [[nodiscard]] Intersection locate(const RaySpace& space, Vec3 point, Vec3 outward) const override {
        const double distance = space.from_object().point(point).z;
        const std::size_t axis = largest_axis(abs(outward));
        point[axis] = outward[axis] > 0 ? box_.upper[axis] : box_.lower[axis];
        std::array<Vec3, 3> face{box_.lower, box_.upper, box_.lower};
        face[2][(axis + 1) % 3] = box_.upper[(axis + 1) % 3];
        for (Vec3& corner : face) corner[axis] = point[axis];
        return {space.axis_plane_distance(face).value_or(distance), point, {}};
    }

    Box box_;
};

} // namespace

Result<SharedShape> make_shape(const Box& box) {
    if (box == Box{}) return refuse(ErrorCode::invalid_argument, "the box is empty");
    const Affine placement = Affine::moving_by(box.center());
    if (Result<> valid = check_solid(placement, "box", "size, upper minus lower,", box.size()); !valid)
        return valid.error();
    return {std::make_shared<BoxShape>(Box{box.lower - box.center(), box.upper - box.center()}, placement)};
}

Result<SharedShape> make_shape(const OrientedBox& box) {
    const auto& [u, v, w] = box.axes;
    const Affine placement{{{{u.x, v.x, w.x}, {u.y, v.y, w.y}, {u.z, v.z, w.z}}}, box.center};
    if (Result<> valid = check_solid(placement, "box", "half_size", box.half_size); !valid) return valid.error();
    return {std::make_shared<BoxShape>(Box{-box.half_size, box.half_size}, placement)};
}

} // namespace pickray::detail

namespace pickray {

std::optional<SolidHit> intersect(const Ray& ray, const Box& box) {
    if (!detail::is_finite(box.lower) || !detail::is_finite(box.upper) || box.empty()) return std::nullopt;
    return detail::first_surface(ray, box, detail::box_chord);
}

std::optional<SolidHit> intersect(const Ray& ray, const OrientedBox& box) {
    if (!detail::is_finite(box.center)) return std::nullopt;
    for (std::size_t i = 0; i < 3; ++i) {
        if (!detail::is_finite(box.axes[i]) || !detail::is_size(box.half_size[i])) return std::nullopt;
    }
    return detail::first_surface(ray, box, detail::oriented_box_chord);
}

} // namespace pickray

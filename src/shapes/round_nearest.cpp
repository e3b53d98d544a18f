#include "shapes/convex.hpp"
#include "shapes/nearest_query.hpp"

namespace pickray::detail {
namespace {

/// A piece of a round surface: the unit sphere, or the unit tube about the z axis, cut by planes.
///
/// An extreme of the distance is a local one of the whole quadric, or of the curve in which a plane cuts it, or lies
/// where two planes do. Each is offered, and any other place that is kept does no harm.
class QuadricSearch {
public:
    enum class Kind { sphere, tube };

    /// `directions` are the piece's axes in the shape's space, and `sizes` their lengths. `borders` end the piece.
    QuadricSearch(NearestQuery& query, Kind kind, const Affine& directions, Vec3 sizes, std::span<const Plane> borders)
        : query_(query), is_tube_(kind == Kind::tube), directions_(directions), borders_(borders),
          to_shape_(directions * Affine{{{{sizes.x, 0, 0}, {0, sizes.y, 0}, {0, 0, sizes.z}}}, {}}),
          from_point_(Affine{query.to_world.rows, query.to_world.offset - query.point} * to_shape_) {}

    void run() {
        search_surface();
        for (std::size_t i = 0; i < plane_count(); ++i) {
            const Plane first = plane(i);
            if (first.normal == Vec3{}) continue;
            search_curve(first);
            for (std::size_t j = 0; j < i; ++j) search_line(first, plane(j));
        }
    }

private:
    /// More than the rounding of a place that was computed to lie on a plane.
    static constexpr double plane_margin = 1e-13;

    [[nodiscard]] std::size_t plane_count() const { return borders_.size() + query_.planes.size(); }

    /// In the piece's space, with a unit normal. One that a flattened piece is parallel to keeps all or nothing.
    [[nodiscard]] Plane plane(std::size_t index) const {
        if (index < borders_.size()) return borders_[index];
        const Plane local = pull_back(pull_back(query_.planes[index - borders_.size()], query_.to_world), to_shape_);
        const std::optional<Vec3> normal = unit(local.normal);
        if (!normal) return {{}, local.offset < 0 ? -1.0 : 1.0};
        return {*normal, local.offset / dot(local.normal, *normal)};
    }

    /// The part of `v` that counts towards the radius.
    [[nodiscard]] Vec3 radial(Vec3 v) const { return {v.x, v.y, is_tube_ ? 0 : v.z}; }

    void offer(Vec3 place) {
        const std::optional<Vec3> outward = unit(radial(place));
        if (!outward || !is_finite(place)) return;
        place = *outward + (place - radial(place));
        for (std::size_t i = 0; i < plane_count(); ++i) {
            if (!(evaluate(plane(i), place) >= -plane_margin)) return;
        }
        query_.take(to_shape_.point(place), directions_.direction(*outward));
    }

    /// Where the tube's line through `place` comes nearest to the point. Not finite if it is flattened to a point.
    [[nodiscard]] Vec3 slid_along_tube(Vec3 place) const {
        const Vec3 along = from_point_.direction({0, 0, 1});
        return {place.x, place.y, -dot(from_point_.point(radial(place)), along) / dot(along, along)};
    }

    void search_surface() {
        std::array axes{from_point_.direction({1, 0, 0}), from_point_.direction({0, 1, 0}),
                        from_point_.direction({0, 0, 1})};
        if (!is_tube_) {
            for (const Vec3 place : ellipsoid_extremes(axes, from_point_.offset, query_.extreme)) offer(place);
            return;
        }
        // Seen along its axis, a tube is an ellipse.
        const Vec3 along = unit(axes[2]).value_or(Vec3{});
        const auto across = [along](Vec3 v) { return v - along * dot(v, along); };
        const std::array ellipse{across(axes[0]), across(axes[1])};
        for (const Vec3 place : ellipsoid_extremes(ellipse, across(from_point_.offset), query_.extreme)) {
            offer(slid_along_tube(place));
        }
    }

    void search_ellipse(Vec3 center, Vec3 u, Vec3 v) {
        const std::array axes{from_point_.direction(u), from_point_.direction(v)};
        for (const Vec3 weights : ellipsoid_extremes(axes, from_point_.point(center), query_.extreme)) {
            offer(center + u * weights.x + v * weights.y);
        }
    }

    void search_curve(const Plane& cut) {
        const Vec3 normal = cut.normal;
        const double offset = cut.offset;
        if (!is_tube_) {
            if (!(std::abs(offset) <= 1)) return;
            const Vec3 u = perpendicular(normal) * std::sqrt(1 - offset * offset);
            return search_ellipse(normal * -offset, u, cross(normal, u));
        }
        // As the plane turns towards the axis, its ellipse grows into two lines. On the way, both are tried.
        if (std::abs(normal.z) > 1e-10) {
            search_ellipse({0, 0, -offset / normal.z}, {1, 0, -normal.x / normal.z}, {0, 1, -normal.y / normal.z});
        }
        if (std::abs(normal.z) > 1e-5) return;
        const Vec3 across = normalize(radial(normal));
        for (const double side : {-1.0, 1.0}) {
            const auto at_height = [&](double z) {
                const double depth = -(offset + normal.z * z) / dot(across, normal);
                return across * depth + Vec3{-across.y, across.x, 0} * (side * std::sqrt(1 - depth * depth)) +
                       Vec3{0, 0, z};
            };
            offer(at_height(slid_along_tube(at_height(0)).z));
        }
    }

    void search_line(const Plane& first, const Plane& second) {
        // Within the first plane's own axes, the line stays on both however nearly parallel they are.
        const Vec3 u = perpendicular(first.normal);
        const Vec3 v = cross(first.normal, u);
        const std::optional<Vec3> rising = unit(u * dot(u, second.normal) + v * dot(v, second.normal));
        if (!rising) return;
        const Vec3 foot = first.normal * -first.offset;
        const Vec3 origin = foot - *rising * (evaluate(second, foot) / dot(*rising, second.normal));
        const Vec3 direction = cross(first.normal, *rising);
        const double speed = length(radial(direction));
        if (const std::optional<Chord> chord = sphere_chord({{}, 1}, radial(origin), radial(direction) / speed)) {
            for (const double along : {chord->entry, chord->exit}) offer(origin + direction * (along / speed));
        }
    }

    NearestQuery& query_;
    bool is_tube_;
    Affine directions_;
    std::span<const Plane> borders_;
    Affine to_shape_;
    Affine from_point_; ///< From the piece's space to offsets from the query's point.
};

} // namespace

void RoundShape::find_nearest(NearestQuery& query) const {
    using Kind = QuadricSearch::Kind;
    const double radius = solid_.radius;
    const Vec3 ball{radius, radius, radius};
    const std::optional<Vec3> axis = unit(solid_.b - solid_.a);
    if (!axis) return QuadricSearch(query, Kind::sphere, Affine::moving_by(solid_.a), ball, {}).run();

    const Vec3 u = perpendicular(*axis);
    const Vec3 v = cross(*axis, u);
    const std::array<Vec3, 3> rows{{{u.x, v.x, axis->x}, {u.y, v.y, axis->y}, {u.z, v.z, axis->z}}};
    const std::array<Plane, 2> ends{{{{0, 0, 1}, 1}, {{0, 0, -1}, 1}}};
    const Plane lower_half{{0, 0, -1}, 0};
    const Plane upper_half{{0, 0, 1}, 0};
    const Vec3 tube{radius, radius, dot(solid_.b - solid_.a, *axis) / 2};
    QuadricSearch(query, Kind::tube, {rows, (solid_.a + solid_.b) * 0.5}, tube, ends).run();
    QuadricSearch(query, Kind::sphere, {rows, solid_.a}, ball, {&lower_half, 1}).run();
    QuadricSearch(query, Kind::sphere, {rows, solid_.b}, ball, {&upper_half, 1}).run();
}

} // namespace pickray::detail

#include "shapes/convex.hpp"

namespace pickray::detail {
namespace {

Box swept_bounds(const Capsule& solid, const Affine& transform) {
    const auto& rows = transform.rows;
    const Vec3 half_size = Vec3{length(rows[0]), length(rows[1]), length(rows[2])} * solid.radius;
    const Vec3 a = transform.point(solid.a);
    const Vec3 b = transform.point(solid.b);
    return merge({a - half_size, a + half_size}, {b - half_size, b + half_size});
}

/// A triangle of a ball, or a strip along a capsule's side.
struct Patch {
    std::array<Vec3, 3> normals; ///< At its corners. A strip has two, and repeats the second.
    Vec3 center;
    std::optional<Vec3> far_center; ///< Of a strip.
};

bool test_patch(PatchQuery& query, const Patch& patch, double radius) {
    const auto& [p, q, r] = patch.normals;
    const Vec3 far_center = patch.far_center.value_or(patch.center);
    const std::array<Vec3, 4> corners{patch.center + p * radius, patch.center + q * radius, far_center + r * radius,
                                      far_center + p * radius};
    const std::span<const Vec3> flat(corners.data(), patch.far_center ? 4 : 3);
    // A weighted mean of unit vectors has a squared length of at least one less a third of their squared spread.
    const double sag = std::max({dot(p - q, p - q), dot(q - r, q - r), dot(r - p, r - p)}) / 3;
    if (const std::optional<bool> answer = query.test_curved(flat, sag, radius)) return *answer;

    const Vec3 pq = normalize(p + q);
    const auto part = [&](Vec3 a, Vec3 b, Vec3 c) {
        return test_patch(query, {{a, b, c}, patch.center, patch.far_center}, radius);
    };
    if (patch.far_center) return part(p, pq, pq) || part(pq, q, q);
    const Vec3 qr = normalize(q + r);
    const Vec3 rp = normalize(r + p);
    return part(pq, qr, rp) || part(p, pq, rp) || part(q, qr, pq) || part(r, rp, qr);
}

} // namespace

RoundShape::RoundShape(const Capsule& solid, Vec3 center, ChordOf<Capsule> chord_of)
    : ConvexShape({.bounds = swept_bounds(solid, {}), .is_curved = true}, Affine::moving_by(center)), solid_(solid),
      chord_of_(chord_of) {}

Box RoundShape::quick_bounds(const Affine& placed) const { return swept_bounds(solid_, placed); }

bool RoundShape::any_patch(PatchQuery& query) const {
    const auto holds_of = [&](const Patch& patch) { return test_patch(query, patch, solid_.radius); };
    const Vec3 axis = unit(solid_.b - solid_.a).value_or(Vec3{0, 0, 1});
    const Vec3 u = perpendicular(axis);
    const Vec3 v = cross(axis, u);
    const std::array<Vec3, 5> ring{u, v, -u, -v, u};
    for (std::size_t i = 0; i < 4; ++i) {
        if (holds_of({{ring[i], ring[i + 1], -axis}, solid_.a, {}}) ||
            holds_of({{ring[i], ring[i + 1], axis}, solid_.b, {}}) ||
            (solid_.a != solid_.b && holds_of({{ring[i], ring[i + 1], ring[i + 1]}, solid_.a, solid_.b}))) {
            return true;
        }
    }
    return false;
}

} // namespace pickray::detail

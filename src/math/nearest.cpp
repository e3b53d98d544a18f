#include "math/nearest.hpp"

#include <tuple>
#include <utility>

namespace pickray::detail {
namespace {

/// It goes from the lesser end, so that both triangles of an edge round alike.
NearestPlace nearest_on_side(std::span<const Vec3> corners, std::size_t from, std::size_t to) {
    const auto key = [corners](std::size_t i) { return std::tie(corners[i].x, corners[i].y, corners[i].z); };
    if (key(to) < key(from)) std::swap(from, to);
    const Vec3 side = corners[to] - corners[from];
    const double along = -dot(corners[from], side);
    const double squared = dot(side, side);
    const double share = along <= 0 ? 0 : along >= squared ? 1 : along / squared;
    NearestPlace place{length(share == 1 ? corners[to] : corners[from] + side * share), {}};
    place.weights[to] = share;
    place.weights[from] = 1 - share;
    return place;
}

NearestPlace nearest_on_triangle(std::span<const Vec3> corners) {
    const Vec3 a = corners[0];
    const Vec3 ab = corners[1] - a;
    const Vec3 ac = corners[2] - a;
    const Vec3 area = cross(ab, ac);
    // The normal of a sliver has few digits left, so its sides are tried whatever that says.
    const bool is_sliver = !(max_norm(area) > 1e-4 * max_norm(ab) * max_norm(ac));

    NearestPlace best{infinity, {}};
    Vec3 weights;
    if (const std::optional<Vec3> normal = unit(area)) {
        const double per_area = 1 / dot(area, *normal);
        weights.y = dot(cross(ac, a), *normal) * per_area;
        weights.z = dot(cross(a, ab), *normal) * per_area;
        weights.x = 1 - weights.y - weights.z;
        if (weights.x > 0 && weights.y > 0 && weights.z > 0) {
            if (!is_sliver) return {std::abs(dot(a, *normal)), weights};
            best = {length(weighted_mean(corners, weights)), weights};
        }
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
        if (weights[corner] > 0 && !is_sliver) continue;
        const NearestPlace place = nearest_on_side(corners, next_axis(corner), next_axis(next_axis(corner)));
        if (place.distance < best.distance) best = place;
    }
    return best;
}

/// Turns pairs of `axes` until all are at right angles, and `basis` with them: the singular value decomposition by
/// one-sided Jacobi rotations, which keeps the digits of a short axis.
void make_orthogonal(std::array<Vec3, 3>& axes, std::array<Vec3, 3>& basis) {
    bool turned = true;
    for (int sweep = 0; sweep < 12 && std::exchange(turned, false); ++sweep) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::size_t j = next_axis(i);
            const double first = dot(axes[i], axes[i]);
            const double second = dot(axes[j], axes[j]);
            const double skew = dot(axes[i], axes[j]);
            if (!(std::abs(skew) > 8 * double_roundoff * std::sqrt(first * second))) continue;
            const double cotangent = (second - first) / (2 * skew);
            const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::hypot(1.0, cotangent));
            const double cosine = 1 / std::sqrt(1 + tangent * tangent);
            for (std::array<Vec3, 3>* const vectors : {&axes, &basis}) {
                const Vec3 p = (*vectors)[i];
                const Vec3 q = (*vectors)[j];
                (*vectors)[i] = (p - q * tangent) * cosine;
                (*vectors)[j] = (q + p * tangent) * cosine;
            }
            turned = true;
        }
    }
}

// On the unit sphere, the sum of gap_i y_i^2 + 2 slope_i y_i is stationary where y_i = -slope_i / (gap_i + m), for an m
// that makes y a unit vector. One gap is zero and none is negative. The least value has the one positive m, and the
// only other local minimum has the negative m nearest to zero. Between its poles 1 / |y| is concave in m, so from
// `start`, where |y| is at least one, Newton's method moves away from zero and never passes the root.
Vec3 solve_secular(Vec3 gaps, Vec3 slopes, double start) {
    Vec3 y;
    double m = start;
    for (int round = 0; round < 100; ++round) {
        double falling = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            if (slopes[i] == 0) continue;
            y[i] = -slopes[i] / (gaps[i] + m);
            falling += y[i] * y[i] / (gaps[i] + m);
        }
        const double squared = dot(y, y);
        const double step = squared * (std::sqrt(squared) - 1) / falling;
        if (!(squared > 1 && step / m > double_roundoff)) break;
        m += step;
    }
    return normalize(y);
}

} // namespace

NearestPlace nearest_to_origin(std::span<const Vec3> corners) {
    PICKRAY_ASSERT(!corners.empty() && corners.size() <= 3);
    return corners.size() == 3 ? nearest_on_triangle(corners) : nearest_on_side(corners, 0, corners.size() - 1);
}

std::array<Vec3, 2> ellipsoid_extremes(std::span<const Vec3> axes, Vec3 center, Extreme extreme) {
    PICKRAY_ASSERT(axes.size() == 2 || axes.size() == 3);
    double size = std::numeric_limits<double>::min();
    for (const Vec3 axis : axes) size = std::max(size, max_norm(axis));
    std::array<Vec3, 3> principal{};
    std::array<Vec3, 3> basis{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (std::size_t i = 0; i < axes.size(); ++i) principal[i] = axes[i] / size;
    make_orthogonal(principal, basis);

    // The squared distance, less a constant, over a scale that leaves no coefficient much above one.
    const double scale = std::max(size, max_norm(center)) * (extreme == Extreme::nearest ? 1 : -1);
    Vec3 gaps;
    Vec3 slopes;
    std::size_t lowest = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        gaps[i] = dot(principal[i], principal[i]) * (size / scale);
        slopes[i] = dot(principal[i], center / scale);
        if (gaps[i] < gaps[lowest]) lowest = i;
    }
    gaps = gaps - Vec3{1, 1, 1} * gaps[lowest];
    // On a plane of symmetry both roots are zero. Far less than a rounding beside it, they need no case of their own.
    const double start = std::max(std::abs(slopes[lowest]), 1e-40);
    slopes[lowest] = std::copysign(start, slopes[lowest]);

    const auto weights_from = [&](double m) {
        const Vec3 y = solve_secular(gaps, slopes, m);
        return basis[0] * y.x + basis[1] * y.y + basis[2] * y.z;
    };
    return {weights_from(start), weights_from(-start)};
}

} // namespace pickray::detail

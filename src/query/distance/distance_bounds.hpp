#pragma once

#include "bvh/tree.hpp"
#include "math/affine.hpp"

namespace pickray::detail {

/// Lower bounds, in float and eight at a time, on how far the boxes and primitives of a mesh are from a point.
///
/// They are taken in axes that turn with the mesh and have the world's lengths. There a box is still a box under any
/// turn and any scale along its own axes, zero too, and only a shear loosens its bound. A key is a squared distance in
/// a unit that suits a float.
class DistanceBounds {
public:
    /// `from_point` takes the mesh, whose coordinates are within `extent` of zero, to offsets from the point.
    DistanceBounds(const Affine& from_point, double extent) {
        const Affine turned = from_point.rows == Affine{}.rows ? from_point : upright(from_point);
        const double reach = turned.max_scale() * std::max(extent, 1e-30);
        const double offset = max_norm(turned.offset);
        per_world_unit_ = 0x1p20 / std::max(reach + offset, 1e-290);

        double shear = 0;
        for (std::size_t row = 0; row < 3; ++row) {
            offsets_[row] = static_cast<float>(turned.offset[row] * per_world_unit_);
            for (std::size_t column = 0; column < 3; ++column) {
                rows_[row][column] = static_cast<float>(turned.rows[row][column] * per_world_unit_);
                if (row != column) shear += std::abs(turned.rows[row][column]) * extent;
            }
        }
        // A turn that was given in float has some.
        is_sheared_ = shear > 16 * float_roundoff * reach;
        // Without shear, a coordinate is one product plus the offset, and so off by a share of itself and of that.
        const double rounding = 16 * float_roundoff * (offset + (is_sheared_ ? reach : 0));
        // The last terms are for the rounding of the distances in double, and for factors too small for a float.
        margin_ = (rounding + (is_sheared_ ? 0 : shear) + 64 * double_roundoff * reach) * per_world_unit_ +
                  1e-43 * extent + 1e-18;
    }

    /// What is within `distance` has no higher key.
    [[nodiscard]] float key_of(double distance) const {
        const double most = std::min(distance * per_world_unit_ + margin_, 1e15);
        return static_cast<float>(most * most * (1 + 32 * float_roundoff));
    }

    /// That of an unused lane has no meaning.
    [[nodiscard]] PICKRAY_INLINE F8 keys(const Node& node) const {
        Vectors lower = load(node.sides.data());
        Vectors upper = load(node.sides.data() + 3);
        if (!is_sheared_) return gap_squared(place(lower), place(upper));

        const Vectors least = lower;
        const Vectors most = upper;
        for (std::size_t row = 0; row < 3; ++row) {
            lower[row] = upper[row] = F8::splat(offsets_[row]);
            for (std::size_t column = 0; column < 3; ++column) {
                const float factor = rows_[row][column];
                lower[row] = lower[row] + (factor < 0 ? most : least)[column] * F8::splat(factor);
                upper[row] = upper[row] + (factor < 0 ? least : most)[column] * F8::splat(factor);
            }
        }
        return gap_squared(lower, upper);
    }

    /// From afar, many triangles' boxes are nearer than the nearest triangle. But along any direction, no place of a
    /// triangle is nearer than all its corners, and along that to its centroid this is a close bound.
    [[nodiscard]] PICKRAY_INLINE F8 keys(const Packet& packet) const {
        const Vectors a = place(load(packet.corners[0].data()));
        const Vectors b = place(load(packet.corners[1].data()));
        const Vectors c = place(load(packet.corners[2].data()));
        Vectors lower;
        Vectors upper;
        Vectors way;
        F8 terms = F8::splat(0);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lower[axis] = min(min(a[axis], b[axis]), c[axis]);
            upper[axis] = max(max(a[axis], b[axis]), c[axis]);
            way[axis] = a[axis] + b[axis] + c[axis];
            terms = terms + abs(way[axis]) * max(abs(lower[axis]), abs(upper[axis]));
        }
        const F8 error = terms * F8::splat(16 * static_cast<float>(float_roundoff));
        const F8 along = max(min(min(inner(way, a), inner(way, b)), inner(way, c)) - error, F8::splat(0));
        return max(gap_squared(lower, upper), along / (inner(way, way) + F8::splat(1e-30F)) * along);
    }

private:
    using Vectors = std::array<F8, 3>;

    /// `transform`, then the rotation or reflection that takes its columns most nearly to the positive axes.
    static Affine upright(const Affine& transform) {
        const std::array columns{transform.direction({1, 0, 0}), transform.direction({0, 1, 0}),
                                 transform.direction({0, 0, 1})};
        Vec3 sizes{max_norm(columns[0]), max_norm(columns[1]), max_norm(columns[2])};
        const std::size_t first = largest_axis(sizes);
        sizes[first] = -1;
        const std::size_t second = largest_axis(sizes);

        Affine turn;
        const Vec3 x = unit(columns[first]).value_or(Vec3{1, 0, 0});
        const Vec3 y = cross(unit(cross(x, columns[second])).value_or(x), x);
        turn.rows[first] = x;
        turn.rows[second] = length(y) > 0.5 ? normalize(y) : perpendicular(x);
        turn.rows[3 - first - second] = cross(x, turn.rows[second]);
        Affine turned = turn * transform;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (turned.rows[axis][axis] >= 0) continue;
            turned.rows[axis] = -turned.rows[axis];
            turned.offset[axis] = -turned.offset[axis];
        }
        return turned;
    }

    static PICKRAY_INLINE Vectors load(const Lanes* axes) {
        return {F8::load(axes[0].data()), F8::load(axes[1].data()), F8::load(axes[2].data())};
    }

    static PICKRAY_INLINE F8 inner(const Vectors& a, const Vectors& b) {
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    }

    static PICKRAY_INLINE F8 gap_squared(const Vectors& lower, const Vectors& upper) {
        const F8 zero = F8::splat(0);
        const auto gap = [&](std::size_t axis) { return max(lower[axis], min(upper[axis], zero)); };
        const Vectors gaps{gap(0), gap(1), gap(2)};
        return inner(gaps, gaps);
    }

    [[nodiscard]] PICKRAY_INLINE Vectors place(const Vectors& points) const {
        const auto coordinate = [&](std::size_t row) {
            const auto term = [&](std::size_t column) { return points[column] * F8::splat(rows_[row][column]); };
            return (is_sheared_ ? term(0) + term(1) + term(2) : term(row)) + F8::splat(offsets_[row]);
        };
        return {coordinate(0), coordinate(1), coordinate(2)};
    }

    std::array<Float3, 3> rows_{};
    Float3 offsets_{};
    double per_world_unit_ = 1;
    double margin_ = 0;
    bool is_sheared_ = false;
};

} // namespace pickray::detail

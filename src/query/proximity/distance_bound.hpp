#pragma once

#include "shapes/node_boxes.hpp"

// Tests in float and in mesh space, which only ever let too much through. Their rounding is bounded from each box's or
// leaf's own coordinates, so a far part of a mesh does not slow a search in the rest.
namespace pickray::detail {

/// Bounds pixel distances from below. Over any set of points, the distance is at least the least x and y over the
/// highest w. A key is the square of that, in a unit of its own.
class DistanceBound {
public:
    DistanceBound(const Projection& screen, const Object& object) {
        const LocalPlane x(screen.x, object);
        const LocalPlane y(screen.y, object);
        const LocalPlane w(screen.w, object);
        const double size = std::max(x.size(), y.size());
        // A smaller unit only raises the limit.
        unit_ = size < 1e100 * w.size() ? size / w.size() : 1e100;
        const auto opposite = [](BoundedPlaneF plane) {
            for (float& term : plane.terms) term = -term;
            return plane;
        };
        sides_ = {x.over(size), y.over(size)};
        sides_[2] = opposite(sides_[0]);
        sides_[3] = opposite(sides_[1]);
        w_ = w.in_float();
        side_columns_ = columns_of(sides_);
        w_columns_ = columns_of({w_, w_, w_, w_});
    }

    /// No key of what is within `pixels` is higher.
    [[nodiscard]] float key_of(double pixels) const {
        const double scaled = pixels + pixel_epsilon < 1e19 * unit_ ? (pixels + pixel_epsilon) / unit_ : 1e19;
        return static_cast<float>(std::max(scaled * scaled * (1 + 32 * float_roundoff), 1e-30));
    }

    [[nodiscard]] PICKRAY_INLINE F8 keys(const NodeBoxes& boxes) const {
        const F8 zero = F8::splat(0);
        const F8 x = min(min(boxes.highest(sides_[0]), boxes.highest(sides_[2])), zero);
        const F8 y = min(min(boxes.highest(sides_[1]), boxes.highest(sides_[3])), zero);
        const F8 w = max(boxes.highest(w_), F8::splat(least_w));
        return (x * x + y * y) / (w * w);
    }

    /// Readies `is_within` for the corners of these primitives.
    PICKRAY_INLINE void set_to(std::span<const Primitive> primitives) {
        F4 sizes = F4::splat(0);
        for (const Primitive& primitive : primitives) {
            for (const Float3& corner : primitive.corners) sizes = max(sizes, abs(F4::load_point(corner.data())));
        }
        const F4 size = max(max(sizes.broadcast<0>(), sizes.broadcast<1>()), sizes.broadcast<2>());
        side_offsets_ = side_columns_[3] + side_columns_[4] * size;
        w_offset_ = w_columns_[3] + w_columns_[4] * size;
    }

    /// Whether the key of `Count` corners together is at most `limit`.
    template <std::size_t Count> [[nodiscard]] PICKRAY_INLINE bool is_within(const Float3* corners, float limit) const {
        F4 sides = F4::splat(-2);
        F4 w = F4::splat(least_w);
        for (std::size_t corner = 0; corner < Count; ++corner) {
            const Float3& point = corners[corner];
            const auto at = [&point](const Columns& columns, F4 offsets) {
                return columns[0] * F4::splat(point[0]) + columns[1] * F4::splat(point[1]) +
                       (columns[2] * F4::splat(point[2]) + offsets);
            };
            sides = max(sides, at(side_columns_, side_offsets_));
            w = max(w, at(w_columns_, w_offset_));
        }
        // Of two opposite sides, at most one is negative. The last term is for underflow.
        const F4 gaps = min(sides, F4::splat(0));
        const std::array<float, 4> squares = lanes_of(gaps * gaps);
        return (squares[0] + squares[1]) + (squares[2] + squares[3]) <=
               limit * w.first() * w.first() + least_w * least_w;
    }

private:
    using Columns = std::array<F4, 5>; ///< Of four planes: the normals' three, the raised offsets, and the slopes.

    /// Its square is still a normal float.
    static constexpr float least_w = 1e-18F;

    static Columns columns_of(const std::array<BoundedPlaneF, 4>& planes) {
        const auto& [a, b, c, d] = planes;
        const auto terms = [&planes](std::size_t i) {
            return F4::of(planes[0].terms[i], planes[1].terms[i], planes[2].terms[i], planes[3].terms[i]);
        };
        return {terms(0), terms(1), terms(2), terms(3) + F4::of(a.error, b.error, c.error, d.error),
                F4::of(a.slope, b.slope, c.slope, d.slope)};
    }

    std::array<BoundedPlaneF, 4> sides_; ///< x, y, -x and -y.
    BoundedPlaneF w_;
    Columns side_columns_;
    Columns w_columns_;
    F4 side_offsets_ = F4::splat(0);
    F4 w_offset_ = F4::splat(0);
    double unit_; ///< In cursor units.
};

} // namespace pickray::detail

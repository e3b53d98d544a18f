#pragma once

#include "view/screen.hpp"

#include <optional>
#include <vector>

namespace pickray::detail {

/// A smooth piece of the border of what is drawn of a curved surface, in the shape's own space.
class BorderCurve {
public:
    struct Place {
        Vec3 point;
        Vec3 outward;
        bool front = true;
    };

    /// `share` is from 0 to 1.
    [[nodiscard]] virtual Place at(double share) const = 0;

protected:
    ~BorderCurve() = default;
};

/// A camera in a shape's own space. It takes the curves on which a curved surface may come nearest the cursor.
class SilhouetteQuery {
public:
    /// The planes from this one on cut into a surface. Those before it are the viewport's sides.
    static constexpr std::size_t first_cutting_plane = 4;

    Projection screen;         ///< Its origin is the cursor.
    std::vector<Plane> planes; ///< They keep what is drawn.
    Vec3 eye;                  ///< From a point p, the eye lies along `eye - p * eye_w`.
    double eye_w = 0;
    bool draws_front = true;
    bool draws_back = true;
    std::optional<std::size_t> only_cut; ///< If set, just the cut by this one of `planes` is wanted.

    /// `nearest` is the share of `curve` that is nearest the cursor.
    virtual void take(const BorderCurve& curve, double nearest) = 0;

protected:
    ~SilhouetteQuery() = default;
};

} // namespace pickray::detail

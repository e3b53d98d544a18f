#pragma once

#include "query/proximity/proximity_query.hpp"

#include <vector>

namespace pickray::detail {

/// The spaces behind large, opaque triangles, or patches of small ones, that have hidden something, so that one wall
/// spares a ray to each of the thousands of points behind it. They only save time: a ray finds hidden whatever a shadow
/// covers.
class ShadowVolumes {
public:
    /// Every shadow is tried at every node, so there are few.
    static constexpr std::size_t capacity = 16;

    struct Shadow {
        /// In world space. The first is at most how far a point is behind the triangle, beyond the bias and
        /// the triangle's own rounding. The rest keep its outline, as far as the query's radius reaches.
        std::vector<Plane> planes;
        std::pair<ObjectId, std::uint32_t> caster; ///< The object and its facet; no object for a patch.
        std::size_t made = 0;                      ///< The `version` that it came with.
        mutable std::size_t used = 0;              ///< The last `version` in which it covered something.
        int overlay = 0;                           ///< The caster's.
        double depth_bias = 0;

        /// By how much more than others an object must be behind the first plane. Infinite if it is drawn over it.
        [[nodiscard]] double lift_of(const Object& object) const {
            if (object.style.overlay != overlay) return object.style.overlay > overlay ? infinity : 0;
            return std::max(object.style.depth_bias - depth_bias, 0.0) * (1 + 16 * double_roundoff);
        }
    };

    /// Adds the facets at `surface` that are worth it, in place of those that have been idle longest.
    void add(const ProximityQuery& query, const Object& object, const Hit& surface, double bias);

    /// Adds the patch of a mesh around the cursor, as `shadow_of_patch` has it.
    void add_patch(const ProximityQuery& query, const Object& object, const Hit& surface, double bias,
                   std::size_t most_triangles);

    /// Whether one shadow holds all of `points` of `object`, whose positions are known to within `error`.
    [[nodiscard]] bool cover(const Object& object, std::span<const Vec3> points, double error) const;

    [[nodiscard]] std::span<const Shadow> all() const { return shadows_; }

    /// It changes whenever `all` does.
    [[nodiscard]] std::size_t version() const { return version_; }

private:
    void add_facet(const ProximityQuery& query, const Object& object, const Primitive& primitive, const Hit& surface,
                   double bias);

    void keep(const Object& object, std::vector<Plane> planes, std::pair<ObjectId, std::uint32_t> caster);

    std::vector<Shadow> shadows_;
    std::size_t version_ = 0;
};

} // namespace pickray::detail

#pragma once

#include "query/proximity/proximity_query.hpp"

#include <vector>

namespace pickray::detail {

/// The spaces behind large, opaque triangles that have hidden something, so that one wall spares a ray to each of the
/// thousands of points behind it. They only save time: a ray finds hidden whatever a shadow covers.
class ShadowVolumes {
public:
    /// World-space planes that keep the shadow, as far as the query's radius reaches.
    using Shadow = std::vector<Plane>;

    /// Adds the triangle at `surface`, if it is worth it. Only what is `gap` or more behind it is in its shadow.
    void add(const ProximityQuery& query, const Object& object, const Hit& surface, double gap);

    [[nodiscard]] bool cover(Vec3 point) const;
    [[nodiscard]] const std::vector<Shadow>& all() const { return shadows_; }

private:
    std::vector<Shadow> shadows_;
    std::vector<std::pair<ObjectId, std::uint32_t>> casters_; ///< The object and triangle of each.
};

} // namespace pickray::detail

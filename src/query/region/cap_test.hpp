#pragma once

#include "query/region/region_test.hpp"

namespace pickray::detail {

/// The caps of the object that a region is set to, when the region sees through things.
///
/// Behind each place of a cap is a back face, so caps matter only where the planes cut that face away. Such a face
/// casts a shadow on the cap's plane, and a few rays in the shadow tell whether the cap is there. They find each piece
/// of the shadow, in the region or out of it, that the cut's own outline does not cross.
class CapTest {
public:
    explicit CapTest(RegionTest& region);

    /// Whether caps could change what the object's surfaces say.
    [[nodiscard]] bool matters() const { return !shadows_.empty(); }

    /// A hit on the cap in front of a triangle, in the region or out of it.
    std::optional<Hit> find(std::span<const Vec3> triangle, Question question);

    /// The same for all of a shape without a BVH.
    bool test_shape(Question question);

    /// Gives `sink` the mesh's triangles that may have a cap in front of them: within the region's bounds, or anywhere.
    void for_each_triangle(PrimitiveSink& sink, bool anywhere) const;

private:
    /// For one plane that faces the eye.
    struct Shadow {
        std::vector<Plane> world; ///< They keep what lies behind a drawn place of that plane.
        std::vector<Plane> local; ///< The same in the object's space.
        std::vector<Plane> cuts;  ///< In that space too, the planes that may remove a face behind it.
    };

    std::optional<Hit> find_before(std::span<const Vec3> polygon, const Shadow& shadow, Question question);

    RegionTest& region_;
    std::vector<Shadow> shadows_;
};

} // namespace pickray::detail

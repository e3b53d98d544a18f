#pragma once

#include "query/proximity/facet.hpp"
#include "query/proximity/shadow_volumes.hpp"

#include <tuple>

namespace pickray::detail {

struct Candidate {
    double pixels; ///< Of `place` from the cursor, `quantized`.
    double depth;  ///< Grows along a ray.
    const Object* object;
    Primitive primitive;
    Feature feature;
    Vec3 place; ///< The feature's nearest.

    [[nodiscard]] auto rank() const { return std::tie(pixels, depth, object->id, primitive.id, feature.index); }
};

/// Gathers every feature that is farther from the cursor than `floor`, within a radius that shrinks once it has enough.
class CandidateBatch {
public:
    CandidateBatch(const ProximityQuery& query, HitKind kind, double floor, double radius, std::size_t enough)
        : query_(query), kind_(kind), floor_(floor), radius_(radius), enough_(enough), full_(2 * enough) {}

    /// Searches an object's facets, nearest first. What is clipped, or in one of `shadows`, may be left out.
    void search(const Object& object, std::span<const ShadowVolumes::Shadow> shadows);

    [[nodiscard]] double radius() const { return radius_; }
    std::span<const Candidate> in_order();

private:
    class Visitor;

    void take(const Object& object, const Primitive& primitive);

    const ProximityQuery& query_;
    HitKind kind_;
    double floor_;
    double radius_;
    std::size_t enough_;
    std::size_t full_;
    std::vector<Candidate> found_;
};

} // namespace pickray::detail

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
    std::uint32_t index; ///< As in `Feature`.
    Vec3 place;          ///< The feature's nearest.

    [[nodiscard]] auto rank() const { return std::tie(pixels, depth, object->id, primitive.id, index); }
};

/// Takes the features of one kind that are farther from the cursor than a floor and within a radius, roughly nearest
/// first. It lowers the radius as it likes, and ends the search by lowering it to the floor.
class CandidateSink {
public:
    /// What is in one of `shadows`, which may be null and may change meanwhile, may be left out.
    CandidateSink(const ProximityQuery& query, HitKind kind, double floor, double radius, const ShadowVolumes* shadows)
        : radius_(radius), query_(query), kind_(kind), floor_(floor), shadows_(shadows) {}

    /// Searches the facets of one object, or without one of all that pass the filter. What is surely not drawn may be
    /// left out.
    void search(const Object* only);

    [[nodiscard]] double floor() const { return floor_; }
    [[nodiscard]] double radius() const { return radius_; }

    /// What the search has cost and gained: the objects and facets that it looked at, and the candidates among them.
    [[nodiscard]] std::size_t seen() const { return seen_; }
    [[nodiscard]] std::size_t taken() const { return taken_; }

protected:
    ~CandidateSink() = default;

    /// An object's facets are about to be searched.
    virtual void enter(const Object& object) = 0;
    virtual void take(const Candidate& candidate) = 0;

    /// From now on it takes the foremost first instead, and may leave out what is deeper than `depth_`.
    void go_by_depth(double depth) {
        distance_floor_ = query_.distance_floor();
        depth_ = depth;
    }

    /// Whether all of a candidate that is within the radius is deeper than `depth_`.
    [[nodiscard]] bool is_too_deep(const Candidate& candidate) const;

    double radius_;
    double depth_ = infinity; ///< It may be lowered, too.

private:
    class Visitor;

    [[nodiscard]] bool goes_on() const { return radius_ > floor_ && !query_.is_cancelled(); }
    [[nodiscard]] bool is_in_shadow(const Object& object) const;
    void search_object(const Object& object);
    /// `features` has a bit for each index that is wanted.
    void search_facet(const Object& object, const Primitive& primitive, unsigned features = 7);
    void search_cuts(const Object& object, const Primitive& triangle, bool is_absent);
    void search_feature(const Facet& facet, Feature feature);

    const ProximityQuery& query_;
    HitKind kind_;
    double floor_;
    const ShadowVolumes* shadows_;
    std::optional<Plane> distance_floor_; ///< If it goes by depth.
    std::size_t seen_ = 0;
    std::size_t taken_ = 0;
};

} // namespace pickray::detail

#include "query/distance/cap_places.hpp"
#include "query/distance/near_primitives.hpp"
#include "query/distance/objects_within.hpp"

#include <pickray/scene.hpp>

#include <utility>

namespace pickray::detail {
namespace {

class ClosestSearch final : public PrimitiveSink {
public:
    ClosestSearch(const FilterStage& filter, Vec3 point, double radius)
        : filter_(filter), point_(point), radius_(radius), caps_(filter, point) {}

    std::optional<Hit> run() {
        for_each_object_within(filter_, point_, radius_, [this](const Object& object) {
            search(object);
            return true;
        });
        if (!facet_) return hit_;
        return ObjectDistance(*object_, point_, {}).hit_at(*facet_, place_);
    }

    bool take(const Primitive& primitive) override {
        const std::array<Vec3, 3> corners = primitive.as_double();
        const std::optional<NearestPlace> place = from_->nearest(from_->used(corners));
        const Object& object = from_->object();
        if (!place || !would_win(object, place->distance, primitive.id) || !from_->is_drawn(corners)) return true;
        if (filter_.has_hit_callback() && !filter_.passes(object, *from_->hit_at(primitive, *place), callback_rules)) {
            return true;
        }
        object_ = &object;
        facet_ = primitive;
        place_ = *place;
        radius_ = place->distance;
        return true;
    }

private:
    void search(const Object& object) {
        from_.emplace(object, point_, filter_.clip_planes());
        if (object.bvh()) {
            offer_near_primitives(*from_, radius_, Demand::nearest, *this);
        } else if (const std::optional<Hit> hit = from_->nearest_on_solid()) {
            if (would_win(object, hit->distance) && filter_.passes(object, *hit, callback_rules)) keep(object, *hit);
        }
        if (!filter_.has_caps()) return;
        if (const std::optional<Hit> cap = caps_.nearest_on(object, radius_); cap && would_win(object, cap->distance)) {
            keep(object, *cap);
        }
    }

    /// Ties go to the lower object id, then to the lower primitive of a mesh, and to a cap last.
    [[nodiscard]] bool would_win(const Object& object, double distance, std::uint32_t primitive = ~0U) const {
        if (distance != radius_ || !object_) return distance <= radius_;
        return std::pair(object.id, primitive) < std::pair(object_->id, facet_ ? facet_->id : 0U);
    }

    void keep(const Object& object, const Hit& hit) {
        object_ = &object;
        facet_.reset();
        hit_ = hit;
        radius_ = hit.distance;
    }

    const FilterStage& filter_;
    Vec3 point_;
    double radius_;
    CapPlaces caps_;
    std::optional<ObjectDistance> from_; ///< Of the object in hand.

    // The best so far. A mesh's hit is made only at the end, since that reads its indices and attributes.
    const Object* object_ = nullptr;
    std::optional<Primitive> facet_;
    NearestPlace place_;
    std::optional<Hit> hit_;
};

} // namespace
} // namespace pickray::detail

namespace pickray {

std::optional<Hit> Scene::closest(Vec3 point, double max_distance, const Filter& filter) const {
    if (!data_) return std::nullopt;
    const detail::FilterStage stage(*data_, filter);
    if (!detail::can_search(stage, point, max_distance)) return std::nullopt;
    return detail::ClosestSearch(stage, point, max_distance).run();
}

} // namespace pickray

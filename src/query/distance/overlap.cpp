#include "query/distance/cap_places.hpp"
#include "query/distance/near_primitives.hpp"
#include "query/distance/objects_within.hpp"
#include "query/region/elements.hpp"
#include "query/region/selected_primitives.hpp"

#include <pickray/scene.hpp>

#include <algorithm>

namespace pickray::detail {
namespace {

/// One object against a ball.
class BallTest final : public ElementTest {
public:
    BallTest(const FilterStage& filter, const Object& object, const Sphere& ball, Cancellation& cancellation)
        : filter_(filter), object_(object), from_(object, ball.center, filter.clip_planes()), radius_(ball.radius),
          cancellation_(cancellation) {}

    bool touches(std::span<const Vec3> corners) override {
        const std::optional<NearestPlace> place = from_.nearest(corners);
        return place && place->distance <= radius_;
    }

    bool is_contained(std::span<const Vec3> corners) override { return from_.farthest(corners) <= radius_; }

    bool is_present(const Primitive& primitive) override {
        const std::array<Vec3, 3> corners = primitive.as_double();
        if (!from_.is_drawn(corners)) return false;
        if (!filter_.has_hit_callback()) return true;
        const std::optional<NearestPlace> place = from_.nearest(from_.used(corners));
        return place && filter_.passes(object_, *from_.hit_at(primitive, *place), callback_rules);
    }

    /// The primitives that touch the ball, or only whether any does.
    SelectedPrimitives touched(bool listed) {
        SelectedPrimitives found(object_.shape->traits.primitive_count, listed);
        if (!object_.bvh()) {
            const std::optional<Hit> hit = present_solid();
            if (hit && hit->distance <= radius_) found.mark(0);
            return found;
        }
        const auto mark = [&](const Primitive& primitive) {
            if (touches(from_.used(primitive.as_double())) && is_present(primitive)) found.mark(primitive.id);
            return !found.complete() && !cancellation_.poll();
        };
        CallbackSink sink(mark);
        offer_near_primitives(from_, radius_, Demand::any, sink);
        return found;
    }

    /// Whether all that is left of its surfaces, lines and points is in the ball.
    bool is_enclosed() {
        if (!object_.bvh()) return from_.farthest_on_solid() <= radius_ || !present_solid();
        if (holds_bounds()) return true;
        const auto is_inside = [&](const Primitive& primitive) {
            return (is_contained(from_.used(primitive.as_double())) || !is_present(primitive)) && !cancellation_.poll();
        };
        CallbackSink sink(is_inside);
        return Traversal::overlap(*object_.bvh(), kept_volume(from_), sink);
    }

private:
    [[nodiscard]] std::optional<Hit> present_solid() const {
        const std::optional<Hit> hit = from_.nearest_on_solid();
        return hit && filter_.passes(object_, *hit, callback_rules) ? hit : std::nullopt;
    }

    [[nodiscard]] bool holds_bounds() const {
        const double sure = radius_ * (1 - RaySpace::relative_margin);
        for (std::size_t corner = 0; corner < 8; ++corner) {
            if (!(length(from_.from_point().point(corner_of(object_.bvh()->bounds(), corner))) < sure)) return false;
        }
        return true;
    }

    const FilterStage& filter_;
    const Object& object_;
    ObjectDistance from_;
    double radius_;
    Cancellation& cancellation_;
};

} // namespace
} // namespace pickray::detail

namespace pickray {

std::vector<Selected> Scene::overlap(const Sphere& sphere, const SelectOptions& options, const Filter& filter) const {
    using namespace detail;
    if (!data_) return {};
    const FilterStage stage(*data_, filter);
    if (!can_search(stage, sphere.center, sphere.radius)) return {};
    const CapPlaces caps(stage, sphere.center);
    Cancellation cancellation(filter.should_cancel);

    std::vector<Selected> selection;
    for_each_object_within(stage, sphere.center, sphere.radius, [&](const Object& object) {
        if (cancellation.poll()) return false;
        BallTest test(stage, object, sphere, cancellation);
        const bool lists = options.primitives || lists_elements(options);
        if (lists && object.bvh()) {
            SelectedPrimitives touched = test.touched(true);
            // A cap is part of each face behind it, but does not make one enclosed.
            if (!options.enclosed && (options.primitives || options.faces))
                caps.mark_faces(object, sphere.radius, touched, cancellation);
            report_elements(object, options, touched.list(), test, cancellation, selection);
            return true;
        }
        if (!test.touched(false).any() && !caps.nearest_on(object, sphere.radius)) return true;
        if (options.enclosed && (!test.is_enclosed() || caps.has_corner_beyond(object, sphere.radius))) return true;
        if (lists) {
            report_elements(object, options, std::array{std::uint32_t{0}}, test, cancellation, selection);
        } else {
            selection.push_back({object.id, object.user_data, {}});
        }
        return true;
    });
    if (cancellation.is_cancelled()) return {};
    std::sort(selection.begin(), selection.end(),
              [](const Selected& a, const Selected& b) { return a.object < b.object; });
    return selection;
}

} // namespace pickray

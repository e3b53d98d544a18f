#include "query/proximity/occlusion_test.hpp"

#include "query/proximity/proximity.hpp"
#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

constexpr std::size_t most_recent = 4;
constexpr std::size_t remembered_vertices = 64;

/// The camera's ray up to a hit. It collects a surface that hides the hit: the nearest, or else any.
class SightLine final : public HitCollector {
public:
    SightLine(const ProximityQuery& query, const Object& owner, const Hit& hit, double bias, bool wants_nearest)
        : HitCollector(0), filter_(query.filter), ray_(query.ray_at(project(query.screen, hit.position))),
          distance_(dot(hit.position - ray_.origin, ray_.direction)), error_(owner, hit), bias_(bias),
          wants_nearest_(wants_nearest) {
        // The way to a cursor and back rounds more than this does.
        ray_ = {hit.position - ray_.direction * distance_, ray_.direction,
                distance_ - bias - PositionError::distance_error(distance_)};
        shorten(ray_.max_distance);
    }

    [[nodiscard]] const PositionError& error() const { return error_; }
    [[nodiscard]] const Ray& ray() const { return ray_; }
    [[nodiscard]] const std::optional<Hit>& occluder() const { return occluder_; }

    bool take(const Object& object, const Hit& surface) override {
        if (occluder_ && !comes_before(surface, *occluder_)) return true;
        if (!hides(object, surface, ray_.direction, distance_, error_, bias_) || !filter_.passes(object, surface))
            return true;
        occluder_ = surface;
        shorten(surface.distance);
        return wants_nearest_;
    }

private:
    const FilterStage& filter_;
    Ray ray_;
    double distance_;
    PositionError error_;
    double bias_;
    bool wants_nearest_;
    std::optional<Hit> occluder_;
};

} // namespace

std::optional<Hit> nearest_occluder(const ProximityQuery& query, const Object& owner, const Hit& hit, double bias) {
    SightLine sight(query, owner, hit, bias, true);
    cast(query.filter, sight.ray(), sight);
    return sight.occluder();
}

bool OcclusionTest::is_visible(const Object& owner, const Hit& hit) {
    PICKRAY_ASSERT(query_.filter.scene().find(owner.id) == &owner);
    const bool is_vertex = hit.kind == HitKind::vertex;
    const std::size_t slot = hit.vertices[0] % remembered_vertices;
    if (is_vertex && !hidden_vertices_.empty() && hidden_vertices_[slot] == Vertex{&owner, hit.position}) return false;
    if (!is_hidden_from_ray(owner, hit)) return true;
    if (is_vertex) {
        hidden_vertices_.resize(remembered_vertices);
        hidden_vertices_[slot] = {&owner, hit.position};
    }
    return false;
}

void OcclusionTest::count_hidden(const Object& occluder, const Hit& surface) {
    if (++hidden_count_ < next_patch_) return;
    // A try costs at most about as much as the rays so far.
    shadows_.add_patch(query_, occluder, surface, bias_, 8 * hidden_count_);
    next_patch_ *= 4;
}

bool OcclusionTest::is_hidden_from_ray(const Object& owner, const Hit& hit) {
    SightLine sight(query_, owner, hit, bias_, false);
    if (last_visible_ && last_visible_->first == hit.position && last_visible_->second.is_like(sight.error()))
        return false;
    const std::optional<Ray> ray = unit_ray(sight.ray());
    if (!ray) return false;
    const ShearedRay sheared(*ray);
    for (auto known = recent_.begin(); known != recent_.end(); ++known) {
        const Object& object = *known->object;
        if (object.bvh() ? raycast_triangle(object, known->primitive, sheared, sight)
                         : object.shape->raycast(object, sheared, sight)) {
            continue;
        }
        std::rotate(recent_.begin(), known, known + 1);
        // What has hidden two things is likely to hide more.
        shadows_.add(query_, object, *sight.occluder(), bias_);
        count_hidden(object, *sight.occluder());
        return true;
    }
    // A cancelled query has no use for the answer.
    if (query_.is_cancelled(16)) return true;
    if (cast(query_.filter, sight.ray(), sight)) {
        last_visible_ = {hit.position, sight.error()};
        return false;
    }

    const Hit& surface = *sight.occluder();
    const Object& object = *query_.filter.scene().find(surface.object);
    count_hidden(object, surface);
    if (recent_.size() == most_recent) recent_.pop_back();
    recent_.insert(recent_.begin(), {&object, object.bvh() ? object.bvh()->primitive(surface.primitive) : Primitive{}});
    return true;
}

} // namespace pickray::detail

#include "query/proximity/occlusion_test.hpp"

#include "query/proximity/proximity.hpp"
#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

constexpr std::size_t most_recent = 4;
constexpr std::size_t remembered_vertices = 64;

/// Where the disc or stroke of a pick's hit comes nearest the cursor.
Vec2 rim_offset(const ProximityQuery& query, const Object& owner, const Hit& hit) {
    const Vec2 offset = project(query.screen, hit.position);
    const double half_width = query.filter.half_width(owner);
    return length(offset) > half_width ? offset * (1 - half_width / length(offset)) : Vec2{};
}

bool is_stroke(const ProximityQuery& query, const Object& owner, const Hit& hit) {
    return (hit.kind == HitKind::point || hit.kind == HitKind::line) && query.filter.half_width(owner) > 0;
}

/// The camera's ray to a hit, or to the rim of its stroke.
struct Sight {
    Sight(const ProximityQuery& query, const Object& owner, const Hit& hit, bool at_rim)
        : offset(at_rim ? rim_offset(query, owner, hit) : project(query.screen, hit.position)),
          ray(query.ray_at(offset)), distance(at_rim ? hit.distance : dot(hit.position - ray.origin, ray.direction)) {
        // The way to a cursor and back rounds more than this does.
        if (!at_rim) ray.origin = hit.position - ray.direction * distance;
        ray.max_distance = std::max(ray.max_distance, distance);
    }

    Vec2 offset;
    Ray ray;
    double distance;
};

/// Collects what hides a hit: the foremost, or else anything.
class SightLine final : public DepthCollector {
public:
    enum class Wants { any, any_occluder, foremost };

    SightLine(const ProximityQuery& query, const Object& owner, const Hit& hit, const Sight& sight, double bias,
              Wants wants)
        : DepthCollector(sight.ray), filter_(query.filter), sight_(sight), cursor_(query.cursor + sight.offset),
          error_(owner, hit), bias_(bias), wants_(wants), owner_(owner.id),
          own_bias_(hit.kind == HitKind::line ? 0 : own_stroke_bias(filter_, owner, hit.position)) {
        limit_to(filter_.depth_of(owner, sight.distance - bias - PositionError::distance_error(sight.distance)));
    }

    [[nodiscard]] const PositionError& error() const { return error_; }
    [[nodiscard]] const std::optional<Hit>& occluder() const { return occluder_; }

    /// Each tells whether nothing hides the hit, unless the foremost is wanted.
    bool passes_scene() { return cast(filter_, sight_.ray, cursor_, *this); }
    bool passes(const Object& object, const std::optional<Primitive>& triangle, const ShearedRay& ray) {
        if (!triangle) return cast_object(filter_, object, ray, cursor_, *this);
        aim(object.style.overlay, object.style.depth_bias);
        return raycast_triangle(object, *triangle, ray, *this);
    }

    bool take(const Object& object, const Hit& surface) override {
        if (wants_ == Wants::any_occluder && !filter_.is_occluder(object)) return true;
        if (occluder_ && !filter_.comes_before(surface, *occluder_)) return true;
        const double bias = object.id == owner_ ? bias_ + own_bias_ : bias_;
        if (!hides(object, surface, sight_.ray.direction, sight_.distance, error_, bias) ||
            !filter_.passes(object, surface)) {
            return true;
        }
        occluder_ = surface;
        limit_to(filter_.depth_of(object, surface.distance));
        return wants_ == Wants::foremost;
    }

private:
    const FilterStage& filter_;
    const Sight& sight_;
    Vec2 cursor_;
    PositionError error_;
    double bias_;
    Wants wants_;
    ObjectId owner_;
    double own_bias_;
    std::optional<Hit> occluder_;
};

} // namespace

std::optional<Hit> nearest_occluder(const ProximityQuery& query, const Object& owner, const Hit& hit, double bias) {
    const Sight sight(query, owner, hit, is_stroke(query, owner, hit));
    SightLine line(query, owner, hit, sight, bias, SightLine::Wants::foremost);
    line.passes_scene();
    return line.occluder();
}

bool OcclusionTest::is_visible(const Object& owner, const Hit& hit) {
    PICKRAY_ASSERT(query_.filter.find(owner.id) == &owner);
    if (is_stroke(query_, owner, hit)) {
        // Half of a stroke that lies on a sloping floor is under it.
        return !is_hidden_from_ray(owner, hit, true) ||
               (hit.pixel_distance <= query_.radius && !is_hidden_from_ray(owner, hit, false));
    }
    const bool is_vertex = hit.kind == HitKind::vertex;
    const std::size_t slot = hit.vertices[0] % remembered_vertices;
    if (is_vertex && !hidden_vertices_.empty() && hidden_vertices_[slot] == Vertex{&owner, hit.position}) return false;
    if (!is_hidden_from_ray(owner, hit, false)) return true;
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

bool OcclusionTest::is_hidden_from_ray(const Object& owner, const Hit& hit, bool at_rim) {
    const Sight sight(query_, owner, hit, at_rim);
    SightLine line(query_, owner, hit, sight, bias_,
                   by_ == By::occluders ? SightLine::Wants::any_occluder : SightLine::Wants::any);
    if (!at_rim && last_visible_ && last_visible_->first == hit.position && last_visible_->second.is_like(line.error()))
        return false;
    const std::optional<Ray> ray = unit_ray(sight.ray);
    if (!ray) return false;
    const ShearedRay sheared(*ray);
    for (auto known = recent_.begin(); known != recent_.end(); ++known) {
        const Object& object = *known->object;
        if (line.passes(object, known->triangle, sheared)) continue;
        std::rotate(recent_.begin(), known, known + 1);
        // What has hidden two things is likely to hide more.
        shadows_.add(query_, object, *line.occluder(), bias_);
        count_hidden(object, *line.occluder());
        return true;
    }
    // A cancelled query has no use for the answer.
    if (query_.is_cancelled(16)) return true;
    if (line.passes_scene()) {
        if (query_.filter.half_width(owner) == 0) last_visible_ = {hit.position, line.error()};
        return false;
    }

    const Hit& surface = *line.occluder();
    const Object& object = *query_.filter.find(surface.object);
    count_hidden(object, surface);
    if (recent_.size() == most_recent) recent_.pop_back();
    recent_.insert(recent_.begin(), {&object, std::nullopt});
    if (object.bvh() && surface.kind == HitKind::surface)
        recent_.front().triangle = object.bvh()->primitive(surface.primitive);
    return true;
}

} // namespace pickray::detail

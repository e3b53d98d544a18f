#include "query/nearby/features.hpp"

#include "query/nearby/creases.hpp"
#include "query/nearby/facet.hpp"
#include "query/nearby/probe.hpp"

#include <tuple>

// Thousands of primitives may lie within the radius, and judging one may take many rays. So the search goes in rounds:
// each gathers the next few features by pixel distance, which keeps the walk narrow, and judges them in that order.
namespace pickray::detail {
namespace {

bool has_features(const Object& object, HitKind kind) {
    if (object.shape && !box_of(object)) return false;
    switch (kind) {
    case HitKind::point: return object.topology() == Topology::points;
    case HitKind::line: return object.topology() == Topology::lines;
    case HitKind::surface: return object.topology() == Topology::triangles;
    case HitKind::vertex: return true;
    default: return object.topology() != Topology::points;
    }
}

struct Candidate {
    double level; ///< Of `place`.
    double depth; ///< Grows along a ray.
    const Object* object;
    Primitive primitive;
    Feature feature;
    Vec3 place; ///< The feature's nearest.

    [[nodiscard]] auto rank() const { return std::tie(level, depth, object->id, primitive.id, feature.index); }
};

/// Gathers every feature with a level above `floor`, up to a reach that shrinks once it has enough.
class Round final : public NearSink {
public:
    Round(const Vicinity& vicinity, HitKind kind, double floor, double reach, std::size_t enough)
        : vicinity_(vicinity), kind_(kind), floor_(floor), reach_(reach), enough_(enough), full_(2 * enough) {}

    [[nodiscard]] double reach() const override { return reach_; }
    [[nodiscard]] bool wants_corners() const override { return kind_ == HitKind::vertex; }

    void take(const Object& object, const Primitive& primitive) override {
        const Facet facet(vicinity_, object, primitive);
        for (Feature feature{kind_, 0}; feature.index < facet.feature_count(kind_); ++feature.index) {
            const std::optional<Vec3> place = facet.nearest(feature);
            if (!place) continue;
            const double level = level_of(length(project(facet.screen(), *place)));
            if (!(level > floor_ && level <= reach_)) continue;
            found_.push_back({level, evaluate(facet.screen().near_plane, *place), &object, primitive, feature, *place});
        }
        if (found_.size() >= full_) thin_out();
    }

    std::span<const Candidate> in_order() {
        std::sort(found_.begin(), found_.end(),
                  [](const Candidate& a, const Candidate& b) { return a.rank() < b.rank(); });
        return found_;
    }

private:
    void thin_out() {
        const auto last = found_.begin() + static_cast<std::ptrdiff_t>(enough_) - 1;
        std::nth_element(found_.begin(), last, found_.end(),
                         [](const Candidate& a, const Candidate& b) { return a.level < b.level; });
        reach_ = last->level;
        std::erase_if(found_, [this](const Candidate& candidate) { return candidate.level > reach_; });
        full_ = 2 * found_.size();
    }

    const Vicinity& vicinity_;
    HitKind kind_;
    double floor_;
    double reach_;
    std::size_t enough_;
    std::size_t full_;
    std::vector<Candidate> found_;
};

/// Looks for a place that counts on a feature whose nearest does not.
void sample(Contest& contest, const Facet& facet, Feature feature) {
    const Contest::Trial<Vec3> trial = [&](Vec3 place) {
        const std::optional<Hit> hit = facet.hit(feature, place);
        return hit && contest.admits(facet.object(), *hit) ? hit : std::nullopt;
    };
    const Polygon outline = facet.outline(feature);
    const std::span<const Vec3> corners = outline.corners();
    if (corners.size() < 2) return;
    for (std::size_t i = 0; i < side_count(corners); ++i) {
        const Stretch side(facet.screen(), corners[i], corners[(i + 1) % corners.size()]);
        const std::optional<Hit> hit = corners.size() > 2 ? trial(side.point(side.nearest())) : std::nullopt;
        hit ? contest.enter(*hit) : contest.march(facet.screen(), side, trial);
    }
    if (corners.size() == 2) return;
    contest.sweep(bounds_on(facet.screen(), corners), [&](Vec2 offset) {
        const std::optional<Vec3> place = facet.place_at(offset);
        return place ? trial(*place) : std::nullopt;
    });
}

void judge(Contest& contest, const Candidate& candidate, const Goal& goal) {
    const Object& object = *candidate.object;
    const Facet facet(contest.vicinity(), object, candidate.primitive);
    const std::optional<Hit> hit = facet.hit(candidate.feature, candidate.place);
    if (hit ? !contest.would_lead(*hit) : facet.is_undrawn(candidate.place)) return;
    if (goal.crease_angle && object.mesh && object.topology() == Topology::triangles &&
        !is_crease(object, candidate.primitive, candidate.feature.index, *goal.crease_angle)) {
        return;
    }
    if (hit && contest.admits(object, *hit)) return contest.enter(*hit);
    sample(contest, facet, candidate.feature);
}

/// An object to search, and how.
struct Source {
    const Object* object;
    const Geometry* buffers = nullptr; ///< Of a mesh that is better scanned than walked, as yet.

    void search(const Contest& contest, Round& round) const {
        if (object->shape) {
            for (std::uint32_t id = 0; id < box_triangles; ++id) round.take(*object, {id});
        } else if (buffers) {
            scan_near(contest.vicinity(), *object, *buffers, round);
        } else {
            std::span<const Shadows::Shadow> shadows;
            if (contest.sight()) shadows = contest.sight()->shadows().all();
            walk_near(contest.vicinity(), *object, shadows, round);
        }
    }
};

/// On a dense mesh the answer is mostly within a fraction of the radius, and a walk that looks no farther is much the
/// quicker. A scan costs the same however far it looks.
bool suits_a_short_round(const std::vector<Source>& sources) {
    const auto is_dense = [](const Source& source) {
        return source.object->mesh && source.object->forest().part_count() > 1;
    };
    return std::any_of(sources.begin(), sources.end(), is_dense) &&
           std::none_of(sources.begin(), sources.end(), [](const Source& source) { return source.buffers; });
}

} // namespace

void enter_features(Contest& contest, std::span<const Object* const> objects, const Goal& goal) {
    std::vector<Source> sources;
    for (const Object* object : objects) {
        if (has_features(*object, goal.kind)) sources.push_back({object});
    }
    if (sources.empty()) return;

    constexpr std::size_t largest_round = 1 << 16;
    // Where nothing can be hidden, the nearest seldom fails.
    std::size_t enough = contest.sight() ? 12 : 1;
    for (double done = -1; done < contest.reach();) {
        for (Source& source : sources) {
            if (source.object->mesh) source.buffers = source.object->forest().scan_instead();
        }
        const bool is_short = done < 0 && suits_a_short_round(sources);
        Round round(contest.vicinity(), goal.kind, done, contest.reach() / (is_short ? 16 : 1), enough);
        for (const Source& source : sources) source.search(contest, round);

        const std::span<const Candidate> candidates = round.in_order();
        for (const Candidate& candidate : candidates) {
            if (candidate.level > contest.reach()) return;
            judge(contest, candidate, goal);
        }
        done = round.reach();
        if (candidates.size() >= enough) enough = std::min(enough * 4, largest_round);
    }
}

} // namespace pickray::detail

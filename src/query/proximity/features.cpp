#include "query/proximity/candidates.hpp"
#include "query/proximity/corners.hpp"
#include "query/proximity/creases.hpp"
#include "query/proximity/searches.hpp"

// Thousands of primitives may lie within the radius, and testing one may take many rays. Mostly one of the nearest few
// wins, so a walk gathers just those, which keeps it narrow. If none does, the next gathers more. Once that would be
// too many to keep, walks test ever wider rings as they go. By depth, one walk does: few are in front of all before
// them.
namespace pickray::detail {
namespace {

/// Past this many, candidates are tested or dropped, which bounds a query's memory.
constexpr std::size_t most_waiting = 1024;

/// Looks for a place that counts on a feature whose nearest does not.
void sample(BestHit& best, const Facet& facet, Feature feature) {
    const Polygon outline = facet.outline(feature);
    const std::span<const Vec3> corners = outline.corners();
    if (corners.size() < 2) return;
    const ProximityQuery& query = best.query();
    const Rect bounds = bounds_on(facet.screen(), corners);
    // Its nearest place is sample enough of a triangle that fits between two samples.
    if (corners.size() > 2 && length(bounds.upper - bounds.lower) < query.step_in(bounds)) return;
    const BestHit::Survey survey = [&](const Rect& area) {
        return facet.may_border_cap(feature) ? Shape::Coverage::some : facet.coverage(outline, area);
    };
    const double reach = best.radius() + 2 * query.step;
    const Shape::Coverage coverage = survey({{-reach, -reach}, {reach, reach}});
    if (coverage == Shape::Coverage::none) return;

    const BestHit::Attempt<Vec3> attempt = [&](Vec3 place) -> std::optional<Hit> {
        if (best.shadows() && facet.is_in(*best.shadows(), {&place, 1})) return std::nullopt;
        const std::optional<Hit> hit = facet.hit(feature, place);
        return hit && best.accepts(facet.object(), *hit) ? hit : std::nullopt;
    };
    for (std::size_t i = 0; i < side_count(corners); ++i) {
        const ScreenSegment side(facet.screen(), corners[i], corners[(i + 1) % corners.size()]);
        const std::optional<Hit> hit = corners.size() > 2 ? attempt(side.point(side.nearest())) : std::nullopt;
        hit ? best.offer(*hit) : best.march(facet.screen(), side, coverage, attempt);
    }
    if (corners.size() == 2) return;
    best.search_grid(bounds, survey, [&](Vec2 offset) {
        const std::optional<Vec3> place = facet.place_at(offset);
        return place ? attempt(*place) : std::nullopt;
    });
}

/// `hit` is what the feature's nearest place gives.
void test_feature(BestHit& best, const Facet& facet, Feature feature, const std::optional<Hit>& hit) {
    if (hit && best.accepts(facet.object(), *hit)) return best.offer(*hit);
    sample(best, facet, feature);
}

/// Tests the stretches of a side that are creases or boundaries, or its midpoint if that is on one.
void test_creases(BestHit& best, const Facet& facet, Feature feature, Vec3 nearest, double angle) {
    const std::size_t end = (feature.index + 1) % 3;
    Stretch wanted{nearest[end], nearest[end]};
    const Polygon part = facet.within(facet.outline({HitKind::edge, feature.index}), best.query().radius);
    for (const Vec3 place : part.corners())
        wanted = {std::min(wanted.from, place[end]), std::max(wanted.to, place[end])};

    for (const Stretch stretch : find_creases(facet.object(), facet.primitive(), feature.index, wanted, angle)) {
        if (feature.kind == HitKind::midpoint && !stretch.holds(0.5)) continue;
        feature.stretch = stretch;
        const std::optional<Vec3> place = facet.nearest(feature);
        if (!place) continue;
        const std::optional<Hit> hit = facet.hit(feature, *place);
        if (!hit || best.would_win(*hit)) test_feature(best, facet, feature, hit);
    }
}

/// Decides which candidates attract, and where.
class CandidateTest {
public:
    explicit CandidateTest(const FeatureQuery& wanted) : wanted_(wanted), corners_(wanted.crease_angle.value_or(0)) {}

    [[nodiscard]] HitKind kind() const { return wanted_.kind; }

    /// Offers the candidate's nearest place that counts.
    void run(BestHit& best, const Candidate& candidate) {
        const Object& object = *candidate.object;
        const Facet facet(best.query(), object, candidate.primitive);
        const Feature feature{wanted_.kind, candidate.index};
        if (best.shadows() && facet.is_in(*best.shadows(), feature, best.radius())) return;
        const std::optional<Hit> hit = facet.hit(feature, candidate.place);
        if (hit ? !best.would_win(*hit) : facet.is_undrawn(candidate.place) && !facet.may_border_cap(feature)) return;
        if (is_inside_face(object, candidate.primitive, feature)) return;
        if (wanted_.crease_angle) {
            if (may_be_smooth(object, feature))
                return test_creases(best, facet, feature, candidate.place, *wanted_.crease_angle);
            if (wanted_.corners_only && feature.is_corner() &&
                !corners_.is_corner(object, candidate.primitive, candidate.index)) {
                return;
            }
        }
        test_feature(best, facet, feature, hit);
    }

private:
    const FeatureQuery& wanted_;
    CornerTest corners_;
};

/// Tests candidates as they come, the foremost roughly first.
class Foremost final : public CandidateSink {
public:
    Foremost(BestHit& best, CandidateTest& test)
        : CandidateSink(best.query(), test.kind(), -1, best.radius(), best.shadows()), best_(best), test_(test) {
        go_by_depth(best.depth());
    }

private:
    void enter(const Object& /*object*/) override {}

    void take(const Candidate& candidate) override {
        if (Feature{test_.kind()}.is_corner()) {
            test_.run(best_, candidate);
        } else if (!is_too_deep(candidate)) {
            BestHit own = best_.for_one();
            test_.run(own, candidate);
            best_.offer(own.best());
        }
        depth_ = best_.depth();
    }

    BestHit& best_;
    CandidateTest& test_;
};

/// Ends at the first triangle that is not too deep.
class AnyBefore final : public CandidateSink {
public:
    AnyBefore(const ProximityQuery& query, double depth)
        : CandidateSink(query, HitKind::surface, -1, quantized(query.radius), nullptr) {
        go_by_depth(depth);
    }

    [[nodiscard]] bool found() const { return radius() == floor(); }

private:
    void enter(const Object& /*object*/) override {}

    void take(const Candidate& candidate) override {
        if (!is_too_deep(candidate)) radius_ = floor();
    }
};

/// Keeps candidates until they are tested, the nearest first.
class CandidateQueue : public CandidateSink {
public:
    CandidateQueue(BestHit& best, CandidateTest& test, double floor, double radius)
        : CandidateSink(best.query(), test.kind(), floor, radius, best.shadows()), best_(best), test_(test) {}

    void test_all() {
        std::sort(waiting_.begin(), waiting_.end(),
                  [](const Candidate& a, const Candidate& b) { return a.rank() < b.rank(); });
        for (const Candidate& candidate : waiting_) {
            if (candidate.pixels > best_.radius() || best_.query().is_cancelled(4)) break;
            test_.run(best_, candidate);
        }
        waiting_.clear();
    }

protected:
    ~CandidateQueue() = default;

    BestHit& best_;
    std::vector<Candidate> waiting_;

private:
    CandidateTest& test_;
};

/// Gathers all within a radius that shrinks once there are enough.
class NearestFew final : public CandidateQueue {
public:
    NearestFew(BestHit& best, CandidateTest& test, double floor, std::size_t enough, bool may_narrow)
        : CandidateQueue(best, test, floor, best.radius()), enough_(enough), may_narrow_(may_narrow) {}

    /// Whether it looked at only a part of the radius, and found too few there.
    [[nodiscard]] bool was_too_narrow() const { return is_narrow_ && !had_enough_; }

private:
    /// On a dense mesh the answer is mostly within a fraction of the radius, so it pays to look there first. But a mesh
    /// that is still scanned costs the same for any radius, and should be scanned once.
    void enter(const Object& object) override {
        if (!object.bvh() || object.bvh()->cluster_count() == 1) return;
        if (!object.bvh()->prunes()) {
            may_narrow_ = false;
            enough_ = std::max(enough_, most_waiting / 8);
            full_ = std::max(full_, 2 * enough_);
            if (was_too_narrow()) shrink_to(floor());
        } else if (may_narrow_ && !is_narrow_) {
            is_narrow_ = true;
            shrink_to(std::min(radius_, best_.radius() / 16));
        }
    }

    void take(const Candidate& candidate) override {
        waiting_.push_back(candidate);
        if (waiting_.size() < full_) return;
        const auto last = waiting_.begin() + static_cast<std::ptrdiff_t>(enough_) - 1;
        std::nth_element(waiting_.begin(), last, waiting_.end(),
                         [](const Candidate& a, const Candidate& b) { return a.pixels < b.pixels; });
        shrink_to(last->pixels);
        // So many ties are left to the rings.
        if (waiting_.size() > most_waiting) shrink_to(radius_ > 0 ? std::nextafter(radius_, 0.0) : floor());
        full_ = 2 * std::max(waiting_.size(), enough_);
        had_enough_ = true;
    }

    void shrink_to(double radius) {
        radius_ = radius;
        std::erase_if(waiting_, [radius](const Candidate& candidate) { return candidate.pixels > radius; });
    }

    std::size_t enough_;
    std::size_t full_ = 2 * enough_;
    bool may_narrow_;
    bool is_narrow_ = false;
    bool had_enough_ = false;
};

/// Tests candidates in ever larger lots while the walk goes on, so that what one lot finds prunes the rest.
class Ring final : public CandidateQueue {
public:
    using CandidateQueue::CandidateQueue;

private:
    void enter(const Object& /*object*/) override {}

    void take(const Candidate& candidate) override {
        waiting_.push_back(candidate);
        if (waiting_.size() < lot_) return;
        test_all();
        radius_ = std::min(radius_, best_.radius());
        lot_ = std::min(2 * lot_, most_waiting);
    }

    std::size_t lot_ = 16;
};

} // namespace

bool has_facet_before(const ProximityQuery& query, const Object& object, double depth) {
    AnyBefore any(query, depth);
    any.search(&object);
    return any.found();
}

void find_features(BestHit& best, const Object* only, const FeatureQuery& wanted) {
    CandidateTest test(wanted);
    if (best.prefers_front()) return Foremost(best, test).search(only);

    double done = -1;
    // The next tests should outweigh a walk, which in a pile of objects is long however few candidates it finds.
    std::size_t seen = 0;
    double growth = 0;
    const auto run = [&](CandidateQueue& queue) {
        queue.search(only);
        queue.test_all();
        done = queue.radius();
        seen = queue.seen();
        growth = std::max(3.0, static_cast<double>(seen) / static_cast<double>(2 * queue.taken() + 1));
    };
    const auto goes_on = [&] { return done < best.radius() && !best.query().is_cancelled(0); };
    // Where nothing can be hidden, the nearest seldom fails.
    std::size_t enough = best.tests_occlusion() ? 12 : 1;
    for (bool is_first = true; goes_on() && enough <= most_waiting; is_first = false) {
        NearestFew few(best, test, done, enough, is_first);
        run(few);
        if (!few.was_too_narrow()) enough = std::max(4 * enough, seen / 4);
    }
    while (goes_on()) {
        Ring ring(best, test, done, std::min(best.radius(), growth * std::max(done, best.query().step)));
        run(ring);
    }
}

} // namespace pickray::detail

#include "property/support.hpp"

#include "oracle/nearby.hpp"
#include "oracle/view.hpp"

#include <map>
#include <set>

namespace property {
namespace {

using oracle::Question;
using oracle::Recipe;
using pr::HitKind;

const Recipe mixed{.objects = 7, .lines = 0.2, .points = 0.12, .rigged = 0.3, .cutouts = 0.3, .detail = 4};

/// Calls `body` with random questions about random scenes, each built in several ways.
void for_questions(std::size_t scenes, const Recipe& recipe, const std::function<void(const Question&)>& body) {
    std::size_t turn = 0;
    const auto ask = [&](Random& random) {
        World world(some_ways(turn++));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, recipe);
        for (int i = 0; i < 12 && !testing::Test::HasFailure(); ++i) {
            SCOPED_TRACE("question " + std::to_string(i));
            const pr::Camera camera = oracle::random_camera(random, site, 600);
            const pr::Vec2 target = oracle::random_cursor(world, random, site, camera);
            Question question{world, camera, target, oracle::random_filter(random, site), {}};
            pr::SnapOptions& options = question.options;
            options.radius = random.magnitude(2, 30);
            question.cursor = target + pr::Vec2{random.between(-1.5, 1.5), random.between(-1.5, 1.5)} * options.radius;
            options.bias = random.chance(0.2) ? site.scale * random.between(0, 0.5) : 0;
            options.midpoints = random.chance(0.3);
            if (random.chance(0.4)) options.crease_angle = random.between(0, 1.5);
            body(question);
        }
    };
    for_seeds(scenes, ask, 12); // Fewer scenes may lack a kind of hit.
}

/// The first scene's answer, which every other must give too.
template <class Ask> auto unanimous(const World& world, const Ask& ask) {
    auto first = ask(world.scene());
    for (std::size_t i = 1; i < world.scene_count(); ++i) {
        EXPECT_TRUE(oracle::identical(first, ask(world.scene(i)))) << "scene " << i;
    }
    return first;
}

std::optional<pr::Hit> pick_within(const Question& q) {
    return unanimous(q.world, [&](const pr::Scene& scene) {
        return scene.pick_within(q.camera, q.cursor, {q.options.radius, q.options.bias}, q.filter);
    });
}

/// Counts the hits beside the cursor, so that a test cannot pass for want of them.
struct Census {
    std::size_t questions = 0;
    std::map<HitKind, std::size_t> kinds;

    void count(const std::optional<pr::Hit>& hit) {
        ++questions;
        if (hit && hit->pixel_distance > 0) ++kinds[hit->kind];
    }

    void expect(std::initializer_list<HitKind> wanted) {
        // One in a hundred, and even the shortest run must find each kind.
        const std::size_t least = std::max<std::size_t>(questions / 100, 1);
        for (const HitKind kind : wanted) EXPECT_GE(kinds[kind], least) << "kind " << static_cast<int>(kind);
    }
};

TEST(Nearby, RadiusPicksAgreeWithTheOracle) {
    Census census;
    for_questions(80, mixed, [&](Question q) {
        q.options.crease_angle.reset();
        const std::optional<pr::Hit> hit = pick_within(q);
        EXPECT_EQ(oracle::judge_pick_within(q, hit), "");
        census.count(hit);
    });
    census.expect({HitKind::point, HitKind::line, HitKind::surface});
}

TEST(Nearby, RimsOfShapesAndCutoutsAgreeWithTheOracle) {
    for (const Recipe& recipe : {Recipe{.objects = 2, .shapes = 1, .flattened = 0.15, .culled = 0.6},
                                 Recipe{.objects = 2, .shapes = 0, .cutouts = 1, .detail = 3}}) {
        Census census;
        for_questions(30, recipe, [&](Question q) {
            q.options = {.radius = 3 * q.options.radius};
            const std::optional<pr::Hit> hit = pick_within(q);
            EXPECT_EQ(oracle::judge_pick_within(q, hit), "");
            census.count(hit);
        });
        census.expect({HitKind::surface});
    }
}

TEST(Nearby, EachObjectsBestAgreesWithTheOracle) {
    Census census;
    for_questions(20, mixed, [&](Question q) {
        q.options.crease_angle.reset();
        const std::vector<pr::Hit> hits = unanimous(q.world, [&](const pr::Scene& scene) {
            return scene.pick_all_within(q.camera, q.cursor, {q.options.radius}, q.filter);
        });
        EXPECT_EQ(oracle::judge_pick_all_within(q, hits), "");
        for (const pr::Hit& hit : hits) census.count(hit);
    });
    census.expect({HitKind::point, HitKind::line, HitKind::surface});
}

TEST(Nearby, SnapsAgreeWithTheOracle) {
    Census census;
    for_questions(80, mixed, [&](const Question& q) {
        const std::optional<pr::Hit> hit = unanimous(
            q.world, [&](const pr::Scene& scene) { return scene.snap(q.camera, q.cursor, q.options, q.filter); });
        EXPECT_EQ(oracle::judge_snap(q, hit), "");
        census.count(hit);
    });
    census.expect({HitKind::vertex, HitKind::midpoint, HitKind::edge});
}

// Meshes of several clusters are scanned while they are cold, and take several batches of search.
TEST(Nearby, LargeMeshesAnswerAlikeColdAndPrepared) {
    const Recipe large{.objects = 3, .shapes = 0.1, .lines = 0.15, .points = 0.15, .rigged = 0.3, .detail = 48};
    Census census;
    for_questions(4, large, [&](const Question& q) {
        census.count(pick_within(q));
        census.count(unanimous(
            q.world, [&](const pr::Scene& scene) { return scene.snap(q.camera, q.cursor, q.options, q.filter); }));
    });
    census.expect({HitKind::vertex});
}

void expect_borne_out(const Question& q, const oracle::Object& object, const pr::Explanation& why) {
    pr::Filter alone = q.filter;
    alone.accept_object = [&object](pr::ObjectId id, std::uint64_t) { return id == object.id; };
    const std::vector<oracle::Crossing> crossings = oracle::crossings(q.world, q.camera, q.cursor, alone);
    const bool is_under = why.reason == pr::Reason::picked || why.reason == pr::Reason::occluded;
    const bool is_left_out = why.reason == pr::Reason::hidden || why.reason == pr::Reason::wrong_layer ||
                             why.reason == pr::Reason::object_rejected;
    EXPECT_EQ(is_left_out, !object.seen_by(q.filter));
    if (is_left_out) return;
    EXPECT_EQ(why.reason == pr::Reason::outside_viewport, !oracle::in_viewport(q.camera, q.cursor));
    EXPECT_EQ(oracle::judge_nearest(crossings, is_under ? why.hit : std::nullopt), "");
    if (!why.pixel_distance) return;

    // The radius that it names is the least that finds the object.
    const auto found_within = [&](double radius) {
        return q.world.scene().pick_within(q.camera, q.cursor, {radius}, alone).has_value();
    };
    EXPECT_TRUE(found_within(*why.pixel_distance + 1e-6));
    EXPECT_FALSE(found_within(*why.pixel_distance - 1e-3));
}

TEST(Nearby, ExplainSaysPickedExactlyWhenPickDoes) {
    std::set<pr::Reason> reasons;
    std::size_t questions = 0;
    for_questions(30, mixed, [&](const Question& q) {
        ++questions;
        const std::optional<pr::Hit> picked = q.world.scene().pick(q.camera, q.cursor, q.filter);
        for (const oracle::Object& object : q.world.objects()) {
            const pr::Explanation why = *q.world.scene().explain(q.camera, q.cursor, object.id, q.filter);
            SCOPED_TRACE(why.message);
            reasons.insert(why.reason);
            EXPECT_EQ(why.reason == pr::Reason::picked, picked && picked->object == object.id);
            EXPECT_TRUE(oracle::identical(why.occluder, why.reason == pr::Reason::occluded ? picked : std::nullopt));
            EXPECT_EQ(why.message, q.world.scene(1).explain(q.camera, q.cursor, object.id, q.filter)->message);
            expect_borne_out(q, object, why);
        }
    });
    EXPECT_GE(reasons.size(), std::clamp<std::size_t>(questions / 24, 6, 13));
}

} // namespace
} // namespace property

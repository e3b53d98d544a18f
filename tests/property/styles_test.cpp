#include "property/support.hpp"

#include "base/access.hpp"
#include "oracle/styles.hpp"
#include "oracle/view.hpp"
#include "scene/scene_data.hpp"

#include <map>

namespace property {
namespace {

constexpr oracle::Recipe styled_mix{.lines = 0.2, .points = 0.15, .rigged = 0.2, .cutouts = 0.15, .styled = 0.75};

/// How often each thing that these tests are about has decided an answer.
struct Occasions {
    oracle::Tally tally;
    std::map<std::string, std::size_t> counts;

    void note(const World& world, const std::vector<oracle::Crossing>& expected) {
        if (expected.empty() || !oracle::is_clear(expected)) return;
        const oracle::Crossing& front = expected.front();
        const pr::DrawStyle& style = world.object(front.hit.object).desc.style;
        ++counts[pr::to_string(front.hit.kind)];
        if (style.billboard) ++counts["billboard"];
        if (style.pixel_sized) ++counts["pixel_sized"];
        if (front.occluder) ++counts["occluder"];
        for (const oracle::Crossing& other : expected) {
            if (other.hit.distance < front.hit.distance) ++counts[other.overlay < front.overlay ? "overlay" : "bias"];
        }
    }

    void expect(std::initializer_list<const char*> names) {
        if (testing::Test::HasFailure()) return;
        for (const char* name : names) EXPECT_GT(counts[name], tally.cases / 1000) << name;
    }
};

testing::AssertionResult agrees_in_section(const World& world, Random& random, const Site& site, std::size_t count,
                                           Occasions& occasions) {
    for (std::size_t i = 0; i < count; ++i) {
        const pr::Filter filter = oracle::random_section(random, site);
        const pr::Camera camera = oracle::random_camera(random, site);
        const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
        const bool has_camera = random.chance(0.8);
        if (has_camera) occasions.note(world, oracle::crossings(world, camera, cursor, filter));
        testing::AssertionResult result =
            has_camera ? agrees(world, camera, cursor, filter, occasions.tally)
                       : agrees(world, oracle::random_ray(world, random, site), filter, occasions.tally);
        if (!result) return result << "\nin query " << i << " at scale " << site.scale;
    }
    return testing::AssertionSuccess();
}

Occasions try_sections(std::size_t seeds, const oracle::Recipe& recipe) {
    Occasions occasions;
    const auto body = [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world(some_ways(random.below(3)));
        oracle::populate(world, random, site, recipe);
        ASSERT_TRUE(agrees_in_section(world, random, site, 30, occasions));
    };
    for_seeds(seeds, body, 20);
    return occasions;
}

TEST(RandomStyles, PicksMatchTheOracle) {
    Occasions occasions = try_sections(200, styled_mix);
    expect_telling(occasions.tally, 0.85, 0.3);
    occasions.expect({"surface", "line", "point", "cap", "billboard", "pixel_sized", "occluder", "overlay", "bias"});
}

TEST(RandomStyles, WidePointsAndLinesMatchTheOracle) {
    Occasions occasions = try_sections(
        100, {.objects = 4, .shapes = 0, .lines = 0.5, .points = 0.5, .rigged = 0.3, .detail = 60, .styled = 1});
    expect_telling(occasions.tally, 0.8, 0.2);
    occasions.expect({"line", "point"});
}

TEST(RandomStyles, CapsAndOccludersNeedNoStyles) {
    Occasions occasions = try_sections(100, {.rigged = 0.2, .cutouts = 0.2});
    expect_telling(occasions.tally, 0.85, 0.4);
    occasions.expect({"cap", "occluder"});
}

void expect_each_object_in_one_valid_tree(const pr::Scene& scene) {
    const pr::detail::SceneData& data = *pr::detail::Access::data(scene);
    std::size_t filed = data.plain_tree().size();
    EXPECT_TRUE(data.tree().is_valid());
    for (const auto& tree : data.styled_trees()) {
        EXPECT_TRUE(tree->size() > 0 && tree->boxes().is_valid());
        filed += tree->size();
    }
    EXPECT_EQ(filed, scene.size());
}

TEST(RandomStyles, EditsCountFromTheNextQuery) {
    Occasions occasions;
    for_seeds(25, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world(some_ways(random.below(3)));
        oracle::populate(world, random, site, styled_mix);
        for (int edit = 0; edit < 60; ++edit) {
            oracle::random_edit(world, random, site, styled_mix);
            ASSERT_TRUE(agrees_in_section(world, random, site, 2, occasions)) << "after edit " << edit;
            expect_each_object_in_one_valid_tree(world.scene());
        }
        for (const oracle::Object& object : world.objects())
            ASSERT_EQ(world.scene().describe(object.id)->style, object.desc.style);
    });
    expect_telling(occasions.tally, 0.85, 0.3);
}

// Their trees are deep, so that boxes must be grown rightly on every level.
TEST(RandomStyles, ThousandsOfSmallThingsAreAllFound) {
    Occasions occasions;
    for_seeds(4, [&](Random& random) {
        const Site site = oracle::random_site(random);
        const oracle::Recipe recipe{.shapes = 0.3, .lines = 0.2, .points = 0.2, .detail = 2, .styled = 1, .pixels = 30};
        World world;
        for (int i = 0; i < 1500; ++i) {
            const Site spot{site.center + random.point() * (2 * site.scale), site.scale * random.magnitude(0.005, 0.1)};
            oracle::add_random_object(world, random, spot, recipe);
        }
        ASSERT_TRUE(agrees_in_section(world, random, site, 40, occasions));
    });
    expect_telling(occasions.tally, 0.8, 0.3);
}

TEST(RandomStyles, BoundsHoldABillboardUnderEveryCamera) {
    for_seeds(40, [](Random& random) {
        const Site site = oracle::random_site(random);
        World world;
        oracle::populate(world, random, site, {.shapes = 0, .rigged = 0.3, .styled = 1});
        const pr::Camera camera = oracle::random_camera(random, site);
        for (const oracle::Object& object : world.objects()) {
            const pr::Box box = *world.scene().bounds(object.id, random.one_of({pr::Fit::quick, pr::Fit::tight}));
            if (object.desc.style.pixel_sized) {
                const pr::Vec3 origin = oracle::Affine::from(object.desc.transform).origin.vec3();
                ASSERT_EQ(box, (pr::Box{origin, origin}));
                continue;
            }
            const oracle::Object drawn = oracle::as_drawn(object, camera).value();
            for (const Point vertex : drawn.vertices) {
                const pr::Box both = pr::merge(box, {vertex.vec3(), vertex.vec3()});
                ASSERT_LE(norm(Point(both.size()) - box.size()), 2 * drawn.blur);
            }
        }
    });
}

/// Why a clear list of crossings does not give an object that is in it.
pr::Reason reason_behind(const oracle::Crossing& front, const oracle::Crossing& own) {
    if (front.occluder) return pr::Reason::blocked;
    if (front.overlay > own.overlay) return pr::Reason::under_overlay;
    if (own.hit.distance < front.hit.distance) return pr::Reason::depth_biased;
    return front.hit.kind == pr::HitKind::cap ? pr::Reason::capped : pr::Reason::occluded;
}

TEST(RandomStyles, ExplanationsNameWhatIsInFront) {
    std::map<pr::Reason, std::size_t> reasons;
    const auto body = [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world;
        oracle::populate(world, random, site,
                         {.objects = 12, .lines = 0.15, .points = 0.1, .detail = 4, .styled = 0.6});
        for (int i = 0; i < 12; ++i) {
            const pr::Filter filter = oracle::random_section(random, site);
            const pr::Camera camera = oracle::random_camera(random, site, 400);
            const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
            const std::vector<oracle::Crossing> expected = oracle::crossings(world, camera, cursor, filter);
            if (!oracle::is_clear(expected)) continue;
            const oracle::Object& any = world.objects()[random.below(world.objects().size())];
            for (const oracle::Object& object : world.objects()) {
                const auto own = std::find_if(expected.begin(), expected.end(),
                                              [&](const oracle::Crossing& c) { return c.hit.object == object.id; });
                if (own == expected.end() && &object != &any) continue;
                const pr::Explanation why = *world.scene().explain(camera, cursor, object.id, filter);
                ++reasons[why.reason];
                SCOPED_TRACE(why.message);
                if (own == expected.end() || own->occluder) {
                    ASSERT_TRUE(why.reason != pr::Reason::picked && !why.occluder);
                    ASSERT_TRUE(why.reason != pr::Reason::needs_radius || !object.is_wide());
                    ASSERT_TRUE(why.reason != pr::Reason::hit_rejected || filter.accept_hit);
                } else if (own == expected.begin()) {
                    ASSERT_EQ(why.reason, pr::Reason::picked);
                } else if (std::abs(own->hit.distance - expected[0].hit.distance) > 1e-6 * site.scale) {
                    ASSERT_EQ(why.reason, reason_behind(expected[0], *own));
                    ASSERT_EQ(why.occluder.value().object, expected[0].hit.object);
                    ASSERT_EQ(why.hit.value().object, object.id);
                }
            }
        }
    };
    for_seeds(80, body, 40);
    for (const pr::Reason reason : {pr::Reason::blocked, pr::Reason::under_overlay, pr::Reason::depth_biased,
                                    pr::Reason::capped, pr::Reason::occluded, pr::Reason::missed}) {
        EXPECT_TRUE(HasFailure() || reasons[reason] > 0) << pr::to_string(reason);
    }
}

TEST(RandomStyles, ExplanationsWithinARadiusNameWhatWins) {
    std::size_t beaten = 0;
    for_seeds(40, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world;
        oracle::populate(world, random, site, {.lines = 0.2, .points = 0.15, .detail = 3, .styled = 0.6, .pixels = 60});
        const pr::Scene& scene = world.scene();
        for (int i = 0; i < 8; ++i) {
            const pr::Filter filter = oracle::random_section(random, site);
            const pr::Camera camera = oracle::random_camera(random, site, 200);
            const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
            const pr::Tolerance tolerance{random.between(1, 12), 0,
                                          random.one_of({pr::Prefer::kind, pr::Prefer::front})};
            const std::optional<pr::Hit> picked = scene.pick_within(camera, cursor, tolerance, filter);
            for (const oracle::Object& object : world.objects()) {
                pr::Filter alone = filter;
                alone.occluder_layers = 0;
                alone.accept_object = [&](pr::ObjectId id, std::uint64_t) {
                    return id == object.id && object.seen_by(filter);
                };
                if (!scene.pick_within(camera, cursor, tolerance, alone)) continue;
                const pr::Explanation why = *scene.explain_within(camera, cursor, object.id, tolerance, filter);
                SCOPED_TRACE(why.message);
                ASSERT_EQ(why.reason == pr::Reason::picked, picked && picked->object == object.id);
                if (why.reason == pr::Reason::picked) continue;
                ++beaten;
                ASSERT_TRUE(why.hit && why.occluder);
                const oracle::Object& winner = world.object(why.occluder->object);
                ASSERT_NE(winner.id, object.id);
                ASSERT_EQ(why.reason == pr::Reason::blocked, winner.occludes(filter));
                ASSERT_TRUE(why.reason != pr::Reason::under_overlay ||
                            winner.desc.style.overlay > object.desc.style.overlay);
                ASSERT_TRUE(why.reason != pr::Reason::depth_biased ||
                            winner.desc.style.depth_bias > object.desc.style.depth_bias);
                ASSERT_TRUE(why.reason != pr::Reason::capped || why.occluder->kind == pr::HitKind::cap);
            }
        }
    });
    EXPECT_GT(beaten, 0U);
}

} // namespace
} // namespace property

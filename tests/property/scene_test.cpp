#include "property/support.hpp"

#include "oracle/view.hpp"

namespace property {
namespace {

using oracle::Recipe;
using oracle::Tally;

Tally try_scenes(std::size_t seeds, const Recipe& recipe) {
    Tally tally;
    for_seeds(seeds, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world(every_way());
        oracle::populate(world, random, site, recipe);
        ASSERT_TRUE(agrees_at_random(world, random, site, 25, tally));
    });
    return tally;
}

Tally try_edits(std::size_t seeds, const Recipe& recipe, std::size_t edits) {
    Tally tally;
    for_seeds(seeds, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world(some_ways(random.below(3)));
        oracle::populate(world, random, site, recipe);
        for (std::size_t edit = 0; edit < edits; ++edit) {
            oracle::random_edit(world, random, site, recipe);
            ASSERT_TRUE(agrees_at_random(world, random, site, 2, tally)) << "after edit " << edit;
        }
        ASSERT_EQ(world.scene().size(), world.objects().size());
    });
    return tally;
}

TEST(RandomScenes, MeshesMatchTheOracle) {
    expect_telling(try_scenes(150, {.shapes = 0, .lines = 0.05, .points = 0.05, .flattened = 0}), 0.99);
}

TEST(RandomScenes, ShapesMatchTheOracle) {
    expect_telling(try_scenes(100, {.objects = 5, .shapes = 1, .flattened = 0}), 0.99);
}

// Flattening lays a solid's two sides on each other, so ties are the rule here.
TEST(RandomScenes, FlattenedObjectsMatchTheOracle) {
    expect_telling(try_scenes(100, {.objects = 4, .shapes = 0.5, .flattened = 1}), 0.5, 0.4);
}

TEST(RandomScenes, RigsMatchTheOracle) {
    expect_telling(try_scenes(80, {.objects = 4, .shapes = 0, .rigged = 1, .flattened = 0, .detail = 12}));
}

TEST(RandomScenes, CutoutsMatchTheOracle) {
    expect_telling(try_scenes(150, {.objects = 4, .shapes = 0, .rigged = 0.2, .cutouts = 1, .flattened = 0}), 0.95,
                   0.4);
}

TEST(RandomEdits, CountFromTheNextQuery) { expect_telling(try_edits(40, {.rigged = 0.3, .cutouts = 0.2}, 60)); }

TEST(RandomEdits, PosesFollowOneAnother) {
    Tally tally;
    for_seeds(60, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world(some_ways(random.below(3)));
        oracle::populate(world, random, site, {.objects = 3, .shapes = 0, .rigged = 0.9, .hidden = 0, .detail = 16});
        for (int edit = 0; edit < 12; ++edit) {
            oracle::random_pose(world, random, world.objects()[random.below(3)].id);
            ASSERT_TRUE(agrees_at_random(world, random, site, 4, tally)) << "after edit " << edit;
        }
    });
    expect_telling(tally, 0.9, 0.4);
}

// Each object has a small site of its own, so that the top level is a deep tree and a ray meets little of it.
TEST(RandomEdits, ThousandsOfScatteredObjectsAreAllFound) {
    Tally tally;
    for_seeds(3, [&](Random& random) {
        const Site site = oracle::random_site(random);
        const Recipe recipe{.shapes = 0.6, .detail = 2};
        const auto spot = [&] {
            return Site{site.center + random.point() * (2 * site.scale), site.scale * random.magnitude(0.005, 0.1)};
        };
        World world;
        for (int i = 0; i < 1500; ++i) oracle::add_random_object(world, random, spot(), recipe);
        for (int round = 0; round < 20; ++round) {
            std::vector<pr::ObjectId> ids;
            std::vector<pr::Mat4> transforms;
            const double share = random.one_of({0.002, 0.02, 0.3, 1.0});
            for (const oracle::Object& object : world.objects()) {
                if (!random.chance(share)) continue;
                ids.push_back(object.id);
                transforms.push_back(oracle::random_transform(random, spot(), oracle::local_bounds(object.form)));
            }
            world.set_transforms(ids, transforms);
            for (int i = 0; i < 40; ++i) {
                const oracle::Object& object = world.objects()[random.below(world.objects().size())];
                if (random.chance(0.5)) {
                    world.set_transform(object.id,
                                        oracle::random_transform(random, spot(), oracle::local_bounds(object.form)));
                } else {
                    world.remove(object.id);
                    oracle::add_random_object(world, random, spot(), recipe);
                }
            }
            ASSERT_TRUE(agrees_at_random(world, random, site, 10, tally)) << "in round " << round;
        }
    });
    expect_telling(tally, 0.9);
}

// The tree must let through whatever a lone object, which needs no tree, is hit by: rays that graze corners and run
// along faces, from near and far, at sizes and distances that no float holds.
TEST(RandomScenes, TheTreeLosesNoGrazingRayAtAnyScale) {
    std::size_t hits = 0;
    std::size_t rays = 0;
    const oracle::Geometry cube = oracle::cube();
    const pr::Mesh mesh = *pr::Mesh::create(oracle::describe(cube));
    for_seeds(60, [&](Random& random) {
        const double scale = random.one_of({1.0, random.magnitude(1e-16, 1e16), random.magnitude(1e-45, 1e45)});
        const Point center = random.point() * (scale * random.magnitude(1, 1e11));
        pr::Scene scene;
        std::vector<pr::Scene> alone(40);
        for (pr::Scene& one : alone) {
            const double size = scale * random.magnitude(1e-3, 1);
            const Point place = center + random.point() * (scale * random.one_of({1.0, 10.0, 10.0, 1e9}));
            const pr::Mat4 transform = pr::translation(place.vec3()) * pr::scaling({size, size, size});
            *one.add(mesh, {transform});
            *scene.add(mesh, {transform});
        }
        for (const pr::Scene& target : alone) {
            const pr::Box box = target.bounds();
            const pr::Vec3 corner{box.lower.x, box.upper.y, random.one_of({box.lower.z, box.upper.z})};
            const pr::Vec3 way = random.one_of({random.direction().vec3(), pr::Vec3{1, 0, 0}, pr::Vec3{0, -1, 1}});
            const pr::Ray ray{corner - way * (scale * random.magnitude(1e-2, 1e7)), way};
            std::vector<double> expected;
            for (const pr::Scene& one : alone) {
                for (const pr::Hit& hit : one.raycast_all(ray)) expected.push_back(hit.distance);
            }
            std::sort(expected.begin(), expected.end());
            std::vector<double> found;
            for (const pr::Hit& hit : scene.raycast_all(ray)) found.push_back(hit.distance);
            ASSERT_EQ(found, expected);
            ++rays;
            if (expected.empty()) continue;
            ++hits;
            ASSERT_EQ(scene.raycast(ray).value().distance, expected.front());
            ASSERT_TRUE(scene.raycast_any({ray.origin, ray.direction, expected.front()}));
        }
    });
    EXPECT_GT(hits, rays / 4);
}

bool holds(const pr::Box& box, Point p, double slack) {
    return p.x >= box.lower.x - slack && p.y >= box.lower.y - slack && p.z >= box.lower.z - slack &&
           p.x <= box.upper.x + slack && p.y <= box.upper.y + slack && p.z <= box.upper.z + slack;
}

TEST(RandomScenes, BoundsHoldWhatIsDrawnAndTightOnesNoMore) {
    for_seeds(100, [](Random& random) {
        World world;
        oracle::populate(world, random, oracle::random_site(random), {.shapes = 0, .lines = 0.1, .rigged = 0.5});
        pr::Box all;
        double blur = 0;
        for (const oracle::Object& object : world.objects()) {
            if (random.chance(0.2)) oracle::random_pose(world, random, object.id);
            const pr::Box quick = *world.scene().bounds(object.id);
            const pr::Box tight = *world.scene().bounds(object.id, pr::Fit::tight);
            const pr::Box whole = world.scene().bounds();
            pr::Box exact;
            for (const Point& vertex : object.vertices) {
                exact = pr::merge(exact, {vertex.vec3(), vertex.vec3()});
                ASSERT_TRUE(holds(quick, vertex, object.blur) && holds(tight, vertex, object.blur));
                ASSERT_TRUE(!object.desc.visible || holds(whole, vertex, object.blur));
            }
            ASSERT_TRUE(holds(exact, tight.lower, 4 * object.blur) && holds(exact, tight.upper, 4 * object.blur));
            if (object.desc.visible) all = pr::merge(all, tight);
            blur = std::max(blur, object.blur);
        }
        const pr::Box tightest = world.scene().bounds(pr::Fit::tight);
        ASSERT_TRUE(pr::merge(all, tightest) == all && holds(tightest, all.lower, blur) &&
                    holds(tightest, all.upper, blur));
    });
}

TEST(RandomCameras, CursorToRayToCursorReturnsWithinAThousandthOfAPixel) {
    for_seeds(5000, [](Random& random) {
        const Site site = oracle::random_site(random);
        const pr::Camera camera = oracle::random_camera(random, site);
        const pr::Vec2 cursor = oracle::random_cursor(World(), random, site, camera);
        const pr::Ray ray = camera.ray_at(cursor);
        const Point point = Point(ray.origin) + Point(ray.direction) * (site.scale * random.between(3, 8));
        for (const std::optional<pr::Vec2>& back : {camera.cursor_at(point.vec3()), oracle::cursor_at(camera, point)}) {
            ASSERT_TRUE(back);
            ASSERT_LT(pr::length(*back - cursor) * camera.options().pixel_scale, 0.001);
        }
    });
}

TEST(Oracle, RejectsWrongAnswers) {
    World world;
    world.add(oracle::share(oracle::cube()), {oracle::shifted({0, 0, -5}).mat4()});
    const std::vector<oracle::Crossing> expected = oracle::crossings(world, {{0.5, 0.25, 0}, {0, 0, -2}});
    ASSERT_EQ(expected.size(), 2U);
    ASSERT_TRUE(oracle::is_clear(expected));
    const pr::Hit front = expected[0].hit;
    const pr::Hit back = expected[1].hit;
    EXPECT_NEAR(front.distance, 4, 1e-14);
    EXPECT_EQ(front.normal, pr::Vec3(0, 0, 1));
    EXPECT_EQ(oracle::judge_all(expected, {front, back}), "");

    EXPECT_NE(oracle::judge_nearest(expected, back), "");
    EXPECT_NE(oracle::judge_nearest(expected, std::nullopt), "");
    EXPECT_NE(oracle::judge_any(expected, false), "");
    EXPECT_NE(oracle::judge_any({}, true), "");
    EXPECT_NE(oracle::judge_all(expected, {front}), "");
    EXPECT_NE(oracle::judge_all(expected, {back, front}), "");
    EXPECT_NE(oracle::judge_all(expected, {front, front, back}), "");
    for (const auto spoil : std::initializer_list<void (*)(pr::Hit&)>{
             [](pr::Hit& hit) { hit.distance -= 1e-9; }, [](pr::Hit& hit) { hit.position.x += 1e-9; },
             [](pr::Hit& hit) { hit.barycentric.x += 1e-9; }, [](pr::Hit& hit) { hit.normal.z = -1; },
             [](pr::Hit& hit) { hit.front_face = false; }, [](pr::Hit& hit) { ++hit.primitive; }}) {
        pr::Hit wrong = front;
        spoil(wrong);
        EXPECT_NE(oracle::judge_nearest(expected, wrong), "");
    }
    EXPECT_FALSE(oracle::is_clear(oracle::crossings(world, {{0.5, 0.5, 0}, {0, 0, -1}}))) << "on a diagonal";
}

} // namespace
} // namespace property

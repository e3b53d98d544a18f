// Meshes that are large enough to be scanned at first, and then built part by part as queries reach them.

#include "property/support.hpp"

namespace property {
namespace {

using oracle::Geometry;
using oracle::Tally;

struct Kind {
    const char* name;
    Geometry (*make)(Random&);
    bool shuffled = false;
    std::size_t rays = 40;
};

Geometry speck_in_a_void(Random& random) {
    Geometry geometry = oracle::soup(random, 300, 0.02);
    oracle::transform(geometry, oracle::scaled(1e4));
    oracle::append(geometry, oracle::ball(random, 90, 0.01));
    return geometry;
}

// Sizes over thirteen binary orders of magnitude, which no split of space divides evenly.
Geometry nested_shells(Random& random) {
    Geometry geometry;
    for (int shell = 0; shell < 40; ++shell) {
        Geometry next = oracle::soup(random, 600, 0.03);
        oracle::transform(next, oracle::scaled(std::ldexp(1.0, -shell / 3)));
        oracle::append(geometry, next);
    }
    return geometry;
}

Geometry character(Random& random, bool shuffled, std::uint32_t influences) {
    Geometry geometry = oracle::ball(random, 80, 0.005);
    if (shuffled) oracle::shuffle(random, geometry);
    oracle::add_skin(random, geometry, 64, influences);
    oracle::add_morph_targets(random, geometry, 3);
    return geometry;
}

Geometry foliage(Random& random) {
    Geometry geometry = oracle::soup(random, 20'000, 0.03);
    oracle::add_cutouts(random, geometry);
    return geometry;
}

const std::array kinds{
    Kind{"Ball", [](Random& random) { return oracle::ball(random, 110, 0.01); }},
    Kind{"ShuffledBall", [](Random& random) { return oracle::ball(random, 110, 0.01); }, true},
    Kind{"TerrainOf300k", [](Random& random) { return oracle::terrain(random, 388, 0.01); }},
    Kind{"FlatShuffledTerrain", [](Random& random) { return oracle::terrain(random, 128); }, true},
    Kind{"Cube", [](Random&) { return oracle::cube(48); }},
    Kind{"SpeckInAVoid", speck_in_a_void},
    Kind{"ShuffledSpeckInAVoid", speck_in_a_void, true},
    Kind{"NestedShells", nested_shells},
    Kind{"Needles", [](Random& random) { return oracle::needles(random, 20'000, 0.001); }, false, 10},
    Kind{"Foliage", foliage},
};

class LargeMesh : public testing::TestWithParam<std::size_t> {};

TEST_P(LargeMesh, MatchesTheOracleFromTheFirstQueryOn) {
    const Kind& kind = kinds.at(GetParam());
    Random random(GetParam());
    Geometry geometry = kind.make(random);
    if (kind.shuffled) oracle::shuffle(random, geometry);
    const oracle::SharedGeometry shared = oracle::share(std::move(geometry));
    const Site site{random.point() * 100};
    const pr::Box unit_box{{-1, -1, -1}, {1, 1, 1}};

    Tally tally;
    World world(some_ways(GetParam()));
    world.add(shared, {oracle::random_transform(random, site, unit_box)});
    ASSERT_TRUE(agrees_at_random(world, random, site, 20 + oracle::case_count(kind.rays), tally));
    expect_telling(tally, 0.9, 0.4);

    // The oracle is slow at this size, so the rest is by comparison with the scene that it has just vouched for.
    for (std::size_t i = 0; i < oracle::case_count(4 * kind.rays); ++i) {
        const pr::Ray ray = oracle::random_ray(world, random, site);
        const std::optional<pr::Hit> expected = world.scene().raycast(ray);
        for (std::size_t way = 1; way < world.scene_count(); ++way) {
            ASSERT_TRUE(oracle::identical(world.scene(way).raycast(ray), expected)) << way << oracle::text(ray);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kinds, LargeMesh, testing::Range<std::size_t>(0, kinds.size()),
                         [](const auto& entry) { return kinds.at(entry.param).name; });

TEST(LargeMeshes, EachKindOfQueryCanBeTheVeryFirst) {
    Random shapes(1);
    const oracle::SharedGeometry geometry = oracle::share(oracle::ball(shapes, 75, 0.01));
    const std::vector<oracle::MeshMaker> ways = every_way();
    Tally tally;
    for_seeds(30, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world;
        world.add(geometry, {oracle::random_transform(random, site, geometry->bounds())});
        const pr::Ray ray = oracle::random_ray(world, random, site);
        const std::vector<oracle::Crossing> expected = oracle::crossings(world, ray);
        tally.count(expected);
        for (const oracle::MeshMaker& way : ways) {
            if (way.target<Way>()->built != Built::cold) continue;
            const auto cold = [&] {
                pr::Scene scene;
                *scene.add(*way(oracle::describe(*geometry)), world.objects()[0].desc);
                return scene;
            };
            ASSERT_EQ(oracle::judge_nearest(expected, cold().raycast(ray)), "");
            ASSERT_EQ(oracle::judge_all(expected, cold().raycast_all(ray)), "");
            ASSERT_EQ(oracle::judge_any(expected, cold().raycast_any(ray)), "");
        }
    });
    expect_telling(tally);
}

TEST(LargeMeshes, InstancesOfACharacterHaveTheirOwnPoses) {
    Tally tally;
    for_seeds(4, [&](Random& random) {
        const bool shuffled = random.chance(0.5);
        const oracle::SharedGeometry geometry = oracle::share(character(random, shuffled, random.one_of({4U, 8U})));
        const Site site = oracle::random_site(random);
        World world(some_ways(random.below(3)));
        for (int i = 0; i < 2; ++i) {
            const pr::ObjectId id = world.add(geometry, {oracle::random_transform(random, site, geometry->bounds())});
            world.set_pose(id, oracle::random_palette(random, *geometry));
        }
        for (std::size_t frame = 0; frame < 6; ++frame) {
            ASSERT_TRUE(agrees_at_random(world, random, site, 6, tally)) << "in frame " << frame;
            oracle::random_pose(world, random, world.objects()[frame % 2].id);
        }
    });
    expect_telling(tally, 0.85, 0.4);
}

TEST(LargeMeshes, CoincidentTrianglesResolveByPrimitive) {
    constexpr std::uint32_t copies = 20'000;
    Geometry geometry{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    for (std::uint32_t i = 0; i < copies; ++i) geometry.indices.insert(geometry.indices.end(), {0, 1, 2});
    World world(some_ways(0));
    world.add(oracle::share(geometry));

    const pr::Ray inside{{0.25, 0.25, 1}, {0.01, 0.02, -1}};
    const pr::Ray on_edge{{0.25, 0, 1}, {0, 0, -1}};
    for (std::size_t way = 0; way < world.scene_count(); ++way) {
        SCOPED_TRACE(way);
        const pr::Scene& scene = world.scene(way);
        for (std::uint32_t first = 0; first < copies; first += 4999) {
            const pr::Filter filter{.accept_hit = [first](const pr::Hit& hit) { return hit.primitive >= first; }};
            ASSERT_EQ(scene.raycast(inside, filter).value().primitive, first);
        }
        const std::vector<pr::Hit> all = scene.raycast_all(inside);
        ASSERT_EQ(all.size(), copies);
        for (std::uint32_t i = 0; i < copies; ++i) ASSERT_EQ(all[i].primitive, i);
        EXPECT_EQ(scene.raycast_all(on_edge).size(), 1U);
    }
}

} // namespace
} // namespace property

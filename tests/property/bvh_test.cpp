#include "property/support.hpp"

#include "base/access.hpp"
#include "scene/scene_data.hpp"

namespace property {
namespace {

const pr::detail::SceneData& data_of(const pr::Scene& scene) { return *pr::detail::Access::data(scene); }

/// Gives how many meshes of several clusters it has checked.
std::size_t expect_valid_trees(const World& world) {
    std::size_t large = 0;
    for (std::size_t way = 0; way < world.scene_count(); ++way) {
        const pr::detail::SceneData& scene = data_of(world.scene(way));
        EXPECT_TRUE(scene.tree().is_valid()) << "scene " << way;
        for (const auto& tree : scene.styled_trees()) EXPECT_TRUE(tree->boxes().is_valid()) << "scene " << way;
        scene.for_each([&](const pr::detail::Object& object) {
            if (!object.bvh()) return;
            EXPECT_TRUE(object.bvh()->is_valid()) << "scene " << way << ", user data " << object.user_data;
            if (object.bvh()->cluster_count() > 1) ++large;
        });
    }
    return large;
}

TEST(Bvh, TreesAreValidAtRestPosedAndWithNewPositions) {
    std::size_t turn = 0;
    for_seeds(3, [&](Random& random) {
        World world(some_ways(turn++));
        oracle::populate(world, random, {}, {.objects = 12, .lines = 0.2, .points = 0.2, .rigged = 0.4});
        oracle::Geometry geometry = oracle::ball(random, 24, 0.1);
        oracle::add_skin(random, geometry, 12, 8);
        oracle::add_morph_targets(random, geometry, 2);
        const oracle::SharedGeometry rigged = oracle::share(geometry);
        const pr::ObjectId posed = world.add(rigged);
        world.set_pose(posed, oracle::random_palette(random, geometry));
        world.set_morph_weights(posed, oracle::random_morph_weights(random, geometry));
        world.set_positions(world.add(rigged), oracle::random_positions(random, geometry));
        EXPECT_GE(expect_valid_trees(world), 2 * world.scene_count());
    });
}

TEST(Bvh, TreesAreValidOverShuffledThinAndCoincidentTriangles) {
    Random random(1);
    oracle::Geometry shuffled = oracle::terrain(random, 100, 0.1);
    oracle::shuffle(random, shuffled);
    oracle::Geometry pile = oracle::soup(random, 17'000, 0.1);
    for (std::size_t i = 3; i < pile.positions.size(); ++i) pile.positions[i] = pile.positions[i % 3];
    World world(some_ways(0));
    for (const oracle::Geometry& geometry : {shuffled, pile, oracle::needles(random, 17'000, 0.001)}) {
        world.add(oracle::share(geometry));
    }
    EXPECT_EQ(expect_valid_trees(world), 3 * world.scene_count());
}

TEST(Bvh, ValidationFindsAVertexThatHasLeftItsBox) {
    for (const pr::Tuning tuning : {pr::Tuning::balanced, pr::Tuning::fast_queries}) {
        Random random(2);
        oracle::Geometry geometry = oracle::soup(random, 5000, 0.01);
        pr::Scene scene;
        const pr::ObjectId id = *scene.add(*pr::Mesh::create(
            {.positions = pr::strided(geometry.positions), .storage = pr::Storage::borrow, .tuning = tuning}));
        const pr::detail::ClusterBvh& bvh = *data_of(scene).find(id)->bvh();
        EXPECT_TRUE(bvh.is_valid());
        for (float& coordinate : geometry.positions[0]) coordinate = -coordinate;
        EXPECT_FALSE(bvh.is_valid());
    }
}

} // namespace
} // namespace property

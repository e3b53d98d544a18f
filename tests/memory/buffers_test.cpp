#include "memory/heap.hpp"
#include "oracle/scenes.hpp"
#include "oracle/verdict.hpp"

#include <gtest/gtest.h>

#include <new>

namespace {

std::size_t bytes_held_by(const pr::MeshDesc& desc) {
    const std::size_t before = heap().bytes_held;
    const pr::Mesh mesh = *pr::Mesh::create(desc);
    const std::size_t held = heap().bytes_held - before;
    EXPECT_NEAR(static_cast<double>(mesh.memory_usage()), static_cast<double>(held), 1024);
    return held;
}

TEST(Memory, ARangeTakesNothingForTheRestOfItsBuffer) {
    oracle::Random random(1);
    oracle::Geometry geometry = oracle::terrain(random, 150);
    oracle::add_skin(random, geometry, 4, 4);
    oracle::add_morph_targets(random, geometry, 2);
    for (const bool scattered : {false, true}) {
        if (scattered) oracle::shuffle(random, geometry);
        pr::MeshDesc desc = oracle::describe(geometry);
        desc.range = pr::DrawRange{90, 60'000, 0};
        const std::size_t before = heap().bytes_allocated;
        EXPECT_LT(bytes_held_by(desc), 10'000U);
        EXPECT_LT(heap().bytes_allocated - before, 20'000U);
    }
}

TEST(Memory, SparseMorphTargetsTakeItOnlyForWhatTheyMove) {
    oracle::Random random(2);
    oracle::Geometry geometry = oracle::terrain(random, 100);
    const std::size_t without = bytes_held_by(oracle::describe(geometry));
    geometry.morph_targets.assign(20, std::vector<oracle::Float3>(geometry.positions.size()));
    for (std::vector<oracle::Float3>& target : geometry.morph_targets) {
        for (int i = 0; i < 100; ++i) target[random.below(target.size())] = {0, 0, 1};
    }
    EXPECT_LT(bytes_held_by(oracle::describe(geometry)) - without, 20U * 100 * 24);
}

TEST(Allocation, ALaterMoveTakesFarLessThanTheVertices) {
    oracle::Random random(3);
    const oracle::Geometry geometry = oracle::terrain(random, 150);
    const std::size_t at_first = heap().bytes_held;
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(*pr::Mesh::create(oracle::describe(geometry)));
    for (int stroke = 0; stroke < 20; ++stroke) {
        const std::uint32_t vertex = random.below(geometry.positions.size());
        oracle::Float3 position = geometry.positions[vertex];
        position[2] = 0.01F;
        const std::size_t before = heap().bytes_allocated;
        *scene.move_vertices(id, {&vertex, 1}, pr::strided(position));
        const std::size_t after = heap().bytes_allocated;
        EXPECT_NEAR(scene.raycast({{position[0], position[1], 1}, {0, 0, -1}}).value().distance, 0.99, 1e-6);
        EXPECT_EQ(heap().bytes_allocated, after) << "a pick allocates nothing";
        EXPECT_TRUE(stroke == 0 || after - before < 2048) << after - before;
    }
    const auto held = static_cast<double>(heap().bytes_held - at_first);
    EXPECT_NEAR(static_cast<double>(scene.memory_usage()), held, 0.02 * held);
}

// Small and large strokes in turn make it refit, rebuild clusters and start afresh: at rest, posed, and finished.
TEST(FailedAllocation, LeavesVerticesUnmoved) {
    oracle::Random random(4);
    oracle::Geometry geometry = oracle::ball(random, 9);
    oracle::add_skin(random, geometry, 4, 2);
    const pr::Mesh mesh = *pr::Mesh::create(oracle::describe(geometry));
    std::array<pr::Scene, 2> scenes;
    for (pr::Scene& scene : scenes) *scene.add(mesh);
    const auto are_alike = [&] {
        const pr::Ray ray{(random.point() * 0.3).vec3(), random.direction().vec3()};
        return scenes[0].bounds(pr::Fit::tight) == scenes[1].bounds(pr::Fit::tight) &&
               oracle::identical(scenes[0].raycast_all(ray), scenes[1].raycast_all(ray));
    };

    std::size_t failures = 0;
    for (std::size_t stroke = 0; stroke < 18; ++stroke) {
        const std::vector<pr::Mat4> palette(4, random.turn().mat4());
        for (pr::Scene& scene : scenes) {
            if (stroke == 6) *scene.set_pose(scene.objects()[0], palette);
            if (stroke == 12) *scene.set_positions(scene.objects()[0], pr::strided(geometry.positions));
        }
        std::vector<std::uint32_t> vertices(stroke % 3 == 2 ? 150 : 8);
        std::vector<oracle::Float3> positions;
        for (std::uint32_t& vertex : vertices) {
            vertex = random.below(geometry.positions.size());
            positions.push_back((random.point() * static_cast<double>(1 + stroke)).floats());
        }
        const pr::ObjectId id = scenes[0].objects()[0];
        for (std::size_t successes = 0;; ++successes, ++failures) {
            try {
                const FailingAllocation failing(successes);
                *scenes[0].move_vertices(id, vertices, pr::strided(positions));
                break;
            } catch (const std::bad_alloc&) {
                ASSERT_TRUE(are_alike()) << "stroke " << stroke << ", allocation " << successes;
            }
        }
        *scenes[1].move_vertices(scenes[1].objects()[0], vertices, pr::strided(positions));
        ASSERT_TRUE(are_alike()) << "after stroke " << stroke;
    }
    EXPECT_GT(failures, 200U);
}

} // namespace

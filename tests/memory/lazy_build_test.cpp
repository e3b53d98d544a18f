#include "memory/heap.hpp"
#include "oracle/scenes.hpp"
#include "oracle/verdict.hpp"

#include <gtest/gtest.h>

#include <new>

namespace {

/// Whether `call` got through with the allocation after its first `successes` failing.
bool survives(std::size_t successes, const std::function<void()>& call) {
    try {
        const FailingAllocation failing(successes);
        call();
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

TEST(FailedAllocation, WhileALargeMeshIsBuiltLeavesItUsable) {
    oracle::Random random(1);
    oracle::Geometry geometry = oracle::ball(random, 36);
    const pr::Ray ray{{0.1, 0.2, 3}, {0, 0, -1}};
    for (const bool shuffled : {false, true}) {
        if (shuffled) oracle::shuffle(random, geometry);
        for (const bool prepares : {false, true}) {
            std::size_t successes = 0;
            for (bool got_through = false; !got_through; successes += 1 + successes / 32) {
                pr::Scene scene;
                *scene.add(*pr::Mesh::create(oracle::describe(geometry)));
                const std::vector<pr::Hit> expected = scene.raycast_all(ray);
                ASSERT_EQ(expected.size(), 2U);
                got_through = survives(successes, [&] {
                    // Enough rays for a shuffled mesh to be sorted.
                    for (int i = 0; !prepares && i < 8; ++i) static_cast<void>(scene.raycast(ray));
                    if (prepares) scene.prepare();
                });
                ASSERT_TRUE(oracle::identical(scene.raycast_all(ray), expected)) << successes;
                ASSERT_TRUE(scene.prepare().done);
                ASSERT_TRUE(oracle::identical(scene.raycast_all(ray), expected)) << successes;
            }
            EXPECT_GT(successes, 10U);
        }
    }
}

} // namespace

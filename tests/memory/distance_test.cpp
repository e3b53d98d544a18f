#include "memory/heap.hpp"
#include "oracle/scenes.hpp"

#include <gtest/gtest.h>

namespace {

TEST(Allocation, APreparedClosestAllocatesNothing) {
    oracle::Random random(2);
    const oracle::Site site;
    oracle::World world;
    oracle::populate(world, random, site, {.objects = 40, .lines = 0.1, .points = 0.1});
    world.add(oracle::share(oracle::ball(random, 60, 0.01)), {oracle::scaled(3).mat4()});
    world.scene().prepare();
    for (int i = 0; i < 100; ++i) {
        const pr::Vec3 point = (random.point() * 4).vec3();
        const std::size_t before = heap().allocations;
        const bool found = world.scene().closest(point, oracle::infinity).has_value();
        ASSERT_EQ(heap().allocations, before);
        ASSERT_TRUE(found);
    }
}

} // namespace

#include <pickray/pickray.h>

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace property {
namespace {

// Whatever the order of the two threads, a query gives the right hit or an error.
TEST(Concurrency, ACSceneMayBeChangedAndDestroyedUnderAQuery) {
    std::atomic<std::uint64_t> shared{0};
    std::atomic<int> hits{0};
    std::atomic<bool> is_done{false};
    std::thread reader([&] {
        const pickray_ray ray{{0, 0, 5}, {0, 0, -1}, 10};
        for (; !is_done; std::this_thread::yield()) {
            pickray_hit hit{.size = sizeof hit};
            const pickray_status status = pickray_scene_raycast({shared.load()}, &ray, nullptr, &hit);
            EXPECT_TRUE(status == PICKRAY_OK || status == PICKRAY_IN_USE || status == PICKRAY_UNKNOWN_HANDLE);
            if (hit.object == 0) continue;
            EXPECT_NEAR(hit.distance, 4, 1e-9);
            ++hits;
        }
    });
    const auto retry = [](auto call) {
        pickray_status status = call();
        for (; status == PICKRAY_IN_USE; status = call()) std::this_thread::yield();
        EXPECT_EQ(status, PICKRAY_OK);
    };
    for (int round = 0; round < 100 && !testing::Test::HasFailure(); ++round) {
        pickray_scene scene{};
        retry([&] { return pickray_scene_create(&scene); });
        shared = scene.handle;
        const pickray_sphere ball{{0, 0, 0}, 1};
        pickray_object_id id = 0;
        retry([&] { return pickray_scene_add_sphere(scene, &ball, nullptr, &id); });
        for (const int before = hits; hits == before && !testing::Test::HasFailure();) std::this_thread::yield();
        retry([&] { return pickray_destroy(scene.handle); });
    }
    is_done = true;
    reader.join();
}

} // namespace
} // namespace property

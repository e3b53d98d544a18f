#include "memory/heap.hpp"

#include <pickray/pickray.h>

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <stdexcept>

namespace {

/// Repeats `call` with each of its allocations failing, and gives the number of failures that it has reported.
std::size_t count_out_of_memory(const std::function<pickray_status()>& call) {
    for (std::size_t successes = 0;; ++successes) {
        const pickray_status status = [&] {
            const FailingAllocation failing(successes);
            return call();
        }();
        if (status == PICKRAY_OUT_OF_MEMORY) continue;
        EXPECT_EQ(status, PICKRAY_OK) << pickray_error_message();
        return successes;
    }
}

TEST(CInterface, LetsNoExceptionOut) {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    int releases = 0;
    pickray_mesh_desc desc;
    ASSERT_EQ(pickray_mesh_desc_init(&desc, sizeof desc), PICKRAY_OK);
    desc.positions = {corners.data(), 3, 0, PICKRAY_FLOAT32, 3};
    desc.release = [](void* count) { ++*static_cast<int*>(count); };
    desc.release_context = &releases;
    pickray_mesh mesh{};
    pickray_scene scene{};
    pickray_object_id id = 0;
    const std::size_t failures = count_out_of_memory([&] { return pickray_mesh_create(&desc, &mesh); });
    EXPECT_GT(failures, 0U);
    EXPECT_EQ(static_cast<std::size_t>(releases), failures + 1) << "once for each call";
    EXPECT_GT(count_out_of_memory([&] { return pickray_scene_create(&scene); }), 0U);
    EXPECT_GT(count_out_of_memory([&] { return pickray_scene_add_mesh(scene, mesh, nullptr, &id); }), 0U);

    const pickray_ray ray{{0.2, 0.2, 1}, {0, 0, -1}, 2};
    pickray_list hits{};
    std::size_t count = 0;
    EXPECT_GT(count_out_of_memory([&] { return pickray_scene_raycast_all(scene, &ray, nullptr, &hits); }), 0U);
    EXPECT_EQ(pickray_list_size(hits, &count), PICKRAY_OK);
    EXPECT_EQ(count, 1U);

    pickray_filter filter;
    ASSERT_EQ(pickray_filter_init(&filter, sizeof filter), PICKRAY_OK);
    filter.accept_hit = [](void*, const pickray_hit*) -> pickray_bool { throw std::runtime_error("from a callback"); };
    pickray_bool found = 0;
    EXPECT_EQ(pickray_scene_raycast_any(scene, &ray, &filter, &found), PICKRAY_CALLBACK_THREW);
    EXPECT_EQ(pickray_scene_set_transforms(scene, &id, nullptr, SIZE_MAX), PICKRAY_OUT_OF_MEMORY);
    for (const std::uint64_t handle : {hits.handle, scene.handle, mesh.handle})
        EXPECT_EQ(pickray_destroy(handle), PICKRAY_OK);
}

} // namespace

#include "memory/heap.hpp"
#include "oracle/scenes.hpp"

#include <gtest/gtest.h>

namespace {

using oracle::Geometry;
using oracle::Random;

pr::Mesh borrowing(const Geometry& geometry, pr::Tuning tuning = pr::Tuning::balanced) {
    pr::MeshDesc desc = oracle::describe(geometry);
    desc.storage = pr::Storage::borrow;
    desc.tuning = tuning;
    return *pr::Mesh::create(desc);
}

void expect_about(std::size_t reported, std::size_t held) {
    EXPECT_NEAR(static_cast<double>(reported), static_cast<double>(held), 0.05 * static_cast<double>(held) + 1024);
}

TEST(Allocation, APreparedPickAllocatesNothing) {
    Random random(1);
    const oracle::Site site;
    const auto tuned = [](pr::MeshDesc desc) {
        desc.tuning = pr::Tuning::fast_queries;
        return pr::Mesh::create(desc);
    };
    oracle::World world({pr::Mesh::create, tuned});
    oracle::populate(world, random, site, {.objects = 200, .cutouts = 0.3});
    world.add(oracle::share(oracle::ball(random, 100, 0.01)), {oracle::scaled(3).mat4()});

    for (std::size_t way = 0; way < world.scene_count(); ++way) {
        const pr::Scene& scene = world.scene(way);
        const std::size_t before_building = heap().allocations;
        scene.prepare();
        ASSERT_GT(heap().allocations, before_building) << "allocations are not being counted";

        int hits = 0;
        for (int i = 0; i < 500; ++i) {
            const pr::Camera camera = oracle::random_camera(random, site);
            const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
            const pr::Filter filter = oracle::random_filter(random, site);
            const std::size_t before = heap().allocations;
            hits += scene.pick(camera, cursor, filter) ? 1 : 0;
            hits += scene.pick_any(camera, cursor) ? 1 : 0;
            hits += scene.raycast(camera.ray_at(cursor)) ? 1 : 0;
            ASSERT_EQ(heap().allocations, before) << "in pick " << i;
        }
        EXPECT_GT(hits, 1000);
    }
}

TEST(Allocation, ANewPoseAndAPickTakeFarLessThanTheVertices) {
    Random random(2);
    Geometry geometry = oracle::ball(random, 160);
    oracle::add_skin(random, geometry, 64, 4);
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(borrowing(geometry));
    scene.prepare();
    for (int frame = 0; frame < 10; ++frame) {
        const std::vector<pr::Mat4> palette(64, random.turn().mat4());
        const std::size_t before = heap().bytes_allocated;
        *scene.set_pose(id, palette);
        ASSERT_TRUE(scene.raycast({{}, random.direction().vec3()}));
        EXPECT_LT(heap().bytes_allocated - before, geometry.positions.size() * sizeof(oracle::Float3) / 3);
    }
}

TEST(Memory, APreparedBorrowedMeshTakesAtMostSixteenBytesATriangle) {
    Random random(3);
    for (Geometry geometry : {oracle::ball(random, 160, 0.01), oracle::terrain(random, 100),
                              oracle::soup(random, 30'000, 0.02), oracle::needles(random, 30'000, 0.001)}) {
        for (const bool shuffled : {false, true}) {
            if (shuffled) oracle::shuffle(random, geometry);
            const std::size_t before = heap().bytes_held;
            const pr::Mesh mesh = borrowing(geometry);
            mesh.prepare();
            const std::size_t held = heap().bytes_held - before;
            EXPECT_LE(held, 16 * mesh.primitive_count()) << mesh.primitive_count() << " triangles";
            expect_about(mesh.memory_usage(), held);
        }
    }
}

TEST(Memory, ASceneReportsWhatItHoldsAndFreesItAll) {
    Random random(4);
    Geometry geometry = oracle::ball(random, 80);
    oracle::add_skin(random, geometry, 16, 4);
    oracle::add_cutouts(random, geometry);
    const std::vector<pr::Mat4> palette = oracle::random_palette(random, geometry);

    const std::size_t before = heap().bytes_held;
    {
        pr::Scene scene;
        const auto expect_honest = [&] { expect_about(scene.memory_usage(), heap().bytes_held - before); };
        const pr::Mesh mesh = *pr::Mesh::create(oracle::describe(geometry));
        const pr::ObjectId posed = *scene.add(mesh);
        expect_honest();
        for (int i = 0; i < 2000; ++i) *scene.add(mesh, {pr::translation({3 * i, 0, 0})});
        scene.prepare();
        expect_honest();
        *scene.set_pose(posed, palette);
        *scene.set_positions(*scene.add(mesh), pr::strided(geometry.positions));
        for (int i = 0; i < 200; ++i) (void)scene.raycast_all({{}, random.direction().vec3()});
        expect_honest();
    }
    EXPECT_EQ(heap().bytes_held, before);
}

TEST(Memory, DoesNotGrowUnderChurn) {
    Random random(5);
    const Geometry cube = oracle::cube();
    const pr::Mesh mesh = borrowing(cube);
    pr::Scene scene;
    const auto anywhere = [&] { return pr::translation((random.point() * 100).vec3()); };
    std::vector<pr::ObjectId> ids(2000);
    for (pr::ObjectId& id : ids) id = *scene.add(mesh, {anywhere()});

    const auto churn = [&](std::size_t edits) {
        for (std::size_t edit = 0; edit < edits; ++edit) {
            pr::ObjectId& id = ids[random.below(ids.size())];
            const std::uint32_t kind = random.below(4);
            if (kind == 0) {
                *scene.set_transform(id, anywhere());
            } else if (kind == 1) {
                *scene.set_transform(id, pr::translation(random.point().vec3()) * scene.describe(id)->transform);
            } else {
                *scene.remove(id);
                id = kind == 2 ? *scene.add(mesh, {anywhere()}) : *scene.add(pr::Sphere{{}, 1}, {anywhere()});
            }
        }
        scene.prepare();
    };
    churn(20'000);
    const std::size_t settled = scene.memory_usage();
    const std::size_t held = heap().bytes_held;
    churn(oracle::case_count(1'000'000));
    // The share of shapes, which may differ from meshes in size, drifts a little.
    EXPECT_LE(scene.memory_usage(), settled + settled / 20);
    EXPECT_LE(heap().bytes_held, held + settled / 20);
    for (const pr::ObjectId id : ids) {
        const pr::Filter only{.accept_object = [id](pr::ObjectId object, std::uint64_t) { return object == id; }};
        ASSERT_TRUE(scene.raycast_any({scene.bounds(id)->center(), {1, 2, 3}}, only));
    }
}

} // namespace

#include "property/exam.hpp"

#include <atomic>
#include <thread>

namespace property {
namespace {

using oracle::Geometry;

// Runs `work(0)` to `work(count - 1)` on threads that start together.
void together(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> ready{0};
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        threads.emplace_back([&, i] {
            for (++ready; ready < count;) std::this_thread::yield();
            work(i);
        });
    }
    for (std::thread& thread : threads) thread.join();
}

oracle::SharedGeometry large_geometry(Random& random, bool rigged) {
    Geometry geometry = oracle::ball(random, 75, 0.005);
    if (random.chance(0.5)) oracle::shuffle(random, geometry);
    if (rigged) {
        oracle::add_skin(random, geometry, 32, random.one_of({4U, 8U}));
        oracle::add_morph_targets(random, geometry, 2);
    }
    return oracle::share(std::move(geometry));
}

void pose_alike(pr::Scene& scene, pr::ObjectId id, const oracle::Pose& pose) {
    *scene.reset_pose(id);
    if (!pose.palette.empty()) *scene.set_pose(id, pose.palette);
    if (!pose.morph_weights.empty()) *scene.set_morph_weights(id, pose.morph_weights);
    if (!pose.positions.empty()) *scene.set_positions(id, pr::strided(pose.positions));
}

TEST(Concurrency, FirstQueriesOnAColdMesh) {
    for_seeds(6, [](Random& random) {
        const oracle::SharedGeometry geometry = large_geometry(random, false);
        World world;
        world.add(geometry);
        const Exam exam(world, random);
        for (const pr::Tuning tuning : tunings) {
            pr::Scene scene;
            *scene.add(mesh_of(*geometry, tuning));
            together(4, [&](std::size_t thread) { EXPECT_TRUE(exam.passed_by(scene, thread / 2 * 30)); });
        }
    });
}

TEST(Concurrency, FirstQueriesOnAFreshlyPosedScene) {
    for_seeds(4, [](Random& random) {
        const oracle::SharedGeometry geometry = large_geometry(random, true);
        World world;
        const pr::ObjectId id = world.add(geometry);
        pr::Scene scene;
        const pr::ObjectId own = *scene.add(mesh_of(*geometry, tunings.at(random.below(2))));
        for (int frame = 0; frame < 4; ++frame) {
            if (frame == 2) {
                world.set_positions(id, oracle::random_positions(random, *geometry));
            } else {
                world.set_pose(id, oracle::random_palette(random, *geometry));
                if (frame > 0) world.set_morph_weights(id, oracle::random_morph_weights(random, *geometry));
            }
            const Exam exam(world, random);
            const pr::Box bounds = world.scene().bounds(pr::Fit::tight);
            pose_alike(scene, own, world.object(id).pose);
            together(4, [&](std::size_t thread) {
                if (thread == 3) {
                    EXPECT_EQ(scene.bounds(pr::Fit::tight), bounds);
                    EXPECT_GT(scene.memory_usage(), 0U);
                }
                EXPECT_TRUE(exam.passed_by(scene, thread / 2 * 30)) << "in frame " << frame;
            });
        }
    });
}

TEST(Concurrency, ThreadsPrepareAMeshWhileItsSceneIsQueriedAndChanged) {
    for_seeds(6, [](Random& random) {
        const bool rigged = random.chance(0.5);
        const oracle::SharedGeometry geometry = large_geometry(random, rigged);
        World world;
        const pr::ObjectId id = world.add(geometry);
        if (rigged) world.set_pose(id, oracle::random_palette(random, *geometry));
        const Exam exam(world, random);

        for (const pr::Tuning tuning : tunings) {
            const pr::Mesh mesh = mesh_of(*geometry, tuning);
            pr::Scene scene;
            const pr::ObjectId own = *scene.add(mesh);
            together(4, [&](std::size_t thread) {
                if (thread == 1) {
                    while (!mesh.prepare({.budget = no_time}).done) std::this_thread::yield();
                } else if (thread > 1) {
                    EXPECT_TRUE(mesh.prepare().done);
                }
                for (std::size_t frame = 0; thread == 0 && frame < 3; ++frame) {
                    const pr::ObjectId passing = *scene.add(mesh);
                    *scene.set_transform(passing, pr::translation({0, 0, frame}));
                    pose_alike(scene, own, world.object(id).pose);
                    *scene.remove(passing);
                    EXPECT_TRUE(exam.passed_by(scene));
                    EXPECT_GT(scene.memory_usage(), 0U);
                }
            });
        }
    });
}

TEST(Concurrency, AMeshOutlivesItsSceneWhileItIsPrepared) {
    for_seeds(6, [](Random& random) {
        const pr::Mesh mesh = mesh_of(*large_geometry(random, false));
        auto scene = std::make_unique<pr::Scene>();
        *scene->add(mesh);
        together(2, [&](std::size_t thread) {
            if (thread == 0) {
                EXPECT_TRUE(mesh.prepare().done);
            } else {
                EXPECT_TRUE(scene->raycast_any({{}, {1, 2, 3}}));
                scene.reset();
            }
        });
    });
}

} // namespace
} // namespace property

#include "property/exam.hpp"

namespace property {
namespace {

class Prepare : public testing::Test {
protected:
    Prepare() { world.add(geometry); }

    Random random{1};
    oracle::SharedGeometry geometry = oracle::share(oracle::ball(random, 140, 0.01));
    World world;
};

TEST_F(Prepare, TheSmallestBudgetGetsThereInSteps) {
    const Exam exam(world, random);
    for (const pr::Tuning tuning : tunings) {
        const pr::Mesh mesh = mesh_of(*geometry, tuning);
        std::size_t calls = 0;
        for (pr::Progress before; !before.done; ++calls) {
            const pr::Progress after = mesh.prepare({.budget = no_time});
            ASSERT_GE(after.fraction, before.fraction);
            ASSERT_EQ(after.done, after.fraction == 1);
            ASSERT_LT(calls, 10'000U);
            before = after;
        }
        EXPECT_GE(calls, 8U);

        pr::Scene scene;
        *scene.add(mesh);
        const std::size_t bytes = mesh.memory_usage();
        EXPECT_TRUE(exam.passed_by(scene));
        EXPECT_EQ(mesh.memory_usage(), bytes) << "queries found something left to build";
    }
}

TEST_F(Prepare, ReportsRisingProgressUpToOne) {
    std::vector<double> fractions;
    const pr::Progress progress = mesh_of(*geometry).prepare({.on_progress = [&](double fraction) {
        fractions.push_back(fraction);
        return true;
    }});
    EXPECT_TRUE(progress.done);
    ASSERT_GE(fractions.size(), 8U);
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_GE(fractions.front(), 0);
    EXPECT_EQ(fractions.back(), 1);
}

TEST_F(Prepare, StopsWhenToldAndResumesFromThere) {
    const pr::Mesh mesh = mesh_of(*geometry);
    const pr::Progress half = mesh.prepare({.on_progress = [](double fraction) { return fraction < 0.5; }});
    EXPECT_FALSE(half.done);
    EXPECT_GE(half.fraction, 0.5);
    EXPECT_LT(half.fraction, 0.9);

    double least = 1;
    const auto note = [&least](double fraction) {
        least = std::min(least, fraction);
        return true;
    };
    EXPECT_TRUE(mesh.prepare({.on_progress = note}).done);
    EXPECT_GE(least, half.fraction);
    EXPECT_TRUE(mesh.prepare({.budget = no_time}).done);
}

TEST_F(Prepare, CanBeAbandonedAfterAnyStep) {
    const Exam exam(world, random);
    for (const int steps : {1, 2, 3, 7}) {
        const pr::Mesh mesh = mesh_of(*geometry);
        int taken = 0;
        EXPECT_FALSE(mesh.prepare({.on_progress = [&](double) { return ++taken < steps; }}).done);
        EXPECT_EQ(taken, steps);
        pr::Scene scene;
        *scene.add(mesh);
        EXPECT_TRUE(exam.passed_by(scene)) << steps;
    }
}

TEST_F(Prepare, FinishesWhatQueriesBegan) {
    const Exam exam(world, random);
    EXPECT_TRUE(world.scene().prepare().done);
    EXPECT_TRUE(exam.passed_by(world.scene()));
}

TEST_F(Prepare, AScenePreparesEveryMeshInSteps) {
    pr::Scene scene;
    EXPECT_TRUE(scene.prepare().done);
    const std::array meshes{mesh_of(*geometry), mesh_of(oracle::cube(40)), mesh_of(oracle::cube())};
    for (const pr::Mesh& mesh : meshes) {
        *scene.add(mesh);
        *scene.add(mesh, {.visible = false});
    }
    std::size_t calls = 0;
    for (pr::Progress before; !before.done; ++calls) {
        const pr::Progress after = scene.prepare({.budget = no_time});
        ASSERT_GE(after.fraction, before.fraction);
        ASSERT_LE(after.fraction, 1);
        ASSERT_LT(calls, 10'000U);
        before = after;
    }
    EXPECT_GE(calls, 8U);
    for (const pr::Mesh& mesh : meshes) {
        const std::size_t bytes = mesh.memory_usage();
        mesh.prepare();
        EXPECT_EQ(mesh.memory_usage(), bytes);
    }
}

} // namespace
} // namespace property

#include "unit/nearby_support.hpp"

namespace pickray::unit {
namespace {

/// Two instances of a square whose triangle 0 rests at an alpha of 0, and whose triangle 1 is solid.
class Fading : public testing::Test {
protected:
    static Mesh faded_square() {
        MeshDesc desc = square_desc();
        desc.cutouts = {{.count = 1, .factor = 0}};
        return *Mesh::create(desc);
    }

    Result<> place(Placement placement) {
        placement.transform = translation({0, 0, -5});
        return scene.set_placements({&id, 1}, {&placement, 1});
    }

    /// How many of the five kinds of query find triangle 0 of the first instance.
    [[nodiscard]] int finders() const {
        const Camera camera = flat_camera();
        const Vec2 cursor{480, 380};
        return int{scene.pick_any(camera, cursor)} + int{scene.pick_within(camera, {503, 380}, {5}).has_value()} +
               int{scene.snap(camera, {498, 398}).has_value()} +
               int{!scene.select(camera, *Region::box({470, 370}, {490, 390}), {.visible_only = true}).empty()} +
               int{scene.explain(camera, cursor, id)->reason == Reason::picked};
    }

    Mesh mesh = faded_square();
    Scene scene;
    ObjectId id = *scene.add(mesh, {translation({0, 0, -5})});
    ObjectId other = *scene.add(mesh, {translation({2, 0, -5})});
};

TEST_F(Fading, AnAlphaFactorStandsForTheCutoutsOwnInOneInstance) {
    EXPECT_EQ(finders(), 0);
    *place({.alpha_factor = 0.75});
    EXPECT_EQ(finders(), 5);
    EXPECT_FALSE(scene.raycast(down_at(2.8, 0.2)));
    *place({});
    EXPECT_EQ(finders(), 5);
    *scene.reset_pose(id);
    EXPECT_EQ(finders(), 0);

    *place({.alpha_factor = 0.25});
    EXPECT_EQ(scene.explain(flat_camera(), {480, 380}, id)->alpha, 0.25);
    EXPECT_TRUE(scene.raycast(down_at(0.2, 0.8)));
}

TEST_F(Fading, VisibilityChangesOnlyWhenItIsGiven) {
    *place({.visible = false});
    *place({});
    EXPECT_FALSE(scene.raycast(down_at(0.2, 0.8)));
    *place({.visible = true});
    EXPECT_TRUE(scene.raycast(down_at(0.2, 0.8)));
}

TEST_F(Fading, ARefusedBatchNeitherHidesNorFades) {
    const auto batch = [&](const Placement& last) {
        const Placement first{translation({0, 0, -5}), {}, {}, false, 1.0};
        return scene.set_placements(std::array{id, other}, std::array{first, last});
    };
    EXPECT_TRUE(is_refused(batch({.alpha_factor = endless}), ErrorCode::not_finite, "placements[1]: alpha_factor"));
    EXPECT_TRUE(is_refused(batch({translation({not_a_number, 0, 0})}), ErrorCode::not_finite, "placements[1]"));
    EXPECT_TRUE(scene.describe(id)->visible);
    EXPECT_EQ(finders(), 0);
}

TEST(StrongestJoint, IsTheLargestNormalisedWeightAtTheHit) {
    // Vertex 0 is joint 7's in two halves, vertex 1 is joint 2's by its fifth weight, and vertex 3 has no joint.
    const std::array<std::array<std::uint8_t, 8>, 4> joints{{{7, 7, 1}, {0, 0, 0, 0, 2}, {5, 4}, {}}};
    const std::array<std::array<float, 8>, 4> weights{{{3, 3, 4}, {0, 0, 0, 0, 0.01F}, {1, 1}, {}}};
    MeshDesc desc = square_desc();
    desc.skin = {strided(joints), strided(weights)};
    const Mesh mesh = *Mesh::create(desc);
    const Scene scene = scene_of(desc);
    const auto hit_at = [&](double x, double y) { return scene.raycast(down_at(x, y)).value(); };
    EXPECT_EQ(mesh.strongest_joint(hit_at(0.25, 0)), 7U);
    EXPECT_EQ(mesh.strongest_joint(hit_at(0.5, 0)), 2U);
    EXPECT_EQ(mesh.strongest_joint(hit_at(1, 1)), 4U);
    EXPECT_EQ(mesh.strongest_joint(hit_at(0, 1)), std::nullopt);
    EXPECT_EQ(square().strongest_joint(hit_at(0.25, 0)), std::nullopt);
    EXPECT_EQ(mesh.strongest_joint({}), std::nullopt);
    Hit foreign = hit_at(0.25, 0);
    foreign.vertices[2] = 4;
    EXPECT_EQ(mesh.strongest_joint(foreign), std::nullopt);
}

} // namespace
} // namespace pickray::unit

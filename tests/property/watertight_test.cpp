#include "property/support.hpp"

namespace property {
namespace {

using oracle::Affine;
using oracle::Geometry;

// A vertex, or a point of an edge.
Point seam_point(const oracle::Object& object, Random& random) {
    const std::uint32_t triangle = random.below(object.geometry()->primitive_count());
    const std::uint32_t corner = random.below(3);
    const Point from = object.corner(triangle, corner);
    const double along = random.one_of({0.0, 0.0, 0.5, random.between(0, 1)});
    return from + (object.corner(triangle, (corner + 1) % 3) - from) * along;
}

// All of the mesh is in plain sight of the points near its origin, so a ray from there crosses it exactly once.
void expect_sealed(const Geometry& geometry, std::size_t rays) {
    Random random(geometry.primitive_count());
    const oracle::SharedGeometry shared = oracle::share(geometry);
    World world(some_ways(random.below(3)));
    const pr::ObjectId id = world.add(shared);
    std::vector<std::string> miscounted;
    constexpr std::size_t placements = 5;
    for (std::size_t placement = 0; placement < placements; ++placement) {
        const oracle::Object& object = world.object(id);
        const Affine transform = Affine::from(object.desc.transform);
        for (std::size_t i = 0; i < oracle::case_count(rays / placements); ++i) {
            const pr::Scene& scene = world.scene(i % world.scene_count());
            const Point inside = transform.point(random.chance(0.25) ? Point{} : random.point() * 0.1);
            const Point out = seam_point(object, random) - inside;
            const pr::Ray ray{inside.vec3(), out.vec3()};
            ASSERT_TRUE(scene.raycast(ray)) << "a leak along " << oracle::text(ray);
            if (i % 7 != 0) continue;
            if (scene.raycast_all(ray).size() != 1) miscounted.push_back(oracle::text(ray));
            const pr::Ray through{(inside + out * random.magnitude(2, 1e4)).vec3(), (out * -1).vec3()};
            if (scene.raycast_all(through).size() != 2) miscounted.push_back(oracle::text(through));
        }
        world.set_transform(id, oracle::random_transform(random, oracle::random_site(random), geometry.bounds()));
    }
    EXPECT_EQ(miscounted.size(), 0U) << "the first is " << miscounted.front();
}

TEST(Watertight, FineBall) {
    Random random(1);
    expect_sealed(oracle::ball(random, 181), 150'000);
}

TEST(Watertight, RoughShuffledBall) {
    Random random(2);
    Geometry geometry = oracle::ball(random, 20, 0.02);
    oracle::shuffle(random, geometry);
    expect_sealed(geometry, 350'000);
}

TEST(Watertight, BallWhoseTrianglesShareOnlyPositions) {
    Random random(3);
    Geometry geometry = oracle::ball(random, 30);
    oracle::unweld(geometry);
    expect_sealed(geometry, 250'000);
}

TEST(Watertight, CubeWhoseEdgesLieOnItsBounds) { expect_sealed(oracle::cube(32), 250'000); }

// Every number here is exact, so each ray passes exactly through a vertex or an edge, and the oracle's crossings are
// exactly the triangles that meet there.
TEST(Watertight, AnExactCrossingCountsAsTheLowestPrimitiveThatPassesTheFilter) {
    const pr::Filter odd{.accept_hit = [](const pr::Hit& hit) { return hit.primitive % 2 == 1; }};
    for_seeds(10, [&](Random& random) {
        Geometry geometry = oracle::cube(8);
        oracle::shuffle(random, geometry);
        if (random.chance(0.5)) oracle::unweld(geometry);
        World world(some_ways(random.below(3)));
        const oracle::Object& cube = world.object(world.add(oracle::share(geometry)));
        for (int i = 0; i < 100; ++i) {
            const std::uint32_t triangle = random.below(geometry.primitive_count());
            const Point target = (cube.corner(triangle, 0) + cube.corner(triangle, random.below(3))) * 0.5;
            const Point origin{random.one_of({0.0, 0.25, target.x / 2}), random.one_of({0.0, -0.5}), 0};
            const pr::Ray ray{origin.vec3(), (target - origin).vec3()};
            const pr::Filter filter = random.chance(0.5) ? odd : pr::Filter{};
            std::vector<std::uint32_t> meeting;
            for (const auto& crossing : oracle::crossings(world, ray, filter))
                meeting.push_back(crossing.hit.primitive);
            for (std::size_t way = 0; way < world.scene_count(); ++way) {
                const std::vector<pr::Hit> hits = world.scene(way).raycast_all(ray, filter);
                ASSERT_EQ(hits.size(), meeting.empty() ? 0U : 1U) << oracle::text(ray);
                if (hits.empty()) continue;
                ASSERT_EQ(hits[0].primitive, *std::min_element(meeting.begin(), meeting.end())) << oracle::text(ray);
                ASSERT_TRUE(oracle::identical(world.scene(way).raycast(ray, filter).value(), hits[0]));
            }
        }
    });
}

// Float rounding moves a posed vertex off the oracle's, so the rays are spread over that much round each seam.
TEST(Watertight, PosingOpensNoCracks) {
    for_seeds(6, [](Random& random) {
        Geometry geometry = oracle::ball(random, 50);
        if (random.chance(0.5)) oracle::shuffle(random, geometry);
        oracle::add_skin(random, geometry, 24, random.one_of({4U, 8U}));
        oracle::add_morph_targets(random, geometry, 2);
        World world(some_ways(random.below(3)));
        const pr::ObjectId id = world.add(oracle::share(geometry));

        std::vector<pr::Mat4> palette(geometry.joint_count);
        for (pr::Mat4& joint : palette) joint = (oracle::shifted(random.point() * 0.05) * random.turn(0.1)).mat4();
        world.set_pose(id, palette);
        world.set_morph_weights(id, {0.2F, -0.2F});
        for (std::size_t i = 0; i < 5000; ++i) {
            const Point target = seam_point(world.object(id), random) + random.point() * oracle::float_step;
            const pr::Ray ray{{}, target.vec3()};
            ASSERT_TRUE(world.scene(i % world.scene_count()).raycast(ray)) << "a leak along " << oracle::text(ray);
        }
    });
}

} // namespace
} // namespace property

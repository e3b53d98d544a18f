// Meshes that are served by runs of consecutive primitives, by scans, or by both, until their trees are built.

#include "property/exam.hpp"

#include "base/access.hpp"
#include "bvh/traversal.hpp"
#include "mesh/mesh_data.hpp"

#include <pickray/pickray.hpp>

#include <numeric>

namespace property {
namespace {

using oracle::Geometry;

const pr::detail::MeshData& mesh_data(const pr::Mesh& mesh) { return *pr::detail::Access::data(mesh); }

/// Shuffles the primitives from `share` of the way on, and leaves the vertices in their order.
Geometry shuffled_from(Random& random, Geometry geometry, double share) {
    const std::uint32_t corners = geometry.corner_count();
    const auto first = static_cast<std::uint32_t>(share * geometry.primitive_count());
    for (std::uint32_t id = first + 1; id < geometry.primitive_count(); ++id) {
        const std::uint32_t other = first + random.below(id - first + 1);
        for (std::uint32_t k = 0; k < corners; ++k) {
            std::swap(geometry.indices[id * corners + k], geometry.indices[other * corners + k]);
        }
    }
    return geometry;
}

/// The same primitives in other buffers. It refers to the geometry.
struct Layouts {
    explicit Layouts(const Geometry& geometry) : narrow(geometry.indices.size()), soup(geometry) {
        for (std::size_t i = 0; i < narrow.size(); ++i) narrow[i] = static_cast<std::uint16_t>(geometry.indices[i]);
        for (const std::uint32_t index : geometry.indices) spaced.push_back({index, ~0U, ~0U, ~0U});
        for (const oracle::Float3& p : geometry.positions) padded.push_back({p[0], p[1], p[2], std::nanf("")});
        oracle::unweld(soup);
        all.assign(4, oracle::describe(geometry));
        all[1].indices = pr::strided(narrow);
        all[2].indices = pr::strided(spaced.front().data(), spaced.size(), sizeof spaced[0]);
        all[2].positions = pr::strided(padded.front().data(), padded.size(), sizeof padded[0]);
        all[3] = oracle::describe(soup);
        for (pr::MeshDesc& desc : all) desc.storage = pr::Storage::borrow;
    }

    std::vector<std::uint16_t> narrow;
    std::vector<std::array<std::uint32_t, 4>> spaced;
    std::vector<std::array<float, 4>> padded;
    Geometry soup;
    std::vector<pr::MeshDesc> all;
};

pr::Scene scene_with(const pr::Mesh& mesh) {
    pr::Scene scene;
    *scene.add(mesh);
    return scene;
}

pr::Camera camera_from(pr::Vec3 eye) {
    constexpr pr::DepthRange depth = pr::DepthRange::zero_to_one;
    return *pr::Camera::create(*pr::look_at(eye, {}, {0, 1, 0}),
                               *pr::perspective({.aspect = 1, .near_distance = 0.1, .far_distance = 10}, depth),
                               {0, 0, 400, 400}, depth);
}

std::vector<std::uint32_t> primitives_in(const std::vector<pr::Selected>& selected) {
    return selected.empty() ? std::vector<std::uint32_t>{} : selected.front().primitives;
}

/// Each query is the first on its mesh.
void expect_cold_as_prepared(const pr::MeshDesc& desc, Random& random) {
    const auto cold = [&] { return scene_with(*pr::Mesh::create(desc)); };
    const pr::Scene prepared = cold();
    prepared.prepare();
    const pr::Camera camera = camera_from({random.between(-1, 1), random.between(-1, 1), 3});
    const pr::Vec2 cursor{random.between(160, 240), random.between(160, 240)};
    const auto same = [](const std::optional<pr::Hit>& a, const std::optional<pr::Hit>& b) {
        return a && b && a->primitive == b->primitive && a->position == b->position;
    };
    EXPECT_TRUE(same(cold().pick_within(camera, cursor, {6}), prepared.pick_within(camera, cursor, {6})));
    EXPECT_TRUE(same(cold().snap(camera, cursor), prepared.snap(camera, cursor)));
    const pr::Region region = *pr::Region::box(cursor, {cursor.x + 25, cursor.y + 20});
    for (const bool visible_only : {false, true}) {
        const pr::SelectOptions options{.visible_only = visible_only, .primitives = true};
        const std::vector<std::uint32_t> expected = primitives_in(prepared.select(camera, region, options));
        EXPECT_FALSE(expected.empty());
        EXPECT_EQ(primitives_in(cold().select(camera, region, options)), expected);
    }
}

TEST(ColdMesh, EveryOrderAndLayoutAnswersAsWhenPrepared) {
    Random random(1);
    const Geometry ball = oracle::ball(random, 75, 0.002);
    for (const double ordered : {1.0, 0.7, 0.0}) {
        const Geometry geometry = shuffled_from(random, ball, ordered);
        const Layouts layouts(geometry);
        for (std::size_t layout = 0; layout < layouts.all.size(); ++layout) {
            SCOPED_TRACE(testing::Message() << "ordered " << ordered << ", layout " << layout);
            const pr::Mesh mesh = *pr::Mesh::create(layouts.all[layout]);
            ASSERT_TRUE(mesh_data(mesh).buffers().runs);
            const pr::detail::RunTree& runs = *mesh_data(mesh).buffers().runs;
            EXPECT_EQ(runs.top().nodes.empty(), ordered == 0);
            EXPECT_EQ(runs.scattered().empty(), ordered == 1);
            expect_cold_as_prepared(layouts.all[layout], random);
        }
    }
}

TEST(ColdMesh, LinesAndPointsAnswerAsWhenPrepared) {
    Random random(2);
    for (const pr::Topology topology : {pr::Topology::lines, pr::Topology::points}) {
        Geometry geometry = oracle::ball(random, 60, 0.002);
        geometry.topology = topology;
        for (const double ordered : {1.0, 0.7}) {
            const Geometry mixed = shuffled_from(random, geometry, ordered);
            const Layouts layouts(mixed);
            expect_cold_as_prepared(layouts.all[random.below(3)], random);
            expect_cold_as_prepared(layouts.all[3], random);
        }
    }
}

TEST(ColdMesh, RaysMatchTheOracleWhileSomeChunksAreSorted) {
    Random random(3);
    for (const double ordered : {0.7, 0.0}) {
        World world;
        world.add(oracle::share(shuffled_from(random, oracle::ball(random, 190, 0.001), ordered)));
        oracle::Tally tally;
        ASSERT_TRUE(agrees_at_random(world, random, {}, 6, tally));
    }
}

TEST(ColdMesh, QueriesBuildItAllInTheEnd) {
    Random random(4);
    const oracle::SharedGeometry geometry = oracle::share(oracle::ball(random, 40, 0.002));
    World world;
    world.add(geometry);
    const Exam exam(world, random);
    const pr::Mesh mesh = mesh_of(*geometry);
    const pr::Scene scene = scene_with(mesh);
    const std::size_t created = mesh.memory_usage();
    ASSERT_TRUE(exam.passed_by(scene));
    EXPECT_EQ(mesh.memory_usage(), created) << "early queries built something";

    for (int round = 0; round < 30; ++round) ASSERT_TRUE(exam.passed_by(scene));
    const std::size_t settled = mesh.memory_usage();
    mesh.prepare();
    EXPECT_EQ(mesh.memory_usage(), settled);
}

TEST(ColdMesh, NamesABadIndexWhereverItIs) {
    Random random(5);
    const Geometry sound = shuffled_from(random, oracle::ball(random, 75), 0.7);
    const std::uint32_t last = sound.primitive_count() - 1;
    for (const std::uint32_t id : {0U, 63U, 4096U, 5000U, last - 3000, last}) {
        Geometry geometry = sound;
        geometry.indices[3 * id + id % 3] = static_cast<std::uint32_t>(geometry.positions.size()) + id % 2 * 40'000;
        for (const bool is_narrow : {false, true}) {
            const std::vector<std::uint16_t> narrow(geometry.indices.begin(), geometry.indices.end());
            const pr::Result<pr::Mesh> mesh =
                pr::Mesh::create({.positions = pr::strided(geometry.positions),
                                  .indices = is_narrow ? pr::strided(narrow) : pr::strided(geometry.indices)});
            ASSERT_FALSE(mesh) << id;
            EXPECT_NE(mesh.error().message.find("of triangle " + std::to_string(id) + " "), std::string::npos);
        }
    }

    // Read as unsigned, this one would be in range.
    std::vector<oracle::Float3> positions(40'000);
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = {static_cast<float>(i), 0, 0};
    std::vector<std::int16_t> indices(30'000);
    std::iota(indices.begin(), indices.end(), std::int16_t{0});
    indices[300] = -32768;
    EXPECT_FALSE(pr::Mesh::create({.positions = pr::strided(positions), .indices = pr::strided(indices)}));
}

struct PrimitiveCounter final : pr::detail::PrimitiveSink {
    bool take(const pr::detail::Primitive& /*primitive*/) override { return ++count > 0; }
    std::size_t count = 0;
};

TEST(Cliffs, AFarVertexDoesNotWidenAVolumeElsewhere) {
    Random random(6);
    for (const float distant : {3e7F, 1e20F, 1e30F}) {
        Geometry geometry = oracle::terrain(random, 100);
        geometry.positions.front() = {-distant, -distant, 0};
        const pr::Mesh mesh = mesh_of(geometry);
        const pr::detail::ClusterBvh& bvh = mesh_data(mesh).rest();
        // It lies within one cell, which has two triangles.
        pr::detail::ConvexVolume volume(bvh.extent());
        for (const pr::Vec3 side : {pr::Vec3{1, 0, 0}, pr::Vec3{0, 1, 0}}) {
            volume.cut({side, -0.505}, {});
            volume.cut({-side, 0.515}, {});
        }
        for (int prepared = 0; prepared < 2; ++prepared, mesh.prepare()) {
            PrimitiveCounter counter;
            pr::detail::Traversal::overlap(bvh, volume, counter);
            EXPECT_EQ(counter.count, 2U) << distant;
        }
        EXPECT_TRUE(bvh.is_valid());
    }
}

TEST(Cliffs, RaysFindSmallTrianglesBesideAFarVertex) {
    Random random(7);
    const Geometry ball = oracle::ball(random, 40, 0.002);
    World world;
    world.add(oracle::share(ball));
    const Exam exam(world, random);
    for (const float distant : {3e7F, 1e12F, 1e30F}) {
        Geometry geometry = ball;
        geometry.positions.push_back({distant, distant, -distant});
        const pr::Scene scene = scene_with(mesh_of(geometry));
        EXPECT_TRUE(exam.passed_by(scene)) << distant;
        scene.prepare();
        EXPECT_TRUE(exam.passed_by(scene)) << distant;
    }
}

TEST(Cliffs, APileOfDegenerateTrianglesIsSharedAmongClusters) {
    Random random(8);
    Geometry geometry = oracle::ball(random, 50);
    geometry.indices.resize(std::size_t{3} * 60'000, 0);
    const pr::Mesh mesh = mesh_of(geometry);
    const pr::detail::ClusterBvh& bvh = mesh_data(mesh).rest();
    for (std::uint32_t cluster = 0; cluster < bvh.cluster_count(); ++cluster) {
        EXPECT_LE(bvh.cluster(cluster).ids.size(), 4 * 60'000 / bvh.cluster_count());
    }
    EXPECT_TRUE(bvh.is_valid());
}

} // namespace
} // namespace property

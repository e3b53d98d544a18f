#include "property/region_support.hpp"

#include <pickray/projection.hpp>
#include <pickray/version.hpp>

namespace property::regions {
namespace {

/// Pairs of primitives, or a few faces that are each scattered over the mesh, or none given.
oracle::FaceOf random_faces(Random& random, std::vector<oracle::MeshMaker>& makers) {
    const std::uint32_t period = random.one_of({0U, 7U, 60000U});
    if (period == 0) return [](std::uint32_t id) { return id; };
    const auto face_of = [period](std::uint32_t id) { return id / 2 % period; };
    const auto faces = std::make_shared<std::vector<std::uint32_t>>(4096);
    for (std::uint32_t id = 0; id < faces->size(); ++id) (*faces)[id] = face_of(id);
    for (oracle::MeshMaker& make : makers) {
        make = [make, faces](pr::MeshDesc desc) {
            desc.keep_alive = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
                std::array<std::shared_ptr<const void>, 2>{desc.keep_alive, faces});
            desc.faces = pr::strided(std::span(*faces).first(pr::Mesh::create(desc)->primitive_count()));
            return make(desc);
        };
    }
    return face_of;
}

void expect_right_elements(Random& random, const oracle::Recipe& recipe, bool visible_only, oracle::TruthCount& count) {
    std::vector<oracle::MeshMaker> makers = some_ways(random.below(3));
    const oracle::FaceOf face_of = random_faces(random, makers);
    World world(makers);
    const Site site = oracle::random_site(random);
    oracle::populate(world, random, site, recipe);
    const pr::Camera camera = oracle::random_camera(random, site, visible_only ? 24 : 1920);
    const oracle::Area area = random_area(random, camera);
    const pr::Filter filter =
        recipe.styled > 0 ? oracle::random_section(random, site) : oracle::random_filter(random, site);
    pr::SelectOptions options{.visible_only = visible_only, .bias = random.chance(0.2) ? 0.2 * site.scale : 0};

    oracle::Placings placings = oracle::place_all(world, camera, area, filter);
    oracle::AllParts parts = oracle::place_parts(world, camera, area, filter);
    if (visible_only) oracle::find_shown(world, camera, area, filter, options.bias, placings, &parts);
    for (int mode = 0; mode < (visible_only ? 8 : 4); ++mode) {
        const std::uint32_t lists = (mode & 1) != 0 ? 15 : 2 + random.below(14);
        options.primitives = (lists & 1) != 0;
        options.vertices = (lists & 2) != 0;
        options.edges = (lists & 4) != 0;
        options.faces = (lists & 8) != 0;
        options.enclosed = (mode & 2) != 0;
        options.pixels_only = (mode & 4) != 0;
        SCOPED_TRACE(testing::Message() << "lists " << lists << ", mode " << mode);
        const std::vector<pr::Selected> answer = world.scene().select(camera, region_of(area), options, filter);
        ASSERT_EQ(oracle::judge_elements(world, placings, parts, face_of, options, answer, count), "");
        for (std::size_t way = 1; way < world.scene_count(); ++way)
            ASSERT_TRUE(oracle::identical(world.scene(way).select(camera, region_of(area), options, filter), answer));
    }
}

constexpr oracle::Recipe small_meshes{
    .objects = 4, .shapes = 0.15, .lines = 0.15, .points = 0.1, .rigged = 0.25, .cutouts = 0.15, .detail = 3};

TEST(RegionElements, SeeingThroughAgreesWithTheOracle) {
    oracle::TruthCount count;
    for_seeds(
        80, [&](Random& random) { expect_right_elements(random, small_meshes, false, count); }, 8);
    expect_telling(count);
}

TEST(RegionElements, VisibleOnlyAgreesWithTheOracle) {
    oracle::TruthCount count;
    for_seeds(
        80, [&](Random& random) { expect_right_elements(random, small_meshes, true, count); }, 8);
    expect_telling(count);
}

TEST(RegionElements, StyledAgreeWithTheOracle) {
    oracle::Recipe styled = small_meshes;
    styled.styled = 0.6;
    styled.pixels = 20;
    oracle::TruthCount count;
    for_seeds(
        60, [&](Random& random) { expect_right_elements(random, styled, random.chance(0.6), count); }, 8);
    expect_telling(count, 2);
}

/// Several tiles, many vertices in a pixel, and a far side for a cover to hide. On a convex solid, a vertex or an edge
/// shows just if one of its triangles faces the eye.
TEST(RegionElements, OfADenseBallShowWhereItFacesTheEye) {
    for_seeds(
        2,
        [](Random& random) {
            const std::string_view lanes = pr::instruction_set();
            World world({Way{.instruction_set = lanes}, Way{.instruction_set = lanes, .built = Built::fully}});
            const oracle::Object& ball = world.object(world.add(oracle::share(oracle::ball(random, 50, 0))));
            const Point eye = random.direction() * 3;
            const auto depth = pr::DepthRange::zero_to_one;
            const pr::Camera camera = *pr::Camera::create(*pr::look_at(eye.vec3(), {}, {0, 1, 0}),
                                                          *pr::perspective({}, depth), {0, 0, 140, 140}, depth);
            const pr::Region all = *pr::Region::circle({70, 70}, 100);
            const pr::SelectOptions options{.visible_only = true, .vertices = true, .edges = true};
            const std::vector<pr::Selected> answer = world.scene().select(camera, all, options);
            ASSERT_EQ(answer.size(), 1U);
            EXPECT_TRUE(oracle::identical(world.scene(1).select(camera, all, options), answer));

            std::vector<double> facing(ball.vertices.size(), -1);
            std::map<std::array<std::uint32_t, 2>, double> edge_facing;
            for (std::uint32_t id = 0; id < ball.geometry()->primitive_count(); ++id) {
                const Point normal = ball.normal(id);
                if (!(norm(normal) > 0.5)) continue;
                const double sine =
                    inner(normal, unit(eye - ball.corner(id, 0))) * (inner(normal, ball.corner(id, 0)) > 0 ? 1 : -1);
                for (std::uint32_t k = 0; k < 3; ++k) {
                    const std::uint32_t a = ball.geometry()->vertex(id, k);
                    const std::uint32_t b = ball.geometry()->vertex(id, (k + 1) % 3);
                    facing[a] = std::max(facing[a], sine);
                    double& most = edge_facing.try_emplace({std::min(a, b), std::max(a, b)}, -1).first->second;
                    most = std::max(most, sine);
                }
            }
            const auto is_right = [](const auto& list, const auto& key, double sine) {
                return std::abs(sine) < 1e-3 || std::binary_search(list.begin(), list.end(), key) == (sine > 0);
            };
            for (std::uint32_t vertex = 0; vertex < facing.size(); ++vertex)
                ASSERT_TRUE(is_right(answer[0].vertices, vertex, facing[vertex])) << vertex << ": " << facing[vertex];
            for (const auto& [edge, sine] : edge_facing)
                ASSERT_TRUE(is_right(answer[0].edges, edge, sine)) << edge[0] << "-" << edge[1] << ": " << sine;
        },
        1);
}

} // namespace
} // namespace property::regions

// However a mesh is held, and however it came by its vertices, every query gives the same answers.
#include "property/exam.hpp"
#include "property/support.hpp"

#include "base/access.hpp"
#include "oracle/layouts.hpp"
#include "scene/scene_data.hpp"

#include <map>
#include <numeric>
#include <set>

namespace property {
namespace {

using oracle::Float3;
using oracle::Geometry;

/// What each kind of query says at one place.
struct Replies {
    std::vector<pr::Hit> hits;
    std::vector<pr::Selected> selected;
    pr::Box bounds;
    pr::Reason reason;

    Replies(const pr::Scene& scene, const pr::Camera& camera, pr::Vec2 cursor, const pr::Filter& filter)
        : hits(scene.pick_all(camera, cursor, filter)), bounds(scene.bounds(pr::Fit::tight)),
          reason(scene.explain(camera, cursor, scene.objects().front(), filter)->reason) {
        for (const std::optional<pr::Hit>& hit :
             {scene.pick_within(camera, cursor, {4}, filter), scene.snap(camera, cursor, {.radius = 4}, filter),
              scene.snap(camera, cursor, {.radius = 3, .crease_angle = 0.3}, filter)}) {
            if (hit) hits.push_back(*hit);
        }
        const pr::Vec3 place = hits.empty() ? pr::Vec3{} : hits.back().position;
        const pr::Sphere ball{place + bounds.size() * 0.02, 0.05 * length(bounds.size())};
        if (const std::optional<pr::Hit> hit = scene.closest(ball.center, 4 * ball.radius, filter))
            hits.push_back(*hit);
        const pr::Region region = *pr::Region::box(cursor - pr::Vec2{5, 4}, cursor + pr::Vec2{4, 5});
        for (const int mode : {0, 1, 2}) {
            pr::SelectOptions options;
            options.enclosed = mode == 1;
            options.visible_only = mode == 2;
            options.primitives = options.vertices = options.edges = options.faces = true;
            for (pr::Selected& one : scene.select(camera, region, options, filter)) selected.push_back(std::move(one));
            for (pr::Selected& one : scene.overlap(ball, options, filter)) selected.push_back(std::move(one));
        }
    }

    void renumber(const oracle::Layout& layout) {
        const auto change = [&](std::uint32_t& vertex) { vertex = layout.number(vertex); };
        for (pr::Hit& hit : hits) {
            if (hit.vertex_count > 0) std::for_each(hit.vertices.begin(), hit.vertices.end(), change);
        }
        for (pr::Selected& one : selected) {
            std::for_each(one.vertices.begin(), one.vertices.end(), change);
            for (auto& edge : one.edges) std::for_each(edge.begin(), edge.end(), change);
        }
    }
};

/// Of a scene that should be like the world's, with the vertex numbers of `layout` if there is one. Counts the hits.
void expect_same_replies(const World& world, Random& random, const Site& site, const pr::Scene& scene,
                         const oracle::Layout* layout, std::size_t& hits) {
    for (int i = 0; i < 3 && !testing::Test::HasFailure(); ++i) {
        const pr::Camera camera = oracle::random_camera(random, site, 200);
        const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
        pr::Filter filter;
        filter.caps = random.chance(0.3);
        if (filter.caps) filter.clip_planes = {{random.direction().vec3(), 0}};
        Replies expected(world.scene(), camera, cursor, filter);
        if (layout) expected.renumber(*layout);
        const Replies given(scene, camera, cursor, filter);
        EXPECT_TRUE(oracle::identical(given.hits, expected.hits)) << "query " << i;
        EXPECT_TRUE(oracle::identical(given.selected, expected.selected)) << "query " << i;
        EXPECT_EQ(given.bounds, expected.bounds);
        EXPECT_EQ(given.reason, expected.reason);
        hits += expected.hits.size() > 1 ? 1U : 0U;
    }
}

Geometry any_kind(Random& random, std::uint32_t detail) {
    switch (random.below(6)) {
    case 0: return oracle::soup(random, 4 * detail * detail, 1.0 / detail);
    case 1: return oracle::soup(random, 4 * detail * detail, 0.1, pr::Topology::points);
    case 2: return oracle::polyline(random, 8 * detail);
    case 3: return oracle::terrain(random, detail + detail / 2, 0.5 / detail);
    default: return oracle::ball(random, detail, 0.5 / detail);
    }
}

/// Some targets keep one offset in thirty.
void add_rig(Random& random, Geometry& geometry) {
    oracle::add_skin(random, geometry, 6, random.one_of({2U, 8U}));
    oracle::add_morph_targets(random, geometry, 5);
    for (std::vector<Float3>& target : geometry.morph_targets) {
        const double kept = random.one_of({1.0, 0.4, 0.03, 0.0});
        for (Float3& offset : target) offset = random.chance(kept) ? offset : Float3{};
    }
}

struct Moves {
    std::vector<std::uint32_t> vertices;
    std::vector<Float3> positions;

    /// A few or very many, perhaps some twice, a little way or a long one.
    Moves(Random& random, const std::vector<Float3>& from, double size) {
        const double reach = size * random.one_of({0.02, 0.02, 0.3, 2.0});
        const std::size_t most = random.one_of<std::size_t>({3, 40, from.size() / 8 + 1, from.size()});
        for (std::uint32_t count = 1 + random.below(most); count > 0; --count) {
            vertices.push_back(random.below(from.size()));
            positions.push_back((Point(from[vertices.back()]) + random.point() * reach).floats());
        }
    }
};

TEST(Layouts, AllGiveTheAnswersOfPlainBuffers) {
    std::size_t turn = 0;
    std::size_t hits = 0;
    oracle::Tally tally;
    for_seeds(60, [&](Random& random) {
        const bool is_large = turn++ % 20 == 10;
        Geometry geometry = any_kind(random, is_large ? 34 : 3 + random.below(5));
        if (!geometry.indices.empty() && random.chance(0.3)) oracle::shuffle(random, geometry);
        const bool is_strip = geometry.corner_count() > 1 && !is_large && random.chance(0.4);
        const std::vector<std::uint32_t> strips =
            is_strip ? oracle::join_into_strips(random, geometry) : std::vector<std::uint32_t>{};
        const bool is_rigged = random.chance(0.6);
        if (is_rigged) add_rig(random, geometry);
        if (geometry.corner_count() == 3 && random.chance(0.5)) oracle::add_cutouts(random, geometry);
        if (random.chance(0.5)) oracle::add_faces(random, geometry);
        const double size = is_large || random.chance(0.5) ? 2000 : 120;
        oracle::quantise(geometry, size);
        const Site site{{}, size / 2};

        oracle::Layout layout(random, geometry, strips);
        const std::vector<oracle::MeshMaker> ways = every_way();
        const pr::Result<pr::Mesh> mesh = ways[random.below(ways.size())](layout.desc());
        ASSERT_TRUE(mesh) << mesh.error().message;
        EXPECT_EQ(mesh->primitive_count(), geometry.primitive_count());
        EXPECT_EQ(mesh->bounds(), geometry.bounds());
        World world;
        pr::Scene scene;
        const pr::ObjectId plain = world.add(oracle::share(geometry));
        const pr::ObjectId id = *scene.add(*mesh);
        const auto compare = [&](const char* stage) {
            SCOPED_TRACE(stage);
            EXPECT_TRUE(agrees_at_random(world, random, site, 3, tally));
            expect_same_replies(world, random, site, scene, &layout, hits);
        };
        compare("at rest");

        if (is_rigged) {
            const std::vector<pr::Mat4> palette = oracle::random_palette(random, geometry);
            const std::vector<float> weights = oracle::random_morph_weights(random, geometry);
            world.set_pose(plain, palette);
            world.set_morph_weights(plain, weights);
            ASSERT_TRUE(scene.set_pose(id, palette) && scene.set_morph_weights(id, weights));
            compare("posed");
            const pr::Mesh whole = mesh_of(geometry);
            const pr::Ray ray = oracle::random_ray(world, random, site);
            const std::optional<pr::Hit> hit = scene.raycast(ray);
            if (hit) {
                EXPECT_EQ(mesh->strongest_joint(*hit), whole.strongest_joint(*world.scene().raycast(ray)));
            }
        } else if (random.chance(0.5)) {
            const std::vector<Float3> positions = oracle::random_positions(random, geometry);
            world.set_positions(plain, positions);
            ASSERT_TRUE(scene.set_positions(id, layout.spread(positions)));
            compare("with new positions");
        }

        Moves moves(random, geometry.positions, size / 8);
        world.move_vertices(plain, moves.vertices, moves.positions);
        for (std::uint32_t& vertex : moves.vertices) vertex = layout.number(vertex);
        ASSERT_TRUE(scene.move_vertices(id, moves.vertices, pr::strided(moves.positions)));
        compare("with moved vertices");
    });
    EXPECT_GT(hits, 3 * turn);
}

const pr::detail::Shape& shape_of(const pr::Scene& scene) {
    return *pr::detail::Access::data(scene)->find(scene.objects().front())->shape;
}

TEST(MovedVertices, GiveTheAnswersOfANewMeshThroughALongSculpt) {
    std::size_t turn = 0;
    std::size_t hits = 0;
    oracle::Tally tally;
    for_seeds(12, [&](Random& random) {
        const bool is_rigged = turn % 2 == 0;
        Geometry geometry = any_kind(random, turn % 4 == 1 ? 36 : 12);
        if (is_rigged) add_rig(random, geometry);
        World world({every_way()[turn++ * 5 % every_way().size()]});
        const pr::ObjectId id = world.add(oracle::share(geometry));
        for (int step = 1; step <= 24 && !testing::Test::HasFailure(); ++step) {
            SCOPED_TRACE("step " + std::to_string(step));
            if (random.chance(0.3)) oracle::random_pose(world, random, id);
            const Moves moves(random, geometry.positions, 0.3);
            world.move_vertices(id, moves.vertices, moves.positions);
            if (random.chance(0.2)) oracle::random_pose(world, random, id);
            ASSERT_TRUE(agrees_at_random(world, random, {}, 2, tally));
            ASSERT_TRUE(shape_of(world.scene()).traits.bvh->is_valid());
            if (step % 12 != 0) continue;

            const oracle::Pose& pose = world.object(id).pose;
            Geometry remade = geometry;
            if (!pose.rest.empty()) remade.positions = pose.rest;
            if (!pose.positions.empty()) remade.positions = pose.positions;
            pr::Scene fresh;
            const pr::ObjectId same = *fresh.add(mesh_of(remade));
            if (!pose.palette.empty()) *fresh.set_pose(same, pose.palette);
            if (!pose.morph_weights.empty()) *fresh.set_morph_weights(same, pose.morph_weights);
            expect_same_replies(world, random, {}, fresh, nullptr, hits);
        }
    });
    EXPECT_GT(hits, turn);
}

/// The sum of the squared diagonals of all boxes, to which the time of a query is about in proportion.
double cost_of(const pr::detail::ClusterBvh& bvh) {
    double cost = 0;
    for (std::uint32_t index = 0; index <= bvh.cluster_count(); ++index) {
        for (const pr::detail::Node& node : (index < bvh.cluster_count() ? bvh.cluster(index) : bvh.top()).nodes) {
            for (std::size_t lane = 0; lane < node.children.size() && node.children[lane] != 0; ++lane) {
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    cost += std::pow(node.sides[axis + 3][lane] - node.sides[axis][lane], 2);
                }
            }
        }
    }
    return cost;
}

TEST(MovedVertices, LeaveTreesWithinABoundOfNewOnes) {
    for (const double reach : {0.05, 2.0}) {
        Random random(1);
        Geometry cloud = oracle::soup(random, 40'000, 0, pr::Topology::points);
        pr::Scene scene;
        const pr::ObjectId id = *scene.add(mesh_of(cloud));
        for (int stroke = 0; stroke < 400; ++stroke) {
            std::vector<std::uint32_t> vertices;
            std::vector<Float3> positions;
            while (vertices.size() < 500) {
                Float3& point = cloud.positions[vertices.emplace_back(random.below(cloud.positions.size()))];
                point = (reach > 1 ? random.point() * 0.7 : Point(point) + random.point() * reach).floats();
                positions.push_back(point);
            }
            *scene.move_vertices(id, vertices, pr::strided(positions));
        }
        pr::Scene fresh;
        *fresh.add(mesh_of(cloud));
        const double ratio = cost_of(*shape_of(scene).traits.bvh) / cost_of(*shape_of(fresh).traits.bvh);
        RecordProperty(reach > 1 ? "scrambled" : "drifted", std::to_string(ratio));
        // A point that is flung across the cloud stretches its leaf until the cluster is rebuilt, and some always are.
        EXPECT_LT(ratio, reach > 1 ? 25 : 2) << reach;
    }
}

TEST(Faces, ListTheirPrimitivesAndKnowTheirInnerSides) {
    std::size_t turn = 0;
    std::size_t inner = 0;
    for_seeds(24, [&](Random& random) {
        Geometry geometry = oracle::terrain(random, turn++ == 5 ? 130 : 4 + random.below(20), 0.1);
        if (random.chance(0.3)) oracle::shuffle(random, geometry);
        if (random.chance(0.5)) oracle::unweld(geometry);
        oracle::add_faces(random, geometry);
        std::map<std::uint32_t, std::vector<std::uint32_t>> members;
        for (std::uint32_t id = 0; id < geometry.primitive_count(); ++id) members[geometry.faces[id]].push_back(id);

        pr::Scene scene;
        *scene.add(mesh_of(geometry));
        if (random.chance(0.5)) scene.prepare();
        const pr::detail::Shape& shape = shape_of(scene);
        std::vector<std::uint32_t> listed;
        for (int i = 0; i < 100; ++i) {
            const std::uint32_t id = i == 0   ? 0
                                     : i == 1 ? geometry.primitive_count() - 1
                                              : random.below(geometry.primitive_count());
            const std::vector<std::uint32_t>& expected = members[geometry.faces[id]];
            shape.primitives_of_face(id, listed);
            ASSERT_EQ(listed, expected);
            const auto place = [&](std::uint32_t of, std::uint32_t corner) {
                return geometry.positions[geometry.vertex(of, corner % 3)];
            };
            for (std::uint32_t side = 0; side < 3; ++side) {
                const bool is_shared = std::any_of(expected.begin(), expected.end(), [&](std::uint32_t other) {
                    const std::set<Float3> corners{place(other, 0), place(other, 1), place(other, 2)};
                    return other != id && corners.contains(place(id, side)) && corners.contains(place(id, side + 1));
                });
                ASSERT_EQ(shape.is_inner_side(id, side), is_shared) << "side " << side << " of " << id;
                inner += is_shared ? 1U : 0U;
            }
        }
    });
    EXPECT_GT(inner, 0U);
}

} // namespace
} // namespace property

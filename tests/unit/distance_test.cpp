#include "unit/scene_support.hpp"

#include <array>
#include <cmath>
#include <vector>

namespace pickray::unit {
namespace {

using Numbers = std::vector<std::uint32_t>;

template <class Solid> Scene scene_with(const Solid& solid, const Mat4& transform = {}) {
    Scene scene;
    *scene.add(solid, {transform});
    return scene;
}

testing::AssertionResult is_closest(const Scene& scene, Vec3 point, Vec3 expected, const Filter& filter = {}) {
    const std::optional<Hit> hit = scene.closest(point, endless, filter);
    if (!hit) return testing::AssertionFailure() << "nothing is found";
    if (std::abs(hit->distance - length(expected - point)) > 1e-12) {
        return testing::AssertionFailure() << "the distance is " << hit->distance;
    }
    return is_close(hit->position, expected);
}

TEST(Closest, FindsTheFaceEdgeOrCornerOfATriangle) {
    const Scene scene = scene_of(square_desc());
    const Hit hit = scene.closest({0.75, 0.25, 2}, 2).value();
    EXPECT_EQ(hit.distance, 2);
    EXPECT_TRUE(hit.kind == HitKind::surface && hit.front_face && hit.primitive == 0 && hit.vertex_count == 3);
    EXPECT_TRUE(is_close(hit.normal, {0, 0, 1}));
    EXPECT_TRUE(is_close(hit.barycentric, {0.25, 0.5, 0.25}));
    EXPECT_TRUE(is_closest(scene, {-3, 0.5, 4}, {0, 0.5, 0}));
    EXPECT_TRUE(is_closest(scene, {3, -1, 1}, {1, 0, 0}));
    EXPECT_FALSE(scene.closest({0.75, 0.25, 2}, 1.999));
    EXPECT_TRUE(scene.closest({0.7, 0.1, 0}, 0));
}

TEST(Closest, FindsLinesAndPointsWhateverTheirWidth) {
    Scene scene;
    *scene.add(*Mesh::create({.positions = strided(square_corners), .topology = Topology::lines}),
               {.style = {.width = 9}});
    *scene.add(*Mesh::create({.positions = strided(square_corners), .topology = Topology::points}),
               {translation({0, 0, 5})});
    const Hit line = scene.closest({0.25, 1.5, 0}, endless).value();
    EXPECT_TRUE(line.kind == HitKind::line && line.primitive == 1 && line.distance == 0.5);
    EXPECT_TRUE(is_close(line.barycentric, {0.25, 0.75, 0}));
    const Hit point = scene.closest({1, 1, 4}, endless).value();
    EXPECT_TRUE(point.kind == HitKind::point && point.primitive == 2 && point.distance == 1);
}

TEST(Closest, TiesGoToTheLowerObjectAndThenPrimitive) {
    Scene scene;
    const Mat4 turn = rotation({1, 2, 3}, 1);
    const ObjectId first = *scene.add(square(), {turn});
    *scene.add(square(), {.transform = turn, .style = {.overlay = 1, .depth_bias = 5}});
    Dice dice(1);
    for (int i = 0; i < 50; ++i) {
        const Hit hit = scene.closest(transform_point(turn, Vec3{2, 2, 0} + dice.in_cube(0.9)), endless).value();
        EXPECT_TRUE(hit.object == first && hit.primitive == 0);
    }
}

TEST(Closest, MeasuresInTheWorldUnderAnyTransform) {
    // In the square's own space, the side x = 1 would be the nearer.
    Mat4 shear;
    shear(0, 1) = 1;
    EXPECT_TRUE(is_closest(scene_with(square(), shear), {2, 0, 0}, {1.5, 0.5, 0}));
    EXPECT_TRUE(is_closest(scene_with(Box{{-1, -1, -1}, {1, 1, 1}}, scaling({9, 1, 5})), {7, 0.1, 0}, {7, 1, 0}));
    EXPECT_TRUE(is_closest(scene_with(Capsule{{0, 0, 0}, {0, 0, 4}, 1}, scaling({1, 2, 1})), {0, 5, 3}, {0, 2, 3}));

    const Scene disc = scene_with(Sphere{{}, 1}, scaling({2, 2, 0}));
    EXPECT_TRUE(is_closest(disc, {1, 0.5, -3}, {1, 0.5, 0}));
    EXPECT_TRUE(is_closest(disc, {3, 4, 1}, {1.2, 1.6, 0}));
    EXPECT_TRUE(is_close(disc.closest({1, 0.5, -3}, endless).value().normal, {0, 0, -1}));
}

TEST(Closest, IsAlongTheNormalOfAnEllipsoid) {
    const Vec3 radii{3, -2, 0.5};
    const Scene scene = scene_with(Sphere{{}, 1}, scaling(radii));
    Dice dice(2);
    for (int i = 0; i < 100; ++i) {
        const Vec3 u = dice.direction();
        const Vec3 place{u.x * radii.x, u.y * radii.y, u.z * radii.z};
        const Vec3 normal = normalize({u.x / radii.x, u.y / radii.y, u.z / radii.z});
        // It curves no more sharply than a ball of radius 0.5^2 / 3.
        const double height = dice.coin() ? dice.power_of_ten(-6, 2) : -0.05;
        EXPECT_TRUE(is_closest(scene, place + normal * height, place));
        const Hit hit = scene.closest(place + normal * height, endless).value();
        EXPECT_TRUE(is_close(hit.normal, normal, 1e-10));
        EXPECT_EQ(hit.front_face, height > 0);
    }
    EXPECT_NEAR(scene.closest({}, endless).value().distance, 0.5, 1e-15);
}

TEST(Closest, KeepsItsDigitsFarFromTheOriginAndAtAnyScale) {
    const Vec3 far_off{1e9, -1e9, 1e9};
    EXPECT_EQ(
        scene_with(square(), translation(far_off)).closest(far_off + Vec3{0.5, 0.25, 0x1p-20}, 1).value().distance,
        0x1p-20);
    for (const double size : {1e-60, 1e60}) {
        const Mat4 scale = scaling({size, size, size});
        for (const Scene& scene : {scene_with(square(), scale), scene_with(Sphere{{0.5, 0.25, -1}, 1}, scale)}) {
            EXPECT_NEAR(scene.closest(Vec3{0.5, 0.25, 3} * size, endless).value().distance / size, 3, 1e-14);
        }
    }
}

TEST(Closest, FindsCulledAndCutOutSurfacesButNoTriangleWithoutArea) {
    MeshDesc desc = square_desc();
    desc.cutouts = {{.factor = 0}};
    Scene scene;
    *scene.add(*Mesh::create(desc), {.cull = Cull::back});
    const std::array<Float3, 3> in_line{{{0, 0, -1}, {1, 0, -1}, {2, 0, -1}}};
    *scene.add(*Mesh::create({.positions = strided(in_line)}));
    const Hit hit = scene.closest({0.5, 0, -1}, endless).value();
    EXPECT_TRUE(hit.distance == 1 && !hit.front_face);
    EXPECT_TRUE(scene.overlap({{0.5, 0, -1}, 0.5}).empty());
}

TEST(Closest, PassesOverWhatTheFilterOrTheLackOfACameraLeavesOut) {
    Scene scene;
    const Sphere ball{{}, 1};
    *scene.add(ball, {.visible = false});
    *scene.add(ball, {.layers = 2});
    *scene.add(ball, {.style = {.billboard = true}});
    *scene.add(ball, {.style = {.pixel_sized = true}});
    const ObjectId wall = *scene.add(square(), {translation({0, 0, -9})});
    Filter filter{.layers = 1, .occluder_layers = 2};
    EXPECT_EQ(scene.closest({1, 0, 2}, endless, filter).value().object, wall);
    EXPECT_EQ(scene.overlap({{}, endless}, {}, filter).size(), 1U);
    filter.accept_hit = [](const Hit& hit) { return hit.primitive == 1; };
    EXPECT_TRUE(is_closest(scene, {1, 0, 2}, {0.5, 0.5, -9}, filter));
}

TEST(Closest, GivesTheNearestPlaceThatClipPlanesLeave) {
    const Filter low_x{.clip_planes = {{{-1, 0, 0}, 0.6}}};
    EXPECT_TRUE(is_closest(scene_of(square_desc()), {0.9, 0.2, 1}, {0.6, 0.2, 0}, low_x));
    EXPECT_TRUE(is_closest(scene_with(Sphere{{}, 1}), {3, 0.1, 0}, {0.6, 0.8, 0}, low_x));
    // The nearer side of the ellipsoid is cut away, and the farther one is nearer than the cut.
    EXPECT_TRUE(is_closest(scene_with(Sphere{{}, 1}, scaling({1, 9, 9})), {0.1, 0, 0}, {-1, 0, 0}, low_x));
    EXPECT_TRUE(is_closest(scene_with(Capsule{{0, 0, 0}, {0, 0, 4}, 1}), {3, -0.1, 1}, {0.6, -0.8, 1}, low_x));
}

TEST(Closest, FindsACapIfAsked) {
    const Box cube{{-1, -1, -1}, {1, 1, 1}};
    const std::array<Float3, 4> tips{{{-2, -2, -2}, {6, -2, -2}, {-2, 6, -2}, {-2, -2, 6}}};
    const std::array<std::uint16_t, 12> sides{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const Mesh pyramid = *Mesh::create({.positions = strided(tips), .indices = strided(sides)});
    for (const Scene& scene : {scene_with(cube), scene_with(Sphere{{}, 1}), scene_with(pyramid)}) {
        Filter filter{.clip_planes = {{{0, 0, -2}, 0}}, .caps = true};
        const Hit cap = scene.closest({0.1, 0.2, 0.5}, 0.5, filter).value();
        EXPECT_TRUE(cap.kind == HitKind::cap && cap.front_face && cap.distance == 0.5);
        EXPECT_TRUE(is_close(cap.position, {0.1, 0.2, 0}) && is_close(cap.normal, {0, 0, 1}));
        EXPECT_FALSE(scene.closest({0.1, 0.2, -0.1}, 1, filter).value().front_face);
        EXPECT_EQ(scene.closest({4, 4, 0.5}, endless, filter).value().kind, HitKind::surface);
        EXPECT_EQ(scene.overlap({{0, 0, 0.1}, 0.2}, {}, filter).size(), 1U);

        filter.clip_planes.push_back({{-1, 0, 0}, 0});
        EXPECT_TRUE(is_closest(scene, {0.2, 0.1, 0.3}, {0, 0.1, 0}, filter));
        filter.clip_planes.push_back({{0, -1, 0}, 0});
        EXPECT_TRUE(is_closest(scene, {0.2, 0.1, 0.3}, {}, filter));
        filter.caps = false;
        EXPECT_FALSE(scene.closest({0.2, 0.1, 0.3}, 0.5, filter));
    }
}

TEST(Closest, FindsNothingForWhatIsNoPointOrDistance) {
    const Scene scene = scene_of(square_desc());
    const Filter bad_plane{.clip_planes = {{{0, 0, 1}, endless}}};
    EXPECT_FALSE(Scene().closest({}, 1) || scene.closest({}, 1, bad_plane));
    EXPECT_TRUE(Scene().overlap({{}, 1}).empty() && scene.overlap({{}, 1}, {}, bad_plane).empty());
    for (const Sphere& ball :
         {Sphere{{}, -1}, {{}, not_a_number}, {{0, not_a_number, 0}, 1}, {{endless, 0, 0}, endless}}) {
        EXPECT_FALSE(scene.closest(ball.center, ball.radius));
        EXPECT_TRUE(scene.overlap(ball).empty());
    }
}

TEST(Overlap, TestsSurfacesAndNotInteriors) {
    const Scene scene = scene_with(Sphere{{}, 1}, scaling({2, 3, 4}));
    EXPECT_TRUE(scene.overlap({{}, 1.99}).empty());
    EXPECT_EQ(scene.overlap({{}, 2.01}, {.primitives = true}).at(0).primitives, Numbers{0});
    EXPECT_TRUE(scene.overlap({{}, 3.99}, {.enclosed = true}).empty());
    EXPECT_EQ(scene.overlap({{}, 4.01}, {.enclosed = true}).size(), 1U);
}

TEST(Overlap, ListsPrimitivesVerticesEdgesAndFaces) {
    using Edges = std::vector<std::array<std::uint32_t, 2>>;
    const std::array<std::uint8_t, 2> one_quad{7, 7};
    MeshDesc desc = square_desc();
    desc.faces = strided(one_quad);
    const Scene scene = scene_of(desc);
    SelectOptions options{.primitives = true, .vertices = true, .edges = true, .faces = true};
    const Selected touched = scene.overlap({{1, 0, 0}, 1}, options).at(0);
    EXPECT_EQ(touched.primitives, (Numbers{0, 1}));
    EXPECT_EQ(touched.vertices, (Numbers{0, 1, 2}));
    EXPECT_EQ(touched.edges, (Edges{{0, 1}, {0, 3}, {1, 2}, {2, 3}}));
    EXPECT_EQ(touched.faces, Numbers{7});

    options.enclosed = true;
    const Selected enclosed = scene.overlap({{1, 0, 0}, 1}, options).at(0);
    EXPECT_EQ(enclosed.primitives, Numbers{0});
    EXPECT_EQ(enclosed.edges, (Edges{{0, 1}, {1, 2}}));
    EXPECT_TRUE(enclosed.faces.empty());
    // An entry with empty lists would stand for the whole object.
    EXPECT_TRUE(scene.overlap({{0.5, 0.5, 0}, 0.1}, {.vertices = true}).empty());
}

TEST(Overlap, EnclosesWhatClipPlanesLeaveWithItsCaps) {
    // An eighth of a ball. Its curved part is within 1.42 of the centre, and the corner of its caps is 1.73 away.
    const Scene scene = scene_with(Sphere{{}, 1});
    Filter filter{.clip_planes = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 0}}};
    const auto encloses = [&](double radius) {
        return !scene.overlap({{1, 1, 1}, radius}, {.enclosed = true}, filter).empty();
    };
    EXPECT_TRUE(encloses(1.42) && !encloses(1.41));
    filter.caps = true;
    EXPECT_TRUE(encloses(1.74) && !encloses(1.73));
}

TEST(Overlap, GivesNothingOnceCancelled) {
    EXPECT_TRUE(scene_of(square_desc()).overlap({{}, 1}, {}, {.should_cancel = [] { return true; }}).empty());
}

} // namespace
} // namespace pickray::unit

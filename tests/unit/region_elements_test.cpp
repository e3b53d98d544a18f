#include "unit/region_support.hpp"

#include <numeric>

namespace pickray::unit::regions {
namespace {

using Edges = std::vector<std::array<std::uint32_t, 2>>;

TEST_F(Regions, ABadCircleIsNamed) {
    EXPECT_TRUE(is_refused(Region::circle({endless, 0}, 1), ErrorCode::not_finite, "center"));
    EXPECT_TRUE(is_refused(Region::circle({}, not_a_number), ErrorCode::not_finite, "radius"));
    EXPECT_TRUE(is_refused(Region::circle({}, -1), ErrorCode::invalid_argument, "radius is negative"));
}

TEST_F(Regions, ACircleIsRoundAtAnyRadius) {
    // Pairs of points, a millionth of a cursor unit to each side of it.
    for (const double radius : {0.001, 7.0, 45.0, 300.0, 1e4, 1e8}) {
        scene = {};
        const Vec2 center = radius < 50 ? Vec2{50, 50} : Vec2{50 - 0.6 * radius, 50 + 0.8 * radius};
        Numbers inside;
        for (int step = -20; step <= 20; ++step) {
            const double angle = std::atan2(-0.8, 0.6) + step * std::min(0.15, 2 / radius);
            inside.push_back(scene.size());
            for (const double out : {-1e-6, 1e-6}) {
                const Vec2 place = center + Vec2{std::cos(angle), std::sin(angle)} * (radius + out);
                add_mesh({{0, 0, 0}}, Topology::points, {.transform = translation({place.x, place.y, 5})});
            }
        }
        for (const SelectOptions& options : {SelectOptions{}, enclosed, visible})
            EXPECT_EQ(objects(circle(center.x, center.y, radius), options), inside) << radius;
    }
}

TEST_F(Regions, ACircleMayBeAPointOrFarLargerThanTheWindow) {
    add_square(20, 20, 10, 5);
    add_square(60, 20, 10, 5);
    EXPECT_EQ(primitives(circle(28, 22, 0)), Ids{0});
    EXPECT_EQ(objects(circle(40, 22, 0)), Numbers{});
    EXPECT_EQ(objects(circle(0, 0, 1.7e308), enclosed), (Numbers{0, 1}));
    EXPECT_EQ(objects(circle(-1e308, 1e308, 1.7e308), visible), (Numbers{0, 1}));
    EXPECT_EQ(objects(circle(-1.7e308, 1.7e308, 1.7e308)), Numbers{});
    EXPECT_EQ(objects(circle(50 - 1e15, 0, 1e15)), Numbers{0});
    EXPECT_EQ(objects(circle(1e9, 0, 5)), Numbers{});
}

TEST_F(Regions, ACircleTouchesAndEnclosesShapesAndSides) {
    add(Sphere{{50, 50, 50}, 10});
    add_square(10, 10, 10, 5);
    EXPECT_EQ(objects(circle(50, 50, 10.01), enclosed), Numbers{0});
    EXPECT_EQ(objects(circle(50, 50, 9.99), enclosed), Numbers{});
    EXPECT_EQ(objects(circle(62, 66, 10.01)), Numbers{0});
    EXPECT_EQ(objects(circle(62, 66, 9.99)), Numbers{});
    EXPECT_EQ(objects(circle(15, 25, 5)), Numbers{1});
    EXPECT_EQ(objects(circle(15, 25, 4.99999)), Numbers{});
}

TEST_F(Regions, ACircleHasAnOutlineToDraw) {
    for (const double radius : {0.0, 3.0, 400.0, 1e200}) {
        const Region brush = circle(10, 20, radius);
        EXPECT_GE(brush.outline().size(), 16U);
        EXPECT_LE(brush.outline().size(), 1024U);
        for (const Vec2 corner : brush.outline())
            EXPECT_NEAR(std::hypot(corner.x - 10, corner.y - 20), radius, 1e-12 * radius);
    }
}

/// A cube of quads from 20 to 40, seen squarely. Bits 0, 1 and 2 of a vertex's number choose its x, y and z, so the
/// first four are in front. The faces are the front, back, left, right, top and bottom.
class CubeElements : public Regions {
protected:
    CubeElements() {
        Points corners;
        for (int k = 0; k < 8; ++k)
            corners.push_back({k & 1 ? 40.0F : 20.0F, k & 2 ? 40.0F : 20.0F, k & 4 ? 40.0F : 20.0F});
        const Ids indices{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2,
                          1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3};
        const Ids faces{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
        MeshDesc desc{.positions = strided(corners), .indices = strided(indices)};
        desc.faces = strided(faces);
        cube = add(*Mesh::create(desc));
    }

    static SelectOptions all(SelectOptions options = {}) {
        options.vertices = options.edges = options.faces = true;
        return options;
    }

    ObjectId cube;
};

TEST_F(CubeElements, AreListedWhereTheyTouch) {
    const Selected found = lists(circle(20, 20, 3), all());
    EXPECT_EQ(found.vertices, (Ids{0, 4}));
    EXPECT_EQ(found.edges, (Edges{{0, 1}, {0, 2}, {0, 4}, {4, 5}, {4, 6}}));
    EXPECT_EQ(found.faces, (Ids{0, 1, 2, 4}));
    EXPECT_EQ(found.primitives, Ids{});
}

TEST_F(CubeElements, AreEnclosedEachForItself) {
    const Selected found = lists(box(10, 10, 30, 50), all(enclosed));
    EXPECT_EQ(found.vertices, (Ids{0, 2, 4, 6}));
    EXPECT_EQ(found.edges, (Edges{{0, 2}, {0, 4}, {2, 6}, {4, 6}}));
    EXPECT_EQ(found.faces, Ids{2});
    // This holds one triangle of the front and one of the back.
    EXPECT_EQ(lists(lasso({{19, 18}, {42, 41}, {19, 41}}), all(enclosed)).faces, (Ids{2, 5}));
}

TEST_F(CubeElements, JustBehindOthersAreHidden) {
    for (const Cull cull : {Cull::none, Cull::back}) {
        ASSERT_TRUE(scene.set_cull(cube, cull));
        for (const SelectOptions& options : {visible, SelectOptions{.pixels_only = true}}) {
            const Selected found = lists(box(0, 0, 100, 100), all(options));
            EXPECT_EQ(found.vertices, (Ids{0, 1, 2, 3}));
            EXPECT_EQ(found.edges, (Edges{{0, 1}, {0, 2}, {1, 3}, {2, 3}}));
            EXPECT_EQ(found.faces, Ids{0});
        }
    }
}

TEST_F(CubeElements, OnTheSilhouetteShow) {
    const auto depth = DepthRange::one_to_zero;
    camera = *Camera::create(*look_at({90, 80, 100}, {30, 30, 30}, {0, 1, 0}), *perspective({}, depth),
                             {0, 0, 100, 100}, depth);
    // However small it is in the window.
    for (const double scale : {1.0, 1e-3}) {
        const Mat4 shrink = translation({30, 30, 30}) * scaling({scale, scale, scale}) * translation({-30, -30, -30});
        ASSERT_TRUE(scene.set_transform(cube, shrink));
        const Selected found = lists(box(0, 0, 100, 100), all(visible));
        EXPECT_EQ(found.vertices, (Ids{1, 2, 3, 4, 5, 6, 7}));
        EXPECT_EQ(found.edges, (Edges{{1, 3}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 6}, {5, 7}, {6, 7}}));
        EXPECT_EQ(found.faces, (Ids{1, 3, 5}));
    }
}

TEST_F(CubeElements, ThatAreClippedAwayAreNotListed) {
    filter.clip_planes = {{{0, 0, 1}, -30}};
    EXPECT_EQ(lists(box(0, 0, 100, 100), all()).vertices, (Ids{4, 5, 6, 7}));
    EXPECT_EQ(lists(box(0, 0, 100, 100), all(enclosed)).edges.size(), 8U);
    EXPECT_EQ(lists(box(0, 0, 100, 100), all(visible)).vertices, (Ids{4, 5, 6, 7}));
}

TEST_F(CubeElements, AnObjectWithNothingToListIsLeftOut) {
    add(Sphere{{70, 70, 50}, 5});
    EXPECT_EQ(objects(circle(30, 30, 2), {.vertices = true, .edges = true}), Numbers{});
    EXPECT_EQ(objects(circle(70, 70, 9), {.vertices = true, .edges = true}), Numbers{});
    EXPECT_EQ(lists(circle(70, 70, 9), all()).faces, Ids{0});
    EXPECT_EQ(lists(circle(70, 70, 9), all(visible)).faces, Ids{0});
    EXPECT_EQ(objects(circle(70, 70, 4), all({.enclosed = true, .visible_only = true})), Numbers{});
}

TEST_F(Regions, LinesAndPointsHaveElementsToo) {
    add_mesh({{10, 10, 5}, {30, 10, 5}, {10, 20, 50}, {30, 20, 50}}, Topology::lines);
    add_mesh({{10, 60, 5}, {10, 70, 50}}, Topology::points);
    filter.accept_object = [](ObjectId, std::uint64_t number) { return number != 1; };
    EXPECT_EQ(lists(box(0, 0, 20, 90), {.vertices = true}).vertices, (Ids{0, 2}));
    EXPECT_EQ(lists(box(0, 0, 20, 90), {.edges = true}).edges, (Edges{{0, 1}, {2, 3}}));
    add_square(-50, -50, 300, 20);
    EXPECT_EQ(lists(box(0, 0, 20, 40), {.visible_only = true, .vertices = true}).vertices, Ids{0});
    filter.accept_object = {};
    EXPECT_EQ(lists(box(0, 50, 20, 90), {.visible_only = true, .vertices = true}).vertices, Ids{0});
}

TEST_F(Regions, ListingElementsCanBeCancelled) {
    Points points;
    for (int k = 0; k < 30000; ++k) points.push_back({static_cast<float>(k % 97), static_cast<float>(k % 89), 5});
    add_mesh(points, Topology::lines);
    const SelectOptions options{.vertices = true, .edges = true};
    int calls = 0;
    filter.should_cancel = [&] { return ++calls < 0; };
    Ids every(points.size());
    std::iota(every.begin(), every.end(), 0U);
    EXPECT_EQ(lists(box(0, 0, 100, 100), options).vertices, every);
    ASSERT_GT(calls, 20);
    filter.should_cancel = [left = calls - 3]() mutable { return --left < 0; };
    EXPECT_EQ(objects(box(0, 0, 100, 100), options), Numbers{});
}

} // namespace
} // namespace pickray::unit::regions

#include "unit/region_support.hpp"

namespace pickray::unit::regions {
namespace {

constexpr SelectOptions pixels{.pixels_only = true};

TEST_F(Regions, OverlaysAndBiasesDecideWhatShows) {
    add_square(0, 0, 100, 10);
    add_square(10, 10, 10, 50, {.style = {.overlay = 1}});
    add_square(30, 10, 10, 11, {.style = {.depth_bias = 1.5}});
    add_square(50, 10, 10, 11, {.style = {.depth_bias = 0.5}});
    add_square(70, 10, 10, 5, {.style = {.overlay = -1}});
    add_square(12, 12, 6, 5);
    add_square(10, 30, 10, 5, {.style = {.depth_bias = -6}});
    for (const SelectOptions& options : {visible, pixels})
        EXPECT_EQ(objects(box(0, 0, 100, 100), options), (Numbers{0, 1, 2}));
    EXPECT_EQ(objects(box(0, 0, 100, 100)).size(), 7U);
    EXPECT_EQ(objects(box(5, 5, 95, 95), {.visible_only = true, .vertices = true}), (Numbers{1, 2}));
}

TEST_F(Regions, AnOccluderHidesButIsNeverSelected) {
    add_square(0, 0, 50, 10, {.layers = 2});
    add_square(10, 10, 10, 20);
    add_square(60, 10, 10, 20);
    filter.layers = 1;
    filter.occluder_layers = 2;
    for (const SelectOptions& options : {visible, pixels, SelectOptions{.visible_only = true, .edges = true}})
        EXPECT_EQ(objects(box(0, 0, 100, 100), options), Numbers{2});
    EXPECT_EQ(objects(box(0, 0, 100, 100)), (Numbers{1, 2}));
}

TEST_F(Regions, AWidePointIsItsDisc) {
    add_mesh({{50, 50, 5}, {-3, 20, 5}}, Topology::points, {.style = {.width = 10}});
    EXPECT_EQ(primitives(box(52.99, 53.99, 70, 70)), Ids{0});
    EXPECT_EQ(primitives(box(53.01, 54.01, 70, 70)), Ids{});
    EXPECT_EQ(primitives(circle(56, 58, 5.01)), Ids{0});
    EXPECT_EQ(primitives(circle(56, 58, 4.99)), Ids{});
    EXPECT_EQ(primitives(box(45, 45, 55, 55), enclosed), Ids{0});
    EXPECT_EQ(primitives(box(45, 45, 54.99, 55), enclosed), Ids{});
    EXPECT_EQ(primitives(circle(51, 50, 6), enclosed), Ids{0});
    EXPECT_EQ(primitives(circle(51, 50, 5.99), enclosed), Ids{});
    EXPECT_EQ(lists(box(53, 49, 60, 51), {.pixels_only = true, .vertices = true}).vertices, Ids{0});
    // The second reaches into the viewport from 16 to 24, and only that part counts.
    EXPECT_EQ(primitives(box(-20, 0, 20, 16.01)), Ids{1});
    EXPECT_EQ(primitives(box(-20, 0, 20, 15.99)), Ids{});
    EXPECT_EQ(primitives(box(0, 0, 20, 40), pixels), Ids{1});
    EXPECT_EQ(primitives(box(-20, 0, 20, 40), enclosed), Ids{});
}

TEST_F(Regions, AWideLineIsItsStrokeAndHidesThings) {
    add_mesh({{10, 10, 5}, {90, 90, 5}}, Topology::lines, {.style = {.width = 10}});
    add_square(49, 49, 2, 20);
    add_square(60, 40, 2, 20);
    EXPECT_EQ(objects(circle(33.5, 26.5, 0)), Numbers{0});
    EXPECT_EQ(objects(circle(33.6, 26.4, 0)), Numbers{});
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), (Numbers{0, 2}));
}

TEST_F(Regions, AnIconIsSelectedWhereItIsDrawn) {
    const auto depth = DepthRange::zero_to_one;
    camera = *Camera::create(*look_at({300, 0, 0}, {}, {0, 1, 0}), *perspective({}, depth), {0, 0, 100, 100}, depth);
    add_square(-8, -8, 16, 0, {.style = {.billboard = true, .pixel_sized = true}});
    EXPECT_EQ(objects(box(41.9, 41.9, 58.1, 58.1), enclosed), Numbers{0});
    EXPECT_EQ(objects(box(42.1, 41.9, 58.1, 58.1), enclosed), Numbers{});
    EXPECT_EQ(objects(box(57, 57, 70, 70), pixels), Numbers{0});
    EXPECT_EQ(objects(box(58.1, 0, 100, 100)), Numbers{});
}

TEST_F(Regions, AHandleCostsExactTestsOnlyWhereItIs) {
    // The filter is asked whether to cancel after every few hundred steps of work.
    add_square(-50, -50, 300, 20);
    add_square(5, 5, 90, 30);
    camera = flat_camera({.pixel_scale = 4});
    const auto steps = [&] {
        int calls = 0;
        filter.should_cancel = [&] { return ++calls < 0; };
        EXPECT_EQ(objects(box(0, 0, 100, 100), pixels).front(), 0U);
        filter.should_cancel = {};
        return calls;
    };
    const int plain = steps();
    add_square(40, 40, 5, 50, {.style = {.overlay = 1}});
    // A test at each of the 160,000 pixels would ask over 300 times more.
    EXPECT_LT(steps(), plain + 10);
}

TEST_F(Regions, ACapAloneSelectsItsObject) {
    const Points corners{{20, 20, 20}, {40, 20, 20}, {20, 40, 20}, {40, 40, 20},
                         {20, 20, 40}, {40, 20, 40}, {20, 40, 40}, {40, 40, 40}};
    const Ids indices{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2,
                      1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3};
    add(*Mesh::create({.positions = strided(corners), .indices = strided(indices)}), {.cull = Cull::back});
    add(Sphere{{70, 70, 30}, 10});
    add_square(28, 28, 4, 31);
    // A slab, which leaves neither solid a front or a back.
    filter.clip_planes = {{{0, 0, 1}, -28}, {{0, 0, -1}, 32}};
    EXPECT_EQ(objects(circle(35, 25, 2)), Numbers{});
    EXPECT_EQ(objects(circle(70, 70, 2)), Numbers{});
    EXPECT_EQ(objects(circle(30, 30, 5), visible), Numbers{2});

    filter.caps = true;
    for (const SelectOptions& options : {SelectOptions{}, visible, pixels}) {
        EXPECT_EQ(objects(circle(35, 25, 2), options), Numbers{0});
        EXPECT_EQ(primitives(circle(35, 25, 2), options), Ids{2});
        EXPECT_EQ(objects(box(69, 69, 72, 72), options), Numbers{1});
        EXPECT_EQ(objects(circle(78.5, 78.5, 1), options), Numbers{});
    }
    EXPECT_EQ(objects(circle(30, 30, 5), visible), Numbers{0});

    // Now the planes leave nothing but a cap, from 22 to 26 on each axis.
    filter.clip_planes.insert(filter.clip_planes.end(),
                              {{{1, 0, 0}, -22}, {{-1, 0, 0}, 26}, {{0, 1, 0}, -22}, {{0, -1, 0}, 26}});
    EXPECT_EQ(objects(box(21, 21, 27, 27), enclosed), Numbers{0});
    EXPECT_EQ(objects(box(21, 21, 27, 25), enclosed), Numbers{});
    EXPECT_EQ(objects(box(27, 21, 35, 35)), Numbers{});
}

} // namespace
} // namespace pickray::unit::regions

#pragma once

#include "oracle/regions.hpp"
#include "property/support.hpp"

#include <numbers>
#include <set>

namespace property::regions {

using oracle::Outline;
using oracle::Truth;

/// Up to `beyond` viewports outside it.
inline pr::Vec2 random_spot(Random& random, const pr::Camera& camera, double beyond) {
    const pr::Viewport& port = camera.viewport();
    const pr::Vec2 share{random.between(-beyond, 1 + beyond), random.between(-beyond, 1 + beyond)};
    return pr::Vec2{port.x + port.width * share.x, port.y + port.height * share.y} / camera.options().pixel_scale;
}

/// A box, a concave loop or a tangle, which may reach a little or far outside the viewport.
inline Outline random_outline(Random& random, const pr::Camera& camera) {
    const double beyond = random.one_of({-0.1, 0.0, 0.3, 5.0});
    const pr::Vec2 a = random_spot(random, camera, beyond);
    const pr::Vec2 b = random_spot(random, camera, beyond);
    if (random.chance(0.25)) return {a, {b.x, a.y}, b, {a.x, b.y}};
    Outline outline(3 + random.below(random.one_of({4U, 40U})));
    if (random.chance(0.4)) {
        for (pr::Vec2& point : outline) point = random_spot(random, camera, beyond);
        return outline;
    }
    const pr::Vec2 middle = random_spot(random, camera, -0.3);
    const double step = random.sign() * 2 * std::numbers::pi / static_cast<double>(outline.size());
    double angle = random.between(0, 7);
    for (pr::Vec2& point : outline) {
        angle += step;
        point = middle + pr::Vec2{std::cos(angle), std::sin(angle)} * (length(b - a) * random.between(0.3, 1));
    }
    return outline;
}

/// One time in three a circle: a dot, a brush, or so large that its edge is all but straight.
inline oracle::Area random_area(Random& random, const pr::Camera& camera) {
    if (!random.chance(1.0 / 3)) return random_outline(random, camera);
    const double size = camera.viewport().width / camera.options().pixel_scale;
    const double radius = size * random.one_of({0.01, 0.2, 0.3, 0.6, 2.0, 5.0, 1e4}) * random.between(0.5, 1);
    const double angle = random.between(0, 7);
    const pr::Vec2 shift = pr::Vec2{std::cos(angle), std::sin(angle)} * (radius > size ? radius : 0);
    return {random_spot(random, camera, -0.2) + shift, radius};
}

inline pr::Region region_of(const oracle::Area& area) {
    return area.radius ? *pr::Region::circle(area.center, *area.radius) : *pr::Region::lasso(area.outline);
}

/// Objects, or objects with their primitives.
using Members = std::set<std::pair<pr::ObjectId, std::uint32_t>>;

inline Members members_of(const std::vector<pr::Selected>& selection) {
    Members members;
    for (const pr::Selected& selected : selection) {
        members.insert({selected.object, ~0U});
        for (const std::uint32_t id : selected.primitives) members.insert({selected.object, id});
    }
    return members;
}

inline bool is_subset(const Members& part, const Members& whole) {
    return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

/// Judges objects and primitives, touching and enclosed, and requires the same in every scene.
inline void expect_right(const World& world, const pr::Camera& camera, const oracle::Area& area,
                         const pr::Filter& filter, pr::SelectOptions options, oracle::TruthCount& count) {
    oracle::Placings placings = oracle::place_all(world, camera, area, filter);
    if (options.visible_only) oracle::find_shown(world, camera, area, filter, options.bias, placings);
    for (const std::vector<oracle::Placing>& object : placings) {
        for (const oracle::Placing& placing : object) count.add(options.visible_only ? placing.shows : placing.touches);
    }
    const pr::Region region = region_of(area);
    for (const int mode : {1, 3, 0, 2, 5, 7, 4, 6}) {
        options.pixels_only = (mode & 4) != 0;
        if (options.pixels_only && !options.visible_only) break;
        options.primitives = (mode & 1) != 0;
        options.enclosed = (mode & 2) != 0;
        SCOPED_TRACE(testing::Message() << "primitives " << options.primitives << ", enclosed " << options.enclosed
                                        << ", pixels only " << options.pixels_only);
        const std::vector<pr::Selected> answer = world.scene().select(camera, region, options, filter);
        ASSERT_EQ(oracle::judge_selection(world, placings, options, answer), "");
        for (std::size_t way = 1; way < world.scene_count(); ++way) {
            ASSERT_TRUE(oracle::identical(world.scene(way).select(camera, region, options, filter), answer))
                << "way " << way;
        }
    }
}

/// Shows that the oracle was not in doubt about most, and that both answers came up.
inline void expect_telling(const oracle::TruthCount& count, double times = 5) {
    EXPECT_GT(count.truths[0], times * count.truths[1]);
    EXPECT_GT(count.truths[2], times * count.truths[1]);
}

} // namespace property::regions

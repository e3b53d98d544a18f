// Gizmos under random cameras. What they draw is projected by the oracle, and is the judge of what they take.
#include "oracle/view.hpp"
#include "property/support.hpp"

#include <pickray/gizmo.hpp>

#include <cfenv>

namespace property {
namespace {

using pr::GizmoHandle;
using pr::GizmoMode;

constexpr std::array every_handle{GizmoHandle::x,  GizmoHandle::y,  GizmoHandle::z,   GizmoHandle::yz,
                                  GizmoHandle::zx, GizmoHandle::xy, GizmoHandle::view};

pr::Gizmo random_gizmo(Random& random, const Site& site) {
    pr::Gizmo gizmo;
    *gizmo.set_options({.mode = random.one_of({GizmoMode::translate, GizmoMode::rotate, GizmoMode::scale}),
                        .local = random.chance(0.7),
                        .size = random.between(60, 120),
                        .line_width = random.between(2, 5)});
    *gizmo.set_target(oracle::random_transform(random, site, {{-1, -1, -1}, {1, 1, 1}}, 0.2));
    return gizmo;
}

Point on_screen(const pr::Camera& camera, Point point) {
    const pr::Vec2 cursor = oracle::cursor_at(camera, point).value();
    return {cursor.x, cursor.y, 0};
}

struct Painted {
    GizmoHandle handle = GizmoHandle::none;
    std::vector<Point> corners;
    double width = 0;

    /// From its edge; negative inside.
    [[nodiscard]] double distance(Point p) const {
        double nearest = oracle::infinity;
        std::size_t to_the_left = 0;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Point a = corners[i];
            const Point b = corners[(i + 1) % corners.size()];
            nearest = std::min(nearest, norm(p - oracle::nearest_on_segment(p, a, b)));
            if (outer(b - a, p - a).z > 0) ++to_the_left;
        }
        return corners.size() == 3 && to_the_left % 3 == 0 ? -nearest : nearest - width / 2;
    }
};

std::vector<Painted> painted(const pr::Gizmo& gizmo, const pr::Camera& camera) {
    std::vector<Painted> all;
    for (const pr::GizmoPrimitive& primitive : gizmo.draw(camera)) {
        Painted& one = all.emplace_back(Painted{primitive.handle, {}, primitive.width});
        for (std::uint32_t i = 0; i < primitive.vertex_count; ++i) {
            one.corners.push_back(on_screen(camera, primitive.positions[i]));
            EXPECT_LT(norm(one.corners.back() - Point(primitive.cursors[i].x, primitive.cursors[i].y, 0)), 0.01);
        }
    }
    return all;
}

TEST(Gizmos, WhatIsDrawnIsWhatIsTaken) {
    std::size_t on_top = 0;
    std::size_t beside = 0;
    std::size_t missed = 0;
    for_seeds(
        120,
        [&](Random& random) {
            const Site site = oracle::random_site(random);
            const pr::Gizmo gizmo = random_gizmo(random, site);
            const pr::GizmoOptions options = gizmo.options();
            for (int viewport = 0; viewport < 2; ++viewport) {
                const pr::Camera camera = oracle::random_camera(random, site);
                const std::vector<Painted> picture = painted(gizmo, camera);
                for (int query = 0; query < 12 && !picture.empty(); ++query) {
                    const Point p =
                        picture[random.below(picture.size())].corners[0] +
                        Point{random.between(-1, 1), random.between(-1, 1), 0} * random.one_of({2.0, 8.0, 40.0});
                    GizmoHandle top = GizmoHandle::none;
                    bool clear = true;
                    std::array<double, 8> gaps{};
                    gaps.fill(oracle::infinity);
                    for (const Painted& one : picture) {
                        const double distance = one.distance(p);
                        if (distance < 0) top = one.handle;
                        clear = clear && std::abs(distance) > 0.02;
                        double& gap = gaps[static_cast<std::size_t>(one.handle)];
                        gap = std::min(gap, distance);
                    }
                    const double least = *std::min_element(gaps.begin(), gaps.end());
                    const GizmoHandle taken = gizmo.pick(camera, {p.x, p.y});
                    if (!oracle::in_viewport(camera, {p.x, p.y}) || least > options.tolerance + 0.02) {
                        ASSERT_EQ(taken, GizmoHandle::none);
                        ++missed;
                    } else if (clear && top != GizmoHandle::none) {
                        ASSERT_EQ(taken, top);
                        ++on_top;
                    } else if (least < options.tolerance - 0.02) {
                        ASSERT_LT(gaps[static_cast<std::size_t>(taken)], std::max(least, 0.0) + 0.02);
                        ++beside;
                    }
                }
            }
        },
        10);
    EXPECT_GT(std::min({on_top, beside, missed}), (on_top + beside + missed) / 10);
}

TEST(Gizmos, EachDrawnHandleHasACursorThatTakesItAndTheSizeIsKept) {
    std::size_t drawn = 0;
    std::size_t found = 0;
    for_seeds(
        100,
        [&](Random& random) {
            const Site site = oracle::random_site(random);
            const pr::Gizmo gizmo = random_gizmo(random, site);
            const pr::Camera camera = oracle::random_camera(random, site);
            const std::vector<Painted> picture = painted(gizmo, camera);
            if (picture.empty()) return;
            const Point origin = on_screen(camera, oracle::Affine::from(gizmo.target().value()).origin);
            if (!oracle::in_viewport(camera, {origin.x, origin.y})) return;

            double extent = 0;
            for (const Painted& one : picture) extent = std::max(extent, norm(one.corners[0] - origin));
            EXPECT_NEAR(extent / gizmo.options().size, 1.25, 0.7);

            for (const GizmoHandle handle : every_handle) {
                const bool shows = std::any_of(picture.begin(), picture.end(), [&](const Painted& one) {
                    return one.handle == handle && oracle::in_viewport(camera, {one.corners[0].x, one.corners[0].y});
                });
                const std::optional<pr::Vec2> cursor = gizmo.cursor_on(camera, handle);
                drawn += shows ? 1 : 0;
                if (!cursor) continue;
                found += shows ? 1 : 0;
                ASSERT_EQ(gizmo.pick(camera, *cursor), handle);
            }
        },
        10);
    EXPECT_GT(found, drawn * 9 / 10); // One handle may wholly cover another.
}

/// Makes a change of the handle's own kind by hand, and drags the grabbed point to where that takes it.
TEST(Gizmos, TheGrabbedPointFollowsTheCursor) {
    std::size_t followed = 0;
    for_seeds(
        200,
        [&](Random& random) {
            const Site site = oracle::random_site(random);
            const pr::Camera camera = oracle::random_camera(random, site);
            const oracle::Affine frame = oracle::shifted(site.center) * random.turn() *
                                         oracle::scaled(random.sign(), random.sign(), random.sign());
            const GizmoMode mode = random.one_of({GizmoMode::translate, GizmoMode::rotate, GizmoMode::scale});
            pr::Gizmo gizmo;
            *gizmo.set_options({.mode = mode, .local = true});
            *gizmo.set_target((frame * oracle::scaled(random.magnitude(0.01, 100), 2, 3)).mat4());

            const std::size_t index = random.below(mode == GizmoMode::translate ? 6 : 3);
            const Point axis = std::array{frame.x, frame.y, frame.z}[index % 3];
            const Point middle = on_screen(camera, frame.origin);
            const double facing = std::abs(inner(axis, oracle::ray_at(camera, {middle.x, middle.y}).direction));
            if (facing < 0.45 || facing > 0.85) return; // Nearer to edge on, drags are calmed.

            // The wide lines are those that lie on the axis, the square or the ring.
            std::optional<Point> grabbed;
            for (const pr::GizmoPrimitive& p : gizmo.draw(camera)) {
                if (p.handle != every_handle[index] || p.vertex_count != 2 || p.width <= 1) continue;
                if (gizmo.pick(camera, p.cursors[1]) == p.handle) grabbed = p.positions[1];
            }
            if (!grabbed) return;
            const Point arm = *grabbed - frame.origin;
            const double amount = random.between(-0.6, 0.6);
            const auto goal = [&](double share) {
                const double t = amount * share;
                if (mode == GizmoMode::rotate) return oracle::turned(axis, 20 * t).direction(arm);
                return arm + (index < 3 ? arm : outer(axis, arm)) * t;
            };

            const Point from = on_screen(camera, *grabbed);
            ASSERT_TRUE(gizmo.begin_drag(camera, {from.x, from.y}));
            ASSERT_EQ(gizmo.dragged(), every_handle[index]);
            for (int step = 0; step <= 24; ++step) {
                const Point expected = frame.origin + goal(step / 24.0);
                const Point to = on_screen(camera, expected);
                std::feclearexcept(FE_ALL_EXCEPT);
                const pr::GizmoChange change = gizmo.drag(camera, {to.x, to.y});
                ASSERT_FALSE(step == 24 && gizmo.draw(camera).empty());
                ASSERT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
                ASSERT_LT(norm(oracle::Affine::from(change.transform).point(*grabbed) - expected), 1e-3 * norm(arm));
            }
            if (mode == GizmoMode::rotate) {
                EXPECT_NEAR(gizmo.end_drag().angle, 20 * amount, 1e-3);
            }
            ++followed;
        },
        20);
    EXPECT_GT(followed, oracle::case_count(200) / 5);
}

} // namespace
} // namespace property

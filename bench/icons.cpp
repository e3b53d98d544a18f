// Picks among things that follow the camera, against the same picture made of things that do not.
#include "support/harness.hpp"

#include <pickray/pickray.hpp>

#include <array>
#include <cmath>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace bench {
namespace {

namespace pr = pickray;

constexpr std::size_t icon_count = 100'000;
constexpr pr::Viewport icon_viewport{0, 0, 1920, 1080};
constexpr pr::DrawStyle icon_style{.billboard = true, .pixel_sized = true};

struct IconField {
    const char* name;
    pr::Vec3 half_size; ///< Of the box that the icons fill, about the origin.
    pr::Vec3 eye;
    double pixels;
};

pr::Mesh icon_quad() {
    constexpr std::array<float, 12> corners{-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0};
    constexpr std::array<std::uint16_t, 6> indices{0, 1, 2, 0, 2, 3};
    return *pr::Mesh::create({.positions = pr::strided(corners), .indices = pr::strided(indices)});
}

void race_icons(Report& report, const IconField& field) {
    constexpr pr::DepthRange depth = pr::DepthRange::zero_to_one;
    const pr::Mat4 view = *pr::look_at(field.eye, {}, {0, 1, 0});
    const pr::Mat4 projection =
        *pr::perspective({.aspect = icon_viewport.width / icon_viewport.height, .far_distance = 1e4}, depth);
    const pr::Camera camera = *pr::Camera::create(view, projection, icon_viewport, depth);
    const pr::Mat4 to_world = pr::inverse(view).value();

    std::mt19937_64 engine(1);
    const auto share = [&engine] { return std::ldexp(static_cast<double>(engine() >> 11U), -53); };
    const pr::Mesh quad = icon_quad();
    pr::Scene icons;
    pr::Scene quads;
    for (std::uint64_t i = 0; i < icon_count; ++i) {
        const pr::Vec3 place{(2 * share() - 1) * field.half_size.x, (2 * share() - 1) * field.half_size.y,
                             (2 * share() - 1) * field.half_size.z};
        const pr::Vec3 seen = pr::transform_point(view, place);
        const double size = field.pixels * 2 * std::abs(seen.z) / (projection(1, 1) * icon_viewport.height);
        const pr::Mat4 as_icon = pr::translation(place) * pr::scaling({field.pixels, field.pixels, 1});
        const pr::Mat4 as_quad = to_world * pr::translation(seen) * pr::scaling({size, size, 1});
        benchmark::DoNotOptimize(*icons.add(quad, {.transform = as_icon, .user_data = i, .style = icon_style}));
        benchmark::DoNotOptimize(*quads.add(quad, {.transform = as_quad, .user_data = i}));
    }
    // One large thing of the same style, off to the side, must not slow the small ones.
    const pr::Mat4 aside = to_world * pr::translation({0, 100, -1}) * pr::scaling({500, 500, 1});
    benchmark::DoNotOptimize(*icons.add(quad, {.transform = aside, .style = icon_style}));
    icons.prepare();

    std::vector<pr::Vec2> cursors(20'000);
    for (pr::Vec2& cursor : cursors) cursor = {share() * icon_viewport.width, share() * icon_viewport.height};
    std::array<std::vector<std::uint64_t>, 2> answers;
    const auto pick_in = [&](const pr::Scene& scene, std::vector<std::uint64_t>& picked) {
        return [&] {
            picked.clear();
            return seconds_each(cursors, [&](pr::Vec2 cursor) {
                const std::optional<pr::Hit> hit = scene.pick(camera, cursor);
                picked.push_back(hit ? hit->user_data : icon_count);
            });
        };
    };
    const std::string work = "A pick among 100,000 icons of " + number_text(field.pixels) + " pixels, " + field.name;
    report.within(work, "pickray, as many plain quads", race(7, pick_in(icons, answers[0]), pick_in(quads, answers[1])),
                  5);
    report.expect(answers[0] == answers[1], work);
}

/// From so far away that every point covers the cursor.
void race_cloud(Report& report) {
    std::mt19937_64 engine(2);
    std::vector<std::array<float, 3>> points(1'000'000);
    for (auto& point : points) {
        for (float& coordinate : point) coordinate = std::ldexp(static_cast<float>(engine() >> 40U), -23) - 1;
    }
    pr::Scene scene;
    const pr::Mesh cloud = *pr::Mesh::create({.positions = pr::strided(points), .topology = pr::Topology::points});
    benchmark::DoNotOptimize(*scene.add(cloud, {.style = {.width = 6}}));
    scene.prepare();
    const auto pick_from = [&scene](double distance) {
        return [&scene, distance] {
            constexpr pr::DepthRange depth = pr::DepthRange::zero_to_one;
            const pr::Mat4 lens = *pr::perspective({.far_distance = 1e5}, depth);
            const pr::Mat4 view = *pr::look_at(pr::Vec3{0.6, 0.3, 0.7} * distance, {}, {0, 1, 0});
            const pr::Camera camera = *pr::Camera::create(view, lens, {0, 0, 1000, 1000}, depth);
            std::vector<pr::Vec2> cursors(1000);
            for (std::size_t i = 0; i < cursors.size(); ++i)
                cursors[i] = pr::Vec2{500, 500} + pr::Vec2{i % 32, i / 32} * (10 / distance);
            return seconds_each(cursors,
                                [&](pr::Vec2 cursor) { benchmark::DoNotOptimize(scene.pick(camera, cursor)); });
        };
    };
    report.within("A pick on 1M wide points that all cover the cursor", "pickray, with the cloud filling the view",
                  race(5, pick_from(2000), pick_from(3)));
}

void icon_rows(Report& report) {
    race_icons(report, {"on a map", {500, 2, 500}, {200, 350, 450}, 4});
    race_icons(report, {"in a cloud", {100, 100, 100}, {130, 100, 190}, 16});
    race_icons(report, {"all around", {100, 100, 100}, {13, 10, 19}, 32});
    race_cloud(report);
}

const Section icons_section(45, "icons", icon_rows);

} // namespace
} // namespace bench

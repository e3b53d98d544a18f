// Styled objects move between trees, which come and go: that too must be all or nothing, and hold no memory for good.
#include "memory/heap.hpp"
#include "oracle/scenes.hpp"
#include "oracle/verdict.hpp"

#include <pickray/pickray.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <new>

namespace {

pr::Camera camera_on_styles() {
    constexpr pr::DepthRange depth = pr::DepthRange::zero_to_one;
    return *pr::Camera::create(pr::translation({0, 0, -30}), *pr::perspective({}, depth), {0, 0, 400, 400}, depth);
}

pr::DrawStyle any_style(oracle::Random& random) {
    if (random.chance(0.2)) return {};
    return {random.one_of({0, 0, 1, -3}), random.one_of({0.0, 0.5}), random.one_of({0.0, 5.0}), random.chance(0.5),
            random.chance(0.7)};
}

/// Its size changes by enough to take a pixel-sized object to another tree.
pr::Mat4 any_placing(oracle::Random& random) {
    return (oracle::shifted(random.point() * 10) * oracle::scaled(random.magnitude(0.5, 40))).mat4();
}

/// Two scenes with the same objects. The first meets every failure.
class StyledTwins {
public:
    using Change = std::function<pr::Result<>(pr::Scene&, const std::vector<pr::ObjectId>&)>;

    std::size_t change(const Change& apply) {
        const std::vector<pr::ObjectId> ids = scene_.objects();
        std::size_t failures = 0;
        for (std::size_t successes = 0; !testing::Test::HasFailure(); ++failures) {
            const std::size_t held = heap().bytes_held;
            try {
                const FailingAllocation failing(successes);
                *apply(scene_, ids);
                break;
            } catch (const std::bad_alloc&) {
                successes = heap().bytes_held == held ? successes + 1 : 0;
            }
            expect_alike();
        }
        *apply(twin_, twin_.objects());
        expect_alike();
        return failures;
    }

private:
    void expect_alike() const {
        const std::vector<pr::ObjectId> ids = scene_.objects();
        const std::vector<pr::ObjectId> twins = twin_.objects();
        ASSERT_EQ(ids.size(), twins.size());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const pr::ObjectDesc desc = *scene_.describe(ids[i]);
            ASSERT_TRUE(desc.style == twin_.describe(twins[i])->style &&
                        desc.transform == twin_.describe(twins[i])->transform);
            const pr::Vec2 cursor = camera_.cursor_at(pr::transform_point(desc.transform, {})).value();
            ASSERT_TRUE(oracle::identical(scene_.pick_all(camera_, cursor), twin_.pick_all(camera_, cursor)));
        }
    }

    pr::Scene scene_;
    pr::Scene twin_;
    pr::Camera camera_ = camera_on_styles();
};

TEST(FailedAllocation, LeavesEveryEditOfStyledObjectsUndone) {
    using Ids = std::vector<pr::ObjectId>;
    std::array<std::size_t, 6> failures{};
    for (std::size_t seed = 0; seed < std::max<std::size_t>(oracle::case_count(8), 3) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        oracle::Random random(seed);
        const oracle::Geometry wire = oracle::polyline(random, 4);
        const pr::Mesh mesh = *pr::Mesh::create(oracle::describe(wire));
        StyledTwins twins;
        for (std::size_t count = 1; count <= 6; ++count) {
            const pr::ObjectDesc desc{.transform = any_placing(random), .style = any_style(random)};
            failures[0] += twins.change([&](pr::Scene& s, const Ids&) -> pr::Result<> {
                *s.add(pr::Sphere{{}, 1}, desc);
                return {};
            });
            const std::size_t one = random.below(count);
            const pr::DrawStyle style = any_style(random);
            const std::array to{any_placing(random), any_placing(random), any_placing(random), any_placing(random)};
            failures[1] += twins.change([&](pr::Scene& s, const Ids& ids) { return s.set_style(ids[one], style); });
            failures[2] += twins.change([&](pr::Scene& s, const Ids& ids) { return s.set_transform(ids[one], to[0]); });
            failures[3] += twins.change([&](pr::Scene& s, const Ids& ids) { return s.set_mesh(ids[one], mesh); });
            failures[4] += twins.change([&](pr::Scene& s, const Ids& ids) {
                return s.set_transforms(std::array{ids[one], ids.front(), ids.back(), ids[one]}, to);
            });
            failures[5] += twins.change([&](pr::Scene& s, const Ids& ids) {
                return s.set_shape(ids.front(), pr::Sphere{{}, 3});
            });
        }
    }
    for (const std::size_t count : failures) EXPECT_GT(count, 0U);
}

TEST(Memory, APickAmongStylesAndCapsAllocatesNothing) {
    oracle::Random random(1);
    const oracle::Geometry wire = oracle::polyline(random, 30);
    const pr::Mesh mesh = *pr::Mesh::create(oracle::describe(wire));
    pr::Scene scene;
    for (std::uint64_t i = 0; i < 200; ++i) {
        const pr::ObjectDesc desc{.transform = (oracle::shifted(random.point() * 10) * oracle::scaled(2)).mat4(),
                                  .layers = 1 + i % 3,
                                  .style = any_style(random)};
        *(i % 2 == 0 ? scene.add(pr::Sphere{{}, 1}, desc) : scene.add(mesh, desc));
    }
    scene.prepare();
    const pr::Camera camera = camera_on_styles();
    const pr::Filter filter{.layers = 1, .clip_planes = {{{0, 0, -1}, 3}}, .occluder_layers = 2, .caps = true};
    std::size_t hits = 0;
    const std::size_t before = heap().allocations;
    for (int i = 0; i < 500; ++i) {
        if (scene.pick(camera, {random.between(100, 300), random.between(100, 300)}, filter)) ++hits;
    }
    EXPECT_EQ(heap().allocations, before);
    EXPECT_GT(hits, 50U);
}

TEST(Memory, AnOverlayForEachIconCostsLittleMoreThanPlainObjects) {
    oracle::Random random(2);
    pr::Scene plain;
    pr::Scene icons;
    for (int i = 0; i < 5000; ++i) {
        const pr::Mat4 to = pr::translation((random.point() * 10).vec3());
        *plain.add(pr::Sphere{{}, 0.1}, {to});
        *icons.add(pr::Sphere{{}, 8}, {.transform = to, .style = {.overlay = i, .pixel_sized = true}});
    }
    EXPECT_LT(icons.memory_usage(), plain.memory_usage() * 3 / 2);
    const std::size_t with_trees = icons.memory_usage();
    for (const pr::ObjectId id : icons.objects()) *icons.remove(id);
    EXPECT_LT(icons.memory_usage(), with_trees * 3 / 4);
}

} // namespace

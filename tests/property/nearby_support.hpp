#pragma once

#include "property/support.hpp"

#include "oracle/nearby.hpp"

#include <map>

namespace property::nearby {

using oracle::Question;
using oracle::Recipe;
using pr::HitKind;

inline const Recipe mixed{.objects = 7, .lines = 0.2, .points = 0.12, .rigged = 0.3, .cutouts = 0.3, .detail = 4};

/// Calls `body` with random questions about random scenes, each built in several ways. `vary` may change each.
inline void for_questions(std::size_t scenes, const Recipe& recipe, const std::function<void(const Question&)>& body,
                          const std::function<void(Random&, const Site&, Question&)>& vary = {}) {
    std::size_t turn = 0;
    const auto ask = [&](Random& random) {
        World world(some_ways(turn++));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, recipe);
        for (int i = 0; i < 12 && !testing::Test::HasFailure(); ++i) {
            SCOPED_TRACE("question " + std::to_string(i));
            const pr::Camera camera = oracle::random_camera(random, site, 600);
            const pr::Vec2 target = oracle::random_cursor(world, random, site, camera);
            Question question{world, camera, target, oracle::random_filter(random, site), {}};
            pr::SnapOptions& options = question.options;
            options.radius = random.magnitude(2, 30);
            question.cursor = target + pr::Vec2{random.between(-1.5, 1.5), random.between(-1.5, 1.5)} * options.radius;
            options.bias = random.chance(0.2) ? site.scale * random.between(0, 0.5) : 0;
            options.midpoints = random.chance(0.3);
            if (random.chance(0.4)) options.crease_angle = random.between(0, 1.5);
            if (vary) vary(random, site, question);
            body(question);
        }
    };
    for_seeds(scenes, ask, 12); // Fewer scenes may lack a kind of hit.
}

/// The first scene's answer, which every other must give too.
template <class Ask> auto unanimous(const World& world, const Ask& ask) {
    auto first = ask(world.scene());
    for (std::size_t i = 1; i < world.scene_count(); ++i) {
        EXPECT_TRUE(oracle::identical(first, ask(world.scene(i)))) << "scene " << i;
    }
    return first;
}

inline pr::Tolerance tolerance_of(const Question& q) { return {q.options.radius, q.options.bias, q.options.prefer}; }

inline std::optional<pr::Hit> pick_within(const Question& q) {
    return unanimous(q.world, [&](const pr::Scene& scene) {
        return scene.pick_within(q.camera, q.cursor, tolerance_of(q), q.filter);
    });
}

inline std::optional<pr::Hit> snap(const Question& q) {
    return unanimous(q.world,
                     [&](const pr::Scene& scene) { return scene.snap(q.camera, q.cursor, q.options, q.filter); });
}

/// Counts the hits beside the cursor, so that a test cannot pass for want of them.
struct Census {
    std::size_t questions = 0;
    std::map<HitKind, std::size_t> kinds;

    void count(const std::optional<pr::Hit>& hit) {
        ++questions;
        if (hit && hit->pixel_distance > 0) ++kinds[hit->kind];
    }

    void expect(std::initializer_list<HitKind> wanted) {
        // One in a hundred, and even the shortest run must find each kind.
        const std::size_t least = std::max<std::size_t>(questions / 100, 1);
        for (const HitKind kind : wanted) EXPECT_GE(kinds[kind], least) << pr::to_string(kind);
    }
};

} // namespace property::nearby

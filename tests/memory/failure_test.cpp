// Each allocation of each call fails in turn, and the scene must be as it was.
#include "memory/heap.hpp"
#include "oracle/scenes.hpp"
#include "oracle/verdict.hpp"

#include <pickray/pickray.hpp>

#include <gtest/gtest.h>

#include <bit>

namespace {

using oracle::Random;

/// Numbers, bit for bit.
using Record = std::vector<std::uint64_t>;

void note(Record& record, std::initializer_list<double> numbers) {
    for (const double number : numbers) record.push_back(std::bit_cast<std::uint64_t>(number));
}

void note(Record& record, const pr::Hit& hit) {
    record.insert(record.end(), {oracle::slot_of(hit.object), hit.primitive});
    note(record, {hit.distance});
}

/// All that a scene says of its objects, and what a ray through each of them hits.
Record state_of(const pr::Scene& scene) {
    Record record{scene.size()};
    for (const pr::ObjectId id : scene.objects()) {
        const pr::ObjectDesc desc = *scene.describe(id);
        record.insert(record.end(), {oracle::slot_of(id), desc.user_data, desc.layers,
                                     static_cast<std::uint64_t>(desc.cull), std::uint64_t{desc.visible}});
        for (const double element : desc.transform.elements) note(record, {element});
        const pr::Box box = *scene.bounds(id);
        note(record, {box.lower.x, box.lower.y, box.lower.z, box.upper.x, box.upper.y, box.upper.z});
        for (const pr::Hit& hit : scene.raycast_all({box.center(), {1, 2, 3}})) note(record, hit);
    }
    return record;
}

/// Repeats `call` with each of its allocations failing, until it gets through. Gives the number of failures.
std::size_t fail_in_turn(const std::function<void()>& call, const std::function<void()>& check) {
    for (std::size_t failures = 0, successes = 0;; ++failures) {
        const std::size_t held = heap().bytes_held;
        try {
            const FailingAllocation failing(successes);
            call();
            return failures;
        } catch (const std::bad_alloc&) {
            // What it has kept is not allocated again, so the later allocations move up.
            successes = heap().bytes_held == held ? successes + 1 : 0;
        }
        check();
    }
}

/// A mesh that takes every kind of pose, and has cut-outs to fade.
oracle::Geometry puppet(Random& random, std::uint32_t rings) {
    oracle::Geometry geometry = oracle::ball(random, rings);
    oracle::add_skin(random, geometry, 4, 2);
    oracle::add_morph_targets(random, geometry, 2);
    oracle::add_cutouts(random, geometry);
    return geometry;
}

pr::Mat4 anywhere(Random& random) { return pr::translation((random.point() * 12).vec3()) * random.turn().mat4(); }

struct Edit {
    const char* name;
    std::function<void(pr::Scene&)> apply;
};

/// One of each kind. `ids` are of instances of `mesh`.
std::vector<Edit> edits_of(Random random, const oracle::Geometry& geometry, const pr::Mesh& mesh,
                           const std::vector<pr::ObjectId>& ids) {
    const pr::ObjectId id = ids[random.below(ids.size())];
    const pr::Mat4 to = anywhere(random);
    const std::vector<pr::Mat4> palette = oracle::random_palette(random, geometry);
    const std::vector<float> weights = oracle::random_morph_weights(random, geometry);
    const std::vector<oracle::Float3> positions = oracle::random_positions(random, geometry);
    std::vector<pr::Mat4> transforms(ids.size());
    for (pr::Mat4& transform : transforms) transform = anywhere(random);
    const std::vector<pr::ObjectId> some{id, ids.front(), id};
    const std::vector<pr::Placement> placements{{anywhere(random), palette, weights, false, 0.0},
                                                {anywhere(random), {}, weights, {}, 0.0},
                                                {anywhere(random), palette, {}, true, {}}};
    return {{"add a mesh", [=](pr::Scene& s) { *s.add(mesh, {to}); }},
            {"add a sphere",
             [=](pr::Scene& s) {
                 *s.add(pr::Sphere{{}, 1}, {transforms[0]});
             }},
            {"add a box",
             [=](pr::Scene& s) {
                 *s.add(pr::Box{{}, {1, 1, 1}}, {to});
             }},
            {"add a capsule",
             [=](pr::Scene& s) {
                 *s.add(pr::Capsule{{}, {1, 1, 1}, 1}, {to});
             }},
            {"set_transform", [=](pr::Scene& s) { *s.set_transform(id, to); }},
            {"set_pose", [=](pr::Scene& s) { *s.set_pose(id, palette); }},
            {"set_morph_weights", [=](pr::Scene& s) { *s.set_morph_weights(id, weights); }},
            {"set_transforms", [=](pr::Scene& s) { *s.set_transforms(ids, transforms); }},
            {"set_positions", [=](pr::Scene& s) { *s.set_positions(id, pr::strided(positions)); }},
            {"set_placements", [=](pr::Scene& s) { *s.set_placements(some, placements); }},
            {"reset_pose", [=](pr::Scene& s) { *s.reset_pose(id); }},
            {"set_visible", [=](pr::Scene& s) { *s.set_visible(id, true); }},
            {"set_layers", [=](pr::Scene& s) { *s.set_layers(id, 6); }},
            {"set_cull", [=](pr::Scene& s) { *s.set_cull(id, pr::Cull::front); }},
            {"set_user_data", [=](pr::Scene& s) { *s.set_user_data(id, 7); }},
            {"remove", [=](pr::Scene& s) { *s.remove(id); }}};
}

/// Makes `edit` through every failure in `scene`, and plainly in `twin`, which has ids of its own.
std::size_t expect_all_or_nothing(pr::Scene& scene, const Edit& edit, pr::Scene& twin, const Edit& twins_edit) {
    const auto expect_same = [&] { EXPECT_TRUE(state_of(scene) == state_of(twin)) << edit.name; };
    const std::size_t failures = fail_in_turn([&] { edit.apply(scene); }, expect_same);
    twins_edit.apply(twin);
    return failures;
}

TEST(FailedAllocation, LeavesEveryEditUndone) {
    std::map<std::string, std::size_t> failures;
    for (std::size_t seed = 0; seed < std::max<std::size_t>(oracle::case_count(30), 2) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const oracle::Geometry geometry = puppet(random, 3);
        const pr::Mesh mesh = *pr::Mesh::create(oracle::describe(geometry));
        pr::Scene scene;
        pr::Scene twin;
        for (std::uint32_t count = 1 + random.below(140); count > 0; --count) {
            const pr::Mat4 to = anywhere(random);
            const Edit add{"add", [&](pr::Scene& s) { *s.add(mesh, {to}); }};
            failures["add"] += expect_all_or_nothing(scene, add, twin, add);
        }
        const std::vector<Edit> edits = edits_of(random, geometry, mesh, scene.objects());
        const std::vector<Edit> twins_edits = edits_of(random, geometry, mesh, twin.objects());
        for (std::size_t i = 0; i < edits.size(); ++i) {
            failures[edits[i].name] += expect_all_or_nothing(scene, edits[i], twin, twins_edits[i]);
            ASSERT_TRUE(state_of(scene) == state_of(twin)) << "after " << edits[i].name;
        }
    }
    for (const char* name : {"add", "add a sphere", "set_pose", "set_positions", "set_transforms", "set_placements"})
        EXPECT_GT(failures[name], 0U) << name;
    EXPECT_EQ(failures["remove"], 0U) << "removing needs no memory";
}

// A row needs fewer nodes than the same objects scattered, so some of these moves make the tree grow.
TEST(FailedAllocation, LeavesAMoveUndone) {
    std::size_t failures = 0;
    for (std::size_t seed = 0; seed < std::max<std::size_t>(oracle::case_count(12), 8) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        pr::Scene scene;
        pr::Scene twin;
        for (std::uint32_t count = 150 + random.below(60); count > 0; --count) {
            for (pr::Scene* const each : {&scene, &twin}) *each->add(pr::Sphere{{count, 0, 0}, 0.4});
        }
        for (std::size_t i = 0; i < scene.size(); ++i) {
            const pr::Mat4 to = anywhere(random);
            const auto move = [to](pr::ObjectId id) {
                return Edit{"move", [=](pr::Scene& s) { *s.set_transform(id, to); }};
            };
            failures += expect_all_or_nothing(scene, move(scene.objects()[i]), twin, move(twin.objects()[i]));
        }
        EXPECT_TRUE(state_of(scene) == state_of(twin));
    }
    EXPECT_GT(failures, 0U);
}

using Query = std::function<Record(const pr::Scene&)>;

std::vector<Query> queries_of(const pr::Camera& camera, pr::Vec2 cursor) {
    const auto of_hits = [](const std::vector<pr::Hit>& hits) {
        Record record;
        for (const pr::Hit& hit : hits) note(record, hit);
        return record;
    };
    const auto of_hit = [=](const std::optional<pr::Hit>& hit) { return hit ? of_hits({*hit}) : Record{}; };
    const auto select = [=](bool visible_only) {
        return [=](const pr::Scene& s) {
            const pr::Region region = *pr::Region::box(cursor - pr::Vec2{4, 4}, cursor + pr::Vec2{4, 4});
            Record record;
            for (const pr::Selected& one : s.select(camera, region, {.visible_only = visible_only, .primitives = true}))
                record.insert(record.end(), one.primitives.begin(), one.primitives.end());
            return record;
        };
    };
    return {[=](const pr::Scene& s) { return of_hit(s.pick(camera, cursor)); },
            [=](const pr::Scene& s) { return of_hits(s.pick_all(camera, cursor)); },
            [=](const pr::Scene& s) { return of_hit(s.pick_within(camera, cursor, {1})); },
            [=](const pr::Scene& s) { return of_hit(s.snap(camera, cursor, {.radius = 1, .crease_angle = 0.1})); },
            select(false),
            select(true),
            [=](const pr::Scene& s) {
                return Record{static_cast<std::uint64_t>(s.explain(camera, cursor, s.objects().front())->reason)};
            },
            [](const pr::Scene& s) {
                s.prepare();
                return Record{};
            }};
}

// Queries build trees and skin clusters as they go, and must not leave one half made.
TEST(FailedAllocation, InAQueryLeavesTheSceneWhole) {
    for (std::size_t seed = 0; seed < oracle::case_count(2) && !HasFailure(); ++seed) {
        Random random(seed);
        const oracle::Geometry geometry = puppet(random, 8);
        const oracle::Geometry still = oracle::ball(random, 24);
        const std::vector<pr::Mat4> palette(oracle::random_palette(random, geometry).size(), random.turn().mat4());
        const auto cold_scene = [&] {
            pr::Scene scene;
            *scene.set_pose(*scene.add(*pr::Mesh::create(oracle::describe(geometry))), palette);
            *scene.add(*pr::Mesh::create(oracle::describe(still)), {pr::translation({0, 0, -3})});
            *scene.add(pr::Sphere{{0, 0, -6}, 1});
            return scene;
        };
        const auto depth = pr::DepthRange::zero_to_one;
        const pr::Camera camera =
            *pr::Camera::create(pr::translation({0, 0, -4}), *pr::perspective({}, depth), {0, 0, 64, 64}, depth);
        const Record state = state_of(cold_scene());
        for (const Query& query : queries_of(camera, {random.between(28, 36), random.between(28, 36)})) {
            pr::Scene scene = cold_scene();
            Record answer;
            EXPECT_GT(fail_in_turn([&] { answer = query(scene); }, [] {}), 0U);
            EXPECT_EQ(answer, query(cold_scene())) << "seed " << seed;
            EXPECT_TRUE(state_of(scene) == state) << "seed " << seed;
            EXPECT_TRUE(scene.remove(scene.objects().front())) << "no query is left open";
        }
    }
}

} // namespace

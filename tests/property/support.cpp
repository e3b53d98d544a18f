#include "property/support.hpp"

#include "mesh/mesh_data.hpp"
#include "oracle/view.hpp"

#include <stdexcept>

namespace property {

namespace {

struct Answers {
    std::optional<pr::Hit> nearest;
    std::vector<pr::Hit> all;
    bool any = false;
};

const pr::detail::InstructionSet& instruction_set_named(std::string_view name) {
    for (const pr::detail::InstructionSet* set : pr::detail::supported_instruction_sets()) {
        if (set->name == name) return *set;
    }
    throw std::invalid_argument("this processor does not run " + std::string(name));
}

std::string judge(const std::vector<oracle::Crossing>& expected, const Answers& answers) {
    for (const std::string& fault :
         {oracle::judge_nearest(expected, answers.nearest), oracle::judge_all(expected, answers.all),
          oracle::judge_any(expected, answers.any)}) {
        if (!fault.empty()) return fault;
    }
    if (answers.any != answers.nearest.has_value() || answers.any == answers.all.empty()) {
        return "the three queries differ on whether there is a hit";
    }
    if (answers.any && !oracle::identical(*answers.nearest, answers.all.front())) {
        return "the nearest hit, " + oracle::text(*answers.nearest) + ", is not the first of all, " +
               oracle::text(answers.all.front());
    }
    return "";
}

template <class Ask>
testing::AssertionResult agrees_by(const World& world, const std::vector<oracle::Crossing>& expected,
                                   oracle::Tally& tally, Ask ask) {
    tally.count(expected);
    Answers first;
    for (std::size_t i = 0; i < world.scene_count(); ++i) {
        const Answers answers = ask(world.scene(i));
        if (i == 0) first = answers;
        const bool same = oracle::identical(answers.nearest, first.nearest) &&
                          oracle::identical(answers.all, first.all) && answers.any == first.any;
        if (i > 0 && same) continue;
        std::string fault = judge(expected, answers);
        if (fault.empty() && !same) fault = "the answers are not identical to those of scene 0";
        if (!fault.empty()) return testing::AssertionFailure() << "scene " << i << ": " << fault;
    }
    return testing::AssertionSuccess();
}

} // namespace

pr::Result<pr::Mesh> Way::operator()(pr::MeshDesc desc) const {
    desc.tuning = tuning;
    desc.storage = storage;
    pr::Result<pr::Mesh> mesh = pr::detail::create_mesh(desc, instruction_set_named(instruction_set));
    if (mesh && built == Built::fully) mesh->prepare();
    if (mesh && built == Built::partly) mesh->prepare({.on_progress = [](double fraction) { return fraction < 0.5; }});
    return mesh;
}

std::vector<oracle::MeshMaker> some_ways(std::size_t turn) {
    std::vector<oracle::MeshMaker> ways;
    for (const pr::detail::InstructionSet* set : pr::detail::supported_instruction_sets()) {
        for (const pr::Tuning tuning : {pr::Tuning::balanced, pr::Tuning::fast_queries}) {
            const std::size_t choice = turn + ways.size();
            ways.emplace_back(Way{set->name, tuning, static_cast<Built>(choice % 3),
                                  choice % 2 == 0 ? pr::Storage::copy : pr::Storage::borrow});
        }
    }
    return ways;
}

std::vector<oracle::MeshMaker> every_way() {
    std::vector<oracle::MeshMaker> ways;
    for (std::size_t turn = 0; turn < 3; ++turn) {
        for (oracle::MeshMaker& way : some_ways(turn)) ways.push_back(std::move(way));
    }
    return ways;
}

void for_seeds(std::size_t usual, const std::function<void(Random&)>& body, std::size_t least) {
    const std::size_t count = std::max(oracle::case_count(usual), std::min(usual, least));
    for (std::uint64_t seed = 1; seed <= count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Random random(seed);
        body(random);
    }
}

testing::AssertionResult agrees(const World& world, const pr::Ray& ray, const pr::Filter& filter,
                                oracle::Tally& tally) {
    testing::AssertionResult result =
        agrees_by(world, oracle::crossings(world, ray, filter), tally, [&](const pr::Scene& scene) {
            return Answers{scene.raycast(ray, filter), scene.raycast_all(ray, filter), scene.raycast_any(ray, filter)};
        });
    return result ? result : result << "\nalong " << oracle::text(ray);
}

testing::AssertionResult agrees(const World& world, const pr::Camera& camera, pr::Vec2 cursor, const pr::Filter& filter,
                                oracle::Tally& tally) {
    testing::AssertionResult result =
        agrees_by(world, oracle::crossings(world, camera, cursor, filter), tally, [&](const pr::Scene& scene) {
            return Answers{scene.pick(camera, cursor, filter), scene.pick_all(camera, cursor, filter),
                           scene.pick_any(camera, cursor, filter)};
        });
    return result ? result : result << "\nunder a cursor, along " << oracle::text(oracle::ray_at(camera, cursor));
}

testing::AssertionResult agrees_at_random(const World& world, Random& random, const Site& site, std::size_t count,
                                          oracle::Tally& tally) {
    for (std::size_t i = 0; i < count; ++i) {
        const pr::Filter filter = oracle::random_filter(random, site);
        const pr::Camera camera = oracle::random_camera(random, site);
        testing::AssertionResult result =
            random.chance(0.5)
                ? agrees(world, oracle::random_ray(world, random, site), filter, tally)
                : agrees(world, camera, oracle::random_cursor(world, random, site, camera), filter, tally);
        if (!result) return result << "\nin query " << i << " at scale " << site.scale;
    }
    return testing::AssertionSuccess();
}

void expect_telling(const oracle::Tally& tally, double clear_share, double hit_share) {
    if (testing::Test::HasFailure()) return;
    testing::Test::RecordProperty("cases", std::to_string(tally.cases));
    testing::Test::RecordProperty("clear", std::to_string(tally.clear));
    testing::Test::RecordProperty("hits", std::to_string(tally.hits));
    // Neighbouring cases share a scene, so a scaled-down run strays further from the shares than a full one.
    const double luck = oracle::case_count(100) < 100 ? 0.2 : 0;
    EXPECT_GE(tally.clear_share(), clear_share - luck) << "of " << tally.cases;
    EXPECT_GE(tally.hit_share(), hit_share - luck) << "of " << tally.cases;
}

} // namespace property

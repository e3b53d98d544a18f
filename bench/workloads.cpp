// Levels, forests, crowds and scans: each row is a ratio to a yardstick of the same run.
#include "support/harness.hpp"
#include "support/workload_scenes.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <set>

namespace bench {
namespace {

using namespace workloads;

constexpr double never = std::numeric_limits<double>::infinity();
constexpr const char* a_pass = "one read of the buffers";
constexpr const char* every_pixel = "a pick at every pixel";

template <class Work> double best_of(int rounds, Work work) {
    double best = never;
    for (; rounds > 0; --rounds) best = std::min(best, seconds(work));
    return best;
}

// The limit for cold work: reading the index and vertex buffers once.
double one_pass(const Buffers& buffers) {
    return best_of(5, [&] {
        std::uint32_t sum = 0;
        for (const std::uint32_t index : buffers.indices) sum += index;
        const char* bytes = reinterpret_cast<const char*>(buffers.positions.data());
        for (std::size_t i = 0; i < buffers.positions.size() * sizeof(buffers.positions[0]); i += sizeof(sum)) {
            std::uint32_t word = 0;
            std::memcpy(&word, bytes + i, sizeof(word));
            sum += word;
        }
        benchmark::DoNotOptimize(sum);
    });
}

void cold_scan(Report& report, bool shuffled, std::array<double, 3> goals) {
    Dice dice;
    Buffers buffers = ball(1e7);
    if (shuffled) buffers.shuffle(dice);
    const pr::Camera camera = camera_at();
    const std::vector<pr::Vec2> path = cursors(60, dice);
    double first = never;
    double later = never;
    double snap = never;
    bool all_hit = true;
    for (int round = 0; round < 3; ++round) {
        pr::Scene scene;
        const auto pick = [&](pr::Vec2 cursor) { all_hit &= scene.pick(camera, cursor).has_value(); };
        first = std::min(first, seconds([&] {
                             *scene.add(buffers.mesh(pr::Storage::borrow));
                             pick(path[0]);
                         }));
        double slowest = 0;
        for (const pr::Vec2 cursor : path) slowest = std::max(slowest, seconds([&] { pick(cursor); }));
        later = std::min(later, slowest);
        pr::Scene other;
        *other.add(buffers.mesh(pr::Storage::borrow));
        snap = std::min(snap, seconds([&] { all_hit &= other.snap(camera, path[1]).has_value(); }));
    }
    const double pass = one_pass(buffers);
    const std::string name = shuffled ? "10M shuffled: " : "10M: ";
    report.expect(all_hit, name + "every cursor is on the ball");
    report.within(name + "to the first pick", a_pass, {first, pass}, goals[0]);
    report.within(name + "the slowest of 60 later picks", a_pass, {later, pass}, goals[1]);
    report.within(name + "the first snap", a_pass, {snap, pass}, goals[2]);
}

struct VisibleBox {
    std::string name;
    pr::Camera camera;
    std::array<int, 4> box;
    double exact_goal = 0;
    double pixels_goal = 0;
    bool primitives = false;
    std::function<void()> reset = [] {}; ///< Drops what a query may have kept.
};

void visible_box(Report& report, const pr::Scene& scene, const VisibleBox& work) {
    scene.prepare();
    const std::array<int, 4>& box = work.box;
    std::set<pr::ObjectId> picked;
    work.reset();
    const double loop = seconds([&] {
        pr::ObjectId last;
        for (int y = box[1]; y < box[3]; ++y) {
            for (int x = box[0]; x < box[2]; ++x) {
                const std::optional<pr::Hit> hit = scene.pick(work.camera, {x + 0.5, y + 0.5});
                if (hit && hit->object != last) picked.insert(last = hit->object);
            }
        }
    });
    const pr::Region region = *pr::Region::box({box[0], box[1]}, {box[2], box[3]});
    for (const bool pixels_only : {false, true}) {
        const pr::SelectOptions options{
            .visible_only = true, .primitives = work.primitives, .pixels_only = pixels_only};
        std::vector<pr::Selected> selected;
        double best = never;
        for (int round = 0; round < 2; ++round) {
            work.reset();
            best = std::min(best, seconds([&] { selected = scene.select(work.camera, region, options); }));
        }
        std::set<pr::ObjectId> found;
        for (const pr::Selected& item : selected) found.insert(item.object);
        const std::string name = work.name + (pixels_only ? ", pixels only" : ", visible only");
        report.within(name, every_pixel, {best, loop}, pixels_only ? work.pixels_goal : work.exact_goal);
        const bool holds_picked = std::includes(found.begin(), found.end(), picked.begin(), picked.end());
        report.expect(!picked.empty() && (pixels_only ? found == picked : holds_picked),
                      name + ": has what picks find");
    }
}

/// `count` instances, each anywhere in a box.
pr::Scene strewn(const pr::Mesh& mesh, int count, const pr::Box& room, Dice& dice) {
    pr::Scene scene;
    for (; count > 0; --count) *scene.add(mesh, {.transform = pr::translation(dice.within(room))});
    return scene;
}

void visible_crowd(Report& report, Dice& dice) {
    pr::Scene crowd = strewn(figure(), 1000, {{-10, 0, -30}, {10, 0, 0}}, dice);
    std::vector<pr::Mat4> palette(64);
    for (std::size_t i = 0; i < palette.size(); ++i)
        palette[i] = pr::rotation({0, 0, 1}, 0.005 * static_cast<double>(i));
    const auto pose = [&] {
        for (const pr::ObjectId id : crowd.objects()) *crowd.set_pose(id, palette);
    };
    const pr::Camera camera = camera_at({0, 1.5, 4}, {0, 0, -10});
    visible_box(report, crowd, {"Crowd", camera, {500, 200, 1400, 900}, 1.5, 0.8, false, pose});
    pose();
    benchmark::DoNotOptimize(crowd.select(camera, *pr::Region::box({500, 200}, {1400, 900}), {.visible_only = true}));
    const double megabytes = static_cast<double>(crowd.memory_usage()) / 1e6;
    report.row("Crowd, memory held afterwards", number_text(megabytes) + " MB", "", "", "", "100 MB", megabytes <= 100);
}

void visible_boxes(Report& report) {
    Dice dice;
    visible_box(report, strewn(ball(1e6).mesh(), 1, {{0, 0, 0}, {0, 0, 0}}, dice),
                {"Mesh", camera_at(), {400, 0, 1520, 1080}, 0.12, 0.08, true});
    visible_box(report, strewn(ball(512).mesh(), 100'000, {{-500, 0, -500}, {500, 8, 500}}, dice),
                {"Level", camera_at({0, 200, 600}), {200, 200, 1700, 1000}, 2, 0.8});
    const pr::Mesh leaves = crown(dice);
    visible_box(report, strewn(leaves, 500, {{-20, 0, -40}, {20, 0, 0}}, dice),
                {"Forest", camera_at({0, 1.5, 4}, {0, 0, -10}), {760, 440, 1160, 640}, 4, 0.8});
    visible_box(report, strewn(ball(32).mesh(), 1000, cube(0.02), dice),
                {"Pile", camera_at(), {910, 490, 1010, 590}, 0.25, 0.25});
    Buffers quad;
    quad.add_quad({}, {1, 0, 0}, {0, 1, 0});
    visible_box(report, strewn(quad.mesh(), 100, cube(0), dice),
                {"Coincident quads", camera_at(), {910, 490, 1010, 590}});
    visible_crowd(report, dice);
}

void explain_faded(Report& report) {
    Buffers layers;
    for (int layer = 0; layer < 10; ++layer) layers.add_quad({0, 0, -0.01 * layer}, {1, 0, 0}, {0, 1, 0});
    pr::MeshDesc desc = layers.describe();
    desc.cutouts.emplace_back().factor = 0;
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(*pr::Mesh::create(desc));
    pr::Reason reason = pr::Reason::picked;
    const double time = seconds([&] { reason = scene.explain(camera_at(), {5, 5}, id)->reason; });
    report.expect(reason != pr::Reason::picked, "a faded object is not picked from afar");
    report.within("Explain a faded object", "one read of 1M triangles", {time, one_pass(ball(1e6))}, 3);
}

double pick_time(const pr::Scene& scene, const std::vector<pr::Vec2>& path) {
    const pr::Camera camera = camera_at();
    const auto stroke = [&] {
        for (const pr::Vec2 cursor : path) benchmark::DoNotOptimize(scene.pick(camera, cursor));
    };
    return best_of(5, stroke) / static_cast<double>(path.size());
}

void drifting_objects(Report& report) {
    struct Mover {
        pr::Vec3 position;
        pr::Vec3 velocity;
        pr::ObjectId id;
    };
    Dice dice;
    const pr::Mesh mesh = ball(32).mesh();
    const auto placed = [](pr::Vec3 at) { return pr::translation(at) * pr::scaling({0.008, 0.008, 0.008}); };
    pr::Scene moved;
    std::vector<Mover> movers(50'000);
    for (Mover& mover : movers) {
        mover = {dice.within(cube(1)), dice.within(cube(0.02))};
        mover.id = *moved.add(mesh, {placed(mover.position)});
    }
    for (int frame = 0; frame < 30; ++frame) {
        for (Mover& mover : movers) {
            mover.position = mover.position + mover.velocity;
            if (dice.below(20) != 0) {
                *moved.set_transform(mover.id, placed(mover.position));
                continue;
            }
            *moved.remove(mover.id);
            mover.id = *moved.add(mesh, {placed(mover.position)});
        }
    }
    pr::Scene fresh;
    for (const Mover& mover : movers) *fresh.add(mesh, {placed(mover.position)});
    const std::vector<pr::Vec2> path = cursors(2000, dice);
    report.within("A pick after 50,000 objects drifted", "a fresh scene",
                  {pick_time(moved, path), pick_time(fresh, path)}, 1.5);
    const std::vector<pr::Vec2> few = cursors(40, dice);
    const double before = pick_time(fresh, few);
    *fresh.add(mesh, {placed({1e12, 0, 0})});
    report.within("A pick with one object far off", "the same without it", {pick_time(fresh, few), before}, 2);
}

void selection_set(Report& report) {
    Dice dice;
    std::vector<pr::ObjectId> ids = strewn(ball(8).mesh(), 20'000, cube(1), dice).objects();
    const auto add = [&](std::size_t count) {
        return best_of(2, [&] {
            pr::SelectionSet set;
            for (std::size_t i = 0; i < count; ++i) set.apply(pr::SelectMode::add, ids[i]);
        });
    };
    report.within("20,000 adds to a SelectionSet", "2,000", {add(20'000), add(2000)}, 20);
    std::shuffle(ids.begin(), ids.end(), dice.engine);
    report.within("The same in any order", "2,000", {add(20'000), add(2000)}, 20);
}

void all_workloads(Report& report) {
    cold_scan(report, false, {2.3, 0.1, 1});
    cold_scan(report, true, {4, 3.5, 8});
    visible_boxes(report);
    explain_faded(report);
    drifting_objects(report);
    selection_set(report);
}

const Section workloads_section(70, "workloads", all_workloads);

} // namespace
} // namespace bench

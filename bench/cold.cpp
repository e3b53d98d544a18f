// From raw buffers: the first picks, and preparing.
#include "support/embree.hpp"

#include <chrono>
#include <thread>

namespace bench {
namespace {

constexpr const char* low_build = "Embree low-quality build";

struct Path {
    std::vector<Answer> answers;
    double to_build = 0;
    double to_first = 0;
    double to_last = 0;
    double slowest = 0;
};

template <class Make, class Cast> Path follow(const std::vector<pr::Ray>& rays, Make&& make, Cast&& cast) {
    Path path{std::vector<Answer>(rays.size())};
    const double start = cpu_seconds();
    const auto scene = make();
    path.to_build = path.to_last = cpu_seconds() - start;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        path.answers[i] = cast(scene, rays[i]);
        const double now = cpu_seconds() - start;
        path.slowest = std::max(path.slowest, now - path.to_last);
        path.to_last = now;
        if (i == 0) path.to_first = now;
    }
    return path;
}

double median_of(const std::vector<Path>& paths, double Path::*member) {
    std::vector<double> values;
    values.reserve(paths.size());
    for (const Path& path : paths) values.push_back(path.*member);
    return median(values);
}

/// How many times as fast as the peer; zero for no goal. The slowest pick has one at every size.
struct Goals {
    double first = 0;
    double last = 0;
};

void first_picks(Report& report, const Model& model, pr::Storage storage, Goals goals = {}) {
    const pr::Box bounds = model.bounds();
    const std::vector<pr::Ray> rays = mouse_path(bounds, 200);
    pr::MeshDesc desc = model.desc();
    desc.storage = storage;
    std::vector<Path> ours;
    std::vector<Path> peer;
    for (int round = 0; round < (model.triangles() > 5'000'000 ? 3 : 9); ++round) {
        ours.push_back(follow(
            rays, [&] { return scene_of(desc); },
            [](const pr::Scene& scene, const pr::Ray& ray) { return answer_of(scene.raycast(ray)); }));
        peer.push_back(follow(
            rays, [&] { return Embree(model, Embree::Build::low_quality); },
            [](const Embree& scene, const pr::Ray& ray) { return scene.cast(ray); }));
    }
    const std::string name = model.name + (storage == pr::Storage::copy ? ", copied" : "");
    // The low-quality build is not watertight, so the answers are held to the robust one.
    const Embree robust(model, Embree::Build::robust);
    std::vector<Answer> expected(rays.size());
    std::transform(rays.begin(), rays.end(), expected.begin(), [&](const pr::Ray& ray) { return robust.cast(ray); });
    compare(report, "the mouse path on " + name, ours[0].answers, expected, length(bounds.size()));
    const auto times = [&](double Path::*our, double Path::*its) {
        return Times{median_of(ours, our), median_of(peer, its)};
    };
    report.faster("To the first pick, " + name, low_build + std::string(", 1 ray"),
                  times(&Path::to_first, &Path::to_first), goals.first);
    if (storage == pr::Storage::copy) return;
    report.faster("To the 200th pick, " + name, low_build + std::string(", 200 rays"),
                  times(&Path::to_last, &Path::to_last), goals.last);
    report.faster("The slowest of those picks, " + name, low_build, times(&Path::slowest, &Path::to_build),
                  model.triangles() >= 900'000 ? 8 : 0);
}

/// The first query on a new mesh, `Mesh::create` included, against the first pick.
void first_queries(Report& report, const Model& model) {
    const pr::Camera camera = camera_for(model.bounds());
    const pr::Region box = *pr::Region::box({910, 490}, {1010, 590});
    const auto cold_time = [&](const auto& query) {
        return [&model, query] { return seconds([&] { benchmark::DoNotOptimize(query(scene_of(model.desc()))); }); };
    };
    const auto pick = cold_time([&](const pr::Scene& scene) { return scene.pick(camera, {960, 540}); });
    const auto row = [&](const std::string& name, const auto& query) {
        report.within("To the first " + name + ", " + model.name, "the first pick", race(9, cold_time(query), pick));
    };
    row("snap", [&](const pr::Scene& scene) { return scene.snap(camera, {960, 540}); });
    row("box", [&](const pr::Scene& scene) { return scene.select(camera, box, {.primitives = true}); });
    row("visible-only box",
        [&](const pr::Scene& scene) { return scene.select(camera, box, {.visible_only = true, .primitives = true}); });
}

void cold(Report& report) {
    for (const std::size_t size : {1'000'000U, 10'000'000U}) {
        const bool has_goals = size == 1'000'000;
        Model model = globe(size);
        first_picks(report, model, pr::Storage::borrow, has_goals ? Goals{40, 20} : Goals{});
        first_picks(report, model, pr::Storage::copy);
        if (has_goals) first_queries(report, model);
        model = shuffled(std::move(model));
        first_picks(report, model, pr::Storage::borrow, has_goals ? Goals{15, 3} : Goals{});
        if (has_goals) first_queries(report, model);
    }
    for (const Model& model : real_models()) first_picks(report, model, pr::Storage::borrow);
    first_picks(report, needles(100'000), pr::Storage::borrow);
}

struct Cost {
    double seconds = 0;
    double bytes = 0;
};

Cost prepare_rows(Report& report, const Model& model, double goal) {
    std::size_t bytes = 0;
    const auto ours = [&] {
        std::optional<pr::Mesh> mesh;
        const double time = seconds([&] { mesh.emplace(*pr::Mesh::create(model.desc())).prepare(); });
        bytes = mesh->memory_usage();
        return time;
    };
    std::int64_t peer_bytes = 0;
    const auto peer = [&] {
        std::optional<Embree> scene;
        const std::int64_t before = Embree::memory_usage();
        const double time = seconds([&] { scene.emplace(model, Embree::Build::low_quality); });
        peer_bytes = Embree::memory_usage() - before;
        return time;
    };
    const Times times = race(model.triangles() > 5'000'000 ? 3 : 9, ours, peer);
    report.faster("Create and prepare, " + model.name, low_build, times, goal);
    const auto each = [&model](auto total) {
        return static_cast<double>(total) / static_cast<double>(model.triangles());
    };
    report.row("Bytes a triangle, prepared, " + model.name, number_text(each(bytes)), low_build,
               number_text(each(peer_bytes)), number_text(each(peer_bytes) / each(bytes)) + "x smaller", "at most 16",
               each(bytes) <= 16);
    return {times.ours, static_cast<double>(bytes)};
}

/// By the clock on the wall, so this needs two idle cores.
double prepare_on(const Model& model, int thread_count) {
    const pr::Mesh mesh = *pr::Mesh::create(model.desc());
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> helpers;
    for (int i = 1; i < thread_count; ++i) helpers.emplace_back([&mesh] { mesh.prepare(); });
    mesh.prepare();
    for (std::thread& helper : helpers) helper.join();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void prepare(Report& report) {
    for (const bool shuffle : {false, true}) {
        const auto made = [shuffle](std::size_t size) { return shuffle ? shuffled(globe(size)) : globe(size); };
        const Model model = made(1'000'000);
        const Cost small = prepare_rows(report, model, 2);
        report.faster("Prepare on two threads (wall), " + model.name, "pickray on one",
                      race(
                          15, [&] { return prepare_on(model, 2); }, [&] { return prepare_on(model, 1); }),
                      1.6);
        const Model large_model = made(10'000'000);
        const Cost large = prepare_rows(report, large_model, 0);
        report.within("Create and prepare, " + large_model.name, "pickray on 1M", {large.seconds, small.seconds}, 20);
        report.row("Memory, " + large_model.name, number_text(large.bytes / 1e6) + " MB", "pickray on 1M",
                   number_text(small.bytes / 1e6) + " MB", number_text(large.bytes / small.bytes) + "x its size",
                   "at most 11x", large.bytes <= 11 * small.bytes);
    }
    for (const Model& model : real_models()) prepare_rows(report, model, 0);
    prepare_rows(report, needles(100'000), 0);
}

const Section cold_section(10, "cold", cold);
const Section prepare_section(20, "prepare", prepare);

} // namespace
} // namespace bench

// Radius picks and snaps, against the loop that an editor without a tree would run, and on scenes that invite a stall.
#include "support/harness.hpp"
#include "support/models.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace bench {
namespace {

constexpr double radius = 8;
constexpr std::size_t cursor_count = 200;

/// Projects every vertex and gives the least pixel distance, hidden or not. The compiler vectorises the inner loop.
double project_all(const std::vector<Float3>& positions, const pr::Camera& camera, pr::Vec2 cursor) {
    const pr::Viewport& port = camera.viewport();
    const pr::Mat4 matrix = camera.projection() * camera.view();
    std::array<std::array<float, 4>, 3> forms{};
    for (std::size_t i = 0; i < 4; ++i) {
        const double w = matrix(3, i);
        forms[0][i] = static_cast<float>((w + matrix(0, i)) * port.width / 2 - w * cursor.x);
        forms[1][i] = static_cast<float>((w - matrix(1, i)) * port.height / 2 - w * cursor.y);
        forms[2][i] = static_cast<float>(w);
    }
    const auto squared = [forms](const Float3& p) {
        const auto at = [&](std::size_t row) {
            return forms[row][0] * p[0] + forms[row][1] * p[1] + forms[row][2] * p[2] + forms[row][3];
        };
        return (at(0) * at(0) + at(1) * at(1)) / (at(2) * at(2));
    };
    std::array<float, 64> least{};
    least.fill(1e30F);
    std::size_t first = 0;
    for (; first + least.size() <= positions.size(); first += least.size()) {
        for (std::size_t i = 0; i < least.size(); ++i) least[i] = std::min(least[i], squared(positions[first + i]));
    }
    for (; first < positions.size(); ++first) least[0] = std::min(least[0], squared(positions[first]));
    return std::sqrt(*std::min_element(least.begin(), least.end()));
}

/// A prepared mesh, and fresh cursors for every round, so that no query finds its data in the cache.
class Subject {
public:
    Subject(const Model& model, pr::Topology topology) : model_(model), camera_(camera_for(model.bounds())) {
        pr::MeshDesc desc = model.desc();
        desc.topology = topology;
        scene_ = scene_of(desc);
        scene_.prepare();
        middle_ = *camera_.cursor_at(model.bounds().center());
    }

    /// A wall of two triangles between the camera and the mesh.
    void hide() {
        const pr::Mat4 to_world = *pr::inverse(camera_.view());
        const double depth = pr::transform_point(camera_.view(), model_.bounds().center()).z / 3;
        std::vector<Float3> corners;
        for (const int i : {0, 1, 3, 0, 3, 2}) {
            corners.push_back(
                narrow(pr::transform_point(to_world, pr::Vec3{i & 1 ? 2 : -2, i & 2 ? 2 : -2, 1} * depth)));
        }
        *scene_.add(*pr::Mesh::create({.positions = pr::strided(corners)}));
    }

    enum class Query { pick, snap };
    enum class Aim { over, beside };

    void measure(Report& report, const std::string& work, Query query, Aim aim, bool nearest_shows = false) {
        std::vector<pr::Vec2> cursors;
        std::vector<std::optional<pr::Hit>> hits;
        bool agreed = true;
        const auto ask = [&](pr::Vec2 cursor) {
            hits.push_back(query == Query::pick ? scene_.pick_within(camera_, cursor, {radius})
                                                : scene_.snap(camera_, cursor, {.radius = radius}));
        };
        const auto ours = [&] {
            cursors.resize(cursor_count);
            std::generate(cursors.begin(), cursors.end(),
                          [&] { return aim == Aim::over ? cursor_over() : cursor_beside(); });
            hits.clear();
            // The peer's pass also empties the cache of what choosing the cursors brought in.
            benchmark::DoNotOptimize(project_all(model_.positions, camera_, middle_));
            return seconds_each(cursors, ask);
        };
        const auto peer = [&] {
            double least = 0;
            const double time = seconds([&] { least = project_all(model_.positions, camera_, cursors.back()); });
            agreed = agreed && std::all_of(hits.begin(), hits.end(), [](const auto& hit) { return hit.has_value(); });
            if (agreed && nearest_shows) agreed = std::abs(hits.back()->pixel_distance - least) < 0.01;
            if (agreed && hits.back()->kind == pr::HitKind::vertex) agreed = hits.back()->pixel_distance > least - 0.01;
            return time;
        };
        const Times times = race(7, ours, peer);
        report.expect(agreed, work);
        report.faster(work, "Projecting every vertex", times, 100);
    }

private:
    double random_share() { return std::uniform_real_distribution<double>()(random_); }

    pr::Vec2 random_direction() {
        const double angle = 6.283185307179586 * random_share();
        return {std::cos(angle), std::sin(angle)};
    }

    pr::Vec2 cursor_over() {
        const Float3& p = model_.positions[random_() % model_.positions.size()];
        return *camera_.cursor_at({p[0], p[1], p[2]}) + random_direction() * (2 * random_share());
    }

    /// Up to six pixels off the silhouette.
    pr::Vec2 cursor_beside() {
        const pr::Vec2 direction = random_direction();
        double inside = 0;
        double outside = camera_.viewport().height / 2;
        while (outside - inside > 0.1) {
            const double half = (inside + outside) / 2;
            (scene_.pick_any(camera_, middle_ + direction * half) ? inside : outside) = half;
        }
        return middle_ + direction * (outside + 6 * random_share());
    }

    const Model& model_;
    pr::Camera camera_;
    pr::Scene scene_;
    pr::Vec2 middle_;
    std::mt19937_64 random_{1};
};

void measure_points(Report& report, const Model& cloud) {
    Subject subject(cloud, pr::Topology::points);
    subject.measure(report, "Radius pick, " + cloud.name, Subject::Query::pick, Subject::Aim::over, true);
    subject.measure(report, "Snap, " + cloud.name, Subject::Query::snap, Subject::Aim::over, true);
    subject.hide();
    subject.measure(report, "Radius pick, " + cloud.name + ", behind a wall", Subject::Query::pick, Subject::Aim::over);
}

/// The mean time of a query along a short stroke from the middle of the viewport.
template <class Query> double stroke_seconds(const pr::Camera& camera, const Query& query) {
    std::vector<pr::Vec2> cursors(8, {camera.viewport().width / 2, camera.viewport().height / 2});
    for (std::size_t i = 1; i < cursors.size(); ++i) cursors[i] = cursors[i - 1] + pr::Vec2{7.3, 3.1};
    return seconds_each(cursors, [&](pr::Vec2 cursor) { benchmark::DoNotOptimize(query(cursor)); });
}

/// Compares a query on two scenes, of which the first is the harder.
template <class Query>
void compare(Report& report, const std::string& work, const std::string& against, const pr::Scene& hard,
             const pr::Scene& easy, double goal, const Query& query) {
    const pr::Camera camera = camera_for({{-1, -1, -1}, {1, 1, 1}});
    const auto time_on = [&](const pr::Scene& scene) {
        return stroke_seconds(camera, [&](pr::Vec2 cursor) { return query(scene, camera, cursor); });
    };
    report.within(work, against,
                  race(
                      5, [&] { return time_on(hard); }, [&] { return time_on(easy); }),
                  goal);
}

pr::Scene prepared(pr::Scene scene) {
    scene.prepare();
    return scene;
}

/// Copies of a mesh, each scaled by `scale` and moved by up to `spread` along each axis.
pr::Scene scattered(const Model& model, int count, double spread, double scale) {
    const pr::Mesh mesh = *pr::Mesh::create(model.desc());
    std::mt19937_64 random(3);
    std::uniform_real_distribution<double> shift(-spread, spread);
    pr::Scene scene;
    for (int i = 0; i < count; ++i) {
        const pr::Vec3 place{shift(random), shift(random), shift(random)};
        *scene.add(mesh, {.transform = pr::translation(place) * pr::scaling({scale, scale, scale})});
    }
    return prepared(std::move(scene));
}

/// Points or short lines, well inside a closed mesh.
pr::Scene buried(const Model& shell, pr::Topology topology, std::size_t vertices) {
    std::mt19937_64 random(4);
    std::uniform_real_distribution<double> coordinate(-0.3, 0.3);
    std::vector<Float3> positions;
    while (positions.size() < vertices) {
        const pr::Vec3 start{coordinate(random), coordinate(random), coordinate(random)};
        positions.push_back(narrow(start));
        positions.push_back(narrow(start + pr::Vec3{coordinate(random), coordinate(random), coordinate(random)} * 0.2));
    }
    pr::Scene scene = scene_of(shell.desc());
    *scene.add(*pr::Mesh::create({.positions = pr::strided(positions), .topology = topology}));
    return prepared(std::move(scene));
}

void measure_cliffs(Report& report) {
    const auto snap_within = [](double pixels) {
        return [pixels](const pr::Scene& scene, const pr::Camera& camera, pr::Vec2 cursor) {
            return scene.snap(camera, cursor, {.radius = pixels}).has_value();
        };
    };
    const auto wide_pick = [](const pr::Scene& scene, const pr::Camera& camera, pr::Vec2 cursor) {
        return scene.pick_within(camera, cursor, {64}).has_value();
    };
    const Model small = globe(32);
    compare(report, "Snap, 10,000 piled objects", "1,000", scattered(small, 10'000, 0.02, 1),
            scattered(small, 1'000, 0.02, 1), 20, snap_within(radius));
    compare(report, "Snap, 10,000 coincident objects", "1,000", scattered(small, 10'000, 0, 1),
            scattered(small, 1'000, 0, 1), 20, snap_within(radius));
    compare(report, "Snap within 200 pixels, 1M objects", "100,000", scattered(small, 1'000'000, 1, 0.003),
            scattered(small, 100'000, 1, 0.003), 10, snap_within(200));

    const Model shell = globe(1'000'000);
    compare(report, "Pick within 64 pixels, 2M points in 1M triangles", "200,000",
            buried(shell, pr::Topology::points, 2'000'000), buried(shell, pr::Topology::points, 200'000), 3, wide_pick);
    compare(report, "Pick within 64 pixels, 200,000 lines in 1M triangles", "20,000",
            buried(shell, pr::Topology::lines, 400'000), buried(shell, pr::Topology::lines, 40'000), 3, wide_pick);

    Model with_far = shell;
    for (const Float3& corner : {Float3{3e7F, 0, 0}, Float3{3e7F, 4, 0}, Float3{3e7F, 0, 4}}) {
        with_far.indices.push_back(static_cast<std::uint32_t>(with_far.positions.size()));
        with_far.positions.push_back(corner);
    }
    compare(report, "Snap, 1M triangles and one 3e7 away", "Without that one", prepared(scene_of(with_far.desc())),
            prepared(scene_of(shell.desc())), 2, snap_within(radius));
}

void measure_options(Report& report) {
    const auto cloud = [](std::size_t triangles) {
        const Model model{"", globe(triangles).positions, {}};
        pr::MeshDesc desc = model.desc();
        desc.topology = pr::Topology::points;
        return prepared(scene_of(desc));
    };
    compare(report, "Foremost point within 8 pixels, 1M points", "100,000", cloud(2'000'000), cloud(200'000), 4,
            [](const pr::Scene& scene, const pr::Camera& camera, pr::Vec2 cursor) {
                return scene.pick_within(camera, cursor, {radius, 0, pr::Prefer::front}).has_value();
            });
    // There are none, so every edge within the radius is looked at.
    compare(report, "Snap to intersections, 10M triangles", "1M", prepared(scene_of(globe(10'000'000).desc())),
            prepared(scene_of(globe(1'000'000).desc())), 15,
            [](const pr::Scene& scene, const pr::Camera& camera, pr::Vec2 cursor) {
                return scene.snap(camera, cursor, {.vertices = false, .intersections = true}).has_value();
            });
}

void tolerance(Report& report) {
    measure_cliffs(report);
    measure_options(report);
    {
        const Model model = globe(10'000'000);
        Subject subject(model, pr::Topology::triangles);
        subject.measure(report, "Radius pick, 10M triangles", Subject::Query::pick, Subject::Aim::over);
        subject.measure(report, "Radius pick, 10M triangles, off the silhouette", Subject::Query::pick,
                        Subject::Aim::beside);
        subject.measure(report, "Snap, 10M triangles", Subject::Query::snap, Subject::Aim::over);
        subject.measure(report, "Snap, 10M triangles, off the silhouette", Subject::Query::snap, Subject::Aim::beside);
        subject.hide();
        subject.measure(report, "Snap, 10M triangles, behind a wall", Subject::Query::snap, Subject::Aim::over);
    }
    Model cloud{"10M points on a surface", globe(20'000'000).positions, {}};
    measure_points(report, cloud);

    cloud.name = "10M points in a cube";
    std::mt19937_64 random(2);
    std::uniform_real_distribution<float> coordinate(-1, 1);
    for (Float3& point : cloud.positions) point = {coordinate(random), coordinate(random), coordinate(random)};
    measure_points(report, cloud);
}

const Section section(60, "tolerance", tolerance);

} // namespace
} // namespace bench

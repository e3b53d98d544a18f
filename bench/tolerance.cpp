// Radius picks and snaps, against the loop that an editor without a tree would run.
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

void tolerance(Report& report) {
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

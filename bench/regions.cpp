// A lasso of primitives over about a quarter of a prepared model.
#include "support/embree.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

namespace bench {
namespace {

constexpr int columns = 1920;
constexpr int rows = 1080;

using Ids = std::vector<std::uint32_t>;

pr::Vec3 widen(const Float3& p) { return {p[0], p[1], p[2]}; }

/// A concave, wobbly loop of 200 points, off the middle of the model.
std::vector<pr::Vec2> lasso_over(const Model& model, const pr::Camera& camera) {
    const pr::Vec2 middle = *camera.cursor_at(model.bounds().center());
    double radius = 0;
    for (const Float3& p : model.positions) radius = std::max(radius, length(*camera.cursor_at(widen(p)) - middle));
    std::vector<pr::Vec2> points;
    for (int i = 0; i < 200; ++i) {
        const double angle = 2 * std::numbers::pi * i / 200;
        const double reach = 0.62 * (1 + 0.2 * std::sin(3 * angle) + 0.06 * std::sin(11 * angle));
        points.push_back(middle + pr::Vec2{0.17 + reach * std::cos(angle), 0.1 + reach * std::sin(angle)} * radius);
    }
    return points;
}

/// A byte for each pixel, set if its centre is in the lasso.
std::vector<std::uint8_t> mask_of(const std::vector<pr::Vec2>& lasso) {
    std::vector<std::uint8_t> mask(std::size_t{columns} * rows);
    for (int row = 0; row < rows; ++row) {
        const double y = row + 0.5;
        for (std::size_t i = 0; i < lasso.size(); ++i) {
            const pr::Vec2 a = lasso[i];
            const pr::Vec2 b = lasso[(i + 1) % lasso.size()];
            if ((a.y <= y) == (b.y <= y)) continue;
            const double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
            for (int column = 0; column < columns && column + 0.5 < x; ++column) {
                const int pixel = row * columns + column;
                mask[static_cast<std::size_t>(pixel)] ^= 1;
            }
        }
    }
    return mask;
}

/// The usual way. The mask and all working memory are ready beforehand.
class VertexLoop {
public:
    VertexLoop(const Model& model, const pr::Camera& camera, const std::vector<std::uint8_t>& mask)
        : model_(model), mask_(mask), inside_(model.positions.size()), list_(model.triangles() + 1) {
        const pr::Mat4 m = camera.projection() * camera.view();
        for (std::size_t k = 0; k < 4; ++k) {
            x_[k] = static_cast<float>((m(0, k) + m(3, k)) * columns / 2);
            y_[k] = static_cast<float>((m(3, k) - m(1, k)) * rows / 2);
            w_[k] = static_cast<float>(m(3, k));
        }
        mask_.push_back(0);
    }

    std::span<const std::uint32_t> run() {
        // In blocks, so that the compiler can project several vertices at once.
        constexpr std::size_t block = 256;
        std::array<int, block> pixels{};
        for (std::size_t first = 0; first < inside_.size(); first += block) {
            const std::size_t count = std::min(block, inside_.size() - first);
            const Float3* const points = model_.positions.data() + first;
            for (std::size_t i = 0; i < count; ++i) pixels[i] = pixel_of(points[i]);
            std::uint8_t* const flags = inside_.data() + first;
            const std::uint8_t* const mask = mask_.data();
            for (std::size_t i = 0; i < count; ++i) flags[i] = mask[pixels[i]];
        }
        const std::uint8_t* const inside = inside_.data();
        const std::uint32_t* corner = model_.indices.data();
        std::uint32_t* next = list_.data();
        for (std::uint32_t id = 0, count = static_cast<std::uint32_t>(model_.triangles()); id < count;
             ++id, corner += 3) {
            *next = id;
            next += inside[corner[0]] | inside[corner[1]] | inside[corner[2]];
        }
        return {list_.data(), next};
    }

private:
    using Row = std::array<float, 4>;

    [[nodiscard]] int pixel_of(const Float3& p) const {
        const auto apply = [&p](const Row& row) { return row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]; };
        // The whole model is in front of the camera.
        const float scale = 1 / apply(w_);
        const auto x = static_cast<int>(apply(x_) * scale);
        const auto y = static_cast<int>(apply(y_) * scale);
        return (static_cast<unsigned>(x) < columns) & (static_cast<unsigned>(y) < rows) ? y * columns + x
                                                                                        : columns * rows;
    }

    const Model& model_;
    std::vector<std::uint8_t> mask_;
    std::vector<std::uint8_t> inside_;
    Ids list_;
    Row x_{};
    Row y_{};
    Row w_{};
};

/// The same samples, as rays that are made beforehand. A centroid gets an occlusion ray, which is the quicker kind, and
/// only if no pixel showed its triangle.
class RayLoop {
public:
    RayLoop(const Model& model, const pr::Camera& camera, const std::vector<std::uint8_t>& mask)
        : embree_(model, Embree::Build::robust), shown_(model.triangles()) {
        for (int pixel = 0; pixel < columns * rows; ++pixel) {
            if (mask[static_cast<std::size_t>(pixel)] == 0) continue;
            pixel_rays_.push_back(camera.ray_at(pr::Vec2{pixel % columns, pixel / columns} + pr::Vec2{0.5, 0.5}));
        }
        const double slack = 1e-4 * length(model.bounds().size());
        for (std::uint32_t id = 0; id < model.triangles(); ++id) {
            const auto corner = [&](std::size_t k) {
                return widen(model.positions[model.indices[3 * std::size_t{id} + k]]);
            };
            const pr::Vec3 centroid = (corner(0) + corner(1) + corner(2)) / 3;
            const pr::Vec2 cursor = *camera.cursor_at(centroid);
            if (!camera.contains(cursor)) continue;
            if (mask[static_cast<std::size_t>(cursor.y) * columns + static_cast<std::size_t>(cursor.x)] == 0) continue;
            const pr::Ray ray = camera.ray_at(cursor);
            const auto reach = static_cast<float>(length(centroid - ray.origin) - slack);
            centroid_rays_.push_back({narrow(ray.origin), narrow(ray.direction), reach, id});
        }
    }

    Ids run() {
        std::fill(shown_.begin(), shown_.end(), 0);
        for (const pr::Ray& ray : pixel_rays_) {
            const Answer answer = embree_.cast(ray);
            if (std::isfinite(answer.distance)) shown_[answer.primitive] = 1;
        }
        for (const ToCentroid& ray : centroid_rays_) {
            if (shown_[ray.id] == 0 && !is_blocked(ray)) shown_[ray.id] = 1;
        }
        Ids ids;
        for (std::uint32_t id = 0; id < shown_.size(); ++id) {
            if (shown_[id] != 0) ids.push_back(id);
        }
        return ids;
    }

private:
    struct ToCentroid {
        Float3 origin;
        Float3 direction;
        float reach;
        std::uint32_t id;
    };

    [[nodiscard]] bool is_blocked(const ToCentroid& to) const {
        const auto& [o, d, reach, id] = to;
        RTCRay ray{o[0], o[1], o[2], 0, d[0], d[1], d[2], 0, reach, ~0U, 0, 0};
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcOccluded1(embree_.scene(), &context, &ray);
        return ray.tfar < 0;
    }

    Embree embree_;
    std::vector<pr::Ray> pixel_rays_;
    std::vector<ToCentroid> centroid_rays_;
    std::vector<std::uint8_t> shown_;
};

/// The peers know the lasso only to a pixel, and the loop misses triangles that touch it between their vertices.
void expect_alike(Report& report, const std::string& what, const std::vector<pr::Selected>& ours,
                  std::span<const std::uint32_t> peer) {
    Ids differing;
    if (ours.size() == 1) {
        const Ids& ids = ours.front().primitives;
        std::set_symmetric_difference(ids.begin(), ids.end(), peer.begin(), peer.end(), std::back_inserter(differing));
    }
    report.expect(ours.size() == 1 && differing.size() < peer.size() / 100, what);
}

void one_model(Report& report, const Model& model, bool has_goals) {
    const pr::Camera camera = camera_for(model.bounds());
    const std::vector<pr::Vec2> lasso = lasso_over(model, camera);
    const std::vector<std::uint8_t> mask = mask_of(lasso);
    const pr::Scene scene = scene_of(model.desc());
    scene.prepare();

    std::vector<pr::Selected> ours;
    const auto select = [&](const pr::SelectOptions& options) {
        ours.clear();
        return seconds([&] { ours = scene.select(camera, *pr::Region::lasso(lasso), options); });
    };
    VertexLoop loop(model, camera, mask);
    std::span<const std::uint32_t> listed;
    const Times through = race(
        9, [&] { return select({.primitives = true}); }, [&] { return seconds([&] { listed = loop.run(); }); });
    const std::string name = model.name + " (" + std::to_string(100 * listed.size() / model.triangles()) + "% of it)";
    report.faster("A through lasso, " + name, "projecting every vertex into a mask", through, has_goals ? 2 : 0);
    expect_alike(report, "through lasso on " + name, ours, listed);

    RayLoop rays(model, camera, mask);
    Ids shown;
    const Times visible = race(
        5, [&] { return select({.visible_only = true, .primitives = true}); },
        [&] { return seconds([&] { shown = rays.run(); }); });
    report.faster("A visible-only lasso, " + name, "the same rays in Embree, robust", visible, has_goals ? 2 : 0);
    expect_alike(report, "visible-only lasso on " + name, ours, shown);

    const Times pixels = race(
        5, [&] { return select({.primitives = true, .pixels_only = true}); },
        [&] { return select({.visible_only = true, .primitives = true}); });
    report.faster("A pixels-only lasso, " + name, "the visible-only one", pixels, 0);
}

void regions(Report& report) {
    one_model(report, globe(1'000'000), true);
    one_model(report, shuffled(globe(1'000'000)), false);
    one_model(report, globe(10'000'000), true);
}

const Section regions_section(60, "regions", regions);

} // namespace
} // namespace bench

#include "cli/render/render.hpp"

#include "cli/render/shader.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <thread>

namespace pickray::cli {
namespace {

constexpr int longest_side = 16384;

/// Shares the rows among the processor's threads. Only the calling one reports how far they have got.
void for_each_row(int rows, const std::function<void(int)>& work, const std::function<void(double)>& on_progress) {
    std::atomic<int> next = 0;
    std::vector<std::future<void>> helpers;
    for (unsigned i = 1; i < std::thread::hardware_concurrency(); ++i) {
        // With both policies, a thread that cannot be started is no error.
        helpers.push_back(std::async(std::launch::async | std::launch::deferred, [&] {
            for (int row = next++; row < rows; row = next++) work(row);
        }));
    }
    for (int row = next++; row < rows; row = next++) {
        work(row);
        on_progress(static_cast<double>(row) / rows);
    }
    for (std::future<void>& helper : helpers) helper.get();
}

class Renderer {
public:
    Renderer(const Sight& sight, Picture& picture)
        : sight_(sight), shader_(sight), thin_only_(sight.filter), picture_(picture),
          seen_(picture.index(0, picture.height())) {
        thin_only_.layers = app::layer::thin;
        thin_only_.occluder_layers = 0;
        thin_only_.accept_object = [this](ObjectId, std::uint64_t part) { return is_thin(part); };
        for (std::uint64_t part = 0; part < sight.stage.size(); ++part) has_thin_ = has_thin_ || is_thin(part);
    }

    void draw_row(int y) {
        for (int x = 0; x < picture_.width(); ++x) {
            const Sample sample = sample_at({x + 0.5, y + 0.5});
            seen_[picture_.index(x, y)] = sample.part;
            picture_.set(x, y, sample.color);
        }
    }

    /// Softens outlines once every row is drawn. What the pixel's centre picks keeps the largest share.
    void soften_row(int y) {
        constexpr std::array<Vec2, 4> offsets{{{0.375, 0.125}, {0.875, 0.375}, {0.625, 0.875}, {0.125, 0.625}}};
        for (int x = 0; x < picture_.width(); ++x) {
            if (!on_an_outline(x, y)) continue;
            Color sum = 2 * picture_.get(x, y);
            for (const Vec2 offset : offsets) sum = sum + sample_at(Vec2{x, y} + offset).color;
            picture_.set(x, y, sum / 6);
        }
    }

private:
    struct Sample {
        Color color;
        std::uint32_t part = 0; ///< 0 for the background. Each part has two numbers: one is for its caps.
    };

    [[nodiscard]] Sample sample_at(Vec2 pixel) const {
        const Vec2 cursor = pixel / sight_.camera.options().pixel_scale;
        std::optional<Hit> hit = thin_hit(cursor);
        if (!hit) hit = sight_.stage.scene.pick(sight_.camera, cursor, sight_.filter);
        if (!hit) return {background_};
        const Color color = shader_.opacity(*hit) < 1 ? blend_layers(cursor) : shader_.shade(*hit, cursor);
        return {color, static_cast<std::uint32_t>(2 * hit->user_data + (hit->kind == HitKind::cap ? 2 : 1))};
    }

    /// Every surface under `cursor`, each over those behind it.
    [[nodiscard]] Color blend_layers(Vec2 cursor) const {
        Color sum;
        double uncovered = 1;
        for (const Hit& hit : all_hits(sight_, cursor)) {
            const double share = uncovered * shader_.opacity(hit);
            sum = sum + shader_.shade(hit, cursor) * share;
            uncovered -= share;
            if (uncovered < blend_cutoff) break;
        }
        return sum + background_ * uncovered;
    }

    /// Lines and points without a width have no area, so they are drawn where a small radius picks them.
    [[nodiscard]] bool is_thin(std::uint64_t part) const {
        const app::Stage& stage = sight_.stage;
        return stage.object(part).mesh.topology() != Topology::triangles &&
               stage.scene.describe(stage.id(part))->style.width == 0;
    }

    [[nodiscard]] std::optional<Hit> thin_hit(Vec2 cursor) const {
        const Scene& scene = sight_.stage.scene;
        const Tolerance tolerance{1 / sight_.camera.options().pixel_scale};
        // Asking without the surfaces first is far cheaper, and settles most pixels.
        if (!has_thin_ || !scene.pick_within(sight_.camera, cursor, tolerance, thin_only_)) return std::nullopt;
        const std::optional<Hit> hit = scene.pick_within(sight_.camera, cursor, tolerance, sight_.filter);
        return hit && is_thin(hit->user_data) ? hit : std::nullopt;
    }

    [[nodiscard]] bool on_an_outline(int x, int y) const {
        const auto differs = [&](int other_x, int other_y) {
            const std::size_t other = picture_.index(std::clamp(other_x, 0, picture_.width() - 1),
                                                     std::clamp(other_y, 0, picture_.height() - 1));
            return seen_[other] != seen_[picture_.index(x, y)];
        };
        return differs(x - 1, y) || differs(x + 1, y) || differs(x, y - 1) || differs(x, y + 1);
    }

    const Sight& sight_;
    Shader shader_;
    Color background_ = from_srgb(30, 38, 51);
    Filter thin_only_;
    bool has_thin_ = false;
    Picture& picture_;
    std::vector<std::uint32_t> seen_;
};

} // namespace

Result<Picture> render(const Sight& sight, std::span<const Vec2> cursors,
                       const std::function<void(double)>& on_progress) {
    const Viewport& area = sight.camera.viewport();
    const double width = std::ceil(area.x + area.width);
    const double height = std::ceil(area.y + area.height);
    if (std::min(width, height) < 1 || std::max(width, height) > longest_side) {
        return app::wrong_command("--size or the camera's viewport: each side of a picture must be from 1 to " +
                                  std::to_string(longest_side) + " pixels");
    }
    Picture picture(static_cast<int>(width), static_cast<int>(height));
    Sight drawn = sight;
    drawn.filter.layers = app::layer::drawn;
    Renderer renderer(drawn, picture);
    for_each_row(
        picture.height(), [&](int y) { renderer.draw_row(y); }, [&](double done) { on_progress(0.8 * done); });
    for_each_row(
        picture.height(), [&](int y) { renderer.soften_row(y); }, [&](double done) { on_progress(0.8 + 0.2 * done); });
    for (const Vec2 cursor : cursors) picture.mark(cursor * sight.camera.options().pixel_scale);
    return picture;
}

} // namespace pickray::cli

#include "query/raster/rasterize.hpp"

#include "query/raster/sample_pass.hpp"

namespace pickray::detail {
namespace {

/// A trip over the region's tiles.
enum class Round {
    probes,  ///< One pixel for each object.
    ties,    ///< Those again, and then the own samples of the objects that tied there, which may win no pixel at all.
    pixels,  ///< Every pixel under an object that is not settled.
    samples, ///< Those, and then the primitives' own samples.
};

class Tiler {
public:
    explicit Tiler(RasterQuery& query) : query_(query) {}

    void run(Round round) {
        const RegionQuery& region = query_.region;
        const Rect area = region.surroundings.overlap(region.screen.viewport);
        const Vec2 corner{std::floor(area.lower.x / region.pixel), std::floor(area.lower.y / region.pixel)};
        const Vec2 end{std::ceil(area.upper.x / region.pixel), std::ceil(area.upper.y / region.pixel)};
        round_ = round;
        visit(corner, {std::max(end.x - corner.x, 1.0), std::max(end.y - corner.y, 1.0)});
    }

private:
    /// Both are in whole pixels.
    void visit(Vec2 corner, Vec2 size) {
        const Rect rect =
            expanded({query_.cursor_at(corner), query_.cursor_at(corner + size)}, query_.region.pixel / 4);
        const LaneMasks masks = classify(rect);
        if (query_.region.cancellation.poll() || masks.outside != 0) return;
        const double longest = std::max(size.x, size.y);
        if (longest <= tile_size) {
            return draw({query_, corner, {static_cast<int>(size.x), static_cast<int>(size.y)}, masks.inside != 0});
        }
        if (longest > 16 * tile_size && !holds_objects(rect)) return;
        // All tiles come out nearly the same size.
        const double tiles = std::ceil(longest / tile_size);
        const double first = std::ceil(longest / tiles * std::floor(tiles / 2));
        const bool across = size.x >= size.y;
        visit(corner, across ? Vec2{first, size.y} : Vec2{size.x, first});
        const Vec2 step = across ? Vec2{first, 0} : Vec2{0, first};
        visit(corner + step, size - step);
    }

    [[nodiscard]] LaneMasks classify(const Rect& rect) const {
        if (!(query_.wide_outline.margin < float_infinity)) return {};
        ScreenRects rects{};
        rects.center[0][0] = static_cast<float>((rect.lower.x + rect.upper.x) / 2);
        rects.center[1][0] = static_cast<float>((rect.lower.y + rect.upper.y) / 2);
        rects.half[0][0] = static_cast<float>((rect.upper.x - rect.lower.x) / 2);
        rects.half[1][0] = static_cast<float>((rect.upper.y - rect.lower.y) / 2);
        return query_.instruction_set().region.classify_rects(query_.wide_outline, rects, 1);
    }

    /// Whether any that is not settled may reach into `rect`.
    [[nodiscard]] bool holds_objects(const Rect& rect) const {
        return query_.region.any_object_in(rect, [this](Ref leaf) {
            const RasterObject* const owner = query_.object_at(leaf);
            return owner && !owner->is_settled();
        });
    }

    void draw(const Tile& tile) {
        const bool is_probing = round_ == Round::probes || round_ == Round::ties;
        if (is_probing && query_.finds_few()) return;
        tree_.reset(tile);
        // A sample may be anywhere in a pixel, whose winner is likely to hide it.
        PixelMask mask = is_probing
                             ? PixelMask::amid_unsettled(tile, tree_)
                             : PixelMask::under_unsettled(tile, tree_, round_ == Round::samples ? pixel_radius : 0);
        if (mask.empty()) return;
        mask.keep_region(tile);
        pixels_.run(tile, tree_, mask);
        if (round_ == Round::ties || round_ == Round::samples)
            samples_.run(tile, tree_, pixels_, round_ == Round::ties);
    }

    RasterQuery& query_;
    Round round_ = Round::pixels;
    ScreenTree tree_;
    PixelPass pixels_;
    SamplePass samples_;
};

} // namespace

std::vector<Selected> select_visible(const RegionQuery& query, const SelectOptions& options) {
    RasterQuery raster(query, options);
    Tiler tiler(raster);
    // One sample settles a whole object, so the cheapest come first, in all tiles.
    if (!raster.lists) tiler.run(Round::probes);
    if (!options.pixels_only && raster.met_tie()) tiler.run(Round::ties);
    if (!raster.has_samples || !raster.lists) tiler.run(Round::pixels);
    if (raster.has_samples) tiler.run(Round::samples);
    return raster.take_selection();
}

} // namespace pickray::detail

#pragma once

#include "query/raster/screen_tree.hpp"

#include <unordered_map>

namespace pickray::detail {

/// Finds a mesh's caps on one clip plane as a renderer does: it draws the mesh alone, two-sided and cut by just that
/// plane, and sees where a back face is in front. That spares a ray at each pixel that float can settle.
class CapPass {
public:
    /// A pixel that may have a cap, if its ray enters what is kept through this plane.
    struct Found {
        std::uint16_t block;
        std::uint8_t pixel;
        bool is_sure;            ///< Otherwise it takes a ray.
        std::uint32_t primitive; ///< The back face, if it is sure.
    };

    CapPass(const RasterQuery& query, const Plane& plane);

    /// Whether all that decides on the caps of a placed object can be drawn.
    [[nodiscard]] static bool serves(const RegionQuery& region, const Object& object);

    /// Those of `pixels` that may have a cap of `object`. They last until the next run.
    std::span<const Found> run(const Tile& tile, const Object& object, std::span<const UndecidedPixels> pixels);

private:
    /// An object without its culling and style.
    struct Bare {
        explicit Bare(const Object& placed);

        Object object;
        RasterObject owner;
    };

    void draw_node(const Tile& tile, ScreenNode& node);
    void draw_setup(const Tile& tile, std::uint32_t number);

    Filter filter_;
    FilterStage stage_;
    RegionQuery region_;
    SelectOptions options_{.pixels_only = true};
    RasterQuery query_{region_, options_};
    std::unordered_map<ObjectId, Bare> objects_;
    ScreenTree tree_;
    std::unique_ptr<DepthBuffer> buffer_ = std::make_unique_for_overwrite<DepthBuffer>();
    std::vector<UndecidedPixels> undecided_;
    std::vector<Found> found_;
};

} // namespace pickray::detail

#pragma once

#include "query/raster/cap_pass.hpp"
#include "query/raster/pixel_mask.hpp"

namespace pickray::detail {

/// Finds what `pick` would at the pixel centres of one tile after another. Most are settled in float. The others get
/// the very test of a pick, against the one triangle in question.
class PixelPass {
public:
    /// Draws front to back into the pixels of `mask`, and marks what wins any.
    void run(const Tile& tile, ScreenTree& tree, const PixelMask& mask);

    /// The slot that won the pixel nearest a place, or `no_slot`.
    [[nodiscard]] std::uint32_t winner_near(float x, float y) const;

    [[nodiscard]] DepthBuffer& buffer() const { return *buffer_; }

private:
    /// A child in the scene's tree, until all that is nearer has been drawn.
    struct Waiting {
        ScreenNode* node;
        unsigned lane;
        float nearest;
        PixelRect rect;
    };

    /// Where along a pixel's ray a slot is hit. A cap's primitive differs from pixel to pixel.
    struct Crossing {
        double distance;
        std::uint32_t primitive;
    };

    struct KnownHit {
        double distance;
        std::uint32_t slot;
        std::uint32_t run;
    };

    void draw_scene();
    void enqueue(ScreenNode& node);
    void draw(const ScreenChild& child);
    void draw_caps(std::uint32_t slot);
    void draw_mesh_node(ScreenNode& node);
    void decide(std::size_t block, unsigned pixel, std::uint32_t slot);
    void enter(std::size_t block, unsigned pixel, std::uint32_t slot, const Crossing& crossing, const ShearedRay& ray,
               Vec2 cursor);
    [[nodiscard]] std::optional<Crossing> cross(std::uint32_t slot, const ShearedRay& ray, Vec2 cursor) const;
    [[nodiscard]] Rank rank_of(std::uint32_t slot, const Crossing& crossing) const;
    void mark_caps(std::size_t block);
    void mark_winners();

    const Tile* tile_ = nullptr;
    ScreenTree* tree_ = nullptr;
    std::unique_ptr<DepthBuffer> buffer_ = std::make_unique_for_overwrite<DepthBuffer>();
    std::vector<Waiting> heap_;
    std::vector<UndecidedPixels> undecided_;
    std::vector<KnownHit> known_; ///< For each pixel, so that a winner that many tie with is intersected once.
    std::vector<std::uint32_t> cap_primitives_;        ///< For each pixel that a cap has won.
    std::vector<std::unique_ptr<CapPass>> cap_passes_; ///< For each plane that may have caps.
    std::vector<std::uint8_t> won_;
    std::uint32_t runs_ = 0;
};

} // namespace pickray::detail

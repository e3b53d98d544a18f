#pragma once

#include "query/raster/pixel_pass.hpp"
#include "query/ray/occlusion.hpp"

namespace pickray::detail {

/// A place on a primitive, with all that it takes to tell in double whether a surface hides it.
struct ExactSample {
    ShearedRay ray;
    Vec2 cursor;
    double distance;
    PositionError error;
};

/// Up to eight places on the primitives of one leaf, each in the lane of its primitive.
struct LeafPlaces {
    static constexpr std::uint32_t no_corner = 3;

    Samples places;
    float nearest; ///< None is nearer.
    RasterLeaf leaf;
    std::uint32_t corner = no_corner; ///< The corner of its primitive that each is, if they are vertices.

    /// Whether a triangle of a setup is the primitive of `lane`, or shares the vertex that is tried.
    [[nodiscard]] bool is_on(const LeafSetup& setup, unsigned triangle, unsigned lane) const {
        if (setup.leaf.owner != leaf.owner || setup.kind == LeafSetup::Kind::cap) return false;
        if (corner == no_corner) return setup.id(triangle) == leaf.id(lane);
        const Geometry& geometry = leaf.object().bvh()->geometry();
        const Corners vertices = geometry.corners(setup.id(triangle));
        return std::find(vertices.begin(), vertices.end(), geometry.corners(leaf.id(lane))[corner]) != vertices.end();
    }
};

/// The same, and in double where that is needed.
struct LeafSamples : LeafPlaces {
    /// Makes `exact` of a lane when float cannot settle it. It makes nothing of a place that is not drawn in the
    /// region.
    std::function<void(unsigned lane, std::optional<ExactSample>& made)> make_exact;
    std::array<std::optional<ExactSample>, width> exact;
    unsigned made = 0;

    void start_from(const LeafPlaces& given) {
        LeafPlaces::operator=(given);
        made = 0;
    }

    /// Null if it turns out not to count.
    const ExactSample* exact_at(unsigned lane) {
        if ((made >> lane & 1) == 0) make_exact(lane, exact[lane]);
        made |= 1U << lane;
        return exact[lane] ? &*exact[lane] : nullptr;
    }
};

/// Finds which of a leaf's samples a tile's surfaces hide. They go through the tree together.
class SampleOcclusion {
public:
    /// `pixels`, if there are any, were drawn from `tree`.
    SampleOcclusion(const Tile& tile, ScreenTree& tree, const PixelPass* pixels);

    /// Gives those of `lanes` that nothing hides.
    unsigned unhidden(LeafSamples& samples, unsigned lanes) { return past_tree(samples, past_winners(samples, lanes)); }

    /// The two halves of that. The first tries only what has won the nearest pixels.
    unsigned past_winners(LeafSamples& samples, unsigned lanes);
    unsigned past_tree(LeafSamples& samples, unsigned lanes);

    /// For a sample that has been through `past_winners`.
    bool setup_hides(const LeafSetup& setup, LeafSamples& samples, unsigned lane);

    [[nodiscard]] ScreenTree& tree() const { return tree_; }

    /// Whether the pixels' slots still mean something. The tree is started afresh whenever it has grown large.
    [[nodiscard]] bool has_pixels() const { return pixels_ != nullptr; }

private:
    void start(LeafSamples& samples, unsigned lanes);
    void try_winners();
    void try_under(ScreenNode& node, unsigned lanes);
    void try_setup(const LeafSetup& setup, unsigned lanes);
    bool is_hidden_by(const LeafSetup& setup, unsigned triangle, unsigned lane);

    const Tile& tile_;
    ScreenTree& tree_;
    const PixelPass* pixels_;
    std::uint32_t most_opened_;

    LeafSamples* samples_ = nullptr;
    unsigned live_ = 0;
    double occluder_error_ = 0; ///< What `hiding_` allows for.
    HidingDepth hiding_{};
};

} // namespace pickray::detail

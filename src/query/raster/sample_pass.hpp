#pragma once

#include "query/raster/cover.hpp"

namespace pickray::detail {

/// Takes the primitives that no pixel has shown to `OwnSamples`, less those that a `Cover` hides.
class SamplePass {
public:
    /// `pixels` has just been drawn from `occluders`. With `only_tied`, it passes over the objects that have not tied.
    void run(const Tile& tile, ScreenTree& occluders, const PixelPass& pixels, bool only_tied);

private:
    struct Walk;

    ScreenTree candidates_; ///< Only the way to the leaf in hand.
    Cover cover_;
};

} // namespace pickray::detail

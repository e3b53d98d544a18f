#pragma once

#include "query/raster/sample_batch.hpp"

namespace pickray::detail {

/// Marks the primitives that show at samples of their own in one tile: centroids, points, the way of a line through
/// each pixel, and the centre of a shape.
class OwnSamples {
public:
    OwnSamples(const Tile& tile, SampleOcclusion& occlusion);
    OwnSamples(const OwnSamples&) = delete;
    OwnSamples& operator=(const OwnSamples&) = delete;

    /// For the primitives of a mesh's leaf that are not selected yet. Some may wait for `flush`, and the leaf's tree
    /// must last until then.
    /// `drawn`, if there is one, is the leaf's setup with its centroids.
    void sample_leaf(const LocalView& view, const RasterLeaf& leaf, bool uncut, const LeafSetup* drawn);
    void sample_shape(RasterObject& owner);
    void flush();

    /// How many leaves and shapes were tried and did not show.
    [[nodiscard]] std::size_t hidden_leaves() const { return hidden_leaves_; }

private:
    /// What became of some of a leaf's lanes.
    struct Outcome {
        unsigned tried = 0;
        unsigned shown = 0;
        unsigned waiting = 0; ///< In the batch.
    };

    /// These try those of `lanes` that float can place.
    Outcome project_and_sample(const LocalView& view, unsigned lanes, bool uncut);
    Outcome sample_in_float(const ScreenCentroids& centroids, const TriangleSetup& setup, unsigned lanes, bool uncut);
    [[nodiscard]] unsigned surely_drawn(const TriangleSetup& setup) const;
    bool line_shows(unsigned lane);
    bool shows_exact(unsigned lane, Vec2 cursor);

    RegionTest& region();
    std::optional<Vec2> make_centroid(unsigned lane, std::optional<ExactSample>& made);
    void make_place(unsigned lane, Vec3 weights, Vec2 cursor, std::optional<ExactSample>& made) const;

    const Tile& tile_;
    SampleOcclusion& occlusion_;
    RegionTest region_;
    LeafSamples samples_;
    SampleBatch batch_;
    std::size_t hidden_leaves_ = 0;
};

} // namespace pickray::detail

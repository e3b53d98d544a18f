#pragma once

#include "query/raster/sample_batch.hpp"

namespace pickray::detail {

/// Marks the primitives that show at samples of their own in one tile: centroids, points, the way of a line through
/// each pixel, and the centre of a shape. Vertices are tried as points, and edges as lines.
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
        unsigned hidden = 0;  ///< Behind something, rather than not drawn or not in the region.
    };

    /// By its vertices. Most come twice, from neighbouring leaves.
    struct ShownEdge {
        const RasterObject* owner = nullptr;
        std::uint32_t lower = 0;
        std::uint32_t upper = 0;

        friend bool operator==(const ShownEdge&, const ShownEdge&) = default;
    };
    static constexpr std::uint32_t remembered_edges = 1021;

    Outcome sample_primitives(const LocalView& view, bool uncut, const LeafSetup* drawn);
    Outcome sample_elements(const LocalView& view, bool uncut);
    bool sample_side(unsigned lane, std::uint32_t side, const Corners& vertices);

    /// Gives the lanes that float can place.
    unsigned project_and_set_up(const LocalView& view, ScreenTriangles& triangles, TriangleSetup& setup) const;
    Outcome sample_in_float(const ScreenCentroids& centroids, const TriangleSetup& setup, unsigned lanes, bool uncut);
    [[nodiscard]] unsigned surely_drawn(const TriangleSetup& setup) const;
    bool side_shows(unsigned lane, std::uint32_t side);
    bool shows_exact(unsigned lane, Vec2 cursor);

    RegionTest& region();
    std::optional<Vec2> make_own(unsigned lane, std::optional<ExactSample>& made);
    std::optional<Vec2> make_in_region(unsigned lane, Vec3 weights, std::optional<ExactSample>& made);
    void make_place(unsigned lane, Vec3 weights, Vec2 cursor, std::optional<ExactSample>& made) const;

    const Tile& tile_;
    SampleOcclusion& occlusion_;
    RegionTest region_;
    LeafSamples samples_;
    SampleBatch batch_;
    std::vector<ShownEdge> shown_edges_;
    std::size_t hidden_leaves_ = 0;
};

} // namespace pickray::detail

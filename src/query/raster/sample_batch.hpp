#pragma once

#include "query/raster/sample_occlusion.hpp"

namespace pickray::detail {

/// The samples of neighbouring leaves, which meet much the same boxes and triangles, and so share one walk of the tree.
class SampleBatch {
public:
    struct Leaf {
        LeafPlaces places;
        unsigned lanes;
    };

    SampleBatch(const Tile& tile, SampleOcclusion& occlusion) : tile_(tile), occlusion_(occlusion) {}

    /// Whether another leaf may not fit.
    [[nodiscard]] bool is_full() const { return size_ + width > BatchedSamples::capacity; }

    /// The leaf's tree must last until `clear`.
    void add(const LeafPlaces& places, unsigned lanes);

    /// Gives the leaves with the lanes that nothing hides. It overwrites `scratch`.
    std::span<const Leaf> unhidden(LeafSamples& scratch);

    void clear();

private:
    struct Source {
        std::uint8_t leaf;
        std::uint8_t lane;
    };

    void try_under(ScreenNode& node, SampleSet samples);
    void try_setup(const LeafSetup& setup, SampleSet samples);

    const Tile& tile_;
    SampleOcclusion& occlusion_;
    BatchedSamples samples_{};
    std::array<Source, BatchedSamples::capacity> sources_{};
    std::size_t size_ = 0;
    std::vector<Leaf> leaves_;

    SampleSet live_ = 0;
    LeafSamples* scratch_ = nullptr;
    const Leaf* in_scratch_ = nullptr;
};

} // namespace pickray::detail

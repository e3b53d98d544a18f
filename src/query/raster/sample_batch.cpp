#include "query/raster/sample_batch.hpp"

#include <cstring>
#include <utility>

namespace pickray::detail {
namespace {

/// The samples that have `lane`.
SampleSet set_with(const LanesOfBatch& sets, unsigned lane) {
    SampleSet samples = 0;
    for (std::size_t first = 0; first < sets.size(); first += width) {
        LanesBySample group = 0;
        std::memcpy(&group, &sets[first], sizeof group);
        if constexpr (std::endian::native != std::endian::little) {
            group = 0;
            for (std::size_t byte = 0; byte < width; ++byte) group |= LanesBySample{sets[first + byte]} << width * byte;
        }
        samples |= SampleSet{samples_with(group, lane)} << first;
    }
    return samples;
}

} // namespace

void SampleBatch::add(const LeafPlaces& places, unsigned lanes) {
    PICKRAY_ASSERT(!is_full() && lanes != 0);
    const Samples& added = places.places;
    for (unsigned left = lanes; left != 0; ++size_) {
        const unsigned lane = take_lane(left);
        samples_.x[size_] = added.x[lane];
        samples_.y[size_] = added.y[lane];
        samples_.limit[size_] = added.limit[lane];
        sources_[size_] = {static_cast<std::uint8_t>(leaves_.size()), static_cast<std::uint8_t>(lane)};
        live_ |= SampleSet{1} << size_;
    }
    samples_.xy_error = std::max(samples_.xy_error, added.xy_error);
    samples_.error_scale = std::max(samples_.error_scale, added.error_scale);
    leaves_.push_back({places, lanes});
}

std::span<const SampleBatch::Leaf> SampleBatch::unhidden(LeafSamples& scratch) {
    scratch_ = &scratch;
    in_scratch_ = nullptr;
    for (ScreenNode* const root : occlusion_.tree().roots()) {
        if (live_ != 0) try_under(*root, live_);
    }
    return leaves_;
}

void SampleBatch::clear() {
    leaves_.clear();
    size_ = 0;
    live_ = 0;
    samples_.xy_error = samples_.error_scale = 0;
}

void SampleBatch::try_under(ScreenNode& node, SampleSet samples) {
    if (tile_.query.region.cancellation.poll()) {
        live_ = 0;
        leaves_.clear();
        return;
    }
    LanesOfBatch found;
    const unsigned lanes = tile_.kernels().find_batch_boxes(node.boxes, samples_, samples, found);
    for (const unsigned lane : NearestFirst(node.boxes, lanes)) {
        const SampleSet under = set_with(found, lane);
        if ((under & live_) == 0) continue;
        const ScreenChild child = occlusion_.tree().surfaces_under(node, lane);
        if (child.node) try_under(*child.node, under & live_);
        for (std::uint32_t number = child.first_setup; number < child.end_setup; ++number)
            try_setup(occlusion_.tree().setup(number), under & live_);
    }
}

/// Most samples are under no triangle but their own. The others are judged with their own leaf's bounds.
void SampleBatch::try_setup(const LeafSetup& setup, SampleSet samples) {
    LanesOfBatch found;
    for (SampleSet left = tile_.kernels().find_batch_triangles(setup.triangles, samples_, samples, found); left != 0;) {
        const unsigned sample = take_sample(left);
        const Source source = sources_[sample];
        Leaf& leaf = leaves_[source.leaf];
        unsigned triangles = found[sample];
        const unsigned first = take_lane(triangles);
        if (triangles == 0 && leaf.places.is_on(setup, first, source.lane)) continue;
        if (std::exchange(in_scratch_, &leaf) != &leaf) scratch_->start_from(leaf.places);
        if (!occlusion_.setup_hides(setup, *scratch_, source.lane)) continue;
        live_ ^= SampleSet{1} << sample;
        leaf.lanes ^= 1U << source.lane;
    }
}

} // namespace pickray::detail

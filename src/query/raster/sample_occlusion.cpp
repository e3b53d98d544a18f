#include "query/raster/sample_occlusion.hpp"

namespace pickray::detail {
namespace {

/// About twenty megabytes of nodes and setups.
constexpr std::uint32_t opened_budget = 1U << 15;

std::uint32_t opened_in(const ScreenTree& tree) { return tree.mark().nodes + tree.mark().setups; }

/// The lanes that any sample has.
unsigned lanes_in(LanesBySample sets) {
    for (const int shift : {32, 16, 8}) sets |= sets >> shift;
    return static_cast<unsigned>(sets & 0xFF);
}

} // namespace

SampleOcclusion::SampleOcclusion(const Tile& tile, ScreenTree& tree, const PixelPass* pixels)
    : tile_(tile), tree_(tree), pixels_(pixels), most_opened_(opened_budget + 2 * opened_in(tree)) {}

unsigned SampleOcclusion::past_winners(LeafSamples& samples, unsigned lanes) {
    if (opened_in(tree_) > most_opened_) {
        tree_.reset(tile_);
        pixels_ = nullptr;
    }
    const float excess = std::max(samples.places.xy_error / (least_error_share * tile_.grid.xy_error), 1.0F);
    samples.places.error_scale = excess * excess;
    if (const Object& object = samples.leaf.object(); object.is_styled) {
        // From where they are to where they rank. Each is on its own ray, so a width moves none.
        const DrawStyle& style = object.style;
        samples.nearest = tile_.query.depth_scale.least_ranked(samples.nearest, {style.overlay, style.depth_bias});
        if (style.overlay != 0 || style.depth_bias < 0)
            samples.places.limit.fill(style.overlay > 0 ? -depth_limit : depth_limit);
    }
    start(samples, lanes);
    if (pixels_) try_winners();
    return live_;
}

unsigned SampleOcclusion::past_tree(LeafSamples& samples, unsigned lanes) {
    start(samples, lanes);
    for (ScreenNode* const root : tree_.roots()) {
        if (live_ != 0) try_under(*root, live_);
    }
    return live_;
}

bool SampleOcclusion::setup_hides(const LeafSetup& setup, LeafSamples& samples, unsigned lane) {
    start(samples, 1U << lane);
    try_setup(setup, live_);
    return live_ == 0;
}

void SampleOcclusion::start(LeafSamples& samples, unsigned lanes) {
    samples_ = &samples;
    live_ = lanes;
    occluder_error_ = -1;
}

/// What hides a place has mostly won the nearest pixel, or is in a leaf with what has.
void SampleOcclusion::try_winners() {
    std::uint32_t last = no_slot;
    for (unsigned lanes = live_; (lanes &= live_) != 0;) {
        const unsigned lane = take_lane(lanes);
        const std::uint32_t slot = pixels_->winner_near(samples_->places.x[lane], samples_->places.y[lane]);
        if (slot == no_slot || slot / width == last) continue;
        last = slot / width;
        const LeafSetup& setup = tree_.setup(last);
        if (setup.triangles.farthest[slot % width] < samples_->places.limit[lane] ||
            setup.leaf.owner != samples_->leaf.owner || setup.kind != LeafSetup::Kind::surfaces)
            try_setup(setup, live_);
    }
}

void SampleOcclusion::try_under(ScreenNode& node, unsigned lanes) {
    if (tile_.query.region.cancellation.poll()) live_ = 0;
    const LanesBySample found = tile_.kernels().find_boxes(node.boxes, samples_->places, lanes);
    for (const unsigned lane : NearestFirst(node.boxes, lanes_in(found))) {
        const unsigned under = samples_with(found, lane);
        if ((under & live_) == 0) continue;
        const ScreenChild child = tree_.surfaces_under(node, lane);
        if (child.node) try_under(*child.node, under & live_);
        for (std::uint32_t number = child.first_setup; number < child.end_setup; ++number)
            try_setup(tree_.setup(number), under & live_);
    }
}

void SampleOcclusion::try_setup(const LeafSetup& setup, unsigned lanes) {
    const double error = setup.leaf.position_error;
    if (error > occluder_error_ || 4 * error < occluder_error_) {
        occluder_error_ = 1.5 * error;
        hiding_ = tile_.hiding_depth(samples_->nearest, samples_->leaf.position_error + occluder_error_);
    }
    LanesBySample undecided = 0;
    live_ &= ~tile_.kernels().find_occluders(setup.triangles, samples_->places, lanes, hiding_, undecided);
    for (; undecided != 0; undecided &= undecided - 1) {
        const auto bit = static_cast<unsigned>(std::countr_zero(undecided));
        const unsigned lane = bit / width;
        if ((live_ >> lane & 1) && is_hidden_by(setup, bit % width, lane)) live_ ^= 1U << lane;
    }
}

bool SampleOcclusion::is_hidden_by(const LeafSetup& setup, unsigned triangle, unsigned lane) {
    if (samples_->is_on(setup, triangle, lane)) return false;
    const ExactSample* const sample = samples_->exact_at(lane);
    if (!sample || tile_.query.region.cancellation.poll()) return true;
    const FilterStage& filter = tile_.query.region.filter;
    const Ray& ray = sample->ray.ray;
    double bias = tile_.query.options.bias;
    if (samples_->corner != LeafPlaces::no_corner && setup.leaf.owner == samples_->leaf.owner)
        bias += own_stroke_bias(filter, setup.leaf.object(), ray.origin + ray.direction * sample->distance);
    bool hidden = false;
    setup.raycast(triangle, sample->ray, sample->cursor, filter, [&](const Hit& hit) {
        hidden = hidden || hides(setup.leaf.object(), hit, ray.direction, sample->distance, sample->error, bias);
    });
    return hidden;
}

} // namespace pickray::detail

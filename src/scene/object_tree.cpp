#include "scene/object_tree.hpp"

#include <cmath>

namespace pickray::detail {
namespace {

/// Zero below `least`, and one more for each factor of two to the power `bits`, up to `most`.
int size_class(double value, double least, int bits, int most) {
    return value < least ? 0 : std::min(1 + (std::ilogb(value) - std::ilogb(least)) / bits, most);
}

} // namespace

double turning_radius(const Shape& shape, const Affine& transform) {
    const Affine about_origin = shape.to_world({transform.rows, {}});
    double squared = 0;
    for (std::size_t i = 0; i < 8; ++i) {
        const Vec3 corner = about_origin.point(corner_of(shape.traits.bounds, i));
        squared = std::max(squared, dot(corner, corner));
    }
    // The excess covers the rounding of a turn, and the object's share of `RaySpace::margin`.
    const double terms = about_origin.max_scale() * shape.traits.extent + max_norm(about_origin.offset);
    return std::sqrt(squared) + 4 * RaySpace::relative_margin * terms;
}

Footprint Footprint::of(const Shape& shape, const Affine& transform, const DrawStyle& style, const Box& unstyled) {
    Footprint footprint{.box = unstyled};
    if (style == DrawStyle{}) return footprint;
    footprint.overlay = style.overlay;
    footprint.bias = style.depth_bias;
    footprint.half_width = half_width_of(shape, style);
    if (follows_camera(style)) {
        const double radius = shape.traits.primitive_count == 0 ? 0 : turning_radius(shape, transform);
        const double margin = RaySpace::relative_margin * max_norm(transform.offset);
        footprint.box = expanded({transform.offset, transform.offset}, margin + (style.pixel_sized ? 0 : radius));
        footprint.pixel_reach = style.pixel_sized ? radius : 0;
    }
    const int overlay = size_class(std::abs(static_cast<double>(style.overlay)), 1, 1, 4);
    footprint.kind = {.overlay = style.overlay < 0 ? -overlay : overlay,
                      .bias = size_class(style.depth_bias, 0x1p-12, 6, 5),
                      .reach = size_class(footprint.pixel_reach + footprint.half_width, 2, 1, 12),
                      .is_styled = true,
                      .follows_camera = follows_camera(style),
                      .is_wide = footprint.half_width > 0};
    return footprint;
}

void ObjectTree::reserve(std::uint32_t slots) {
    if (kind_.is_styled) slots_.reserve(slots_.taken() + 1);
    boxes_.reserve(kind_.is_styled ? slots_.size() + 1 : slots, size_ + 1);
}

std::uint32_t ObjectTree::insert(std::uint32_t slot, const Footprint& footprint) {
    std::uint32_t item = slot;
    if (kind_.is_styled) {
        item = slots_.take();
        slots_[item] = slot;
    }
    include(footprint);
    boxes_.insert(item, footprint.box);
    ++size_;
    return item;
}

void ObjectTree::erase(std::uint32_t item) {
    boxes_.erase(item);
    if (kind_.is_styled) slots_.give_back(item);
    --size_;
}

void ObjectTree::include(const Footprint& footprint) {
    PICKRAY_ASSERT(footprint.kind == kind_);
    top_overlay_ = std::max(top_overlay_, footprint.overlay);
    most_bias_ = std::max(most_bias_, footprint.bias);
    pixel_reach_ = std::max(pixel_reach_, footprint.pixel_reach);
    half_width_ = std::max(half_width_, footprint.half_width);
}

} // namespace pickray::detail

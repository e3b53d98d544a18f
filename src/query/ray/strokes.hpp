#pragma once

#include "bvh/volume.hpp"
#include "query/ray/collector.hpp"

#include <optional>

// Points and lines with a width. The near, far and clip planes cut the centre line, and what is left is widened on the
// screen, with round ends.
namespace pickray::detail {

/// One placed object whose `half_width` is above zero, under one cursor.
class StrokeTest {
public:
    StrokeTest(const FilterStage& filter, const Object& object, Vec2 cursor);

    /// The primitive's place nearest the cursor, if its disc or stroke covers the cursor. The clip planes keep it.
    [[nodiscard]] std::optional<Hit> hit(const Primitive& primitive) const;

    /// It holds the centres of all that cover the cursor.
    [[nodiscard]] ConvexVolume volume() const;

    /// A function of world space that is never above the distance of a hit, at its position, and hardly below it.
    [[nodiscard]] Plane distance_floor() const;

private:
    const FilterStage& filter_;
    const Object& object_;
    Vec2 cursor_;
    double radius_;
    Projection screen_; ///< From world space to offsets from the cursor.
};

/// Offers the hits of the object's primitives that cover the cursor, roughly nearest first. False if the collector
/// ended it.
bool cast_strokes(const FilterStage& filter, const Object& object, Vec2 cursor, DepthCollector& collector);

} // namespace pickray::detail

#pragma once

#include "query/nearby/shadows.hpp"
#include "query/nearby/vicinity.hpp"
#include "scene/object.hpp"

namespace pickray::detail {

/// Takes the primitives that may be near a cursor, roughly nearest first. Some may come twice.
class NearSink {
public:
    virtual void take(const Object& object, const Primitive& primitive) = 0;

    /// In cursor units. Nothing farther is wanted. It may shrink with each primitive taken.
    [[nodiscard]] virtual double reach() const = 0;

    /// Whether only corners count, so that a primitive whose corners are all farther is not wanted.
    [[nodiscard]] virtual bool wants_corners() const = 0;

protected:
    ~NearSink() = default;
};

/// Searches a mesh object's trees. What is clipped, or in one of `shadows`, may be left out.
void walk_near(const Vicinity& vicinity, const Object& object, std::span<const Shadows::Shadow> shadows,
               NearSink& sink);

/// The same over the buffers that its forest would have scanned instead.
void scan_near(const Vicinity& vicinity, const Object& object, const Geometry& buffers, NearSink& sink);

} // namespace pickray::detail

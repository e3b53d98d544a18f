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

protected:
    ~NearSink() = default;
};

/// Searches a mesh object. What is clipped, or in one of `shadows`, may be left out.
void probe_near(const Vicinity& vicinity, const Object& object, std::span<const Shadows::Shadow> shadows,
                NearSink& sink);

} // namespace pickray::detail

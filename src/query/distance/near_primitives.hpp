#pragma once

#include "bvh/traversal.hpp"
#include "query/distance/object_distance.hpp"

namespace pickray::detail {

template <class Take> class CallbackSink final : public PrimitiveSink {
public:
    explicit CallbackSink(const Take& callback) : callback_(callback) {}
    bool take(const Primitive& primitive) override { return callback_(primitive); }

private:
    const Take& callback_;
};

/// Gives the sink the primitives of a mesh that may have something left within `radius` of the point, roughly nearest
/// first. The sink may lower `radius` meanwhile. False if it ended the walk.
bool offer_near_primitives(const ObjectDistance& from, const double& radius, Demand demand, PrimitiveSink& sink);

/// The part of a mesh that the clip planes keep.
ConvexVolume kept_volume(const ObjectDistance& from);

} // namespace pickray::detail

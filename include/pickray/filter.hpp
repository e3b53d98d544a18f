#pragma once

#include <pickray/hit.hpp>
#include <pickray/object.hpp>
#include <pickray/shapes.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace pickray {

/// What a query sees. But for occluders, what the filter rejects is not there: it is not found, and it hides nothing.
///
/// Callbacks run on the querying thread, in no set order and perhaps more than once for the same thing.
/// They may query the scene but not change it.
struct Filter {
    std::uint64_t layers = ~std::uint64_t{0};
    /// In world space; a x + b y + c z + d >= 0 is kept. A plane that is not finite keeps nothing.
    std::vector<Plane> clip_planes{};
    std::function<bool(ObjectId object, std::uint64_t user_data)> accept_object{};
    /// A region that sees through things offers each primitive as a hit at its centroid.
    std::function<bool(const Hit& hit)> accept_hit{};
    /// Asked now and then by `select`, `overlap` and the explanations, which can be long. Once it returns true, the
    /// first two give nothing and an explanation gives `ErrorCode::cancelled`.
    std::function<bool()> should_cancel{};
    /// An object on one of these layers that `layers` or `accept_object` leaves out is never given, but still hides
    /// things: a list of hits ends at it. Regions that see through things ignore it.
    std::uint64_t occluder_layers = 0;
    /// Where a clip plane cuts a solid, the cut is a surface of that object, which faces the removed side. A place on
    /// the plane is inside if the object's next surface behind it is a back face, whatever the culling, alpha and far
    /// plane.
    bool caps = false;
};

} // namespace pickray

#pragma once

#include <pickray/hit.hpp>
#include <pickray/object.hpp>
#include <pickray/shapes.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace pickray {

/// What a query sees. What the filter rejects is not there: it is not found, and it hides nothing.
///
/// Callbacks run on the querying thread, in no set order and perhaps more than once for the same thing.
/// They may query the scene but not change it.
struct Filter {
    std::uint64_t layers = ~std::uint64_t{0};
    /// In world space; a x + b y + c z + d >= 0 is kept. A plane that is not finite keeps nothing.
    std::vector<Plane> clip_planes;
    std::function<bool(ObjectId object, std::uint64_t user_data)> accept_object;
    /// A region that sees through things offers each primitive as a hit at its centroid.
    std::function<bool(const Hit& hit)> accept_hit;
    /// Asked now and then by `select` and the explanations, which can be long. Once it returns true, `select` gives
    /// nothing and an explanation gives `ErrorCode::cancelled`.
    std::function<bool()> should_cancel{};
};

} // namespace pickray

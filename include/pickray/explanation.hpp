#pragma once

#include <pickray/export.hpp>
#include <pickray/hit.hpp>

#include <optional>
#include <string>

namespace pickray {

/// Why an object was or was not picked. Later versions may add reasons.
enum class Reason {
    picked,
    hidden,
    wrong_layer,
    object_rejected, ///< By the filter's `accept_object`.
    outside_viewport,
    before_near_plane,
    past_far_plane,
    clipped,
    back_face,  ///< Under `Cull::back`.
    front_face, ///< Under `Cull::front`.
    cut_out,
    hit_rejected, ///< By the filter's `accept_hit`.
    occluded,     ///< With a radius, also where it is only outranked.
    needs_radius, ///< The object is lines or points without a width, which a plain pick never hits.
    missed,
    bad_tolerance, ///< The radius or the bias is negative or not finite, so that nothing is hit.
    under_overlay, ///< Something of a higher overlay is drawn over it.
    depth_biased,  ///< It is the nearer, but a depth bias puts something else in front.
    blocked,       ///< An occluder is in front, which the filter leaves out and so is not picked either.
    capped,        ///< Another object's cap is in front.
};

/// The enumerator's name, such as "wrong_layer".
[[nodiscard]] PICKRAY_API const char* to_string(Reason reason);

struct Explanation {
    Reason reason = Reason::missed;
    std::string message;         ///< A sentence for a person; its wording may change.
    std::optional<Hit> hit;      ///< The place on the object that the reason is about, if there is one.
    std::optional<Hit> occluder; ///< What is in front, or was picked instead.
    std::optional<double> alpha; ///< For `cut_out`.
    /// For `missed` and `needs_radius`: how far the object is from the cursor, if any of it is in view.
    std::optional<double> pixel_distance;
};

} // namespace pickray

#pragma once

#include "c/call.hpp"

// The arguments that calls in several files take.
namespace pickray::c {

Strided strided_in(Call& call, const pickray_strided& buffer, std::string_view name);
Strided strided_in(Call& call, const pickray_strided* buffer, std::string_view name);

Hit hit_in(Call& call, const pickray_hit& hit);

Filter filter_in(Call& call, const pickray_filter* given);
SnapOptions snap_options_in(Call& call, const pickray_snap_options* given);

/// `prepare` of a mesh or a scene, which is null if the call has failed.
template <class Prepared> void prepare_for(Call& call, const Prepared* prepared, double budget, double* fraction) {
    PrepareOptions options;
    if (budget != std::numeric_limits<double>::infinity())
        options.budget = std::chrono::duration<double>(call.length(budget, "budget"));
    if (!call) return;
    const Progress progress = prepared->prepare(options);
    if (fraction) *fraction = progress.fraction;
}

} // namespace pickray::c

#pragma once

#include <pickray/io/part.hpp>

#include <cstddef>
#include <vector>

namespace pickray::io::detail {

struct Influence {
    double joint = 0;
    double weight = 0;
};

inline constexpr const char* dropped_influences_warning =
    "some vertices follow more than eight joints; the eight strongest are kept";

/// Gives a vertex of `part`, whose positions are complete, the eight strongest of `influences`, with weights that sum
/// to one. Returns false if there were more. A negative weight of under a hundredth of the others counts as none.
/// Reorders `influences`, and throws a Refusal for one that makes no sense.
bool bind_vertex(Part& part, std::size_t vertex, std::vector<Influence>& influences);

} // namespace pickray::io::detail

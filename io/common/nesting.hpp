#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// Things that hold copies of each other, as components, blocks and instanced nodes do.
namespace pickray::io::detail {

struct Nest {
    struct Inner {
        std::uint32_t nest = 0;
        double copies = 1;
    };

    double weight = 1; ///< Of itself alone, in any unit.
    std::vector<Inner> inner{};
};

struct Unfolded {
    std::optional<std::uint32_t> cycle; ///< A nest that holds itself. If there is one, the rest means nothing.
    std::uint64_t depth = 0;
    std::uint64_t weight = 0; ///< At most 2^50.
};

/// What `root` comes to with every copy made. It takes linear time and no call stack.
Unfolded unfold(std::span<const Nest> nests, std::uint32_t root);

} // namespace pickray::io::detail

#include "common/nesting.hpp"

#include <algorithm>

namespace pickray::io::detail {

Unfolded unfold(std::span<const Nest> nests, std::uint32_t root) {
    constexpr double heaviest = 0x1p50;
    struct Total {
        bool open = false;
        std::uint64_t depth = 0; ///< Zero until it is reached.
        double weight = 0;
        std::size_t next = 0;
    };
    std::vector<Total> totals(nests.size());
    std::vector<std::uint32_t> path;
    const auto enter = [&](std::uint32_t nest) {
        totals[nest] = {true, 1, std::min(nests[nest].weight, heaviest)};
        path.push_back(nest);
    };
    for (enter(root); !path.empty();) {
        Total& outer = totals[path.back()];
        const std::vector<Nest::Inner>& list = nests[path.back()].inner;
        if (outer.next == list.size()) {
            outer.open = false;
            path.pop_back();
            continue;
        }
        const auto [nest, copies] = list[outer.next];
        if (totals[nest].open) return {nest};
        if (totals[nest].depth == 0) {
            enter(nest);
            continue;
        }
        outer.depth = std::max(outer.depth, totals[nest].depth + 1);
        outer.weight = std::min(outer.weight + copies * totals[nest].weight, heaviest);
        ++outer.next;
    }
    return {std::nullopt, totals[root].depth, static_cast<std::uint64_t>(totals[root].weight)};
}

} // namespace pickray::io::detail

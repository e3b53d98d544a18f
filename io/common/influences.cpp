#include "common/influences.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::io::detail {

bool bind_vertex(Part& part, std::size_t vertex, std::vector<Influence>& influences) {
    // Exporters that take the last weight as one minus the others leave their rounding errors below zero. Those of
    // weights that were once bytes come to nearly a hundredth.
    double positive = 0;
    for (const Influence& each : influences) positive += std::max(each.weight, 0.0);
    const double slip = std::max(positive / 100, 1e-5);
    std::erase_if(influences, [slip](const Influence& each) { return each.weight <= 0 && each.weight > -slip; });
    for (const Influence& each : influences) {
        if (!std::isfinite(each.weight) || each.weight < 0) {
            malformed("vertex ", vertex, " has a skin weight that is negative or not finite (", each.weight, ")");
        }
        if (!(each.joint >= 0 && each.joint <= 0xFFFF)) {
            malformed("joint ", each.joint, " of vertex ", vertex, " is out of range");
        }
    }
    const bool all_fit = influences.size() <= 8;
    if (!all_fit) {
        std::stable_sort(influences.begin(), influences.end(),
                         [](const Influence& a, const Influence& b) { return a.weight > b.weight; });
        influences.resize(8);
    }

    part.joints.resize(part.positions.size());
    part.weights.resize(part.positions.size());
    if (influences.size() > 4) {
        part.extra_joints.resize(part.positions.size());
        part.extra_weights.resize(part.positions.size());
    }
    double sum = 0;
    for (const Influence& each : influences) sum += each.weight;
    for (std::size_t i = 0; i < influences.size(); ++i) {
        (i < 4 ? part.joints : part.extra_joints)[vertex][i % 4] = static_cast<std::uint16_t>(influences[i].joint);
        (i < 4 ? part.weights : part.extra_weights)[vertex][i % 4] = static_cast<float>(influences[i].weight / sum);
    }
    return all_fit;
}

} // namespace pickray::io::detail

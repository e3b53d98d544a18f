#include "bvh/dynamic_tree.hpp"

#include <gtest/gtest.h>

#include <random>

namespace pickray::detail {
namespace {

std::uint32_t levels(const DynamicTree& tree) { return tree.node(tree.root()).height + 1; }

TEST(DynamicTree, StaysValidThroughRandomChanges) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> spread(-1, 1);
    const auto any = [&] { return Vec3{spread(random), spread(random), spread(random)}; };
    DynamicTree tree;
    std::vector<std::optional<Vec3>> centers(700);
    for (int change = 0; change < 20000; ++change) {
        const auto item = static_cast<std::uint32_t>(random() % centers.size());
        std::optional<Vec3>& center = centers[item];
        // The last quarter empties the tree again.
        const bool shrinking = change > 15000;
        if (center && (shrinking || random() % 4 == 0)) {
            tree.erase(item);
            center.reset();
        } else if (center) {
            center = random() % 2 == 0 ? *center + any() : any() * 40;
            tree.move(item, expanded({*center, *center}, 1 + spread(random)));
        } else if (!shrinking) {
            center = any() * 40;
            tree.insert(item, expanded({*center, *center}, 1));
        }
        if (change % 97 != 0) continue;
        ASSERT_TRUE(tree.is_valid()) << "after change " << change;
    }
    EXPECT_EQ(levels(tree), 1U);
}

TEST(DynamicTree, SortedAndCoincidentBoxesKeepItShallow) {
    for (const double step : {0.0, 3.0}) {
        DynamicTree tree;
        for (std::uint32_t item = 0; item < 6561; ++item)
            tree.insert(item, {{step * item, 0, 0}, {step * item + 1, 1, 1}});
        EXPECT_TRUE(tree.is_valid());
        EXPECT_LE(levels(tree), 8U) << "three children to a node hold 6561 in eight levels";
    }
}

} // namespace
} // namespace pickray::detail

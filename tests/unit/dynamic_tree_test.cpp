#include "bvh/dynamic_tree.hpp"

#include <gtest/gtest.h>

#include <random>

namespace pickray::detail {
namespace {

unsigned levels(const DynamicTree& tree) { return tree.node(tree.root()).height(); }

void insert(DynamicTree& tree, std::uint32_t item, const Box& box) {
    tree.reserve(item + 1);
    tree.insert(item, box);
}

Box cube_at(Vec3 center, double half_size) { return expanded({center, center}, half_size); }

/// The sum of the areas of the nodes under `ref`, which is what an average ray pays for.
double total_area(const DynamicTree& tree, Ref ref) {
    if (ref & leaf_bit) return 0;
    const DynamicTree::Node& node = tree.node(ref);
    const Vec3 size = node.bounds().size();
    double sum = size.x * size.y + size.y * size.z + size.z * size.x;
    for (std::uint32_t lane = 0; lane < node.count; ++lane) sum += total_area(tree, node.children[lane]);
    return sum;
}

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
            tree.reserve(0);
            tree.move(item, expanded({*center, *center}, 1 + spread(random)));
        } else if (!shrinking) {
            center = any() * 40;
            insert(tree, item, expanded({*center, *center}, 1));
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
            insert(tree, item, {{step * item, 0, 0}, {step * item + 1, 1, 1}});
        EXPECT_TRUE(tree.is_valid());
        EXPECT_LE(levels(tree), 8U) << "three children to a node hold 6561 in eight levels";
    }
}

// Each box parts from the rest one digit later, which makes the radix tree a chain.
void check_nested_boxes(bool in_bulk) {
    DynamicTree tree;
    if (in_bulk) tree.begin_bulk(0);
    std::uint32_t count = 0;
    const Vec3 focus{1, 1, 1};
    for (std::uint32_t power = 0; power < 15; ++power) insert(tree, (1U << power) + (1U << 15), {focus, focus});
    for (int level = 45; level > -300; --level) {
        const double step = std::ldexp(1.0, -level);
        for (std::size_t corner = 0; corner < 8; ++corner) {
            for (const double size : {0.0, step})
                insert(tree, count++, cube_at(focus + corner_of(cube_at({}, step), corner), size));
        }
    }
    if (in_bulk) tree.end_bulk();
    EXPECT_TRUE(tree.is_valid());
    EXPECT_GT(levels(tree), max_depth - 4) << "the limit was never approached";
    while (count > 0) tree.erase(--count);
    EXPECT_TRUE(tree.is_valid());
}

TEST(DynamicTree, NestedBoxesStayWithinTheDepthOfAWalk) {
    check_nested_boxes(false);
    check_nested_boxes(true);
}

TEST(DynamicTree, ABulkInsertionGivesAsGoodATreeThatTakesChanges) {
    std::mt19937 random(10);
    std::uniform_real_distribution<double> spread(-100, 100);
    const auto any = [&] { return cube_at({spread(random), spread(random), spread(random)}, 1); };
    for (const std::uint32_t count : {0U, 1U, 2U, 9U, 70U, 3000U}) {
        DynamicTree bulk;
        DynamicTree single;
        const auto insert_both = [&](std::uint32_t first, std::uint32_t end) {
            for (std::uint32_t item = first; item < end; ++item) {
                const Box box = item % 5 == 0 ? cube_at({}, 1) : any();
                insert(bulk, item, box);
                insert(single, item, box);
            }
        };
        insert_both(0, count / 3);
        bulk.begin_bulk(count);
        insert_both(count / 3, count);
        bulk.end_bulk();
        ASSERT_TRUE(bulk.is_valid()) << count;
        EXPECT_LE(levels(bulk), levels(single));
        if (count > 0) {
            EXPECT_LE(total_area(bulk, bulk.root()), 1.1 * total_area(single, single.root()));
        }

        insert_both(count, 2 * count);
        for (std::uint32_t item = 0; item < count; ++item) bulk.move(item, any());
        ASSERT_TRUE(bulk.is_valid()) << count;
        for (std::uint32_t item = 0; item < 2 * count; ++item) bulk.erase(item);
        EXPECT_EQ(bulk.node(bulk.root()).count, 0U);
    }
}

TEST(DynamicTree, MovesWithoutSpareNodesKeepItRight) {
    DynamicTree tree;
    constexpr std::uint32_t count = 4000;
    for (std::uint32_t item = 0; item < count; ++item) insert(tree, item, cube_at({}, 1));
    // Nine close together need more nodes than were set aside.
    const auto place = [](std::uint32_t item) {
        return Vec3{(item - item % 9) * 512, std::ldexp(1.0, static_cast<int>(item % 9)), 0};
    };
    const std::size_t before = tree.memory_usage();
    for (std::uint32_t item = 0; item < count; ++item) tree.move(item, cube_at(place(item), 0.01));
    EXPECT_EQ(tree.memory_usage(), before);
    EXPECT_TRUE(tree.is_valid());
    EXPECT_TRUE(contains(tree.node(tree.root()).bounds(), cube_at(place(count - 1), 0.01)));
}

TEST(DynamicTree, ManySmallMovesDoNotSwellIt) {
    std::mt19937 random(9);
    std::uniform_real_distribution<double> spread(-1, 1);
    const auto any = [&] { return Vec3{spread(random), spread(random), spread(random)}; };
    constexpr std::uint32_t count = 1000;
    constexpr int steps = 100;
    DynamicTree worn;
    DynamicTree fresh;
    std::vector<std::array<Vec3, 2>> paths;
    for (std::uint32_t item = 0; item < count; ++item) {
        paths.push_back({any() * 40, any() * 40});
        insert(worn, item, cube_at(paths[item][0], 1));
        insert(fresh, item, cube_at(paths[item][1], 1));
    }
    for (int step = 1; step <= steps; ++step) {
        for (std::uint32_t item = 0; item < count; ++item) {
            const auto [from, to] = paths[item];
            worn.reserve(count);
            worn.move(item, cube_at(from + (to - from) * step / steps, 1));
        }
    }
    EXPECT_TRUE(worn.is_valid());
    EXPECT_LT(total_area(worn, worn.root()), 1.25 * total_area(fresh, fresh.root()));
}

TEST(DynamicTree, NeitherHistoryNorAHugeBoxSwellsIt) {
    std::mt19937 random(8);
    std::uniform_real_distribution<double> spread(-100, 100);
    const auto any = [&] { return cube_at({spread(random), spread(random), spread(random)}, 1); };
    constexpr std::uint32_t count = 3000;
    DynamicTree worn;
    DynamicTree fresh;
    for (std::uint32_t item = 0; item < count; ++item) insert(worn, item, cube_at({}, 1));
    for (std::uint32_t change = 0; change < 8 * count; ++change) {
        const Box box = any();
        worn.reserve(count);
        worn.move(change % count, box);
        if (change >= 7 * count) insert(fresh, change % count, box);
    }
    const double area = total_area(fresh, fresh.root());
    EXPECT_LT(total_area(worn, worn.root()), 1.25 * area);

    // It belongs near the root, and not among the small boxes, where it would swell a node on every level.
    insert(fresh, count, cube_at({}, 1e4));
    EXPECT_LT(total_area(fresh, fresh.root()), area + 2.5 * 3 * 2e4 * 2e4);
}

} // namespace
} // namespace pickray::detail

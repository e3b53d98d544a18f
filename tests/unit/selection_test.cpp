#include "unit/support.hpp"

#include <pickray/selection.hpp>

#include <set>

namespace pickray::unit {
namespace {

using enum SelectMode;
using Items = std::vector<Selected>;

/// Such as "1 2:0:5" for all of object 1, and primitives 0 and 5 of object 2. Other lists have a letter.
std::string told(std::span<const Selected> items) {
    std::string text;
    for (const Selected& item : items) {
        text.append(text.empty() ? "" : " ").append(std::to_string(item.object.value));
        for (const std::uint32_t primitive : item.primitives) text.append(":").append(std::to_string(primitive));
        for (const std::uint32_t vertex : item.vertices) text.append(":v").append(std::to_string(vertex));
        for (const auto& [a, b] : item.edges) text.append(":e").append(std::to_string(a)).append(std::to_string(b));
        for (const std::uint32_t face : item.faces) text.append(":f").append(std::to_string(face));
    }
    return text;
}

std::string told(const SelectionChange& change) { return "+" + told(change.added) + " -" + told(change.removed); }

TEST(Selection, EachModeReportsOnlyWhatChanged) {
    SelectionSet set;
    EXPECT_EQ(told(set.apply(replace, Items{{{3}}, {{1}}, {{3}}})), "+1 3 -");
    EXPECT_EQ(told(set.apply(add, Items{{{1}}, {{2}}})), "+2 -");
    EXPECT_EQ(told(set.apply(subtract, Items{{{3}}, {{4}}})), "+ -3");
    EXPECT_EQ(told(set.apply(toggle, Items{{{2}}, {{5}}, {{5}}})), "+5 -2");
    EXPECT_EQ(told(set.apply(replace, ObjectId{5})), "+ -1");
    EXPECT_TRUE(set.apply(replace, set.items()).empty());
    EXPECT_TRUE(set.objects() == std::vector{ObjectId{5}});
    EXPECT_EQ(told(set.clear()), "+ -5");
    EXPECT_TRUE(set.empty());
}

TEST(Selection, IdOfNothingClearsOnlyWhenItReplaces) {
    SelectionSet set;
    set.apply(add, ObjectId{1});
    for (const SelectMode mode : {add, subtract, toggle}) EXPECT_TRUE(set.apply(mode, ObjectId{}).empty());
    EXPECT_EQ(told(set.apply(replace, ObjectId{})), "+ -1");
}

TEST(Selection, ObjectGoesWithItsLastPrimitive) {
    SelectionSet set;
    EXPECT_EQ(told(set.apply(add, {ObjectId{1}, 0, {7, 2, 7}})), "+1:2:7 -");
    EXPECT_TRUE(set.contains({1}) && set.contains({1}, 7));
    EXPECT_FALSE(set.contains({1}, 3) || set.contains({2}) || set.contains({2}, 7));
    EXPECT_EQ(told(set.apply(toggle, {ObjectId{1}, 0, {2, 3}})), "+1:3 -1:2");
    EXPECT_EQ(told(set.apply(subtract, {ObjectId{1}, 0, {3, 7, 9}})), "+ -1:3:7");
    EXPECT_EQ(set.size(), 0U);
}

TEST(Selection, ObjectIsHeldWholeOrByPrimitives) {
    SelectionSet set;
    const Selected faces{{1}, 0, {4, 5}};
    set.apply(add, faces);
    EXPECT_EQ(told(set.apply(add, ObjectId{1})), "+1 -1:4:5");
    EXPECT_TRUE(set.apply(subtract, faces).empty());
    EXPECT_EQ(told(set.apply(toggle, faces)), "+1:4:5 -1");
    EXPECT_EQ(told(set.apply(toggle, ObjectId{1})), "+ -1:4:5");
    EXPECT_EQ(told(set.apply(add, Items{faces, {{1}}, faces})), "+1 -");
}

TEST(Selection, ModesApplyToEachList) {
    SelectionSet set;
    EXPECT_EQ(told(set.apply(add, {.object = {1}, .vertices = {4, 2}, .edges = {{3, 1}, {1, 3}}})), "+1:v2:v4:e13 -");
    EXPECT_FALSE(set.contains({1}, 2));
    EXPECT_EQ(told(set.apply(toggle, {.object = {1}, .vertices = {2}, .faces = {2}})), "+1:f2 -1:v2");
    EXPECT_EQ(told(set.apply(subtract, {.object = {1}, .primitives = {4}, .edges = {{1, 3}}})), "+ -1:e13");
    EXPECT_EQ(told(set.apply(replace, {.object = {1}, .faces = {2, 5}})), "+1:f5 -1:v4");
    EXPECT_EQ(told(set.apply(add, ObjectId{1})), "+1 -1:f2:f5");
    EXPECT_EQ(told(set.apply(add, {.object = {1}, .vertices = {0}})), "+1:v0 -1");
    EXPECT_EQ(told(set.apply(subtract, {.object = {1}, .vertices = {0}})), "+ -1:v0");
    EXPECT_TRUE(set.empty());
}

TEST(Selection, TakesAListOfIds) {
    SelectionSet set;
    EXPECT_EQ(told(set.apply(add, std::vector<ObjectId>{{3}, {}, {1}, {3}})), "+1 3 -");
    EXPECT_EQ(told(set.apply(toggle, std::vector<ObjectId>{{2}, {3}})), "+2 -3");
    EXPECT_EQ(told(set.apply(subtract, set.objects())), "+ -1 2");
}

TEST(Selection, KeepsUserDataWhenOnlyAnIdIsGiven) {
    SelectionSet set;
    set.apply(add, Selected{{1}, 42, {}});
    set.apply(replace, ObjectId{1});
    EXPECT_EQ(set.apply(subtract, ObjectId{1}).removed.at(0).user_data, 42U);
}

TEST(Selection, ACopyKeepsItsItemsWhenTheOriginalChanges) {
    SelectionSet set;
    set.apply(add, Items{{{2}}, {{1}}});
    const std::span<const Selected> listed = set.items();
    const SelectionSet copy = set;
    SelectionSet moved = std::move(set);
    EXPECT_EQ(moved.items().data(), listed.data());
    moved.apply(subtract, moved.items());
    EXPECT_TRUE(moved.items().empty());
    moved = copy;
    EXPECT_EQ(told(moved.items()), told(Items{{{1}}, {{2}}}));
}

Items random_items(Dice& dice, bool whole_too) {
    Items items(dice.below(5));
    for (Selected& item : items) {
        item.object.value = 1 + dice.below(4);
        for (std::uint32_t count = dice.below(4) + (whole_too ? 0 : 1); count > 0; --count) {
            const std::uint32_t number = dice.below(4);
            switch (dice.below(4)) {
            case 0: item.primitives.push_back(number); break;
            case 1: item.vertices.push_back(number); break;
            case 2: item.edges.push_back({number, 4}); break;
            default: item.faces.push_back(number);
            }
        }
    }
    return items;
}

TEST(Selection, ListsFollowTheAlgebraOfSets) {
    using Pairs = std::set<std::pair<std::uint64_t, std::uint32_t>>;
    const auto pairs_of = [](std::span<const Selected> items) {
        Pairs pairs;
        for (const Selected& item : items) {
            for (const std::uint32_t primitive : item.primitives) pairs.emplace(item.object.value, primitive);
            for (const std::uint32_t vertex : item.vertices) pairs.emplace(item.object.value, 10 + vertex);
            for (const auto& edge : item.edges) pairs.emplace(item.object.value, 20 + edge[0]);
            for (const std::uint32_t face : item.faces) pairs.emplace(item.object.value, 30 + face);
        }
        return pairs;
    };
    Dice dice(9);
    SelectionSet set;
    Pairs expected;
    for (int step = 0; step < 2000; ++step) {
        const auto mode = static_cast<SelectMode>(dice.below(4));
        const Items items = random_items(dice, false);
        if (mode == replace) expected.clear();
        for (const auto& pair : pairs_of(items)) {
            const bool was_held = expected.erase(pair) != 0;
            if (mode != subtract && !(mode == toggle && was_held)) expected.insert(pair);
        }
        set.apply(mode, items);
        ASSERT_TRUE(pairs_of(set.items()) == expected) << step;
    }
}

TEST(Selection, AnyChangeCanBeUndoneFromItsReport) {
    Dice dice(10);
    SelectionSet set;
    for (int step = 0; step < 2000; ++step) {
        const std::string before = told(set.items());
        const auto mode = static_cast<SelectMode>(dice.below(4));
        const SelectionChange change = set.apply(mode, random_items(dice, true));
        ASSERT_EQ(change.empty(), told(set.items()) == before) << step;
        SelectionSet undone = set;
        undone.apply(subtract, change.added);
        undone.apply(add, change.removed);
        ASSERT_EQ(told(undone.items()), before) << step;
    }
}

} // namespace
} // namespace pickray::unit

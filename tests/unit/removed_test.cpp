#include <pickray/pointer.hpp>
#include <pickray/scene.hpp>
#include <pickray/selection.hpp>

#include <gtest/gtest.h>

namespace pickray::unit {
namespace {

TEST(Pointer, RemovedObjectCancelsItsDragThoughAnotherTakesItsPlace) {
    Scene scene;
    const ObjectId ball = *scene.add(Sphere{{}, 1});
    const std::optional<Hit> hit = scene.raycast({{0, 0, 5}, {0, 0, -1}});
    PointerTracker tracker;
    tracker.press(PointerButton::left, {{0, 0}, 0, hit});
    tracker.move({{50, 0}, 0, hit});
    EXPECT_TRUE(tracker.drop_removed(scene).empty());

    ASSERT_TRUE(scene.remove(ball));
    ASSERT_TRUE(scene.add(Sphere{{}, 1}));
    const std::vector<PointerEvent> events = tracker.drop_removed(scene);
    ASSERT_EQ(events.size(), 2U);
    EXPECT_TRUE(events[0].kind == PointerEventKind::cancel && events[0].object == ball);
    EXPECT_TRUE(events[1].kind == PointerEventKind::leave && events[1].object == ball);
    EXPECT_FALSE(tracker.dragging(PointerButton::left));
}

TEST(Selection, DropsRemovedObjectsButNotHiddenOnes) {
    Scene scene;
    const ObjectId hidden = *scene.add(Sphere{{}, 1}, {.visible = false});
    const ObjectId removed = *scene.add(Sphere{{}, 2});
    SelectionSet set;
    set.apply(SelectMode::add, hidden);
    set.apply(SelectMode::add, {removed, 42, {0}});
    EXPECT_TRUE(set.drop_removed(scene).empty());

    ASSERT_TRUE(scene.remove(removed));
    const SelectionChange change = set.drop_removed(scene);
    ASSERT_EQ(change.removed.size(), 1U);
    EXPECT_EQ(change.removed[0].user_data, 42U);
    EXPECT_EQ(change.removed[0].primitives.size(), 1U);
    EXPECT_TRUE(set.objects() == std::vector{hidden});
}

} // namespace
} // namespace pickray::unit

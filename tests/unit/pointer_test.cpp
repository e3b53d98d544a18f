#include "unit/support.hpp"

#include <pickray/pointer.hpp>

#include <map>

namespace pickray::unit {
namespace {

using Events = std::vector<PointerEvent>;
constexpr PointerButton left = PointerButton::left;
constexpr PointerButton right = PointerButton::right;

Hit hit_on(std::uint64_t object, double distance = 0) {
    return {.object = {object}, .user_data = object * 10, .distance = distance};
}

/// The cursor at (x, 0), over an object, or over nothing for 0.
PointerInput at(double x, std::uint64_t object, double time = 0, std::uint64_t pointer = 0) {
    return {{x, 0}, time, object != 0 ? std::optional(hit_on(object)) : std::nullopt, false, pointer};
}

PointerInput on_ui(double x, std::uint64_t object_behind) {
    PointerInput input = at(x, object_behind);
    input.over_ui = true;
    return input;
}

/// Each event's kind and object.
std::string told(const Events& events) {
    std::string text;
    for (const PointerEvent& event : events) {
        if (!text.empty()) text += ", ";
        text.append(to_string(event.kind)).append(" ").append(std::to_string(event.object.value));
    }
    return text;
}

bool double_clicks(PointerTracker& tracker, const PointerInput& input, PointerButton button = left) {
    tracker.press(button, input);
    return tracker.release(button, input).back().kind == PointerEventKind::double_click;
}

TEST(Pointer, LeavesBeforeItEnters) {
    PointerTracker tracker;
    EXPECT_EQ(told(tracker.move(at(0, 1))), "enter 1");
    EXPECT_EQ(told(tracker.move(at(5, 1))), "");
    const Events events = tracker.move(at(5, 2));
    ASSERT_EQ(told(events), "leave 1, enter 2");
    EXPECT_EQ(events[0].user_data, 10U);
    EXPECT_EQ(tracker.hovered().value().object.value, 2U);
    EXPECT_EQ(told(tracker.move(on_ui(6, 2))), "leave 2");
    EXPECT_FALSE(tracker.hovered());
}

TEST(Pointer, ClickGoesToWhatWasPressedEvenIfThatIsEmptySpace) {
    PointerTracker tracker;
    EXPECT_EQ(told(tracker.press(left, at(0, 1))), "enter 1, press 1");
    EXPECT_TRUE(tracker.pressed(left));
    EXPECT_EQ(told(tracker.release(left, at(4, 2))), "leave 1, enter 2, release 1, click 1");
    EXPECT_FALSE(tracker.pressed(left));
    EXPECT_EQ(told(tracker.press(left, at(50, 0))), "leave 2, press 0");
    EXPECT_EQ(told(tracker.release(left, at(50, 0))), "release 0, click 0");
}

TEST(Pointer, DoubleClickNeedsTheSameSpotObjectAndButtonInTime) {
    const auto after_a_click = [](const PointerInput& second, PointerButton button = left) {
        PointerTracker tracker;
        EXPECT_FALSE(double_clicks(tracker, at(0, 1, 10)));
        return double_clicks(tracker, second, button);
    };
    EXPECT_TRUE(after_a_click(at(4, 1, 10.5)));
    EXPECT_FALSE(after_a_click(at(0, 1, 10.6)));
    EXPECT_FALSE(after_a_click(at(0, 1, 9.9)));
    EXPECT_FALSE(after_a_click(at(5, 1, 10.1)));
    EXPECT_FALSE(after_a_click(at(0, 2, 10.1)));
    EXPECT_FALSE(after_a_click(at(0, 1, 10.1), right));
}

TEST(Pointer, ThirdClickStartsANewPairAndAPressOnTheUiBreaksOne) {
    PointerTracker tracker;
    for (const bool expected : {false, true, false, true, false}) EXPECT_EQ(double_clicks(tracker, at(0, 1)), expected);
    tracker.press(left, on_ui(0, 1));
    EXPECT_FALSE(double_clicks(tracker, at(0, 1)));
}

TEST(Pointer, TapsWithNewPointerNumbersMakeADoubleClick) {
    PointerTracker tracker;
    EXPECT_FALSE(double_clicks(tracker, at(0, 1, 0, 71)));
    EXPECT_EQ(told(tracker.cancel(71)), "leave 1");
    EXPECT_TRUE(double_clicks(tracker, at(1, 1, 0.2, 72)));
}

TEST(Pointer, DragNeverEndsAsAClickAndItsDeltasAddUp) {
    PointerTracker tracker;
    tracker.press(left, at(100, 1));
    EXPECT_EQ(told(tracker.move(at(103, 1))), "");
    EXPECT_FALSE(tracker.dragging(left));
    const Events first = tracker.move(at(110, 2));
    ASSERT_EQ(told(first), "leave 1, enter 2, drag_start 1, drag 1");
    EXPECT_EQ(first[3].delta.x, 10);
    EXPECT_EQ(first[3].press_cursor.x, 100);
    EXPECT_EQ(first[3].press_hit.value().object.value, 1U);
    EXPECT_EQ(first[3].hit.value().object.value, 2U);
    EXPECT_TRUE(tracker.dragging(left));
    EXPECT_EQ(told(tracker.move(at(110, 2))), "");
    const Events last = tracker.release(left, at(100, 2));
    ASSERT_EQ(told(last), "drag 1, release 1, drag_end 1");
    EXPECT_EQ(last[0].delta.x, -10);
}

TEST(Pointer, ReleaseFarFromThePressIsADragWithoutAnyMove) {
    PointerTracker tracker;
    tracker.press(left, at(0, 1));
    EXPECT_EQ(told(tracker.release(left, at(30, 1))), "drag_start 1, drag 1, release 1, drag_end 1");
}

TEST(Pointer, PressThatTheUiTookNeverReachesTheScene) {
    PointerTracker tracker;
    EXPECT_EQ(told(tracker.press(left, on_ui(0, 1))), "");
    EXPECT_EQ(told(tracker.move(at(50, 1))), "enter 1");
    EXPECT_EQ(told(tracker.release(left, at(50, 1))), "");
}

TEST(Pointer, DragGoesOnOverTheUi) {
    PointerTracker tracker;
    tracker.press(left, at(0, 1));
    EXPECT_EQ(told(tracker.move(on_ui(50, 1))), "leave 1, drag_start 1, drag 1");
    EXPECT_EQ(told(tracker.release(left, on_ui(50, 1))), "release 1, drag_end 1");
}

TEST(Pointer, LostFocusCancelsAndTheLateReleaseIsIgnored) {
    PointerTracker tracker;
    tracker.press(left, at(0, 1));
    tracker.press(right, at(0, 2, 0, 7));
    EXPECT_EQ(told(tracker.cancel()), "cancel 1, leave 1, cancel 2, leave 2");
    EXPECT_EQ(told(tracker.cancel()), "");
    EXPECT_EQ(told(tracker.release(left, at(0, 0))), "");
}

TEST(Pointer, SecondPressCancelsOneWhoseReleaseWasLost) {
    PointerTracker tracker;
    tracker.press(left, at(0, 1));
    EXPECT_EQ(told(tracker.press(left, at(90, 2))), "cancel 1, leave 1, enter 2, press 2");
}

TEST(Pointer, DroppedObjectCancelsOnlyItsOwnPresses) {
    PointerTracker tracker;
    tracker.press(right, at(0, 0));
    tracker.press(left, at(0, 1));
    EXPECT_EQ(told(tracker.drop({})), "");
    EXPECT_EQ(told(tracker.drop({1})), "cancel 1, leave 1");
    EXPECT_EQ(told(tracker.release(left, at(0, 0))), "");
    EXPECT_EQ(told(tracker.release(right, at(0, 0))), "release 0, click 0");
}

TEST(Pointer, CursorThatIsNotFiniteNeitherDragsNorPresses) {
    PointerTracker tracker;
    tracker.press(left, at(0, 1));
    EXPECT_EQ(told(tracker.move(at(not_a_number, 1))), "leave 1");
    EXPECT_EQ(told(tracker.press(right, at(endless, 1))), "");
    EXPECT_FALSE(tracker.dragging(left));
}

TEST(Pointer, OptionsCountAndBadOnesAreNamed) {
    PointerTracker tracker = *PointerTracker::create({20, 2});
    EXPECT_FALSE(double_clicks(tracker, at(0, 1, 0)));
    EXPECT_TRUE(double_clicks(tracker, at(20, 1, 2)));
    EXPECT_TRUE(is_refused(PointerTracker::create({-1}), ErrorCode::invalid_argument, "click_radius"));
    EXPECT_TRUE(is_refused(ClickCycle::create({4, not_a_number}), ErrorCode::not_finite, "double_click_time"));
}

/// Follows events as a listener would, and fails on one that cannot come next.
struct Listener {
    enum class Phase { up, down, dragging, released, dropped, clicked };
    std::map<std::pair<std::uint64_t, PointerButton>, Phase> phases;
    std::map<std::uint64_t, ObjectId> entered;
    std::map<PointerEventKind, int> counts;

    void hear(const PointerEvent& event) {
        using enum Phase;
        using Kind = PointerEventKind;
        ++counts[event.kind];
        Phase& phase = phases[{event.pointer, event.button}];
        const auto go = [&](bool allowed, Phase next) {
            EXPECT_TRUE(allowed) << to_string(event.kind);
            phase = next;
        };
        switch (event.kind) {
        case Kind::enter: return go(!std::exchange(entered[event.pointer], event.object), phase);
        case Kind::leave: return go(std::exchange(entered[event.pointer], {}) == event.object, phase);
        case Kind::press: return go(phase == up || phase == clicked, down);
        case Kind::release: return go(phase == down || phase == dragging, phase == down ? released : dropped);
        case Kind::click: return go(phase == released, clicked);
        case Kind::double_click: return go(phase == clicked, up);
        case Kind::drag_start: return go(phase == down, dragging);
        case Kind::drag: return go(phase == dragging, dragging);
        case Kind::drag_end: return go(phase == dropped, up);
        case Kind::cancel: return go(phase == down || phase == dragging, up);
        }
    }
};

Events random_call(PointerTracker& tracker, Dice& dice) {
    PointerInput input{{dice.below(7), 0}, 0, std::nullopt, dice.below(8) == 0, dice.below(3)};
    if (dice.coin()) input.hit = hit_on(1 + dice.below(2));
    const PointerButton button = dice.coin() ? left : right;
    const std::uint32_t choice = dice.below(40);
    if (choice == 0) return tracker.cancel();
    if (choice == 1) return tracker.cancel(input.pointer);
    if (choice == 2) return tracker.drop({dice.below(3)});
    if (choice < 12) return tracker.move(input);
    return choice < 24 ? tracker.press(button, input) : tracker.release(button, input);
}

TEST(Pointer, AnyInputGivesWellFormedEventsForEachPointerAndButton) {
    Dice dice(7);
    PointerTracker tracker;
    Listener listener;
    for (int step = 0; step < 20000 && !HasFailure(); ++step) {
        for (const PointerEvent& event : random_call(tracker, dice)) listener.hear(event);
    }
    for (const PointerEvent& event : tracker.cancel()) listener.hear(event);

    using enum PointerEventKind;
    auto& counts = listener.counts;
    EXPECT_EQ(counts.size(), 10U);
    EXPECT_EQ(counts[enter], counts[leave]);
    EXPECT_EQ(counts[press], counts[click] + counts[drag_end] + counts[cancel]);
}

TEST(ClickCycle, StepsThroughEachObjectOnceAndWraps) {
    const std::vector<Hit> hits{hit_on(5, 1), hit_on(2, 2), hit_on(5, 3), hit_on(9, 4), hit_on(2, 5)};
    ClickCycle cycle;
    for (const double distance : {1, 2, 4, 1, 2}) EXPECT_EQ(cycle.next({10, 10}, hits).value().distance, distance);
}

TEST(ClickCycle, StartsAfreshWhenTheCursorOrTheObjectsChange) {
    const std::vector<Hit> three{hit_on(1), hit_on(2), hit_on(3)};
    const std::vector<Hit> reordered{hit_on(1), hit_on(3), hit_on(2)};
    ClickCycle cycle;
    const auto next = [&](double x, const std::vector<Hit>& hits) {
        return cycle.next({x, 0}, hits).value_or(Hit{}).object.value;
    };
    EXPECT_EQ(next(0, three), 1U);
    EXPECT_EQ(next(3, three), 2U);
    EXPECT_EQ(next(6, three), 1U) << "small steps add up";
    EXPECT_EQ(next(6, reordered), 1U);
    EXPECT_EQ(next(6, {}), 0U);
    EXPECT_EQ(next(6, {}), 0U);
    EXPECT_EQ(next(6, reordered), 1U);
    cycle.reset();
    EXPECT_EQ(next(6, reordered), 1U);
    EXPECT_EQ(next(6, reordered), 3U);
}

TEST(Pointer, SecondFingerMakesAGestureUntilAllHaveLifted) {
    PointerTracker tracker = *PointerTracker::create({.gestures = true});
    EXPECT_EQ(told(tracker.press(left, at(0, 1, 0, 7))), "enter 1, press 1");
    EXPECT_FALSE(tracker.gesturing());
    EXPECT_EQ(told(tracker.press(left, at(50, 2, 0, 8))), "cancel 1, enter 2");
    EXPECT_TRUE(tracker.gesturing());
    EXPECT_EQ(told(tracker.move(at(90, 2, 0, 8))), "");
    EXPECT_EQ(told(tracker.release(left, at(0, 1, 0, 7))), "");
    EXPECT_EQ(told(tracker.press(left, at(0, 0, 0, 9))), "");
    EXPECT_EQ(told(tracker.release(left, at(0, 0, 0, 9))), "");
    EXPECT_TRUE(tracker.gesturing());
    EXPECT_EQ(told(tracker.cancel(8)), "leave 2");
    EXPECT_FALSE(tracker.gesturing());
    EXPECT_EQ(told(tracker.press(left, at(0, 1, 0, 7))), "press 1");
    EXPECT_EQ(told(tracker.release(left, at(0, 1, 0, 7))), "release 1, click 1");
}

TEST(Pointer, SecondButtonOrAFingerOnTheInterfaceIsNoGesture) {
    PointerTracker tracker = *PointerTracker::create({.gestures = true});
    tracker.press(left, at(0, 1, 0, 7));
    EXPECT_EQ(told(tracker.press(right, at(0, 1, 0, 7))), "press 1");
    EXPECT_EQ(told(tracker.press(left, on_ui(50, 0))), "");
    EXPECT_FALSE(tracker.gesturing());
    EXPECT_TRUE(tracker.pressed(left, 7));
}

TEST(ClickCycle, TellsWhichOfHowMany) {
    const std::vector<Hit> hits{hit_on(4), hit_on(4), hit_on(9), hit_on(2)};
    ClickCycle cycle;
    for (const std::size_t position : {1U, 2U, 3U, 1U}) {
        cycle.next({}, hits);
        EXPECT_EQ(cycle.position(), position);
        EXPECT_EQ(cycle.count(), 3U);
    }
    cycle.reset();
    EXPECT_EQ(cycle.position() + cycle.count(), 0U);
    cycle.next({}, {});
    EXPECT_EQ(cycle.position() + cycle.count(), 0U);
}

} // namespace
} // namespace pickray::unit

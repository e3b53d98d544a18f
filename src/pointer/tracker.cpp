#include <pickray/pointer.hpp>

#include "math/numbers.hpp"
#include "pointer/options.hpp"

#include <algorithm>

namespace pickray {
namespace {

using Events = std::vector<PointerEvent>;
using Kind = PointerEventKind;

ObjectId object_of(const std::optional<Hit>& hit) { return hit ? hit->object : ObjectId{}; }

bool is_scenes(const PointerInput& press) { return !press.over_ui && detail::is_finite(press.cursor); }

} // namespace

/// Changes one pointer's state, and appends the events that tell of it.
class PointerTracker::Step {
public:
    Step(PointerTracker& tracker, std::uint64_t id, Events& events)
        : tracker_(tracker), id_(id), pointer_(tracker.pointers_[id]), events_(events) {}

    void move(const PointerInput& input) {
        const Vec2 before = pointer_.cursor;
        const bool placed = detail::is_finite(input.cursor);
        if (placed) pointer_.cursor = input.cursor;
        hover(placed && !input.over_ui ? input.hit : std::nullopt);
        if (pointer_.cursor == before) return;

        for (auto& [button, held] : pointer_.held) {
            const bool starting = !held.dragging;
            if (starting && detail::same_spot(pointer_.cursor, held.cursor, tracker_.options_)) continue;
            held.dragging = true;
            if (starting) emit(Kind::drag_start, held);
            emit(Kind::drag, held).delta = pointer_.cursor - (starting ? held.cursor : before);
        }
    }

    void press(PointerButton button, const PointerInput& input) {
        // Whoever takes it, a press comes between the last click and any later one.
        const std::optional<Press> last = std::exchange(tracker_.last_click_, std::nullopt);
        if (!is_scenes(input)) return;
        Press& held = pointer_.held[button] = {button, input.cursor, input.time, input.hit};
        held.second = last && repeats(held, *last);
        emit(Kind::press, held);
    }

    void release(PointerButton button) {
        pointer_.in_gesture.erase(button);
        const auto node = pointer_.held.extract(button);
        if (!node) return;
        const Press& held = node.mapped();
        emit(Kind::release, held);
        emit(held.dragging ? Kind::drag_end : Kind::click, held);
        if (held.dragging) return;
        if (held.second) {
            emit(Kind::double_click, held);
        } else {
            tracker_.last_click_ = held;
        }
    }

    template <class Predicate> void cancel_if(Predicate chosen) {
        std::erase_if(pointer_.held, [&](const auto& entry) {
            if (!chosen(entry.second)) return false;
            emit(Kind::cancel, entry.second);
            return true;
        });
    }

    /// Gives up the presses, but remembers that their buttons are down.
    void join_gesture() {
        for (const auto& [button, held] : pointer_.held) pointer_.in_gesture.insert(button);
        cancel_if([](const Press&) { return true; });
    }

    void hover(const std::optional<Hit>& hit) {
        const std::optional<Hit> before = std::exchange(pointer_.hit, hit);
        if (object_of(before) == object_of(hit)) return;
        if (object_of(before)) emit(Kind::leave, before);
        if (object_of(hit)) emit(Kind::enter, hit);
    }

private:
    [[nodiscard]] bool repeats(const Press& now, const Press& last) const {
        const double wait = now.time - last.time;
        return now.button == last.button && object_of(now.hit) == object_of(last.hit) && wait >= 0 &&
               wait <= tracker_.options_.double_click_time &&
               detail::same_spot(now.cursor, last.cursor, tracker_.options_);
    }

    PointerEvent& emit(Kind kind, const std::optional<Hit>& target) {
        events_.push_back(
            {kind, id_, object_of(target), target ? target->user_data : 0, pointer_.cursor, pointer_.hit});
        return events_.back();
    }

    PointerEvent& emit(Kind kind, const Press& held) {
        PointerEvent& event = emit(kind, held.hit);
        event.button = held.button;
        event.press_cursor = held.cursor;
        event.press_hit = held.hit;
        return event;
    }

    PointerTracker& tracker_;
    std::uint64_t id_;
    Pointer& pointer_;
    Events& events_;
};

const char* to_string(PointerEventKind kind) {
    switch (kind) {
    case Kind::enter: return "enter";
    case Kind::leave: return "leave";
    case Kind::press: return "press";
    case Kind::release: return "release";
    case Kind::click: return "click";
    case Kind::double_click: return "double_click";
    case Kind::drag_start: return "drag_start";
    case Kind::drag: return "drag";
    case Kind::drag_end: return "drag_end";
    case Kind::cancel: return "cancel";
    }
    return "unknown";
}

Result<PointerTracker> PointerTracker::create(const PointerOptions& options) {
    if (Result<> valid = detail::check_options(options); !valid) return valid.error();
    PointerTracker tracker;
    tracker.options_ = options;
    return tracker;
}

Events PointerTracker::move(const PointerInput& input) {
    Events events;
    Step(*this, input.pointer, events).move(input);
    return events;
}

Events PointerTracker::press(PointerButton button, const PointerInput& input) {
    Events events;
    Step step(*this, input.pointer, events);
    step.cancel_if([button](const Press& held) { return held.button == button; });
    std::set<PointerButton>& in_gesture = pointers_[input.pointer].in_gesture;
    in_gesture.erase(button);

    const auto another_is_down = [&input](const auto& entry) {
        return entry.first != input.pointer && !entry.second.held.empty();
    };
    if (options_.gestures && is_scenes(input) &&
        (gesturing() || std::any_of(pointers_.begin(), pointers_.end(), another_is_down))) {
        in_gesture.insert(button);
        for (const auto& [id, pointer] : pointers_) Step(*this, id, events).join_gesture();
        last_click_.reset();
    }
    step.move(input);
    if (!in_gesture.contains(button)) step.press(button, input);
    return events;
}

Events PointerTracker::release(PointerButton button, const PointerInput& input) {
    Events events;
    Step step(*this, input.pointer, events);
    step.move(input);
    step.release(button);
    return events;
}

Events PointerTracker::cancel() {
    Events events;
    while (!pointers_.empty()) {
        const Events more = cancel(pointers_.begin()->first);
        events.insert(events.end(), more.begin(), more.end());
    }
    last_click_.reset();
    return events;
}

Events PointerTracker::cancel(std::uint64_t pointer) {
    Events events;
    Step step(*this, pointer, events);
    step.cancel_if([](const Press&) { return true; });
    step.hover(std::nullopt);
    pointers_.erase(pointer);
    return events;
}

Events PointerTracker::drop(ObjectId object) {
    Events events;
    if (!object) return events;
    for (const auto& [id, pointer] : pointers_) {
        Step step(*this, id, events);
        step.cancel_if([object](const Press& held) { return object_of(held.hit) == object; });
        if (object_of(pointer.hit) == object) step.hover(std::nullopt);
    }
    return events;
}

std::optional<Hit> PointerTracker::hovered(std::uint64_t pointer) const {
    const auto found = pointers_.find(pointer);
    return found == pointers_.end() ? std::nullopt : found->second.hit;
}

bool PointerTracker::pressed(PointerButton button, std::uint64_t pointer) const {
    const auto found = pointers_.find(pointer);
    return found != pointers_.end() && found->second.held.contains(button);
}

bool PointerTracker::dragging(PointerButton button, std::uint64_t pointer) const {
    return pressed(button, pointer) && pointers_.at(pointer).held.at(button).dragging;
}

bool PointerTracker::gesturing() const {
    return std::any_of(pointers_.begin(), pointers_.end(),
                       [](const auto& entry) { return !entry.second.in_gesture.empty(); });
}

} // namespace pickray

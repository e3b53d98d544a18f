#pragma once

#include <pickray/export.hpp>
#include <pickray/hit.hpp>
#include <pickray/object.hpp>
#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

namespace pickray {

class Scene;

/// A touch or a pen's tip is `left`.
enum class PointerButton { left, right, middle, back, forward };

/// Where a pointer is, and what is under it.
struct PointerInput {
    Vec2 cursor{};             ///< If it is not finite, the pointer stays where it was, over nothing, and cannot press.
    double time = 0;           ///< In seconds, on any steady clock. Only presses use it, to find double clicks.
    std::optional<Hit> hit{};  ///< From any pick; nothing for empty space.
    bool over_ui = false;      ///< The user interface has the pointer, so `hit` is ignored and a press is not ours.
    std::uint64_t pointer = 0; ///< Any number that tells this mouse, finger or pen from the others.
};

/// Every `press` ends in exactly one of `click`, `drag_end` and `cancel`.
enum class PointerEventKind {
    enter,
    leave,
    press,
    release,
    click,
    double_click, ///< After the second `click`.
    drag_start,
    drag,
    drag_end,
    cancel,
};

/// The enumerator's name, such as "drag_start".
[[nodiscard]] PICKRAY_API const char* to_string(PointerEventKind kind);

struct PointerEvent {
    PointerEventKind kind = PointerEventKind::enter;
    std::uint64_t pointer = 0;
    /// The object entered or left, or else the one that was pressed: none for a press on empty space.
    ObjectId object;
    std::uint64_t user_data = 0; ///< Of `object`.
    Vec2 cursor;                 ///< Now.
    std::optional<Hit> hit;      ///< Under the cursor now.

    // The rest have no meaning for `enter` and `leave`.

    PointerButton button = PointerButton::left;
    Vec2 press_cursor;
    std::optional<Hit> press_hit;
    Vec2 delta; ///< For `drag`: the motion since the last one, or for the first since the press.
};

struct PointerOptions {
    /// How far the cursor may stray and still be at the same spot, in cursor units. Past it a press becomes a drag.
    double click_radius = 4;
    double double_click_time = 0.5; ///< The longest time from press to press, in seconds.
    /// A press while another pointer is down begins a gesture: every press is cancelled, and there is no other until
    /// all of those pointers have lifted.
    bool gestures = false;
};

/// Turns input and hits into events. It reads no clock and calls nothing back.
///
/// Each call returns its events in this order: `cancel`; `leave`, `enter`; `drag_start` and `drag` for each held
/// button; then `press`, or `release` followed by `drag_end` or by `click` and perhaps `double_click`.
class PICKRAY_API PointerTracker {
public:
    PointerTracker() = default;
    /// Refuses an option that is negative or not a number.
    static Result<PointerTracker> create(const PointerOptions& options);

    /// Call it too when the scene or the camera changes under a pointer at rest.
    std::vector<PointerEvent> move(const PointerInput& input);
    /// Moves, then presses. If the button was still held, its release was lost, and that press is cancelled.
    std::vector<PointerEvent> press(PointerButton button, const PointerInput& input);
    /// Moves, then releases, unless the press was the user interface's or has been cancelled.
    std::vector<PointerEvent> release(PointerButton button, const PointerInput& input);

    /// For lost focus or the Escape key: cancels every press, and every pointer leaves what it is over.
    std::vector<PointerEvent> cancel();
    /// The same for one pointer, which is then forgotten: for a finger that has lifted, or a mouse that has left.
    std::vector<PointerEvent> cancel(std::uint64_t pointer);
    /// Cancels the presses on `object`, and pointers over it leave it.
    std::vector<PointerEvent> drop(ObjectId object);
    /// `drop` for each object that `scene` no longer holds.
    std::vector<PointerEvent> drop_removed(const Scene& scene);

    /// What the pointer is over.
    [[nodiscard]] std::optional<Hit> hovered(std::uint64_t pointer = 0) const;
    /// Whether a press that began in the scene is still held, as a drag or not.
    [[nodiscard]] bool pressed(PointerButton button, std::uint64_t pointer = 0) const;
    [[nodiscard]] bool dragging(PointerButton button, std::uint64_t pointer = 0) const;
    /// Whether a pointer of a gesture is still down. Never without `PointerOptions::gestures`.
    [[nodiscard]] bool gesturing() const;

private:
    struct Press {
        PointerButton button = PointerButton::left;
        Vec2 cursor;
        double time = 0;
        std::optional<Hit> hit;
        bool dragging = false;
        bool second = false;
    };
    struct Pointer {
        Vec2 cursor;
        std::optional<Hit> hit;
        std::map<PointerButton, Press> held;
        std::set<PointerButton> in_gesture;
    };
    class Step;

    PointerOptions options_;
    std::map<std::uint64_t, Pointer> pointers_;
    std::optional<Press> last_click_; // Of any pointer, because each tap of a finger may have a new number.
};

/// Steps through the objects under one spot as it is clicked again and again.
class PICKRAY_API ClickCycle {
public:
    ClickCycle() = default;
    /// Uses `click_radius`. Refuses what `PointerTracker::create` does.
    static Result<ClickCycle> create(const PointerOptions& options);

    /// For each click, with the hits of `pick_all` or `pick_all_within`: the first hit on the next object, and after
    /// the last object on the first again. Starts afresh if the cursor has left the spot of the first click, or if the
    /// objects or their order have changed. Nothing if there are no hits.
    std::optional<Hit> next(Vec2 cursor, std::span<const Hit> hits);

    /// The next click starts afresh.
    void reset();

    /// The last click gave object `position()` of `count()`, from 1, as in "2 of 5". Both are zero if it gave none, and
    /// after `reset`.
    [[nodiscard]] std::size_t position() const { return objects_.empty() ? 0 : index_ % objects_.size() + 1; }
    [[nodiscard]] std::size_t count() const { return objects_.size(); }

private:
    PointerOptions options_;
    Vec2 spot_;
    std::vector<ObjectId> objects_;
    std::size_t index_ = 0;
};

} // namespace pickray

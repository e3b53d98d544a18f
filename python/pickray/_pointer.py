"""Pointer events, click cycling and the selection set."""

import time as clock
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from . import _values as v
from ._hits import Hit, Selected, to_hit, to_selected
from ._scene import Scene
from ._values import Floats

PointerButton = Literal["left", "right", "middle", "back", "forward"]
PointerEventKind = Literal[
    "enter", "leave", "press", "release", "click", "double_click", "drag_start", "drag", "drag_end", "cancel"
]
SelectMode = Literal["replace", "add", "subtract", "toggle"]


@dataclass(frozen=True, eq=False)
class PointerEvent:
    """Every "press" ends in exactly one of "click", "drag_end" and "cancel"."""

    kind: PointerEventKind
    pointer: int
    object: int | None
    """The object entered or left, or else the one that was pressed: None for a press on empty space."""
    user_data: int
    cursor: Floats
    hit: Hit | None
    """Under the cursor now."""
    button: PointerButton
    """This and the rest have no meaning for "enter" and "leave"."""
    press_cursor: Floats
    press_hit: Hit | None
    delta: Floats
    """For "drag": the motion since the last one, or for the first since the press."""

    def __repr__(self) -> str:
        return f"<PointerEvent {self.kind} of object {self.object} at {v.show(self.cursor)}>"


def _events(events: list[tuple[Any, ...]]) -> list[PointerEvent]:
    return [
        PointerEvent(
            kind,
            pointer,
            object or None,
            user_data,
            np.array(cursor),
            to_hit(hit),
            v.name_of(button, PointerButton),
            np.array(press_cursor),
            to_hit(press_hit),
            np.array(delta),
        )
        for kind, pointer, object, user_data, cursor, hit, button, press_cursor, press_hit, delta in events
    ]


def _input(cursor: ArrayLike, hit: Hit | None, time: float, over_ui: bool, pointer: int) -> tuple[Any, ...]:
    record = None if hit is None else v.instance(hit, "hit", Hit)._bytes
    return v.vector(cursor, "cursor", 2), float(time), bool(over_ui), v.whole(pointer, "pointer"), record


class PointerTracker:
    """Turns input and hits into events. It calls nothing back.

    Each method takes where the pointer is, and the `hit` of any pick there. With `over_ui` the user interface has the
    pointer, so the hit is ignored. `pointer` tells one mouse, finger or pen from the others.

    Args:
        click_radius: How far the cursor may stray before a press becomes a drag, in cursor units.
        double_click_time: The longest time from press to press, in seconds.
        gestures: A second pointer's press cancels every press, until all pointers have lifted.
    """

    def __init__(self, *, click_radius: float = 4, double_click_time: float = 0.5, gestures: bool = False) -> None:
        self._native = _core.create_tracker((float(click_radius), float(double_click_time), bool(gestures)))

    def move(
        self, cursor: ArrayLike, hit: Hit | None, *, over_ui: bool = False, pointer: int = 0
    ) -> list[PointerEvent]:
        """Call it too when the scene or the camera changes under a pointer at rest."""
        return _events(self._native.move(_input(cursor, hit, 0, over_ui, pointer)))

    def press(
        self,
        button: PointerButton,
        cursor: ArrayLike,
        hit: Hit | None,
        *,
        time: float | None = None,
        over_ui: bool = False,
        pointer: int = 0,
    ) -> list[PointerEvent]:
        """Moves, then presses. `time` finds double clicks: it is in seconds, and by default `time.monotonic()`."""
        fields = _input(cursor, hit, clock.monotonic() if time is None else time, over_ui, pointer)
        return _events(self._native.press(v.choice(button, "button", PointerButton), fields))

    def release(
        self, button: PointerButton, cursor: ArrayLike, hit: Hit | None, *, over_ui: bool = False, pointer: int = 0
    ) -> list[PointerEvent]:
        """Moves, then releases, unless the press was the user interface's or has been cancelled."""
        fields = _input(cursor, hit, 0, over_ui, pointer)
        return _events(self._native.release(v.choice(button, "button", PointerButton), fields))

    def cancel(self, pointer: int | None = None) -> list[PointerEvent]:
        """Cancels every press and hover, as for lost focus; or those of one pointer, which is then forgotten."""
        return _events(
            self._native.cancel_all() if pointer is None else self._native.cancel(v.whole(pointer, "pointer"))
        )

    def drop(self, object: int) -> list[PointerEvent]:
        """Cancels the presses on `object`, and pointers over it leave it."""
        return _events(self._native.drop(v.whole(object, "object")))

    def drop_removed(self, scene: Scene) -> list[PointerEvent]:
        """`drop` for each object that `scene` no longer holds."""
        return _events(self._native.drop_removed(v.instance(scene, "scene", Scene)._native))

    def hovered(self, pointer: int = 0) -> Hit | None:
        """What the pointer is over."""
        return to_hit(self._native.hovered(v.whole(pointer, "pointer")))

    def pressed(self, button: PointerButton, pointer: int = 0) -> bool:
        """Whether a press that began in the scene is still held, as a drag or not."""
        return self._native.pressed(v.choice(button, "button", PointerButton), v.whole(pointer, "pointer"))

    def dragging(self, button: PointerButton, pointer: int = 0) -> bool:
        """Whether such a press has become a drag."""
        return self._native.dragging(v.choice(button, "button", PointerButton), v.whole(pointer, "pointer"))

    @property
    def gesturing(self) -> bool:
        """Whether a pointer of a gesture is still down."""
        return self._native.gesturing()

    def __repr__(self) -> str:
        return f"<PointerTracker over {self.hovered()}>"


class ClickCycle:
    """Steps through the objects under one spot as it is clicked again and again."""

    def __init__(self, *, click_radius: float = 4) -> None:
        self._native = _core.create_cycle(float(click_radius))

    def next(self, cursor: ArrayLike, hits: Iterable[Hit]) -> Hit | None:
        """For each click, with the hits of `pick_all`: the first hit on the next object, and round again."""
        records = [v.instance(hit, "an element of hits", Hit)._bytes for hit in hits]
        return to_hit(self._native.next(v.vector(cursor, "cursor", 2), records))

    def reset(self) -> None:
        """The next click starts afresh."""
        self._native.reset()

    @property
    def position(self) -> int:
        """The last click gave this object of `count`, from 1; 0 if it gave none."""
        return self._native.position()

    @property
    def count(self) -> int:
        """How many objects were under the last click."""
        return self._native.count()

    def __repr__(self) -> str:
        return f"<ClickCycle at {self.position} of {self.count}>"


@dataclass(frozen=True)
class SelectionChange:
    """What a call changed; false if nothing. To undo it, subtract `added` and then add `removed`."""

    added: list[Selected]
    removed: list[Selected]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)


class SelectionSet:
    """What is selected: whole objects, or some of their primitives, vertices, edges and faces."""

    def __init__(self) -> None:
        self._native = _core.create_selection()

    def apply(self, mode: SelectMode, items: int | Selected | Iterable[int | Selected] | None) -> SelectionChange:
        """Applies ids, or what `Scene.select` gave. Replacing with None clears it, as a click on nothing should."""
        listed = () if items is None else items if isinstance(items, Iterable) else (items,)
        fields = tuple(
            item._fields() if isinstance(item, Selected) else (v.whole(item, "an item"), 0, b"", b"", b"", b"")
            for item in listed
        )
        return SelectionChange(*map(to_selected, self._native.apply(v.choice(mode, "mode", SelectMode), fields)))

    def clear(self) -> SelectionChange:
        """Takes everything out."""
        return self.apply("replace", None)

    def drop_removed(self, scene: Scene) -> SelectionChange:
        """Takes out each object that `scene` no longer holds."""
        return SelectionChange(*map(to_selected, self._native.drop_removed(v.instance(scene, "scene", Scene)._native)))

    def contains(self, object: int, primitive: int | None = None) -> bool:
        """Whether the object is held, whole or in part; or whether that primitive is listed."""
        if primitive is None:
            return self._native.contains(v.whole(object, "object"))
        return self._native.lists(v.whole(object, "object"), v.whole(primitive, "primitive", v.UINT32_MAX))

    def items(self) -> list[Selected]:
        """Copies of what is held, by ascending id."""
        return to_selected(self._native.items())

    def objects(self) -> list[int]:
        """The ids, ascending."""
        ids: list[int] = np.frombuffer(self._native.objects(), np.uint64).tolist()
        return ids

    def copy(self) -> "SelectionSet":
        """A set that holds the same, and changes by itself."""
        other = SelectionSet()
        other._native = self._native.copy()
        return other

    __copy__ = copy

    def __contains__(self, object: Any) -> bool:
        return v.is_id(object) and self.contains(object)

    def __iter__(self) -> Iterator[int]:
        return iter(self.objects())

    def __len__(self) -> int:
        return self._native.size()

    def __repr__(self) -> str:
        return f"<SelectionSet of {len(self)} object{'' if len(self) == 1 else 's'}>"

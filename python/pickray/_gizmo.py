"""Drags, and the gizmo that is made of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from . import _values as v
from ._camera import Camera, at
from ._hits import Hit, to_hit
from ._options import Filter, filter_fields, snap_fields
from ._scene import Scene
from ._values import Floats

GizmoMode = Literal["translate", "rotate", "scale"]
GizmoHandle = Literal["x", "y", "z", "yz", "zx", "xy", "view"]


class _Drag:
    def __init__(self, _native: _core.Drag | _core.RotateDrag | _core.ScaleDrag) -> None:
        kinds = _core.Drag, _core.RotateDrag, _core.ScaleDrag
        self._native = v.made(_native, kinds, f"a {type(self).__name__} is begun by one of its class methods")

    def set_step(self, step: float) -> None:
        """Rounds the change to multiples of `step`, or with zero does not."""
        self._native.set_step(float(step))

    @property
    def solved(self) -> bool:
        """Whether the last cursor had a solution. Without one, the drag holds still."""
        return self._native.solved()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self._native.value()}>"


class Drag(_Drag):
    """Turns a cursor's motion into motion in world space. Begin one with `on_plane` or `along_axis`."""

    @classmethod
    def on_plane(cls, camera: Camera, cursor: ArrayLike, point: ArrayLike, normal: ArrayLike) -> "Drag":
        """`cursor` is where the button went down, and `point` is on the plane, such as the hit's position."""
        return cls(_core.create_drag(True, *at(camera, cursor), v.vector(point, "point"), v.vector(normal, "normal")))

    @classmethod
    def along_axis(cls, camera: Camera, cursor: ArrayLike, point: ArrayLike, axis: ArrayLike) -> "Drag":
        """`cursor` is where the button went down, and `point` is on the axis."""
        return cls(_core.create_drag(False, *at(camera, cursor), v.vector(point, "point"), v.vector(axis, "axis")))

    def update(self, camera: Camera, cursor: ArrayLike) -> Floats:
        """Follows `cursor`, and gives `offset`. The camera may have moved."""
        self._native.update(*at(camera, cursor))
        return self.offset

    @property
    def offset(self) -> Floats:
        """The whole motion so far."""
        return np.array(self._native.value())


class RotateDrag(_Drag):
    """Turns a cursor's motion into a turn, through any number of revolutions. Begin one with `about_axis`."""

    @classmethod
    def about_axis(
        cls, camera: Camera, cursor: ArrayLike, pivot: ArrayLike, axis: ArrayLike, radius: float = 80
    ) -> "RotateDrag":
        """`cursor` is where the button went down, and `radius` is the ring's as it is drawn, in cursor units."""
        line = v.vector(pivot, "pivot"), v.vector(axis, "axis")
        return cls(_core.create_rotate_drag(*at(camera, cursor), *line, float(radius)))

    def update(self, camera: Camera, cursor: ArrayLike) -> float:
        """Follows `cursor`, and gives `angle`. The camera may have moved."""
        self._native.update(*at(camera, cursor))
        return self.angle

    @property
    def angle(self) -> float:
        """The whole turn so far, in radians, as `rotation` takes it."""
        return float(self._native.value())


class ScaleDrag(_Drag):
    """Turns a cursor's motion into a factor, never below 0.01. Begin one with `along_axis` or `uniform`."""

    @classmethod
    def along_axis(
        cls, camera: Camera, cursor: ArrayLike, pivot: ArrayLike, axis: ArrayLike, radius: float = 80
    ) -> "ScaleDrag":
        """`cursor` is where the button went down, and `radius` is the handle's length, in cursor units."""
        line = v.vector(pivot, "pivot"), v.vector(axis, "axis")
        return cls(_core.create_scale_drag(*at(camera, cursor), *line, float(radius)))

    @classmethod
    def uniform(cls, camera: Camera, cursor: ArrayLike, pivot: ArrayLike, radius: float = 80) -> "ScaleDrag":
        """Grows as the cursor leaves the pivot."""
        return cls(_core.create_uniform_drag(*at(camera, cursor), v.vector(pivot, "pivot"), float(radius)))

    def update(self, camera: Camera, cursor: ArrayLike) -> float:
        """Follows `cursor`, and gives `factor`. The camera may have moved."""
        self._native.update(*at(camera, cursor))
        return self.factor

    @property
    def factor(self) -> float:
        """The whole factor so far, from 1."""
        return float(self._native.value())


@dataclass(frozen=True, kw_only=True)
class GizmoOptions:
    """Sizes are in cursor units. Steps count from the start of a drag, and zero is none."""

    mode: GizmoMode = "translate"
    local: bool = False
    """The target's own axes, in place of the world's."""
    size: float = 100
    line_width: float = 3
    tolerance: float = 6
    translate_step: float = 0
    rotate_step: float = 0
    scale_step: float = 0


@dataclass(frozen=True, eq=False)
class GizmoChange:
    """All that a drag has done since it began, in world space."""

    transform: Floats
    """Each selected object's transform is now `transform @` the one that it had when the drag began."""
    offset: Floats
    axis: Floats
    angle: float
    factors: Floats
    snapped: Hit | None


@dataclass(frozen=True, eq=False)
class GizmoPrimitive:
    """A line with round ends, or a triangle. Draw it blended, over the scene, with no depth test or culling."""

    positions: Floats
    """(2, 3) or (3, 3), in world space."""
    cursors: Floats
    """The same places on the screen."""
    width: float
    color: tuple[float, ...]
    """sRGB and straight alpha."""
    handle: GizmoHandle | None
    """None for guides."""
    highlighted: bool


def _handle(number: int) -> GizmoHandle | None:
    return v.name_of(number - 1, GizmoHandle) if number else None


def _number(handle: GizmoHandle | None) -> int:
    return 0 if handle is None else v.choice(handle, "handle", GizmoHandle) + 1


def _change(fields: tuple[Any, ...]) -> GizmoChange:
    rows, offset, axis, angle, factors, snapped = fields
    return GizmoChange(v.to_matrix(rows), np.array(offset), np.array(axis), angle, np.array(factors), to_hit(snapped))


class Gizmo:
    """Handles that move, turn or scale a selection. `options` are those of `GizmoOptions`."""

    def __init__(self, target: ArrayLike | None = None, **options: Any) -> None:
        self._native = _core.create_gizmo()
        self._options = GizmoOptions()
        self.set_options(**options)
        if target is not None:
            self.set_target(target)

    @property
    def options(self) -> GizmoOptions:
        """As they were last set."""
        return self._options

    def set_options(self, **options: Any) -> None:
        """Changes the named members of `options`. During a drag, steps count at once and the rest from its end."""
        new = replace(self._options, **options)
        sizes = new.size, new.line_width, new.tolerance, new.translate_step, new.rotate_step, new.scale_step
        self._native.set_options((v.choice(new.mode, "mode", GizmoMode), bool(new.local), *map(float, sizes)))
        self._options = new

    @property
    def target(self) -> Floats | None:
        """The transform at whose origin it stands."""
        rows = self._native.target()
        return None if rows is None else v.to_matrix(rows)

    def set_target(self, transform: ArrayLike) -> None:
        """Puts it at the origin of `transform`. A drag keeps the target that it began with."""
        self._native.set_target(v.matrix(transform, "transform"))

    def clear_target(self) -> None:
        """Hides it, and cancels any drag."""
        self._native.clear_target()

    def pick(self, camera: Camera, cursor: ArrayLike) -> GizmoHandle | None:
        """The handle drawn under `cursor`, or else the nearest within the tolerance."""
        return _handle(self._native.pick(*at(camera, cursor)))

    def cursor_on(self, camera: Camera, handle: GizmoHandle) -> Floats | None:
        """A cursor that takes `handle`, if any of it shows."""
        cursor = self._native.cursor_on(v.instance(camera, "camera", Camera)._native, _number(handle))
        return None if cursor is None else np.array(cursor)

    def draw(self, camera: Camera, hovered: GizmoHandle | None = None) -> list[GizmoPrimitive]:
        """What to draw, in order."""
        drawn = self._native.draw(v.instance(camera, "camera", Camera)._native, _number(hovered))
        return [
            GizmoPrimitive(v.unpack(world, "f8", 3), v.unpack(screen, "f8", 2), width, tuple(color), _handle(n), lit)
            for world, screen, width, color, n, lit in drawn
        ]

    def begin_drag(self, camera: Camera, cursor: ArrayLike) -> bool:
        """Takes the handle at `cursor`. False if there is none, or a drag is under way."""
        return self._native.begin_drag(*at(camera, cursor))

    def drag(
        self,
        camera: Camera,
        cursor: ArrayLike,
        scene: Scene | None = None,
        moving: Iterable[int] = (),
        *,
        snap: Mapping[str, Any] | None = None,
        filter: Filter | None = None,
    ) -> GizmoChange:
        """Follows `cursor`. With a `scene`, a move snaps to what `scene.snap(camera, cursor, **snap)` finds.

        The objects that are `moving` neither attract nor hide.
        """
        if scene is None:
            return _change(self._native.drag(*at(camera, cursor)))
        among = v.instance(scene, "scene", Scene)._native, v.ids(moving, "moving")
        options = snap_fields(**(snap or {})), filter_fields(filter)
        return _change(self._native.drag_and_snap(*at(camera, cursor), *among, *options))

    def end_drag(self) -> GizmoChange:
        """Ends the drag, applies its change to the target, and gives that change."""
        return _change(self._native.end_drag())

    def cancel_drag(self) -> None:
        """Ends the drag, and puts the target back where it began. Put your objects back too."""
        self._native.cancel_drag()

    @property
    def dragged(self) -> GizmoHandle | None:
        """The handle of the drag that is under way."""
        return _handle(self._native.dragged())

    def __repr__(self) -> str:
        target = self.target
        return f"<Gizmo to {self._options.mode}, {'hidden' if target is None else 'at ' + v.show(target[:3, 3])}>"

"""How objects are drawn, and what queries see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _values as v
from ._hits import Hit
from ._shapes import Plane
from ._values import Floats

Cull = Literal["none", "back", "front"]
Fit = Literal["quick", "tight"]
Prefer = Literal["kind", "front"]


@dataclass(frozen=True, kw_only=True)
class DrawStyle:
    """How an object is drawn. A query without a camera passes through billboards and pixel-sized objects."""

    overlay: int = 0
    """Drawn over every lower overlay, whatever the depth."""
    depth_bias: float = 0
    """It ranks, hides and is hidden as if it were this much nearer, in world units."""
    width: float = 0
    """In cursor units: points are discs and lines are strokes, which a plain pick hits and which hide things."""
    billboard: bool = False
    """About its origin, it turns with the camera: x runs to the right, y up and z to the viewer."""
    pixel_sized: bool = False
    """About its origin, it is scaled so that one unit is one cursor unit."""


def style_fields(style: DrawStyle | None) -> tuple[Any, ...]:
    if style is None:
        return 0, 0.0, 0.0, False, False
    overlay = v.whole(v.instance(style, "style", DrawStyle).overlay, "overlay", v.INT32_MAX, -(2**31))
    return overlay, float(style.depth_bias), float(style.width), bool(style.billboard), bool(style.pixel_sized)


@dataclass(frozen=True, eq=False)
class ObjectDesc:
    """An object's settings, named as `Scene.add` takes them."""

    transform: Floats
    user_data: int
    layers: int
    visible: bool
    cull: Cull
    style: DrawStyle


@dataclass(frozen=True, eq=False)
class Placement:
    """How an object stands at one moment. But for `transform`, what is None stays as it is."""

    transform: ArrayLike
    palette: ArrayLike | None = None
    morph_weights: ArrayLike | None = None
    visible: bool | None = None
    alpha_factor: float | None = None
    """Stands for the `factor` of each of the mesh's cut-outs, in this one object."""

    def _fields(self) -> tuple[Any, ...]:
        weights = v.numeric(() if self.morph_weights is None else self.morph_weights, "morph_weights", None)
        return (
            v.matrix(self.transform, "transform"),
            b"" if self.palette is None else v.matrices(self.palette, "palette"),
            v.packed(weights, np.float32).tobytes(),
            None if self.visible is None else bool(self.visible),
            None if self.alpha_factor is None else float(self.alpha_factor),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Filter:
    """What a query sees. But for occluders, what it rejects is not found and hides nothing.

    Callbacks run on the thread that asked, in no set order and perhaps twice for the same thing. They may query the
    scene but not change it. What one raises ends the query, and comes out of it.
    """

    layers: int = v.UINT64_MAX
    """An object is seen if it has any of these bits. `~bits` works too."""
    clip_planes: Sequence[Plane | ArrayLike] | ArrayLike = ()
    """In world space, each a `Plane` or (a, b, c, d). Where a x + b y + c z + d >= 0 is kept."""
    accept_object: Callable[[int, int], object] | None = None
    """Is given an id and its user data."""
    accept_hit: Callable[[Hit], object] | None = None
    occluder_layers: int = 0
    """An object on these layers that `layers` or `accept_object` leaves out is never given, but still hides things."""
    caps: bool = False
    """Where a clip plane cuts a solid, the cut is a surface of that object."""


def bits(value: int, name: str) -> int:
    return v.whole(value, name, least=-(2**64)) & v.UINT64_MAX


def filter_fields(filter: Filter | None) -> tuple[Any, ...] | None:
    if filter is None:
        return None
    given: Any = v.instance(filter, "filter", Filter).clip_planes
    rows = [[*each.normal, each.offset] if isinstance(each, Plane) else each for each in given]
    planes = v.numeric(rows, "clip_planes", None, 4)
    if not np.isfinite(planes).all():
        raise ValueError("clip_planes must be finite")
    by_object, by_hit = filter.accept_object, filter.accept_hit
    v.function(by_object, "accept_object")
    v.function(by_hit, "accept_hit")
    return (
        bits(filter.layers, "layers"),
        bits(filter.occluder_layers, "occluder_layers"),
        bool(filter.caps),
        v.doubles(planes, "clip_planes"),
        None if by_object is None else lambda object, user_data: float(bool(by_object(object, user_data))),
        None if by_hit is None else lambda record: float(bool(by_hit(Hit(record)))),
    )


def tolerance_fields(radius: float, bias: float, prefer: Prefer) -> tuple[Any, ...]:
    return v.size(radius, "radius"), v.size(bias, "bias"), v.choice(prefer, "prefer", Prefer)


def snap_fields(
    radius: float = 8,
    bias: float = 0,
    midpoints: bool = False,
    crease_angle: float | None = None,
    vertices: bool = True,
    edges: bool = True,
    surfaces: bool = True,
    intersections: bool = False,
    corners_only: bool = False,
    prefer: Prefer = "kind",
) -> tuple[Any, ...]:
    radius, bias, order = tolerance_fields(radius, bias, prefer)
    angle = None if crease_angle is None else v.size(crease_angle, "crease_angle")
    kinds = map(bool, (vertices, edges, surfaces, intersections, corners_only))
    return radius, bias, bool(midpoints), angle, *kinds, order

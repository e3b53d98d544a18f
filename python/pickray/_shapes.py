"""Shapes, and rays against one of them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from . import _values as v
from ._values import Floats


class _Shape:
    def _keep(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value if isinstance(value, float) else np.array(value))

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(np.array_equal(value, getattr(other, name)) for name, value in vars(self).items())

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={np.asarray(value).tolist()}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"


class Sphere(_Shape):
    """The points within `radius` of `center`."""

    center: Floats
    radius: float

    def __init__(self, center: ArrayLike, radius: float) -> None:
        self._keep(center=v.vector(center, "center"), radius=v.size(radius, "radius"))


class Box(_Shape):
    """An axis-aligned box."""

    lower: Floats
    upper: Floats

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        self._keep(lower=v.vector(lower, "lower"), upper=v.vector(upper, "upper"))

    @property
    def empty(self) -> bool:
        """Whether it holds no point, as the bounds of an empty scene do."""
        return not (self.lower <= self.upper).all()

    @property
    def center(self) -> Floats:
        """Midway between its corners."""
        return (self.lower + self.upper) / 2

    @property
    def size(self) -> Floats:
        """Its length along each axis."""
        return self.upper - self.lower


class OrientedBox(_Shape):
    """The points `center + t @ axes` with `abs(t) <= half_size`. Each row of `axes` is one, of any length."""

    center: Floats
    half_size: Floats
    axes: Floats

    def __init__(self, center: ArrayLike, half_size: ArrayLike, axes: ArrayLike | None = None) -> None:
        rows = np.eye(3) if axes is None else v.numeric(axes, "axes", 3, 3).astype(np.float64)
        self._keep(center=v.vector(center, "center"), half_size=v.vector(half_size, "half_size"), axes=rows)


class Capsule(_Shape):
    """The points within `radius` of the segment from `a` to `b`."""

    a: Floats
    b: Floats
    radius: float

    def __init__(self, a: ArrayLike, b: ArrayLike, radius: float) -> None:
        self._keep(a=v.vector(a, "a"), b=v.vector(b, "b"), radius=v.size(radius, "radius"))


class Plane(_Shape):
    """The points where `normal @ point + offset` is zero. As a clip plane it keeps those where that is not negative."""

    normal: Floats
    offset: float

    def __init__(self, normal: ArrayLike, offset: float = 0) -> None:
        self._keep(normal=v.vector(normal, "normal"), offset=float(offset))


class Triangle(_Shape):
    """Its front is the side that `cross(b - a, c - a)` points to."""

    a: Floats
    b: Floats
    c: Floats

    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> None:
        self._keep(a=v.vector(a, "a"), b=v.vector(b, "b"), c=v.vector(c, "c"))


Solid = Sphere | Box | OrientedBox | Capsule


def solid_fields(shape: Solid) -> tuple[Any, ...]:
    if isinstance(shape, Sphere):
        return 0, v.vector(shape.center, "center"), float(shape.radius)
    if isinstance(shape, Box):
        return 1, v.vector(shape.lower, "lower"), v.vector(shape.upper, "upper")
    if isinstance(shape, Capsule):
        return 2, v.vector(shape.a, "a"), v.vector(shape.b, "b"), float(shape.radius)
    if isinstance(shape, OrientedBox):
        axes = (v.vector(axis, "axes") for axis in shape.axes)
        return 3, v.vector(shape.center, "center"), v.vector(shape.half_size, "half_size"), *axes
    raise TypeError(f"expected a pickray Mesh, Sphere, Box, OrientedBox or Capsule, not {type(shape).__name__}")


class Ray(NamedTuple):
    """The first arguments of `Scene.raycast`, so `scene.raycast(*ray)` casts it."""

    origin: Floats
    direction: Floats
    max_distance: float = math.inf


@dataclass(frozen=True, eq=False)
class SolidHit:
    """Where a ray meets a solid: at `entry`, or from inside, where that is negative, at `exit`."""

    distance: float
    entry: float
    exit: float
    position: Floats
    normal: Floats


@dataclass(frozen=True, eq=False)
class FlatHit:
    """Where a ray meets a plane or a triangle, from either side. The normal is the front's."""

    distance: float
    position: Floats
    normal: Floats
    barycentric: Floats


_RayLike = Ray | tuple[ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, float]


def ray_fields(
    origin: ArrayLike, direction: ArrayLike, max_distance: float = math.inf
) -> tuple[list[float], list[float], float]:
    return v.vector(origin, "origin"), v.vector(direction, "direction"), v.limit(max_distance, "max_distance")


@overload
def intersect(ray: _RayLike, shape: Solid) -> SolidHit | None: ...
@overload
def intersect(ray: _RayLike, shape: Plane | Triangle) -> FlatHit | None: ...
def intersect(ray: _RayLike, shape: Solid | Plane | Triangle) -> SolidHit | FlatHit | None:
    """Where a `Ray`, or a plain (origin, direction), meets one shape, with no scene. Distances are in world units."""
    if len(ray) not in (2, 3):
        raise ValueError("ray must be (origin, direction) or (origin, direction, max_distance)")
    ray = ray_fields(*ray)
    if isinstance(shape, Plane):
        hit = _core.intersect_plane(ray, v.vector(shape.normal, "normal"), float(shape.offset))
    elif isinstance(shape, Triangle):
        hit = _core.intersect_triangle(ray, v.vector(shape.a, "a"), v.vector(shape.b, "b"), v.vector(shape.c, "c"))
    else:
        hit = _core.intersect_solid(ray, solid_fields(shape))
        return None if hit is None else SolidHit(hit[0], hit[1], hit[2], np.array(hit[3]), np.array(hit[4]))
    return None if hit is None else FlatHit(hit[0], *map(np.array, hit[1:]))

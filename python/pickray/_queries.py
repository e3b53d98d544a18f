"""The half of `Scene` that reads it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from . import _values as v
from ._camera import Camera, Region, at
from ._hits import HIT, Explanation, Hit, Hits, Images, Selected, to_hit, to_selected
from ._options import Filter, Prefer, filter_fields, snap_fields, tolerance_fields
from ._shapes import Sphere, ray_fields
from ._values import Array

_FIRST, _ALL, _ANY = range(3)


def _batch(**arguments: tuple[ArrayLike, int]) -> tuple[tuple[int, ...], list[Array]]:
    """Broadcasts arrays of vectors of the given lengths, where 0 is a plain number. One for all is not repeated."""
    arrays = {}
    for name, (value, length) in arguments.items():
        array = v.numeric(value, name)
        if length == 0 and np.isnan(array).any():
            raise ValueError(f"{name} holds what is not a number")
        if length > 0 and array.shape == (0,):
            array = array.reshape(0, length)
        if length > 0 and array.shape[-1:] != (length,):
            raise ValueError(f"{name} must have the shape (..., {length}), not {array.shape}")
        arrays[name] = array if length > 0 else array[..., None]
    try:
        shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays.values())) or (1,)
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape[:-1]}" for name, array in arrays.items())
        raise ValueError(f"the counts do not match: {shapes}") from None
    return shape, [
        v.floats(array if array.size == array.shape[-1] else np.broadcast_to(array, (*shape, array.shape[-1])))
        for array in arrays.values()
    ]


class Queries:
    _native: _core.Scene

    def raycast(
        self, origin: ArrayLike, direction: ArrayLike, max_distance: float = math.inf, *, filter: Filter | None = None
    ) -> Hit | None:
        """The first surface along a ray in world space. Distances are in world units, however long `direction` is.

        A ray that is not finite, or has no direction, hits nothing.
        """
        return to_hit(self._native.raycast(_FIRST, *ray_fields(origin, direction, max_distance), filter_fields(filter)))

    def raycast_all(
        self, origin: ArrayLike, direction: ArrayLike, max_distance: float = math.inf, *, filter: Filter | None = None
    ) -> list[Hit]:
        """Every surface along a ray, nearest first. Crossing an edge that triangles share counts once."""
        ray = ray_fields(origin, direction, max_distance)
        return list(map(Hit, self._native.raycast(_ALL, *ray, filter_fields(filter))))

    def raycast_any(
        self, origin: ArrayLike, direction: ArrayLike, max_distance: float = math.inf, *, filter: Filter | None = None
    ) -> bool:
        """Whether `raycast` would hit, found with less work."""
        return bool(self._native.raycast(_ANY, *ray_fields(origin, direction, max_distance), filter_fields(filter)))

    def pick(self, camera: Camera, cursor: ArrayLike, *, filter: Filter | None = None) -> Hit | None:
        """The surface drawn under `cursor`. A cursor outside the viewport hits nothing."""
        return to_hit(self._native.pick(_FIRST, *at(camera, cursor), filter_fields(filter)))

    def pick_all(self, camera: Camera, cursor: ArrayLike, *, filter: Filter | None = None) -> list[Hit]:
        """Every surface under `cursor`, front-most first."""
        return list(map(Hit, self._native.pick(_ALL, *at(camera, cursor), filter_fields(filter))))

    def pick_any(self, camera: Camera, cursor: ArrayLike, *, filter: Filter | None = None) -> bool:
        """Whether `pick` would hit, found with less work."""
        return bool(self._native.pick(_ANY, *at(camera, cursor), filter_fields(filter)))

    def pick_within(
        self,
        camera: Camera,
        cursor: ArrayLike,
        radius: float,
        *,
        bias: float = 0,
        prefer: Prefer = "kind",
        filter: Filter | None = None,
    ) -> Hit | None:
        """The best visible thing within `radius` cursor units: a point, else a line, else a surface.

        A surface hides a point only if it is in front by more than `bias` world units. With `prefer="front"`, the
        nearest in depth wins.
        """
        tolerance = tolerance_fields(radius, bias, prefer)
        return to_hit(self._native.pick_within(False, *at(camera, cursor), tolerance, filter_fields(filter)))

    def pick_all_within(
        self,
        camera: Camera,
        cursor: ArrayLike,
        radius: float,
        *,
        bias: float = 0,
        prefer: Prefer = "kind",
        filter: Filter | None = None,
    ) -> list[Hit]:
        """Each object's best candidate within `radius`, whether or not something hides it."""
        tolerance = tolerance_fields(radius, bias, prefer)
        return list(map(Hit, self._native.pick_within(True, *at(camera, cursor), tolerance, filter_fields(filter))))

    def snap(
        self,
        camera: Camera,
        cursor: ArrayLike,
        radius: float = 8,
        *,
        bias: float = 0,
        vertices: bool = True,
        intersections: bool = False,
        midpoints: bool = False,
        edges: bool = True,
        surfaces: bool = True,
        crease_angle: float | None = None,
        corners_only: bool = False,
        prefer: Prefer = "kind",
        filter: Filter | None = None,
    ) -> Hit | None:
        """The visible vertex, intersection, midpoint, edge or surface near `cursor`, in that order.

        What is turned off still hides things. With `crease_angle`, in radians, an edge attracts only where the surface
        turns by more; with `corners_only` too, a vertex attracts only where such edges end, branch or turn.
        """
        options = snap_fields(
            radius, bias, midpoints, crease_angle, vertices, edges, surfaces, intersections, corners_only, prefer
        )
        return to_hit(self._native.snap(*at(camera, cursor), options, filter_fields(filter)))

    def select(
        self,
        camera: Camera,
        region: Region,
        *,
        enclosed: bool = False,
        visible_only: bool = False,
        pixels_only: bool = False,
        primitives: bool = False,
        vertices: bool = False,
        edges: bool = False,
        faces: bool = False,
        bias: float = 0,
        filter: Filter | None = None,
    ) -> list[Selected]:
        """What lies in a region, by ascending id. It releases the GIL, and answers Ctrl+C.

        `enclosed` wants all of a thing inside. `visible_only` leaves out what is hidden, and `pixels_only` is quicker:
        just what `pick` finds at the region's pixel centres. `primitives`, `vertices`, `edges` and `faces` ask for
        those lists, and the other options then apply to each element.
        """
        flags = map(bool, (enclosed, primitives, vertices, edges, faces, visible_only, pixels_only))
        view = v.instance(camera, "camera", Camera)._native, v.instance(region, "region", Region)._native
        return to_selected(self._native.select(*view, (*flags, v.size(bias, "bias")), filter_fields(filter)))

    def closest(self, point: ArrayLike, max_distance: float = math.inf, *, filter: Filter | None = None) -> Hit | None:
        """The nearest place on any surface, line or point, in world space. The hit's `distance` is from `point`."""
        ball = v.vector(point, "point"), v.limit(max_distance, "max_distance")
        return to_hit(self._native.closest(*ball, filter_fields(filter)))

    def overlap(
        self,
        sphere: Sphere,
        *,
        enclosed: bool = False,
        primitives: bool = False,
        vertices: bool = False,
        edges: bool = False,
        faces: bool = False,
        filter: Filter | None = None,
    ) -> list[Selected]:
        """What has a surface, line or point in a ball of world space, by ascending id. Options are as in `select`."""
        ball = v.vector(v.instance(sphere, "sphere", Sphere).center, "center"), float(sphere.radius)
        flags = map(bool, (enclosed, primitives, vertices, edges, faces))
        return to_selected(self._native.overlap(*ball, (*flags, False, False, 0.0), filter_fields(filter)))

    def explain(self, camera: Camera, cursor: ArrayLike, object: int, *, filter: Filter | None = None) -> Explanation:
        """Why `pick` with the same arguments does or does not give `object`."""
        why = self._native.explain(*at(camera, cursor), v.whole(object, "object"), None, filter_fields(filter))
        return Explanation(why[0], why[1], to_hit(why[2]), to_hit(why[3]), *why[4:])

    def explain_within(
        self,
        camera: Camera,
        cursor: ArrayLike,
        object: int,
        radius: float,
        *,
        bias: float = 0,
        prefer: Prefer = "kind",
        filter: Filter | None = None,
    ) -> Explanation:
        """Why `pick_within` with the same arguments does or does not give `object`."""
        tolerance = tolerance_fields(radius, bias, prefer)
        why = self._native.explain(*at(camera, cursor), v.whole(object, "object"), tolerance, filter_fields(filter))
        return Explanation(why[0], why[1], to_hit(why[2]), to_hit(why[3]), *why[4:])

    def raycast_many(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        filter: Filter | None = None,
        threads: int | None = None,
    ) -> Hits:
        """`raycast` for arrays (..., 3), which broadcast against each other and `max_distance`.

        Like every batch, it releases the GIL, answers Ctrl+C, and uses all cores unless `threads` says otherwise. With
        a callback in the filter or in a cut-out it uses one.
        """
        shape, arrays = _batch(origins=(origins, 3), directions=(directions, 3), max_distance=(max_distance, 0))
        starts, ways, limits = arrays
        records = self._native.raycast_many(
            math.prod(shape), starts, ways, limits, v.thread_count(threads), filter_fields(filter)
        )
        return Hits(records.view(HIT).reshape(shape))

    def pick_many(
        self,
        camera: Camera,
        cursors: ArrayLike,
        radius: float = 0,
        *,
        bias: float = 0,
        prefer: Prefer = "kind",
        filter: Filter | None = None,
        threads: int | None = None,
    ) -> Hits:
        """`pick` for an array (..., 2), or with a `radius`, `pick_within`."""
        shape, (array,) = _batch(cursors=(cursors, 2))
        native, tolerance = v.instance(camera, "camera", Camera)._native, tolerance_fields(radius, bias, prefer)
        records = self._native.pick_many(
            math.prod(shape), native, array, tolerance, v.thread_count(threads), filter_fields(filter)
        )
        return Hits(records.view(HIT).reshape(shape))

    def closest_many(
        self,
        points: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        filter: Filter | None = None,
        threads: int | None = None,
    ) -> Hits:
        """`closest` for an array (..., 3)."""
        shape, (array, limits) = _batch(points=(points, 3), max_distance=(max_distance, 0))
        records = self._native.closest_many(
            math.prod(shape), array, limits, v.thread_count(threads), filter_fields(filter)
        )
        return Hits(records.view(HIT).reshape(shape))

    def render(self, camera: Camera, *, filter: Filter | None = None, threads: int | None = None) -> Images:
        """The camera's depth, object and primitive images: a batch of `pick` at the centre of each viewport pixel."""
        sizes = v.instance(camera, "camera", Camera).viewport[2:]
        width, height = (v.whole(math.ceil(size - 0.5), "the viewport's size", v.INT32_MAX) for size in sizes)
        images = self._native.render(camera._native, width, height, v.thread_count(threads), filter_fields(filter))
        return Images(
            *(x.view(dtype).reshape(height, width) for x, dtype in zip(images, ("f8", "u8", "i4"), strict=True))
        )

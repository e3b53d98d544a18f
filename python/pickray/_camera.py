"""Matrices, cameras and regions of their screens."""

import math
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from . import _values as v
from ._shapes import Box, Ray
from ._values import Floats

DepthRange = Literal["zero_to_one", "minus_one_to_one", "one_to_zero", "one_to_minus_one"]
Handedness = Literal["right", "left"]


def translation(offset: ArrayLike) -> Floats:
    """The 4 x 4 matrix of a move. `a @ b` applies `b` first."""
    result = np.eye(4)
    result[:3, 3] = v.vector(offset, "offset")
    return result


def scaling(factors: ArrayLike) -> Floats:
    """The 4 x 4 matrix that scales by one factor, or by one for each axis."""
    array = v.numeric(factors, "factors")
    return np.diag([*v.vector(np.repeat(array, 3) if array.ndim == 0 else array, "factors"), 1.0])


def rotation(axis: ArrayLike, angle: float) -> Floats:
    """The 4 x 4 matrix of a turn by `angle` radians. A positive turn about z takes x towards y."""
    result = v.to_matrix(_core.rotation(v.vector(axis, "axis"), float(angle)))
    if not np.isfinite(result).all():
        raise ValueError("axis must have a length, and it and angle must be finite")
    return result


def look_at(
    eye: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0), *, handedness: Handedness = "right"
) -> Floats:
    """A view matrix. A right-handed camera looks down its -z axis, a left-handed one down +z."""
    hand = v.choice(handedness, "handedness", Handedness)
    return v.to_matrix(_core.look_at(v.vector(eye, "eye"), v.vector(target, "target"), v.vector(up, "up"), hand))


def _project(is_perspective: bool, lens: list[float], depth_range: DepthRange, handedness: Handedness) -> Floats:
    conventions = v.choice(depth_range, "depth_range", DepthRange), v.choice(handedness, "handedness", Handedness)
    return v.to_matrix(_core.project(is_perspective, [float(value) for value in lens], *conventions))


def perspective(
    fov_y: float = math.pi / 4,
    aspect: float = 1,
    near_distance: float = 0.1,
    far_distance: float = 1000,
    *,
    depth_range: DepthRange,
    handedness: Handedness = "right",
) -> Floats:
    """A projection matrix. `fov_y` is in radians, `aspect` is width over height, and the far plane may be infinite."""
    return _project(True, [fov_y, aspect, near_distance, far_distance], depth_range, handedness)


def orthographic(
    height: float = 2,
    aspect: float = 1,
    near_distance: float = 0,
    far_distance: float = 1000,
    *,
    depth_range: DepthRange,
    handedness: Handedness = "right",
) -> Floats:
    """A projection matrix for a view that is `height` world units high."""
    return _project(False, [height, aspect, near_distance, far_distance], depth_range, handedness)


def _image_size(size: ArrayLike) -> list[float]:
    return [v.whole(int(n) if n.is_integer() else n, "size", v.INT32_MAX, 1) for n in v.vector(size, "size", 2)]


class Camera:
    """What a renderer drew with, or what took a picture. Immutable.

    A cursor is (x, y) from the top left corner, and pixel (i, j) has its centre at (i + 0.5, j + 0.5).

    Args:
        view: From world space to the camera's, 4 x 4, with the translation in the last column.
        projection: From there to clip space, for column vectors too.
        viewport: (width, height) or (x, y, width, height), in framebuffer pixels from the top left.
        depth_range: The depths of the near and the far plane. OpenGL's are "minus_one_to_one".
        pixel_scale: Framebuffer pixels for each cursor unit.
        clip_y_down: Clip-space y = -1 is the top of the viewport, as in Vulkan.
    """

    def __init__(
        self,
        view: ArrayLike,
        projection: ArrayLike,
        viewport: ArrayLike,
        depth_range: DepthRange,
        *,
        pixel_scale: float = 1,
        clip_y_down: bool = False,
    ) -> None:
        area = v.numeric(viewport, "viewport")
        self._view = v.matrix(v.numeric(view, "view"), "view")
        self._projection = v.matrix(v.numeric(projection, "projection", 4, 4), "projection")
        self._viewport = v.vector([0, 0, *area] if area.shape == (2,) else area, "viewport", 4)
        self._depth_range: DepthRange = depth_range
        self._options = float(pixel_scale), bool(clip_y_down)
        depth = v.choice(depth_range, "depth_range", DepthRange)
        self._native = _core.create_camera(self._view, self._projection, self._viewport, depth, *self._options)

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        size: ArrayLike,
        *,
        up: ArrayLike = (0, 1, 0),
        fov_y: float = math.pi / 4,
        near_distance: float | None = None,
        far_distance: float = math.inf,
        handedness: Handedness = "right",
    ) -> "Camera":
        """A perspective camera, for a picture whose `size` is (width, height).

        `fov_y` is in radians. Left out, the near plane is a thousandth of the way to the target.
        """
        width, height = _image_size(size)
        view = look_at(eye, target, up, handedness=handedness)
        if near_distance is None:
            near_distance = math.dist(v.vector(eye, "eye"), v.vector(target, "target")) / 1000
        lens = _project(True, [fov_y, width / height, near_distance, far_distance], "one_to_zero", handedness)
        return cls(view, lens, (width, height), "one_to_zero")

    @classmethod
    def frame(
        cls,
        box: Box,
        size: ArrayLike,
        *,
        direction: ArrayLike = (0, 0, -1),
        up: ArrayLike = (0, 1, 0),
        fov_y: float = math.pi / 4,
        margin: float = 1.1,
        orthographic: bool = False,
        handedness: Handedness = "right",
    ) -> "Camera":
        """A camera that looks along `direction` and sees all of `box`. A `margin` of 1 lets that touch the edge."""
        width, height = _image_size(size)
        corners = v.vector(v.instance(box, "box", Box).lower, "lower"), v.vector(box.upper, "upper")
        options = [float(fov_y), width / height, float(margin)]
        eye, target, deep, tall, flat = _core.frame(
            *corners, v.vector(direction, "direction"), v.vector(up, "up"), options
        )
        numbers = [tall, width / height, *flat] if orthographic else [fov_y, width / height, *deep]
        lens = _project(not orthographic, numbers, "one_to_zero", handedness)
        return cls(look_at(eye, target, up, handedness=handedness), lens, (width, height), "one_to_zero")

    @classmethod
    def from_intrinsics(
        cls,
        intrinsics: ArrayLike,
        size: ArrayLike,
        *,
        world_to_camera: ArrayLike | None = None,
        camera_to_world: ArrayLike | None = None,
        near_distance: float = 1e-3,
        far_distance: float = math.inf,
    ) -> "Camera":
        """A pinhole camera in OpenCV's conventions: x runs right, y down and z forward. Undistort pictures first.

        OpenCV puts the centre of the top left pixel at (0, 0), so its point (u, v) is the cursor (u + 0.5, v + 0.5).
        Element [v, u] of `Scene.render`'s images is that of the photograph.

        Args:
            intrinsics: `[[fx, skew, cx], [0, fy, cy], [0, 0, 1]]`, in pixels.
            size: (width, height).
            world_to_camera: The extrinsics `[R | t]`, 3 x 4 or 4 x 4, as `solvePnP` gives them.
            camera_to_world: Or their inverse, the camera's pose. With neither, the world is the camera's own space.
            near_distance: Nothing nearer is seen, and a hit's `distance` counts from this plane.
            far_distance: Nothing farther is seen.
        """
        width, height = _image_size(size)
        k = v.numeric(intrinsics, "intrinsics", 3, 3).astype(np.float64)
        if not np.isfinite(k).all() or k[1, 0] != 0 or k[2].tolist() != [0, 0, 1] or min(k[0, 0], k[1, 1]) <= 0:
            raise ValueError("intrinsics must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above zero")
        if world_to_camera is not None and camera_to_world is not None:
            raise ValueError("give world_to_camera or camera_to_world, but not both")
        view = v.to_matrix(v.matrix(world_to_camera, "world_to_camera"))
        if camera_to_world is not None:
            try:
                view = np.linalg.inv(v.to_matrix(v.matrix(camera_to_world, "camera_to_world"))).astype(np.float64)
            except np.linalg.LinAlgError:
                raise ValueError("camera_to_world is singular") from None

        # From here on the axes are OpenGL's: y up, and z backward.
        lens = perspective(1, 1, near_distance, far_distance, depth_range="one_to_zero")
        lens[0, :3] = 2 * k[0, 0] / width, -2 * k[0, 1] / width, 1 - (2 * k[0, 2] + 1) / width
        lens[1, :3] = 0, 2 * k[1, 1] / height, (2 * k[1, 2] + 1) / height - 1
        return cls(view * [[1], [-1], [-1], [1]], lens, (width, height), "one_to_zero")

    @property
    def view(self) -> Floats:
        """A copy of the view matrix."""
        return v.to_matrix(self._view)

    @property
    def projection(self) -> Floats:
        """A copy of the projection matrix."""
        return v.to_matrix(self._projection)

    @property
    def viewport(self) -> tuple[float, ...]:
        """(x, y, width, height), in framebuffer pixels."""
        return tuple(self._viewport)

    @property
    def depth_range(self) -> DepthRange:
        """The depths that `projection` gives to the near and the far plane."""
        return self._depth_range

    @property
    def pixel_scale(self) -> float:
        """Framebuffer pixels for each cursor unit."""
        return self._options[0]

    @property
    def clip_y_down(self) -> bool:
        """Whether clip-space y = -1 is the top of the viewport."""
        return self._options[1]

    def ray_at(self, cursor: ArrayLike) -> Ray:
        """The ray through `cursor`, from the near plane to the far plane. Its direction has unit length."""
        origin, direction, max_distance = self._native.ray_at(v.vector(cursor, "cursor", 2))
        return Ray(np.array(origin), np.array(direction), max_distance)

    def cursor_at(self, point: ArrayLike) -> Floats | None:
        """The cursor over a world `point`, perhaps outside the viewport. None at or behind the eye."""
        cursor = self.cursor_at_many(v.vector(point, "point"))
        return None if np.isnan(cursor[0]) else cursor

    def cursor_at_many(self, points: ArrayLike) -> Floats:
        """The cursors (..., 2) over world points (..., 3). NaN at or behind the eye."""
        array = v.numeric(points, "points")
        if array.shape[-1:] != (3,):
            raise ValueError(f"points must have the shape (..., 3), not {array.shape}")
        return v.unpack(self._native.cursors_at(v.doubles(array, "points")), np.float64).reshape(*array.shape[:-1], 2)

    def contains(self, cursor: ArrayLike) -> bool:
        """Whether `cursor` is in the viewport, which has its left and top edges but not the other two."""
        return self._native.contains(v.vector(cursor, "cursor", 2))

    def __reduce__(self) -> tuple[Any, ...]:
        create = partial(type(self), pixel_scale=self.pixel_scale, clip_y_down=self.clip_y_down)
        return create, (self.view, self.projection, self.viewport, self.depth_range)

    def __repr__(self) -> str:
        lens = "perspective" if any(self._projection[12:15]) else "orthographic"
        eye = np.linalg.inv(self.view)[:3, 3]
        return f"<Camera {lens}, {self._viewport[2]:g} x {self._viewport[3]:g}, at {v.show(eye)}>"


def at(camera: Camera, cursor: ArrayLike) -> tuple[_core.Camera, list[float]]:
    return v.instance(camera, "camera", Camera)._native, v.vector(cursor, "cursor", 2)


class Region:
    """An area of the screen, in cursor units. Make one with `box`, `lasso` or `circle`."""

    def __init__(self, _native: _core.Region, _kind: str = "") -> None:
        self._native = v.made(_native, _core.Region, "a Region comes from Region.box, Region.lasso or Region.circle")
        self._kind = _kind

    @classmethod
    def box(cls, corner: ArrayLike, opposite: ArrayLike) -> "Region":
        """From any two opposite corners."""
        return cls(_core.create_box(v.vector(corner, "corner", 2), v.vector(opposite, "opposite", 2)), "box")

    @classmethod
    def lasso(cls, points: ArrayLike) -> "Region":
        """A closed outline (n, 2), filled by the even-odd rule. It may be concave or cross itself."""
        return cls(_core.create_lasso(v.doubles(points, "points", None, 2)), "lasso")

    @classmethod
    def circle(cls, center: ArrayLike, radius: float) -> "Region":
        """A round brush."""
        return cls(_core.create_circle(v.vector(center, "center", 2), float(radius)), "circle")

    @property
    def outline(self) -> Floats:
        """(n, 2), for drawing. That of a circle is a polygon; queries use the circle itself."""
        return v.unpack(self._native.outline(), np.float64, 2)

    def __repr__(self) -> str:
        return f"<Region {self._kind} from {v.show(self.outline.min(0))} to {v.show(self.outline.max(0))}>"

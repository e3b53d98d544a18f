"""Scenes, and the changes to them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from . import _values as v
from ._mesh import Mesh, Progress, prepare
from ._options import Cull, DrawStyle, Fit, ObjectDesc, Placement, bits, style_fields
from ._queries import Queries
from ._shapes import Box, Solid, solid_fields


class Scene(Queries):
    """Objects to pick from. Every change counts from the next query on; there is nothing to commit.

    Objects go by ids, which are opaque integers and never 0. Matrices are 4 x 4 or 3 x 4, with the translation in the
    last column. A refused call raises `ValueError` and changes nothing.

    Any threads may use a scene. A change waits for the queries that are under way, so a batch sees one state.
    """

    def __init__(self) -> None:
        self._native = _core.create_scene()
        self._cutouts: dict[int, object] = {}  # Keeps their callbacks alive, where the collector can see them.

    def _hold(self, object: int, geometry: Any) -> None:
        if cutouts := getattr(geometry, "_cutouts", ()):
            self._cutouts[object] = cutouts
        else:
            self._cutouts.pop(object, None)

    def add(
        self,
        geometry: Mesh | Solid,
        transform: ArrayLike | None = None,
        *,
        user_data: int = 0,
        layers: int = 1,
        visible: bool = True,
        cull: Cull = "none",
        style: DrawStyle | None = None,
    ) -> int:
        """Adds an instance of a mesh or a shape, and gives its id.

        Args:
            geometry: A `Mesh`, `Sphere`, `Box`, `OrientedBox` or `Capsule`.
            transform: To world space. Any affine matrix: it may mirror, shear or flatten.
            user_data: Any 64-bit number, which hits carry.
            layers: A query sees the object if its filter has any of these bits.
            visible: Whether queries see it at all.
            cull: The side that is not drawn. A triangle's front is where its corners run counter-clockwise.
            style: How it is drawn, beyond where it is.
        """
        fields = (
            v.matrix(transform, "transform"),
            v.whole(user_data, "user_data"),
            bits(layers, "layers"),
            bool(visible),
            v.choice(cull, "cull", Cull),
            style_fields(style),
        )
        object = self._native.add(geometry._native if isinstance(geometry, Mesh) else solid_fields(geometry), fields)
        self._hold(object, geometry)
        return object

    def remove(self, object: int) -> None:
        """Takes an object out. Its id never names another."""
        object = v.whole(object, "object")
        self._native.remove(object)
        self._hold(object, None)

    def set_transform(self, object: int, transform: ArrayLike) -> None:
        """Moves an object."""
        self._native.set_transform(v.whole(object, "object"), v.matrix(transform, "transform"))

    def set_transforms(self, objects: Iterable[int], transforms: ArrayLike) -> None:
        """Moves all of `objects` by an array (n, 4, 4), or on an error none."""
        self._native.set_transforms(v.ids(objects, "objects"), v.matrices(transforms, "transforms"))

    def set_visible(self, object: int, visible: bool) -> None:
        """Shows or hides an object."""
        self._native.set_visible(v.whole(object, "object"), bool(visible))

    def set_layers(self, object: int, layers: int) -> None:
        """Sets the bits that filters test."""
        self._native.set_layers(v.whole(object, "object"), bits(layers, "layers"))

    def set_cull(self, object: int, cull: Cull) -> None:
        """Sets the side that is not drawn."""
        self._native.set_cull(v.whole(object, "object"), v.choice(cull, "cull", Cull))

    def set_user_data(self, object: int, user_data: int) -> None:
        """Sets the number that hits carry."""
        self._native.set_user_data(v.whole(object, "object"), v.whole(user_data, "user_data"))

    def set_style(self, object: int, style: DrawStyle) -> None:
        """Sets how an object is drawn."""
        self._native.set_style(v.whole(object, "object"), style_fields(style))

    def set_mesh(self, object: int, mesh: Mesh) -> None:
        """Gives an object other geometry. It keeps its id and every setting, and loses its pose."""
        object = v.whole(object, "object")
        self._native.set_mesh(object, v.instance(mesh, "mesh", Mesh)._native)
        self._hold(object, mesh)

    def set_shape(self, object: int, shape: Solid) -> None:
        """The same as `set_mesh`, for a shape."""
        object = v.whole(object, "object")
        self._native.set_shape(object, solid_fields(shape))
        self._hold(object, None)

    def move_vertices(self, object: int, vertices: ArrayLike, positions: ArrayLike) -> None:
        """Gives some vertices of this one object new rest positions (n, 3), and keeps its pose."""
        moves = v.wholes(vertices, "vertices", None).tobytes(), v.doubles(positions, "positions", None, 3)
        self._native.move_vertices(v.whole(object, "object"), *moves)

    def set_pose(self, object: int, palette: ArrayLike) -> None:
        """Sets a matrix for each joint (n, 4, 4), from rest to posed in mesh space. Morphing comes before it."""
        self._native.set_pose(v.whole(object, "object"), v.matrices(palette, "palette"))

    def set_morph_weights(self, object: int, weights: ArrayLike) -> None:
        """Sets a weight for each morph target; they may be negative."""
        self._native.set_morph_weights(v.whole(object, "object"), v.doubles(weights, "weights", None))

    def set_positions(self, object: int, positions: ArrayLike) -> None:
        """Sets finished mesh-space positions (n, 3), in place of the pose and morph weights until those are set."""
        self._native.set_positions(v.whole(object, "object"), v.doubles(positions, "positions", None, 3))

    def reset_pose(self, object: int) -> None:
        """Goes back to the mesh as it was made: no pose, morph weights, positions, moved vertices or alpha factor."""
        self._native.reset_pose(v.whole(object, "object"))

    def set_placements(self, objects: Iterable[int], placements: Iterable[Placement]) -> None:
        """Moves, poses, shows and fades all of `objects`, or on an error none."""
        fields = tuple(v.instance(each, "an element of placements", Placement)._fields() for each in placements)
        self._native.set_placements(v.ids(objects, "objects"), fields)

    def objects(self) -> list[int]:
        """The ids, ascending."""
        ids: list[int] = np.frombuffer(self._native.objects(), np.uint64).tolist()
        return ids

    def describe(self, object: int) -> ObjectDesc:
        """The object's settings as they are now."""
        rows, user_data, layers, visible, cull, style = self._native.describe(v.whole(object, "object"))
        drawn = DrawStyle(**dict(zip(DrawStyle.__dataclass_fields__, style, strict=True)))
        return ObjectDesc(v.to_matrix(rows), user_data, layers, visible, v.name_of(cull, Cull), drawn)

    def bounds(self, object: int | None = None, *, fit: Fit = "quick") -> Box:
        """World-aligned bounds of one object, or of all that are visible. "tight" looks at every vertex."""
        return Box(
            *self._native.bounds(None if object is None else v.whole(object, "object"), v.choice(fit, "fit", Fit))
        )

    def memory_usage(self) -> int:
        """The bytes held now, with each mesh and alpha map counted once, beyond a loaded model's buffers."""
        return self._native.memory_usage()

    def prepare(self, budget: float | None = None, on_progress: Callable[[float], object] | None = None) -> Progress:
        """`Mesh.prepare` for every mesh. It is optional, and a large batch does it by itself."""
        return prepare(self._native, budget, on_progress)

    def __len__(self) -> int:
        return self._native.size()

    def __iter__(self) -> Iterator[int]:
        return iter(self.objects())

    def __contains__(self, object: Any) -> bool:
        return v.is_id(object) and self._native.contains(int(object))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene cannot be copied or pickled: its ids belong to it alone")

    def __repr__(self) -> str:
        return f"<Scene of {len(self)} object{'' if len(self) == 1 else 's'}>"

"""What queries answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values as v
from ._values import Array, Floats

HitKind = Literal["surface", "line", "point", "vertex", "edge", "midpoint", "cap", "intersection"]

# `HitRecord` in values.hpp.
HIT = np.dtype(
    [
        ("distance", "f8"),
        ("pixel_distance", "f8"),
        ("position", "f8", 3),
        ("normal", "f8", 3),
        ("barycentric", "f8", 3),
        ("texcoord", "f8", 2),
        ("object", "u8"),
        ("user_data", "u8"),
        ("primitive", "i4"),
        ("face", "i4"),
        ("vertices", "i4", 3),
        ("kind", "i2"),
        ("front_face", "?"),
        ("padding", "u1"),
    ]
)


def _interpolate(records: Array, attribute: ArrayLike) -> Floats:
    values = v.numeric(attribute, "attribute")
    vertices = records["vertices"]
    most = int(vertices.max(initial=-1))
    if values.ndim == 0 or most >= len(values):
        raise ValueError(f"attribute has the shape {values.shape}, but a hit is on vertex {most}")
    result = np.zeros(records.shape + values.shape[1:])
    result[vertices[..., 0] < 0] = np.nan
    for corner in range(3):
        used = vertices[..., corner] >= 0
        weights = records["barycentric"][..., corner][used]
        result[used] += values[vertices[..., corner][used]] * weights.reshape(-1, *[1] * (values.ndim - 1))
    return result


class Hit:
    """A place on an object. Immutable; queries make it."""

    __slots__ = ("_bytes",)

    def __init__(self, _record: bytes) -> None:
        self._bytes = v.made(_record, bytes, "a Hit comes from a query")

    def _field(self, name: str) -> Any:
        return np.frombuffer(self._bytes, HIT)[name][0]

    @property
    def object(self) -> int:
        """The id that `Scene.add` gave."""
        return int(self._field("object"))

    @property
    def user_data(self) -> int:
        """The object's own number."""
        return int(self._field("user_data"))

    @property
    def primitive(self) -> int:
        """Your own number of the triangle, segment or point; 0 for a shape."""
        return int(self._field("primitive"))

    @property
    def face(self) -> int:
        """The polygon that the mesh's `faces` gives for `primitive`; without those, `primitive`."""
        return int(self._field("face"))

    @property
    def kind(self) -> HitKind:
        """What was hit or snapped to."""
        kind: HitKind = v.name_of(self._field("kind"), HitKind)
        return kind

    @property
    def distance(self) -> float:
        """In world units from the ray's origin or the given point; for a cursor, from the near plane."""
        return float(self._field("distance"))

    @property
    def pixel_distance(self) -> float:
        """From the cursor, in cursor units."""
        return float(self._field("pixel_distance"))

    @property
    def position(self) -> Floats:
        """In world space."""
        return np.array(self._field("position"))

    @property
    def normal(self) -> Floats:
        """The front's unit normal in world space; zero for a line or a point."""
        return np.array(self._field("normal"))

    @property
    def front_face(self) -> bool:
        """Whether the front is the side that was hit."""
        return bool(self._field("front_face"))

    @property
    def vertices(self) -> tuple[int, ...]:
        """The vertex numbers: three of a triangle, two of a line or edge, one of a point, none of a shape."""
        return tuple(vertex for vertex in self._field("vertices").tolist() if vertex >= 0)

    @property
    def barycentric(self) -> Floats:
        """Three weights, for `vertices` in their order."""
        return np.array(self._field("barycentric"))

    @property
    def texcoord(self) -> Floats:
        """Zero if the mesh has no texture coordinates."""
        return np.array(self._field("texcoord"))

    def interpolate(self, attribute: ArrayLike) -> Floats:
        """The value here of an array with a row for each vertex, such as colours. Integers are taken as they are."""
        if not self.vertices:
            raise ValueError("the hit is on a shape, which has no vertices")
        value: Floats = _interpolate(np.frombuffer(self._bytes, HIT), attribute)[0]
        return value

    def __eq__(self, other: Any) -> bool:
        return self._bytes == other._bytes if isinstance(other, Hit) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __repr__(self) -> str:
        return (
            f"Hit(object={self.object}, primitive={self.primitive}, kind={self.kind!r}, "
            f"distance={self.distance:.10g}, position={v.show(self.position)})"
        )


def to_hit(record: bytes | None) -> Hit | None:
    return None if record is None else Hit(record)


class Hits:
    """The members of `Hit` as arrays, in the shape of the batch. They are views of one array of records.

    A miss has an infinite `distance`, an `object` of 0, a `primitive` of -1 and NaN for its vectors. Indexing gives a
    `Hit` or None for one element, and otherwise `Hits`, so `hits[hits.mask]` leaves out the misses.
    """

    __slots__ = ("_records",)

    def __init__(self, _records: Array) -> None:
        self._records = v.made(_records, np.ndarray, "Hits come from a batch of queries")

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the batch."""
        return tuple(self._records.shape)

    @property
    def mask(self) -> NDArray[np.bool_]:
        """True where something was hit."""
        return self.primitive >= 0

    @property
    def object(self) -> NDArray[np.uint64]:
        """The ids that `Scene.add` gave."""
        return self._records["object"]

    @property
    def user_data(self) -> NDArray[np.uint64]:
        """The objects' own numbers."""
        return self._records["user_data"]

    @property
    def primitive(self) -> NDArray[np.int32]:
        """Your own numbers of the triangles, segments or points."""
        return self._records["primitive"]

    @property
    def face(self) -> NDArray[np.int32]:
        """The polygons that the meshes' `faces` give; without those, `primitive`."""
        return self._records["face"]

    @property
    def kind(self) -> NDArray[np.str_]:
        """What was hit; empty for a miss."""
        return np.asarray(np.array([*get_args(HitKind), ""])[self._records["kind"]])

    @property
    def distance(self) -> Floats:
        """In world units from each origin or point; for a cursor, from the near plane."""
        return self._records["distance"]

    @property
    def pixel_distance(self) -> Floats:
        """From each cursor, in cursor units."""
        return self._records["pixel_distance"]

    @property
    def position(self) -> Floats:
        """In world space, (..., 3)."""
        return self._records["position"]

    @property
    def normal(self) -> Floats:
        """The fronts' unit normals in world space, (..., 3)."""
        return self._records["normal"]

    @property
    def front_face(self) -> NDArray[np.bool_]:
        """Whether the front is the side that was hit."""
        return self._records["front_face"]

    @property
    def vertices(self) -> NDArray[np.int32]:
        """The vertex numbers, (..., 3), filled up with -1."""
        return self._records["vertices"]

    @property
    def barycentric(self) -> Floats:
        """The weights of `vertices`, (..., 3)."""
        return self._records["barycentric"]

    @property
    def texcoord(self) -> Floats:
        """(..., 2); zero if the mesh has no texture coordinates."""
        return self._records["texcoord"]

    def interpolate(self, attribute: ArrayLike) -> Floats:
        """The values of an array with a row for each vertex, for hits on one mesh. NaN for a miss or a shape."""
        return _interpolate(self._records, attribute)

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Hit | None: ...
    @overload
    def __getitem__(self, index: slice | Array) -> "Hits": ...
    @overload
    def __getitem__(self, index: tuple[Any, ...]) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        records = self._records[index]
        if records.ndim > 0:
            return Hits(records)
        return Hit(records.tobytes()) if records["primitive"] >= 0 else None

    def __iter__(self) -> Iterator[Hit | None]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return f"<Hits of shape {self.shape}: {np.count_nonzero(self.mask)} hit>"


class Images(NamedTuple):
    """What a camera sees at each pixel's centre, in arrays of (height, width) with the top row first."""

    depth: Floats
    """From the eye along the camera's axis, as depth cameras give it, in world units. Infinite for a miss."""
    object: NDArray[np.uint64]
    """0 for a miss."""
    primitive: NDArray[np.int32]
    """-1 for a miss."""


class Selected:
    """An object and some of its parts. From a query, each array ascends, and is empty unless it was asked for.

    `edges` has two vertex numbers in a row, the lower first. With all arrays empty it stands for the whole object.
    """

    def __init__(
        self,
        object: int,
        user_data: int = 0,
        primitives: ArrayLike = (),
        vertices: ArrayLike = (),
        edges: ArrayLike = (),
        faces: ArrayLike = (),
    ) -> None:
        self.object = v.whole(object, "object")
        self.user_data = v.whole(user_data, "user_data")
        self.primitives: NDArray[np.int64] = v.wholes(primitives, "primitives", None).astype(np.int64)
        self.vertices: NDArray[np.int64] = v.wholes(vertices, "vertices", None).astype(np.int64)
        self.edges: NDArray[np.int64] = v.wholes(edges, "edges", None, 2).astype(np.int64)
        self.faces: NDArray[np.int64] = v.wholes(faces, "faces", None).astype(np.int64)

    def _lists(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in ("primitives", "vertices", "edges", "faces")}

    def _fields(self) -> tuple[Any, ...]:
        return self.object, self.user_data, *(v.wholes(parts, name).tobytes() for name, parts in self._lists().items())

    def __eq__(self, other: Any) -> bool:
        return self._fields() == other._fields() if isinstance(other, Selected) else NotImplemented

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(parts)} {name}" for name, parts in self._lists().items() if len(parts))
        return f"<Selected object {self.object}: {counts or 'whole'}>"


def to_selected(items: list[tuple[Any, ...]]) -> list[Selected]:
    def convert(object: int, user_data: int, *lists: bytes) -> Selected:
        item = Selected.__new__(Selected)  # Its checks would cost more than the query.
        item.object, item.user_data = object, user_data
        item.primitives, item.vertices, edges, item.faces = (np.frombuffer(x, "u4").astype(np.int64) for x in lists)
        item.edges = edges.reshape(-1, 2)
        return item

    return [convert(*fields) for fields in items]


@dataclass(frozen=True)
class Explanation:
    """Why an object was or was not picked."""

    reason: str
    """Such as "picked", "occluded" or "wrong_layer". Later versions may add reasons."""
    message: str
    """A sentence for a person; its wording may change."""
    hit: Hit | None
    """The place on the object that the reason is about, if there is one."""
    occluder: Hit | None
    """What is in front, or was picked instead."""
    alpha: float | None
    """For "cut_out"."""
    pixel_distance: float | None
    """For "missed" and "needs_radius": how far the object is from the cursor, if any of it is in view."""

    def __str__(self) -> str:
        return self.message

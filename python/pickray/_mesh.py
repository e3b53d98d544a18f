"""Meshes and their cut-outs."""

import inspect
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _buffers, _core
from . import _values as v
from ._buffers import DrawRange, Topology
from ._hits import Hit
from ._shapes import Box
from ._values import Array, Floats

Tuning = Literal["balanced", "fast_queries"]
Wrap = Literal["repeat", "clamp", "mirror"]
Sampling = Literal["linear", "nearest"]

BLEND_CUTOFF = 1 / 255
"""The cut-off for a blended material: it is absent only where it leaves no trace in an 8-bit picture."""


@dataclass(frozen=True)
class Progress:
    """How much is built."""

    fraction: float
    done: bool


def prepare(native: Any, budget: float | None, on_progress: Callable[[float], object] | None) -> Progress:
    v.function(on_progress, "on_progress")

    def go_on(fraction: float) -> float:
        answer = on_progress and on_progress(fraction)
        return float(answer is None or bool(answer))

    seconds = None if budget is None else v.limit(budget, "budget")
    return Progress(*native.prepare(seconds, None if on_progress is None else go_on))


class AlphaMap:
    """A texture's alpha, copied from (height, width) or (height, width, 4) with the first row at v = 0.

    uint8 and uint16 are taken as normalised, and other types as they are. Any number of meshes can share one.
    """

    def __init__(self, texels: ArrayLike) -> None:
        array = _buffers.alphas(texels, "texels", 2)
        self._height, self._width = array.shape
        self._native = _core.create_alpha_map(array.reshape(-1), self._width, self._height)

    def __repr__(self) -> str:
        return f"<AlphaMap {self._width} x {self._height}>"


@dataclass(frozen=True, eq=False)
class AlphaSample:
    """A point of a triangle whose alpha is wanted."""

    primitive: int
    barycentric: Floats
    texcoord: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Cutout:
    """Makes a range of triangles absent where factor x map x vertex alpha x callback is under `cutoff`."""

    first: int = 0
    count: int | None = None
    """Left out, all triangles from `first` on."""
    cutoff: float = 0.5
    factor: float = 1
    map: AlphaMap | None = None
    """Needs the mesh's `texcoords`."""
    sampling: Sampling = "linear"
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    transform: ArrayLike = ((1, 0, 0), (0, 1, 0))
    """2 x 3: the map is read at `transform @ (u, v, 1)`."""
    callback: Callable[[AlphaSample], float] | None = None
    """Gives an alpha, and the same one for the same sample."""

    def _fields(self) -> tuple[Any, ...]:
        v.function(self.callback, "callback")
        cutout = weakref.ref(self)  # The collector cannot see what the extension holds. The mesh holds the cut-out.

        def alpha(primitive: int, barycentric: list[float], texcoord: list[float]) -> float:
            alive = cutout()
            if alive is None or alive.callback is None:
                raise ReferenceError("the cut-out's callback has been collected")
            return float(alive.callback(AlphaSample(primitive, np.array(barycentric), np.array(texcoord))))

        return (
            v.whole(self.first, "first", v.UINT32_MAX),
            None if self.count is None else v.whole(self.count, "count", v.UINT32_MAX),
            float(self.cutoff),
            float(self.factor),
            None if self.map is None else v.instance(self.map, "map", AlphaMap)._native,
            v.vector(v.numeric(self.transform, "transform", 2, 3).ravel(), "transform", 6),
            v.choice(self.sampling, "sampling", Sampling),
            v.choice(self.wrap_u, "wrap_u", Wrap),
            v.choice(self.wrap_v, "wrap_v", Wrap),
            None if self.callback is None else alpha,
        )


class Mesh:
    """Geometry in its own space. Immutable, and shared by any number of objects and scenes.

    Arrays may have any real dtype and layout. All are copied, so they are yours to change afterwards. Positions are
    kept as float32, from a place near the mesh if it is far from zero, so their error is relative to its size.

    Args:
        positions: (n, 3).
        indices: A row for each primitive, or one flat list. Left out, the vertices are taken in order.
        topology: Strips restart at -1, or at the largest value of an unsigned dtype.
        tuning: "fast_queries" gives quicker rays, for several times the memory and time to prepare.
        joints: (n, 1 to 8), places in the palette of `Scene.set_pose`.
        weights: Of the same shape. They are normalised, and a vertex with none stays at rest.
        morph_targets: For each target, (n, 3) offsets.
        texcoords: (n, 2). Here and in `vertex_alpha`, uint8 and uint16 are taken as normalised.
        vertex_alpha: (n,), or (n, 4) with alpha last. It counts in the `cutouts` only.
        cutouts: Their ranges may not overlap. Other triangles are solid.
        range: The part that is drawn. Primitives count from its start, and vertices keep the buffer's numbers.
        faces: For each primitive, the number of its polygon. An edge inside one polygon is no edge.
    """

    _cutouts: tuple[Cutout, ...] = ()

    def __init__(
        self,
        positions: ArrayLike,
        indices: ArrayLike | None = None,
        *,
        topology: Topology = "triangles",
        tuning: Tuning = "balanced",
        joints: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        morph_targets: Iterable[ArrayLike] = (),
        texcoords: ArrayLike | None = None,
        vertex_alpha: ArrayLike | None = None,
        cutouts: Iterable[Cutout] = (),
        range: DrawRange | tuple[int, ...] | None = None,
        faces: ArrayLike | None = None,
    ) -> None:
        kinds = v.choice(topology, "topology", Topology), v.choice(tuning, "tuning", Tuning)
        geometry = _buffers.read_geometry(positions, indices, topology, None if range is None else DrawRange(*range))
        count = len(geometry.positions)
        kept = tuple(v.instance(cutout, "an element of cutouts", Cutout) for cutout in cutouts)
        fields = (
            *kinds,
            None if geometry.range is None else tuple(geometry.range),
            tuple(cutout._fields() for cutout in kept),
            [v.packed(v.numeric(each, f"morph_targets[{i}]", count, 3), "f4") for i, each in enumerate(morph_targets)],
            *_buffers.read_skin(joints, weights),
            None if texcoords is None else _buffers.fractions(v.numeric(texcoords, "texcoords", count, 2)),
            None if vertex_alpha is None else _buffers.alphas(vertex_alpha, "vertex_alpha", 1),
            None if faces is None else v.wholes(faces, "faces", None, most=v.INT32_MAX),
        )
        try:
            self._native = _core.create_mesh(geometry.positions, geometry.origin, geometry.indices, fields)
        except ValueError:
            # Only now is it worth a pass to name a bad index as the user wrote it.
            if indices is not None and range is None:
                _buffers.check_indices(indices, topology, count)
            raise
        self._cutouts = kept

    @classmethod
    def from_trimesh(cls, mesh: Any, **options: Any) -> "Mesh":
        """From a `trimesh.Trimesh` or `trimesh.PointCloud`, with its numbering. `options` are those of `Mesh`."""
        if not hasattr(mesh, "vertices") or hasattr(mesh, "entities"):
            advice = "; its to_mesh() gives one" if hasattr(mesh, "to_mesh") else ""
            raise TypeError(f"expected a trimesh.Trimesh or PointCloud, not {type(mesh).__name__}{advice}")
        if hasattr(mesh, "faces"):
            return cls(mesh.vertices, mesh.faces, **options)
        return cls(mesh.vertices, topology="points", **options)

    @classmethod
    def from_open3d(cls, mesh: Any, **options: Any) -> "Mesh":
        """From Open3D's `TriangleMesh`, `LineSet` or `PointCloud`, legacy or tensor, with its numbering."""

        def find(legacy: str, group: str, key: str) -> Array | None:
            if hasattr(mesh, legacy):
                return np.asarray(getattr(mesh, legacy))
            if not hasattr(mesh, group):
                return None
            tensors = getattr(mesh, group)
            return tensors[key].cpu().numpy() if key in tensors else np.empty(0, np.int32)

        triangles, lines = find("triangles", "triangle", "indices"), find("lines", "line", "indices")
        positions = find(*(("points", "point") if triangles is None else ("vertices", "vertex")), "positions")
        if positions is None:
            raise TypeError(f"expected an Open3D TriangleMesh, LineSet or PointCloud, not {type(mesh).__name__}")
        if triangles is not None:
            return cls(positions, triangles, **options)
        return cls(positions, lines, topology="points" if lines is None else "lines", **options)

    @classmethod
    def from_pyvista(cls, mesh: Any, **options: Any) -> "Mesh":
        """From a PyVista data set's surface, or else its lines, or else its points.

        A hit's `face` is PyVista's cell number. The `vertices` of a `PolyData` keep their numbers, and so do those of
        a grid, whose outer surface is taken.
        """
        if not hasattr(mesh, "points") or not hasattr(mesh, "extract_surface"):
            raise TypeError(f"expected a PyVista data set, not {type(mesh).__name__}")
        is_surface = hasattr(mesh, "is_all_triangles")
        if is_surface and mesh.is_all_triangles:
            return cls(mesh.points, mesh.regular_faces, **options)
        if mesh.n_cells == 0 or (is_surface and mesh.n_verts == mesh.n_cells):
            return cls(mesh.points, topology="points", **options)

        numbered = mesh.copy(deep=False)
        numbered.clear_data()
        numbered.cell_data["cell"] = np.arange(mesh.n_cells)
        numbered.point_data["point"] = np.arange(mesh.n_points)
        # Newer versions warn unless they are told an algorithm, which older ones do not take.
        choice = {"algorithm": None} if "algorithm" in inspect.signature(mesh.extract_surface).parameters else {}
        surface = numbered if is_surface else numbered.extract_surface(**choice)
        flat = surface.triangulate()
        if flat.faces.size > 0:
            topology, corners = "triangles", flat.faces.reshape(-1, 4)[:, 1:]
        else:
            flat = surface.triangulate(pass_lines=True)
            topology, corners = "lines", flat.lines.reshape(-1, 3)[:, 1:]
        found: dict[str, Any] = {"topology": topology, "faces": np.asarray(flat.cell_data["cell"])[-len(corners) :]}
        return cls(mesh.points, np.asarray(flat.point_data["point"])[corners], **(found | options))

    @property
    def topology(self) -> Topology:
        """As it was given."""
        topology: Topology = v.name_of(self._native.describe()[0], Topology)
        return topology

    @property
    def vertex_count(self) -> int:
        """Of the whole buffer, also with a `range`."""
        return self._native.describe()[1]

    @property
    def primitive_count(self) -> int:
        """Of triangles, segments or points."""
        return self._native.describe()[2]

    @property
    def joint_count(self) -> int:
        """One more than the highest joint with a weight; 0 without a skin."""
        return self._native.describe()[3]

    @property
    def morph_target_count(self) -> int:
        """How many weights `Scene.set_morph_weights` takes."""
        return self._native.describe()[4]

    def bounds(self) -> Box:
        """Of the vertices at rest."""
        return Box(*self._native.bounds())

    def memory_usage(self) -> int:
        """The bytes held now, beyond alpha maps and a loaded model's buffers."""
        return self._native.memory_usage()

    def prepare(self, budget: float | None = None, on_progress: Callable[[float], object] | None = None) -> Progress:
        """Optional: builds now what queries would build later, without the GIL. Threads that call it share the work.

        It stops after `budget` seconds, or when `on_progress(fraction)` returns False. Nothing built is lost.
        """
        return prepare(self._native, budget, on_progress)

    def strongest_joint(self, hit: Hit) -> int | None:
        """The joint with the largest weight at a hit on this mesh, if any."""
        return self._native.strongest_joint(v.instance(hit, "hit", Hit)._bytes)

    def __repr__(self) -> str:
        return f"<Mesh of {self.primitive_count} {self.topology.replace('_strip', 's')}, {self.vertex_count} vertices>"

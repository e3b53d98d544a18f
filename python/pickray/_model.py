"""Model files."""

import errno
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from . import _values as v
from ._mesh import Mesh, Tuning
from ._options import Cull, Placement, bits
from ._scene import Scene
from ._values import Floats

_NO_LOADERS = """\
This pickray was built without its model loaders, whose libraries were not found. On Debian or Ubuntu:

    sudo apt-get install libassimp-dev libdraco-dev libfast-float-dev libmeshoptimizer-dev libpugixml-dev \\
        libstb-dev libutfcpp-dev libwebp-dev nlohmann-json3-dev zlib1g-dev

Then install pickray again, with pip's --force-reinstall --no-cache-dir. Or read the file with another library:

    pickray.Mesh.from_trimesh(trimesh.load_mesh(file))"""


@dataclass(frozen=True, eq=False)
class ModelObject:
    """One part of one instance of one node: what becomes an object of a scene."""

    name: str
    node: int
    """Its place in `Model.nodes`."""
    instance: int
    part: int
    mesh: Mesh
    material: str
    """The material's name."""
    selectable: bool
    """False if the file says that clicks pass through it."""
    hoverable: bool
    """False if the file says that hovering passes through it."""
    joint_names: list[str] = field(repr=False)
    """In the order of its palette."""
    joint_nodes: list[int] = field(repr=False)
    """The same joints, as places in `Model.nodes`."""
    instance_transform: Floats = field(repr=False)
    """Where it stands in its node's space."""
    _buffer: Callable[[str], bytes] = field(repr=False)

    def _attribute(self, name: str, columns: int) -> NDArray[np.float32] | None:
        data = self._buffer(name)
        return v.unpack(data, np.float32, columns) if data else None

    def positions(self) -> NDArray[np.float32]:
        """A copy of the vertices (n, 3), at rest and before the object's transform."""
        return v.unpack(self._buffer("positions"), np.float32, 3)

    def normals(self) -> NDArray[np.float32] | None:
        """A copy of their normals (n, 3), if the file has them."""
        return self._attribute("normals", 3)

    def texcoords(self) -> NDArray[np.float32] | None:
        """A copy of the texture coordinates (n, 2) that the material uses, if any."""
        return self._attribute("texcoords", 2)

    def colors(self) -> NDArray[np.float32] | None:
        """A copy of their linear RGBA colours (n, 4), if the file has them."""
        return self._attribute("colors", 4)

    def indices(self) -> NDArray[np.uint32]:
        """A copy of the vertex numbers, a row for each primitive."""
        numbers = v.unpack(self._buffer("indices"), np.uint32)
        corners = {"lines": 2, "points": 1}.get(self.mesh.topology, 3)
        in_order = np.arange(corners * self.mesh.primitive_count, dtype=np.uint32)
        return (numbers if len(numbers) else in_order).reshape(-1, corners)


@dataclass(frozen=True)
class Node:
    """A place in a file's hierarchy."""

    name: str
    parent: int | None
    joint: bool


@dataclass(frozen=True)
class Animation:
    """Its times are in seconds."""

    name: str
    start: float
    end: float


@dataclass(frozen=True)
class Names:
    """The names that a model uses: each once, in the order of `Model.objects`."""

    objects: list[str]
    materials: list[str]
    joints: list[str]
    morphs: list[str]


@dataclass(frozen=True, eq=False)
class Axes:
    """How a model is meant to be seen, in its own coordinates."""

    up: Floats
    front: Floats
    """Towards someone who sees it from the front."""
    left_handed: bool
    """A right-handed camera shows it mirrored."""
    stated: bool
    """The file or its format says so. Otherwise these are only the custom."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a file may ask for. The defaults are well above real use."""

    node_depth: int = 10_000
    instances: int = 4_000_000
    image_pixels: int = 2**28
    decompressed_bytes: int = 2**32


def _object(fields: tuple[Any, ...], buffer: Callable[[str], bytes]) -> ModelObject:
    name, node, instance, part, native, material, selectable, hoverable, joint_names, joint_nodes, rows = fields
    mesh = Mesh.__new__(Mesh)
    mesh._native = native
    skin = joint_names, joint_nodes
    return ModelObject(
        name, node, instance, part, mesh, material, selectable, hoverable, *skin, v.to_matrix(rows), buffer
    )


class Model:
    """A file that `load` has read.

    Its methods take a moment: an `animation` by name or number, a `time` in seconds, and weights of `morphs` by name.
    """

    objects: list[ModelObject]
    nodes: list[Node]
    animations: list[Animation]
    names: Names
    axes: Axes
    warnings: list[str]
    """What was missing or left out without stopping the load."""

    def __init__(self, _native: "_core.Model") -> None:
        self._native = v.made(_native, getattr(_core, "Model", ()), "a Model comes from pickray.load")
        objects, nodes, animations, self.warnings, names, (up, front, left_handed, stated) = _native.describe()
        self.objects = [_object(fields, partial(_native.buffer, i)) for i, fields in enumerate(objects)]
        self.nodes = [Node(*each) for each in nodes]
        self.animations = [Animation(*each) for each in animations]
        self.names = Names(*names)
        self.axes = Axes(np.array(up), np.array(front), left_handed, stated)

    def _moment(self, animation: int | str | None, time: float, morphs: Mapping[str, float] | None) -> tuple[Any, ...]:
        if isinstance(animation, str):
            names = [each.name for each in self.animations]
            if animation not in names:
                raise ValueError(f"there is no animation {animation!r}; the model has {names}")
            animation = names.index(animation)
        weights = tuple((str(name), float(weight)) for name, weight in (morphs or {}).items())
        return None if animation is None else v.whole(animation, "animation", v.UINT32_MAX), float(time), weights

    def add_to(
        self,
        scene: Scene,
        *,
        animation: int | str | None = None,
        time: float = 0,
        morphs: Mapping[str, float] | None = None,
        cull: Cull | None = None,
        layers: int = 1,
        unselectable_layers: int = 0,
        first_user_data: int = 0,
    ) -> list[int]:
        """Adds all of `objects`, placed and posed, and gives their ids. The i-th has `first_user_data + i`.

        Unless `cull` says otherwise, back faces are culled where the material is not double-sided.
        """
        fields = (
            None if cull is None else v.choice(cull, "cull", Cull),
            v.whole(first_user_data, "first_user_data"),
            bits(layers, "layers"),
            bits(unselectable_layers, "unselectable_layers"),
            self._moment(animation, time, morphs),
        )
        added = self._native.add_to(v.instance(scene, "scene", Scene)._native, fields)
        ids: list[int] = np.frombuffer(added, np.uint64).tolist()
        return ids

    def placements(
        self, animation: int | str | None = None, time: float = 0, *, morphs: Mapping[str, float] | None = None
    ) -> list[Placement]:
        """One for each of `objects`, for `Scene.set_placements`."""
        placed = self._native.placements(self._moment(animation, time, morphs))
        return [
            Placement(v.to_matrix(rows), v.unpack(palette, "f8", 4, 4), v.unpack(weights, "f4"), visible, alpha)
            for rows, palette, weights, visible, alpha in placed
        ]

    def node_transforms(self, animation: int | str | None = None, time: float = 0) -> Floats:
        """For each of `nodes`, the transform from its space to the file's, (n, 4, 4)."""
        return v.unpack(self._native.node_transforms(self._moment(animation, time, None)), np.float64, 4, 4)

    def __repr__(self) -> str:
        primitives = sum(each.mesh.primitive_count for each in self.objects)
        return f"<Model of {len(self.objects)} objects, {primitives} primitives, {len(self.animations)} animations>"


def extensions() -> list[str]:
    """The extensions that `load` reads, such as ".glb". Empty in a build without the loaders."""
    return _core.extensions()


def load(
    file: str | os.PathLike[str],
    *,
    tuning: Tuning = "balanced",
    faces: bool = False,
    encoding: str = "",
    limits: Limits | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Model:
    """Reads glTF, OBJ, STL, PLY, OFF, FBX, PMX, 3MF and more. It releases the GIL, and answers Ctrl+C.

    Args:
        file: What it refers to is read only if that is a regular local file.
        tuning: As for `Mesh`.
        faces: Give each mesh the file's own polygons as its `faces`.
        encoding: The code page of names that are not in Unicode, such as "shift-jis".
        limits: What the file may ask for.
        on_progress: Is given the fraction done now and then. Raise from it to stop.

    Raises:
        ImportError: This build has no loaders. The message says what to install.
        OSError: The file cannot be read.
        ValueError: It is malformed, over a limit, or of a format that is not read.
    """
    if not extensions():
        raise ImportError(_NO_LOADERS)
    path = os.fsdecode(file)
    if not os.path.exists(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    v.function(on_progress, "on_progress")

    def report(fraction: float) -> float:
        if on_progress is not None:
            on_progress(fraction)
        return 1.0

    most = asdict(Limits() if limits is None else v.instance(limits, "limits", Limits))
    fields = (
        v.choice(tuning, "tuning", Tuning),
        v.instance(encoding, "encoding", str),
        bool(faces),
        *(v.whole(value, f"limits.{name}") for name, value in most.items()),
        None if on_progress is None else report,
    )
    return Model(_core.load(path, fields))

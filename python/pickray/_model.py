"""Model files."""

import errno
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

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
    selectable: bool
    joint_names: list[str] = field(repr=False)
    """In the order of its palette."""
    _buffers: Callable[[], tuple[bytes, bytes]] = field(repr=False)

    def positions(self) -> NDArray[np.float32]:
        """A copy of the vertices (n, 3), at rest and before the object's transform."""
        return v.unpack(self._buffers()[0], np.float32, 3)

    def indices(self) -> NDArray[np.uint32]:
        """A copy of the vertex numbers, a row for each primitive."""
        numbers = v.unpack(self._buffers()[1], np.uint32)
        corners = {"lines": 2, "points": 1}.get(self.mesh.topology, 3)
        in_order = np.arange(corners * self.mesh.primitive_count, dtype=np.uint32)
        return (numbers if len(numbers) else in_order).reshape(-1, corners)


class Node(NamedTuple):
    """A place in a file's hierarchy."""

    name: str
    parent: int | None
    joint: bool


class Animation(NamedTuple):
    """Its times are in seconds."""

    name: str
    start: float
    end: float


def _wrap(native: _core.Mesh) -> Mesh:
    mesh = Mesh.__new__(Mesh)
    mesh._native = native
    return mesh


class Model:
    """A file that `load` has read.

    Its methods take a moment: an `animation` by name or number, a `time` in seconds, and weights of `morphs` by name.
    """

    objects: list[ModelObject]
    nodes: list[Node]
    animations: list[Animation]
    morph_names: list[str]
    warnings: list[str]
    """What was missing or left out without stopping the load."""
    up: Floats
    """This and `front` say how the model is meant to be seen."""
    front: Floats

    def __init__(self, native: "_core.Model") -> None:
        self._native = native
        objects, nodes, animations, self.morph_names, self.warnings, up, front = native.describe()
        self.objects = [
            ModelObject(
                name, node, instance, part, _wrap(mesh), material, selectable, joints, partial(native.buffers, i)
            )
            for i, (name, node, instance, part, mesh, material, selectable, joints) in enumerate(objects)
        ]
        self.nodes = [Node(*each) for each in nodes]
        self.animations = [Animation(*each) for each in animations]
        self.up, self.front = np.array(up), np.array(front)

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
    on_progress: Callable[[float], object] | None = None,
) -> Model:
    """Reads glTF, OBJ, STL, PLY, OFF, FBX, PMX, 3MF and more. It releases the GIL, and answers Ctrl+C.

    Args:
        file: What it refers to is read only if that is a regular local file.
        tuning: As for `Mesh`.
        faces: Give each mesh the file's own polygons as its `faces`.
        encoding: The code page of names that are not in Unicode, such as "shift-jis".
        on_progress: Is given the fraction done now and then. Raise from it to stop.

    Raises:
        ImportError: This build has no loaders. The message says what to install.
        OSError: The file cannot be read.
        ValueError: It is malformed, or of a format that is not read.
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

    options = v.choice(tuning, "tuning", Tuning), str(encoding), bool(faces), None if on_progress is None else report
    return Model(_core.load(path, options))

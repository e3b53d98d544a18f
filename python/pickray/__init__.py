"""Picking, ray casting and selection on meshes, with no wait for a build.

    scene = pickray.Scene()
    scene.add(pickray.Mesh(positions, indices))
    hit = scene.raycast(origin, direction)
    hits = scene.raycast_many(origins, directions)

Matrices multiply column vectors, so the translation is in the last column. Angles are in radians. A cursor is (x, y)
from the top left corner, and pixel (i, j) has its centre at (i + 0.5, j + 0.5).
"""

import os as _os

from . import _core
from ._buffers import DrawRange, Topology
from ._camera import (
    Camera,
    DepthRange,
    Handedness,
    Region,
    look_at,
    orthographic,
    perspective,
    rotation,
    scaling,
    translation,
)
from ._gizmo import (
    Drag,
    Gizmo,
    GizmoChange,
    GizmoHandle,
    GizmoMode,
    GizmoOptions,
    GizmoPrimitive,
    RotateDrag,
    ScaleDrag,
)
from ._hits import Explanation, Hit, HitKind, Hits, Images, Selected
from ._mesh import BLEND_CUTOFF, AlphaMap, AlphaSample, Cutout, Mesh, Progress, Sampling, Tuning, Wrap
from ._model import Animation, Axes, Limits, Model, ModelObject, Names, Node, extensions, load
from ._options import Cull, DrawStyle, Filter, Fit, ObjectDesc, Placement, Prefer
from ._pointer import (
    ClickCycle,
    PointerButton,
    PointerEvent,
    PointerEventKind,
    PointerTracker,
    SelectionChange,
    SelectionSet,
    SelectMode,
)
from ._scene import Scene
from ._shapes import Box, Capsule, FlatHit, OrientedBox, Plane, Ray, SolidHit, Sphere, Triangle, intersect

__all__ = [
    "BLEND_CUTOFF",
    "AlphaMap",
    "AlphaSample",
    "Animation",
    "Axes",
    "Box",
    "Camera",
    "Capsule",
    "ClickCycle",
    "Cull",
    "Cutout",
    "DepthRange",
    "Drag",
    "DrawRange",
    "DrawStyle",
    "Explanation",
    "Filter",
    "Fit",
    "FlatHit",
    "Gizmo",
    "GizmoChange",
    "GizmoHandle",
    "GizmoMode",
    "GizmoOptions",
    "GizmoPrimitive",
    "Handedness",
    "Hit",
    "HitKind",
    "Hits",
    "Images",
    "Limits",
    "Mesh",
    "Model",
    "ModelObject",
    "Names",
    "Node",
    "ObjectDesc",
    "OrientedBox",
    "Placement",
    "Plane",
    "PointerButton",
    "PointerEvent",
    "PointerEventKind",
    "PointerTracker",
    "Prefer",
    "Progress",
    "Ray",
    "Region",
    "RotateDrag",
    "Sampling",
    "ScaleDrag",
    "Scene",
    "SelectMode",
    "Selected",
    "SelectionChange",
    "SelectionSet",
    "SolidHit",
    "Sphere",
    "Topology",
    "Triangle",
    "Tuning",
    "Wrap",
    "extensions",
    "instruction_set",
    "intersect",
    "load",
    "look_at",
    "orthographic",
    "perspective",
    "rotation",
    "scaling",
    "translation",
]
__version__ = _core.version()


def instruction_set() -> str:
    """What queries run on here: "avx2", "sse2", "neon" or "scalar". Answers do not depend on it."""
    return _core.instruction_set()


if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_core.forget_other_threads)

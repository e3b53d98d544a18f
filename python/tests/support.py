"""Geometry whose answers are known, and a brute-force caster that shares nothing with pickray."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import pickray as pr

ROOT = Path(__file__).parents[2]
DOWN = (0, 0, -1)

# From -1 to 1 in the plane z = 0, facing +z. Triangle 0 is below the diagonal y = x.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
HALVES = np.array([[0, 1, 2], [0, 2, 3]])


def square(**options):
    return pr.Mesh(SQUARE, HALVES, **options)


def scene_of(geometry, *transform, **settings):
    scene = pr.Scene()
    return scene, scene.add(geometry, *transform, **settings)


def top_view():
    """From z = 10, with 50 pixels to a unit and the origin at the cursor (100, 100)."""
    lens = pr.orthographic(4, 1, 0, 100, depth_range="zero_to_one")
    return pr.Camera(pr.look_at((0, 0, 10), (0, 0, 0)), lens, (200, 200), "zero_to_one")


def over(x, y):
    return 100 + 50 * x, 100 - 50 * y


def soup(count, seed=0, size=0.3):
    random = np.random.default_rng(seed)
    corners = random.uniform(-1, 1, (count, 1, 3)) + random.uniform(-size, size, (count, 3, 3))
    return corners.reshape(-1, 3).astype(np.float32).astype(float), np.arange(3 * count).reshape(-1, 3)


def rays(count, seed=1):
    random = np.random.default_rng(seed)
    origins = random.uniform(-3, 3, (count, 3))
    return origins, random.uniform(-1, 1, (count, 3)) - origins


def brute_force(positions, indices, origins, directions):
    """Each ray's distance and triangle, by solving for the weights."""
    a, b, c = positions[indices].transpose(1, 0, 2)
    unit = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    systems = np.stack(np.broadcast_arrays(b - a, c - a, -unit[:, None]), axis=-1)
    u, v, t = np.linalg.solve(systems, (origins[:, None] - a)[..., None])[..., 0].transpose(2, 0, 1)
    t = np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0), t, np.inf)
    return t.min(axis=1), np.where(np.isfinite(t.min(axis=1)), t.argmin(axis=1), -1)


def run_alone(program):
    """Runs a program in its own interpreter, which must end well and in silence, and gives what it printed."""
    head = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\nfrom support import *\n"
    command = [sys.executable, "-c", head + textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.strip()

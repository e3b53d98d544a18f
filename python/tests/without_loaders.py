"""A program, for an install that has neither the loaders nor anything but NumPy."""

import sys

import pickray

scene = pickray.Scene()
scene.add(pickray.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]))
assert scene.raycast((0.25, 0.25, 2), (0, 0, -1)).distance == 2
assert scene.raycast_many([(0.25, 0.25, 2), (5, 5, 2)], (0, 0, -1)).primitive.tolist() == [0, -1]
assert pickray.extensions() == []
try:
    pickray.load("model.glb")
except ImportError as error:
    sys.exit(0 if "libassimp-dev" in str(error) else f"load did not say what to install: {error}")
sys.exit("load did not refuse")

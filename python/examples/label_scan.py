"""Lassoes a scan from a camera, and saves a label for each of its vertices and triangles.

    python label_scan.py bunny.obj labels.npz --label ears 245,130 420,85 440,160 305,215 --picture view.ppm

Each --label is a name and an outline in the picture's pixels; run it without any to get the picture first. Only what
the camera sees is labelled, unless you add --through. A later label goes over an earlier one.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pickray


def read_arguments() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scan", type=Path, help="a mesh or a point cloud, such as a PLY, OBJ or STL file")
    parser.add_argument("output", type=Path, help="the .npz file to write")
    parser.add_argument("--label", nargs="+", action="append", default=[], metavar=("NAME", "X,Y"))
    parser.add_argument("--through", action="store_true", help="label what is hidden too")
    parser.add_argument("--size", nargs=2, type=int, default=(800, 600), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--direction", nargs=3, type=float, help="to look along; by default at the scan's front")
    parser.add_argument("--camera", type=Path, help="an .npz file with OpenCV's `intrinsics` and `world_to_camera`")
    parser.add_argument("--picture", type=Path, help="a .ppm file to draw the view and the labels to")
    return parser.parse_args()


def draw(file: Path, scene: pickray.Scene, camera: pickray.Camera, labels: NDArray[Any], first: NDArray[Any]) -> None:
    """Shades what each pixel picks, in the colour of its label."""
    width, height = map(int, camera.viewport[2:])
    hits = scene.pick_many(camera, np.dstack(np.meshgrid(np.arange(width), np.arange(height))) + 0.5)
    seen = hits[hits.mask]
    label = labels[first[seen.user_data] + seen.primitive]
    colors = np.array([(230, 90, 60), (60, 150, 230), (90, 190, 90), (230, 190, 50)])[(label - 1) % 4]
    colors[label == 0] = 210
    light = np.where(seen.kind == "surface", np.abs(seen.normal @ camera.view[2, :3]), 1)
    picture = np.zeros((height, width, 3), np.uint8)
    picture[hits.mask] = colors * (0.25 + 0.75 * light[:, None])
    file.write_bytes(f"P6 {width} {height} 255\n".encode() + picture.tobytes())


def main() -> None:
    """Labels the scan."""
    arguments = read_arguments()
    model = pickray.load(arguments.scan)
    scene = pickray.Scene()
    for object in model.add_to(scene, cull="none"):
        scene.set_style(object, pickray.DrawStyle(width=3))  # So that a cloud's points hide those behind them.

    if arguments.camera:
        photo = np.load(arguments.camera)
        camera = pickray.Camera.from_intrinsics(
            photo["intrinsics"], arguments.size, world_to_camera=photo["world_to_camera"]
        )
    else:
        direction, up = arguments.direction or -model.axes.front, model.axes.up
        if not np.cross(direction, up).any():
            up = -model.axes.front
        camera = pickray.Camera.frame(scene.bounds(), arguments.size, direction=direction, up=up)

    # A file may have several parts. Their labels follow one another, and a part's user data is its number.
    first_vertex = np.cumsum([0, *(part.mesh.vertex_count for part in model.objects)])
    first_primitive = np.cumsum([0, *(part.mesh.primitive_count for part in model.objects)])
    vertices, primitives = np.zeros(first_vertex[-1], np.int32), np.zeros(first_primitive[-1], np.int32)
    names = ["unlabelled"]
    for name, *outline in arguments.label:
        if name not in names:
            names.append(name)
        lasso = pickray.Region.lasso([[float(number) for number in corner.split(",")] for corner in outline])
        for part in scene.select(camera, lasso, visible_only=not arguments.through, primitives=True, vertices=True):
            vertices[first_vertex[part.user_data] + part.vertices] = names.index(name)
            primitives[first_primitive[part.user_data] + part.primitives] = names.index(name)

    np.savez_compressed(arguments.output, names=names, vertex_labels=vertices, primitive_labels=primitives)
    for label, name in enumerate(names):
        print(f"{name}: {np.sum(vertices == label)} vertices, {np.sum(primitives == label)} primitives")
    if arguments.picture:
        draw(arguments.picture, scene, camera, primitives, first_primitive)


if __name__ == "__main__":
    main()

"""Uses the flags, keys and events of release 1.1's viewer, with real input on a display of its own.

python3 window.py pickray-view. It needs Xvfb and xdotool. scene_files.cmake describes the models.
The event `device` is Direct3D's alone, and has no members.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOM = str(HERE / "room.gltf")
FRONT = ["--eye=0,0,10", "--target=0,0,0", "--fov=90", "--size=800x600"]


def has(found: Any, wanted: Any, tolerance: float) -> bool:
    """Whether `found` is `wanted`, but for further members. A type stands for any value of it."""
    if isinstance(wanted, type):
        return isinstance(found, wanted)
    if isinstance(wanted, dict):
        return all(key in found and has(found[key], value, tolerance) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(has(found[i], item, tolerance) for i, item in enumerate(wanted))
    if isinstance(wanted, (str, bool)):
        return bool(found == wanted)
    return bool(abs(found - wanted) <= tolerance)


def check(found: Any, wanted: Any, tolerance: float = 0.02) -> None:
    if not has(found, wanted, tolerance):
        raise AssertionError(f"wanted {wanted}, found {found}")


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def running(*command: str) -> Iterator[Iterator[str]]:
    """The lines that a program prints. It is ended afterwards."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout
        try:
            yield process.stdout
        finally:
            process.terminate()


class Viewer:
    def __init__(self, lines: Iterator[str]) -> None:
        self.lines = lines
        self.expect("", "ready", panel=[int] * 4, size=[800, 600])
        self.window = xdotool("search", "--sync", "--onlyvisible", "--name", "^pickray").split()[0]
        xdotool("windowfocus", self.window)

    def expect(self, steps: str, name: str, **members: Any) -> Any:
        """Sends `steps`. The next event of that name must have `members`."""
        if steps:
            xdotool(*steps.split())
        for line in self.lines:
            event = json.loads(line)
            if event["event"] == name:
                check(event, members)
                return event
        raise AssertionError(f"the viewer ended before the event {name}")

    def to_pixel(self, x: float, y: float) -> str:
        return f" mousemove --window {self.window} {round(x)} {round(y)} "

    def to(self, x: float, y: float) -> str:
        """To the point (x, y, 0), as FRONT sees it."""
        return self.to_pixel(400 + 30 * x, 300 - 30 * y)

    def click(self, x: float, y: float) -> str:
        return self.to(x, y) + "click 1 "


@contextmanager
def opened(*arguments: str) -> Iterator[Viewer]:
    with running(sys.argv[1], "--log-events", *arguments) as lines:
        yield Viewer(lines)


def select(viewer: Viewer) -> None:
    viewer.expect(viewer.to(0, 0), "hover", objects=["table"])
    viewer.expect(viewer.click(6, 3), "select", objects=["lid"])
    viewer.expect("keydown ctrl" + viewer.click(6, 0), "select", objects=["lid", "wall"])
    viewer.expect("keyup ctrl key Escape", "selection", objects=[])
    viewer.expect("key 2" + viewer.click(6.5, 2.5), "select", objects=["lid"], primitives=1)
    viewer.expect("key 3" + viewer.click(7, 3), "select", objects=["lid"], edges=1)
    viewer.expect("key 4" + viewer.click(7, 4), "select", objects=["lid"], vertices=1)
    viewer.expect("key 1 key b", "tool", tool="box")
    box = viewer.to(8, 5) + "mousedown 1" + viewer.to(3, 1.5) + "mouseup 1"
    viewer.expect(box, "select", objects=["face", "lid"])
    viewer.expect("key e" + box, "select", objects=["lid"])
    viewer.expect("key e key l", "tool", tool="lasso")
    viewer.expect(viewer.to(5, 5) + "mousedown 1" + viewer.to(9, 5), "lasso", cursor=[670.5, 150.5])
    viewer.expect(viewer.to(6, 3) + "mouseup 1", "select", objects=["lid"])
    viewer.expect("key d", "tool", tool="brush")
    viewer.expect(viewer.click(7.4, 0), "select", objects=["wall"])
    viewer.expect("key m", "tool", tool="measure")
    ends = {"from": [2, 4, 0], "to": [5, 4, 0]}
    viewer.expect(viewer.click(2, 4) + viewer.click(5, 4), "measure", distance=3, **ends)
    viewer.expect("key v", "tool", tool="pointer")
    viewer.expect("key c", "method", method="classic")
    viewer.expect("key c", "method", method="exact")
    viewer.expect(viewer.to_pixel(14, 300) + "click 1", "panel")


def edit(viewer: Viewer, scene: str) -> None:
    viewer.expect(viewer.click(6, 3), "select", objects=["lid"])
    handles = {axis: [int, int] for axis in "xyz"}
    x, y = viewer.expect("", "gizmo", mode="translate", handles=handles, unreachable=list)["handles"]["x"]
    drag = viewer.to_pixel(x, y) + "mousedown 1" + viewer.to_pixel(x + 60, y) + "mouseup 1"
    viewer.expect(drag, "move", objects=["lid"], offset=[2, 0, 0])
    viewer.expect("key ctrl+z", "undo")
    viewer.expect("key ctrl+y", "redo")
    viewer.expect("", "gizmo", mode="translate")
    for key, mode in (("r", "rotate"), ("t", "scale"), ("g", "translate")):
        viewer.expect("key " + key, "gizmo", mode=mode)
    for key, action in (
        ("ctrl+h", "hide"),
        ("ctrl+h", "show"),
        ("ctrl+l", "lock"),
        ("ctrl+l", "unlock"),
        ("i", "isolate"),
        ("ctrl+d", "duplicate"),
        ("Delete", "delete"),
    ):
        viewer.expect("key " + key, "edit", action=action, objects=["lid"])
    viewer.expect("key ctrl+s", "saved", file=scene)
    viewer.expect("key ctrl+c", "copied", command=str)


def look(viewer: Viewer) -> None:
    viewer.expect("key s", "section", plane=[0, 0, -1, 0])
    viewer.expect("key s", "section", plane=[])
    view = {"eye": [0, 0, 10], "target": [0, 0, 0], "up": [0, 1, 0], "handedness": "right"}
    viewer.expect("key p", "view", projection="orthographic", **view)
    viewer.expect("key p", "view", projection="perspective", **view)
    for key in ("f", "Home", "7", "8", "9"):
        viewer.expect("key " + key, "view")
    viewer.expect(f"windowsize {viewer.window} 900 700", "resize", size=[900, 700], panel=[int] * 4)


def leave(viewer: Viewer) -> None:
    viewer.expect("key ctrl+z", "undo")
    xdotool("key", "ctrl+o", "type", "missing.obj")
    viewer.expect("key Return", "unsaved", before="open")
    viewer.expect("key d", "error", message=str)


def use_flags() -> None:
    with opened(ROOM, "--camera", str(HERE / "camera.json")) as viewer:
        viewer.expect(viewer.to_pixel(609, 210) + "click 1", "select", objects=["lid"])
        viewer.expect(viewer.to_pixel(610, 230) + "click 1", "select", objects=[])
    # The door is then at z = 4, and the face at z = 5. The plane takes away all that is at z = 0.
    pose = ["--animation=1", "--time=1", "--morph=lift=5", "--clip=0,0,1,-1", "--cull=back"]
    with opened(ROOM, *FRONT, *pose, "--up=0,-1,0", "--right-handed", "--near=1", "--far=50") as viewer:
        viewer.expect(viewer.to_pixel(550, 300) + "click 1", "select", objects=["door"])
        viewer.expect("key h" + viewer.to_pixel(220, 480) + "click 1", "select", objects=["face"])
        viewer.expect(viewer.click(0, 0), "select", objects=[])
    lens = ["--eye=0,0,-10", "--target=0,0,0", "--ortho=20", "--size=800x600", "--left-handed"]
    limits = [f"--max-{what}=1000" for what in ("node-depth", "instances", "image-pixels", "decompressed-bytes")]
    with opened(str(HERE / "sign.obj"), *lens, *limits, "--encoding=CP1251", "--cull=none") as viewer:
        viewer.expect(viewer.click(0.9, 0), "select", objects=["знак"])
        viewer.expect("key p", "view", handedness="left")


def save_again(name: str, scene: str) -> None:
    """All that the file says is still there once the viewer has opened it and saved it."""
    with opened(str(HERE / name), "--save-to", scene) as viewer:
        viewer.expect("key ctrl+s", "saved", file=scene)
    frozen, saved = (json.loads(Path(file).read_text(encoding="utf-8")) for file in (HERE / name, scene))
    for model in frozen["models"]:
        if "path" in model:
            model["path"] = os.path.relpath(HERE / model["path"], Path(scene).parent)
    check(saved, {**frozen, "version": int}, 1e-9)


def main() -> None:
    server = "Xvfb -displayfd 1 -screen 0 1400x1000x24 -nolisten tcp -noreset"
    with running(*server.split()) as display, tempfile.TemporaryDirectory() as folder:
        os.environ.update(DISPLAY=":" + next(display).strip(), LIBGL_ALWAYS_SOFTWARE="1")
        os.environ.pop("WAYLAND_DISPLAY", None)
        scene = str(Path(folder).resolve() / "scene.pickray")
        with opened(ROOM, *FRONT, "--save-to", scene) as viewer:
            select(viewer)
            edit(viewer, scene)
            look(viewer)
            leave(viewer)
        use_flags()
        save_again("edited.pickray", scene)
        save_again("isolated.pickray", scene)


if __name__ == "__main__":
    main()

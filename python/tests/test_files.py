"""Other libraries' meshes, real files, the example and the manual."""

import inspect
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import pyvista
import trimesh
from pytest import approx
from support import DOWN, ROOT, run_alone, scene_of

import pickray as pr

BUNNY = Path("/usr/share/glmark2/models/bunny.obj")
MODELS = Path("/usr/share/assimp/models")


def test_trimesh_keeps_its_numbers():
    box = trimesh.creation.box((2, 4, 6))
    hit = scene_of(pr.Mesh.from_trimesh(box, tuning="fast_queries"))[0].raycast((0.3, 0.1, 5), DOWN)
    assert (hit.distance, hit.vertices) == (2, tuple(box.faces[hit.primitive]))
    assert pr.Mesh.from_trimesh(trimesh.PointCloud(box.vertices)).topology == "points"
    with pytest.raises(TypeError, match=r"not Scene; its to_mesh\(\)"):
        pr.Mesh.from_trimesh(trimesh.Scene(box))


@pytest.mark.parametrize(
    "data",
    [
        pyvista.Plane(i_resolution=3, j_resolution=4),
        pyvista.Plane().triangulate(),
        pyvista.Plane().triangulate().strip(),
        pyvista.Line((5, 5, 5), (6, 6, 6)).merge(pyvista.Plane()),
        pyvista.ImageData(dimensions=(4, 4, 3), origin=(-1.3, -1.3, -2)),
        pyvista.ImageData(dimensions=(4, 4, 3), origin=(-1.3, -1.3, -2)).cast_to_unstructured_grid(),
    ],
    ids=["quads", "triangles", "strips", "mixed", "image", "grid"],
)
def test_pyvista_keeps_its_cell_and_point_numbers(data):
    arrays = data.array_names
    hit = scene_of(pr.Mesh.from_pyvista(data))[0].raycast((0.22, 0.13, 5), DOWN)
    assert hit.distance == approx(5)
    assert set(hit.vertices) <= set(data.get_cell(hit.face).point_ids)
    assert hit.interpolate(data.points) == approx([0.22, 0.13, 0], abs=1e-6)
    assert data.array_names == arrays


def test_pyvista_lines_and_clouds():
    points = np.array([[0.0, 0, 0], [1, 0, 0], [1, 1, 0]])
    assert repr(pr.Mesh.from_pyvista(pyvista.MultipleLines(points))) == "<Mesh of 2 lines, 3 vertices>"
    assert repr(pr.Mesh.from_pyvista(pyvista.PolyData(points))) == "<Mesh of 3 points, 3 vertices>"


def test_no_other_library_is_imported():
    assert run_alone("print({'trimesh', 'open3d', 'pyvista'} & set(sys.modules))") == "set()"


def test_a_loaded_scan_is_the_one_that_trimesh_reads():
    model, scene, seen = pr.load(BUNNY, on_progress=lambda _: None), pr.Scene(), trimesh.load_mesh(BUNNY, process=False)
    model.add_to(scene)
    (part,) = model.objects
    np.testing.assert_allclose(part.positions()[part.indices()], seen.triangles, atol=1e-6)
    camera = pr.Camera.frame(scene.bounds(), (40, 30))
    np.testing.assert_allclose(scene.render(camera).depth, scene_of(pr.Mesh.from_trimesh(seen))[0].render(camera).depth)


def test_an_animation_poses_the_scene():
    model, moved, placed = pr.load(MODELS / "glTF2/simple_skin/simple_skin.gltf"), pr.Scene(), pr.Scene()
    objects = model.add_to(moved)
    at_rest = moved.bounds(fit="tight")
    moved.set_placements(objects, model.placements(0, 1.0))
    model.add_to(placed, animation=0, time=1.0)
    assert moved.bounds(fit="tight") == placed.bounds(fit="tight") != at_rest
    assert model.node_transforms(0, 1.0).shape == (len(model.nodes), 4, 4)
    with pytest.raises(ValueError, match="no animation 'fly'"):
        model.placements("fly")


def test_files_that_cannot_be_loaded(tmp_path):
    with pytest.raises(FileNotFoundError):
        pr.load(tmp_path / "absent.glb")
    broken = tmp_path / "broken\udcff.glb"
    broken.write_bytes(b"glTF\2\0\0\0 no more")
    with pytest.raises(ValueError, match="broken"):
        pr.load(broken)
    with pytest.raises(ZeroDivisionError):
        pr.load(BUNNY, on_progress=lambda _: 1 / 0)
    assert ".ply" in pr.extensions()


def test_the_example_labels_what_is_in_the_lasso(tmp_path):
    intrinsics = np.array([[200, 0, 99.5], [0, 200, 74.5], [0, 0, 1]])
    extrinsics = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 4]])
    np.savez(tmp_path / "camera.npz", intrinsics=intrinsics, world_to_camera=extrinsics)

    def label(*options):
        command = [sys.executable, ROOT / "python/examples/label_scan.py", BUNNY, "labels.npz", *options]
        command += ["--camera", "camera.npz", "--size", "200", "150"]
        command += ["--label", "top", "0,0", "200,0", "200,75", "0,75"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return np.load(tmp_path / "labels.npz")["vertex_labels"] == 1

    positions = pr.load(BUNNY).objects[0].positions()
    through, visible = label("--through"), label("--picture", "view.ppm")
    np.testing.assert_array_equal(through, positions[:, 1] > 0)
    assert not (visible & ~through).any()
    assert 0.2 < visible.sum() / through.sum() < 0.6
    assert (tmp_path / "view.ppm").stat().st_size > 200 * 150 * 3


@pytest.mark.parametrize("direction", [(), ("--direction", "0", "0", "-1")])
def test_the_example_frames_a_scan_whose_up_is_z(tmp_path, direction):
    command = [sys.executable, ROOT / "python/examples/label_scan.py", MODELS / "STL/Spider_binary.stl", "labels.npz"]
    command += ["--through", "--label", "all", "0,0", "800,0", "800,600", "0,600", *direction]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert np.load(tmp_path / "labels.npz")["primitive_labels"].all()


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    shutil.copy(MODELS / "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", tmp_path / "model.glb")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})
    assert capsys.readouterr().out.count(pr.load("model.glb").objects[0].name) == 2  # Picked, and lassoed.


def test_the_package_is_typed_and_described():
    assert pr.__version__ == version("pickray")
    assert {"py.typed", "_core.pyi"} <= {file.name for file in Path(pr.__file__).parent.iterdir()}
    for thing in (getattr(pr, name) for name in pr.__all__):
        if inspect.isclass(thing):
            assert thing.__doc__
            assert thing.__repr__ is not object.__repr__
            for name, member in inspect.getmembers(thing, lambda x: inspect.isfunction(x) or isinstance(x, property)):
                assert name.startswith("_") or member.__doc__, (thing, name)

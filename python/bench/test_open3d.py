"""Open3D is too large to install for the tests, so this runs with the benchmark."""

import numpy as np
import open3d as o3d
import pytest

import pickray as pr


def scene_of(geometry):
    scene = pr.Scene()
    scene.add(pr.Mesh.from_open3d(geometry))
    return scene


@pytest.mark.parametrize("tensor", [False, True])
def test_meshes_lines_and_clouds_keep_their_numbers(tensor):
    box = o3d.geometry.TriangleMesh.create_box(1, 2, 3)
    lines, cloud = o3d.geometry.LineSet.create_from_triangle_mesh(box), o3d.geometry.PointCloud(box.vertices)
    given = [box, lines, cloud]
    if tensor:
        given = [getattr(o3d.t.geometry, type(each).__name__).from_legacy(each) for each in given]
    hit = scene_of(given[0]).raycast((0.3, 0.4, 5), (0, 0, -1))
    assert (hit.distance, hit.vertices) == (2, tuple(box.triangles[hit.primitive]))
    hit = scene_of(given[1]).closest((0.5, -1, 0))
    assert (hit.distance, hit.vertices) == (1, tuple(lines.lines[hit.primitive]))
    assert np.array_equal(box.vertices[scene_of(given[2]).closest((9, 9, 9)).primitive], (1, 2, 3))


def test_empty_geometry_has_no_primitives():
    for empty in (o3d.geometry.TriangleMesh(), o3d.t.geometry.TriangleMesh(), o3d.t.geometry.PointCloud()):
        assert pr.Mesh.from_open3d(empty).primitive_count == 0

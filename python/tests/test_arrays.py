import numpy as np
import pytest
from support import DOWN, HALVES, SQUARE, brute_force, over, rays, scene_of, soup, square, top_view

import pickray as pr


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def in_records(array):
    records = np.zeros(len(array), [("tag", "u1"), ("value", array.dtype, 3)])
    records["value"] = array
    return records["value"]


LAYOUTS = {
    "plain": np.copy,
    "fortran": np.asfortranarray,
    "backward": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "spaced": lambda array: np.repeat(array, 2, axis=0)[::2],
    "read-only": read_only,
    "unaligned": in_records,
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "list": lambda array: array.tolist(),
    "objects": lambda array: array.astype(object),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(("real", "whole"), [("f8", "i8"), ("f4", "u4"), ("f4", "i2")])
def test_every_layout_gives_the_brute_force_answer(layout, real, whole):
    positions, indices = soup(60)
    origins, directions = (array.astype(real) for array in rays(100))
    scene, _ = scene_of(pr.Mesh(layout(positions.astype(real)), layout(indices.astype(whole))))
    hits = scene.raycast_many(layout(origins), layout(directions))
    distance, primitive = brute_force(positions, indices, origins.astype(float), directions.astype(float))
    assert 20 < hits.mask.sum() < 100
    np.testing.assert_allclose(hits.distance, distance, rtol=1e-9)
    np.testing.assert_array_equal(hits.primitive, primitive)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", np.longdouble, "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
@pytest.mark.parametrize("drawn", [None, pr.DrawRange(6)])
def test_every_dtype_is_taken_as_it_is(dtype, drawn):
    scene, _ = scene_of(pr.Mesh((SQUARE + 3).astype(dtype), HALVES.astype(dtype), range=drawn))
    hit = scene.raycast(np.array([3, 3, 9], dtype), DOWN)
    assert (hit.distance, hit.position.tolist()) == (6, [3, 3, 3])


@pytest.mark.parametrize(
    ("dtype", "bad"),
    [("i8", -1), ("i1", -1), ("i4", -4), ("i8", 4), ("i8", 2**32 + 1), ("u8", 2**63 + 1), ("f8", 1.5), ("f4", np.nan)],
)
def test_a_bad_index_is_named_and_never_wrapped(dtype, bad):
    indices = HALVES.astype(dtype)
    indices[1, 2] = bad
    with pytest.raises(ValueError, match=rf"indices\[1, 2\] is {bad}, .* 4 vertices"):
        pr.Mesh(SQUARE, indices)
    with pytest.raises(ValueError, match="out of range"):
        pr.Mesh(SQUARE, indices, range=(3, 3))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"positions": SQUARE[:, :2]}, r"positions must have the shape \(n, 3\), not \(4, 2\)"),
        ({"positions": [[0, 0, 0], [1, 2]]}, "positions is not a regular array"),
        ({"positions": SQUARE * 1j}, "real numbers, not complex"),
        ({"positions": None}, "positions must hold real numbers"),
        ({"positions": SQUARE + np.array([0, 0, np.nan])}, "vertex 0"),
        ({"positions": SQUARE * 1e300}, "vertex 0"),
        ({"indices": [[0, 1, 2, 3]] * 3}, r"\(n, 3\) or \(n,\), not \(3, 4\)"),
        ({"indices": [0, 1, 2, 3]}, "indices"),
        ({"topology": "quads"}, "must be one of 'triangles'"),
        ({"joints": np.zeros((4, 4))}, "together"),
        ({"joints": np.full((4, 1), -1), "weights": np.ones((4, 1))}, r"joints\[0, 0\] is -1"),
        ({"joints": np.zeros((3, 1)), "weights": np.ones((3, 1))}, "joints"),
        ({"texcoords": np.zeros((3, 2))}, r"texcoords must have the shape \(4, 2\)"),
        ({"morph_targets": [np.zeros((5, 3))]}, r"morph_targets\[0\]"),
        ({"faces": [0]}, "faces has 1"),
        ({"range": (6, 3)}, "range ends at 9"),
        ({"range": (3, 0, 2)}, "base_vertex"),
    ],
)
def test_bad_input_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        pr.Mesh(**{"positions": SQUARE, "indices": HALVES} | changes)


def test_no_indices_are_no_triangles():
    assert pr.Mesh(SQUARE[:3], np.empty((0, 3), int)).primitive_count == 0
    assert pr.Mesh([], []).bounds().empty
    assert pr.Mesh(SQUARE[:3]).primitive_count == 1


@pytest.mark.parametrize("options", [{}, {"joints": np.zeros((4, 4), "u2"), "weights": np.ones((4, 4), "f4")}])
@pytest.mark.parametrize(("real", "whole"), [("f8", "i8"), ("f4", "u4")])
def test_arrays_are_the_users_to_change_afterwards(options, real, whole):
    arrays = {"positions": SQUARE.astype(real), "indices": HALVES.astype(whole)}
    arrays |= {name: array.copy() for name, array in options.items()}
    mesh = pr.Mesh(**arrays)
    for array in arrays.values():
        array[:] = 60000
        array.resize(0, refcheck=False)
    scene, object = scene_of(mesh)
    if options:
        scene.set_pose(object, [np.eye(4)])
    assert scene.raycast((0.5, 0, 1), DOWN).vertices == (0, 1, 2)


@pytest.mark.parametrize(("dtype", "restart"), [("i8", -1), ("u2", 65535), ("u8", 2**64 - 1), ("i1", -1)])
@pytest.mark.parametrize("drawn", [None, (7,)])
def test_strips_restart(dtype, restart, drawn):
    mesh = pr.Mesh(SQUARE, np.array([0, 1, 2, restart, 0, 2, 3], dtype), topology="triangle_strip", range=drawn)
    assert (mesh.primitive_count, mesh.topology) == (2, "triangle_strip")
    assert scene_of(mesh)[0].raycast((-0.5, 0, 1), DOWN).vertices == (0, 2, 3)


def test_a_range_reads_only_what_it_names():
    positions = np.vstack([np.full((2, 3), np.nan), SQUARE + np.array([0, 0, 5e6 + 0.01])])
    scene, _ = scene_of(pr.Mesh(positions, [-7, 99, 99, 0, 2, 3], range=pr.DrawRange(3, 3, base_vertex=2)))
    hit = scene.raycast((-0.5, 0, 5e6 + 1), DOWN)
    assert (hit.primitive, hit.vertices, hit.distance) == (0, (2, 4, 5), pytest.approx(0.99, abs=1e-7))
    assert scene.raycast((0.5, 0, 5e6 + 1), DOWN) is None


FAR = np.array([512345.678, 5412345.678, 345.678])  # Floats are half a metre apart here.


class TestFarFromTheOrigin:
    def height(self, scene, x=0.5, y=0):
        return scene.raycast(FAR + np.array([x, y, 10]), DOWN).position[2] - FAR[2]

    def test_hits_and_bounds(self):
        positions, indices = soup(60)
        origins, directions = rays(100)
        mesh = pr.Mesh(positions + FAR, indices)
        scene, _ = scene_of(mesh)
        hits = scene.raycast_many(origins + FAR, directions)
        distance, primitive = brute_force(positions, indices, origins, directions)
        np.testing.assert_array_equal(hits.primitive, primitive)
        np.testing.assert_allclose(hits.distance, distance, atol=1e-5)
        np.testing.assert_allclose(hits.position - FAR, hits.interpolate(positions), atol=1e-6)
        for box in mesh.bounds(), scene.bounds(fit="tight"):
            np.testing.assert_allclose(box.lower - FAR, positions.min(axis=0), atol=1e-5)

    def test_transforms_apply_to_the_users_coordinates(self):
        turn = pr.rotation((0, 0, 1), 0.3) @ pr.translation(-FAR)
        scene, object = scene_of(pr.Mesh(SQUARE + FAR, HALVES))
        for place in (
            lambda: scene.set_transform(object, turn),
            lambda: scene.set_transforms([object], [turn]),
            lambda: scene.set_placements([object], [pr.Placement(turn)]),
        ):
            scene.set_transform(object, np.eye(4))
            place()
            np.testing.assert_array_equal(scene.describe(object).transform, turn)
            corner = [np.cos(0.3) - np.sin(0.3), np.sin(0.3) + np.cos(0.3), 0]
            assert scene.closest(np.multiply(corner, 2)).position == pytest.approx(corner, abs=1e-6)

    def test_poses_and_edits(self):
        skin = {"joints": np.zeros((4, 1)), "weights": np.ones((4, 1))}
        scene, object = scene_of(pr.Mesh(SQUARE + FAR, HALVES, **skin, morph_targets=[[[0, 0, 1]] * 4]))
        tilt = pr.translation(FAR) @ pr.rotation((1, 0, 0), 0.1) @ pr.translation(-FAR)
        for pose in (scene.set_pose, lambda o, p: scene.set_placements([o], [pr.Placement(np.eye(4), p)])):
            pose(object, [tilt])
            assert self.height(scene, y=0.3) == pytest.approx(0.3 * np.tan(0.1), abs=1e-6)
            scene.reset_pose(object)
        scene.set_morph_weights(object, [0.003])
        assert self.height(scene) == pytest.approx(0.003, abs=1e-6)
        scene.set_positions(object, SQUARE + FAR + (0, 0, 0.002))
        assert self.height(scene) == pytest.approx(0.002, abs=1e-6)
        scene.reset_pose(object)
        scene.move_vertices(object, [1], [FAR + np.array([1, -1, 0.004])])
        assert self.height(scene) == pytest.approx(0.001, abs=1e-6)

    def test_new_geometry_keeps_the_transform(self):
        scene, object = scene_of(square(), pr.translation((0, 0, 1)))
        scene.set_mesh(object, pr.Mesh(SQUARE + FAR, HALVES))
        assert self.height(scene) == pytest.approx(1, abs=1e-6)
        with pytest.raises(ValueError, match=r"box|lower"):
            scene.set_shape(object, pr.Box((0, 0, np.nan), (1, 1, 1)))
        assert self.height(scene) == pytest.approx(1, abs=1e-6)
        scene.set_shape(object, pr.Sphere((0, 0, 0), 1))
        assert scene.raycast((0, 0, 5), DOWN).distance == 3

    def test_a_billboard_never_turns_about_the_wrong_place(self):
        style = pr.DrawStyle(pixel_sized=True)
        with pytest.raises(ValueError, match="float32"):
            scene_of(pr.Mesh(SQUARE + np.array([60, 0, 0]), HALVES), style=style)
        for dtype, offset in ("f4", 60), ("f8", 20):
            scene, _ = scene_of(pr.Mesh((SQUARE + np.array([offset, 0, 0])).astype(dtype), HALVES), style=style)
            assert scene.pick_any(top_view(), np.add(over(0, 0), (offset, 0)))

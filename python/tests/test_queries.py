import copy
import pickle

import numpy as np
import pytest
from pytest import approx
from support import DOWN, HALVES, SQUARE, over, rays, scene_of, soup, square, top_view

import pickray as pr


@pytest.fixture
def stack():
    """A square at z = 1 on layer 1, over one at z = 0 on layer 2."""
    scene = pr.Scene()
    return scene, scene.add(square(), pr.translation((0, 0, 1)), user_data=7), scene.add(square(), layers=2)


def test_a_hit_has_every_member():
    mesh = square(texcoords=(SQUARE[:, :2] + 1) / 2, faces=[5, 5])
    scene, object = scene_of(mesh, [[1, 0, 0, 10], [0, 1, 0, 0], [0, 0, 1, 0]], user_data=2**64 - 1)
    hit = scene.raycast((9.5, 0.5, -4), (0, 0, 9))
    assert (hit.object, hit.user_data, hit.primitive, hit.face, hit.kind) == (object, 2**64 - 1, 1, 5, "surface")
    assert (hit.distance, hit.pixel_distance, hit.front_face, hit.vertices) == (4, 0, False, (0, 2, 3))
    assert [*hit.position, *hit.normal, *hit.texcoord] == approx([9.5, 0.5, 0, 0, 0, 1, 0.25, 0.75])
    assert hit.barycentric == approx([0.25, 0.25, 0.5])
    assert hit.interpolate([0, 1, 4, 8]) == approx(5)
    assert pickle.loads(pickle.dumps(hit)) == hit
    assert repr(hit).endswith("primitive=1, kind='surface', distance=4, position=(9.5, 0.5, 0))")

    hits = scene.raycast_many([(9.5, 0.5, -4), (0, 0, -4)], (0, 0, 9))
    for name in (name for name, member in vars(pr.Hit).items() if isinstance(member, property)):
        np.testing.assert_array_equal(getattr(hits, name)[0], getattr(hit, name))
    assert list(hits) == [hit, None]
    assert (hits.distance[1], hits.object[1], hits.primitive[1], hits.kind[1]) == (np.inf, 0, -1, "")
    assert np.isnan(hits.position[1]).all()
    assert repr(hits[hits.mask]) == "<Hits of shape (1,): 1 hit>"


def test_settings_count_at_once(stack):
    scene, top, bottom = stack
    ray = (0.5, 0, 5), DOWN
    assert [hit.object for hit in scene.raycast_all(*ray)] == [top, bottom] == list(scene)
    assert not scene.raycast_any(*ray, max_distance=3.9)
    scene.set_cull(top, "front")
    assert scene.raycast(*ray).object == bottom
    scene.set_visible(bottom, False)
    assert not scene.raycast_any(*ray)
    scene.set_layers(top, 6)
    scene.set_user_data(top, 9)
    scene.set_style(top, pr.DrawStyle(overlay=-2, depth_bias=0.5, width=3, pixel_sized=True))
    found = scene.describe(top)
    assert (found.layers, found.user_data, found.cull, found.visible, found.transform[2, 3]) == (6, 9, "front", True, 1)
    assert found.style == pr.DrawStyle(overlay=-2, depth_bias=0.5, width=3, pixel_sized=True)
    scene.remove(top)
    assert (top in scene, bottom in scene, -1 in scene, None in scene, len(scene)) == (False, True, False, False, 1)
    with pytest.raises(ValueError, match=r"removed|not in|no object"):
        scene.remove(top)


def test_a_refused_change_changes_nothing(stack):
    scene, top, bottom = stack
    with pytest.raises(ValueError, match="transposed"):
        scene.set_transforms([top, bottom], [np.eye(4), pr.translation((1, 2, 3)).T])
    with pytest.raises(ValueError, match="transforms"):
        scene.set_transforms([top, bottom], [np.eye(4)])
    with pytest.raises(ValueError, match="placements"):
        scene.set_placements([top], [])
    with pytest.raises(ValueError, match="has 4 vertices"):
        scene.move_vertices(top, [4], [[0, 0, 0]])
    with pytest.raises(ValueError, match="positions"):
        scene.set_positions(top, SQUARE[:2])
    assert scene.bounds(top).center == approx([0, 0, 1])


@pytest.mark.parametrize(
    ("shape", "distance"),
    [
        (pr.Sphere((0, 0, 1), 2), 7),
        (pr.Box((-1, -1, -1), (1, 1, 2)), 8),
        (pr.OrientedBox((0, 0, 0), (4, 1, 1), [[0, 0, 1], [1, 0, 0], [0, 1, 0]]), 6),
        (pr.Capsule((0, 0, 0), (0, 0, 4), 1), 5),
    ],
)
def test_shapes(shape, distance):
    assert scene_of(shape)[0].raycast((0, 0, 10), DOWN).distance == approx(distance)
    assert pr.intersect(((0, 0, 10), DOWN), shape).entry == approx(distance)
    assert eval(repr(shape), vars(pr)) == shape


def test_flat_shapes():
    assert pr.intersect(((0, 0, 10), DOWN), pr.Plane((0, 0, 1), -3)).distance == 7
    assert pr.intersect(((0.5, 0, 10), DOWN), pr.Triangle(*SQUARE[:3])).barycentric == approx([0.25, 0.25, 0.5])
    assert pr.intersect(((0.5, 0, 10), DOWN, 9), pr.Triangle(*SQUARE[:3])) is None


def test_filters(stack):
    scene, top, bottom = stack

    def picked(**members):
        hit = scene.pick(top_view(), over(0.5, 0), filter=pr.Filter(**members))
        return hit and hit.object

    assert picked() == top
    assert picked(layers=2) == picked(layers=~1) == bottom
    assert picked(layers=2, occluder_layers=1) is None
    assert picked(clip_planes=[(0, 0, -1, 0.5)]) == picked(clip_planes=[pr.Plane(DOWN, 0.5)]) == bottom
    assert picked(accept_object=lambda _, user_data: user_data != 7) == bottom
    assert picked(accept_hit=lambda hit: hit.position[2] < 0.5) == bottom
    scene.add(pr.Sphere((0, 0, 4), 1))
    cap = scene.raycast((0, 0, 9), DOWN, filter=pr.Filter(clip_planes=np.array([[0, 0, -1, 4]]), caps=True))
    assert (cap.kind, cap.distance) == ("cap", approx(5))


def test_styles(stack):
    scene, top, bottom = stack
    for style in pr.DrawStyle(overlay=1), pr.DrawStyle(depth_bias=1.5):
        scene.set_style(bottom, style)
        assert [hit.object for hit in scene.pick_all(top_view(), over(0.5, 0))] == [bottom, top]
    scene, _ = scene_of(pr.Mesh([[0, 0, 0]], topology="points"), style=pr.DrawStyle(width=10))
    assert scene.pick_many(top_view(), [(104, 100), (106, 100)]).kind.tolist() == ["point", ""]
    scene, _ = scene_of(square(), style=pr.DrawStyle(billboard=True))
    assert scene.pick(pr.Camera.look_at((5, 0, 0), (0, 0, 0), (99, 99)), (50, 51)).normal == approx([1, 0, 0])


def test_a_skin_of_eight_influences():
    joints, weights = np.full((4, 5), -1), np.zeros((4, 5))
    joints[:, [0, 4]], weights[:, [0, 4]] = (0, 1), (1, 3)
    mesh = square(joints=joints, weights=weights)
    scene, object = scene_of(mesh)
    scene.set_pose(object, np.array([np.eye(4), pr.translation((0, 0, 4))])[:, :3])
    hit = scene.raycast((0.5, 0, 10), DOWN)
    assert (hit.distance, mesh.strongest_joint(hit), mesh.joint_count) == (approx(7), 1, 2)


@pytest.mark.parametrize(
    "options",
    [
        {"cutouts": [pr.Cutout(map=pr.AlphaMap([[False, True]]), sampling="nearest")]},
        {"cutouts": [pr.Cutout(map=pr.AlphaMap(np.uint8([[[9, 9, 9, 100], [0, 0, 0, 255]]])), sampling="nearest")]},
        {"cutouts": [pr.Cutout(map=pr.AlphaMap([[1.0, 0.0]]), transform=[[-1, 0, 1], [0, 1, 0]])]},
        {"cutouts": [pr.Cutout(callback=lambda sample: sample.texcoord[0])]},
        {"cutouts": [pr.Cutout()], "vertex_alpha": [0, 1, 1, 0]},
        {"cutouts": [pr.Cutout(first=1, count=1, factor=0.2, cutoff=0.3)]},
    ],
)
def test_cutouts_remove_the_left_half(options):
    scene, object = scene_of(square(texcoords=(SQUARE[:, :2] + 1) / 2, **options))
    assert scene.raycast_many([(-0.5, 0, 1), (0.5, 0, 1)], DOWN).mask.tolist() == [False, True]
    assert scene.explain(top_view(), over(-0.5, 0), object).reason == "cut_out"


def test_a_placement_fades_and_hides():
    scene, object = scene_of(square(cutouts=[pr.Cutout(cutoff=pr.BLEND_CUTOFF)]))
    for placement, is_hit in ({"alpha_factor": 0}, False), ({"alpha_factor": 0.1}, True), ({"visible": False}, False):
        scene.set_placements([object], [pr.Placement(np.eye(4), **placement)])
        assert scene.raycast_any((0.5, 0, 1), DOWN) == is_hit


def test_radii_and_snaps(stack):
    scene, top, bottom = stack
    camera, beside = top_view(), over(1.1, 0.04)
    assert scene.pick_within(camera, beside, 4) is None
    assert scene.pick_within(camera, beside, 6, prefer="front").pixel_distance == approx(5)
    assert scene.pick_many(camera, [beside], radius=6).object.tolist() == [top]
    assert [hit.object for hit in scene.pick_all_within(camera, beside, 6)] == [top, bottom]
    assert scene.snap(camera, beside).position == approx([1, 0.04, 1])
    assert scene.snap(camera, beside, midpoints=True).position == approx([1, 0, 1])
    assert scene.snap(camera, over(0.9, 0.95)).kind == "vertex"
    assert scene.snap(camera, over(0.9, 0.95), vertices=False).kind == "edge"
    assert scene.snap(camera, over(0.02, 0), crease_angle=0.1).kind == "surface"
    assert scene.snap(camera, over(0.02, 0), edges=False, surfaces=False) is None
    scene, _ = scene_of(pr.Mesh(SQUARE, [[0, 2], [1, 3]], topology="lines"))
    assert scene.snap(camera, over(0.05, 0), intersections=True).kind == "intersection"
    with pytest.raises(ValueError, match="radius is -1"):
        scene.snap(camera, beside, -1)


def test_regions(stack):
    scene, top, bottom = stack
    camera, right = top_view(), pr.Region.box(over(0.5, -1.5), over(1.5, 0))
    assert scene.select(camera, right) == [pr.Selected(top, 7), pr.Selected(bottom)]
    assert scene.select(camera, right, enclosed=True) == []
    assert scene.select(camera, right, pixels_only=True) == [pr.Selected(top, 7)]
    found = scene.select(camera, right, visible_only=True, primitives=True, vertices=True, edges=True, faces=True)
    assert found == [pr.Selected(top, 7, primitives=[0], vertices=[1], edges=[[0, 1], [1, 2]], faces=[0])]
    for region in pr.Region.circle(over(-1, 1), 5), pr.Region.lasso([over(-2, 0.5), over(0, 2), over(0, 0.5)]):
        assert scene.select(camera, region, vertices=True)[1].vertices.tolist() == [3]
    with pytest.raises(ValueError, match=r"three|3"):
        pr.Region.lasso([(0, 0), (1, 1)])


def test_closest_and_overlap(stack):
    scene, top, bottom = stack
    hit = scene.closest((4, 0, -4))
    assert (hit.object, hit.distance, hit.position.tolist()) == (bottom, 5, [1, 0, 0])
    assert scene.closest_many([(4, 0, -4)] * 2 + [(0, 0, 3)], [4, 6, 6]).distance.tolist() == [np.inf, 5, 2]
    assert scene.overlap(pr.Sphere((1, 1, 1.2), 0.5), vertices=True) == [pr.Selected(top, 7, vertices=[2])]


def test_explanations(stack):
    scene, top, bottom = stack
    why = scene.explain(top_view(), over(0.5, 0), bottom)
    assert (why.reason, why.occluder.object, why.hit.object, str(why)) == ("occluded", top, bottom, why.message)
    assert scene.explain(top_view(), over(1.1, 0), top).pixel_distance == approx(5)
    assert scene.explain_within(top_view(), over(1.1, 0), top, 6).reason == "picked"


@pytest.mark.parametrize("count", [0, 1, 1025, 70001])
def test_a_batch_is_its_single_queries_on_any_number_of_threads(count):
    scene, _ = scene_of(pr.Mesh(*soup(200, size=0.2)))
    origins, directions = rays(count)
    origins[5::97] = np.nan
    one, many = (scene.raycast_many(origins, directions, 3, threads=threads) for threads in (1, 5))
    assert one.shape == (count,)
    np.testing.assert_array_equal(one.position, many.position)
    for i in range(0, count, count // 200 + 1):
        assert many[i] == scene.raycast(origins[i], directions[i], 3)


def test_batches_broadcast(stack):
    scene = stack[0]
    hits = scene.raycast_many(np.array([[0, 0, 2], [0, 0, 3]])[:, None], [DOWN, (0, 0, 1), (0, 0, 0)])
    assert hits.distance.tolist() == [[1, np.inf, np.inf], [2, np.inf, np.inf]]
    assert (hits[1, 0].distance, hits[1, 1], hits[1].shape) == (2, None, (3,))
    with pytest.raises(ValueError, match=r"origins \(2,\), directions \(3,\)"):
        scene.raycast_many(np.zeros((2, 3)), np.ones((3, 3)))
    with pytest.raises(ValueError, match="threads is 0"):
        scene.raycast_many([], [], threads=0)


def test_preparing_reports_and_stops():
    mesh, seen = pr.Mesh(*soup(20000, size=0.01)), []
    assert not mesh.prepare(on_progress=lambda _: False).done
    assert not mesh.prepare(budget=0).done
    assert scene_of(mesh)[0].prepare(on_progress=seen.append) == pr.Progress(1, True)
    assert seen == sorted(seen)
    assert seen[-1] == 1
    assert scene_of(mesh)[0].memory_usage() > mesh.memory_usage() > 20000 * 48


class TestCameras:
    K = np.array([[500, 3, 31.2], [0, 450, 19.7], [0, 0, 1]])
    POSE = pr.translation((1, 2, 3)) @ pr.rotation((1, 2, 3), 0.7)

    @pytest.mark.parametrize("pose", [{"camera_to_world": POSE}, {"world_to_camera": np.linalg.inv(POSE)[:3]}])
    def test_intrinsics_project_as_opencv_does(self, pose):
        camera = pr.Camera.from_intrinsics(self.K, (64, 48), **pose)
        local = np.array([[0.1, -0.05, 2], [-0.2, 0.1, 5]])
        world = local @ self.POSE[:3, :3].T + self.POSE[:3, 3]
        assert camera.cursor_at_many(world) == approx((local @ self.K.T)[:, :2] / local[:, 2:] + 0.5)
        assert camera.cursor_at((self.POSE @ (0, 0, -1, 1))[:3]) is None

    def test_depth_images_unproject_as_opencv_does(self):
        camera = pr.Camera.from_intrinsics(self.K, (64, 48), camera_to_world=self.POSE, near_distance=1)
        scene, object = scene_of(square(), self.POSE @ pr.translation((0, 0, 30)) @ pr.rotation((0, 1, 0), 0.5))
        depth, objects, primitives = scene.render(camera)
        v, u = np.mgrid[:48, :64]
        ways = np.dstack([u, v, np.ones_like(u)]) @ np.linalg.inv(self.K).T
        z = 30 / (1 + np.tan(0.5) * ways[..., 0])
        x, y = ways[..., 0] * z / np.cos(0.5), ways[..., 1] * z
        inside = (abs(x) < 1) & (abs(y) < 1)
        assert 500 < inside.sum() < 2000
        np.testing.assert_allclose(depth, np.where(inside, z, np.inf))
        np.testing.assert_array_equal(objects, inside * np.uint64(object))
        np.testing.assert_array_equal(primitives, np.where(inside, y > x, -1))

    @pytest.mark.parametrize("hand", ["right", "left"])
    def test_images_cover_the_viewport_in_framebuffer_pixels(self, hand):
        lens = pr.orthographic(4, 1, 2, 50, depth_range="minus_one_to_one", handedness=hand)
        view = pr.look_at((0, 0, 10), (0, 0, 0), handedness=hand)
        camera = pr.Camera(view, lens, (10, 20, 8, 8), "minus_one_to_one", pixel_scale=2)
        expected = np.full((8, 8), np.inf)
        expected[:4, 2:6] = 10
        scene, _ = scene_of(square(), pr.translation((0, 1, 0)))
        np.testing.assert_allclose(scene.render(copy.deepcopy(camera)).depth, expected)

    @pytest.mark.parametrize("orthographic", [False, True])
    def test_a_framed_box_is_in_view(self, orthographic):
        scene, _ = scene_of(pr.Mesh(SQUARE * 7 + 3, HALVES))
        camera = pr.Camera.frame(scene.bounds(), (80, 40), direction=(1, 0, -2), orthographic=orthographic)
        assert all(camera.contains(camera.cursor_at(corner)) for corner in SQUARE * 7 + 3)
        assert scene.raycast(*camera.ray_at((40, 20))).position == approx([3, 3, 3])

    def test_bad_cameras_are_refused(self):
        with pytest.raises(ValueError, match="intrinsics must be"):
            pr.Camera.from_intrinsics(self.K.T, (64, 48))
        with pytest.raises(ValueError, match="singular"):
            pr.Camera.from_intrinsics(self.K, (64, 48), camera_to_world=np.zeros((4, 4)))
        with pytest.raises(ValueError, match="transposed"):
            pr.Camera(self.POSE.T, np.eye(4), (9, 9), "zero_to_one")
        with pytest.raises(ValueError, match="size is 0"):
            pr.Camera.look_at((0, 0, 1), (0, 0, 0), (9, 0))

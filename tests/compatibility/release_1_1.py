"""Uses every public call and keyword of release 1.1's Python package. Never edit it."""

import base64
import copy
import json
import math
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

import pickray as pr

T = TypeVar("T")

ZERO, X, Y, Z, DOWN = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, -1)

# From -1 to 1 in the plane z = 0, facing +z. Triangle 0 is below the diagonal y = x.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
HALVES = np.array([[0, 1, 2], [0, 2, 3]])
TEXCOORDS = (SQUARE[:, :2] + 1) / 2

# From z = 10, with 50 pixels to a unit and the origin at the cursor (100, 100).
TOP = pr.Camera(
    pr.look_at((0, 0, 10), ZERO), pr.orthographic(4, 1, 0, 100, depth_range="zero_to_one"), (200, 200), "zero_to_one"
)
LOWER = pr.Filter(layers=2)


def over(x: float, y: float) -> tuple[float, float]:
    return 100 + 50 * x, 100 - 50 * y


def some(value: T | None) -> T:
    assert value is not None
    return value


def near(found: ArrayLike | None, wanted: ArrayLike) -> None:
    assert np.shape(some(found)) == np.shape(wanted), (found, wanted)
    np.testing.assert_allclose(np.asarray(found), np.asarray(wanted), atol=1e-6)


def raises(kind: type[Exception], call: Any, *arguments: Any, **keywords: Any) -> None:
    try:
        call(*arguments, **keywords)
    except kind:
        return
    raise AssertionError(f"{call} did not raise {kind.__name__}")


def alone(geometry: pr.Mesh | pr.Sphere | pr.Box | pr.OrientedBox | pr.Capsule) -> tuple[pr.Scene, int]:
    scene = pr.Scene()
    return scene, scene.add(geometry)


def stack() -> tuple[pr.Scene, int, int]:
    """A square at z = 1 on layer 1, over one at z = 0 on layer 2."""
    scene, mesh = pr.Scene(), pr.Mesh(SQUARE, HALVES)
    return scene, scene.add(mesh, pr.translation(Z), user_data=7), scene.add(mesh, layers=2)


def height(scene: pr.Scene, x: float = 0.5, y: float = 0) -> float:
    return float(some(scene.raycast((x, y, 50), DOWN)).position[2])


def names() -> None:
    assert tuple(map(int, pr.__version__.split(".")[:2])) >= (1, 1)
    assert pr.instruction_set()
    assert pr.BLEND_CUTOFF == 1 / 255
    for kind, members in [
        (pr.Cull, "none back front"),
        (pr.DepthRange, "zero_to_one minus_one_to_one one_to_zero one_to_minus_one"),
        (pr.Fit, "quick tight"),
        (pr.GizmoHandle, "x y z yz zx xy view"),
        (pr.GizmoMode, "translate rotate scale"),
        (pr.Handedness, "right left"),
        (pr.HitKind, "surface line point vertex edge midpoint cap intersection"),
        (pr.PointerButton, "left right middle back forward"),
        (pr.PointerEventKind, "enter leave press release click double_click drag_start drag drag_end cancel"),
        (pr.Prefer, "kind front"),
        (pr.Sampling, "linear nearest"),
        (pr.SelectMode, "replace add subtract toggle"),
        (pr.Topology, "triangles lines points triangle_strip line_strip"),
        (pr.Tuning, "balanced fast_queries"),
        (pr.Wrap, "repeat clamp mirror"),
    ]:
        assert set(members.split()) <= set(get_args(kind))


def matrices() -> None:
    turn = pr.rotation(axis=Z, angle=math.pi / 2)
    near(pr.translation(offset=(1, 2, 3)) @ turn @ pr.scaling(factors=(2, 1, 1)) @ (1, 0, 0, 1), (1, 4, 3, 1))
    near(pr.scaling(3), np.diag([3, 3, 3, 1]))
    near(pr.look_at(eye=(0, 0, 5), target=ZERO, up=X, handedness="left") @ (1, 0, 0, 1), (0, 1, 5, 1))
    lens = pr.perspective(
        fov_y=math.pi / 2, aspect=2, near_distance=1, far_distance=3, depth_range="minus_one_to_one", handedness="left"
    )
    near(lens @ (6, 3, 3, 1), (3, 3, 3, 3))
    near(pr.perspective(math.pi / 2, 2, 1, 3, depth_range="one_to_zero") @ (2, 1, -1, 1), (1, 1, 1, 1))
    lens = pr.orthographic(
        height=4, aspect=2, near_distance=1, far_distance=3, depth_range="zero_to_one", handedness="left"
    )
    near(lens @ (4, 2, 2, 1), (1, 1, 0.5, 1))


def shapes() -> None:
    sphere, box = pr.Sphere(center=Z, radius=2), pr.Box(lower=(-1, -1, -1), upper=(1, 1, 3))
    turned = pr.OrientedBox(center=ZERO, half_size=(3, 1, 1), axes=[Z, X, Y])
    capsule = pr.Capsule(a=Z, b=(0, 0, 2), radius=1)
    near([sphere.center, box.lower, box.upper, box.center, box.size], [Z, (-1, -1, -1), (1, 1, 3), Z, (2, 2, 4)])
    near([turned.center, turned.half_size, *turned.axes], [ZERO, (3, 1, 1), Z, X, Y])
    near([*capsule.a, *capsule.b, capsule.radius, sphere.radius], [0, 0, 1, 0, 0, 2, 1, 2])
    assert not box.empty
    assert pr.Scene().bounds().empty
    assert sphere == pr.Sphere(Z, 2)

    ray = pr.Ray(origin=np.array([0.0, 0, 10]), direction=np.array([0.0, 0, -4]), max_distance=20)
    for solid, far_side in (sphere, 11), (box, 11), (turned, 13), (capsule, 10):
        hit = some(pr.intersect(ray=ray, shape=solid))
        near([hit.distance, hit.entry, hit.exit, *hit.position, *hit.normal], [7, 7, far_side, 0, 0, 3, *Z])
        assert isinstance(hit, pr.SolidHit)
        near(height(alone(solid)[0], 0, 0), 3)

    plane, triangle = pr.Plane(normal=Z, offset=-3), pr.Triangle(a=SQUARE[0], b=SQUARE[1], c=SQUARE[2])
    near([*plane.normal, plane.offset], [0, 0, 1, -3])
    near([triangle.a, triangle.b, triangle.c], SQUARE[:3])
    near(some(pr.intersect(ray, plane)).distance, 7)
    flat = some(pr.intersect(((0.5, 0, 10), DOWN), triangle))
    near([flat.position, flat.normal, flat.barycentric], [(0.5, 0, 0), Z, (0.25, 0.25, 0.5)])
    assert isinstance(flat, pr.FlatHit)
    assert pr.intersect(((0.5, 0, 10), DOWN, 9), triangle) is None


def cameras() -> None:
    camera = pr.Camera(
        view=TOP.view,
        projection=TOP.projection,
        viewport=(20, 40, 400, 400),
        depth_range="zero_to_one",
        pixel_scale=2,
        clip_y_down=True,
    )
    assert (camera.viewport, camera.depth_range) == ((20, 40, 400, 400), "zero_to_one")
    assert (camera.pixel_scale, camera.clip_y_down) == (2, True)
    near(camera.cursor_at(point=(1, 1, 0)), (160, 170))
    near(copy.deepcopy(camera).cursor_at_many(points=[ZERO, X]), [(110, 120), (160, 120)])
    assert (camera.contains(cursor=(10, 20)), camera.contains((9, 20))) == (True, False)
    ray = camera.ray_at(cursor=(160, 170))
    near([*ray.origin, *ray.direction, ray.max_distance], [1, 1, 10, *DOWN, 100])

    camera = pr.Camera.look_at(
        eye=(0, 0, 4),
        target=ZERO,
        size=(200, 100),
        up=Y,
        fov_y=math.pi / 2,
        near_distance=1,
        far_distance=9,
        handedness="left",
    )
    near(camera.cursor_at((2, 2, 0)), (75, 25))
    near([*camera.ray_at((100, 50)).origin, camera.ray_at((100, 50)).max_distance], (0, 0, 3, 8))
    assert camera.cursor_at((0, 0, 5)) is None

    cube = pr.Box((-1, -1, -1), (1, 1, 1))
    camera = pr.Camera.frame(
        box=cube, size=(100, 100), direction=Y, up=Z, fov_y=1, margin=2, orthographic=True, handedness="right"
    )
    near(camera.ray_at((3, 4)).direction, Y)
    near(camera.cursor_at(ZERO), (50, 50))
    right, top = some(camera.cursor_at((1, 1, 1)))
    assert 25 - 1e-6 <= top < 50 < right <= 75 + 1e-6

    intrinsics, pose = np.array([[100, 0, 19.5], [0, 200, 9.5], [0, 0, 1]]), pr.translation((0, 0, -4))
    camera = pr.Camera.from_intrinsics(
        intrinsics=intrinsics, size=(40, 20), camera_to_world=pose, near_distance=1, far_distance=9
    )
    near(camera.cursor_at((0.4, 0.1, 0)), (30, 15))
    near(camera.ray_at((20, 10)).max_distance, 8)
    near(pr.Camera.from_intrinsics(intrinsics, (40, 20), world_to_camera=np.linalg.inv(pose)[:3]).view, camera.view)
    raises(ValueError, pr.Camera, np.eye(4), np.zeros((4, 4)), (9, 9), "zero_to_one")


def meshes() -> None:
    mesh = pr.Mesh(positions=SQUARE, indices=HALVES, topology="triangles", tuning="fast_queries")
    assert (mesh.topology, mesh.vertex_count, mesh.primitive_count) == ("triangles", 4, 2)
    assert mesh.bounds() == pr.Box((-1, -1, 0), (1, 1, 0))
    progress = mesh.prepare(budget=60, on_progress=lambda fraction: 0 <= fraction <= 1)
    assert isinstance(progress, pr.Progress)
    assert (progress.fraction, progress.done) == (1, True)
    scene = alone(mesh)[0]
    assert scene.prepare(budget=60, on_progress=lambda _: None).done
    assert scene.memory_usage() > mesh.memory_usage() > 0

    assert pr.Mesh(SQUARE, [0, 1, 2, -1, 0, 2, 3], topology="triangle_strip").primitive_count == 2
    assert pr.Mesh(SQUARE, topology="line_strip").primitive_count == 3
    drawn = pr.DrawRange(index_count=3, first_index=3, base_vertex=1)
    assert (drawn.index_count, drawn.first_index, drawn.base_vertex) == (3, 3, 1)
    hits = alone(pr.Mesh([ZERO, *SQUARE], HALVES, range=drawn))[0].raycast_many([(-0.5, 0, 1), (0.5, 0, 1)], DOWN)
    assert (hits.primitive.tolist(), hits.vertices[0].tolist()) == ([0, -1], [1, 3, 4])
    near(height(alone(pr.Mesh(np.add(SQUARE, (5e6, 0, 0)), HALVES))[0], 5e6 + 0.99), 0)
    raises(ValueError, pr.Mesh, SQUARE, [[0, 1, 4]])
    raises(TypeError, scene.add, SQUARE)

    # What these read of each library's mesh.
    trimesh = SimpleNamespace(vertices=SQUARE, faces=HALVES)
    open3d = SimpleNamespace(vertices=SQUARE, triangles=HALVES)
    pyvista = SimpleNamespace(points=SQUARE, regular_faces=HALVES, is_all_triangles=True, extract_surface=None)
    for made in (
        pr.Mesh.from_trimesh(mesh=trimesh, faces=[4, 9]),
        pr.Mesh.from_open3d(mesh=open3d, faces=[4, 9]),
        pr.Mesh.from_pyvista(mesh=pyvista, faces=[4, 9]),
    ):
        assert some(alone(made)[0].raycast((-0.5, 0, 1), DOWN)).face == 9


def cutouts() -> None:
    def across(sample: pr.AlphaSample) -> float:
        near(sample.barycentric @ TEXCOORDS[HALVES[sample.primitive]], sample.texcoord)
        return float(sample.texcoord[0])

    texture = pr.Cutout(
        map=pr.AlphaMap(texels=[[1.0, 0.0]]),
        sampling="nearest",
        wrap_u="clamp",
        wrap_v="mirror",
        transform=[[-1, 0, 1], [0, 1, 0]],
    )
    assert (texture.sampling, texture.wrap_u, texture.wrap_v, texture.callback) == ("nearest", "clamp", "mirror", None)
    assert isinstance(texture.map, pr.AlphaMap)
    faint = pr.Cutout(first=1, count=1, cutoff=0.3, factor=0.25)
    assert (faint.first, faint.count, faint.cutoff, faint.factor) == (1, 1, 0.3, 0.25)
    for mesh, alpha in (
        (pr.Mesh(SQUARE, HALVES, texcoords=TEXCOORDS, cutouts=[texture]), 0),
        (pr.Mesh(SQUARE, HALVES, texcoords=TEXCOORDS, cutouts=[pr.Cutout(callback=across)]), 0.25),
        (pr.Mesh(SQUARE, HALVES, vertex_alpha=[0, 1, 1, 0], cutouts=[pr.Cutout()]), 0.25),
        (pr.Mesh(SQUARE, HALVES, cutouts=[faint]), 0.25),
    ):
        scene, object = alone(mesh)
        assert scene.raycast_many([(-0.5, 0, 1), (0.5, 0, 1)], DOWN).mask.tolist() == [False, True]
        near(scene.explain(TOP, over(-0.5, 0), object).alpha, alpha)


def objects() -> None:
    scene, mesh = pr.Scene(), pr.Mesh(SQUARE, HALVES)
    style = pr.DrawStyle(overlay=1, depth_bias=0.5, width=3, billboard=True, pixel_sized=True)
    object = scene.add(
        geometry=mesh, transform=pr.translation(Z), user_data=5, layers=6, visible=False, cull="back", style=style
    )
    desc = scene.describe(object=object)
    assert isinstance(desc, pr.ObjectDesc)
    assert (desc.user_data, desc.layers, desc.visible, desc.cull, desc.style) == (5, 6, False, "back", style)
    assert (style.overlay, style.depth_bias, style.width, style.billboard, style.pixel_sized) == (1, 0.5, 3, True, True)
    near(desc.transform, pr.translation(Z))
    assert (scene.objects(), list(scene), len(scene), object in scene) == ([object], [object], 1, True)

    scene.set_visible(object=object, visible=True)
    assert (scene.pick_any(TOP, (100.5, 100.2)), scene.pick_any(TOP, (102, 100))) == (True, False)
    scene.set_style(object=object, style=pr.DrawStyle())
    scene.set_user_data(object=object, user_data=8)
    scene.set_layers(object=object, layers=4)
    assert some(scene.pick(TOP, (102, 100), filter=pr.Filter(layers=4))).user_data == 8
    assert not scene.pick_any(TOP, (102, 100), filter=LOWER)
    scene.set_cull(object=object, cull="front")
    assert not scene.pick_any(TOP, (102, 100))
    scene.set_cull(object, "none")

    scene.set_transform(object=object, transform=pr.translation((0, 0, 2))[:3])
    near(height(scene), 2)
    scene.set_transforms(objects=[object], transforms=[pr.translation((0, 0, 3))])
    scene.set_shape(object=object, shape=pr.Sphere(ZERO, 1))
    near(scene.bounds(object=object, fit="tight").upper, (1, 1, 4))
    scene.set_mesh(object=object, mesh=mesh)
    near(height(scene), 3)
    scene.remove(object=object)
    raises(ValueError, scene.remove, object)


def poses() -> None:
    skin = np.tile([0, 1], (4, 1)), np.tile([0.25, 0.75], (4, 1))
    mesh = pr.Mesh(SQUARE, HALVES, joints=skin[0], weights=skin[1], morph_targets=[[Z] * 4], cutouts=[pr.Cutout()])
    assert (mesh.joint_count, mesh.morph_target_count) == (2, 1)
    scene, object = alone(mesh)
    palette = np.array([np.eye(4), pr.translation((0, 0, 4))])
    scene.set_pose(object=object, palette=palette)
    scene.set_morph_weights(object=object, weights=[2])
    near(height(scene), 5)
    assert mesh.strongest_joint(hit=some(scene.pick(TOP, over(0.5, 0)))) == 1
    scene.move_vertices(object=object, vertices=[1], positions=[(1, -1, 4)])
    near(height(scene), 6)
    scene.reset_pose(object=object)
    near(height(scene), 0)
    scene.set_positions(object=object, positions=np.add(SQUARE, (0, 0, 7)))
    near(height(scene), 7)

    placement = pr.Placement(
        transform=pr.translation(Z), palette=palette, morph_weights=[1], visible=True, alpha_factor=1
    )
    scene.set_placements(objects=[object], placements=[placement])
    near(height(scene), 5)
    scene.set_placements([object], [pr.Placement(np.eye(4), alpha_factor=0.25)])
    assert not scene.pick_any(TOP, over(0.5, 0))


def hits() -> None:
    scene = pr.Scene()
    object = scene.add(pr.Mesh(SQUARE, HALVES, texcoords=TEXCOORDS, faces=[5, 5]), user_data=3)
    hit = some(scene.raycast((-0.5, 0.5, -4), (0, 0, 9)))
    assert isinstance(hit, pr.Hit)
    assert (hit.object, hit.user_data, hit.primitive, hit.face, hit.kind) == (object, 3, 1, 5, "surface")
    assert (hit.front_face, hit.vertices) == (False, (0, 2, 3))
    near([hit.distance, hit.pixel_distance, *hit.texcoord], [4, 0, 0.25, 0.75])
    near([hit.position, hit.normal, hit.barycentric], [(-0.5, 0.5, 0), Z, (0.25, 0.25, 0.5)])
    near(hit.interpolate(attribute=[0, 1, 4, 8]), 5)

    many = scene.raycast_many([(-0.5, 0.5, -4), (5, 0, -4)], (0, 0, 9))
    assert isinstance(many, pr.Hits)
    assert (many.shape, len(many), list(many), many[0], many[many.mask].shape) == ((2,), 2, [hit, None], hit, (1,))
    assert (many.object.tolist(), many.primitive.tolist(), many.kind.tolist()) == (
        [object, 0],
        [1, -1],
        ["surface", ""],
    )
    assert (many.user_data[0], many.face[0], many.front_face[0], many.vertices[0].tolist()) == (3, 5, False, [0, 2, 3])
    near([*many.distance, many.pixel_distance[0], *many.texcoord[0]], [4, math.inf, 0, 0.25, 0.75])
    near([many.position[0], many.normal[0], many.barycentric[0]], [(-0.5, 0.5, 0), Z, (0.25, 0.25, 0.5)])
    near(many.interpolate(attribute=SQUARE), [(-0.5, 0.5, 0), (math.nan,) * 3])


def rays() -> None:
    scene, top, bottom = stack()
    start, cursor = (0.5, 0, 5), over(0.5, 0)
    near(some(scene.raycast(origin=start, direction=DOWN, max_distance=6, filter=LOWER)).distance, 5)
    assert scene.raycast(start, DOWN, 3) is None
    assert [hit.object for hit in scene.raycast_all(*TOP.ray_at(cursor))] == [top, bottom]
    assert scene.raycast_all(origin=start, direction=DOWN, max_distance=4.5, filter=LOWER) == []
    assert scene.raycast_any(start, DOWN, 4.5)
    assert not scene.raycast_any(origin=start, direction=DOWN, max_distance=4.5, filter=LOWER)
    near(some(scene.pick(camera=TOP, cursor=cursor, filter=LOWER)).distance, 10)
    assert [hit.object for hit in scene.pick_all(camera=TOP, cursor=cursor, filter=pr.Filter())] == [top, bottom]
    assert scene.pick_any(camera=TOP, cursor=cursor, filter=LOWER)
    near(some(scene.closest(point=(4, 0, 4), max_distance=6, filter=LOWER)).distance, 5)
    assert scene.closest((4, 0, 5), 4) is None

    many = scene.raycast_many(origins=start, directions=DOWN, max_distance=[4.5, 6], filter=LOWER, threads=2)
    near(many.distance, [math.inf, 5])
    near(scene.closest_many(points=[(4, 0, 4), (0, 0, 7)], max_distance=6, filter=LOWER, threads=1).distance[0], 5)
    many = scene.pick_many(
        camera=TOP, cursors=[cursor, over(1.1, 0)], radius=6, bias=0, prefer="kind", filter=LOWER, threads=1
    )
    near(many.pixel_distance, [0, 5])
    images = scene.render(camera=TOP, filter=LOWER, threads=2)
    assert isinstance(images, pr.Images)
    near(images.depth, np.pad(np.full((100, 100), 10.0), 50, constant_values=math.inf))
    assert (images.object[60, 60], images.primitive[60, 60], images.primitive[140, 140]) == (bottom, 1, 0)
    depth, objects, primitives = scene.render(TOP)
    assert (round(depth[60, 60]), objects[0, 0], primitives[0, 0]) == (9, 0, -1)


def filters() -> None:
    scene, top, bottom = stack()
    for filter in (
        pr.Filter(layers=~1),
        pr.Filter(clip_planes=[pr.Plane(DOWN, 0.5)]),
        pr.Filter(accept_object=lambda object, user_data: (object, user_data) != (top, 7)),
        pr.Filter(accept_hit=lambda hit: hit.position[2] < 0.5),
    ):
        assert some(scene.pick(TOP, over(0.5, 0), filter=filter)).object == bottom
    filter = pr.Filter(layers=2, occluder_layers=1)
    assert (filter.layers, filter.occluder_layers, filter.caps, filter.clip_planes) == (2, 1, False, ())
    assert (filter.accept_object, filter.accept_hit) == (None, None)
    assert scene.pick(TOP, over(0.5, 0), filter=filter) is None
    scene.add(pr.Sphere((0, 0, 4), 1))
    cap = some(scene.pick(TOP, over(0.5, 0), filter=pr.Filter(clip_planes=[(0, 0, -1, 4)], caps=True)))
    assert cap.kind == "cap"
    near(cap.position, (0.5, 0, 4))
    raises(ZeroDivisionError, scene.pick, TOP, over(0.5, 0), filter=pr.Filter(accept_hit=lambda _: 1 / 0))


def nearby() -> None:
    scene, top, bottom = stack()
    beside = over(1.1, 0.04)
    assert scene.pick_within(TOP, beside, 4) is None
    hit = scene.pick_within(camera=TOP, cursor=beside, radius=6, bias=0, prefer="front", filter=LOWER)
    near(some(hit).position, (1, 0.04, 0))
    each = scene.pick_all_within(camera=TOP, cursor=beside, radius=6, bias=0, prefer="kind", filter=None)
    assert [hit.object for hit in each] == [top, bottom]
    dot = scene.add(pr.Mesh([(0.5, 0, 0.9)], topology="points"), layers=4)
    assert some(scene.pick_within(TOP, over(0.5, 0), 6)).object == top
    assert some(scene.pick_within(TOP, over(0.5, 0), 6, bias=0.2)).object == dot

    hit = scene.snap(camera=TOP, cursor=beside, radius=8, bias=0, midpoints=True, prefer="kind", filter=LOWER)
    near(some(hit).position, X)
    assert some(scene.snap(TOP, over(0.9, 0.95), crease_angle=0.1, corners_only=True)).kind == "vertex"
    assert some(scene.snap(TOP, over(0.9, 0.95), vertices=False)).kind == "edge"
    assert some(scene.snap(TOP, over(0.02, 0), crease_angle=0.1)).kind == "surface"
    assert scene.snap(TOP, over(0.02, 0), edges=False, surfaces=False) is None
    cross = alone(pr.Mesh(SQUARE, [[0, 2], [1, 3]], topology="lines"))[0]
    near(some(cross.snap(TOP, over(0.05, 0), intersections=True)).position, ZERO)

    why = scene.explain(camera=TOP, cursor=over(-0.5, 0), object=bottom, filter=None)
    assert isinstance(why, pr.Explanation)
    assert (why.reason, some(why.hit).object, some(why.occluder).object) == ("occluded", bottom, top)
    assert str(why) == why.message != ""
    near(scene.explain(TOP, beside, top).pixel_distance, 5)
    why = scene.explain_within(camera=TOP, cursor=beside, object=top, radius=6, bias=0, prefer="kind", filter=LOWER)
    assert why.reason == "wrong_layer"


def regions() -> None:
    scene, top, bottom = stack()
    box = pr.Region.box(corner=over(0.5, -1.5), opposite=over(1.5, 0))
    near([box.outline.min(axis=0), box.outline.max(axis=0)], [(125, 100), (175, 175)])
    assert scene.select(TOP, box) == [pr.Selected(top, 7), pr.Selected(bottom)]
    assert scene.select(TOP, box, enclosed=True) == []
    assert scene.select(camera=TOP, region=box, pixels_only=True, bias=0, filter=LOWER) == [pr.Selected(bottom)]
    (part,) = scene.select(TOP, box, visible_only=True, primitives=True, vertices=True, edges=True, faces=True)
    assert part == pr.Selected(object=top, user_data=7, primitives=[0], vertices=[1], edges=[[0, 1], [1, 2]], faces=[0])
    assert (part.object, part.user_data, part.edges.tolist()) == (top, 7, [[0, 1], [1, 2]])
    assert (part.primitives.tolist(), part.vertices.tolist(), part.faces.tolist()) == ([0], [1], [0])
    for region in (
        pr.Region.circle(center=over(-1, 1), radius=5),
        pr.Region.lasso(points=[over(-2, 0.5), over(0, 2), over(0, 0.5)]),
    ):
        assert scene.select(TOP, region, vertices=True)[1].vertices.tolist() == [3]

    ball = pr.Sphere((1, -1, 0.5), 0.6)
    touched = scene.overlap(sphere=ball, primitives=True, vertices=True, edges=True, faces=True, filter=LOWER)
    assert touched == [pr.Selected(bottom, 0, [0], [1], [[0, 1], [1, 2]], [0])]
    assert scene.overlap(ball, enclosed=True) == []


def pointers() -> None:
    def kinds(events: list[pr.PointerEvent]) -> list[str]:
        return [event.kind for event in events]

    scene, top, bottom = stack()
    tracker, cursor = pr.PointerTracker(click_radius=2, double_click_time=2, gestures=True), (90, 70)
    hit = scene.pick(TOP, cursor)
    assert tracker.move(cursor=cursor, hit=hit, over_ui=True, pointer=0) == []
    events = tracker.press(button="left", cursor=cursor, hit=hit, time=0, over_ui=False, pointer=0)
    assert kinds(events) == ["enter", "press"]
    events = tracker.release(button="left", cursor=cursor, hit=hit, over_ui=False, pointer=0)
    assert kinds(events) == ["release", "click"]
    tracker.press("left", cursor, hit, time=1.5)
    assert kinds(tracker.release("left", cursor, hit)) == ["release", "click", "double_click"]

    tracker.press("right", cursor, hit)
    drag = tracker.move((93, 70), None)[-1]
    assert (drag.kind, drag.pointer, drag.button, drag.object, drag.user_data) == ("drag", 0, "right", top, 7)
    assert (drag.hit, drag.press_hit) == (None, hit)
    near([drag.cursor, drag.press_cursor, drag.delta], [(93, 70), cursor, (3, 0)])
    assert tracker.pressed(button="right", pointer=0)
    assert tracker.dragging(button="right", pointer=0)
    assert kinds(tracker.press("left", (9, 9), None, pointer=2)) == ["cancel"]
    assert tracker.gesturing
    tracker.move((9, 9), hit, pointer=2)
    assert kinds(tracker.cancel(pointer=2)) == ["leave"]
    assert tracker.cancel() == []

    tracker.move(cursor, hit)
    assert tracker.hovered(pointer=0) == hit
    assert kinds(tracker.drop(object=top)) == ["leave"]

    cycle, under = pr.ClickCycle(click_radius=2), scene.pick_all(TOP, cursor)
    assert [some(cycle.next(cursor=cursor, hits=under)).object for _ in range(4)] == [top, bottom, top, bottom]
    assert (cycle.position, cycle.count) == (2, 2)
    cycle.reset()
    assert (cycle.position, cycle.count) == (0, 0)

    tracker.move(cursor, hit)
    scene.remove(top)
    assert kinds(tracker.drop_removed(scene=scene)) == ["leave"]


def selections() -> None:
    scene, top, bottom = stack()
    selection = pr.SelectionSet()
    selection.apply(mode="add", items=[top, pr.Selected(bottom, primitives=[1, 0])])
    before = selection.copy()
    change = selection.apply("toggle", pr.Selected(bottom, primitives=[1], vertices=[3]))
    assert isinstance(change, pr.SelectionChange)
    assert (change.added, change.removed) == ([pr.Selected(bottom, vertices=[3])], [pr.Selected(bottom, 0, [1])])
    assert (selection.contains(object=bottom, primitive=0), selection.contains(bottom, 1)) == (True, False)
    assert before.items() == [pr.Selected(top), pr.Selected(bottom, primitives=[0, 1])]
    assert not selection.apply("add", top)
    scene.remove(top)
    assert selection.drop_removed(scene=scene).removed == [pr.Selected(top)]
    assert (selection.objects(), list(selection), len(selection), top in selection) == ([bottom], [bottom], 1, False)
    assert selection.clear()
    assert len(before.apply("replace", None).removed) == 2


def drags() -> None:
    move = pr.Drag.on_plane(camera=TOP, cursor=over(0, 0), point=ZERO, normal=Z)
    near([move.update(camera=TOP, cursor=over(1, 2)), move.offset], [(1, 2, 0)] * 2)
    slide = pr.Drag.along_axis(camera=TOP, cursor=over(0, 0), point=ZERO, axis=X)
    slide.set_step(step=0.5)
    near(slide.update(TOP, over(0.9, 2)), X)

    turn = pr.RotateDrag.about_axis(camera=TOP, cursor=over(1, 0), pivot=ZERO, axis=Z, radius=50)
    turn.set_step(step=0.5)
    near([turn.update(camera=TOP, cursor=over(0, 1)), turn.angle], [1.5, 1.5])

    stretch = pr.ScaleDrag.along_axis(camera=TOP, cursor=over(1, 0), pivot=ZERO, axis=X, radius=50)
    stretch.set_step(step=1)
    near([stretch.update(camera=TOP, cursor=over(3.2, 1)), stretch.factor], [3, 3])
    near(pr.ScaleDrag.uniform(camera=TOP, cursor=over(1, 0), pivot=ZERO, radius=50).update(TOP, over(2, 0)), 2)
    assert (slide.solved, turn.solved, stretch.solved) == (True, True, True)


def gizmos() -> None:
    gizmo = pr.Gizmo(target=np.eye(4), size=60, line_width=2, tolerance=4)
    gizmo.set_options(mode="translate", local=True, translate_step=0.5, rotate_step=0.1, scale_step=0.2)
    options = gizmo.options
    assert options == pr.GizmoOptions(
        mode="translate",
        local=True,
        size=60,
        line_width=2,
        tolerance=4,
        translate_step=0.5,
        rotate_step=0.1,
        scale_step=0.2,
    )
    assert (options.mode, options.local, options.size, options.line_width) == ("translate", True, 60, 2)
    assert (options.tolerance, options.translate_step, options.rotate_step, options.scale_step) == (4, 0.5, 0.1, 0.2)

    grip = some(gizmo.cursor_on(camera=TOP, handle="x"))
    assert (gizmo.pick(camera=TOP, cursor=grip), gizmo.pick(TOP, (1, 199))) == ("x", None)
    drawn: list[pr.GizmoPrimitive] = gizmo.draw(camera=TOP, hovered="x")
    assert {each.handle for each in drawn if each.highlighted} == {"x"}
    assert any(each.width > 0 for each in drawn)
    for each in drawn:
        near(each.cursors, TOP.cursor_at_many(each.positions))
        assert len(each.color) == 4

    assert gizmo.begin_drag(camera=TOP, cursor=grip)
    change = gizmo.drag(TOP, np.add(grip, (27, 9)))
    assert isinstance(change, pr.GizmoChange)
    near(change.transform, pr.translation((0.5, 0, 0)))
    near([*change.offset, *change.axis, change.angle, *change.factors], [0.5, 0, 0, *ZERO, 0, 1, 1, 1])
    scene, top, bottom = stack()
    corner = over(0.85, 0.95)
    change = gizmo.drag(camera=TOP, cursor=corner, scene=scene, moving=[top], snap={"radius": 10}, filter=None)
    assert (some(change.snapped).object, some(change.snapped).kind, gizmo.dragged) == (bottom, "vertex", "x")
    near(gizmo.end_drag().offset, X)
    near(gizmo.target, pr.translation(X))

    gizmo.set_target(transform=np.eye(4))
    assert gizmo.begin_drag(TOP, grip)
    gizmo.drag(TOP, np.add(grip, (50, 0)))
    gizmo.cancel_drag()
    near(gizmo.target, np.eye(4))
    gizmo.clear_target()
    assert gizmo.draw(TOP) == []


def write_model(file: Path) -> None:
    """A square that a joint lifts by 2 in a second, and a morph by 1; and at x = 5 one that clicks pass through."""
    arrays = [
        (SQUARE, "f4", "VEC3"),
        (HALVES.ravel(), "u2", "SCALAR"),
        ([Z] * 4, "f4", "VEC3"),
        ([(1, 0, 0, 1)] * 4, "f4", "VEC4"),
        (np.zeros((4, 4)), "u2", "VEC4"),
        ([(1, 0, 0, 0)] * 4, "f4", "VEC4"),
        ([1, 2], "f4", "SCALAR"),
        ([ZERO, (0, 0, 2)], "f4", "VEC3"),
        (TEXCOORDS, "f4", "VEC2"),
    ]
    buffers, views, accessors = [], [], []
    for number, (values, dtype, kind) in enumerate(arrays):
        array = np.asarray(values, dtype)
        uri = "data:application/octet-stream;base64," + base64.b64encode(array.tobytes()).decode()
        buffers.append({"byteLength": array.nbytes, "uri": uri})
        views.append({"buffer": number, "byteLength": array.nbytes})
        component = 5126 if dtype == "f4" else 5123
        accessors.append({"bufferView": number, "componentType": component, "count": len(array), "type": kind})
    attributes = {"POSITION": 0, "NORMAL": 2, "COLOR_0": 3, "JOINTS_0": 4, "WEIGHTS_0": 5, "TEXCOORD_0": 8}
    flag = {"attributes": attributes, "indices": 1, "material": 0, "targets": [{"POSITION": 2}]}
    channel = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    passes = {"KHR_node_selectability": {"selectable": False}}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": list(passes),
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": "flag", "mesh": 0, "skin": 0, "children": [1]},
            {"name": "pole"},
            {"name": "glass", "mesh": 1, "translation": [5, 0, 0], "extensions": passes},
        ],
        "skins": [{"joints": [1]}],
        "materials": [{"name": "cloth"}],
        "meshes": [
            {"primitives": [flag], "extras": {"targetNames": ["wave"]}},
            {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
        ],
        "animations": [{"name": "hoist", "channels": [channel], "samplers": [{"input": 6, "output": 7}]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": buffers,
    }
    file.write_text(json.dumps(document))


def models(folder: Path) -> None:
    assert {".gltf", ".obj"} <= set(pr.extensions())
    write_model(folder / "flag.gltf")
    limits = pr.Limits(node_depth=9, instances=2, image_pixels=1, decompressed_bytes=10**6)
    assert (limits.node_depth, limits.instances, limits.image_pixels, limits.decompressed_bytes) == (9, 2, 1, 10**6)
    fractions: list[float] = []
    model = pr.load(file=folder / "flag.gltf", tuning="fast_queries", limits=limits, on_progress=fractions.append)
    assert isinstance(model, pr.Model)
    assert (fractions[-1], model.warnings) == (1, [])
    raises(ValueError, pr.load, folder / "flag.gltf", limits=pr.Limits(instances=1))
    raises(OSError, pr.load, folder / "absent.gltf")

    flag, glass = model.objects
    assert isinstance(flag, pr.ModelObject)
    assert (flag.name, flag.material, flag.joint_names, flag.joint_nodes) == ("flag", "cloth", ["pole"], [1])
    assert (glass.node, glass.instance, glass.part, glass.selectable, glass.hoverable) == (2, 0, 0, False, True)
    assert (flag.mesh.primitive_count, glass.colors()) == (2, None)
    near(glass.instance_transform, np.eye(4))
    near(flag.positions(), SQUARE)
    near(flag.indices(), HALVES)
    near(flag.normals(), [Z] * 4)
    near(flag.colors(), [(1, 0, 0, 1)] * 4)
    near(flag.texcoords(), TEXCOORDS)

    pole: pr.Node = model.nodes[1]
    assert (pole.name, pole.parent, pole.joint, model.nodes[0].parent) == ("pole", 0, True, None)
    hoist: pr.Animation = model.animations[0]
    assert (hoist.name, hoist.start, hoist.end) == ("hoist", 1, 2)
    used: pr.Names = model.names
    assert (used.objects, used.materials, used.joints, used.morphs) == (
        ["flag", "glass"],
        ["cloth"],
        ["pole"],
        ["wave"],
    )
    axes: pr.Axes = model.axes
    near([axes.up, axes.front], [Y, Z])
    assert (axes.left_handed, axes.stated) == (False, True)

    scene = pr.Scene()
    ids = model.add_to(
        scene=scene,
        animation="hoist",
        time=1.5,
        morphs={"wave": 0.5},
        cull="none",
        layers=4,
        unselectable_layers=2,
        first_user_data=10,
    )
    near(height(scene), 1.5)
    assert some(scene.raycast((5.5, 0, -1), Z, filter=LOWER)).user_data == 11
    assert scene.describe(ids[0]).layers == 4
    placements = model.placements(animation=0, time=2, morphs={"wave": 1})
    near(np.matmul(some(placements[0].transform), some(placements[0].palette)), [pr.translation((0, 0, 2))])
    near(placements[0].morph_weights, [1])
    near(placements[1].transform, pr.translation((5, 0, 0)))
    assert (placements[0].visible, placements[0].alpha_factor) == (None, None)
    scene.set_placements(ids, placements)
    near(height(scene), 3)
    near(model.node_transforms(animation="hoist", time=1.5)[1], pr.translation(Z))

    corners = "".join(f"v {x} {y} {z}\n" for x, y, z in SQUARE)
    (folder / "quad.obj").write_bytes(f"o стол\n{corners}f 1 2 3 4\n".encode("cp1251"))
    model, scene = pr.load(str(folder / "quad.obj"), faces=True, encoding="windows-1251"), pr.Scene()
    model.add_to(scene)
    assert model.objects[0].name == "стол"
    assert scene.raycast_many([(0.9, -0.5, 1), (-0.9, 0.5, 1)], DOWN).face.tolist() == [0, 0]


def main() -> None:
    for step in names, matrices, shapes, cameras, meshes, cutouts, objects, poses, hits, rays, filters, nearby, regions:
        step()
    for step in pointers, selections, drags, gizmos:
        step()
    with tempfile.TemporaryDirectory() as folder:
        models(Path(folder))


if __name__ == "__main__":
    main()

"""Nothing that Python does crashes or hangs the interpreter."""

import contextlib
import gc
import inspect
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import DOWN, over, rays, run_alone, scene_of, soup, square, top_view

import pickray as pr

ALL = pr.Region.box((0, 0), (200, 200))
QUERIES = {
    "raycast": lambda scene, filter: scene.raycast((0.5, 0, 1), DOWN, filter=filter),
    "pick_all": lambda scene, filter: scene.pick_all(top_view(), over(0.5, 0), filter=filter),
    "snap": lambda scene, filter: scene.snap(top_view(), over(0.5, 0), filter=filter),
    "select": lambda scene, filter: scene.select(top_view(), ALL, visible_only=True, filter=filter),
    "explain": lambda scene, filter: scene.explain(top_view(), over(0.5, 0), scene.objects()[0], filter=filter),
    "raycast_many": lambda scene, filter: scene.raycast_many([(0.5, 0, 1)] * 5000, DOWN, filter=filter, threads=4),
    "render": lambda scene, filter: scene.render(top_view(), filter=filter, threads=4),
}


def with_callback(place, callback):
    if place == "cutout":
        return *scene_of(square(cutouts=[pr.Cutout(callback=callback)])), None
    return *scene_of(square()), pr.Filter(**{place: callback})


@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
@pytest.mark.parametrize("place", ["accept_object", "accept_hit", "cutout"])
class TestCallbacks:
    def test_what_one_raises_comes_out(self, query, place):
        calls = []

        def fail(*_):
            calls.append(threading.get_ident())
            raise SystemExit("from the callback")

        scene, object, filter = with_callback(place, fail)
        with pytest.raises(SystemExit, match="from the callback"):
            query(scene, filter)
        assert calls == [threading.get_ident()]
        scene.remove(object)

    def test_one_cannot_change_the_scene(self, query, place):
        scene, object, filter = with_callback(place, lambda *_: scene.remove(object))
        with pytest.raises(RuntimeError, match="within one of its own queries"):
            query(scene, filter)
        assert object in scene


def test_a_callback_may_query_but_not_for_ever():
    scene, _ = scene_of(square())
    assert QUERIES["snap"](scene, pr.Filter(accept_hit=lambda hit: scene.closest(hit.position)))
    endless = pr.Filter(accept_hit=lambda _: QUERIES["snap"](scene, endless))
    with pytest.raises(RecursionError):
        QUERIES["snap"](scene, endless)


def test_a_callback_that_waits_for_an_edit_does_not_hang():
    scene, object = scene_of(square())
    with ThreadPoolExecutor(1) as pool, pytest.raises(RuntimeError, match="may be waiting for this thread"):
        QUERIES["raycast"](scene, pr.Filter(accept_hit=lambda _: pool.submit(scene.remove, object).result()))


def test_cycles_through_callbacks_are_collected_but_not_early():
    class Owner:
        def __init__(self):
            self.scene, _ = scene_of(square(cutouts=[pr.Cutout(callback=self.alpha)]))

        def alpha(self, _):
            return 1

    owner = Owner()
    gc.collect()
    assert QUERIES["raycast"](owner.scene, None)
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


def test_a_batch_sees_one_state_while_threads_edit():
    scene, object = scene_of(square())
    done = threading.Event()

    def edit():
        count = 0
        while not done.wait(0.0005):
            count += 1
            scene.set_mesh(object, square())
            scene.remove(scene.add(pr.Sphere((9, 9, 9), 1)))
            scene.set_transform(object, pr.translation((0, 0, -count)))

    def look():
        depths = set()
        while len(depths) < 8:
            distances = scene.raycast_many(np.tile((0.5, 0, 1), (5000, 1)), DOWN, threads=2).distance
            assert distances.min() == distances.max() < np.inf
            depths.add(distances[0])

    with ThreadPoolExecutor(4) as pool:
        editors, lookers = [pool.submit(edit) for _ in range(2)], [pool.submit(look) for _ in range(2)]
        try:
            for each in lookers:
                each.result(60)
        finally:
            done.set()
        for each in editors:
            each.result()


def test_a_batch_outlives_its_arrays_and_its_scene():
    scene, _ = scene_of(pr.Mesh(*soup(50)))
    origins, directions = (array.copy() for array in rays(20000))
    expected = scene.raycast_many(origins, directions).distance

    def wreck(*_):
        origins.resize(0, refcheck=False)
        directions[:] = np.nan
        scene.__init__()
        return True

    hits = scene.raycast_many(origins, directions, filter=pr.Filter(accept_object=wreck))
    np.testing.assert_array_equal(hits.distance, expected)


@pytest.mark.filterwarnings("ignore:nanobind")
@pytest.mark.parametrize("module", [pr, pr._core])
def test_instances_that_were_never_initialised_only_raise(module):
    kinds = [kind for kind in vars(module).values() if inspect.isclass(kind) and not issubclass(kind, tuple)]
    assert len(kinds) > 10
    for kind in kinds:
        blank = kind.__new__(kind)
        for name in (name for name in dir(kind) if not name.startswith("_")):
            for arguments in (), (None,), (1,), (blank, blank):
                with contextlib.suppress(AttributeError, TypeError, ValueError):
                    getattr(blank, name)(*arguments)
        with pytest.raises((AttributeError, TypeError)):
            pr.Scene().add(blank)


# Each would take minutes: every triangle spans the view, or is as near as every other.
LONG = """
import os, signal, threading, time
positions, indices = soup(30000, size=9)
scene, object = scene_of(pr.Mesh(positions, indices))
camera = pr.Camera.look_at((0, 0, 30), (0, 0, 0), (3000, 3000))
def stalled(*_):
    time.sleep(0.001)
    return True
"""
LONG_CALLS = [
    "scene.raycast_many(*rays(1000000))",
    "scene.closest_many(rays(1000000)[0], threads=1)",
    "scene.render(camera)",
    "scene.select(camera, pr.Region.box((0, 0), (3000, 3000)), visible_only=True, primitives=True)",
]


@pytest.mark.parametrize("call", LONG_CALLS)
def test_a_long_call_lets_threads_run_and_answers_ctrl_c(call):
    program = f"""{LONG}
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
start = time.process_time()
try:
    {call}
except KeyboardInterrupt:
    scene.remove(object)
    print(time.process_time() - start < 1.5 * (os.cpu_count() + 1))
"""
    assert run_alone(program) == "True"


def test_python_exits_while_daemon_threads_query():
    program = f"""{LONG}
small, _ = scene_of(square())
def forever(work):
    while True:
        work()
for work in (
    lambda: scene.render(camera, threads=2),
    lambda: small.snap(top_view(), (99, 99)),
    lambda: small.render(top_view(), filter=pr.Filter(accept_hit=stalled)),
    lambda: scene.set_visible(object, True),
):
    threading.Thread(target=forever, args=(work,), daemon=True).start()
time.sleep(0.3)
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
slow = Slow()
print("done")
"""
    assert run_alone(program) == "done"


def test_a_forked_child_does_not_wait_for_its_parents_threads():
    program = f"""{LONG}
import warnings
warnings.simplefilter("ignore")
threading.Thread(target=scene.render, args=(camera,), kwargs={{"threads": 1}}, daemon=True).start()
time.sleep(0.2)
if os.fork() == 0:
    scene.remove(object)
    os._exit(len(scene))
print(os.wait()[1])
"""
    assert run_alone(program) == "0"


@pytest.mark.parametrize("kind", [pr.Hit, pr.Hits, pr.Region, pr.Model, pr.Drag, pr.RotateDrag, pr.ScaleDrag])
def test_a_class_that_users_do_not_call_says_where_it_comes_from(kind):
    with pytest.raises(TypeError, match=r"comes? from|begun by"):
        kind([(0, 0), (1, 0), (1, 1)])

import numpy as np
import pytest
from pytest import approx
from support import over, scene_of, square, top_view

import pickray as pr


def kinds(events):
    return [event.kind for event in events]


def test_pointer_events():
    scene, object = scene_of(square(), user_data=3)
    tracker, cursor = pr.PointerTracker(click_radius=2), over(0, 0.5)
    hit = scene.pick(top_view(), cursor)
    assert tracker.move(cursor, hit, over_ui=True) == []
    assert kinds(tracker.press("left", cursor, hit, time=0)) == ["enter", "press"]
    assert kinds(tracker.release("left", cursor, hit)) == ["release", "click"]
    tracker.press("left", cursor, hit, time=0.1)
    assert kinds(tracker.release("left", cursor, hit)) == ["release", "click", "double_click"]
    tracker.press("right", cursor, hit)
    drag = tracker.move(np.add(cursor, (3, 0)), hit)[-1]
    assert (drag.kind, drag.button, drag.object, drag.user_data, drag.press_hit) == ("drag", "right", object, 3, hit)
    assert drag.delta.tolist() == [3, 0]
    assert (tracker.dragging("right"), tracker.pressed("left"), tracker.hovered()) == (True, False, hit)
    scene.remove(object)
    assert kinds(tracker.drop_removed(scene)) == ["cancel", "leave"]
    assert tracker.press("left", cursor, None, pointer=4)[0].object is None
    assert (kinds(tracker.cancel(1)), kinds(tracker.cancel())) == ([], ["cancel"])


def test_a_second_finger_begins_a_gesture():
    tracker = pr.PointerTracker(gestures=True)
    tracker.press("left", (0, 0), None, pointer=1)
    assert kinds(tracker.press("left", (9, 9), None, pointer=2)) == ["cancel"]
    assert tracker.gesturing


def test_clicks_cycle():
    scene, bottom = scene_of(square())
    top, cycle = scene.add(square(), pr.translation((0, 0, 1))), pr.ClickCycle()
    hits = scene.pick_all(top_view(), (90, 90))
    assert [cycle.next((90, 90), hits).object for _ in range(4)] == [top, bottom, top, bottom]
    assert (cycle.position, cycle.count) == (2, 2)
    cycle.reset()
    assert cycle.next((90, 90), []) is None


def test_a_selection_changes_and_undoes():
    scene, first = scene_of(square())
    second, selection = scene.add(square()), pr.SelectionSet()
    selection.apply("add", [first, pr.Selected(second, primitives=[1, 0], edges=[(0, 1)])])
    before = selection.copy()
    change = selection.apply("toggle", pr.Selected(second, primitives=[1], vertices=[3]))
    assert change == pr.SelectionChange([pr.Selected(second, vertices=[3])], [pr.Selected(second, primitives=[1])])
    assert (selection.contains(second, 0), selection.contains(second, 1)) == (True, False)
    selection.apply("subtract", change.added)
    selection.apply("add", change.removed)
    assert selection.items() == before.items()
    assert not selection.apply("add", first)
    scene.remove(first)
    assert selection.drop_removed(scene).removed == [pr.Selected(first)]
    assert (list(selection), first in selection, first in before) == ([second], False, True)
    selection.clear()
    assert len(selection) == 0


def test_drags():
    camera, zero = top_view(), (0, 0, 0)
    assert pr.Drag.on_plane(camera, over(0, 0), zero, (0, 0, 1)).update(camera, over(1, 2)) == approx([1, 2, 0])
    slide = pr.Drag.along_axis(camera, over(0, 0), zero, (1, 0, 0))
    slide.set_step(0.5)
    assert (slide.update(camera, over(0.9, 2)), slide.solved) == (approx([1, 0, 0]), True)
    assert pr.RotateDrag.about_axis(camera, over(1, 0), zero, (0, 0, 1)).update(camera, over(0, 1)) == approx(np.pi / 2)
    assert pr.ScaleDrag.along_axis(camera, over(1, 0), zero, (1, 0, 0)).update(camera, over(3, 1)) == approx(3)
    assert pr.ScaleDrag.uniform(camera, over(1, 0), zero).update(camera, over(2, 0)) == approx(2)
    with pytest.raises(ValueError, match="axis"):
        pr.Drag.along_axis(camera, over(0, 0), zero, zero)


def test_a_gizmo_moves_and_snaps():
    camera, gizmo = top_view(), pr.Gizmo(np.eye(4), size=60)
    grip = gizmo.cursor_on(camera, "x")
    assert (gizmo.pick(camera, grip), gizmo.pick(camera, (1, 199))) == ("x", None)
    drawn = gizmo.draw(camera, "x")
    assert {each.handle for each in drawn if each.highlighted} == {"x"}
    assert drawn[0].cursors == approx(camera.cursor_at_many(drawn[0].positions))
    assert gizmo.begin_drag(camera, grip)
    assert gizmo.drag(camera, np.add(grip, (25, 9))).transform == approx(pr.translation((0.5, 0, 0)))

    scene, object = scene_of(square())
    assert gizmo.drag(camera, over(0.95, 0.95), scene, [object]).snapped is None
    with pytest.raises(RuntimeError, match="gizmo"):
        gizmo.drag(camera, over(0.95, 0.95), scene, filter=pr.Filter(accept_hit=lambda _: gizmo.clear_target()))
    assert gizmo.drag(camera, over(0.95, 0.95), scene, snap={"radius": 10}).snapped.kind == "vertex"
    assert (gizmo.dragged, gizmo.end_drag().offset, gizmo.dragged) == ("x", approx([1, 0, 0]), None)
    assert gizmo.target == approx(pr.translation((1, 0, 0)))
    with pytest.raises(ValueError, match="size"):
        gizmo.set_options(mode="rotate", size=0)
    assert gizmo.options == pr.GizmoOptions(size=60)

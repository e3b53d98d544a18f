import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ClickCycle, Drag, Gizmo, init, PointerTracker, RotateDrag, ScaleDrag, Scene, SelectionSet } from 'pickray';
import { assertNear, assertRefused, makeCamera, makeQuad, moved, over } from '../support/stage.js';

await init();
const camera = makeCamera();
const kindsOf = (events) => events.map((event) => event.kind);

function stack() {
  const scene = new Scene();
  return [scene, ...[1, 0].map((z) => scene.add(makeQuad(), { transform: moved(0, 0, z), userData: 10 + z }))];
}

test('input becomes clicks and drags', () => {
  const [scene, front] = stack();
  const tracker = new PointerTracker({ clickRadius: 10 });
  const input = (x, time = 0) => ({ cursor: over(x, 0), hit: scene.pick(camera, over(x, 0)), pointer: -1, time });
  assert.deepEqual(kindsOf(tracker.press('right', input(0))), ['enter', 'press']);
  assert.deepEqual([tracker.pressed('right', -1), tracker.pressed('left', -1)], [true, false]);
  assert.deepEqual(tracker.hovered(-1), input(0).hit);
  assert.deepEqual(kindsOf(tracker.release('right', input(0.08))), ['release', 'click']);

  tracker.press('right', input(0, 9));
  assert.deepEqual(tracker.move(input(1.5)).at(-1), {
    kind: 'drag',
    pointer: -1,
    object: front,
    userData: 11,
    button: 'right',
    cursor: over(1.5, 0),
    hit: null,
    pressCursor: over(0, 0),
    pressHit: input(0).hit,
    delta: { x: 150, y: 0 },
  });
  assert(tracker.dragging('right', -1));
  assert.deepEqual([tracker.cancel(5), kindsOf(tracker.cancel())], [[], ['cancel']]);
  assert.equal(tracker.press('left', input(1.5))[0].object, null);
});

test('a tracker lets go of objects, and knows a gesture', () => {
  const [scene, front] = stack();
  const tracker = new PointerTracker({ gestures: true });
  const input = { cursor: over(0, 0), hit: scene.pick(camera, over(0, 0)) };
  tracker.move(input);
  assert.deepEqual(kindsOf(tracker.drop(front)), ['leave']);
  tracker.move(input);
  scene.remove(front);
  assert.deepEqual(kindsOf(tracker.dropRemoved(scene)), ['leave']);
  for (const pointer of [1, 2]) tracker.press('left', { cursor: [0, 0], pointer });
  assert(tracker.gesturing);
});

test('clicks cycle through a stack', () => {
  const [scene, front, back] = stack();
  const cycle = new ClickCycle();
  const click = () => [cycle.next([200, 200], scene.pickAll(camera, [200, 200])).object, cycle.position, cycle.count];
  assert.deepEqual(
    [click(), click(), click()],
    [
      [front, 1, 2],
      [back, 2, 2],
      [front, 1, 2],
    ],
  );
  cycle.reset();
  assert.deepEqual([cycle.position, cycle.next([0, 0], [])], [0, null]);
});

test('a selection takes hits, elements and what a region gives', () => {
  const [scene, front, back] = stack();
  const selection = new SelectionSet();
  const [whole] = selection.apply('add', [scene.pick(camera, over(0, 0))]).added;
  assert.deepEqual([whole.object, whole.userData, whole.vertices.length], [front, 11, 0]);

  const change = selection.apply('replace', [{ object: back, edges: [0, 1, 1, 2] }]);
  assert.deepEqual([change.added[0].object, change.removed[0].object], [back, front]);
  selection.apply('subtract', scene.select(camera, { center: over(1, 0), radius: 5 }, { edges: true }));
  assert.deepEqual(selection.items()[0].edges, Uint32Array.of(0, 1));
  assertRefused(() => selection.apply('add', [{ object: back, edges: [0] }]), 'invalid_argument', /edges/);

  selection.apply('toggle', [{ object: front }]);
  scene.remove(back);
  assert.deepEqual([selection.dropRemoved(scene).removed[0].object, selection.contains(back)], [back, false]);
  assert.deepEqual([selection.contains(front), selection.clear().removed.length, selection.items()], [true, 1, []]);
});

test('drags move, turn and scale', () => {
  const [from, origin] = [over(1, 0), [0, 0, 0]];
  assertNear(Drag.onPlane(camera, from, origin, [0, 0, 1]).update(camera, over(2, 3)), [1, 3, 0]);
  const slide = Drag.alongAxis(camera, from, origin, [0, 1, 0]);
  slide.setStep(0.5);
  assertNear(slide.update(camera, over(2, 1.1)), [0, 1, 0]);
  assertNear(RotateDrag.aboutAxis(camera, from, origin, [0, 0, 1]).update(camera, over(1, 1)), Math.PI / 4);
  assertNear(ScaleDrag.alongAxis(camera, from, origin, [1, 0, 0]).update(camera, over(1.5, 1)), 1.5);
  assertNear(ScaleDrag.uniform(camera, from, origin).update(camera, over(2, 0)), 2);
});

test('a gizmo is drawn, taken, dragged and snapped', () => {
  const gizmo = new Gizmo({ size: 150, lineWidth: 5 });
  assert.deepEqual([gizmo.target, gizmo.draw(camera), gizmo.cursorOn(camera, 'x')], [null, [], null]);
  gizmo.setTarget(moved(0, 0, 0));
  assert.deepEqual([gizmo.pick(camera, over(1.4, 0)), gizmo.pick(camera, over(1.8, 0))], ['x', null]);
  const drawing = gizmo.draw(camera, 'y');
  assert(drawing.some(({ positions, width }) => positions.length === 2 && width >= 5));
  for (const { positions, cursors, handle, highlighted, color } of drawing) {
    positions.forEach((position, i) => assertNear(cursors[i], over(position.x, position.y), 1e-6));
    assert.deepEqual([highlighted, color.length], [handle === 'y', 4]);
  }

  const grip = gizmo.cursorOn(camera, 'x');
  assert.deepEqual([gizmo.beginDrag(camera, grip), gizmo.dragged], [true, 'x']);
  assertNear(gizmo.drag(camera, { x: grip.x + 30, y: 0 }).transform, moved(0.3, 0, 0));
  const [scene, front, back] = stack();
  assert.equal(gizmo.drag(camera, over(-0.98, 0.98), scene, [front]).snapped.object, back);
  assertNear(gizmo.endDrag().offset, [-1, 0, 0]);
  assertNear(gizmo.target, moved(-1, 0, 0));

  gizmo.setOptions({ mode: 'rotate' });
  assert(gizmo.beginDrag(camera, gizmo.cursorOn(camera, 'z')));
  gizmo.cancelDrag();
  gizmo.clearTarget();
  assert.deepEqual([gizmo.dragged, gizmo.target], [null, null]);
});

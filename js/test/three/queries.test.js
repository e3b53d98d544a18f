// Radius picks, snaps, regions, explanations and the gizmo, with answers from geometry.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { ClickCycle, PointerTracker } from 'pickray';
import { TransformGizmo } from 'pickray/three';
import { group, times } from './scenes.js';
import { assertNear, at, flatCamera, pickerFor, square, viewport } from './support.js';

const camera = flatCamera();
const through = (...points) =>
  new THREE.BufferGeometry().setFromPoints(points.map((point) => new THREE.Vector3(...point)));
const box = (x0, y0, x1, y1) => ({ corner: at(x0, y0), opposite: at(x1, y1) });

function row(count) {
  const mesh = new THREE.InstancedMesh(new THREE.PlaneGeometry(0.5, 0.5), undefined, count);
  for (let i = 0; i < count; ++i) mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(i - 3, -2, 0));
  return mesh;
}

test('a radius finds visible lines and points in pixels', async (t) => {
  const line = new THREE.Line(through([-3, 2, -1], [-3, 0, -1], [3, 0, -1]));
  const cloud = new THREE.Points(through([3, -2, 0], [3, 2, 0]), new THREE.PointsMaterial({ size: 10 }));
  const wall = square();
  const picker = await pickerFor(t, group([line, cloud, wall]));
  const pick = (x, y, radius) => picker.pick(camera, at(x, y), viewport, { radius });
  assert.equal(pick(2, 0.05), null);
  const hit = pick(2, 0.05, 6);
  assert.deepEqual([hit.object, hit.kind, hit.index], [line, 'line', 1]);
  assertNear(hit.point, { x: 2, y: 0, z: -1 });
  assertNear(hit.pixelDistance, 5);
  assertNear(hit.distance, 11);
  assert.equal(pick(0, 0.05, 6).object, wall);
  assert.equal(pick(3.045, 2.045).index, 1);
  assert.equal(pick(3.045, 2.045, 2).index, 1);
  assert.equal(pick(3.08, 2), null);
  assert.equal(pick(3.08, 2, 9).index, 1);
  assert.deepEqual(
    picker.pickAll(camera, at(0, 0.05), viewport, { radius: 6 }).map(({ object }) => object),
    [wall, line],
  );
});

test('a snap has the face, weights and uv of its place', async (t) => {
  const picker = await pickerFor(t, square());
  const corner = picker.snap(camera, at(1.03, 0.97), viewport);
  assert.deepEqual([corner.kind, corner.raw.vertices], ['vertex', [1]]);
  assertNear(corner.point, { x: 1, y: 1, z: 0 });
  assertNear(corner.uv, { x: 1, y: 1 });
  const edge = picker.snap(camera, at(1.03, -0.5), viewport);
  assert.deepEqual([edge.kind, edge.faceIndex], ['edge', 1]);
  assertNear(edge.uv, { x: 1, y: 0.25 });
  assert.equal(picker.snap(camera, at(1.03, -0.5), viewport, { edges: false }), null);
});

test('regions give objects and instances, each once', async (t) => {
  const split = square(-2, 1);
  split.geometry = new THREE.PlaneGeometry(2, 2, 2, 1);
  split.geometry.addGroup(0, 6, 0);
  split.geometry.addGroup(6, 6, 1);
  split.material = times(2, () => new THREE.MeshBasicMaterial());
  const [covered, crowd] = [square(-2, 1, -1), row(5)];
  covered.scale.setScalar(0.2);
  const picker = await pickerFor(t, group([split, covered, crowd]));
  const select = (region, options) => picker.select(camera, region, viewport, options);
  const objects = (region, options) => select(region, options).map(({ object }) => object.id);
  assert.deepEqual(objects(box(-3.5, 2.5, -1.5, -0.5)), [split.id, covered.id]);
  assert.deepEqual(objects(box(-3.5, 2.5, -1.5, -0.5), { visibleOnly: true }), [split.id]);
  assert.deepEqual(objects(box(-3.5, 2.5, -1.5, -0.5), { enclosed: true }), [covered.id]);
  assert.deepEqual(objects(box(-3.5, 2.5, -0.5, -0.5), { enclosed: true }), [split.id, covered.id]);
  const [all] = select(box(-3.5, 2.5, -0.5, -0.5), { primitives: true, vertices: true, edges: true });
  assert.deepEqual([[...all.primitives], [...all.vertices], all.edges.length], [[0, 1, 2, 3], [0, 1, 2, 3, 4, 5], 18]);
  assert.deepEqual([...select(box(-1.5, 2.5, -0.5, -0.5), { primitives: true })[0].primitives], [2, 3]);
  const lasso = { points: [at(-2.5, -1.5), at(0.1, -2), at(-2.5, -2.5)] };
  assert.deepEqual(select(lasso).map(({ instanceId }) => instanceId), [1, 2, 3]);
  assert.deepEqual(
    select(lasso, { acceptObject: (_, instance) => instance !== 2 }).map(({ instanceId }) => instanceId),
    [1, 3],
  );
});

test('explain names the reason and the objects', async (t) => {
  const map = new THREE.DataTexture(new Uint8Array([0, 0, 0, 51]), 1, 1);
  const ways = [
    ['picked', /Mesh "door"/, () => {}],
    ['hidden', /below Group "house"/, (door) => (door.parent.visible = false)],
    ['hidden', /material/, (door) => (door.material.visible = false)],
    ['wrong_layer', /layers/, (door) => door.layers.set(2)],
    ['back_face', /side/, (door) => door.rotateY(Math.PI)],
    ['cut_out', /0\.2 /, (door) => Object.assign(door.material, { map, alphaTest: 0.5 })],
    ['cut_out', /opacity/, (door) => Object.assign(door.material, { opacity: 0, transparent: true })],
    [
      'clipped',
      /clipping/,
      (door) => (door.material.clippingPlanes = [new THREE.Plane(new THREE.Vector3(1, 0, 0), -5)]),
    ],
    ['occluded', /Mesh "wall"/, (door) => door.parent.add(Object.assign(square(0, 0, 1), { name: 'wall' }))],
    ['occluded', /Points/, (door) => door.parent.add(new THREE.Points(through([0.3, 0, 1])))],
    ['past_far_plane', /far plane/, (door) => door.translateZ(-50)],
    ['missed', /70 pixels/, (door) => door.translateX(2)],
    ['not_followed', /not below/, (door) => door.removeFromParent()],
  ];
  for (const [reason, words, change] of ways) {
    const door = Object.assign(square(), { name: 'door' });
    const house = Object.assign(group([door]), { name: 'house' });
    change(door);
    const why = (await pickerFor(t, house)).explain(camera, at(0.3, 0), viewport, door);
    assert.equal(why.reason, reason, why.message);
    assert.match(why.message, words);
  }
  const crowd = row(3);
  const picker = await pickerFor(t, group([crowd]));
  assert.equal(picker.explain(camera, at(-2, -2), viewport, picker.root).reason, 'picked');
  assert.equal(picker.explain(camera, at(-2, -2), viewport, { object: crowd, instanceId: 0 }).reason, 'missed');
  assert.equal(picker.explain(camera, at(-2, -1.7), viewport, crowd).reason, 'missed');
});

test("hits feed the core's click cycle and pointer events, and an object with groups is one", async (t) => {
  const layers = times(3, (i) => square(0, 0, -2 * i));
  layers[0].geometry = new THREE.BoxGeometry();
  layers[0].material = times(6, () => new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }));
  const picker = await pickerFor(t, group(layers));
  const cursor = at(0.3, 0);
  const hits = picker.pickAll(camera, cursor, viewport);
  const cycle = new ClickCycle();
  assert.deepEqual(times(4, () => hits.indexOf(cycle.next(cursor, hits))), [0, 2, 3, 0]);
  const tracker = new PointerTracker();
  const [enter] = tracker.move({ cursor, hit: hits[0] });
  assert.deepEqual(tracker.move({ cursor, hit: hits[1] }), []);
  assert.equal(picker.targetOf(enter).object, layers[0]);
  picker.sync(layers[0].removeFromParent());
  assert.equal(picker.targetOf(enter), null);
});

async function gizmoOn(t, root, targets, options) {
  const picker = await pickerFor(t, root);
  const gizmo = new TransformGizmo(picker, options);
  t.after(() => gizmo.dispose());
  gizmo.attach(targets);
  const take = (handle) => {
    const cursor = gizmo.cursorOn(camera, handle, viewport);
    assert.equal(gizmo.pick(camera, cursor, viewport), handle);
    assert.ok(gizmo.beginDrag(camera, cursor, viewport));
    return cursor;
  };
  return { picker, gizmo, take };
}

test('the gizmo moves objects under any parent, and instances, and puts them back', async (t) => {
  const [mesh, child, crowd] = [square(0.1, 0.2), square(0, 0, -1), row(3)];
  const parent = group([mesh.add(child)]).rotateZ(1);
  parent.scale.set(0.5, -0.3, 1);
  const { picker, gizmo, take } = await gizmoOn(t, group([parent, crowd]), [
    mesh,
    child,
    { object: crowd, instanceId: 2 },
  ]);
  const placeOf = (object) => object.getWorldPosition(new THREE.Vector3());
  const before = [mesh, child].map(placeOf);
  const from = take('x');
  assertNear(gizmo.drag(camera, { x: from.x + 150, y: from.y + 40 }, viewport).offset, { x: 1.5, y: 0, z: 0 });
  [mesh, child].forEach((object, i) => assertNear(placeOf(object).sub(before[i]), { x: 1.5, y: 0, z: 0 }));
  assert.equal(picker.pick(camera, at(0.5, -2), viewport).instanceId, 2);
  assert.equal(picker.pick(camera, at(before[0].x + 1.5, before[0].y), viewport).object, mesh);
  gizmo.cancelDrag();
  assert.deepEqual([...mesh.position, ...mesh.scale], [0.1, 0.2, 0, 1, 1, 1]);
  assert.equal(picker.pick(camera, at(-1, -2), viewport).instanceId, 2);
  assert.ok(gizmo.draw(camera, viewport).length > 0);
  gizmo.attach([]);
  assert.deepEqual(gizmo.draw(camera, viewport), []);
});

test('the gizmo turns, scales and snaps', async (t) => {
  const mesh = square();
  mesh.scale.y = -1;
  const { gizmo, take } = await gizmoOn(t, group([mesh, square(3, 2, -1)]), [mesh], { mode: 'rotate' });
  const { x, y } = take('view');
  for (const angle of [0.5, 1, Math.PI / 2])
    gizmo.drag(camera, new THREE.Vector2(x, y).rotateAround(new THREE.Vector2(400, 300), -angle), viewport);
  gizmo.endDrag();
  assertNear(mesh.rotation.z, Math.PI / 2);
  assertNear(mesh.scale, { x: 1, y: -1, z: 1 });

  gizmo.setOptions({ mode: 'scale' });
  const tip = take('x');
  gizmo.drag(camera, { x: tip.x, y: 300 + 2 * (tip.y - 300) }, viewport);
  gizmo.endDrag();
  assertNear(mesh.scale, { x: 2, y: -1, z: 1 });

  gizmo.setOptions({ mode: 'translate' });
  take('view');
  gizmo.drag(camera, at(2, 1.03), viewport);
  assert.equal(gizmo.drag(camera, at(2.02, 1.03), viewport, {}).snapped.kind, 'vertex');
  assertNear(mesh.position, { x: 2, y: 1, z: -1 });
});

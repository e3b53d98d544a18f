// All that release 1.1 of `pickray/three` promised. It runs in Node.js, and is checked against the types.
// Never edit it: a later release adds a file of its own.
import assert from 'node:assert/strict';
import { ClickCycle, PickrayError, PointerTracker } from 'pickray';
import { Picker, TransformGizmo } from 'pickray/three';
import * as THREE from 'three';

/**
 * @import { Cursor, Explanation, GizmoChange, PickerOptions, PickHit, PickOptions, QueryOptions, Region, RendererState,
 *   Selected, SelectOptions, SnapOptions, Target, Viewport } from 'pickray/three'
 */

const same = (found, wanted) => assert.deepEqual(found, wanted);

/** Of numbers, vectors or arrays. */
function near(found, wanted) {
  const [a, b] = [found, wanted].map((value) => (typeof value === 'number' ? [value] : [...value]));
  assert(a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) < 1e-5), `wanted ${b}, found ${a}`);
}

// The camera looks down the z axis from z = 10, with 100 cursor units to one of the world's and the origin at (400, 400).
const camera = new THREE.OrthographicCamera(-4, 4, 4, -4, 1, 100).translateZ(10);
const viewport = { width: 800, height: 800 };
const over = (x, y) => ({ x: 400 + 100 * x, y: 400 - 100 * y });
const moved = (x, y, z) => new THREE.Matrix4().makeTranslation(x, y, z);
const namesOf = (list) => list.map(({ object }) => object.name).join(' ');
const through = (...numbers) =>
  new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(numbers, 3));

/** Two units across. Triangle 0 is its upper left half, and vertex 1 its upper right corner. */
function square(name, x = 0, y = 0, z = 0) {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial());
  mesh.name = name;
  mesh.position.set(x, y, z);
  return mesh;
}

const [front, back] = [square('front', 0, 0, 1), square('back')];
const wire = new THREE.Line(through(-2, 0.5, 0.9, 2, 0.5, 0.9));
const crowd = new THREE.InstancedMesh(new THREE.PlaneGeometry(0.5, 0.5), undefined, 3);
for (let i = 0; i < 3; ++i) crowd.setMatrixAt(i, moved(i - 1, -3, 0));
const batch = new THREE.BatchedMesh(2, 4, 6);
const piece = batch.addGeometry(crowd.geometry);
for (const x of [-3, 3]) batch.setMatrixAt(batch.addInstance(piece), moved(x, 3, 0));
[wire.name, crowd.name, batch.name] = ['wire', 'crowd', 'batch'];
const root = new THREE.Scene().add(front, back, wire, crowd, batch);

const warnings = [];
const renderer = { clippingPlanes: [], localClippingEnabled: false, getPixelRatio: () => 2 };
const onWarning = (message, object) => warnings.push([typeof message, object.name]);
const picker = await Picker.create(root, { renderer, onWarning, tuning: 'fast_queries' });
/** @param {PickOptions} [options] */
const pick = (x, y, options) => picker.pick(camera, over(x, y), viewport, options);
const nameAt = (x, y, options) => pick(x, y, options)?.object.name;

// Picks
{
  assert(picker.root === root && picker.prepare(0).fraction <= 1);
  same(picker.prepare(), { fraction: 1, done: true });
  const hit = pick(0.5, 0);
  same([hit.object.name, hit.kind, hit.faceIndex, hit.pixelDistance, hit.raw.vertices], ['front', 'surface', 1, 0, [2, 3, 1]]);
  near([hit.distance, ...hit.point, ...hit.uv, ...hit.face.normal], [9, 0.5, 0, 1, 0.75, 0.5, 0, 0, 1]);
  same([pick(1, -3).instanceId, pick(3, 3).batchId, pick(3, 0)], [2, 1, null]);
  same(namesOf(picker.pickAll(camera, over(0.5, 0), viewport)), 'front back');
  same(namesOf(picker.pickAll(camera, over(0, 0.55), viewport, { radius: 6 })), 'front wire back');
  same([nameAt(1.5, 0.55), nameAt(1.5, 0.55, { radius: 6 })], [undefined, 'wire']);
  same([nameAt(0, 0.55, { radius: 6 }), nameAt(0, 0.55, { radius: 6, bias: 0.2 })], ['front', 'wire']);
  same(['kind', 'front'].map((prefer) => nameAt(1.03, 0.5, { radius: 6, prefer })), ['wire', 'front']);
  same(nameAt(0.5, 0, { acceptObject: (object) => object !== front }), 'back');
  same(pick(1, -3, { acceptObject: (_, instance) => instance !== 2 }), null);
}

// Cursors and viewports
{
  const inset = { x: 30, y: 50, ...viewport };
  near(picker.pick(camera, [480, 450], inset).point, [0.5, 0, 1]);
  near(picker.pick(camera, { clientX: 480, clientY: 450 }, inset).point, [0.5, 0, 1]);
  /** @type {any} What Node.js lacks: a canvas at (30, 50) of the page, with a border of 5. */
  const canvas = {
    width: 1600, height: 1600, clientWidth: 800, clientHeight: 800, offsetWidth: 810, offsetHeight: 810,
    clientLeft: 5, clientTop: 5,
    getBoundingClientRect: () => ({ x: 30, y: 50, left: 30, top: 50, right: 840, bottom: 860, width: 810, height: 810 }),
  };
  near(picker.pick(camera, over(0.5, 0), canvas).point, [0.5, 0, 1]);
  near(picker.pick(camera, { clientX: 485, clientY: 455 }, canvas).point, [0.5, 0, 1]);
  same(picker.select(camera, { center: { clientX: 535, clientY: 755 }, radius: 3 }, canvas)[0].instanceId, 2);
}

// Rays
{
  const raycaster = new THREE.Raycaster(new THREE.Vector3(0.5, 0, 10), new THREE.Vector3(0, 0, -1));
  raycaster.params.Line.threshold = 0.1;
  same(picker.intersect(raycaster).map(({ distance }) => distance), [9, 10]);
  same(picker.intersectFirst(raycaster).object.name, 'front');
  const options = { acceptObject: (object) => object !== front };
  same(namesOf([...picker.intersect(raycaster, options), picker.intersectFirst(raycaster, options)]), 'back back');
}

// Snaps
{
  /** @param {SnapOptions} [options] */
  const snapped = (x, y, options) => picker.snap(camera, over(x, y), viewport, options)?.kind;
  near(picker.snap(camera, over(0.97, -0.97), viewport).point, [1, -1, 1]);
  same([snapped(0.97, -0.97), snapped(0.97, -0.97, { vertices: false })], ['vertex', 'edge']);
  same([snapped(0.97, -0.5, { edges: false }), snapped(0.97, -0.5, { radius: 2 })], ['surface', 'surface']);
  same([snapped(0.5, -0.5, { surfaces: false }), snapped(0.97, 0, { midpoints: true })], [undefined, 'midpoint']);
  same([snapped(-0.4, -0.42), snapped(-0.4, -0.42, { creaseAngle: 0.5 })], ['edge', 'surface']);
  same(snapped(-0.4, 0.52, { bias: 0.2, prefer: 'front' }), 'edge');
  const upright = new THREE.Line(through(1.5, -1, 0.9, 1.5, 0, 0.9, 1.5, 1, 0.9));
  root.add(upright);
  picker.sync(upright);
  same(snapped(1.52, 0.52, { intersections: true }), 'intersection');
  same([snapped(1.52, 0.02), snapped(1.52, 0.02, { creaseAngle: 0.5, cornersOnly: true })], ['vertex', 'edge']);
  picker.sync(upright.removeFromParent());
}

// Regions
{
  /** @param {SelectOptions} [options] */
  const select = (region, options) => picker.select(camera, region, viewport, options);
  const corner = { corner: over(0.8, -0.8), opposite: over(1.2, -1.2) };
  same([namesOf(select(corner)), select(corner, { enclosed: true })], ['front back', []]);
  same([{ visibleOnly: true }, { pixelsOnly: true }].map((each) => namesOf(select(corner, each))), ['front', 'front']);
  same(namesOf(select({ center: over(0, 0), radius: 150 }, { enclosed: true, visibleOnly: true, bias: 2 })), 'front back');
  const [{ primitives, vertices, edges }] = select(corner, { primitives: true, vertices: true, edges: true });
  same([[...primitives], [...vertices], [...edges]], [[1], [3], [1, 3, 2, 3]]);
  const points = [over(-0.5, -2.5), over(2, -3), over(-0.5, -3.5)];
  same([select({ points }).map(({ instanceId }) => instanceId), select({ points: points.slice(1) })], [[1, 2], []]);
  same(select({ center: over(3, 3), radius: 5 })[0].batchId, 1);
}

// Explanations, and what it follows
{
  const explain = (target, x, y, options) => picker.explain(camera, over(x, y), viewport, target, options);
  const { reason, message, hit, occluder, alpha } = explain(back, 0.5, 0);
  same([reason, namesOf([hit, occluder]), alpha, message.includes('front')], ['occluded', 'back front', null, true]);
  near(explain({ object: crowd, instanceId: 0 }, 0, -3).pixelDistance, 75);
  same([explain(wire, 1.5, 0.55, { radius: 6 }).reason, explain(square('stray'), 0, 0).reason], ['picked', 'not_followed']);

  const afterSync = () => (picker.sync(), [nameAt(0.5, 0), explain(front, 0.5, 0).reason]);
  front.layers.set(2);
  same([afterSync(), nameAt(0.5, 0, { layers: front.layers })], [['back', 'wrong_layer'], 'front']);
  front.layers.set(0);
  front.visible = false;
  same(afterSync(), ['back', 'hidden']);
  front.visible = true;
  const planes = [new THREE.Plane(new THREE.Vector3(0, 0, -1), 0.5)];
  renderer.clippingPlanes = planes;
  same(afterSync(), ['back', 'clipped']);
  [renderer.clippingPlanes, front.material.clippingPlanes] = [[], planes];
  same(afterSync(), ['front', 'picked']);
  renderer.localClippingEnabled = true;
  same(afterSync(), ['back', 'clipped']);
  const map = new THREE.DataTexture(Uint8Array.of(0, 0, 0, 51), 1, 1);
  front.material = new THREE.MeshBasicMaterial({ map, alphaTest: 0.5 });
  same(afterSync(), ['back', 'cut_out']);
  near(explain(front, 0.5, 0).alpha, 0.2);
  front.material = new THREE.MeshBasicMaterial({ side: THREE.BackSide });
  same(afterSync(), ['back', 'front_face']);
  front.material = new THREE.MeshBasicMaterial();
  same([afterSync(), warnings], [['front', 'picked'], []]);

  const shaded = new THREE.Mesh(front.geometry, new THREE.MeshStandardMaterial({ displacementMap: map }));
  root.add(Object.assign(shaded, { name: 'shaded' }));
  picker.sync();
  picker.sync();
  same(warnings, [['string', 'shaded']]);
  picker.sync(shaded.removeFromParent());
}

// Pointer events
{
  const cursor = over(0.5, 0);
  const hits = picker.pickAll(camera, cursor, viewport);
  const cycle = new ClickCycle();
  same(namesOf([0, 1, 2].map(() => cycle.next(cursor, hits))), 'front back front');
  const [enter] = new PointerTracker().move({ cursor: over(1, -3), hit: pick(1, -3) });
  const target = picker.targetOf(enter);
  same([target.object.name, target.instanceId, picker.targetOf({ object: null, userData: 0 })], ['crowd', 2, null]);
}

// The gizmo
{
  const gizmo = new TransformGizmo(picker, { size: 150, translateStep: 0.25 });
  same([gizmo.options.mode, gizmo.options.size, gizmo.draw(camera, viewport)], ['translate', 150, []]);
  gizmo.attach(front);
  same(gizmo.pick(camera, gizmo.cursorOn(camera, 'y', viewport), viewport), 'y');
  const drawing = gizmo.draw(camera, viewport, 'y');
  assert(drawing.length > 0 && drawing.every(({ handle, highlighted }) => highlighted === (handle === 'y')));

  const painted = [];
  const record = (name) => (x, y) => /^(move|line)To$/.test(name) && painted.push({ x, y });
  /** @type {any} What Node.js lacks: a 2D context. */
  const context = new Proxy({}, { get: (_, name) => record(name) });
  gizmo.paint(context, camera, viewport, 'y');
  same(painted, drawing.flatMap(({ cursors }) => cursors));

  same([gizmo.beginDrag(camera, over(1, 0), viewport), gizmo.dragged], [true, 'x']);
  near(gizmo.drag(camera, over(3.1, 1), viewport).offset, [2, 0, 0]);
  same([nameAt(2.5, 0), gizmo.drag(camera, over(-0.9, -0.9), viewport, { radius: 20 }).snapped.object.name], ['front', 'back']);
  near(front.position, [-1, 0, 1]);
  gizmo.cancelDrag();
  near(front.position, [0, 0, 1]);

  gizmo.setOptions({ mode: 'rotate' });
  const { x, y } = gizmo.cursorOn(camera, 'z', viewport);
  gizmo.beginDrag(camera, [x, y], viewport);
  const { axis, angle } = gizmo.drag(camera, [y, 800 - x], viewport); // A quarter turn, to the left.
  gizmo.endDrag();
  near([axis.z, angle, front.rotation.z], [1, Math.PI / 2, Math.PI / 2]);

  gizmo.setOptions({ mode: 'scale' });
  gizmo.beginDrag(camera, over(0, 1), viewport);
  near(gizmo.drag(camera, over(0, 2), viewport).factors, [2, 1, 1]);
  gizmo.endDrag();
  near(front.scale, [2, 1, 1]);

  gizmo.setOptions({ mode: 'translate' });
  gizmo.attach([pick(1, -3), { object: batch, batchId: 0 }]); // It stands between them, at (-1, 0).
  gizmo.beginDrag(camera, over(0, 0), viewport);
  gizmo.drag(camera, over(1, 0), viewport);
  gizmo.endDrag();
  same([pick(2, -3).instanceId, pick(-2, 3).batchId], [2, 0]);
  gizmo.attach(null);
  same(gizmo.cursorOn(camera, 'x', viewport), null);
  gizmo.dispose();
}

same(picker.disposed, false);
picker.dispose();
same(picker.disposed, true);
assert.throws(() => pick(0, 0), (error) => error instanceof PickrayError && error.code === 'disposed');

console.log('Release 1.1 of pickray/three still works.');

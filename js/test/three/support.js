import assert from 'node:assert/strict';
import * as THREE from 'three';
import { Picker } from 'pickray/three';

export const viewport = { width: 800, height: 600 };

/** Disposed after the test. What it says is in `warnings`. */
export async function pickerFor(test, root, options) {
  const warnings = [];
  const picker = await Picker.create(root, { onWarning: (message) => warnings.push(message), ...options });
  test.after(() => picker.dispose());
  return Object.assign(picker, { warnings });
}

export function raycasterAt(camera, { x, y }) {
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera(new THREE.Vector2((2 * x) / viewport.width - 1, 1 - (2 * y) / viewport.height), camera);
  raycaster.params.Line.threshold = 0.1;
  raycaster.params.Points.threshold = 0.2;
  return raycaster;
}

/** The Raycaster's bounding spheres are too small under a shear, and stale after a change. */
export function unbound(object) {
  const ample = (radius) => new THREE.Sphere(new THREE.Vector3(), radius);
  if (object.geometry && !object.isSprite) object.geometry.boundingSphere = ample(object.isInstancedMesh ? 3 : 1e6);
  if (object.boundingSphere !== undefined) object.boundingSphere = ample(1e6);
}

export const randomCursor = (random) => ({ x: random(150, 650), y: random(100, 500) });

/** Looks down -z from z = 10, with 100 pixels for each unit. */
export function flatCamera() {
  const camera = new THREE.OrthographicCamera(-4, 4, 3, -3, 1, 30);
  camera.position.z = 10;
  camera.updateMatrixWorld();
  return camera;
}

/** Where that draws (x, y). */
export const at = (x, y) => ({ x: 400 + 100 * x, y: 300 - 100 * y });

/** Two units wide, facing that camera. */
export function square(x = 0, y = 0, z = 0, parameters = {}) {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial(parameters));
  mesh.position.set(x, y, z);
  return mesh;
}

export function assertNear(actual, expected, tolerance = 1e-6, what = 'value') {
  if (typeof expected !== 'object')
    return assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected}`);
  for (const key of ['x', 'y', 'z'])
    if (key in expected) assertNear(actual[key], expected[key], tolerance, `${what}.${key}`);
}

/** The core skins and morphs in float, as a GPU does, so grazing hits differ a little. */
export function assertSameIntersection(actual, expected, tolerance = 1e-3) {
  assert.equal(actual?.object.id, expected?.object.id);
  if (!expected) return;
  for (const key of ['faceIndex', 'index', 'instanceId', 'batchId']) assert.equal(actual[key], expected[key], key);
  for (const key of ['distance', 'distanceToRay', 'point', 'uv', 'uv1', 'normal', 'barycoord']) {
    if (expected[key] == null) assert.equal(actual[key], expected[key], key);
    else assertNear(actual[key], expected[key], tolerance, key);
    assert.equal(actual[key]?.constructor, expected[key]?.constructor);
  }
  if (!expected.face) return assert.equal(actual.face, expected.face);
  assert.deepEqual({ ...actual.face, normal: null }, { ...expected.face, normal: null });
  assertNear(actual.face.normal, expected.face.normal, tolerance, 'face.normal');
}

/** Gives how many there are. */
export function assertSameIntersections(actual, expected) {
  const order = (a, b) => (Math.abs(a.distance - b.distance) > 1e-9 ? a.distance - b.distance : a.index - b.index);
  assert.equal(actual.length, expected.length);
  assert.ok(actual.every((hit, i) => i === 0 || actual[i - 1].distance <= hit.distance));
  expected.sort(order);
  [...actual].sort(order).forEach((hit, i) => assertSameIntersection(hit, expected[i]));
  return actual.length;
}

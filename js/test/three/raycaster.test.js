// Against three.js's Raycaster, on scenes in which that finds what is drawn.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import { cameras, group, plainScenes, seeded, times } from './scenes.js';
import {
  assertNear,
  assertSameIntersection,
  assertSameIntersections,
  at,
  flatCamera,
  pickerFor,
  randomCursor,
  raycasterAt,
  square,
  unbound,
  viewport,
} from './support.js';

for (const [name, make] of Object.entries(plainScenes)) {
  test(`intersections are the Raycaster's: ${name}`, async (t) => {
    let hits = 0;
    for (const [seed, makeCamera] of Object.values(cameras).entries()) {
      const random = seeded(seed);
      const root = make(random);
      const camera = makeCamera(random);
      const picker = await pickerFor(t, root);
      root.traverse(unbound);
      for (let i = 0; i < 80; ++i) {
        const cursor = randomCursor(random);
        const raycaster = raycasterAt(camera, cursor);
        if (name !== 'lines' && name !== 'points') {
          const expected = raycaster.intersectObject(root, true);
          assertSameIntersection(picker.pick(camera, cursor, viewport), expected[0]);
          assertSameIntersections(picker.pickAll(camera, cursor, viewport), expected);
        }
        if (i % 4 === 0) Object.assign(raycaster, { near: random(7, 10), far: random(10, 13) });
        const expected = raycaster.intersectObject(root, true);
        hits += assertSameIntersections(picker.intersect(raycaster), expected);
        assertNear(picker.intersectFirst(raycaster)?.distance ?? -1, expected[0]?.distance ?? -1, 1e-3);
      }
      assert.deepEqual(picker.warnings, []);
    }
    assert.ok(hits > 20, `only ${hits} hits`);
  });
}

test('each crossing counts once, at an edge of triangles and of groups', async (t) => {
  const mesh = square();
  const picker = await pickerFor(t, mesh);
  const raycaster = new THREE.Raycaster(new THREE.Vector3(0.25, 0.25, 5), new THREE.Vector3(0, 0, -1));
  assert.equal(raycaster.intersectObject(mesh).length, 2);
  assert.equal(picker.intersect(raycaster).length, 1);
  mesh.geometry.addGroup(0, 3, 0);
  mesh.geometry.addGroup(3, 3, 1);
  mesh.material = times(2, () => new THREE.MeshBasicMaterial());
  picker.sync();
  assert.equal(picker.intersect(raycaster).length, 1);
  assert.equal(picker.pickAll(flatCamera(), at(0, 0), viewport).length, 1);
});

test('intersect leaves out what is not drawn, of every kind', async (t) => {
  const segment = () => new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(), new THREE.Vector3(0, 3, 0)]);
  const objects = [square(), new THREE.Line(segment()), new THREE.Points(segment()), new THREE.Sprite()];
  const renderer = { clippingPlanes: [], localClippingEnabled: true };
  const picker = await pickerFor(t, group(objects), { renderer });
  const raycaster = raycasterAt(flatCamera(), at(0.05, 0.02));
  const removing = [new THREE.Plane(new THREE.Vector3(0, 0, 1), -1)];
  const ways = [
    [(object) => object, 'visible', false],
    [(object) => object.layers, 'mask', 4],
    [(object) => object.material, 'visible', false],
    [(object) => object.material, 'alphaTest', 2],
    [(object) => object.material, 'clippingPlanes', removing],
  ];
  for (const object of objects) {
    for (const [partOf, key, value] of ways) {
      const before = partOf(object)[key];
      partOf(object)[key] = value;
      picker.sync();
      const left = new Set(picker.intersect(raycaster).map((hit) => hit.object.type));
      assert.deepEqual(left, new Set(objects.filter((each) => each !== object).map((each) => each.type)), key);
      partOf(object)[key] = before;
    }
  }
  picker.sync();
  assert.equal(picker.intersect(raycaster, { acceptObject: (object) => object.isPoints }).length, 1);
  renderer.clippingPlanes = removing;
  assert.deepEqual(picker.intersect(raycaster), []);
});

test('every depth convention keeps the near and far planes', async (t) => {
  const root = group([square(0, 0, 9.5), square(0, 0, 8.5), square(0, 0, -9), square(0, 0, -11)]);
  const picker = await pickerFor(t, root);
  for (const camera of [
    new THREE.PerspectiveCamera(50, 4 / 3, 1, 20),
    new THREE.OrthographicCamera(-4, 4, 3, -3, 1, 20),
  ]) {
    for (const coordinateSystem of [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem]) {
      for (const _reversedDepth of [false, true]) {
        Object.assign(camera, { coordinateSystem, _reversedDepth }).updateProjectionMatrix();
        camera.position.z = 10;
        const hits = picker.pickAll(camera, { x: 400, y: 300 }, viewport);
        assert.deepEqual(
          hits.map((hit) => Number(hit.distance.toFixed(6))),
          [1.5, 19],
        );
      }
    }
  }
});

test('a viewport may stand anywhere, and an ArrayCamera has several', async (t) => {
  const [left, right] = [square(-2), square(2)];
  const picker = await pickerFor(t, group([left, right]), { renderer: { getPixelRatio: () => 2 } });
  assert.equal(picker.pick(flatCamera(), { x: 1200, y: 350 }, { x: 1000, y: 50, ...viewport }).object, left);
  assert.equal(picker.pick(flatCamera(), at(-2, 0), { x: 1000, y: 50, ...viewport }), null);
  const parts = [0, 600].map((y) => Object.assign(flatCamera(), { viewport: new THREE.Vector4(0, y, 1600, 600) }));
  parts[1].translateX(4).updateMatrixWorld();
  const camera = new THREE.ArrayCamera(parts);
  assert.equal(picker.pick(camera, { x: 200, y: 450 }, viewport).object, left);
  assert.equal(picker.pick(camera, { x: 200, y: 150 }, viewport).object, right);
});

test('wide lines are picked across their width', async (t) => {
  const geometry = new LineSegmentsGeometry().setPositions([-3, 2, 0, 3, 2, 0, -3, 0, 0, 3, 0, 0]);
  const line = new LineSegments2(geometry, new LineMaterial({ linewidth: 20 }));
  line.material.resolution.set(viewport.width, viewport.height);
  const picker = await pickerFor(t, line);
  assert.equal(picker.pick(flatCamera(), at(1, 0.09), viewport).faceIndex, 1);
  assert.equal(picker.intersect(raycasterAt(flatCamera(), at(1, 0.09)))[0].faceIndex, 1);
  assert.equal(picker.pick(flatCamera(), at(1, 0.11), viewport), null);
  line.material.linewidth = 24;
  picker.sync();
  assertNear(picker.pick(flatCamera(), at(1, 0.11), viewport).point, { x: 1, y: 0, z: 0 });
  assert.deepEqual(picker.warnings, []);
});

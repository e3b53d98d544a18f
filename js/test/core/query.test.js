import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init, Mesh, Scene } from 'pickray';
import { Ray, Vector3 } from 'three';
import { assertNear, assertRefused, down, grid, makeCamera, makeQuad, moved, over } from '../support/stage.js';

await init();
const camera = makeCamera();
const scene = new Scene();
const back = scene.add(makeQuad(), { userData: 1 });
const front = scene.add(makeQuad(), { userData: 2, layers: 2, transform: moved(0, 0, 1) });
const objectsOf = (list) => list.map((item) => item.object);
const spot = over(0.5, -0.5);

test('a hit says all about its place', () => {
  const { position, normal, barycentric, texcoord, distance, ...rest } = scene.pick(camera, spot);
  const wanted = { object: front, userData: 2, primitive: 0, face: 0, pixelDistance: 0, vertices: [0, 1, 2] };
  assert.deepEqual(rest, { kind: 'surface', frontFace: true, ...wanted });
  assertNear(distance, 8);
  assertNear(position, [0.5, -0.5, 1]);
  assertNear(normal, [0, 0, 1]);
  assertNear(barycentric, [0.25, 0.5, 0.25]);
  assertNear(texcoord, [0.75, 0.25]);
});

test('picks and rays give the first, all or any', () => {
  assert.deepEqual(objectsOf(scene.pickAll(camera, spot)), [front, back]);
  assert.deepEqual(objectsOf(scene.raycastAll({ ...down(0, 0), maxDistance: 9.5 })), [front]);
  assert.deepEqual([scene.pickAny(camera, spot), scene.raycastAny(down(0, 0))], [true, true]);
  const off = over(1.5, 0);
  assert.deepEqual(
    [scene.pick(camera, off), scene.pickAll(camera, off), scene.pickAny(camera, off)],
    [null, [], false],
  );
  assert.deepEqual([scene.raycast(down(2, 0)), scene.raycastAny(down(2, 0))], [null, false]);
});

test('a filter leaves things out', () => {
  for (const filter of [
    { layers: 1 },
    { layers: ~2n },
    { clipPlanes: [{ normal: [0, 0, -1], offset: 0.5 }] },
    { acceptObject: (object, userData) => object === back && userData === 1 },
    { acceptHit: (hit) => hit.position.z < 0.5 },
  ])
    assert.deepEqual(objectsOf(scene.pickAll(camera, spot, filter)), [back]);
  assert.equal(scene.pick(camera, spot, { layers: 1, occluderLayers: 2 }), null);

  const solid = new Scene();
  solid.add({ center: [0, 0, 0], radius: 1 });
  assert.equal(solid.pick(camera, spot, { caps: true, clipPlanes: [{ normal: [0, 0, -1], offset: 0 }] }).kind, 'cap');
});

test('a radius reaches what is beside the cursor', () => {
  assertNear(scene.pickWithin(camera, over(1.05, 0), { radius: 6, prefer: 'front' }).pixelDistance, 5, 1e-3);
  assert.equal(scene.pickWithin(camera, over(1.05, 0), { radius: 4 }), null);
  assert.deepEqual(objectsOf(scene.pickAllWithin(camera, over(1.05, 0), { radius: 6 })), [front, back]);
});

test('snaps follow their options', () => {
  assertNear(scene.snap(camera, over(0.97, 0.97)).position, [1, 1, 1]);
  assert.equal(scene.snap(camera, over(0.97, 0.9), { radius: 20, vertices: false }).kind, 'edge');
  assert.equal(scene.snap(camera, over(0.97, 0.02), { midpoints: true }).kind, 'midpoint');
  assert.equal(scene.snap(camera, over(0.3, 0.32)).kind, 'edge');
  assert.equal(scene.snap(camera, over(0.3, 0.32), { creaseAngle: 0.1 }).kind, 'surface');
});

test('boxes, lassos, circles and balls select elements', () => {
  const lists = { primitives: true, vertices: true, edges: true, faces: true };
  const wanted = (object, userData) => ({
    object,
    userData,
    primitives: Uint32Array.of(0),
    vertices: Uint32Array.of(1),
    edges: Uint32Array.of(0, 1, 1, 2),
    faces: Uint32Array.of(0),
  });
  for (const region of [
    { corner: over(0.8, -0.8), opposite: over(1.2, -1.2) },
    { points: [over(0.5, -1.2), over(1.2, -1.2), over(1.2, -0.5)] },
    { center: over(1, -1), radius: 20 },
  ]) {
    assert.deepEqual(scene.select(camera, region, lists), [wanted(back, 1), wanted(front, 2)]);
    for (const options of [{ visibleOnly: true }, { pixelsOnly: true }])
      assert.deepEqual(objectsOf(scene.select(camera, region, options)), [front]);
    assert.deepEqual(scene.select(camera, region, { enclosed: true }), []);
  }
  assert.deepEqual(scene.overlap({ center: [1, -1, 0], radius: 0.2 }, lists), [wanted(back, 1)]);
  const cancelled = { shouldCancel: () => true };
  assertRefused(
    () => scene.select(camera, { center: spot, radius: 99 }, { visibleOnly: true }, cancelled),
    'cancelled',
  );
});

test('the closest place is found', () => {
  assertNear(scene.closest([4, 0, -4]).distance, 5);
  assert.equal(scene.closest([4, 0, -4], 4.9), null);
});

test('explanations give the reason', () => {
  const why = scene.explain(camera, spot, back);
  assert.deepEqual([why.reason, why.hit.object, why.occluder.object, why.alpha], ['occluded', back, front, null]);
  assert.match(why.message, /\w+ \w+/);
  assert.equal(scene.explain(camera, spot, front, { layers: 1 }).reason, 'wrong_layer');
  assert.equal(scene.explainWithin(camera, over(1.05, 0), front, { radius: 6, prefer: 'front' }).reason, 'picked');
});

test("the SIMD back end agrees with three.js's test of every triangle, cold and prepared", () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const { positions, indices } = grid(48, () => 3 * random());
  const triangles = Array.from({ length: indices.length / 3 }, (_, i) => [...indices.subarray(3 * i, 3 * i + 3)]);
  const shuffled = triangles
    .map((each) => [random(), each])
    .sort((a, b) => a[0] - b[0])
    .map(([, each]) => each);
  let crossings = 0;
  for (const order of [triangles, shuffled]) {
    const corners = order.map((each) => each.map((vertex) => new Vector3().fromArray(positions, 3 * vertex)));
    for (const tuning of [undefined, 'balanced', 'fast_queries']) {
      const terrain = new Scene();
      terrain.add(new Mesh({ positions, indices: order.flat(), tuning }));
      if (tuning) terrain.prepare();
      for (let i = 0; i < 40; ++i) {
        const direction = new Vector3(random() - 0.5, random() - 0.5, -0.3).normalize();
        const ray = new Ray(new Vector3(48 * random(), 48 * random(), 4), direction);
        const place = new Vector3();
        const wanted = corners
          .flatMap((each, n) =>
            ray.intersectTriangle(...each, false, place) ? [[place.distanceTo(ray.origin), n]] : [],
          )
          .sort((a, b) => a[0] - b[0]);
        assertNear(
          terrain.raycastAll(ray).flatMap((hit) => [hit.distance, hit.primitive]),
          wanted.flat(),
        );
        assert.equal(terrain.raycast(ray)?.primitive, wanted[0]?.[1]);
        crossings += wanted.length;
      }
    }
  }
  assert(crossings > 240);
});

test('no ray leaks at a seam, and a visible-only box finds what picks do', () => {
  const terrain = new Scene();
  const shrunk = [0.125, 0, 0, 0, 0, 0.125, 0, 0, 0, 0, 1, 0, -2, -2, 0, 1];
  terrain.add(new Mesh(grid(32, (x, y) => Math.sin(x * y))), { transform: shrunk });
  for (let i = 1; i < 64; ++i) {
    for (let j = 1; j < 64; ++j) assert.equal(terrain.raycastAll(down(i / 16 - 2, j / 16 - 2)).length, 1);
  }
  const picked = new Set();
  for (let x = 103; x < 160; ++x) {
    for (let y = 90; y < 141; ++y) picked.add(terrain.pick(camera, [x + 0.5, y + 0.5]).primitive);
  }
  const [found] = terrain.select(
    camera,
    { corner: [103, 90], opposite: [160, 141] },
    { pixelsOnly: true, primitives: true },
  );
  assert.deepEqual(found.primitives, Uint32Array.from(picked).sort());
});

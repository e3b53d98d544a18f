import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { AlphaMap, init, interpolate, Mesh, Scene, SharedArray } from 'pickray';
import { assertNear, assertRefused, down, grid, makeQuad, moved, quad } from '../support/stage.js';

await init();

function sceneOf(mesh) {
  const scene = new Scene();
  return [scene, scene.add(mesh)];
}
const hitOn = (mesh, x, y) => sceneOf(mesh)[0].raycast(down(x, y));

test('positions may be of every kind of array', () => {
  const halves = Uint16Array.from(quad.positions, (value) => [0xbc00, 0, 0x3c00][value + 1]);
  const interleaved = new Float32Array([0, 1, 2, 3].flatMap((i) => [9, 9, ...quad.positions.slice(3 * i, 3 * i + 3)]));
  const shared = new Float32Array(new SharedArrayBuffer(48));
  shared.set(quad.positions);
  for (const positions of [
    quad.positions,
    new Float32Array(quad.positions),
    new Float32Array([9, ...quad.positions, 9]).subarray(1, 13),
    new Int8Array(quad.positions),
    new Int16Array(quad.positions),
    runInNewContext(`new Float32Array([${quad.positions}])`),
    shared,
    new SharedArray(new Float32Array(quad.positions)),
    { data: halves, components: 3, half: true },
    { data: interleaved, components: 3, stride: 5, offset: 2 },
  ]) {
    const mesh = makeQuad({ positions });
    assert.deepEqual(mesh.bounds(), { lower: { x: -1, y: -1, z: 0 }, upper: { x: 1, y: 1, z: 0 } });
    assertNear(hitOn(mesh, 0.5, -0.5).barycentric, [0.25, 0.5, 0.25]);
  }
});

test('indices may be of every width, and strips', () => {
  for (const type of [Uint8Array, Uint16Array, Uint32Array])
    assert.deepEqual(hitOn(makeQuad({ indices: new type(quad.indices) }), -0.5, 0.5).vertices, [0, 2, 3]);
  const strip = makeQuad({ indices: [1, 2, 0, 3], topology: 'triangle_strip', faces: [4, 9] });
  const { primitive, face } = hitOn(strip, -0.5, 0.5);
  assert.deepEqual([primitive, face], [1, 9]);
});

test("a mesh does not depend on the caller's arrays", () => {
  const positions = new Float32Array(quad.positions);
  const mesh = makeQuad({ positions });
  positions.fill(NaN);
  assert.equal(hitOn(mesh, 0, 0).distance, 10);
});

test('draw ranges share an array, which outlives its disposal', () => {
  const positions = new SharedArray(new Float32Array(quad.positions));
  const halves = [0, 3].map((firstIndex) => makeQuad({ positions, range: { firstIndex, indexCount: 3 } }));
  positions.dispose();
  new SharedArray(new Float32Array(12).fill(NaN)); // It would take the place of one that was freed.
  assert.deepEqual(
    halves.map((mesh) => hitOn(mesh, -0.5, 0.5)?.primitive),
    [undefined, 0],
  );
  assertRefused(() => makeQuad({ positions }), 'disposed', /positions/);
});

test('alpha maps cut out, from one channel or four', () => {
  for (const texels of [[0, 1], new Uint8Array([0, 255]), new Uint8ClampedArray([255, 255, 255, 0, 0, 0, 0, 255])]) {
    const map = new AlphaMap({ texels, width: 2, height: 1 });
    const plain = makeQuad({ cutouts: [{ map, sampling: 'nearest' }] });
    const flipped = makeQuad({ cutouts: [{ map, wrapU: 'clamp', transform: [-1, 0, 1, 0, 1, 0] }] });
    map.dispose();
    assert.deepEqual(
      [-0.5, 0.5].map((x) => hitOn(plain, x, 0) !== null),
      [false, true],
    );
    assert.deepEqual(
      [-0.5, 0.5].map((x) => hitOn(flipped, x, 0) !== null),
      [true, false],
    );
  }
});

test('each cut-out has its own callback', () => {
  const mesh = makeQuad({
    cutouts: [
      { count: 1, callback: ({ primitive, texcoord }) => (primitive === 0 ? texcoord.x : 0) },
      { first: 1, callback: ({ barycentric }) => barycentric.z },
    ],
  });
  const places = [
    [-0.2, -0.9],
    [0.2, -0.9],
    [-0.2, 0],
    [-0.9, 0.9],
  ];
  assert.deepEqual(
    places.map(([x, y]) => hitOn(mesh, x, y) !== null),
    [false, true, false, true],
  );
});

test('a skin follows its palette, in every layout', () => {
  const weights = Array(4).fill([1, 0, 0, 0]).flat();
  const mesh = makeQuad({ joints: weights, weights });
  const [scene, id] = sceneOf(mesh);
  const height = () => scene.raycast(down(0, 0)).position.z;
  scene.setPose(id, new Float32Array([...moved(0, 0, 0), ...moved(0, 0, 1)]));
  assert.equal(height(), 1);
  scene.setPose(id, [...Array(12).fill(0), 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2], 'rows_3x4');
  assert.equal(height(), 2);
  scene.setPlacements([id], [{ transform: moved(0, 0, 1), palette: [moved(0, 0, 0), moved(0, 0, 3)] }]);
  assert.equal(height(), 4);
  assert.equal(mesh.strongestJoint(scene.raycast(down(0, 0))), 1);
  assert.equal(makeQuad().strongestJoint(scene.raycast(down(0, 0))), null);
  scene.resetPose(id);
  assert.equal(height(), 1);
});

test('an instance morphs, takes positions, and moves its vertices', () => {
  const raised = (z) => quad.positions.map((value, i) => (i % 3 === 2 ? z : value));
  const [scene, id] = sceneOf(makeQuad({ morphTargets: [Array(4).fill([0, 0, 2]).flat()], cutouts: [{}] }));
  const height = () => scene.raycast(down(0, 0))?.position.z;
  scene.setMorphWeights(id, [0.25]);
  assert.equal(height(), 0.5);
  scene.setPositions(id, raised(3));
  assert.equal(height(), 3);
  scene.resetPose(id);
  scene.moveVertices(id, [2], [1, 1, 4]);
  assertNear(height(), 2);
  scene.setPlacements([id], [{ transform: moved(0, 0, 0), morphWeights: [1], visible: true }]);
  assertNear(height(), 4);
  scene.setPlacements([id], [{ transform: moved(0, 0, 0), alphaFactor: 0 }]);
  assert.equal(height(), undefined);
});

test('an attribute is interpolated at a hit', () => {
  const hit = hitOn(makeQuad(), 0.5, -0.5);
  assertNear(interpolate(hit, quad.texcoords, 2), [0.75, 0.25]);
  assertNear(interpolate(hit, new Uint8Array([0, 255, 0, 0]), 1), [0.5]);
  assertRefused(() => interpolate(hit, quad.texcoords, 5), 'invalid_argument');
});

test('preparing keeps to a budget, and gets there', () => {
  const mesh = new Mesh({ ...grid(200), tuning: 'fast_queries' });
  assert(!mesh.prepare(0).done);
  assert.deepEqual(mesh.prepare(), { fraction: 1, done: true });
  const { primitiveCount, vertexCount, topology } = mesh;
  assert.deepEqual([primitiveCount, vertexCount, topology], [80_000, 201 ** 2, 'triangles']);
  assert(sceneOf(mesh)[0].memoryUsage() > mesh.memoryUsage() && mesh.memoryUsage() > 80_000);
});

test('a bad array is refused by name', () => {
  const data = new Float32Array(quad.positions);
  for (const [desc, code, message] of [
    [{ positions: undefined }, 'invalid_argument', /positions/],
    [{ positions: data.buffer }, 'invalid_argument', /positions must be an array/],
    [{ positions: new BigInt64Array(12) }, 'invalid_argument', /positions cannot be a BigInt64Array/],
    [{ positions: [[0, 0, 0]] }, 'invalid_argument', /positions\[0\] must be a number/],
    [{ positions: data.with(4, NaN) }, 'not_finite', /positions/],
    [{ positions: data.subarray(1) }, 'invalid_argument', /positions/],
    [{ positions: { data, components: 3, count: 5 } }, 'out_of_range', /positions has 12 numbers/],
    [{ positions: { data, components: 3, offset: 1 } }, 'invalid_argument', /middle of an element/],
    [{ positions: { data, components: 3, stride: 2 } }, 'invalid_argument', /positions.stride/],
    [{ positions: { data, components: 3, half: true } }, 'invalid_argument', /halves/],
    [{ indices: [0, 1, 4] }, 'out_of_range', /index 4 of triangle 0/],
    [{ indices: [0, 1, 1.5] }, 'invalid_argument', /indices\[2\] must be a whole number/],
    [{ topology: 'quads' }, 'invalid_argument', /topology must be one of triangles, .* but is "quads"/],
    [{ cutouts: [{ callback: 1 }] }, 'invalid_argument', /callback must be a function/],
    [{ cutouts: [{ map: new Scene() }] }, 'invalid_argument', /map/],
  ])
    assertRefused(() => makeQuad(desc), code, message);
});

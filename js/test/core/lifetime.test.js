import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { init, instructionSet, Mesh, Scene, SharedArray } from 'pickray';
import { assertRefused, down, grid, makeCamera, makeQuad, moved, over } from '../support/stage.js';

// These share one module, in this order. Under its limit, a leak soon shows.
const mebibyte = 2 ** 20;
const memoryLimit = 96 * mebibyte;
const large = () => new Mesh({ positions: new Float32Array(9 * 450_000) }); // 16 MB

function twoQuads() {
  const scene = new Scene();
  return [scene, scene.add(makeQuad(), { transform: moved(0, 0, 1) }), scene.add(makeQuad())];
}

test('nothing works until it is loaded, and it loads once', async () => {
  assertRefused(() => new Scene(), 'not_loaded', /init\(\)/);
  await assert.rejects(init({ memoryLimit: 1 }), /memoryLimit/);
  await Promise.all([init({ memoryLimit }), init()]);
  const scene = new Scene();
  await init();
  assert.deepEqual([scene.size, instructionSet()], [0, 'simd128']);
});

test('memory grows inside a callback, and nothing notices', () => {
  const [scene, front, back] = twoQuads();
  const [selected] = scene.overlap({ center: [0, 0, 0], radius: 0.1 }, { primitives: true });
  const acceptHit = () => (large().dispose(), true);
  const hits = scene.raycastAll(down(0, 0), { acceptHit, clipPlanes: [{ normal: [0, 0, 1], offset: 1 }] });
  assert.deepEqual(
    hits.map((hit) => hit.object),
    [front, back],
  );
  assert.deepEqual(selected.primitives, Uint32Array.of(0, 1));
});

test('a disposed object throws, and a scene keeps its meshes', () => {
  const [scene, mesh, camera] = [new Scene(), makeQuad(), makeCamera()];
  scene.add(mesh);
  for (const each of [mesh, mesh, camera]) each.dispose();
  assert.deepEqual([mesh.disposed, scene.disposed, scene.raycast(down(0, 0)).distance], [true, false, 10]);
  assertRefused(() => scene.add(mesh), 'disposed', /the mesh was disposed/);
  assertRefused(() => scene.pick(camera, over(0, 0)), 'disposed', /the camera/);
  scene.dispose();
  assertRefused(() => scene.size, 'disposed', /the scene/);
});

test('what a callback throws, its query throws, and the scene is none the worse', () => {
  const [scene, front] = twoQuads();
  for (const thrown of [new Error('mine'), undefined, new WebAssembly.RuntimeError('of another module')]) {
    let calls = 0;
    const fail = () => {
      ++calls;
      throw thrown;
    };
    const cut = new Scene();
    cut.add(makeQuad({ cutouts: [{ callback: fail }] }));
    for (const query of [
      () => scene.raycast(down(0, 0), { acceptObject: fail }),
      () => scene.raycastAll(down(0, 0), { acceptHit: fail }),
      () =>
        scene.select(makeCamera(), { center: [200, 200], radius: 99 }, { visibleOnly: true }, { shouldCancel: fail }),
      () => cut.raycast(down(0, 0)),
    ])
      assert.throws(query, (error) => error === thrown);
    assert.equal(calls, 4);
    scene.setVisible(front, true);
  }
});

test('a callback may query with a filter of its own, but not change the scene', () => {
  const [scene, front, back] = twoQuads();
  const acceptObject = (object) => {
    assert.equal(scene.raycast(down(0.5, 0.1), { acceptObject: (inner) => inner === front }).object, front);
    assertRefused(() => scene.remove(object), 'in_use');
    assertRefused(() => scene.dispose(), 'in_use');
    return object === back;
  };
  const hit = scene.raycast(down(-0.5, 0), { acceptObject });
  assert.deepEqual([hit.object, hit.position.x], [back, -0.5]);

  const region = { center: [200, 200], radius: 3 };
  const camera = makeCamera();
  const endless = { acceptHit: () => scene.select(camera, region, { visibleOnly: true }, endless).length > 0 };
  assertRefused(() => scene.raycast(down(0, 0), endless), 'limit_exceeded', /nest/);
  scene.remove(front);
});

test('what is disposed or refused leaves nothing behind', () => {
  const positions = new Float32Array(9 * 450_000);
  for (let i = 0; i < 8; ++i) {
    const shared = new SharedArray(positions);
    const [scene, mesh] = [new Scene(), new Mesh({ positions: shared })];
    const id = scene.add(mesh);
    assertRefused(() => scene.setPositions(id, positions.subarray(3)), 'invalid_argument');
    for (const each of [shared, mesh, scene]) each.dispose();
    assertRefused(() => new Mesh({ positions, indices: [0.5] }), 'invalid_argument');
    assertRefused(() => new Mesh({ positions, indices: [0, 1, 9e6] }), 'out_of_range');
  }
  const scene = new Scene();
  const ids = scene.addMany(makeQuad(), Array.from({ length: 2000 }, (_, z) => moved(0, 0, -z)).flat());
  const acceptHit = (hit) => hit.object !== ids.at(-1) || assert.fail('the last');
  for (let i = 0; i < 200; ++i) assert.throws(() => scene.raycastAll(down(0, 0), { acceptHit }), /the last/);
  new SharedArray(new Uint8Array(50 * mebibyte)).dispose();
});

test('what is forgotten is freed', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  function hasRoom() {
    try {
      new SharedArray(new Uint8Array(50 * mebibyte)).dispose();
      return true;
    } catch (error) {
      assert.equal(error.code, 'out_of_memory');
      return false;
    }
  }
  for (let i = 0; i < 4; ++i) new Scene().add(large());
  assert(!hasRoom());
  for (let turns = 0; !hasRoom(); ++turns) {
    assert(turns < 200, 'it is still held');
    collect();
    await nextTurn();
  }
});

test('an array that does not fit harms nothing', () => {
  const [scene, front] = twoQuads();
  for (const size of [memoryLimit - mebibyte, 2 ** 31 + 16])
    assertRefused(() => new Mesh({ positions: new Uint8Array(size) }), 'out_of_memory', new RegExp(`${size} bytes`));
  assert.equal(scene.raycast(down(0, 0)).object, front);
});

test('running out inside the core stops it, even from a callback, until it is loaded again', async () => {
  const [scene] = twoQuads();
  const [crowd, mesh] = [new Scene(), makeQuad()];
  const fill = () => {
    for (let i = 0; ; ++i) crowd.add(mesh, { transform: moved(i, 0, 0) });
  };
  const acceptObject = () => (assertRefused(fill, 'out_of_memory'), true);
  assertRefused(
    () => scene.raycast(down(0, 0), { acceptObject }),
    'out_of_memory',
    /not enough memory \(96 MiB.*stopped/,
  );
  assertRefused(() => scene.size, 'out_of_memory', /init\(\) again/);
  mesh.dispose();

  await init();
  const [fresh, front] = twoQuads();
  assertRefused(() => scene.size, 'disposed', /lost when pickray stopped/);
  scene.dispose();
  assert.equal(fresh.raycast(down(0, 0)).object, front);
});

test('addresses past 2 GiB work', () => {
  const padding = new Uint8Array(2 ** 28);
  const ballast = Array.from({ length: 8 }, () => new SharedArray(padding));
  const scene = new Scene();
  const id = scene.add(new Mesh({ ...grid(600), cutouts: [{ callback: () => 1 }] }));
  scene.setPositions(id, grid(600, () => 2).positions);
  assert.equal(scene.raycast(down(599.5, 599.25)).distance, 8);
  const [{ primitives }] = scene.overlap({ center: [0, 0, 0], radius: 1000 }, { primitives: true });
  assert.deepEqual([primitives.length, primitives.at(-1)], [720_000, 719_999]);
  for (const each of ballast) each.dispose();
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Camera, init, multiply, perspective, Scene } from 'pickray';
import { assertNear, assertRefused, cameraDesc, down, makeCamera, makeQuad, moved, over } from '../support/stage.js';

await init();

test('settings come back as they were given', () => {
  const scene = new Scene();
  const style = { overlay: -2, depthBias: 0.5, width: 3, billboard: true, pixelSized: false };
  const desc = {
    transform: moved(1, 2, 3),
    userData: 2 ** 53 - 1,
    layers: 1n << 63n,
    cull: 'front',
    visible: false,
    style,
  };
  assert.deepEqual(scene.describe(scene.add(makeQuad(), desc)), desc);

  const id = scene.add(makeQuad());
  scene.setTransform(id, new Float32Array(desc.transform));
  scene.setUserData(id, desc.userData);
  scene.setLayers(id, desc.layers);
  scene.setCull(id, desc.cull);
  scene.setVisible(id, desc.visible);
  scene.setStyle(id, style);
  assert.deepEqual(scene.describe(id), desc);
  scene.setLayers(id, 1 << 31);
  assert.equal(scene.describe(id).layers, 2 ** 31);
});

test('every shape is added and swapped in', () => {
  const axes = [
    [0, 0, 1],
    [1, 0, 0],
    [0, 1, 0],
  ];
  const scene = new Scene();
  const swapped = scene.add({ center: [0, 0, 0], radius: 9 });
  for (const [geometry, top] of [
    [{ center: { x: 0, y: 0, z: 1 }, radius: 1 }, 2],
    [{ lower: [-1, -1, -1], upper: [1, 1, 3] }, 3],
    [{ center: [0, 0, 0], halfSize: [4, 1, 1], axes }, 4],
    [{ a: [0, 0, 0], b: [0, 0, 4], radius: 1 }, 5],
    [makeQuad(), 0],
  ]) {
    const added = scene.add(geometry);
    if (top === 0) scene.setMesh(swapped, geometry);
    else scene.setShape(swapped, geometry);
    assertNear(
      scene
        .raycastAll(down(0, 0))
        .slice(0, 2)
        .map((hit) => hit.position.z),
      [top, top],
    );
    assertNear(scene.bounds(added, 'tight').upper.z, top, 1e-6);
    assertNear(scene.bounds().upper.z, top, 1e-6);
    scene.remove(added);
  }
});

test('an id names one object of one scene, for good', () => {
  const [scene, other, mesh] = [new Scene(), new Scene(), makeQuad()];
  const [first, foreign] = [scene.add(mesh), other.add(mesh)];
  scene.remove(first);
  const second = scene.add(mesh);
  assert.deepEqual([scene.size, [...scene.objects()], scene.contains(second)], [1, [second], true]);
  for (const id of [first, foreign, 0, 1, NaN]) {
    assert(!scene.contains(id));
    assertRefused(() => scene.remove(id), 'unknown_object');
  }
});

test('instances are added and moved in bulk, and their ids stay apart past 2^53', () => {
  const count = 270_000;
  const transforms = new Float32Array(16 * count);
  for (let i = 0; i < count; ++i) transforms.set(moved(3 * (i % 600), 3 * Math.floor(i / 600), 0), 16 * i);
  const scene = new Scene();
  const ids = scene.addMany(makeQuad(), transforms, { transform: moved(0, 0, 2), userData: 5 });
  assert(ids.at(-1) > 2 ** 53 && ids.every(Number.isInteger));
  assert.deepEqual(ids, scene.objects());
  assert.equal(new Set(ids).size, count);
  for (let i = 0; i < count; i += 997)
    assert.equal(scene.raycast(down(transforms[16 * i + 12], transforms[16 * i + 13])).object, ids[i]);
  const { object, userData, distance } = scene.raycast(down(3 * 599, 3 * 449));
  assert.deepEqual([object, userData, distance], [ids.at(-1), count + 4, 8]);

  const doubled = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 1, 1];
  scene.setTransforms(ids.subarray(-2), [...moved(-10, 0, 0), ...moved(-20, 0, 3)], doubled);
  assert.deepEqual(scene.describe(ids.at(-1)).transform, multiply(doubled, moved(-20, 0, 3)));
  assert.equal(scene.raycast(down(-41.5, 0)).position.z, 7);
  scene.dispose();
});

test('a bulk add keeps what is there, and may be of styled objects', () => {
  const [scene, mesh] = [new Scene(), makeQuad()];
  const row = (y, count) => Array.from({ length: count }, (_, i) => moved(3 * i, y, 0)).flat();
  const rows = [
    [0, 5],
    [3, 50],
    [6, 4],
    [9, 200, { style: { overlay: 1 } }],
  ].map(([y, count, desc]) => {
    assertRefused(() => scene.addMany(mesh, [...row(y, count), ...moved(0, NaN, 0)], desc), 'not_finite');
    return [y, scene.addMany(mesh, row(y, count), desc)];
  });
  for (const [y, ids] of rows)
    ids.forEach((id, i) =>
      assert.deepEqual(
        scene.raycastAll(down(3 * i, y)).map((hit) => hit.object),
        [id],
      ),
    );
  assert.equal(scene.size, 259);
});

test('a bulk change is all or nothing', () => {
  const [scene, mesh] = [new Scene(), makeQuad()];
  const bad = [...moved(1, 0, 0), ...moved(NaN, 0, 0)];
  assertRefused(() => scene.addMany(mesh, bad), 'not_finite', /instance 1/);
  assert.deepEqual([scene.size, scene.addMany(mesh, []).length], [0, 0]);
  const ids = [scene.add(mesh), scene.add(mesh)];
  assertRefused(() => scene.setTransforms(ids, bad), 'not_finite', /transforms\[1\]/);
  assertRefused(() => scene.setTransforms(ids, moved(1, 0, 0)), 'invalid_argument', /2 ids, but 1 transforms/);
  assertRefused(() => scene.setTransforms(ids, bad.slice(1)), 'invalid_argument', /multiple of 16/);
  assert.deepEqual(scene.describe(ids[0]).transform, moved(0, 0, 0));
});

test('a camera goes between cursors and the world', () => {
  const camera = makeCamera();
  const ray = camera.rayAt(over(1, 0.5));
  assertNear(ray.origin, [1, 0.5, 9]);
  assertNear(ray.direction, [0, 0, -1]);
  assertNear(camera.cursorAt([1, 0.5, 0]), [300, 150]);
  assert.deepEqual([camera.contains([399, 0]), camera.contains([401, 0])], [true, false]);

  const lens = { fovY: Math.PI / 2, aspect: 1, nearDistance: 1, farDistance: Infinity };
  const projection = perspective({ ...lens, depthRange: 'one_to_zero' });
  const viewport = { x: 100, width: 400, height: 400 };
  camera.set({ ...cameraDesc(), projection, depthRange: 'one_to_zero', viewport, pixelScale: 2 });
  assertNear(camera.cursorAt([5, 0, 0]), [200, 100]);
  assert.equal(camera.cursorAt([0, 0, 11]), null);
});

test('a value of the wrong type is refused by name, not converted', () => {
  const [scene, camera, mesh] = [new Scene(), makeCamera(), makeQuad()];
  const id = scene.add(mesh);
  for (const [action, message] of [
    [() => scene.add({}), /geometry/],
    [() => scene.add({ center: [0, 0, 0] }), /sphere.radius must be a number, but is undefined/],
    [() => scene.add(mesh, { userData: 0.5 }), /userData/],
    [() => scene.add(mesh, { layers: 2 ** 32 }), /layers/],
    [() => scene.setVisible(id, 'no'), /visible/],
    [() => scene.setTransform(id, { elements: moved(0, 0, 0) }), /transform must be an array of 16/],
    [() => scene.remove(String(id)), /id/],
    [() => scene.pick(camera), /cursor/],
    [() => scene.pick(camera, { x: '1', y: 2 }), /cursor/],
    [() => scene.pick({}, [0, 0]), /camera/],
    [() => scene.pick(mesh, [0, 0]), /camera/],
    [() => scene.pickWithin(camera, [0, 0], 5), /tolerance/],
    [() => scene.pickWithin(camera, [0, 0], { radius: -1 }), /radius/],
    [() => scene.raycast({ origin: [0, 0], direction: [0, 0, 1] }), /ray.origin/],
    [() => scene.raycast(), /ray/],
    [() => scene.select(camera, {}), /region/],
    [() => new Camera({ ...cameraDesc(), depthRange: undefined }), /depthRange/],
  ])
    assertRefused(action, 'invalid_argument', message);
  assert.equal(scene.size, 1);
});

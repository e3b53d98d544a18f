// What sync follows, and what it says when it cannot.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { ClippingGroup } from 'three/webgpu';
import { Picker } from 'pickray/three';
import { buffer } from '../../dist/runtime.js';
import { basic, batched, cameras, group, instanced, limb, scatter, seeded, solid, times } from './scenes.js';
import {
  assertNear, assertSameIntersections, at, flatCamera, pickerFor, randomCursor, raycasterAt, square, unbound, viewport,
} from './support.js';

const camera = flatCamera();
const pickAt = (picker, x, y, options) => picker.pick(camera, at(x, y), viewport, options);

function isDrawn(object) {
  return !object || (object.visible && isDrawn(object.parent));
}

test('random edits are followed, by a whole sync or by one of the object', async (t) => {
  for (let seed = 0; seed < 4; ++seed) {
    const random = seeded(seed);
    const geometries = times(3, () => solid(random));
    const materials = times(3, () => basic(random));
    const newMesh = () => scatter(random, new THREE.Mesh(random.of(geometries), random.of(materials)), { reach: 1.5 });
    const [crowd, batch, arm] = [instanced(random, 500), batched(random), limb(random)];
    const objects = [crowd, batch, arm, ...times(8, newMesh)];
    const root = group(objects);
    const eye = cameras.perspective(random);
    const picker = await pickerFor(t, root);
    const place = () => scatter(random, new THREE.Object3D(), { mirror: false }).matrix;
    const moveInstances = (count, withRanges) => {
      for (const i of times(count, () => random.whole(500))) {
        crowd.setMatrixAt(i, place().scale(new THREE.Vector3(0.3, 0.3, 0.3)));
        if (withRanges) crowd.instanceMatrix.addUpdateRange(16 * i, 16);
      }
      crowd.instanceMatrix.needsUpdate = true;
      return crowd;
    };
    // Each gives the object to sync, or nothing where what it changed is shared.
    const edits = [
      (object) => (object === arm ? arm : scatter(random, object, { reach: 1 })),
      (object) => Object.assign(object, { visible: !object.visible || random() < 0.3 }),
      (object) => (object.layers.set(random.of([0, 0, 0, 31])), object),
      (object) => object.removeFromParent(),
      (object) => (root.add(object), object),
      (object) => ((parent) => (object.getObjectById(parent.id) || parent.add(object), object))(random.of(objects)),
      (object) => (objects.push(newMesh()), object.add(objects.at(-1)), objects.at(-1)),
      () => Object.assign(random.of(objects.slice(3)), { geometry: random.of(geometries) }),
      (object) => Object.assign(object, { material: random.of(materials) }),
      () => void (random.of(materials).side = basic(random).side),
      () => void (random.of(materials).visible = random() < 0.8),
      () => void random.of(geometries).translate(...random.vector(0.2)),
      () => void random.of(geometries).setDrawRange(3 * random.whole(5), 3 * random.whole(150)),
      () => void (((index) => (index.array.reverse(), index))(random.of(geometries).index).needsUpdate = true),
      () => (random.of(arm.skeleton.bones).rotation.setFromVector3(random.vector(0.6)), arm),
      () => moveInstances(random.of([20, 400]), random() < 0.5),
      () => Object.assign(crowd, { count: random.whole(501) }),
      () => batch.setMatrixAt(random.whole(5), place()).setVisibleAt(random.whole(5), random() < 0.5),
      () => batch.setGeometryIdAt(random.whole(5), random.whole(4)),
      () => (batch.setGeometryAt(random.whole(4), solid(random)), batch),
      () => (batch.instanceCount < 30 && batch.setMatrixAt(batch.addInstance(random.whole(4)), place()), batch),
    ];
    let hits = 0;
    for (let step = 0; step < 120; ++step) {
      const changed = random.of(edits)(random.of(objects));
      const isOne = changed && random() < 0.5;
      if (isOne) picker.sync(changed);
      root.updateMatrixWorld();
      if (!isOne) picker.sync();
      crowd.instanceMatrix.clearUpdateRanges();
      root.traverse(unbound);
      for (let i = 0; i < 3; ++i) {
        const raycaster = raycasterAt(eye, randomCursor(random));
        const expected = raycaster
          .intersectObject(root, true)
          .filter(({ object }) => isDrawn(object) && object.material.visible);
        hits += assertSameIntersections(picker.intersect(raycaster), expected);
      }
    }
    assert.ok(hits > 30, `only ${hits} hits`);
    assert.deepEqual(picker.warnings, []);
  }
});

test('instances that still wait are found by every query', async (t) => {
  const mesh = new THREE.InstancedMesh(new THREE.PlaneGeometry(0.02, 0.02).translate(0.5, 0, 0), undefined, 100 * 100);
  const matrix = new THREE.Matrix4();
  for (let i = 0; i < mesh.count; ++i)
    mesh.setMatrixAt(i, matrix.makeTranslation((i % 100) / 10 - 10, Math.floor(i / 100) / 10 - 10, 0));
  mesh.position.set(0.6, 1.1, 0); // The last is now at (1, 1).
  const queries = [
    (picker) => pickAt(picker, 1, 1),
    (picker) => pickAt(picker, 1.3, 1, { radius: 35 }),
    (picker) => picker.snap(camera, at(1.06, 1.06), viewport),
    (picker) => picker.select(camera, { corner: at(0.95, 0.95), opposite: at(2, 2) }, viewport)[0],
    (picker) =>
      picker.select(camera, { points: [at(0.95, 0.95), at(2, 1), at(1, 2)] }, viewport, { visibleOnly: true })[0],
    (picker) => picker.intersect(raycasterAt(camera, at(1, 1)))[0],
    (picker) => picker.explain(camera, at(1.02, 1), viewport, { object: mesh, instanceId: 9999 }, { radius: 3 }).hit,
  ];
  for (const query of queries) assert.equal(query(await pickerFor(t, mesh))?.instanceId, 9999, String(query));
  const picker = await pickerFor(t, mesh);
  for (let i = 9999; i > 7000; i -= 101)
    assert.equal(pickAt(picker, (i % 100) / 10 - 8.9, Math.floor(i / 100) / 10 - 8.9).instanceId, i);
  mesh.setMatrixAt(5000, matrix.makeTranslation(1, 1, 0)).instanceMatrix.needsUpdate = true;
  picker.sync();
  assert.equal(pickAt(picker, 2.1, 2.1).instanceId, 5000);
  const fractions = [picker.prepare(0).fraction];
  while (fractions.at(-1) < 1) fractions.push(picker.prepare(0).fraction);
  assert.ok(fractions.length > 5 && fractions.every((value, i) => i === 0 || value >= fractions[i - 1]));
  assert.equal(pickAt(picker, 1, 1).instanceId, 9999);
});

test('alpha follows opacity, texels and the transform of a texture', async (t) => {
  const map = new THREE.DataTexture(new Uint8Array([0, 0, 0, 0, 0, 0, 0, 200]), 2, 1);
  const mesh = square(0, 0, 0, { map, alphaTest: 0.5 });
  const picker = await pickerFor(t, mesh);
  const sides = () => (picker.sync(), [-0.5, 0.5].map((x) => pickAt(picker, x, 0) !== null));
  assert.deepEqual(sides(), [false, true]);
  mesh.material.opacity = 0.6;
  assert.deepEqual(sides(), [false, false]);
  mesh.material.opacity = 1;
  map.offset.x = 0.5;
  assert.deepEqual(sides(), [true, true]);
  map.offset.x = 0;
  map.image.data.set([0, 0, 0, 255, 0, 0, 0, 0]);
  map.needsUpdate = true;
  assert.deepEqual(sides(), [true, false]);
  mesh.material.alphaTest = 0;
  assert.deepEqual(sides(), [true, true]);
  mesh.material.transparent = true;
  assert.deepEqual(sides(), [true, false]);
  mesh.material.opacity = 0;
  assert.deepEqual(sides(), [false, false]);
});

test('sprites, groups and morph weights are followed', async (t) => {
  const [sprite, mesh] = [new THREE.Sprite().translateX(-2), square(2)];
  mesh.geometry.morphAttributes.position = [
    mesh.geometry.attributes.position.clone().applyMatrix4(new THREE.Matrix4().makeTranslation(0, 2, 0)),
  ];
  mesh.updateMorphTargets();
  mesh.geometry.addGroup(0, 3, 0);
  mesh.material = [mesh.material];
  const picker = await pickerFor(t, group([sprite, mesh]));
  const steps = [
    [-1.4, 0, () => (sprite.material.rotation = Math.PI / 4)],
    [-2, 1.3, () => sprite.center.set(0, 0)],
    [-2, -1, () => sprite.translateY(-2).updateMatrixWorld()],
    [2.5, -0.4, () => (mesh.geometry.groups[0].count = 6)],
    [2, 2.5, () => (mesh.morphTargetInfluences[0] = 1)],
  ];
  for (const [x, y, change] of steps) {
    assert.equal(pickAt(picker, x, y), null, String(change));
    change();
    picker.sync();
    assert.ok(pickAt(picker, x, y), String(change));
  }
});

test('the order of overlays, decals and clipping groups are followed', async (t) => {
  const [wall, decal, behind] = [square(), square(0, 0, 0), square(0, 0, -5)];
  const clipper = new ClippingGroup().add(wall, decal, behind);
  const picker = await pickerFor(t, clipper);
  const front = () => (picker.sync(), pickAt(picker, 0.5, 0.2)?.object);
  Object.assign(decal.material, { polygonOffset: true, polygonOffsetFactor: -1 });
  assert.equal(front(), decal);
  behind.material.depthTest = false;
  behind.renderOrder = 1;
  assert.equal(front(), behind);
  behind.renderOrder = -1;
  assert.equal(front(), decal);
  clipper.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, 0, -1), -1)];
  assert.equal(front(), behind);
});

test('bad data costs only the primitives or the object that has it, and is said once', async (t) => {
  const [good, notFinite, badIndex, badMatrix, onGpu] = times(5, (i) => square(0, 0, -i));
  notFinite.geometry.attributes.position.setX(0, NaN); // The upper left triangle's.
  badIndex.geometry.index.setX(0, 99);
  badMatrix.position.x = NaN;
  onGpu.geometry.attributes.position.array = null;
  const unboundSkin = new THREE.SkinnedMesh(limb(seeded(1)).geometry);
  const crowd = new THREE.InstancedMesh(good.geometry, good.material, 2).translateZ(-6);
  crowd.instanceMatrix.array[12] = NaN;
  const cloud = new THREE.Points(
    new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(NaN), new THREE.Vector3(3, 0, 0)]),
  );
  badIndex.name = 'torn';
  const root = group([notFinite, badIndex, badMatrix, onGpu, unboundSkin, crowd, cloud, new THREE.Mesh(), good]);
  const picker = await pickerFor(t, root);
  const found = (x, y) =>
    picker.pickAll(camera, at(x, y), viewport).map(({ object, faceIndex }) => [object.id, faceIndex]);
  for (let i = 0; i < 3; ++i) picker.sync();
  assert.deepEqual(found(0.5, -0.4), [good, notFinite, badIndex, crowd].map(({ id }) => [id, 1]));
  assert.deepEqual(found(-0.5, 0.4), [good, crowd].map(({ id }) => [id, 0]));
  assert.equal(pickAt(picker, 3, 0).index, 1);
  assert.equal(picker.warnings.length, 7, picker.warnings.join('\n'));
  assert.match(picker.warnings[1], /Mesh "torn".*99/);
  assert.equal(picker.explain(camera, at(0, 0), viewport, badMatrix).reason, 'not_followed');

  badMatrix.position.set(-3, 0, 0);
  picker.sync(badMatrix);
  assert.equal(pickAt(picker, -3, 0).object, badMatrix);
});

test('what cannot be followed is said once, and picked plainly', async (t) => {
  const makers = [
    [/displacement/, () => new THREE.MeshStandardMaterial({ displacementMap: new THREE.Texture() })],
    [/custom shader/, () => new THREE.ShaderMaterial({ transparent: true, opacity: 0 })],
    [/custom shader/, () => Object.assign(new THREE.MeshBasicMaterial(), { onBeforeCompile() {} })],
    [/compressed/, () => new THREE.MeshBasicMaterial({ map: new THREE.CompressedTexture([], 4, 4), alphaTest: 0.5 })],
    [
      /rendered/,
      () => new THREE.MeshBasicMaterial({ map: new THREE.WebGLRenderTarget(4, 4).texture, transparent: true }),
    ],
    [
      /cannot be read/,
      () => new THREE.MeshBasicMaterial({ map: new THREE.DataTexture(new Uint8Array(1), 4, 4), alphaTest: 0.5 }),
    ],
    [/stencil/, () => new THREE.MeshBasicMaterial({ stencilWrite: true, stencilFunc: THREE.EqualStencilFunc })],
  ];
  for (const [words, make] of makers) {
    const picker = await pickerFor(t, group(times(3, (i) => Object.assign(square(0, 0, -i), { material: make() }))));
    picker.sync();
    assert.equal(picker.pickAll(camera, at(0.3, 0), viewport).length, 3);
    assert.equal(picker.warnings.length, 1);
    assert.match(picker.warnings[0], words);
  }
});

test('arrays that are dropped after their upload are still picked', async (t) => {
  const mesh = square();
  const picker = await pickerFor(t, mesh);
  for (const attribute of [mesh.geometry.index, ...Object.values(mesh.geometry.attributes)]) attribute.array = null;
  picker.sync();
  assertNear(pickAt(picker, 0.5, 0).point, { x: 0.5, y: 0, z: 0 });
});

test('what is replaced or disposed gives its memory back', async () => {
  const geometry = new THREE.PlaneGeometry(2, 2, 200, 200); // Over a megabyte.
  const churn = async (rounds) => {
    for (let i = 0; i < rounds; ++i) {
      const root = group([new THREE.Mesh(geometry)]);
      const picker = await Picker.create(root);
      for (const change of [
        () => (geometry.index.needsUpdate = true),
        () => root.clear().add(new THREE.Mesh(geometry.clone())),
      ]) {
        change();
        picker.sync();
        assert.ok(pickAt(picker, 0.3, 0.1));
      }
      picker.dispose();
    }
    return buffer.byteLength;
  };
  assert.equal(await churn(2), await churn(80));
});

test('misuse is an error that names it', async () => {
  await assert.rejects(Picker.create({}), /root must be a THREE.Object3D/);
  const picker = await Picker.create(square());
  assert.throws(() => picker.pick({}, at(0, 0), viewport), /camera must be/);
  assert.throws(() => picker.pick(camera, undefined, viewport), /cursor must be/);
  assert.throws(() => picker.pick(camera, at(0, 0)), /viewport must be/);
  assert.throws(() => picker.select(camera, {}, viewport), /region must be/);
  assert.throws(() => picker.intersect(camera), /raycaster must be/);
  assert.throws(() => pickAt(picker, 0, 0, { acceptObject: () => assert.fail('from the filter') }), /from the filter/);
  assert.ok(pickAt(picker, 0, 0));
  picker.dispose();
  picker.dispose();
  assert.throws(() => picker.sync(), { code: 'disposed' });
  assert.throws(() => pickAt(picker, 0, 0), { code: 'disposed' });
});

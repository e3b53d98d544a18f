// All that release 1.1 of the npm package `pickray` promised. It runs in Node.js, and is checked against the types.
// Never edit it: a later release adds a file of its own.
import assert from 'node:assert/strict';
import {
  AlphaMap, blendCutoff, Camera, ClickCycle, Drag, Gizmo, init, instructionSet, interpolate, lookAt, Mesh, multiply,
  orthographic, perspective, PickrayError, PointerTracker, RotateDrag, ScaleDrag, Scene, SelectionSet, SharedArray,
  version,
} from 'pickray';

/**
 * @import { AlphaMapDesc, AlphaSample, Attribute, Bounds, Box, CameraDesc, Capsule, Cull, Cutout, DepthRange,
 *   DrawStyle, ErrorCode, Explanation, Filter, Fit, GizmoChange, GizmoHandle, GizmoMode, GizmoOptions, GizmoPrimitive,
 *   Handedness, Hit, HitKind, HitLike, InitOptions, Layers, Mat4Like, MatrixLayout, MeshDesc, Numbers, ObjectDesc,
 *   ObjectId, ObjectInfo, OrientedBox, Orthographic, Perspective, PickEvent, Placement, Plane, PointerButton,
 *   PointerInput, PointerOptions, Progress, Ray, Reason, Region, Selected, SelectedLike, SelectionChange, SelectMode,
 *   SelectOptions, Shape, SnapOptions, Sphere, Strided, Tolerance, Topology, Vec2, Vec2Like, Vec3, Vec3Like, Wrap
 * } from 'pickray'
 */

const same = (found, wanted) => assert.deepEqual(found, wanted);

/** Of numbers, vectors or arrays. */
function near(found, wanted) {
  const [a, b] = [found, wanted].map((value) => (typeof value === 'number' ? [value] : Object.values(value)));
  assert(a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) < 1e-5), `wanted ${b}, found ${a}`);
}

/** @param {ErrorCode} code */
const refused = (code, action) =>
  assert.throws(action, (error) => error instanceof PickrayError && error.name === 'PickrayError' && error.code === code);

refused('not_loaded', () => new Scene());
await init({ memoryLimit: 64 << 20 });
assert.match(version(), /^1\.\d+\.\d+$/);
same(instructionSet(), 'simd128');

// The camera looks down the z axis from z = 10, with 100 cursor units to one of the world's and the origin at (200, 200).
/** @type {CameraDesc} */
const cameraDesc = {
  view: lookAt([0, 0, 10], { x: 0, y: 0, z: 0 }, [0, 1, 0]),
  projection: orthographic({ height: 4, aspect: 1, nearDistance: 1, farDistance: 100, depthRange: 'zero_to_one' }),
  viewport: { width: 400, height: 400 },
  depthRange: 'zero_to_one',
};
const camera = new Camera(cameraDesc);
const over = (x, y) => ({ x: 200 + 100 * x, y: 200 - 100 * y });
const down = (x, y) => ({ origin: [x, y, 10], direction: [0, 0, -1] });
const moved = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const objectsOf = (list) => list.map(({ object }) => object);

// From -1 to 1 in the plane z = 0. Triangle 0 is its lower right half.
const positions = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
const indices = [0, 1, 2, 0, 2, 3];
const texcoords = [0, 0, 1, 0, 1, 1, 0, 1];
/** @param {Partial<MeshDesc>} [more] */
const quad = (more) => new Mesh({ positions, indices, texcoords, ...more });
const ball = { center: [0, 0, 0], radius: 1 };

/** @param {Mesh | Shape} geometry @param {ObjectDesc} [desc] */
function sceneOf(geometry, desc) {
  const scene = new Scene();
  return { scene, id: scene.add(geometry, desc) };
}

/** A quad at z = 1 over one at z = 0. */
function stack() {
  const scene = new Scene();
  const [front, back] = [1, 0].map((z) => scene.add(quad(), { transform: moved(0, 0, z), userData: 10 + z }));
  return { scene, front, back };
}

// Cameras
{
  const { origin, direction, maxDistance } = camera.rayAt([300, 100]);
  near([origin.x, origin.y, origin.z, direction.z, maxDistance], [1, 1, 9, -1, 99]);
  near(camera.cursorAt([1, 1, 0]), [300, 100]);
  same([camera.contains([1, 1]), camera.contains([-1, 1])], [true, false]);
  near(multiply(moved(1, 0, 0), [2, ...moved(0, 3, 0).slice(1)]), [2, ...moved(1, 3, 0).slice(1)]);

  const other = new Camera(cameraDesc);
  other.set({ ...cameraDesc, viewport: { x: 20, y: 40, width: 800, height: 800 }, pixelScale: 2, clipYDown: true });
  near(other.cursorAt([1, 1, 0]), [310, 320]);
  /** @type {DepthRange[]} */
  const depthRanges = ['zero_to_one', 'minus_one_to_one', 'one_to_zero', 'one_to_minus_one'];
  for (const depthRange of depthRanges) {
    for (const handedness of /** @type {Handedness[]} */ (['right', 'left'])) {
      const lens = { fovY: Math.PI / 2, aspect: 1, nearDistance: 2, farDistance: Infinity, depthRange, handedness };
      const view = lookAt([0, 0, 10], [0, 0, 0], [0, 1, 0], handedness);
      other.set({ ...cameraDesc, view, projection: perspective(lens), depthRange });
      near(other.rayAt([200, 200]).origin, [0, 0, 8]);
      near(other.cursorAt([5, 0, 0]), [handedness === 'right' ? 300 : 100, 200]);
      same(other.cursorAt([0, 0, 11]), null);
    }
  }
}

// Meshes and hits
{
  const mesh = quad({ faces: [7, 7], tuning: 'fast_queries' });
  same([mesh.topology, mesh.vertexCount, mesh.primitiveCount], ['triangles', 4, 2]);
  same(mesh.bounds(), { lower: { x: -1, y: -1, z: 0 }, upper: { x: 1, y: 1, z: 0 } });
  const { scene, id } = sceneOf(mesh, { userData: 2 ** 53 - 1 });
  assert(mesh.prepare(0).fraction <= 1);
  for (const { fraction, done } of [mesh.prepare(), scene.prepare(), scene.prepare(1)]) same([fraction, done], [1, true]);
  assert(mesh.memoryUsage() > 0 && scene.memoryUsage() > mesh.memoryUsage());

  const hit = scene.pick(camera, over(0.5, 0));
  same([hit.kind, hit.object, hit.userData, hit.primitive, hit.face], ['surface', id, 2 ** 53 - 1, 0, 7]);
  same([hit.vertices, hit.frontFace, hit.pixelDistance], [[0, 1, 2], true, 0]);
  near(hit.distance, 9);
  near(hit.position, [0.5, 0, 0]);
  near(hit.normal, [0, 0, 1]);
  near(hit.barycentric, [0.25, 0.25, 0.5]);
  near(hit.texcoord, [0.75, 0.5]);
  near(interpolate(hit, positions, 3), [0.5, 0, 0]);
  same(mesh.strongestJoint(hit), null);

  /** @param {MeshDesc} desc */
  const primitiveAt = (desc, x, y) => sceneOf(new Mesh(desc)).scene.raycast(down(x, y))?.primitive;
  const data = new SharedArray(Float32Array.of(9, -1, -1, 0, 9, 1, -1, 0, 9, 1, 1, 0, 9, -1, 1, 0, 9, 9, 9, 9));
  const interleaved = { data, components: 3, stride: 4, offset: 1, count: 4 };
  same([data.length, primitiveAt({ positions: interleaved, indices, tuning: 'balanced' }, -0.5, 0)], [20, 1]);
  data.dispose();
  const halves = Uint16Array.from(positions, (value) => [0xbc00, 0, 0x3c00][value + 1]);
  same(primitiveAt({ positions: { data: halves, components: 3, half: true }, indices }, -0.5, 0), 1);
  same(primitiveAt({ positions: Int8Array.from(positions), indices: Uint8Array.from(indices) }, -0.5, 0), 1);
  same(primitiveAt({ positions, indices: [0, 1, 3, 2], topology: 'triangle_strip' }, 0.5, 0.5), 1);
  const ranged = { positions, indices, range: { indexCount: 3, firstIndex: 3 } };
  same([primitiveAt(ranged, -0.5, 0), primitiveAt(ranged, 0.5, 0)], [0, undefined]);
  same(primitiveAt({ positions, indices, range: { indexCount: 3, baseVertex: 1 } }, -0.5, 0.8), 0);
  /** @type {Topology[]} */
  const thin = ['points', 'lines', 'line_strip'];
  same(thin.map((topology) => new Mesh({ positions, topology }).primitiveCount), [4, 2, 3]);
}

// Cut-outs
{
  /** @param {Cutout} cutout */
  function solidAt(cutout, xs, more) {
    const { scene } = sceneOf(quad({ cutouts: [cutout], ...more }));
    return xs.filter((x) => scene.raycastAny(down(x, 0)));
  }
  const map = new AlphaMap({ texels: Uint8Array.of(0, 255, 9), width: 2, height: 1, rowLength: 3 });
  const rgba = new AlphaMap({ texels: Uint8ClampedArray.of(9, 9, 9, 255, 9, 9, 9, 0), width: 2, height: 1 });
  same([solidAt({ map }, [-0.5, 0.5]), solidAt({ map: rgba }, [-0.5, 0.5])], [[0.5], [-0.5]]);
  same(solidAt({ map, cutoff: 0.9, sampling: 'linear' }, [0.1, 0.5]), [0.5]);
  same(solidAt({ map, cutoff: 0.9, sampling: 'nearest' }, [0.1, 0.5]), [0.1, 0.5]);
  /** @type {Wrap[]} */
  const wraps = ['repeat', 'clamp', 'mirror'];
  const shifted = wraps.map((wrap) => ({ map, wrapU: wrap, wrapV: wrap, transform: [1, 0, 1, 0, 1, 0] }));
  same(shifted.map((cutout) => solidAt(cutout, [-0.5, 0.5])), [[0.5], [-0.5, 0.5], [-0.5]]);
  same(solidAt({ first: 1, count: 1, factor: 0.4 }, [-0.5, 0.5]), [0.5]);
  same([blendCutoff, solidAt({ factor: 0.01, cutoff: blendCutoff }, [0.5])], [1 / 255, [0.5]]);
  same(solidAt({}, [-0.5, 0.5], { vertexAlpha: [1, 0, 0, 1] }), [-0.5]);
  same(solidAt({ callback: ({ primitive }) => primitive }, [-0.5, 0.5]), [-0.5]);
  same(solidAt({ callback: ({ texcoord }) => texcoord.x }, [-0.5, 0.5]), [0.5]);
  same(solidAt({ callback: ({ barycentric }) => 2 * barycentric.x }, [0.1, 0.9]), [0.1]);
}

// Objects
{
  const { scene, id } = sceneOf(ball);
  const top = () => scene.raycast(down(0, 0))?.position.z;
  const shapes = [
    { center: [0, 0, 0], radius: 2 },
    { lower: [-1, -1, -1], upper: [1, 1, 3] },
    { center: [0, 0, 0], halfSize: [4, 1, 1], axes: [[0, 0, 1], [1, 0, 0], [0, 1, 0]] },
    { a: [0, 0, 0], b: [0, 0, 4], radius: 1 },
  ];
  for (const [i, shape] of shapes.entries()) {
    scene.setShape(id, shape);
    near([top(), sceneOf(shape).scene.bounds('tight').upper.z], [i + 2, i + 2]);
  }
  scene.setMesh(id, quad());
  scene.setTransform(id, moved(0, 0, 2));
  near([top(), scene.bounds().upper.z, scene.bounds(id).lower.z, scene.bounds(id, 'quick').lower.x], [2, 2, 2, -1]);
  const culls = /** @type {Cull[]} */ (['back', 'front', 'none']);
  same(culls.map((cull) => (scene.setCull(id, cull), top())), [2, undefined, 2]);
  scene.setVisible(id, false);
  same(top(), undefined);

  const style = { overlay: 1, depthBias: 0.5, width: 2, billboard: true, pixelSized: true };
  scene.setLayers(id, 1n << 40n);
  scene.setUserData(id, 5);
  scene.setStyle(id, style);
  const described = scene.describe(id);
  same(described, { transform: moved(0, 0, 2), userData: 5, layers: 1n << 40n, cull: 'none', visible: false, style });
  const twin = scene.add(ball, described);
  same([scene.describe(twin), [...scene.objects()], scene.size], [described, [id, twin], 2]);
  scene.remove(twin);
  same([scene.contains(id), scene.contains(twin)], [true, false]);

  const ids = scene.addMany(quad(), [...moved(0, 0, 1), ...moved(0, 0, 2)], { transform: moved(0, 0, 3), userData: 8 });
  same(scene.raycastAll(down(0, 0)).map((hit) => [hit.userData, hit.position.z]), [[9, 5], [8, 4]]);
  scene.setTransforms(ids, Float32Array.of(...moved(0, 0, 7), ...moved(0, 0, 0)), moved(0, 0, 1));
  near(top(), 8);
}

// Poses
{
  const each = (...numbers) => [0, 1, 2, 3].flatMap(() => numbers);
  const mesh = quad({
    joints: each(0, 0, 0, 0),
    weights: each(0.25, 0, 0, 0),
    extraJoints: each(1, 0, 0, 0),
    extraWeights: each(0.75, 0, 0, 0),
    morphTargets: [each(0, 0, 2)],
    cutouts: [{}],
  });
  const { scene, id } = sceneOf(mesh);
  const top = () => scene.raycast(down(0.5, 0))?.position.z;
  same([mesh.jointCount, mesh.morphTargetCount, mesh.strongestJoint(scene.raycast(down(0, 0)))], [2, 1, 1]);
  /** @type {[MatrixLayout, (z: number) => number[]][]} */
  const layouts = [
    ['columns_4x4', (z) => moved(0, 0, z)],
    ['rows_4x4', (z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, z, 0, 0, 0, 1]],
    ['rows_3x4', (z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, z]],
    ['columns_4x3', (z) => [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, z]],
  ];
  for (const [i, [layout, raised]] of layouts.entries()) {
    scene.setPose(id, [...raised(4 * i), ...raised(4)], layout);
    near(top(), i + 3);
  }
  scene.setPose(id, [...moved(0, 0, 4), ...moved(0, 0, 0)]);
  scene.setMorphWeights(id, [0.5]);
  near(top(), 2);
  scene.resetPose(id);
  near(top(), 0);
  scene.setPositions(id, positions.map((value, i) => (i % 3 === 2 ? 5 : value)));
  near(top(), 5);
  scene.resetPose(id);
  scene.moveVertices(id, [2], [1, 1, 2]);
  near(top(), 1);
  const placement = { transform: moved(0, 0, 1), palette: [moved(0, 0, 1), moved(0, 0, 1)], morphWeights: [1] };
  scene.setPlacements([id], [placement]);
  near(top(), 5);
  scene.setPlacements([id], [{ ...placement, visible: false }]);
  same(top(), undefined);
  scene.setPlacements([id], [{ ...placement, visible: true, alphaFactor: 0.1 }]);
  same([scene.describe(id).visible, top()], [true, undefined]);
}

// Rays, filters, styles and explanations
{
  const { scene, front, back } = stack();
  const cursor = over(0.5, 0);
  same([objectsOf(scene.pickAll(camera, cursor)), scene.pickAny(camera, cursor)], [[front, back], true]);
  same(objectsOf(scene.raycastAll({ ...down(0.5, 0), maxDistance: 9.5 })), [front]);
  near(scene.closest([3, 0, 1]).position, [1, 0, 1]);
  same(scene.closest([3, 0, 1], 1.9), null);

  /** @param {Filter} filter */
  const seen = (filter) => [scene.pick(camera, cursor, filter)?.object, scene.explain(camera, cursor, front, filter).reason];
  scene.setLayers(front, 2);
  same(seen({}), [front, 'picked']);
  same(seen({ layers: 1 }), [back, 'wrong_layer']);
  same(seen({ acceptObject: (object, userData) => object === back && userData === 10 }), [back, 'object_rejected']);
  same(seen({ acceptHit: (hit) => hit.position.z < 0.5 }), [back, 'hit_rejected']);
  const clipPlanes = [{ normal: [0, 0, -1], offset: 0.5 }];
  same(seen({ clipPlanes }), [back, 'clipped']);
  const none = { layers: 4 };
  same(
    [
      scene.pickAll(camera, cursor, none), scene.pickAny(camera, cursor, none), scene.raycast(down(0, 0), none),
      scene.raycastAll(down(0, 0), none), scene.raycastAny(down(0, 0), none), scene.closest([0, 0, 0], 9, none),
      scene.pickWithin(camera, cursor, { radius: 5 }, none), scene.pickAllWithin(camera, cursor, { radius: 5 }, none),
      scene.snap(camera, cursor, {}, none), scene.overlap(ball, {}, none),
    ],
    [[], false, null, [], false, null, null, [], null, []],
  );
  refused('cancelled', () => scene.select(camera, { center: cursor, radius: 9 }, {}, { shouldCancel: () => true }));

  const reasonOf = (id, filter, at = cursor) => scene.explain(camera, at, id, filter).reason;
  const why = scene.explain(camera, cursor, back);
  same([why.reason, why.hit.object, why.occluder.object, why.alpha], ['occluded', back, front, null]);
  assert(why.message.length > 0);
  const miss = scene.explain(camera, over(1.5, 0), back);
  near(miss.pixelDistance, 50);
  same([miss.reason, reasonOf(back, {}, over(3, 0))], ['missed', 'outside_viewport']);
  same(reasonOf(back, { layers: 1, occluderLayers: 2 }), 'blocked');
  same(scene.explainWithin(camera, over(1.05, 0), front, { radius: 8 }).reason, 'picked');
  same(scene.explainWithin(camera, cursor, front, { radius: 8 }, none).reason, 'wrong_layer');
  refused('invalid_argument', () => scene.explainWithin(camera, cursor, front, { radius: -1 }));
  scene.setStyle(back, { overlay: 1 });
  same(seen({}), [back, 'under_overlay']);
  scene.setStyle(back, { depthBias: 2 });
  same(seen({}), [back, 'depth_biased']);
  scene.setStyle(back, {});

  const solid = scene.add(ball, { transform: moved(0, 0, 0.5) });
  const cap = scene.pick(camera, cursor, { clipPlanes, caps: true });
  same([cap.kind, cap.object, cap.position.z], ['cap', solid, 0.5]);
  same(reasonOf(back, { clipPlanes, caps: true }), 'capped');

  /** @type {[Reason, Mesh, ObjectDesc][]} */
  const cases = [
    ['hidden', quad(), { visible: false }],
    ['before_near_plane', quad(), { transform: moved(0, 0, 9.5) }],
    ['past_far_plane', quad(), { transform: moved(0, 0, -95) }],
    ['front_face', quad(), { cull: 'front' }],
    ['back_face', quad({ indices: [0, 2, 1] }), { cull: 'back' }],
    ['cut_out', quad({ cutouts: [{ factor: 0.25 }] }), {}],
    ['needs_radius', new Mesh({ positions: [0.5, 0, 0], topology: 'points' }), {}],
  ];
  for (const [reason, mesh, desc] of cases) {
    const alone = sceneOf(mesh, desc);
    const answer = alone.scene.explain(camera, cursor, alone.id);
    same([answer.reason, answer.alpha], [reason, reason === 'cut_out' ? 0.25 : null]);
  }

  const side = new Camera({ ...cameraDesc, view: lookAt([10, 0, 0], [0, 0, 0], [0, 1, 0]) });
  const facing = (billboard) => sceneOf(quad(), { style: { billboard } }).scene.pickAny(side, cursor);
  same([facing(false), facing(true)], [false, true]);
  const icon = sceneOf(quad(), { style: { pixelSized: true } }).scene;
  same([icon.pickAny(camera, [200.9, 200]), icon.pickAny(camera, [201.1, 200])], [true, false]);
  const dot = sceneOf(new Mesh({ positions: [0, 0, 0], topology: 'points' }), { style: { width: 10 } }).scene;
  same([dot.pick(camera, [204, 200]).kind, dot.pick(camera, [206, 200])], ['point', null]);
}

// Radii and snaps
{
  const { scene, id } = sceneOf(quad());
  const lines = scene.add(new Mesh({ positions: [-2, 0.5, -0.1, 2, 0.5, -0.1], topology: 'lines' }));
  const within = (x, y, more) => scene.pickWithin(camera, over(x, y), { radius: 6, ...more });
  same([within(1.5, 0.55).kind, within(0, 0.55).object, within(0, 0.55, { bias: 0.2 }).object], ['line', id, lines]);
  near(within(1.5, 0.55).pixelDistance, 5);
  same(['kind', 'front'].map((prefer) => within(1.03, 0.5, { prefer }).object), [lines, id]);
  same(objectsOf(scene.pickAllWithin(camera, over(0, 0.55), { radius: 6 })), [id, lines]);

  /** @param {SnapOptions} [options] */
  const snapped = (x, y, options) => scene.snap(camera, over(x, y), options)?.kind;
  same([snapped(0.97, -0.97), snapped(0.97, -0.5), snapped(0.5, -0.5)], ['vertex', 'edge', 'surface']);
  same([snapped(0.97, -0.97, { vertices: false }), snapped(0.97, -0.5, { edges: false })], ['edge', 'surface']);
  same([snapped(0.5, -0.5, { surfaces: false }), snapped(0.97, -0.5, { radius: 2 })], [undefined, 'surface']);
  same(snapped(0.97, 0, { midpoints: true }), 'midpoint');
  same([snapped(-0.4, -0.42), snapped(-0.4, -0.42, { creaseAngle: 0.5 })], ['edge', 'surface']);
  same([snapped(-0.4, 0.52), snapped(-0.4, 0.52, { bias: 0.2, prefer: 'front' })], ['surface', 'edge']);
  scene.setMesh(id, new Mesh({ positions: [0, -1, -0.1, 0, 0, -0.1, 0, 1, -0.1], topology: 'line_strip' }));
  same(snapped(0.02, 0.52, { intersections: true }), 'intersection');
  same([snapped(0.02, 0.02), snapped(0.02, 0.02, { creaseAngle: 0.5, cornersOnly: true })], ['vertex', 'edge']);
}

// Regions and selections
{
  const { scene, front, back } = stack();
  const corner = { corner: over(0.8, -0.8), opposite: over(1.2, -1.2) };
  /** @param {SelectOptions} [options] */
  const selected = (region, options) => objectsOf(scene.select(camera, region, options));
  same([selected(corner), selected(corner, { enclosed: true })], [[front, back], []]);
  same([selected(corner, { visibleOnly: true }), selected(corner, { pixelsOnly: true })], [[front], [front]]);
  same(selected({ center: over(0, 0), radius: 150 }, { enclosed: true, visibleOnly: true, bias: 2 }), [front, back]);
  same(selected({ points: [over(1.5, 0), over(0.5, 0), over(1.5, 1)] }), [front, back]);
  const lists = { primitives: true, vertices: true, edges: true, faces: true };
  const [part] = scene.select(camera, corner, lists);
  same([part.userData, part.primitives, part.vertices], [11, Uint32Array.of(0), Uint32Array.of(1)]);
  same([part.edges, part.faces], [Uint32Array.of(0, 1, 1, 2), Uint32Array.of(0)]);
  same(scene.overlap({ center: [1, -1, 1], radius: 0.2 }, lists), [part]);

  const set = new SelectionSet();
  same(set.apply('add', [part]), { added: [part], removed: [] });
  same([set.items(), set.contains(front), set.contains(front, 0), set.contains(front, 1)], [[part], true, true, false]);
  set.apply('toggle', [{ object: front, primitives: [0, 1] }, scene.raycastAll(down(0, 0))[1]]);
  same([[...set.objects()], set.contains(front, 0), set.contains(front, 1)], [[front, back], false, true]);
  same(objectsOf(set.apply('subtract', [{ object: front }]).removed), [front]);
  same(objectsOf(set.apply('replace', [{ object: front, userData: 3 }]).removed), [back]);
  set.apply('add', [{ object: back }]);
  scene.remove(back);
  same([objectsOf(set.dropRemoved(scene).removed), objectsOf(set.clear().removed)], [[back], [front]]);
}

// Pointer events
{
  const { scene, front, back } = stack();
  const kindsOf = (events) => events.map(({ kind }) => kind).join(' ');
  const tracker = new PointerTracker({ clickRadius: 10, doubleClickTime: 0.2, gestures: true });
  const input = (x, time = 0) => ({ cursor: over(x, 0), hit: scene.pick(camera, over(x, 0)), time, pointer: 3 });
  const click = (time) => kindsOf([...tracker.press('left', input(0, time)), ...tracker.release('left', input(0.08))]);
  same([click(0), click(0.3)], ['enter press release click', 'press release click']);
  same(click(0.4), 'press release click double_click');
  same(tracker.hovered(3).object, front);

  tracker.press('right', input(0, 9));
  same([tracker.pressed('right', 3), tracker.pressed('middle', 3), tracker.dragging('right', 3)], [true, false, false]);
  const events = tracker.move(input(1.5));
  same([kindsOf(events), tracker.dragging('right', 3)], ['leave drag_start drag', true]);
  const { pointer, object, userData, button, cursor, hit, pressCursor, pressHit, delta } = events[2];
  same([pointer, object, userData, button, hit, pressHit.object], [3, front, 11, 'right', null, front]);
  same([cursor, pressCursor, delta], [over(1.5, 0), over(0, 0), { x: 150, y: 0 }]);
  same(kindsOf(tracker.release('right', input(1.5))), 'release drag_end');
  same(tracker.press('back', { ...input(0), overUi: true }), []);
  tracker.press('forward', input(0));
  same([kindsOf(tracker.press('left', { cursor: [0, 0], pointer: 4 })), tracker.gesturing], ['cancel', true]);
  same([kindsOf(tracker.cancel(3)), tracker.cancel(), tracker.gesturing], ['leave', [], false]);

  const cycle = new ClickCycle({ clickRadius: 10 });
  const hits = scene.pickAll(camera, over(0, 0));
  const next = (x) => [cycle.next(over(x, 0), hits).object, cycle.position, cycle.count];
  same([next(0), next(0.08), next(0)], [[front, 1, 2], [back, 2, 2], [front, 1, 2]]);
  cycle.reset();
  same([cycle.position, next(0)[0], cycle.next([0, 0], [])], [0, front, null]);

  const onFront = input(0);
  tracker.move(onFront);
  same(kindsOf(tracker.drop(front)), 'leave');
  tracker.move(onFront);
  scene.remove(front);
  same(kindsOf(tracker.dropRemoved(scene)), 'leave');
}

// Drags
{
  const [from, pivot] = [over(1, 0), [0, 0, 0]];
  near(Drag.onPlane(camera, from, pivot, [0, 0, 1]).update(camera, over(2, 3)), [1, 3, 0]);
  const slide = Drag.alongAxis(camera, from, pivot, [0, 1, 0]);
  slide.setStep(0.5);
  near(slide.update(camera, over(2, 1.1)), [0, 1, 0]);
  same([slide.solved, Drag.alongAxis(camera, from, pivot, [0, 0, 1]).solved], [true, false]);
  const turn = RotateDrag.aboutAxis(camera, from, pivot, [0, 0, 1], 100);
  const grow = ScaleDrag.alongAxis(camera, from, pivot, [1, 0, 0], 100);
  near([turn.update(camera, over(1, 1)), grow.update(camera, over(1.5, 1))], [Math.PI / 4, 1.5]);
  for (const drag of [turn, grow]) drag.setStep(0.4);
  near([turn.update(camera, over(1, 1)), grow.update(camera, over(1.5, 1))], [0.8, 1.4]);
  same([turn.solved, grow.solved], [true, true]);
  near(ScaleDrag.uniform(camera, from, pivot, 100).update(camera, over(2, 0)), 2);
}

// The gizmo
{
  const gizmo = new Gizmo({ size: 150, lineWidth: 5, tolerance: 10, translateStep: 0.25 });
  gizmo.setOptions({ rotateStep: 0.5, scaleStep: 0.5 });
  const { mode, local, size, lineWidth, tolerance } = gizmo.options;
  same([mode, local, size, lineWidth, tolerance, gizmo.target], ['translate', false, 150, 5, 10, null]);
  gizmo.setTarget(moved(0, 0, 0));
  same([over(1, 0.1), over(0, 1.4), over(1.8, 0)].map((at) => gizmo.pick(camera, at)), ['x', 'y', null]);
  const drawing = gizmo.draw(camera, 'y');
  assert(drawing.some(({ cursors, width }) => cursors.length === 2 && width >= 5));
  for (const { positions, cursors, handle, highlighted, color } of drawing) {
    positions.forEach(({ x, y }, i) => near(cursors[i], over(x, y)));
    same([highlighted, color.length], [handle === 'y', 4]);
  }
  const oblique = new Camera({ ...cameraDesc, view: lookAt([5, 5, 5], [0, 0, 0], [0, 1, 0]) });
  /** @type {GizmoHandle[]} */
  const handles = ['x', 'y', 'z', 'yz', 'zx', 'xy', 'view'];
  same(handles.map((handle) => gizmo.pick(oblique, gizmo.cursorOn(oblique, handle))), handles);

  same([gizmo.beginDrag(camera, over(1, 0)), gizmo.dragged], [true, 'x']);
  near(gizmo.drag(camera, over(1.3, 1)).transform, moved(0.25, 0, 0));
  const { scene, front, back } = stack();
  same(gizmo.drag(camera, over(-0.9, 0.9), scene, [front], { radius: 20 }, { layers: 1 }).snapped.object, back);
  near(gizmo.endDrag().offset, [-1, 0, 0]);
  near(gizmo.target, moved(-1, 0, 0));

  gizmo.setTarget(moved(0, 0, 0));
  gizmo.setOptions({ mode: 'rotate' });
  const { x, y } = gizmo.cursorOn(camera, 'z');
  gizmo.beginDrag(camera, [x, y]);
  const { axis, angle } = gizmo.drag(camera, [y, 400 - x]); // A quarter turn, to the left.
  near([axis.z, angle], [1, 1.5]);
  gizmo.cancelDrag();
  same([gizmo.dragged, gizmo.target], [null, moved(0, 0, 0)]);

  gizmo.setOptions({ mode: 'scale', local: true });
  gizmo.setTarget([0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
  gizmo.beginDrag(camera, over(0, 1));
  near(gizmo.drag(camera, over(0, 1.9)).factors, [2, 1, 1]);
  gizmo.clearTarget();
  same([gizmo.dragged, gizmo.draw(camera)], [null, []]);
}

// Errors and lifetimes
{
  const mesh = quad();
  const { scene, id } = sceneOf(mesh);
  mesh.dispose();
  same([mesh.disposed, scene.disposed, scene.raycastAny(down(0, 0))], [true, false, true]);
  refused('disposed', () => scene.add(mesh));
  refused('invalid_argument', () => scene.setTransform(id, [1, 2, 3]));
  refused('not_finite', () => scene.setTransform(id, moved(NaN, 0, 0)));
  refused('out_of_range', () => quad({ indices: [0, 1, 4] }));
  refused('unknown_object', () => new Scene().remove(id));
  refused('in_use', () => scene.raycast(down(0, 0), { acceptHit: () => (scene.remove(id), true) }));
  refused('out_of_memory', () => new SharedArray(new Uint8Array(65 << 20)));
  same(scene.describe(id).transform, moved(0, 0, 0));

  const grab = /** @type {const} */ ([camera, over(1, 0), [0, 0, 0], [0, 1, 0]]);
  const resources = [
    scene, camera, new AlphaMap({ texels: Uint8Array.of(0), width: 1, height: 1 }), new SharedArray(new Uint8Array(1)),
    new PointerTracker(), new ClickCycle(), new SelectionSet(), new Gizmo(),
    Drag.alongAxis(...grab), RotateDrag.aboutAxis(...grab), ScaleDrag.alongAxis(...grab),
  ];
  for (const each of resources) same([each.disposed, (each.dispose(), each.disposed)], [false, true]);

  // No small input causes these.
  const rare = /** @type {ErrorCode[]} */ (['unsupported', 'limit_exceeded', 'internal']);
  same(rare.map((code) => new PickrayError(code, 'words').code), rare);
  same(new PickrayError('internal', 'words', { cause: 7 }).cause, 7);
}

console.log('Release 1.1 of pickray still works.');

// Seeded scenes, for Node.js and the browser. Each is a function of a random generator, and fits a ball of radius 5.
import * as THREE from 'three';

export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = (low = 0, high = 1) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return low + ((high - low) * ((mixed ^ (mixed >>> 13)) >>> 0)) / 2 ** 32;
  };
  random.whole = (count) => Math.floor(random(0, count));
  random.of = (list) => list[random.whole(list.length)];
  random.vector = (reach) => new THREE.Vector3(random(-reach, reach), random(-reach, reach), random(-reach, reach));
  return random;
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const group = (children) => new THREE.Group().add(...children);

export function scatter(random, object, { mirror = true, reach = 2.5 } = {}) {
  object.position.copy(random.vector(reach));
  object.rotation.setFromVector3(random.vector(3));
  object.scale.set(random(0.6, 1.5), random(0.6, 1.5), random(0.6, 1.5));
  if (mirror && random() < 0.3) object.scale.y *= -1;
  object.updateMatrix();
  return object;
}

const placement = (random, options) => scatter(random, new THREE.Object3D(), options).matrix;
export const basic = (random, more) =>
  new THREE.MeshBasicMaterial({ side: random.of([THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]), ...more });

export const solid = (random) =>
  random.of([
    () => new THREE.BoxGeometry(1.5, 1, 1.2, 2, 1, 2),
    () => new THREE.SphereGeometry(0.9, 9, 7),
    () => new THREE.TorusGeometry(0.8, 0.3, 6, 10),
    () => new THREE.CylinderGeometry(0.4, 0.8, 1.6, 7, 2, true),
  ])();

function withMorphs(random, geometry) {
  const { position, normal } = geometry.attributes;
  const relative = (geometry.morphTargetsRelative = random() < 0.5);
  const target = ({ array }) =>
    new THREE.BufferAttribute(
      array.map((value) => (relative ? 0 : value) + random(-0.3, 0.3)),
      3,
    );
  geometry.morphAttributes.position = times(3, () => target(position));
  if (normal) geometry.morphAttributes.normal = times(3, () => target(normal));
  return geometry;
}

const someWeights = (random) => [random(-0.5, 1), 0, random(0, 1)];

/** `weigh` gives the weights of two neighbouring bones from the share of the second. */
export function limb(random, weigh = (share) => [1 - share, share]) {
  const geometry = new THREE.CylinderGeometry(0.5, 0.5, 3, 8, 9);
  const { position } = geometry.attributes;
  const [joints, weights] = [[], []];
  for (let i = 0; i < position.count; ++i) {
    const along = Math.min(position.getY(i) + 1.5, 2.999);
    joints.push(Math.floor(along), Math.floor(along) + 1, 0, 0);
    weights.push(...weigh(along % 1), 0, 0);
  }
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
  const isMorphed = random() < 0.5;
  const mesh = scatter(
    random,
    new THREE.SkinnedMesh(isMorphed ? withMorphs(random, geometry) : geometry, basic(random)),
  );
  if (isMorphed) mesh.morphTargetInfluences = someWeights(random);
  const bones = times(4, () => new THREE.Bone());
  bones.forEach((bone, i) => (i === 0 ? mesh : bones[i - 1]).add(bone.translateY(i === 0 ? -1.5 : 1)));
  mesh.bindMode = random.of([THREE.AttachedBindMode, THREE.DetachedBindMode]);
  mesh.bind(new THREE.Skeleton(bones));
  mesh.position.add(random.vector(0.3));
  for (const bone of bones) bone.rotation.setFromVector3(random.vector(0.5));
  mesh.frustumCulled = false;
  return mesh;
}

function relaid(random, geometry) {
  const { position, uv } = geometry.attributes;
  const { count } = position;
  const fill = (attribute, scale = 1) => {
    for (let i = 0; i < count; ++i)
      attribute.setXYZ(i, scale * position.getX(i), scale * position.getY(i), scale * position.getZ(i));
    return geometry.setAttribute('position', attribute);
  };
  return random.of([
    () => fill(new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Float32Array(6 * count), 6), 3, 2)),
    () =>
      fill(
        new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Int16Array(4 * count), 4), 3, 0, true),
        0.9,
      ),
    () => fill(new THREE.BufferAttribute(new Int8Array(3 * count), 3, true), 0.9),
    () => fill(new THREE.Float16BufferAttribute(3 * count, 3)),
    () =>
      geometry.setAttribute(
        'uv1',
        new THREE.BufferAttribute(new Uint16Array(uv.array.map((v) => 30000 * Math.abs(v))), 2, true),
      ),
    () => geometry.toNonIndexed(),
  ])();
}

export function instanced(random, count, geometry = solid(random), options = { mirror: false }) {
  const mesh = new THREE.InstancedMesh(geometry, basic(random), count);
  const scale = new THREE.Vector3().setScalar(Math.min(1, 2 / Math.cbrt(count)));
  for (let i = 0; i < count; ++i) mesh.setMatrixAt(i, placement(random, options).scale(scale));
  return scatter(random, mesh, { reach: 0.5 });
}

export function batched(random, options = { mirror: false }) {
  const mesh = new THREE.BatchedMesh(30, 2000, 6000, basic(random));
  const geometries = times(4, () => mesh.addGeometry(solid(random), 200, 600));
  for (let i = 0; i < 16; ++i) mesh.setMatrixAt(mesh.addInstance(random.of(geometries)), placement(random, options));
  mesh.setVisibleAt(3, false).deleteInstance(5);
  return scatter(random, mesh, { reach: 0.5 });
}

function path(random, count) {
  const geometry = new THREE.BufferGeometry().setFromPoints(times(count, () => random.vector(1.5)));
  if (random() < 0.5) geometry.setIndex(times(count, (i) => (7 * i + 3) % count));
  if (random() < 0.5) geometry.setDrawRange(1 + random.whole(3), count - 6);
  return geometry;
}

function sprite(random, more) {
  const sizeAttenuation = random() < 0.5;
  const object = scatter(
    random,
    new THREE.Sprite(new THREE.SpriteMaterial({ sizeAttenuation, rotation: random(0, 6), ...more })),
  );
  if (!sizeAttenuation) object.scale.multiplyScalar(0.15);
  if (random() < 0.6) object.center.set(random(), random());
  return object;
}

const several = (random, count, make) => group(times(count, () => scatter(random, make())));

/** Those in which a Raycaster finds what is drawn. */
export const plainScenes = {
  meshes: (random) =>
    group(
      times(3, () =>
        scatter(
          random,
          several(random, 4, () => new THREE.Mesh(solid(random), basic(random))),
          { reach: 0.5 },
        ),
      ),
    ),
  attributes: (random) => several(random, 14, () => new THREE.Mesh(relaid(random, solid(random)), basic(random))),
  groups: (random) =>
    several(random, 10, () => {
      const geometry = new THREE.BoxGeometry(1.5, 1.5, 1.5, 2, 2, 2);
      if (random() < 0.6) geometry.setDrawRange(3 * random.whole(12), 3 * (20 + random.whole(40)));
      return new THREE.Mesh(geometry, random() < 0.7 ? times(6, () => basic(random)) : basic(random));
    }),
  morphs: (random) =>
    several(random, 8, () =>
      Object.assign(new THREE.Mesh(withMorphs(random, solid(random)), basic(random)), {
        morphTargetInfluences: someWeights(random),
      }),
    ),
  skins: (random) => group(times(6, () => limb(random))),
  instances: (random) => {
    const boxes = instanced(random, 12, new THREE.BoxGeometry());
    boxes.material = times(6, () => basic(random));
    return group([Object.assign(instanced(random, 900), { count: 800 }), boxes]);
  },
  batches: (random) => group([batched(random)]),
  sprites: (random) => group(times(14, () => sprite(random, { transparent: false }))),
  lines: (random) =>
    several(
      random,
      6,
      () => new (random.of([THREE.Line, THREE.LineSegments, THREE.LineLoop]))(path(random, 12 + 4 * random.whole(2))),
    ),
  points: (random) =>
    several(random, 5, () => {
      const sizeAttenuation = random() < 0.5;
      const size = sizeAttenuation ? random(0.6, 1.2) : random(4, 10);
      return new THREE.Points(path(random, 30), new THREE.PointsMaterial({ size, sizeAttenuation }));
    }),
};

/** White, with random blocks of alpha in the channel given. */
function holes(random, channel) {
  const data = new Uint8Array(4 * 4 * 3).fill(255);
  for (let i = channel; i < data.length; i += 4) data[i] = random.of([0, 90, 255, 255]);
  const texture = new THREE.DataTexture(data, 4, 3);
  const wraps = [THREE.RepeatWrapping, THREE.MirroredRepeatWrapping, THREE.ClampToEdgeWrapping];
  texture.magFilter = texture.minFilter = random.of([THREE.NearestFilter, THREE.LinearFilter]);
  Object.assign(texture, {
    wrapS: random.of(wraps),
    wrapT: random.of(wraps),
    flipY: random() < 0.5,
    rotation: random(-1, 1),
  });
  texture.offset.set(random(-0.5, 0.5), random(-0.5, 0.5));
  texture.repeat.set(random(0.7, 1.6), random(0.7, 1.6));
  if (channel === 1 && random() < 0.4) texture.colorSpace = THREE.SRGBColorSpace;
  texture.needsUpdate = true;
  return texture;
}

const cutOut = (random) => ({
  alphaTest: random(0.2, 0.6),
  opacity: random(0.7, 1),
  ...random.of([
    { map: holes(random, 3) },
    { alphaMap: holes(random, 1) },
    { map: holes(random, 3), alphaMap: holes(random, 1) },
  ]),
});

const planes = (random, count) => times(count, () => new THREE.Plane(random.vector(1).normalize(), random(0, 1.5)));

/** Those in which only the pixels tell. */
export const drawnScenes = {
  cutouts: (random) =>
    several(random, 10, () => new THREE.Mesh(new THREE.PlaneGeometry(3, 3), basic(random, cutOut(random)))),
  vertexAlpha: (random) =>
    several(random, 10, () => {
      const geometry = new THREE.PlaneGeometry(3, 3, 2, 2);
      geometry.setAttribute('color', new THREE.Float32BufferAttribute(times(9, () => [1, 1, 1, random()]).flat(), 4));
      geometry.setAttribute(
        'uv1',
        new THREE.Float32BufferAttribute(
          geometry.attributes.uv.array.map((v) => 1 - v),
          2,
        ),
      );
      const map = random() < 0.5 ? Object.assign(holes(random, 3), { channel: 1 }) : null;
      return new THREE.Mesh(geometry, basic(random, { alphaTest: 0.4, vertexColors: random() < 0.8, map }));
    }),
  cutSprites: (random) => group(times(14, () => sprite(random, { transparent: false, ...cutOut(random) }))),
  cutPoints: (random) =>
    several(
      random,
      3,
      () =>
        new THREE.Points(
          path(random, 10),
          new THREE.PointsMaterial({ size: 24, sizeAttenuation: false, ...cutOut(random) }),
        ),
    ),
  clipping: (random) =>
    several(
      random,
      12,
      () =>
        new THREE.Mesh(
          solid(random),
          basic(random, { clippingPlanes: planes(random, random.whole(3)), clipIntersection: random() < 0.5 }),
        ),
    ),
  hidden: (random) => {
    const root = group(times(4, () => several(random, 6, () => new THREE.Mesh(solid(random), basic(random)))));
    root.children[0].visible = false;
    root.children[1].layers.set(3);
    for (const { children } of root.children) {
      children[0].layers.set(random.of([2, 31]));
      children[1].material.visible = false;
      Object.assign(
        children[2].material,
        random.of([{ transparent: true, opacity: 0, depthWrite: false }, { opacity: 0 }]),
      );
    }
    return root;
  },
  overlays: (random) => {
    const root = several(random, 12, () => new THREE.Mesh(new THREE.PlaneGeometry(3, 3), basic(random)));
    [2, -1, 1, -3, 7].forEach(
      (renderOrder, i) => (Object.assign(root.children[i], { renderOrder }).material.depthTest = false),
    );
    return root;
  },
  oddWeights: (random) =>
    group(
      [(s) => [0.8 - 0.8 * s, 0.7 * s], (s) => [1.3 - s, s], (s) => [1.2, -0.4 * s]].map((weigh) =>
        limb(random, weigh),
      ),
    ),
  mirroredInstances: (random) => group([instanced(random, 12, undefined, {}), batched(random, {})]),
  morphedInstances: (random) => {
    const mesh = instanced(random, 14, withMorphs(random, solid(random)));
    for (let i = 0; i < mesh.count; ++i)
      mesh.setMorphAt(i, { morphTargetInfluences: someWeights(random).map((w) => 2 * w) });
    mesh.morphTexture.needsUpdate = true;
    return group([mesh]);
  },
  levels: (random) =>
    several(random, 10, () => {
      const lod = new THREE.LOD();
      for (const distance of [0, 9, 11]) lod.addLevel(new THREE.Mesh(solid(random), basic(random)), distance);
      return lod;
    }),
  wireframes: (random) =>
    several(random, 3, () => new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), basic(random, { wireframe: true }))),
};

export function lookFrom(random, camera) {
  camera.position.copy(random.vector(1).setLength(10));
  camera.lookAt(random.vector(0.5));
  camera.updateProjectionMatrix();
  camera.updateMatrixWorld();
  return camera;
}

export const cameras = {
  perspective: (random) => lookFrom(random, new THREE.PerspectiveCamera(45, 4 / 3, 0.5, 40)),
  orthographic: (random) =>
    lookFrom(random, Object.assign(new THREE.OrthographicCamera(-6, 6, 4.5, -4.5, 0.5, 40), { zoom: 1.2 })),
  offset: (random) => {
    const camera = Object.assign(new THREE.PerspectiveCamera(70, 1, 0.5, 40), { zoom: 1.3, filmOffset: 2 });
    camera.setViewOffset(400, 300, 70, 30, 280, 230);
    return lookFrom(random, camera);
  },
};

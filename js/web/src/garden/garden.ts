import {
  BoxGeometry,
  BufferGeometry,
  CircleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  DodecahedronGeometry,
  DoubleSide,
  Group,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  Object3D,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
  type Material,
} from 'three';
import type { World } from '../world.js';
import { bigLeaf, bigLeafMaterial, bigLeafPlant, frondMaterial, latticeMaterial, rosette, trunk } from './foliage.js';
import { makeGardener } from './gardener.js';
import { faceted, merged, painted, prop, seeded, type Random } from './shapes.js';

const islandRadius = 4.6;
const eye = new Vector3(0.6, 4.3, 10.5);
const belly = new Vector3(-0.05, 1.15, 0.35);

/** The middle of the path, which winds from the front of the island to the back. */
const pathAt = (z: number) => 0.95 * Math.sin(0.55 * z);

function island(random: Random): BufferGeometry {
  const rock = new CylinderGeometry(islandRadius - 0.1, 1.2, 1.7, 22, 3, true).translate(0, -1.05, 0);
  const { position } = rock.attributes;
  for (let i = 0; i < position.count; ++i) {
    const [x, y, z] = [position.getX(i), position.getY(i), position.getZ(i)];
    const swell = y > -0.3 ? 1 : 1.1 + 0.09 * Math.sin(5 * x + 3 * y) * Math.cos(4 * z);
    position.setXYZ(i, x * swell, y, z * swell);
  }
  const turf = new CylinderGeometry(islandRadius, islandRadius + 0.06, 0.24, 22).translate(0, -0.12, 0);
  const slabs = Array.from({ length: 12 }, (_, i) => {
    const z = 4 - 0.68 * i;
    const slab = new CylinderGeometry(0.3, 0.34, 0.03, 6).rotateY(random(0, 1)).scale(1.35, 1, 0.95);
    return painted(slab.translate(pathAt(z), 0.015, z), 0xf0e2c4);
  });
  return merged(painted(turf, 0x8cc65c), painted(rock, 0xb98a63), ...slabs);
}

function crate(size: number): BufferGeometry {
  const parts = [painted(new BoxGeometry(0.92, 0.92, 0.92), 0xdca868)];
  for (const a of [-0.44, 0.44]) {
    for (const b of [-0.44, 0.44]) {
      const beams = [
        new BoxGeometry(0.12, 1, 0.12).translate(a, 0, b),
        new BoxGeometry(0.76, 0.12, 0.12).translate(0, a, b),
        new BoxGeometry(0.12, 0.12, 0.76).translate(a, b, 0),
      ];
      parts.push(...beams.map((beam) => painted(beam, 0xa9713c)));
    }
  }
  return merged(...parts).translate(0, 0.5, 0).scale(size, size, size);
}

function blossom(): BufferGeometry {
  const petals = new CircleGeometry(0.075, 10);
  const { position } = petals.attributes;
  for (let i = 2; i < position.count; i += 2) position.setXY(i, 0.55 * position.getX(i), 0.55 * position.getY(i));
  painted(petals, 0xffffff).attributes.color.setXYZ(0, 1, 0.6, 0);
  const stalk = painted(new PlaneGeometry(0.012, 0.17).translate(0, 0.085, -0.004), 0x3f9a45);
  return merged(petals.rotateX(-0.9).translate(0, 0.18, 0), stalk);
}

const tuft = () =>
  merged(
    ...[-0.45, 0, 0.45].map((lean) =>
      painted(new CircleGeometry(1, 1, -1.69, 0.24).translate(0, 1, 0).scale(0.17, 0.17, 1).rotateZ(lean), 0xffffff),
    ),
  );

const mushroom = () =>
  merged(
    painted(new SphereGeometry(0.13, 7, 3, 0, 2 * Math.PI, 0, Math.PI / 2).translate(0, 0.16, 0), 0xe8413c),
    painted(new ConeGeometry(0.055, 0.27, 5, 1, true).translate(0, 0.135, 0), 0xfff4df),
  );

/** Instances all over the island but for its path, in drifts of one colour. */
function scatter(
  random: Random,
  name: string,
  geometry: BufferGeometry,
  material: Material,
  count: number,
  hues: number[],
): InstancedMesh {
  const mesh = new InstancedMesh(geometry, material, count);
  mesh.name = name;
  const place = new Object3D();
  for (let i = 0; i < count; ) {
    const { x, z } = place.position.set(random(-1, 1), 0, random(-1, 1)).multiplyScalar(islandRadius);
    const drift = Math.sin(1.3 * x + 1) * Math.cos(1.1 * z) + random(-0.25, 0.25);
    if (Math.hypot(x, z) > islandRadius - 0.15 || Math.abs(x - pathAt(z)) < random(0.5, 1)) continue;
    place.rotation.y = random(-0.9, 0.9);
    place.scale.setScalar(random(0.6, 1.15));
    place.updateMatrix();
    mesh.setMatrixAt(i, place.matrix);
    mesh.setColorAt(i++, new Color(hues[Math.floor((drift + 1.25) * 0.4 * hues.length)]));
  }
  return mesh;
}

/** The scene that the page opens on. */
export function makeGarden(): World {
  const random = seeded(7);
  const [solid, leaves, fronds] = [faceted(), bigLeafMaterial(), frondMaterial()];
  const ground = prop('Ground', island(random), solid);
  ground.castShadow = false;
  ground.receiveShadow = true;
  const gardener = makeGardener();
  const root = new Group().add(ground, gardener.mesh);

  // The nearest plant holds a leaf so that, from home, the gardener shows through its hole.
  const foot = new Vector3(-0.7, 0, 2.3);
  const gap = belly.clone().lerp(eye, 0.16).sub(foot);
  const nearest = merged(
    bigLeaf(gap, eye.clone().sub(belly), 0.3, 1.3),
    bigLeaf(new Vector3(-0.85, 1.3, -0.1), new Vector3(0.2, 0.4, 1), 0.6, 1.1),
    bigLeaf(new Vector3(-0.1, 0.7, 0.6), new Vector3(0, 0.8, 1), 0.1, 0.8),
  );
  root.add(prop('Monstera', nearest, leaves, foot.x, foot.z));
  root.add(prop('Far monstera', bigLeafPlant(random, 5), leaves, -2.1, -2.6));

  const ferns = [[-3.3, 1.2, 1.2], [3.3, 2, 1], [0.9, -3.2, 1.5], [-3.4, -1.2, 1.1]];
  for (const [i, [x, z, size]] of ferns.entries())
    root.add(prop(`Fern ${i + 1}`, rosette(random, 9, 0.45).scale(size, size, size), fronds, x, z));
  for (const [i, [x, z, lean, height]] of [[-2.9, -0.6, -0.45, 2.9], [2.7, -2.4, 0.5, 2.6]].entries()) {
    const palm = prop(`Palm trunk ${i + 1}`, painted(trunk(new Vector3(lean, height, 0)), 0xb4855a), solid, x, z);
    const crown = prop(`Palm crown ${i + 1}`, rosette(random, 11, 0.85).scale(1.7, 1.5, 1.7), fronds, lean);
    crown.position.y = height;
    root.add(palm.add(crown));
  }

  const trellis = prop('Trellis', new PlaneGeometry(1.6, 1.6).translate(0, 0.8, 0), latticeMaterial(), 2.45, 0.9);
  const small = prop('Small crate', crate(0.55), solid, 2.45, -0.4, 0.2);
  small.position.y = 0.95;
  root.add(trellis, prop('Crate', crate(0.95), solid, 2.5, -0.4, -0.35), small);

  const petal = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide, emissive: 0x1c1c14 });
  const pebble = painted(new DodecahedronGeometry(0.11).scale(1.3, 0.7, 1), 0xffffff);
  const flowers = scatter(random, 'Flower', blossom(), petal, 1200, [0x9d8cff, 0xff8fb8, 0xffffff, 0xffdf55, 0xff8a5c]);
  root.add(
    flowers,
    scatter(random, 'Grass', tuft(), petal, 1700, [0x4d9c40, 0x6cb84a, 0x9ad35e]),
    scatter(random, 'Pebble', pebble, solid, 60, [0xb9bfc4, 0xd8d2c6]),
    scatter(random, 'Mushroom', mushroom(), solid, 40, [0xffffff]),
  );

  // The blossom nearest to a spot in the foreground.
  const spot = new Vector3(-1.6, 0, 3.6);
  const blossoms = Array.from({ length: flowers.count }, (_, i) => {
    const place = new Matrix4().fromArray(flowers.instanceMatrix.array, 16 * i);
    return new Vector3(0, 0.18, 0).applyMatrix4(place);
  });
  const flower = blossoms.reduce((a, b) => (a.distanceTo(spot) < b.distanceTo(spot) ? a : b));

  return {
    name: 'Garden',
    root,
    home: { eye, target: new Vector3(0, 0.85, 0), radius: 3.1 },
    examples: [
      { label: 'Through a leaf', point: belly },
      { label: 'Through the trellis', point: new Vector3(2.25, 1.2, 0.9) },
      { label: 'Under an arm', point: new Vector3(0.95, 1.2, 0) },
      { label: 'One of 3,000', point: flower },
    ],
    scenery: ground,
    animate: gardener.animate,
  };
}

// What is measured. Each scene lies within about 1 of the origin.
import * as THREE from 'three';
import { seeded, times } from '../test/three/scenes.js';

const material = () => new THREE.MeshBasicMaterial();

/** Hills, with normals and texture coordinates. */
export function terrain(triangles) {
  const side = Math.ceil(Math.sqrt(triangles / 2));
  const geometry = new THREE.PlaneGeometry(2, 2, side, side).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; ++i) {
    const [x, z] = [position.getX(i), position.getZ(i)];
    position.setY(i, 0.1 * Math.sin(5 * x) * Math.cos(4 * z) + 0.01 * Math.sin(60 * x + 45 * z));
  }
  return new THREE.Mesh(geometry, material());
}

/** A tube on a chain of bones, with `bend(frame)`. */
export function character(triangles, boneCount) {
  const geometry = new THREE.CylinderGeometry(0.15, 0.15, 2, 100, triangles / 200, true);
  const { position } = geometry.attributes;
  const [joints, weights] = [[], []];
  for (let i = 0; i < position.count; ++i) {
    const along = ((position.getY(i) + 1) / 2) * (boneCount - 1.001);
    joints.push(Math.floor(along), Math.floor(along) + 1, 0, 0);
    weights.push(1 - (along % 1), along % 1, 0, 0);
  }
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
  const mesh = new THREE.SkinnedMesh(geometry, material());
  const bones = times(boneCount, () => new THREE.Bone());
  bones.forEach((bone, i) => (i === 0 ? mesh : bones[i - 1]).add(bone.translateY(i === 0 ? -1 : 2 / (boneCount - 1))));
  mesh.bind(new THREE.Skeleton(bones));
  const bend = (frame) => {
    bones.forEach((bone, i) => (bone.rotation.z = 0.03 * Math.sin(0.3 * frame + 0.4 * i)));
    mesh.updateMatrixWorld();
  };
  return Object.assign(mesh, { bend });
}

export function crowd(count) {
  const random = seeded(1);
  const mesh = new THREE.InstancedMesh(new THREE.SphereGeometry(0.008, 16, 8), material(), count);
  const matrix = new THREE.Matrix4();
  for (let i = 0; i < count; ++i)
    mesh.setMatrixAt(
      i,
      matrix.makeRotationFromEuler(new THREE.Euler().setFromVector3(random.vector(3))).setPosition(random.vector(1)),
    );
  return mesh;
}

/** In groups of a hundred. */
export function manyObjects(count, geometryCount, materialCount) {
  const random = seeded(2);
  const geometries = times(geometryCount, () => new THREE.BoxGeometry(0.02, 0.02, 0.02));
  const materials = times(materialCount, material);
  const mesh = (i) => {
    const object = new THREE.Mesh(geometries[i % geometryCount], materials[i % materialCount]);
    object.position.copy(random.vector(1));
    object.rotation.setFromVector3(random.vector(3));
    return object;
  };
  return new THREE.Scene().add(
    ...times(count / 100, (i) => new THREE.Group().add(...times(100, (j) => mesh(100 * i + j)))),
  );
}

/** From above and all around, at scattered places within `reach` of the origin. */
export function raysAt(count, reach) {
  const random = seeded(3);
  return times(count, () => {
    const origin = random.vector(1).setY(random(0.4, 1)).setLength(4);
    const direction = random.vector(reach).setY(0).sub(origin).normalize();
    return Object.assign(new THREE.Raycaster(origin, direction), { firstHitOnly: true });
  });
}

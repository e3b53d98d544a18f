import {
  Bone,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  MathUtils,
  MeshLambertMaterial,
  Skeleton,
  SkinnedMesh,
  Sphere,
  SphereGeometry,
  TorusGeometry,
  Uint16BufferAttribute,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { painted } from './shapes.js';

const colors = { body: 0xff6a3d, skin: 0xffd9b0, dark: 0x26323d, legs: 0x3566b8, straw: 0xf7cf5c };

/** A skinned character, modelled with its arms out, who sways and waves. */
export function makeGardener(): { mesh: SkinnedMesh; animate: (time: number) => void } {
  const bones: Bone[] = [];
  const bone = (parent: Bone | null, x: number, y: number) => {
    const made = new Bone();
    made.position.set(x, y, 0);
    parent?.attach(made);
    bones.push(made);
    return made;
  };

  const parts: BufferGeometry[] = [];
  /** Adds a part that follows `from`, and `to` in the measure of `blend`. */
  const part = (geometry: BufferGeometry, color: number, from: Bone, to = from, blend?: (at: Vector3) => number) => {
    const [joints, weights]: number[][] = [[], []];
    const { position } = geometry.attributes;
    for (let i = 0; i < position.count; ++i) {
      const weight = blend?.(new Vector3().fromBufferAttribute(position, i)) ?? 0;
      joints.push(bones.indexOf(from), bones.indexOf(to), 0, 0);
      weights.push(1 - weight, weight, 0, 0);
    }
    geometry.setAttribute('skinIndex', new Uint16BufferAttribute(joints, 4));
    geometry.setAttribute('skinWeight', new Float32BufferAttribute(weights, 4));
    parts.push(painted(geometry, color));
  };
  const ball = (radius: number, detail = 8) => new SphereGeometry(radius, 1.5 * detail, detail);
  const limb = (radius: number, length: number) => new CapsuleGeometry(radius, length, 4, 12, 10);

  const ground = bone(null, 0, 0);
  const hips = bone(ground, 0, 0.85);
  const chest = bone(hips, 0, 1.2);
  const head = bone(chest, 0, 1.75);
  const torso = new CapsuleGeometry(0.42, 0.36, 8, 24, 6).scale(1, 1, 0.85).translate(0, 1.2, 0);
  part(torso, colors.body, hips, chest, (at) => MathUtils.smoothstep(at.y, 0.9, 1.5));
  part(ball(0.39, 16).translate(0, 2.08, 0), colors.skin, head);
  part(ball(0.06).translate(0, 2.03, 0.39), 0xffa98a, head);
  part(new TorusGeometry(0.11, 0.016, 5, 10, 2.2).rotateZ(-2.67).translate(0, 2.01, 0.35), colors.dark, head);
  const onHead = (geometry: BufferGeometry) => geometry.rotateX(-0.3).translate(0, 2.33, -0.06);
  part(onHead(new CylinderGeometry(0.36, 0.66, 0.08, 28)), colors.straw, head);
  part(onHead(new CylinderGeometry(0.25, 0.33, 0.26, 20).translate(0, 0.15, 0)), colors.straw, head);
  part(onHead(new CylinderGeometry(0.32, 0.345, 0.08, 20).translate(0, 0.08, 0)), colors.body, head);

  const [waving, resting] = [1, -1].map((side) => {
    const shoulder = bone(chest, 0.36 * side, 1.52);
    const elbow = bone(shoulder, 0.85 * side, 1.52);
    const arm = limb(0.1, 0.9).rotateZ(Math.PI / 2).translate(0.8 * side, 1.52, 0);
    part(arm, colors.body, shoulder, elbow, (at) => MathUtils.smoothstep(Math.abs(at.x), 0.6, 1.1));
    part(ball(0.15).translate(1.36 * side, 1.52, 0), colors.skin, elbow);
    const leg = limb(0.13, 0.65).translate(0.19 * side, 0.5, 0);
    part(leg, colors.legs, ground, hips, (at) => MathUtils.smoothstep(at.y, 0.1, 0.9));
    part(ball(0.17).scale(1, 0.7, 1.5).translate(0.2 * side, 0.09, 0.08), colors.dark, ground);
    part(ball(0.045).scale(1, 1.4, 1).translate(0.14 * side, 2.13, 0.35), colors.dark, head);
    return { shoulder, elbow };
  });

  const mesh = new SkinnedMesh(mergeGeometries(parts), new MeshLambertMaterial({ vertexColors: true }));
  mesh.name = 'Gardener';
  mesh.castShadow = true;
  mesh.add(ground).bind(new Skeleton(bones));
  // It holds every pose. The sphere that three.js works out holds only the first, which would be unfair to Raycaster.
  mesh.boundingSphere = new Sphere(new Vector3(0, 1.4, 0), 1.7);

  const animate = (time: number) => {
    const sway = Math.sin(2 * time);
    hips.position.set(0.05 * sway, 0.85 - 0.03 * sway ** 2, 0);
    chest.rotation.set(0, 0.15 * sway, -0.1 * sway);
    head.rotation.set(0, 0.2 * Math.sin(time), 0.12 * sway);
    waving.shoulder.rotation.z = 0.55 + 0.25 * Math.sin(4 * time);
    waving.elbow.rotation.z = 0.65 + 0.5 * Math.sin(4 * time - 0.8);
    resting.shoulder.rotation.z = 0.85 + 0.12 * sway;
    resting.elbow.rotation.z = 0.7 + 0.15 * sway;
  };
  return { mesh, animate };
}

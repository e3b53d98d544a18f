// The core's hits as three.js's Raycaster words them.
import { Triangle, Vector2, Vector3, type Intersection, type Matrix4, type SkinnedMesh } from 'three';
import type { Hit, Vec3 } from '../index.js';
import { isReadable, plainFloats, readVector, type Attribute } from './attributes.js';
import { instanceOf, type Draw } from './context.js';

const [cornerA, cornerB, cornerC, base, target] = Array.from({ length: 5 }, () => new Vector3());

/** A vertex in its object's space, morphed and skinned. */
export function positionOf({ owner, shape: { data } }: Draw, instance: number, vertex: number, to: Vector3): Vector3 {
  readVector(data.position!, vertex, to);
  const weights = data.morphs.length > 0 ? owner.weightsOf(instance) : undefined;
  if (weights) {
    base.copy(to).multiplyScalar(data.geometry.morphTargetsRelative ? 0 : 1);
    for (let i = 0; i < weights.length; ++i)
      if (weights[i] !== 0) to.addScaledVector(readVector(data.morphs[i], vertex, target).sub(base), weights[i]);
  }
  const { object } = owner;
  return data.skin && 'isSkinnedMesh' in object
    ? (object as unknown as SkinnedMesh).applyBoneTransform(vertex, to)
    : to;
}

function mixUv(uv: Attribute, a: number, b: number, c: number, { x, y, z }: Vec3): Vector2 {
  const f = uv.itemSize === 2 && plainFloats(uv);
  if (f)
    return new Vector2(
      x * f[2 * a] + y * f[2 * b] + z * f[2 * c],
      x * f[2 * a + 1] + y * f[2 * b + 1] + z * f[2 * c + 1],
    );
  return new Vector2(
    x * uv.getX(a) + y * uv.getX(b) + z * uv.getX(c),
    x * uv.getY(a) + y * uv.getY(b) + z * uv.getY(c),
  );
}

/** Newer releases of three.js pose the normals that they report. */
interface PosesAttributes { getVertexAttribute?(name: string, index: number, to: Vector3): Vector3 }

function mixNormal(
  { owner, shape: { data } }: Draw,
  normal: Attribute,
  a: number,
  b: number,
  c: number,
  { x, y, z }: Vec3,
): Vector3 {
  const object = owner.object as PosesAttributes;
  const isPosed = (data.skin !== undefined || data.morphs.length > 0) && object.getVertexAttribute !== undefined;
  const f = !isPosed && normal.itemSize === 3 && plainFloats(normal);
  if (f) {
    return new Vector3(
      x * f[3 * a] + y * f[3 * b] + z * f[3 * c],
      x * f[3 * a + 1] + y * f[3 * b + 1] + z * f[3 * c + 1],
      x * f[3 * a + 2] + y * f[3 * b + 2] + z * f[3 * c + 2],
    );
  }
  const at = (vertex: number) =>
    isPosed ? object.getVertexAttribute!('normal', vertex, cornerA) : readVector(normal, vertex, cornerA);
  return new Vector3().addScaledVector(at(a), x).addScaledVector(at(b), y).addScaledVector(at(c), z);
}

/** In the object's space. It comes from the hit's, which saves reading the corners, unless the object is flattened. */
function faceNormal(
  draw: Draw,
  instance: number,
  matrix: Matrix4,
  { normal }: Hit,
  a: number,
  b: number,
  c: number,
): Vector3 {
  const m = matrix.elements;
  const x = m[0] * normal.x + m[1] * normal.y + m[2] * normal.z;
  const y = m[4] * normal.x + m[5] * normal.y + m[6] * normal.z;
  const z = m[8] * normal.x + m[9] * normal.y + m[10] * normal.z;
  const squared = x * x + y * y + z * z;
  if (
    draw.shape.primitives.size === 3 &&
    squared > 1e-12 * (m[0] ** 2 + m[1] ** 2 + m[2] ** 2 + m[4] ** 2 + m[5] ** 2 + m[6] ** 2)
  ) {
    const scale = 1 / Math.sqrt(squared);
    return new Vector3(scale * x, scale * y, scale * z);
  }
  positionOf(draw, instance, a, cornerA);
  positionOf(draw, instance, b, cornerB);
  return Triangle.getNormal(cornerA, cornerB, positionOf(draw, instance, c, cornerC), new Vector3());
}

/** Whether a normal points along a direction of world space, once that is taken to the object's. By Cramer's rule. */
function pointsAlong({ x, y, z }: Vec3, direction: Vec3, { elements: m }: Matrix4): boolean {
  const ax = m[5] * m[10] - m[6] * m[9], ay = m[6] * m[8] - m[4] * m[10], az = m[4] * m[9] - m[5] * m[8];
  const bx = m[9] * m[2] - m[10] * m[1], by = m[10] * m[0] - m[8] * m[2], bz = m[8] * m[1] - m[9] * m[0];
  const cx = m[1] * m[6] - m[2] * m[5], cy = m[2] * m[4] - m[0] * m[6], cz = m[0] * m[5] - m[1] * m[4];
  const along =
    (x * ax + y * bx + z * cx) * direction.x + (x * ay + y * by + z * cy) * direction.y +
    (x * az + y * bz + z * cz) * direction.z;
  return m[0] * ax + m[1] * ay + m[2] * az < 0 ? along < 0 : along > 0;
}

/** The weights of a triangle's corners, from a hit that names only some of them. */
function weightsAt({ vertices, barycentric: { x, y } }: Hit, a: number, b: number): Vector3 {
  const weights = new Vector3();
  vertices.forEach((vertex, i) => (weights[vertex === a ? 'x' : vertex === b ? 'y' : 'z'] += i === 0 ? x : y));
  return weights;
}

/** `direction` is the ray's. */
export function toIntersection(draw: Draw, hit: Hit, distance: number, direction: Vec3): Intersection {
  const { owner, shape: { primitives, data } } = draw;
  const instance = instanceOf(hit.userData);
  const { x, y, z } = hit.position;
  const result: Intersection = { distance, point: new Vector3(x, y, z), object: owner.object };
  owner.label(result, instance);
  if (primitives.size < 3 && primitives.mode !== 'wireframe') {
    if (owner.isFacing) return Object.assign(result, { face: null, faceIndex: primitives.numberOf(hit.primitive) / 2 });
    return Object.assign(result, {
      index: primitives.numberOf(hit.primitive),
      face: null,
      faceIndex: null,
      barycoord: null,
    });
  }

  result.faceIndex = primitives.numberOf(hit.primitive);
  // The arrays may have been dropped since they were copied.
  if (!isReadable(data.position) || (data.index && !isReadable(data.index))) return result;
  const start = primitives.startOf(hit.primitive);
  const isListed = hit.vertices.length === 3;
  const a = isListed ? hit.vertices[0] : primitives.vertexAt(start);
  const b = isListed ? hit.vertices[1] : primitives.vertexAt(start + 1);
  const c = isListed ? hit.vertices[2] : primitives.vertexAt(start + 2);
  const weights = isListed
    ? new Vector3(hit.barycentric.x, hit.barycentric.y, hit.barycentric.z)
    : weightsAt(hit, a, b);
  const { uv, uv1, normal } = data.geometry.attributes;
  if (isReadable(uv)) result.uv = mixUv(uv, a, b, c, weights);
  if (owner.isFacing) return Object.assign(result, { face: null, faceIndex: undefined });

  if (isReadable(uv1)) result.uv1 = mixUv(uv1, a, b, c, weights);
  const matrix = owner.matrixOf(instance);
  if (isReadable(normal)) {
    result.normal = mixNormal(draw, normal, a, b, c, weights);
    if (pointsAlong(result.normal, direction, matrix)) result.normal.negate();
  }
  result.face = {
    a,
    b,
    c,
    normal: faceNormal(draw, instance, matrix, hit, a, b, c),
    materialIndex: draw.materialIndex,
  };
  result.barycoord = weights;
  return result;
}

/** Each group is an object of the core, so a ray through an edge between two of them hits both. */
export function withoutRepeats(hits: Hit[], drawOf: (hit: Hit) => Draw): Hit[] {
  return hits.filter((hit, i) => {
    for (let j = i - 1; j >= 0 && Math.abs(hits[j].distance - hit.distance) <= 1e-12 * hit.distance; --j) {
      const [draw, other] = [drawOf(hit), drawOf(hits[j])];
      const isSameInstance = draw.owner === other.owner && instanceOf(hit.userData) === instanceOf(hits[j].userData);
      if (isSameInstance && draw !== other) return false;
    }
    return true;
  });
}

import {
  BufferGeometry,
  CanvasTexture,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  Mesh,
  MeshLambertMaterial,
  SRGBColorSpace,
  type ColorRepresentation,
  type Material,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** Numbers between two bounds, the same on every visit. */
export type Random = (low: number, high: number) => number;

export function seeded(seed: number): Random {
  return (low, high) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return low + ((high - low) * seed) / 2 ** 32;
  };
}

export function painted(geometry: BufferGeometry, color: ColorRepresentation): BufferGeometry {
  const rgb = new Color(color).toArray();
  const colors = Array.from({ length: geometry.attributes.position.count }, () => rgb).flat();
  return geometry.setAttribute('color', new Float32BufferAttribute(colors, 3));
}

export const merged = (...parts: BufferGeometry[]): BufferGeometry =>
  mergeGeometries(parts.map((part) => (part.index ? part.toNonIndexed() : part)));

export const faceted = () => new MeshLambertMaterial({ vertexColors: true, flatShading: true });

/** A material that is absent wherever `draw` leaves the unit square clear. */
export function cutOut(draw: (pen: CanvasRenderingContext2D) => void): MeshLambertMaterial {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 256 });
  const pen = canvas.getContext('2d', { willReadFrequently: true })!;
  pen.scale(canvas.width, canvas.height);
  draw(pen);
  const map = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  return new MeshLambertMaterial({ map, alphaTest: 0.5, side: DoubleSide, emissive: 0x555555, emissiveMap: map });
}

export function prop(name: string, geometry: BufferGeometry, material: Material, x = 0, z = 0, turn = 0): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.name = name;
  mesh.position.set(x, 0, z);
  mesh.rotation.y = turn;
  mesh.castShadow = true;
  return mesh;
}

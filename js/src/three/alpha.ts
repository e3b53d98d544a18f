// The alpha of a fragment, and whether it is drawn.
import type { BufferGeometry, Object3D, Plane, Texture } from 'three';
import type { Vec2, Vec3 } from '../index.js';
import { isReadable } from './attributes.js';
import type { Context, Draw } from './context.js';
import { cutoffOf, isClippedBy, Trait, type AnyMaterial } from './materials.js';
import { alpha, green } from './textures.js';

const uvNames = ['uv', 'uv1', 'uv2', 'uv3'];

/** The alpha of one material on one geometry, read as it is now. */
export class Alpha {
  readonly #onError: (why: string) => void;

  constructor(
    readonly context: Context,
    readonly material: AnyMaterial,
    readonly geometry: BufferGeometry,
    object: Object3D,
  ) {
    this.#onError = (why) => context.sayLimit(why, object);
  }

  static of({ owner, material, shape }: Draw): Alpha {
    return new Alpha(owner.context, material, shape.data.geometry, owner.object);
  }

  keeps(value: number): boolean {
    return !(value < cutoffOf(this.material));
  }

  /** Between three vertices. */
  at(a: number, b: number, c: number, weights: Vec3): number {
    const { map, alphaMap } = this.material;
    let value = this.#unmapped(a, b, c, weights);
    if (map) value *= this.#sample(map, alpha, a, b, c, weights);
    if (alphaMap) value *= this.#sample(alphaMap, green, a, b, c, weights);
    return value;
  }

  /** At a sprite's texture coordinate. */
  onSprite({ x, y }: Vec2): number {
    const { map, alphaMap, opacity } = this.material;
    return opacity * this.#lookUp(map, alpha, x, y, map) * this.#lookUp(alphaMap, green, x, y, alphaMap);
  }

  /** At a place in a point's square, from its lower left. Both maps take the transform of `map`. */
  onPoint(vertex: number, x: number, y: number): number {
    const { map, alphaMap } = this.material;
    const { uv } = this.geometry.attributes;
    if (isReadable(uv)) [x, y] = [uv.getX(vertex), uv.getY(vertex)];
    const unmapped = this.#unmapped(vertex, vertex, vertex, { x: 1, y: 0, z: 0 });
    return unmapped * this.#lookUp(map, alpha, x, y, map) * this.#lookUp(alphaMap, green, x, y, map);
  }

  #unmapped(a: number, b: number, c: number, { x, y, z }: Vec3): number {
    const { opacity, vertexColors } = this.material;
    const { color } = this.geometry.attributes;
    if (!vertexColors || !isReadable(color) || color.itemSize !== 4) return opacity;
    const last = color.getW(c);
    // So written that equal alphas give just that alpha, whatever the weights' rounding.
    return opacity * (last + (x * (color.getW(a) - last) + y * (color.getW(b) - last)) / (x + y + z));
  }

  #sample(texture: Texture, channel: 1 | 3, a: number, b: number, c: number, { x, y, z }: Vec3): number {
    const uv = this.geometry.attributes[uvNames[texture.channel ?? 0]];
    if (!isReadable(uv)) return this.#lookUp(texture, channel, 0, 0, texture);
    const u = x * uv.getX(a) + y * uv.getX(b) + z * uv.getX(c);
    const v = x * uv.getY(a) + y * uv.getY(b) + z * uv.getY(c);
    return this.#lookUp(texture, channel, u, v, texture);
  }

  #lookUp(texture: Texture | null | undefined, channel: 1 | 3, u: number, v: number, placing?: Texture | null): number {
    return texture ? this.context.textures.sample(texture, channel, u, v, placing ?? null, this.#onError) : 1;
  }
}

type ClippingGroup = Object3D & { enabled?: boolean; clippingPlanes?: Plane[]; clipIntersection?: boolean };

/** By the planes of its material, or of a `ClippingGroup` above it. */
export function isClippedLocally({ owner, material, traits }: Draw, point: Vec3): boolean {
  const { options, clippingGroups } = owner.context;
  const isEnabled = (traits & Trait.clipped) !== 0 && (!options.renderer || options.renderer.localClippingEnabled);
  if (isEnabled && isClippedBy(material.clippingPlanes, material.clipIntersection, point)) return true;
  if (clippingGroups === 0) return false;
  const intersecting: Plane[] = [];
  for (let group: ClippingGroup | null = owner.object.parent; group; group = group.parent) {
    if (!('isClippingGroup' in group) || !group.enabled) continue;
    if (group.clipIntersection) intersecting.push(...(group.clippingPlanes ?? []));
    else if (isClippedBy(group.clippingPlanes, false, point)) return true;
  }
  return isClippedBy(intersecting, true, point);
}

export function isClipped(draw: Draw, point: Vec3): boolean {
  return (
    isClippedBy(draw.owner.context.options.renderer?.clippingPlanes, false, point) || isClippedLocally(draw, point)
  );
}

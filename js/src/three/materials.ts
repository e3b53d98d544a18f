// What a material leaves drawn.
import {
  AlwaysDepth, AlwaysStencilFunc, CustomBlending, Material, MultiplyBlending, NeverDepth, NoBlending, NormalBlending,
  SrcAlphaFactor, type Object3D, type Plane, type Texture,
} from 'three';
import type { Vec3 } from '../index.js';
import { limitOf } from './textures.js';

/** With the members that only some kinds have. */
export type AnyMaterial = Material & {
  map?: Texture | null;
  alphaMap?: Texture | null;
  displacementMap?: Texture | null;
  displacementScale?: number;
  displacementBias?: number;
  wireframe?: boolean;
  linewidth?: number;
  worldUnits?: boolean;
  dashed?: boolean;
  size?: number;
  sizeAttenuation?: boolean;
  rotation?: number;
  clipping?: boolean;
  isShaderMaterial?: boolean;
};

/** A blended surface is absent only where it leaves no trace in an 8-bit picture. */
const blendCutoff = 1 / 255;

/** The alpha under which nothing is drawn. Zero if alpha has no say. */
export function cutoffOf(material: AnyMaterial): number {
  const { blending } = material;
  const blends = blending === NormalBlending
    ? material.transparent
    : blending === CustomBlending
      ? material.blendSrc === SrcAlphaFactor
      : blending !== NoBlending && blending !== MultiplyBlending;
  const { alphaTest } = material;
  const cutoff =
    blends || material.alphaHash || material.alphaToCoverage ? Math.max(alphaTest, blendCutoff) : alphaTest;
  // What a shader of the user's does with alpha is not known. That of wide lines is.
  return cutoff > 0 && (!material.isShaderMaterial || 'isLineMaterial' in material) ? cutoff : 0;
}

/** The bits of `traitsOf`. The lowest two are the `side`. */
export const Trait = {
  side: 3, hidden: 4, faded: 8, mapped: 16, vertexAlpha: 32, wireframe: 64, clipped: 128, ordered: 256,
  offsetNearer: 512, offsetFarther: 1024,
} as const;

/** All that the core is told of a material. The rest is read as queries need it, so animating it costs nothing. */
export function traitsOf(material: AnyMaterial): number {
  let traits: number = material.side;
  const { depthTest, depthFunc } = material;
  if (!material.visible || !material.colorWrite || (depthTest && depthFunc === NeverDepth)) traits |= Trait.hidden;
  if (!depthTest || depthFunc === AlwaysDepth || (!material.depthWrite && !material.transparent))
    traits |= Trait.ordered;
  const cutoff = cutoffOf(material);
  if (cutoff > 0) {
    if (material.opacity < cutoff) traits |= Trait.faded;
    if (material.map || material.alphaMap) traits |= Trait.mapped;
    if (material.vertexColors) traits |= Trait.vertexAlpha;
  }
  if (material.wireframe) traits |= Trait.wireframe;
  if (material.clippingPlanes && (!material.isShaderMaterial || material.clipping)) traits |= Trait.clipped;
  if (material.polygonOffset) {
    const offset = material.polygonOffsetFactor || material.polygonOffsetUnits;
    if (offset !== 0) traits |= offset < 0 ? Trait.offsetNearer : Trait.offsetFarther;
  }
  return traits;
}

const clamp = (value: number, limit: number) => Math.min(Math.max(Math.round(value), -limit), limit) || 0;

/** For a material that is `ordered`. Without a depth test, what is drawn last is on top, and what is first behind. */
export function overlayOf(material: AnyMaterial, object: Object3D): number {
  let group = object.parent;
  while (group && !('isGroup' in group)) group = group.parent;
  const order = clamp(group?.renderOrder ?? 0, 60) * 2 ** 23 + clamp(16 * object.renderOrder, 2 ** 22 - 1);
  if (!material.transparent && order < 0) return material.depthTest && material.depthWrite ? 0 : order;
  if (material.depthTest && material.depthFunc !== AlwaysDepth) return 0;
  return 1 + order + (material.transparent ? 2 ** 30 : 0);
}

export function isClippedBy(planes: readonly Plane[] | null | undefined, byAll: boolean, { x, y, z }: Vec3): boolean {
  if (!planes?.length) return false;
  const removes = ({ normal, constant }: Plane) => normal.x * x + normal.y * y + normal.z * z + constant < 0;
  return byAll ? planes.every(removes) : planes.some(removes);
}

const shapingNodes = ['positionNode', 'vertexNode', 'geometryNode', 'fragmentNode', 'depthNode'];
const cuttingNodes = ['opacityNode', 'alphaTestNode', 'maskNode'];

/** What of a material cannot be followed, and what happens instead. */
export function limitsOf(material: AnyMaterial): string[] {
  const limits: string[] = [];
  const members = material as unknown as Record<string, unknown>;
  const isCustom = material.isShaderMaterial
    ? !('isLineMaterial' in material)
    : material.onBeforeCompile !== Material.prototype.onBeforeCompile && !members.isNodeMaterial;
  if (isCustom || [...shapingNodes, ...cuttingNodes].some((name) => members[name]))
    limits.push('a custom shader is picked as if it moved no vertex and discarded nothing');
  if (material.displacementMap && (material.displacementScale || material.displacementBias))
    limits.push('a displacement map is not followed, so the surface is picked undisplaced');
  for (const texture of cutoffOf(material) > 0 ? [material.map, material.alphaMap] : []) {
    const limit = texture && limitOf(texture);
    if (limit) limits.push(limit);
  }
  if (material.stencilWrite && material.stencilFunc !== AlwaysStencilFunc)
    limits.push('a stencil test is not followed, so what it masks is picked');
  if (material.visible && !material.colorWrite && material.depthWrite && material.depthTest)
    limits.push('a material that writes depth but no colour hides nothing from picks');
  if (members.isLineDashedMaterial || material.dashed) limits.push('a dashed line is picked in its gaps too');
  if (material.worldUnits) limits.push('a line with a width in world units is picked as one pixel wide');
  if (members.isShadowMaterial) limits.push('a ShadowMaterial is picked also where no shadow falls');
  return limits;
}

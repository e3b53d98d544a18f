// Keeps the core's objects for one Object3D that draws.
import { BackSide, DoubleSide, type BufferGeometry, type Matrix4, type Object3D } from 'three';
import type { Cull, DrawStyle, ObjectId, Vec3 } from '../index.js';
import { Alpha } from './alpha.js';
import { thinLayers, type Context, type Draw, type GeometryUse, type MaterialUse } from './context.js';
import { isWideLines, sphereOf, type GeometryData } from './geometry.js';
import { Inputs } from './inputs.js';
import { overlayOf, Trait, type AnyMaterial } from './materials.js';
import type { Mode, Primitives } from './primitives.js';
import type { Target } from './types.js';

export type Drawable = Object3D & {
  geometry: BufferGeometry;
  material: AnyMaterial | AnyMaterial[];
  morphTargetInfluences?: number[];
};

/** Part of a geometry's indices, with the material that draws it. */
export interface Range { start: number; count: number; materialIndex: number }

/** What the graph reads of a follower at every sync, kept where it reads the rest. */
export interface Attention {
  /** It is to be updated even if the object's matrix, layers, geometry and material are the same. */
  needsUpdate: boolean;
}

export const opposite = { none: 'none', back: 'front', front: 'back' } as const;

/** A polygon offset is in steps of the depth buffer. This share of the mesh's size parts coplanar surfaces likewise. */
const offsetShare = 1e-4;

function modeOf(object: Drawable, traits: number): Mode {
  if ('isPoints' in object) return 'points';
  if ('isLineSegments' in object || isWideLines(object.geometry)) return 'segments';
  if ('isLine' in object) return 'isLineLoop' in object ? 'loop' : 'strip';
  return traits & Trait.wireframe && 'isMesh' in object ? 'wireframe' : 'triangles';
}

const keeper = (alpha: Alpha) => (primitives: Primitives, primitive: number, weights: Vec3) =>
  alpha.keeps(
    alpha.at(
      primitives.vertex(primitive, 0),
      primitives.vertex(primitive, 1),
      primitives.vertex(primitive, 2),
      weights,
    ),
  );

export abstract class Follower {
  draws: Draw[] = [];
  isShown = false;
  /** Why it cannot be picked, if its data are at fault. */
  fault: string | null = null;
  mask = 0;
  /** Whether its `raycast` is left to three.js. */
  readonly isFacing: boolean;

  #isStale = true;
  #geometry: GeometryUse | undefined;
  #materials: MaterialUse[] = [];
  /** All else that the draws were made from. */
  readonly #inputs = new Inputs();
  /** Whether the graph cannot see all of those. */
  #hasHiddenInputs = false;

  constructor(
    readonly context: Context,
    readonly object: Drawable,
    readonly attention: Attention,
  ) {
    this.isFacing = 'isSprite' in object || 'isLineSegments2' in object;
    if (this.isFacing) context.facing.add(this);
  }

  /** Makes the core's objects agree with the draws. `moved` is whether the object's matrix has changed. */
  protected abstract place(moved: boolean): void;
  /** Takes the core's objects out. */
  protected abstract unplace(): void;
  /** Whether `place` has to look for changes that the graph does not see. */
  protected abstract get isAnimated(): boolean;
  /** The core's objects for an instance. */
  abstract idsOf(instance: number): ObjectId[];
  abstract matrixOf(instance: number): Matrix4;
  abstract weightsOf(instance: number): ArrayLike<number> | undefined;

  /** Names the instance in `target`, if the object has instances. */
  label(target: Target, instance: number): void;
  label(): void {}

  targetOf(instance: number): Target {
    const target = { object: this.object };
    this.label(target, instance);
    return target;
  }

  /** The draws of an instance that leave a trace. */
  drawsOf(instance: number): readonly Draw[];
  drawsOf(): readonly Draw[] {
    return this.draws.filter((draw) => draw.isDrawn);
  }

  get data(): GeometryData | undefined {
    return this.#geometry?.data;
  }

  invalidate(): void {
    this.#isStale = this.attention.needsUpdate = true;
  }

  /** Looks at its own geometry and materials, for a sync that does not look at all. */
  refresh(): void {
    if (this.#geometry) this.context.refreshGeometry(this.#geometry);
    for (const use of this.#materials) this.context.refreshMaterial(use);
  }

  update(moved: boolean): void {
    this.isShown = true;
    try {
      if (this.#inputsChanged() || this.#isStale) this.#rebuild();
      if (this.draws.length > 0) {
        this.place(moved);
        this.fault = null;
      }
    } catch (error) {
      this.fault = this.context.sayFault('cannot be picked', error, this.object);
      this.unplace();
    }
    this.attention.needsUpdate = this.isAnimated || this.#hasHiddenInputs;
  }

  /** It keeps its meshes, so that showing it again is quick. */
  hide(): void {
    this.isShown = false;
    this.suspend();
  }

  dispose(): void {
    this.unplace();
    this.#release(this.draws, this.#geometry, this.#materials);
    this.context.facing.delete(this);
  }

  protected suspend(): void {
    this.unplace();
  }

  protected listInputs(inputs: Inputs): void {
    const { geometry, material, layers } = this.object;
    inputs.note(geometry).note(layers.mask);
    if (Array.isArray(material)) {
      for (const { start, count, materialIndex = 0 } of geometry.groups)
        inputs.note(start).note(count).note(materialIndex).note(material[materialIndex]);
    } else {
      inputs.note(material).note(material?.linewidth).note(material?.worldUnits);
    }
    for (const use of this.#materials)
      if (use.traits & Trait.ordered) inputs.note(overlayOf(use.material, this.object));
  }

  protected listRanges(data: GeometryData): Range[] {
    const { geometry, material } = this.object;
    if (isWideLines(geometry)) return [{ start: 0, count: data.length, materialIndex: 0 }];
    const { drawRange } = geometry;
    const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: Infinity, materialIndex: 0 }];
    return groups.map((group) => {
      const start = Math.max(group.start, drawRange.start, 0);
      const end = Math.min(group.start + group.count, drawRange.start + drawRange.count, data.length);
      return { start, count: end - start, materialIndex: group.materialIndex ?? 0 };
    });
  }

  /** Called with the draw of each range, once they are made anew. */
  protected arrange(draws: (Draw | null)[]): void;
  protected arrange(): void {}

  #inputsChanged(): boolean {
    this.listInputs(this.#inputs);
    return this.#inputs.end();
  }

  /** The old draws go last, so that meshes which serve both are kept. */
  #rebuild(): void {
    const { context, object } = this;
    const before = [this.draws, this.#geometry, this.#materials] as const;
    this.unplace();
    this.draws = [];
    this.#materials = [];
    this.#geometry = undefined;
    this.fault = null;
    this.mask = object.layers.mask;
    try {
      this.#geometry = context.useGeometry(object.geometry, this);
      const { data } = this.#geometry;
      if (
        'isInstancedBufferGeometry' in object.geometry &&
        !isWideLines(object.geometry) &&
        !('isInstancedMesh' in object)
      )
        context.sayLimit('an InstancedBufferGeometry is picked as one instance, at rest', object);
      this.arrange(this.listRanges(data).map((range) => this.#addDraw(data, range)));
    } catch (error) {
      for (const draw of this.draws.splice(0)) context.removeDraw(draw);
      throw error;
    } finally {
      const [draws, geometry, materials] = before;
      const unused = materials.filter((use) => !this.#materials.includes(use));
      this.#release(draws, geometry === this.#geometry ? undefined : geometry, unused);
      this.#isStale = false;
      const isOrdered = this.#materials.some((use) => use.traits & Trait.ordered);
      this.#hasHiddenInputs = isOrdered || Array.isArray(object.material) || this.isFacing;
      this.#inputsChanged();
    }
  }

  #release(draws: Draw[], geometry: GeometryUse | undefined, materials: MaterialUse[]): void {
    for (const draw of draws) this.context.removeDraw(draw);
    if (geometry) this.context.leaveGeometry(geometry, this);
    for (const use of materials) this.context.leaveMaterial(use, this);
  }

  #addDraw(data: GeometryData, { start, count, materialIndex }: Range): Draw | null {
    const { context, object } = this;
    const material = Array.isArray(object.material) ? object.material[materialIndex] : object.material;
    if (!material || !(count > 0)) return null;
    const use = context.useMaterial(material, this);
    if (!this.#materials.includes(use)) this.#materials.push(use);

    const { traits } = use;
    const mode = modeOf(object, traits);
    const hasVertexAlpha = (traits & Trait.vertexAlpha) !== 0 && object.geometry.attributes.color?.itemSize === 4;
    const alphaVaries = hasVertexAlpha || (traits & Trait.mapped) !== 0;
    const cutout = alphaVaries && mode === 'triangles'
      ? { owner: material, keeps: keeper(new Alpha(context, material, object.geometry, object)) }
      : undefined;
    const skinned = 'isSkinnedMesh' in object;
    const shape = data.acquire({ mode, start, count, skinned, cutout, tuning: context.options.tuning });
    if (!shape) return null;

    const { size } = shape.primitives;
    const style: DrawStyle = { overlay: traits & Trait.ordered ? overlayOf(material, object) : 0 };
    // WebGL draws plain lines one pixel wide, whatever they ask for.
    if (size === 2) style.width = this.isFacing && !material.worldUnits ? material.linewidth : 1;
    if (size === 3 && traits & (Trait.offsetNearer | Trait.offsetFarther)) {
      const bias = offsetShare * sphereOf(shape).radius * object.matrixWorld.getMaxScaleOnAxis() || 0;
      style.depthBias = traits & Trait.offsetNearer ? bias : -bias;
    }
    const side = traits & Trait.side;
    const cull: Cull = side === DoubleSide || size < 3 ? 'none' : side === BackSide ? 'front' : 'back';
    const draw = context.addDraw({
      owner: this, shape, material, materialIndex, traits, alphaVaries, style,
      isDrawn: (traits & (Trait.hidden | Trait.faded)) === 0,
      cull: context.lens.mirrored ? opposite[cull] : cull,
      layers: size < 3 ? thinLayers(this.mask) : this.mask,
    });
    this.draws.push(draw);
    if (draw.isDrawn) {
      if (traits & Trait.clipped || (alphaVaries && size < 3)) context.conditional.add(draw);
      if (size < 3) context.thin.add(draw);
      if (size === 1) context.points.add(draw);
    }
    if (shape.fault) context.sayFault('is picked without its bad primitives', shape.fault, object, object.geometry);
    return draw;
  }
}

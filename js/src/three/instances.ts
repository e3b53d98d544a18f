// Instances go into the core lazily. Until one is there it waits, and a query scans those that wait for the few that it
// could touch. So neither a new crowd nor one that moves in every frame costs a tree of all its members.
import { Matrix4, Sphere, type BatchedMesh, type InstancedMesh } from 'three';
import type { ObjectId } from '../index.js';
import { versionOf } from './attributes.js';
import { userDataOf, type Context, type Draw } from './context.js';
import { Follower, opposite, type Range } from './follower.js';
import { sphereOf, type GeometryData } from './geometry.js';
import { cutoffOf, type AnyMaterial } from './materials.js';
import type { Target } from './types.js';

/** Four planes in world space, as a, b, c and d, on whose positive sides is all that a query can touch. */
export type Beam = Float64Array;

/** More changes than this at once make the instances wait again. */
const promptChanges = 64;
/** What each query puts into the core besides. It takes about as long as a scan of 100,000. */
const instancesForEachQuery = 384;
const none = -1;

const local = new Matrix4();
const world = new Matrix4();
const planes = new Float64Array(16);

export function admit({ waiting }: Context, beam: Beam): void {
  let budget = instancesForEachQuery;
  for (const instances of waiting) {
    budget -= instances.admitSome(budget);
    instances.admitWithin(beam);
  }
}

export abstract class Instances extends Follower {
  /** Each way in which an instance can be drawn. */
  protected variants: Draw[][] = [];
  /** For each instance, its variant or `none`. */
  protected choices = new Int32Array(0);
  protected matrices = new Float32Array(0);
  /** How far morphs may take a vertex. */
  protected morphReach = 0;
  waitingCount = 0;
  drawnCount = 0;

  /** The centre and radius of each variant. */
  #spheres = new Float64Array(0);
  #width = 0;
  #ids = new Float64Array(0);
  #isPlaced = new Uint8Array(0);
  #changed = new Set<number>();
  #allChanged = false;
  #next = 0;
  readonly #parent = new Matrix4();

  /** Brings the choices and matrices up to date. */
  protected abstract read(): void;

  protected get isAnimated(): boolean {
    return true;
  }

  override drawsOf(instance: number): readonly Draw[] {
    return this.variants[this.choices[instance]] ?? [];
  }

  idsOf(instance: number): ObjectId[] {
    const count = this.drawsOf(instance).length;
    if (count > 0 && !this.#isPlaced[instance]) this.#admit(instance);
    return [...this.#ids.subarray(instance * this.#width, instance * this.#width + count)].filter(Boolean);
  }

  matrixOf(instance: number): Matrix4 {
    return world.multiplyMatrices(this.#parent, local.fromArray(this.matrices, 16 * instance));
  }

  /** Gives how many it took. */
  admitSome(most: number): number {
    let count = 0;
    for (; count < most && this.waitingCount > 0; this.#next = (this.#next + 1) % this.choices.length) {
      if (this.#isPlaced[this.#next] || this.choices[this.#next] === none) continue;
      this.#admit(this.#next);
      ++count;
    }
    return count;
  }

  admitWithin(beam: Beam): void {
    if (this.waitingCount > 0) for (const instance of this.#scan(beam, this.#isPlaced)) this.#admit(instance);
  }

  /** The instances that may reach into a beam. */
  candidates(beam: Beam): number[] {
    return this.#scan(beam, new Uint8Array(this.choices.length));
  }

  #scan(beam: Beam, skipped: Uint8Array): number[] {
    const parent = this.#parent.elements;
    for (let at = 0; at < 16; at += 4) {
      for (let i = 0; i < 4; ++i) {
        planes[at + i] = 0;
        for (let j = 0; j < 4; ++j) planes[at + i] += beam[at + j] * parent[4 * i + j];
      }
      const length = Math.hypot(planes[at], planes[at + 1], planes[at + 2]);
      for (let i = 0; i < 4; ++i) planes[at + i] /= length;
    }
    return scan(this.matrices, this.choices, skipped, this.#spheres, this.morphReach);
  }

  protected place(moved: boolean): void {
    this.#parent.copy(this.object.matrixWorld);
    this.read();
    if (moved || this.#allChanged) {
      const placedCount = this.drawnCount - this.waitingCount;
      for (let i = 0; placedCount > 0 && i < this.choices.length; ++i)
        if (this.#isPlaced[i]) this.#change(i, placedCount <= promptChanges);
    } else {
      for (const instance of this.#changed) this.#change(instance, this.#changed.size <= promptChanges);
    }
    this.#changed.clear();
    this.#allChanged = false;
    if (this.waitingCount > 0) this.context.waiting.add(this);
    else this.context.waiting.delete(this);
  }

  protected override suspend(): void {
    for (let i = 0; i < this.choices.length; ++i) this.#change(i, false);
    this.context.waiting.delete(this);
  }

  protected unplace(): void {
    this.resize(0);
    this.context.waiting.delete(this);
  }

  protected setVariants(variants: (Draw | null)[][]): void {
    this.variants = variants.map((draws) => draws.filter((draw): draw is Draw => draw?.isDrawn === true));
    this.#width = this.variants.reduce((most, draws) => Math.max(most, draws.length), 0);
    this.#spheres = new Float64Array(4 * variants.length);
    this.variants.forEach((draws, i) => {
      const { center, radius } = draws.reduce((all, { shape }) => all.union(sphereOf(shape)), new Sphere());
      this.#spheres.set([center.x, center.y, center.z, radius], 4 * i);
    });
  }

  /** Starts afresh, with nothing drawn. */
  protected resize(capacity: number): void {
    for (const id of this.#ids) if (id !== 0) this.context.remove(id);
    this.choices = new Int32Array(capacity).fill(none);
    this.matrices = new Float32Array(0);
    this.#ids = new Float64Array(capacity * this.#width);
    this.#isPlaced = new Uint8Array(capacity);
    this.#changed.clear();
    this.waitingCount = this.drawnCount = this.#next = 0;
  }

  protected choose(instance: number, variant: number): void {
    const before = this.choices[instance];
    if (variant === before) return;
    if (before !== none) {
      this.#remove(instance);
      --this.drawnCount;
      if (!this.#isPlaced[instance]) --this.waitingCount;
      this.#isPlaced[instance] = 0;
    }
    this.choices[instance] = variant;
    if (variant === none) return;
    ++this.drawnCount;
    ++this.waitingCount;
  }

  /** Takes the matrices of the instances from `first` up to `end`, or all if it has none. */
  protected readMatrices(source: ArrayLike<number>, first: number, end: number): void {
    const { matrices } = this;
    if (matrices.length === 0) {
      this.matrices = new Float32Array(source);
      return;
    }
    const isPlaced = this.#isPlaced;
    end = Math.min(end, isPlaced.length);
    for (let instance = first; instance < end; ++instance) {
      if (!isPlaced[instance]) continue;
      let at = 16 * instance;
      const stop = at + 16;
      while (at < stop && matrices[at] === source[at]) ++at;
      if (at < stop) this.#changed.add(instance);
    }
    if (first < end) matrices.set((source as Float32Array).subarray(16 * first, 16 * end), 16 * first);
  }

  protected changeAll(): void {
    this.#allChanged = true;
  }

  #change(instance: number, isPrompt: boolean): void {
    if (!this.#isPlaced[instance]) return;
    if (isPrompt) return this.#put(instance);
    for (let at = instance * this.#width, end = at + this.#width; at < end; ++at)
      if (this.#ids[at] !== 0) this.context.scene.setVisible(this.#ids[at], false);
    this.#isPlaced[instance] = 0;
    ++this.waitingCount;
  }

  #admit(instance: number): void {
    this.#put(instance);
    this.#isPlaced[instance] = 1;
    if (--this.waitingCount === 0) this.context.waiting.delete(this);
  }

  #put(instance: number): void {
    const { scene } = this.context;
    const transform = this.matrixOf(instance).elements;
    // A matrix of zeros is a usual way to hide an instance.
    if (local.elements[15] === 0 && local.elements.every((value) => value === 0)) return this.#remove(instance);
    // three.js turns the winding for a mirrored object, but not for a mirrored instance.
    const isMirrored = local.determinant() < 0;
    const weights = this.weightsOf(instance);
    try {
      let at = instance * this.#width;
      for (const draw of this.drawsOf(instance)) {
        const { layers, style, shape } = draw;
        const cull = isMirrored ? opposite[draw.cull] : draw.cull;
        let id = this.#ids[at];
        if (id === 0) {
          id = scene.add(shape.mesh, { transform, layers, cull, style, userData: userDataOf(draw, instance) });
        } else {
          scene.setTransform(id, transform);
          scene.setCull(id, cull);
          scene.setVisible(id, true);
        }
        this.#ids[at++] = id;
        if (weights) scene.setMorphWeights(id, weights);
      }
    } catch (error) {
      this.context.sayFault(`is picked without instance ${instance}`, error, this.object);
      this.#remove(instance);
    }
  }

  #remove(instance: number): void {
    for (let at = instance * this.#width, end = at + this.#width; at < end; ++at) {
      if (this.#ids[at] !== 0) this.context.remove(this.#ids[at]);
      this.#ids[at] = 0;
    }
  }
}

/** The instances that may reach into `planes`. No matrix stretches by more than its Frobenius norm. */
function scan(m: Float32Array, choices: Int32Array, skipped: Uint8Array, spheres: Float64Array, reach: number): number[] {
  const found: number[] = [];
  for (let instance = 0, at = 0; instance < choices.length; ++instance, at += 16) {
    const sphere = 4 * choices[instance];
    if (sphere < 0 || skipped[instance] !== 0) continue;
    const xx = m[at], xy = m[at + 1], xz = m[at + 2];
    const yx = m[at + 4], yy = m[at + 5], yz = m[at + 6];
    const zx = m[at + 8], zy = m[at + 9], zz = m[at + 10];
    const cx = spheres[sphere], cy = spheres[sphere + 1], cz = spheres[sphere + 2];
    const x = xx * cx + yx * cy + zx * cz + m[at + 12];
    const y = xy * cx + yy * cy + zy * cz + m[at + 13];
    const z = xz * cx + yz * cy + zz * cz + m[at + 14];
    const norm = Math.sqrt(xx * xx + xy * xy + xz * xz + yx * yx + yy * yy + yz * yz + zx * zx + zy * zy + zz * zz);
    const least = -1.001 * norm * (spheres[sphere + 3] + reach);
    // Which plane rejects cannot be predicted, so there is one branch for all four.
    const outside =
      Number(planes[0] * x + planes[1] * y + planes[2] * z + planes[3] < least) |
      Number(planes[4] * x + planes[5] * y + planes[6] * z + planes[7] < least) |
      Number(planes[8] * x + planes[9] * y + planes[10] * z + planes[11] < least) |
      Number(planes[12] * x + planes[13] * y + planes[14] * z + planes[15] < least);
    if (outside === 0) found.push(instance);
  }
  return found;
}

export class InstancedFollower extends Instances {
  #attribute: unknown;
  #version = 0;
  /** For each instance a number that is not used and then its weights; or just the weights of all. */
  #weights = new Float32Array(0);
  #morphSource: unknown[] = [];

  override label(target: Target, instance: number): void {
    target.instanceId = instance;
  }

  weightsOf(instance: number): Float32Array | undefined {
    const count = this.data!.morphs.length;
    if (count === 0) return undefined;
    const start = instance * (count + 1) + 1;
    if (this.#weights.length === count) return this.#weights;
    return start < this.#weights.length ? this.#weights.subarray(start, start + count) : new Float32Array(count);
  }

  protected override arrange(draws: (Draw | null)[]): void {
    this.setVariants([draws]);
    this.#morphSource = [];
  }

  protected read(): void {
    const { instanceMatrix, count } = this.object as InstancedMesh;
    const { array, updateRanges } = instanceMatrix;
    const capacity = Math.floor(array.length / 16);
    if (capacity !== this.choices.length) this.resize(capacity);
    const version = versionOf(instanceMatrix);
    const isSame = instanceMatrix === this.#attribute && this.matrices.length > 0;
    // The renderer clears the ranges, so they tell of all changes only if there has been one.
    if (isSame && version === this.#version + 1 && updateRanges?.length > 0) {
      for (const { start, count } of updateRanges)
        this.readMatrices(array, Math.floor(start / 16), Math.ceil((start + count) / 16));
    } else if (!isSame || version !== this.#version) {
      this.readMatrices(array, 0, capacity);
    }
    this.#attribute = instanceMatrix;
    this.#version = version;

    const drawn = this.variants[0].length > 0 ? Math.max(0, Math.min(Math.floor(count), capacity)) : 0;
    while (this.drawnCount < drawn) this.choose(this.drawnCount, 0);
    while (this.drawnCount > drawn) this.choose(this.drawnCount - 1, none);
    this.#readMorphs();
  }

  #readMorphs(): void {
    const { morphs, morphReach } = this.data!;
    if (morphs.length === 0) return;
    const { morphTexture, morphTargetInfluences } = this.object as InstancedMesh;
    const shared = morphs.map((_, i) => morphTargetInfluences?.[i] ?? 0);
    const source = morphTexture ? [morphTexture, morphTexture.version] : shared;
    if (source.length === this.#morphSource.length && source.every((value, i) => value === this.#morphSource[i])) return;
    this.#morphSource = source;
    this.#weights = new Float32Array(morphTexture ? (morphTexture.image.data as Float32Array) : shared);
    this.morphReach = 0;
    for (let at = morphTexture ? 1 : 0; at < this.#weights.length; at += morphs.length + 1) {
      const reach = morphReach.reduce((sum, each, i) => sum + each * Math.abs(this.#weights[at + i]), 0);
      if (reach > this.morphReach) this.morphReach = reach;
    }
    this.changeAll();
  }
}

/** A `BatchedMesh` gives no public list of its instances, and no notice of changes. */
interface Batch {
  _instanceInfo?: { visible: boolean; active: boolean; geometryIndex: number }[];
  _geometryInfo?: { start: number; count: number; active: boolean }[];
  _matricesTexture: { version: number; image: { data: Float32Array } };
  _colorsTexture: { image: { data: Float32Array } } | null;
}

export class BatchedFollower extends Instances {
  #texture: unknown;
  #version = 0;

  get #batch(): Batch {
    return this.object as unknown as Batch;
  }

  override label(target: Target, instance: number): void {
    target.batchId = instance;
  }

  weightsOf(): undefined {
    return undefined;
  }

  protected override listInputs(inputs: unknown[]): void {
    super.listInputs(inputs);
    for (const { start, count, active } of this.#batch._geometryInfo ?? []) inputs.push(start, active ? count : 0);
  }

  protected override listRanges(data: GeometryData): Range[] {
    const { _geometryInfo: geometries, _instanceInfo: instances } = this.#batch;
    if (!geometries || !instances) throw new Error('its release of three.js keeps batches in another way');
    // three.js draws an array of materials by groups, and a batch has none.
    const length = Array.isArray(this.object.material) ? 0 : data.length;
    return geometries.map(({ start, count, active }) =>
      ({ start, count: active ? Math.min(count, length - start) : 0, materialIndex: 0 }));
  }

  protected override arrange(draws: (Draw | null)[]): void {
    this.setVariants(draws.map((draw) => [draw]));
  }

  protected read(): void {
    const { _instanceInfo: instances = [], _matricesTexture: texture, _colorsTexture: colors } = this.#batch;
    const { maxInstanceCount } = this.object as BatchedMesh;
    if (maxInstanceCount !== this.choices.length) this.resize(maxInstanceCount);
    if (texture !== this.#texture || texture.version !== this.#version || this.matrices.length === 0)
      this.readMatrices(texture.image.data, 0, maxInstanceCount);
    this.#texture = texture;
    this.#version = texture.version;

    const material = this.object.material as AnyMaterial;
    const cutoff = cutoffOf(material);
    const alphas = cutoff > 0 ? colors?.image.data : undefined;
    for (let i = 0; i < instances.length; ++i) {
      const { visible, active, geometryIndex } = instances[i];
      const isFaded = alphas !== undefined && alphas[4 * i + 3] * material.opacity < cutoff;
      this.choose(i, visible && active && !isFaded && this.variants[geometryIndex]?.length > 0 ? geometryIndex : none);
    }
  }
}

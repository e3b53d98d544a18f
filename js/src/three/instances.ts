// Instances go into the core lazily. Until one is there it waits, and a query sifts out the few that it could
// touch. So neither a new crowd nor one that moves in every frame costs a tree of all its members.
import { Matrix4, Sphere } from 'three';
import type { ObjectId } from '../index.js';
import { userDataOf, type Context, type Draw } from './context.js';
import { Follower, opposite } from './follower.js';
import { sphereOf } from './geometry.js';
import { Sieve, type Beam } from './sieve.js';

/** More changes than this at once make the instances wait again. */
const promptChanges = 64;
/** What each query puts into the core besides, so that in the end none waits. */
const instancesForEachQuery = 8;
export const none = -1;

const local = new Matrix4();
const world = new Matrix4();
const planes = new Float64Array(16);

/** `beam` is in world space, and its normals may have any length. */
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
  /** Right for every instance that waits. */
  #sieve: Sieve | null = null;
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
    if (this.waitingCount === 0) return;
    for (const instance of (this.#sieve ??= this.#newSieve()).search(this.#toLocal(beam)))
      if (!this.#isPlaced[instance] && this.choices[instance] !== none) this.#admit(instance);
  }

  /** The instances that may reach into a beam. */
  candidates(beam: Beam): number[] {
    return this.#newSieve().search(this.#toLocal(beam));
  }

  #newSieve(): Sieve {
    return new Sieve(this.matrices, this.choices, this.#spheres, this.morphReach);
  }

  #toLocal(beam: Beam): Beam {
    const parent = this.#parent.elements;
    for (let at = 0; at < 16; at += 4) {
      for (let i = 0; i < 4; ++i) {
        planes[at + i] = 0;
        for (let j = 0; j < 4; ++j) planes[at + i] += beam[at + j] * parent[4 * i + j];
      }
      const length = Math.hypot(planes[at], planes[at + 1], planes[at + 2]);
      for (let i = 0; i < 4; ++i) planes[at + i] /= length;
    }
    return planes;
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
    this.#sieve = null;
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
    this.#sieve = null;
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
      if (!isPlaced[instance] && !this.#sieve) continue;
      let at = 16 * instance;
      const stop = at + 16;
      while (at < stop && matrices[at] === source[at]) ++at;
      if (at === stop) continue;
      if (isPlaced[instance]) this.#changed.add(instance);
      else this.#sieve = null;
    }
    if (first < end) matrices.set((source as Float32Array).subarray(16 * first, 16 * end), 16 * first);
  }

  protected changeAll(): void {
    this.#allChanged = true;
    this.#sieve = null;
  }

  #change(instance: number, isPrompt: boolean): void {
    if (!this.#isPlaced[instance]) return;
    if (isPrompt) return this.#put(instance);
    for (let at = instance * this.#width, end = at + this.#width; at < end; ++at)
      if (this.#ids[at] !== 0) this.context.scene.setVisible(this.#ids[at], false);
    this.#isPlaced[instance] = 0;
    this.#sieve = null;
    ++this.waitingCount;
  }

  #admit(instance: number): void {
    this.#put(instance);
    this.#isPlaced[instance] = 1;
    if (--this.waitingCount > 0) return;
    this.context.waiting.delete(this);
    this.#sieve = null;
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

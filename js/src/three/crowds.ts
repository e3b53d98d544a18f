// Reads the two kinds of object that have instances.
import type { BatchedMesh, InstancedMesh } from 'three';
import { versionOf } from './attributes.js';
import type { Draw } from './context.js';
import type { Range } from './follower.js';
import type { GeometryData } from './geometry.js';
import type { Inputs } from './inputs.js';
import { Instances, none } from './instances.js';
import { cutoffOf, type AnyMaterial } from './materials.js';
import type { Target } from './types.js';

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
    if (source.length === this.#morphSource.length && source.every((value, i) => value === this.#morphSource[i]))
      return;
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

  protected override listInputs(inputs: Inputs): void {
    super.listInputs(inputs);
    for (const { start, count, active } of this.#batch._geometryInfo ?? []) inputs.note(start).note(active ? count : 0);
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

// three.js's shader takes skin weights as they are, and the core makes them sum to one. Where that differs, each bone
// becomes two joints, +K and -K times its matrix, for K the largest sum of the weights' sizes. A weight w becomes
// |w| / K on one of those, and what is left of 1 goes to joint 0, whose matrix is zero. The sum is then the shader's.
import { Matrix4, type SkinnedMesh } from 'three';
import { SharedArray, type MeshDesc } from '../index.js';
import { toFloats, type Attribute } from './attributes.js';

const weightTolerance = 1e-5;
const matrix = new Matrix4();

export class Skin {
  readonly desc: Pick<MeshDesc, 'joints' | 'weights' | 'extraJoints' | 'extraWeights'>;
  /** Those that have a weight, and all before them. */
  readonly boneCount: number = 0;
  /** K, or 0 if the weights are normalised already. */
  readonly #scale: number;

  constructor(indices: Attribute, weighting: Attribute) {
    const joints = new Uint32Array(toFloats(indices, 4));
    const weights = toFloats(weighting, 4);
    const sumAt = (i: number) =>
      Math.abs(weights[i]) + Math.abs(weights[i + 1]) + Math.abs(weights[i + 2]) + Math.abs(weights[i + 3]);
    let isNormalised = true;
    let most = 1;
    for (let i = 0; i < weights.length; ++i) {
      if (weights[i] !== 0 && joints[i] >= this.boneCount) this.boneCount = joints[i] + 1;
      if (weights[i] < 0) isNormalised = false;
      if (i % 4 !== 0) continue;
      const sum = sumAt(i);
      if (Math.abs(sum - 1) <= weightTolerance) continue;
      isNormalised = false;
      if (sum > most) most = sum;
    }
    if (this.boneCount > 0x10000) throw new RangeError(`skinIndex names bone ${this.boneCount - 1}`);

    this.#scale = isNormalised ? 0 : most;
    this.desc = {};
    if (!isNormalised) {
      const rest = new Float32Array(weights.length);
      for (let i = 0; i < rest.length; i += 4) rest[i] = most - sumAt(i) > weightTolerance ? most - sumAt(i) : 0;
      for (let i = 0; i < weights.length; ++i) {
        joints[i] = 2 * joints[i] + (weights[i] < 0 ? 2 : 1);
        weights[i] = Math.abs(weights[i]);
      }
      this.desc.extraJoints = new SharedArray(new Uint8Array(rest.length));
      this.desc.extraWeights = new SharedArray(rest);
    }
    this.desc.joints = new SharedArray(joints);
    this.desc.weights = new SharedArray(weights);
  }

  newPalette(): Float64Array {
    const palette = new Float64Array(16 * (this.#scale === 0 ? this.boneCount : 1 + 2 * this.boneCount));
    for (let i = 15; i < palette.length; i += 16) palette[i] = 1;
    return palette;
  }

  /** Writes the object's pose in its own space, and says whether that changed the palette. */
  pose({ skeleton, bindMatrix, bindMatrixInverse }: SkinnedMesh, palette: Float64Array): boolean {
    const { bones, boneInverses } = skeleton;
    let changed = false;
    for (let i = 0; i < this.boneCount; ++i) {
      if (bones[i]) matrix.multiplyMatrices(bindMatrixInverse, bones[i].matrixWorld);
      else matrix.copy(bindMatrixInverse);
      const { elements } = matrix.multiply(boneInverses[i]).multiply(bindMatrix);
      if (this.#scale === 0) {
        changed = write(palette, i, elements, 1) || changed;
      } else {
        changed = write(palette, 2 * i + 1, elements, this.#scale) || changed;
        write(palette, 2 * i + 2, elements, -this.#scale);
      }
    }
    return changed;
  }

  dispose(): void {
    for (const array of Object.values(this.desc)) (array as SharedArray).dispose();
  }
}

function write(palette: Float64Array, joint: number, elements: number[], scale: number): boolean {
  let changed = false;
  for (let i = 0, at = 16 * joint; i < 15; ++i, ++at) {
    const value = elements[i] * scale;
    if ((i & 3) === 3 || palette[at] === value) continue;
    palette[at] = value;
    changed = true;
  }
  return changed;
}

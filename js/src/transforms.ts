import { putNumbers } from './buffers.js';
import { buffer, scratch, type Pointer } from './runtime.js';
import type { Mat4Like, Numbers } from './types.js';
import { putMat4 } from './values.js';

/** Packed matrices as doubles, each followed by `parent` if there is one. */
export function putTransforms(transforms: Numbers, parent: Mat4Like | undefined): Pointer<'mat4'> {
  let at: Pointer<'mat4'>;
  if (transforms instanceof Float32Array) {
    at = scratch(8 * transforms.length);
    new Float64Array(buffer, at, transforms.length).set(transforms);
  } else {
    at = putNumbers(transforms, 'transforms', Float64Array);
  }
  if (parent != null) {
    const parentAt = putMat4(parent, 'the parent transform');
    transformColumns(new Float64Array(buffer, at, transforms.length), new Float64Array(buffer, parentAt, 16));
  }
  return at;
}

function transformColumns(columns: Float64Array, by: Float64Array): void {
  if (by.every((element, i) => element === (i % 5 === 0 ? 1 : 0))) return;
  const [xx, xy, xz, xw, yx, yy, yz, yw, zx, zy, zz, zw, wx, wy, wz, ww] = by;
  for (let i = 0; i < columns.length; i += 4) {
    const x = columns[i];
    const y = columns[i + 1];
    const z = columns[i + 2];
    const w = columns[i + 3];
    columns[i] = xx * x + yx * y + zx * z + wx * w;
    columns[i + 1] = xy * x + yy * y + zy * z + wy * w;
    columns[i + 2] = xz * x + yz * y + zz * z + wz * w;
    columns[i + 3] = xw * x + yw * y + zw * z + ww * w;
  }
}

// Vertex attributes of any layout and type, read as a shader reads them.
import type { BufferAttribute, InterleavedBufferAttribute, Vector3 } from 'three';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

const isInterleaved = (attribute: Attribute): attribute is InterleavedBufferAttribute =>
  (attribute as Partial<InterleavedBufferAttribute>).isInterleavedBufferAttribute === true;

export function versionOf(attribute: Attribute | null | undefined): number {
  if (!attribute) return 0;
  return isInterleaved(attribute) ? attribute.data.version : attribute.version;
}

/** False for a `GLBufferAttribute`, and for an array that was dropped after its upload. */
export const isReadable = (attribute: Attribute | null | undefined): attribute is Attribute => attribute?.array != null;

export function readVector(attribute: Attribute, index: number, to: Vector3): Vector3 {
  return to.set(attribute.getX(index), attribute.getY(index), attribute.itemSize > 2 ? attribute.getZ(index) : 0);
}

/** Null unless its numbers can be read straight from the array. */
export function plainFloats(attribute: Attribute): Float32Array | null {
  return attribute.array instanceof Float32Array && !isInterleaved(attribute) ? attribute.array : null;
}

/** Packed, with zeros for components that the attribute lacks. */
export function toFloats(attribute: Attribute, components: 3 | 4): Float32Array {
  const { count, itemSize } = attribute;
  const floats = new Float32Array(count * components);
  for (let i = 0, at = 0; i < count; ++i, at += components) {
    floats[at] = attribute.getX(i);
    if (itemSize > 1) floats[at + 1] = attribute.getY(i);
    if (itemSize > 2) floats[at + 2] = attribute.getZ(i);
    if (itemSize > 3 && components > 3) floats[at + 3] = attribute.getW(i);
  }
  return floats;
}

/** Three floats for each vertex: the attribute's own array, if that holds them. */
export function toPositions(attribute: Attribute): { data: Float32Array; stride: number; offset: number } {
  const { array, itemSize } = attribute;
  if (!(array instanceof Float32Array) || itemSize < 3) return { data: toFloats(attribute, 3), stride: 3, offset: 0 };
  if (isInterleaved(attribute)) return { data: array, stride: attribute.data.stride, offset: attribute.offset };
  return { data: array, stride: itemSize, offset: 0 };
}

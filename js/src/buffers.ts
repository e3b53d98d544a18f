// Users' arrays, copied into the module's memory.
import { mismatch, PickrayError } from './errors.js';
import * as abi from './generated/abi.js';
import { Resource } from './resource.js';
import { allocate, buffer, c, call, scratch, type Pointer } from './runtime.js';
import type { Numbers } from './types.js';
import { lengthOf, membersOf, put, toDouble, toUint32 } from './values.js';

type Scalar = (typeof abi.scalar.names)[number];
type PlainType = Float32ArrayConstructor | Float64ArrayConstructor | Uint32ArrayConstructor;
type TypedArray = ArrayBufferView & Numbers & { BYTES_PER_ELEMENT: number; [Symbol.toStringTag]: string };

// By name, since an array may come from another frame, with constructors of its own.
const scalars: Partial<Record<string, Scalar>> = {
  Float16Array: 'float16',
  Float32Array: 'float32',
  Float64Array: 'float64',
  Int8Array: 'int8',
  Int16Array: 'int16',
  Int32Array: 'int32',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8',
  Uint16Array: 'uint16',
  Uint32Array: 'uint32',
};

/** What a plain array becomes, where that is not floats. */
const plainTypes: Partial<Record<string, PlainType>> = {
  attribute: Float64Array,
  extraJoints: Uint32Array,
  faces: Uint32Array,
  indices: Uint32Array,
  joints: Uint32Array,
  palette: Float64Array,
};

function converted(values: unknown, name: string, type: PlainType): TypedArray {
  if (values instanceof type) return values;
  const array = new type(lengthOf(values, name));
  for (let i = 0; i < array.length; ++i) {
    const value = (values as ArrayLike<unknown>)[i];
    if (typeof value !== 'number' || (type === Uint32Array && value >>> 0 !== value))
      (type === Uint32Array ? toUint32 : toDouble)(value, `${name}[${i}]`);
    array[i] = value as number;
  }
  return array;
}

function copyTo(address: number, array: TypedArray): void {
  if (array.length > 0)
    new Uint8Array(buffer, address).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
}

/** A copy of an array in the module. One that outlives a call is freed by the last of its users. */
class Copy {
  readonly scalar: Scalar;
  readonly length: number;
  readonly scalarSize: number;
  readonly address: number;
  #users = 0;

  constructor(values: unknown, name: string, makeRoom: (size: number) => number) {
    const array = (
      ArrayBuffer.isView(values) ? values : converted(values, name, plainTypes[name] ?? Float32Array)
    ) as TypedArray;
    const scalar = scalars[array[Symbol.toStringTag]];
    if (!scalar) throw new PickrayError('invalid_argument', `${name} cannot be a ${array[Symbol.toStringTag]}`);
    this.scalar = scalar;
    this.length = array.length;
    this.scalarSize = array.BYTES_PER_ELEMENT;
    this.address = makeRoom(array.byteLength);
    copyTo(this.address, array);
  }

  /** Gives the function that ends the use. */
  use(): () => void {
    ++this.#users;
    return () => {
      if (--this.#users === 0) c.free(this.address);
    };
  }
}

/** One copy of a typed array, for any number of meshes, such as the draw ranges of one vertex buffer. */
export class SharedArray extends Resource {
  /** @internal */
  readonly copy: Copy;

  constructor(array: ArrayBufferView & Numbers) {
    if (!ArrayBuffer.isView(array)) throw mismatch('array', 'a typed array', array);
    const copy = call(() => new Copy(array, 'array', allocate));
    super(copy.use());
    this.copy = copy;
  }

  get length(): number {
    return this.copy.length;
  }
}

/** The copies that the mesh being described will borrow, by what they are copies of. */
let borrowed: { copies: Map<unknown, Copy>; releases: (() => void)[] } | undefined;

/** The attributes that `describe` writes last until `releases` are called. Any others last for one call. */
export function borrowing<T>(releases: (() => void)[], describe: () => T): T {
  const outer = borrowed;
  borrowed = { copies: new Map(), releases };
  try {
    return describe();
  } finally {
    borrowed = outer;
  }
}

function copyOf(data: unknown, name: string): Copy {
  if (data instanceof SharedArray) data.checkLive(`the array of ${name}`);
  if (!borrowed) return data instanceof SharedArray ? data.copy : new Copy(data, name, scratch);
  let copy = borrowed.copies.get(data);
  if (!copy) {
    copy = data instanceof SharedArray ? data.copy : new Copy(data, name, allocate);
    borrowed.releases.push(copy.use());
    // A plain array's type depends on its use.
    if (!Array.isArray(data)) borrowed.copies.set(data, copy);
  }
  return copy;
}

/** Writes a `pickray_strided`. The module cannot tell where an array ends, so that is checked here. */
export function setAttribute(at: number, value: unknown, name: string): void {
  const given = membersOf(value, name);
  const part = 'length' in given ? { data: given, components: 1 } : given;
  if (!('data' in part)) throw mismatch(name, 'an array, or {data, components}', value);
  const components = toUint32(part.components, `${name}.components`);
  const stride = toUint32(part.stride ?? components, `${name}.stride`);
  const offset = toUint32(part.offset ?? 0, `${name}.offset`);
  if (components === 0) throw mismatch(`${name}.components`, 'at least 1', components);
  if (stride < components) throw mismatch(`${name}.stride`, `at least its ${components} components`, stride);

  const { address, length, scalar, scalarSize } = copyOf(part.data, name);
  const room = Math.max(0, Math.floor((length - offset - components) / stride) + 1);
  const count = toUint32(part.count ?? room, `${name}.count`);
  if (count > room || offset > length) {
    const wanted = `${count} elements from offset ${offset}`;
    throw new PickrayError('out_of_range', `${name} has ${length} numbers, which is too few for ${wanted}`);
  }
  if (part.count == null && stride === components && (length - offset) % stride !== 0)
    throw new PickrayError('invalid_argument', `${name} ends in the middle of an element of ${components} numbers`);
  if (part.half && scalarSize !== 2) throw mismatch(`${name}.data`, 'a Uint16Array to hold halves', part.data);

  const data = address + offset * scalarSize;
  abi.setStrided(
    at,
    { data, count, stride: stride * scalarSize, scalar: part.half ? 'float16' : scalar, components },
    name,
  );
}

export const putAttribute = (value: unknown, name: string) =>
  put<'strided'>(value, name, abi.sizeOfStrided, setAttribute);

export function putNumbers<Type extends string>(values: unknown, name: string, type: PlainType): Pointer<Type> {
  const array = converted(values, name, type);
  const address = scratch<Type>(array.byteLength);
  copyTo(address, array);
  return address;
}

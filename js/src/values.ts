// Numbers, vectors and arrays in the module's memory. `get` reads at an address, `set` checks and writes at one, and
// `put` writes to scratch memory and gives the address. `name` is what an error calls the value.
import { mismatch } from './errors.js';
import { buffer, scratch, view, type Pointer } from './runtime.js';
import type { Layers, ObjectId, Vec2, Vec3 } from './types.js';

export { getText } from './runtime.js';

type Setter = (at: number, value: unknown, name: string) => void;

/** Refuses a type that has a member which the C struct lacks. */
export type Only<T, Keys> = T & Record<Exclude<keyof T, Keys>, never>;

export function membersOf(value: unknown, name: string): Record<string, unknown> {
  if (typeof value !== 'object' || value === null) throw mismatch(name, 'an object', value);
  return value as Record<string, unknown>;
}

/** How many groups of `group` elements an array has. */
export function lengthOf(value: unknown, name: string, group = 1): number {
  const length = typeof value === 'object' ? (value as Partial<ArrayLike<unknown>> | null)?.length : undefined;
  if (typeof length !== 'number') throw mismatch(name, 'an array', value);
  if (length % group !== 0) throw mismatch(name, `an array of a multiple of ${group} numbers`, value);
  return length / group;
}

export function toDouble(value: unknown, name: string): number {
  if (typeof value !== 'number') throw mismatch(name, 'a number', value);
  return value;
}

export function toUint32(value: unknown, name: string): number {
  if (typeof value !== 'number' || value >>> 0 !== value)
    throw mismatch(name, 'a whole number from 0 to 2^32 - 1', value);
  return value;
}

export function toBool(value: unknown, name: string): number {
  if (typeof value !== 'boolean') throw mismatch(name, 'true or false', value);
  return value ? 1 : 0;
}

export function toWhole(value: unknown, name: string): bigint {
  if (!Number.isSafeInteger(value)) throw mismatch(name, 'a whole number', value);
  return BigInt(value as number);
}

export function toLayers(value: unknown, name: string): bigint {
  if (typeof value === 'number' && (value >>> 0 === value || (value | 0) === value)) return BigInt(value >>> 0);
  if (typeof value === 'bigint' && (BigInt.asUintN(64, value) === value || BigInt.asIntN(64, value) === value))
    return value;
  throw mismatch(name, 'a mask of 32 bits, or a bigint of 64', value);
}

// An id has 64 bits, and a bigint is slow and awkward. So its bits, moved up to where every double is a whole number,
// are read as a double. That keeps ids apart and in order.
const idBias = 0x43300000;
const idBytes = new ArrayBuffer(8);
const idWords = new Uint32Array(idBytes);
const idNumber = new Float64Array(idBytes);
const idBits = new BigUint64Array(idBytes);

function loadId(id: unknown, name: string): void {
  if (typeof id !== 'number') throw mismatch(name, "an object's id", id);
  idNumber[0] = id;
  idWords[1] -= idBias;
}

export function toId(id: unknown, name = 'id'): bigint {
  loadId(id, name);
  return idBits[0];
}

export function fromId(bits: bigint): ObjectId {
  idBits[0] = bits;
  idWords[1] += idBias;
  return idNumber[0];
}

/** Zero for none. */
export function getId(at: number): ObjectId {
  const low = getUint32(at);
  const high = getUint32(at + 4);
  idWords[0] = low;
  idWords[1] = high + idBias;
  return low === 0 && high === 0 ? 0 : idNumber[0];
}

export const setId: Setter = (at, id, name) => {
  loadId(id, name);
  view.setUint32(at, idWords[0], true);
  view.setUint32(at + 4, idWords[1], true);
};

export const getDouble = (at: number): number => view.getFloat64(at, true);
export const getFloat = (at: number): number => view.getFloat32(at, true);
export const getInt32 = (at: number): number => view.getInt32(at, true);
export const getUint32 = (at: number): number => view.getUint32(at, true);
export const getBool = (at: number): boolean => getInt32(at) !== 0;
export const getWhole = (at: number): number => getInt32(at + 4) * 2 ** 32 + getUint32(at);
export const getLayers = (at: number): Layers => (getInt32(at + 4) === 0 ? getUint32(at) : view.getBigUint64(at, true));
export const getVec2 = (at: number): Vec2 => ({ x: getDouble(at), y: getDouble(at + 8) });
export const getVec3 = (at: number): Vec3 => ({ x: getDouble(at), y: getDouble(at + 8), z: getDouble(at + 16) });
export const getMat4 = (at: number): number[] => getEach(at, 16, 8, getDouble);
export const getUint32Array = (at: number, count: number): Uint32Array => new Uint32Array(buffer, at, count).slice();

export function getEach<T>(at: number, count: number, size: number, get: (at: number) => T): T[] {
  const values = new Array<T>(count);
  for (let i = 0; i < count; ++i) values[i] = get(at + i * size);
  return values;
}

export const setDouble: Setter = (at, value, name) => view.setFloat64(at, toDouble(value, name), true);
export const setUint32: Setter = (at, value, name) => view.setUint32(at, toUint32(value, name), true);
export const setBool: Setter = (at, value, name) => view.setInt32(at, toBool(value, name), true);
export const setWhole: Setter = (at, value, name) => view.setBigInt64(at, toWhole(value, name), true);
export const setLayers: Setter = (at, value, name) => view.setBigUint64(at, toLayers(value, name), true);

export const setInt32: Setter = (at, value, name) => {
  if (typeof value !== 'number' || (value | 0) !== value) throw mismatch(name, 'a whole number of 32 bits', value);
  view.setInt32(at, value, true);
};

type Coordinates = Partial<Record<'x' | 'y' | 'z' | 'length' | 0 | 1 | 2, unknown>> | null | undefined;

export const setVec2: Setter = (at, value, name) => {
  const from = value as Coordinates;
  const isArray = from?.length === 2;
  const x = isArray ? from[0] : from?.x;
  const y = isArray ? from[1] : from?.y;
  if (typeof x !== 'number' || typeof y !== 'number') throw mismatch(name, '{x, y} or two numbers', value);
  view.setFloat64(at, x, true);
  view.setFloat64(at + 8, y, true);
};

export const setVec3: Setter = (at, value, name) => {
  const from = value as Coordinates;
  const isArray = from?.length === 3;
  const x = isArray ? from[0] : from?.x;
  const y = isArray ? from[1] : from?.y;
  const z = isArray ? from[2] : from?.z;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number')
    throw mismatch(name, '{x, y, z} or three numbers', value);
  view.setFloat64(at, x, true);
  view.setFloat64(at + 8, y, true);
  view.setFloat64(at + 16, z, true);
};

export const setMat4: Setter = (at, value, name) => {
  const from = value as ArrayLike<unknown> | null | undefined;
  if (from?.length !== 16) throw mismatch(name, 'an array of 16 numbers', value);
  for (let i = 0; i < 16; ++i) {
    const element = from[i];
    if (typeof element !== 'number') throw mismatch(`${name}[${i}]`, 'a number', element);
    view.setFloat64(at + 8 * i, element, true);
  }
};

export function setEach(at: number, values: unknown, name: string, count: number, size: number, set: Setter): void {
  if (lengthOf(values, name) !== count) throw mismatch(name, `an array of ${count}`, values);
  for (let i = 0; i < count; ++i) set(at + i * size, (values as ArrayLike<unknown>)[i], name);
}

export function put<Type extends string>(value: unknown, name: string, size: number, set: Setter): Pointer<Type> {
  const at = scratch<Type>(size);
  set(at, value, name);
  return at;
}

export function putOptional<Type extends string>(value: unknown, name: string, size: number, set: Setter) {
  return value == null ? 0 : put<Type>(value, name, size, set);
}

export function putEach<Type extends string>(values: unknown, name: string, size: number, set: Setter): Pointer<Type> {
  const count = lengthOf(values, name);
  const at = scratch<Type>(count * size);
  setEach(at, values, name, count, size, set);
  return at;
}

export const putVec2 = (value: unknown, name = 'cursor') => put<'vec2'>(value, name, 16, setVec2);
export const putVec3 = (value: unknown, name: string) => put<'vec3'>(value, name, 24, setVec3);
export const putMat4 = (value: unknown, name: string) => put<'mat4'>(value, name, 128, setMat4);
export const putIds = (ids: unknown, name: string) => putEach<'object_id'>(ids, name, 8, setId);
export const newVec2 = () => scratch<'vec2'>(16);
export const newMat4 = () => scratch<'mat4'>(128);

export function clear(at: number, size: number): void {
  for (let i = 0; i < size; i += 4) view.setUint32(at + i, 0, true);
}

/** Sets the `size` that a struct begins with. */
export function sized<At extends number>(at: At, size: number): At {
  view.setUint32(at, size, true);
  return at;
}

// The one instance of the WebAssembly module: its memory, and what holds for every call into it.
import { PickrayError, type ErrorCode } from './errors.js';
import type { Functions } from './generated/abi.js';

/** The address of a C type, named without `pickray_`. */
export type Pointer<Type extends string> = number & { readonly pointsTo: Type };

interface Exports extends Functions {
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  callback(index: number): number;
  add_many(
    scene: bigint,
    mesh: bigint,
    desc: Pointer<'object_desc'> | 0,
    transforms: Pointer<'mat4'>,
    count: number,
    ids: Pointer<'object_id'>,
  ): number;
}

const pageSize = 1 << 16;
/** As native/module.cmake links it. */
const initialMemory = 64 * pageSize;
export const minimumMemory = 2 * initialMemory;
/** With one page less than 4 GiB, every end address fits 32 bits too. */
export const maximumMemory = 2 ** 32 - pageSize;
const scratchSize = 1 << 18;
/** The module's stack holds this many queries inside one another's callbacks. */
const maximumDepth = 16;

export let c: Exports;
/** Growth replaces these two, so they are never kept across anything that may allocate. */
export let view: DataView;
export let buffer: ArrayBuffer;
/** Counts the instances. What an earlier one made is gone. */
export let epoch = 0;
export let running = false;

let memory: WebAssembly.Memory;
let memoryLimit = 0;
let failure: PickrayError | undefined;
let scratchTop = 0;
let scratchEnd = 0;
let depth = 0;
const cleanups: (() => void)[] = [];
/** What a callback threw, until the module has returned. */
let pending: { error: unknown } | undefined;
let rethrown: unknown;

export function getText(at: number): string {
  const bytes = new Uint8Array(buffer, at >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

function refreshViews(): void {
  buffer = memory.buffer;
  view = new DataView(buffer);
}

/** Pages cost nothing until they are touched, so it asks for more than it needs, and less if that is refused. */
function reserve(bytes: number): boolean {
  if (bytes <= buffer.byteLength) return true;
  if (bytes > memoryLimit) return false;
  const ample = Math.min(Math.max(2 * bytes, 2 ** 26), bytes + 2 ** 28, memoryLimit);
  for (const wanted of [ample, bytes]) {
    try {
      memory.grow(Math.ceil((wanted - buffer.byteLength) / pageSize));
    } catch {
      continue;
    }
    refreshViews();
    return true;
  }
  return false;
}

/** The module cannot unwind, so once a call is cut short, nothing in it can be trusted. */
function stop(code: ErrorCode, reason: string, cause?: unknown): PickrayError {
  running = false;
  const message = `${reason}, and pickray has stopped. Call init() again and make its objects anew`;
  return (failure ??= new PickrayError(code, message, { cause }));
}

const memoryState = () => `${buffer.byteLength >>> 20} MiB are held, of at most ${Math.round(memoryLimit / 2 ** 20)}`;

function fail(cause: number): never {
  const text = getText(cause);
  if (/bad_alloc|bad_array_new_length|length_error/.test(text))
    throw stop('out_of_memory', `there is not enough memory (${memoryState()})`);
  throw stop('internal', `the module aborted (${text})`);
}

function format(first: number, last: number, value: number, digits: number): number {
  const room = new Uint8Array(buffer, first >>> 0, last - first);
  return first + new TextEncoder().encodeInto(String(Number(value.toPrecision(digits))), room).written;
}

export async function start(module: WebAssembly.Module, limit: number, callbacks: object): Promise<void> {
  memoryLimit = limit - (limit % pageSize);
  memory = new WebAssembly.Memory({ initial: initialMemory / pageSize });
  refreshViews();
  const host = { ...callbacks, fail, format, reserve, now: () => performance.now() };
  c = (await WebAssembly.instantiate(module, { env: { memory }, host, Math: Math as never }))
    .exports as unknown as Exports;
  c._initialize();
  scratchTop = allocate(scratchSize);
  scratchEnd = scratchTop + scratchSize;
  failure = pending = undefined;
  ++epoch;
  running = true;
}

/** Memory for `c.free`. A failure here harms nothing. */
export function allocate(size: number): number {
  const address = size < memoryLimit ? c.malloc(size || 1) >>> 0 : 0;
  if (address === 0)
    throw new PickrayError('out_of_memory', `there is not enough memory for ${size} bytes (${memoryState()})`);
  return address;
}

/** Runs `cleanup` when the current call ends. */
export function defer(cleanup: () => void): void {
  cleanups.push(cleanup);
}

function spill(size: number): number {
  const address = allocate(size);
  defer(() => c.free(address));
  return address;
}

/** Memory until the current call ends. The default is room for any one number. */
export function scratch<Type extends string>(size = 8): Pointer<Type> {
  if (size > scratchEnd - scratchTop) return spill(size) as Pointer<Type>;
  const address = scratchTop;
  scratchTop += (size + 7) & ~7;
  return address as Pointer<Type>;
}

function isTrap(error: unknown): error is Error {
  if (error === rethrown || !(error instanceof Error) || error instanceof PickrayError) return false;
  return error instanceof WebAssembly.RuntimeError || /call stack|too much recursion/.test(error.message);
}

function refusal(): PickrayError {
  if (running) return new PickrayError('limit_exceeded', `callbacks may nest only ${maximumDepth} calls deep`);
  return failure ?? new PickrayError('not_loaded', 'pickray is not loaded yet: await init() first');
}

/** Every use of the module is inside one of these. */
export function call<T>(body: () => T): T {
  if (!running || depth === maximumDepth) throw refusal();
  const top = scratchTop;
  const outerCleanups = cleanups.length;
  ++depth;
  try {
    return body();
  } catch (error) {
    throw isTrap(error) ? stop('internal', `the module was cut short (${error.message})`, error) : error;
  } finally {
    --depth;
    scratchTop = top;
    while (cleanups.length > outerCleanups) {
      const cleanup = cleanups.pop();
      if (running) cleanup?.();
    }
  }
}

/** Runs a user's callback. If it throws, it and those after it give `fallback`, so that the module returns normally. */
export function guard(fallback: number, callback: () => number): number {
  let answer = fallback;
  try {
    if (!pending) answer = callback();
  } catch (error) {
    pending = { error };
  }
  if (failure) throw failure;
  return answer;
}

export function rethrowPending(): void {
  if (!pending) return;
  rethrown = pending.error;
  pending = undefined;
  throw rethrown;
}

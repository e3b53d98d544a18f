import { PickrayError, type ErrorCode } from './errors.js';
import * as abi from './generated/abi.js';
import { c, defer, getText, rethrowPending, scratch, view, type Pointer } from './runtime.js';
import { getBool, getUint32 } from './values.js';

function codeOf(status: number): ErrorCode {
  const name = abi.status.names[status];
  if (name === 'unknown_handle') return 'invalid_argument'; // A disposed one never gets as far as the module.
  return name === 'ok' || name === 'callback_threw' ? 'internal' : name;
}

/** Throws what a callback threw during a C call, or else that call's own failure. */
export function check(status: number): void {
  rethrowPending();
  if (status !== 0) throw new PickrayError(codeOf(status), getText(c.pickray_error_message()));
}

// Each of these makes room for one kind of answer, has `ask` fill it, and reads it.

export function askBool(ask: (to: Pointer<'bool'>) => number): boolean {
  const to = scratch<'bool'>();
  check(ask(to));
  return getBool(to);
}

export function askSize(ask: (to: Pointer<'size_t'>) => number): number {
  const to = scratch<'size_t'>();
  check(ask(to));
  return getUint32(to);
}

export function askDouble(ask: (to: Pointer<'double'>) => number): number {
  const to = scratch<'double'>();
  check(ask(to));
  return view.getFloat64(to, true);
}

export function askHandle<Type extends string>(ask: (to: Pointer<Type>) => number): bigint {
  const to = scratch<Type>();
  check(ask(to));
  return view.getBigUint64(to, true);
}

/** Reads a handle, which is destroyed when the current call ends. */
export function temporary(at: number): bigint {
  const handle = view.getBigUint64(at, true);
  defer(() => c.pickray_destroy(handle));
  return handle;
}

export function askTemporary<Type extends string>(ask: (to: Pointer<Type>) => number): bigint {
  const to = scratch<Type>();
  const status = ask(to);
  const handle = status === 0 ? temporary(to) : 0n; // There is one even if a callback threw.
  check(status);
  return handle;
}

export function readList<T>(list: bigint, read: (list: bigint, index: number) => T): T[] {
  const size = askSize((to) => c.pickray_list_size(list, to));
  const items: T[] = [];
  for (let index = 0; index < size; ++index) items.push(read(list, index));
  return items;
}

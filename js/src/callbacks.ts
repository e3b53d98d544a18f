// The functions that the module calls, and the users' callbacks that they stand for.
import { mismatch } from './errors.js';
import * as abi from './generated/abi.js';
import { c, defer, guard, type Pointer } from './runtime.js';
import type { Cutout, Filter } from './types.js';
import { fromId, getVec2, getVec3, toDouble } from './values.js';

/** As native/runtime.cpp numbers them. */
const callbackNames = ['acceptObject', 'acceptHit', 'shouldCancel', 'callback', 'release'];

/** That of the innermost query with callbacks, which is the one that calls them. */
let activeFilter: Filter = {};

/** What the module's `context` numbers stand for. */
const contexts = new Map<number, unknown>();
let lastContext = 0;

export function addContext(value: Cutout['callback'] | (() => void)): number {
  do lastContext = (lastContext % 0x7fffffff) + 1;
  while (contexts.has(lastContext));
  contexts.set(lastContext, value);
  return lastContext;
}

export const removeContext = (context: number): void => void contexts.delete(context);
export const clearContexts = (): void => contexts.clear();

/** The C function pointer for a struct's member. */
export function callbackFor(value: unknown, name: string): number {
  if (typeof value !== 'function') throw mismatch(name, 'a function', value);
  return c.callback(callbackNames.indexOf(name));
}

export function putFilter(filter: Filter | undefined): Pointer<'filter'> | 0 {
  if (filter?.acceptObject ?? filter?.acceptHit ?? filter?.shouldCancel) {
    const outer = activeFilter;
    defer(() => (activeFilter = outer));
    activeFilter = filter;
  }
  return abi.putFilter(filter, 'filter');
}

export const callbacks = {
  acceptObject: (_: number, object: bigint, userData: bigint) =>
    guard(0, () => (activeFilter.acceptObject?.(fromId(object), Number(userData)) ? 1 : 0)),
  acceptHit: (_: number, hit: number) => guard(0, () => (activeFilter.acceptHit?.(abi.getHit(hit >>> 0)) ? 1 : 0)),
  shouldCancel: () => guard(1, () => (activeFilter.shouldCancel?.() ? 1 : 0)),
  alpha: (context: number, primitive: number, barycentric: number, texcoord: number) =>
    guard(1, () => {
      const callback = contexts.get(context) as Required<Cutout>['callback'];
      const alpha = callback({
        primitive: primitive >>> 0,
        barycentric: getVec3(barycentric >>> 0),
        texcoord: getVec2(texcoord >>> 0),
      });
      return toDouble(alpha, "what a cut-out's callback gives");
    }),
  release: (context: number) => (contexts.get(context) as () => void)(),
};

// Hits, lists and progress, as calls give them.
import * as abi from './generated/abi.js';
import { c, type Pointer } from './runtime.js';
import { askDouble, askTemporary, check, readList } from './status.js';
import type { Hit, Progress, Selected } from './types.js';

export function getOptionalHit(at: Pointer<'hit'>): Hit | null {
  const hit = abi.getHit(at);
  return hit.object === 0 ? null : hit;
}

export function askHit(ask: (to: Pointer<'hit'>) => number): Hit | null {
  const to = abi.newHit();
  check(ask(to));
  return getOptionalHit(to);
}

export function askHits(ask: (to: Pointer<'list'>) => number): Hit[] {
  const hit = abi.newHit();
  return readList(askTemporary(ask), (list, index) => {
    check(c.pickray_list_hit(list, index, hit));
    return abi.getHit(hit);
  });
}

export function askProgress(ask: (to: Pointer<'double'>) => number): Progress {
  const fraction = askDouble(ask);
  return { fraction, done: fraction === 1 };
}

export const askSelected = (ask: (to: Pointer<'list'>) => number): Selected[] => readSelected(askTemporary(ask));

export function readSelected(items: bigint): Selected[] {
  const selected = abi.newSelected();
  return readList(items, (list, index) => {
    check(c.pickray_list_selected(list, index, selected));
    return abi.getSelected(selected);
  });
}

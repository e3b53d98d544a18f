// The core selects each group apart. This makes one entry of an object's or instance's.
import type * as core from '../index.js';
import { instanceOf, type Context } from './context.js';
import type { Follower } from './follower.js';
import type { Selected, SelectOptions } from './types.js';

function union(lists: Uint32Array[]): Uint32Array {
  const all = new Uint32Array(lists.reduce((length, list) => length + list.length, 0));
  lists.reduce((at, list) => (all.set(list, at), at + list.length), 0);
  return all.sort().filter((value, i) => i === 0 || value !== all[i - 1]);
}

function unionOfPairs(lists: Uint32Array[]): Uint32Array {
  if (lists.length === 1) return lists[0];
  const pairs: [number, number][] = [];
  for (const list of lists) for (let i = 0; i < list.length; i += 2) pairs.push([list[i], list[i + 1]]);
  const compare = (a: number[], b: number[]) => a[0] - b[0] || a[1] - b[1];
  return new Uint32Array(pairs.sort(compare).filter((pair, i) => i === 0 || compare(pair, pairs[i - 1]) !== 0).flat());
}

export const listsElements = ({ primitives, vertices, edges }: SelectOptions) =>
  Boolean(primitives || vertices || edges);

/** The entries of each instance of each object. */
export function byInstance(context: Context, selected: core.Selected[]): Map<Follower, Map<number, core.Selected[]>> {
  const owners = new Map<Follower, Map<number, core.Selected[]>>();
  for (const entry of selected) {
    const { owner } = context.drawOf(entry.userData);
    const instances = owners.get(owner) ?? new Map<number, core.Selected[]>();
    const instance = instanceOf(entry.userData);
    owners.set(owner, instances.set(instance, [...(instances.get(instance) ?? []), entry]));
  }
  return owners;
}

/** By object id and then instance. `isWhole` says whether an instance with several groups counts. */
export function toSelections(
  context: Context, selected: core.Selected[], isWhole: (owner: Follower, instance: number) => boolean,
): Selected[] {
  const numbersOf = ({ userData, primitives }: core.Selected) => {
    const numbering = context.drawOf(userData).shape.primitives;
    return primitives.map((primitive) => numbering.numberOf(primitive));
  };
  const selections: Selected[] = [];
  for (const [owner, instances] of [...byInstance(context, selected)].sort(([a], [b]) => a.object.id - b.object.id)) {
    for (const [instance, entries] of [...instances].sort(([a], [b]) => a - b)) {
      if (!isWhole(owner, instance)) continue;
      const isPlain = entries.length === 1;
      const { primitives, vertices } = entries[0];
      selections.push({
        ...owner.targetOf(instance),
        primitives: isPlain && primitives.length === 0 ? primitives : union(entries.map(numbersOf)),
        vertices: isPlain ? vertices : union(entries.map((entry) => entry.vertices)),
        edges: unionOfPairs(entries.map((entry) => entry.edges)),
      });
    }
  }
  return selections;
}

import { mismatch } from './errors.js';
import { view } from './runtime.js';

/** Turns a C enumeration's numbers into names, and back. */
export function enumeration<Name extends string>(values: Record<Name, number>) {
  const numbers = new Map<unknown, number>(Object.entries(values));
  const names: Name[] = [];
  for (const [name, number] of numbers) names[number] = name as Name;

  const numberOf = (value: unknown, name: string): number => {
    const number = numbers.get(value);
    if (number === undefined) throw mismatch(name, `one of ${Object.keys(values).join(', ')}`, value);
    return number;
  };
  return {
    names,
    number: numberOf as (value: Name, name: string) => number,
    get: (at: number): Name => names[view.getInt32(at, true)],
    set: (at: number, value: unknown, name: string): void => view.setInt32(at, numberOf(value, name), true),
  };
}

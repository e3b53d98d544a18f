export type ErrorCode =
  | 'invalid_argument'
  | 'not_finite'
  | 'out_of_range'
  | 'unknown_object' // The scene never gave out the id, or its object was removed.
  | 'unsupported'
  | 'limit_exceeded'
  | 'out_of_memory'
  | 'cancelled'
  | 'in_use' // A callback tried to change what its query is reading.
  | 'disposed'
  | 'not_loaded' // `init()` has not finished.
  | 'internal'; // A fault of pickray's own.

/** Why a call was refused. The message names the argument; its wording may change. */
export class PickrayError extends Error {
  override readonly name = 'PickrayError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  return 'length' in value ? `an array of ${String(value.length)}` : 'an object';
}

export function mismatch(name: string, wanted: string, found: unknown): PickrayError {
  return new PickrayError('invalid_argument', `${name} must be ${wanted}, but is ${describe(found)}`);
}

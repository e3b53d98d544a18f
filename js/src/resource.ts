import { mismatch, PickrayError } from './errors.js';
import { c, call, epoch, running, view } from './runtime.js';
import { check } from './status.js';

/** What a resource holds in the module. It must not lead back to the resource, or that would never be collected. */
interface Holding {
  readonly epoch: number;
  readonly free: () => void;
}

function release(holding: Holding): void {
  if (running && holding.epoch === epoch) call(holding.free);
}

const forgotten = new FinalizationRegistry(release);

/** Holds memory in the module until it is disposed, or failing that until some time after it is collected. */
export abstract class Resource {
  #holding: Holding | undefined;

  /** @internal */
  protected constructor(free: () => void) {
    this.#holding = { epoch, free };
    forgotten.register(this, this.#holding, this);
  }

  /** Any later use throws. What still needs it, as a scene does its meshes, keeps it. */
  dispose(): void {
    if (!this.#holding) return;
    release(this.#holding);
    this.#holding = undefined;
    forgotten.unregister(this);
  }

  get disposed(): boolean {
    return this.#holding?.epoch !== epoch;
  }

  /** @internal */
  checkLive(name: string): void {
    if (!this.disposed) return;
    throw new PickrayError('disposed', `${name} ${this.#holding ? 'was lost when pickray stopped' : 'was disposed'}`);
  }
}

const destroyer = (handle: bigint) => () => check(c.pickray_destroy(handle));

/** A resource that the C interface names by a handle. */
export abstract class Handled extends Resource {
  readonly #handle: bigint;
  readonly #name: string;

  /** @internal */
  protected constructor(name: string, handle: bigint) {
    super(destroyer(handle));
    this.#handle = handle;
    this.#name = name;
  }

  /** @internal */
  get handle(): bigint {
    this.checkLive(this.#name);
    return this.#handle;
  }
}

/** The module checks that it is of the right kind. */
export function handleOf(value: unknown, name: string): bigint {
  if (!(value instanceof Handled)) throw mismatch(name, "one of pickray's objects", value);
  return value.handle;
}

export function setHandle(at: number, value: unknown, name: string): void {
  view.setBigUint64(at, handleOf(value, name), true);
}

import { binary, starts } from './binary.js';
import { callbacks, clearContexts } from './callbacks.js';
import { mismatch, PickrayError } from './errors.js';
import { c, call, getText, maximumMemory, minimumMemory, running, start } from './runtime.js';
import { joinStreams } from './streams.js';

export interface InitOptions {
  /** The most bytes that pickray may hold: at least 8 MiB. The default is all that WebAssembly can have, 4 GiB. */
  memoryLimit?: number;
}

let compiled: WebAssembly.Module | undefined;
let loading: Promise<void> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(binary);
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) zipped[i] = text.charCodeAt(i);
  try {
    const bytes = new Blob([zipped]).stream().pipeThrough(new DecompressionStream('gzip'));
    const streams = new Uint8Array(await new Response(bytes).arrayBuffer());
    return await WebAssembly.compile(joinStreams(streams, starts));
  } catch (cause) {
    const needs = "WebAssembly with SIMD, and 'wasm-unsafe-eval' in any content security policy";
    throw new PickrayError('unsupported', `pickray could not be loaded (${String(cause)}). It needs ${needs}`, {
      cause,
    });
  }
}

async function load({ memoryLimit = maximumMemory }: InitOptions): Promise<void> {
  if (!(memoryLimit >= minimumMemory)) throw mismatch('memoryLimit', `at least ${minimumMemory} bytes`, memoryLimit);
  compiled ??= await compile();
  clearContexts();
  await start(compiled, Math.min(memoryLimit, maximumMemory), callbacks);
}

/** Loads the module, which all else needs. It does nothing if that is running, and starts afresh if it has stopped. */
export async function init(options: InitOptions = {}): Promise<void> {
  if (!running) await (loading ??= load(options).finally(() => (loading = undefined)));
}

/** As "major.minor.patch". */
export const version = (): string => call(() => getText(c.pickray_version()));

/** What queries run on: "simd128". */
export const instructionSet = (): string => call(() => getText(c.pickray_instruction_set()));

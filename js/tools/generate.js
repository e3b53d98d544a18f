// Writes src/generated from the C header and the WebAssembly module, which PICKRAY_WASM may name.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { writeBindings } from './bindings.js';
import { readHeader } from './header.js';

const folder = new URL('../src/generated/', import.meta.url);
const write = (name, text) => writeFileSync(new URL(name, folder), `// Written by tools/generate.js.\n${text}\n`);

mkdirSync(folder, { recursive: true });
write('abi.ts', writeBindings(readHeader()));

// As text in a script, it needs nothing of a bundler or a server. Gzipped first, it travels as small as a file would.
const wasm = readFileSync(process.env.PICKRAY_WASM ?? new URL('../../build/wasm/pickray.wasm', import.meta.url));
write('binary.ts', `export const binary: string = '${gzipSync(wasm, { level: 9 }).toString('base64')}';`);

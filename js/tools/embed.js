// Writes dist/binary.js from the WebAssembly module, which PICKRAY_WASM may name. As text in a script, it needs nothing
// of a bundler or a server, and as it is gzipped first, the text costs no more to send.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { joinStreams, streamCount, walkStreams } from '../dist/streams.js';

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const wasm = readFileSync(process.env.PICKRAY_WASM ?? local('../../build/wasm/pickray.wasm'));

const streams = Array.from({ length: streamCount }, () => []);
let place = 0;
walkStreams(wasm.length, (stream) => {
  streams[stream].push(wasm[place]);
  return wasm[place++];
});
const starts = streams.map((_, i) => streams.slice(0, i).reduce((sum, { length }) => sum + length, 0));
const split = Buffer.concat(streams.map((bytes) => Buffer.from(bytes)));
assert(wasm.equals(joinStreams(split, starts)));

const file = local('../dist/streams.bin');
writeFileSync(file, split);
const zipped = execFileSync('zopfli', ['--i3', '-c', file]);
rmSync(file);
writeFileSync(
  local('../dist/binary.js'),
  `export const starts = [${starts}];\nexport const binary = '${zipped.toString('base64')}';\n`,
);

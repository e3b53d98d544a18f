// Writes src/generated/abi.ts from the C header.
import { mkdirSync, writeFileSync } from 'node:fs';
import { writeBindings } from './bindings.js';
import { readHeader } from './header.js';

const folder = new URL('../src/generated/', import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL('abi.ts', folder), `// Written by tools/generate.js.\n${writeBindings(readHeader())}\n`);

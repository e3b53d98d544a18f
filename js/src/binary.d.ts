// tools/embed.js writes this module.

/** The WebAssembly, split as streams.ts says, gzipped, and in base 64. */
export const binary: string;
export const starts: readonly number[];

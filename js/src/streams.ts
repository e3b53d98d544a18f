// WebAssembly gzips a sixth smaller once its opcodes and each kind of operand stand apart, in streams of their own.

const [opcodes, localsRead, localsWritten, offsets, integers, wideConstants, callees, labels] = [
  0, 1, 2, 3, 4, 5, 6, 7,
];
export const streamCount = 8;

/**
 * Calls `next` for each of a module's bytes in turn, with the stream that it belongs in, and is given that byte. What
 * is not code, or is an instruction that this does not know, comes through all the same, only packed less well.
 */
export function walkStreams(length: number, next: (stream: number) => number): void {
  let left = length;
  const byte = (stream: number) => (left-- > 0 ? next(stream) : 0);
  const bytes = (stream: number, count: number) => {
    for (let i = 0; i < count; ++i) byte(stream);
  };
  /** One in LEB128. Gives its first byte. */
  const number = (stream: number) => {
    const first = byte(stream);
    for (let last = first; last >= 0x80;) last = byte(stream);
    return first;
  };
  const address = () => {
    number(opcodes); // Its alignment.
    number(offsets);
  };

  while (left > 0) {
    const opcode = byte(opcodes);
    if (opcode === 0x20) number(localsRead);
    else if (opcode === 0x21 || opcode === 0x22) number(localsWritten);
    else if (opcode >= 0x28 && opcode <= 0x3e) address();
    else if (opcode === 0x41) number(integers);
    else if (opcode === 0x42) number(wideConstants);
    else if (opcode === 0x43 || opcode === 0x44) bytes(wideConstants, opcode === 0x43 ? 4 : 8);
    else if (opcode === 0x10) number(callees);
    else if (opcode === 0x0c || opcode === 0x0d) number(labels);
    else if ((opcode >= 0x02 && opcode <= 0x04) || opcode === 0x23 || opcode === 0x24 || opcode === 0xfc)
      number(opcodes);
    else if (opcode === 0xfd) {
      const simd = number(opcodes);
      if (simd <= 0x0b || (simd >= 0x54 && simd <= 0x5d)) address();
      else if (simd <= 0x0d) bytes(wideConstants, 16);
    }
  }
}

/** `streams` holds them one after another, and they begin at `starts`. */
export function joinStreams(streams: Uint8Array, starts: readonly number[]): Uint8Array<ArrayBuffer> {
  const module = new Uint8Array(streams.length);
  const places = Uint32Array.from(starts);
  let size = 0;
  walkStreams(module.length, (stream) => (module[size++] = streams[places[stream]++]));
  return module;
}

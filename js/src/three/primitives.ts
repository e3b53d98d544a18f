// How a draw call's indices make primitives.
import type { Attribute } from './attributes.js';

export type Mode = 'triangles' | 'wireframe' | 'segments' | 'strip' | 'loop' | 'points';

const sizes = { triangles: 3, wireframe: 2, segments: 2, strip: 2, loop: 2, points: 1 } as const;

/** The primitives of one range of a geometry, numbered from 0 as the core numbers them. */
export class Primitives {
  /** The vertices of each. */
  readonly size: 1 | 2 | 3;
  count: number;
  /** Their own index list, where a range of the geometry's will not do. */
  list: Uint32Array | null = null;
  /** With a list, where each starts in the geometry's indices. */
  #starts: Uint32Array | null = null;

  constructor(
    readonly mode: Mode,
    readonly index: Attribute | null,
    readonly first: number,
    readonly indexCount: number,
  ) {
    this.size = sizes[mode];
    this.count = Math.floor(indexCount / this.size);
    if (mode === 'wireframe' || mode === 'strip' || mode === 'loop') this.keepOnly(() => true);
  }

  vertex(primitive: number, corner: number): number {
    const at = primitive * this.size + corner;
    return this.list ? this.list[at] : this.vertexAt(this.first + at);
  }

  /** The vertex at a place in the geometry's indices. */
  vertexAt(place: number): number {
    return this.index ? this.index.array[place] : place;
  }

  startOf(primitive: number): number {
    return this.#starts ? this.#starts[primitive] : this.first + primitive * this.size;
  }

  /** What a `Raycaster` calls it: a `faceIndex`, or the `index` of a line or point. */
  numberOf(primitive: number): number {
    if (this.mode === 'points') return this.vertex(primitive, 0);
    const start = this.startOf(primitive);
    return this.mode === 'triangles' || this.mode === 'wireframe' ? Math.floor(start / 3) : start;
  }

  /** Lists those whose vertices are all usable. */
  keepOnly(isUsable: (vertex: number) => boolean): void {
    const { mode, size, first } = this;
    const end = first + this.indexCount;
    const list = new Uint32Array(size === 2 ? 2 * this.indexCount : this.indexCount);
    const starts = new Uint32Array(Math.ceil(list.length / size));
    let count = 0;
    const add = (start: number, a: number, b = a, c = a) => {
      const at = count * size;
      for (let corner = 0; corner < size; ++corner) {
        list[at + corner] = this.vertexAt(corner === 0 ? a : corner === 1 ? b : c);
        if (!isUsable(list[at + corner])) return;
      }
      starts[count++] = start;
    };

    if (mode === 'strip' || mode === 'loop') {
      // WebGL 2 always restarts at the largest index.
      const restart = this.index ? 2 ** (8 * this.index.array.BYTES_PER_ELEMENT) - 1 : -1;
      for (let from = first, i = first; i <= end; ++i) {
        if (i < end && this.vertexAt(i) !== restart) {
          if (i > from) add(i - 1, i - 1, i);
          continue;
        }
        if (mode === 'loop' && i - from > 1) add(i - 1, i - 1, from);
        from = i + 1;
      }
    } else if (mode === 'wireframe') {
      for (let i = first; i + 3 <= end; i += 3)
        for (let side = 0; side < 3; ++side) add(i, i + side, i + ((side + 1) % 3));
    } else {
      for (let i = first; i + size <= end; i += size) add(i, i, i + 1, i + 2);
    }
    this.count = count;
    this.list = list.subarray(0, count * size);
    this.#starts = starts;
  }
}

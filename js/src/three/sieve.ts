// Finds the instances that a query could touch, for far less than a tree of them costs.

/** Four planes, each as a unit normal and an offset, on whose positive sides is all that a query can touch. */
export type Beam = Float64Array;

const instancesInCell = 96;
/** Covers rounding to float. */
const margin = 1e-6;

/** The bounding spheres of instances. The first search scans them all, and a second sorts them into a grid. */
export class Sieve {
  /** A centre and a radius for each. */
  #spheres: Float32Array;
  #instances: Uint32Array;
  /** Where each cell's spheres start, and where the last one's end. */
  #starts: Uint32Array;
  /** A centre and three half sizes for each cell. Null before there is a grid. */
  #boxes: Float64Array | null = null;
  #isUsed = false;

  /** `choices` index the spheres of `bounds`, or are negative for what is not drawn. Each sphere grows by `reach`. */
  constructor(m: Float32Array, choices: Int32Array, bounds: Float64Array, reach: number) {
    const spheres = (this.#spheres = new Float32Array(4 * choices.length));
    const instances = (this.#instances = new Uint32Array(choices.length));
    let count = 0;
    for (let instance = 0, at = 0; instance < choices.length; ++instance, at += 16) {
      const bound = 4 * choices[instance];
      if (bound < 0) continue;
      const xx = m[at], xy = m[at + 1], xz = m[at + 2];
      const yx = m[at + 4], yy = m[at + 5], yz = m[at + 6];
      const zx = m[at + 8], zy = m[at + 9], zz = m[at + 10];
      const cx = bounds[bound], cy = bounds[bound + 1], cz = bounds[bound + 2];
      const x = xx * cx + yx * cy + zx * cz + m[at + 12];
      const y = xy * cx + yy * cy + zy * cz + m[at + 13];
      const z = xz * cx + yz * cy + zz * cz + m[at + 14];
      // Gershgorin's bound on the largest stretch, which is exact without a shear.
      const shear =
        Math.abs(xx * yx + xy * yy + xz * yz) +
        Math.abs(yx * zx + yy * zy + yz * zz) +
        Math.abs(zx * xx + zy * xy + zz * xz);
      const longest = Math.max(xx * xx + xy * xy + xz * xz, yx * yx + yy * yy + yz * yz, zx * zx + zy * zy + zz * zz);
      const radius = Math.sqrt(longest + shear) * (bounds[bound + 3] + reach);
      const padded = radius + margin * (radius + Math.abs(x) + Math.abs(y) + Math.abs(z));
      // One that is not finite is always found, so that its fault is told.
      const isSound = padded < 1e30;
      spheres[4 * count] = isSound ? x : 0;
      spheres[4 * count + 1] = isSound ? y : 0;
      spheres[4 * count + 2] = isSound ? z : 0;
      spheres[4 * count + 3] = isSound ? padded : Infinity;
      instances[count++] = instance;
    }
    this.#starts = Uint32Array.of(0, count);
  }

  search(beam: Beam): number[] {
    if (this.#isUsed && !this.#boxes) this.#sort();
    this.#isUsed = true;
    const found: number[] = [];
    const boxes = this.#boxes;
    const starts = this.#starts;
    for (let cell = 0; cell + 1 < starts.length; ++cell)
      if (!boxes || !isBoxOutside(beam, boxes, 6 * cell)) this.#scan(beam, starts[cell], starts[cell + 1], found);
    return found;
  }

  #scan(p: Beam, first: number, end: number, found: number[]): void {
    const spheres = this.#spheres;
    for (let i = first; i < end; ++i) {
      const x = spheres[4 * i], y = spheres[4 * i + 1], z = spheres[4 * i + 2], least = -spheres[4 * i + 3];
      if (
        p[0] * x + p[1] * y + p[2] * z + p[3] < least || p[4] * x + p[5] * y + p[6] * z + p[7] < least ||
        p[8] * x + p[9] * y + p[10] * z + p[11] < least || p[12] * x + p[13] * y + p[14] * z + p[15] < least
      )
        continue;
      found.push(this.#instances[i]);
    }
  }

  /** A counting sort by the cell that holds each centre. */
  #sort(): void {
    const count = this.#starts[1];
    const [cells, cellCount] = cellsOf(this.#spheres, count);
    const next = startsOf(cells, cellCount);
    this.#starts = next.filter((start, cell) => cell === 0 || start !== next[cell - 1]);
    [this.#spheres, this.#instances] = distribute(this.#spheres, this.#instances, cells, next);
    this.#boxes = boxesOf(this.#spheres, this.#starts);
  }
}

// Each long loop has a function of its own, so that it is compiled once.

function startsOf(cells: Uint32Array, cellCount: number): Uint32Array {
  const starts = new Uint32Array(cellCount + 1);
  for (let i = 0; i < cells.length; ++i) ++starts[cells[i] + 1];
  for (let cell = 0; cell < cellCount; ++cell) starts[cell + 1] += starts[cell];
  return starts;
}

function distribute(spheres: Float32Array, instances: Uint32Array, cells: Uint32Array, next: Uint32Array) {
  const sorted = [new Float32Array(4 * cells.length), new Uint32Array(cells.length)] as const;
  const [toSpheres, toInstances] = sorted;
  for (let i = 0; i < cells.length; ++i) {
    const to = next[cells[i]]++;
    toInstances[to] = instances[i];
    for (let k = 0; k < 4; ++k) toSpheres[4 * to + k] = spheres[4 * i + k];
  }
  return sorted;
}

function boxesOf(spheres: Float32Array, starts: Uint32Array): Float64Array {
  const boxes = new Float64Array(6 * (starts.length - 1));
  for (let cell = 0; cell + 1 < starts.length; ++cell) {
    for (let axis = 0; axis < 3; ++axis) {
      const [low, high] = extentOf(spheres, starts[cell], starts[cell + 1], axis, true);
      boxes[6 * cell + axis] = (low + high) / 2;
      boxes[6 * cell + 3 + axis] = (high - low) / 2;
    }
  }
  return boxes;
}

function extentOf(
  spheres: Float32Array,
  first: number,
  end: number,
  axis: number,
  withRadii: boolean,
): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = first; i < end; ++i) {
    const center = spheres[4 * i + axis];
    const radius = withRadii ? spheres[4 * i + 3] : 0;
    if (center - radius < low) low = center - radius;
    if (center + radius > high) high = center + radius;
  }
  return [low, high];
}

/** The cell of each sphere, and how many cells there are. They are about as long as wide. */
function cellsOf(spheres: Float32Array, count: number): [Uint32Array, number] {
  const extents = [0, 1, 2].map((axis) => extentOf(spheres, 0, count, axis, false));
  const sides = extents.map(([low, high]) => high - low);
  const divisions = [1, 1, 1];
  let cellCount = 1;
  for (; cellCount * instancesInCell < count; cellCount *= 2) {
    const longest = sides.indexOf(Math.max(...sides));
    sides[longest] /= 2;
    divisions[longest] *= 2;
  }
  const cells = new Uint32Array(count);
  extents.forEach(([low], axis) => {
    const scale = sides[axis] > 0 ? (1 - margin) / sides[axis] : 0;
    const division = divisions[axis];
    for (let i = 0; i < count; ++i) cells[i] = cells[i] * division + (((spheres[4 * i + axis] - low) * scale) | 0);
  });
  return [cells, cellCount];
}

function isBoxOutside(p: Beam, boxes: Float64Array, at: number): boolean {
  for (let i = 0; i < 16; i += 4) {
    const center = p[i] * boxes[at] + p[i + 1] * boxes[at + 1] + p[i + 2] * boxes[at + 2] + p[i + 3];
    const reach =
      Math.abs(p[i]) * boxes[at + 3] + Math.abs(p[i + 1]) * boxes[at + 4] + Math.abs(p[i + 2]) * boxes[at + 5];
    if (center < -reach) return true;
  }
  return false;
}

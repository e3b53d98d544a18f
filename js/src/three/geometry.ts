// A BufferGeometry's data in the core, shared by all that draw it.
import { BufferAttribute, Sphere, Vector3, type BufferGeometry, type InstancedBufferGeometry } from 'three';
import { Mesh, PickrayError, SharedArray, type Cutout, type MeshDesc, type Strided, type Vec3 } from '../index.js';
import { isReadable, readVector, toFloats, toPositions, versionOf, type Attribute } from './attributes.js';
import { isFatal } from './errors.js';
import { Inputs } from './inputs.js';
import { Primitives, type Mode } from './primitives.js';
import { Skin } from './skin.js';

type Keeps = (primitive: number, weights: Vec3) => boolean;

/** One range of a geometry as a mesh of the core. */
export interface Shape {
  readonly key: string;
  readonly data: GeometryData;
  readonly mesh: Mesh;
  readonly primitives: Primitives;
  /** Why some primitives are left out. */
  readonly fault: string | null;
  readonly keeps: Keeps | undefined;
  users: number;
}

export interface ShapeDesc {
  mode: Mode;
  start: number;
  count: number;
  skinned: boolean;
  tuning: MeshDesc['tuning'];
  /** Shapes with the same `owner` are cut out alike. */
  cutout?: { owner: object; keeps: (primitives: Primitives, primitive: number, weights: Vec3) => boolean };
}

const topologies = { 1: 'points', 2: 'lines', 3: 'triangles' } as const;
const mostIndices = 2 ** 30 - 1;
const largestCoordinate = 1e30;
const point = new Vector3();

const numbers = new WeakMap<object, number>();
let lastNumber = 0;

function numberOf(owner: object): number {
  if (!numbers.has(owner)) numbers.set(owner, ++lastNumber);
  return numbers.get(owner)!;
}

/** The module holds the callback, which so must not keep a forgotten picker from being collected. */
const cutoutOf = (keeps: WeakRef<Keeps>): Cutout => ({
  callback: ({ primitive, barycentric }) => (keeps.deref()?.(primitive, barycentric) ? 1 : 0),
});

/** The ends of a `LineSegmentsGeometry`'s segments. */
function segmentEnds({ attributes, instanceCount }: InstancedBufferGeometry): Attribute | undefined {
  const { instanceStart, instanceEnd } = attributes;
  if (!instanceStart || !instanceEnd) return undefined;
  const ends = new Float32Array(6 * Math.min(instanceCount, instanceStart.count));
  for (let i = 0; 6 * i < ends.length; ++i) {
    readVector(instanceStart, i, point).toArray(ends, 6 * i);
    readVector(instanceEnd, i, point).toArray(ends, 6 * i + 3);
  }
  return new BufferAttribute(ends, 3);
}

export const isWideLines = (geometry: BufferGeometry): geometry is InstancedBufferGeometry =>
  'isLineSegmentsGeometry' in geometry;

export function sphereOf({ mesh }: Shape): Sphere {
  const { lower, upper } = mesh.bounds();
  const center = new Vector3().copy(lower).lerp(upper, 0.5);
  return new Sphere(center, center.distanceTo(upper));
}

/** The geometry's vertices and indices as they were at one moment. They are copied when a shape first needs them. */
export class GeometryData {
  readonly position: Attribute | undefined;
  readonly index: Attribute | null;
  readonly morphs: readonly Attribute[];
  /** For each morph target, the farthest that it moves a vertex. Filled with the first shape. */
  readonly morphReach: number[] = [];
  skin: Skin | undefined;
  #buffers: Pick<MeshDesc, 'positions' | 'indices' | 'morphTargets'> | undefined;
  readonly #copies: SharedArray[] = [];
  readonly #shapes = new Map<string, Shape>();

  constructor(readonly geometry: BufferGeometry) {
    const wide = isWideLines(geometry);
    this.position = wide ? segmentEnds(geometry) : geometry.attributes.position;
    this.index = wide ? null : geometry.index;
    this.morphs = [...(geometry.morphAttributes.position ?? [])];
  }

  /** How many indices there are to draw. */
  get length(): number {
    return this.position ? (this.index ?? this.position).count : 0;
  }

  /** Null if the range holds no primitive. Each shape is to be released. */
  acquire(desc: ShapeDesc): Shape | null {
    const { mode, start, count, skinned, cutout } = desc;
    const key = `${mode} ${start} ${count} ${skinned} ${cutout && numberOf(cutout.owner)}`;
    const shape = this.#shapes.get(key) ?? this.#create(key, desc);
    if (shape && shape.users++ === 0) this.#shapes.set(key, shape);
    return shape;
  }

  release(shape: Shape): void {
    if (--shape.users > 0) return;
    shape.mesh.dispose();
    this.#shapes.delete(shape.key);
  }

  /** Shapes outlive this. */
  dispose(): void {
    for (const copy of this.#copies) copy.dispose();
    this.skin?.dispose();
  }

  #create(key: string, { mode, start, count, skinned, tuning, cutout }: ShapeDesc): Shape | null {
    const buffers = (this.#buffers ??= this.#copyBuffers());
    const primitives = new Primitives(mode, this.index, start, count);
    const keeps = cutout?.keeps.bind(null, primitives);
    const cutouts = keeps && [cutoutOf(new WeakRef(keeps))];
    const common = {
      ...buffers,
      ...(skinned && this.#skin().desc),
      topology: topologies[primitives.size],
      tuning,
      cutouts,
    };
    const create = () => {
      const { list, size } = primitives;
      const indexCount = primitives.count * size;
      if (indexCount === 0) return null;
      // Given a range, the core looks only at the vertices that it names.
      if (list) return new Mesh({ ...common, indices: list, range: { indexCount } });
      const isWhole = indexCount === this.length;
      return new Mesh(isWhole ? common : { ...common, range: { indexCount, firstIndex: start } });
    };

    let mesh: Mesh | null;
    let fault: string | null = null;
    try {
      mesh = create();
    } catch (error) {
      if (!(error instanceof PickrayError) || isFatal(error)) throw error;
      const all = primitives.count;
      primitives.keepOnly((vertex) => this.#isUsable(vertex));
      if (primitives.count === 0) throw error;
      if (primitives.count < all) fault = error.message;
      mesh = create();
    }
    return mesh && { key, data: this, mesh, primitives, fault, keeps, users: 0 };
  }

  #isUsable(vertex: number): boolean {
    if (!(vertex < this.position!.count)) return false;
    const { x, y, z } = readVector(this.position!, vertex, point);
    return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < largestCoordinate;
  }

  #share(array: ArrayBufferView & ArrayLike<number>): SharedArray {
    const copy = new SharedArray(array);
    this.#copies.push(copy);
    return copy;
  }

  #copyBuffers() {
    const { position, index } = this;
    if (!isReadable(position) || (index && !isReadable(index)) || !this.morphs.every(isReadable))
      throw new Error('its vertices are only on the GPU');
    const { data, stride, offset } = toPositions(position);
    const positions: Strided = { data: this.#share(data), components: 3, stride, offset, count: position.count };
    const base = this.morphs.length > 0 && !this.geometry.morphTargetsRelative ? toFloats(position, 3) : null;
    const morphTargets = this.morphs.map((target, number) => {
      const offsets = toFloats(target, 3);
      if (base) for (let i = 0; i < offsets.length; ++i) offsets[i] -= base[i];
      let most = 0;
      for (let i = 0; i < offsets.length; i += 3)
        most = Math.max(most, offsets[i] ** 2 + offsets[i + 1] ** 2 + offsets[i + 2] ** 2);
      this.morphReach[number] = Math.sqrt(most);
      return this.#share(offsets);
    });
    return { positions, indices: index ? this.#share(index.array) : undefined, morphTargets };
  }

  #skin(): Skin {
    const { skinIndex, skinWeight } = this.geometry.attributes;
    if (!isReadable(skinIndex) || !isReadable(skinWeight)) throw new Error('it has no skinIndex or no skinWeight');
    return (this.skin ??= new Skin(skinIndex, skinWeight));
  }
}

/** Notices when a geometry changes. */
export class GeometryWatch {
  data: GeometryData;
  readonly #isWideLines: boolean;
  #position: Attribute | undefined;
  #positionVersion = 0;
  #index: Attribute | null = null;
  #indexVersion = 0;
  #morphs: unknown;
  #color: Attribute | undefined;
  #start = 0;
  #count = 0;
  /** What few geometries have: morph targets, a skin, the segments of wide lines. */
  #more: Inputs | undefined;
  #skinWeight: Attribute | undefined;

  constructor(readonly geometry: BufferGeometry) {
    this.#isWideLines = isWideLines(geometry);
    this.#dataChanged();
    this.#drawingChanged();
    this.data = new GeometryData(geometry);
  }

  /** Whether what draws it has to be made anew. */
  refresh(): boolean {
    const dataChanged = this.#dataChanged();
    if (dataChanged) {
      this.data.dispose();
      this.data = new GeometryData(this.geometry);
    }
    return this.#drawingChanged() || dataChanged;
  }

  #dataChanged(): boolean {
    const { attributes, index, morphAttributes } = this.geometry;
    const { position, skinWeight } = attributes;
    const morphs = morphAttributes.position;
    const positionVersion = versionOf(position);
    const indexVersion = index ? index.version : 0;
    const moreChanged = (morphs !== undefined || skinWeight !== undefined || this.#isWideLines) && this.#moreChanged();
    if (
      !moreChanged &&
      position === this.#position &&
      positionVersion === this.#positionVersion &&
      index === this.#index &&
      indexVersion === this.#indexVersion &&
      morphs === this.#morphs &&
      skinWeight === this.#skinWeight
    )
      return false;
    this.#position = position;
    this.#positionVersion = positionVersion;
    this.#index = index;
    this.#indexVersion = indexVersion;
    this.#morphs = morphs;
    this.#skinWeight = skinWeight;
    return true;
  }

  #moreChanged(): boolean {
    const { attributes, morphAttributes, morphTargetsRelative, instanceCount } = this
      .geometry as InstancedBufferGeometry;
    const { skinIndex, skinWeight, instanceStart, instanceEnd } = attributes;
    const more = (this.#more ??= new Inputs()).note(morphTargetsRelative).note(instanceCount);
    for (const attribute of [skinIndex, skinWeight, instanceStart, instanceEnd, ...(morphAttributes.position ?? [])])
      more.note(attribute).note(versionOf(attribute));
    return more.end();
  }

  #drawingChanged(): boolean {
    const { attributes, drawRange } = this.geometry;
    // As small integers, these two are kept in place.
    const start = Math.min(drawRange.start, mostIndices) | 0;
    const count = Math.min(drawRange.count, mostIndices) | 0;
    if (start === this.#start && count === this.#count && attributes.color === this.#color) return false;
    this.#start = start;
    this.#count = count;
    this.#color = attributes.color;
    return true;
  }
}

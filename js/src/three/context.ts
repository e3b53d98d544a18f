// What the parts of one picker share.
import type { BufferGeometry, Object3D } from 'three';
import { Scene, type Cull, type DrawStyle, type Layers, type ObjectId } from '../index.js';
import { isFatal, nameOf } from './errors.js';
import type { Follower } from './follower.js';
import { GeometryWatch, type Shape } from './geometry.js';
import type { Instances } from './instances.js';
import { limitsOf, traitsOf, type AnyMaterial } from './materials.js';
import { Textures } from './textures.js';
import type { PickerOptions, Target } from './types.js';

/** One draw call: a range of a geometry with one material. Each instance of it is an object of the core. */
export interface Draw {
  readonly slot: number;
  readonly owner: Follower;
  readonly shape: Shape;
  readonly material: AnyMaterial;
  readonly materialIndex: number;
  readonly traits: number;
  readonly isDrawn: boolean;
  readonly alphaVaries: boolean;
  readonly cull: Cull;
  readonly layers: Layers;
  readonly style: DrawStyle;
}

// An object's user data is its draw's slot and its instance.
const instanceLimit = 2 ** 27;
export const userDataOf = (draw: Draw, instance: number): number => draw.slot * instanceLimit + instance;
export const instanceOf = (userData: number): number => userData - Math.floor(userData / instanceLimit) * instanceLimit;

/** Lines and points have their layers in the upper half of the core's 64, so that they can be searched apart. */
export const thinLayers = (mask: number): bigint => BigInt(mask >>> 0) << 32n;

/** What sprites and culling take from a camera. */
export interface Lens {
  /** The picture is mirrored, so front and back change places. */
  mirrored: boolean;
  perspective: boolean;
  /** Cursor units for each unit of view space, at a depth of 1 in perspective. Negative if that axis is flipped. */
  scaleX: number;
  scaleY: number;
}

export class GeometryUse extends GeometryWatch {
  readonly users = new Set<Follower>();
}

export class MaterialUse {
  readonly users = new Set<Follower>();
  traits: number;
  version: number;

  constructor(readonly material: AnyMaterial) {
    this.traits = traitsOf(material);
    this.version = material.version;
  }
}

export class Context {
  readonly scene = new Scene();
  readonly textures = new Textures();
  lens: Lens = { mirrored: false, perspective: false, scaleX: 1, scaleY: 1 };
  /** Those with hits that only a callback can judge. */
  readonly conditional = new Set<Draw>();
  /** Lines and points, and of those the points. */
  readonly thin = new Set<Draw>();
  readonly points = new Set<Draw>();
  /** Sprites and wide lines, whose place depends on the camera. */
  readonly facing = new Set<Follower>();
  /** Those with instances that are not in the core yet. */
  readonly waiting = new Set<Instances>();
  clippingGroups = 0;
  /** The layers that every draw so far has been on. A query with one of them need not test layers. */
  commonLayers = ~0;

  readonly #geometries = new Map<BufferGeometry, GeometryUse>();
  readonly #materials = new Map<AnyMaterial, MaterialUse>();
  readonly #draws: (Draw | undefined)[] = [];
  readonly #freeSlots: number[] = [];
  readonly #said = new Set<string>();
  readonly #faulty = new WeakSet<object>();

  constructor(readonly options: PickerOptions) {}

  drawOf(userData: number): Draw {
    return this.#draws[Math.floor(userData / instanceLimit)]!;
  }

  targetOf(userData: number): Target {
    return this.drawOf(userData).owner.targetOf(instanceOf(userData));
  }

  /** Unless the scene has gone as a whole. */
  remove(id: ObjectId): void {
    if (!this.scene.disposed) this.scene.remove(id);
  }

  addDraw(desc: Omit<Draw, 'slot'>): Draw {
    const draw = { slot: this.#freeSlots.pop() ?? this.#draws.length, ...desc };
    this.commonLayers &= desc.owner.mask;
    return (this.#draws[draw.slot] = draw);
  }

  removeDraw(draw: Draw): void {
    this.conditional.delete(draw);
    this.thin.delete(draw);
    this.points.delete(draw);
    this.#draws[draw.slot] = undefined;
    this.#freeSlots.push(draw.slot);
    draw.shape.data.release(draw.shape);
  }

  useGeometry(geometry: BufferGeometry, user: Follower): GeometryUse {
    let use = this.#geometries.get(geometry);
    if (!use) this.#geometries.set(geometry, (use = new GeometryUse(geometry)));
    else this.refreshGeometry(use);
    use.users.add(user);
    return use;
  }

  useMaterial(material: AnyMaterial, user: Follower): MaterialUse {
    let use = this.#materials.get(material);
    if (use) {
      this.refreshMaterial(use);
    } else {
      this.#materials.set(material, (use = new MaterialUse(material)));
      this.#sayLimits(material, user);
    }
    use.users.add(user);
    return use;
  }

  leaveGeometry(use: GeometryUse, user: Follower): void {
    if (!use.users.delete(user) || use.users.size > 0) return;
    use.data.dispose();
    this.#geometries.delete(use.geometry);
  }

  leaveMaterial(use: MaterialUse, user: Follower): void {
    if (use.users.delete(user) && use.users.size === 0) this.#materials.delete(use.material);
  }

  /** Marks the users of every geometry and material that has changed. */
  refresh(): void {
    for (const use of this.#geometries.values()) this.refreshGeometry(use);
    for (const use of this.#materials.values()) this.refreshMaterial(use);
  }

  refreshGeometry(use: GeometryUse): void {
    if (use.refresh()) for (const user of use.users) user.invalidate();
  }

  refreshMaterial(use: MaterialUse): void {
    const { material } = use;
    const traits = traitsOf(material);
    if (traits === use.traits && material.version === use.version) return;
    if (traits !== use.traits) for (const user of use.users) user.invalidate();
    use.traits = traits;
    use.version = material.version;
    this.#sayLimits(material, use.users.values().next().value!);
  }

  /** Says a limit of pickray's once, with the first object that meets it. */
  sayLimit(limit: string, object: Object3D): void {
    if (this.#said.has(limit)) return;
    this.#said.add(limit);
    this.#warn(`${limit} (first met on ${nameOf(object)})`, object);
  }

  /** Says a fault in the data once for `holder`, and gives it in words. */
  sayFault(outcome: string, cause: unknown, object: Object3D, holder: object = object): string {
    if (isFatal(cause)) throw cause;
    const message = `${nameOf(object)} ${outcome}: ${cause instanceof Error ? cause.message : String(cause)}`;
    if (!this.#faulty.has(holder)) {
      this.#faulty.add(holder);
      this.#warn(message, object);
    }
    return message;
  }

  #sayLimits(material: AnyMaterial, user: Follower): void {
    for (const limit of limitsOf(material)) this.sayLimit(limit, user.object);
  }

  #warn(message: string, object: Object3D): void {
    if (this.options.onWarning) this.options.onWarning(message, object);
    else console.warn(`pickray: ${message}`);
  }
}

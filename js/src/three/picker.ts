import type { Camera, Intersection, Object3D, Raycaster } from 'three';
import { init, PickrayError, type Region, type Vec2Like } from '../index.js';
import { Context } from './context.js';
import { explain } from './explain.js';
import { Graph } from './graph.js';
import { Rays } from './rays.js';
import { Sight, snapRadius, toleranceOf } from './sight.js';
import type {
  Explanation,
  PickerOptions,
  PickHit,
  PickOptions,
  QueryOptions,
  Selection,
  SelectOptions,
  SnapOptions,
  Target,
  Viewport,
} from './types.js';

function checkObject(object: Object3D | undefined, name: string): Object3D {
  if (!object?.isObject3D) throw new PickrayError('invalid_argument', `${name} must be a THREE.Object3D`);
  return object;
}

export function toTarget(target: Object3D | Target): Target {
  if ((target as Object3D | undefined)?.isObject3D) return { object: target as Object3D };
  const { object, instanceId, batchId } = (target ?? {}) as Partial<Target>;
  return { object: checkObject(object, 'a target, or its object,'), instanceId, batchId };
}

/**
 * Picks what three.js draws of an `Object3D` and all below it. A cursor and a viewport are in CSS pixels from the top
 * left. Queries see the scene as it was at the last `sync`.
 */
export class Picker {
  readonly #context: Context;
  readonly #graph: Graph;
  readonly #sight: Sight;
  readonly #rays: Rays;
  #isDisposed = false;

  private constructor(root: Object3D, options: PickerOptions) {
    this.#context = new Context(options);
    this.#graph = new Graph(this.#context, root);
    this.#sight = new Sight(this.#context, this.#graph);
    this.#rays = new Rays(this.#context, this.#graph);
    this.#graph.syncAll();
  }

  /** Loads the module if need be, updates the world matrices, and syncs. */
  static async create(root: Object3D, options: PickerOptions = {}): Promise<Picker> {
    checkObject(root, 'root');
    await init();
    return new Picker(root, options);
  }

  get root(): Object3D {
    return this.#graph.root;
  }

  get disposed(): boolean {
    return this.#isDisposed;
  }

  /**
   * Finds what has changed. Like a `Raycaster` it takes world matrices as they are, so call it after rendering.
   * Given an `object`, it updates the world matrices of that and all below it, and looks only at those.
   */
  sync(object?: Object3D): void {
    this.sight.areLevelsStale = true;
    if (object === undefined) this.#graph.syncAll();
    else this.#graph.syncOne(checkObject(object, 'object'));
  }

  /** Builds now, for about this long, what queries would build later. Gives the fraction done: 1 once all is. */
  prepare(seconds = Infinity): number {
    const { scene, waiting } = this.sight.context;
    const end = performance.now() + 1000 * seconds;
    for (const instances of waiting) {
      do instances.admitSome(256);
      while (instances.waitingCount > 0 && performance.now() < end);
      if (instances.waitingCount > 0) return (1 - instances.waitingCount / instances.drawnCount) / 2;
    }
    return (1 + scene.prepare(Math.max(0, end - performance.now()) / 1000)) / 2;
  }

  /** What is drawn at `cursor`. With a `radius`, a visible point near it, else a line, else a surface. */
  pick(camera: Camera, cursor: Vec2Like, viewport: Viewport, options?: PickOptions): PickHit | null {
    const { sight } = this;
    sight.begin(camera, cursor, viewport, options, options?.radius ?? 0);
    return sight.describe(sight.pick(cursor, toleranceOf(options)));
  }

  /** All that is at `cursor`, hidden or not, from front to back. With a `radius`, each object or instance once. */
  pickAll(camera: Camera, cursor: Vec2Like, viewport: Viewport, options?: PickOptions): PickHit[] {
    const { sight } = this;
    sight.begin(camera, cursor, viewport, options, options?.radius ?? 0);
    return sight.pickAll(cursor, toleranceOf(options)).map((hit) => sight.describe(hit)!);
  }

  /** A visible vertex near `cursor`, else a point of an edge, else the surface there. */
  snap(camera: Camera, cursor: Vec2Like, viewport: Viewport, options?: SnapOptions): PickHit | null {
    const { sight } = this;
    sight.begin(camera, cursor, viewport, options, options?.radius ?? snapRadius);
    return sight.describe(sight.snap(cursor, options));
  }

  /** The objects and instances in a box, lasso or circle, by ascending `id`. */
  select(camera: Camera, region: Region, viewport: Viewport, options: SelectOptions = {}): Selection[] {
    return this.sight.select(camera, region, viewport, options);
  }

  /** Why `pick` with the same arguments does or does not give `target`, or something below it. */
  explain(
    camera: Camera,
    cursor: Vec2Like,
    viewport: Viewport,
    target: Object3D | Target,
    options?: PickOptions,
  ): Explanation {
    const { sight } = this;
    sight.begin(camera, cursor, viewport, options, options?.radius ?? 0);
    return explain(sight, cursor, toTarget(target), toleranceOf(options));
  }

  /** As `raycaster.intersectObject(root, true)`, but only what is drawn, and each crossing once. */
  intersect(raycaster: Raycaster, options?: QueryOptions): Intersection[] {
    this.sight.areLevelsStale = true;
    return this.#rays.all(raycaster, options);
  }

  /** The first of those, found with less work. */
  intersectFirst(raycaster: Raycaster, options?: QueryOptions): Intersection | null {
    this.sight.areLevelsStale = true;
    return this.#rays.first(raycaster, options);
  }

  /** What a hit's `raw`, or a `PointerTracker`'s event, is about. Null for empty space, or if it is no longer drawn. */
  targetOf({ object, userData }: { object: number | null; userData: number }): Target | null {
    const { context } = this.sight;
    return object !== null && context.scene.contains(object) ? context.targetOf(userData) : null;
  }

  /** Frees all that it holds, and leaves the three.js objects as they are. Any later use throws. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#context.scene.dispose();
    this.#graph.dispose();
    this.#sight.view.dispose();
  }

  /** @internal */
  get sight(): Sight {
    if (this.#isDisposed) throw new PickrayError('disposed', 'the picker was disposed');
    return this.#sight;
  }
}

import type { Camera, Intersection, Object3D, Raycaster } from 'three';
import { init, PickrayError, type Progress, type Vec2 } from '../index.js';
import { Context } from './context.js';
import { explain } from './explain.js';
import { Graph } from './graph.js';
import { Rays } from './rays.js';
import { toCursor, toRectangle, toRegion } from './screen.js';
import { Sight, snapRadius, toleranceOf } from './sight.js';
import type {
  Cursor,
  Explanation,
  PickerOptions,
  PickHit,
  PickOptions,
  QueryOptions,
  Region,
  Selected,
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

/** Picks what three.js draws of an `Object3D` and all below it. Queries see the scene as it was at the last `sync`. */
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

  /** Builds now, for about `budget` seconds, what queries would build later. */
  prepare(budget = Infinity): Progress {
    const { scene, waiting } = this.sight.context;
    if (!(budget >= 0)) throw new PickrayError('invalid_argument', 'budget must be a number of seconds, from 0 up');
    const end = performance.now() + 1000 * budget;
    for (const instances of waiting) {
      do instances.admitSome(256);
      while (instances.waitingCount > 0 && performance.now() < end);
      const { waitingCount, drawnCount } = instances;
      if (waitingCount > 0) return { fraction: (1 - waitingCount / drawnCount) / 2, done: false };
    }
    const { fraction, done } = scene.prepare(Math.max(0, end - performance.now()) / 1000);
    return { fraction: (1 + fraction) / 2, done };
  }

  /** What is drawn at `cursor`. With a `radius`, a visible point near it, else a line, else a surface. */
  pick(camera: Camera, cursor: Cursor, viewport: Viewport, options?: PickOptions): PickHit | null {
    const at = this.#begin(camera, cursor, viewport, options, 0);
    return this.#sight.describe(this.#sight.pick(at, toleranceOf(options)));
  }

  /** All that is at `cursor`, hidden or not, from front to back. With a `radius`, each object or instance once. */
  pickAll(camera: Camera, cursor: Cursor, viewport: Viewport, options?: PickOptions): PickHit[] {
    const at = this.#begin(camera, cursor, viewport, options, 0);
    return this.#sight.pickAll(at, toleranceOf(options)).map((hit) => this.#sight.describe(hit)!);
  }

  /** A visible vertex near `cursor`, else a point of an edge, else the surface there. */
  snap(camera: Camera, cursor: Cursor, viewport: Viewport, options?: SnapOptions): PickHit | null {
    const at = this.#begin(camera, cursor, viewport, options, snapRadius);
    return this.#sight.describe(this.#sight.snap(at, options));
  }

  /** The objects and instances in a box, lasso or circle, by ascending `id`. */
  select(camera: Camera, region: Region, viewport: Viewport, options: SelectOptions = {}): Selected[] {
    const rectangle = toRectangle(viewport);
    return this.sight.select(camera, toRegion(region, viewport), rectangle, options);
  }

  /** Why `pick` with the same arguments does or does not give `target`, or something below it. */
  explain(
    camera: Camera,
    cursor: Cursor,
    viewport: Viewport,
    target: Object3D | Target,
    options?: PickOptions,
  ): Explanation {
    const at = this.#begin(camera, cursor, viewport, options, 0);
    return explain(this.#sight, at, toTarget(target), toleranceOf(options));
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

  /** What a `PointerTracker`'s event, or a hit in it, is about. Null for empty space, or if it is no longer drawn. */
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

  /** Begins a query, and gives its cursor. `radius` is for options that have none. */
  #begin(camera: Camera, cursor: Cursor, viewport: Viewport, options: PickOptions | undefined, radius: number): Vec2 {
    const rectangle = toRectangle(viewport);
    const at = toCursor(cursor, viewport);
    this.sight.begin(camera, at, rectangle, options, options?.radius ?? radius);
    return at;
  }
}

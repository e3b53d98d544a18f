// Queries along a Raycaster's ray.
import { Camera, Vector3, type Intersection, type Raycaster } from 'three';
import { PickrayError, type Filter, type Hit } from '../index.js';
import { Alpha, isClipped } from './alpha.js';
import type { Context } from './context.js';
import { filterFor } from './filter.js';
import type { Graph } from './graph.js';
import { admit } from './instances.js';
import { toIntersection, withoutRepeats } from './intersections.js';
import { intersectThin } from './thin.js';
import type { QueryOptions } from './types.js';
import { beamAlong } from './view.js';

const byDistance = (a: Intersection, b: Intersection) => a.distance - b.distance;

export class Rays {
  readonly #context: Context;
  readonly #graph: Graph;
  readonly #ray = { origin: new Vector3(), direction: new Vector3(), maxDistance: 0 };
  readonly #start = new Vector3();
  /** Stands at the origin of a ray that has no camera. */
  readonly #standIn = Object.assign(new Camera(), { zoom: 1 });

  constructor(context: Context, graph: Graph) {
    this.#context = context;
    this.#graph = graph;
  }

  all(raycaster: Raycaster, options: QueryOptions | undefined): Intersection[] {
    const context = this.#context;
    const filter = this.#begin(raycaster, options);
    const hits = withoutRepeats(context.scene.raycastAll(this.#ray, filter), (hit) => context.drawOf(hit.userData));
    const surfaces = hits.map((hit) => this.#describe(hit, raycaster));
    return [...surfaces, ...this.#others(raycaster, options, filter)].sort(byDistance);
  }

  first(raycaster: Raycaster, options: QueryOptions | undefined): Intersection | null {
    const context = this.#context;
    const filter = this.#begin(raycaster, options);
    const hit = context.scene.raycast(this.#ray, filter);
    let first = hit && this.#describe(hit, raycaster);
    if (context.thin.size === 0 && context.facing.size === 0) return first;
    for (const other of this.#others(raycaster, options, filter))
      if (!first || other.distance < first.distance) first = other;
    return first;
  }

  #begin(raycaster: Raycaster, options: QueryOptions | undefined): Filter | undefined {
    if (!raycaster?.ray) throw new PickrayError('invalid_argument', 'raycaster must be a THREE.Raycaster');
    const context = this.#context;
    const { ray: { origin, direction }, near, far, camera, layers } = raycaster;
    if (context.lens.mirrored) this.#graph.setLens({ ...context.lens, mirrored: false });
    if (this.#graph.hasLevels) {
      this.#standIn.matrixWorld.setPosition(origin);
      this.#graph.chooseLevels(camera ?? this.#standIn, !camera);
    }
    if (context.waiting.size > 0)
      admit(context, beamAlong(origin, direction, context.thin.size > 0 ? raycaster.params.Line.threshold : 0));
    const skipped = Math.max(near, 0);
    this.#ray.origin = skipped > 0 ? raycaster.ray.at(skipped, this.#start) : origin;
    this.#ray.direction = direction;
    this.#ray.maxDistance = far - skipped;
    return filterFor(context, layers, options);
  }

  #describe(hit: Hit, { ray, near }: Raycaster): Intersection {
    return toIntersection(this.#context.drawOf(hit.userData), hit, hit.distance + Math.max(near, 0), ray.direction);
  }

  /** All but the surfaces. */
  #others(raycaster: Raycaster, options: QueryOptions | undefined, filter: Filter = {}): Intersection[] {
    const accepts = options?.acceptObject;
    const context = this.#context;
    const { mask } = options?.layers ?? raycaster.layers;
    const found = context.thin.size > 0 ? intersectThin(context, raycaster, mask, filter) : [];
    for (const follower of context.facing) {
      const { object, draws: [draw] } = follower;
      if (!follower.isShown || follower.fault || !draw?.isDrawn || (follower.mask & mask) === 0) continue;
      if (!raycaster.camera) {
        context.sayLimit('a raycaster without a camera hits no sprite or wide line', object);
        break;
      }
      const own: Intersection[] = [];
      object.raycast(raycaster, own);
      for (const hit of own) {
        if (isClipped(draw, hit.point) || (accepts && !accepts(object, undefined))) continue;
        const alpha = Alpha.of(draw);
        if (!hit.uv || !draw.alphaVaries || alpha.keeps(alpha.onSprite(hit.uv))) found.push(hit);
      }
    }
    return found;
  }
}

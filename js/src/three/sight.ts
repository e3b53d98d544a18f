// Queries through a camera.
import { Vector3, type Camera } from 'three';
import type { Filter, Hit, Region, Tolerance, Vec2Like } from '../index.js';
import { instanceOf, userDataOf, type Context, type Draw } from './context.js';
import { filterFor } from './filter.js';
import type { Graph } from './graph.js';
import { admit } from './instances.js';
import { toIntersection, withoutRepeats } from './intersections.js';
import { toVec2, type Rectangle } from './screen.js';
import { byInstance, listsElements, toSelections } from './selections.js';
import { pickPoints } from './thin.js';
import type { PickHit, PickOptions, QueryOptions, Selected, SelectOptions, SnapOptions } from './types.js';
import { areaAround, areaOf, View, type Area } from './view.js';

/** The core's, where `SnapOptions` gives none. */
export const snapRadius = 8;

const direction = new Vector3();

export function toleranceOf(options: PickOptions | undefined): Tolerance | null {
  return options?.radius ? { radius: options.radius, bias: options.bias, prefer: options.prefer } : null;
}

/** Each group is an object of the core, but pointer events and click cycles must see one. */
function underOneId(hit: Hit, { owner }: Draw): Hit {
  const instance = instanceOf(hit.userData);
  return { ...hit, object: owner.idsOf(instance)[0], userData: userDataOf(owner.drawsOf(instance)[0], instance) };
}

export class Sight {
  readonly view = new View();
  /** Set by a sync, since objects may have moved. */
  areLevelsStale = true;
  /** Of the query that was begun. */
  filter: Filter | undefined;
  mask = 0;

  constructor(
    readonly context: Context,
    readonly graph: Graph,
  ) {}

  /** Makes the core ready for a query within `radius` of `cursor`, or in an area. */
  begin(
    camera: Camera,
    cursor: Vec2Like,
    viewport: Rectangle,
    options: QueryOptions | undefined,
    reach: number | Area,
  ): void {
    const { context, graph, view } = this;
    const changed = view.set(camera, viewport, cursor, context.options.renderer);
    if (context.lens !== view.lens) graph.setLens(view.lens);
    if (graph.hasLevels && (changed || this.areLevelsStale)) graph.chooseLevels(camera, false);
    this.areLevelsStale = false;
    if (context.waiting.size > 0)
      admit(context, view.beamThrough(typeof reach === 'number' ? areaAround(cursor, reach) : reach));
    this.mask = (options?.layers ?? view.camera.layers).mask;
    this.filter = filterFor(context, view.camera.layers, options);
  }

  describe(hit: Hit | null): PickHit | null {
    if (!hit) return null;
    const { view } = this;
    const draw = this.context.drawOf(hit.userData);
    const result = toIntersection(
      draw,
      hit,
      view.distanceTo(hit.position),
      view.directionTo(hit.position, direction),
    ) as PickHit;
    result.kind = hit.kind;
    result.pixelDistance = hit.pixelDistance;
    result.raw = draw.owner.draws.length > 1 ? underOneId(hit, draw) : hit;
    return result;
  }

  pick(cursor: Vec2Like, tolerance: Tolerance | null): Hit | null {
    const {
      context: { scene, points },
      view,
      filter,
    } = this;
    if (points.size === 0)
      return tolerance ? scene.pickWithin(view.core, cursor, tolerance, filter) : scene.pick(view.core, cursor, filter);
    let front = scene.pick(view.core, cursor, filter);
    for (const hit of this.pointsAt(cursor)) if (!front || this.#compare(hit, front) < 0) front = hit;
    if (!tolerance) return front;
    const near = scene.pickWithin(view.core, cursor, tolerance, filter);
    if (front?.kind !== 'point') return near;
    return near && tolerance.prefer === 'front' && this.#compare(near, front) < 0 ? near : front;
  }

  pickAll(cursor: Vec2Like, tolerance: Tolerance | null): Hit[] {
    const { context, view, filter } = this;
    const { scene } = context;
    const found = tolerance
      ? scene.pickAllWithin(view.core, cursor, tolerance, filter)
      : scene.pickAll(view.core, cursor, filter);
    const hits = withoutRepeats(found, (hit) => context.drawOf(hit.userData));
    const points = this.pointsAt(cursor).sort((a, b) => this.#compare(a, b));
    if (!tolerance) return points.length > 0 ? [...hits, ...points].sort((a, b) => this.#compare(a, b)) : hits;

    // One hit for each instance: that of its groups which is nearest the cursor.
    const best = new Map<string, Hit>();
    for (const hit of [...points, ...hits]) {
      const { object, instanceId, batchId } = context.targetOf(hit.userData);
      const key = `${object.id} ${instanceId ?? batchId}`;
      const rival = best.get(key);
      if (!rival || (rival.kind !== 'point' && hit.pixelDistance < rival.pixelDistance)) best.set(key, hit);
    }
    return [...best.values()].sort((a, b) => this.#compare(a, b));
  }

  pointsAt(cursor: Vec2Like): Hit[] {
    const { context } = this;
    return context.points.size > 0 ? pickPoints(context, this.view, toVec2(cursor), this.mask, this.filter) : [];
  }

  snap(cursor: Vec2Like, options: SnapOptions | undefined): Hit | null {
    return this.context.scene.snap(this.view.core, cursor, options, this.filter);
  }

  select(camera: Camera, region: Region, viewport: Rectangle, options: SelectOptions): Selected[] {
    const { context, view } = this;
    if ('points' in region && region.points.length < 3) return []; // A flick of the mouse, which encloses nothing.
    const area = areaOf(region);
    this.begin(camera, { x: (area.left + area.right) / 2, y: (area.top + area.bottom) / 2 }, viewport, options, area);
    const selected = context.scene.select(view.core, region, options, this.filter);
    if (!options.enclosed || listsElements(options)) return toSelections(context, selected, () => true);

    // An object is enclosed if all its groups are, seen or not.
    let enclosed: ReturnType<typeof byInstance> | undefined;
    return toSelections(context, selected, (owner, instance) => {
      const { length } = owner.drawsOf(instance);
      if (length === 1) return true;
      enclosed ??= byInstance(context, context.scene.select(view.core, region, { enclosed: true }, this.filter));
      return enclosed.get(owner)?.get(instance)?.length === length;
    });
  }

  /** As the core ranks hits. */
  #compare(a: Hit, b: Hit): number {
    const [first, second] = [this.context.drawOf(a.userData).style, this.context.drawOf(b.userData).style];
    const byDepth = a.distance - (first.depthBias ?? 0) - (b.distance - (second.depthBias ?? 0));
    return (second.overlay ?? 0) - (first.overlay ?? 0) || byDepth;
  }
}

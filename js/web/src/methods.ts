// The three ways to pick that the page compares.
import type { Picker, PickHit } from 'pickray/three';
import { Box3, Line, Matrix4, Mesh, Raycaster, Vector3, type Intersection, type Object3D } from 'three';
import type { Point } from './dom.js';
import type { Steps } from './runner.js';
import type { View } from './view.js';
import { drawablesOf, elementCountOf, isInstanced, itemsOf, worldMatrixOf, type Drawable, type Item } from './world.js';

export interface Method<Answer extends Item = Item> {
  /** Gives null for a miss. It may pause between steps, so that a slow pick does not hold up the page. */
  pick(cursor: Point): Steps<Answer | null>;
  /** What it took to be there, as lines in world space. */
  outline(answer: Answer): Vector3[][];
}

/** How far from a line or a point the cursor still picks it, in pixels. */
const thinRadius = 5;

const atOnce = <T>(value: T): Steps<T> => ({ next: () => ({ done: true, value }) });

function raycasterAt(view: View, cursor: Point): Raycaster {
  const raycaster = new Raycaster();
  raycaster.setFromCamera(view.toClip(cursor), view.camera);
  return raycaster;
}

export class PickrayMethod implements Method<PickHit> {
  readonly options: { radius?: number };

  constructor(
    private readonly view: View,
    private readonly picker: Picker,
  ) {
    this.options = drawablesOf(picker.root).every((object) => object instanceof Mesh) ? {} : { radius: thinRadius };
  }

  pick(cursor: Point) {
    return atOnce(this.picker.pick(this.view.camera, cursor, this.view.size, this.options));
  }

  outline() {
    return [];
  }
}

type Boxed = Item & { box: Box3 };

/** The nearest axis-aligned box that the ray enters. Each bounds an object or instance as it was modelled. */
export class BoxMethod implements Method<Boxed> {
  private readonly groups: { object: Drawable; items: Boxed[]; matrix?: Matrix4; version?: number }[];

  constructor(
    private readonly view: View,
    root: Object3D,
  ) {
    const boxed = (item: Item) => ({ ...item, box: new Box3() });
    this.groups = drawablesOf(root).map((object) => ({ object, items: itemsOf(object).map(boxed) }));
  }

  /** Fits the boxes of what has moved. */
  sync(): void {
    const matrix = new Matrix4();
    for (const group of this.groups) {
      const { object, items } = group;
      const version = isInstanced(object) ? object.instanceMatrix.version : 0;
      if (group.matrix?.equals(object.matrixWorld) && group.version === version) continue;
      Object.assign(group, { matrix: object.matrixWorld.clone(), version });
      if (!object.geometry.boundingBox) object.geometry.computeBoundingBox();
      for (const item of items) item.box.copy(object.geometry.boundingBox!).applyMatrix4(worldMatrixOf(item, matrix));
    }
  }

  pick(cursor: Point) {
    const { ray } = raycasterAt(this.view, cursor);
    const point = new Vector3();
    let [nearest, least]: [Boxed | null, number] = [null, Infinity];
    for (const { items } of this.groups) {
      for (const item of items) {
        const distance = ray.intersectBox(item.box, point)?.distanceToSquared(ray.origin) ?? Infinity;
        if (distance < least) [nearest, least] = [item, distance];
      }
    }
    return atOnce(nearest);
  }

  outline({ box: { min, max } }: Boxed) {
    const corner = (i: number) => new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z);
    const edgesFrom = (i: number) => [1, 2, 4].filter((bit) => !(i & bit)).map((bit) => [corner(i), corner(i | bit)]);
    return Array.from({ length: 8 }, (_, i) => edgesFrom(i)).flat();
  }
}

/** The indices that `Raycaster` is given between two pauses: a whole number of triangles. */
const step = 3 * 4000;

export class RaycasterMethod implements Method<Intersection> {
  private readonly objects: Drawable[];

  constructor(
    private readonly view: View,
    root: Object3D,
  ) {
    this.objects = drawablesOf(root);
  }

  *pick(cursor: Point) {
    const { view } = this;
    const raycaster = raycasterAt(view, cursor);
    // Its tolerance is in world units, and the default of 1 would be unfair to it.
    const threshold = view.pointAt(cursor).distanceTo(view.pointAt({ x: cursor.x + thinRadius, y: cursor.y }));
    raycaster.params.Line.threshold = raycaster.params.Points.threshold = threshold;

    const hits: Intersection[] = [];
    let work = 0;
    for (const object of this.objects) {
      const { geometry } = object;
      const count = elementCountOf(object);
      // A line would break where it was split, and each part of an instanced mesh costs a pass over the instances.
      const part = object instanceof Line ? count : step * (isInstanced(object) ? object.count || 1 : 1);
      for (let start = 0; start < count; start += part) {
        const whole = geometry.drawRange;
        geometry.drawRange = { start, count: part };
        object.raycast(raycaster, hits);
        geometry.drawRange = whole;
        work += Math.min(count, part);
        if (work < step) continue;
        work = 0;
        yield;
      }
    }
    return hits.sort((a, b) => a.distance - b.distance).at(0) ?? null;
  }

  outline(hit: Intersection) {
    const { object, face } = hit;
    if (!face || !(object instanceof Mesh)) return [];
    const matrix = worldMatrixOf(hit);
    const corner = (vertex: number) => object.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrix);
    return [[face.a, face.b, face.c, face.a].map(corner)];
  }
}

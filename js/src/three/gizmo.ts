import { Matrix4, Vector3, type BatchedMesh, type Camera, type InstancedMesh, type Object3D } from 'three';
import { Gizmo, type GizmoHandle, type GizmoOptions, type GizmoPrimitive, type Vec2 } from '../index.js';
import { toTarget, type Picker } from './picker.js';
import { toCursor, toRectangle } from './screen.js';
import { snapRadius } from './sight.js';
import type { Cursor, GizmoChange, SnapOptions, Target, Viewport } from './types.js';
import { View } from './view.js';

const instanceIn = ({ instanceId, batchId }: Target) => instanceId ?? batchId;

/** Whether `object`, or its instance, moves with `target`. */
function movesWith(object: Object3D | null, instance: number | undefined, target: Target): boolean {
  if (instanceIn(target) !== undefined) return object === target.object && instance === instanceIn(target);
  return object !== null && (object === target.object || movesWith(object.parent, undefined, target));
}

/** One target, and where it stood. */
class Moving {
  /** To world space, from the space that it moves in. */
  readonly #space = new Matrix4();
  readonly #start = new Matrix4();
  readonly #parts;

  constructor(readonly target: Target) {
    const { object } = target;
    const instance = instanceIn(target);
    object.updateWorldMatrix(true, false);
    this.#parts = [object.position.clone(), object.quaternion.clone(), object.scale.clone()] as const;
    if (instance === undefined) this.#start.copy(object.matrix);
    else (object as InstancedMesh | BatchedMesh).getMatrixAt(instance, this.#start);
    const space = instance === undefined ? object.parent : object;
    if (space) this.#space.copy(space.matrixWorld);
  }

  get world(): Matrix4 {
    return this.#space.clone().multiply(this.#start);
  }

  /** Null puts it back, to the last bit. */
  apply(change: Matrix4 | null): void {
    const { object } = this.target;
    if (this.#space.determinant() === 0) return;
    const matrix = change ? this.#space.clone().invert().multiply(change).multiply(this.world) : this.#start;
    const instance = instanceIn(this.target);
    if (instance !== undefined) {
      const mesh = object as InstancedMesh | BatchedMesh;
      mesh.setMatrixAt(instance, matrix);
      if ('instanceMatrix' in mesh) mesh.instanceMatrix.needsUpdate = true;
      // The renderer culls by these.
      mesh.boundingSphere = mesh.boundingBox = null;
      return;
    }
    object.matrix.copy(matrix);
    object.matrixWorldNeedsUpdate = true;
    const [position, quaternion, scale] = this.#parts;
    object.position.copy(position);
    object.quaternion.copy(quaternion);
    object.scale.copy(scale);
    if (!change) return;
    if (!isTranslation(change)) this.#takeTurnAndScale(matrix);
    if (!object.matrixAutoUpdate) return void object.position.setFromMatrixPosition(matrix);
    // Through the matrix that results, which allows for a pivot.
    object.updateMatrix();
    object.position
      .add(new Vector3().setFromMatrixPosition(matrix))
      .sub(new Vector3().setFromMatrixPosition(object.matrix));
  }

  /** Each axis keeps the sign of its scale, which `decompose` alone would move to x. */
  #takeTurnAndScale(matrix: Matrix4): void {
    const { quaternion, scale } = this.target.object;
    if (matrix.determinant() === 0) return;
    const signs = new Vector3(Math.sign(scale.x) || 1, Math.sign(scale.y) || 1, Math.sign(scale.z) || 1);
    matrix.clone().scale(signs).decompose(new Vector3(), quaternion, scale);
    quaternion.normalize();
    scale.multiply(signs);
  }
}

const isTranslation = ({ elements }: Matrix4) =>
  elements.every((value, i) => i >= 12 || value === (i % 5 === 0 ? 1 : 0));

/** Handles that move, turn or scale objects and instances. It adds nothing to the scene, and listens to no events. */
export class TransformGizmo {
  readonly #picker: Picker;
  readonly #gizmo = new Gizmo();
  readonly #view = new View();
  #isLocal = false;
  #targets: Target[] = [];
  #moving: Moving[] = [];
  /** Which camera of an `ArrayCamera` is meant: the one last pointed in. */
  #cursor: Vec2 = { x: 0, y: 0 };

  constructor(picker: Picker, options: GizmoOptions = {}) {
    this.#picker = picker;
    this.setOptions(options);
  }

  get options(): Readonly<Required<GizmoOptions>> {
    return { ...this.#gizmo.options, local: this.#isLocal };
  }

  /** What is left out stays as it is. Scaling is always along the target's own axes, since an object cannot shear. */
  setOptions(options: GizmoOptions): void {
    this.#gizmo.setOptions({ local: this.#isLocal, ...options });
    this.#isLocal = this.#gizmo.options.local;
    if (this.#gizmo.options.mode === 'scale') this.#gizmo.setOptions({ local: true });
  }

  /** It stands at the targets' mean origin, with the last one's axes. Null or none hides it. Any drag is cancelled. */
  attach(targets: Object3D | Target | null | readonly (Object3D | Target)[]): void {
    const given = [targets ?? []].flat().map(toTarget);
    this.cancelDrag();
    // What is below another target moves with that one.
    const wholes = new Set(given.filter((target) => instanceIn(target) === undefined).map(({ object }) => object));
    const isCarried = (object: Object3D | null): boolean =>
      object !== null && (wholes.has(object) || isCarried(object.parent));
    const unique = new Map(given.map((target) => [`${target.object.id} ${instanceIn(target)}`, target]));
    this.#targets = [...unique.values()].filter(
      (target) => !isCarried(instanceIn(target) === undefined ? target.object.parent : target.object),
    );
  }

  /** Null unless a drag is under way. */
  get dragged(): GizmoHandle | null {
    return this.#gizmo.dragged;
  }

  /** The handle at `cursor`. */
  pick(camera: Camera, cursor: Cursor, viewport: Viewport): GizmoHandle | null {
    const at = toCursor(cursor, viewport);
    return this.#gizmo.pick(this.#look(camera, viewport, at), at);
  }

  /** A cursor that takes `handle`. Null if none of it shows. */
  cursorOn(camera: Camera, handle: GizmoHandle, viewport: Viewport): Vec2 | null {
    return this.#gizmo.cursorOn(this.#look(camera, viewport), handle);
  }

  /** Takes the handle at `cursor`. False if there is none, or a drag is under way. */
  beginDrag(camera: Camera, cursor: Cursor, viewport: Viewport): boolean {
    const at = toCursor(cursor, viewport);
    if (!this.#gizmo.beginDrag(this.#look(camera, viewport, at), at)) return false;
    this.#moving = this.#targets.map((target) => new Moving(target));
    return true;
  }

  /** Moves the targets and syncs them. With `snap`, a move goes to what `Picker.snap` finds among the rest. */
  drag(camera: Camera, cursor: Cursor, viewport: Viewport, snap?: SnapOptions): GizmoChange {
    const { sight } = this.#picker;
    const at = toCursor(cursor, viewport);
    const core = this.#look(camera, viewport, at);
    if (snap) {
      const acceptObject = (object: Object3D, instance: number | undefined) =>
        !this.#targets.some((target) => movesWith(object, instance, target)) &&
        (!snap.acceptObject || snap.acceptObject(object, instance));
      sight.begin(camera, at, toRectangle(viewport), { layers: snap.layers, acceptObject }, snap.radius ?? snapRadius);
    }
    const change = this.#gizmo.drag(core, at, snap ? sight.context.scene : undefined, [], snap, sight.filter);
    const snapped = sight.describe(change.snapped);
    this.#apply(new Matrix4().fromArray(change.transform));
    const [offset, axis, factors] = [change.offset, change.axis, change.factors].map((v) => new Vector3().copy(v));
    return { offset, axis, angle: change.angle, factors, snapped };
  }

  /** Leaves the targets where they are. */
  endDrag(): void {
    if (this.dragged) this.#gizmo.endDrag();
    this.#moving = [];
  }

  /** Puts the targets back. */
  cancelDrag(): void {
    this.#gizmo.cancelDrag();
    this.#apply(null);
    this.#moving = [];
  }

  /** The lines and triangles to draw over the picture, in order. */
  draw(camera: Camera, viewport: Viewport, hovered: GizmoHandle | null = null): GizmoPrimitive[] {
    return this.#gizmo.draw(this.#look(camera, viewport), hovered);
  }

  /** Draws those on a 2D canvas whose units are the cursor's. */
  paint(
    context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D, camera: Camera, viewport: Viewport,
    hovered: GizmoHandle | null = null,
  ): void {
    const primitives = this.draw(camera, viewport, hovered);
    const { x, y, width, height } = this.#view.viewport;
    const styleOf = ({ color: [r, g, b, a] }: GizmoPrimitive) => `rgb(${255 * r} ${255 * g} ${255 * b} / ${a})`;
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    context.lineCap = 'round';
    context.beginPath();
    primitives.forEach((primitive, i) => {
      const [first, ...rest] = primitive.cursors;
      context.moveTo(first.x, first.y);
      for (const { x, y } of rest) context.lineTo(x, y);
      // Like neighbours share a path, which hides the seams between them.
      const next = primitives.at(i + 1);
      const style = styleOf(primitive);
      if (
        next?.cursors.length === primitive.cursors.length &&
        next.width === primitive.width &&
        styleOf(next) === style
      )
        return;
      context.fillStyle = context.strokeStyle = style;
      context.lineWidth = primitive.width;
      if (rest.length === 1) context.stroke();
      else context.fill();
      context.beginPath();
    });
    context.restore();
  }

  dispose(): void {
    this.#gizmo.dispose();
    this.#view.dispose();
  }

  /** Follows the targets, which something else may have moved, and gives the core's camera. */
  #look(camera: Camera, viewport: Viewport, cursor = this.#cursor) {
    if (!this.dragged) {
      this.#cursor = cursor;
      const worlds = this.#targets.map((target) => new Moving(target).world);
      const center = worlds.reduce((sum, world) => sum.add(new Vector3().setFromMatrixPosition(world)), new Vector3());
      if (worlds.length === 0) this.#gizmo.clearTarget();
      else this.#gizmo.setTarget(worlds.at(-1)!.setPosition(center.divideScalar(worlds.length)).elements);
    }
    this.#view.set(camera, toRectangle(viewport), this.#cursor, this.#picker.sight.context.options.renderer);
    return this.#view.core;
  }

  #apply(change: Matrix4 | null): void {
    for (const moving of this.#moving) moving.apply(change);
    for (const object of new Set(this.#moving.map(({ target }) => target.object))) this.#picker.sync(object);
  }
}

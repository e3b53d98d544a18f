import type { Intersection, Layers, Object3D, Plane, Vector3 } from 'three';
import type * as core from '../index.js';

/** The members of a `WebGLRenderer` or `WebGPURenderer` that decide what is drawn. They are read at each query. */
export interface RendererState {
  clippingPlanes?: readonly Plane[];
  localClippingEnabled?: boolean;
  getPixelRatio?(): number;
}

export interface PickerOptions {
  /** Without one there are no global clipping planes, and those of materials apply. */
  renderer?: RendererState;
  /** Told once of each thing that cannot be followed. The default is `console.warn`. */
  onWarning?: (message: string, object: Object3D) => void;
  /** `fast_queries` buys quicker rays with several times the memory and time to prepare. */
  tuning?: core.MeshDesc['tuning'];
}

/** Where the picture is: the canvas, or a rectangle in the cursor's units from the top left, such as a `DOMRect`. */
export type Viewport = HTMLElement | { x?: number; y?: number; width: number; height: number };

/** In CSS pixels, from the top left of the canvas if that is the viewport. Or a pointer event, mouse event or touch. */
export type Cursor = core.Vec2Like | { clientX: number; clientY: number };

/** A box, a lasso or a circle. */
export type Region =
  | { corner: Cursor; opposite: Cursor }
  | { points: readonly Cursor[] }
  | { center: Cursor; radius: number };

/** An object, or one instance of an `InstancedMesh` or a `BatchedMesh`. */
export interface Target { object: Object3D; instanceId?: number; batchId?: number }

export interface QueryOptions {
  /** In place of the camera's or the raycaster's. */
  layers?: Layers;
  /** What it refuses is not found, and hides nothing. `instance` is an `instanceId` or a `batchId`. */
  acceptObject?: (object: Object3D, instance: number | undefined) => boolean;
}

export interface PickOptions extends QueryOptions, Partial<core.Tolerance> {}
export interface SnapOptions extends QueryOptions, core.SnapOptions {}
export interface SelectOptions extends QueryOptions, Omit<core.SelectOptions, 'faces'> {}

/** `point` is always on the object. `distance` is from a perspective camera, or from an orthographic one's plane. */
export interface PickHit extends Intersection {
  kind: core.HitKind;
  /** From the cursor, in its units. */
  pixelDistance: number;
  /** The core's hit. Its `normal` is in world space, and its `vertices` are a snap's. */
  raw: core.Hit;
}

/** Each list ascends, and is empty unless it was asked for. */
export interface Selected extends Target {
  /** As an intersection numbers them: the `faceIndex` of triangles, or the `index` of lines and points. */
  primitives: Uint32Array;
  vertices: Uint32Array;
  /** Two vertex numbers for each. */
  edges: Uint32Array;
}

export interface Explanation extends Omit<core.Explanation, 'reason' | 'hit' | 'occluder'> {
  /** `not_followed` is for what is not below the root, draws nothing, or has data that cannot be used. */
  reason: core.Reason | 'not_followed';
  hit: PickHit | null;
  occluder: PickHit | null;
}

/** All that a drag has done so far, in world space. */
export interface GizmoChange {
  offset: Vector3;
  axis: Vector3;
  angle: number;
  factors: Vector3;
  snapped: PickHit | null;
}

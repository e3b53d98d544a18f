// The plain data that goes in and comes out. A name means what its C++ twin does.
import type { AlphaMap } from './mesh.js';
import type { SharedArray } from './buffers.js';

export interface Vec2 { x: number; y: number }
export interface Vec3 { x: number; y: number; z: number }
export type Vec2Like = Readonly<Vec2> | ArrayLike<number>;
export type Vec3Like = Readonly<Vec3> | ArrayLike<number>;
/** Sixteen numbers with the translation in 12 to 14, as in WebGL and three.js's `elements`. */
export type Mat4Like = ArrayLike<number>;

export interface Ray { origin: Vec3Like; direction: Vec3Like; maxDistance?: number }
/** Where `normal · p + offset >= 0` is kept. */
export interface Plane { normal: Vec3Like; offset: number }
export interface Sphere { center: Vec3Like; radius: number }
export interface Box { lower: Vec3Like; upper: Vec3Like }
export interface OrientedBox { center: Vec3Like; halfSize: Vec3Like; axes: readonly Vec3Like[] }
export interface Capsule { a: Vec3Like; b: Vec3Like; radius: number }
export type Shape = Sphere | Box | OrientedBox | Capsule;
/** Empty if `lower` is above `upper`. */
export interface Bounds { lower: Vec3; upper: Vec3 }

/** Names an object of one scene, and never another. It is opaque, never zero, and fits a `Float64Array`. */
export type ObjectId = number;
/** A number is a mask of 32 layers, as the bit operators make it. A bigint reaches all 64. */
export type Layers = number | bigint;

/** A typed array, or a plain one. */
export type Numbers = ArrayLike<number>;

/** A part of an array, as for interleaved vertices. It counts in the array's own numbers, not in bytes. */
export interface Strided {
  data: Numbers | SharedArray;
  /** The numbers in each element. */
  components: number;
  /** From one element to the next. The default is `components`. */
  stride?: number;
  offset?: number;
  /** Of elements. The default is as many as there are. */
  count?: number;
  /** The `Uint16Array` holds half-precision floats. */
  half?: boolean;
}

/** A bare array is grouped as the use needs: positions in threes. It is copied by the call that takes it. */
export type Attribute = Numbers | SharedArray | Strided;

export interface AlphaMapDesc {
  /** Row by row from texture coordinate (0, 0): one alpha each, or four channels as in `ImageData`. */
  texels: Attribute;
  width: number;
  height: number;
  /** Texels from one row to the next, if rows are padded. */
  rowLength?: number;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** A point of a triangle whose alpha is wanted. `texcoord` is before the cut-out's `transform`. */
export interface AlphaSample { primitive: number; barycentric: Vec3; texcoord: Vec2 }

/** Makes a range of triangles absent where factor × map × vertex alpha × callback is under `cutoff`. */
export interface Cutout {
  first?: number;
  /** The default is all from `first` on. */
  count?: number;
  cutoff?: number;
  factor?: number;
  map?: AlphaMap;
  sampling?: 'linear' | 'nearest';
  wrapU?: Wrap;
  wrapV?: Wrap;
  /** With t for these six numbers, (u, v) becomes (t0 u + t1 v + t2, t3 u + t4 v + t5). */
  transform?: Numbers;
  /** Gives an alpha, and always the same for the same place. */
  callback?: (sample: AlphaSample) => number;
}

export type Topology = 'triangles' | 'lines' | 'points' | 'triangle_strip' | 'line_strip';

export interface MeshDesc {
  /** Floats or halves; or 8- or 16-bit whole numbers, which are taken as they are. */
  positions: Attribute;
  indices?: Attribute;
  topology?: Topology;
  tuning?: 'balanced' | 'fast_queries';
  /** The part that is drawn. Primitives count from its start. */
  range?: { indexCount: number; firstIndex?: number; baseVertex?: number };
  /** The polygon of each primitive. */
  faces?: Attribute;
  texcoords?: Attribute;
  vertexAlpha?: Attribute;
  cutouts?: readonly Cutout[];
  /** Four for each vertex. */
  joints?: Attribute;
  weights?: Attribute;
  extraJoints?: Attribute;
  extraWeights?: Attribute;
  /** For each target, an offset for each vertex. */
  morphTargets?: readonly Attribute[];
}

/** How much is prepared, from 0 to 1. */
export interface Progress { fraction: number; done: boolean }

export type Cull = 'none' | 'back' | 'front';

export interface DrawStyle {
  /** Drawn over every lower overlay, whatever the depth. */
  overlay?: number;
  /** Ranks and hides as if it were this much nearer, in world units. */
  depthBias?: number;
  /** Of points and lines, in cursor units. With one, a plain pick hits them. */
  width?: number;
  billboard?: boolean;
  /** One unit is one cursor unit. */
  pixelSized?: boolean;
}

export interface ObjectDesc {
  transform?: Mat4Like;
  /** A whole number from 0 to 2^53 - 1, which hits give back. */
  userData?: number;
  layers?: Layers;
  cull?: Cull;
  visible?: boolean;
  style?: DrawStyle;
}

export interface ObjectInfo extends Required<ObjectDesc> {
  transform: number[];
  style: Required<DrawStyle>;
}

export type MatrixLayout = 'columns_4x4' | 'rows_4x4' | 'rows_3x4' | 'columns_4x3';
export type Fit = 'quick' | 'tight';

/** How an object stands at one moment. What is left out stays as it is. */
export interface Placement {
  transform: Mat4Like;
  palette?: readonly Mat4Like[];
  morphWeights?: Numbers;
  visible?: boolean;
  /** Stands for the `factor` of each of the mesh's cut-outs. */
  alphaFactor?: number;
}

export type DepthRange = 'zero_to_one' | 'minus_one_to_one' | 'one_to_zero' | 'one_to_minus_one';
export type Handedness = 'right' | 'left';

export interface Perspective {
  /** In radians. */
  fovY: number;
  aspect: number;
  nearDistance: number;
  /** May be `Infinity`. */
  farDistance: number;
  depthRange: DepthRange;
  handedness?: Handedness;
}

export interface Orthographic extends Omit<Perspective, 'fovY'> {
  /** In world units. */
  height: number;
}

export interface CameraDesc {
  view: Mat4Like;
  projection: Mat4Like;
  /** In framebuffer pixels from the top left. */
  viewport: { x?: number; y?: number; width: number; height: number };
  /** WebGL has `minus_one_to_one`, and WebGPU `zero_to_one`. */
  depthRange: DepthRange;
  /** Framebuffer pixels in a cursor unit: `devicePixelRatio`, if the viewport is in device pixels. */
  pixelScale?: number;
  clipYDown?: boolean;
}

export type HitKind = 'surface' | 'line' | 'point' | 'vertex' | 'edge' | 'midpoint' | 'cap' | 'intersection';

export interface Hit {
  kind: HitKind;
  object: ObjectId;
  userData: number;
  primitive: number;
  face: number;
  /** In world units from the ray's origin; for a cursor, from the near plane. */
  distance: number;
  /** From the cursor, in cursor units. */
  pixelDistance: number;
  /** In world space, as is `normal`. */
  position: Vec3;
  normal: Vec3;
  /** The weights of `vertices`. */
  barycentric: Vec3;
  texcoord: Vec2;
  /** Three of a triangle, two of a line or edge, one of a point or vertex, and none of a shape. */
  vertices: number[];
  frontFace: boolean;
}

/** A hit of the core, or one of `pickray/three`. */
export type HitLike = Hit | { raw: Hit };

/** What a query sees. A callback may query the scene but not change it. What it throws, the query throws. */
export interface Filter {
  layers?: Layers;
  /** What is on these layers and left out still hides things. */
  occluderLayers?: Layers;
  clipPlanes?: readonly Plane[];
  /** Where a clip plane cuts a solid, the cut is a surface. */
  caps?: boolean;
  acceptObject?: (object: ObjectId, userData: number) => boolean;
  acceptHit?: (hit: Hit) => boolean;
  /** Once it gives true, a selection or an explanation throws `cancelled`. */
  shouldCancel?: () => boolean;
}

export interface Tolerance {
  /** In cursor units. */
  radius: number;
  /** A surface hides a point only if it is in front by more than this, in world units. */
  bias?: number;
  prefer?: 'kind' | 'front';
}

export interface SnapOptions extends Partial<Tolerance> {
  vertices?: boolean;
  intersections?: boolean;
  midpoints?: boolean;
  edges?: boolean;
  surfaces?: boolean;
  /** An edge attracts only where the surface turns by more than this, in radians. */
  creaseAngle?: number;
  cornersOnly?: boolean;
}

export type Region =
  | { corner: Vec2Like; opposite: Vec2Like }
  | { points: readonly Vec2Like[] }
  | { center: Vec2Like; radius: number };

export interface SelectOptions {
  enclosed?: boolean;
  visibleOnly?: boolean;
  /** Just what `pick` finds at the region's pixel centres. */
  pixelsOnly?: boolean;
  primitives?: boolean;
  vertices?: boolean;
  edges?: boolean;
  faces?: boolean;
  bias?: number;
}

/** Each list ascends, and is empty unless it was asked for. */
export interface Selected {
  object: ObjectId;
  userData: number;
  primitives: Uint32Array;
  vertices: Uint32Array;
  /** Two vertex numbers for each. */
  edges: Uint32Array;
  faces: Uint32Array;
}

export type Reason =
  | 'picked' | 'hidden' | 'wrong_layer' | 'object_rejected' | 'outside_viewport' | 'before_near_plane'
  | 'past_far_plane' | 'clipped' | 'back_face' | 'front_face' | 'cut_out' | 'hit_rejected' | 'occluded'
  | 'needs_radius' | 'missed' | 'under_overlay' | 'depth_biased' | 'blocked' | 'capped';

export interface Explanation {
  reason: Reason;
  message: string;
  hit: Hit | null;
  occluder: Hit | null;
  alpha: number | null;
  pixelDistance: number | null;
}

export type PointerButton = 'left' | 'right' | 'middle' | 'back' | 'forward';

export interface PointerOptions {
  /** Past it a press becomes a drag, in cursor units. */
  clickRadius?: number;
  /** In seconds. */
  doubleClickTime?: number;
  /** A second finger cancels every press. */
  gestures?: boolean;
}

export interface PointerInput {
  cursor: Vec2Like;
  hit?: HitLike | null;
  /** In seconds: `event.timeStamp / 1000`. */
  time?: number;
  /** Any whole number, such as `event.pointerId`. */
  pointer?: number;
  overUi?: boolean;
}

/** C++'s `PointerEvent`, whose name the DOM has. */
export interface PickEvent {
  kind:
    | 'enter' | 'leave' | 'press' | 'release' | 'click' | 'double_click' | 'drag_start' | 'drag' | 'drag_end'
    | 'cancel';
  pointer: number;
  /** What was entered, left or pressed. Null for a press on empty space. */
  object: ObjectId | null;
  userData: number;
  cursor: Vec2;
  hit: Hit | null;
  button: PointerButton;
  pressCursor: Vec2;
  pressHit: Hit | null;
  delta: Vec2;
}

export type SelectMode = 'replace' | 'add' | 'subtract' | 'toggle';
/** With no lists, it is the whole object, as a `Hit` is too. */
export type SelectedLike = Pick<Selected, 'object'> & { userData?: number } & {
  [List in 'primitives' | 'vertices' | 'edges' | 'faces']?: Numbers;
};

/** To undo it, subtract `added` and then add `removed`. */
export interface SelectionChange { added: Selected[]; removed: Selected[] }

export type GizmoMode = 'translate' | 'rotate' | 'scale';
export type GizmoHandle = 'x' | 'y' | 'z' | 'yz' | 'zx' | 'xy' | 'view';

export interface GizmoOptions {
  mode?: GizmoMode;
  local?: boolean;
  /** These three are in cursor units. */
  size?: number;
  lineWidth?: number;
  tolerance?: number;
  translateStep?: number;
  rotateStep?: number;
  scaleStep?: number;
}

export interface GizmoChange {
  /** Each selected object's transform is now this times the one that it had when the drag began. */
  transform: number[];
  offset: Vec3;
  axis: Vec3;
  angle: number;
  factors: Vec3;
  snapped: Hit | null;
}

/** A line with round ends, or a triangle. Draw it blended, over the scene. */
export interface GizmoPrimitive {
  /** Two or three, in world space. */
  positions: Vec3[];
  /** The same on the screen. */
  cursors: Vec2[];
  width: number;
  /** sRGB and straight alpha, from 0 to 1. */
  color: number[];
  /** Null for a guide. */
  handle: GizmoHandle | null;
  highlighted: boolean;
}

import { askHit, askHits, askProgress, askSelected, getOptionalHit } from './answers.js';
import { putAttribute, putNumbers } from './buffers.js';
import { putFilter } from './callbacks.js';
import type { Camera } from './camera.js';
import { mismatch, PickrayError } from './errors.js';
import * as abi from './generated/abi.js';
import { Mesh } from './mesh.js';
import { Handled, handleOf } from './resource.js';
import { c, call, scratch, type Pointer } from './runtime.js';
import { askBool, askHandle, askSize, askTemporary, check, readList } from './status.js';
import { putTransforms } from './transforms.js';
import type {
  Attribute,
  Bounds,
  Cull,
  DrawStyle,
  Explanation,
  Filter,
  Fit,
  Hit,
  Layers,
  Mat4Like,
  MatrixLayout,
  Numbers,
  ObjectDesc,
  ObjectId,
  ObjectInfo,
  Placement,
  Progress,
  Ray,
  Reason,
  Region,
  Selected,
  SelectOptions,
  Shape,
  SnapOptions,
  Sphere,
  Tolerance,
  Vec2Like,
  Vec3Like,
} from './types.js';
import {
  getId,
  lengthOf,
  membersOf,
  putEach,
  putIds,
  putMat4,
  putVec2,
  putVec3,
  setVec2,
  toBool,
  toDouble,
  toId,
  toLayers,
  toWhole,
} from './values.js';

/** The kind of shape, as the C functions' names have it, and their argument for it. */
function putShape(shape: Shape, name: string, wanted = 'a sphere, a box, an oriented box or a capsule') {
  membersOf(shape, name);
  if ('halfSize' in shape) return ['oriented_box', abi.putOrientedBox(shape, 'box')] as const;
  if ('lower' in shape) return ['box', abi.putBox(shape, 'box')] as const;
  if ('a' in shape) return ['capsule', abi.putCapsule(shape, 'capsule')] as const;
  if ('center' in shape) return ['sphere', abi.putSphere(shape, 'sphere')] as const;
  throw mismatch(name, wanted, shape);
}

const putGeometry = (geometry: Mesh | Shape) =>
  geometry instanceof Mesh
    ? (['mesh', geometry.handle] as const)
    : putShape(geometry, 'geometry', 'a Mesh, a sphere, a box, an oriented box or a capsule');

function makeRegion(region: Region, to: Pointer<'region'>): number {
  membersOf(region, 'region');
  if ('corner' in region)
    return c.pickray_region_box(putVec2(region.corner, 'corner'), putVec2(region.opposite, 'opposite'), to);
  if ('points' in region)
    return c.pickray_region_lasso(putEach(region.points, 'points', 16, setVec2), region.points.length, to);
  if ('center' in region)
    return c.pickray_region_circle(putVec2(region.center, 'center'), toDouble(region.radius, 'radius'), to);
  throw mismatch('region', '{corner, opposite}, {points} or {center, radius}', region);
}

function checkSameLength(count: number, name: string, ids: ArrayLike<ObjectId>): void {
  if (lengthOf(ids, 'ids') !== count)
    throw new PickrayError('invalid_argument', `there are ${ids.length} ids, but ${count} ${name}`);
}

// The arguments that queries share.
const at = (camera: Camera) => handleOf(camera, 'camera');
const along = (ray: Ray) => abi.putRay(ray, 'ray');

function within(tolerance: Tolerance) {
  membersOf(tolerance, 'tolerance');
  return abi.putTolerance(tolerance, 'tolerance');
}

/** Objects to pick from. Every change counts from the next query on, and one that throws changes nothing. */
export class Scene extends Handled {
  constructor() {
    super(
      'the scene',
      call(() => askHandle<'scene'>((to) => c.pickray_scene_create(to))),
    );
  }

  // Objects

  add(geometry: Mesh | Shape, desc?: ObjectDesc): ObjectId {
    return call(() => {
      const [kind, given] = putGeometry(geometry);
      const id = scratch<'object_id'>();
      check(c[`pickray_scene_add_${kind}`](this.handle, given as never, abi.putObjectDesc(desc, 'desc'), id));
      return getId(id);
    });
  }

  /**
   * Adds an instance for each sixteen numbers of `transforms`, and gives the id of each.
   * `desc.transform` is applied after each, as a parent's is. Their user data counts up from `desc.userData`.
   */
  addMany(mesh: Mesh, transforms: Numbers, desc: ObjectDesc = {}): Float64Array {
    return call(() => {
      const count = lengthOf(transforms, 'transforms', 16);
      const given = abi.putObjectDesc(desc, 'desc');
      const ids = scratch<'object_id'>(8 * count);
      check(
        c.add_many(this.handle, handleOf(mesh, 'mesh'), given, putTransforms(transforms, desc.transform), count, ids),
      );
      const numbers = new Float64Array(count);
      for (let i = 0; i < count; ++i) numbers[i] = getId(ids + 8 * i);
      return numbers;
    });
  }

  remove(id: ObjectId): void {
    call(() => check(c.pickray_scene_remove(this.handle, toId(id))));
  }

  /** The object keeps its id and every setting, and loses its pose. */
  setMesh(id: ObjectId, mesh: Mesh): void {
    call(() => check(c.pickray_scene_set_mesh(this.handle, toId(id), handleOf(mesh, 'mesh'))));
  }

  /** Likewise. */
  setShape(id: ObjectId, shape: Shape): void {
    call(() => {
      const [kind, given] = putShape(shape, 'shape');
      check(c[`pickray_scene_set_${kind}`](this.handle, toId(id), given));
    });
  }

  /** To world space. Any affine matrix will do: it may mirror, shear or flatten. */
  setTransform(id: ObjectId, transform: Mat4Like): void {
    call(() => check(c.pickray_scene_set_transform(this.handle, toId(id), putMat4(transform, 'transform'))));
  }

  /** Sixteen numbers for each id. `parent` is applied after each. */
  setTransforms(ids: ArrayLike<ObjectId>, transforms: Numbers, parent?: Mat4Like): void {
    call(() => {
      checkSameLength(lengthOf(transforms, 'transforms', 16), 'transforms', ids);
      const matrices = putTransforms(transforms, parent);
      check(c.pickray_scene_set_transforms(this.handle, putIds(ids, 'ids'), matrices, ids.length));
    });
  }

  setVisible(id: ObjectId, visible: boolean): void {
    call(() => check(c.pickray_scene_set_visible(this.handle, toId(id), toBool(visible, 'visible'))));
  }

  setLayers(id: ObjectId, layers: Layers): void {
    call(() => check(c.pickray_scene_set_layers(this.handle, toId(id), toLayers(layers, 'layers'))));
  }

  setCull(id: ObjectId, cull: Cull): void {
    call(() => check(c.pickray_scene_set_cull(this.handle, toId(id), abi.cull.number(cull, 'cull'))));
  }

  setUserData(id: ObjectId, userData: number): void {
    call(() => check(c.pickray_scene_set_user_data(this.handle, toId(id), toWhole(userData, 'userData'))));
  }

  /** What is left out goes back to its default. */
  setStyle(id: ObjectId, style: DrawStyle): void {
    call(() => check(c.pickray_scene_set_style(this.handle, toId(id), abi.putDrawStyle(style, 'style'))));
  }

  // Poses. Each instance has its own. Morphing comes first, then skinning, then the object's transform.

  /** One matrix for each joint, from rest to posed in mesh space. It takes time in joints, not vertices. */
  setPose(id: ObjectId, palette: Attribute, layout: MatrixLayout = 'columns_4x4'): void {
    const order = abi.matrixLayout.number(layout, 'layout');
    call(() => check(c.pickray_scene_set_pose(this.handle, toId(id), putAttribute(palette, 'palette'), order)));
  }

  setMorphWeights(id: ObjectId, weights: Numbers): void {
    call(() => {
      const given = putNumbers<'float'>(weights, 'weights', Float32Array);
      check(c.pickray_scene_set_morph_weights(this.handle, toId(id), given, weights.length));
    });
  }

  /** Finished positions in mesh space, in place of the pose and the morph weights. */
  setPositions(id: ObjectId, positions: Attribute): void {
    call(() => check(c.pickray_scene_set_positions(this.handle, toId(id), putAttribute(positions, 'positions'))));
  }

  /** Gives these `vertices` of this one instance new rest positions, one for each, and keeps its pose. */
  moveVertices(id: ObjectId, vertices: Numbers, positions: Attribute): void {
    call(() => {
      const numbers = putNumbers<'uint32_t'>(vertices, 'vertices', Uint32Array);
      const places = putAttribute(positions, 'positions');
      check(c.pickray_scene_move_vertices(this.handle, toId(id), numbers, vertices.length, places));
    });
  }

  /** Back to the mesh as it was created. */
  resetPose(id: ObjectId): void {
    call(() => check(c.pickray_scene_reset_pose(this.handle, toId(id))));
  }

  /** Moves, poses, shows and fades many objects at once. */
  setPlacements(ids: ArrayLike<ObjectId>, placements: readonly Placement[]): void {
    call(() => {
      checkSameLength(lengthOf(placements, 'placements'), 'placements', ids);
      const given = putEach<'placement'>(placements, 'placements', abi.sizeOfPlacement, abi.setPlacement);
      check(c.pickray_scene_set_placements(this.handle, putIds(ids, 'ids'), given, ids.length));
    });
  }

  // Contents

  get size(): number {
    return call(() => askSize((to) => c.pickray_scene_size(this.handle, to)));
  }

  contains(id: ObjectId): boolean {
    return call(() => askBool((to) => c.pickray_scene_contains(this.handle, toId(id), to)));
  }

  /** The ids, ascending. */
  objects(): Float64Array {
    return call(() => {
      const id = scratch<'object_id'>();
      const objects = askTemporary<'list'>((to) => c.pickray_scene_objects(this.handle, to));
      return new Float64Array(
        readList(objects, (list, index) => {
          check(c.pickray_list_object(list, index, id));
          return getId(id);
        }),
      );
    });
  }

  /** The object's settings as they are now. */
  describe(id: ObjectId): ObjectInfo {
    return call(() => {
      const desc = abi.newObjectDesc();
      check(c.pickray_scene_describe(this.handle, toId(id), desc, abi.newDrawStyle()));
      return abi.getObjectDesc(desc);
    });
  }

  /** Of all that is visible, in world space. */
  bounds(fit?: Fit): Bounds;
  /** Of one object, in world space. */
  bounds(id: ObjectId, fit?: Fit): Bounds;
  bounds(first?: ObjectId | Fit, second?: Fit): Bounds {
    const isWhole = second === undefined && (first === undefined || typeof first === 'string');
    const fit = abi.fit.number((isWhole ? first : second) ?? 'quick', 'fit');
    return call(() => {
      const box = abi.newBox();
      if (isWhole) check(c.pickray_scene_bounds(this.handle, fit, box));
      else check(c.pickray_scene_object_bounds(this.handle, toId(first), fit, box));
      return abi.getBox(box);
    });
  }

  /** In bytes, beyond the copies of its meshes' arrays. */
  memoryUsage(): number {
    return call(() => askSize((to) => c.pickray_scene_memory_usage(this.handle, to)));
  }

  /** `Mesh.prepare` for every mesh. */
  prepare(budget = Infinity): Progress {
    return call(() => askProgress((to) => c.pickray_scene_prepare(this.handle, toDouble(budget, 'budget'), to)));
  }

  // Queries. Lists of hits run from front to back.

  /** What is drawn under `cursor`. */
  pick(camera: Camera, cursor: Vec2Like, filter?: Filter): Hit | null {
    return call(() =>
      askHit((to) => c.pickray_scene_pick(this.handle, at(camera), putVec2(cursor), putFilter(filter), to)),
    );
  }

  /** Every surface under `cursor`. Crossing an edge that an object's triangles share counts once. */
  pickAll(camera: Camera, cursor: Vec2Like, filter?: Filter): Hit[] {
    return call(() =>
      askHits((to) => c.pickray_scene_pick_all(this.handle, at(camera), putVec2(cursor), putFilter(filter), to)),
    );
  }

  /** Whether `pick` would hit, found with less work. */
  pickAny(camera: Camera, cursor: Vec2Like, filter?: Filter): boolean {
    return call(() =>
      askBool((to) => c.pickray_scene_pick_any(this.handle, at(camera), putVec2(cursor), putFilter(filter), to)),
    );
  }

  /** The first surface along a ray in world space. */
  raycast(ray: Ray, filter?: Filter): Hit | null {
    return call(() => askHit((to) => c.pickray_scene_raycast(this.handle, along(ray), putFilter(filter), to)));
  }

  raycastAll(ray: Ray, filter?: Filter): Hit[] {
    return call(() => askHits((to) => c.pickray_scene_raycast_all(this.handle, along(ray), putFilter(filter), to)));
  }

  raycastAny(ray: Ray, filter?: Filter): boolean {
    return call(() => askBool((to) => c.pickray_scene_raycast_any(this.handle, along(ray), putFilter(filter), to)));
  }

  /** The best visible thing near `cursor`: a point, else a line, else a surface. */
  pickWithin(camera: Camera, cursor: Vec2Like, tolerance: Tolerance, filter?: Filter): Hit | null {
    return call(() =>
      askHit((to) =>
        c.pickray_scene_pick_within(this.handle, at(camera), putVec2(cursor), within(tolerance), putFilter(filter), to),
      ),
    );
  }

  /** Each object's best candidate near `cursor`, whether or not something hides it. */
  pickAllWithin(camera: Camera, cursor: Vec2Like, tolerance: Tolerance, filter?: Filter): Hit[] {
    return call(() => {
      const near = within(tolerance);
      return askHits((to) =>
        c.pickray_scene_pick_all_within(this.handle, at(camera), putVec2(cursor), near, putFilter(filter), to),
      );
    });
  }

  /** A visible vertex near `cursor`, else a point of an edge, else the surface there. */
  snap(camera: Camera, cursor: Vec2Like, options?: SnapOptions, filter?: Filter): Hit | null {
    return call(() => {
      const asked = abi.putSnapOptions(options, 'options');
      return askHit((to) =>
        c.pickray_scene_snap(this.handle, at(camera), putVec2(cursor), asked, putFilter(filter), to),
      );
    });
  }

  /** What lies in a box, lasso or circle, by ascending id. */
  select(camera: Camera, region: Region, options?: SelectOptions, filter?: Filter): Selected[] {
    return call(() => {
      const area = askTemporary<'region'>((to) => makeRegion(region, to));
      const asked = abi.putSelectOptions(options, 'options');
      return askSelected((to) => c.pickray_scene_select(this.handle, at(camera), area, asked, putFilter(filter), to));
    });
  }

  /** The place that is nearest to `point` in world space, if one is within `maxDistance`. */
  closest(point: Vec3Like, maxDistance = Infinity, filter?: Filter): Hit | null {
    const reach = toDouble(maxDistance, 'maxDistance');
    return call(() =>
      askHit((to) => c.pickray_scene_closest(this.handle, putVec3(point, 'point'), reach, putFilter(filter), to)),
    );
  }

  /** What has a surface, line or point in a ball of world space, by ascending id. */
  overlap(sphere: Sphere, options?: SelectOptions, filter?: Filter): Selected[] {
    return call(() => {
      const ball = abi.putSphere(sphere, 'sphere');
      const asked = abi.putSelectOptions(options, 'options');
      return askSelected((to) => c.pickray_scene_overlap(this.handle, ball, asked, putFilter(filter), to));
    });
  }

  /** Why `pick` with the same arguments does or does not give the object `id`. */
  explain(camera: Camera, cursor: Vec2Like, id: ObjectId, filter?: Filter): Explanation {
    return call(() => this.#explain(camera, cursor, id, 0, filter));
  }

  /** The same for `pickWithin`. */
  explainWithin(camera: Camera, cursor: Vec2Like, id: ObjectId, tolerance: Tolerance, filter?: Filter): Explanation {
    return call(() => this.#explain(camera, cursor, id, within(tolerance), filter));
  }

  #explain(
    camera: Camera,
    cursor: Vec2Like,
    id: ObjectId,
    near: Pointer<'tolerance'> | 0,
    filter?: Filter,
  ): Explanation {
    const [why, hit, occluder] = [abi.newExplanation(), abi.newHit(), abi.newHit()];
    const asked = [this.handle, at(camera), putVec2(cursor), toId(id), near, putFilter(filter)] as const;
    check(c.pickray_scene_explain(...asked, why, hit, occluder));
    const { reason, message, alpha, pixelDistance } = abi.getExplanation(why);
    return {
      reason: reason as Reason, // A bad tolerance is an error here, and not a reason.
      message,
      hit: getOptionalHit(hit),
      occluder: getOptionalHit(occluder),
      alpha: Number.isNaN(alpha) ? null : alpha,
      pixelDistance: Number.isNaN(pixelDistance) ? null : pixelDistance,
    };
  }
}

import { InstancedMesh, Line, Matrix4, Mesh, Points, type Object3D, type Vector3 } from 'three';

/** A scene to pick in: the garden, or a file. */
export interface World {
  name: string;
  root: Object3D;
  /** Where the camera starts, and the radius about `target` that it keeps in view. */
  home: { eye: Vector3; target: Vector3; radius: number };
  /** Places worth pointing at from `home`. */
  examples: { label: string; point: Vector3 }[];
  /** What can be pointed at but not selected. */
  scenery?: Object3D;
  /** What the gizmo moves in place of any part, because an animation or a skeleton places the parts. */
  whole?: Object3D;
  /** Sets the pose for a time in seconds. */
  animate?: (time: number) => void;
}

export type Drawable = Mesh | Line | Points;

/** An object or one of its instances. A three.js intersection is one. */
export interface Item {
  object: Object3D;
  instanceId?: number;
}

export const isDrawable = (object: Object3D): object is Drawable =>
  object instanceof Mesh || object instanceof Line || object instanceof Points;
export const isInstanced = (object: Object3D): object is InstancedMesh => object instanceof InstancedMesh;

export function drawablesOf(root: Object3D): Drawable[] {
  const found: Drawable[] = [];
  root.traverse((object) => isDrawable(object) && found.push(object));
  return found;
}

export const itemsOf = (object: Object3D): Item[] =>
  isInstanced(object)
    ? Array.from({ length: object.count }, (_, instanceId) => ({ object, instanceId }))
    : [{ object }];

export const keyOf = (item?: Item | null) => (item ? `${item.object.id}/${item.instanceId ?? ''}` : '');

/** The first of each, in order. */
export function distinct<T extends Item>(items: T[]): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

export function nameOf(item?: Item | null): string {
  if (!item) return 'Nothing';
  // The glTF loader rewrites names to suit its animation paths, and keeps the file's own here.
  const original: unknown = item.object.userData.name;
  const name = (typeof original === 'string' && original) || item.object.name || 'Unnamed object';
  return item.instanceId === undefined ? name : `${name} #${item.instanceId + 1}`;
}

export function worldMatrixOf({ object, instanceId }: Item, to = new Matrix4()): Matrix4 {
  if (!isInstanced(object) || instanceId === undefined) return to.copy(object.matrixWorld);
  object.getMatrixAt(instanceId, to);
  return to.premultiply(object.matrixWorld);
}

/** Of indices, or of vertices if there are none. */
export const elementCountOf = ({ geometry }: Drawable) => (geometry.index ?? geometry.attributes.position)?.count ?? 0;

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

// Finds what has changed in a tree of Object3Ds. three.js gives no notice of most changes, so this compares, and it is
// laid out to touch little memory for an object that is as it was.
import type { Camera, LOD, Object3D, Scene } from 'three';
import type { Context, Lens } from './context.js';
import { BatchedFollower, InstancedFollower } from './crowds.js';
import type { Attention, Drawable, Follower } from './follower.js';
import { Single, SpriteFollower } from './single.js';

const noChildren: readonly Node[] = [];

class Node implements Attention {
  follower: Follower | null = null;
  needsUpdate = true;
  isShown = false;
  mask = 0;
  geometry: unknown = null;
  material: unknown = null;
  children = noChildren;
  parent: Node | null = null;
  /** Its matrices, and all below it, were updated in this sync. */
  isNew = true;

  /** `at` is where its matrix is kept. */
  constructor(
    readonly object: Object3D,
    readonly at: number,
  ) {}
}

function followerFor(context: Context, node: Node): Follower | null {
  const { object } = node;
  const given = [context, object as Drawable, node] as const;
  if ('isBatchedMesh' in object) return new BatchedFollower(...given);
  if ('isInstancedMesh' in object) return new InstancedFollower(...given);
  if ('isSprite' in object) return new SpriteFollower(...given);
  return 'isMesh' in object || 'isLine' in object || 'isPoints' in object ? new Single(...given) : null;
}

function areAncestorsVisible({ parent }: Object3D): boolean {
  return !parent || (parent.visible && areAncestorsVisible(parent));
}

function isSameMatrix(kept: Float64Array, at: number, m: number[]): boolean {
  return (
    kept[at] === m[0] && kept[at + 1] === m[1] && kept[at + 2] === m[2] &&
    kept[at + 3] === m[4] && kept[at + 4] === m[5] && kept[at + 5] === m[6] &&
    kept[at + 6] === m[8] && kept[at + 7] === m[9] && kept[at + 8] === m[10] &&
    kept[at + 9] === m[12] && kept[at + 10] === m[13] && kept[at + 11] === m[14]
  );
}

export class Graph {
  readonly #context: Context;
  readonly #root: Node;
  readonly #nodes = new Map<Object3D, Node>();
  readonly #lods = new Set<Node>();
  #matrices = new Float64Array(12 * 64);
  readonly #freePlaces: number[] = [];
  /** Those that have left their parents. By the end of a sync some have turned up elsewhere. */
  readonly #orphans: Node[] = [];

  constructor(context: Context, root: Object3D) {
    this.#context = context;
    this.#root = this.#add(root);
    this.#updateMatrices(root);
  }

  get root(): Object3D {
    return this.#root.object;
  }

  get hasLevels(): boolean {
    return this.#lods.size > 0;
  }

  followerOf(object: Object3D): Follower | null | undefined {
    return this.#nodes.get(object)?.follower;
  }

  syncAll(): void {
    this.#context.refresh();
    if ((this.root as Partial<Scene>).overrideMaterial)
      this.#context.sayLimit(
        'overrideMaterial is not followed, so objects are picked by their own materials',
        this.root,
      );
    this.#visit(this.#root, areAncestorsVisible(this.root));
    this.#dropOrphans();
  }

  syncOne(object: Object3D): void {
    const path: Object3D[] = [];
    let above: Object3D | null = object;
    for (; above && above !== this.root; above = above.parent) path.unshift(above);
    if (!above) {
      // It has left, or else it is above the root.
      const node = this.#nodes.get(object);
      if (node) this.#relink(node.parent!);
      else if (object.getObjectById(this.root.id)) this.syncOne(this.root);
      return this.#dropOrphans();
    }

    let node = this.#root;
    for (const child of path) {
      if (this.#nodes.get(child)?.parent !== node) this.#relink(node);
      node = this.#nodes.get(child)!;
    }
    this.#updateMatrices(object);
    object.traverse((each) => this.followerOf(each)?.refresh());
    this.#visit(node, areAncestorsVisible(object));
    this.#dropOrphans();
  }

  /** Chooses levels of detail as the renderer will. With `onlyNew`, just where it never has. */
  chooseLevels(camera: Camera, onlyNew: boolean): void {
    for (const node of this.#lods) {
      const lod = node.object as LOD;
      if (!node.isShown || !lod.autoUpdate || (onlyNew && !lod.levels.every((level) => level.object.visible))) continue;
      lod.update(camera);
      for (const child of node.children)
        if (child.parent === node && child.isShown !== child.object.visible) this.#visit(child, true);
    }
    this.#dropOrphans();
  }

  setLens(lens: Lens): void {
    const context = this.#context;
    const before = context.lens;
    context.lens = lens;
    if (lens.mirrored !== before.mirrored) {
      for (const { follower } of this.#nodes.values()) follower?.invalidate();
      for (const { follower } of this.#nodes.values()) if (follower?.isShown) follower.update(false);
    } else if (
      lens.perspective !== before.perspective ||
      lens.scaleX !== before.scaleX ||
      lens.scaleY !== before.scaleY
    ) {
      for (const follower of context.facing) if (follower.isShown) follower.update(false);
    }
  }

  dispose(): void {
    this.#drop(this.#root);
  }

  #visit(node: Node, isParentShown: boolean): void {
    const object = node.object as Drawable;
    const isShown = isParentShown && object.visible !== false;
    if (node.follower !== null) {
      if (isShown) {
        const moved = !isSameMatrix(this.#matrices, node.at, object.matrixWorld.elements);
        if (
          moved || node.needsUpdate || !node.isShown || node.geometry !== object.geometry ||
          node.material !== object.material || node.mask !== (object.layers.mask | 0)
        )
          this.#update(node, object, moved);
      } else if (node.isShown) {
        node.follower.hide();
      }
    }
    node.isShown = isShown;
    if (object.children.length > 0 || node.children !== noChildren) this.#visitChildren(node, isShown);
    node.isNew = false;
  }

  #visitChildren(node: Node, isShown: boolean): void {
    const objects = node.object.children;
    if (objects.length !== node.children.length) this.#relink(node);
    for (let i = 0; i < objects.length; ++i) {
      const child = node.children[i];
      if (child.object !== objects[i] || child.parent !== node) this.#relink(node);
      this.#visit(node.children[i], isShown);
    }
  }

  #update(node: Node, object: Drawable, moved: boolean): void {
    const m = object.matrixWorld.elements;
    for (let i = 0, at = node.at; i < 15; ++i) if ((i & 3) !== 3) this.#matrices[at++] = m[i];
    node.geometry = object.geometry;
    node.material = object.material;
    node.mask = object.layers.mask | 0;
    node.follower!.update(moved);
  }

  /** Gives a node the children that its object has now. */
  #relink(node: Node): void {
    // It may still list some that have turned up elsewhere.
    for (const child of node.children) if (child.parent === node) child.parent = null;
    const children = node.object.children.map((object) => {
      let child = this.#nodes.get(object);
      if (!child) {
        child = this.#add(object);
        // What has not been drawn yet has no world matrix.
        if (!node.isNew) this.#updateMatrices(object, false);
      }
      child.parent = node;
      return child;
    });
    for (const child of node.children) if (!child.parent) this.#orphans.push(child);
    node.children = children.length > 0 ? children : noChildren;
  }

  #updateMatrices(object: Object3D, withParents = true): void {
    if (!this.root.matrixWorldAutoUpdate) return;
    if (withParents) object.parent?.updateWorldMatrix(true, false);
    object.updateMatrixWorld(object.parent !== null);
  }

  #add(object: Object3D): Node {
    const node = new Node(object, this.#freePlaces.pop() ?? 12 * this.#nodes.size);
    if (node.at === this.#matrices.length) {
      const more = new Float64Array(2 * node.at);
      more.set(this.#matrices);
      this.#matrices = more;
    }
    node.follower = followerFor(this.#context, node);
    this.#nodes.set(object, node);
    if ('isLOD' in object) this.#lods.add(node);
    if ('isClippingGroup' in object) ++this.#context.clippingGroups;
    return node;
  }

  #dropOrphans(): void {
    for (let node; (node = this.#orphans.pop()); ) if (!node.parent) this.#drop(node);
  }

  #drop(node: Node): void {
    if (this.#nodes.get(node.object) !== node) return;
    this.#nodes.delete(node.object);
    for (const child of node.children) if (child.parent === node) this.#drop(child);
    node.parent = null;
    node.follower?.dispose();
    this.#freePlaces.push(node.at);
    this.#lods.delete(node);
    if ('isClippingGroup' in node.object) --this.#context.clippingGroups;
  }
}

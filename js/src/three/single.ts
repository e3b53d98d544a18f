// Objects that are drawn once.
import { Matrix4, type SkinnedMesh, type Sprite } from 'three';
import type { DrawStyle, ObjectId } from '../index.js';
import { userDataOf, type Draw } from './context.js';
import { Follower } from './follower.js';
import { Inputs } from './inputs.js';
import type { AnyMaterial } from './materials.js';

/** A mesh, line or set of points, which may be morphed or skinned. */
export class Single extends Follower {
  protected ids: ObjectId[] = [];
  #palette: Float64Array | undefined;
  #weights: Float32Array | undefined;

  idsOf(): ObjectId[] {
    return this.ids;
  }

  matrixOf(): Matrix4 {
    return this.object.matrixWorld;
  }

  weightsOf(): Float32Array | undefined {
    return this.#weights;
  }

  protected get isAnimated(): boolean {
    return 'isSkinnedMesh' in this.object || (this.data?.morphs.length ?? 0) > 0;
  }

  protected place(moved: boolean): void {
    const { scene } = this.context;
    const transform = this.matrixOf().elements;
    if (this.ids.length === 0) this.add(transform);
    else if (moved) for (const id of this.ids) scene.setTransform(id, transform);
    this.#morph();
    if ('isSkinnedMesh' in this.object) this.#skin(this.object as unknown as SkinnedMesh);
  }

  protected add(transform: number[], more?: DrawStyle): void {
    for (const draw of this.draws) if (draw.isDrawn) this.ids.push(this.#add(draw, transform, more));
  }

  protected unplace(): void {
    for (const id of this.ids.splice(0)) this.context.remove(id);
    this.#palette = this.#weights = undefined;
  }

  #add(draw: Draw, transform: number[], more?: DrawStyle): ObjectId {
    const { layers, cull } = draw;
    const style = more ? { ...draw.style, ...more } : draw.style;
    return this.context.scene.add(draw.shape.mesh, { transform, layers, cull, style, userData: userDataOf(draw, 0) });
  }

  #morph(): void {
    const count = this.data!.morphs.length;
    if (count === 0) return;
    const weights = (this.#weights ??= new Float32Array(count));
    let changed = false;
    for (let i = 0; i < count; ++i) {
      const weight = Math.fround(this.object.morphTargetInfluences?.[i] ?? 0);
      changed ||= weight !== weights[i];
      weights[i] = weight;
    }
    if (changed) for (const id of this.ids) this.context.scene.setMorphWeights(id, weights);
  }

  #skin(object: SkinnedMesh): void {
    if (!object.skeleton) throw new Error('it is bound to no skeleton');
    const skin = this.data!.skin!;
    const { length } = object.skeleton.bones;
    if (length < skin.boneCount) throw new Error(`skinIndex names bone ${skin.boneCount - 1}, but there are ${length}`);
    const isNew = !this.#palette;
    const palette = (this.#palette ??= skin.newPalette());
    if (skin.pose(object, palette) || isNew) for (const id of this.ids) this.context.scene.setPose(id, palette);
  }
}

const transform = new Matrix4();

/** A billboard. Without size attenuation, a perspective camera draws it at one size on the screen. */
export class SpriteFollower extends Single {
  /** What it takes a new object of the core to change. */
  readonly #shaping = new Inputs();
  readonly #turning = new Inputs();

  protected override get isAnimated(): boolean {
    return true;
  }

  protected override place(moved: boolean): void {
    const { scene, lens } = this.context;
    const { matrixWorld, center, geometry } = this.object as Sprite;
    const { rotation = 0, sizeAttenuation } = this.object.material as AnyMaterial;
    const pixelSized = lens.perspective && sizeAttenuation === false;
    const across = pixelSized ? lens.scaleX : Math.sign(lens.scaleX);
    const up = pixelSized ? lens.scaleY : Math.sign(lens.scaleY);
    if (this.#shaping.note(pixelSized).note(center.x).note(center.y).end()) this.unplace();
    const turned = this.#turning.note(rotation).note(across).note(up).end();
    if (!moved && !turned && this.ids.length > 0) return;

    const m = matrixWorld.elements;
    const width = Math.sqrt(m[0] ** 2 + m[1] ** 2 + m[2] ** 2);
    const height = Math.sqrt(m[4] ** 2 + m[5] ** 2 + m[6] ** 2);
    const cos = Math.cos(rotation);
    const sin = Math.sin(rotation);
    const { elements } = transform.set(
      across * cos * width, -across * sin * height, 0, m[12],
      up * sin * width, up * cos * height, 0, m[13],
      0, 0, 1, m[14],
      0, 0, 0, 1,
    );
    if (this.ids.length > 0) return scene.setTransform(this.ids[0], elements);
    this.add(elements, { billboard: true, pixelSized });
    if (this.ids.length === 0 || (center.x === 0.5 && center.y === 0.5)) return;
    const { position } = geometry.attributes;
    const corners = new Float32Array(3 * position.count);
    for (let i = 0; i < position.count; ++i)
      corners.set([position.getX(i) + 0.5 - center.x, position.getY(i) + 0.5 - center.y], 3 * i);
    scene.setPositions(this.ids[0], corners);
  }
}

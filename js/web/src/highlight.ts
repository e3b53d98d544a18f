import {
  Group,
  InstancedMesh,
  Line,
  LineBasicMaterial,
  Matrix4,
  MeshBasicMaterial,
  Points,
  PointsMaterial,
  type ColorRepresentation,
  type Material,
  type Object3D,
} from 'three';
import { isDrawable, isInstanced, keyOf, type Drawable, type Item } from './world.js';

/** Draws items again in one colour, over their own pixels. It is no part of the scene that is picked. */
export class Highlight extends Group {
  private keys = '';
  private follow: (() => void)[] = [];
  private readonly tints = new Map<Material, MeshBasicMaterial | LineBasicMaterial | PointsMaterial>();

  /** `xRay` shows what is hidden too. */
  constructor(
    private readonly opacity: number,
    private readonly xRay = false,
  ) {
    super();
  }

  /** Whether that changes the picture. */
  show(items: readonly Item[], color: ColorRepresentation): boolean {
    const keys = items.length > 0 ? `${items.map(keyOf).join()} ${JSON.stringify(color)}` : '';
    if (keys === this.keys) return false;
    this.keys = keys;
    for (const child of this.children) if (isInstanced(child)) child.dispose();
    this.clear();
    const instances = new Map<Object3D, number[]>();
    for (const { object, instanceId = 0 } of items) {
      if (!instances.has(object)) instances.set(object, []);
      instances.get(object)!.push(instanceId);
    }
    this.follow = [...instances].flatMap(([object, ids]) => (isDrawable(object) ? this.addTwin(object, ids) : []));
    for (const tint of this.tints.values()) tint.color.set(color);
    return true;
  }

  /** Before each frame. */
  update(): void {
    for (const follow of this.follow) follow();
  }

  override dispose(): void {
    super.dispose();
    this.show([], 0);
    for (const tint of this.tints.values()) tint.dispose();
  }

  private addTwin(object: Drawable, ids: number[]): () => void {
    const twin = isInstanced(object) ? new InstancedMesh(object.geometry, undefined, ids.length) : object.clone(false);
    twin.material = this.tintFor(object);
    Object.assign(twin, { matrixAutoUpdate: false, frustumCulled: false, castShadow: false, renderOrder: 1 });
    twin.morphTargetInfluences = object.morphTargetInfluences;
    this.add(twin);
    const matrix = new Matrix4();
    return () => {
      twin.matrix.copy(object.matrixWorld);
      twin.matrixWorldNeedsUpdate = true;
      if (!isInstanced(object) || !isInstanced(twin)) return;
      for (const [i, id] of ids.entries()) {
        object.getMatrixAt(id, matrix);
        twin.setMatrixAt(i, matrix);
      }
      twin.instanceMatrix.needsUpdate = true;
    };
  }

  private tintFor(object: Drawable): Material {
    const source = [object.material].flat()[0] as MeshBasicMaterial;
    let tint = this.tints.get(source);
    if (tint) return tint;
    const common = { transparent: true, depthWrite: false, depthTest: !this.xRay };
    if (object instanceof Points) tint = new PointsMaterial({ ...common, size: 6, sizeAttenuation: false });
    else if (object instanceof Line) tint = new LineBasicMaterial(common);
    else tint = this.surfaceTint(source, common);
    this.tints.set(source, tint);
    return tint;
  }

  private surfaceTint({ map, side, alphaTest }: MeshBasicMaterial, common: object): MeshBasicMaterial {
    const tint = new MeshBasicMaterial({ ...common, side, opacity: this.opacity, forceSinglePass: true });
    Object.assign(tint, { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 });
    if (alphaTest > 0) {
      // The map gives the outline, but not the colour.
      Object.assign(tint, { map, alphaTest: alphaTest * this.opacity });
      tint.onBeforeCompile = (shader) => {
        const plain = 'diffuseColor.rgb = diffuse;';
        shader.fragmentShader = shader.fragmentShader.replace('#include <color_fragment>', plain);
      };
    }
    return tint;
  }
}

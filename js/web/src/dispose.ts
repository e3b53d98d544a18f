import { SkinnedMesh, Texture, type Object3D } from 'three';
import { drawablesOf, isInstanced } from './world.js';

/** Frees what the GPU holds for everything below `root`. */
export function disposeAll(root: Object3D): void {
  for (const object of drawablesOf(root)) {
    object.geometry.dispose();
    for (const material of [object.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
    if (isInstanced(object)) object.dispose();
    if (object instanceof SkinnedMesh) object.skeleton.dispose();
  }
}

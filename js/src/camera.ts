import * as abi from './generated/abi.js';
import { Handled } from './resource.js';
import { c, call, type Pointer } from './runtime.js';
import { askBool, askHandle, check } from './status.js';
import type {
  CameraDesc, Handedness, Mat4Like, Orthographic, Perspective, Vec2, Vec2Like, Vec3, Vec3Like,
} from './types.js';
import { getMat4, getVec2, newMat4, newVec2, putMat4, putVec2, putVec3, toDouble } from './values.js';

/** The matrices and viewport that a frame was drawn with. A cursor counts from the top left, with y down. */
export class Camera extends Handled {
  constructor(desc: CameraDesc) {
    const create = () => askHandle<'camera'>((to) => c.pickray_camera_create(abi.putCameraDesc(desc, 'desc'), to));
    super('the camera', call(create));
  }

  /** For each new frame. */
  set(desc: CameraDesc): void {
    call(() => check(c.pickray_camera_set(this.handle, abi.putCameraDesc(desc, 'desc'))));
  }

  /** The ray through `cursor`, from the near plane, in world space. Its direction has unit length. */
  rayAt(cursor: Vec2Like): { origin: Vec3; direction: Vec3; maxDistance: number } {
    return call(() => {
      const ray = abi.newRay();
      check(c.pickray_camera_ray_at(this.handle, putVec2(cursor), ray));
      return abi.getRay(ray);
    });
  }

  /** Where a point of world space is drawn. Null at or behind a perspective camera's eye. */
  cursorAt(point: Vec3Like): Vec2 | null {
    return call(() => {
      const cursor = newVec2();
      const found = askBool((to) => c.pickray_camera_cursor_at(this.handle, putVec3(point, 'point'), cursor, to));
      return found ? getVec2(cursor) : null;
    });
  }

  /** Whether `cursor` is in the viewport. */
  contains(cursor: Vec2Like): boolean {
    return call(() => askBool((to) => c.pickray_camera_contains(this.handle, putVec2(cursor), to)));
  }
}

function askMatrix(ask: (to: Pointer<'mat4'>) => number): number[] {
  return call(() => {
    const to = newMat4();
    check(ask(to));
    return getMat4(to);
  });
}

/** Applies `b` first and then `a`. */
export function multiply(a: Mat4Like, b: Mat4Like): number[] {
  return askMatrix((to) => c.pickray_mat4_multiply(putMat4(a, 'a'), putMat4(b, 'b'), to));
}

/** A view matrix. */
export function lookAt(eye: Vec3Like, target: Vec3Like, up: Vec3Like, handedness: Handedness = 'right'): number[] {
  const hand = abi.handedness.number(handedness, 'handedness');
  return askMatrix((to) =>
    c.pickray_look_at(putVec3(eye, 'eye'), putVec3(target, 'target'), putVec3(up, 'up'), hand, to),
  );
}

function lensArguments({ aspect, nearDistance, farDistance, depthRange, handedness = 'right' }: Omit<Perspective, 'fovY'>) {
  return [
    toDouble(aspect, 'aspect'),
    toDouble(nearDistance, 'nearDistance'),
    toDouble(farDistance, 'farDistance'),
    abi.depthRange.number(depthRange, 'depthRange'),
    abi.handedness.number(handedness, 'handedness'),
  ] as const;
}

/** A projection matrix. */
export function perspective(lens: Perspective): number[] {
  return askMatrix((to) => c.pickray_perspective(toDouble(lens.fovY, 'fovY'), ...lensArguments(lens), to));
}

/** A projection matrix. */
export function orthographic(lens: Orthographic): number[] {
  return askMatrix((to) => c.pickray_orthographic(toDouble(lens.height, 'height'), ...lensArguments(lens), to));
}

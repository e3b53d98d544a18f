import type { Camera } from './camera.js';
import * as abi from './generated/abi.js';
import { Handled, handleOf } from './resource.js';
import { c, call, type Pointer } from './runtime.js';
import { askHandle, check } from './status.js';
import type { DragState, Vec2Like, Vec3Like } from './types.js';
import { putVec2, putVec3, toDouble } from './values.js';

const grab = (camera: Camera, cursor: Vec2Like, point: Vec3Like, name: string) =>
  [handleOf(camera, 'camera'), putVec2(cursor), putVec3(point, name)] as const;

/**
 * Turns a cursor's motion into a move, a turn or a scale in world space. Each begins at the `cursor` where the button
 * went down. A `radius` is that of the handle as it is drawn, in cursor units.
 */
export class Drag extends Handled {
  private constructor(begin: (to: Pointer<'drag'>) => number) {
    super(
      'the drag',
      call(() => askHandle(begin)),
    );
  }

  static onPlane(camera: Camera, cursor: Vec2Like, point: Vec3Like, normal: Vec3Like): Drag {
    return new Drag((to) =>
      c.pickray_drag_on_plane(...grab(camera, cursor, point, 'point'), putVec3(normal, 'normal'), to),
    );
  }

  static alongAxis(camera: Camera, cursor: Vec2Like, point: Vec3Like, axis: Vec3Like): Drag {
    return new Drag((to) =>
      c.pickray_drag_along_axis(...grab(camera, cursor, point, 'point'), putVec3(axis, 'axis'), to),
    );
  }

  static rotateAboutAxis(camera: Camera, cursor: Vec2Like, pivot: Vec3Like, axis: Vec3Like, radius = 80): Drag {
    const size = toDouble(radius, 'radius');
    return new Drag((to) =>
      c.pickray_drag_rotate_about_axis(...grab(camera, cursor, pivot, 'pivot'), putVec3(axis, 'axis'), size, to),
    );
  }

  static scaleAlongAxis(camera: Camera, cursor: Vec2Like, pivot: Vec3Like, axis: Vec3Like, radius = 80): Drag {
    const size = toDouble(radius, 'radius');
    return new Drag((to) =>
      c.pickray_drag_scale_along_axis(...grab(camera, cursor, pivot, 'pivot'), putVec3(axis, 'axis'), size, to),
    );
  }

  static scaleUniform(camera: Camera, cursor: Vec2Like, pivot: Vec3Like, radius = 80): Drag {
    const size = toDouble(radius, 'radius');
    return new Drag((to) => c.pickray_drag_scale_uniform(...grab(camera, cursor, pivot, 'pivot'), size, to));
  }

  /** Rounds the motion to multiples of `step`, or with zero does not. */
  setStep(step: number): void {
    call(() => check(c.pickray_drag_set_step(this.handle, toDouble(step, 'step'))));
  }

  /** Follows `cursor`, which may be outside the viewport. The camera may have moved. */
  update(camera: Camera, cursor: Vec2Like): DragState {
    return call(() => {
      const state = abi.newDragState();
      check(c.pickray_drag_update(this.handle, handleOf(camera, 'camera'), putVec2(cursor), state));
      return abi.getDragState(state);
    });
  }
}

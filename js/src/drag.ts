import type { Camera } from './camera.js';
import * as abi from './generated/abi.js';
import { Handled, handleOf } from './resource.js';
import { c, call, type Pointer } from './runtime.js';
import { askHandle, check } from './status.js';
import type { Vec2Like, Vec3, Vec3Like } from './types.js';
import { putVec2, putVec3, toDouble } from './values.js';

const grab = (camera: Camera, cursor: Vec2Like, point: Vec3Like, name: string) =>
  [handleOf(camera, 'camera'), putVec2(cursor), putVec3(point, name)] as const;

/** Each drag begins at the `cursor` where the button went down, and works in world space. */
abstract class AnyDrag extends Handled {
  #solved = false;

  protected constructor(camera: Camera, cursor: Vec2Like, begin: (to: Pointer<'drag'>) => number) {
    super(
      'the drag',
      call(() => askHandle(begin)),
    );
    this.follow(camera, cursor);
  }

  /** Whether the last cursor had a solution. Where there is none, the motion holds still. */
  get solved(): boolean {
    return this.#solved;
  }

  /** Rounds the motion to multiples of `step`, or with zero does not. */
  setStep(step: number): void {
    call(() => check(c.pickray_drag_set_step(this.handle, toDouble(step, 'step'))));
  }

  /** @internal */
  protected follow(camera: Camera, cursor: Vec2Like) {
    return call(() => {
      const to = abi.newDragState();
      check(c.pickray_drag_update(this.handle, handleOf(camera, 'camera'), putVec2(cursor), to));
      const state = abi.getDragState(to);
      this.#solved = state.solved;
      return state;
    });
  }
}

/** Turns a cursor's motion into motion on a plane or along an axis, through `point`. */
export class Drag extends AnyDrag {
  static onPlane(camera: Camera, cursor: Vec2Like, point: Vec3Like, normal: Vec3Like): Drag {
    return new Drag(camera, cursor, (to) =>
      c.pickray_drag_on_plane(...grab(camera, cursor, point, 'point'), putVec3(normal, 'normal'), to),
    );
  }

  static alongAxis(camera: Camera, cursor: Vec2Like, point: Vec3Like, axis: Vec3Like): Drag {
    return new Drag(camera, cursor, (to) =>
      c.pickray_drag_along_axis(...grab(camera, cursor, point, 'point'), putVec3(axis, 'axis'), to),
    );
  }

  /** Follows `cursor`, which may be outside the viewport, and gives the whole offset so far. */
  update(camera: Camera, cursor: Vec2Like): Vec3 {
    return this.follow(camera, cursor).offset;
  }
}

/** Turns a cursor's motion into a turn, through any number of revolutions. */
export class RotateDrag extends AnyDrag {
  /** `radius` is the ring's as it is drawn, in cursor units. */
  static aboutAxis(camera: Camera, cursor: Vec2Like, pivot: Vec3Like, axis: Vec3Like, radius = 80): RotateDrag {
    const size = toDouble(radius, 'radius');
    return new RotateDrag(camera, cursor, (to) =>
      c.pickray_drag_rotate_about_axis(...grab(camera, cursor, pivot, 'pivot'), putVec3(axis, 'axis'), size, to),
    );
  }

  /** Follows `cursor`, and gives the whole angle so far, in radians. */
  update(camera: Camera, cursor: Vec2Like): number {
    return this.follow(camera, cursor).angle;
  }
}

/** Turns a cursor's motion into a factor of scale. `radius` is the handle's length, in cursor units. */
export class ScaleDrag extends AnyDrag {
  static alongAxis(camera: Camera, cursor: Vec2Like, pivot: Vec3Like, axis: Vec3Like, radius = 80): ScaleDrag {
    const size = toDouble(radius, 'radius');
    return new ScaleDrag(camera, cursor, (to) =>
      c.pickray_drag_scale_along_axis(...grab(camera, cursor, pivot, 'pivot'), putVec3(axis, 'axis'), size, to),
    );
  }

  static uniform(camera: Camera, cursor: Vec2Like, pivot: Vec3Like, radius = 80): ScaleDrag {
    const size = toDouble(radius, 'radius');
    return new ScaleDrag(camera, cursor, (to) =>
      c.pickray_drag_scale_uniform(...grab(camera, cursor, pivot, 'pivot'), size, to),
    );
  }

  /** Follows `cursor`, and gives the whole factor so far, from 1. */
  update(camera: Camera, cursor: Vec2Like): number {
    return this.follow(camera, cursor).factor;
  }
}

import { getOptionalHit } from './answers.js';
import { putFilter } from './callbacks.js';
import type { Camera } from './camera.js';
import * as abi from './generated/abi.js';
import { Handled, handleOf } from './resource.js';
import { c, call, scratch, type Pointer } from './runtime.js';
import type { Scene } from './scene.js';
import { askBool, askHandle, askTemporary, check, readList } from './status.js';
import type {
  Filter,
  GizmoChange,
  GizmoHandle,
  GizmoOptions,
  GizmoPrimitive,
  Mat4Like,
  ObjectId,
  SnapOptions,
  Vec2,
  Vec2Like,
} from './types.js';
import { getMat4, getVec2, membersOf, newMat4, newVec2, putIds, putMat4, putVec2 } from './values.js';

const at = (camera: Camera) => handleOf(camera, 'camera');
const orNull = (handle: GizmoHandle | 'none') => (handle === 'none' ? null : handle);

function askGizmoHandle(ask: (to: Pointer<'gizmo_handle'>) => number): GizmoHandle | null {
  return call(() => {
    const to = scratch<'gizmo_handle'>();
    check(ask(to));
    return orNull(abi.gizmoHandle.get(to));
  });
}

function askChange(ask: (to: Pointer<'gizmo_change'>) => number, snapped?: Pointer<'hit'>): GizmoChange {
  const to = abi.newGizmoChange();
  check(ask(to));
  return { ...abi.getGizmoChange(to), snapped: snapped ? getOptionalHit(snapped) : null };
}

/** Handles that move, turn or scale a selection. It draws nothing itself, and keeps no camera. */
export class Gizmo extends Handled {
  #options!: Required<GizmoOptions>;

  constructor(options: GizmoOptions = {}) {
    super(
      'the gizmo',
      call(() => askHandle<'gizmo'>((to) => c.pickray_gizmo_create(to))),
    );
    this.setOptions(options);
  }

  get options(): Readonly<Required<GizmoOptions>> {
    return this.#options;
  }

  /** What is left out stays as it is. During a drag, steps count at once and the rest from its end. */
  setOptions(options: GizmoOptions): void {
    call(() => {
      const given = abi.putGizmoOptions({ ...this.#options, ...membersOf(options, 'options') }, 'options');
      check(c.pickray_gizmo_set_options(this.handle, given));
      this.#options = Object.freeze(abi.getGizmoOptions(given));
    });
  }

  get target(): number[] | null {
    return call(() => {
      const transform = newMat4();
      return askBool((to) => c.pickray_gizmo_target(this.handle, transform, to)) ? getMat4(transform) : null;
    });
  }

  /** Puts it at the origin of `transform`. A drag keeps the target that it began with, so any frame may call it. */
  setTarget(transform: Mat4Like): void {
    call(() => check(c.pickray_gizmo_set_target(this.handle, putMat4(transform, 'transform'))));
  }

  /** Hides it, and cancels any drag. */
  clearTarget(): void {
    call(() => check(c.pickray_gizmo_clear_target(this.handle)));
  }

  /** The handle drawn under `cursor`, or else the nearest within the tolerance. */
  pick(camera: Camera, cursor: Vec2Like): GizmoHandle | null {
    return askGizmoHandle((to) => c.pickray_gizmo_pick(this.handle, at(camera), putVec2(cursor), to));
  }

  /** A cursor that takes `handle`. Null if none of it shows. */
  cursorOn(camera: Camera, handle: GizmoHandle): Vec2 | null {
    return call(() => {
      const which = abi.gizmoHandle.number(handle, 'handle');
      const cursor = newVec2();
      const found = askBool((to) => c.pickray_gizmo_cursor_on(this.handle, at(camera), which, cursor, to));
      return found ? getVec2(cursor) : null;
    });
  }

  /** What to draw, in order. `hovered` is highlighted; during a drag, the dragged handle is. */
  draw(camera: Camera, hovered: GizmoHandle | null = null): GizmoPrimitive[] {
    return call(() => {
      const which = abi.gizmoHandle.number(hovered ?? 'none', 'hovered');
      const item = abi.newGizmoPrimitive();
      const drawing = askTemporary<'list'>((to) => c.pickray_gizmo_draw(this.handle, at(camera), which, to));
      return readList(drawing, (list, index) => {
        check(c.pickray_list_gizmo_primitive(list, index, item));
        const primitive = abi.getGizmoPrimitive(item);
        return { ...primitive, handle: orNull(primitive.handle) };
      });
    });
  }

  /** Takes the handle at `cursor`. False if there is none, or a drag is under way. */
  beginDrag(camera: Camera, cursor: Vec2Like): boolean {
    return call(() => askBool((to) => c.pickray_gizmo_begin_drag(this.handle, at(camera), putVec2(cursor), to)));
  }

  /**
   * Follows `cursor`, and gives all that the drag has done since it began. With a `scene`, a move goes as near as its
   * handle allows to what `scene.snap` finds at `cursor`. The objects that are `moving` neither attract nor hide.
   */
  drag(
    camera: Camera, cursor: Vec2Like, scene?: Scene, moving: ArrayLike<ObjectId> = [], snap?: SnapOptions,
    filter?: Filter,
  ): GizmoChange {
    return call(() => {
      const from = [this.handle, at(camera), putVec2(cursor)] as const;
      if (scene === undefined) return askChange((to) => c.pickray_gizmo_drag(...from, to));
      const among = [handleOf(scene, 'scene'), putIds(moving, 'moving'), moving.length] as const;
      const asked = [abi.putSnapOptions(snap, 'snap'), putFilter(filter)] as const;
      const snapped = abi.newHit();
      return askChange((to) => c.pickray_gizmo_drag_snapping(...from, ...among, ...asked, to, snapped), snapped);
    });
  }

  /** Applies the drag's change to the target, and gives that change. */
  endDrag(): GizmoChange {
    return call(() => askChange((to) => c.pickray_gizmo_end_drag(this.handle, to)));
  }

  /** Puts the target back where it began. Put your objects back too. */
  cancelDrag(): void {
    call(() => check(c.pickray_gizmo_cancel_drag(this.handle)));
  }

  /** Null unless a drag is under way. */
  get dragged(): GizmoHandle | null {
    return askGizmoHandle((to) => c.pickray_gizmo_dragged(this.handle, to));
  }
}

import { askHit, askSelected, getOptionalHit, readSelected } from './answers.js';
import * as abi from './generated/abi.js';
import { Handled, handleOf } from './resource.js';
import { c, call, scratch, type Pointer } from './runtime.js';
import type { Scene } from './scene.js';
import { askBool, askHandle, askSize, askTemporary, check, readList, temporary } from './status.js';
import type {
  Hit,
  HitLike,
  ObjectId,
  PickEvent,
  PointerButton,
  PointerInput,
  PointerOptions,
  Selected,
  SelectedLike,
  SelectionChange,
  SelectMode,
  Vec2Like,
} from './types.js';
import { lengthOf, membersOf, putEach, putVec2, toId, toUint32, toWhole } from './values.js';

function askEvents(ask: (to: Pointer<'list'>) => number): PickEvent[] {
  return call(() => {
    const [at, hit, pressHit] = [abi.newPointerEvent(), abi.newHit(), abi.newHit()];
    return readList(askTemporary(ask), (list, index) => {
      check(c.pickray_list_event(list, index, at, hit, pressHit));
      const event = abi.getPointerEvent(at);
      return { ...event, object: event.object || null, hit: getOptionalHit(hit), pressHit: getOptionalHit(pressHit) };
    });
  });
}

const buttonOf = (button: PointerButton) => abi.pointerButton.number(button, 'button');
const pointerOf = (pointer: number) => toWhole(pointer, 'pointer');
const rawOf = (hit: HitLike) => ('raw' in membersOf(hit, 'hit') ? (hit as { raw: Hit }).raw : (hit as Hit));
const putInput = (input: PointerInput) =>
  abi.putPointerInput(input?.hit ? { ...input, hit: rawOf(input.hit) } : input, 'input');
const putOptions = (options?: PointerOptions) => abi.putPointerOptions(options, 'options');

/** Turns input and hits into events. Every `press` ends in exactly one of `click`, `drag_end` and `cancel`. */
export class PointerTracker extends Handled {
  constructor(options?: PointerOptions) {
    super(
      'the tracker',
      call(() => askHandle<'pointer_tracker'>((to) => c.pickray_pointer_tracker_create(putOptions(options), to))),
    );
  }

  /** Call it too when the scene or the camera changes under a pointer at rest. */
  move(input: PointerInput): PickEvent[] {
    return askEvents((to) => c.pickray_pointer_tracker_move(this.handle, putInput(input), to));
  }

  press(button: PointerButton, input: PointerInput): PickEvent[] {
    return askEvents((to) => c.pickray_pointer_tracker_press(this.handle, buttonOf(button), putInput(input), to));
  }

  release(button: PointerButton, input: PointerInput): PickEvent[] {
    return askEvents((to) => c.pickray_pointer_tracker_release(this.handle, buttonOf(button), putInput(input), to));
  }

  /** Cancels the presses of one pointer, or of all, and they leave what they are over. */
  cancel(pointer?: number): PickEvent[] {
    if (pointer === undefined) return askEvents((to) => c.pickray_pointer_tracker_cancel(this.handle, to));
    return askEvents((to) => c.pickray_pointer_tracker_cancel_pointer(this.handle, pointerOf(pointer), to));
  }

  /** Cancels the presses on an object, and pointers over it leave it. */
  drop(id: ObjectId): PickEvent[] {
    return askEvents((to) => c.pickray_pointer_tracker_drop(this.handle, toId(id), to));
  }

  /** `drop` for each object that `scene` no longer holds. */
  dropRemoved(scene: Scene): PickEvent[] {
    return askEvents((to) => c.pickray_pointer_tracker_drop_removed(this.handle, handleOf(scene, 'scene'), to));
  }

  hovered(pointer = 0): Hit | null {
    return call(() => askHit((to) => c.pickray_pointer_tracker_hovered(this.handle, pointerOf(pointer), to)));
  }

  /** Whether a press that began in the scene is still held, as a drag or not. */
  pressed(button: PointerButton, pointer = 0): boolean {
    return call(() =>
      askBool((to) => c.pickray_pointer_tracker_pressed(this.handle, buttonOf(button), pointerOf(pointer), to)),
    );
  }

  dragging(button: PointerButton, pointer = 0): boolean {
    return call(() =>
      askBool((to) => c.pickray_pointer_tracker_dragging(this.handle, buttonOf(button), pointerOf(pointer), to)),
    );
  }

  /** Whether a pointer of a gesture is still down. */
  get gesturing(): boolean {
    return call(() => askBool((to) => c.pickray_pointer_tracker_gesturing(this.handle, to)));
  }
}

/** Steps through the objects under one spot as it is clicked again and again. */
export class ClickCycle extends Handled {
  constructor(options?: PointerOptions) {
    const create = () => askHandle<'click_cycle'>((to) => c.pickray_click_cycle_create(putOptions(options), to));
    super('the click cycle', call(create));
  }

  /** For each click, with the hits of `pickAll` or `pickAllWithin`: the first hit on the next object. */
  next<Given extends HitLike>(cursor: Vec2Like, hits: readonly Given[]): Given | null {
    return call(() => {
      const count = lengthOf(hits, 'hits');
      const raws = Array.from(hits, rawOf);
      const given = putEach<'hit'>(raws, 'hits', abi.sizeOfHit, abi.setHit);
      const next = askHit((to) => c.pickray_click_cycle_next(this.handle, putVec2(cursor), given, count, to));
      return next && hits[raws.findIndex(({ object }) => object === next.object)];
    });
  }

  /** The last click gave object `position` of `count`, as in "2 of 5". Both are zero if it gave none. */
  get position(): number {
    return call(() => askSize((to) => c.pickray_click_cycle_position(this.handle, to, scratch())));
  }

  get count(): number {
    return call(() => askSize((to) => c.pickray_click_cycle_position(this.handle, scratch(), to)));
  }

  /** The next click starts afresh. */
  reset(): void {
    call(() => check(c.pickray_click_cycle_reset(this.handle)));
  }
}

/** A hit has `vertices` too, but stands for its whole object. */
function setItem(at: number, value: unknown, name: string): void {
  const item = membersOf(value, name);
  abi.setSelected(at, 'barycentric' in item ? { object: item.object, userData: item.userData } : item, name);
}

/** What is selected: whole objects, or their primitives, vertices, edges and faces. */
export class SelectionSet extends Handled {
  constructor() {
    super(
      'the selection',
      call(() => askHandle<'selection_set'>((to) => c.pickray_selection_set_create(to))),
    );
  }

  apply(mode: SelectMode, items: readonly SelectedLike[]): SelectionChange {
    return call(() => {
      const how = abi.selectMode.number(mode, 'mode');
      const given = putEach<'selected'>(items, 'items', abi.sizeOfSelected, setItem);
      const second = scratch<'list'>();
      const added = askSelected((to) =>
        c.pickray_selection_set_apply(this.handle, how, given, items.length, to, second),
      );
      return { added, removed: readSelected(temporary(second)) };
    });
  }

  clear(): SelectionChange {
    return this.apply('replace', []);
  }

  /** Takes out each object that `scene` no longer holds. */
  dropRemoved(scene: Scene): SelectionChange {
    const drop = (to: Pointer<'list'>) => c.pickray_selection_set_drop_removed(this.handle, handleOf(scene, 'scene'), to);
    return { added: [], removed: call(() => askSelected(drop)) };
  }

  /** Whether the object is held, whole or in part. With a `primitive`, whether that is listed. */
  contains(id: ObjectId, primitive?: number): boolean {
    const isHeld = call(() => askBool((to) => c.pickray_selection_set_contains(this.handle, toId(id), to)));
    if (primitive === undefined) return isHeld;
    const number = toUint32(primitive, 'primitive');
    return isHeld && this.items().some(({ object, primitives }) => object === id && primitives.includes(number));
  }

  /** By ascending id. */
  items(): Selected[] {
    return call(() => askSelected((to) => c.pickray_selection_set_items(this.handle, to)));
  }

  /** The ids, ascending. */
  objects(): Float64Array {
    return Float64Array.from(this.items(), ({ object }) => object);
  }
}

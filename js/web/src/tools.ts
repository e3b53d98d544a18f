import { ClickCycle, PointerTracker, type GizmoMode, type PickEvent } from 'pickray';
import { TransformGizmo, type Picker, type PickHit } from 'pickray/three';
import type { Vector3 } from 'three';
import { chosenMethod, titles, type Comparison } from './comparison.js';
import { find, polyline, say, svgPath, valueOf, type Point } from './dom.js';
import { label, rulerMark, showGizmo, showProbe, snapMark } from './marks.js';
import type { View } from './view.js';
import { counted, distinct, nameOf, type Item, type World } from './world.js';

const hints = {
  pick: 'Point at anything. Click again for what lies behind. Drag to orbit.',
  lasso: 'Draw a loop around things to select them.',
  snap: 'Snap to corners, midpoints and edges. Click two to measure.',
  move: 'Click something, then drag a handle.',
};
const chosenTool = () => valueOf('tool') as keyof typeof hints;

const arrows: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** How far a press may stray and still be a click, in pixels. */
const clickRadius = 6;

const describeSnap = (hit: PickHit) => `${hit.kind} of ${nameOf(hit)}`;
const short = (value: number) => Number(value.toPrecision(3)).toLocaleString('en', { maximumSignificantDigits: 3 });

/** What the mouse, fingers and keys do in one world. */
export class Tools {
  selection: Item[] = [];
  /** Called when there is something new to show. `hasMoved` is whether objects have. */
  onChange: (hasMoved?: boolean) => void = () => {};
  private readonly tracker = new PointerTracker({ clickRadius, gestures: true });
  private readonly cycle = new ClickCycle({ clickRadius: 2 * clickRadius });
  private readonly gizmo: TransformGizmo;
  private readonly listening = new AbortController();
  /** The probe is at a mouse or pen that is over the scene, and otherwise at the last place clicked or shown. */
  private hover: Point | null = null;
  private pinned: Vector3;
  private isDragging = false;
  private isTouch = false;
  private lasso: Point[] = [];
  private measured: Vector3[] = [];
  private snapped: PickHit | null = null;

  constructor(
    private readonly view: View,
    private readonly world: World,
    private readonly picker: Picker,
    private readonly comparison: Comparison,
  ) {
    this.gizmo = new TransformGizmo(picker, { size: 85, lineWidth: 4 });
    this.pinned = world.examples.at(0)?.point ?? world.home.target;
    // In the capture phase, so that a press on the gizmo is known before the orbit controls see it.
    const options = { signal: this.listening.signal, capture: true };
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel', 'pointerleave'] as const)
      view.canvas.addEventListener(type, (event) => this.onPointer(event), options);
    view.canvas.addEventListener('keydown', (event) => this.onKey(event), options);
    find('#tools').addEventListener('change', () => this.onTool(), options);
    this.onTool();
  }

  /** Where the methods are asked. Null during a drag. */
  get cursor(): Point | null {
    const cursor = this.isDragging ? null : (this.hover ?? this.view.cursorAt(this.pinned));
    const { width, height } = this.view.size;
    return cursor && cursor.x >= 0 && cursor.x < width && cursor.y >= 0 && cursor.y < height ? cursor : null;
  }

  /** Whether the chosen method's answer should light up. */
  get isHovering(): boolean {
    return this.hover !== null && chosenTool() === 'pick';
  }

  pointAt(point: Vector3): void {
    [this.hover, this.pinned] = [null, point];
    this.onChange();
  }

  /** Draws the probe, the gizmo, the lasso and snaps. */
  draw(): void {
    const { view, cursor } = this;
    const tool = chosenTool();
    const handle = this.hover && this.gizmo.pick(view.camera, this.hover, view.size);
    showGizmo(this.gizmo.draw(view.camera, view.size, handle));
    view.canvas.style.cursor = handle ? 'grab' : 'crosshair';

    const marks = this.lasso.length > 0 ? [svgPath(`${polyline(this.lasso)}Z`, { class: 'lasso' })] : [];
    const ends = this.measured.flatMap((point) => view.cursorAt(point) ?? []);
    const snap = tool === 'snap' && cursor ? this.snapAt(cursor) : this.snapped;
    const snapCursor = snap && view.cursorAt(snap.point);
    if (snapCursor) marks.push(snapMark(snapCursor, snap.kind));
    if (snapCursor && ends.length === 1) ends.push(snapCursor);
    if (ends.length === 2) marks.push(rulerMark(ends));
    find('#marks').replaceChildren(...marks);

    find('#outlines').toggleAttribute('hidden', tool !== 'pick');
    find('#probe').style.opacity = snap ? '0' : '';
    if (tool === 'pick') showProbe(cursor, this.comparison.labels, view.size);
    else showProbe(snapCursor, snap ? [label(describeSnap(snap))] : [], view.size);
  }

  dispose(): void {
    this.listening.abort();
    for (const resource of [this.gizmo, this.tracker, this.cycle]) resource.dispose();
  }

  private onTool(): void {
    const tool = chosenTool();
    for (const row of document.querySelectorAll<HTMLElement>('[data-tool]')) row.hidden = row.dataset.tool !== tool;
    this.cancel();
    this.gizmo.setOptions({ mode: valueOf('mode') as GizmoMode });
    this.select(this.selection);
    say(tool === 'move' && this.selection.length > 0 ? 'Drag a handle. Escape puts it back.' : hints[tool]);
  }

  private onPointer(event: PointerEvent): void {
    const { tracker } = this;
    const { left, top } = this.view.canvas.getBoundingClientRect();
    const cursor = { x: event.clientX - left, y: event.clientY - top };
    const pointer = event.pointerId >>> 0;
    const input = { cursor, pointer, time: event.timeStamp / 1000 };
    const isGone = event.type === 'pointerleave' || event.type === 'pointercancel';
    this.isTouch = event.pointerType === 'touch';
    this.hover = isGone || this.isTouch ? null : cursor;

    let events: PickEvent[];
    if (isGone) events = tracker.cancel(pointer);
    else if (event.type === 'pointerup') events = tracker.release('left', input);
    else if (event.type === 'pointerdown' && event.button === 0) events = tracker.press('left', input);
    else events = tracker.move(input);
    if (event.type === 'pointerdown') this.view.canvas.setPointerCapture(event.pointerId);

    for (const { kind, pressCursor } of events) {
      if (kind === 'press') this.press(cursor);
      else if (kind === 'drag_start' || kind === 'drag') this.drag(pressCursor, cursor);
      else if (kind === 'drag_end') this.endDrag(event.shiftKey);
      else if (kind === 'click') this.click(cursor, event.shiftKey);
      else if (kind === 'cancel') this.abandonDrag();
    }
    this.onChange();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { width, height } = this.view.size;
    const { x, y } = this.cursor ?? { x: width / 2, y: height / 2 };
    const arrow = arrows[event.key];
    const step = event.shiftKey ? 1 : 10;
    if (arrow) {
      this.pointAt(this.view.pointAt({ x: x + step * arrow.x, y: y + step * arrow.y }));
    } else if (event.key === 'Enter' || event.key === ' ') {
      this.click({ x, y }, event.shiftKey);
    } else if (event.key === 'Escape') {
      if (!this.isDragging) this.selection = [];
      this.onTool();
    } else {
      return;
    }
    event.preventDefault();
  }

  private press(cursor: Point): void {
    const { camera, size } = this.view;
    this.gizmo.setOptions({ tolerance: this.isTouch ? 18 : 7 });
    const isOnHandle = this.gizmo.beginDrag(camera, cursor, size);
    this.view.setOrbiting(!isOnHandle && chosenTool() !== 'lasso');
  }

  private drag(start: Point, cursor: Point): void {
    this.isDragging = true;
    if (chosenTool() === 'lasso') this.lasso.push(...(this.lasso.length > 0 ? [cursor] : [start, cursor]));
    if (!this.gizmo.dragged) return;
    const { camera, size } = this.view;
    const change = this.gizmo.drag(camera, cursor, size, valueOf('snapping') ? this.snapOptions : undefined);
    this.snapped = change.snapped;
    const to = change.snapped ? ` to the ${describeSnap(change.snapped)}` : '';
    const { mode } = this.gizmo.options;
    if (mode === 'rotate') say(`Turned by ${Math.round((change.angle * 180) / Math.PI)}°`);
    else if (mode === 'scale') say(`Scaled by ${change.factors.toArray().map(short).join(', ')}`);
    else say(`Moved by ${short(change.offset.length())}${to}`);
    this.onChange(true);
  }

  private endDrag(adds: boolean): void {
    if (this.lasso.length >= 3) {
      const { camera, size } = this.view;
      const visibleOnly = valueOf('visibleOnly') !== null;
      this.select(this.picker.select(camera, { points: this.lasso }, size, { visibleOnly }), adds);
      this.saySelection();
    }
    this.gizmo.endDrag();
    this.abandonDrag();
  }

  private abandonDrag(): void {
    if (this.gizmo.dragged) {
      this.gizmo.cancelDrag();
      this.onChange(true);
    }
    [this.isDragging, this.lasso, this.snapped] = [false, [], null];
  }

  private cancel(): void {
    this.tracker.cancel();
    this.abandonDrag();
    this.cycle.reset();
    this.measured = [];
  }

  private click(cursor: Point, adds: boolean): void {
    this.abandonDrag();
    const { camera, size } = this.view;
    const hits = this.picker.pickAll(camera, cursor, size, this.comparison.pickray.options);
    this.pinned = hits.find((hit) => hit.pixelDistance === 0)?.point ?? this.view.pointAt(cursor);
    const method = chosenMethod();
    if (chosenTool() === 'snap') {
      this.measureTo(this.snapAt(cursor));
    } else if (method === 'pickray') {
      // What the scenery hides is out of reach.
      const end = hits.findIndex(({ object }) => object === this.world.scenery);
      const hit = this.cycle.next(cursor, hits.slice(0, end < 0 ? undefined : end));
      this.select(hit ? [hit] : [], adds);
      this.saySelection(this.cycle.count > 1 && !adds ? ` (${this.cycle.position} of ${this.cycle.count})` : '');
    } else {
      this.comparison.click(method, cursor, (answer) => {
        this.select(answer ? [answer] : [], adds);
        this.saySelection(`, by ${titles[method]}`);
      });
    }
  }

  private get snapOptions() {
    return { radius: this.isTouch ? 22 : 12, midpoints: true, creaseAngle: 0.6 };
  }

  private snapAt(cursor: Point): PickHit | null {
    return this.picker.snap(this.view.camera, cursor, this.view.size, this.snapOptions);
  }

  private measureTo(hit: PickHit | null): void {
    const from = this.measured.length === 1 ? this.measured : [];
    this.measured = hit ? [...from, hit.point] : [];
    if (!hit) say(hints.snap);
    else if (from.length === 0) say(`From the ${describeSnap(hit)}. Click another to measure.`);
    else say(`Distance ${short(from[0].distanceTo(hit.point))}, to the ${describeSnap(hit)}`);
    this.onChange();
  }

  private select(items: Item[], adds = false): void {
    const { scenery, whole } = this.world;
    this.selection = distinct([...(adds ? this.selection : []), ...items]).filter(({ object }) => object !== scenery);
    const targets = whole && this.selection.length > 0 ? [whole] : this.selection;
    this.gizmo.attach(chosenTool() === 'move' ? targets : []);
    this.onChange();
  }

  private saySelection(more = ''): void {
    const { length } = this.selection;
    if (length === 0) say('Nothing is selected');
    else say(`Selected ${length === 1 ? nameOf(this.selection[0]) : counted(length, 'object')}${more}`);
  }
}

import type { Explanation, Picker, PickHit } from 'pickray/three';
import { find, polyline, setText, svgPath, valueOf, type Point } from './dom.js';
import { label } from './marks.js';
import { BoxMethod, PickrayMethod, RaycasterMethod, type Method } from './methods.js';
import { Runner } from './runner.js';
import type { View } from './view.js';
import { keyOf, nameOf, type Item } from './world.js';

const names = ['boxes', 'raycaster', 'pickray'] as const;
export type MethodName = (typeof names)[number];
export const titles = { boxes: 'Boxes', raycaster: 'Raycaster', pickray: 'pickray' };
export const chosenMethod = () => valueOf('method') as MethodName;

type Verdict = [kind: 'right' | 'wrong' | 'unsure', text: string];
const signs = { right: '✓', wrong: '✗', unsure: '?' };

function faultOf({ reason, message, pixelDistance }: Explanation): string {
  if (reason === 'cut_out') return 'A hole in its texture';
  if (reason === 'occluded') return 'Behind something else';
  if (reason === 'back_face' || reason === 'front_face') return 'A side that is not drawn';
  if (reason === 'not_followed') return 'Its data cannot be used';
  if (reason !== 'missed' && reason !== 'needs_radius') return message;
  return pixelDistance ? `${Math.ceil(pixelDistance)} px from the pointer` : 'None of it is drawn here';
}

/** Asks all three methods about one cursor, and shows their answers, times and faults. */
export class Comparison {
  /** Called when a method has answered. */
  onAnswer = () => {};
  /** A line for each method, to put beside the cursor. */
  readonly labels = names.map((name) => label('', name));
  readonly pickray: PickrayMethod;
  readonly preparation = new Runner<void>();
  private readonly boxes: BoxMethod;
  private readonly methods: Record<MethodName, Method>;
  private readonly runners = {
    boxes: new Runner<Item | null>(),
    raycaster: new Runner<Item | null>(),
    pickray: new Runner<Item | null>(),
  };
  private readonly clicks = new Runner<Item | null>();
  private readonly outlines = names.map((name) => svgPath('', { class: name }));
  private cursor: Point | null = null;
  private question = '';
  private revision = 0;

  constructor(
    private readonly view: View,
    private readonly picker: Picker,
  ) {
    this.boxes = new BoxMethod(view, picker.root);
    this.pickray = new PickrayMethod(view, picker);
    this.methods = { boxes: this.boxes, raycaster: new RaycasterMethod(view, picker.root), pickray: this.pickray };
    find('#outlines').replaceChildren(...this.outlines);
  }

  /**
   * Builds in slices what pickray's first picks would build. Until `done`, they are answered but not timed.
   * `creation` is the milliseconds that the picker took to make.
   */
  prepare(creation: number, done: () => void): void {
    const { picker, preparation } = this;
    function* steps() {
      while (!picker.prepare(0.004).done) yield;
    }
    preparation.start(preparation.once(steps), (milliseconds) => {
      preparation.stopwatch.add(creation + milliseconds);
      done();
    });
  }

  /** After the scene has changed. */
  sync(): void {
    this.boxes.sync();
    ++this.revision;
  }

  /** A slow method starts afresh for a new cursor or camera. A change of scene lets it finish, or it never would. */
  ask(cursor: Point): void {
    const { camera, size } = this.view;
    const question = JSON.stringify([cursor, size, camera.matrixWorld.elements]);
    const isNew = question !== this.question;
    [this.cursor, this.question] = [cursor, question];
    // pickray is first, since the others are judged by its answer, which it has after one step.
    for (const name of [...names].reverse()) {
      if (this.runners[name].isBusy && !isNew && name !== 'pickray') continue;
      this.start(name, cursor);
      if (this.runners[name].isBusy) this.showBusy(name, isNew);
    }
  }

  /** The latest. */
  answerOf(name: MethodName): Item | null {
    return this.cursor && this.runners[name].result;
  }

  /** Asks one method, apart from the comparison, so that the cursor is free to move on. */
  click(name: MethodName, cursor: Point, use: (answer: Item | null) => void): void {
    this.clicks.start(this.methods[name].pick(cursor), use);
  }

  dispose(): void {
    this.pause();
    this.clicks.stop();
    this.preparation.stop();
  }

  /** Until the next `ask`. */
  pause(): void {
    for (const name of names) {
      this.runners[name].stop();
      find(`.method.${name}`).ariaBusy = 'false';
    }
    [this.cursor, this.question] = [null, ''];
    for (const outline of this.outlines) outline.setAttribute('d', '');
  }

  private start(name: MethodName, cursor: Point): void {
    const { revision } = this;
    const runner = this.runners[name];
    const pick = () => this.methods[name].pick(cursor);
    const isTimed = name !== 'pickray' || !this.preparation.isBusy;
    runner.start<unknown>(isTimed ? runner.timed(pick) : runner.once(pick), () => {
      const isStale = revision !== this.revision;
      this.show(name, this.judge(name, cursor, isStale));
      this.onAnswer();
      if (isStale) this.start(name, cursor);
    });
  }

  private judge(name: MethodName, cursor: Point, isStale: boolean): Verdict {
    const answer = this.runners[name].result;
    const drawn = this.runners.pickray.result as PickHit | null;
    if (keyOf(answer) === keyOf(drawn)) {
      if (!drawn) return ['right', 'Nothing is drawn here'];
      return ['right', drawn.pixelDistance >= 1 ? 'Drawn just beside it' : 'What is drawn here'];
    }
    const { camera, size } = this.view;
    const why = answer && this.picker.explain(camera, cursor, size, answer, this.pickray.options);
    if (isStale && why?.reason !== 'cut_out') return ['unsure', 'The scene moved on before it answered'];
    // An explanation speaks for the object's children too, so a wrong answer may be called picked.
    return ['wrong', !why || why.reason === 'picked' ? `It misses ${nameOf(drawn)}` : faultOf(why)];
  }

  private show(name: MethodName, [kind, text]: Verdict): void {
    const { result: answer, stopwatch } = this.runners[name];
    const card = find(`.method.${name}`);
    card.dataset.verdict = kind;
    setText(find('.answer', card), nameOf(answer));
    setText(find('.verdict', card), `${signs[kind]} ${text}`);
    setText(find('.time', card), stopwatch.toString() || 'preparing…');
    card.title = `${nameOf(answer)}: ${text}`; // A narrow card cuts them short.
    card.ariaBusy = 'false';

    const index = names.indexOf(name);
    setText(this.labels[index], `${signs[kind]} ${titles[name]}: ${nameOf(answer)}`);
    const isOutlined = answer && (kind === 'wrong' || name === chosenMethod());
    const outline = isOutlined ? this.methods[name].outline(answer) : [];
    const lines = outline.map((line) => line.map((at) => this.view.cursorAt(at)));
    const inView = lines.filter((line): line is Point[] => !line.includes(null));
    this.outlines[index].setAttribute('d', inView.map(polyline).join(''));
  }

  private showBusy(name: MethodName, isNewQuestion: boolean): void {
    const index = names.indexOf(name);
    find(`.method.${name}`).ariaBusy = 'true';
    if (!isNewQuestion) return;
    setText(this.labels[index], `… ${titles[name]}`);
    this.outlines[index].setAttribute('d', '');
  }
}

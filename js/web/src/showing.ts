import type { Picker } from 'pickray/three';
import { Mesh } from 'three';
import { chosenMethod, Comparison } from './comparison.js';
import { disposeAll } from './dispose.js';
import { complain, find, reasonOf, setText } from './dom.js';
import { Highlight } from './highlight.js';
import { Stopwatch } from './stopwatch.js';
import { Tools } from './tools.js';
import type { View } from './view.js';
import { counted, drawablesOf, elementCountOf, isInstanced, type World } from './world.js';

const selectionColor = 0xff2fd0;

function factsOf({ name, root }: World): string {
  let [objects, triangles] = [0, 0];
  for (const object of drawablesOf(root)) {
    const copies = isInstanced(object) ? object.count : 1;
    objects += copies;
    if (object instanceof Mesh) triangles += copies * Math.floor(elementCountOf(object) / 3);
  }
  return `${name}: ${counted(objects, 'object')}, ${counted(triangles, 'triangle')}`;
}

/** One world on show. It owns the world and its picker, and draws a frame only when something has changed. */
export class Showing {
  private readonly comparison: Comparison;
  private readonly tools: Tools;
  private readonly hovered = new Highlight(0.35);
  private readonly selected = new Highlight(0.42);
  private readonly selectedBehind = new Highlight(0.16, true);
  private readonly highlights = [this.hovered, this.selected, this.selectedBehind];
  private readonly syncTime = new Stopwatch();
  private readonly facts: string;
  private readonly stale = { scene: true, picture: true, answers: true };
  private request = 0;
  private isPlaying = false;
  private time = 0;
  private lastFrame: number | null = null;

  constructor(
    private readonly view: View,
    readonly world: World,
    private readonly picker: Picker,
    creation: number,
  ) {
    this.facts = factsOf(world);
    this.comparison = new Comparison(view, picker);
    this.tools = new Tools(view, world, picker, this.comparison);
    this.comparison.onAnswer = () => this.schedule();
    this.comparison.prepare(creation, () => this.invalidate('answers'));
    this.tools.onChange = (hasMoved) => this.invalidate(hasMoved ? 'scene' : 'answers');
    view.onChange = () => this.invalidate('picture', 'answers');
    view.scene.add(world.root, ...this.highlights);
    view.goHome(world.home);
    find('#stage').classList.toggle('outdoors', world.scenery !== undefined);

    const buttons = world.examples.map(({ label, point }) => {
      const onclick = () => {
        find('#tools [value=pick]').click();
        view.goHome(world.home);
        this.tools.pointAt(point);
      };
      return Object.assign(document.createElement('button'), { type: 'button', textContent: label, onclick });
    });
    find('#examples').replaceChildren(...buttons);
  }

  play(isPlaying: boolean): void {
    this.isPlaying = isPlaying && this.world.animate !== undefined;
    this.lastFrame = null;
    this.schedule();
  }

  invalidate(...parts: (keyof typeof this.stale)[]): void {
    for (const part of parts) this.stale[part] = true;
    this.schedule();
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.view.scene.remove(this.world.root, ...this.highlights);
    for (const resource of [this.comparison, this.tools, ...this.highlights, this.picker]) resource.dispose();
    disposeAll(this.world.root);
  }

  private schedule(): void {
    find('#stage').toggleAttribute('data-drawing', true);
    this.request ||= requestAnimationFrame((now) => {
      try {
        this.frame(now);
      } catch (error) {
        this.isPlaying = false;
        complain(`“${this.world.name}” cannot be shown: ${reasonOf(error)}.`);
      }
      // Only now, so that what the frame itself changes asks for no other.
      this.request = 0;
      if (this.isPlaying) this.schedule();
      else find('#stage').removeAttribute('data-drawing');
    });
  }

  private frame(now: number): void {
    const { stale, tools, comparison, view } = this;
    if (this.isPlaying) this.time += Math.min(now - (this.lastFrame ?? now), 250) / 1000;
    this.lastFrame = now;
    const hasChanged = stale.scene || this.isPlaying;
    if (hasChanged) this.sync();

    const { cursor } = tools;
    if (!cursor) comparison.pause();
    else if (hasChanged || stale.answers) comparison.ask(cursor);
    tools.draw();
    this.showFacts();

    const method = chosenMethod();
    const answer = tools.isHovering ? comparison.answerOf(method) : null;
    const hovered = answer && answer.object !== this.world.scenery ? [answer] : [];
    const tints = [
      this.hovered.show(hovered, 0xffffff),
      this.selected.show(tools.selection, selectionColor),
      this.selectedBehind.show(tools.selection, selectionColor),
    ];
    if (hasChanged || stale.picture || tints.includes(true)) {
      for (const highlight of this.highlights) highlight.update();
      view.render();
    }
    stale.scene = stale.picture = stale.answers = false;
  }

  private showFacts(): void {
    const facts = [this.facts];
    const { preparation } = this.comparison;
    if (!preparation.isBusy) facts.push(`set-up ${preparation.stopwatch.toString()}`);
    if (this.isPlaying) facts.push(`sync ${this.syncTime.toString()}`);
    setText(find('#facts'), facts.join(' · '));
  }

  private sync(): void {
    this.world.animate?.(this.time);
    this.world.root.updateMatrixWorld();
    const start = performance.now();
    this.picker.sync();
    this.syncTime.add(performance.now() - start);
    this.comparison.sync();
    this.view.renderer.shadowMap.needsUpdate = true;
  }
}

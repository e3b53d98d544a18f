import { init } from 'pickray';
import { Picker } from 'pickray/three';
import { complain, find, reasonOf, say, setText } from './dom.js';
import { chosenFiles, droppedFiles, type Files } from './files.js';
import { makeGarden } from './garden/garden.js';
import { Showing } from './showing.js';
import { formatTime, tick } from './stopwatch.js';
import { View } from './view.js';
import type { World } from './world.js';

const play = find<HTMLButtonElement>('#play');
const chooser = find<HTMLInputElement>('#files');

let view: View;
let showing: Showing | undefined;
let isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;
/** Counts the worlds asked for, so that a slow one does not replace a later one. */
let latest = 0;

function updatePlay(): void {
  play.disabled = !showing?.world.animate;
  setText(play, isPlaying && !play.disabled ? 'Pause' : 'Play');
  showing?.play(isPlaying);
}

/** The world on show stays until the new one is known to be good. */
async function show(name: string, load: () => Promise<{ world: World; warnings: string[] }>): Promise<void> {
  const turn = ++latest;
  say(`Opening “${name}”…`);
  try {
    const [{ world, warnings }] = await Promise.all([load(), init()]);
    const report = () => complain(warnings.length > 0 ? `“${name}” is shown, but ${warnings.join('; ')}.` : '');
    const onWarning = (message: string) => warnings.push(message) && showing?.world === world && report();
    const start = performance.now();
    const picker = await Picker.create(world.root, { renderer: view.renderer, onWarning });
    const creation = performance.now() - start;
    if (turn !== latest) return picker.dispose();
    showing?.dispose();
    showing = new Showing(view, world, picker, creation);
    updatePlay();
    report();
  } catch (error) {
    if (turn !== latest) return;
    complain(`“${name}” cannot be opened: ${reasonOf(error)}.`);
    say(showing ? `Still showing “${showing.world.name}”` : 'There is nothing to show');
  }
}

const showGarden = () => show('Garden', () => Promise.resolve({ world: makeGarden(), warnings: [] }));

async function showFiles(files: Files): Promise<void> {
  const paths = [...files.keys()];
  if (paths.length === 0) return;
  const models = paths.filter((path) => /\.(gltf|glb)$/i.test(path));
  const path = models[0] ?? paths[0];
  await show(files.get(path)!.name, async () => {
    const { loadWorld } = await import('./gltf.js');
    const loaded = await loadWorld(path, files);
    if (models.length > 1) loaded.warnings.push(`it is only the first of ${models.length} models`);
    return loaded;
  });
}

function listen(): void {
  play.onclick = () => {
    isPlaying = !isPlaying;
    updatePlay();
  };
  find('#reset').onclick = showGarden;
  find('#open').onclick = () => chooser.click();
  find('#problem button').onclick = () => complain();
  find('#methods').onchange = () => showing?.invalidate('answers');
  for (const form of document.forms) form.onsubmit = () => false;
  chooser.onchange = () => {
    void showFiles(chosenFiles(chooser.files ?? []));
    chooser.value = ''; // So that the same file can be chosen again.
  };

  const { classList } = document.body;
  document.ondragover = (event) => {
    event.preventDefault();
    classList.add('dropping');
  };
  document.ondragleave = () => classList.remove('dropping');
  document.ondrop = (event) => {
    event.preventDefault();
    classList.remove('dropping');
    const refuse = (error: unknown) => complain(`What was dropped cannot be read: ${reasonOf(error)}.`);
    if (event.dataTransfer) droppedFiles(event.dataTransfer).then(showFiles, refuse);
  };
}

try {
  view = new View(find<HTMLCanvasElement>('#canvas'));
  setText(find('#tick'), formatTime(tick));
  listen();
  void showGarden();
} catch (error) {
  complain(`This page needs WebGL 2: ${reasonOf(error)}.`);
  say('There is nothing to show');
}

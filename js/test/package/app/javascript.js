// A small program with no renderer. The test adds to it "Hover, click, lasso and gizmo" of docs/javascript.md.
/* eslint-disable no-unused-vars */
import { Camera, init, lookAt, orthographic, Scene } from 'pickray';

await init();
const [canvas, overlay] = document.querySelectorAll('canvas');
const depthRange = 'zero_to_one';
const camera = new Camera({
  view: lookAt([0, 0, 10], [0, 0, 0], [0, 1, 0]),
  projection: orthographic({ height: 6, aspect: 4 / 3, nearDistance: 1, farDistance: 20, depthRange }),
  viewport: { width: 400, height: 300 },
  depthRange,
});
const scene = new Scene();
const names = ['left', 'middle', 'right'];
for (const userData of names.keys()) {
  const transform = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2 * userData - 2, 0, 0, 1];
  scene.add({ lower: [-0.5, -0.5, -0.5], upper: [0.5, 0.5, 0.5] }, { transform, userData });
}

function draw(hovered, selection) {
  const places = selection.items().map(({ object, userData }) => {
    const [x, y] = scene.describe(object).transform.slice(12);
    return `${names[userData]} ${x.toFixed(1)} ${y.toFixed(1)}`;
  });
  document.title = `${names[hovered?.userData] ?? 'nothing'}: ${places.join(', ')}`;
}

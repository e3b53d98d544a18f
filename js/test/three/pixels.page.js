// Runs in the browser: draws a scene, and compares a pick at every pixel with the picture.
import * as THREE from 'three';
import { Picker } from 'pickray/three';
import { basic, cameras, drawnScenes, group, lookFrom, plainScenes, scatter, seeded, times } from './scenes.js';

const viewport = { width: 96, height: 72 };
const renderer = new THREE.WebGLRenderer({ antialias: false });
renderer.setSize(viewport.width, viewport.height);
renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
renderer.localClippingEnabled = true;
const fog = new THREE.Fog(0xffffff, 2, 18);

const materialsOf = (object) => [object.material ?? []].flat();
const keyOf = ({ object, instanceId, batchId, face }) =>
  `${object.id} ${instanceId ?? batchId ?? face?.materialIndex ?? 0}`;

/** Gives each instance, or else each material of each object, a colour that is its number. */
function paint(root) {
  const numbers = new Map();
  const colorOf = (object, part) => {
    const number = numbers.size + 1;
    numbers.set(`${object.id} ${part}`, number);
    return new THREE.Color((number & 255) / 255, (number >> 8) / 255, 0);
  };
  root.traverse((object) => {
    const count = object.isInstancedMesh ? object.count : object.isBatchedMesh ? object.instanceCount + 1 : 0;
    for (let i = 0; i < count; ++i) if (!object.isBatchedMesh || i !== 5) object.setColorAt(i, colorOf(object, i));
    if (count === 0) materialsOf(object).forEach((material, i) => material.color.copy(colorOf(object, i)));
  });
  return numbers;
}

function draw(scene, camera) {
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * viewport.width * viewport.height);
  gl.readPixels(0, 0, viewport.width, viewport.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return (x, y) => pixels.subarray(4 * ((viewport.height - 1 - y) * viewport.width + x));
}

/** A pixel agrees if a pick within `slack` of its centre has its colour and depth: the GPU snaps vertices to a grid. */
export async function compare(root, camera, slack = 0.1) {
  const scene = new THREE.Scene().add(root);
  const numbers = paint(root);
  const warnings = [];
  // Before the first picture, so that the renderer has not yet chosen levels of detail.
  const picker = await Picker.create(scene, { renderer, onWarning: (message) => warnings.push(message) });
  const pick = (x, y) => picker.pick(camera, { x: x + 0.5, y: y + 0.5 }, viewport);
  const hits = times(viewport.height, (y) => times(viewport.width, (x) => pick(x, y)));
  const colors = draw(scene, camera);
  // Blue is only fog, which tells the depth.
  scene.fog = fog;
  const depths = draw(scene, camera);

  const agrees = (hit, x, y) => {
    const [low, high] = colors(x, y);
    if (!hit) return low + high === 0;
    const depth = -hit.point.clone().applyMatrix4(camera.matrixWorldInverse).z;
    const shade = 255 * THREE.MathUtils.smoothstep(depth, fog.near, fog.far);
    return numbers.get(keyOf(hit)) === low + 256 * high && Math.abs(shade - depths(x, y)[2]) <= 2 + 4 * slack;
  };
  const around = times(11, (i) => i / 5 - 1).flatMap((x, _, steps) => steps.map((y) => [slack * x, slack * y]));
  const result = { drawn: 0, wrong: [], warnings };
  hits.forEach((row, y) =>
    row.forEach((hit, x) => {
      if (!agrees(null, x, y)) ++result.drawn;
      if (!agrees(hit, x, y) && !around.some(([dx, dy]) => agrees(pick(x + dx, y + dy), x, y)))
        result.wrong.push([x, y]);
    }));
  picker.dispose();
  return result;
}

/** White, and clear in a shape that no flip or turn keeps. */
function drawnImage() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 8, height: 8 });
  const context = canvas.getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, 8, 8);
  context.clearRect(1, 0, 5, 2);
  context.clearRect(1, 2, 2, 4);
  return canvas;
}

const browserScenes = {
  async images(random) {
    const canvas = drawnImage();
    const image = Object.assign(new Image(), { src: canvas.toDataURL() });
    await image.decode();
    const meshes = [canvas, image, await createImageBitmap(canvas)].flatMap((source) =>
      [true, false].map((flipY) => {
        const filter = THREE.NearestFilter;
        const map = Object.assign(new THREE.Texture(source), {
          flipY,
          magFilter: filter,
          minFilter: filter,
          needsUpdate: true,
        });
        const material = basic(random, { map, side: THREE.DoubleSide, transparent: true });
        return scatter(
          random,
          new THREE.Mesh(new THREE.PlaneGeometry(3, 3), Object.assign(material, { alphaTest: 0.1 })),
        );
      }));
    return group(meshes);
  },
  sections(random) {
    renderer.clippingPlanes = times(2, () => new THREE.Plane(random.vector(1).normalize(), 1.5));
    return group([drawnScenes.clipping(random), plainScenes.sprites(random), plainScenes.points(random)]);
  },
  withoutLocalClipping(random) {
    renderer.localClippingEnabled = false;
    return drawnScenes.clipping(random);
  },
  twoSidedSprites(random) {
    const root = drawnScenes.cutSprites(random);
    for (const sprite of root.children.slice(3)) sprite.material.side = THREE.DoubleSide;
    return root;
  },
};

const allCameras = {
  ...cameras,
  // With y down, as for 2D, which turns every winding.
  flipped: (random) => lookFrom(random, new THREE.OrthographicCamera(-5, 5, -3.75, 3.75, 0.5, 40)),
};

export async function run(sceneName, cameraName, seed) {
  Object.assign(renderer, { clippingPlanes: [], localClippingEnabled: true });
  const random = seeded(seed);
  const root = await { ...plainScenes, ...drawnScenes, ...browserScenes }[sceneName](random);
  // Lines light pixels by a rule of their own.
  const slack = sceneName === 'lines' || sceneName === 'wireframes' ? 1 : 0.1;
  return compare(root, allCameras[cameraName](random), slack);
}

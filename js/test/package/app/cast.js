import { init, instructionSet, Scene } from 'pickray';

export async function cast(radius) {
  await init();
  const scene = new Scene();
  scene.add({ center: [0, 0, 0], radius });
  return `${instructionSet()} ${scene.raycast({ origin: [0, 0, 10], direction: [0, 0, -1] }).distance}`;
}

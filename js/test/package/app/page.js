import { Picker } from 'pickray/three';
import { BoxGeometry, Mesh, MeshBasicMaterial, Raycaster, Vector3 } from 'three';
import { cast } from './cast.js';

const inWorker = new Promise((resolve) => {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = (event) => resolve(event.data);
  worker.onerror = (event) => resolve(`the worker failed: ${event.message}`);
});

async function withThree() {
  const picker = await Picker.create(new Mesh(new BoxGeometry(6, 6, 6), new MeshBasicMaterial()));
  return picker.intersect(new Raycaster(new Vector3(0, 0, 10), new Vector3(0, 0, -1)))[0].distance;
}

Promise.all([cast(1), inWorker, withThree()]).then((answers) => (document.title = answers.join(', ')));

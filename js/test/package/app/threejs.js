// A small three.js program. The test adds to it the example "Hover, click, lasso and gizmo" of docs/threejs.md.
/* eslint-disable no-unused-vars */
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const [picture, overlay] = document.querySelectorAll('canvas');
const renderer = new THREE.WebGLRenderer({ canvas: picture, alpha: true });
renderer.setDrawingBufferSize(400, 300, devicePixelRatio);
const camera = new THREE.OrthographicCamera(-4, 4, 3, -3, 1, 20).translateZ(10);
const controls = new OrbitControls(camera, picture);
const scene = new THREE.Scene();
for (const [name, x] of Object.entries({ left: -2, middle: 0, right: 2 })) {
  const box = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial());
  scene.add(Object.assign(box.translateX(x), { name }));
}

function highlight(hovered, selection) {
  const selected = selection.map(({ object }) => object);
  for (const box of scene.children)
    box.material.color.set(selected.includes(box) ? 'orange' : box === hovered?.object ? 'skyblue' : 'gray');
  const places = selected.map(({ name, position }) => `${name} ${position.x.toFixed(1)} ${position.y.toFixed(1)}`);
  document.title = `${hovered?.object.name ?? 'nothing'}: ${places.join(', ')}`;
}

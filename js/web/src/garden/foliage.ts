import {
  BufferGeometry,
  CylinderGeometry,
  Matrix4,
  PlaneGeometry,
  QuadraticBezierCurve3,
  TubeGeometry,
  Vector3,
} from 'three';
import { cutOut, merged, type Random } from './shapes.js';

const up = new Vector3(0, 1, 0);

/** The middle of a big leaf's largest hole, on a card of unit size about the origin. */
const hole = { x: 0.225, y: 0.035 };

export const bigLeafMaterial = () =>
  cutOut((pen) => {
    const ellipse = (x: number, y: number, a: number, b: number, turn: number) => {
      pen.beginPath();
      pen.ellipse(x, y, a, b, turn, 0, 2 * Math.PI);
      pen.fill();
    };
    for (const [side, color] of [[1, '#1f8a4c'], [-1, '#2fa35a']] as const) {
      pen.save();
      pen.transform(side, 0, 0, -1, 0.5, 0.5);
      pen.fillStyle = color;
      pen.fill(new Path2D('M-.01 -.36 C.2 -.58 .5 -.42 .48 -.08 C.46 .22 .2 .38 -.01 .49 Z'));
      pen.fillStyle = '#8fd47a';
      pen.fill(new Path2D('M-.005 -.5 H.016 L.002 .46 H-.005 Z'));
      pen.globalCompositeOperation = 'destination-out';
      ellipse(hole.x, hole.y, 0.165, 0.105, 0.45);
      ellipse(0.36, -0.17, 0.27, 0.032, 0.12);
      ellipse(0.28, -0.35, 0.2, 0.028, -0.45);
      ellipse(0.22, 0.31, 0.22, 0.028, 0.85);
      pen.restore();
    }
  });

export const frondMaterial = () =>
  cutOut((pen) => {
    pen.lineCap = 'round';
    for (let i = 0; i < 13; ++i) {
      const y = 0.9 - i * 0.062;
      const reach = 0.46 * Math.sin(0.55 + i * 0.185);
      pen.fillStyle = `hsl(${128 - 3 * i} 52% ${36 + i}%)`;
      for (const x of [reach, -reach])
        pen.fill(new Path2D(`M.5 ${y + 0.03} q${0.7 * x} 0 ${x} -.13 q${-0.5 * x} .05 ${-x} .08 Z`));
    }
    pen.fillStyle = '#7dbb4f';
    pen.fill(new Path2D('M.475 1 H.525 L.505 .03 H.495 Z'));
  });

export const latticeMaterial = () =>
  cutOut((pen) => {
    pen.strokeStyle = '#fff6e6';
    pen.lineWidth = 0.032;
    for (let x = -1; x <= 1; x += 0.25) pen.stroke(new Path2D(`M${x} 0 l1 1 M${x} 1 l1 -1`));
    pen.lineWidth = 0.08;
    pen.strokeRect(0, 0, 1, 1);
  });

/** A card that faces along `normal`, with its stem down to the origin. `anchor` is where its largest hole goes. */
export function bigLeaf(anchor: Vector3, normal: Vector3, roll: number, size: number): BufferGeometry {
  const place = new Matrix4()
    .lookAt(normal, new Vector3(), up)
    .setPosition(anchor)
    .multiply(new Matrix4().makeRotationZ(roll).scale(new Vector3().setScalar(size)))
    .multiply(new Matrix4().makeTranslation(-hole.x, -hole.y, 0));
  const foot = new Vector3(0, -0.48, 0).applyMatrix4(place);
  const bend = new Vector3(0.2 * foot.x, 0.75 * foot.y, 0.2 * foot.z);
  const stem = new TubeGeometry(new QuadraticBezierCurve3(new Vector3(), bend, foot), 5, 0.03, 4);
  // The whole stem takes its colour from one spot beside the midrib.
  for (let i = 0; i < stem.attributes.uv.count; ++i) stem.attributes.uv.setXY(i, 0.54, 0.25);
  return merged(new PlaneGeometry().applyMatrix4(place), stem);
}

export function bigLeafPlant(random: Random, leaves: number): BufferGeometry {
  const parts = Array.from({ length: leaves }, (_, i) => {
    const around = (2 * Math.PI * i) / leaves + random(0, 0.6);
    const out = new Vector3(Math.sin(around), 0, Math.cos(around));
    const anchor = out.clone().multiplyScalar(random(0.45, 0.75)).setY(random(0.8, 1.5));
    return bigLeaf(anchor, new Vector3(-0.5 * out.x, 0.6, 0.8), -0.8 * out.x, random(0.8, 1.05));
  });
  return merged(...parts);
}

/** Fronds of unit length that arch out from the origin. */
export function rosette(random: Random, fronds: number, droop: number): BufferGeometry {
  const parts = Array.from({ length: fronds }, (_, i) => {
    const frond = new PlaneGeometry(0.48, 1, 1, 4).translate(0, 0.5, 0);
    const { position } = frond.attributes;
    const rise = i % 2 ? random(0.6, 0.8) : random(1, 1.3);
    for (let v = 0; v < position.count; ++v) {
      const along = position.getY(v);
      position.setXYZ(v, position.getX(v), along * (rise - droop * along), -along * (1.3 - 0.5 * rise));
    }
    frond.computeVertexNormals();
    return frond.rotateY((2 * Math.PI * i) / fronds + random(0, 0.3));
  });
  return merged(...parts);
}

/** It ends at `top`. */
export function trunk(top: Vector3): BufferGeometry {
  const rings = 8;
  const parts = Array.from({ length: rings }, (_, i) => {
    const along = (i + 0.5) / rings;
    const radius = 0.17 - 0.07 * along;
    const ring = new CylinderGeometry(radius, 0.75 * radius, (1.1 * top.y) / rings, 7);
    return ring.rotateZ((-2 * along * top.x) / top.y).translate(top.x * along ** 2, top.y * along, 0);
  });
  return merged(...parts);
}

// A three.js camera as the core's.
import { Matrix4, Vector3, WebGPUCoordinateSystem, type ArrayCamera, type Camera as ThreeCamera } from 'three';
import {
  Camera, PickrayError, type CameraDesc, type DepthRange, type Region, type Vec2, type Vec2Like, type Vec3,
} from '../index.js';
import type { Lens } from './context.js';
import { toVec2, type Rectangle } from './screen.js';
import type { Beam } from './sieve.js';
import type { RendererState } from './types.js';

/** On the screen, in cursor units. */
export interface Area { left: number; top: number; right: number; bottom: number }

export function areaAround(cursor: Vec2Like, radius: number): Area {
  const { x, y } = toVec2(cursor);
  return { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius };
}

export function areaOf(region: Region): Area {
  if ('center' in region) return areaAround(region.center, region.radius);
  const area = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of ('points' in region ? region.points : [region.corner, region.opposite]).map(toVec2)) {
    area.left = Math.min(area.left, x);
    area.top = Math.min(area.top, y);
    area.right = Math.max(area.right, x);
    area.bottom = Math.max(area.bottom, y);
  }
  return area;
}

function depthRangeOf(camera: ThreeCamera): DepthRange {
  if (camera.reversedDepth) return 'one_to_zero';
  return camera.coordinateSystem === WebGPUCoordinateSystem ? 'zero_to_one' : 'minus_one_to_one';
}

/** The camera of an `ArrayCamera` that draws last at `cursor`. Their viewports are in device pixels from the bottom. */
function partAt({ cameras }: ArrayCamera, cursor: Vec2, whole: Rectangle, ratio: number): [ThreeCamera, Rectangle] {
  const parts = cameras.map((camera): [ThreeCamera, Required<Rectangle>] => {
    const { x, y, z, w } = camera.viewport ?? { x: 0, y: 0, z: whole.width * ratio, w: whole.height * ratio };
    const top = (whole.y ?? 0) + whole.height - (y + w) / ratio;
    return [camera, { x: (whole.x ?? 0) + x / ratio, y: top, width: z / ratio, height: w / ratio }];
  });
  const holding = parts.filter(([, { x, y, width, height }]) =>
    cursor.x >= x && cursor.x < x + width && cursor.y >= y && cursor.y < y + height);
  return holding.pop() ?? parts[0];
}

/** Inverting may leave the last element a rounding off 1. */
const affine = ({ elements }: Matrix4) => [...elements.slice(0, 15), 1];

const toClip = new Matrix4();

export class View {
  core!: Camera;
  /** For an `ArrayCamera`, the one in use. */
  camera!: ThreeCamera;
  lens!: Lens;
  readonly viewport = { x: NaN, y: NaN, width: NaN, height: NaN };
  readonly #view = new Matrix4();
  readonly #projection = new Matrix4();
  #depthRange: DepthRange | undefined;
  readonly #eye = new Vector3();

  /** Says whether anything has changed. */
  set(camera: ThreeCamera, viewport: Rectangle, cursor: Vec2Like, renderer: RendererState | undefined): boolean {
    if (!camera?.isCamera) throw new PickrayError('invalid_argument', 'camera must be a THREE.Camera');
    if ((camera as Partial<ArrayCamera>).cameras?.length)
      [camera, viewport] = partAt(camera as ArrayCamera, toVec2(cursor), viewport, renderer?.getPixelRatio?.() ?? 1);
    else if (camera.parent === null && camera.matrixWorldAutoUpdate) camera.updateWorldMatrix(false, false);

    this.camera = camera;
    const { x = 0, y = 0, width, height } = viewport;
    const { matrixWorldInverse, projectionMatrix } = camera;
    const depthRange = depthRangeOf(camera);
    const kept = this.viewport;
    if (
      x === kept.x &&
      y === kept.y &&
      width === kept.width &&
      height === kept.height &&
      depthRange === this.#depthRange &&
      matrixWorldInverse.equals(this.#view) &&
      projectionMatrix.equals(this.#projection)
    )
      return false;

    const p = projectionMatrix.elements;
    const desc = { view: affine(matrixWorldInverse), projection: p, viewport: { x, y, width, height }, depthRange };
    if (this.core) this.core.set(desc);
    else this.core = new Camera(desc);
    Object.assign(kept, desc.viewport);
    this.#depthRange = depthRange;
    this.#view.copy(matrixWorldInverse);
    this.#projection.copy(projectionMatrix);
    this.#eye.setFromMatrixPosition(camera.matrixWorld);
    this.lens = {
      mirrored: (p[0] * p[5] - p[1] * p[4]) * matrixWorldInverse.determinant() < 0,
      perspective: p[11] !== 0,
      scaleX: (p[0] * width) / 2,
      scaleY: (p[5] * height) / 2,
    };
    return true;
  }

  /** In front of the camera's plane. */
  depthOf({ x, y, z }: Vec3): number {
    const m = this.#view.elements;
    return -(m[2] * x + m[6] * y + m[10] * z + m[14]);
  }

  /** From where `Raycaster.setFromCamera` starts its ray. */
  distanceTo(point: Vec3): number {
    return this.lens.perspective ? this.#eye.distanceTo(point) : this.depthOf(point);
  }

  /** The line of sight at a point, of any length. */
  directionTo(point: Vec3, to: Vector3): Vector3 {
    const m = this.#view.elements;
    return this.lens.perspective ? to.subVectors(point, this.#eye) : to.set(-m[2], -m[6], -m[10]);
  }

  /** With a margin for the width of lines. */
  beamThrough({ left, top, right, bottom }: Area): Beam {
    const { x, y, width, height } = this.viewport;
    const m = toClip.multiplyMatrices(this.#projection, this.#view).elements;
    const across = (at: number) => (2 * (at - x)) / width - 1;
    const up = (at: number) => 1 - (2 * (at - y)) / height;
    const sides = [[0, 1, across(left - 1)], [0, -1, across(right + 1)], [1, 1, up(bottom + 1)], [1, -1, up(top - 1)]];
    const beam = new Float64Array(16);
    sides.forEach(([row, sign, limit], side) => {
      for (let i = 0; i < 4; ++i) beam[4 * side + i] = sign * (m[4 * i + row] - limit * m[4 * i + 3]);
    });
    return beam;
  }

  /** What the camera would see of an area if the viewport did not end. */
  through({ left, top, right, bottom }: Area): Omit<CameraDesc, 'viewport'> {
    const { x, y, width, height } = this.viewport;
    const [across, up] = [right - left, bottom - top];
    const zoom = new Matrix4().makeScale(width / across, height / up, 1);
    zoom.setPosition((2 * x + width - left - right) / across, (top + bottom - 2 * y - height) / up, 0);
    return {
      view: affine(this.#view),
      projection: zoom.multiply(this.#projection).elements,
      depthRange: this.#depthRange!,
    };
  }

  dispose(): void {
    this.core?.dispose();
  }
}

/** Two unit vectors across a direction, which with its opposite make a right-handed frame. */
export function axesAcross(direction: Vector3): [Vector3, Vector3] {
  const right = Math.abs(direction.x) < Math.abs(direction.y) ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0);
  right.cross(direction).normalize();
  return [right, right.clone().cross(direction).normalize()];
}

export function beamAlong(origin: Vector3, direction: Vector3, radius: number): Beam {
  const normals = axesAcross(direction).flatMap((axis) => [axis, axis.clone().negate()]);
  return new Float64Array(normals.flatMap((normal) => [normal.x, normal.y, normal.z, radius - normal.dot(origin)]));
}

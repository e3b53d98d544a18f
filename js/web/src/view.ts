import {
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  MOUSE,
  PerspectiveCamera,
  Scene,
  TOUCH,
  Vector2,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Point } from './dom.js';
import type { World } from './world.js';

/** The renderer, the lights and the camera. Cursors are in CSS pixels from the canvas's top left. */
export class View {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  readonly size = { width: 1, height: 1 };
  readonly renderer: WebGLRenderer;
  /** Called when the picture must be drawn again. */
  onChange = () => {};
  private readonly controls: OrbitControls;
  /** The tangent of half the angle that the canvas's shorter side spans. */
  private spread = 1;
  private radius = 1;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.autoUpdate = false;

    const sun = new DirectionalLight(0xfff1d8, 2.1);
    sun.position.set(-4, 9, 6);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(1024);
    sun.shadow.camera.far = 25;
    this.scene.add(sun, new HemisphereLight(0xe4f2ff, 0xb7a58a, 1.7));

    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener('change', () => this.fit());
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener('webglcontextrestored', () => {
      this.renderer.shadowMap.needsUpdate = true;
      this.onChange();
    });
    this.resize();
  }

  goHome({ eye, target, radius }: World['home']): void {
    this.radius = radius;
    this.spread = (1.08 * radius) / eye.distanceTo(target);
    this.camera.position.copy(eye);
    this.controls.target.copy(target);
    this.controls.minDistance = radius / 20;
    this.controls.maxDistance = radius * 20;
    this.controls.update();
    this.fit();
  }

  /** Whether a drag with the left button or one finger orbits. The other buttons and two fingers always work. */
  setOrbiting(orbits: boolean): void {
    this.controls.mouseButtons.LEFT = orbits ? MOUSE.ROTATE : null;
    this.controls.touches.ONE = orbits ? TOUCH.ROTATE : null;
  }

  render(): void {
    this.renderer.render(this.scene, this.camera);
  }

  toClip({ x, y }: Point): Vector2 {
    return new Vector2((2 * x) / this.size.width - 1, 1 - (2 * y) / this.size.height);
  }

  /** Null if it is outside the camera's depth range. */
  cursorAt(point: Vector3): Point | null {
    const { x, y, z } = point.clone().project(this.camera);
    return Math.abs(z) <= 1 ? { x: ((1 + x) * this.size.width) / 2, y: ((1 - y) * this.size.height) / 2 } : null;
  }

  /** The point under `cursor` that is as deep as what the camera orbits. */
  pointAt(cursor: Point): Vector3 {
    const { x, y } = this.toClip(cursor);
    return new Vector3(x, y, this.controls.target.clone().project(this.camera).z).unproject(this.camera);
  }

  private resize(): void {
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    Object.assign(this.size, { width, height });
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.fit();
  }

  private fit(): void {
    const { camera } = this;
    const distance = this.controls.getDistance() || 1;
    camera.aspect = this.size.width / this.size.height;
    camera.fov = 2 * MathUtils.radToDeg(Math.atan(this.spread / Math.min(camera.aspect, 1)));
    camera.near = distance / 30;
    camera.far = distance + 40 * this.radius;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.onChange();
  }
}

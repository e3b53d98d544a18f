// Lines and points where three.js and the core measure differently: a Raycaster's thresholds are in world units, and
// points are drawn as squares that may shrink with distance. The core finds the candidates, and this judges them.
import { Matrix4, Ray, Vector3, type Intersection, type Raycaster } from 'three';
import { Camera, type CameraDesc, type Filter, type Hit, type Selected, type Vec2 } from '../index.js';
import { Alpha, isClipped } from './alpha.js';
import { instanceOf, thinLayers, type Context, type Draw } from './context.js';
import { positionOf, toIntersection } from './intersections.js';
import { areaAround, axesAcross, type View } from './view.js';

/** Stands for a ray's endless length. */
const farthest = 1e15;

const [start, end, onRay, onObject] = Array.from({ length: 4 }, () => new Vector3());
const localRay = new Ray();
const inverse = new Matrix4();

function selectSeen({ scene }: Context, desc: Omit<CameraDesc, 'viewport'>, filter: Filter): Selected[] {
  const camera = new Camera({ ...desc, viewport: { width: 256, height: 256 } });
  try {
    return scene.select(camera, { corner: [0, 0], opposite: [256, 256] }, { primitives: true }, filter);
  } finally {
    camera.dispose();
  }
}

/** The lines and points within `radius` of a ray, and some more: what an orthographic camera sees along it. */
function selectAlong(
  context: Context,
  { origin, direction }: Ray,
  radius: number,
  far: number,
  filter: Filter,
): Selected[] {
  const [right, up] = axesAcross(direction);
  const back = direction.clone().normalize().negate();
  const reach = Math.min(Math.max(1.001 * radius, 1e-9), farthest);
  const eye = origin.clone().addScaledVector(back, reach);
  const view = new Matrix4().makeBasis(right, up, back).transpose().multiply(new Matrix4().setPosition(eye.negate()));
  const projection = new Matrix4().makeScale(1 / reach, 1 / reach, -1 / (Math.min(far, farthest) + 2 * reach));
  return selectSeen(
    context,
    { view: view.elements, projection: projection.elements, depthRange: 'zero_to_one' },
    filter,
  );
}

function hitOn({ object, userData }: Selected, primitive: number, vertices: number[], share: number, at: Vector3): Hit {
  return {
    kind: vertices.length === 1 ? 'point' : 'line', object, userData, primitive, face: primitive, vertices,
    distance: 0, pixelDistance: 0, position: { x: at.x, y: at.y, z: at.z }, normal: { x: 0, y: 0, z: 0 },
    barycentric: { x: 1 - share, y: share, z: 0 }, texcoord: { x: 0, y: 0 }, frontFace: true,
  };
}

/** As `Line.raycast` and `Points.raycast` do it, but of what is drawn. */
export function intersectThin(context: Context, raycaster: Raycaster, mask: number, filter: Filter): Intersection[] {
  const { ray, near, far, params } = raycaster;
  const most = Math.max(params.Line.threshold, context.points.size > 0 ? params.Points.threshold : 0);
  const found: Intersection[] = [];
  if (!(far >= near) || !Number.isFinite(ray.origin.lengthSq() + 1 / ray.direction.lengthSq())) return found;
  const candidates = selectAlong(context, ray, most, far, {
    layers: thinLayers(mask),
    acceptObject: filter.acceptObject,
  });
  for (const selected of candidates) {
    const draw = context.drawOf(selected.userData);
    if (draw.owner.isFacing) continue;
    const { primitives } = draw.shape;
    const isPoint = primitives.size === 1;
    const instance = instanceOf(selected.userData);
    const matrix = draw.owner.matrixOf(instance).clone();
    localRay.copy(ray).applyMatrix4(inverse.copy(matrix).invert());
    const threshold = (isPoint ? params.Points : params.Line).threshold / matrix.getMaxScaleOnAxis();
    for (const primitive of selected.primitives) {
      const vertices = [primitives.vertex(primitive, 0)];
      positionOf(draw, instance, vertices[0], start);
      let share = 0;
      if (isPoint) {
        localRay.closestPointToPoint(onObject.copy(start), onRay);
      } else {
        vertices.push(primitives.vertex(primitive, 1));
        localRay.distanceSqToSegment(start, positionOf(draw, instance, vertices[1], end), onRay, onObject);
        share = onObject.distanceTo(start) / end.distanceTo(start) || 0;
      }
      const gap = onRay.distanceTo(onObject);
      const distance = ray.origin.distanceTo(onRay.applyMatrix4(matrix));
      if (!(gap <= threshold && distance >= near && distance <= far)) continue;
      const hit = hitOn(selected, primitive, vertices, share, onObject.applyMatrix4(matrix));
      if (isClipped(draw, hit.position) || filter.acceptHit?.(hit) === false) continue;
      const intersection = toIntersection(draw, hit, distance, ray.direction);
      found.push(isPoint ? Object.assign(intersection, { point: onRay.clone(), distanceToRay: gap }) : intersection);
    }
  }
  return found;
}

const shrinks = ({ material }: Draw, { lens }: View) => lens.perspective && material.sizeAttenuation === true;

/** The points whose squares cover `cursor`, in no order. */
export function pickPoints(context: Context, view: View, cursor: Vec2, mask: number, given: Filter = {}): Hit[] {
  if (!view.core.contains(cursor)) return [];
  const { lens, viewport } = view;
  // No point is smaller than a pixel.
  let mostPixels = 1;
  let mostSize = 0;
  for (const draw of context.points) {
    const size = draw.owner.isShown ? (draw.material.size ?? 1) : 0;
    if (shrinks(draw, view)) mostSize = size > mostSize ? size : mostSize;
    else if (size > mostPixels) mostPixels = size;
  }

  const filter = { layers: thinLayers(mask), acceptObject: given.acceptObject };
  const reach = Math.min(mostPixels / 2 + 0.01, viewport.width + viewport.height);
  // A point whose centre is outside the viewport still shows in part.
  const candidates = selectSeen(context, view.through(areaAround(cursor, reach)), filter);
  const sight = view.core.rayAt(cursor);
  if (mostSize > 0 && sight.maxDistance >= 0) {
    const ray = new Ray(new Vector3().copy(sight.origin), new Vector3().copy(sight.direction));
    const radius = ((mostSize * viewport.height) / 4) * Math.hypot(1 / lens.scaleX, 1 / lens.scaleY);
    candidates.push(...selectAlong(context, ray, radius, sight.maxDistance, filter));
  }

  const hits = new Map<string, Hit>();
  for (const selected of candidates) {
    const draw = context.drawOf(selected.userData);
    if (draw.shape.primitives.size !== 1) continue;
    const alpha = draw.alphaVaries ? Alpha.of(draw) : null;
    for (const primitive of selected.primitives) {
      const vertex = draw.shape.primitives.vertex(primitive, 0);
      const point = positionOf(draw, 0, vertex, onObject).applyMatrix4(draw.owner.matrixOf(0));
      const center = view.core.cursorAt(point);
      if (!center) continue;
      const scale = shrinks(draw, view) ? viewport.height / 2 / view.depthOf(point) : 1;
      const size = Math.max((draw.material.size ?? 1) * scale, 1);
      const x = (cursor.x - center.x) / size + 0.5;
      const y = (center.y - cursor.y) / size + 0.5;
      if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1) || isClipped(draw, point)) continue;
      if (alpha && !alpha.keeps(alpha.onPoint(vertex, x, y))) continue;
      // The square is at one depth, so this is where the cursor's ray meets it.
      const slope = view.depthOf(onRay.addVectors(sight.origin, sight.direction)) - view.depthOf(sight.origin);
      const distance = (view.depthOf(point) - view.depthOf(sight.origin)) / slope;
      if (!(distance >= 0 && distance <= sight.maxDistance)) continue;
      const pixelDistance = Math.hypot(cursor.x - center.x, cursor.y - center.y);
      hits.set(`${selected.userData} ${primitive}`, {
        ...hitOn(selected, primitive, [vertex], 0, point),
        distance,
        pixelDistance,
      });
    }
  }
  return [...hits.values()];
}

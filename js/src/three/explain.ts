// Why a pick does or does not give an object, in three.js's words.
import type { Object3D } from 'three';
import type { Explanation as CoreExplanation, Hit, Tolerance, Vec2Like } from '../index.js';
import { Alpha, isClipped } from './alpha.js';
import { instanceOf } from './context.js';
import { nameOf } from './errors.js';
import type { Follower } from './follower.js';
import { Instances } from './instances.js';
import { cutoffOf, Trait } from './materials.js';
import type { Sight } from './sight.js';
import type { Explanation, Target } from './types.js';
import { areaAround } from './view.js';

type Reason = Explanation['reason'];

/** Of the reasons for an object's parts, that of the part which came nearest to being picked is told. */
const nearness: Reason[] = [
  'picked', 'occluded', 'under_overlay', 'depth_biased', 'cut_out', 'clipped', 'hit_rejected', 'back_face',
  'front_face', 'before_near_plane', 'past_far_plane', 'needs_radius', 'missed', 'object_rejected', 'wrong_layer',
  'hidden',
];

const plain = (reason: Reason, message: string): Explanation =>
  ({ reason, message, hit: null, occluder: null, alpha: null, pixelDistance: null });

function nameTarget({ object, instanceId, batchId }: Target): string {
  const instance = instanceId ?? batchId;
  return instance === undefined ? nameOf(object) : `instance ${instance} of ${nameOf(object)}`;
}

const rounded = (value: number) => Number(value.toPrecision(3));

function isWithin(inner: Object3D | null, outer: Object3D): boolean {
  return inner !== null && (inner === outer || isWithin(inner.parent, outer));
}

/** Why nothing of it is in the core, if that is so. */
function explainAbsence(follower: Follower): Explanation | null {
  const { object, draws, fault } = follower;
  const name = nameOf(object);
  if (!follower.isShown) {
    let hidden: Object3D = object;
    while (hidden.visible && hidden.parent) hidden = hidden.parent;
    if (hidden.visible) return plain('hidden', `${name} was not visible at the last sync.`);
    return plain(
      'hidden',
      hidden === object ? `${name} is not visible.` : `${name} is below ${nameOf(hidden)}, which is not visible.`,
    );
  }
  if (fault) return plain('not_followed', `${fault}.`);
  if (draws.length === 0)
    return plain('not_followed', `${name} draws nothing: it has no primitives in its draw range and groups.`);
  if (draws.some((draw) => draw.isDrawn)) return null;
  const [{ traits, material }] = draws;
  if (traits & Trait.hidden) return plain('hidden', `The material of ${name} is not visible, or writes no colour.`);
  const [opacity, cutoff] = [material.opacity, cutoffOf(material)].map(rounded);
  const message = `The opacity of ${name} is ${opacity}, and under ${cutoff} nothing is drawn.`;
  return { ...plain('cut_out', message), alpha: material.opacity };
}

function alphaAt({ context }: Sight, hit: Hit): number {
  const alpha = Alpha.of(context.drawOf(hit.userData));
  const [a, b = a, c = b] = hit.vertices;
  return hit.kind === 'point' ? alpha.onPoint(a, 0.5, 0.5) : alpha.at(a, b, c, hit.barycentric);
}

function reword(sight: Sight, name: string, why: CoreExplanation, front: Hit | null): Explanation {
  const { context } = sight;
  let { reason, occluder } = why;
  const { hit, pixelDistance } = why;
  // The core knows neither the squares of points nor what a callback refuses for.
  if (reason === 'picked') [reason, occluder] = ['occluded', front];
  if (reason === 'hit_rejected' && hit)
    reason = isClipped(context.drawOf(hit.userData), hit.position) ? 'clipped' : 'cut_out';
  const alpha = reason === 'cut_out' && hit ? alphaAt(sight, hit) : null;
  const rival = occluder ? nameTarget(context.targetOf(occluder.userData)) : 'something else';
  const off = pixelDistance === null ? '' : `, by ${rounded(pixelDistance)} pixels`;
  const messages: Partial<Record<Reason, string>> = {
    occluded: `The pick goes to ${rival}, which comes before ${name}.`,
    under_overlay: `The pick goes to ${rival}, which is drawn over ${name} whatever the depth.`,
    depth_biased: `The pick goes to ${rival}, which a polygon offset puts before ${name}.`,
    cut_out: `The alpha of ${name} is ${alpha === null ? 'too low' : rounded(alpha)} there, so it is not drawn.`,
    clipped: `A clipping plane removes ${name} there.`,
    back_face: `The cursor is on a side of ${name} that its material's side leaves undrawn.`,
    front_face: `The cursor is on a side of ${name} that its material's side leaves undrawn.`,
    before_near_plane: `The camera's near plane removes ${name} there.`,
    past_far_plane: `The camera's far plane removes ${name} there.`,
    needs_radius: `The cursor misses ${name}${off}. Lines and points are easier to pick with a radius.`,
    missed: `The cursor misses ${name}${off}.`,
    object_rejected: `The filter refuses ${name}.`,
    wrong_layer: `The query's layers include none of those of ${name}.`,
  };
  const message = messages[reason] ?? why.message;
  return { reason, message, hit: sight.describe(hit), occluder: sight.describe(occluder), alpha, pixelDistance };
}

/** A target without an instance stands for all its instances, and all that is below it. */
export function explain(sight: Sight, cursor: Vec2Like, target: Target, tolerance: Tolerance | null): Explanation {
  const { context, graph, view, filter } = sight;
  const { object } = target;
  const wanted = target.instanceId ?? target.batchId;
  if (graph.followerOf(object) === undefined)
    return plain('not_followed', `${nameOf(object)} was not below the picker's root at the last sync.`);
  const isOnTarget = ({ userData }: Hit) => {
    const found = context.drawOf(userData).owner.object;
    return wanted === undefined ? isWithin(found, object) : found === object && instanceOf(userData) === wanted;
  };
  const front = sight.pick(cursor, tolerance);
  if (front && isOnTarget(front))
    return {
      ...plain('picked', `The pick goes to ${nameTarget(context.targetOf(front.userData))}.`),
      hit: sight.describe(front),
    };
  const covered = sight.pointsAt(cursor).find(isOnTarget);
  if (covered) {
    const why = {
      reason: 'picked',
      message: '',
      hit: covered,
      occluder: null,
      alpha: null,
      pixelDistance: null,
    } as const;
    return reword(sight, nameTarget(target), why, front);
  }

  const answers: Explanation[] = [];
  const consider = (each: Object3D) => {
    const follower = graph.followerOf(each);
    if (!follower) return;
    const absence = explainAbsence(follower);
    if (absence) return void answers.push(absence);
    const beam = () => view.beamThrough(areaAround(cursor, tolerance?.radius ?? 0));
    const instances = !(follower instanceof Instances)
      ? [0]
      : wanted === undefined
        ? follower.candidates(beam())
        : [wanted];
    if (instances.length === 0) answers.push(plain('missed', `The cursor misses every instance of ${nameOf(each)}.`));
    for (const instance of instances) {
      const name = nameTarget(follower.targetOf(instance));
      const ids = follower.idsOf(instance);
      if (ids.length === 0) answers.push(plain('hidden', `Nothing is drawn for ${name}.`));
      for (const id of ids) {
        const why = tolerance
          ? context.scene.explainWithin(view.core, cursor, id, tolerance, filter)
          : context.scene.explain(view.core, cursor, id, filter);
        answers.push(reword(sight, name, why, front));
      }
    }
  };
  if (wanted === undefined) object.traverse(consider);
  else consider(object);

  const rank = ({ reason }: Explanation) => (nearness.includes(reason) ? nearness.indexOf(reason) : nearness.length);
  const gap = ({ pixelDistance }: Explanation) => pixelDistance ?? Number.MAX_VALUE;
  answers.sort((a, b) => rank(a) - rank(b) || gap(a) - gap(b) || (a.hit?.distance ?? 0) - (b.hit?.distance ?? 0));
  return answers[0] ?? plain('not_followed', `${nameOf(object)} has nothing to draw.`);
}

import type { Layers } from 'three';
import type { Filter, Hit } from '../index.js';
import { Alpha, isClippedLocally } from './alpha.js';
import { instanceOf, thinLayers, type Context } from './context.js';
import { Instances } from './instances.js';
import type { QueryOptions } from './types.js';

function isLeft(context: Context, hit: Hit): boolean {
  const draw = context.drawOf(hit.userData);
  if (isClippedLocally(draw, hit.position)) return false;
  // The core cuts out only triangles.
  if (!draw.alphaVaries || draw.shape.primitives.size === 3) return true;
  const alpha = Alpha.of(draw);
  const [a, b = a] = hit.vertices;
  return alpha.keeps(
    draw.shape.primitives.size === 1 ? alpha.onPoint(a, 0.5, 0.5) : alpha.at(a, b, b, hit.barycentric),
  );
}

/** It has only what the scene or the options need, and is undefined if that is nothing. */
export function filterFor(context: Context, layers: Layers, options: QueryOptions | undefined): Filter | undefined {
  const { mask } = options?.layers ?? layers;
  const planes = context.options.renderer?.clippingPlanes;
  const accepts = options?.acceptObject;
  const isConditional = context.conditional.size > 0 || context.clippingGroups > 0;
  if ((mask & context.commonLayers) !== 0 && !planes?.length && !isConditional && !accepts) return undefined;

  const filter: Filter = { layers: context.thin.size > 0 ? thinLayers(mask) | BigInt(mask >>> 0) : mask };
  if (planes?.length) filter.clipPlanes = planes.map(({ normal, constant }) => ({ normal, offset: constant }));
  if (isConditional) filter.acceptHit = (hit) => isLeft(context, hit);
  if (accepts) {
    filter.acceptObject = (_, userData) => {
      const { owner } = context.drawOf(userData);
      return accepts(owner.object, owner instanceof Instances ? instanceOf(userData) : undefined);
    };
  }
  return filter;
}

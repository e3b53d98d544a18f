// Users' cursors, viewports and regions as plain numbers.
import { PickrayError, type Region as PlainRegion, type Vec2, type Vec2Like } from '../index.js';
import type { Cursor, Region, Viewport } from './types.js';

export type Rectangle = Exclude<Viewport, HTMLElement>;

const isObject = (value: unknown) => typeof value === 'object' && value !== null;
const isElement = (viewport: Viewport): viewport is HTMLElement => isObject(viewport) && 'clientWidth' in viewport;

export const toVec2 = (point: Vec2Like): Vec2 => ('x' in point ? point : { x: point[0], y: point[1] });

/** A canvas's own `width` and `height` are in device pixels, so they will not do. */
export function toRectangle(viewport: Viewport): Rectangle {
  if (isElement(viewport)) {
    const { clientWidth: width, clientHeight: height } = viewport;
    if (width > 0 && height > 0) return { width, height };
    throw new PickrayError('invalid_argument', 'the viewport is an element with no size on the page');
  }
  if (typeof viewport?.width === 'number' && typeof viewport.height === 'number') return viewport;
  throw new PickrayError('invalid_argument', 'viewport must be a canvas, or {width, height}');
}

export function toCursor(cursor: Cursor, viewport: Viewport): Vec2 {
  if (!isObject(cursor)) throw new PickrayError('invalid_argument', 'cursor must be {x, y}, or a pointer event');
  if (!('clientX' in cursor)) return toVec2(cursor);
  if (!isElement(viewport)) return { x: cursor.clientX, y: cursor.clientY };
  // An event's own offsets are from its target, which may be another element. The ratios undo a CSS scale.
  const { left, top, width, height } = viewport.getBoundingClientRect();
  return {
    x: ((cursor.clientX - left) * viewport.offsetWidth) / width - viewport.clientLeft,
    y: ((cursor.clientY - top) * viewport.offsetHeight) / height - viewport.clientTop,
  };
}

export function toRegion(region: Region, viewport: Viewport): PlainRegion {
  const plain = (cursor: Cursor) => toCursor(cursor, viewport);
  if (isObject(region)) {
    if ('corner' in region) return { corner: plain(region.corner), opposite: plain(region.opposite) };
    if ('points' in region && isObject(region.points)) return { points: Array.from(region.points, plain) };
    if ('center' in region) return { center: plain(region.center), radius: region.radius };
  }
  throw new PickrayError('invalid_argument', 'region must be {corner, opposite}, {points} or {center, radius}');
}

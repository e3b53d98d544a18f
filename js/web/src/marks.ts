// What is drawn flat over the picture.
import type { GizmoPrimitive } from 'pickray';
import { find, polyline, svgPath, type Attributes, type Point } from './dom.js';

/** A ring at `cursor`, with `labels` beside it on the side that has room. */
export function showProbe(cursor: Point | null, labels: Node[], size: { width: number; height: number }): void {
  const [ring, list] = [find('#probe'), find('#labels')];
  ring.hidden = list.hidden = !cursor;
  if (!cursor) return;
  list.replaceChildren(...labels);
  const gap = 20;
  const beside = (at: number, extent: number, room: number) =>
    Math.max(4, at + gap + extent <= room ? at + gap : at - gap - extent);
  const below = size.height - find('.messages').offsetHeight - 10;
  ring.style.translate = `${cursor.x}px ${cursor.y}px`;
  const x = Math.min(cursor.x + gap, size.width - list.offsetWidth - 4);
  list.style.translate = `${Math.round(x)}px ${Math.round(beside(cursor.y, list.offsetHeight, below))}px`;
}

export function showGizmo(primitives: GizmoPrimitive[]): void {
  const paths: { d: string; look: Attributes }[] = [];
  for (const { cursors, color, width, handle } of primitives) {
    const paint = `color(srgb ${color.slice(0, 3).join(' ')} / ${color[3]})`;
    const pen: Attributes = cursors.length === 3 ? { fill: paint } : { stroke: paint, 'stroke-width': width };
    const look = { class: handle ?? 'guide', ...pen };
    // Like neighbours share a path, which hides the seams between them.
    if (JSON.stringify(paths.at(-1)?.look) !== JSON.stringify(look)) paths.push({ d: '', look });
    paths.at(-1)!.d += polyline(cursors);
  }
  find('#gizmo').replaceChildren(...paths.map(({ d, look }) => svgPath(d, look)));
}

/** A line with a dot at each end. */
export const rulerMark = (ends: Point[]) =>
  svgPath(polyline(ends) + ends.map(({ x, y }) => `M${x - 2} ${y}a2 2 0 1 0 0-.1`).join(''));

export const label = (textContent: string, className = '') =>
  Object.assign(document.createElement('span'), { textContent, className });

/** As in drawing programs: a square for a vertex, a triangle for a midpoint, and otherwise a cross. */
export function snapMark({ x, y }: Point, kind: string): SVGPathElement {
  const shapes: Partial<Record<string, string>> = { vertex: 'm-6-6h12v12h-12z', midpoint: 'm0-8l7 13h-14z' };
  return svgPath(`M${x} ${y}${shapes[kind] ?? 'm-6-6l12 12m0-12l-12 12'}`, { class: kind });
}

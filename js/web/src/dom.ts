export interface Point {
  x: number;
  y: number;
}

export function find<T extends Element = HTMLElement>(selector: string, within: ParentNode = document): T {
  const element = within.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Leaves the same text alone, so that a screen reader does not say it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** The value of a form's radio group or checkbox, or null if it is unchecked. */
export const valueOf = (name: string) =>
  document.querySelector<HTMLInputElement>(`[name=${name}]:checked`)?.value ?? null;

export const say = (text: string) => setText(find('#status'), text);

/** With no text, it takes the last complaint away. */
export function complain(text = ''): void {
  find('#problem').hidden = !text;
  setText(find('#problem p'), text);
}

export const reasonOf = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).replace(/^THREE\.\w+: /, '').replace(/\.$/, '');

export const polyline = (points: readonly Point[]) => `M${points.map(({ x, y }) => `${x} ${y}`).join('L')}`;

export type Attributes = Record<string, string | number>;

export function svgPath(d: string, attributes: Attributes = {}): SVGPathElement {
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  for (const [name, value] of Object.entries({ d, ...attributes })) path.setAttribute(name, String(value));
  return path;
}

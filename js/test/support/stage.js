// A view in which answers can be worked out by hand: from z = 10 down the z axis, with 100 cursor units to one of the
// world's, and the origin at cursor (200, 200).
import assert from 'node:assert/strict';
import { Camera, lookAt, Mesh, orthographic, PickrayError } from 'pickray';

export const cameraDesc = () => ({
  view: lookAt([0, 0, 10], [0, 0, 0], [0, 1, 0]),
  projection: orthographic({ height: 4, aspect: 1, nearDistance: 1, farDistance: 100, depthRange: 'zero_to_one' }),
  viewport: { width: 400, height: 400 },
  depthRange: 'zero_to_one',
});
export const makeCamera = () => new Camera(cameraDesc());
export const over = (x, y) => ({ x: 200 + 100 * x, y: 200 - 100 * y });
export const down = (x, y) => ({ origin: [x, y, 10], direction: [0, 0, -1] });
export const moved = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

/** From -1 to 1 in the plane z = 0. Triangle 0 is its lower right half. */
export const quad = {
  positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
  indices: [0, 1, 2, 0, 2, 3],
  texcoords: [0, 0, 1, 0, 1, 1, 0, 1],
};
export const makeQuad = (more) => new Mesh({ ...quad, ...more });

/** `side` by `side` unit squares from the origin, two triangles each, at the given heights. */
export function grid(side, height = () => 0) {
  const positions = new Float32Array(3 * (side + 1) ** 2);
  const indices = new Uint32Array(6 * side ** 2);
  for (let y = 0, vertex = 0; y <= side; ++y) {
    for (let x = 0; x <= side; ++x, ++vertex) {
      positions.set([x, y, height(x, y)], 3 * vertex);
      const above = vertex + side + 1;
      if (x < side && y < side)
        indices.set([vertex, vertex + 1, above + 1, vertex, above + 1, above], 6 * (y * side + x));
    }
  }
  return { positions, indices };
}

/** A number, a vector or an array. */
export function assertNear(found, wanted, tolerance = 1e-9) {
  const [a, b] = [found, wanted].map((value) => (typeof value === 'number' ? [value] : Object.values(value)));
  const isNear = a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= tolerance);
  assert(isNear, `wanted ${b}, found ${a}`);
}

export function assertRefused(action, code, message = /./) {
  assert.throws(action, (error) => {
    assert(error instanceof PickrayError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}

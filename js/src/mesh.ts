import { askProgress } from './answers.js';
import { borrowing, putAttribute } from './buffers.js';
import { addContext, removeContext } from './callbacks.js';
import * as abi from './generated/abi.js';
import { Handled } from './resource.js';
import { c, call, running, scratch, type Pointer } from './runtime.js';
import { askHandle, check } from './status.js';
import type { AlphaMapDesc, Attribute, Bounds, Hit, MeshDesc, Progress, Topology } from './types.js';
import { getDouble, getEach, getWhole, lengthOf, membersOf, toDouble, toUint32 } from './values.js';

/** The cut-off for a blended material: it is absent only where it leaves no trace in an 8-bit picture. */
export const blendCutoff = 1 / 255;

function createAlphaMap(desc: AlphaMapDesc): bigint {
  let texels = membersOf(desc, 'desc').texels as Attribute;
  const count = (desc.rowLength || desc.width) * desc.height;
  if ('length' in membersOf(texels, 'texels') && lengthOf(texels, 'texels') === 4 * count)
    texels = { data: texels as ArrayLike<number>, components: 4 };
  const { width, height, rowLength } = desc;
  const given = abi.putAlphaMapDesc({ texels, width, height, rowLength }, 'desc');
  return askHandle<'alpha_map'>((to) => c.pickray_alpha_map_create(given, to));
}

/** The alpha channel of a texture's top level, which any number of meshes can share. */
export class AlphaMap extends Handled {
  constructor(desc: AlphaMapDesc) {
    super(
      'the alpha map',
      call(() => createAlphaMap(desc)),
    );
  }
}

// These are apart so that a closure holds nothing but what it names, and least of all the caller's arrays.
const remover = (context: number) => () => removeContext(context);
const runner = (actions: (() => void)[]) => () => actions.forEach((action) => action());

function createMesh(desc: MeshDesc): bigint {
  const releases: (() => void)[] = [];
  const release = runner(releases);
  const keep = (value: Parameters<typeof addContext>[0]) => {
    const context = addContext(value);
    releases.push(remover(context));
    return context;
  };

  let given: Pointer<'mesh_desc'> | 0;
  try {
    if (membersOf(desc, 'desc').cutouts != null) lengthOf(desc.cutouts, 'cutouts');
    const cutouts = desc.cutouts?.map((each) => (each?.callback ? { ...each, context: keep(each.callback) } : each));
    const whole = { ...desc, cutouts, storage: 'borrow', release, releaseContext: keep(release) };
    given = borrowing(releases, () => abi.putMeshDesc(whole, 'desc'));
  } catch (error) {
    if (running) release();
    throw error;
  }
  // From here on the module calls `release`, also on a failure.
  return askHandle<'mesh'>((to) => c.pickray_mesh_create(given, to));
}

/** Geometry in its own space. It never changes, and any number of objects can share it. */
export class Mesh extends Handled {
  /** Copies and checks the arrays. The rest is built as queries reach it, or by `prepare`. */
  constructor(desc: MeshDesc) {
    super(
      'the mesh',
      call(() => createMesh(desc)),
    );
  }

  get topology(): Topology {
    return this.#info.topology;
  }

  /** Of the whole buffer, also with a `range`. */
  get vertexCount(): number {
    return this.#info.vertexCount;
  }

  get primitiveCount(): number {
    return this.#info.primitiveCount;
  }

  /** One more than the highest joint with a weight; 0 without a skin. */
  get jointCount(): number {
    return this.#info.jointCount;
  }

  get morphTargetCount(): number {
    return this.#info.morphTargetCount;
  }

  /** At rest, in its own space. */
  bounds(): Bounds {
    return this.#info.bounds;
  }

  /** In bytes, beyond the copies of its arrays. */
  memoryUsage(): number {
    return this.#info.memoryUsage;
  }

  /** Builds now, for about `budget` seconds, what queries would build later. */
  prepare(budget = Infinity): Progress {
    return call(() => askProgress((to) => c.pickray_mesh_prepare(this.handle, toDouble(budget, 'budget'), to)));
  }

  /** The joint with the largest weight at `hit`. Null without a skin. */
  strongestJoint(hit: Hit): number | null {
    return call(() => {
      const to = scratch<'int64_t'>();
      check(c.pickray_mesh_strongest_joint(this.handle, abi.putHit(hit, 'hit'), to));
      return getWhole(to) < 0 ? null : getWhole(to);
    });
  }

  get #info() {
    return call(() => {
      const info = abi.newMeshInfo();
      check(c.pickray_mesh_describe(this.handle, info));
      return abi.getMeshInfo(info);
    });
  }
}

/**
 * The first 1 to 4 numbers of a vertex attribute at `hit`. 8- and 16-bit numbers are taken as normalised.
 * A `SharedArray` saves copying the attribute for each call.
 */
export function interpolate(hit: Hit, attribute: Attribute, components: number): number[] {
  return call(() => {
    const to = scratch<'double'>(32);
    const count = toUint32(components, 'components');
    check(c.pickray_interpolate(abi.putHit(hit, 'hit'), putAttribute(attribute, 'attribute'), count, to));
    return getEach(to, count, 8, getDouble);
  });
}

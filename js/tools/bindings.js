// Writes TypeScript that knows the C interface: its functions' types, its enumerators, and how each struct is read
// and written. No offset is written by hand, and tsc holds the result against the package's public types.
import assert from 'node:assert/strict';

/** The types that src/values.ts reads and writes, with their sizes. */
const scalars = {
  bool: ['Bool', 4],
  char: ['Text', 1],
  double: ['Double', 8],
  float: ['Float', 4],
  int32_t: ['Int32', 4],
  mat4: ['Mat4', 128],
  object_id: ['Id', 8],
  size_t: ['Uint32', 4],
  uint32_t: ['Uint32', 4],
  uint64_t: ['Whole', 8],
  vec2: ['Vec2', 16],
  vec3: ['Vec3', 24],
};
const arrayTypes = { float: 'Float32Array', uint32_t: 'Uint32Array' };

// A member of a struct with a `size` may be left out, and one of any other struct may not, but for these.
const required = {
  alpha_map_desc: ['texels', 'width', 'height'],
  camera_desc: ['view', 'projection', 'viewport', 'depth_range'],
  hit: ['object'],
  mesh_desc: ['positions'],
  placement: ['transform'],
  pointer_input: ['cursor'],
  selected: ['object'],
  tolerance: ['radius'],
};
const defaults = {
  draw_range: { first_index: 0, base_vertex: 0 },
  ray: { max_distance: Infinity },
  viewport: { x: 0, y: 0 },
};

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const pascal = (name) => camel(`_${name}`);
const keyOf = (field) => (field.name === 'gizmo_size' ? 'size' : camel(field.name));
const baseOf = (type) => type.replace(/^const | \*$|\[\d+\]$/g, '');
const isSized = (struct) => struct.fields[0].name === 'size';
const isHandle = (struct) => struct?.fields.length === 1 && struct.fields[0].name === 'handle';
const isCallback = (type) => type.includes('(*)') || type === 'release';

/** The struct's members, each with the count of its elements if another member holds that. */
function membersOf(struct) {
  const members = struct.fields.map((field) => ({ ...field, length: Number(field.type.match(/\[(\d+)\]$/)?.[1]) }));
  for (const [i, member] of members.entries()) {
    if (member.type.endsWith('*') && members[i + 1]?.type === 'size_t' && members[i + 1].name.endsWith('_count'))
      member.count = members[i + 1];
    if (member.length === 3) member.count = members.find(({ name }) => name === 'vertex_count');
    member.group = member.name === 'edges' ? 2 : 1;
  }
  const counts = members.map(({ count }) => count);
  return members.filter((member) => !counts.includes(member) && !['size', 'reserved'].includes(member.name));
}

export function writeBindings({ structs, enums, functions }) {
  const layoutOf = (name) => structs.get(name).fields.map((field) => `${field.type} ${field.name} ${field.offset}`);
  assert.deepEqual(layoutOf('vec2'), ['double x 0', 'double y 8']);
  assert.deepEqual(layoutOf('vec3'), ['double x 0', 'double y 8', 'double z 16']);
  assert.deepEqual(layoutOf('mat4'), ['double[16] elements 0']);

  const sizeOf = (type) => scalars[type]?.[1] ?? structs.get(type).size;

  /** The function that does `verb`, get or set, to one value. */
  function codec(verb, type, name = '') {
    if (name.endsWith('layers')) return `v.${verb}Layers`;
    if (type in scalars) return `v.${verb}${scalars[type][0]}`;
    if (enums.has(type)) return `${camel(type)}.${verb}`;
    if (type === 'strided') return 'setAttribute';
    if (isHandle(structs.get(type))) return 'setHandle';
    assert(structs.has(type), `there is no way to ${verb} a ${type}`);
    return verb + pascal(type);
  }

  function readMember({ name, type, offset, length, count, group }) {
    const at = `at + ${offset}`;
    const base = baseOf(type);
    const number = count ? `v.getUint32(at + ${count.offset})` : length;
    if (base === 'char') return `v.getText(${at})`;
    if (length) return `v.getEach(${at}, ${number}, ${sizeOf(base)}, ${codec('get', base)})`;
    if (count) return `v.get${arrayTypes[base]}(v.getUint32(${at}), ${group} * ${number})`;
    if (type.endsWith('*')) return `${codec('get', base)}(v.getUint32(${at}))`;
    return `${codec('get', type, name)}(${at})`;
  }

  function writeMember({ name, type, offset, length, count, group }, value, label) {
    const at = `at + ${offset}`;
    const base = baseOf(type);
    const point = (to) => `v.setUint32(${at}, ${to}, ${label});`;
    if (isCallback(type)) return point(`callbackFor(${value}, '${camel(name)}')`);
    if (base === 'void') return point(value);
    const set = codec('set', base, name);
    const counted = count && `v.setUint32(at + ${count.offset}, v.lengthOf(${value}, ${label}, ${group}), ${label});`;
    if (length) {
      const number = count ? `Math.min(${length}, v.lengthOf(${value}, ${label}))` : length;
      return `${counted ?? ''} v.setEach(${at}, ${value}, ${label}, ${number}, ${sizeOf(base)}, ${set});`.trim();
    }
    if (count && base in arrayTypes)
      return `${counted} ${point(`putNumbers(${value}, ${label}, ${arrayTypes[base]})`)}`;
    if (count) return `${counted} ${point(`v.putEach(${value}, ${label}, ${sizeOf(base)}, ${set})`)}`;
    if (type.endsWith('*')) return point(`v.put(${value}, ${label}, ${sizeOf(base)}, ${set})`);
    return `${set}(${at}, ${value}, ${label});`;
  }

  function reader(name) {
    const struct = structs.get(name);
    const members = membersOf(struct).map((member) => `    ${keyOf(member)}: ${readMember(member)},`);
    const room = `scratch<'${name}'>(${struct.size})`;
    return [
      `export const new${pascal(name)} = () => ${isSized(struct) ? `v.sized(${room}, ${struct.size})` : room};`,
      `export function get${pascal(name)}(at: number) {\n  return {\n${members.join('\n')}\n  };\n}`,
    ];
  }

  function writer(name) {
    const struct = structs.get(name);
    const members = membersOf(struct);
    const lines = members.map((member) => {
      const value = `from.${keyOf(member)}`;
      const fallback = defaults[name]?.[member.name];
      if (!isSized(struct)) {
        const given = fallback === undefined ? value : `${value} ?? ${fallback}`;
        return writeMember(member, given, `'${camel(name)}.${keyOf(member)}'`);
      }
      const write = writeMember(member, value, `'${keyOf(member)}'`);
      return required[name]?.includes(member.name) ? write : `if (${value} != null) { ${write} }`;
    });
    if (functions.has(`${name}_init`))
      lines.unshift(`c.pickray_${name}_init(at as Pointer<'${name}'>, ${struct.size});`);
    else if (isSized(struct)) lines.unshift(`v.clear(at, ${struct.size});`, `v.sized(at, ${struct.size});`);
    const keys = members.map((member) => `'${keyOf(member)}'`).join(' | ');
    return [
      `export const sizeOf${pascal(name)} = ${struct.size};`,
      `export function set${pascal(name)}(at: number, value: unknown, name: string): void {`,
      ...['const from = v.membersOf(value, name);', ...lines].map((line) => `  ${line}`),
      '}',
      `export const put${pascal(name)} = <T>(value: v.Only<T, ${keys}> | null | undefined, name: string) =>`,
      `  v.putOptional<'${name}'>(value, name, ${struct.size}, set${pascal(name)});`,
    ];
  }

  function enumeration([name, constants]) {
    const words = constants.map((constant) => constant.name.toLowerCase().split('_'));
    while (words.every((each) => each[0] === words[0][0])) words.forEach((each) => each.shift());
    while (words.every((each) => each.at(-1) === words[0].at(-1))) words.forEach((each) => each.pop());
    const pairs = constants.map(({ value }, i) => `${words[i].join('_')}: ${value}`);
    return `export const ${camel(name)} = enumeration({ ${pairs.join(', ')} });`;
  }

  // A struct is passed by its address, unless it is a handle alone.
  function parameter({ name, type }) {
    const base = baseOf(type);
    const isWide = ['uint64_t', 'object_id'].includes(base) || isHandle(structs.get(base));
    if (!type.endsWith('*') && isWide) return `${camel(name)}: bigint`;
    return `${camel(name)}: ${type.endsWith('*') || structs.has(base) ? `Pointer<'${base}'> | 0` : 'number'}`;
  }

  const [goingIn, comingOut] = [new Set(), new Set()];
  function reach(set, type) {
    const name = baseOf(type);
    if (!structs.has(name) || name in scalars || isHandle(structs.get(name))) return;
    set.add(name);
    for (const field of structs.get(name).fields) reach(set, field.type);
  }
  reach(comingOut, 'gizmo_options'); // Read back, for their defaults.
  for (const [name, parameters] of functions) {
    if (name.endsWith('_init')) continue;
    for (const { type } of parameters)
      reach(type.endsWith('*') && !type.startsWith('const') ? comingOut : goingIn, type);
  }

  return [
    "import { putNumbers, setAttribute } from '../buffers.js';",
    "import { callbackFor } from '../callbacks.js';",
    "import { enumeration } from '../enumeration.js';",
    "import { setHandle } from '../resource.js';",
    "import { c, scratch, type Pointer } from '../runtime.js';",
    "import * as v from '../values.js';",
    'export interface Functions {',
    ...[...functions].map(([name, list]) => `  pickray_${name}(${list.map(parameter).join(', ')}): number;`),
    '}',
    ...[...enums].map(enumeration),
    ...[...comingOut].flatMap(reader),
    ...[...goingIn].flatMap(writer),
  ].join('\n');
}

// What Clang makes of pickray.h for WebAssembly.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const include = fileURLToPath(new URL('../../include', import.meta.url));

function dump(...options) {
  const flags = ['--target=wasm32-wasi', '-ffreestanding', '-w', '-fsyntax-only', '-I', include, '-x', 'c'];
  const dumps = options.flatMap((option) => ['-Xclang', option]);
  return execFileSync('clang-19', [...flags, ...dumps, `${include}/pickray/pickray.h`], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

const bare = (text) => text.replaceAll('pickray_', '');
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const typed = (node) => ({ name: node.name, type: bare(node.type.qualType) });

function readLayouts() {
  const text = dump('-fdump-record-layouts-simple', '-fdump-record-layouts-complete');
  const records = text.matchAll(/Type: struct pickray_(\w+)\s[^]*?\sSize:(\d+)[^]*?FieldOffsets: (\[.*?\])/g);
  return new Map([...records].map(([, name, bits, offsets]) => [name, { bits, offsets: JSON.parse(offsets) }]));
}

function enumerators(node) {
  let next = 0;
  return children(node, 'EnumConstantDecl').map((constant) => {
    const value = Number(children(constant, 'ConstantExpr')[0]?.value ?? next);
    next = value + 1;
    return { name: constant.name, value };
  });
}

/** Each by its name without `pickray_`. Sizes and offsets are in bytes. */
export function readHeader() {
  const layouts = readLayouts();
  const header = { structs: new Map(), enums: new Map(), functions: new Map() };
  let lastTypedef;
  for (const node of JSON.parse(dump('-ast-dump=json')).inner) {
    const name = node.name?.startsWith('pickray_') && bare(node.name);
    if (node.kind === 'EnumDecl') {
      header.enums.set(lastTypedef, enumerators(node));
    } else if (name && node.kind === 'TypedefDecl') {
      lastTypedef = name;
    } else if (name && node.kind === 'RecordDecl') {
      const { bits, offsets } = layouts.get(name);
      const fields = children(node, 'FieldDecl').map((field, i) => ({ ...typed(field), offset: offsets[i] / 8 }));
      header.structs.set(name, { size: bits / 8, fields });
    } else if (name && node.kind === 'FunctionDecl') {
      header.functions.set(name, children(node, 'ParmVarDecl').map(typed));
    }
  }
  return header;
}

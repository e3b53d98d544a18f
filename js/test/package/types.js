// The installed package as TypeScript sees it.
import { join } from 'node:path';
import ts from 'typescript';

/** The type errors of the scripts `files` in `root`, and each export, member and enumerator that the package has. */
export function inspect(root, files) {
  const dist = join(root, 'node_modules/pickray/dist');
  const entries = ['index.d.ts', 'three/index.d.ts'].map((name) => join(dist, name));
  const program = ts.createProgram([...files.map((name) => join(root, name)), ...entries], {
    checkJs: true,
    allowJs: true,
    skipLibCheck: true,
    noEmit: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    typeRoots: [join(root, 'node_modules/@types')],
    types: ['node'],
  });
  const host = ts.createCompilerHost({});
  const errors = ts.getPreEmitDiagnostics(program).map((error) => ts.formatDiagnostic(error, host));

  const checker = program.getTypeChecker();
  const isOurs = (node) => node.getSourceFile().fileName.includes('/pickray/dist/');
  const names = new Set();
  function gather(node) {
    if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) names.add(node.literal.text);
    if ((ts.isTypeElement(node) || ts.isClassElement(node)) && node.name && ts.isIdentifier(node.name))
      names.add(node.name.text);
    ts.forEachChild(node, gather);
  }
  for (const entry of entries) {
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
      names.add(exported.name);
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const members = checker.getDeclaredTypeOfSymbol(symbol).getProperties();
      for (const { declarations = [] } of [symbol, ...members]) declarations.filter(isOurs).forEach(gather);
    }
  }
  return { errors, names: [...names] };
}

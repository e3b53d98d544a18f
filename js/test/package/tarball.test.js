// The tarball of `scripts/package js`, which PICKRAY_TARBALL names, as it is used outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, createServer, preview } from 'vite';
import { launchChromium } from '../support/browser.js';
import { useEditor } from './editor.js';
import { inspect } from './types.js';

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'pickray-'));
const installed = join(root, 'node_modules/pickray');
const run = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: 'utf8' }).trim();
const runModule = (source) => run(process.execPath, '--input-type=module', '--eval', source);
const examplesOf = (path) => [...readFileSync(path, 'utf8').matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code);
const compatibility = local('../../../tests/compatibility');
const frozen = readdirSync(compatibility).filter((name) => name.endsWith('.js'));
const editors = ['javascript', 'threejs']; // Each is a page of the manual, and a program in app/.
let browser, ownPackages;

before(async () => {
  assert(process.env.PICKRAY_TARBALL, 'PICKRAY_TARBALL is not set: run scripts/test js');
  writeFileSync(join(root, 'package.json'), '{"type": "module"}');
  run('npm', 'install', '--offline', '--no-audit', '--no-fund', process.env.PICKRAY_TARBALL);
  ownPackages = readdirSync(join(root, 'node_modules')).filter((name) => !name.startsWith('.'));
  for (const name of ['three', '@types'])
    symlinkSync(local(`../../node_modules/${name}`), join(root, 'node_modules', name));
  for (const name of frozen) cpSync(join(compatibility, name), join(root, name));
  cpSync(local('app'), root, { recursive: true });
  const html = readFileSync(join(root, 'editor.html'), 'utf8');
  for (const name of editors) {
    appendFileSync(join(root, `${name}.js`), examplesOf(local(`../../../docs/${name}.md`))[1]);
    writeFileSync(join(root, `${name}.html`), `${html}<script type="module" src="./${name}.js"></script>`);
  }
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  rmSync(root, { recursive: true });
});

test('it needs no other package, and has its licence and one version', () => {
  assert.deepEqual(ownPackages, ['pickray']);
  assert.deepEqual(readdirSync(installed).sort(), ['LICENSE', 'README.md', 'dist', 'package.json']);
  const { version } = JSON.parse(readFileSync(join(installed, 'package.json')));
  assert.equal(runModule("import { init, version } from 'pickray'; await init(); console.log(version())"), version);
});

test('the core is under 300 KB gzipped, with its scripts', (t) => {
  const scripts = readdirSync(join(installed, 'dist'), { recursive: true }).filter((name) =>
    /^(?!three).*\.js$/.test(name),
  );
  const size = gzipSync(Buffer.concat(scripts.map((name) => readFileSync(join(installed, 'dist', name))))).length;
  t.diagnostic(`${size} bytes`);
  assert(scripts.includes('binary.js') && size < 300_000, `it is ${size} bytes`);
});

test('the examples print in Node.js what they say', () => {
  for (const code of [examplesOf(local('../../../docs/javascript.md'))[0], examplesOf(join(installed, 'README.md'))[1]])
    assert.equal(runModule(code), code.match(/console\.log.* \/\/ (.*)/)[1]);
});

test('its types hold in a strict project', () => {
  const wrong = "// @ts-expect-error: there is no such side\nscene.setCull(id, 'sideways');";
  writeFileSync(join(root, 'example.ts'), examplesOf(local('../../../docs/javascript.md'))[0] + wrong);
  const options = ['--strict', '--noEmit', '--types', 'pickray', '--target', 'es2022', '--module', 'nodenext'];
  assert.equal(run(local('../../node_modules/.bin/tsc'), ...options, 'example.ts'), '');
});

for (const name of frozen) test(`${name} runs`, () => assert.match(run(process.execPath, name), /still works/));

test("the releases' programs fit the types, and use every public name", () => {
  const { errors, names } = inspect(root, frozen);
  assert.deepEqual(errors, []);
  const words = new Set(frozen.flatMap((name) => readFileSync(join(root, name), 'utf8').match(/\w+/g)));
  assert(names.includes('pickWithin') && names.includes('batchId') && names.includes('drag_end'));
  assert.deepEqual(names.filter((name) => !words.has(name)), []);
});

test('through Vite, with no configuration', async (t) => {
  const config = { root, configFile: false, logLevel: 'error' };
  const anyPort = { host: '127.0.0.1', port: 0 };

  async function checkPage(server) {
    try {
      const page = await browser.newPage();
      const failure = new Promise((resolve) => {
        page.on('pageerror', resolve);
        page.on('response', (response) => response.status() >= 400 && resolve(`${response.url()} was refused`));
      });
      await page.goto(server.resolvedUrls.local[0], { timeout: 120_000 });
      const title = page.waitForFunction(() => document.title, null, { timeout: 120_000 }).then((it) => it.jsonValue());
      assert.equal(await Promise.race([title, failure]), 'simd128 9, simd128 8, 7');
      await page.close();
    } finally {
      await server.close();
    }
  }

  await t.test('a page and a worker run from the development server, pre-bundled', async () => {
    await checkPage(await (await createServer({ ...config, server: anyPort })).listen());
    assert(readdirSync(join(root, 'node_modules/.vite/deps')).includes('pickray.js'));
  });

  for (const name of editors) {
    await t.test(`the editor of docs/${name}.md hovers, clicks, lassos and drags`, async () => {
      const server = await (await createServer({ ...config, server: anyPort })).listen();
      await useEditor(browser, `${server.resolvedUrls.local[0]}${name}.html`).finally(() => server.close());
    });
  }

  await t.test('a page and a worker run from a build', async () => {
    await build(config);
    await checkPage(await preview({ ...config, preview: anyPort }));
  });
});

// The built page on a server of its own, and the means to use it as a person would.
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

export async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** Under a path, as on GitHub Pages. */
export async function servePage() {
  const outDir = await mkdtemp(join(tmpdir(), 'pickray-web-'));
  await build({ root: fileURLToPath(new URL('../../web', import.meta.url)), build: { outDir } });
  const base = '/some/path/';
  const server = await listen(async (request, response) => {
    const file = request.url.slice(base.length) || 'index.html';
    const body = request.url.startsWith(base) && (await readFile(join(outDir, file)).catch(() => null));
    response.writeHead(body ? 200 : 404, { 'content-type': types[extname(file)] ?? 'application/octet-stream' });
    response.end(body || '');
  });
  const close = () => Promise.all([server.close(), rm(outDir, { recursive: true })]);
  return { url: server.origin + base, close };
}

/** One open page. Whatever reads it first waits until it has nothing left to do. */
export class Visit {
  /** Errors, failed requests, and requests to any other server. */
  faults = [];

  static async open(browser, url, options) {
    const visit = new Visit();
    const page = (visit.page = await browser.newPage({ reducedMotion: 'reduce', ...options }));
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => visit.faults.push(error.message));
    page.on('console', (message) => {
      if (/Content Security Policy/.test(message.text())) visit.faults.push(message.text());
    });
    page.on('response', (response) => response.ok() || visit.faults.push(`${response.status()} ${response.url()}`));
    page.context().on('request', (request) => {
      if (!request.url().startsWith(url) && !/^(blob|data):/.test(request.url())) visit.faults.push(request.url());
    });
    await page.goto(url);
    return visit;
  }

  async settle() {
    await this.page.waitForFunction(
      () =>
        !document.querySelector('[data-drawing], [aria-busy=true]') &&
        !/^(Loading|Opening)|preparing…/m.test(document.body.innerText),
    );
  }

  async text(selector) {
    await this.settle();
    return this.page.locator(selector).textContent();
  }

  status() {
    return this.text('#status');
  }

  /** Of boxes, Raycaster and pickray. */
  async cards(part = 'answer') {
    await this.settle();
    return this.page.locator(`.method .${part}`).allTextContents();
  }

  async middleOf(selector) {
    await this.settle();
    return this.page.evaluate((selector) => {
      const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, selector);
  }

  /** With a mouse click, or a tap on a touch screen. */
  async press(name, how = 'click') {
    await this.page.getByRole('button', { name }).or(this.page.getByLabel(name, { exact: true }))[how]();
  }

  /** The red, green and blue that are on the screen. */
  async colorAt({ x, y }) {
    await this.settle();
    const png = await this.page.screenshot({ clip: { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 } });
    return this.page.evaluate(async (bytes) => {
      const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
      pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
    }, [...png]);
  }

  /** Presses at the first point and moves through the rest. It leaves the button down. */
  async dragMouse([first, ...rest]) {
    await this.page.mouse.move(first.x, first.y);
    await this.page.mouse.down();
    for (const { x, y } of rest) await this.page.mouse.move(x, y);
  }

  /** Each step gives where every finger is. They lift after the last. */
  async touch(steps) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [i, fingers] of steps.entries()) {
      const touchPoints = [fingers].flat().map((point, id) => ({ ...point, id }));
      await session.send('Input.dispatchTouchEvent', { type: i === 0 ? 'touchStart' : 'touchMove', touchPoints });
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await session.detach();
  }

  /** `files` has the contents for each name. */
  async choose(files) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.press('Open glTF…')]);
    const described = ([name, data]) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(data) });
    await chooser.setFiles(Object.entries(files).map(described));
  }

  /** As from a file manager. */
  async drop(paths) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 100, y: 150, data });
    await session.detach();
  }
}

export const plus = ({ x, y }, right, down) => ({ x: x + right, y: y + down });
export const loopAround = (middle, reach) =>
  [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]) => plus(middle, reach * x, reach * y));

/** A square from -1 to 1 in the plane z = 0, whose vertices are in the file `uri`. */
export function square({ name = 'Square', uri = 'square.bin', image, ...more } = {}) {
  const bin = Buffer.from(new Float32Array([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0]).buffer);
  const textured = { images: [{ uri: image }], textures: [{ source: 0 }] };
  const gltf = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name, mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, material: 0 }] }],
    materials: [{
      extensions: { KHR_materials_unlit: {} },
      pbrMetallicRoughness: image ? { baseColorTexture: { index: 0 } } : {},
    }],
    extensionsUsed: ['KHR_materials_unlit'],
    accessors: [{ bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: bin.length }],
    buffers: [{ uri, byteLength: bin.length }],
    ...(image && textured),
    ...more,
  });
  return { gltf, bin };
}

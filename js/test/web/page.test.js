import assert from 'node:assert/strict';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { listen, loopAround, plus, servePage, square, Visit } from './support.js';

let site, browser, visit, page;

before(async () => {
  [site, browser] = await Promise.all([servePage(), launchChromium()]);
});
after(() => Promise.all([browser?.close(), site?.close()]));

function visiting(options) {
  before(async () => {
    visit = await Visit.open(browser, site.url, options);
    ({ page } = visit);
  });
  afterEach(() => assert.deepEqual(visit.faults.splice(0), []));
  after(() => page.close());
}

async function example(name, how) {
  await visit.press(name, how);
  return visit.middleOf('#probe');
}

const click = ({ x, y }) => page.mouse.click(x, y);
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const gizmoMiddle = () => visit.middleOf('#gizmo .view');

describe('with a mouse and keys', () => {
  visiting({ viewport: { width: 640, height: 480 } });

  test('it opens paused on a spot where only pickray names what is drawn', async () => {
    assert.deepEqual(await visit.cards(), ['Monstera', 'Monstera', 'Gardener']);
    assert.deepEqual((await visit.cards('verdict')).map((text) => text[0]), ['✗', '✗', '✓']);
    assert.match(await visit.text('.raycaster .verdict'), /hole in its texture/);
    for (const time of await visit.cards('time')) assert.match(time, /^[\d.,]*[1-9][\d,]* (µs|ms)$/);
    const [red, green] = await visit.colorAt(await visit.middleOf('#probe'));
    assert(red > 1.5 * green, `the orange shirt shows there, not a leaf: ${red}, ${green}`);
    assert.equal(await visit.text('#play'), 'Play');
  });

  test('each example shows what it promises', async () => {
    await example('Through the trellis');
    assert.deepEqual(await visit.cards(), ['Trellis', 'Trellis', 'Crate']);
    await example('Under an arm');
    const [boxes, , pickray] = await visit.cards();
    assert.equal(boxes, 'Gardener');
    assert.notEqual(pickray, 'Gardener');
    await example('One of 3,000');
    assert.match(await visit.text('.pickray .answer'), /^Flower #\d+$/);
  });

  test('hovering answers, and lights up what is under the mouse', async () => {
    const belly = await example('Through a leaf');
    const [, , dark] = await visit.colorAt(belly);
    await page.mouse.move(belly.x, belly.y);
    const [, , light] = await visit.colorAt(belly);
    assert(light > dark + 30, `${dark} became ${light}`);
    await page.mouse.move(630, 130);
    assert.deepEqual(await visit.cards(), ['Nothing', 'Nothing', 'Nothing']);
  });

  test('clicks on one spot go through what lies behind, and round again', async () => {
    const spot = await example('Through the trellis');
    await click(spot);
    const first = await visit.status();
    const count = Number(/^Selected Crate \(1 of (\d+)\)$/.exec(first)?.[1]);
    assert(count > 1, first);
    for (let i = 2; i <= count; ++i) {
      await click(spot);
      assert.match(await visit.status(), new RegExp(`^Selected (?!Crate).* \\(${i} of ${count}\\)$`));
    }
    await click(spot);
    assert.equal(await visit.status(), first);
  });

  test('the chosen method is the one that clicks', async () => {
    const belly = await example('Through a leaf');
    const answers = { boxes: 'Monstera, by Boxes', raycaster: 'Monstera, by Raycaster', pickray: 'Gardener' };
    for (const [method, selected] of Object.entries(answers)) {
      await page.locator(`.method.${method}`).click();
      await click(belly);
      await page.locator('#status', { hasText: `Selected ${selected}` }).waitFor();
    }
  });

  test('keys move the pointer, click and clear', async () => {
    const belly = await example('Through a leaf');
    await page.locator('#canvas').press('ArrowLeft');
    assert(gap(await visit.middleOf('#probe'), plus(belly, -10, 0)) < 0.1);
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Enter');
    assert.match(await visit.status(), /^Selected Gardener/);
    await page.keyboard.press('Escape');
  });

  test('a lasso selects instances, and more with the hidden ones', async () => {
    const loop = loopAround(await example('Through a leaf'), 45);
    await visit.press('Lasso');
    const lasso = async () => {
      await visit.dragMouse(loop);
      await page.mouse.up();
      return Number(/^Selected (\d+) objects$/.exec(await visit.status())?.[1]);
    };
    const showing = await lasso();
    await visit.press('Only what shows');
    const all = await lasso();
    assert(showing > 15 && all > showing, `${showing} of ${all}`);
    await page.keyboard.press('Escape');
  });

  test('the gizmo moves an object out from under the pointer, and Escape puts it back', async () => {
    const belly = await example('Through a leaf');
    await visit.press('Move');
    await click(belly);
    const start = await gizmoMiddle();
    await visit.dragMouse([start, plus(start, 90, 0)]);
    assert(gap(await gizmoMiddle(), plus(start, 90, 0)) < 1);
    await page.keyboard.press('Escape');
    await page.mouse.up();
    assert(gap(await gizmoMiddle(), start) < 0.1);

    await visit.dragMouse([start, plus(start, 90, 0)]);
    await page.mouse.up();
    assert.match(await visit.status(), /^Moved by/);
    await page.mouse.move(belly.x, belly.y);
    assert.notEqual(await visit.text('.pickray .answer'), 'Gardener');
  });

  test('the gizmo snaps a move to the scene, and turns', async () => {
    const crate = await example('Through the trellis');
    await visit.press('Move');
    await visit.press('Snap to things');
    await visit.dragMouse([await gizmoMiddle(), crate]);
    await page.mouse.up();
    assert.match(await visit.status(), /^Moved by [\d.]+ to the \w+ of (Crate|Small crate|Trellis)$/);

    const middle = await gizmoMiddle();
    await visit.press('Turn');
    await visit.settle();
    const radius = await page.evaluate(() => document.querySelector('#gizmo .view').getBBox().width / 2);
    await visit.dragMouse([plus(middle, -radius, 0), plus(middle, -radius, radius)]);
    await page.mouse.up();
    assert.match(await visit.status(), /^Turned by -?45°$/);
  });

  test('playing changes the pose', async () => {
    await example('One of 3,000');
    const picture = () => page.screenshot({ clip: { x: 220, y: 100, width: 300, height: 150 } });
    const still = await picture();
    await page.locator('#play').press('Enter');
    await page.evaluate(async () => {
      for (let i = 0; i < 2; ++i) await new Promise(requestAnimationFrame);
    });
    await page.keyboard.press('Enter');
    await visit.settle();
    assert(!still.equals(await picture()));
  });

  test('a dropped folder opens with its side files, and its names stay text', async (context) => {
    const folder = await mkdtemp(join(tmpdir(), 'pickray-drop-'));
    context.after(() => rm(folder, { recursive: true }));
    const name = '<b id="markup">A & B</b>';
    const { gltf, bin } = square({ name, uri: 'side%20files/square.bin' });
    await mkdir(join(folder, 'side files'));
    await writeFile(join(folder, 'side files', 'square.bin'), bin);
    await writeFile(join(folder, 'square.bin'), 'a namesake in the wrong folder');
    await writeFile(join(folder, 'square.gltf'), gltf);
    await visit.drop([folder]);
    await page.locator('#facts', { hasText: 'square.gltf: 1 object, 2 triangles' }).waitFor();
    assert.deepEqual(await visit.cards(), [name, name, name]);
    assert.equal(await page.locator('#markup').count(), 0);
  });

  test('snaps measure the diagonal of a square exactly', async () => {
    const { gltf, bin } = square();
    await visit.choose({ 'square.gltf': gltf, 'square.bin': bin });
    await page.locator('.method.boxes').click();
    await visit.settle();
    // The box of a flat square has the square's corners.
    const path = await page.locator('#outlines .boxes').getAttribute('d');
    const stage = await page.locator('#stage').boundingBox();
    const corners = [...path.matchAll(/[ML](\S+) ([^ML]+)/g)].map(([, x, y]) => plus(stage, Number(x), Number(y)));
    await visit.press('Snap');
    await click(plus(corners[0], 4, -3));
    assert.match(await visit.status(), /^From the vertex of Square/);
    await click(plus(corners.at(-1), -4, 3));
    assert.equal(await visit.status(), 'Distance 2.83, to the vertex of Square');
    await visit.press('Pick');
  });

  test('a bad file is named, and the scene stays', async () => {
    const { gltf, bin } = square();
    const cases = [
      [{ '<i id="markup">.glb': 'words' }, /not a glTF file/],
      [{ 'empty.glb': '' }, /not a glTF file/],
      [{ 'cut.gltf': gltf.slice(0, 99) }, /damaged or cut short/],
      [{ 'old.gltf': square({ asset: { version: '1.0' } }).gltf }, /not glTF 2.0/],
      [{ 'alone.gltf': gltf }, /needs “square.bin”/],
      [{ 'short.gltf': gltf, 'square.bin': bin.subarray(0, 20) }, /damaged or cut short/],
      [{ 'blank.gltf': square({ scenes: [{}] }).gltf, 'square.bin': bin }, /nothing to draw/],
      [{ 'loop.gltf': square({ nodes: [{ children: [0] }] }).gltf, 'square.bin': bin }, /below itself/],
      [{ 'new.gltf': square({ extensionsRequired: ['EXT_new'] }).gltf, 'square.bin': bin }, /needs EXT_new/],
    ];
    for (const [files, reason] of cases) {
      await visit.choose(files);
      const problem = await visit.text('#problem p');
      assert(problem.startsWith(`“${Object.keys(files)[0]}” cannot be opened`), problem);
      assert.match(problem, reason);
    }
    assert.equal(await page.locator('#markup').count(), 0);
    await page.mouse.move(320, 180);
    assert.equal(await visit.text('.pickray .answer'), 'Square');
  });

  test('a Draco file opens', async () => {
    const model = '/usr/share/assimp/models/glTF2/draco/2CylinderEngine';
    await visit.drop([`${model}.gltf`, `${model}.bin`]);
    await page.locator('#facts', { hasText: '2CylinderEngine.gltf' }).waitFor();
    await page.mouse.move(320, 180);
    const [, raycaster, pickray] = await visit.cards();
    assert.notEqual(pickray, 'Nothing');
    assert.equal(pickray, raycaster);
  });

  test('a file that names another server fetches nothing from it', async (context) => {
    const asked = [];
    const other = await listen((request, response) => response.end(void asked.push(request.url)));
    context.after(other.close);
    await visit.choose({ 'far.gltf': square({ uri: `${other.origin}/far.bin` }).gltf });
    assert.match(await visit.text('#problem p'), /cannot be opened: it needs “http.*far.bin”/);
    const { gltf, bin } = square({ image: `${other.origin}/far.png` });
    await visit.choose({ 'far.gltf': gltf, 'square.bin': bin });
    assert.match(await visit.text('#problem p'), /is shown, but the image “http.*far.png” was not given/);
    assert.deepEqual(asked, []);
  });
});

describe('by touch on a narrow screen', () => {
  visiting({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true, deviceScaleFactor: 0.5 });
  let belly;

  test('everything fits, and a tap selects', async () => {
    belly = await visit.middleOf('#probe');
    const outside = await page.evaluate(() =>
      [...document.querySelectorAll('header button, #tools label, .method, #labels')]
        .filter((element) => {
          const { left, right, bottom } = element.getBoundingClientRect();
          return left < 0 || right > 320 || bottom > 568;
        })
        .map((element) => element.textContent),
    );
    assert.deepEqual(outside, []);
    await page.touchscreen.tap(belly.x, belly.y);
    assert.match(await visit.status(), /^Selected Gardener/);
  });

  test('a finger drags the gizmo, and not the camera', async () => {
    await visit.press('Move', 'tap');
    const start = await gizmoMiddle();
    await visit.touch([start, plus(start, 30, 0), plus(start, 60, 0)]);
    assert(gap(await gizmoMiddle(), plus(start, 60, 0)) < 1);
    assert(gap(await example('Through a leaf', 'tap'), belly) < 0.1);
    assert.notEqual(await visit.text('.pickray .answer'), 'Gardener');
  });

  test('one finger lassos, and two zoom without selecting', async () => {
    await visit.press('Lasso', 'tap');
    await visit.touch(loopAround(plus(belly, 0, 30), 30));
    const status = await visit.status();
    assert.match(status, /^Selected \d+ objects$/);
    await visit.touch([20, 35, 50].map((reach) => [plus(belly, -reach, 0), plus(belly, reach, 0)]));
    assert.equal(await visit.status(), status);
    await visit.press('Pick', 'tap');
    assert(gap(await visit.middleOf('#probe'), belly) > 3);
  });
});

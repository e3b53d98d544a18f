// Against the pixels that three.js draws in Chromium.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { openPage } from './page.js';
import { drawnScenes, plainScenes } from './scenes.js';

const scenes = [...Object.keys(plainScenes), ...Object.keys(drawnScenes), 'images', 'sections', 'withoutLocalClipping'];
const cases = [
  ...scenes.map((scene, i) => [scene, i % 2 === 0 ? 'perspective' : 'offset']),
  ...['meshes', 'instances', 'sprites', 'points', 'levels'].map((scene) => [scene, 'orthographic']),
  ...['meshes', 'mirroredInstances', 'twoSidedSprites'].map((scene) => [scene, 'flipped']),
];

test('picks are what three.js draws', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openPage(browser);
  for (const [seed, [scene, camera]] of cases.entries()) {
    await t.test(`${scene}, ${camera}`, async () => {
      const run = async (given) => (await import('/test/three/pixels.page.js')).run(...given);
      const { drawn, wrong, warnings } = await page.evaluate(run, [scene, camera, seed]);
      assert.ok(drawn > 150, `only ${drawn} pixels are drawn`);
      assert.equal(wrong.length, 0, `${wrong.length} of ${drawn} pixels differ: ${wrong.slice(0, 8).join('; ')}`);
      assert.deepEqual(warnings, []);
    });
  }
});

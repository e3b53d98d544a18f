// Uses one of the editors in app/ with a mouse, on a dense screen. Its title says what is hovered and what is selected.
import assert from 'node:assert/strict';

/** The place on the page of a point in the world. */
const over = (x, y) => [230 + 50 * x, 200 - 50 * y];

export async function useEditor(browser, url) {
  const page = await browser.newPage({ viewport: { width: 460, height: 380 }, deviceScaleFactor: 2 });
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  async function expect(title) {
    await page.waitForFunction((wanted) => document.title === wanted, title).catch(() => {});
    assert.deepEqual([await page.title(), errors], [title, []]);
  }
  async function drag(first, ...rest) {
    await page.mouse.move(...first);
    await page.mouse.down();
    for (const point of rest) await page.mouse.move(...point);
    await page.mouse.up();
  }
  const paintAt = (x, y) =>
    page.evaluate((at) => [...document.querySelector('#overlay').getContext('2d').getImageData(...at, 1, 1).data], [
      400 + 100 * x,
      300 - 100 * y,
    ]);

  await page.goto(url);
  await expect('nothing:');
  await page.mouse.move(...over(-2.45, 0.45));
  await expect('left:');
  await page.mouse.click(...over(2.45, -0.45));
  await expect('right: right 2.0 0.0');
  const [red, green] = await paintAt(2, 1);
  assert(green > 1.2 * red, `the green arrow is above it: ${red}, ${green}`);

  await drag(over(2, 1), over(2, 2), over(3, 2.5));
  await expect('nothing: right 2.0 1.5');
  await page.keyboard.down('Shift');
  await drag(over(-3, -1), over(-3, 1), over(1, 1), over(1, -1));
  await page.keyboard.up('Shift');
  await expect('nothing: left -2.0 0.0, middle 0.0 0.0');
  await drag(over(-0.3, 0), over(-1.3, 0));
  await expect('middle: left -3.0 0.0, middle -1.0 0.0');
  await page.mouse.click(...over(3, -2));
  await expect('nothing:');
  await page.close();
}

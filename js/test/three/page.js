import { fileURLToPath } from 'node:url';

const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
  'pickray/three': '/dist/three/index.js',
};

/** A page that can import the package's files. They come from the disk, with no server. */
export async function openPage(browser) {
  const page = await browser.newPage();
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname !== '/') return route.fulfill({ path: fileURLToPath(new URL(`../..${pathname}`, import.meta.url)) });
    const body = `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;
    return route.fulfill({ contentType: 'text/html', body });
  });
  await page.goto('http://localhost/');
  return page;
}

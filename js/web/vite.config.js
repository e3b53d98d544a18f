import { defineConfig } from 'vite';

export default defineConfig({
  base: './', // So that the folder works under any path.
  logLevel: 'warn',
  build: {
    outDir: '../../build/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    license: { fileName: 'licenses.txt' },
  },
  preview: { host: 'localhost' },
});

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The Chromium on PATH, headless, with WebGL drawn in software. */
export function launchChromium(options = {}) {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error('there is no chromium on PATH');
  const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'];
  return chromium.launch({ executablePath, args, ...options });
}

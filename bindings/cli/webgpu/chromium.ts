import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const USUAL_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];
const DRIVER_MANIFEST = 'vk_swiftshader_icd.json';

/** The Chromium or Chrome that KINEVOX_CHROMIUM names, or else an installed one. */
export function findChromium(): string | undefined {
  const chosen = process.env.KINEVOX_CHROMIUM;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = PROGRAM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return (chosen ? [chosen] : [...onPath, ...USUAL_PLACES]).find((path) => existsSync(path));
}

/** The manifest of the software Vulkan driver that Chromium ships. */
export function findSwiftShader(): string | undefined {
  const chromium = findChromium();
  if (chromium === undefined) return undefined;
  const folder = dirname(realpathSync(chromium));
  // Distributions put a launcher script in bin/ and the program in lib/.
  const libraries = ['lib', 'lib64'].flatMap((lib) => PROGRAM_NAMES.map((name) => join(folder, '..', lib, name)));
  return [folder, ...libraries].map((place) => join(place, DRIVER_MANIFEST)).find((path) => existsSync(path));
}

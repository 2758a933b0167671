// Writes the pictures in docs/images from the built viewer: all, or those that are named. On software WebGPU each takes
// a few minutes.
import { writeFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { applyPalette, quantize } from 'gifenc/src/index.js';
import type { Page } from 'playwright-core';
import { serveSite } from '../../bindings/cli/commands/view/server.js';
import { findSite } from '../../bindings/cli/commands/view/site.js';
import { launchChromium } from '../browser.js';
import { MOMENT_MS, writeRecording } from './recording.js';

const SIZE = { width: 1200, height: 640 };
const DITHER = [
  [-3, 1],
  [3, -1],
];

/** Each sets its scene in a small window, where that takes far less time. A scale of 2 gives smooth edges. */
const PICTURES: Record<string, (page: Page, address: string) => Promise<void>> = {
  async viewer(page, address) {
    await page.goto(`${address}?scale=1`);
    await enlarge(page, 'world', 1);
  },

  async replay(page, address) {
    // The bar and the panel leave no room for a drag in a smaller window.
    await page.setViewportSize({ width: 320, height: 400 });
    await page.goto(`${address}?scale=2#replay`);
    await page.setInputFiles('#chooser', { name: 'valley.mcpr', mimeType: '', buffer: Buffer.from(writeRecording()) });
    await page.waitForSelector('#replay-canvas[aria-busy=false]');
    await page.locator('#replay-scrubber').fill(String(MOMENT_MS));
    // The camera chose its side where the players began.
    await page.press('#replay-canvas', 'r');
    // A drag upwards lowers the camera until the mountains show.
    await page.mouse.move(100, 230);
    await page.mouse.down();
    await page.mouse.move(100, 230 - 84, { steps: 2 });
    await page.mouse.up();
    await page.mouse.wheel(0, -330);
    await page.locator('#replay-canvas').blur();
    await enlarge(page, 'replay', 2);
  },
};

async function enlarge(page: Page, tab: string, scale: number): Promise<void> {
  await page.waitForSelector(`#${tab}-canvas[aria-busy=false]`);
  await page.$eval(`#${tab} .panel`, (panel) => panel.toggleAttribute('open', true));
  await page.setViewportSize(SIZE);
  await page.waitForSelector(`#${tab}-canvas[width="${scale * SIZE.width}"][aria-busy=false]`);
}

/** A palette makes the file a third of the size. The dither keeps the sky from showing bands. */
function shrink(png: Uint8Array): Uint8Array {
  const { data, channels } = decode(png);
  const rgba = new Uint8Array(4 * SIZE.width * SIZE.height).map((_, at) => {
    const [pixel, channel] = [at >> 2, at % 4];
    const dither = DITHER[Math.floor(pixel / SIZE.width) % 2][pixel % 2];
    return channel === 3 ? 255 : Math.min(255, Math.max(0, data[pixel * channels + channel] + dither));
  });
  const palette = quantize(rgba, 256);
  return encode({ ...SIZE, channels: 1, palette, data: applyPalette(rgba, palette) }, { zlib: { level: 9 } });
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES);
if (!names.every((name) => name in PICTURES))
  throw new Error(`The pictures are ${Object.keys(PICTURES).join(' and ')}`);
const address = await serveSite(await findSite(undefined), 0);
const browser = await launchChromium();
for (const name of names) {
  const page = await browser.newPage({ viewport: { width: 160, height: 170 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(900_000);
  await PICTURES[name](page, address);
  writeFileSync(`docs/images/${name}.png`, shrink(await page.screenshot()));
  console.log(`Wrote docs/images/${name}.png`);
  await page.close();
}
await browser.close();
// The server has no end of its own.
process.exit();

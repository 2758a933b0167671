// Writes docs/images/viewer.png from the built viewer. On software WebGPU this takes a few minutes.
import { writeFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { applyPalette, quantize } from 'gifenc/src/index.js';
import { serveSite } from '../../bindings/cli/commands/view/server.js';
import { findSite } from '../../bindings/cli/commands/view/site.js';
import { launchChromium } from '../browser.js';

const OUTPUT = 'docs/images/viewer.png';
const SIZE = { width: 1200, height: 640 };
const DITHER = [
  [-3, 1],
  [3, -1],
];

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 160, height: 170 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(900_000);
await page.goto(`${await serveSite(await findSite(undefined), 0)}?scale=1`);
// The terrain streams in far sooner behind a small picture.
await page.waitForSelector('#world-canvas[aria-busy=false]');
await page.$eval('#world .panel', (panel) => panel.toggleAttribute('open', true));
await page.setViewportSize(SIZE);
await page.waitForSelector(`#resolution:has-text("${SIZE.width}")`, { state: 'attached' });
const { data, channels } = decode(await page.screenshot());
await browser.close();

// A palette makes the file a third of the size. The dither keeps the sky from showing bands.
const rgba = new Uint8Array(4 * SIZE.width * SIZE.height).map((_, at) => {
  const [pixel, channel] = [at >> 2, at % 4];
  const dither = DITHER[Math.floor(pixel / SIZE.width) % 2][pixel % 2];
  return channel === 3 ? 255 : Math.min(255, Math.max(0, data[pixel * channels + channel] + dither));
});
const palette = quantize(rgba, 256);
writeFileSync(
  OUTPUT,
  encode({ ...SIZE, channels: 1, palette, data: applyPalette(rgba, palette) }, { zlib: { level: 9 } }),
);
console.log(`Wrote ${OUTPUT}`);
// The server has no end of its own.
process.exit();

// Writes docs/images/viewer.png from the built viewer. On software WebGPU this takes a few minutes.
import { writeFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { serveSite } from '../../bindings/cli/commands/view/server.js';
import { findSite } from '../../bindings/cli/commands/view/site.js';
import { launchChromium } from '../browser.js';
import { quantize } from './quantize.js';

const OUTPUT = 'docs/images/viewer.png';
const SIZE = { width: 1200, height: 640 };
const SCALE = 2;
const MAX_BYTES = 400_000;
/** Steps of colour show in smooth areas, so those get more of the palette. */
const SMOOTH_WEIGHT = 30;
/** A software adapter's frame time says nothing about a GPU's. */
const HIDE_FRAME_TIME = '#frame-time, dt:has(+ #frame-time) { display: none }';

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 60, height: 160 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(600_000);
await page.goto(`${await serveSite(await findSite(undefined), 0)}?scale=${SCALE}`);
// The terrain streams in far sooner behind a small picture.
await page.waitForSelector('#world-canvas[aria-busy=false]');
await page.setViewportSize(SIZE);
await page.waitForSelector(`#resolution:has-text("${SIZE.width * SCALE}")`);
const { data, channels } = decode(await page.screenshot({ style: HIDE_FRAME_TIME }));
await browser.close();

const colors = Array.from({ length: SIZE.width * SIZE.height }, (_, at): [number, number, number] => [
  data[at * channels],
  data[at * channels + 1],
  data[at * channels + 2],
]);
const isSmooth = (at: number) => colors[at].every((value, channel) => Math.abs(value - colors[at + 3]?.[channel]) < 2);
const indexed = quantize(colors, (at) => (isSmooth(at) ? SMOOTH_WEIGHT : 1));
const png = encode({ ...SIZE, ...indexed, channels: 1 }, { zlib: { level: 9 } });
if (png.length > MAX_BYTES) throw new Error(`${OUTPUT} would be ${png.length} bytes, over ${MAX_BYTES}`);
writeFileSync(OUTPUT, png);
console.log(`Wrote ${OUTPUT}, ${png.length} bytes`);
// The server has no end of its own.
process.exit();

import { decode } from 'fast-png';
import { afterAll, expect, test } from 'vitest';
import { findChromium } from '../../bindings/cli/webgpu/chromium.js';
import { launchChromium, NO_CHROMIUM_ADVICE } from '../../scripts/browser.js';
import { skipWithout } from '../support/gpu.js';
import { startViewer } from './serve.js';

const PATIENCE = 90_000;
/** Screenshots show the canvas alone. */
const NO_OVERLAYS = '.panel, .transport, #message, #world::after { visibility: hidden } canvas { outline: none }';

let launch: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await launch)?.close());

function driverFor(page) {
  const text = (id) => page.locator(`#${id}`).textContent();
  const expectText = (id) => expect.poll(() => text(id), { timeout: PATIENCE });

  /** Drops files, given as name to content, on the page. */
  const drop = (files) =>
    page.evaluate(
      (entries) => {
        const dataTransfer = new DataTransfer();
        for (const [name, base64] of entries) {
          dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
        }
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      },
      Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString('base64')]),
    );

  /** The pixels of the visible canvas, as [r, g, b], once it has nothing more to draw. */
  async function picture() {
    await page.evaluate(async () => {
      const canvas = document.querySelector('section:not([hidden]) canvas');
      for (let idleFrames = 0; idleFrames < 4; idleFrames = canvas.ariaBusy === 'false' ? idleFrames + 1 : 0) {
        await new Promise(requestAnimationFrame);
      }
    });
    const { data, channels } = decode(await page.locator('main').screenshot({ style: NO_OVERLAYS }));
    return Array.from({ length: data.length / channels }, (_, at) => [
      ...data.subarray(at * channels, at * channels + 3),
    ]);
  }

  return { page, text, expectText, drop, picture };
}

/**
 * A test on the served viewer, in a small window with its animations paused. `body` gets `open(address, ...args)`.
 * Any error or warning on the console fails it.
 */
export function viewerTest(name, body) {
  test(name, { timeout: 2 * PATIENCE }, async (context) => {
    if (findChromium() === undefined) return skipWithout(context, NO_CHROMIUM_ADVICE);
    launch ??= launchChromium();
    const page = await (await launch).newPage({ viewport: { width: 560, height: 360 }, reducedMotion: 'reduce' });
    context.onTestFinished(() => page.close());
    page.setDefaultTimeout(PATIENCE);
    const problems = [];
    page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(String(error)));
    const open = async (address, ...args) => page.goto((await startViewer(...args)) + address);
    await body({ open, ...driverFor(page) });
    expect(problems).toEqual([]);
  });
}

/** The share of pixels for which `matches(r, g, b)` holds. */
export const share = (pixels, matches) => pixels.filter((pixel) => matches(...pixel)).length / pixels.length;

/** The share of pixels that clearly differ. */
export const difference = (first, second) =>
  first.filter((pixel, at) => pixel.some((value, channel) => Math.abs(value - second[at][channel]) > 12)).length /
  first.length;

export const isRed = (r, g, b) => r > 1.8 * g && r > 1.8 * b && r > 70;
export const isGreen = (r, g, b) => g > 1.1 * r && g > 1.2 * b;
export const isBlue = (r, g, b) => b > 1.8 * r && b > g && b > 110;

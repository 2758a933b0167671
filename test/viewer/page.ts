import { join } from 'node:path';
import { decode } from 'fast-png';
import { afterAll, expect, test } from 'vitest';
import { findChromium } from '../../bindings/cli/webgpu/chromium.js';
import { launchChromium, NO_CHROMIUM_ADVICE } from '../../scripts/browser.js';
import { scratchFolder } from '../support/cli.js';
import { skipWithout } from '../support/gpu.js';
import { startViewer } from './serve.js';

export const PATIENCE = 150_000;

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

let launch: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await launch)?.close());

function driverFor(page, session, device) {
  const text = (id) => page.locator(`#${id}`).textContent();
  const expectText = (id) => expect.poll(() => text(id), { timeout: PATIENCE });

  /** Drags files and folders in from outside the browser, over the picture, and lets go after `moves` moves. */
  async function drag(paths, moves = 2) {
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    const send = (type, step) => session.send('Input.dispatchDragEvent', { type, x: 300 + 3 * step, y: 200, data });
    await send('dragEnter', 0);
    for (let step = 1; step <= moves; step++) {
      await send('dragOver', step);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await send('drop', moves);
  }

  /** Drops files, given as name to content. */
  function drop(files, moves) {
    const folder = scratchFolder(files);
    return drag(
      Object.keys(files).map((name) => join(folder, name)),
      moves,
    );
  }

  /** Puts fingers down at `from`, a list of [x, y], slides them to `to`, and lifts them. */
  async function swipe(from, to, holdMs = 0) {
    const send = (type, touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
    const at = (part) =>
      from.map(([x, y], id) => ({ id, x: x + (to[id][0] - x) * part, y: y + (to[id][1] - y) * part }));
    await send('touchStart', at(0));
    for (const part of [0.25, 0.5, 0.75, 1]) await send('touchMove', at(part));
    // By frames too, since a busy machine may draw none in that time.
    if (holdMs > 0)
      await page.waitForTimeout(holdMs).then(() => page.evaluate(() => new Promise(requestAnimationFrame)));
    await send('touchEnd', []);
  }

  /** One finger that leaves at speed. The times are given, since a busy machine would slow it down. */
  async function flick(x, y, length) {
    const start = Date.now() / 1000;
    for (const [step, type] of [
      'touchStart',
      'touchMove',
      'touchMove',
      'touchMove',
      'touchMove',
      'touchEnd',
    ].entries()) {
      const touchPoints = type === 'touchEnd' ? [] : [{ x: x + (length * step) / 4, y }];
      await session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: start + 0.004 * step });
    }
  }

  /** Presses the key at the place `code`, on a keyboard where it types `key`. */
  async function pressAt(code, key) {
    for (const type of ['keyDown', 'keyUp']) await session.send('Input.dispatchKeyEvent', { type, code, key });
  }

  /** Whether the browser asks before it leaves the page. The answer is to stay. */
  async function asksBeforeLeaving() {
    const answer = Promise.race([page.waitForEvent('dialog'), page.waitForEvent('load')]);
    await page.evaluate(() => void setTimeout(() => location.reload()));
    const dialog = await answer;
    await dialog.dismiss?.();
    return dialog.type?.() === 'beforeunload';
  }

  /** The pixels of the visible canvas, as [r, g, b], once it has nothing more to draw. */
  async function picture() {
    const address = await page.evaluate(async () => {
      const canvas = document.querySelector('section:not([hidden]) canvas');
      for (let idleFrames = 0; idleFrames < 4; idleFrames = canvas.ariaBusy === 'false' ? idleFrames + 1 : 0) {
        await new Promise(requestAnimationFrame);
      }
      return canvas.toDataURL();
    });
    const { data, channels } = decode(Buffer.from(address.split(',')[1], 'base64'));
    return Array.from({ length: data.length / channels }, (_, at) => [
      ...data.subarray(at * channels, at * channels + 3),
    ]);
  }

  /** Repeats `action`, which does less on a slow machine, until over `amount` of the picture differs from `before`. */
  const repeatUntilChanged = (action, before, amount) =>
    expect
      .poll(() => action().then(async () => difference(before, await picture())), { timeout: PATIENCE })
      .toBeGreaterThan(amount);

  async function open(address, ...args) {
    await page.goto((await startViewer(...args)) + address);
    if (!device) await page.$$eval('.panel', (panels) => panels.map((panel) => panel.toggleAttribute('open', true)));
  }

  const inputs = { drag, drop, swipe, flick, pressAt };
  return { page, open, text, expectText, ...inputs, asksBeforeLeaving, picture, repeatUntilChanged };
}

/** A small window with its animations paused. Panels are unfolded, unless `device` says what the window is like. */
async function openWindow(device) {
  launch ??= launchChromium();
  const viewport = { width: 560, height: 360 };
  const page = await (await launch).newPage({ viewport, reducedMotion: 'reduce', ...device });
  page.setDefaultTimeout(PATIENCE);
  const problems = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(String(error)));
  // The browser reuses a compiled pipeline for the next scene only while the old one has not been collected.
  await page.addInitScript(() => {
    const kept = [];
    for (const name of ['createRenderPipeline', 'createRenderPipelineAsync']) {
      const create = GPUDevice.prototype[name];
      GPUDevice.prototype[name] = function (descriptor) {
        kept.unshift(create.call(this, descriptor));
        return kept[0];
      };
    }
  });
  return { problems, ...driverFor(page, await page.context().newCDPSession(page), device) };
}

let current: { owner: unknown; viewer: Awaited<ReturnType<typeof openWindow>> } | undefined;

/**
 * Returns a `test` whose tests follow each other in one window, since software WebGPU takes seconds to compile
 * for each new page. `prepare` runs before the first, and after a failure. An error or warning on the console fails a test.
 */
export function testsInOneWindow(prepare, device = undefined) {
  return (name, body) =>
    test(name, { timeout: 2 * PATIENCE }, async (context) => {
      if (findChromium() === undefined) return skipWithout(context, NO_CHROMIUM_ADVICE);
      context.onTestFailed(() => {
        if (current) current.owner = undefined;
      });
      if (current?.owner !== prepare) {
        await current?.viewer.page.close();
        current = { owner: prepare, viewer: await openWindow(device) };
        await prepare(current.viewer);
      }
      await body(current.viewer);
      expect(current.viewer.problems).toEqual([]);
    });
}

/** A test in a window of its own, which `body` points at the viewer with `open(address, ...args)`. */
export const viewerTest = (name, body, device = undefined) => testsInOneWindow(() => {}, device)(name, body);

/** The share of pixels for which `matches(r, g, b)` holds. */
export const share = (pixels, matches) => pixels.filter((pixel) => matches(...pixel)).length / pixels.length;

/** The share of pixels that clearly differ. */
export const difference = (first, second) =>
  first.filter((pixel, at) => pixel.some((value, channel) => Math.abs(value - second[at][channel]) > 12)).length /
  first.length;

export const isRed = (r, g, b) => r > 1.8 * g && r > 1.8 * b && r > 70;
export const isGreen = (r, g, b) => g > 1.1 * r && g > 1.2 * b;
export const isBlue = (r, g, b) => b > 1.8 * r && b > g && b > 110;

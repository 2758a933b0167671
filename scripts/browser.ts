// A headless Chromium and a page for it, for the benchmark, the tests and the screenshots.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Browser, chromium } from 'playwright-core';
import { findChromium } from '../bindings/cli/webgpu/chromium.js';

export const NO_CHROMIUM_ADVICE = 'no Chromium: install it, or name its program in KINEVOX_CHROMIUM';

const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];
// With fewer of these there is an adapter, but its device is lost when a canvas is first shown.
const SOFTWARE_GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
];

/** WebGPU runs on SwiftShader, so pictures are the same on every machine. */
export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (executablePath === undefined) throw new Error(NO_CHROMIUM_ADVICE);
  return chromium.launch({ executablePath, args: [...OFFLINE_FLAGS, ...SOFTWARE_GPU_FLAGS] });
}

/** Serves `scripts` by path on 127.0.0.1, and at every other path a page with `markup`. */
export async function servePage(scripts: Record<string, string>, headers: Record<string, string> = {}, markup = '') {
  const server = createServer(({ url = '/' }, response) => {
    const script: string | undefined = scripts[url];
    response.writeHead(200, { ...headers, 'content-type': script === undefined ? 'text/html' : 'text/javascript' });
    response.end(script ?? `<!doctype html><title>kinevox</title>${markup}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, server, close: () => server.close() };
}

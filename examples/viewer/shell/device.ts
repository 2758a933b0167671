import { element, messageOf, setText, showMessage } from './dom.js';

/** A view that draws with WebGPU. It keeps its scene itself, so it can carry on with another device. */
export interface GpuView {
  attach(device: GPUDevice): void;
  /** `seconds` have passed since the last frame. */
  frame(seconds: number): Promise<void>;
  /** No frames will come for a while: another view is shown, or the page is hidden. */
  rest?(): void;
}

const RETRY_MS = 500;
/** A device that is lost this often in a row, each time soon after it was made, is given up. */
const [MAX_QUICK_LOSSES, QUICK_MS] = [3, 10_000];

async function requestDevice(): Promise<GPUDevice> {
  if (!isSecureContext) throw new Error('Browsers offer WebGPU only over HTTPS and on localhost.');
  if (!navigator.gpu) throw new Error('This browser does not offer it. Try a current Chrome, Edge, Firefox or Safari.');
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('The browser found no graphics adapter. Check that hardware acceleration is on.');
  // The Crowd tab times its compute pass where it can.
  return adapter.requestDevice({
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
  });
}

/** Calls `use` with a device, with undefined when that is lost, and then with a new one. Says why if there is none. */
export async function keepDevice(use: (device: GPUDevice | undefined) => void): Promise<void> {
  try {
    for (let quickLosses = 0; quickLosses < MAX_QUICK_LOSSES; ) {
      const device = await requestDevice();
      const start = performance.now();
      // The browser writes the cause to its console, in words that only a programmer can use.
      device.onuncapturederror = () => showMessage('The graphics device could not draw this. The console says why.');
      use(device);
      await device.lost;
      use(undefined);
      quickLosses = performance.now() - start < QUICK_MS ? quickLosses + 1 : 0;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    throw new Error('The graphics device was lost again and again. Reload the page to try once more.');
  } catch (error) {
    setText('no-gpu-reason', messageOf(error));
    element('no-gpu').hidden = false;
    // A map's problems are worth reading without a picture.
    element<HTMLDetailsElement>('beatmap-panel').open = true;
  }
}

import { BeatmapView } from './beatmap/view.js';
import { startBenchmarkView } from './benchmark/view.js';
import { startCurveView } from './curve/view.js';
import { type GpuView, keepDevice } from './shell/device.js';
import { element, messageOf, showMessage } from './shell/dom.js';
import { receiveFiles } from './shell/files.js';
import { currentTab, showTab, startTabs } from './shell/tabs.js';
import { WorldView } from './world/view.js';

/** A longer pause, as in a background tab, does not move the animation on. */
const MAX_FRAME_SECONDS = 0.5;

startTabs();
startCurveView();
startBenchmarkView();
element('dismiss').onclick = () => showMessage('');

const world = new WorldView();
const beatmap = new BeatmapView();
const gpuViews: Record<string, GpuView | undefined> = { world, beatmap };

receiveFiles(async (files) => {
  const isBeatmap = /\.(dat|json|zip)$/i.test(files[0].name);
  await (isBeatmap ? beatmap.open(files) : world.open(files[0]));
  showTab(isBeatmap ? 'beatmap' : 'world');
});

let device: GPUDevice | undefined;
keepDevice((next) => {
  device = next;
});

// A frame starts only when the GPU has finished the last one, so a slow adapter never builds up a queue.
const attached = new Map<GpuView, GPUDevice>();
for (let before = 0; ; ) {
  const now = await new Promise(requestAnimationFrame);
  const view = gpuViews[currentTab()];
  try {
    if (view && device) {
      if (attached.get(view) !== device) view.attach(device);
      attached.set(view, device);
      await view.frame(Math.min(MAX_FRAME_SECONDS, (now - before) / 1000));
    }
  } catch (error) {
    // Work that was waiting on a lost device ends this way, and the next device takes over.
    if (!(error instanceof DOMException && error.name === 'OperationError')) showMessage(messageOf(error));
  }
  before = now;
}

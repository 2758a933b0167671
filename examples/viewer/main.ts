import { BeatmapView } from './beatmap/view.js';
import { startBenchmarkView } from './benchmark/view.js';
import { CrowdView } from './crowd/view.js';
import { startCurveView } from './curve/view.js';
import { ReplayView } from './replay/view.js';
import { type GpuView, keepDevice } from './shell/device.js';
import { element, foldPanelsIfCramped, messageOf, showMessage } from './shell/dom.js';
import { receiveFiles } from './shell/files.js';
import { type GivenFile, leftOutNotice } from './shell/given-files.js';
import { returnFocusAfterClicks } from './shell/keys.js';
import { currentTab, showTab, startTabs } from './shell/tabs.js';
import { WorldView } from './world/view.js';

/** A longer pause, as in a background tab, does not move the animation on. */
const MAX_FRAME_SECONDS = 0.5;

startTabs();
startCurveView();
startBenchmarkView();
foldPanelsIfCramped();
returnFocusAfterClicks();
element('dismiss').onclick = () => showMessage('');

const world = new WorldView();
const beatmap = new BeatmapView();
const replay = new ReplayView();
const gpuViews: Record<string, GpuView | undefined> = { world, replay, beatmap, crowd: new CrowdView() };

/** Adds to what the view has said about its own files. */
function nameLeftOut(files: GivenFile[]): void {
  if (files.length > 0)
    showMessage(`${element('message-text').textContent}\n${leftOutNotice(files)}`.trim(), 'warning');
}

const firstFile = receiveFiles(async (files) => {
  const has = (kind: string, name = /./) => files.some((file) => file.kind === kind && name.test(file.name));
  if (has('replay')) {
    // First, since the tab shows the progress.
    showTab('replay');
    await replay.open(files);
  } else if (has('voxels') && !has('map', /\.dat$/i)) {
    // Folders of models often hold some .json or .zip, and no .dat.
    await world.open(files.filter(({ kind }) => kind === 'voxels'));
    showTab('world');
    nameLeftOut(files.filter(({ kind, name }) => kind !== undefined && kind !== 'voxels' && !name.includes('/')));
  } else if (has('map') || has('zip') || has('sound')) {
    await beatmap.open(files);
    showTab('beatmap');
    nameLeftOut(files.filter(({ kind }) => kind === 'voxels'));
  } else {
    throw new Error(
      'Nothing to show. Open a .vox, .vxl or .kvs file, an .mcpr replay, or a Beat Saber map: its folder, zip or .dat files.',
    );
  }
});

let device: GPUDevice | undefined;
keepDevice((next) => {
  device = next;
});

let running: GpuView | undefined;
document.onvisibilitychange = () => running?.rest?.();

// Otherwise the terrain would be begun, only to be replaced.
await firstFile;

// A frame starts only when the GPU has finished the last one, so a slow adapter never builds up a queue.
const attached = new Map<GpuView, GPUDevice>();
for (let before = 0; ; ) {
  const now = await new Promise(requestAnimationFrame);
  const view = device && gpuViews[currentTab()];
  if (view !== running) running?.rest?.();
  running = view;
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

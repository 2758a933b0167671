import { build } from 'esbuild';
import { decode } from 'fast-png';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../bindings/cli/webgpu/chromium.js';
import { launchChromium, NO_CHROMIUM_ADVICE, servePage } from '../../scripts/browser.js';
import { FOR_BROWSER } from '../../scripts/build/for-browser.js';
import { skipWithout } from '../support/gpu.js';

const VIEWPORT = { width: 160, height: 120 };
const STRIDE = 3;

/** In the page: draws one frame, and asks both libraries' own ray casters what is nearest in some of its pixels. */
async function drawAndPredict({ isParallel, width, height, stride }) {
  const { drawFrame, renderer, ring, THREE, voxels } = await globalThis.example;
  renderer.setAnimationLoop(null);
  const camera = isParallel
    ? new THREE.OrthographicCamera(-32, 32, 24, -24, 1, 200)
    : new THREE.PerspectiveCamera(60, width / height, 1, 200);
  camera.position.set(-22, 26, 50);
  camera.lookAt(0, 6, 0);
  camera.zoom = 1.4;
  camera.setViewOffset(width, height, 14, 6, width, height);
  drawFrame(camera);
  await new Promise(requestAnimationFrame);

  const caster = new THREE.Raycaster();
  const samples = [];
  for (let y = 0; y < height; y += stride) {
    for (let x = 0; x < width; x += stride) {
      caster.setFromCamera(new THREE.Vector2((2 * x + 1) / width - 1, 1 - (2 * y + 1) / height), camera);
      const [toVoxel] = voxels.raycast(Float64Array.of(...caster.ray.origin, Infinity, ...caster.ray.direction, 0)).t;
      const toRing = caster.intersectObject(ring)[0]?.distance ?? Infinity;
      const nearest = toRing < toVoxel ? 'ring' : toVoxel < Infinity ? 'voxel' : 'background';
      samples.push({ x, y, nearest, hidesOther: Math.max(toRing, toVoxel) < Infinity });
    }
  }
  return samples;
}

function shownIn([red, green, blue]) {
  if (Math.hypot(red - 0x20, green - 0x30, blue - 0x48) < 3) return 'background';
  return green < 10 && red > 60 ? 'ring' : 'voxel';
}

test("in the three.js example, the ring and the voxels hide each other as the two libraries' rays say", async (context) => {
  if (findChromium() === undefined) return skipWithout(context, NO_CHROMIUM_ADVICE);
  const { outputFiles } = await build({ ...FOR_BROWSER, entryPoints: ['examples/three/main.js'], write: false });
  const markup = "<body><script>example = import('/main.js')</script>";
  const server = await servePage({ '/main.js': outputFiles[0].text }, {}, markup);
  onTestFinished(() => void server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: VIEWPORT });
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()));
  await page.goto(server.url);

  for (const isParallel of [false, true]) {
    const samples = await page.evaluate(drawAndPredict, { isParallel, ...VIEWPORT, stride: STRIDE });
    const { data, channels } = decode(await page.screenshot({ timeout: 100_000 }));
    expect(complaints).toEqual([]);
    const shown = ({ x, y }) => shownIn(data.subarray(channels * (x + y * VIEWPORT.width)));
    expect(samples.filter((sample) => shown(sample) !== sample.nearest).slice(3)).toEqual([]);
    for (const kind of ['ring', 'voxel']) {
      expect(samples.filter(({ nearest, hidesOther }) => hidesOther && nearest === kind).length).toBeGreaterThan(10);
    }
  }
});

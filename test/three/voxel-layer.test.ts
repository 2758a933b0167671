import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { openPage } from './browser.js';

const VIEWPORT = { width: 160, height: 120 };
const STRIDE = 3;

/** In the page: draws one frame, and asks both libraries' own ray casters what is nearest in some of its pixels. */
async function drawAndPredict({ isParallel, width, height, stride }) {
  const { drawFrame, layer, renderer, ring, THREE, voxels } = await globalThis.loaded;
  renderer.setAnimationLoop(null);
  const camera = isParallel
    ? new THREE.OrthographicCamera(-32, 32, 24, -24, 1, 200)
    : new THREE.PerspectiveCamera(60, width / height, 1, 200);
  camera.position.set(-22, 26, 50);
  camera.lookAt(0, 6, 0);
  camera.zoom = 1.4;
  camera.setViewOffset(width, height, 14, 6, width, height);
  // The camera rides on a parent, which moves after one frame and before the next.
  const carrier = new THREE.Group().add(camera);
  layer.parent.add(carrier);
  drawFrame(camera);
  carrier.position.set(5, -3, 2);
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
  const { page, complaints } = await openPage(context, 'examples/three/voxels.js', { viewport: VIEWPORT });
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

  const afterwards = await page.evaluate(async () => {
    const { drawFrame, layer, THREE } = await globalThis.loaded;
    const messageOf = (run) => {
      try {
        run();
      } catch (error) {
        return error.message;
      }
    };
    const camera = new THREE.PerspectiveCamera();
    const withWebGl = messageOf(() => layer.update({ isWebGLRenderer: true }, camera));
    layer.dispose();
    return [withWebGl, messageOf(() => drawFrame(camera)), layer.parent];
  });
  expect(afterwards).toEqual([
    expect.stringContaining('cannot be drawn with WebGL'),
    expect.stringContaining('after dispose'),
    null,
  ]);
});

// Every shader of kinevox/gpu, against the WASM that it mirrors.
import { compileTracks, Rig } from 'kinevox/animation';
import { GpuCurves, GpuRig, GpuScene } from 'kinevox/gpu';
import { compileCurves } from 'kinevox/points';
import { frameBox, VoxelScene } from 'kinevox/voxel';

const device = await (await navigator.gpu.requestAdapter()).requestDevice();

function expectClose(what, actual, expected, tolerance, allowedMisses = 0) {
  const misses = expected.filter((value, at) => !(Math.abs(value - actual[at]) <= tolerance));
  if (misses.length > allowedMisses) throw new Error(`${what}: ${misses.length} of ${expected.length} values differ`);
}

const scene = new VoxelScene();
scene.addGrid({ vsid: 16, poolDims: [2, 2, 1] }).fillSphere([16, 16, 16], 9, 0xe08030);
scene.addGrid({ vsid: 16, poolDims: [1, 1, 1], storage: 'sparse' }).fillSphere([6, 6, 6], 4, 0x3080e0);
const gpuScene = new GpuScene(device, scene);
const rays = Float32Array.of(16.5, 16.5, 99, Infinity, 0, 0, -1, 0, 6.5, 6.5, 99, Infinity, 0, 0, -1, 0);
expectClose('rays', (await gpuScene.raycast(rays)).t, scene.raycast(rays).t, 1e-4);
const view = { camera: frameBox({ min: [0, 0, 0], max: [32, 32, 32] }), width: 32, height: 32 };
expectClose('picture', (await gpuScene.readPicture(view)).pixels, scene.render(view).pixels, 2, 40);
scene.grids[0].setMaterial(0xe08030, { opacity: 0.4, emission: 0.2 });
const lit = { ...view, lights: [{ position: [20, -4, 30], range: 60 }] };
expectClose('lit picture', (await gpuScene.readPicture(lit)).pixels, scene.render(lit).pixels, 2, 40);

const waves = (length, step) => Float32Array.from({ length }, (_, i) => Math.sin(1 + i * step));
const idsBelow = (count) => Uint32Array.from({ length: 200 }, (_, i) => i % count);
const times = waves(200, 0.37).map((wave) => 0.5 + 0.7 * wave);

const easings = ['easeStep', 'easeInOutQuad', 'easeOutElastic', 'easeInBack', 'easeOutBounce', 'easeInOutCirc'];
const fromTo = (kind, from, ...later) => ({ kind, points: [[...from, 0], ...later] });
const heck = compileCurves([
  ...easings.map((easing) => fromTo('vec3', ['baseHeadPosition'], [1, -1, 0.5, 1, easing])),
  fromTo('vec3', [0, 0, 0], [1, 0, 1, 0.4, 'splineCatmullRom'], [0, 1, 0, 1, 'splineCatmullRom']),
  fromTo('rotation', [0, 0, 0], [5, 0, 0, 0.3], [40, 130, -20, 1, 'easeOutSine']),
  fromTo('vec4', [1, 0, 0, 1], [0, 0.5, 1, 0, 1, 'lerpHSV']),
]);
const gpuHeck = new GpuCurves(device, heck);
for (const head of [
  [0, 0, 0],
  [0.25, 1, -0.5],
]) {
  heck.setBase('baseHeadPosition', head);
  const ids = idsBelow(heck.count);
  expectClose('Heck curves', await gpuHeck.sample(ids, times), heck.sample(ids, times), 1e-4);
}

const keyframes = (width, interpolation) => ({
  times: Float32Array.of(0, 0.3, 1),
  values: waves(width * (interpolation === 'CUBICSPLINE' ? 9 : 3), 0.9),
  interpolation,
});
const interpolations = ['LINEAR', 'STEP', 'CUBICSPLINE'];
const tracks = compileTracks(interpolations.map((each) => ({ kind: 'quaternion', ...keyframes(4, each) })));
const trackIds = idsBelow(tracks.count);
expectClose(
  'tracks',
  await new GpuCurves(device, tracks).sample(trackIds, times),
  tracks.sample(trackIds, times),
  1e-4,
);

const rig = new Rig({
  parents: Int32Array.of(-1, 0, 1),
  translations: waves(9, 2),
  rotations: waves(12, 2),
  scales: waves(9, 0.1),
  clips: interpolations.map((each, node) => ({
    channels: [
      { node, path: 'rotation', ...keyframes(4, each) },
      { node, path: 'translation', ...keyframes(3, each) },
    ],
  })),
});
const layer = { clips: idsBelow(2), times, weights: waves(200, 1) };
const crowd = { clips: idsBelow(3), times, loop: true, blend: [layer, { ...layer, mask: Float32Array.of(0, 0.5, 1) }] };
expectClose('poses', await new GpuRig(device, rig).read(crowd), rig.pose(crowd), 1e-4);

device.destroy();
console.log('all shaders work');

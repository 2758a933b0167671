// A ring of three.js that passes through a voxel gate, so that each hides a part of the other.
// docs/three.md says how to start it.
import { VoxelLayer } from 'kinevox/three';
import { VoxelScene } from 'kinevox/voxel';
import * as THREE from 'three/webgpu';

const SUN = [-0.5, 0.8, 0.6];
const LOOK = { sun: { direction: SUN } };

export const voxels = new VoxelScene();
const grid = voxels.addGrid({ vsid: 32, poolDims: [2, 2, 2], storage: 'sparse' });
grid.fillBox([-24, -2, -24], [23, -1, 23], 0x70a050);
grid.fillBox([-14, 0, -2], [13, 21, 1], 0xd0a070);
grid.clearSphere([0, 7, 0], 9);

const adapter = await navigator.gpu.requestAdapter();
if (adapter === null) throw new Error('This browser has no WebGPU adapter');
const device = await adapter.requestDevice({
  requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features]),
});
const renderer = new THREE.WebGPURenderer({ device });
await renderer.init();
document.body.style.margin = '0';
document.body.append(renderer.domElement);

export const layer = new VoxelLayer(device, voxels);
export const ring = new THREE.Mesh(
  new THREE.TorusGeometry(11, 1.6, 24, 96),
  new THREE.MeshLambertMaterial({ color: 0xff0040 }),
);
ring.position.set(11, 8, 0);
ring.rotation.x = Math.PI / 2;
const sun = new THREE.DirectionalLight(0xffffff, 2.5);
sun.position.fromArray(SUN);
const scene = new THREE.Scene().add(layer, ring, sun, new THREE.AmbientLight(0xffffff, 1));
scene.background = new THREE.Color(0x203048);

/** @param {THREE.PerspectiveCamera | THREE.OrthographicCamera} camera */
export function drawFrame(camera) {
  layer.update(renderer, camera, LOOK);
  renderer.render(scene, camera);
}

const camera = new THREE.PerspectiveCamera(45, 1, 1, 500);
function fitWindow() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
fitWindow();
addEventListener('resize', fitWindow);
await layer.prepare(renderer, camera, LOOK);
renderer.setAnimationLoop((time) => {
  camera.position.set(60 * Math.sin(time / 4000), 28, 60 * Math.cos(time / 4000));
  camera.lookAt(0, 6, 0);
  drawFrame(camera);
});

export { renderer, THREE };

// Runs in Chromium: draws the same characters as an InstancedCrowd, and as copies of the model with mixers.
import { InstancedCrowd } from 'kinevox/three';
import * as three from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { generatedModel, meshesOf, placementsOf, play } from './models.js';

const COUNT = 3;
let renderer: three.WebGLRenderer;

export async function start(kind, width, height) {
  renderer = kind === 'WebGLRenderer' ? new three.WebGLRenderer() : new (await import('three/webgpu')).WebGPURenderer();
  await renderer.init?.();
  renderer.setSize(width, height);
  renderer.shadowMap.enabled = true;
  return renderer.backend?.isWebGPUBackend ?? false;
}

async function load(base64) {
  if (base64 === undefined) return generatedModel();
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, '');
  return { root: scene, clips: animations };
}

function stageFor(size) {
  const floor = new three.Mesh(
    new three.PlaneGeometry(9 * size, 9 * size).rotateX(-Math.PI / 2),
    new three.MeshLambertMaterial(),
  );
  floor.receiveShadow = true;
  const sun = Object.assign(new three.DirectionalLight(0xffffff, 2), { castShadow: true });
  sun.position.set(-2, 3, 2.5).multiplyScalar(size);
  sun.shadow.normalBias = size / 50;
  sun.shadow.mapSize.setScalar(256);
  Object.assign(sun.shadow.camera, {
    left: -2 * size,
    right: 2 * size,
    top: 2 * size,
    bottom: -2 * size,
    far: 9 * size,
  });
  const { width, height } = renderer.domElement;
  const camera = new three.PerspectiveCamera(25, width / height, size, 20 * size);
  camera.position.set(0, 1.6, 3.2).multiplyScalar(size);
  camera.lookAt(0, 0.4 * size, 0);
  return { camera, sun, scene: new three.Scene().add(floor, sun, new three.AmbientLight(0xffffff, 0.6)) };
}

async function pictureOf(scene, camera) {
  // WebGPURenderer draws shadows and bones once in each animation frame.
  for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  renderer.info.reset();
  renderer.render(scene, camera);
  const { width, height } = renderer.domElement;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.drawImage(renderer.domElement, 0, 0);
  const { drawCalls, calls } = renderer.info.render;
  return { pixels: context.getImageData(0, 0, width, height).data, draws: drawCalls ?? calls };
}

/** In three.js a parent moves a detached mesh twice, by its bones and by its own matrix. A placement moves it once. */
function placeDetachedOnce(holder) {
  for (const mesh of meshesOf(holder).filter(({ bindMode }) => bindMode === three.DetachedBindMode)) {
    mesh.updateMatrixWorld = (force) => {
      three.SkinnedMesh.prototype.updateMatrixWorld.call(mesh, force);
      mesh.bindMatrixInverse.multiply(holder.matrix.clone().invert());
    };
  }
}

/** What else a scene may do with materials. Each gets the scene before it is drawn. */
const VARIATIONS = {
  async 'an override material'({ scene }) {
    scene.overrideMaterial = new three.MeshNormalMaterial();
  },
  async "a material's own vertex code, and a point light's shadow"({ scene, sun, root }) {
    const lamp = Object.assign(new three.PointLight(0xffffff, 2, 0, 0), { castShadow: true });
    lamp.position.copy(sun.position);
    lamp.shadow.mapSize.setScalar(128);
    lamp.shadow.normalBias = sun.shadow.normalBias;
    scene.remove(sun).add(lamp);
    const { material } = root.getObjectByName('glove');
    if (renderer.isWebGPURenderer) {
      material.positionNode = (await import('three/tsl')).positionLocal.mul(1.2);
    } else {
      material.onBeforeCompile = (shader) => {
        shader.vertexShader = shader.vertexShader.replace('#include <begin_vertex>', '$&\ntransformed *= 1.2;');
      };
    }
  },
};

export const variations = Object.keys(VARIATIONS);

/** `base64` is a .glb, or absent for the generated model. */
export async function draw({ base64, variation, isPrepared }) {
  const { root, clips } = await load(base64);
  for (const mesh of meshesOf(root)) Object.assign(mesh, { castShadow: true, receiveShadow: true });
  root.updateMatrixWorld(true);
  const size = Math.max(...new three.Box3().setFromObject(root, true).getSize(new three.Vector3()));
  const { scene, camera, sun } = stageFor(size);
  await VARIATIONS[variation]?.({ scene, sun, root });
  const empty = await pictureOf(scene, camera);

  const playing = Uint32Array.from({ length: COUNT }, (_, i) => (13 * i + 2) % clips.length);
  const times = Float32Array.from(playing, (clip, i) => (0.2 + 0.3 * i) * clips[clip].duration);
  const placements = placementsOf(COUNT, 0.9 * size);
  const copies = new three.Group();
  for (const [i, clip] of playing.entries()) {
    const holder = Object.assign(new three.Group(), { matrixAutoUpdate: false }).add(clone(root));
    holder.matrix.fromArray(placements, 16 * i);
    placeDetachedOnce(holder);
    play(holder.children[0], [[clips[clip], times[i]]]);
    copies.add(holder);
  }
  const expected = await pictureOf(scene.add(copies), camera);

  const crowd = new InstancedCrowd(root, clips, 40);
  scene.remove(copies).add(crowd);
  if (isPrepared) await crowd.prepare(renderer);
  else {
    // Earlier frames, of another count and pose, leave nothing behind.
    crowd.update({ clips: Uint32Array.of(0), times: Float32Array.of(0) });
    await pictureOf(scene, camera);
    if (renderer.isWebGPURenderer) while (crowd.meshes[0].geometry.instanceCount === 0) await pictureOf(scene, camera);
  }
  crowd.update({ clips: playing, times, placements });
  const actual = await pictureOf(scene, camera);
  crowd.dispose();
  // The materials have learnt to draw crowds, and must still draw the model.
  const afterwards = await pictureOf(scene.add(copies), camera);
  return { empty, expected, actual, afterwards, count: COUNT };
}

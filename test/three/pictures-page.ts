// Runs in Chromium: draws the same characters as an InstancedCrowd, and as copies of the model with mixers.
import { InstancedCrowd } from 'kinevox/three';
import * as three from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { generatedModel, meshesOf, placementsOf, play } from './models.js';

const COUNT = 3;
/** Older WebGPURenderers may mix up the morph weights of meshes that share a geometry, and do not skin tangents. */
const isOlder = Number.parseInt(three.REVISION, 10) < 188;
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

async function pictureOf(scene, camera, render = () => renderer.render(scene, camera)) {
  // WebGPURenderer draws shadows and bones once in each animation frame.
  for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  renderer.info.reset();
  render();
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

/** Compiling is what takes the time, so a variation shows only the meshes that it needs. */
function keepOnly(root, ...names) {
  for (const mesh of meshesOf(root)) mesh.visible = names.includes(mesh.name);
  return names.map((name) => root.getObjectByName(name));
}

/** What else a scene may do. Each gets the scene before it is drawn. */
const VARIATIONS = {
  'an override material'({ scene, sun, root }) {
    keepOnly(root, 'tail', 'glove');
    sun.castShadow = false;
    scene.overrideMaterial = new three.MeshNormalMaterial();
  },
  async 'own vertex code, maps, a tint and a lamp'({ scene, sun, root }) {
    const lamp = Object.assign(new three.PointLight(0xffffff, 2, 0, 0), { castShadow: true });
    lamp.position.copy(sun.position);
    lamp.shadow.mapSize.setScalar(128);
    lamp.shadow.normalBias = sun.shadow.normalBias;
    scene.remove(sun).add(lamp);
    const [tail, glove] = keepOnly(root, 'tail', 'glove');
    const flat = (...texel) => Object.assign(new three.DataTexture(Uint8Array.from(texel)), { needsUpdate: true });
    glove.material = new three.MeshLambertMaterial({ displacementMap: flat(255, 0, 0, 0), displacementScale: 0.2 });
    tail.geometry.computeTangents();
    if (!isOlder) tail.material.normalMap = flat(220, 60, 190, 255);
    if (renderer.isWebGPURenderer) {
      tail.material.positionNode = (await import('three/tsl')).positionLocal.mul(1.2);
    } else {
      tail.material.onBeforeCompile = (shader) => {
        shader.vertexShader = shader.vertexShader.replace('#include <begin_vertex>', '$&\ntransformed *= 1.2;');
      };
    }
  },
};

export const variations = Object.keys(VARIATIONS);

function charactersOf(clips, size, phase = 0.2) {
  const playing = Uint32Array.from({ length: COUNT }, (_, i) => i % clips.length);
  const times = Float32Array.from(playing, (clip, i) => (phase + 0.3 * i) * clips[clip].duration);
  return { clips: playing, times, placements: placementsOf(COUNT, 0.9 * size) };
}

function copiesOf(root, { placements }) {
  const holders = Array.from({ length: COUNT }, (_, i) => {
    const holder = Object.assign(new three.Group(), { matrixAutoUpdate: false }).add(clone(root));
    holder.matrix.fromArray(placements, 16 * i);
    placeDetachedOnce(holder);
    if (isOlder) for (const mesh of meshesOf(holder)) mesh.geometry = mesh.geometry.clone();
    return holder;
  });
  return new three.Group().add(...holders);
}

function poseCopies(copies, clips, characters) {
  for (const [i, clip] of characters.clips.entries())
    play(copies.children[i].children[0], [[clips[clip], characters.times[i]]]);
}

const part = ({ clips, times, placements }, start, end) => ({
  clips: clips.subarray(start, end),
  times: times.subarray(start, end),
  placements: placements.subarray(16 * start, 16 * end),
});

/** `base64` is a .glb, or absent for the generated model. */
export async function draw({ base64, variation }) {
  const { root, clips } = await load(base64);
  for (const mesh of meshesOf(root)) Object.assign(mesh, { castShadow: true, receiveShadow: true });
  root.updateMatrixWorld(true);
  const size = Math.max(...new three.Box3().setFromObject(root, true).getSize(new three.Vector3()));
  const { scene, camera, sun } = stageFor(size);
  await VARIATIONS[variation]?.({ scene, sun, root });
  const empty = await pictureOf(scene, camera);

  const characters = charactersOf(clips, size);
  const copies = copiesOf(root, characters);
  poseCopies(copies, clips, characters);
  const warnings = [];
  const crowd = new InstancedCrowd(root, clips, 40, { onWarning: (message) => warnings.push(message) });
  if (variation?.includes('tint')) {
    const glove = copies.children[1].getObjectByName('glove');
    glove.material = glove.material.clone();
    crowd.getObjectByName('glove').setColorAt(1, glove.material.color.set(0xff8000));
  }
  const expected = await pictureOf(scene.add(copies), camera);

  scene.remove(copies).add(crowd);
  const isPlain = base64 === undefined && variation === undefined;
  if (!isPlain) await crowd.prepare(renderer);
  else {
    // Without `prepare`. Earlier frames, of another count and pose, leave nothing behind.
    await pictureOf(scene, camera, () => {
      renderer.render(scene, camera);
      // In the same task, so that the code which that first draw asked for cannot have loaded.
      crowd.update(part(characters, 0, 2));
      renderer.render(scene, camera);
    });
    crowd.update(part(characters, 2, 3));
    for (let frame = 0; crowd.meshes[0].geometry.instanceCount !== 1; frame++) {
      if (frame === 500) throw new Error('The crowd was never drawn');
      await pictureOf(scene, camera);
    }
  }
  crowd.update(characters);
  const actual = await pictureOf(scene, camera);

  let mixed = actual;
  if (isPlain) {
    // Two crowds of one character and a copy of the model, which all have the same materials.
    const second = new InstancedCrowd(root, clips, 1);
    crowd.update(part(characters, 0, 1));
    second.update(part(characters, 1, 2));
    mixed = await pictureOf(scene.add(second, copies.children[2]), camera);
  }
  crowd.dispose();
  return { empty, expected, actual, mixed, warnings, count: COUNT };
}

/** The motion vectors of WebGPURenderer, which temporal antialiasing and motion blur need, between two poses. */
export async function drawMotion() {
  const [{ RenderPipeline }, { mrt, output, pass, vec4, velocity }] = [
    await import('three/webgpu'),
    await import('three/tsl'),
  ];
  const { root, clips } = generatedModel();
  keepOnly(root, 'tail', 'glove');
  const { camera } = stageFor(2.5);
  const scene = new three.Scene();
  const scenePass = pass(scene, camera).setMRT(mrt({ output, velocity }));
  const pipeline = new RenderPipeline(renderer, vec4(scenePass.getTextureNode('velocity').xy.mul(4).add(0.4), 0, 1));
  const [before, after] = [0.2, 0.3].map((phase) => charactersOf(clips, 2.5, phase));
  const [copies, crowd] = [copiesOf(root, before), new InstancedCrowd(root, clips, COUNT)];
  await crowd.prepare(renderer);
  async function motionOf(object, pose) {
    scene.clear().add(object);
    const pictures = [];
    for (const characters of [before, before, after]) {
      pose(characters);
      pictures.push(await pictureOf(scene, camera, () => pipeline.render()));
    }
    return pictures.slice(1);
  }
  const [empty, expected] = await motionOf(copies, (characters) => poseCopies(copies, clips, characters));
  const [, actual] = await motionOf(crowd, (characters) => crowd.update(characters));
  return { empty, expected, actual };
}

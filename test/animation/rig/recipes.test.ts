import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import * as three from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { Rig } from '../../../bindings/animation/index.js';
import { GpuRig } from '../../../bindings/gpu/rig/index.js';
import { rigFromGltf } from '../../../examples/rigs/from-gltf-transform.js';
import { rigFromThree } from '../../../examples/rigs/from-three.js';
import { ROOT } from '../../support/cli.js';
import { corpusPath, hasCorpus, listCorpus } from '../../support/corpus.js';
import { gpuTest } from '../../support/gpu.js';
import { at, randomCrowd, randomRig } from './random-rigs.js';
import { referencePose, worstError } from './reference.js';

// A model's pictures may be missing.
const io = new NodeIO().setStrictResources(false);

/** A scene with one triangle, skinned to the rig, whose two morph targets are animated by the first clip. */
function documentOf({ parents, translations, rotations, scales, joints, inverseBindMatrices, clips }) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const part = (array, width, i) => Array.from(array.subarray(width * i, width * (i + 1)));
  const scene = document.createScene();
  const nodes = Array.from(parents, (_, i) =>
    document
      .createNode(`node ${i}`)
      .setTranslation(part(translations, 3, i))
      .setRotation(part(rotations, 4, i))
      .setScale(part(scales, 3, i)),
  );
  for (const [i, parent] of parents.entries()) (nodes[parent] ?? scene).addChild(nodes[i]);
  const skin = document.createSkin().setInverseBindMatrices(accessor('MAT4', inverseBindMatrices));
  for (const joint of joints) skin.addJoint(nodes[joint]);
  const corners = () => accessor('VEC3', new Float32Array(9));
  const triangle = document
    .createPrimitive()
    .setAttribute('POSITION', corners())
    .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(12)))
    .setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(12).fill(0.25)));
  for (let i = 0; i < 2; i++) triangle.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', corners()));
  const mesh = document.createMesh().addPrimitive(triangle).setWeights([0.25, 0.5]);
  nodes.push(document.createNode('body').setMesh(mesh).setSkin(skin));
  scene.addChild(nodes.at(-1));

  // Quantised, as optimisers save them.
  const smile = {
    node: parents.length,
    path: 'weights',
    times: Float32Array.of(0, 1),
    values: Uint8Array.of(0, 255, 255, 0),
  };
  for (const [clip, { channels }] of clips.entries()) {
    const animation = document.createAnimation();
    for (const { node, path, times, values, interpolation = 'LINEAR' } of clip ? channels : [...channels, smile]) {
      const output = accessor({ rotation: 'VEC4', weights: 'SCALAR' }[path] ?? 'VEC3', values);
      const sampler = document
        .createAnimationSampler()
        .setInput(accessor('SCALAR', times))
        .setOutput(output.setNormalized(values instanceof Uint8Array))
        .setInterpolation(interpolation);
      const channel = document.createAnimationChannel().setTargetNode(nodes[node]).setTargetPath(path);
      animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
    }
  }
  return document;
}

async function loadInThree(document) {
  // Node cannot decode pictures.
  for (const texture of document.getRoot().listTextures()) texture.dispose();
  const { scene, animations } = await new GLTFLoader().parseAsync((await io.writeBinary(document)).slice().buffer, '');
  const mesh = scene.getObjectByProperty('isSkinnedMesh', true);
  return { scene, animations, mesh, options: rigFromThree(scene, mesh.skeleton, animations) };
}

describe('a generated file', () => {
  const shape = { seed: 5, nodeCount: 9, clipCount: 3, maxKeys: 6, density: 0.6, hasSkin: true };
  const options = randomRig({ ...shape, interpolations: ['LINEAR', 'STEP', 'CUBICSPLINE'] });
  options.clips = options.clips.map(({ channels }) => ({
    channels: channels.filter(({ path }) => path !== 'weights'),
  }));
  // A skin lists each node once.
  options.joints = Int32Array.of(7, 2, 5).slice(0, options.joints.length);
  options.inverseBindMatrices = options.inverseBindMatrices.slice(0, 16 * options.joints.length);
  const crowd = randomCrowd(options, { seed: 1, count: 40, isBlended: true });

  test.each([
    ['glTF-Transform', async (document) => rigFromGltf(await io.readBinary(await io.writeBinary(document)))],
    ['three.js', async (document) => (await loadInThree(document)).options],
  ])('gives the same poses and morph weights through %s', async (_, convert) => {
    const rig = new Rig(await convert(documentOf(options)));
    expect(worstError(rig.pose(crowd), referencePose(options, crowd))).toBeLessThan(1e-5);
    const smiling = { ...at(0.75, 0.75), clips: Uint32Array.of(0, 1) };
    expect(Array.from(rig.morphWeights(smiling, rig.morphCounts.indexOf(2)))).toEqual([0.75, 0.25, 0.25, 0.5]);
  });
});

test("three.js tracks may name a skeleton's bones, and a smooth one is refused", () => {
  const bone = Object.assign(new three.Bone(), { name: 'hip' });
  const mesh = new three.SkinnedMesh().add(bone);
  mesh.bind(new three.Skeleton([bone]));
  const move = new three.VectorKeyframeTrack('.bones[hip].position', [0, 1], [0, 0, 0, 4, 0, 0]);
  const clip = new three.AnimationClip('', -1, [move, new three.BooleanKeyframeTrack('.visible', [0], [true])]);
  expect(new Rig(rigFromThree(mesh, mesh.skeleton, [clip])).pose(at(0.5))[12]).toBe(2);
  move.setInterpolation(three.InterpolateSmooth);
  expect(() => rigFromThree(mesh, mesh.skeleton, [clip])).toThrow('an interpolation that glTF lacks');
});

test.each(['from-three.js', 'from-gltf-transform.js'])('the manual shows %s as it is tested', (name) => {
  const withoutTypes = (code) => code.replace(/\/\*\*[\s\S]*?\*\/|[\s(),]/g, '');
  const read = (path) => withoutTypes(readFileSync(join(ROOT, path), 'utf8'));
  expect(read('docs/animation.md').includes(read(`examples/rigs/${name}`))).toBe(true);
});

describe.runIf(hasCorpus)('real files', () => {
  const open = (name) => io.read(corpusPath('gltf', name));

  gpuTest('each matches the reference, on WASM and WGSL', async (device) => {
    const names = listCorpus('gltf', '.gltf');
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      const options = rigFromGltf(await open(name));
      const rig = new Rig(options);
      for (const isBlended of [false, true]) {
        const crowd = randomCrowd(options, { seed: 1, count: 90, loop: !isBlended, isBlended });
        // These clips turn by exactly half a circle, and between their two ends neither way is the shorter.
        if (isBlended)
          crowd.blend = { ...crowd.blend, clips: crowd.clips, times: crowd.times.map((time) => time + 0.6) };
        const expected = referencePose(options, crowd);
        expect(worstError(rig.pose(crowd), expected), name).toBeLessThan(1e-5);
        expect(worstError(await new GpuRig(device, rig).read(crowd), expected), name).toBeLessThan(1e-5);
      }
    }
  });

  gpuTest('Cesium Man matches three.js through both recipes, on WASM and WGSL', async (device) => {
    const document = await open('cesium_man.gltf');
    const { scene, animations, mesh, options } = await loadInThree(document);
    const mixer = new three.AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    const crowd = { ...at(...Array.from({ length: 150 }, (_, frame) => frame / 31)), loop: true };
    const expected = Array.from(crowd.times).flatMap((time) => {
      mixer.setTime(time);
      scene.updateMatrixWorld();
      mesh.skeleton.update();
      return Array.from(mesh.skeleton.boneMatrices);
    });
    for (const rig of [new Rig(options), new Rig(rigFromGltf(document))]) {
      expect(worstError(rig.pose(crowd), expected, 1)).toBeLessThan(1e-4);
      expect(worstError(await new GpuRig(device, rig).read(crowd), expected, 1)).toBeLessThan(1e-4);
    }
  });
});

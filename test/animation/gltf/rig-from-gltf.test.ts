import { Document } from '@gltf-transform/core';
import * as three from 'three';
import { describe, expect, test } from 'vitest';
import { Rig, rigFromGltf } from '../../../bindings/animation/index.js';
import { GpuRig } from '../../../bindings/gpu/rig/index.js';
import { rigFromThree } from '../../../bindings/three/index.js';
import { corpusPath, hasCorpus, listCorpus } from '../../support/corpus.js';
import { gpuTest } from '../../support/gpu.js';
import { characters, io, loadInThree, readCharacter } from '../../three/characters.js';
import { at, randomCrowd, randomRig } from '../rig/random-rigs.js';
import { referencePose, worstError } from '../rig/reference.js';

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

async function throughThree(file) {
  const { root: scene, clips: animations } = await loadInThree(file);
  const mesh = scene.getObjectByProperty('isSkinnedMesh', true);
  return { scene, animations, mesh, options: rigFromThree(scene, mesh?.skeleton, animations) };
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
    ['three.js', async (document) => (await throughThree(await io.writeJSON(document))).options],
  ])('gives the same poses and morph weights through %s', async (_, convert) => {
    const rig = new Rig(await convert(documentOf(options)));
    expect(worstError(rig.pose(crowd), referencePose(options, crowd))).toBeLessThan(1e-5);
    const smiling = { ...at(0.75, 0.75), clips: Uint32Array.of(0, 1) };
    expect(Array.from(rig.morphWeights(smiling, rig.morphCounts.indexOf(2)))).toEqual([0.75, 0.25, 0.25, 0.5]);
  });
});

describe('what a file may hold', () => {
  /** One node, and a function that adds a channel to the one animation. */
  function oneNode() {
    const document = new Document();
    const floats = (type, values) => document.createAccessor().setType(type).setArray(Float32Array.from(values));
    const node = document.createNode('arm');
    const animation = document.createAnimation('wave');
    const animate = (path, times, values, target = node) => {
      const output = floats(path === 'weights' ? 'SCALAR' : 'VEC3', values);
      const sampler = document.createAnimationSampler().setInput(floats('SCALAR', times)).setOutput(output);
      animation.addChannel(
        document.createAnimationChannel().setTargetNode(target).setTargetPath(path).setSampler(sampler),
      );
    };
    const warnings = [];
    const rig = (skin) => new Rig(rigFromGltf(document, skin, { onWarning: (message) => warnings.push(message) }));
    return { document, floats, node, animate, rig, warnings };
  }

  test('more inverse binds than joints', () => {
    const { document, floats, node, animate, rig } = oneNode();
    const binds = [7, 8].flatMap((x) => new three.Matrix4().makeTranslation(x, 0, 0).elements);
    document.createSkin().addJoint(node).setInverseBindMatrices(floats('MAT4', binds));
    document.createNode('other');
    animate('translation', [0], [1, 0, 0]);
    expect([rig().jointCount, rig().pose(at(0))[12]]).toEqual([1, 8]);
    expect([rig(null).jointCount, rig(null).pose(at(0))[12]]).toEqual([2, 1]);
  });

  test('a channel that is there twice, silently if its keys are the same', () => {
    const { animate, rig, warnings } = oneNode();
    for (let i = 0; i < 2; i++) animate('translation', [0, 1], [0, 0, 0, 4, 0, 0]);
    expect([rig().pose(at(0.5))[12], warnings]).toEqual([2, []]);
    animate('translation', [0, 1], [0, 0, 0, 8, 0, 0]);
    expect(rig().pose(at(0.5))[12]).toBe(4);
    expect(warnings).toEqual([
      expect.stringContaining('channel 2 ("translation" of "arm") of the animation "wave" replaces'),
    ]);
  });

  test('channels that a rig cannot play, which still count for the duration', () => {
    const { animate, rig, warnings } = oneNode();
    animate('pointer', [0, 3], [0, 0, 0, 1, 1, 1], null);
    animate('weights', [0], [1]);
    animate('scale', [], []);
    expect(rig().durations[0]).toBe(3);
    expect(warnings).toEqual(
      ['plays only', 'no morph targets', 'no keys'].map((cause) => expect.stringContaining(cause)),
    );
  });

  test("morph weights: the node's, or the mesh's, or zeros", () => {
    const { document, node, rig } = oneNode();
    const part = document
      .createPrimitive()
      .addTarget(document.createPrimitiveTarget())
      .addTarget(document.createPrimitiveTarget());
    const mesh = document.createMesh().addPrimitive(part);
    const weights = () => Array.from(rig().morphWeights(at(0), 0));
    node.setMesh(mesh);
    expect(weights()).toEqual([0, 0]);
    mesh.setWeights([0.5, 1]);
    expect(weights()).toEqual([0.5, 1]);
    node.setWeights([0.25, 0]);
    expect(weights()).toEqual([0.25, 0]);
  });

  test('a matrix that hides a node by scaling it to nothing, and a rotation of zeros', () => {
    const { node, rig } = oneNode();
    const hidden = new three.Matrix4().makeScale(0, 0, 0).setPosition(1, 2, 3).elements;
    node.setMatrix(hidden);
    expect(worstError(rig().pose(at(0)), hidden, 1)).toBe(0);
    node.setScale([1, 1, 1]).setRotation([0, 0, 0, 0]);
    expect(rig().pose(at(0))[0]).toBe(1);
  });

  test('wrong arguments are named', () => {
    expect(() => rigFromGltf({ scene: {} })).toThrow('document must be a Document of glTF-Transform');
    expect(() => rigFromGltf(new Document(), 0)).toThrow('skin must be a Skin of this document');
  });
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

  for (const name of characters) {
    test(`${name} has the joints of an AnimationMixer, or without a skeleton its nodes`, async () => {
      const file = await readCharacter(name, { hasFewClips: true });
      const document = await io.readJSON(file);
      const rig = new Rig(rigFromGltf(document));
      const { scene, animations, mesh, options } = await throughThree(file);
      const nodes = document
        .getRoot()
        .listNodes()
        .map((node) => scene.getObjectByName(node.getName()));
      const skin = mesh && document.getRoot().listSkins()[0];
      const [clip, mixer] = [animations.length - 1, new three.AnimationMixer(scene)];
      const crowd = { clips: Uint32Array.of(clip), times: Float32Array.of(7.125), loop: true };
      mixer.clipAction(animations[clip]).play();
      mixer.setTime(7.125);
      scene.updateMatrixWorld();
      mesh?.skeleton.update();
      const worldOf = (objects) => objects.flatMap(({ matrixWorld }) => matrixWorld.elements);
      const everyNode = worldOf(scene.getObjectsByProperty('isObject3D', true));
      expect(worstError(new Rig(options).pose(crowd), mesh?.skeleton.boneMatrices ?? everyNode, 1)).toBeLessThan(1e-4);
      expect(worstError(rig.pose(crowd), skin ? mesh.skeleton.boneMatrices : worldOf(nodes), 1)).toBeLessThan(1e-4);
    });
  }

  gpuTest('Cesium Man matches three.js through both functions, on WASM and WGSL', async (device) => {
    const document = await open('cesium_man.gltf');
    const { scene, animations, mesh, options } = await throughThree(await io.writeJSON(document));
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

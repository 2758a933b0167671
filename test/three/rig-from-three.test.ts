import * as three from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Rig } from '../../bindings/animation/index.js';
import { rigFromThree } from '../../bindings/three/index.js';
import { generatedModel, named, play } from './models.js';

const { NumberKeyframeTrack: Numbers, QuaternionKeyframeTrack: Turns, VectorKeyframeTrack: Vectors } = three;
const TIMES = [0, 0.1, 0.25, 0.5, 0.625, 0.9, 1, 1.3, 1.5, 1.99];
const at = (time) => ({ clips: Uint32Array.of(0), times: Float32Array.of(time) });
const clipOf = (...tracks) => new three.AnimationClip('test', 2, tracks);
const additive = (clip) => Object.assign(clip, { blendMode: three.AdditiveAnimationBlendMode });
const largestDifference = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

function convert(root, skeleton, clip) {
  const warnings = [];
  const rig = new Rig(rigFromThree(root, skeleton, [clip], { onWarning: (message) => warnings.push(message) }));
  return { rig, warnings };
}

/** Compares the matrix and the morph weights of every node. Returns the warnings. */
function expectAsMixer(root, clip) {
  const { rig, warnings } = convert(root, undefined, clip);
  const objects = root.getObjectsByProperty('isObject3D', true);
  for (const time of TIMES.map(Math.fround)) {
    const stop = play(root, [[clip, time]]);
    const expected = objects.flatMap(({ matrixWorld }) => matrixWorld.elements);
    expect(largestDifference(expected, rig.pose(at(time))), `at ${time}`).toBeLessThan(1e-4);
    for (const [node, { morphTargetInfluences: weights }] of objects.entries()) {
      if (weights)
        expect(largestDifference(weights, rig.morphWeights(at(time), node)), `at ${time}`).toBeLessThan(1e-4);
    }
    stop();
  }
  return warnings;
}

const move = (name = 'spine.position', interpolation) =>
  new Vectors(name, [0, 0.5, 1.5], [0, 1, 0, 1, 2, 3, -1, 0, 1], interpolation);
const twist = (name = 'spine.quaternion') =>
  new Turns(name, [0, 1, 1.5], [0, 0, 0, 1, 0.6, 0, 0, 0.8, 0, -0.8, 0, -0.6]);
const ramp = (name, interpolation) => new Numbers(name, [0.25, 0.625, 1.5], [0.2, 1, -0.4], interpolation);

function bezier() {
  const track = new Numbers('hips.position[y]', [0, 1.5], [0, 2], three.InterpolateBezier);
  track.settings = { inTangents: Float32Array.of(0, 0, 1.3, 3), outTangents: Float32Array.of(0.9, -1, 0, 0) };
  return track;
}

describe('a rig plays as an AnimationMixer does', () => {
  test.each([
    [
      'one morph weight, by index or by name',
      () => clipOf(ramp('body.morphTargetInfluences[1]'), ramp('hat.morphTargetInfluences[wide]')),
    ],
    [
      'two morph weights with other keys',
      () => clipOf(ramp('body.morphTargetInfluences[0]'), new Numbers('body.morphTargetInfluences[1]', [0, 1], [1, 0])),
    ],
    ['an Euler angle through several turns', () => clipOf(new Numbers('root.rotation[y]', [0, 2], [0, 8 * Math.PI]))],
    [
      'Euler angles with other keys, one in steps',
      () =>
        clipOf(ramp('spine.rotation[x]', three.InterpolateDiscrete), new Numbers('spine.rotation[z]', [0, 1], [2, -2])),
    ],
    [
      'parts of a position and a scale',
      () =>
        clipOf(ramp('spine.position[x]'), ramp('spine.position[z]', three.InterpolateDiscrete), ramp('head.scale[y]')),
    ],
    ['steps', () => clipOf(move('spine.position', three.InterpolateDiscrete))],
    ['a jump at a repeated time', () => clipOf(new Numbers('hips.position[x]', [0, 0.7, 0.7, 1], [0, 1, 5, 6]))],
    ['a Bezier track', () => clipOf(bezier())],
    ['a track that is there twice', () => clipOf(move(), move(), twist(), twist())],
    [
      'two tracks of one name with other keys',
      () =>
        clipOf(
          move(),
          new Vectors('spine.position', [0.3, 1], [4, 4, 4, 0, 1, 0]),
          twist(),
          new Turns('spine.quaternion', [0], [0, 0, 0.6, 0.8]),
        ),
    ],
    [
      "bones by a skeleton's names and indices",
      () => clipOf(move('body.bones[spine].position'), twist('tail.bones[2].quaternion')),
    ],
    ['the root, and a child by its index', () => clipOf(move('.position'), twist('head.children[0].quaternion'))],
    [
      'a clip after makeClipAdditive',
      () => three.AnimationUtils.makeClipAdditive(clipOf(move(), twist(), move('head.scale'))),
    ],
    [
      'an additive part, and an additive track that is there twice',
      () => additive(clipOf(ramp('spine.position[y]'), ramp('body.morphTargetInfluences[0]'), twist(), twist())),
    ],
  ])('%s', (_, makeClip) => {
    expect(expectAsMixer(generatedModel().root, makeClip())).toEqual([]);
  });

  test.each([
    ['a pivot', (spine) => Object.assign(spine, { pivot: new three.Vector3(0.5, -1, 2) })],
    ['another order of Euler angles', (spine) => spine.rotation.set(0.3, 0.5, 0.7, 'ZXY')],
    ['a mirror', (spine) => spine.scale.set(1, -2, 1)],
    ['a rest rotation of zeros', (spine) => spine.parent.quaternion.set(0, 0, 0, 0)],
    [
      'a world matrix that is set',
      (spine) => Object.assign(spine.parent, { matrixWorldAutoUpdate: false }).matrixWorld.makeRotationX(1),
    ],
  ])('a node with %s', (_, change) => {
    const { root } = generatedModel();
    change(root.getObjectByName('spine'));
    expect(expectAsMixer(root, clipOf(move(), ramp('spine.rotation[y]'), move('spine.scale')))).toEqual([]);
  });

  test('a clip loops at its duration, whether that is after its last key or before it', () => {
    const root = new three.Object3D();
    const xAt = (duration, time, loop) => {
      const clip = new three.AnimationClip('', duration, [new Vectors('.position', [0, 1], [0, 0, 0, 4, 0, 0])]);
      return convert(root, null, clip).rig.pose({ ...at(time), loop })[12];
    };
    expect([xAt(3, 1.5, true), xAt(3, 3.25, true), xAt(0.5, 0.75, true), xAt(0.5, 0.75, false)]).toEqual([4, 1, 1, 2]);
  });

  test('a smooth track plays as in the later rounds of a loop, and says so', () => {
    const root = new three.Object3D();
    const clip = clipOf(move('.position', three.InterpolateSmooth));
    const { rig, warnings } = convert(root, undefined, clip);
    expect(warnings).toEqual([expect.stringMatching(/"\.position" of the clip "test" is smooth/)]);
    const mixer = new three.AnimationMixer(root);
    mixer.clipAction(clip).play();
    for (const time of TIMES) {
      mixer.setTime(2 + time);
      expect(largestDifference(root.position.toArray(), rig.pose(at(time)).subarray(12))).toBeLessThan(1e-4);
    }
  });

  test('whole Euler angles play as their three parts', () => {
    const root = new three.Object3D();
    const { rig } = convert(root, undefined, clipOf(new Vectors('.rotation', [0, 1], [0, 0, 0, 1, 2, 4])));
    const expected = new three.Matrix4().makeRotationFromEuler(new three.Euler(0.5, 1, 2));
    expect(largestDifference(expected.elements, rig.pose(at(0.5)))).toBeLessThan(1e-4);
  });
});

describe('a track that cannot be played is named, and the others play', () => {
  test.each(
    [
      [move('wing.position'), 'no such node'],
      [move('body.bones[wing].position'), 'no such node'],
      [new three.BooleanKeyframeTrack('hat.visible', [0], [false]), 'plays only'],
      [new three.ColorKeyframeTrack('hat.material.color', [0], [1, 0, 0]), 'plays only'],
      [ramp('hat.constructor'), 'plays only'],
      [ramp('nonsense'), 'cannot parse'],
      [ramp('glove.morphTargetInfluences[0]'), 'no morph targets'],
      [ramp('hat.morphTargetInfluences[frown]'), 'no such part'],
      [ramp('spine.position[x]'), '"spine.position" sets the same numbers'],
      [move('crate.position'), 'matrixAutoUpdate'],
      [ramp('hips.position'), '3 keys need 9 numbers, not 3'],
      [new Numbers('hips.position[x]', [1, 0], [0, 1]), 'key 1 is out of order'],
      [new Numbers('hips.position[x]', [0, 1], [0, Number.NaN]), 'key 1 holds NaN'],
      [new Turns('hips.quaternion', [0], [0, 0, 0, 0]), 'zeros'],
    ].map(([track, cause]) => [track.name, cause, track]),
  )('%s: %s', (_, cause, track) => {
    const { root } = generatedModel();
    const { rig, warnings } = convert(root, undefined, clipOf(track, move()));
    expect(warnings).toEqual([expect.stringContaining(`"${track.name}" of the clip "test"`)]);
    expect(warnings[0]).toContain(cause);
    expect(rig.pose(at(0.3))).toEqual(convert(root, undefined, clipOf(move())).rig.pose(at(0.3)));
  });

  test('on the console by default, and once for all clips', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    rigFromThree(new three.Object3D(), undefined, [clipOf(move()), clipOf(move())]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('"spine.position"')]]);
    warn.mockRestore();
  });
});

describe("a skeleton's matrices take vertices as the mesh holds them", () => {
  function expectSkinned(rig, mesh, toParent = new three.Matrix4()) {
    const matrices = rig.pose(at(0.7));
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    for (let vertex = 0; vertex < position.count; vertex++) {
      const ours = new three.Vector3();
      for (let slot = 0; slot < 4; slot++) {
        const bone = new three.Matrix4().fromArray(matrices, 16 * skinIndex.getComponent(vertex, slot));
        ours.addScaledVector(
          new three.Vector3().fromBufferAttribute(position, vertex).applyMatrix4(bone),
          skinWeight.getComponent(vertex, slot),
        );
      }
      const theirs = mesh.getVertexPosition(vertex, new three.Vector3()).applyMatrix4(mesh.matrixWorld);
      expect(ours.distanceTo(theirs.applyMatrix4(toParent))).toBeLessThan(1e-4);
    }
  }

  test('with a bind matrix', () => {
    const { root, clips } = generatedModel();
    const tail = root.getObjectByName('tail');
    const rigs = [tail.skeleton, tail].map((skeleton) => convert(root, skeleton, clips[0]).rig);
    play(root, [[clips[0], 0.7]]);
    for (const rig of rigs) expectSkinned(rig, tail);
  });

  test('with the mesh as the root and its bones elsewhere', () => {
    const { root } = generatedModel();
    const tail = root.getObjectByName('tail');
    const holder = named(new three.Group(), 'holder', [3, 1, 2]).add(tail);
    root.add(holder);
    const clip = clipOf(move(), twist());
    const { rig } = convert(tail, tail.skeleton, clip);
    play(tail, [[clip, 0.7]]);
    root.updateMatrixWorld(true);
    expectSkinned(rig, tail, holder.matrixWorld.clone().invert());
  });

  test('meshes that share it with different bind matrices are named', () => {
    const { root, clips } = generatedModel();
    const twin = root.getObjectByName('twin');
    twin.bindMatrix.setPosition(1, 2, 3);
    expect(convert(root, twin.skeleton, clips[0]).warnings).toEqual([expect.stringContaining('"body" and "twin"')]);
    expect(() => rigFromThree(root, clips)).toThrow('skeleton must be a Skeleton');
  });
});

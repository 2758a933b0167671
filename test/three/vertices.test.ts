import fc from 'fast-check';
import * as three from 'three';
import { describe, expect, test } from 'vitest';
import { Arena, InstancedCrowd } from '../../bindings/three/index.js';
import { characters, loadInThree, readCharacter } from './characters.js';
import { generatedModel, meshesOf, placementsOf, play } from './models.js';

const failOnWarning = { onWarning: (message) => expect.fail(message) };

/**
 * The largest distance between a character's vertices and those of the model as it stands, over the model's size. Every
 * vertex must also lie within the crowd's bounds.
 */
function worstDistance(crowd, character, root, placement = new three.Matrix4(), stride = 1) {
  const [ours, theirs, box] = [new three.Vector3(), new three.Vector3(), new three.Box3()];
  let worst = 0;
  for (const [i, mesh] of meshesOf(root).entries()) {
    for (let vertex = character % stride; vertex < mesh.geometry.attributes.position.count; vertex += stride) {
      mesh.getVertexPosition(vertex, theirs).applyMatrix4(mesh.matrixWorld).applyMatrix4(placement);
      worst = Math.max(worst, crowd.getVertexPosition(mesh, character, vertex, ours).distanceTo(theirs));
      box.expandByPoint(theirs);
    }
    expect(crowd.meshes[i].boundingBox.containsBox(box), mesh.name).toBe(true);
  }
  return worst / box.getSize(ours).length();
}

/** A character for each clip and each of some times in it. */
function expectAsMixer({ root, clips }, fractions, stride, options) {
  const count = clips.length * fractions.length;
  const crowd = new InstancedCrowd(root, clips, count + 2, { ...failOnWarning, ...options });
  const playing = Uint32Array.from({ length: count }, (_, i) => i % clips.length);
  const times = Float32Array.from(playing, (clip, i) => fractions[Math.floor(i / clips.length)] * clips[clip].duration);
  const placements = placementsOf(count, 0.1);
  crowd.update({ clips: playing, times, placements });
  expect(crowd.meshes.map(({ name, material }) => [name, material])).toEqual(
    meshesOf(root).map(({ name, material }) => [name, material]),
  );
  for (const [i, clip] of playing.entries()) {
    const stop = play(root, [[clips[clip], times[i]]]);
    const distance = worstDistance(crowd, i, root, new three.Matrix4().fromArray(placements, 16 * i), stride);
    expect(distance, `${clips[clip].name} at ${times[i]}`).toBeLessThan(1e-4);
    stop();
  }
}

describe("every mesh's vertices are those of an AnimationMixer", () => {
  test('a generated model', () => expectAsMixer(generatedModel(), [0, 0.13, 0.5, 0.9, 1], 1));
  test('a generated model in an arena', () => expectAsMixer(generatedModel(), [0.4], 1, { arena: new Arena(2 ** 20) }));

  // Each character checks other vertices, so that together they check all.
  for (const name of characters) {
    test(name, async () => {
      const model = await loadInThree(await readCharacter(name));
      expectAsMixer(model, [0.31, 0.83], model.clips.length);
    });
  }

  test('a cross-fade with an additive clip on top, and a turn', () => {
    const { root, clips } = generatedModel();
    const added = three.AnimationUtils.makeClipAdditive(clips[0].clone());
    const crowd = new InstancedCrowd(root, [...clips, added], 1, failOnWarning);
    const head = root.getObjectByName('head');
    const unit = fc.integer({ min: 1, max: 63 }).map((n) => n / 64);
    const layer = (clip, time, weight) => ({
      clips: Uint32Array.of(clip),
      times: Float32Array.of(time),
      weights: Float32Array.of(weight),
    });
    fc.assert(
      fc.property(unit, unit, unit, unit, (time, fade, extra, angle) => {
        const look = new three.Quaternion().setFromEuler(new three.Euler(angle, 3 * angle, 0));
        const turns = [{ node: crowd.nodes.indexOf(head), rotations: Float32Array.from(look.toArray()) }];
        crowd.update({ ...layer(0, time), blend: [layer(1, 0.1 * time, fade), layer(2, 1 - time, extra)], turns });
        const stop = play(root, [
          [clips[0], time, 1 - fade],
          [clips[1], 0.1 * time, fade],
          [added, 1 - time, extra],
        ]);
        head.quaternion.multiply(look);
        root.updateMatrixWorld(true);
        expect(worstDistance(crowd, 0, root)).toBeLessThan(1e-4);
        stop();
        head.quaternion.identity();
      }),
      { numRuns: 12 },
    );
  });
});

test('the bounds hold a character whose additive layers pile up, and stay near its size without them', () => {
  const { root, clips } = generatedModel();
  const tracks = [
    new three.VectorKeyframeTrack('hips.position', [0], [9, 0, 0]),
    new three.VectorKeyframeTrack('hips.scale', [0], [1, 1, 1]),
    new three.NumberKeyframeTrack('body.morphTargetInfluences[0]', [0], [5]),
  ];
  const shove = new three.AnimationClip('shove', 1, tracks, three.AdditiveAnimationBlendMode);
  const layer = { clips: Uint32Array.of(0), times: Float32Array.of(0), weights: Float32Array.of(1) };
  const crowd = new InstancedCrowd(root, [shove], 1);
  crowd.update({ ...layer, blend: Array(7).fill(layer) });
  const stop = play(
    root,
    Array.from({ length: 8 }, () => [shove.clone(), 0]),
  );
  expect(worstDistance(crowd, 0, root)).toBeLessThan(1e-4);
  stop();

  const plain = new InstancedCrowd(root, clips, 1);
  plain.update(layer);
  expect(plain.meshes[0].boundingBox.max.y).toBeLessThan(3 * 2.5);
});

import { expect, test } from 'vitest';
import { BoxTable, ROW_WORDS } from '../../bindings/gpu/box-table.js';
import { boxesOf } from '../../bindings/voxel/boxes/scene-boxes.js';
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';
import { seededRandom } from '../voxel/generate.js';
import { Crowd, parade } from '../voxel/march/crowds.js';

const treeOf = (scene) => boxesOf(stateOf(scene)).tree;

/** What a device has that is given every run of a table. `sync` returns the words written. */
function deviceFor(scene) {
  const table = new BoxTable(treeOf(scene));
  const words = new Int32Array(12_000 * ROW_WORDS);
  function sync() {
    let written = 0;
    treeOf(scene);
    table.drain((start, end) => {
      words.set(table.words.subarray(start, end), start);
      written += end - start;
    });
    return written;
  }
  return { table, words, sync };
}

test('when a fifth of a crowd moves, little more than their rows is uploaded', () => {
  const scene = parade(100);
  const { sync } = deviceFor(scene);
  sync();
  const { instances } = scene;
  // Scattered ones change more branches, and short gaps between changes are uploaded too, to save calls.
  for (const [moving, rowsEach] of [
    [instances.slice(0, 2000), 1.6],
    [instances.filter((_, index) => index % 5 === 0), 2.5],
  ]) {
    const positions = Float64Array.from(moving.flatMap(({ pose }) => [...pose.position.map((at) => at + 0.25), 0]));
    scene.setPoses(moving, { positions });
    expect(sync()).toBeLessThan(rowsEach * moving.length * ROW_WORDS);
    scene.setPoses(moving, { positions });
    expect(sync()).toBe(0);
  }
});

test('through random changes, and queries of some layers, two devices keep what a new one would get', () => {
  const random = seededRandom(4);
  const crowd = new Crowd(random, 60);
  const { scene } = crowd.world;
  const devices = [deviceFor(scene), deviceFor(scene)];
  for (let step = 0; step < 60; step++) {
    crowd.change();
    scene.overlapBoxes(new Float64Array(6), undefined, { layers: 1 + (step % 3) });
    const [device, fresh] = [devices[Number(step % 5 === 0)], deviceFor(scene)];
    device.sync();
    fresh.sync();
    fresh.table.release();
    const rows = treeOf(scene).end * ROW_WORDS;
    expect(device.words.subarray(0, rows).findIndex((word, at) => word !== fresh.words[at])).toBe(-1);
  }
});

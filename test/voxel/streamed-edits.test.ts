import { ChunkStreamer, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';
import { thrownBy } from '../support/errors.js';
import { expectUnchanged, groundCells, STORAGES, snapshot } from './generate.js';
import { chunkOf, NEUTRAL } from './reference.js';

const VSID = 16;
const [GREEN, RED] = [0x40a040, 0xff0000];
const FLAT = { min: [-Infinity, -Infinity, 0], max: [Infinity, Infinity, 0] };
const [HOME, AWAY] = [
  [8, 8, 190],
  [5000, 8, 190],
];
const ground = chunkOf(groundCells(VSID, 200, NEUTRAL + GREEN));
const settle = () => new Promise(setImmediate);
const stream = (grid, options) =>
  new ChunkStreamer(grid, { source: () => ground, bounds: FLAT, radius: 1, ...options });
const dig = (grid) => grid.clearBox([7, 7, 200], [9, 9, 202]);
const holeIn = (grid) => [200, 202, 203].map((z) => grid.getVoxel(8, 8, z));
const HOLE = [undefined, undefined, GREEN];

function reopen(scene) {
  const [grid] = VoxelScene.load(scene.save()).grids;
  return { grid, streamer: stream(grid) };
}

describe.each(STORAGES)('in a %s grid', (storage) => {
  function setUp(options, poolDims = [8, 8, 1]) {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: VSID, poolDims, storage });
    return { scene, grid, streamer: stream(grid, options) };
  }

  test.each([
    ['a flush', (streamer) => streamer.flush()],
    ['a walk away', (streamer) => streamer.update(AWAY)],
    ['a walk away and back', (streamer) => [AWAY, HOME].map((point) => streamer.update(point))],
  ])('without save, a hole outlasts %s, a saved scene and more streaming', async (_, act) => {
    const { scene, grid, streamer } = setUp();
    streamer.update(HOME);
    dig(grid);
    await act(streamer);
    const loaded = reopen(scene);
    for (const point of [HOME, AWAY, HOME]) loaded.streamer.update(point);
    expect(holeIn(loaded.grid)).toEqual(HOLE);
  });

  test('a hole in a chunk that is still loading is dug when it arrives', async () => {
    const { scene, grid, streamer } = setUp({ source: async () => ground });
    streamer.update(HOME);
    dig(grid);
    const loaded = reopen(scene);
    await settle();
    for (const each of [streamer, loaded.streamer]) each.update(HOME);
    expect([holeIn(grid), holeIn(loaded.grid)]).toEqual([HOLE, HOLE]);
  });

  test('a loaded scene takes a hole before it has a streamer again', () => {
    const [grid] = VoxelScene.load(setUp().scene.save()).grids;
    dig(grid);
    stream(grid).update(HOME);
    expect(holeIn(grid)).toEqual(HOLE);
  });

  test('what is built a whole pool away is there when that place is visited', () => {
    const { grid, streamer } = setUp();
    streamer.update(HOME);
    const xyz = Int32Array.of(8 * VSID, 0, 100, 0, 0, 101);
    grid.setVoxels(xyz, Uint32Array.of(RED, RED));
    xyz.fill(0);
    expect([100, 101].map((z) => grid.getVoxel(0, 0, z))).toEqual([undefined, RED]);
    streamer.update([8 * VSID, 0, 0]);
    expect([100, 101, 200].map((z) => grid.getVoxel(8 * VSID, 0, z))).toEqual([RED, undefined, GREEN]);
  });

  test('updates alone bring an edit out of range to save, and one that changes nothing is not saved', () => {
    const saved = [];
    const { grid, streamer } = setUp({ save: (index) => saved.push(index) });
    dig(grid);
    grid.clearSphere([100, 100, 20], 5);
    expect(streamer.update(AWAY).missing).toBe(0);
    expect([saved, grid.isEdited([0, 0, 0]), grid.isEdited([6, 6, 0])]).toEqual([[[0, 0, 0]], false, false]);
  });

  test.each([
    ['refreshChunk of another chunk', (grid) => grid.refreshChunk([8, 0, 0], ground), { displaced: [0, 0, 0] }],
    ['evictChunk', (grid) => grid.evictChunk([0, 0, 0]), true],
  ])('an edit outlasts %s', (_, act, result) => {
    const { grid, streamer } = setUp();
    streamer.update(HOME);
    dig(grid);
    expect(act(grid)).toEqual(result);
    streamer.update(HOME);
    expect(holeIn(grid)).toEqual(HOLE);
  });

  test('without a streamer, refreshChunk hands back the edited chunk that it displaces', () => {
    const grid = new VoxelScene().addGrid({ vsid: VSID, poolDims: [8, 8, 1], storage });
    grid.refreshChunk([0, 0, 0], ground);
    dig(grid);
    const { displaced, displacedChunk } = grid.refreshChunk([8, 0, 0], ground);
    expect(grid.refreshChunk(displaced, displacedChunk)).toEqual({ displaced: [8, 0, 0] });
    expect(holeIn(grid)).toEqual(HOLE);
  });

  test('a flush that has begun outlasts the removal of its grid', async () => {
    const saved = [];
    const save = async (_, chunk) => void saved.push(chunk);
    const { scene, grid, streamer } = setUp({ save });
    streamer.update(HOME);
    const flushes = [0, 1].map((z) => {
      grid.fillBox([0, 0, z], [0, 0, z], RED);
      return streamer.flush();
    });
    scene.removeGrid(grid);
    await Promise.all(flushes);
    expect(saved.map(({ solid }) => solid[0])).toEqual([0b01, 0b11]);
  });

  test('a flush puts each edit on its own chunk, though the source reuses its arrays', async () => {
    const reused = structuredClone(ground);
    const source = ([x]) => {
      reused.colors.fill(NEUTRAL + x);
      return reused;
    };
    const saved = [];
    const { grid, streamer } = setUp({ source, save: ([x], { colors }) => saved.push([x, colors[0] - NEUTRAL]) });
    grid.clearBox([VSID + 8, 8, 200], [3 * VSID + 8, 8, 200]);
    await streamer.flush();
    expect(saved.sort()).toEqual([1, 2, 3].map((x) => [x, x]));
  });

  test('chunks in range do not queue behind those that are loaded only for their edits', async () => {
    const [asked, answers] = [[], []];
    const source = ([x]) => {
      asked.push(x < 2 ? 'near' : 'far');
      return new Promise((resolve) => answers.push(resolve));
    };
    const { grid, streamer } = setUp({ source, maxPending: 2 });
    grid.clearBox([1000, 8, 200], [1000 + 20 * VSID, 8, 200]);
    streamer.update([]);
    while (streamer.update(HOME).missing > 0) {
      answers.shift()?.(ground);
      await settle();
    }
    expect(asked).toEqual(['far', 'far', ...Array(9).fill('near'), ...Array(19).fill('far')]);
    expect(streamer.unsavedChunks()).toHaveLength(21);
  });

  describe('several players', () => {
    test('share one streamer, and a second is refused until the first is cancelled', () => {
      const { grid, streamer } = setUp({}, [32, 32, 1]);
      const players = [HOME, [108, 8, 190]];
      const loads = Array.from({ length: 10 }, () => streamer.update(players).loaded).flat();
      expect([loads.length, grid.chunkCount]).toEqual([18, 18]);
      expect(thrownBy(() => stream(grid)).code).toBe('already-streamed');
      dig(grid);
      expect(streamer.update([]).evicted).toHaveLength(18);
      streamer.cancel();
      stream(grid, { radius: 2 }).update(HOME);
      expect(holeIn(grid)).toEqual(HOLE);
      expect(thrownBy(() => streamer.update(HOME)).code).toBe('already-streamed');
    });

    test('whose chunks need the same slots are told so once, and nothing is loaded twice', () => {
      const { grid, streamer } = setUp();
      const players = [HOME, [8 + 7 * VSID, 8, 190]];
      const { loaded, failed, missing } = streamer.update(players);
      expect([loaded.length, missing, failed.length, failed[0].error.code]).toEqual([12, 6, 6, 'slot-collision']);
      expect([grid.hasChunk([0, 0, 0]), grid.hasChunk([7, 0, 0])]).toEqual([true, true]);
      expect(streamer.update(players)).toEqual({ loaded: [], evicted: [], failed: [], bytes: 0, missing: 6 });
    });

    test('share the pool where no radius is given', () => {
      const { streamer } = setUp({ radius: undefined, bytesPerUpdate: Infinity });
      expect(streamer.update([HOME, [8 + 20 * VSID, 8, 190]])).toMatchObject({ failed: [], missing: 0 });
      expect(() => streamer.update([HOME, [0, NaN, 0]])).toThrow('points[1][1] must be finite');
    });
  });

  test('an edit that could not come back is refused, and changes nothing', () => {
    const { scene, grid, streamer } = setUp();
    streamer.update(HOME);
    grid.refreshChunk([4, 4, 1], ground);
    const before = snapshot(scene);
    const refusals = [
      () => grid.fillBox([8, 8, -20], [8, 8, 199], RED),
      () => grid.setVoxels(Int32Array.of(900, 8, 8, 8, 8, -1), new Uint32Array(2)),
      () => grid.clearSphere([70, 70, 460], 2),
      () => grid.clearBox([-1e9, -1e9, 0], [1e9, 1e9, 255]),
      () => grid.fillSphere([0, 0, 0], 1e9, RED),
    ].map((edit) => thrownBy(edit).code);
    expect(refusals).toEqual(['out-of-bounds', 'out-of-bounds', 'out-of-bounds', 'too-large', 'too-large']);
    expectUnchanged(scene, before);
    expect([grid.isEdited([0, 0, 0]), grid.isEdited([56, 0, 0])]).toEqual([false, false]);

    grid.clearBox([8, 8, -1e9], [8, 8, 202]);
    expect(holeIn(grid)).toEqual(HOLE);
    streamer.cancel();
    expect(() => stream(grid, { bounds: { min: [1, 1, 0], max: [9, 9, 0] } })).toThrow('leave out [0, 0, 0]');
  });

  test('kernels find the table of arrived chunks once there is a streamer, also after the scene has grown', () => {
    const { scene, grid, streamer } = setUp({ radius: 0, source: ([x]) => (x === 0 ? ground : undefined) }, [2, 1, 1]);
    for (const x of [8, 24]) streamer.update([x, 8, 0]);
    const { heap } = stateOf(scene);
    scene.addGrid({ vsid: 128, poolDims: [8, 8, 1] });
    const state = stateOf(scene);
    const table = state.heap.i32.subarray(state.grids[0].arrivalsAt / 4).subarray(8, 16);
    expect([state.heap === heap, grid.chunkCount, [...table]]).toEqual([false, 1, [0, 0, 0, 0, 1, 0, 0, 0]]);
    expect(stateOf(VoxelScene.load(scene.save())).grids[0].arrivalsAt).toBe(0);
  });
});

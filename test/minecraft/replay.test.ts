import fc from 'fast-check';
import { MinecraftWorld, openReplay } from 'kinevox/minecraft';
import { PacketReader, readReplay } from 'kinevox/packets';
import { pixelRay } from 'kinevox/voxel';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Series } from '../../bindings/minecraft/replay/series.js';
import { packetsOf } from '../packets/movement.js';
import { movementEvents } from '../packets/movement-arbitraries.js';
import { tableRows, zipped } from '../packets/reference.js';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { randomness } from './arbitraries.js';
import { BLOCKS, colorsAt, firstDifference, Model } from './model.js';
import { matchFile, matchRecording, meadowChunk, movement, TYPES } from './sample-files.js';
import * as write from './writer.js';

const rowOf = (replay, id) => {
  const entities = replay.entities();
  const row = entities.entityId.indexOf(id);
  return {
    shown: [...entities.shownPosition.subarray(3 * row, 3 * row + 3)],
    size: [...entities.size.subarray(2 * row, 2 * row + 2)],
    instance: entities.instance[row],
  };
};
const statesOf = ({ count, entityId, type, position, velocity, angles, onGround }) =>
  tableRows({ count, entityId, type, position, velocity, angles, onGround }).sort((a, b) => a.entityId - b.entityId);
const byId = (players) => players.toSorted((a, b) => a.entityId - b.entityId);

test.each([768, 777])(
  'after random seeks the world equals one played straight to that time, in protocol %i',
  async (protocol) => {
    const property = fc.asyncProperty(randomness, async ({ below }) => {
      const model = new Model(protocol, below);
      const timed = model.opening().map((packet) => [0, packet]);
      for (let time = 0; timed.length < 250; time += 50 * below(3)) timed.push([time, model.step()]);
      const replay = await openReplay(zipped(write.recordingOf(timed), { protocol }));
      expect(replay.durationMs).toBe(timed.at(-1)[0]);
      const { world } = replay;
      for (let seeks = 0; seeks < 8; seeks++) {
        // Near and far, forwards and back.
        const time = Math.max(0, below(2) ? replay.timeMs + below(800) - 300 : below(replay.durationMs));
        await replay.seek(time);
        const straight = new MinecraftWorld({ protocol });
        straight.apply(write.batchOf(...timed.filter(([at]) => at <= time).map(([, packet]) => packet)));
        expect(world.chunks().sort()).toEqual(straight.chunks().sort());
        const xyz = new Int32Array(3 * 15_000);
        const places = [[0, 0], ...straight.chunks()];
        for (let at = 0; at < xyz.length; at += 3) {
          const [x, z] = places[below(places.length)];
          xyz.set([16 * x + below(16), (below(2) ? -32 : 232) + below(48), 16 * z + below(16)], at);
        }
        expect(firstDifference(world.getBlocks(xyz), straight.getBlocks(xyz))).toBe(-1);
        for (const layer of [1, 2]) {
          expect(firstDifference(colorsAt(world.scene, layer, xyz), colorsAt(straight.scene, layer, xyz))).toBe(-1);
        }
      }
    });
    await fc.assert(property, { numRuns: 1 });
  },
);

test.each([767, 774, 777])(
  "entities and players are a tracking reader's at every time, in protocol %i",
  async (protocol) => {
    // A respawn makes a reader forget the player's place until the teleport that follows. A replay keeps showing it.
    const events = movementEvents('clientbound').map((all) => all.filter(({ name }) => name !== 'respawn'));
    const property = fc.asyncProperty(events, async (all) => {
      const packets = [
        write.loginPacket(protocol, 0, 'a:b', 5),
        ...all.flatMap((each) => packetsOf(protocol, each)).map(({ bytes }) => bytes),
      ];
      const recording = write.recordingOf(packets.map((packet, at) => [at + 1, packet]));
      const replay = await openReplay(recording, { protocol });
      const reader = new PacketReader({ protocol, track: true, state: 'login' });
      for (const packet of [[2, ...new Array(16).fill(0xab), ...write.string('Alex'), 0], [3]])
        reader.pushPacket(Uint8Array.from(packet));
      const expected = packets.map((packet) => {
        reader.pushPacket(Uint8Array.from(packet));
        const entities = statesOf(reader.entities());
        return [
          entities,
          byId(reader.players().filter(({ entityId }) => entities.some((each) => each.entityId === entityId))),
        ];
      });
      for (let at = packets.length - 1; at >= 0; at--) {
        await replay.seek(at + 1);
        expect([statesOf(replay.entities()), byId(replay.players())]).toEqual(expected[at]);
      }
    });
    await fc.assert(property, { numRuns: 30, endOnFailure: true });
  },
);

test('a seek late in a long recording reads no more than an early one', async () => {
  // Chunks and entities come and go, one chunk and one entity stay, and all of them keep changing.
  const chunk = (x) => write.chunkPacket(770, { x, sections: [write.uniform(1)], heightmaps: [0] });
  const changes = Array.from({ length: 32 }, (_, at) => [at & 15, at >> 4, 0, at]);
  const timed = [[0, chunk(-1)]];
  for (let step = 0; step < 2048; step++) {
    timed.push([step, chunk(step)], [step, write.unloadPacket(770, step - 8 - 2 * Number(step === 7), 0)]);
    timed.push([step, write.sectionPacket(770, [-1, 0, 0], changes)]);
    timed.push(...movement(step, 'spawn', { id: 10 + step }), ...movement(step, 'remove', { ids: [2 + step] }));
    timed.push(...movement(step, 'teleport', { id: 1, position: [step, 0, 0] }));
  }
  const replay = await openReplay(write.recordingOf(timed), { protocol: 770, minY: 0, height: 16 });
  const spies = [
    vi.spyOn(Series.prototype, 'valueAt'),
    vi.spyOn(Series.prototype, 'timeOf'),
    vi.spyOn(Array.prototype, 'filter'),
  ];
  onTestFinished(() => vi.restoreAllMocks());
  async function workOf(time) {
    await replay.seek(1000);
    for (const spy of spies) spy.mockClear();
    await replay.seek(time);
    replay.entities();
    const filtered = spies[2].mock.contexts.reduce((sum, list) => sum + list.length, 0);
    return spies[0].mock.calls.length + spies[1].mock.calls.length + filtered;
  }
  const [early, late] = [await workOf(222), await workOf(2014)];
  expect([replay.world.chunks().length, replay.entities().count]).toEqual([9, 9]);
  expect(early).toBeGreaterThan(1000);
  expect(late).toBeLessThan(1.05 * early);
});

describe('a match', () => {
  test('has its times, and its players by name while they are there', async () => {
    const replay = await openReplay(new Blob([matchFile()]));
    expect(replay).toMatchObject({ durationMs: 10_000, startMs: 200, timeMs: 0, damage: undefined });
    const namesAt = (time) => replay.seek(time).then(() => replay.players().map(({ name }) => name));
    expect([await namesAt(8000), await namesAt(7999), await namesAt(-5)]).toEqual([['Alex'], ['Alex', 'Steve'], []]);
    await replay.seek(1e9);
    expect(replay.timeMs).toBe(10_000);
    await expect(replay.seek(Number.NaN)).rejects.toThrow(RangeError);
  });

  test('entities glide between packets, rest before the first, and leave trails', async () => {
    const replay = await openReplay(matchFile());
    const xAt = (time) => replay.seek(time).then(() => rowOf(replay, 2).shown[0]);
    const step = 819 / 4096;
    expect([await xAt(1900), await xAt(2000), await xAt(7000), await xAt(2125)]).toEqual(
      [0, 0.5, 40, 1.25].map((steps) => 4.5 + steps * step),
    );
    expect([...replay.trail(2, 125)]).toEqual([0.5, 1, 1.25].flatMap((steps) => [4.5 + steps * step, 64, 12.5]));
    expect([replay.trail(99, 1000).length, rowOf(replay, 3).size]).toEqual([0, [0.9, 0.9].map(Math.fround)]);
  });

  test('a teleport is no glide and ends a trail, and an arrow flies between its rare packets', async () => {
    const timed = [
      ...movement(0, 'spawn', { id: 2, flags: TYPES.pig, position: [0, 0, 0] }),
      ...movement(0, 'spawn', { id: 3, flags: TYPES.arrow, position: [0, 0, 0] }),
      ...[2, 3].flatMap((id) => movement(1000, 'sync', { id, points: [[50, 0, 0]] })),
      ...movement(1100, 'sync', { id: 2, points: [[51, 0, 0]] }),
    ];
    const replay = await openReplay(write.recordingOf(timed), { protocol: 770 });
    await replay.seek(900);
    expect([rowOf(replay, 2).shown[0], rowOf(replay, 3).shown[0]]).toEqual([0, 45]);
    await replay.seek(1050);
    expect([...replay.trail(2, 5000)]).toEqual([50, 0, 0, 50.5, 0, 0]);
  });

  test('an entity whose place is not known has no trail', async () => {
    const timed = [
      ...movement(0, 'spawn', { id: 2, flags: TYPES.pig, position: [0, 0, 0] }),
      ...movement(100, 'move', { id: 3 }),
    ];
    const replay = await openReplay(write.recordingOf(timed), { protocol: 770 });
    await replay.seek(100);
    expect([[...replay.entities().entityId].includes(3), replay.trail(3, 5000).length]).toEqual([true, 0]);
  });

  test('with boxes, entities are on layer 4 of the scene, at their size, until they leave', async () => {
    const replay = await openReplay(matchFile(), { boxes: true });
    const { scene } = replay.world;
    const hitAt = (x, z) => scene.raycast(Float64Array.of(x, 100, z, Infinity, 0, -1, 0, 0), undefined, { layers: 4 });
    await replay.seek(1000);
    expect([hitAt(4.79, 12.21).grid[0], hitAt(4.81, 12.5).grid[0]]).toEqual([rowOf(replay, 2).instance, -1]);
    expect(hitAt(4.5, 12.5).t[0]).toBeCloseTo(100 - 65.8);
    await replay.seek(9000);
    expect(scene.instances).toHaveLength(2);
  });

  test('the camera looks at a player past the blocks, or at the ground if there is nobody', async () => {
    const wall = Array.from({ length: 4096 }, (_, at) => [at & 15, at >> 8, (at >> 4) & 15, 1]);
    const walls = [
      [1, 1],
      [0, 1],
      [1, 0],
    ].map(([x, z]) => write.sectionPacket(770, [x, 4, z], wall));
    const records = walls.map((packet) => write.join(write.int(10_000, 4), write.int(packet.length, 4), packet));
    const replay = await openReplay(Buffer.concat([matchRecording(), ...records]), { protocol: 770, boxes: true });
    expect(replay.camera()).toBeUndefined();
    await replay.seek(10_000);
    for (const [options, id] of [
      [{}, 1],
      [{ azimuth: 35, elevation: 10 }, 1],
    ]) {
      const ray = pixelRay(replay.camera(options), { width: 2, height: 2 }, 1, 1);
      expect(replay.world.scene.raycast(ray).grid[0]).toBe(rowOf(replay, id).instance);
    }
    expect([replay.camera({ entityId: 3 }).target, replay.camera({ entityId: 2 })]).toEqual([
      [12.5, 65.5, 3.5],
      undefined,
    ]);
    const empty = await openReplay(write.recordingOf([[0, meadowChunk(2, 0)]]), { protocol: 770 });
    expect(empty.camera().target).toEqual([40, 65.5, 8]);
  });

  test('a later seek takes over from one that has paused, and both end at its time', async () => {
    const replay = await openReplay(matchFile());
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
    onTestFinished(() => vi.restoreAllMocks());
    const first = replay.seek(9000);
    expect(replay.world.chunks()).toHaveLength(1);
    replay.seek(1000);
    await first;
    expect([replay.timeMs, replay.world.chunks().length, ...replay.world.getBlocks(Int32Array.of(9, 63, 9))]).toEqual([
      1000,
      9,
      BLOCKS.grass,
    ]);
  });
});

describe('a damaged recording', () => {
  test('that is cut plays as far as it goes, bare or zipped', async () => {
    const bare = await openReplay(matchRecording().subarray(0, -200), { protocol: '1.21.5' });
    expect([bare.damage.code, bare.durationMs]).toEqual(['truncated', 6000]);
    const zip = await openReplay(matchFile().subarray(0, -300), { protocol: 770 });
    expect(zip.damage.code).toBe('invalid-zip');
    for (const replay of [bare, zip]) {
      await replay.seek(1000);
      expect(replay.world.chunks()).toHaveLength(9);
    }
  });

  test('with nothing in it is refused', async () => {
    await expect(openReplay(matchRecording().subarray(0, 12), { protocol: 770 })).rejects.toMatchObject({
      code: 'truncated',
    });
    await expect(openReplay(write.recordingOf([]), { protocol: 770 })).rejects.toMatchObject({
      code: 'invalid-replay',
    });
    await expect(openReplay(matchRecording())).rejects.toMatchObject({ code: 'protocol-missing' });
  });

  test('with a bad chunk is refused, or with onError plays without it', async () => {
    const bad = write.chunkPacket(770, { x: 4, sections: [write.uniform(1)] });
    const recording = write.recordingOf([
      [5, bad],
      [9, meadowChunk(0, 0)],
    ]);
    await expect(openReplay(recording, { protocol: 770 })).rejects.toThrow(/^Chunk \(4, 0\), section 1: /);
    const errors = [];
    const replay = await openReplay(recording, { protocol: 770, onError: ({ code }) => errors.push(code) });
    await replay.seek(9);
    expect([errors, replay.world.chunks()]).toEqual([['invalid-height'], [[0, 0]]]);
  });

  test('whose clock steps back keeps its order', async () => {
    const timed = [
      [500, meadowChunk(0, 0)],
      [100, write.blockPacket(770, [0, 0, 0], 9)],
    ];
    const replay = await openReplay(write.recordingOf(timed), { protocol: 770 });
    await replay.seek(replay.durationMs);
    expect([replay.durationMs, ...replay.world.getBlocks(new Int32Array(3))]).toEqual([500, 9]);
  });
});

test('opening reports progress, can be stopped, and keeps to maxBytes', async () => {
  const [reports, stop] = [[], new AbortController()];
  await openReplay(matchFile(), { onProgress: ({ bytesRead, totalBytes }) => reports.push(bytesRead / totalBytes) });
  expect([reports[0], reports.at(-1)]).toEqual([0, 1]);
  await expect(openReplay(matchFile(), { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
  await expect(openReplay(matchFile(), { maxBytes: 10_000 })).rejects.toMatchObject({ code: 'too-large' });
  await expect(openReplay(matchFile(), { boxes: 1 })).rejects.toThrow(TypeError);
});

test.skipIf(!hasCorpus)('the real recording ends as when it is read straight through', async () => {
  const file = readCorpus('replays', 'proxy.mcpr');
  const straight = new MinecraftWorld({ protocol: 770 });
  const batches = readReplay(file, { select: straight.select, track: true });
  for await (const batch of batches) straight.apply(batch);
  const replay = await openReplay(file);
  await replay.seek(replay.durationMs);
  expect([straight.chunks().length, statesOf(replay.entities()), replay.players()]).toEqual([
    9,
    statesOf(batches.entities()),
    batches.players(),
  ]);
  expect(replay.world.scene.save()).toEqual(straight.scene.save());
});

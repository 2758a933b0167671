import { MinecraftWorld, readBlocks } from 'kinevox/minecraft';
import { readReplay } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { bodiesOf } from '../../bindings/minecraft/tables/entity-types.js';
import { looksOf } from '../../bindings/minecraft/tables/looks.js';
import { randomBelow } from '../minecraft/arbitraries.js';
import { firstDifference } from '../minecraft/model.js';
import { batchOf } from '../minecraft/writer.js';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { requirePeer } from './peer.js';

const RELEASES = ['1.21.1', '1.21.3', '1.21.4', '1.21.5', '1.21.6', '1.21.8', '1.21.9', '1.21.11', '26.1'];
const protocol = requirePeer('minecraft-protocol');
const dataOf = requirePeer('minecraft-data');
const columnOf = (release) => new (requirePeer('prismarine-chunk')(release))({ minY: -64, worldHeight: 384 });
const placeOf = (cell) => ({ x: cell & 15, y: (cell >> 8) - 64, z: (cell >> 4) & 15 });
const statesOf = (column) =>
  Uint16Array.from({ length: 256 * 384 }, (_, cell) => column.getBlockStateId(placeOf(cell)));

function blocksIn(world, chunkX, chunkZ) {
  const xyz = new Int32Array(3 * 256 * 384);
  for (let cell = 0; cell < 256 * 384; cell++) {
    const { x, y, z } = placeOf(cell);
    xyz.set([16 * chunkX + x, y, 16 * chunkZ + z], 3 * cell);
  }
  return world.getBlocks(xyz);
}

test.skipIf(!hasCorpus)("every block of the real chunks is prismarine-chunk's", async () => {
  const parser = protocol.createDeserializer({ state: 'play', version: '1.21.5' });
  const packets = [];
  for await (const { selected } of readReplay(readCorpus('replays', 'proxy.mcpr'), { select: { play: [0x27] } })) {
    packets.push(...selected.packets);
  }
  const world = new MinecraftWorld({ protocol: 770 });
  world.apply(batchOf(...packets));
  expect(packets).toHaveLength(9);
  for (const packet of packets) {
    const { x, z, chunkData } = parser.parsePacketBuffer(Buffer.from(packet)).data.params;
    const column = columnOf('1.21.5');
    column.load(chunkData);
    const [blocks, expected] = [readBlocks(packet, { protocol: 770 }), statesOf(column)];
    expect([
      blocks.x,
      blocks.z,
      firstDifference(blocks.states, expected),
      firstDifference(blocksIn(world, x, z), expected),
    ]).toEqual([x, z, -1, -1]);
  }
});

test.each(RELEASES)('a world follows what minecraft-protocol and prismarine-chunk write for %s', (release) => {
  const [column, below] = [columnOf(release), randomBelow(7)];
  for (const [level, kinds] of [3, 20, 40, 100, 200, 2000].entries()) {
    for (let cell = 4096 * level; cell < 4096 * level + 3000; cell++)
      column.setBlockStateId(placeOf(cell), 1 + 13 * below(kinds));
  }
  const serializer = protocol.createSerializer({ state: 'play', version: release, isServer: true });
  const world = new MinecraftWorld({ protocol: release });
  const send = (name, params) => world.apply(batchOf(serializer.createPacketBuffer({ name, params })));
  const lists = 'blockEntities skyLightMask blockLightMask emptySkyLightMask emptyBlockLightMask skyLight blockLight';
  const heightmaps =
    world.protocol < 770 ? { type: 'compound', value: { A: { type: 'longArray', value: [[1, 2]] } } } : [];
  const chunk = {
    x: -3,
    z: 70,
    heightmaps,
    chunkData: column.dump(),
    ...Object.fromEntries(lists.split(' ').map((name) => [name, []])),
  };
  send('map_chunk', chunk);
  send('block_change', { location: { x: -47, y: -62, z: 1123 }, type: 77 });
  send('multi_block_change', { chunkCoordinates: { x: -3, y: -1, z: 70 }, records: [(9 << 12) | 0x456] });
  column.setBlockStateId({ x: 1, y: -62, z: 3 }, 77);
  column.setBlockStateId({ x: 4, y: -10, z: 5 }, 9);
  expect(firstDifference(blocksIn(world, -3, 70), statesOf(column))).toBe(-1);
  send('unload_chunk', { chunkX: -3, chunkZ: 70 });
  expect(world.chunks()).toEqual([]);
});

test.each(RELEASES)("the tables of %s agree with minecraft-data's numbering", (release) => {
  const { version, blocksArray, blocksByName, entitiesArray } = dataOf(release);
  const [solid, soft] = looksOf(version.version, new Map());
  const layerOf = (state) => (solid.colors[state] >= 0 ? 1 : soft.colors[state] >= 0 ? 2 : 0);
  const layers = {
    air: 0,
    cave_air: 0,
    poppy: 0,
    water: 2,
    lava: 2,
    kelp: 2,
    stone: 1,
    barrier: 1,
    glass: 1,
    crafter: 1,
  };
  for (const [name, layer] of Object.entries(layers)) {
    expect([name, layerOf(blocksByName[name].minStateId), layerOf(blocksByName[name].maxStateId)]).toEqual([
      name,
      layer,
      layer,
    ]);
  }
  // What hides its neighbours is a whole cube, and what has no box at all stops nobody.
  const strays = blocksArray.filter(({ defaultState, transparent, filterLight, boundingBox }) =>
    boundingBox === 'empty'
      ? layerOf(defaultState) === 1
      : !transparent && filterLight === 15 && layerOf(defaultState) !== 1,
  );
  expect(strays.map(({ name }) => name)).toEqual([]);
  const last = blocksArray.at(-1).maxStateId;
  expect([last, last + 1].map((state) => (solid.colors[state] & 0xffffff) === 0x8a8a8a)).toEqual([false, true]);
  const bodies = bodiesOf(version.version);
  expect(entitiesArray.filter(({ id, height }) => bodies[id].height !== height && bodies[id].height !== 0)).toEqual([]);
});

import fc from 'fast-check';
import { MinecraftWorld } from 'kinevox/minecraft';
import { VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { looksOf } from '../../bindings/minecraft/tables/looks.js';
import { thrownBy } from '../support/errors.js';
import { randomness } from './arbitraries.js';
import { BLOCKS, colorsAt, firstDifference, Model } from './model.js';
import * as write from './writer.js';

const { batchOf, uniform, sectionOf } = write;
const blockAt = (world, ...xyz) => world.getBlocks(Int32Array.from(xyz))[0];
const filled = (protocol, x, z, state, sections = 24) =>
  write.chunkPacket(protocol, { x, z, sections: new Array(sections).fill(uniform(state)) });
const rgbOf = (color) => (color < 0 ? -1 : color & 0xffffff);
const down = (x, z) => Float64Array.of(x + 0.5, 400, z + 0.5, Infinity, 0, -1, 0, 0);

/** One section at y = 0, whose first blocks along x have these states. */
function rowOf(states, options = {}) {
  const world = new MinecraftWorld({ protocol: 770, minY: 0, height: 16, ...options });
  const sections = [sectionOf(Array.from({ length: 4096 }, (_, at) => states[at] ?? 0))];
  world.apply(batchOf(write.chunkPacket(world.protocol, { sections })));
  return world;
}

test.each(write.PROTOCOLS)('blocks and voxels follow random packets, in protocol %i', (protocol) => {
  const property = fc.property(randomness, ({ below }) => {
    const [model, world] = [new Model(protocol, below), new MinecraftWorld({ protocol })];
    const looks = looksOf(protocol, new Map());
    world.apply(batchOf(...model.opening()));
    for (let round = 0; round < 8; round++) {
      world.apply(batchOf(...Array.from({ length: 1 + below(12) }, () => model.step())));
      const { xyz, states } = model.probe();
      expect(firstDifference(world.getBlocks(xyz), states)).toBe(-1);
      expect(world.chunks().map(String).sort()).toEqual([...model.chunks.keys()].sort());
      // The scene is made late, from chunks that are there, and then follows.
      for (const layer of round < 2 ? [] : [1, 2]) {
        const colors = states.map((state) => rgbOf(looks[layer - 1].colors[state] ?? -1));
        expect(firstDifference(colorsAt(world.scene, layer, xyz), colors)).toBe(-1);
      }
    }
    world.apply(batchOf(write.configurePacket(protocol)));
    expect([world.chunks(), world.scene.grids]).toEqual([[], []]);
  });
  fc.assert(property, { numRuns: protocol === 770 ? 6 : 1 });
});

describe('the scene', () => {
  test("is in the game's coordinates, with what stops a body on layer 1 and the rest on layer 2", () => {
    const world = new MinecraftWorld({ protocol: 770 });
    const { scene } = world;
    const [x, z] = [-29_999_983, 29_999_983];
    const sections = Array.from({ length: 24 }, (_, level) =>
      uniform([BLOCKS.stone, BLOCKS.water][Math.max(level - 6, 0)] ?? 0),
    );
    world.apply(batchOf(write.chunkPacket(770, { x: x >> 4, z: z >> 4, sections })));
    const cellOn = (layers) => [...scene.raycast(down(x, z), undefined, { layers }).cell];
    expect([cellOn(1), cellOn(2), scene.up]).toEqual([
      [x, 47, z],
      [x, 63, z],
      [0, 1, 0],
    ]);
    expect(world.getBlocks(scene.raycast(down(x, z)).cell)).toEqual(Int32Array.of(BLOCKS.water));
    const fall = Float64Array.of(x + 0.2, 70, z + 0.2, x + 0.8, 71.8, z + 0.8, 0, -100, 0);
    expect(scene.sweepBoxes(fall, undefined, { layers: 1 }).t[0]).toBeCloseTo(22, 4);
    world.apply(batchOf(write.blockPacket(770, [x, 47, z], 0)));
    expect(cellOn(1)).toEqual([x, 46, z]);
  });

  test('has see-through water and glass, glowing lava, no flowers, and grey for a state that the table lacks', () => {
    const { scene } = rowOf([BLOCKS.stone, BLOCKS.glass, BLOCKS.water, BLOCKS.lava, BLOCKS.poppy, 60_000]);
    const looks = [0, 1, 2, 3, 4, 5].map((x) => {
      const { grid, color } = scene.raycast(down(x, 0));
      const found = scene.getGrid(grid[0]);
      const { opacity = 1, emission = 0 } = found?.materials.get(color[0]) ?? {};
      return [found?.layers, opacity < 1, emission > 0];
    });
    expect(looks).toEqual([
      [1, false, false],
      [1, true, false],
      [2, true, false],
      [2, false, true],
      [undefined, false, false],
      [1, false, false],
    ]);
    expect(scene.raycast(down(5, 0)).color[0]).toBe(0x8a8a8a);
  });

  test('has a slight grain in pictures, in which alternate layers differ most', () => {
    const shadesAt = (y) => {
      const { scene } = rowOf(Array.from({ length: 256 * (y + 1) }, () => BLOCKS.sand));
      const camera = { position: [8, y + 20, 8], target: [8, 0, 8], up: [0, 0, 1] };
      const { pixels } = scene.render({ camera, width: 24, height: 24, ambientOcclusion: false });
      return [...new Set(pixels.filter((_, at) => at % 4 === 0))].sort((a, b) => a - b);
    };
    const [even, odd] = [shadesAt(0), shadesAt(15)];
    expect([even.length, odd.length]).toEqual([2, 2]);
    expect(even[0] - odd[1]).toBeGreaterThan(even[1] - even[0]);
  });

  test.each([
    ['an object', (colors) => colors],
    ['a Map', (colors) => new Map(Object.entries(colors).map(([state, color]) => [Number(state), color]))],
    ['a typed array', (colors) => Object.assign(new Int32Array(60_001).fill(-1), colors)],
  ])('takes colours as %s, and blocks keep their layers and materials', (_, convert) => {
    const colors = convert({ [BLOCKS.water]: 0x00ff00, [BLOCKS.poppy]: 0xff0000, 60000: 0 });
    const { scene } = rowOf([BLOCKS.stone, BLOCKS.water, BLOCKS.poppy, 60_000], { colors });
    const xyz = Int32Array.of(0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0);
    expect([...colorsAt(scene, 1, xyz), ...colorsAt(scene, 2, xyz)]).toEqual([
      0x7d7d7d, -1, -1, 0, -1, 0x00ff00, 0xff0000, -1,
    ]);
    expect(scene.grids[1].materials.get(0x00ff00).opacity).toBeLessThan(1);
  });

  test.each([63, 64, 256, 257, 4096])('keeps %i different colours in one section, and saves them', (count) => {
    const states = Array.from({ length: 4096 }, (_, at) => 40_000 + ((at * 7) % count));
    const colors = new Map(states.map((state) => [state, state * 251]));
    const { scene } = rowOf(states, { colors });
    const xyz = Int32Array.from(states.flatMap((_, at) => [at & 15, at >> 8, (at >> 4) & 15]));
    for (const each of [scene, VoxelScene.load(scene.save())]) {
      expect(
        firstDifference(
          colorsAt(each, 1, xyz),
          states.map((state) => state * 251),
        ),
      ).toBe(-1);
    }
  });

  test('keeps one pair of grids while a player travels, and drops it after a teleport', () => {
    const world = new MinecraftWorld({ protocol: 770 });
    const { scene } = world;
    for (let x = 0; x < 300; x++) world.apply(batchOf(filled(770, x, -x, 1), write.unloadPacket(770, x - 66, 66 - x)));
    expect(scene.grids.map(({ id }) => id)).toEqual([0, 1]);
    const unloads = world.chunks().map(([x, z]) => write.unloadPacket(770, x, z));
    world.apply(batchOf(filled(770, 100_000, 0, 1), ...unloads));
    expect(scene.grids.map(({ id }) => id)).toEqual([2, 3]);
    expect([scene.raycast(down(1_600_000, 0)).cell[1], scene.raycast(down(16 * 299, -16 * 299)).grid[0]]).toEqual([
      319, -1,
    ]);
  });
});

describe('heights', () => {
  const GAME = ['overworld', 'overworld_caves', 'the_end', 'the_nether'].map((name) => [`minecraft:${name}`]);

  /** The world takes a chunk of that height, and has its blocks from `minY` on. */
  function expectHeights(world, minY, height) {
    world.apply(batchOf(filled(774, 0, 0, 1, height / 16)));
    const states = [minY - 1, minY, minY + height - 1, minY + height].map((y) => blockAt(world, 0, y, 0));
    expect(states).toEqual([0, 1, 1, 0]);
    expect(world.scene.findBounds()).toEqual({ min: [0, minY, 0], max: [16, minY + height, 16] });
  }

  test("come from the registry, or are the game's own where it leaves them out", () => {
    const world = new MinecraftWorld({ protocol: 774 });
    const [other, more] = [
      write.registryPacket([['a:b', [255]]], 'minecraft:chat_type'),
      write.registryPacket([['a:tall', -2032, 4064]]),
    ];
    world.apply(batchOf(write.registryPacket(GAME), other, more, write.loginPacket(774, 3, 'lobby:main')));
    expectHeights(world, 0, 256);
    world.apply(batchOf(write.respawnPacket(774, 4, 'minecraft:overworld')));
    expectHeights(world, -2032, 4064);
    world.apply(batchOf(write.respawnPacket(774, 0, 'a:plain')));
    expectHeights(world, -64, 384);
  });

  test('are replaced by the next configuration, if that sends any', () => {
    const world = new MinecraftWorld({ protocol: 774 });
    const login = write.loginPacket(774, 0, 'a:b');
    world.apply(batchOf(write.registryPacket([['a:b', 16, 32]]), login, write.configurePacket(774), login));
    expectHeights(world, 16, 32);
    world.apply(batchOf(write.configurePacket(774), write.registryPacket([['minecraft:overworld', -16, 16]]), login));
    expectHeights(world, -16, 16);
  });

  test("without a registry, follow the dimension's name, and then the options", () => {
    const world = new MinecraftWorld({ protocol: 774, minY: 32, height: 64 });
    expectHeights(world, 32, 64);
    world.apply(batchOf(write.respawnPacket(774, 3, 'the_nether')));
    expectHeights(world, 0, 256);
  });
});

describe('bad input', () => {
  const deep = [...new Array(600).fill([10, 0, 0]).flat().slice(2)];
  const strayIndex = { width: 4, palette: [1], values: new Array(4096).fill(1) };

  test.each([
    ['invalid-palette', write.chunkPacket(770, { sections: [strayIndex] }), /^Chunk \(0, 0\), section 0/],
    [
      'invalid-state',
      write.blockPacket(770, [17, 2, -3], 70_000),
      /^Chunk \(1, -1\), the change of block \(17, 2, -3\)/,
    ],
    [
      'packet-too-short',
      write
        .sectionPacket(
          770,
          [0, 0, 0],
          [
            [1, 1, 1, 5],
            [2, 2, 2, 5],
          ],
        )
        .subarray(0, -1),
      /^Chunk \(0, 0\), the changes at y = 0/,
    ],
    ['trailing-bytes', write.join(write.unloadPacket(770, 0, 0), [0]), /^Unload Chunk/],
    ['packet-too-short', write.respawnPacket(770, 0, 'a:b').subarray(0, 4), /^Respawn/],
    [
      'invalid-height',
      write.registryPacket([['a:b', 16, 2032]]),
      /"a:b", height must be an integer from 16 to 2016, got 2032/,
    ],
    ['invalid-height', write.registryPacket([['a:b', -2048, 16]]), /minY must be/],
    ['invalid-height', write.registryPacket([['a:b', 8, 16]]), /multiple of 16/],
    ['invalid-height', write.registryPacket([['a:b', [10, 0]]]), /got NaN/],
    ['invalid-nbt', write.registryPacket([['a:b', [10, 10, 0, ...deep]]]), /^Registry Data: its NBT is nested/],
  ])('%s leaves the world as it was, and with onError only that packet is left out', (code, bad, message) => {
    const world = rowOf([BLOCKS.stone]);
    const before = world.scene.save();
    const [respawn, chunk] = [write.respawnPacket(770, 0, 'the_end'), filled(770, 0, 0, BLOCKS.sand, 16)];
    const error = thrownBy(() => world.apply(batchOf(respawn, chunk, bad)));
    expect(error).toMatchObject({ name: 'KinevoxError', code, index: 2, message: expect.stringMatching(message) });
    expect([world.chunks(), blockAt(world, 0, 0, 0), world.scene.save()]).toEqual([[[0, 0]], BLOCKS.stone, before]);

    // The height is still the first one.
    const errors = [];
    world.apply(batchOf(filled(770, 5, 5, 1, 1), bad, write.blockPacket(770, [0, 0, 0], 2)), (each) =>
      errors.push(each.code),
    );
    expect([errors, blockAt(world, 80, 0, 80), blockAt(world, 0, 0, 0), blockAt(world, 1, 1, 1)]).toEqual([
      [code],
      1,
      2,
      0,
    ]);
  });

  test('a world past its limits is refused whole', () => {
    const world = new MinecraftWorld({ protocol: 770, height: 16 });
    const chunk = write.chunkPacket(770, { sections: [uniform(1)], heightmaps: [0] });
    const row = (count, step) =>
      Array.from({ length: count }, (_, at) => {
        const packet = Buffer.from(chunk);
        packet.writeInt32BE(at * step, 1);
        return packet;
      });
    const many = row(65_537, 1);
    const selected = {
      count: many.length,
      id: many.map(() => chunk[0]),
      state: many.map(() => 'play'),
      packet: (at) => many[at],
    };
    expect(thrownBy(() => world.apply({ selected }))).toMatchObject({
      code: 'too-large',
      message: expect.stringMatching(/65537 chunks/),
    });
    expect(world.scene.grids).toEqual([]);
    expect(() => world.apply(batchOf(...row(1025, 16)))).toThrow(
      /Chunk \(16384, 0\): a scene's chunks may lie in 1024 squares/,
    );
    expect([world.chunks(), world.scene.grids]).toEqual([[], []]);
  });

  test('wrong arguments are refused', () => {
    const world = rowOf([1]);
    expect(() => world.apply({ count: 0 })).toThrow(/batch must be a batch from a reader/);
    expect(() => world.getBlocks([0, 0, 0])).toThrow(TypeError);
    expect(() => world.getBlocks(new Int32Array(4))).toThrow(/multiple of 3/);
    expect(thrownBy(() => world.getBlocks(new Int32Array(6), new Int32Array(1))).code).toBe('out-too-small');
    expect(() => new MinecraftWorld({ protocol: 770, colors: { stone: 1 } })).toThrow(/a state in colors must be/);
    expect(() => new MinecraftWorld({ protocol: 770, colors: [2 ** 24] })).toThrow(/colors\[0\] must be/);
    expect(() => new MinecraftWorld({ protocol: 770, minY: 2016 })).toThrow(/height must be/);
  });
});

test('getBlocks fills the first part of out, and no place is taken for another', () => {
  const out = new Int32Array(4).fill(9);
  const states = rowOf([1]).getBlocks(Int32Array.of(0, 0, 0, 16, 0, -(2 ** 26), 0, 2 ** 24, 0), out);
  expect([[...states], out[3], states.buffer === out.buffer]).toEqual([[1, -1, 0], 9, true]);
});

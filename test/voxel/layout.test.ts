import { GRID_STATIC_META_BYTES, poolSize, readGridStaticMeta, VoxelScene, writeGridStaticMeta } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { guarded } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';

const [I32_MIN, I32_MAX] = [-(2 ** 31), 2 ** 31 - 1];
const nonZero = (words) => Object.fromEntries([...words.entries()].filter(([, word]) => word !== 0));

describe('GridStaticMeta', () => {
  // Each value is its own byte offset plus 1000, and negated in the box.
  const meta = {
    occupancyOffset: 1000,
    colorOffsetsOffset: 1004,
    colorsOffset: 1008,
    chunkColorsBaseOffset: 1012,
    chunkOccupancyOffset: 1016,
    slotChunkIdxOffset: 1020,
    vsid: 1024,
    totalSlots: 1028,
    poolDims: [1032, 1036, 1040],
    occWordsPerSlot: 1048,
    offsetsWordsPerSlot: 1052,
    mipCount: 1056,
    mipOccRel: [1064, 1068, 1072, 1076, 1080, 1084],
    mipCoffRel: [1088, 1092, 1096, 1100, 1104, 1108],
    aabbMin: [-1112, -1116, -1120],
    aabbMax: [-1128, -1132, -1136],
    chunkOccMipOff: [1144, 1148, 1152, 1156],
    chunkOccLevels: 1160,
  };
  const PADS = [44, 60, 124, 140, 164, 168, 172];

  test('has each field at its documented byte, and zeros in the padding', () => {
    const { array, expectIntact } = guarded(Uint32Array, 50);
    const words = writeGridStaticMeta(meta, array);
    expect([words.byteLength, GRID_STATIC_META_BYTES]).toEqual([176, 176]);
    const expected = Array.from(words, (_, word) => (PADS.includes(4 * word) ? 0 : 1000 + 4 * word));
    expect(Array.from(words, (word) => Math.abs(word | 0))).toEqual(expected);
    expectIntact(44);
  });

  test('is read back from words, and from bytes at any address', () => {
    const large = { ...meta, occupancyOffset: 2 ** 32 - 1 };
    const bytes = new Uint8Array(1 + 2 * 176).subarray(1);
    bytes.set(new Uint8Array(writeGridStaticMeta(large).buffer), 176);
    expect(readGridStaticMeta(bytes, 1)).toEqual(large);
    expect(readGridStaticMeta(writeGridStaticMeta(meta))).toEqual(meta);
  });

  test('refuses what does not fit', () => {
    expect(() => readGridStaticMeta(new Uint32Array(87), 1)).toThrow('at least 352 for entry 1, got 348');
    expect(() => readGridStaticMeta([])).toThrow(TypeError);
    expect(() => writeGridStaticMeta({ ...meta, vsid: undefined })).toThrow('meta.vsid must be an integer');
    expect(() => writeGridStaticMeta({ ...meta, aabbMax: [0, 2 ** 31, 0] })).toThrow('meta.aabbMax[1]');
    expect(() => writeGridStaticMeta({ ...meta, mipOccRel: [0] })).toThrow('meta.mipOccRel.length must be 6');
    expect(thrownBy(() => writeGridStaticMeta(meta, new Uint32Array(43))).code).toBe('out-too-small');
  });
});

test('a scene without grids has one zeroed entry in each buffer, also after it had grids', () => {
  const scene = new VoxelScene();
  const expectBlank = () => {
    expect(Object.values(scene.buffers).map((words) => words.length)).toEqual([1, 1, 1, 1, 1, 4, 44]);
    expect(Object.values(scene.buffers).map(nonZero)).toEqual(Array(7).fill({}));
  };
  expectBlank();
  const grid = scene.addGrid({ vsid: 4, poolDims: [2, 1, 1] });
  grid.fillBox([0, 0, 0], [7, 3, 3], 1);
  scene.removeGrid(grid);
  expectBlank();
});

test('grids of different vsid follow each other', () => {
  const scene = new VoxelScene();
  scene.addGrid({ vsid: 4, poolDims: [8, 8, 4] });
  scene.addGrid({ poolDims: [2, 1, 1] });
  scene.addGrid({ vsid: 32, poolDims: [1, 1, 1] });
  const metas = [0, 1, 2].map((index) => readGridStaticMeta(scene.buffers.staticMeta, index));
  expect(metas[0]).toMatchObject({
    mipCount: 3,
    mipOccRel: [0, 256, 288, 0, 0, 0],
    occWordsPerSlot: 292,
    mipCoffRel: [0, 17, 22, 0, 0, 0],
    offsetsWordsPerSlot: 24,
    chunkOccLevels: 3,
    chunkOccMipOff: [8, 9, 10, 0],
  });
  expect(metas[1]).toEqual({
    occupancyOffset: 256 * 292,
    colorOffsetsOffset: 256 * 24,
    colorsOffset: 0,
    chunkColorsBaseOffset: 256,
    chunkOccupancyOffset: 11,
    slotChunkIdxOffset: 1024,
    vsid: 128,
    totalSlots: 2,
    poolDims: [2, 1, 1],
    occWordsPerSlot: 299680,
    offsetsWordsPerSlot: 21846,
    mipCount: 6,
    mipOccRel: [0, 262144, 294912, 299008, 299520, 299648],
    mipCoffRel: [0, 16385, 20482, 21507, 21764, 21829],
    aabbMin: [I32_MAX, I32_MAX, I32_MAX],
    aabbMax: [I32_MIN, I32_MIN, I32_MIN],
    chunkOccMipOff: [12, 0, 0, 0],
    chunkOccLevels: 1,
  });
  expect(metas[2]).toMatchObject({
    mipOccRel: [0, 16384, 18432, 18688, 18720, 18728],
    occWordsPerSlot: 18730,
    mipCoffRel: [0, 1025, 1282, 1347, 1364, 1369],
    offsetsWordsPerSlot: 1371,
    chunkOccupancyOffset: 13,
    chunkOccLevels: 0,
  });
});

test('one voxel at (1, 2, 37) of vsid 4 gives the words worked out by hand', () => {
  const scene = new VoxelScene();
  scene.addGrid({ vsid: 4, poolDims: [1, 1, 1] }).setVoxels(Int32Array.of(1, 2, 37), Uint32Array.of(0x123456));
  const { occupancy, colorOffsets, colors, chunkColorsBase, chunkOccupancy, slotChunkIdx } = scene.buffers;
  expect(nonZero(occupancy)).toEqual({ 73: 1 << 5, 201: 1 << 5, 264: 1 << 18, 280: 1 << 18, 288: 1 << 9, 290: 1 << 9 });
  expect([...colorOffsets]).toEqual([...Array(10).fill(0), ...Array(7).fill(1), 1, 1, 1, 2, 2, 2, 3]);
  expect(nonZero(colors)).toEqual({ 0: 0x80123456, 1: 0x80123456, 2: 0x80123456 });
  expect([...chunkColorsBase, ...chunkOccupancy, ...slotChunkIdx]).toEqual([0, 1, 0, 0, 0, 0]);
});

describe('poolSize', () => {
  test.each([
    [128, [8, 8, 1]],
    [4, [64, 2, 16]],
    [1, [1, 1, 1]],
  ])('is what a grid of vsid %i takes', (vsid, poolDims) => {
    const scene = new VoxelScene();
    scene.addGrid({ vsid, poolDims });
    const { colors: _, ...buffers } = scene.buffers;
    const size = poolSize({ vsid, poolDims });
    expect(size.buffers).toEqual(
      Object.fromEntries(Object.entries(buffers).map(([name, words]) => [name, words.byteLength])),
    );
    expect(size.bytes).toBe(Object.values(buffers).reduce((sum, words) => sum + words.byteLength, 0));
    expect(size.slots * size.slotBytes).toBe(buffers.occupancy.byteLength + buffers.colorOffsets.byteLength);
  });

  test('answers for a pool that no scene can hold', () => {
    expect(poolSize({ poolDims: [1024, 1024, 4] })).toMatchObject({ slots: 2 ** 22, slotBytes: 1286104 });
  });
});

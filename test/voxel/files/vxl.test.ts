import fc from 'fast-check';
import { readVoxelModel, readVxl, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { sampleVox, sampleVxl } from './sample-files.js';
import { boundsOf, voxelsOf } from './voxels.js';
import { column, span, voxlapHeader, writeAceOfSpades, writeVoxlap } from './vxl-writer.js';

const EARTH = 0x674028;
const EMPTY_COLUMN = span(0, 255, 253, 0);

const colors = (minLength) => fc.array(fc.nat(0xffffff), { minLength, maxLength: 4 });
const run = fc.record({ air: fc.nat(30), top: colors(1), inside: fc.nat(40), under: colors(0) });
const runs = fc.array(run, { minLength: 1, maxLength: 3 }).map((parts) => {
  let z = 0;
  const placed = parts.map(({ air, top, inside, under }) => {
    const start = z + air;
    z = start + top.length + inside + under.length;
    return { start, end: z, top, under };
  });
  return placed.with(-1, { ...placed.at(-1), end: 256, under: [] });
});

test('random columns give their solid cells, top colours and underside colours', () => {
  const columns = fc.array(fc.option(runs, { nil: [] }), { minLength: 9, maxLength: 9 });
  const property = fc.property(columns, (all) => {
    const expected = {};
    for (const [at, solidRuns] of all.entries()) {
      for (const { start, end, top, under } of solidRuns) {
        for (let z = start; z < end; z++) {
          expected[[at % 3, Math.floor(at / 3), z]] = top[z - start] ?? under[z - (end - under.length)];
        }
      }
    }
    const map = readVxl(writeVoxlap(3, (x, y) => (all[x + 3 * y].length ? column(all[x + 3 * y]) : EMPTY_COLUMN)));
    expect(voxelsOf(map)).toStrictEqual(expected);
    expect([map.bounds, map.voxelCount]).toEqual([boundsOf(expected), Object.keys(expected).length]);
  });
  fc.assert(property, { numRuns: 60 });
});

test('a map without a header is 512 x 512 x 64, with z down', () => {
  const map = readVxl(
    writeAceOfSpades((x, y) => span(0, x === 500 && y === 3 ? 61 : 63, 63, 0, x === 500 && y === 3 ? [1, 2, 3] : [7])),
  );
  expect(map).toMatchObject({ format: 'vxl', up: [0, 0, -1], frameCount: 1, voxelCount: 512 * 512 + 2 });
  expect(map.bounds).toEqual({ min: [0, 0, 61], max: [511, 511, 63] });
  const tower = [];
  map.forEachVoxel((x, y, z, color) => color !== 7 && tower.push([x, y, z, color]));
  expect(tower).toEqual([
    [500, 3, 61, 1],
    [500, 3, 62, 2],
    [500, 3, 63, 3],
  ]);
});

test('a span without top colours continues the run above, or is earth under open air', () => {
  const bytes = [...span(2, 1, 1, 0, [5]), ...span(2, 3, 2, 3, [6]), ...span(1, 7, 6, 5), ...span(0, 255, 253, 8)];
  expect(voxelsOf(readVxl(writeVoxlap(1, () => bytes)))).toStrictEqual({
    '0,0,1': 5,
    '0,0,2': undefined,
    '0,0,3': undefined,
    '0,0,4': 6,
    '0,0,7': EARTH,
  });
});

test("where the top and the underside share a voxel, the underside's colour wins", () => {
  const bytes = [...span(5, 1, 2, 0, [1, 2, 3, 4]), ...span(0, 255, 253, 4)];
  expect(voxelsOf(readVxl(writeVoxlap(1, () => bytes)))).toStrictEqual({ '0,0,1': 1, '0,0,2': 3, '0,0,3': 4 });
});

test('a column may be longer than the staging window', () => {
  const emptySpans = Array.from({ length: 70_000 }, () => span(1, 2, 1, 2)).flat();
  const spans = [span(2, 1, 1, 0, [5]), emptySpans, span(2, 2, 2, 2, [6]), span(0, 255, 253, 3)];
  const bytes = Buffer.concat([voxlapHeader(1), ...spans.map((each) => Buffer.from(each))]);
  expect(voxelsOf(readVxl(bytes))).toStrictEqual({ '0,0,1': 5, '0,0,2': 6 });
});

test('a row of full columns keeps its colours, in a chunk wider than a strip', () => {
  const colorsAt = (x) => Array.from({ length: 256 }, (_, z) => (x << 8) | z);
  const bytes = writeVoxlap(130, (x, y) => (y === 129 ? span(0, 0, 255, 0, colorsAt(x)) : EMPTY_COLUMN));
  const { colors } = new VoxelScene().addModel(readVxl(bytes), { vsid: 256 }).getChunk([0, 0, 0]);
  expect(colors).toEqual(Uint32Array.from({ length: 130 * 256 }, (_, at) => 0x80000000 + at));
});

test('a map of air has no bounds, parts or chunks', () => {
  const map = readVxl(writeVoxlap(2, () => EMPTY_COLUMN));
  expect([map.bounds, map.voxelCount, map.split(), map.plan().chunkCount]).toEqual([undefined, 0, [], 0]);
});

test('the map does not depend on the bytes afterwards', () => {
  const bytes = sampleVxl(4);
  const map = readVxl(bytes);
  bytes.fill(0);
  expect(voxelsOf(map)).toEqual(voxelsOf(readVxl(sampleVxl(4))));
});

test('readVoxelModel goes by content', () => {
  expect([sampleVox(), sampleVxl()].map((bytes) => readVoxelModel(bytes).format)).toEqual(['vox', 'vxl']);
});

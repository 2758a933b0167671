import { KinevoxError, readVox, readVoxelModel, readVxl, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { sampleVox, sampleVxl } from './sample-files.js';
import { chunk, flatScene, group, ints, model, shape, transform, writeVox } from './vox-writer.js';
import { span, voxlapHeader, writeAceOfSpades, writeVoxlap } from './vxl-writer.js';

const DOT = model([1, 1, 1], [[0, 0, 0, 1]]);
const SIZE = chunk('SIZE', ints(1, 1, 1));

function expectFault(action, code, message) {
  const error = thrownBy(action);
  expect(error).toBeInstanceOf(KinevoxError);
  expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
  expect(error.message).toContain(`(byte ${error.offset})`);
}

/** Groups that each hold the next one `copies` times, ending in a shape. */
const chain = (levels, copies) => [
  ...Array.from({ length: levels }, (_, id) => group(id, Array(copies).fill(id + 1))),
  shape(levels, [[0]]),
];

describe('.vox', () => {
  const plate = model(
    [64, 64, 1],
    Array.from({ length: 4096 }, (_, at) => [at & 63, at >> 6, 0, 1]),
  );
  const far = [{ _t: '0 400000000 0' }];

  test.each([
    ['1 or more models', 'invalid-size', []],
    ['3 or more models', 'invalid-size', [chunk('PACK', ints(3)), DOT]],
    ['declares 2147483647 voxels', 'invalid-size', [SIZE, chunk('XYZI', ints(2 ** 31 - 1))]],
    ['declares -1 voxels', 'invalid-size', [SIZE, chunk('XYZI', ints(-1))]],
    ['no SIZE chunk before it', 'invalid-size', [chunk('XYZI', ints(0))]],
    ['a SIZE chunk has no XYZI', 'invalid-size', [SIZE, DOT]],
    ['the last SIZE chunk has no XYZI', 'invalid-size', [DOT, SIZE]],
    ['got 1 x -1 x 1', 'invalid-size', [model([1, -1, 1], [])]],
    ['"SIZE" chunk is too short', 'invalid-size', [chunk('SIZE', ints(1))]],
    ['"a\\nbc" chunk has a negative size', 'invalid-size', [Buffer.from('a\nbc'), ints(-12, 0)]],
    ['runs 99 bytes past the end of the MAIN', 'invalid-size', [Buffer.from('MATL'), ints(99, 0)]],
    ['Teardown', 'unknown-format', [SIZE, chunk('TDCZ', ints(0))]],
    ['needs node 0', 'invalid-node', [DOT, shape(1, [[0]])]],
    ['needs node 5', 'invalid-node', [DOT, transform(0, 5)]],
    ['shows model 1', 'invalid-node', [DOT, ...flatScene([[1]])]],
    ['node 0 is defined twice', 'invalid-node', [DOT, group(0, []), group(0, [])]],
    ['has no keyframe', 'invalid-node', [DOT, shape(0, [])]],
    ['48 rotation bytes, got "5"', 'invalid-node', [DOT, ...flatScene([[0, { _r: 5 }]])]],
    ['three integers, got "1 2"', 'invalid-node', [DOT, ...flatScene([[0, { _t: '1 2' }]])]],
    ['three integers, got "1 2 NaN"', 'invalid-node', [DOT, ...flatScene([[0, { _t: '1 2 NaN' }]])]],
    ['_f of an nTRN chunk', 'invalid-node', [DOT, ...flatScene([[0, { _f: -1 }]])]],
    ['node 0 contains itself', 'node-cycle', [DOT, transform(0, 1), group(1, [0])]],
    ['levels of nesting', 'limit-exceeded', [DOT, ...chain(20_000, 1)]],
    ['placed nodes', 'limit-exceeded', [DOT, ...chain(60, 2)]],
    ['placed voxels', 'limit-exceeded', [plate, ...chain(2, 300)]],
    ['raise maxBytes', 'limit-exceeded', [plate, ...chain(2, 140)]],
    ['from the origin', 'limit-exceeded', [DOT, transform(0, 1, far), transform(1, 2, far), shape(2, [[0]])]],
  ])('%s', (message, code, chunks) => expectFault(() => readVox(writeVox(chunks)), code, message));

  test('maxBytes counts the copies of a model, and not the voxels that the file spells out', () => {
    expect(readVox(writeVox([plate, ...chain(2, 140)]), { maxBytes: 2 ** 30 }).frameCount).toBe(1);
    expect(readVox(writeVox([plate, ...chain(2, 1)]), { maxBytes: 1 }).frameCount).toBe(1);
  });

  test('maxBytes counts the dense slots that scattered voxels fill, and not the empty ones', () => {
    // A group of the next one, twice: in place, and moved.
    const doubling = (shift, level) => {
      const id = 2 * level;
      return [group(id, [id + 2, id + 1]), transform(id + 1, id + 2, [{ _t: shift }])];
    };
    const scattered = (shifts) => writeVox([DOT, ...shifts.flatMap(doubling), shape(2 * shifts.length, [[0]])]);
    const square = scattered([128, 256, 512, 1024, 2048].flatMap((far) => [`${far} 0 0`, `0 ${far} 0`]));
    const scene = new VoxelScene();
    expect(thrownBy(() => scene.addModel(readVox(square).frame(0))).code).toBe('limit-exceeded');
    expect(scene.grids).toEqual([]);

    const corners = scattered(['100 0 0', '0 100 0']);
    const add = (maxBytes, storage) => scene.addModel(readVox(corners, { maxBytes }), { vsid: 16, storage }).chunkCount;
    expect(() => add(81_000)).toThrow('use sparse storage, or raise maxBytes');
    expect([add(83_000), add(2000, 'sparse')]).toEqual([4, 4]);
    expect(() => add(1000, 'sparse')).toThrow("The model's chunks take over 1000 bytes of memory: raise maxBytes");
  });

  test.each(['dense', 'sparse'])('the %s parts of a split count together, while they are in one scene', (storage) => {
    const options = { vsid: 16, storage };
    const onePart = readVox(writeVox([DOT])).plan(options).poolBytes;
    const row = writeVox([DOT, ...flatScene([0, 1, 2].map((at) => [0, { _t: `${1000 * at} 0 0` }]))]);
    const [first, second, third] = readVox(row, { maxBytes: 2 * onePart }).split();
    const scene = new VoxelScene();
    const grid = scene.addModel(first, options);
    // Copies of a part are the program's choice, and not the file's.
    const copies = [0, 1, 2, 3].map(() => scene.addModel(second, options));
    scene.removeGrid(copies[3]);
    for (const part of [third, third.frame(0), ...third.split()]) {
      expect(() => scene.addModel(part, options)).toThrow("The model's parts take over");
    }
    expect(scene.grids).toHaveLength(4);
    expect(new VoxelScene().addModel(third, options).chunkCount).toBe(1);
    scene.removeGrid(grid);
    expect(scene.addModel(third, options).chunkCount).toBe(1);
  });

  test('the deepest graph allowed is read', () => {
    expect(readVox(writeVox([DOT, ...chain(1023, 1)])).voxelCount).toBe(1);
  });

  test('an error gives the offset of its chunk', () => {
    expect(thrownBy(() => readVox(writeVox([DOT, transform(0, 5)]))).offset).toBe(20 + DOT.length);
  });
});

describe('.vxl', () => {
  const LAST = span(0, 200, 200, 20, [1]);

  test.each([
    ['is too short for its colours', [...span(1, 5, 6, 0), ...LAST]],
    ['is too short for its colours', [...span(1, 9, 5, 0), ...LAST]],
    ['has more colours than voxels', [...span(3, 19, 20, 0, [1, 2]), ...LAST]],
    ['has more colours than voxels', [...span(1, 30, 29, 0), ...LAST]],
    ['starts inside the span above it', [...span(2, 5, 5, 0, [1]), ...span(0, 10, 10, 20, [1])]],
  ])('a span that %s', (message, bytes) => {
    const file = writeVoxlap(2, (x, y) => (x === 0 && y === 1 ? bytes : LAST));
    expectFault(() => readVxl(file), 'invalid-span', `column 0, 1 ${message}`);
  });

  test('sizes must fit the file', () => {
    expectFault(() => readVxl(voxlapHeader(4, 8)), 'invalid-size', 'got 4 x 8 columns');
    expectFault(() => readVxl(voxlapHeader(2 ** 30)), 'truncated', 'too short for the 1073741824 x 1073741824');
    expectFault(() => readVxl(Buffer.concat([sampleVxl(2), ints(0)])), 'invalid-size', '4 bytes follow the last');
  });

  test('a map without a header that is cut or too deep names the column', () => {
    const bytes = writeAceOfSpades(() => span(0, 63, 63, 0, [1]));
    expectFault(() => readVxl(bytes.subarray(0, 8 * 515 + 1)), 'truncated', 'column 3, 1 of a 512 x 512 map');
    bytes.set([0, 64, 64], 8 * 512);
    expectFault(() => readVxl(bytes), 'invalid-span', "column 0, 1 passes the map's depth of 64");
  });
});

test.each([
  ['.vox', sampleVox()],
  ['.vxl', sampleVxl(4)],
])('every cut of a %s file is reported as one', (_, bytes) => {
  const codes = new Set();
  for (let end = 4; end < bytes.length; end++) codes.add(thrownBy(() => readVoxelModel(bytes.subarray(0, end))).code);
  expect([...codes]).toEqual(['truncated']);
});

describe('other formats', () => {
  test.each([
    ['an empty file', Buffer.alloc(0)],
    ['a Slab6 .vox file', Buffer.concat([ints(2, 3, 4), Buffer.alloc(24 + 768)])],
    ['a Command & Conquer .vxl file', Buffer.from('Voxel Animation\0')],
    ['a Git LFS pointer', Buffer.from('version https://git-lfs.github.com/spec/v1')],
    ['a zip archive', Buffer.from('PK\x03\x04')],
    ['data of an unknown format', Buffer.from('<!doctype html>'.repeat(500))],
  ])('%s is named', (name, bytes) => {
    for (const read of [readVox, readVxl, readVoxelModel])
      expectFault(() => read(bytes), 'unknown-format', `got ${name}`);
  });

  test("each reader names the other's files", () => {
    expectFault(() => readVox(sampleVxl(2)), 'unknown-format', 'got a Voxlap .vxl map');
    expectFault(() => readVxl(sampleVox()), 'unknown-format', 'got a MagicaVoxel .vox file');
  });
});

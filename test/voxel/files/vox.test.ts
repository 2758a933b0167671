import fc from 'fast-check';
import { readVox } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { detached, shared } from '../../support/arrays.js';
import { sampleVox } from './sample-files.js';
import { chunk, flatScene, group, ints, layer, model, palette, shape, transform, writeVox } from './vox-writer.js';
import { boundsOf, voxelsOf } from './voxels.js';

const dot = (color) => model([1, 1, 1], [[0, 0, 0, color]]);
/** Colour index i is the colour i. */
const COUNTING = palette(Array.from({ length: 256 }, (_, at) => at + 1));
const read = (...chunks) => readVox(writeVox([...chunks, COUNTING]));

describe('placement', () => {
  const ROTATIONS = [...Array(128).keys()].filter(
    (r) => (r & 3) < 3 && ((r >> 2) & 3) < 3 && (r & 3) !== ((r >> 2) & 3),
  );
  const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
  const move = fc.record({
    rotation: fc.constantFrom(...ROTATIONS),
    shift: fc.oneof(triple(-2, 2), triple(-600, 600)),
  });
  const block = fc.oneof(triple(1, 4), triple(1, 256)).chain((size) => {
    const voxel = fc.tuple(...size.map((side) => fc.nat(side - 1)), fc.integer({ min: 1, max: 255 }));
    return fc.record({ size: fc.constant(size), voxels: fc.array(voxel, { maxLength: 30, size: 'max' }), move });
  });

  function apply({ rotation, shift }, point) {
    const columns = [rotation & 3, (rotation >> 2) & 3];
    columns.push([0, 1, 2].find((axis) => !columns.includes(axis)));
    return columns.map((axis, row) => point[axis] * (rotation & (16 << row) ? -1 : 1) + shift[row]);
  }

  test('nested rotations, mirrors and overlaps match moving the centre of each voxel', () => {
    const property = fc.property(move, fc.array(block, { maxLength: 5 }), fc.boolean(), (root, blocks, isNew) => {
      const keys = ({ rotation, shift }) => ({ _r: rotation, _t: shift.join(' ') });
      const nodes = flatScene(blocks.map((each, at) => [at, keys(each.move)]));
      const models = blocks.map(({ size, voxels }) => model(size, voxels));
      const bytes = writeVox(
        [transform(0, 1, [keys(root)]), ...nodes.slice(1), ...models, COUNTING],
        isNew ? 200 : 150,
      );
      const expected = {};
      for (const each of isNew ? blocks.toReversed() : blocks) {
        for (const voxel of each.voxels) {
          const centre = each.size.map((side, axis) => voxel[axis] + 0.5 - Math.floor(side / 2));
          expected[apply(root, apply(each.move, centre)).map(Math.floor).join()] = voxel[3];
        }
      }
      const result = readVox(bytes);
      expect(voxelsOf(result)).toEqual(expected);
      expect([result.bounds, result.voxelCount]).toEqual([boundsOf(expected), Object.keys(expected).length]);
    });
    fc.assert(property, { numRuns: 200 });
  });

  test('a lone model is centred, with z up', () => {
    const result = read(model([5, 4, 1], [[0, 3, 0, 9]]));
    expect(voxelsOf(result)).toEqual({ '-2,1,0': 9 });
    expect(result).toMatchObject({ format: 'vox', up: [0, 0, 1], frameCount: 1, warnings: [] });
  });

  test('rotation 17 takes x, y, z to -y, x, z', () => {
    const result = read(model([8, 8, 8], [[5, 6, 7, 1]]), ...flatScene([[0, { _r: 17 }]]));
    expect(voxelsOf(result)).toEqual({ '-3,1,3': 1 });
  });

  test('hidden nodes and layers are left out with all below them', () => {
    const at = (x) => [{ _t: `${x} 0 0` }];
    const result = read(
      dot(1),
      transform(0, 1),
      group(1, [2, 3, 4, 5]),
      transform(2, 6, at(2), { _hidden: 1 }),
      transform(3, 6, at(3), {}, 7),
      transform(4, 6, at(4), { _hidden: 0 }, 8),
      transform(5, 6, at(5)),
      group(6, [7]),
      transform(7, 8),
      shape(8, [[0]]),
      layer(7, { _hidden: 1 }),
      layer(8, { _name: 'shown' }),
    );
    expect(voxelsOf(result)).toEqual({ '4,0,0': 1, '5,0,0': 1 });
  });

  test('air is skipped, and voxels outside the size are dropped with a warning', () => {
    const result = read(
      model(
        [2, 1, 1],
        [
          [0, 0, 0, 0],
          [1, 0, 0, 3],
          [2, 0, 0, 4],
        ],
      ),
    );
    expect(voxelsOf(result)).toEqual({ '0,0,0': 3 });
    expect(result.warnings).toEqual(['Voxels outside the size of their model are left out: 1']);
  });
});

describe('colours', () => {
  const colorOf = (index, ...chunks) => voxelsOf(readVox(writeVox([dot(index), ...chunks])))['0,0,0'];

  test('the default palette is a cube and four ramps', () => {
    const indices = [1, 2, 7, 37, 215, 216, 225, 226, 236, 246, 255];
    expect(indices.map((index) => colorOf(index))).toEqual([
      0xffffff, 0xffffcc, 0xffccff, 0xccffff, 0x000033, 0xee0000, 0x110000, 0x00ee00, 0x0000ee, 0xeeeeee, 0x111111,
    ]);
  });

  test('black is a colour, and a short palette leaves the other defaults', () => {
    expect([1, 2, 3].map((index) => colorOf(index, palette([0, 0x123456])))).toEqual([0, 0x123456, 0xffff99]);
  });
});

describe('animation', () => {
  const frames = (result) => Array.from({ length: result.frameCount }, (_, at) => voxelsOf(result.frame(at)));

  test('each model of a PACK file is a frame', () => {
    const result = read(chunk('PACK', ints(2)), dot(1), dot(2));
    expect(frames(result)).toEqual([{ '0,0,0': 1 }, { '0,0,0': 2 }]);
    expect(() => result.frame(2)).toThrow(new RangeError('frame must be an integer from 0 to 1, got 2'));
  });

  test('positions move between keys, while models and rotations hold', () => {
    const keys = [{ _f: 4, _t: '-7 0 0', _r: 20 }, { _f: 1 }];
    const result = read(dot(1), dot(2), transform(0, 1, keys), shape(1, [[0], [1, { _f: 3 }]]));
    expect(frames(result)).toEqual([{ '0,0,0': 1 }, { '0,0,0': 1 }, { '-2,0,0': 1 }, { '-4,0,0': 2 }, { '-8,0,0': 2 }]);
  });

  test('a looping node starts again after its last key', () => {
    const blinking = shape(1, [[0], [1, { _f: 1 }]], { _loop: 1 });
    const result = read(dot(1), dot(2), transform(0, 1, [{}, { _f: 3 }]), blinking);
    expect(frames(result).map((voxels) => voxels['0,0,0'])).toEqual([1, 2, 1, 2]);
  });
});

describe('input', () => {
  test('unknown chunks and bytes after MAIN are skipped', () => {
    const bytes = Buffer.concat([writeVox([chunk('rCAM', ints(1, 2, 3)), dot(1)]), Buffer.from('extra')]);
    expect(readVox(bytes)).toMatchObject({ voxelCount: 1, warnings: ['Bytes after the MAIN chunk are not read: 5'] });
  });

  test('the model does not depend on the bytes afterwards, shared ones too', () => {
    const bytes = shared(Uint8Array, sampleVox());
    const result = readVox(bytes);
    bytes.fill(0);
    expect(voxelsOf(result.frame(1))).toEqual(voxelsOf(readVox(sampleVox()).frame(1)));
  });

  test('wrong arguments are refused', () => {
    expect(() => readVox('VOX ')).toThrow(new TypeError('bytes must be a Uint8Array, got "VOX "'));
    expect(() => readVox(detached(Uint8Array))).toThrow(/detached/);
    expect(() => read(dot(1)).forEachVoxel()).toThrow(new TypeError('visit must be a function, got undefined'));
  });
});

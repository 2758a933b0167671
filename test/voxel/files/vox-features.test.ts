import { readVox, readVoxelModel } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { chunk, dictionary, ints, model, palette, shape, transform, writeVox } from './vox-writer.js';
import { span, writeAceOfSpades } from './vxl-writer.js';

const dot = model([1, 1, 1], [[0, 0, 0, 1]]);
const moving = (keys, ...more) =>
  readVox(writeVox([dot, transform(0, 1, keys, { _loop: 1 }), shape(1, [[0]]), ...more]));
const range = (text) => chunk('META', dictionary({ _anim_range: text }));
const row = (...indices) =>
  model(
    [indices.length, 1, 1],
    indices.map((index, x) => [x, 0, 0, index]),
  );
const material = (index, attributes) => chunk('MATL', ints(index), dictionary(attributes));

test('a loop runs before its first key too', () => {
  const animation = moving([{ _f: 4 }, { _f: 13, _t: '9 0 0' }]);
  expect([0, 1, 2, 3, 4, 13].map((frame) => animation.frame(frame).bounds.min[0])).toEqual([6, 7, 8, 9, 0, 9]);
});

test("an animation lasts to the end of the editor's range, and a still scene stays one frame", () => {
  const keys = [{}, { _f: 3, _t: '3 0 0' }];
  const animation = moving(keys, range('0 30'));
  expect([animation.frameCount, animation.frame(30).bounds.min[0]]).toEqual([31, 2]);
  expect([moving(keys, range('0 1')).frameCount, moving([{}], range('0 30')).frameCount]).toEqual([4, 1]);
  expect(() => moving(keys, range('9 2'))).toThrow(/_anim_range of a META chunk must be .*, got "9 2"/);
});

test.each([
  [material(1, { _type: '_glass', _alpha: 0.75, _trans: 0.75 }), { emission: 0, opacity: 0.25 }],
  [material(1, { _type: '_glass', _weight: 0.25 }), { emission: 0, opacity: 0.75 }],
  [material(1, { _type: '_glass' }), { emission: 0, opacity: 0.5 }],
  [material(1, { _type: '_emit', _emit: 0.5, _flux: 2 }), { emission: 1.5, opacity: 1 }],
  [material(1, { _type: '_blend', _alpha: 7 }), { emission: 0, opacity: 0 }],
  [chunk('MATT', ints(1, 3), Buffer.from(Float32Array.of(0.5).buffer), ints(0)), { emission: 0.5, opacity: 1 }],
  [material(1, { _type: '_diffuse', _alpha: 0.5, _emit: 1 }), undefined],
  [material(2, { _type: '_glass' }), undefined],
])('material %#', (record, expected) => {
  const { materials } = readVox(writeVox([dot, palette([0x123456, 0x654321]), record]));
  expect([...materials]).toEqual(expected ? [[0x123456, expected]] : []);
});

test('of palette entries with one colour, the most used gives the material', () => {
  const read = (...indices) => readVox(writeVox([row(...indices), palette([9, 9]), material(2, { _type: '_glass' })]));
  expect(read(1, 2, 2)).toMatchObject({ materials: new Map([[9, { emission: 0, opacity: 0.5 }]]) });
  expect([read(1, 1, 2).materials.size, read(1, 1, 2).warnings[0]]).toEqual([0, expect.stringMatching(/colour: 2$/)]);
});

test('a map without a header may be 256 deep', () => {
  const bytes = writeAceOfSpades((x) => (x === 5 ? span(0, 20, 20, 0, [7]) : span(0, 255, 255, 0, [1])));
  const { bounds, voxelCount } = readVoxelModel(bytes);
  expect([bounds, voxelCount]).toEqual([{ min: [0, 0, 20], max: [511, 511, 255] }, 512 * (511 + 236)]);
  expect(() => readVoxelModel(bytes.subarray(0, 8 * 515 + 1))).toThrow('the file ends inside column 3, 1');
});

import fc from 'fast-check';
import { arrayLerp, combineRotations, combineTransforms, inverseLerp, lerp } from 'kinevox/points';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';

const triple = (number) => fc.tuple(number, number, number);
const angles = triple(fc.oneof(fc.integer({ min: -360, max: 360 }), fc.constantFrom(0, 90, -90, 180)));
const places = triple(fc.integer({ min: -20, max: 20 }));
const size = fc.constantFrom(1, 0.5, 3, -1, -2);

function matrixOf({ position = [0, 0, 0], rotation = [0, 0, 0], scale = [1, 1, 1] }) {
  const euler = new Euler(...rotation.map((degrees) => (degrees * Math.PI) / 180), 'YXZ');
  return new Matrix4().compose(new Vector3(...position), new Quaternion().setFromEuler(euler), new Vector3(...scale));
}
const near = (numbers) => numbers.map((value) => expect.closeTo(value, 7));

test('lerp goes beyond its ends, unless it is eased, and inverseLerp undoes it', () => {
  expect([lerp(10, 20, 1.5), lerp(10, 20, 1.5, 'easeLinear'), lerp(0, 2, 0.5, 'easeOutBack')]).toEqual([25, 20, 2.75]);
  expect([inverseLerp(10, 20, 25), inverseLerp(20, 10, 12.5), inverseLerp(3, 3, 9)]).toEqual([1.5, 0.75, 0]);
  expect(arrayLerp([0, 8], [4, 0, 99], 0.5, 'easeInQuad')).toEqual([1, 6]);
});

test('rotations combine as their matrices do', () => {
  expect(combineRotations([90, 0, 0], [0, 0, 90])).toEqual([0, 90, 90]);
  fc.assert(
    fc.property(angles, angles, (first, second) => {
      const expected = matrixOf({ rotation: second }).multiply(matrixOf({ rotation: first }));
      expect(matrixOf({ rotation: combineRotations(first, second) }).elements).toEqual(near(expected.elements));
    }),
  );
});

test('transforms that do not shear combine as their matrices do, about the anchor', () => {
  const pose = (rotation, scale) => fc.record({ position: places, rotation, scale }, { requiredKeys: [] });
  const quarterTurns = triple(fc.constantFrom(0, 90, 180, -90));
  const even = size.map((each) => [each, each, each]);
  const pairs = fc.oneof(
    fc.tuple(pose(angles, triple(size)), pose(angles, even)),
    fc.tuple(pose(quarterTurns, triple(size)), pose(angles, triple(size))),
  );
  fc.assert(
    fc.property(pairs, places, ([child, parent], anchor) => {
      const expected = matrixOf({ position: anchor })
        .multiply(matrixOf(parent))
        .multiply(matrixOf({ position: anchor }).invert())
        .multiply(matrixOf(child));
      expect(matrixOf(combineTransforms(child, parent, anchor)).elements).toEqual(near(expected.elements));
    }),
    { numRuns: 300 },
  );
});

test('a mirror shows in x, a shear keeps the lengths of the axes, and a scale of 0 keeps the rotation', () => {
  expect(combineTransforms({ scale: [1, -2, 3] }, {}).scale).toEqual([-1, 2, 3]);
  expect(combineTransforms({ rotation: [0, 0, 45] }, { scale: [1, 7, 1] }).scale).toEqual(near([5, 5, 1]));
  expect(combineTransforms({ rotation: [0, 30, 0] }, { rotation: [0, 15, 0], scale: [0, 0, 0] })).toEqual({
    position: [0, 0, 0],
    rotation: [0, 45, 0],
    scale: [0, 0, 0],
  });
});

test('wrong arguments are refused', () => {
  expect(() => lerp(0, '1', 0.5)).toThrow(TypeError);
  expect(() => lerp(0, 1, 0.5, 'ease')).toThrow(RangeError);
  expect(() => arrayLerp([0, 0], [1], 0.5)).toThrow(/length of end/);
  expect(() => combineRotations([0, 0], [0, 0, 0])).toThrow(/target/);
  expect(() =>
    combineTransforms(
      {},
      {
        position: [
          [0, 0, 0, 0],
          [1, 1, 1, 1],
          [2, 2, 2, 2],
        ],
      },
    ),
  ).toThrow(/parent.position/);
});

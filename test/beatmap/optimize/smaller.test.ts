// The options `minify` and `round`.
import fc from 'fast-check';
import { optimizeBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { curves, gapBetween, measuredGap, sampler } from '../../points/authoring/curves.js';
import { ENCODINGS } from '../files/encodings.js';
import { animate, v3Map } from '../maps.js';

describe('minify', () => {
  const SPACED =
    ' // é\r\n{ "colorNotes" : [ { "b" : 1.50 , } , ] ,\n\t"日本 🎵" /* 語 */ : " a , b " , "e":[ ] } // 🎵';
  const TIGHT = '{"colorNotes":[{"b":1.50}],"日本 🎵":" a , b ","e":[]}';

  test.each(Object.keys(ENCODINGS))('removes space, comments and trailing commas from %s', (name) => {
    const { output } = optimizeBeatmap(ENCODINGS[name](SPACED), { minify: true });
    expect(Buffer.from(output)).toEqual(ENCODINGS[name](TIGHT));
  });

  test('gives what JSON.stringify gives, however long', () => {
    const map = (other) => ({ colorNotes: Array(700).fill({ b: 1, x: 2 }), other });
    fc.assert(
      fc.property(fc.jsonValue(), fc.constantFrom('\t', ' \r\n'), (other, indent) => {
        const { output } = optimizeBeatmap(JSON.stringify(map(other), null, indent), { minify: true });
        expect(output).toBe(JSON.stringify(map(other)));
      }),
      { numRuns: 30 },
    );
  });

  test('is off by default, and comments outside the cuts then stay', () => {
    const text = (keys) => `{"colorNotes":[{"customData":{"animation":{"dissolve":[/*a*/[0,0],${keys}[1,1],]}}}]}//c`;
    expect(optimizeBeatmap(text('[0.5,0.5], /*b*/')).output).toBe(text(''));
  });
});

describe('round', () => {
  const PROPERTIES = { linear: 'dissolve', vec3: 'scale', vec4: 'color', rotation: 'localRotation' };
  function rounded(fields, options) {
    const { output, ...totals } = optimizeBeatmap(JSON.stringify(v3Map([animate(0, fields)])), {
      round: true,
      ...options,
    });
    return { ...JSON.parse(output).customData.customEvents[0].d, ...totals };
  }
  /** Times and values with all their digits. */
  const blurred = (points) =>
    points.map((key) => key.map((item) => (typeof item === 'number' ? item * 0.99712345678 : item)));

  test.each(Object.keys(PROPERTIES))('keeps a %s within the stated error, and that within the tolerance', (kind) => {
    let [before, after] = [0, 0];
    const cases = fc.constantFrom(0.001, 0.05, 2).chain((size) => fc.tuple(fc.constant(size), curves(kind, 3 * size)));
    fc.assert(
      fc.property(cases, fc.boolean(), ([tolerance, exact], isBlurred) => {
        const points = isBlurred ? blurred(exact) : exact;
        const {
          [PROPERTIES[kind]]: result,
          maxError,
          maxAngleError,
        } = rounded({ [PROPERTIES[kind]]: points }, { tolerance });
        const stated = kind === 'rotation' ? maxAngleError : maxError;
        expect(stated).toBeLessThanOrEqual(tolerance);
        const [was, is] = [points, result].map((each) => sampler(each, kind));
        const atNewKeys = is.times.map((time) => gapBetween(was(time), is(time), kind));
        expect(Math.max(measuredGap(points, result, kind, 12), ...atNewKeys)).toBeLessThanOrEqual(stated + 1e-9);
        before += JSON.stringify(points).length / points.length;
        after += JSON.stringify(result).length / result.length;
      }),
      { numRuns: 250 },
    );
    expect(after).toBeLessThan(0.8 * before);
  });

  test('drops digits from values and times, but not from the last time', () => {
    const dissolve = [
      [0.123456, 0.0322580645],
      [0.987654, 2 / 3],
    ];
    expect(rounded({ dissolve }).dissolve).toEqual([
      [0.123, 0.032],
      [0.988, 2 / 3],
    ]);
  });

  test('keeps a small scale from collapsing, and clears noise', () => {
    expect(rounded({ scale: [0.0000123456, 6.1e-17, 1.0000001] }).scale).toEqual([0.00001, 0, 1]);
  });

  test.each([
    { interactable: [0.99999999] },
    { time: [0.99999999] },
    { dissolve: [0.123456789012, [2, 'opMul']] },
    { dissolve: ['easeLinear', 0.123456789012] },
    {
      rotation: [
        [0, 0, 0, 0],
        [0, 179.99999, 0, 1],
      ],
    },
    {
      color: [
        [0.50000001, 0.5, 0.5, 1, 0],
        [0, 0, 1, 1, 1, 'lerpHSV'],
      ],
    },
  ])('leaves %j', (fields) => {
    expect(rounded(fields)).toMatchObject(fields);
  });

  test('keeps static values within the tolerance, and other numbers as the same 32-bit floats', () => {
    const text = (beat, x, wallX, angle, whole) => `{"version":"3.3.0","id":12345678901234567890,"far":1e999,
      "colorNotes":[{"b":${beat},"x":${whole},"customData":{"coordinates":[${x},0]}}],
      "obstacles":[{"customData":{"coordinates":[${wallX},0],"localRotation":[${angle},0,0]}}]}`;
    const result = optimizeBeatmap(text(100 / 3, 1 / 3, 1 / 3, 12.3456, '2.00'), { round: true, angleTolerance: 0.3 });
    expect(result.output).toBe(text(33.333333, 0.33333333, 0.333, 12.3, 2));
    expect([result.maxError, result.maxAngleError]).toEqual([expect.closeTo(0.00033, 5), expect.closeTo(0.0456, 5)]);
  });
});

test('both must be booleans', () => {
  for (const options of [{ minify: 1 }, { round: 3 }]) expect(() => optimizeBeatmap('{}', options)).toThrow(/must be/);
});

import { readCurve } from 'kinevox/beatmap';
import { plotPoints } from 'kinevox/points';
import { expect, test } from 'vitest';
import { EXPERT, HARD } from './files/sample-files.js';

test('reads a track over beats, from text, bytes or the parsed map', () => {
  for (const source of [HARD, Buffer.from(HARD), JSON.parse(HARD)]) {
    const curve = readCurve(source, { track: 'lead', property: 'localRotation' });
    expect(curve).toMatchObject({ kind: 'rotation', components: ['x', 'y', 'z'], timeLabel: 'beat', from: 2, to: 4 });
    expect([curve.writtenAt(1), curve.writtenAt(3)]).toEqual([undefined, [0, 45, 0]]);
    expect(curve.valueAt(4)[1]).toBeCloseTo(Math.SQRT1_2, 6);
  }
});

test('reads bare points with bases, and plots them as plotPoints does', () => {
  const points = [
    [0, 0],
    ['baseCombo', 2],
  ];
  const options = { property: 'dissolve', bases: { baseCombo: [8] } };
  expect(readCurve(points, options).valueAt(1)).toEqual([4]);
  expect(readCurve(points, options).plot({ width: 300 })).toBe(
    plotPoints('dissolve', points, { ...options, width: 300 }),
  );
});

test('hands on the diagnostics of the map', () => {
  expect(readCurve(EXPERT, { track: 'lead' }).diagnostics.map(({ severity }) => severity)).toContain('error');
});

test.each([
  [{}, 'say what to look at'],
  [{ track: 'led' }, 'there are "lead"'],
  [{ pathAt: 1 }, 'needs the option track'],
  [{ track: 'lead', definition: 'lift' }, 'only one'],
])('%j picks no curve', (options, message) => {
  const refusal = { name: 'RangeError', code: 'no-such-curve', message: expect.stringContaining(message) };
  expect(() => readCurve(HARD, options)).toThrow(expect.objectContaining(refusal));
});

test('a name matches with its accents composed or not', () => {
  const map = HARD.replaceAll('lead', 'fl\u00e8che').replaceAll('lift', 'mont\u00e9e');
  expect(readCurve(map, { track: 'fle\u0300che', property: 'localRotation' }).to).toBe(4);
  expect(readCurve(map, { definition: 'monte\u0301e' }).valueAt(1)).toEqual([0, 4, 0]);
});

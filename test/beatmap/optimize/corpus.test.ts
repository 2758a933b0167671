import { loadBeatmap, optimizeBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { Difficulty } from '../../../bindings/beatmap/format/difficulty.js';
import { allUses, definitionTable } from '../../../bindings/beatmap/format/uses.js';
import { measuredGap } from '../../points/authoring/curves.js';
import { hasCorpus, listCorpus, readCorpus } from '../../support/corpus.js';

function usesIn(text) {
  const difficulty = new Difficulty(JSON.parse(text));
  const named = definitionTable(difficulty);
  return [...allUses(difficulty)].map(({ kind, points }) => ({ kind, points: named.get(points)?.points ?? points }));
}

function isSubsequence(part, whole) {
  let found = 0;
  for (const byte of whole) if (byte === part[found]) found++;
  return found === part.length;
}

const withoutKeys = (text) =>
  JSON.stringify(JSON.parse(text), (_, value) => (Array.isArray(value?.[0]) ? value.at(-1) : value));

describe.skipIf(!hasCorpus)('real maps', () => {
  const cases = listCorpus('maps', '.dat').flatMap((name) => [0.001, 0.5].map((tolerance) => [name, tolerance]));
  test.each(cases)('%s optimizes within %d', (name, tolerance) => {
    const input = readCorpus('maps', name);
    const { output, maxError, maxAngleError } = optimizeBeatmap(input, { tolerance });
    const [before, after] = [input, output].map((bytes) => Buffer.from(bytes).toString());
    expect(Math.max(maxError, maxAngleError)).toBeLessThanOrEqual(tolerance);
    expect(isSubsequence(output, input)).toBe(true);
    expect(withoutKeys(after) === withoutKeys(before)).toBe(true);

    expectWithin(before, after, { maxError, maxAngleError });
  });

  test.each(listCorpus('maps', '.dat'))('%s is minified and rounded within the tolerance', (name) => {
    const before = Buffer.from(readCorpus('maps', name)).toString();
    const { output, ...totals } = optimizeBeatmap(before, { minify: true, round: true });
    expect(Math.max(totals.maxError, totals.maxAngleError)).toBeLessThanOrEqual(0.001);
    const codesOf = (text) => loadBeatmap(text).diagnostics.map(({ code }) => code);
    expect(codesOf(output)).toEqual(codesOf(before));
    expectWithin(before, output, totals);
  });
});

function expectWithin(before, after, { maxError, maxAngleError }) {
  const usesAfter = usesIn(after);
  const pairs = usesIn(before).map(({ kind, points }, i) => JSON.stringify([points, usesAfter[i].points, kind]));
  for (const pair of new Set(pairs)) {
    const [was, is, kind] = JSON.parse(pair);
    if (!Array.isArray(was) || JSON.stringify(was) === JSON.stringify(is)) continue;
    const stated = kind === 'rotation' ? maxAngleError : maxError;
    expect(measuredGap(was, is, kind, 4), pair).toBeLessThanOrEqual(stated + 1e-9);
  }
}

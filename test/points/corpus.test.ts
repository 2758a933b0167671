import { compileCurves, getPointValuesAtTime } from 'kinevox/points';
import { describe, expect, test } from 'vitest';
import { hasCorpus, listCorpus } from '../support/corpus.js';
import { definitionsOf, timesOf } from './corpus.js';
import { boundOf, difference, quaternionOf } from './reference.js';

describe.runIf(hasCorpus)('real maps', () => {
  test.each(listCorpus('maps', '.dat'))('every definition of %s samples alike on both paths', (name) => {
    const sources = definitionsOf(name);
    expect(sources.length).toBeGreaterThan(0);
    const curves = compileCurves(sources);
    for (const [id, source] of sources.entries()) {
      const { kind, points } = source;
      const times = timesOf(source);
      const bound = boundOf(kind, points);
      const out = curves.sample(new Uint32Array(times.length).fill(id), times);
      const firstMiss = times.find((time, i) => {
        const values = getPointValuesAtTime(kind, points, time);
        return !(difference(kind, out.subarray(4 * i), kind === 'rotation' ? quaternionOf(values) : values) <= bound);
      });
      if (firstMiss !== undefined) expect.fail(`The paths differ at ${firstMiss} on ${JSON.stringify(source)}`);
    }
  });
});

import { Difficulty } from '../../bindings/beatmap/format/difficulty.js';
import { allUses, definitionTable } from '../../bindings/beatmap/format/uses.js';
import { readCorpus } from '../support/corpus.js';
import { WIDTHS } from './reference.js';

/** The one misspelt easing in these maps, which the game refuses too. */
const REFUSED = 'easeinoutsine';

/** Each distinct definition of a map as a list of keys, with the 32-bit times that the two paths must share. */
export function definitionsOf(name) {
  const difficulty = new Difficulty(JSON.parse(readCorpus('maps', name).toString()));
  const named = definitionTable(difficulty);
  const distinct = new Map();
  for (const { kind, points: written } of allUses(difficulty)) {
    const raw = typeof written === 'string' ? named.get(written)?.points : written;
    if (!Array.isArray(raw) || raw.flat().includes(REFUSED)) continue;
    const points = (Array.isArray(raw[0]) ? raw : [[...raw, 0]]).map((key) => {
      const timeAt = key.findLastIndex((item) => typeof item !== 'string' && !Array.isArray(item));
      return key.with(timeAt, Math.fround(key[timeAt]));
    });
    distinct.set(kind + JSON.stringify(points), { kind, points });
  }
  return [...distinct.values()];
}

/** On each key, between each pair, and outside. */
export function timesOf({ kind, points }) {
  const times = points.map((key) => key[WIDTHS[kind]]).filter((time) => typeof time === 'number');
  const between = times.slice(1).flatMap((time, key) => [0.13, 0.5, 0.94].map((p) => times[key] * (1 - p) + time * p));
  return Float32Array.from([-100, ...times, ...between, 100]);
}

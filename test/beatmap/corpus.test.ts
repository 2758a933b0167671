import { loadBeatmap, readMapInfo } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { hasCorpus, listCorpus, readCorpus } from '../support/corpus.js';
import { COLORS, frameError, ReferenceFrames, vectorError } from './reference/frames.js';
import { worldOf } from './reference/transforms.js';

/** BPM, NJS and offset; uses, keys and the most keys; the other counts that are not 0; diagnostics by code. */
const MAPS = {
  'v2-heck-docs.dat': [
    [128, 15, 0],
    [25, 134, 12],
    { namedDefinitions: 20, eventsOutOfOrder: 2 },
    // Its walls spell _lineIndex with a small i.
    { 'ignored-flag': 1, 'unknown-property': 401 },
  ],
  'v2-mawntee-pop-food.dat': [
    [100, 18, 0],
    [399, 1140, 9],
    { namedDefinitions: 1, eventsOutOfOrder: 8 },
    { 'unknown-flag': 45 },
  ],
  'v2-scuffedwalls-docs.dat': [[120, 16, 0], [97, 3843, 40], {}, { 'unknown-easing': 1 }],
  'v2-scuffedwalls-real-or-lie.dat': [
    [122, 18, -0.8],
    [8983, 52125, 55],
    { usesWithRepeatedTimes: 144 },
    { 'missing-track': 2, 'half-turn': 43 },
  ],
  'v3-heckery-easings.dat': [[60, 16, 0], [129, 257, 2], {}, {}],
  'v3-hyperclocked.dat': [
    [160, 16, 0],
    [1817, 4333, 28],
    { objectsWithTrackLists: 99, repeatingEvents: 19, usesWithRepeatedTimes: 198 },
    { 'half-turn': 3, 'time-above-one': 35, 'unsorted-times': 1, 'time-below-zero': 1, 'not-a-number': 1 },
  ],
  'v3-journey.dat': [[185, 17, 0], [23, 48, 3], {}, {}],
  'v3-swifter-you.dat': [
    [70, 8, -0.25],
    [3629, 7149, 5],
    { objectsWithTrackLists: 163, usesWithRepeatedTimes: 13 },
    {},
  ],
  'v3-vivify-template.dat': [[100, 10, 0], [35, 160, 7], { namedDefinitions: 7 }, {}],
};
/** Shorter than the life of every object, and no simple fraction, so that it meets no jump head on. */
const STEP = Math.SQRT1_2;
/** The reference takes most of the time. */
const COMPARED_EVERY = 2;
const TOLERANCE = 2e-5;
const PLACEMENTS = ['straight', 'game'];
const SLOW = { timeout: 300_000 };

function expectReferenceFrames(bytes, options) {
  const beatmap = loadBeatmap(bytes, { ...options, colors: COLORS });
  const reference = new ReferenceFrames(JSON.parse(bytes.toString()), options);
  const seen = new Set();
  // One map has an event that runs on for thousands of beats after the song.
  const lastBeat = Math.min(beatmap.lastBeat, 2 * beatmap.endBeat);
  for (let beat = STEP / 2, count = 0; beat < lastBeat + STEP; beat += STEP) {
    const frame = beatmap.frame(beat);
    for (const index of frame.objects) seen.add(index);
    if (count++ % COMPARED_EVERY !== 0) continue;
    expect(frameError(frame, reference.frame(beat)), `at beat ${beat}`).toBeLessThan(TOLERANCE);
    const { pieces, prefabs } = reference.transforms;
    const scenery = beatmap.trackMatrices([...beatmap.environment, ...beatmap.prefabs.slice(0, prefabs.length)], beat);
    expect(vectorError(scenery, [...pieces, ...prefabs].flatMap(worldOf)), `scenery at ${beat}`).toBeLessThan(
      TOLERANCE,
    );
  }
  // Only `time` can take an object away between two of these frames.
  const isTimed = (track) => beatmap.trackProperties(track).some(({ property }) => property === 'time');
  expect(beatmap.objects.filter(({ tracks }, index) => !seen.has(index) && !tracks.some(isTimed))).toEqual([]);
}

describe.skipIf(!hasCorpus)('real maps', () => {
  test('are all listed here', () => {
    expect(listCorpus('maps', '.dat').sort()).toEqual(Object.keys(MAPS));
  });

  describe.each(Object.entries(MAPS))('%s', (name, [[bpm, njs, offset], [uses, keys, maxKeys], counts, codes]) => {
    test('has the known counts and diagnostics, and no others', () => {
      const beatmap = loadBeatmap(readCorpus('maps', name));
      const found = Object.fromEntries(Object.entries(beatmap.counts).filter(([, count]) => count > 0));
      expect(found).toEqual({ uses, keys, maxKeys, ...counts });
      const foundCodes = {};
      for (const { code } of beatmap.diagnostics) foundCodes[code] = (foundCodes[code] ?? 0) + 1;
      expect(foundCodes).toEqual(codes);
    });

    test.each(PLACEMENTS)('gives the %s frames of the reference from start to end', SLOW, (placement) => {
      expectReferenceFrames(readCorpus('maps', name), { bpm, njs, offset, placement });
    });
  });

  test.each(['Hard', 'ExpertPlus'])('the v4 difficulty %s gives the frames of the reference', SLOW, (name) => {
    const read = (file) => readCorpus('map-folders/v4-heavenly-jumpstyle', file);
    const { bpm, njs, offset } = readMapInfo(read('Info.dat')).difficulties.find((each) => each.difficulty === name);
    const audioData = JSON.parse(read('AudioData.dat').toString());
    for (const placement of PLACEMENTS)
      expectReferenceFrames(read(`${name}.beatmap.dat`), { bpm, njs, offset, audioData, placement });
  });
});

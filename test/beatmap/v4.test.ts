import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { loadBeatmap, openMapFiles, openMapZip, optimizeBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { gameEasing } from '../../bindings/beatmap/load/game-easings.js';
import { eachGridObject } from '../../bindings/beatmap/load/grid-objects.js';
import { readMapOptions } from '../../bindings/beatmap/load/map-options.js';
import { njsChangeAt } from '../../bindings/beatmap/load/njs-events.js';
import { Reader } from '../../bindings/beatmap/load/reader.js';
import { readSong } from '../../bindings/beatmap/load/song.js';
import { corpusPath, hasCorpus } from '../support/corpus.js';
import { AUDIO_DATA, INFO_V4, zipOf } from './files/packages.js';
import { onlyInstance, STRAIGHT } from './maps.js';
import { toV4, V4_MAP } from './v4-maps.js';

const NOTE = { version: '4.1.0', colorNotes: [{ b: 8 }], colorNotesData: [{ x: 1, d: 1 }] };
const faults = (map, options) => loadBeatmap(map, options).diagnostics.map(({ code, path }) => `${code} ${path}`);

function gridObjects(map) {
  const reader = new Reader(map, readMapOptions({}));
  const objects = [];
  eachGridObject(reader, reader.takeObjects(), ({ yaw, ...object }) => objects.push(object));
  return objects;
}

test('a note stands where its row says', () => {
  const beatmap = loadBeatmap(NOTE, STRAIGHT);
  expect(beatmap).toMatchObject({ version: 4, diagnostics: [] });
  expect(beatmap.objects).toMatchObject([{ type: 'note', beat: 8, path: 'colorNotes[0]' }]);
  expect(onlyInstance(beatmap, 8)).toMatchObject({ position: [-0.3, 0.8583, 0], up: [0, 1, 0] });
});

test('any plain v3 map gives the same objects and frames as v4', () => {
  const beat = fc.nat(48).map((n) => n / 4);
  const head = { b: beat, x: fc.nat(3), y: fc.nat(2), c: fc.nat(1), d: fc.nat(8) };
  const tail = { tb: beat.map((b) => b + 12), tx: fc.nat(3), ty: fc.nat(2) };
  const list = (fields) => fc.array(fc.record(fields), { maxLength: 4 });
  const maps = fc.record({
    colorNotes: list({ ...head, a: fc.integer({ min: -45, max: 45 }) }),
    bombNotes: list({ b: beat, x: head.x, y: head.y }),
    obstacles: list({ b: beat, x: head.x, y: head.y, d: beat, w: fc.nat(4), h: fc.nat(5) }),
    sliders: list({ ...head, ...tail, tc: fc.nat(8), mu: beat, tmu: beat, m: fc.nat(2) }),
    burstSliders: list({ ...head, ...tail, sc: fc.integer({ min: 1, max: 5 }), s: beat }),
  });
  fc.assert(
    fc.property(maps, beat, fc.constantFrom('straight', 'game'), (lists, at, placement) => {
      const [v3, v4] = [{ version: '3.3.0', ...lists }, toV4(lists)];
      expect(gridObjects(v4)).toEqual(gridObjects(v3));
      const [expected, actual] = [v3, v4].map((map) => loadBeatmap(map, { ...STRAIGHT, placement }).frame(at));
      expect(actual).toEqual(expected);
    }),
    { numRuns: 60 },
  );
});

test('an arc of v2 is read as that of v3', () => {
  const _sliders = [
    {
      ...{ _colorType: 1, _headTime: 2, _headLineIndex: 3, _headLineLayer: 1, _headCutDirection: 4 },
      ...{ _tailTime: 5, _tailLineIndex: 6, _tailLineLayer: 7, _tailCutDirection: 8, _sliderMidAnchorMode: 2 },
      ...{ _headControlPointLengthMultiplier: 0.5, _tailControlPointLengthMultiplier: 1.5 },
    },
  ];
  const sliders = [{ c: 1, b: 2, x: 3, y: 1, d: 4, tb: 5, tx: 6, ty: 7, tc: 8, m: 2, mu: 0.5, tmu: 1.5 }];
  const arc = { type: 'arc', color: 1, beat: 2, column: 3, layer: 1, direction: 4, tailBeat: 5, tailColumn: 6 };
  const rest = { tailLayer: 7, tailDirection: 8, midAnchor: 2, headControl: 0.5, tailControl: 1.5 };
  for (const map of [{ _sliders }, { sliders }]) expect(gridObjects(map)).toMatchObject([{ ...arc, ...rest }]);
});

test("the lane turns by an object's own rotation, or by the events of 4.0", () => {
  const backOf = (map) => onlyInstance({ ...NOTE, ...map }, 8).back;
  const turned = (row) => backOf({ spawnRotations: [{ b: 8 }], spawnRotationsData: [{ r: 90, ...row }] });
  expect([backOf({ colorNotes: [{ b: 8, r: 90 }] }), turned({})]).toEqual(Array(2).fill([1, 0, 0]));
  expect([turned({ t: 1 }), turned({ e: 1 })]).toEqual(Array(2).fill([0, 0, 1]));
});

test('an entry without its row is left out, and a bad row is reported once', () => {
  const map = { ...NOTE, colorNotes: [{ i: 1 }, {}, {}, { i: -1 }], colorNotesData: [{ x: 'left' }], arcs: [{}] };
  expect(faults(map)).toEqual([
    'missing-row colorNotes[0].i',
    'bad-value colorNotesData[0].x',
    'missing-row colorNotes[3].i',
    'missing-row arcs[0].ai',
  ]);
  expect(loadBeatmap(map).objects.map(({ path }) => path)).toEqual(['colorNotes[1]', 'colorNotes[2]']);
});

test('what Heck or another version would read is reported, and not used', () => {
  const customData = { customEvents: [{ t: 'AssignPlayerToTrack', d: { track: 'a' } }], bookmarks: [{}] };
  expect(faults({ ...NOTE, customData })).toEqual(['unknown-property customData.customEvents']);
  expect(loadBeatmap({ ...NOTE, customData }).tracks).toEqual([]);
  expect(faults({ ...NOTE, version: '3.3.0' })).toEqual(['unknown-property colorNotesData']);
  expect(faults({ version: '3.3.0', _notes: [{}] })).toEqual(['unknown-property _notes']);
});

describe('NJS events', () => {
  const changesOf = (njsEvents, njsEventData, beats) => {
    const settings = { ...readMapOptions({}), bpm: 120 };
    const song = readSong(new Reader({ version: '4.1.0', njsEvents, njsEventData }, settings), settings);
    return beats.map((beat) => njsChangeAt(song.njsEvents, song.tempo.clockAt(beat)));
  };

  test('blend from 0 with the easing of the next event, in order of time, and hold where they say so', () => {
    const events = [{ b: 12, i: 2 }, { b: 4 }, { b: 8, i: 1 }, { b: 16, i: 3 }];
    const rows = [{ d: 8 }, { d: 99, p: 1 }, { d: -8, e: 1 }, { d: 2, e: -1 }];
    const beats = [-1, 1, 4, 6, 10, 12, 15.9, 16, Infinity];
    expect(changesOf(events, rows, beats)).toEqual([0, 2, 8, 8, 4, -8, -8, 2, 2]);
  });

  test('on one beat make a jump', () => {
    expect(changesOf([{}, { b: 4, i: 1 }, { b: 4 }], [{ d: 2 }, { d: 6 }], [0, 2, 4])).toEqual([2, 4, 2]);
  });

  // The values of easings.net at 0.25.
  test.each([
    [2, 0.4375],
    [3, 0.125],
    [21, 0.06699],
    [22, -0.06414],
    [24, -0.09968],
    [26, 0.91161],
    [27, 0.01197],
    [28, 0.02734],
    [29, 0.47266],
  ])('have easing %d', (number, quarter) => {
    expect([0, 0.25, 1].map(gameEasing(number))).toEqual([0, quarter, 1].map((value) => expect.closeTo(value, 4)));
  });

  test.each([
    [100, 10.783],
    [101, 15.787],
    [102, 13.249],
  ])("have the game's own easing %d", (number, speed) => {
    const speeds = [0, 0.25, 1].map((share) => 10 + 10 * gameEasing(number)(share));
    expect(speeds).toEqual([10, expect.closeTo(speed, 3), expect.closeTo(20, 1)]);
  });

  test.each([4, 18, 31, -2])('with the easing %d, which the game lacks, hold the speed and are reported', (e) => {
    expect(changesOf([{ b: 4 }], [{ d: 6, e }], [3.9, 4])).toEqual([0, 6]);
    expect(faults({ ...NOTE, njsEvents: [{}], njsEventData: [{ e }] })).toEqual(['unknown-easing njsEventData[0].e']);
  });
});

describe('AudioData.dat', () => {
  const INFO = { ...INFO_V4, audio: { bpm: 120, audioDataFilename: 'AudioData.dat' } };
  const open = async (files) => {
    const [hard] = (await openMapZip(zipOf({ 'Info.dat': INFO, 'HardStandard.dat': NOTE, ...files }))).difficulties;
    return loadBeatmap(await hard.read(), hard);
  };

  test('gives v4 its tempo, and leaves v3 its own', async () => {
    const beatmap = await open({ 'audiodata.dat': AUDIO_DATA });
    expect([beatmap.secondsAt(4), beatmap.secondsAt(10), beatmap.diagnostics]).toEqual([2, 6, []]);
    expect(loadBeatmap({ colorNotes: [] }, { bpm: 120, audioData: AUDIO_DATA }).secondsAt(10)).toBe(5);
  });

  test.each([
    ['missing-file', undefined, 'is missing'],
    ['invalid-audio-data', '{', 'line 1, column 2'],
    ['invalid-audio-data', { ...AUDIO_DATA, songFrequency: 0 }, 'songFrequency'],
    ['invalid-audio-data', { ...AUDIO_DATA, bpmData: [{ ei: 9, sb: 2, eb: 1 }] }, 'bpmData[0].eb'],
  ])('is named in the error %s, and the BPM of Info.dat stands in', async (code, content, cause) => {
    const beatmap = await open(content && { 'AudioData.dat': content });
    expect(beatmap.diagnostics).toMatchObject([{ severity: 'error', code, message: expect.stringContaining(cause) }]);
    expect([beatmap.diagnostics[0].message, beatmap.secondsAt(10)]).toEqual([
      expect.stringMatching('AudioData.dat'),
      5,
    ]);
  });

  test('is asked for where only Info.dat was read', () => {
    expect(faults(NOTE, { audioDataFile: 'AudioData.dat' })).toEqual(['tempo-unknown ']);
  });

  test('gives the BPM where there is no Info.dat', async () => {
    const [loose] = (await openMapZip(zipOf({ 'A.dat': NOTE, 'AudioData.dat': AUDIO_DATA }))).difficulties;
    expect(loadBeatmap(await loose.read(), loose).secondsAt(10)).toBe(6);
  });
});

test('optimizing keeps a v4 file, or makes it smaller on request', () => {
  const text = JSON.stringify(V4_MAP, null, 2).replace('"b": 9', '"b": 9.000');
  expect(optimizeBeatmap(text).output).toBe(text);
  expect(optimizeBeatmap(text, { minify: true, round: true }).output).toBe(JSON.stringify(V4_MAP));
});

test.skipIf(!hasCorpus)('a real v4 map loads from its folder', async () => {
  const folder = corpusPath('map-folders', 'v4-heavenly-jumpstyle');
  const { difficulties } = await openMapFiles(
    readdirSync(folder).map((name) => new File([readFileSync(`${folder}/${name}`)], name)),
  );
  expect(difficulties.map(({ njs }) => njs)).toEqual([16, 10]);
  for (const difficulty of difficulties) {
    const bytes = await difficulty.read();
    const { colorNotes = [], bombNotes = [], obstacles = [], arcs = [] } = JSON.parse(Buffer.from(bytes).toString());
    const beatmap = loadBeatmap(bytes, difficulty);
    expect(beatmap.diagnostics).toEqual([]);
    expect(beatmap.objects).toHaveLength(colorNotes.length + bombNotes.length + obstacles.length + arcs.length);
    expect(beatmap.secondsAt(100)).toBeCloseTo(100, 3);
  }
});

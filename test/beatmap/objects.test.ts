import fc from 'fast-check';
import { loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { animate, assignPath, event, instancesOf, onlyInstance, SONG, v2Map, v3Map } from './maps.js';
import { randomMap, randomV4Map } from './random-map.js';

const cutsOf = (map, options) =>
  loadBeatmap(map, options).objects.map(({ type, saber, direction, column, layer }) => [
    type,
    saber,
    direction,
    column,
    layer,
  ]);

describe('an object tells', () => {
  const slider = { b: 10, x: 1, y: 2, c: 1, d: 2, tb: 11, tx: 3 };
  const map = {
    version: '3.3.0',
    colorNotes: [{ b: 10, x: 3, y: 1, c: 0, d: 5 }],
    bombNotes: [{ b: 10, x: 2, y: 2 }],
    obstacles: [{ b: 10, d: 2, x: 0, y: 2, w: 3, h: 3 }],
    sliders: [slider],
    burstSliders: [{ ...slider, sc: 2 }],
    customData: { environment: [{ geometry: { type: 'Cube', material: {} } }] },
  };

  test('its saber, direction, column and layer', () => {
    expect(cutsOf(map)).toEqual([
      ['note', 'left', 5, 3, 1],
      ['bomb', undefined, undefined, 2, 2],
      ['wall', undefined, undefined, 0, 2],
      ['arc', 'right', 2, 1, 2],
      ['chainLink', 'right', 8, 1, 2],
      ['geometry', undefined, undefined, undefined, undefined],
    ]);
  });

  test('each of the nine directions', () => {
    const directions = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    expect(cutsOf({ colorNotes: directions.map((d) => ({ d })) }).map((cut) => cut[2])).toEqual(directions);
  });

  test('them as they are played, left-handed and with mods', () => {
    expect(cutsOf(map, { leftHanded: true }).slice(0, 4)).toEqual([
      ['note', 'right', 4, 0, 1],
      ['bomb', undefined, undefined, 1, 2],
      ['wall', undefined, undefined, 1, 2],
      ['arc', 'left', 3, 2, 2],
    ]);
    const _notes = [
      { _lineIndex: 2500, _lineLayer: 1250, _cutDirection: 1100 },
      { _cutDirection: 2030 },
      { _cutDirection: 1, _customData: { _position: [-0.5, 4], _cutDirection: 170 } },
      { _cutDirection: 0, _customData: { _cutDirection: 0 } },
    ];
    expect(cutsOf(v2Map([], { _notes })).map((cut) => cut.slice(2))).toEqual([
      [2, 1.5, 0.25],
      [8, 0, 0],
      [0, 1.5, 4],
      [1, 0, 0],
    ]);
  });

  test('when it appears and leaves, if that is known', () => {
    const lives = (...args) =>
      loadBeatmap(...args).objects.map(({ spawnBeat, despawnBeat }) => [spawnBeat, despawnBeat]);
    expect(lives(map, SONG)).toEqual([
      [7, 12],
      [7, 12],
      [7, 14],
      [7, 12],
      [8, 13],
      [-Infinity, Infinity],
    ]);
    expect(lives(v3Map([animate(0, { time: [0] })]), SONG)).toEqual([[7, Infinity]]);
    expect(lives(v3Map())).toEqual([[undefined, undefined]]);
  });

  test('the very beats between which frames hold it, in the same list for both placements', () => {
    const maps = fc.tuple(fc.constantFrom(randomMap, randomV4Map), fc.nat()).map(([make, seed]) => make(seed, 30));
    const property = fc.property(maps, (map) => {
      const [game, straight] = ['game', 'straight'].map((placement) => loadBeatmap(map, { ...SONG, placement }));
      const timeless = ({ objects }) => objects.map(({ spawnBeat, despawnBeat, ...rest }) => rest);
      expect(timeless(straight)).toEqual(timeless(game));
      for (const beatmap of [game, straight]) {
        for (let beat = -2; beat < 20; beat += Math.SQRT1_2) {
          const live = beatmap.objects.flatMap((each, index) =>
            each.spawnBeat <= beat && beat < each.despawnBeat ? index : [],
          );
          expect([...beatmap.frame(beat).objects.sort()]).toEqual(live);
        }
      }
    });
    fc.assert(property, { numRuns: 15 });
  });
});

describe('a mod that Info.dat does not list does nothing to a frame', () => {
  const customData = { track: 'a', coordinates: [5, 0], color: [0, 1, 0], animation: { dissolveArrow: [0.25] } };
  const events = [
    animate(0, { dissolve: [0.5], time: [0.5] }),
    assignPath(0, { scale: [2, 2, 2] }),
    event(0, 'AssignTrackParent', { parentTrack: 'p', childrenTracks: ['a'], localPosition: [10, 0, 0] }),
    event(0, 'AssignPlayerToTrack', { track: 'p' }),
  ];
  const note = { b: 10, x: 2, d: 1 };
  const map = v3Map(events, {
    colorNotes: [{ ...note, customData }],
    customData: { fakeBombNotes: [{ b: 10 }], environment: [{ geometry: { type: 'Cube', material: {} } }] },
  });
  const load = (requirements, suggestions) => loadBeatmap(map, { ...SONG, requirements, suggestions });
  const types = ({ objects }) => objects.map(({ type }) => type);

  test('neither', () => {
    const beatmap = load([]);
    const plain = { version: '3.3.0', colorNotes: [note], bombNotes: [{ b: 10 }] };
    expect(instancesOf(beatmap, 9)).toEqual(instancesOf(plain, 9, SONG));
    expect(beatmap.objects.map(({ fake }) => fake)).toEqual([false, false]);
    expect([beatmap.playerMatrix(9), beatmap.trackValue('a', 'dissolve', 9)]).toEqual([undefined, [0.5]]);
    expect(beatmap.diagnostics.map(({ code }) => code)).toEqual(['missing-requirement', 'missing-requirement']);
  });

  test('Noodle', () => {
    const beatmap = load([], ['Chroma']);
    expect(types(beatmap)).toEqual(['note', 'bomb', 'geometry']);
    expect(instancesOf(beatmap, 10)[0]).toMatchObject({ position: [0.3, 0.85, 0.9], color: [0, 1, 0, 1], dissolve: 1 });
    const painted = loadBeatmap(v3Map([animate(0, { color: [1, 1, 0, 1] })]), { ...SONG, requirements: ['Chroma'] });
    expect(onlyInstance(painted, 10).color).toEqual([1, 1, 0, 1]);
  });

  test('but Chroma also runs under its first name', () => {
    const [old, listed] = [load([], ['Chroma Lighting Events']), load(['Chroma'])];
    expect([instancesOf(old, 10), old.diagnostics]).toEqual([instancesOf(listed, 10), listed.diagnostics]);
  });

  test('and without requirements, every mod runs', () => {
    const [bare, listed] = [loadBeatmap(map, SONG), load(['Noodle Extensions', 'Chroma'])];
    expect([instancesOf(bare, 10), bare.diagnostics]).toEqual([instancesOf(listed, 10), []]);
    expect(instancesOf(bare, 10)[0]).toMatchObject({ color: [0, 1, 0, 1], dissolve: 0.5 });
  });

  test('and a track that would scale or move a note gets the warning, unlike one that only scenery is on', () => {
    const warned = (map) => loadBeatmap(map, { ...SONG, requirements: ['Chroma'] }).diagnostics.map(({ path }) => path);
    const scaling = [animate(0, { scale: [2, 2, 2] })];
    expect(warned(v3Map(scaling))).toEqual(['customData.customEvents[0].d.scale']);
    const environment = [{ id: 'Ring', lookupMethod: 'Contains', track: 'a' }];
    expect(warned(v3Map(scaling, { colorNotes: [note], customData: { environment } }))).toEqual([]);
    const _customEvents = [{ _time: 0, _type: 'AnimateTrack', _data: { _track: 'a', _position: [1, 0, 0] } }];
    const _notes = [{ _time: 10, _customData: { _track: ['a'] } }];
    expect(warned({ _version: '2.2.0', _notes, _customData: { _customEvents } })).toEqual([
      '_customData._customEvents[0]._data._position',
    ]);
  });

  test('Chroma', () => {
    const beatmap = load(['Noodle Extensions']);
    expect(types(beatmap)).toEqual(['note', 'bomb']);
    expect(instancesOf(beatmap, 10)[0]).toEqual({
      ...instancesOf(load(undefined), 10)[0],
      color: [0.78, 0.08, 0.08, 1],
    });
  });
});

import { INSTANCE_FLOATS, loadBeatmap } from 'kinevox/beatmap';
import { animate, event, SONG, v2Event, v2Map, v3Map } from '../../beatmap/maps.js';
import { randomMap, randomV4Map } from '../../beatmap/random-map.js';
import { V4_MAP } from '../../beatmap/v4-maps.js';
import type { FuzzTarget } from '../target.js';

const BEATS = [-Infinity, 0, 1.5, 6, 10, 11.25, Infinity];
const REQUIREMENTS = [
  undefined,
  undefined,
  ['Noodle Extensions', 'Chroma'],
  ['Noodle Extensions'],
  ['Chroma', 'Mapping Extensions'],
];
const FADE = [
  [1, 0],
  [0, 1, 'easeOutExpo'],
];

const V2 = v2Map(
  [
    v2Event(0, 'AnimateTrack', {
      _track: ['a', 'p'],
      _duration: 9,
      _easing: 'easeOutBack',
      _position: [0, 1, 0],
      _time: 'fade',
    }),
    v2Event(1, 'AssignPathAnimation', {
      _track: 'a',
      _rotation: [
        [0, 0, 0, 0],
        [0, 180, 0, 1],
      ],
      _dissolve: null,
    }),
    v2Event(2, 'AssignTrackParent', { _parentTrack: 'p', _childrenTracks: ['a', 'me'], _rotation: [0, 90, 0] }),
    v2Event(3, 'AssignPlayerToTrack', { _track: 'me', _target: 'Root' }),
    v2Event(4, 'AssignFogTrack', { _track: 'p' }),
  ],
  {
    _obstacles: [
      {
        _time: 9,
        _type: 1,
        _duration: 2,
        _width: 1,
        _customData: { _scale: [1, 2], _rotation: 5, _fake: true, _animation: { _dissolve: 'fade' } },
      },
    ],
    _events: [
      { _time: 2, _type: 100, _floatValue: 90 },
      { _time: 3, _type: 14, _value: 2 },
      {
        _time: 4,
        _type: 1,
        _customData: {
          _color: [1, 0, 0],
          _lerpType: 'HSV',
          _lightGradient: { _endColor: [0, 0, 1], _easing: 'easeStep' },
        },
      },
    ],
    _customData: {
      _pointDefinitions: [{ _name: 'fade', _points: FADE }],
      _environment: [{ _id: '(?i)[^]a-z]\\(Ring\\)$', _lookupMethod: 'Regex', _track: 'piece' }],
    },
  },
);

const V3 = v3Map(
  [
    animate(0, {
      duration: 4,
      repeat: 3,
      color: ['baseNote0Color.s2', [2, 2, 2, 2, 'opDiv']],
      rotation: [0, 'baseHeadRotation.y', 0],
    }),
    event(1, 'AnimateComponent', { track: 'a', duration: 2, BloomFogEnvironment: { offset: 'fade', height: null } }),
    event(1, 'Blit', {
      asset: 'sky',
      duration: 2,
      properties: [
        { id: 'x', type: 'Float', value: FADE },
        { id: 'y', type: 'Keyword', value: true },
      ],
    }),
    event(2, 'SetRenderingSettings', { renderSettings: { fogColor: [1, 0, 0, 1], fog: 1 } }),
    event(3, 'AssignObjectPrefab', { colorNotes: { track: 'model' } }),
  ],
  {
    rotationEvents: [{ b: 1, e: 1, r: 15 }],
    customData: { pointDefinitions: { fade: FADE }, fakeBombNotes: [{ b: 6 }] },
  },
);

export default {
  format: 'json',
  seeds: () => {
    const texts = [V2, V3, V4_MAP, randomMap(1, 6), randomV4Map(2, 16)].map((map) => JSON.stringify(map));
    const edited = `// mine\n${texts[0].replaceAll(']}', '], /* end */}')}`;
    return [...texts, edited].map((text) => new TextEncoder().encode(text));
  },
  run(input, arena) {
    // Mutations change the length, and so try every way to play.
    const play = {
      placement: input.length % 4 === 0 ? 'straight' : 'game',
      leftHanded: input.length % 3 === 0,
    } as const;
    const requirements = REQUIREMENTS[input.length % REQUIREMENTS.length];
    const beatmap = loadBeatmap(input, { ...SONG, ...play, requirements, arena });
    if (input.length % 7 < 4) beatmap.setBase('baseHeadPosition', [0.2, 1.6, -0.3]);
    const scenery = [...beatmap.tracks, ...beatmap.environment, ...beatmap.prefabs];
    const out = arena.f32(beatmap.maxLiveObjects * INSTANCE_FLOATS);
    beatmap.setBase('baseNote0Color', [1, 0.5, 0, 1]);
    beatmap.advance(0.1);
    const valuesAt = (beat) =>
      beatmap.tracks.map((track) =>
        beatmap
          .trackProperties(track)
          .map(({ property, isPath }) =>
            isPath ? beatmap.pathValue(track, property, beat, 0.5) : beatmap.trackValue(track, property, beat),
          ),
      );
    const moments = BEATS.map((beat) => {
      const { objects, instances } = beatmap.frame(beat, out);
      return [
        objects,
        instances,
        valuesAt(beat),
        [...objects].map((index) => beatmap.objects[index].type === 'arc' && beatmap.arcCurve(index, beat)),
        beatmap.trackMatrices(scenery, beat),
        beatmap.playerMatrix(beat),
        beatmap.fogTrack(beat),
        beatmap.vivifyValue('sky', 'x', beat),
      ].join(';');
    });
    return [beatmap.diagnostics, beatmap.lastBeat, moments];
  },
} satisfies FuzzTarget;

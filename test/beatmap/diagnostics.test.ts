import { loadBeatmap } from 'kinevox/beatmap';
import { describe, expect, test } from 'vitest';
import { MAX_DIAGNOSTICS, Report } from '../../bindings/beatmap/load/report.js';
import { animate, assignPath, event, onlyInstance, v2Event, v2Map, v3Map } from './maps.js';

const FIELDS = 'customData.customEvents[0].d';
const diagnosticsOf = (map) => loadBeatmap(map).diagnostics;
const brief = (map) =>
  diagnosticsOf(map).map(({ severity, code, path, suggestion }) => [severity, code, path, suggestion]);
const withNote = (customData, events = []) => v3Map(events, { colorNotes: [{ b: 10, x: 2, customData }] });

test('a diagnostic says what, where, when and what to write', () => {
  expect(
    diagnosticsOf(
      v3Map([
        animate(7, {
          dissolve: [
            [0, 0],
            [1, 1, 'EaseOutExpo'],
          ],
        }),
      ]),
    ),
  ).toEqual([
    {
      severity: 'warning',
      code: 'unknown-flag',
      path: `${FIELDS}.dissolve[1]`,
      beat: 7,
      message: 'The game ignores the unknown flag "EaseOutExpo"',
      suggestion: 'easeOutExpo',
    },
  ]);
});

describe('a field of an event', () => {
  test.each([
    ['error', 'unknown-easing', { dissolve: [[0, 0, 'easeinoutsine']] }, 'dissolve[0]', 'easeInOutSine'],
    ['error', 'unknown-easing', { easing: 'easeOutQaud' }, 'easing', 'easeOutQuad'],
    ['error', 'wrong-count', { color: [1, 0, 0] }, 'color'],
    [
      'error',
      'wrong-count',
      {
        dissolve: [
          [0, 0],
          ['1.5', 1],
        ],
      },
      'dissolve[1]',
      '1.5',
    ],
    ['error', 'bad-shape', { dissolve: 0 }, 'dissolve'],
    ['error', 'unknown-base', { scale: ['baseHeadPos1tion'] }, 'scale', 'baseHeadPosition'],
    ['error', 'bad-operation', { dissolve: [1, [2, 'opmul']] }, 'dissolve', 'opMul'],
    ['error', 'bad-value', { duration: 'long' }, 'duration'],
    ['error', 'bad-value', { track: 5 }, 'track'],
    ['warning', 'unknown-property', { arrowDissolve: [0] }, 'arrowDissolve', 'dissolveArrow'],
    ['warning', 'unknown-property', { _duration: 2 }, '_duration', 'duration'],
    ['warning', 'unknown-property', { _position: [0, 0, 0] }, '_position', 'offsetPosition'],
    ['warning', 'unknown-property', { 'no such': [0] }, '["no such"]'],
    ['warning', 'unknown-track', { track: ['a', 'A'] }, 'track', 'a'],
    ['warning', 'fractional-repeat', { repeat: 1.5 }, 'repeat', '2'],
    ['warning', 'unknown-flag', { color: [[0, 0, 0, 0, 0, 'hsvLerp']] }, 'color[0]', 'lerpHSV'],
    ['warning', 'ignored-flag', { rotation: [[0, 0, 0, 0, 'splineCatmullRom']] }, 'rotation[0]'],
    [
      'warning',
      'ignored-flag',
      {
        dissolve: [
          [0, 0],
          [1, 1, 'easeStep', 'easeInQuad'],
        ],
      },
      'dissolve[1]',
    ],
    [
      'warning',
      'not-a-number',
      {
        dissolve: [
          [0, null],
          [1, 1],
        ],
      },
      'dissolve[0]',
      '0',
    ],
    [
      'warning',
      'time-above-one',
      {
        dissolve: [
          [0, 0],
          [1, 2],
          [1, 3],
        ],
      },
      'dissolve[1]',
    ],
    [
      'warning',
      'time-below-zero',
      {
        dissolve: [
          [0, -1],
          [1, 1],
        ],
      },
      'dissolve[0]',
    ],
    [
      'warning',
      'unsorted-times',
      {
        dissolve: [
          [0, 1],
          [1, 0.5],
        ],
      },
      'dissolve[1]',
    ],
    [
      'warning',
      'half-turn',
      {
        rotation: [
          [0, 0, 0, 0],
          [0, 180, 0, 1],
        ],
      },
      'rotation[1]',
    ],
    ['warning', 'division-drops-alpha', { color: [1, 1, 1, 1, [2, 2, 2, 2, 'opDiv']] }, 'color'],
    ['warning', 'shared-suffix', { scale: ['baseHeadPosition.x', 'baseHeadPosition.y', 0] }, 'scale'],
    ['warning', 'rotation-base-with-modifier', { rotation: ['baseHeadRotation', [1, 1, 1, 'opAdd']] }, 'rotation'],
  ])('gives the %s %s for %j', (severity, code, fields, path, suggestion) => {
    const map = v3Map([animate(0, { interactable: [0.5], ...fields })]);
    expect(brief(map)).toEqual([[severity, code, FIELDS + (path.startsWith('[') ? '' : '.') + path, suggestion]]);
    // An error discards the whole event, and a warning none of it.
    expect(loadBeatmap(map).trackValue('a', 'interactable', 9)).toEqual(severity === 'error' ? undefined : [0.5]);
  });
});

describe('an event', () => {
  const adopt = (b, parentTrack, childrenTracks) => event(b, 'AssignTrackParent', { parentTrack, childrenTracks });

  test.each([
    ['error', 'missing-track', [event(0, 'AnimateTrack', {})], FIELDS],
    ['error', 'missing-track', [animate(0, { track: [] })], FIELDS],
    ['error', 'bad-value', [{ b: 0, d: {} }], 'customData.customEvents[0].t'],
    ['error', 'bad-value', [7], 'customData.customEvents[0]'],
    ['error', 'parent-cycle', [adopt(0, 'a', ['a'])], `${FIELDS}.childrenTracks`],
    ['error', 'parent-cycle', [adopt(1, 'a', ['p']), adopt(0, 'p', ['a'])], `${FIELDS}.childrenTracks`],
    [
      'error',
      'unknown-target',
      [event(0, 'AssignPlayerToTrack', { track: 'a', target: 'head' })],
      `${FIELDS}.target`,
      'Head',
    ],
    [
      'error',
      'wrong-count',
      [event(0, 'Blit', { properties: [{ type: 'Color', value: [1] }] })],
      `${FIELDS}.properties[0].value`,
    ],
    ['warning', 'unknown-event', [event(0, 'animateTrack', {})], 'customData.customEvents[0].t', 'AnimateTrack'],
    ['warning', 'ignored-repeat', [assignPath(0, { repeat: 2 })], `${FIELDS}.repeat`],
    ['warning', 'unknown-property', [assignPath(0, { position: [0, 0, 0] })], `${FIELDS}.position`, 'offsetPosition'],
    [
      'warning',
      'unknown-property',
      [event(0, 'AnimateComponent', { track: 'a', BloomFogEnvironment: { starty: [0] } })],
      `${FIELDS}.BloomFogEnvironment.starty`,
      'startY',
    ],
  ])('gives the %s %s for %j', (severity, code, events, path, suggestion) => {
    expect(brief(v3Map(events))).toEqual([[severity, code, path, suggestion]]);
    expect(onlyInstance(v3Map(events), 10).position).toEqual([0.3, 0.8583, 0]);
  });

  test('in v2 is discarded for an unknown property, but not for a field of v3', () => {
    const map = (more) => v2Map([v2Event(0, 'AnimateTrack', { _track: 'a', _dissolve: [0], ...more })]);
    expect(brief(map({ scale: [1, 1, 1] }))).toEqual([
      ['error', 'unknown-property', '_customData._customEvents[0]._data.scale', '_scale'],
    ]);
    expect(onlyInstance(map({ scale: [1, 1, 1] }), 10).dissolve).toBe(1);
    expect(brief(map({ repeat: 1 }))[0][0]).toBe('warning');
    expect(onlyInstance(map({ repeat: 1 }), 10).dissolve).toBe(0);
  });
});

describe('a named definition', () => {
  const named = (pointDefinitions, events) => v3Map(events, { customData: { pointDefinitions } });

  test('that does not exist erases the property', () => {
    const map = named({ fadeOut: [0] }, [animate(1, { dissolve: 'fadeout' }), animate(0, { dissolve: 'fadeOut' })]);
    expect(brief(map)).toEqual([['error', 'unknown-definition', `${FIELDS}.dissolve`, 'fadeOut']]);
    expect([0, 1].map((beat) => loadBeatmap(map).trackValue('a', 'dissolve', beat))).toEqual([[0], undefined]);
    expect(brief(named({}, [animate(0, { dissolve: 'toString' })]))[0][1]).toBe('unknown-definition');
  });

  test('is warned about once, refused at each use, and not checked unused', () => {
    const definitions = { 'my fade': [[0, 0, 'Typo']], unused: [] };
    const events = [1, 2].flatMap((beat) => [
      animate(beat, { dissolve: 'my fade' }),
      animate(beat, { scale: 'my fade' }),
    ]);
    const path = 'customData.pointDefinitions["my fade"][0]';
    const found = diagnosticsOf(named(definitions, events)).map((each) => [each.code, each.path, each.beat]);
    expect(found).toEqual([
      ['unknown-flag', path, 1],
      ['wrong-count', path, 1],
      ['wrong-count', path, 2],
    ]);
  });

  test('in v2 keeps the first of a name, with a warning where a later one differs', () => {
    const _pointDefinitions = [0.25, 0.25, 0.5].map((value) => ({ _name: 'fade', _points: [value] }));
    const map = v2Map([v2Event(0, 'AnimateTrack', { _track: 'a', _dissolve: 'fade' })], {
      _customData: { _pointDefinitions },
    });
    expect(brief(map)).toEqual([
      ['warning', 'repeated-definition', '_customData._pointDefinitions[2]._points', undefined],
    ]);
    expect(onlyInstance(map, 10).dissolve).toBe(0.25);
  });
});

describe('an object', () => {
  test('ignores an unknown property', () => {
    const map = withNote({ animation: { arrowDissolve: [0], dissolve: [0.5] } });
    expect(brief(map)).toEqual([
      ['warning', 'unknown-property', 'colorNotes[0].customData.animation.arrowDissolve', 'dissolveArrow'],
    ]);
    expect(onlyInstance(map, 10)).toMatchObject({ dissolve: 0.5, dissolveArrow: 1 });
  });

  test('with a bad definition loses its animation and coordinates, but not its colour or its tracks', () => {
    const animation = { scale: [1], dissolve: [0.5], color: [1, 2, 3, 4] };
    const map = withNote({ track: 'a', coordinates: [9, 9], animation }, [animate(0, { dissolveArrow: [0] })]);
    expect(diagnosticsOf(map)).toMatchObject([{ severity: 'error', code: 'wrong-count', beat: 10 }]);
    expect(onlyInstance(map, 10)).toMatchObject({
      dissolve: 1,
      dissolveArrow: 0,
      color: [1, 2, 3, 4],
      position: [0.3, 0.8583, 0],
    });
  });

  test('or a map that spells a key as the other version does is warned', () => {
    expect(brief(withNote({ _track: 'a' }))).toEqual([
      ['warning', 'unknown-property', 'colorNotes[0].customData._track', 'track'],
    ]);
    expect(brief(v2Map([], { _customData: { customEvents: [] } }))).toEqual([
      ['warning', 'unknown-property', '_customData.customEvents', '_customEvents'],
    ]);
  });

  test('with a bad colour animation keeps the rest', () => {
    expect(onlyInstance(withNote({ animation: { dissolve: [0.5], color: [1] } }), 10).dissolve).toBe(0.5);
  });

  test('reports fields of the wrong type, on arcs too', () => {
    const map = v3Map([], {
      colorNotes: [{ x: {}, customData: { localRotation: [0, 0] } }],
      sliders: [{ customData: { animation: [] } }],
    });
    expect(diagnosticsOf(map).map(({ code, path }) => `${code} ${path}`)).toEqual([
      'bad-value colorNotes[0].x',
      'bad-value colorNotes[0].customData.localRotation',
      'bad-value sliders[0].customData.animation',
    ]);
  });
});

test('what is fine gets no diagnostic', () => {
  const owners = {
    environment: [{ track: 'piece', geometry: { type: 'Cube', material: { track: 'inline' } } }],
    materials: { glass: { track: 'material' } },
    fakeBurstSliders: [{ customData: { track: 'chain' } }],
  };
  const events = [
    animate(9, { track: ['piece', 'inline', 'material', 'chain', 'prefab', 'model', 'parent'], color: [5, 5, 5, -50] }),
    animate(1, {
      duration: 2,
      repeat: 1000,
      dissolve: [
        [0, 0, 'easeInQuad'],
        [0, 0.5],
        [1, 0.5],
      ],
      scale: null,
    }),
    animate(2, {
      rotation: [
        [0, 0, 0, 0.5],
        [0, 180, 0, 0.5],
        [0, 359, 0, 1],
      ],
      time: [[0.5, 7]],
    }),
    animate(3, {
      localRotation: [0, 0, 0, ['baseHeadRotation', 'opAdd']],
      scale: ['baseHeadPosition.x', 'baseHeadPosition.x', 1],
    }),
    event(4, 'InstantiatePrefab', { asset: 'a.prefab', track: 'prefab' }),
    event(4, 'AssignObjectPrefab', { colorNotes: { track: 'model' } }),
    event(4, 'AssignTrackParent', { parentTrack: 'parent', childrenTracks: ['a'], worldPositionStays: false }),
    event(5, 'EventOfAnotherMod', { anything: [1] }),
  ];
  expect(diagnosticsOf(v3Map(events, { customData: owners }))).toEqual([]);
});

test('one entry stands for all diagnostics past the limit, and is an error if any of them is', () => {
  const report = new Report();
  for (let i = 0; i <= MAX_DIAGNOSTICS; i++) report.warn('odd', '', 'Odd');
  expect(report.diagnostics.at(-1)).toMatchObject({ severity: 'warning', code: 'too-many-diagnostics' });
  report.error('bad', '', 'Bad');
  report.warn('odd', '', 'Odd');
  expect(report.diagnostics.slice(MAX_DIAGNOSTICS - 1)).toMatchObject([{ code: 'odd' }, { severity: 'error' }]);
});

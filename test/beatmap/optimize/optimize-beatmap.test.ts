import fc from 'fast-check';
import { optimizeBeatmap } from 'kinevox/beatmap';
import { optimizePoints } from 'kinevox/points';
import { expect, test } from 'vitest';
import { curves } from '../../points/authoring/curves.js';
import { thrownBy } from '../../support/errors.js';
import { ENCODINGS } from '../files/encodings.js';

/** A text in which «marked» parts are those that must go. */
function marked(text) {
  return { before: text.replace(/[«»]/g, ''), after: text.replace(/«.*?»/gs, '') };
}

function expectCuts(text, options) {
  const { before, after } = marked(text);
  const result = optimizeBeatmap(before, options);
  expect(result.output).toBe(after);
  return result;
}

const LINE = '[[0,0],«[0.5,0.5],»[1,1]]';
const NEARLY_ONE = '[[1,0],[0.9995,0.5],[1,1]]';
const event = (type, data) => `{"t":"${type}","d":{"track":"a",${data}}}`;
const withEvents = (events, definitions = '') =>
  `{"version":"3.0.0","customData":{"customEvents":[${events}],"pointDefinitions":{${definitions}}}}`;

const ODD_TEXT = [
  ' {"z": "}] \\" \\\\", "2": 1.50, "1": 1E3, "big": 12345678901234567890, "日本 🎵 \u5b5d\u2c22": -0.0,',
  '\t"colorNotes" : [ null, { "custom\\u0044ata" : { "animation" : {',
  '  "dissolve": [[0,0], [0.5,0.5], [1,1]],',
  '  "dissolve" : [',
  '    [ 0.0, 0 ] ,',
  '    «[ 25e-2, 0.25, "a],[b" ] ,',
  '    [0.50,0.5]',
  '    ,»[ 1.000, 1 ]',
  '  ] } } } ], "version": "3.2.0" }',
  '',
].join('\r\n');

test.each(Object.keys(ENCODINGS))('cuts keys from %s and leaves every other byte', (name) => {
  const { before, after } = marked(ODD_TEXT);
  const padded = Buffer.concat([Buffer.alloc(1), ENCODINGS[name](before)]);
  const { output, ...totals } = optimizeBeatmap(padded.subarray(1));
  expect(Buffer.from(output)).toEqual(ENCODINGS[name](after));
  expect(totals).toEqual({ keysBefore: 4, keysAfter: 2, maxError: 0, maxAngleError: 0 });
});

test('keeps the mark of a string, and bytes that are not UTF-8', () => {
  expectCuts(`\ufeff${ODD_TEXT}`);
  const { before, after } = marked(withEvents([], `"caf\xe9":${LINE}`));
  expect(Buffer.from(optimizeBeatmap(Buffer.from(before, 'latin1')).output).toString('latin1')).toBe(after);
});

test('finds points in every place of v3 and v2', () => {
  expectCuts(
    withEvents([
      event('AnimateTrack', `"time":${LINE},"_height":${LINE},"unknown":[[0,0],[0,0.5],[0,1]]`),
      event('AssignPathAnimation', `"dissolveArrow":${LINE}`),
      event('AnimateComponent', `"BloomFogEnvironment":{"offset":${LINE}}`),
      event('SetMaterialProperty', `"properties":[{"id":"_A","type":"Float","value":${LINE}}]`),
    ]),
  );
  expectCuts(`{"_version":"2.2.0","_obstacles":[{"_customData":{"_animation":{"_dissolve":${LINE}}}}],
    "_customData":{"_pointDefinitions":[{"_name":"a","_points":${LINE}},{"_name":"a","_points":${LINE}}]}}`);
});

test('a named definition keeps the tolerance as every kind that it is used for', () => {
  const spin = (mark) => `[[0,0,0,0],${mark('[0,120,0,0.5],')}[0,240,0,1]]`;
  const uses = event('AnimateTrack', '"scale":"both","localRotation":"both","position":"one"');
  expectCuts(withEvents([uses], `"both":${spin(String)},"one":${spin((key) => `«${key}»`)},"unused":${spin(String)}`));
});

test('a constant keeps its last key, whose time the latch reads', () => {
  expectCuts(withEvents([event('AnimateTrack', '"dissolve":[«[1,0],[1,0.2],»[1,0.7]]')]));
});

test('values that act as switches do not move at all', () => {
  const shader = (type, points) => event('Blit', `"properties":[{"type":"${type}","value":${points}}]`);
  const events = [
    event('AnimateTrack', `"interactable":${NEARLY_ONE}`),
    event('AnimateTrack', `"time":${NEARLY_ONE}`),
    event('AnimateTrack', `"dissolve":"named","interactable":"named"`),
    event('AnimateTrack', `"interactable":${LINE}`),
    shader('Keyword', NEARLY_ONE),
    shader('Float', '[[1,0],«[0.9995,0.5],»[1,1]]'),
  ];
  expect(expectCuts(withEvents(events, `"named":${NEARLY_ONE}`)).maxError).toBeCloseTo(0.0005, 12);
});

test('leaves runtime points and points that the game refuses', () => {
  const data =
    '"dissolve":[[0,0],[0,0.5],["baseCombo",1]],"scale":[[0,0],[0,0.5],[0,1]],"time":[[0,0],[0,0.5,"easy","ease"],[0,1]]';
  expect(expectCuts(withEvents([event('AnimateTrack', data)], '"a":[],"b":7')).keysAfter).toBe(9);
});

test('rotations have a tolerance and an error of their own', () => {
  const text = withEvents([event('AnimateTrack', '"rotation":[[0,0,0,0],«[0,0.5,0,0.5],»[0,0,0,1]]')]);
  const { maxError, maxAngleError } = expectCuts(text, { tolerance: 0, angleTolerance: 0.6 });
  expect([maxError, maxAngleError]).toEqual([0, expect.closeTo(0.5, 2)]);
  expectCuts(text.replace(/[«»]/g, ''), { tolerance: 0.4 });
});

test('agrees with optimizePoints amid any other JSON, however it is spaced', () => {
  const moving = curves('vec3', 0.1).filter((points) => Array.isArray(optimizePoints(points)[0]));
  const space = fc.constantFrom('', '\t', ' \r\n');
  fc.assert(
    fc.property(fc.array(fc.tuple(moving, fc.jsonValue()), { maxLength: 4 }), space, (notes, indent) => {
      const textOf = (change) => {
        const colorNotes = notes.map(([points, other]) => ({
          other,
          customData: { animation: { other, scale: change(points) } },
        }));
        return JSON.stringify({ version: '3.0.0', colorNotes }, null, indent);
      };
      const expected = textOf((points) => optimizePoints(points, { kind: 'vec3', tolerance: 0.1 }));
      expect(optimizeBeatmap(textOf(structuredClone), { tolerance: 0.1 }).output).toBe(expected);
    }),
  );
});

test('refuses other files and wrong arguments', () => {
  expect(thrownBy(() => optimizeBeatmap('{"version":"5.0.0"}')).code).toBe('unsupported-version');
  expect(thrownBy(() => optimizeBeatmap('{')).code).toBe('invalid-json');
  expect(() => optimizeBeatmap({ version: '3.0.0' })).toThrow(TypeError);
  expect(() => optimizeBeatmap('{}', { angleTolerance: -1 })).toThrow(RangeError);
});

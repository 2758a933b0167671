import { plotPoints } from 'kinevox/points';
import { expect, test } from 'vitest';
import { thrownBy } from '../../support/errors.js';
import { curvesOf, readDots, reader, textsOf } from './read-plot.js';

const plot = (property, text, options) => plotPoints(property, JSON.parse(text), options);

test('the curve and its keys lie where the axes say', () => {
  const svg = plot('dissolve', '[[0,0],[2,1,"easeInQuad"]]');
  for (const [time, value] of curvesOf(svg)[0].map(reader(svg))) expect(value).toBeCloseTo(2 * time * time, 2);
  expect(readDots(svg).join(' ')).toBe('0,0 1,2');
});

test('shows both keys of a jump, keys outside 0 to 1, and a spike thinner than a pixel', () => {
  expect(new Set(readDots(plot('linear', '[[0,-1],[0,0.5],[1,0.5],[1,2]]')).map(String))).toEqual(
    new Set(['-1,0', '0.5,0', '0.5,1', '2,1']),
  );
  const svg = plot('linear', '[[0,0.50001],[7,0.50002],[0,0.50003]]');
  expect(Math.max(...curvesOf(svg)[0].map((pixel) => reader(svg)(pixel)[1]))).toBeCloseTo(7, 1);
});

test.each([1, 0])('a full turn about axis %d is one rising line', (axis) => {
  const keys = [0, 1, 2, 3, 4].map((quarter) => [0, 0, 0, quarter / 4].with(axis, 90 * quarter));
  const svg = plotPoints('_localRotation', keys);
  for (const [time, angle] of curvesOf(svg)[axis].map(reader(svg)))
    expect(Math.abs(angle - 360 * time)).toBeLessThan(1);
});

test('names each component in the legend, and follows names and bases', () => {
  const options = { definitions: { glow: ['baseNote0Color'] }, bases: { baseNote0Color: [1, 2, 3, 4] }, title: 'T' };
  const svg = plotPoints('color', 'glow', options);
  expect(
    textsOf(svg)
      .filter((text) => text[3] === 'start')
      .map((text) => text[4]),
  ).toEqual([...'Trgba']);
  expect(readDots(svg).map(([, value]) => value)).toEqual([1, 2, 3, 4]);
});

test.each(['[0]', '[[1e999,0],[0,1]]', '[0,[0,"opDiv"]]', '[[-1e38,-1e38],[1e38,1e38]]', '[[0,0],[1e-320,1]]'])(
  'draws %s with finite numbers only',
  (text) => expect(plot('linear', text)).not.toMatch(/NaN|Infinity|undefined/),
);

test('keeps a title as text', () => {
  expect(plot('linear', '[0]', { title: '<b a="1">&\0\ud800' })).toContain(
    '<title>&#60;b a=&#34;1&#34;&#62;&#38;\ufffd\ufffd</title>',
  );
});

test('refuses wrong options', () => {
  for (const options of [{ from: 1 }, { to: Number.NaN }, { width: 10 }, { height: 1e6 }]) {
    expect(() => plot('linear', '[0]', options)).toThrow(RangeError);
  }
});

test('a fault in a named definition is reported there', () => {
  const draw = () => plotPoints('dissolve', 'fade', { definitions: { fade: [[1]] } });
  expect(thrownBy(draw)).toMatchObject({ code: 'wrong-count', path: 'definitions.fade[0]' });
});

import { readFileSync } from 'node:fs';
import { plotPoints } from 'kinevox/points';
import { expect, test } from 'vitest';
import { readDots } from '../points/authoring/read-plot.js';
import { mapFolder } from './maps.js';

const withEvent = (fields) => `{"version":"3.0.0","colorNotes":[{"b":0,"customData":{"track":"a"}}],
  "customData":{"customEvents":[{"b":4,"t":"AnimateTrack","d":{"track":"a","duration":2,${fields}}}]}}`;

test('draws points as the library does', () => {
  const { outputOf, path } = mapFolder();
  const points = '[[0,0,0,0],[0,90,0,1,"easeOutBack"]]';
  outputOf(`plot ${points} -p rotation --title <T> --width 400 --to 2 -o out.svg`);
  const expected = plotPoints('rotation', JSON.parse(points), { title: '<T>', width: 400, to: 2 });
  expect(readFileSync(path('out.svg'), 'utf8')).toBe(expected);
});

test("marks a track's keys at the beats where the event passes them", () => {
  const map = withEvent('"repeat":1,"easing":"easeInQuad","dissolve":[[0,0],[1,0.25],[0,1]]');
  const svg = mapFolder({ 'a.dat': map }).outputOf('plot a.dat --track a');
  expect(svg).toContain('<title>a: dissolve</title>');
  expect(readDots(svg).join(' ')).toBe('4,0 5,1 6,0 7,1 8,0');
});

test('shows the first cycles of an event that repeats without end', () => {
  const svg = mapFolder({ 'a.dat': withEvent('"repeat":1e9,"dissolve":[[0,0],[1,1]]') }).outputOf(
    'plot a.dat --track a',
  );
  expect(readDots(svg).at(-1)[0]).toBeCloseTo(36, 1);
});

test('refuses an empty range and other picture formats', () => {
  const { expectFailure } = mapFolder();
  expectFailure('plot [0] --from 1', 2, '--to must lie after');
  expectFailure('plot [0] -o out.png', 2, 'should end in .svg');
});

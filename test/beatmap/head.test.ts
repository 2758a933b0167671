// How objects answer the player's head. With SONG a beat is 5 m, and the jump starts 2 beats early.
import { loadBeatmap } from 'kinevox/beatmap';
import { expect, test } from 'vitest';
import { dot, quaternionOf } from '../points/reference.js';
import { animate, event, instancesOf, onlyInstance, rounded, SONG, STRAIGHT, v3Map } from './maps.js';
import { blend, lookRotation, plus, rotation, scaled, unit } from './reference/maths.js';

const NOTE = { b: 10, x: 1, y: 0, d: 1 };

function withHead(map, head, options = SONG) {
  const beatmap = loadBeatmap({ version: '3.3.0', ...map }, options);
  beatmap.setBase('baseHeadPosition', head);
  return beatmap;
}

test('a note follows the head along z, fully by its hit, and looks at it', () => {
  const beatmap = withHead({ colorNotes: [NOTE] }, [0.5, 1.35, -0.12]);
  expect([7.5, 8, 9, 10, 11].map((beat) => onlyInstance(beatmap, beat).position[2])).toEqual([
    60.9, 10.9, 5.825, 0.78, -4.22,
  ]);
  expect(onlyInstance(beatmap, 10).back).toEqual(rounded(unit([-0.8, -0.1, 0.9])));
});

test('walls and arcs keep step with the notes, each along its own lane', () => {
  const map = { obstacles: [{ b: 10 }], sliders: [{ b: 10, tb: 11 }], rotationEvents: [{ b: 0, r: 90 }] };
  const fronts = instancesOf(withHead(map, [0.2, 1.7, 0.7]), 10).map(({ position }) => position[0]);
  expect(fronts).toEqual([0.85, 0.85]);
});

test('objects follow neither a track that carries the player, nor a head that is lost, nor any in a straight flight', () => {
  const carried = v3Map([
    event(0, 'AssignPlayerToTrack', { track: 'p' }),
    animate(0, { track: 'p', position: [0, 0, -30] }),
  ]);
  expect(onlyInstance(withHead(carried, [0, 1.7, -29.9]), 10).position[2]).toBe(1);
  const map = { version: '3.3.0', colorNotes: [NOTE] };
  for (const lost of [Number.NaN, 1e39]) {
    expect(onlyInstance(withHead(map, [0, lost, 1]), 10)).toEqual(onlyInstance(map, 10, SONG));
  }
  expect(onlyInstance(withHead(map, [0, 1.7, 1], STRAIGHT), 10).position[2]).toBe(0);
});

/** The up of a note at its hit, played at 90 frames a second as the game does: each look takes the last frame's up. */
function playedUp({ x, y }, degrees) {
  const last = quaternionOf([0, 0, degrees]);
  let up = [0, 1, 0];
  for (let frame = 1; frame <= 90; frame++) {
    const p = frame / 180;
    const turn = p < 0.125 ? blend('rotation', [0, 0, 0, 1], last, Math.sin(4 * Math.PI * p)) : last;
    const height = 0.25 + ([0.85, 1.4, 1.9][y] - 0.25) * 4 * p * (1 - p);
    const look = lookRotation([0.6 * (x - 1.5), 0.2 * (height - 1.7), 0.9 + 10 * (1 - 2 * p)], up);
    up = rotation(unit(plus(scaled(turn, 1 - 2 * p), scaled(look, dot(turn, look) < 0 ? -2 * p : 2 * p)))).slice(4, 7);
  }
  return up;
}

test("at its hit, a note in any place and direction is within about 3 degrees of the game's roll", () => {
  for (const [d, degrees] of [180, 0, -90, 90, -135, 135, -45, 45].entries()) {
    for (let cell = 0; cell < 12; cell++) {
      const note = { b: 10, x: cell & 3, y: cell >> 2, d };
      const { up } = onlyInstance({ version: '3.3.0', colorNotes: [note] }, 10, SONG);
      const gap = Math.hypot(...plus(up, scaled(playedUp(note, degrees), -1)));
      expect((gap * 180) / Math.PI, JSON.stringify(note)).toBeLessThan(3.1);
    }
  }
});

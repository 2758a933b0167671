import { seededRandom } from '../harness/random.js';

const WALLS_PER_BEAT = 20;
const TRACKS = 50;
const WALLS_PER_EVENT = 20;

/**
 * The text of a difficulty as a wall generator writes it, at about 400 bytes a wall: every wall has a pose, a colour and a
 * path of its own, and all share one fade.
 */
export function wallMap(walls: number): string {
  const random = seededRandom(23);
  const numbers = (count: number, size: number) =>
    Array.from({ length: count }, () => Number((size * random()).toPrecision(7)));
  const path = (keys: number) => Array.from({ length: keys }, (_, key) => [...numbers(3, 20), key / (keys - 1)]);
  const fade = [
    [0, 0],
    [1, 0.1, 'easeOutSine'],
  ];
  const fakeObstacles = Array.from({ length: walls }, (_, index) => {
    const customData = {
      track: `track${index % TRACKS}`,
      coordinates: numbers(2, 20),
      size: numbers(3, 3),
      localRotation: numbers(3, 360),
      color: numbers(4, 1),
      animation: { dissolve: fade, definitePosition: path(2 + (index % 3)) },
    };
    return JSON.stringify({ b: index / WALLS_PER_BEAT, x: 0, y: 0, d: 1, w: 1, h: 1, customData });
  });
  const customEvents = Array.from({ length: Math.ceil(walls / WALLS_PER_EVENT) }, (_, index) => ({
    b: (index * WALLS_PER_EVENT) / WALLS_PER_BEAT,
    t: 'AnimateTrack',
    d: { track: `track${index % TRACKS}`, duration: 4, offsetPosition: path(2) },
  }));
  return `{"version":"3.3.0","customData":{"fakeObstacles":[${fakeObstacles}],"customEvents":${JSON.stringify(customEvents)}}}`;
}

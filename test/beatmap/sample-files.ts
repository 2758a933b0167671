import { animate, v3Map } from './maps.js';

/** The difficulty that the programs of test/api/release/programs.md load. */
export function sampleFiles() {
  const grow = animate(8, {
    duration: 4,
    scale: [
      [1, 1, 1, 0],
      [3, 3, 3, 1],
    ],
  });
  return { 'Growing.dat': JSON.stringify(v3Map([grow])) };
}

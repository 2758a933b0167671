// A generated v3 difficulty: notes that swoop in through a turning tunnel of walls.

export const SAMPLE_TIMING = { bpm: 120, njs: 12, offset: 1 };

const BEATS = 64;
const RING_WALLS = 14;
const CUT_DIRECTIONS = [1, 0, 6, 5, 1, 8, 7, 4];

const times = <Item>(count: number, make: (at: number) => Item) => Array.from({ length: count }, (_, at) => make(at));

function ringWall(ring: number, spoke: number): object {
  const shade = 0.5 + 0.5 * Math.sin(ring * 0.13 + (2 * Math.PI * spoke) / RING_WALLS);
  const customData = {
    track: 'tunnel',
    coordinates: [-1.1, 7.5],
    size: [2.2, 0.25, 2.4],
    worldRotation: [0, 0, (360 * spoke) / RING_WALLS + ring * 5],
    color: [0.15 + 0.8 * shade, 0.85 - 0.65 * shade, 1, 1],
    noteJumpStartBeatOffset: 4,
  };
  return { b: ring / 2, x: 0, y: 0, d: 0.2, w: 1, h: 1, customData };
}

function note(at: number): object {
  const hand = at % 2;
  const place = { x: hand * 2 + ((at >> 2) % 2), y: (at >> 1) % 3 };
  return {
    b: 2 + at / 2,
    ...place,
    c: hand,
    d: CUT_DIRECTIONS[(at >> 1) % 8],
    a: 0,
    customData: { track: `hand${hand}` },
  };
}

const swoop = (hand: number) => ({
  track: `hand${hand}`,
  offsetPosition: [
    [hand ? 7 : -7, 3, 0, 0],
    [0, 0, 0, 0.42, 'easeOutSine'],
  ],
  localRotation: [
    [0, 0, hand ? 120 : -120, 0],
    [0, 0, 0, 0.35, 'easeOutBack'],
  ],
  dissolve: 'fadeIn',
});

export function sampleMap(): object {
  const turn = times(5, (quarter) => [0, 0, quarter * 90, quarter / 4]);
  return {
    version: '3.3.0',
    colorNotes: times(2 * BEATS - 4, note),
    bombNotes: times(BEATS / 4 - 1, (at) => ({ b: 5.25 + 4 * at, x: at % 2 ? 0 : 3, y: 2 })),
    obstacles: [],
    customData: {
      pointDefinitions: {
        fadeIn: [
          [0, 0],
          [1, 0.12],
        ],
      },
      fakeObstacles: times(2 * BEATS, (ring) => times(RING_WALLS, (spoke) => ringWall(ring, spoke))).flat(),
      customEvents: [
        ...[0, 1].map((hand) => ({ b: 0, t: 'AssignPathAnimation', d: swoop(hand) })),
        { b: 0, t: 'AssignPathAnimation', d: { track: 'tunnel', dissolve: 'fadeIn' } },
        { b: 0, t: 'AnimateTrack', d: { track: 'tunnel', duration: 32, repeat: 1, offsetWorldRotation: turn } },
        // Two slips that mappers make, for the list of diagnostics.
        { b: 24, t: 'AnimateTrack', d: { track: 'hand0', duration: 2, arrowDissolve: 'fadeIn' } },
        {
          b: 40,
          t: 'AnimateTrack',
          d: {
            track: 'hand1',
            duration: 2,
            dissolve: [
              [0, 0],
              [1, 1, 'EaseOutExpo'],
            ],
          },
        },
      ],
    },
  };
}

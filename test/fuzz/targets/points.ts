import { compileCurves, getPointValuesAtTime, KinevoxError } from 'kinevox/points';
import type { FuzzTarget } from '../target.js';

const KINDS = ['linear', 'vec3', 'vec4', 'rotation'] as const;
const TIMES = [-Infinity, -1, 0, 0.1, 0.25, 0.5, 0.75, 0.999, 1, 2, Infinity, Number.NaN].map(Math.fround);
const BASES = { baseHeadPosition: [1, 2, 3], baseHeadRotation: [10, 200, 350], baseNote0Color: [1, 0.5, 0, 1] };
const DEFINITIONS = {
  fade: [
    [1, 0],
    [0, 1, 'easeOutExpo'],
  ],
};

const SEEDS = [
  'fade',
  [0.5, [2, 'opMul', [1, 'opSub']]],
  [
    [0, 0],
    [1, 0.5, 'easeStep'],
    [5, 0.5],
    [2, 0.25, 'easeInOutCirc'],
    [null, 1, 'easeOutBounce'],
  ],
  [
    [0, 0, 0, 0],
    [1, 5, 0, 0.5, 'splineCatmullRom', 'easeInBack'],
    ['baseHeadPosition.zyx.s2', 1],
  ],
  [
    [1, 0, 0, 1, 0],
    ['baseNote0Color', [2, 2, 2, 1, 'opDiv'], 1, 'lerpHSV', 'easeOutElastic'],
  ],
  [0, 'baseHeadRotation.s0_5.y', 0],
  Array.from({ length: 30 }, (_, key) => [key * 45, 180, -key, key / 29]),
];

function parseJson(input: Uint8Array) {
  try {
    return JSON.parse(new TextDecoder().decode(input));
  } catch {
    throw new KinevoxError('invalid-json', 'The input is not JSON');
  }
}

function sampleBothWays(kind, points, arena) {
  const curves = compileCurves([{ kind, points }], { definitions: DEFINITIONS, arena });
  curves.advance(0);
  for (const [name, values] of Object.entries(BASES)) curves.setBase(name, values);
  curves.advance(0.1);
  const times = arena.f32(TIMES.length);
  times.set(TIMES);
  return [
    Array.from(curves.sample(arena.u32(TIMES.length), times, arena.f32(4 * TIMES.length))),
    TIMES.map((time) => getPointValuesAtTime(kind, points, time, { definitions: DEFINITIONS, bases: BASES })),
  ];
}

export default {
  format: 'json',
  seeds: () => SEEDS.map((points) => new TextEncoder().encode(JSON.stringify(points))),
  /** Reads the input as every kind, and refuses it only if none fits. */
  run(input, arena) {
    const points = parseJson(input);
    const refusals = [];
    const results = KINDS.map((kind) => {
      try {
        return sampleBothWays(kind, points, arena);
      } catch (error) {
        if (!(error instanceof KinevoxError)) throw error;
        refusals.push(error);
        return error.code;
      }
    });
    if (refusals.length === KINDS.length) throw refusals[0];
    return results;
  },
} satisfies FuzzTarget;

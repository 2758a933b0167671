import { Arena, type CurveSource, type Curves, compileCurves, getPointValuesAtTime } from 'kinevox/points';
import { eulerToQuaternion } from '../../bindings/points/rotation.js';
import { JsCurves, JsPlayback } from '../baselines/points.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import {
  curvesOfMaps,
  linearTracks,
  MIX_CURVES,
  PLAYBACK_FRAMES,
  playbackRequests,
  randomRequests,
  realMix,
  TRACK_COUNT,
  TRACK_KEYS,
} from '../inputs/points.js';

const SIZE = 65_536;
/** Room for the largest of the compiled sets. */
const CURVE_BYTES = 32 * 2 ** 20;

type Sample = (ids: Uint32Array, times: Float32Array, out: Float32Array) => unknown;
interface Rival extends Pick<Contender, 'role' | 'name'> {
  sample: Sample;
  givesEuler?: boolean;
}

/** Each rotation becomes the products of its components in pairs, which q and -q share. */
function comparable(curves: CurveSource[], ids: Uint32Array, out: Float32Array, givesEuler = false): number[] {
  const values: number[] = [];
  for (let i = 0; i < ids.length; i++) {
    const sample = out.subarray(4 * i, 4 * i + 4);
    const isRotation = curves[ids[i]].kind === 'rotation';
    const vector = isRotation && givesEuler ? eulerToQuaternion(sample) : sample;
    for (let lane = 0; lane < 4; lane++) {
      if (!isRotation) values.push(vector[lane]);
      else for (let other = lane; other < 4; other++) values.push(vector[lane] * vector[other]);
    }
  }
  return values;
}

interface Plan {
  size: number;
  tolerance: number;
  rivals?: Rival[];
  /** A batch is one frame: every curve at one time, which rises. kinevox takes it through `sampleAll`. */
  isPlayback?: boolean;
}

function workload(curves: CurveSource[], { size, tolerance, rivals = [], isPlayback = false }: Plan): Workload {
  const batches = isPlayback ? PLAYBACK_FRAMES : batchesFor(size);
  const requests = (isPlayback ? playbackRequests : randomRequests)(size * batches, curves.length);
  const arena = new Arena(CURVE_BYTES + 8 * size * batches + 16 * size);

  function contender({ sample, givesEuler, ...label }: Rival, place?: Arena): Contender {
    const allIds = place?.u32(size * batches) ?? requests.ids;
    const allTimes = place?.f32(size * batches) ?? requests.times;
    allIds.set(requests.ids);
    allTimes.set(requests.times);
    const ids = Array.from({ length: batches }, (_, batch) => allIds.subarray(batch * size, (batch + 1) * size));
    const times = Array.from({ length: batches }, (_, batch) => allTimes.subarray(batch * size, (batch + 1) * size));
    const out = place?.f32(4 * size) ?? new Float32Array(4 * size);
    let lastBatch = 0;
    return {
      ...label,
      run(batch) {
        lastBatch = batch;
        sample(ids[batch], times[batch], out);
      },
      output: () => comparable(curves, ids[lastBatch], out, givesEuler),
    };
  }

  const inArena = compileCurves(curves, { arena });
  const ordinary = compileCurves(curves);
  const js = isPlayback ? new JsPlayback(curves) : new JsCurves(curves);
  const ours = (set: Curves): Sample =>
    isPlayback ? (_ids, times, out) => set.sampleAll(times[0], out) : (ids, times, out) => set.sample(ids, times, out);
  const samples = new Float32Array(4 * size).fill(1);
  return {
    items: size,
    batches,
    tolerance,
    note: `${curves.length} curves`,
    contenders: [
      contender({ role: 'kinevox', sample: ours(ordinary) }),
      contender({ role: 'optIn', sample: ours(inArena) }, arena),
      contender({ role: 'js', sample: (ids, times, out) => js.sample(ids, times, out) }),
      ...rivals.map((rival) => contender(rival)),
      contender({ role: 'copy', sample: (_ids, _times, out) => out.set(samples) }),
    ],
  };
}

function oneAtATime(curves: CurveSource[]): Rival {
  return {
    role: 'single',
    sample(ids, times, out) {
      for (let i = 0; i < ids.length; i++) {
        const { kind, points } = curves[ids[i]];
        const values = getPointValuesAtTime(kind, points, times[i]);
        for (let lane = 0; lane < 4; lane++) out[4 * i + lane] = lane < values.length ? values[lane] : 0;
      }
    },
    givesEuler: true,
  };
}

interface Interpolant {
  evaluate(time: number): Float32Array;
}
type InterpolantClass = new (times: Float32Array, values: Float32Array, width: number) => Interpolant;
interface Three {
  LinearInterpolant: InterpolantClass;
  QuaternionLinearInterpolant: InterpolantClass;
}

async function threeJs(curves: CurveSource[], environment: Environment): Promise<Rival[]> {
  const three = await environment.peer<Three>('three');
  if (three === undefined) return [];
  const isRotation = curves[0].kind === 'rotation';
  const interpolants = curves.map(({ points }) => {
    const keys = points as number[][];
    const times = Float32Array.from(keys, (key) => key[3]);
    const values = Float32Array.from(keys.flatMap((key) => (isRotation ? eulerToQuaternion(key) : key.slice(0, 3))));
    return isRotation
      ? new three.QuaternionLinearInterpolant(times, values, 4)
      : new three.LinearInterpolant(times, values, 3);
  });
  const sample: Sample = (ids, times, out) => {
    for (let i = 0; i < ids.length; i++) {
      const value = interpolants[ids[i]].evaluate(times[i]);
      out[4 * i] = value[0];
      out[4 * i + 1] = value[1];
      out[4 * i + 2] = value[2];
      out[4 * i + 3] = isRotation ? value[3] : 0;
    }
  };
  return [{ role: 'peer', name: 'three.js', sample }];
}

// Between close keys Unity follows the chord and three.js the arc, which differ by up to 5.2e-4 a component.
const TOLERANCES = { vec3: 1e-4, rotation: 1.1e-3 };

function trackCase(kind: keyof typeof TOLERANCES): Case {
  return {
    name: `points/${kind}-tracks`,
    description: `Samples ${TRACK_COUNT} ${kind} tracks of ${TRACK_KEYS} uneven keys without easing, at random ids and times.`,
    unit: 'sample',
    size: SIZE,
    targets: { js: 3, peer: 8 },
    async prepare(size, environment) {
      const curves = linearTracks(kind);
      return workload(curves, { size, tolerance: TOLERANCES[kind], rivals: await threeJs(curves, environment) });
    },
  };
}

function playbackCase(kind: keyof typeof TOLERANCES): Case {
  return {
    name: `points/${kind}-playback`,
    description: `Plays the same ${kind} tracks with sampleAll at rising times, the best case of three.js and tuned JS, which remember their last key.`,
    unit: 'sample',
    size: TRACK_COUNT,
    async prepare(size, environment) {
      const curves = linearTracks(kind);
      const rivals = await threeJs(curves, environment);
      return workload(curves, { size, tolerance: TOLERANCES[kind], rivals, isPlayback: true });
    },
  };
}

export const cases: Case[] = [
  {
    name: 'points/mix',
    description: 'Samples curves with the kinds, key counts and easings of real maps, at random ids and times.',
    unit: 'sample',
    size: SIZE,
    sweep: true,
    targets: { js: 4.5 },
    prepare(size) {
      const curves = realMix();
      return workload(curves, { size, tolerance: 1e-3, rivals: [oneAtATime(curves)] });
    },
  },
  {
    name: 'points/sample-all',
    description: 'Plays the same curves with sampleAll, at rising times. Tuned JS remembers its last key.',
    unit: 'sample',
    size: MIX_CURVES,
    prepare: (size) => workload(realMix(), { size, tolerance: 1e-3, isPlayback: true }),
  },
  {
    name: 'points/compile',
    description: 'Checks and compiles the same curves with compileCurves.',
    unit: 'key',
    size: MIX_CURVES,
    prepare() {
      const curves = realMix();
      const keys = curves.reduce((sum, { points }) => sum + points.length, 0);
      let compiled: Curves;
      const run = () => {
        compiled = compileCurves(curves);
      };
      // Compiling is JavaScript already, so it has no rival.
      return { items: keys, batches: 1, contenders: [{ role: 'kinevox', run, output: () => compiled.sampleAll(0.5) }] };
    },
  },
  trackCase('vec3'),
  playbackCase('vec3'),
  trackCase('rotation'),
  playbackCase('rotation'),
  {
    name: 'points/corpus',
    description: 'Samples every definition of the maps in KINEVOX_CORPUS, at random ids and times.',
    unit: 'sample',
    size: SIZE,
    async prepare(size, environment) {
      const curves = curvesOfMaps(await environment.corpus('maps'));
      return curves.length === 0 ? undefined : workload(curves, { size, tolerance: 1e-3 });
    },
  },
];

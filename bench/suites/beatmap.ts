import { Arena, type Beatmap, type BeatmapOptions, INSTANCE_FLOATS, loadBeatmap } from 'kinevox/beatmap';
import { JsFrames } from '../baselines/beatmap/frames.js';
import { batchesFor, type Case, type Contender, type Workload } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { crowdedMap, SONG, STEADY_BEATS, TRACK_COUNT, vanillaMap } from '../inputs/beatmap.js';

const CURVE_BYTES = 16 * 2 ** 20;
/** Room for an object's record, its leaves and its instance. */
const OBJECT_BYTES = 450;

/** In the order of the objects, each vector of four over its largest value: an error in a small term is no error. */
function comparable(objects: Uint32Array, instances: Float32Array): number[] {
  const values: number[] = [];
  for (const slot of [...objects.keys()].sort((a, b) => objects[a] - objects[b])) {
    for (let at = slot * INSTANCE_FLOATS; at < (slot + 1) * INSTANCE_FLOATS; at += 4) {
      const vector = [...instances.subarray(at, at + 4)];
      const size = Math.max(1, ...vector.map(Math.abs));
      values.push(size, ...vector.map((value) => value / size));
    }
    values.push(objects[slot] % 100, Math.floor(objects[slot] / 100) % 100);
  }
  return values;
}

function workload(difficulty: object, options: BeatmapOptions, beatsOf: (beatmap: Beatmap) => number[]): Workload {
  const ordinary = loadBeatmap(difficulty, options);
  const beats = beatsOf(ordinary);
  const floats = ordinary.maxLiveObjects * INSTANCE_FLOATS;
  const arena = new Arena(CURVE_BYTES + OBJECT_BYTES * ordinary.objects.length);
  const kinevox = (role: Contender['role'], beatmap: Beatmap, out: Float32Array): Contender => {
    let frame = beatmap.frame(beats[0], out);
    return {
      role,
      run(batch) {
        frame = beatmap.frame(beats[batch], out);
      },
      output: () => comparable(frame.objects, frame.instances),
    };
  };

  const js = new JsFrames(difficulty, options);
  const jsOut = new Float32Array(floats);
  let jsCount = 0;
  const items = Math.round(beats.reduce((sum, beat) => sum + js.frame(beat, jsOut), 0) / beats.length);
  const [copyFrom, copyTo] = [0, 1].map(() => new Float32Array(items * INSTANCE_FLOATS).fill(1));
  return {
    items,
    batches: beats.length,
    tolerance: 2e-3,
    note: `${items} of ${ordinary.objects.length} objects live`,
    contenders: [
      kinevox('optIn', loadBeatmap(difficulty, { ...options, arena }), arena.f32(floats)),
      kinevox('kinevox', ordinary, new Float32Array(floats)),
      {
        role: 'js',
        run(batch) {
          jsCount = js.frame(beats[batch], jsOut);
        },
        output: () => comparable(js.objects.subarray(0, jsCount), jsOut),
      },
      { role: 'copy', run: () => copyTo.set(copyFrom) },
    ],
  };
}

function randomBeats(count: number, first: number, last: number): number[] {
  const random = seededRandom(22);
  return Array.from({ length: count }, () => first + (last - first) * random());
}

const NAMES = { straight: 'frame', game: 'game' };
type Placement = keyof typeof NAMES;

function frameCase(placement: Placement, size: number, targets?: Case['targets']): Case {
  return {
    name: `beatmap/${NAMES[placement]}-${size / 1000}k`,
    description: `Writes the ${placement} placement of about ${size.toLocaleString('en')} live walls and notes on ${TRACK_COUNT} animated tracks, at random beats.`,
    unit: 'object',
    size,
    targets,
    prepare: (live) =>
      workload(crowdedMap(live), { ...SONG, placement }, () =>
        randomBeats(batchesFor(live), STEADY_BEATS[0], STEADY_BEATS[1]),
      ),
  };
}

/** Sets how many different beats the cases with small frames cycle through. */
const REAL_FRAME = 200;

function corpusCase(placement: Placement, targets?: Case['targets']): Case {
  return {
    name: `beatmap/${NAMES[placement]}-corpus`,
    description: `Writes the ${placement} placement of the largest map in KINEVOX_CORPUS, at random beats.`,
    unit: 'object',
    size: REAL_FRAME,
    targets,
    async prepare(size, environment) {
      const [largest] = [...(await environment.corpus('maps')).values()].sort((a, b) => b.length - a.length);
      if (largest === undefined) return undefined;
      const difficulty = JSON.parse(new TextDecoder().decode(largest));
      return workload(difficulty, { ...SONG, placement }, (beatmap) =>
        randomBeats(batchesFor(size), 0, beatmap.lastBeat),
      );
    },
  };
}

export const cases: Case[] = [
  frameCase('straight', 1000),
  frameCase('straight', 10_000, { js: 3 }),
  frameCase('straight', 100_000),
  corpusCase('straight'),
  frameCase('game', 10_000, { js: 4 }),
  {
    ...corpusCase('game', { js: 4 }),
    caveat:
      'The tuned JS is markedly slower in some runs than in others, so repeat this case and trust the lowest ratio.',
  },
  {
    name: 'beatmap/game-vanilla',
    description:
      'Writes the game placement of a fast map without mods, with its few live notes, walls, arcs and chains, at random beats.',
    unit: 'object',
    size: REAL_FRAME,
    prepare: (size) => workload(vanillaMap(), SONG, (beatmap) => randomBeats(batchesFor(size), 0, beatmap.endBeat)),
  },
];

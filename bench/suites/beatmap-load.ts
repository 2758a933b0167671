import { type Beatmap, loadBeatmap } from 'kinevox/beatmap';
import type { Case, Workload } from '../harness/case.js';
import { SONG } from '../inputs/beatmap.js';
import { wallMap } from '../inputs/wall-map.js';

const LARGE_BYTES = 1_000_000;
/** Loading may take five times as long as parsing alone. */
const TARGETS = { js: 1 / 5 };
const CAVEAT = 'JSON.parse only reads the text; kinevox does that too, and then checks and compiles the map.';
const TYPES = ['note', 'bomb', 'wall'];
const LISTS = ['_notes', '_obstacles', 'colorNotes', 'bombNotes', 'obstacles'];
const FAKE_LISTS = ['fakeColorNotes', 'fakeBombNotes', 'fakeObstacles'];

type Lists = Record<string, unknown[] | undefined>;

const countIn = (owner: Lists, keys: string[]) => keys.reduce((sum, key) => sum + (owner[key]?.length ?? 0), 0);

/** JSON.parse does a part of the same work, so all that the two can agree on is the number of objects. */
function workload(texts: string[]): Workload {
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  const beatmaps: Beatmap[] = [];
  const files: (Lists & { customData?: Lists })[] = [];
  return {
    items: Math.round(characters / 1000),
    batches: 1,
    note: `${(characters / 1e6).toFixed(1)} MB of text`,
    contenders: [
      {
        role: 'kinevox',
        run() {
          for (const [index, text] of texts.entries()) {
            beatmaps[index] = loadBeatmap(text, SONG);
            beatmaps[index].frame(beatmaps[index].lastBeat / 2);
          }
        },
        output: () => beatmaps.map(({ objects }) => objects.filter(({ type }) => TYPES.includes(type)).length),
      },
      {
        role: 'js',
        run() {
          for (const [index, text] of texts.entries()) files[index] = JSON.parse(text);
        },
        output: () => files.map((file) => countIn(file, LISTS) + countIn(file.customData ?? {}, FAKE_LISTS)),
      },
    ],
  };
}

export const cases: Case[] = [
  {
    name: 'beatmap/load',
    caveat: CAVEAT,
    description:
      "Loads a map of 6,000 animated walls from its text and writes a frame of the game's placement. The JS side is JSON.parse alone.",
    unit: 'kilobyte',
    size: 6000,
    targets: TARGETS,
    prepare: (walls) => workload([wallMap(walls)]),
  },
  {
    name: 'beatmap/load-corpus',
    caveat: CAVEAT,
    description: 'The same for the maps over 1 MB in KINEVOX_CORPUS, against JSON.parse alone.',
    unit: 'kilobyte',
    size: 1,
    targets: TARGETS,
    async prepare(_size, environment) {
      const large = [...(await environment.corpus('maps')).values()].filter(({ length }) => length > LARGE_BYTES);
      return large.length === 0 ? undefined : workload(large.map((bytes) => new TextDecoder().decode(bytes)));
    },
  },
];

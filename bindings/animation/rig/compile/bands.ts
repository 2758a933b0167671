// Sorts properties into bands. A band costs one search a character, but each of its channels is cut at the key times
// of all. So properties share a band unless that would take far more memory than their own keys.
import { haveSameNumbers, numbersIn, type Property } from './properties.js';

const MAX_GROWTH = 4;
/** A band whose rows hold no more numbers than this is never split. */
const SMALL_BAND_NUMBERS = 2 ** 15;
/** Within MAX_GROWTH, a band is split once more if that saves this share of it. */
const LEAST_SAVING = 0.2;
/** Where that split is tried, as shares of the families in the order of their counts of keys. */
const CUTS = [1 / 8, 2 / 8, 3 / 8, 4 / 8, 5 / 8, 6 / 8, 7 / 8];

export interface Band {
  /** In the order in which they were given. */
  readonly properties: readonly Property[];
  /** By clip, the distinct key times, for the clips in which something here moves. */
  readonly timelines: ReadonlyMap<number, Float32Array>;
}

/** Properties with the same key times in every clip. */
interface Family {
  members: Property[];
  keys: number;
}

export function distinctTimes(lists: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(lists.reduce((sum, times) => sum + times.length, 0));
  let length = 0;
  for (const times of lists) {
    all.set(times, length);
    length += times.length;
  }
  return all.sort().filter((time, i) => time !== all[i - 1]);
}

function timelinesOf(properties: readonly Property[]): Map<number, Float32Array> {
  const listsByClip = new Map<number, Float32Array[]>();
  for (const { channels } of properties) {
    for (const [clip, { times }] of channels) {
      if (times.length === 1) continue;
      const lists = listsByClip.get(clip) ?? [];
      if (lists.length === 0 || !haveSameNumbers(times, lists[lists.length - 1])) lists.push(times);
      listsByClip.set(clip, lists);
    }
  }
  return new Map(Array.from(listsByClip, ([clip, lists]) => [clip, distinctTimes(lists)]));
}

/** Two properties that only seem alike by this hash still get right values. */
function familiesOf(properties: readonly Property[]): Family[] {
  const families = new Map<number, Family>();
  for (const property of properties) {
    let hash = 0;
    let keys = 0;
    for (const [clip, { times }] of property.channels) {
      if (times.length === 1) continue;
      keys += times.length;
      hash = Math.imul(hash, 31) + clip;
      for (const bits of new Int32Array(times.buffer, times.byteOffset, times.length)) {
        hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ bits;
      }
    }
    const family = families.get(hash) ?? { members: [], keys };
    family.members.push(property);
    families.set(hash, family);
  }
  return [...families.values()].sort((a, b) => a.keys - b.keys);
}

/** With the numbers in its rows, and those that its channels would take if each had its own times. */
interface MeasuredBand extends Band {
  size: number;
  ownSize: number;
}

function bandOf(families: readonly Family[]): MeasuredBand {
  const properties = families.flatMap(({ members }) => members);
  const band = { properties, timelines: timelinesOf(properties), size: 0, ownSize: 0 };
  for (const property of properties) {
    for (const [clip, { times }] of property.channels) {
      if (times.length === 1) continue;
      band.size += numbersIn(property) * ((band.timelines.get(clip) ?? times).length + 1);
      band.ownSize += numbersIn(property) * (times.length + 1);
    }
  }
  return band;
}

const sizeOf = (bands: readonly MeasuredBand[]) => bands.reduce((sum, { size }) => sum + size, 0);

/** Exporters often leave two keys on what hardly moves. One more search then saves cutting those at every key time. */
function wholeOrInTwo(band: MeasuredBand, families: readonly Family[]): MeasuredBand[] {
  const worthwhile = band.size - Math.max(SMALL_BAND_NUMBERS, LEAST_SAVING * band.size);
  if (band.ownSize > worthwhile) return [band];
  const [best] = CUTS.map((share) => Math.ceil(share * (families.length - 1)))
    .map((cut) => [families.slice(0, cut), families.slice(cut)].map(bandOf))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  return sizeOf(best) <= worthwhile ? best : [band];
}

function split(families: readonly Family[]): MeasuredBand[] {
  const band = bandOf(families);
  if (families.length <= 1) return [band];
  if (band.size <= Math.max(MAX_GROWTH * band.ownSize, SMALL_BAND_NUMBERS)) return wholeOrInTwo(band, families);
  const half = families.length >> 1;
  return [families.slice(0, half), families.slice(half)].flatMap(split);
}

export function planBands(all: readonly Property[]): Band[] {
  const ranks = new Map(all.map((property, rank) => [property, rank]));
  const inOrder = (a: Property, b: Property) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0);
  return split(familiesOf(all)).map(({ properties, timelines }) => ({
    properties: [...properties].sort(inOrder),
    timelines,
  }));
}

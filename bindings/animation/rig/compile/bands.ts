// Sorts properties into bands. A band costs one search a character, but each of its channels is cut at the key times
// of all. So properties share a band unless that would take far more memory than their own keys.
import { haveSameNumbers, numbersIn, type Property } from './properties.js';

const MAX_GROWTH = 4;
/** A band whose rows hold no more numbers than this is never split. */
const SMALL_BAND_NUMBERS = 2 ** 15;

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

function isCompact({ properties, timelines }: Band): boolean {
  let own = 0;
  let cut = 0;
  for (const property of properties) {
    for (const [clip, { times }] of property.channels) {
      if (times.length === 1) continue;
      own += numbersIn(property) * (times.length + 1);
      cut += numbersIn(property) * ((timelines.get(clip) ?? times).length + 1);
    }
  }
  return cut <= Math.max(MAX_GROWTH * own, SMALL_BAND_NUMBERS);
}

export function planBands(all: readonly Property[]): Band[] {
  const ranks = new Map(all.map((property, rank) => [property, rank]));
  const inOrder = (a: Property, b: Property) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0);
  const split = (families: readonly Family[]): Band[] => {
    const properties = families.flatMap(({ members }) => members);
    const band = { properties, timelines: timelinesOf(properties) };
    if (families.length <= 1 || isCompact(band)) return [{ ...band, properties: properties.sort(inOrder) }];
    const half = families.length >> 1;
    return [families.slice(0, half), families.slice(half)].flatMap(split);
  };
  return split(familiesOf(all));
}

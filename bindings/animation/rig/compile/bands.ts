// Sorts properties into bands. A band costs one search a character, but each of its channels is cut at the key times
// of all. So properties share a band unless that would take far more memory than their own keys.
import { ARC_BYTES, CUBIC_BYTES, LANES, LINE_BYTES, ROW_PIECES } from '../../../../assembly/animation/layout.js';
import { numbersIn, type Property } from './properties.js';

const MAX_GROWTH = 4;
/** A band this small is never split. */
const SMALL_BAND_BYTES = 2 ** 18;
const NO_TIMES = /* @__PURE__ */ new Float32Array(0);

export interface Band {
  readonly isCubic: boolean;
  readonly numbers: readonly Property[];
  readonly rotations: readonly Property[];
  /** How many pieces the plain numbers take, in fours. */
  readonly numberPieces: number;
  readonly numberBytes: number;
  readonly rotationBytes: number;
  readonly rowBytes: number;
  /** By clip, the distinct key times. */
  readonly timelines: readonly Float32Array[];
  /** Of all rows. */
  readonly bytes: number;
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

function timelinesOf(properties: readonly Property[], clipCount: number): Float32Array[] {
  const listsByClip = new Map<number, Float32Array[]>();
  for (const { channels } of properties) {
    for (const [clip, { times }] of channels) {
      const lists = listsByClip.get(clip) ?? [];
      const last = lists.at(-1);
      const isRepeat = last?.length === times.length && times.every((time, i) => time === last[i]);
      if (times.length > 1 && !isRepeat) lists.push(times);
      listsByClip.set(clip, lists);
    }
  }
  const timelines = new Array<Float32Array>(clipCount).fill(NO_TIMES);
  for (const [clip, lists] of listsByClip) timelines[clip] = distinctTimes(lists);
  return timelines;
}

function bandOf(properties: readonly Property[], isCubic: boolean, clipCount: number): Band {
  const numbers = properties.filter(({ width }) => width !== 'quaternion');
  const rotations = properties.filter(({ width }) => width === 'quaternion');
  const numberPieces = Math.ceil(numbers.reduce((sum, property) => sum + numbersIn(property), 0) / LANES);
  const numberBytes = isCubic ? CUBIC_BYTES : LINE_BYTES;
  const rotationBytes = isCubic ? ARC_BYTES + CUBIC_BYTES : ARC_BYTES;
  const rowBytes = ROW_PIECES + numberPieces * numberBytes + rotations.length * rotationBytes;
  const timelines = timelinesOf(properties, clipCount);
  const bytes = timelines.reduce((rows, times) => rows + times.length + 1, 0) * rowBytes;
  return { isCubic, numbers, rotations, numberPieces, numberBytes, rotationBytes, rowBytes, timelines, bytes };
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

function split(families: readonly Family[], isCubic: boolean, clipCount: number): Band[] {
  if (families.length === 0) return [];
  const properties = families.flatMap(({ members }) => members);
  const band = bandOf(properties, isCubic, clipCount);
  const ownRows = families.reduce((sum, { members, keys }) => sum + members.length * (keys + clipCount), 0);
  const ownBytes = (ownRows / properties.length) * band.rowBytes;
  if (families.length === 1 || band.bytes <= Math.max(MAX_GROWTH * ownBytes, SMALL_BAND_BYTES)) return [band];
  const half = families.length >> 1;
  return [families.slice(0, half), families.slice(half)].flatMap((part) => split(part, isCubic, clipCount));
}

function hasCubic({ channels }: Property): boolean {
  return [...channels.values()].some(({ interpolation }) => interpolation === 'CUBICSPLINE');
}

export function planBands(properties: readonly Property[], clipCount: number): Band[] {
  return [false, true].flatMap((isCubic) =>
    split(familiesOf(properties.filter((property) => hasCubic(property) === isCubic)), isCubic, clipCount),
  );
}

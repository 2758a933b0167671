import { RAY_NUMBERS } from '../../../assembly/voxel/march/layout.js';
import { expectArray, expectDisjoint, expectObject, expectSize, outTooSmall } from '../../core/arguments.js';

/** What rays hit, as one array per field. A miss has `grid` -1, `t` Infinity and zeros elsewhere. */
export interface Hits {
  /** The id of the grid. */
  grid: Int32Array;
  /** The world distance from the ray's origin. */
  t: Float32Array;
  /** x, y and z of the voxel, in its grid. */
  cell: Int32Array;
  /** x, y and z of the face's normal, in the grid's frame. Zero if the ray starts inside the voxel. */
  normal: Int32Array;
  /** 0xRRGGBB. */
  color: Uint32Array;
}

/** Hits that kinevox made, whose arrays `queue.writeBuffer` takes without a cast. */
export interface OwnedHits extends Hits {
  grid: Int32Array<ArrayBuffer>;
  t: Float32Array<ArrayBuffer>;
  cell: Int32Array<ArrayBuffer>;
  normal: Int32Array<ArrayBuffer>;
  color: Uint32Array<ArrayBuffer>;
}

const MAX_HITS = 2 ** 28;

/** Each field with its numbers per ray, and the sum of those of the fields before it. @internal */
export const HIT_FIELDS = [
  { key: 'grid', name: 'out.grid', type: 'Int32Array', width: 1, start: 0 },
  { key: 't', name: 'out.t', type: 'Float32Array', width: 1, start: 1 },
  { key: 'cell', name: 'out.cell', type: 'Int32Array', width: 3, start: 2 },
  { key: 'normal', name: 'out.normal', type: 'Int32Array', width: 3, start: 5 },
  { key: 'color', name: 'out.color', type: 'Uint32Array', width: 1, start: 8 },
] as const;

/** @internal */
export const HIT_WORDS = 9;

/**
 * Room for the hits of `count` rays, all misses at first. Pass it to `raycast` again and again to reuse its arrays.
 *
 * @throws RangeError if `count` is not a whole number from 0 to 2^28.
 */
export function createHits(count: number): OwnedHits {
  expectSize('count', count, 0, MAX_HITS);
  return {
    grid: new Int32Array(count).fill(-1),
    t: new Float32Array(count).fill(Infinity),
    cell: new Int32Array(count * 3),
    normal: new Int32Array(count * 3),
    color: new Uint32Array(count),
  };
}

/** @internal */
export function countRays(rays: Float32Array | Float64Array): number {
  expectArray('rays', rays, 'Float32Array', 'Float64Array');
  if (rays.length % RAY_NUMBERS !== 0) {
    throw new RangeError(`rays must hold ${RAY_NUMBERS} numbers a ray, got ${rays.length} numbers`);
  }
  return rays.length / RAY_NUMBERS;
}

/** For one array of an `out` that has several, with `width` elements an item. @internal */
export function expectRoom(name: string, length: number, items: number, width: number): void {
  if (length >= items * width) return;
  const error = outTooSmall(length, items * width, { index: Math.floor(length / width) });
  error.message = error.message.replace('out', name);
  throw error;
}

/** @internal */
export function expectHits(
  out: Hits,
  input: Float32Array | Float64Array,
  inputName = 'rays',
  count = input.length / RAY_NUMBERS,
): void {
  expectObject('out', out);
  // Arrays on different buffers cannot overlap, which spares a single ray fifteen comparisons of ranges.
  const buffers = [input.buffer];
  for (let field = 0; field < HIT_FIELDS.length; field++) {
    const { key, name, type, width } = HIT_FIELDS[field];
    const array = out[key];
    expectArray(name, array, type);
    expectRoom(name, array.length, count, width);
    const { buffer } = array;
    if (!buffers.includes(buffer)) {
      buffers.push(buffer);
      continue;
    }
    expectDisjoint(name, array, inputName, input);
    for (let other = 0; other < field; other++) {
      expectDisjoint(name, array, HIT_FIELDS[other].name, out[HIT_FIELDS[other].key]);
    }
  }
}

// Turns placed shapes into chunks.
import { CHUNK_HEIGHT_SHIFT, COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { countBits } from '../chunks/words.js';
import type { Triple } from '../types.js';
import { findClusters } from './clusters.js';
import { bitOfVoxel, type Content, type PlacedChunk, unite, type VoxelBounds } from './content.js';
import { type Shape, VOXEL_BYTES } from './vox-chunks.js';
import type { Placement } from './vox-nodes.js';

/** A shape in the world. Its `shift` includes the pivot, so it applies to stored cells as they are. */
export interface Instance extends Placement {
  voxels: Uint8Array;
  bounds: VoxelBounds;
}

/** The voxels of one chunk, overlapping ones too. An entry is the voxel's bit in the bitmap, then 8 bits of colour. */
interface Bucket {
  index: Triple;
  count: number;
  entries?: Uint32Array;
}

/** Small chunks make the bitmaps of scattered voxels cheap to count. */
const COUNTING_VSID = 8;

export function placeShape({ voxels, pivot, bounds }: Shape, { axes, signs, shift: position }: Placement): Instance {
  // Cell q covers [q, q + 1), so its mirror image is cell -q - 1.
  const shift = axes.map((axis, row) => position[row] + (signs[row] > 0 ? -pivot[axis] : pivot[axis] - 1)) as Triple;
  const corner = (ahead: Triple, mirrored: Triple) =>
    axes.map((axis, row) => (shift[row] + (signs[row] > 0 ? ahead[axis] : -mirrored[axis])) | 0) as Triple;
  const { min, max } = bounds;
  return { voxels, axes, signs, shift, bounds: { min: corner(min, max), max: corner(max, min) } };
}

/** Counts the instance's voxels into their buckets, and stores them in those that have entries. */
function distribute(instance: Instance, vsid: number, buckets: Map<string, Bucket>): void {
  const { voxels, axes, signs, shift, bounds } = instance;
  const sideShift = Math.log2(vsid) | 0;
  const shifts = [sideShift, sideShift, CHUNK_HEIGHT_SHIFT];
  const first = bounds.min.map((cell, axis) => cell >> shifts[axis]);
  const [columns, rows] = bounds.max.map((cell, axis) => (cell >> shifts[axis]) - first[axis] + 1);
  // Spares a look-up by name for every voxel.
  const nearby: (Bucket | undefined)[] = new Array(columns * rows * 2);
  // As integers in locals. The arrays may hold doubles, and would be read again after every store.
  const [shiftX, shiftY, shiftZ] = [shift[0] | 0, shift[1] | 0, shift[2] | 0];
  const [signX, signY, signZ] = [signs[0] | 0, signs[1] | 0, signs[2] | 0];
  const [axisX, axisY, axisZ] = axes;
  const [firstX, firstY, firstZ] = first;
  for (let at = 0; at < voxels.length; at += VOXEL_BYTES) {
    const x = shiftX + Math.imul(signX, voxels[at + axisX]);
    const y = shiftY + Math.imul(signY, voxels[at + axisY]);
    const z = shiftZ + Math.imul(signZ, voxels[at + axisZ]);
    const row = (y >> sideShift) - firstY + ((z >> CHUNK_HEIGHT_SHIFT) - firstZ) * rows;
    const place = (x >> sideShift) - firstX + row * columns;
    nearby[place] ??= bucketAt(buckets, [x >> sideShift, y >> sideShift, z >> CHUNK_HEIGHT_SHIFT]);
    const bucket = nearby[place];
    if (bucket.entries) bucket.entries[bucket.count] = (bitOfVoxel(x, y, z, vsid) << 8) | voxels[at + 3];
    bucket.count++;
  }
}

function bucketAt(buckets: Map<string, Bucket>, index: Triple): Bucket {
  const key = index.join();
  const bucket = buckets.get(key) ?? { index, count: 0, entries: undefined };
  buckets.set(key, bucket);
  return bucket;
}

/** One frame of a .vox file. Where instances overlap, the later one wins. */
export class InstanceContent implements Content {
  readonly bounds: VoxelBounds | undefined;

  constructor(
    readonly instances: Instance[],
    readonly palette: Uint32Array,
  ) {
    for (const instance of instances) this.bounds = unite(this.bounds, instance.bounds);
  }

  countVoxels(): number {
    let count = 0;
    for (const { chunk } of this.chunks(COUNTING_VSID)) count += chunk.colors.length;
    return count;
  }

  countChunks(vsid: number): number {
    return this.#distribute(vsid, new Map()).size;
  }

  *chunks(vsid: number): Generator<PlacedChunk> {
    const buckets = this.#distribute(vsid, new Map());
    for (const bucket of buckets.values()) Object.assign(bucket, { entries: new Uint32Array(bucket.count), count: 0 });
    const solid = new Uint32Array(vsid * vsid * COLUMN_WORDS);
    const bitsBefore = new Uint32Array(solid.length);
    for (const { index, entries } of this.#distribute(vsid, buckets).values()) {
      const colors = this.#pack(entries as Uint32Array, solid, bitsBefore);
      yield { index, chunk: { solid, textured: solid, colors } };
    }
  }

  split(gap: number, maxParts: number): Content[] {
    return findClusters(this.instances, gap, maxParts).map((cluster) => new InstanceContent(cluster, this.palette));
  }

  #distribute(vsid: number, buckets: Map<string, Bucket>): Map<string, Bucket> {
    for (const instance of this.instances) distribute(instance, vsid, buckets);
    return buckets;
  }

  /** Fills the bitmap `solid`, and returns the colours in the order of its bits. */
  #pack(entries: Uint32Array, solid: Uint32Array, bitsBefore: Uint32Array): Uint32Array {
    solid.fill(0);
    for (let at = 0; at < entries.length; at++) solid[entries[at] >>> 13] |= 1 << (entries[at] >>> 8);
    let count = 0;
    for (let word = 0; word < solid.length; word++) {
      if (solid[word] === 0) continue;
      bitsBefore[word] = count;
      count += countBits(solid[word]);
    }
    const colors = new Uint32Array(count);
    for (let at = 0; at < entries.length; at++) {
      const bit = entries[at] >>> 8;
      const word = bit >>> 5;
      colors[bitsBefore[word] + countBits(solid[word] & ~(-1 << bit))] = this.palette[entries[at] & 0xff];
    }
    return colors;
  }
}

import { CHUNK_HEIGHT, COORDINATE_LIMIT } from '../../../assembly/voxel/layout.js';
import { expectInteger, expectObject } from '../../core/arguments.js';
import { expectLength, formatTriple } from '../geometry/arguments.js';
import { type Bounds, expectOrdered, forEachCell, isSameCell } from '../geometry/bounds.js';
import { keyOf } from '../storage/edit-store.js';
import type { SlotTable } from '../storage/slot-table.js';
import type { Triple } from '../types.js';
import type { StreamOptions } from './types.js';

/** Chunks stay this far beyond the radius, so that a point that wavers on a border does not reload them. */
const SLACK_CHUNKS = 1;

/** In place of a distance: the chunk that a point is in comes before all others. */
const OWN_CHUNK = -1;

interface RankedChunk {
  index: Triple;
  distance: number;
}

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max) + 0;

/** The bounds of the options, cut to the chunks that have valid coordinates. */
export function worldBounds(bounds: StreamOptions['bounds'], chunkSize: Triple): Bounds {
  if (bounds !== undefined) expectObject('bounds', bounds);
  const corner = (side: 'min' | 'max', unbounded: number) => {
    const values = bounds === undefined ? [unbounded, unbounded, unbounded] : bounds[side];
    expectLength(`bounds.${side}`, values, 3);
    return chunkSize.map((size, axis) => {
      const limit = COORDINATE_LIMIT / size;
      if (values[axis] !== unbounded) expectInteger(`bounds.${side}[${axis}]`, values[axis], -limit, limit - 1);
      return clamp(values[axis], -limit, limit - 1);
    }) as Triple;
  };
  const world = { min: corner('min', -Infinity), max: corner('max', Infinity) };
  expectOrdered('bounds.min', 'bounds.max', world);
  return world;
}

function checkedRadius(radius: StreamOptions['radius'], { min, max }: Bounds, poolDims: Triple): Triple {
  const extent = max.map((last, axis) => last - min[axis] + 1);
  if (radius === undefined)
    return poolDims.map((side, axis) => (extent[axis] <= side ? side : (side - 1) >> 1)) as Triple;
  const radii = typeof radius === 'number' ? [radius, radius, radius] : radius;
  expectLength('radius', radii, 3);
  const needed = poolDims.map((side, axis) => {
    expectInteger('radius', radii[axis], 0, COORDINATE_LIMIT);
    return Math.max(side, 2 ** Math.ceil(Math.log2(Math.min(2 * radii[axis] + 1, extent[axis]))));
  });
  if (needed.some((side, axis) => side > poolDims[axis])) {
    throw new RangeError(
      `radius must fit the pool of ${formatTriple(poolDims)}, got ${formatTriple(radii)}, which takes ` +
        `poolDims ${formatTriple(needed)} or narrower bounds`,
    );
  }
  return [radii[0], radii[1], radii[2]];
}

/** A chunk in range whose slot goes to another, which lies nearer to a point. */
export interface CrowdedOut {
  index: Triple;
  other: Triple;
}

/** The boxes of chunks around moving points. */
export class StreamRange {
  readonly world: Bounds;
  /** No two share a slot. Nearest first, by the distance of their centres when a point last entered a chunk. */
  wanted: Triple[] = [];
  crowdedOut: CrowdedOut[] = [];
  readonly #chunkSize: Triple;
  readonly #radius: Triple;
  /** Without a radius, the points share what the pool holds, and each has a claim only to the chunk that it is in. */
  readonly #sharesPool: boolean;
  #centers: Triple[] = [];
  #wantedBySlot = new Map<number, Triple>();

  constructor(
    private readonly slots: SlotTable,
    { bounds, radius }: StreamOptions,
  ) {
    const { vsid, poolDims } = slots.meta;
    this.#chunkSize = [vsid, vsid, CHUNK_HEIGHT];
    this.world = worldBounds(bounds, this.#chunkSize);
    this.#radius = checkedRadius(radius, this.world, poolDims);
    this.#sharesPool = radius === undefined;
  }

  /** Takes points in the grid's frame, and returns whether their chunks changed. Outside the world, the nearest counts. */
  moveTo(points: Triple[]): boolean {
    const { min, max } = this.world;
    const inChunks = points.map((point) =>
      point.map((value, axis) => clamp(value / this.#chunkSize[axis] || 0, min[axis], max[axis] + 1)),
    );
    const centers = inChunks.map((point) => point.map((at, axis) => Math.min(Math.floor(at), max[axis]) | 0) as Triple);
    const before = this.#centers;
    if (centers.length === before.length && centers.every((center, at) => isSameCell(center, before[at]))) return false;
    this.#centers = centers;
    const chunks = centers.flatMap((center, at) => this.#around(center, inChunks[at]));
    this.#shareSlots(chunks.sort((a, b) => a.distance - b.distance));
    return true;
  }

  isWanted(index: Triple): boolean {
    const wanted = this.#wantedBySlot.get(this.slots.slotOf(...index));
    return wanted !== undefined && isSameCell(wanted, index);
  }

  /** For a chunk of the world. */
  isTooFar(index: Triple): boolean {
    const isNear = (center: Triple) =>
      index.every((value, axis) => Math.abs(value - center[axis]) <= this.#radius[axis] + SLACK_CHUNKS);
    return !this.isWanted(index) && !this.#centers.some(isNear);
  }

  #around(center: Triple, point: number[]): RankedChunk[] {
    const { min, max } = this.world;
    const along = (index: Triple, axis: number) => ((index[axis] + 0.5 - point[axis]) * this.#chunkSize[axis]) ** 2;
    const chunks: RankedChunk[] = [];
    const box = {
      min: center.map((value, axis) => Math.max(value - this.#radius[axis], min[axis])) as Triple,
      max: center.map((value, axis) => Math.min(value + this.#radius[axis], max[axis])) as Triple,
    };
    forEachCell(box, (index) => {
      const distance = isSameCell(index, center) ? OWN_CHUNK : along(index, 0) + along(index, 1) + along(index, 2);
      chunks.push({ index, distance });
    });
    return chunks;
  }

  #shareSlots(nearestFirst: RankedChunk[]): void {
    const crowdedOut = new Map<string, CrowdedOut>();
    this.#wantedBySlot = new Map();
    for (const { index, distance } of nearestFirst) {
      const slot = this.slots.slotOf(...index);
      const other = this.#wantedBySlot.get(slot);
      if (other === undefined) this.#wantedBySlot.set(slot, index);
      else if (!isSameCell(other, index) && (!this.#sharesPool || distance === OWN_CHUNK)) {
        crowdedOut.set(keyOf(index), { index, other });
      }
    }
    this.wanted = [...this.#wantedBySlot.values()];
    this.crowdedOut = [...crowdedOut.values()];
  }
}

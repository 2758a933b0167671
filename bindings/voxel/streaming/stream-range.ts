import { CHUNK_HEIGHT, COORDINATE_LIMIT } from '../../../assembly/voxel/layout.js';
import { expectInteger, expectObject } from '../../core/arguments.js';
import { expectLength, formatTriple } from '../geometry/arguments.js';
import { type Bounds, contains, expectOrdered, forEachCell } from '../geometry/bounds.js';
import type { GridStaticMeta, Triple } from '../types.js';
import type { StreamOptions } from './types.js';

/** Chunks stay this far beyond the radius, so that a point that wavers on a border does not reload them. */
const SLACK_CHUNKS = 1;

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max) + 0;

/** The bounds of the options, cut to the chunks that have valid coordinates. */
function worldBounds(bounds: StreamOptions['bounds'], chunkSize: Triple): Bounds {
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

/** The box of chunks around a moving point. No two of them share a slot. */
export class StreamRange {
  /** Nearest first, by the distance of their centres from the point when it entered its chunk. */
  wanted: Triple[] = [];
  readonly #world: Bounds;
  readonly #chunkSize: Triple;
  readonly #radius: Triple;
  #center: Triple = [NaN, NaN, NaN];

  constructor({ vsid, poolDims }: GridStaticMeta, { bounds, radius }: StreamOptions) {
    this.#chunkSize = [vsid, vsid, CHUNK_HEIGHT];
    this.#world = worldBounds(bounds, this.#chunkSize);
    this.#radius = checkedRadius(radius, this.#world, poolDims);
  }

  /** Takes a point in the grid's frame, and returns whether its chunk changed. Outside the world, the nearest counts. */
  moveTo(point: Triple): boolean {
    const { min, max } = this.#world;
    const inChunks = point.map((value, axis) => clamp(value / this.#chunkSize[axis] || 0, min[axis], max[axis] + 1));
    const center = inChunks.map((value, axis) => Math.min(Math.floor(value), max[axis]) | 0) as Triple;
    if (center.every((value, axis) => value === this.#center[axis])) return false;
    this.#center = center;

    const along = (index: Triple, axis: number) => ((index[axis] + 0.5 - inChunks[axis]) * this.#chunkSize[axis]) ** 2;
    const chunks: { index: Triple; distance: number }[] = [];
    const box = {
      min: center.map((value, axis) => Math.max(value - this.#radius[axis], min[axis])) as Triple,
      max: center.map((value, axis) => Math.min(value + this.#radius[axis], max[axis])) as Triple,
    };
    forEachCell(box, (index) => chunks.push({ index, distance: along(index, 0) + along(index, 1) + along(index, 2) }));
    this.wanted = chunks.sort((a, b) => a.distance - b.distance).map(({ index }) => index);
    return true;
  }

  isInWorld(index: Triple): boolean {
    return contains(this.#world, index);
  }

  /** For a chunk of the world. So is `isTooFar`. */
  isWanted(index: Triple): boolean {
    return this.#isWithin(index, 0);
  }

  isTooFar(index: Triple): boolean {
    return !this.#isWithin(index, SLACK_CHUNKS);
  }

  #isWithin(index: Triple, slack: number): boolean {
    return index.every((value, axis) => Math.abs(value - this.#center[axis]) <= this.#radius[axis] + slack);
  }
}

// The record of one ray in flight, as byte offsets, and the queues that the passes hand records on in.
//
// A walk is mirrored so that it rises on every axis: cell c of a falling axis is ~c, and plane p is -p.
// Its time is distance along the direction, times the product of the direction's components. Plane p of axis x is
// then crossed at (p - origin.x) * direction.y * direction.z. That takes no division, so ties in exact arithmetic
// are ties here, and it never depends on the steps before, so a skip lands where single steps would.
//
// Integer vectors are [x, y, z, z]. Vectors of f64 are [x, y] and, 16 bytes on, z.
import { QUEUE_BYTES, RECORD_BYTES, RECORDS } from './layout';

export const CELL = 0;
/** The cell within its chunk, not mirrored. */
export const LOCAL = 16;
/** -1 on falling axes. */
export const MIRROR = 32;
/** The row of `LEVELS` for the size of cell that the walk looks at. */
export const LEVEL = 48;
/** The bitmap word of the last probe. Once a walk has ended, it is 0 unless the walk hit. */
export const WORD = 52;
/** The address of the chunk's occupancy. */
export const BITMAPS = 56;
export const STEPS = 60;

export const ORIGIN = 64;
export const TIME = 88;
/** Time per cell; Infinity on an axis that stands still. */
export const PERIOD = 96;
export const TIME_LIMIT = 120;
/** Cells per time. */
export const SPEED = 128;
/** World distance per time. */
export const TIME_SCALE = 152;
/** -1 on the axis of the last plane crossed. */
export const ENTERED = 160;
/** The cell of the origin, from which LOD is measured. */
export const START = 176;

export const RAY_ORIGIN = 192;
/** The furthest distance at which a hit still counts. Negative once none can. */
export const RAY_REACH = 216;
/** Scaled by a power of two, so that products of its components stay in range. */
export const RAY_DIRECTION = 224;
export const RAY_LENGTH = 248;

export const HIT_CELL = 256;
export const HIT_GRID = 268;
export const HIT_NORMAL = 272;
export const HIT_COLOR = 284;
export const HIT_DISTANCE = 288;
/** World distance from the ray's origin to the walk's. */
export const TRAVELLED = 296;
export const SLOT = 304;
/** Bit a is set if the ray is outside the box on axis a until the moment it enters. */
export const ENTRY_AXES = 308;
export const HIT_META = 312;
export const HIT_MIP = 316;

// Pictures only. All f32.
/** Where the ray meets the voxel, from 0 to 1 on each axis. */
export const HIT_POINT = 320;
export const HIT_VOXEL_SIZE = 332;
export const HIT_WORLD_NORMAL = 336;
export const AIM = 352;
/** The light of the pixel's samples so far. */
export const LIGHT_SUM = 368;
/** What the sun adds to this sample unless it is shadowed. */
export const SUNLIGHT = 384;
/** From the camera to where the sample's ray starts. It has no use once there is sunlight to note. */
export const START_SHIFT = SUNLIGHT;
/** The distance of the nearest sample, and its depth. */
export const NEAREST = 400;
export const NEAREST_DEPTH = 404;
/** A u32, like the next. */
export const HIT_META_INDEX = 408;
/** The newest grid whose glass the ray passes if it starts in it. */
export const LAST_PASSED = 412;

// Sparse grids only. Masks and corners are mirrored as the walk is.
/** The first voxel of the node whose children are tried as cells, those still to try, and their mip. */
export const CELLS_CORNER = 416;
export const CELLS_LEFT = 432;
export const CELLS_MIP = 440;
/** The bits of a child's number that mirroring flips. */
export const FLIP = 444;
/** The ray's three lines, as sparse/paths.ts describes them. */
export const SLOPES = 448;
export const ROWS = 464;
export const SECTOR_OFFSETS = 480;
export const BRICK_OFFSETS = 496;
export const SECTOR_CORNER = 512;
export const BRICK_CORNER = 528;
export const BRICKS_LEFT = 544;
export const LEAVES_LEFT = 552;
/** The addresses of the nodes. */
export const SECTOR = 560;
export const BRICK = 564;
/** How many of the node's voxels, in the order of their bits, lie before the one at which the search began. */
export const BEHIND_IN_SECTOR = 568;
export const BEHIND_IN_BRICK = 572;
/** The first voxel of the cell that was tried last. A search has no more use for LOCAL. */
export const CANDIDATE = LOCAL;

// @inline
export function recordAt(index: u32): usize {
  return <usize>(RECORDS + index * RECORD_BYTES);
}

export const CHUNK_QUEUE = memory.data(QUEUE_BYTES);
export const EMPTY_QUEUE = memory.data(QUEUE_BYTES);
export const PROBE_QUEUE = memory.data(QUEUE_BYTES);
export const ADVANCE_QUEUE = memory.data(QUEUE_BYTES);
export const HIT_QUEUE = memory.data(QUEUE_BYTES);

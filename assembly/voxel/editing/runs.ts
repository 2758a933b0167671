// Turns changes of columns of the open grid into runs, and changes nothing. Besides the change itself, runs have
// voxels store the colour that they borrow, where it would alter or where they are laid bare.
import { CHUNK_HEIGHT } from '../layout';
import { BRICK_SHIFT, BRICK_SIDE } from '../sparse/layout';
import { columnAt, denseColumnOf, findSlot, isSparse, solidOffset, vsid, vsidShift } from '../storage/open-grid';
import { PLANNED, PLANNED_COUNT, RUN_CLEAR, RUN_EXPOSE, RUN_SET, RUN_WORDS } from './layout';
import { meetColumn, shapeFirstZ, shapeLastZ } from './shape';

const Z_MASK = CHUNK_HEIGHT - 1;
export const ANY_SLOT = -1;

/** What a search along a column looks for. Each odd one is the opposite of the one before. */
const SOLID = 0;
const AIR = 1;
const UNCOLORED = 2;
const AIR_OR_COLORED = 3;

export let runsEnd: usize = 0;
let wantedSlot = ANY_SLOT;

/** Runs for other slots than `slot` are dropped. */
export function beginRuns(slot: i32): void {
  runsEnd = PLANNED;
  wantedSlot = slot;
}

export function endRuns(): void {
  store<u32>(PLANNED_COUNT, <u32>(runsEnd - PLANNED) / (4 * RUN_WORDS));
}

// @inline
function sparseColumnOf(x: i32, y: i32): i32 {
  const left = x & (vsid - 1);
  const front = y & (vsid - 1);
  const stack = (left >> BRICK_SHIFT) + ((front >> BRICK_SHIFT) << max(vsidShift - BRICK_SHIFT, 0));
  return (left & (BRICK_SIDE - 1)) + ((front & (BRICK_SIDE - 1)) + stack * BRICK_SIDE) * BRICK_SIDE;
}

export function addRun(slot: i32, x: i32, y: i32, firstZ: i32, lastZ: i32, kind: i32, color: u32): void {
  if (wantedSlot !== ANY_SLOT && slot !== wantedSlot) return;
  const span = (kind << 16) | ((lastZ & Z_MASK) << 8) | (firstZ & Z_MASK);
  v128.store(runsEnd, i32x4(isSparse ? sparseColumnOf(x, y) : denseColumnOf(x, y), span, color, slot));
  runsEnd += 4 * RUN_WORDS;
}

/** The first z of a run in a resident chunk whose voxel is as `wanted`, or `lastZ + 1`. */
function search(slot: i32, x: i32, y: i32, firstZ: i32, lastZ: i32, wanted: i32): i32 {
  const textured = columnAt(slot, x, y);
  for (let z = firstZ; z <= lastZ; z = (z | 31) + 1) {
    const word = textured + 4 * ((z & Z_MASK) >> 5);
    const solid = load<u32>(word + solidOffset);
    const found = wanted < UNCOLORED ? solid : solid & ~load<u32>(word);
    const bits = (wanted & 1 ? ~found : found) >> z;
    if (bits !== 0) return min(z + <i32>ctz(bits), lastZ + 1);
  }
  return lastZ + 1;
}

/** The run lies in one chunk. A chunk with nothing to colour gets no run, and so does not count as edited. */
function expose(x: i32, y: i32, firstZ: i32, lastZ: i32): void {
  const slot = firstZ > lastZ ? -1 : findSlot(x, y, firstZ);
  if (slot < 0) return;
  const start = search(slot, x, y, firstZ, lastZ, UNCOLORED);
  if (start <= lastZ) addRun(slot, x, y, start, lastZ, RUN_EXPOSE, 0);
}

function exposeOutsideShape(x: i32, y: i32, firstZ: i32, lastZ: i32): void {
  meetColumn(x, y);
  expose(x, y, firstZ, min(lastZ, shapeFirstZ - 1));
  if (shapeFirstZ <= lastZ) expose(x, y, max(firstZ, shapeLastZ + 1), lastZ);
}

/** A chunk that is not resident is unknown, and does not count as air. */
function hasAir(x: i32, y: i32, firstZ: i32, lastZ: i32): bool {
  const slot = findSlot(x, y, firstZ);
  return slot >= 0 && search(slot, x, y, firstZ, lastZ, AIR) <= lastZ;
}

/**
 * Whether a voxel stores a colour, and all that borrow it lie in the ground right after it. Those may follow when it
 * is recoloured: in a dense chunk, one more colour would shift, and so upload, the offsets of all later columns.
 */
function lendsOnlyToBuried(slot: i32, x: i32, y: i32, z: i32): bool {
  const bottom = z | Z_MASK;
  if (search(slot, x, y, z, z, AIR) === z || search(slot, x, y, z, z, UNCOLORED) === z) return false;
  const end = search(slot, x, y, z + 1, bottom, AIR_OR_COLORED);
  const nextSolid = search(slot, x, y, end, bottom, SOLID);
  const isOverCave = nextSolid > end && nextSolid <= bottom;
  return (
    !isOverCave &&
    !hasAir(x - 1, y, z + 1, end - 1) &&
    !hasAir(x + 1, y, z + 1, end - 1) &&
    !hasAir(x, y - 1, z + 1, end - 1) &&
    !hasAir(x, y + 1, z + 1, end - 1)
  );
}

/**
 * Has voxels store the colour that they borrow, where a change of this run would alter it. That takes the first solid
 * voxel of the column and the first after the run, from which the others then borrow.
 * Runs apply in order, so this comes before any RUN_SET in the column.
 */
export function keepColorsAround(x: i32, y: i32, firstZ: i32, lastZ: i32, kind: i32): void {
  const slot = findSlot(x, y, firstZ);
  const top = firstZ & ~Z_MASK;
  const bottom = firstZ | Z_MASK;
  if (slot < 0 || search(slot, x, y, top, bottom, UNCOLORED) > bottom) return;
  const first = search(slot, x, y, top, bottom, SOLID);
  if (first < firstZ) expose(x, y, first, first);
  const next = search(slot, x, y, lastZ + 1, bottom, SOLID);
  if (next > bottom || (kind === RUN_SET && lendsOnlyToBuried(slot, x, y, lastZ))) return;
  expose(x, y, next, next);
}

/** Clears a run of the shape that lies in one chunk, and colours the voxels that this lays bare. */
export function clearRun(x: i32, y: i32, firstZ: i32, lastZ: i32): void {
  const slot = firstZ > lastZ ? -1 : findSlot(x, y, firstZ);
  if (slot < 0) return;
  for (let start = search(slot, x, y, firstZ, lastZ, SOLID); start <= lastZ; ) {
    const end = search(slot, x, y, start, lastZ, AIR);
    keepColorsAround(x, y, start, end - 1, RUN_CLEAR);
    exposeOutsideShape(x, y, start - 1, end);
    addRun(slot, x, y, start, end - 1, RUN_CLEAR, 0);
    exposeOutsideShape(x, y - 1, start, end - 1);
    exposeOutsideShape(x - 1, y, start, end - 1);
    exposeOutsideShape(x + 1, y, start, end - 1);
    exposeOutsideShape(x, y + 1, start, end - 1);
    start = search(slot, x, y, end, lastZ, SOLID);
  }
}

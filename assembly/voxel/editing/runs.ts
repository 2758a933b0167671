// Turns changes of columns of the open grid into runs, and changes nothing. Besides the change itself, runs have
// voxels store the colour that they borrow, where it would alter or where they are laid bare.
import { CHUNK_HEIGHT } from '../layout';
import { columnAt, columnNumber, findSlot, solidOffset } from '../storage/open-grid';
import { PLANNED, PLANNED_COUNT, PLANNED_END, RUN_CLEAR, RUN_EXPOSE, RUN_WORDS } from './layout';
import { firstOf, lastOf, meetColumn } from './shape';

const Z_MASK = CHUNK_HEIGHT - 1;
export const ANY_SLOT = -1;

/** What a search along a column looks for. */
const SOLID = 0;
const AIR = 1;
const UNCOLORED = 2;

let runsEnd: usize = 0;
let wantedSlot = ANY_SLOT;

/** Runs for other slots than `slot` are dropped. */
export function beginRuns(slot: i32): void {
  runsEnd = PLANNED;
  wantedSlot = slot;
}

// @inline
export function hasRoom(bytes: usize): bool {
  return runsEnd + bytes <= <usize>PLANNED_END;
}

export function endRuns(): void {
  store<u32>(PLANNED_COUNT, <u32>(runsEnd - PLANNED) / (4 * RUN_WORDS));
}

export function addRun(slot: i32, x: i32, y: i32, firstZ: i32, lastZ: i32, kind: i32, color: u32): void {
  if (wantedSlot !== ANY_SLOT && slot !== wantedSlot) return;
  const span = (kind << 16) | ((lastZ & Z_MASK) << 8) | (firstZ & Z_MASK);
  v128.store(runsEnd, i32x4(columnNumber(x, y), span, color, slot));
  runsEnd += 4 * RUN_WORDS;
}

/** The first z of a run in a resident chunk whose voxel is as `wanted`, or `lastZ + 1`. */
function search(slot: i32, x: i32, y: i32, firstZ: i32, lastZ: i32, wanted: i32): i32 {
  const textured = columnAt(slot, x, y);
  for (let z = firstZ; z <= lastZ; z = (z | 31) + 1) {
    const word = textured + 4 * ((z & Z_MASK) >> 5);
    const solid = load<u32>(word + solidOffset);
    const found = wanted === UNCOLORED ? solid & ~load<u32>(word) : solid;
    const bits = (wanted === AIR ? ~found : found) >> z;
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

function exposeOutsideShape(shape: usize, x: i32, y: i32, firstZ: i32, lastZ: i32): void {
  const run = meetColumn(shape, x, y);
  expose(x, y, firstZ, min(lastZ, firstOf(run) - 1));
  if (firstOf(run) <= lastZ) expose(x, y, max(firstZ, lastOf(run) + 1), lastZ);
}

/**
 * Has voxels store the colour that they borrow, where a change of this run would alter it. That takes the first solid
 * voxel of the column and the first after the run, from which the others then borrow.
 * Runs apply in order, so this comes before any RUN_SET in the column.
 */
export function keepColorsAround(x: i32, y: i32, firstZ: i32, lastZ: i32): void {
  const slot = findSlot(x, y, firstZ);
  const top = firstZ & ~Z_MASK;
  const bottom = firstZ | Z_MASK;
  if (slot < 0 || search(slot, x, y, top, bottom, UNCOLORED) > bottom) return;
  const first = search(slot, x, y, top, bottom, SOLID);
  if (first < firstZ) expose(x, y, first, first);
  const next = search(slot, x, y, lastZ + 1, bottom, SOLID);
  if (next <= bottom) expose(x, y, next, next);
}

/** Clears a run of the shape that lies in one chunk, and colours the voxels that this lays bare. */
export function clearRun(shape: usize, x: i32, y: i32, firstZ: i32, lastZ: i32): void {
  const slot = firstZ > lastZ ? -1 : findSlot(x, y, firstZ);
  if (slot < 0) return;
  for (let start = search(slot, x, y, firstZ, lastZ, SOLID); start <= lastZ; ) {
    const end = search(slot, x, y, start, lastZ, AIR);
    keepColorsAround(x, y, start, end - 1);
    exposeOutsideShape(shape, x, y, start - 1, end);
    addRun(slot, x, y, start, end - 1, RUN_CLEAR, 0);
    exposeOutsideShape(shape, x, y - 1, start, end - 1);
    exposeOutsideShape(shape, x - 1, y, start, end - 1);
    exposeOutsideShape(shape, x + 1, y, start, end - 1);
    exposeOutsideShape(shape, x, y + 1, start, end - 1);
    start = search(slot, x, y, end, lastZ, SOLID);
  }
}

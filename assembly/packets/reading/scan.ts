// The loop over a piece of input: a walk takes the common frames, and leaves the others to be read one by one.
// The cells of layout.ts carry settings and results.
import {
  CELL_DETAILS,
  CELL_EARLIER_ROWS,
  CELL_FIRST_ROW,
  CELL_FORWARDED,
  CELL_FRAME_END,
  CELL_FRAME_START,
  CELL_FRAMING,
  CELL_HITS,
  CELL_INPUT_END,
  CELL_JOB,
  CELL_KEPT_INFLATED,
  CELL_LAST_TIME,
  CELL_MOVES,
  CELL_ORIGIN,
  CELL_PROFILES,
  CELL_ROLE,
  CELL_ROWS,
  CELL_SELECTED_ID,
  CELL_SERVERBOUND,
  CELL_STATE,
  CELL_THRESHOLD,
  CELL_TIME_BEFORE,
  FRAMING_FRAMES,
  JOB_REWRITE,
  JOB_TRACK,
  MAX_DETAILS,
  MAX_KEPT_INFLATED,
  MAX_ROWS,
  STATE_PLAY,
  STATUS_CROWDED,
  STATUS_FULL,
  STATUS_OK,
  STATUS_SELECTED,
} from '../layout.js';
import { ROLE_SKIP } from '../roles.js';
import { MAX_HITS, MAX_MOVES, MAX_PROFILES } from '../tracking/layout.js';
import { abandonList, continueList, isInList } from '../tracking/lists';
import { walkMoves } from '../tracking/walk';
import { isCrowded } from '../tracking/world';
import { readInflated } from './deflated';
import { isOldLayout } from './fields';
import { readNext } from './frames';
import { inputEnd, recordTime } from './input';
import { beginRows, finishRows, walkFrames } from './walk';

// @inline
function walk<Prefix>(at: usize): usize {
  if (load<i32>(CELL_JOB) === JOB_TRACK && !load<i32>(CELL_SERVERBOUND)) return walkMoves<Prefix>(at, inputEnd());
  return isOldLayout() ? walkFrames<Prefix, i16>(at, inputEnd()) : walkFrames<Prefix, u8>(at, inputEnd());
}

// @inline
function isFull(): bool {
  // The walk of tracking counts only its moves, each of which may bring a row.
  const rowLimit = load<i32>(CELL_JOB) === JOB_TRACK ? MAX_ROWS - MAX_MOVES : MAX_ROWS;
  if (load<i32>(CELL_ROWS) >= rowLimit || load<i32>(CELL_DETAILS) === MAX_DETAILS) return true;
  if (load<i32>(CELL_HITS) === MAX_HITS || load<i32>(CELL_PROFILES) === MAX_PROFILES) return true;
  return load<i32>(CELL_MOVES) === MAX_MOVES || load<i32>(CELL_KEPT_INFLATED) > MAX_KEPT_INFLATED;
}

/** A packet that holds a list gives its moves afterwards, so that the columns can be emptied in between. */
// @inline
function finishPacket(status: i32): i32 {
  if (status !== STATUS_OK) return status;
  if (isInList() && !continueList()) return STATUS_FULL;
  store<u32>(CELL_TIME_BEFORE, load<u32>(CELL_LAST_TIME));
  store<u32>(CELL_LAST_TIME, recordTime());
  return load<i32>(CELL_SELECTED_ID) < 0 ? STATUS_OK : STATUS_SELECTED;
}

function scanFrom(at: usize, status: i32): i32 {
  while (status === STATUS_OK && at <= inputEnd()) {
    if (load<i32>(CELL_FRAMING) === FRAMING_FRAMES && load<i32>(CELL_STATE) === STATE_PLAY) {
      at = load<i32>(CELL_THRESHOLD) < 0 ? walk<u8>(at) : walk<u16>(at);
    }
    store<usize>(CELL_FRAME_START, at);
    store<i32>(CELL_ROLE, ROLE_SKIP);
    store<i32>(CELL_SELECTED_ID, -1);
    store<i32>(CELL_EARLIER_ROWS, load<i32>(CELL_ROWS));
    if (isFull()) status = STATUS_FULL;
    else if (load<i32>(CELL_JOB) === JOB_TRACK && isCrowded()) status = STATUS_CROWDED;
    else status = finishPacket(readNext(at));
    at = load<usize>(CELL_FRAME_END);
  }
  finishRows();
  return status;
}

// @inline
function emptyColumns(rowsBefore: usize): void {
  store<usize>(CELL_FIRST_ROW, rowsBefore);
  beginRows();
  store<u32>(CELL_KEPT_INFLATED, 0);
  store<u32>(CELL_DETAILS, 0);
  store<u32>(CELL_MOVES, 0);
  store<u32>(CELL_HITS, 0);
  store<u32>(CELL_PROFILES, 0);
}

/**
 * Reads frames from `at` on into empty columns. `streamOffset` is that of `at`, and the batch has `rowsBefore` already.
 * STATUS_OK means that the last frame is read, but ends past the input.
 */
export function scan(at: usize, end: usize, streamOffset: f64, rowsBefore: usize): i32 {
  store<usize>(CELL_INPUT_END, end);
  store<f64>(CELL_ORIGIN, streamOffset - f64(i32(at)));
  store<usize>(CELL_FORWARDED, at);
  abandonList();
  emptyColumns(rowsBefore);
  return scanFrom(at, STATUS_OK);
}

/** Goes on after STATUS_FULL. */
export function resume(): i32 {
  emptyColumns(load<usize>(CELL_FIRST_ROW) + load<usize>(CELL_ROWS));
  if (!isInList()) return scanFrom(load<usize>(CELL_FRAME_START), STATUS_OK);
  return scanFrom(load<usize>(CELL_FRAME_END), finishPacket(STATUS_OK));
}

/** Goes on after STATUS_SELECTED. A rewriter has spliced its rows by then, while a reader's stay in the columns. */
export function resumeSelected(): i32 {
  if (load<i32>(CELL_JOB) === JOB_REWRITE) emptyColumns(0);
  return scanFrom(load<usize>(CELL_FRAME_END), STATUS_OK);
}

/** Goes on after STATUS_DEFLATED, for which the binding got `length` bytes. */
export function resumeInflated(length: usize): i32 {
  return scanFrom(load<usize>(CELL_FRAME_END), finishPacket(readInflated(length)));
}

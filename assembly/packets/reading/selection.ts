// Packets that the user has asked for by their id. They are read as ever, and then the scan stops to hand them over.
import {
  CELL_CONTENT_START,
  CELL_DECLARED_BYTES,
  CELL_FRAME_END,
  CELL_JOB,
  CELL_PACKET_BYTES,
  CELL_SELECTED_ID,
  CELL_SELECTED_STATE,
  CELL_STATE,
  FAULT_LONG_PACKET,
  JOB_REWRITE,
  MAX_PACKET_BYTES,
  SELECTABLE_IDS,
  SELECTED_IDS,
  STATE_CONFIGURATION,
  STATUS_OK,
  STATUS_WANTS_WHOLE,
} from '../layout.js';
import { inputEnd } from './input';

export function isSelected(id: i32): bool {
  const set = load<i32>(CELL_STATE) - STATE_CONFIGURATION;
  if (set < 0 || u32(id) >= u32(SELECTABLE_IDS)) return false;
  return ((load<u8>((set * SELECTABLE_IDS + id) >> 3, SELECTED_IDS) >> u8(id & 7)) & 1) !== 0;
}

/** Must come before the packet has any effect, since a rewriter may have to wait for its end. Returns a status. */
export function noteSelection(id: i32): i32 {
  if (!isSelected(id)) return STATUS_OK;
  const frameEnd = load<usize>(CELL_FRAME_END);
  const declared = load<usize>(CELL_DECLARED_BYTES);
  const size = declared !== 0 ? declared : frameEnd - load<usize>(CELL_CONTENT_START);
  store<usize>(CELL_PACKET_BYTES, size);
  if (size > usize(MAX_PACKET_BYTES)) return FAULT_LONG_PACKET;
  if (load<i32>(CELL_JOB) === JOB_REWRITE && frameEnd > inputEnd()) return STATUS_WANTS_WHOLE;
  store<i32>(CELL_SELECTED_ID, id);
  store<i32>(CELL_SELECTED_STATE, load<i32>(CELL_STATE));
  return STATUS_OK;
}

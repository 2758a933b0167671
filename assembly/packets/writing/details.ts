// Spawn Entity and Interact packets. Each function returns the address after its last frame.
import { writeVarInt } from '../../lpvec3/cursor';
import { loadFloat } from '../../lpvec3/scalar';
import { ACTION_ATTACK, ACTION_USE_AT, OFF_HAND } from '../layout.js';
import { beginFrame, endFrame, writeVelocity } from './frame';

export function writeSpawns(
  out: usize,
  packetId: u32,
  threshold: i32,
  isOldLayout: bool,
  count: usize,
  floatBytes: usize,
  ids: usize,
  vectors: usize,
  uuids: usize,
  types: usize,
  positions: usize,
  pitches: usize,
  yaws: usize,
  headYaws: usize,
  data: usize,
): usize {
  for (let row: usize = 0; row < count; row++) {
    const vector = vectors + row * 3 * floatBytes;
    let at = writeVarInt(beginFrame(out, packetId, threshold), load<u32>(ids + row * 4));
    v128.store(at, v128.load(uuids + row * 16));
    at = writeVarInt(at + 16, load<u32>(types + row * 4));
    for (let i: usize = 0; i < 24; i += 8) store<u64>(at + i, bswap<u64>(load<u64>(positions + row * 24 + i)));
    at += 24;
    if (!isOldLayout) at = writeVelocity(at, vector, floatBytes, isOldLayout);
    store<u8>(at, load<u8>(pitches + row));
    store<u8>(at, load<u8>(yaws + row), 1);
    store<u8>(at, load<u8>(headYaws + row), 2);
    at = writeVarInt(at + 3, load<u32>(data + row * 4));
    if (isOldLayout) at = writeVelocity(at, vector, floatBytes, isOldLayout);
    out = endFrame(out, at, threshold);
  }
  return out;
}

/** Returns the complement of the row instead, if its action or hand is none that this layout has. */
export function writeInteractions(
  out: usize,
  packetId: u32,
  threshold: i32,
  isOldLayout: bool,
  count: usize,
  floatBytes: usize,
  ids: usize,
  vectors: usize,
  actions: usize,
  hands: usize,
  sneaking: usize,
): isize {
  for (let row: usize = 0; row < count; row++) {
    const vector = vectors + row * 3 * floatBytes;
    const action = i32(load<u8>(actions + row));
    const hand = i32(load<u8>(hands + row));
    if (hand > OFF_HAND || (isOldLayout ? action > ACTION_USE_AT : action !== ACTION_USE_AT)) return ~row;
    let at = writeVarInt(beginFrame(out, packetId, threshold), load<u32>(ids + row * 4));
    if (isOldLayout) store<u8>(at++, action);
    if (isOldLayout && action === ACTION_USE_AT) {
      for (let axis = 0; axis < 3; axis++, at += 4) {
        store<u32>(at, bswap<u32>(reinterpret<u32>(f32(loadFloat(vector, axis, floatBytes)))));
      }
    }
    if (action !== ACTION_ATTACK) store<u8>(at++, hand);
    if (!isOldLayout) at = writeVelocity(at, vector, floatBytes, isOldLayout);
    store<u8>(at, u8(load<u8>(sneaking + row) !== 0));
    out = endFrame(out, at + 1, threshold);
  }
  return out;
}

// Tells air from a chunk that a streamer has yet to bring.
import { ARRIVAL_WORDS, FIRST_ARRIVAL, WORLD_MAX, WORLD_MIN } from './layout';

/**
 * Whether what the grid shows of chunk (x, y, z), whose slot is `slot`, is all there is. `arrivals` is the address of
 * the grid's table, or 0 for a grid without a streamer. Beyond the world's bounds nothing is to come.
 */
export function hasArrived(arrivals: usize, slot: u32, x: i32, y: i32, z: i32): bool {
  if (arrivals === 0) return true;
  const chunk = i32x4(x, y, z, 0);
  const arrived = v128.load(arrivals + 4 * (FIRST_ARRIVAL + slot * ARRIVAL_WORDS));
  const isBefore = i32x4.lt_s(chunk, v128.load(arrivals, 4 * WORLD_MIN));
  const isAfter = i32x4.gt_s(chunk, v128.load(arrivals, 4 * WORLD_MAX));
  return i32x4.all_true(i32x4.eq(chunk, arrived)) || v128.any_true(v128.or(isBefore, isAfter));
}

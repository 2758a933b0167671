// Narrows the rays down on the way through the tree of boxes.
import { NODE_HIGH, NODE_LOW } from '../boxes/layout';
import { demote, enqueue, loadZ } from '../query/lanes';
import { CULL_QUEUES, QUEUE_BYTES } from './layout';
import { RAY_DIRECTION, RAY_ORIGIN, RAY_REACH, recordAt } from './record';

/** More than f32 can get wrong in the test, as a share of the distance to the node. */
const ROUNDING: f32 = 4e-6;

// @inline
export function cullQueue(depth: u32): usize {
  return <usize>(CULL_QUEUES + depth * QUEUE_BYTES);
}

/** Fills queue 0 with the loaded rays that can hit anything, and returns their number. */
export function queueRays(count: u32): u32 {
  let queued = cullQueue(0);
  for (let index: u32 = 0; index < count; index++) {
    queued = enqueue(queued, recordAt(index), u32(load<f64>(recordAt(index), RAY_REACH) >= 0));
  }
  return <u32>(queued - cullQueue(0)) >> 2;
}

/** Whether the middle ray of a queue falls along an axis. Rays that stay together mostly agree. */
export function isFalling(depth: u32, count: u32, axis: u32): bool {
  return load<f64>(load<usize>(cullQueue(depth) + ((count >> 1) << 2)) + 8 * axis, RAY_DIRECTION) < 0;
}

/** [x, y, z, _] -> [y, z, x, y] */
// @inline
function rotated(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 1, 2, 0, 1);
}

/**
 * Passes on to the next queue the rays that may meet the node at an address, and returns their number.
 * It drops a ray that is out of reach, that moves away on some axis, or that passes beside the node as seen
 * along some axis. It errs only towards keeping a ray.
 */
export function cullRays(depth: u32, count: u32, node: usize): u32 {
  const halfXY = f64x2.mul(f64x2.sub(v128.load(node, NODE_HIGH), v128.load(node, NODE_LOW)), f64x2.splat(0.5));
  const halfZ = f64x2.mul(f64x2.sub(loadZ(node + NODE_HIGH), loadZ(node + NODE_LOW)), f64x2.splat(0.5));
  const centerXY = f64x2.add(v128.load(node, NODE_LOW), halfXY);
  const centerZ = f64x2.add(loadZ(node + NODE_LOW), halfZ);
  const half = demote(halfXY, halfZ);
  const zero = f32x4.splat(0);
  const end = cullQueue(depth) + (count << 2);
  let kept = cullQueue(depth + 1);
  for (let entry = cullQueue(depth); entry < end; entry += 4) {
    const record = load<usize>(entry);
    const fromXY = f64x2.sub(v128.load(record, RAY_ORIGIN), centerXY);
    const from = demote(fromXY, f64x2.sub(loadZ(record + RAY_ORIGIN), centerZ));
    const direction = demote(v128.load(record, RAY_DIRECTION), loadZ(record + RAY_DIRECTION));
    const pace = f32x4.abs(direction);
    const padded = f32x4.add(half, f32x4.mul(f32x4.abs(from), f32x4.splat(ROUNDING)));
    const gap = f32x4.pmax(f32x4.sub(f32x4.abs(from), padded), zero);
    const beyondReach = f32x4.gt(gap, f32x4.splat(<f32>load<f64>(record, RAY_REACH)));
    const receding = v128.and(f32x4.gt(gap, zero), f32x4.gt(f32x4.mul(from, direction), zero));
    const sideways = f32x4.sub(f32x4.mul(from, rotated(direction)), f32x4.mul(rotated(from), direction));
    const width = f32x4.add(f32x4.mul(padded, rotated(pace)), f32x4.mul(rotated(padded), pace));
    const misses = v128.or(v128.or(beyondReach, receding), f32x4.gt(f32x4.abs(sideways), width));
    kept = enqueue(kept, record, u32(!v128.any_true(misses)));
  }
  return <u32>(kept - cullQueue(depth + 1)) >> 2;
}

// Writes the interval tree that finds the live objects. See assembly/beatmap/layout.ts.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { ImageWriter } from '../../core/image-writer.js';

/** By body. A wall of negative duration can end before it spawns, and is then never live. */
interface Lives {
  spawns: Float64Array;
  ends: Float64Array;
}

export interface Leaves extends Lives {
  records: Int32Array;
  groups: Int32Array;
}

/** A difference would be a new boxed number for each comparison. */
const compare = (a: number, b: number) => (a < b ? -1 : a > b ? 1 : 0);

/** The bodies that are ever live. */
export function sortBySpawn({ count, spawns, ends }: Lives & { count: number }): Int32Array {
  const order = new Int32Array(count);
  let length = 0;
  for (let body = 0; body < count; body++) if (spawns[body] < ends[body]) order[length++] = body;
  return order.subarray(0, length).sort((a, b) => compare(spawns[a], spawns[b]));
}

/** Returns the offset of the root, or NONE. `order` is sorted by spawn, and is used up. */
export function writeTree(writer: ImageWriter, { spawns, ends, records, groups }: Leaves, order: Int32Array): number {
  const atCentre = new Int32Array(order.length);
  const writeLeaf = (at: number, key: number, body: number) => {
    writer.f64(at + layout.LEAF_KEY, key);
    writer.i32(at + layout.LEAF_RECORD, records[body]);
    writer.i32(at + layout.LEAF_GROUP, groups[body]);
  };
  const latestFirst = (a: number, b: number) => compare(ends[b], ends[a]);

  const writeBranch = (first: number, end: number): number => {
    if (first === end) return layout.NONE;
    // The median spawn leaves at most half to either side, and keeps at least its own object.
    const centre = spawns[order[(first + end) >> 1]];
    let earlierEnd = first;
    let later = first;
    let count = 0;
    for (; later < end && spawns[order[later]] <= centre; later++) {
      if (ends[order[later]] <= centre) order[earlierEnd++] = order[later];
      else atCentre[count++] = order[later];
    }
    const branch = writer.allocate(layout.BRANCH_BYTES + 2 * count * layout.LEAF_BYTES);
    const leaves = branch + layout.BRANCH_BYTES;
    for (let i = 0; i < count; i++) writeLeaf(leaves + i * layout.LEAF_BYTES, spawns[atCentre[i]], atCentre[i]);
    // Most objects end in the order in which they spawn, which makes this sort one pass.
    const byEnd = atCentre.subarray(0, count).reverse().sort(latestFirst);
    for (let i = 0; i < count; i++) writeLeaf(leaves + (count + i) * layout.LEAF_BYTES, -ends[byEnd[i]], byEnd[i]);
    writer.f64(branch + layout.BRANCH_CENTRE, centre);
    writer.i32(branch + layout.BRANCH_COUNT, count);
    writer.i32(branch + layout.BRANCH_EARLIER, writeBranch(first, earlierEnd));
    writer.i32(branch + layout.BRANCH_LATER, writeBranch(later, end));
    return branch;
  };
  return writeBranch(0, order.length);
}

/** The most objects that are live at once. */
export function countMostLive(lives: Lives & { count: number }): number {
  let spawns = new Float64Array(lives.count);
  let ends = new Float64Array(lives.count);
  let length = 0;
  for (let body = 0; body < lives.count; body++) {
    spawns[length] = lives.spawns[body];
    ends[length] = lives.ends[body];
    if (spawns[length] < ends[length]) length++;
  }
  spawns = spawns.subarray(0, length).sort();
  ends = ends.subarray(0, length).sort();
  let most = 0;
  for (let spawned = 0, ended = 0; spawned < length; spawned++) {
    while (ends[ended] <= spawns[spawned]) ended++;
    most = Math.max(most, spawned + 1 - ended);
  }
  return most;
}

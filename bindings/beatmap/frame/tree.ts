// Writes the interval tree that finds the live objects. See assembly/beatmap/layout.ts.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Writer } from './writer.js';

export interface Leaf {
  spawn: number;
  /** Above `spawn`. */
  end: number;
  record: number;
  group: number;
}

/** Returns the offset of the root, or NONE. `leaves` are sorted by spawn. */
export function writeTree(writer: Writer, leaves: readonly Leaf[]): number {
  if (leaves.length === 0) return layout.NONE;
  // The median spawn leaves at most half to either side, and keeps at least its own object.
  const centre = leaves[leaves.length >> 1].spawn;
  const bySpawn = leaves.filter(({ spawn, end }) => spawn <= centre && centre < end);
  const branch = writer.allocate(layout.BRANCH_BYTES + 2 * bySpawn.length * layout.LEAF_BYTES);
  let next = branch + layout.BRANCH_BYTES;
  const writeLeaf = (key: number, { record, group }: Leaf) => {
    writer.f64(next + layout.LEAF_KEY, key);
    writer.i32(next + layout.LEAF_RECORD, record);
    writer.i32(next + layout.LEAF_GROUP, group);
    next += layout.LEAF_BYTES;
  };
  for (const leaf of bySpawn) writeLeaf(leaf.spawn, leaf);
  for (const leaf of bySpawn.sort((a, b) => b.end - a.end)) writeLeaf(-leaf.end, leaf);
  writer.f64(branch + layout.BRANCH_CENTRE, centre);
  writer.i32(branch + layout.BRANCH_COUNT, bySpawn.length);
  writer.i32(
    branch + layout.BRANCH_EARLIER,
    writeTree(
      writer,
      leaves.filter(({ end }) => end <= centre),
    ),
  );
  writer.i32(
    branch + layout.BRANCH_LATER,
    writeTree(
      writer,
      leaves.filter(({ spawn }) => spawn > centre),
    ),
  );
  return branch;
}

/** The most objects that are live at once. Each must end after it spawns. */
export function countMostLive(lives: readonly Pick<Leaf, 'spawn' | 'end'>[]): number {
  const spawns = Float64Array.from(lives, (life) => life.spawn).sort();
  const ends = Float64Array.from(lives, (life) => life.end).sort();
  let most = 0;
  for (let spawned = 0, ended = 0; spawned < spawns.length; spawned++) {
    while (ends[ended] <= spawns[spawned]) ended++;
    most = Math.max(most, spawned + 1 - ended);
  }
  return most;
}

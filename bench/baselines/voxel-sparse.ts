// The work of refreshChunk on a sparse grid in plain JavaScript: check a chunk of vsid 64 or more, and build its tree.
// The words are those of assembly/voxel/sparse/layout.ts.
import { encodeBrick, readLeaves, solidLeaves, texturedLeaves } from './voxel-brick.js';
import { countBits, type SignedChunk } from './voxel-chunk.js';

/** What a build works in, made once. */
export interface SparseWork {
  tree: Int32Array;
  /** For each column, its next colour. */
  cursors: Int32Array;
  /** For each stack, eight words of the OR of its solid columns, then eight of the AND of their bare voxels. */
  surveys: Int32Array;
  /** Eight words for every brick that the chunk could have, and a mask of those that it has for each sector. */
  nodes: Int32Array;
  masks: Int32Array;
}

export function sparseWork(vsid: number, mostColors: number): SparseWork {
  const bricks = (vsid * vsid) / 16;
  return {
    tree: new Int32Array(mostColors + 300 * bricks),
    cursors: new Int32Array(vsid * vsid),
    surveys: new Int32Array(bricks),
    nodes: new Int32Array(8 * bricks),
    masks: new Int32Array(bricks / 32),
  };
}

/** One pass over four words of a stack's columns checks them, counts their colours and surveys their bricks. */
function surveyHalf(
  { solid, textured }: SignedChunk,
  work: SparseWork,
  vsid: number,
  corner: number,
  half: number,
  at: number,
) {
  const { cursors, surveys } = work;
  let any0 = 0;
  let any1 = 0;
  let any2 = 0;
  let any3 = 0;
  let bare0 = -1;
  let bare1 = -1;
  let bare2 = -1;
  let bare3 = -1;
  let strays = 0;
  for (let row = corner; row < corner + 16 * vsid; row += vsid) {
    for (let column = row; column < row + 16; column++) {
      const word = (column << 3) | half;
      const s0 = solid[word];
      const s1 = solid[word | 1];
      const s2 = solid[word | 2];
      const s3 = solid[word | 3];
      const t0 = textured[word];
      const t1 = textured[word | 1];
      const t2 = textured[word | 2];
      const t3 = textured[word | 3];
      if ((s0 | s1 | s2 | s3 | t0 | t1 | t2 | t3) === 0) {
        bare0 = bare1 = bare2 = bare3 = 0;
        continue;
      }
      any0 |= s0;
      any1 |= s1;
      any2 |= s2;
      any3 |= s3;
      bare0 &= s0 ^ t0;
      bare1 &= s1 ^ t1;
      bare2 &= s2 ^ t2;
      bare3 &= s3 ^ t3;
      let count = 0;
      if ((t0 | t1) !== 0) {
        strays |= (t0 & ~s0) | (t1 & ~s1);
        count = countBits(t0) + countBits(t1);
      }
      if ((t2 | t3) !== 0) {
        strays |= (t2 & ~s2) | (t3 & ~s3);
        count += countBits(t2) + countBits(t3);
      }
      cursors[column] += count;
    }
  }
  if (strays !== 0) throw new Error('A textured voxel is not solid');
  surveys[at] = any0;
  surveys[at + 1] = any1;
  surveys[at + 2] = any2;
  surveys[at + 3] = any3;
  surveys[at + 8] = bare0;
  surveys[at + 9] = bare1;
  surveys[at + 10] = bare2;
  surveys[at + 11] = bare3;
}

function survey(chunk: SignedChunk, work: SparseWork, vsid: number): void {
  const { cursors } = work;
  cursors.fill(0);
  for (let y = 0, at = 0; y < vsid; y += 16) {
    for (let x = 0; x < vsid; x += 16, at += 16) {
      surveyHalf(chunk, work, vsid, x + y * vsid, 0, at);
      surveyHalf(chunk, work, vsid, x + y * vsid, 4, at + 4);
    }
  }
  let total = 0;
  for (let column = 0; column < cursors.length; column++) {
    const count = cursors[column];
    cursors[column] = total;
    total = (total + count) | 0;
  }
  if (total !== chunk.colors.length) throw new Error('The colours are not one for each textured voxel');
}

/** Writes each sector's nodes from word `free` on, and returns the end of the tree. */
function linkSectors({ tree, nodes, masks }: SparseWork, free: number): number {
  let end = free;
  for (let sector = 0; sector < masks.length / 2; sector++) {
    const first = end;
    let differing = 0;
    for (let half = 0; half < 2; half++) {
      for (let bits = masks[2 * sector + half]; bits !== 0; bits &= bits - 1, end += 8) {
        const node = 8 * (64 * sector + 32 * half + 31 - Math.clz32(bits & -bits));
        for (let word = 0; word < 8; word++) {
          tree[end + word] = nodes[node + word];
          differing |= nodes[node + word] ^ tree[first + word];
        }
      }
      tree[4 * sector + half] = masks[2 * sector + half];
    }
    tree[4 * sector + 2] = end === first ? 0 : first;
    tree[4 * sector + 3] = differing === 0 ? 0 : 8;
    if (differing === 0) end = Math.min(end, first + 8);
  }
  return end;
}

/** Returns the number of words of `work.tree`. */
export function buildSparseChunk(chunk: SignedChunk, work: SparseWork, vsid: number): number {
  const { tree, cursors, surveys, nodes, masks } = work;
  survey(chunk, work, vsid);
  masks.fill(0);
  let free = 2 * masks.length;
  for (let y = 0, at = 0; y < vsid; y += 16) {
    for (let x = 0; x < vsid; x += 16, at += 16) {
      const corner = x + y * vsid;
      for (let level = 0; level < 16; level++) {
        const shift = 16 * (level & 1);
        if (((surveys[at + (level >> 1)] >>> shift) & 0xffff) === 0) continue;
        const sector = (level >> 2) + 4 * ((x >> 6) + (y >> 6) * (vsid >> 6));
        const key = 64 * sector + (level & 3) + ((x >> 2) & 12) + (y & 48);
        masks[key >> 5] |= 1 << key;
        if (((surveys[at + 8 + (level >> 1)] >>> shift) & 0xffff) === 0xffff) {
          for (let word = 0; word < 8; word++) nodes[8 * key + word] = word < 2 ? -1 : 0;
          continue;
        }
        readLeaves(chunk.solid, 8 * corner + (level >> 1), 8 * vsid, shift, solidLeaves);
        readLeaves(chunk.textured, 8 * corner + (level >> 1), 8 * vsid, shift, texturedLeaves);
        free = encodeBrick(chunk.colors, cursors, corner, vsid, nodes, 8 * key, tree, free);
      }
    }
  }
  return linkSectors(work, free);
}

// The work of refreshChunk on a sparse grid in plain JavaScript: check a chunk of vsid 128, and build its tree.
// The words are those of assembly/voxel/sparse/layout.ts.
import type { SignedChunk } from './voxel-chunk.js';

/** V8 does far less for an array whose address and length are constants, which is worth copying the input to these. */
const VSID = 128;
const MOST_COLORS = 1 << 17;
/** The solid bitmap, then the textured one. */
const bitmaps = new Int32Array(2 * 8 * VSID * VSID);
const TEXTURED = 8 * VSID * VSID;
const colors = new Int32Array(MOST_COLORS);
/** For each column, its next colour. */
const cursors = new Int32Array(VSID * VSID);
/** Eight words for every brick that the chunk could have. */
const nodes = new Int32Array((VSID * VSID) / 2);
const tree = new Int32Array(4 * MOST_COLORS);

/** Two words for each leaf: the solid masks, then the textured ones. */
const leaves = new Int32Array(256);
/** With room to pad the list. */
const listed = new Int32Array(4096 + 4);
const starts = new Int32Array(64 + 1);
const palette = new Int32Array(256);
const palettePlaces = new Int32Array(256);
const hashTable = new Uint16Array(4096);
const indices = new Uint8Array(4096);
/** For each stack, eight words of the OR of its solid columns, then eight of the AND of their bare voxels. */
const surveys = new Int32Array((VSID * VSID) / 16);
/** For each sector, the mask of its bricks. */
const masks = new Int32Array((VSID * VSID) / 512);

/** Its own copy, since a call to an import is checked each time. */
function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Transposes eight columns at a time, as nibbles and then as bytes, into one half of four leaves. */
function readLeaves(first: number, shift: number, to: number): void {
  const up = 16 - shift;
  for (let half = 0; half < 32; half++) {
    const pillar = half >> 1;
    const near = first + ((pillar & 3) << 5) + ((pillar & 12) | ((half & 1) << 1)) * 8 * VSID;
    const far = near + 8 * VSID;
    let a = ((bitmaps[near] >> shift) & 0xffff) | ((bitmaps[far] << up) & ~0xffff);
    let b = ((bitmaps[near + 8] >> shift) & 0xffff) | ((bitmaps[far + 8] << up) & ~0xffff);
    let c = ((bitmaps[near + 16] >> shift) & 0xffff) | ((bitmaps[far + 16] << up) & ~0xffff);
    let d = ((bitmaps[near + 24] >> shift) & 0xffff) | ((bitmaps[far + 24] << up) & ~0xffff);
    const ab = ((a >> 4) ^ b) & 0x0f0f0f0f;
    const cd = ((c >> 4) ^ d) & 0x0f0f0f0f;
    a ^= ab << 4;
    b ^= ab;
    c ^= cd << 4;
    d ^= cd;
    const ac = ((a >> 8) ^ c) & 0x00ff00ff;
    const bd = ((b >> 8) ^ d) & 0x00ff00ff;
    const at = to | (pillar << 3) | (half & 1);
    leaves[at] = a ^ (ac << 8);
    leaves[at + 2] = b ^ (bd << 8);
    leaves[at + 4] = c ^ ac;
    leaves[at + 6] = d ^ bd;
  }
}

/** The number of entries, or 0 as soon as it would pass `most`. */
function makePalette(count: number, most: number): number {
  let size = 0;
  let index = 0;
  for (; index < count; index++) {
    const color = listed[index];
    let place = Math.imul(color, 0x9e3779b1) >>> 20;
    let entry = hashTable[place];
    while (entry !== 0 && palette[entry - 1] !== color) {
      place = (place + 1) & 4095;
      entry = hashTable[place];
    }
    if (entry === 0) {
      if (size === most || (size === 32 && index === 32 && count < 1024)) break;
      palette[size] = color;
      palettePlaces[size] = place;
      hashTable[place] = entry = ++size;
    }
    indices[index] = entry - 1;
  }
  for (let entry = 0; entry < size; entry++) hashTable[palettePlaces[entry]] = 0;
  return index < count ? 0 : size;
}

function sampledMean(count: number): number {
  let even = 0;
  let odd = 0;
  for (let sample = 0; sample < 16; sample++) {
    const color = listed[(sample * count) >> 4];
    even += color & 0x00ff00ff;
    odd += (color >> 8) & 0x00ff00ff;
  }
  return ((even >> 4) & 0x00ff00ff) | ((odd << 4) & 0xff00ff00);
}

function writeFields(count: number, width: number, fields: number): void {
  if (width === 32) {
    for (let index = 0; index < count; index++) tree[fields + index] = listed[index];
  } else if (width === 24) {
    listed[count] = listed[count + 1] = listed[count + 2] = 0;
    for (let index = 0, at = fields; index < count; index += 4, at += 3) {
      tree[at] = (listed[index] & 0xffffff) | (listed[index + 1] << 24);
      tree[at + 1] = ((listed[index + 1] >> 8) & 0xffff) | (listed[index + 2] << 16);
      tree[at + 2] = ((listed[index + 2] >> 16) & 0xff) | (listed[index + 3] << 8);
    }
  } else {
    let word = 0;
    let used = 0;
    let at = fields;
    for (let index = 0; index < count; index++) {
      word |= indices[index] << used;
      used += width;
      if (used < 32) continue;
      tree[at++] = word;
      used -= 32;
      word = indices[index] >> (width - used);
    }
    tree[at] = word;
  }
}

/** Fills the node at `node` for a brick of the stack from column `corner` on, and writes its data. Returns its end. */
function encodeBrick(corner: number, level: number, node: number, data: number): number {
  readLeaves(8 * corner + (level >> 1), 16 * (level & 1), 0);
  readLeaves(TEXTURED + 8 * corner + (level >> 1), 16 * (level & 1), 128);
  let end = data;
  let differing = 0;
  for (let half = 0; half < 2; half++) {
    let present = 0;
    let mixed = 0;
    for (let bit = 0, at = 64 * half; bit < 32; bit++, at += 2) {
      const low = leaves[at];
      const high = leaves[at + 1];
      if ((low | high) === 0) continue;
      present |= 1 << bit;
      differing |= (low ^ leaves[128 + at]) | (high ^ leaves[128 + at + 1]);
      if ((low & high) === -1) continue;
      mixed |= 1 << bit;
      tree[end++] = low;
      tree[end++] = high;
    }
    nodes[node + half] = present;
    nodes[node + 2 + half] = mixed;
  }

  const masks = end;
  let count = 0;
  let painted = 0;
  let paintedLow = 0;
  let paintedHigh = 0;
  for (let leaf = 0; leaf < 64; leaf++) {
    if ((leaves[128 + 2 * leaf] | leaves[128 + 2 * leaf + 1]) === 0) continue;
    if (leaf < 32) paintedLow |= 1 << leaf;
    else paintedHigh |= 1 << leaf;
    starts[painted++] = count;
    for (let half = 0; half < 2; half++) {
      const first = corner + (leaf & 12) + (((leaf >> 2) & 12) + 2 * half) * VSID;
      tree[masks + 2 * painted + half] = leaves[128 + 2 * leaf + half];
      for (let bits = leaves[128 + 2 * leaf + half]; bits !== 0; bits &= bits - 1) {
        const bit = 31 - Math.clz32(bits & -bits);
        listed[count++] = colors[cursors[first + ((bit >> 2) & 3) + ((bit & 16) << 3)]++];
      }
    }
  }

  let format = 0;
  if (count > 0) {
    format = differing === 0 ? 64 : 128;
    tree[masks] = paintedLow;
    tree[masks + 1] = paintedHigh;
    if (differing !== 0) end += 2 + 2 * painted;
    let varying = 0;
    for (let index = 1, first = listed[0]; index < count; index++) varying |= listed[index] ^ first;
    if (varying !== 0) {
      const size = makePalette(count, Math.min(count >> 1, 256));
      const width = size > 0 ? 32 - Math.clz32(size - 1) : varying >>> 24 === 0 ? 24 : 32;
      format |= width | ((end - data) << 8);
      starts[painted] = 0;
      for (let leaf = 0; leaf < painted; leaf += 2) tree[end++] = starts[leaf] | (starts[leaf + 1] << 16);
      for (let entry = size - 1; entry >= 0; entry--) tree[end++] = palette[entry];
      format |= (end - data) << 20;
      writeFields(count, width, end);
      end += (count * width + 31) >> 5;
    }
  }
  nodes[node + 4] = end === data ? 0 : data;
  nodes[node + 5] = format;
  nodes[node + 6] = count === 0 ? 0 : sampledMean(count);
  nodes[node + 7] = (end - data) * 0x10001;
  return end;
}

/** One pass over four words of a stack's columns checks them, counts their colours and surveys their bricks. */
function surveyHalf(corner: number, half: number, at: number): void {
  let any0 = 0;
  let any1 = 0;
  let any2 = 0;
  let any3 = 0;
  let bare0 = -1;
  let bare1 = -1;
  let bare2 = -1;
  let bare3 = -1;
  let strays = 0;
  for (let row = corner; row < corner + 16 * VSID; row += VSID) {
    for (let column = row; column < row + 16; column++) {
      const word = ((column << 3) | half) & (TEXTURED - 4);
      const s0 = bitmaps[word];
      const s1 = bitmaps[word | 1];
      const s2 = bitmaps[word | 2];
      const s3 = bitmaps[word | 3];
      const t0 = bitmaps[TEXTURED | word];
      const t1 = bitmaps[TEXTURED | word | 1];
      const t2 = bitmaps[TEXTURED | word | 2];
      const t3 = bitmaps[TEXTURED | word | 3];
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

function survey(chunk: SignedChunk): void {
  cursors.fill(0);
  for (let y = 0, at = 0; y < VSID; y += 16) {
    for (let x = 0; x < VSID; x += 16, at += 16) {
      surveyHalf(x + y * VSID, 0, at);
      surveyHalf(x + y * VSID, 4, at + 4);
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
function linkSectors(free: number): number {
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

/** The tree holds until the next call. */
export function buildSparseChunk(chunk: SignedChunk): Int32Array {
  bitmaps.set(chunk.solid);
  bitmaps.set(chunk.textured, TEXTURED);
  colors.set(chunk.colors);
  survey(chunk);
  masks.fill(0);
  let free = 2 * masks.length;
  for (let y = 0, at = 0; y < VSID; y += 16) {
    for (let x = 0; x < VSID; x += 16, at += 16) {
      const corner = x + y * VSID;
      for (let level = 0; level < 16; level++) {
        const shift = 16 * (level & 1);
        if (((surveys[at + (level >> 1)] >>> shift) & 0xffff) === 0) continue;
        const sector = (level >> 2) + 4 * ((x >> 6) + (y >> 6) * (VSID >> 6));
        const key = 64 * sector + (level & 3) + ((x >> 2) & 12) + (y & 48);
        masks[key >> 5] |= 1 << key;
        if (((surveys[at + 8 + (level >> 1)] >>> shift) & 0xffff) === 0xffff) {
          for (let word = 0; word < 8; word++) nodes[8 * key + word] = word < 2 ? -1 : 0;
          continue;
        }
        free = encodeBrick(corner, level, 8 * key, free);
      }
    }
  }
  return tree.subarray(0, linkSectors(free));
}

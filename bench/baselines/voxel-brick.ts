// One brick of a sparse chunk in plain JavaScript: its leaves, its palette and its fields.

/** Two words for each leaf. */
export const solidLeaves = new Int32Array(128);
export const texturedLeaves = new Int32Array(128);
/** With room to pad the list. */
const listed = new Int32Array(4096 + 4);
const starts = new Int32Array(64 + 1);
const palette = new Int32Array(256);
const palettePlaces = new Int32Array(256);
const hashTable = new Uint16Array(4096);
const indices = new Uint8Array(4096);

/** Transposes eight columns at a time, as nibbles and then as bytes, into one half of four leaves. */
export function readLeaves(
  bitmap: Int32Array,
  first: number,
  rowWords: number,
  shift: number,
  leaves: Int32Array,
): void {
  const up = 16 - shift;
  for (let half = 0; half < 32; half++) {
    const pillar = half >> 1;
    const near = first + ((pillar & 3) << 5) + Math.imul((pillar & 12) | ((half & 1) << 1), rowWords);
    const far = near + rowWords;
    let a = ((bitmap[near] >> shift) & 0xffff) | ((bitmap[far] << up) & ~0xffff);
    let b = ((bitmap[near + 8] >> shift) & 0xffff) | ((bitmap[far + 8] << up) & ~0xffff);
    let c = ((bitmap[near + 16] >> shift) & 0xffff) | ((bitmap[far + 16] << up) & ~0xffff);
    let d = ((bitmap[near + 24] >> shift) & 0xffff) | ((bitmap[far + 24] << up) & ~0xffff);
    const ab = ((a >> 4) ^ b) & 0x0f0f0f0f;
    const cd = ((c >> 4) ^ d) & 0x0f0f0f0f;
    a ^= ab << 4;
    b ^= ab;
    c ^= cd << 4;
    d ^= cd;
    const ac = ((a >> 8) ^ c) & 0x00ff00ff;
    const bd = ((b >> 8) ^ d) & 0x00ff00ff;
    const at = (pillar << 3) | (half & 1);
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
      if (size === most) break;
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

function writeFields(count: number, width: number, tree: Int32Array, fields: number): void {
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

/** Fills the node at `node` from the leaves, and writes its data at `data`. Returns the end of that. */
// biome-ignore format: the colours, the node, the data
export function encodeBrick(
  colors: Int32Array, cursors: Int32Array, corner: number, vsid: number,
  nodes: Int32Array, node: number,
  tree: Int32Array, data: number,
): number {
  let end = data;
  let differing = 0;
  for (let half = 0; half < 2; half++) {
    let leaves = 0;
    let mixed = 0;
    for (let bit = 0, at = 64 * half; bit < 32; bit++, at += 2) {
      const low = solidLeaves[at];
      const high = solidLeaves[at + 1];
      if ((low | high) === 0) continue;
      leaves |= 1 << bit;
      differing |= (low ^ texturedLeaves[at]) | (high ^ texturedLeaves[at + 1]);
      if ((low & high) === -1) continue;
      mixed |= 1 << bit;
      tree[end++] = low;
      tree[end++] = high;
    }
    nodes[node + half] = leaves;
    nodes[node + 2 + half] = mixed;
  }

  const masks = end;
  let count = 0;
  let painted = 0;
  let paintedLow = 0;
  let paintedHigh = 0;
  for (let leaf = 0; leaf < 64; leaf++) {
    if ((texturedLeaves[2 * leaf] | texturedLeaves[2 * leaf + 1]) === 0) continue;
    if (leaf < 32) paintedLow |= 1 << leaf;
    else paintedHigh |= 1 << leaf;
    starts[painted++] = count;
    for (let half = 0; half < 2; half++) {
      const first = corner + (leaf & 12) + Math.imul(((leaf >> 2) & 12) + 2 * half, vsid);
      tree[masks + 2 * painted + half] = texturedLeaves[2 * leaf + half];
      for (let bits = texturedLeaves[2 * leaf + half]; bits !== 0; bits &= bits - 1) {
        const bit = 31 - Math.clz32(bits & -bits);
        listed[count++] = colors[cursors[first + ((bit >> 2) & 3) + (-(bit >> 4) & vsid)]++];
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
      writeFields(count, width, tree, end);
      end += (count * width + 31) >> 5;
    }
  }
  nodes[node + 4] = end === data ? 0 : data;
  nodes[node + 5] = format;
  nodes[node + 6] = count === 0 ? 0 : sampledMean(count);
  nodes[node + 7] = (end - data) * 0x10001;
  return end;
}

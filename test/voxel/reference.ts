// A plain model of a grid, voxel by voxel, and the buffer words that follow from it.
import { readGridStaticMeta } from 'kinevox/voxel';
import { expect } from 'vitest';
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';

export const AIR = -2;
/** Solid without a colour. Any other cell holds a colour word. */
export const BARE = -1;
export const NEUTRAL = 0x80000000;
const I32_MIN = -(2 ** 31);

/** Cells are in buffer order: (x + y * vsid) * height + z. */
export const airCells = (vsid) => new Float64Array(vsid * vsid * 256).fill(AIR);

function bitmapOf(cells, height, isSet) {
  const columnWords = Math.ceil(height / 32);
  const words = new Uint32Array((cells.length / height) * columnWords);
  for (let at = 0; at < cells.length; at++) {
    const z = at % height;
    if (isSet(cells[at])) words[Math.floor(at / height) * columnWords + (z >> 5)] |= 1 << (z % 32);
  }
  return words;
}

export function chunkOf(cells, height = 256) {
  return {
    solid: bitmapOf(cells, height, (cell) => cell !== AIR),
    textured: bitmapOf(cells, height, (cell) => cell >= 0),
    colors: Uint32Array.from(cells.filter((cell) => cell >= 0)),
  };
}

function nextMip(cells, side, height) {
  const next = new Float64Array(cells.length / 8).fill(AIR);
  const sums = new Uint16Array(5 * next.length);
  for (let at = 0; at < cells.length; at++) {
    if (cells[at] === AIR) continue;
    const column = Math.floor(at / height);
    const parent =
      (((column % side) >> 1) + (Math.floor(column / side) >> 1) * (side / 2)) * (height / 2) + ((at % height) >> 1);
    if (next[parent] === AIR) next[parent] = BARE;
    if (cells[at] === BARE) continue;
    const count = ++sums[5 * parent + 4];
    next[parent] = 0;
    for (let byte = 0; byte < 4; byte++) {
      sums[5 * parent + byte] += (cells[at] >>> (8 * byte)) & 255;
      next[parent] += Math.floor(sums[5 * parent + byte] / count) * 256 ** byte;
    }
  }
  return next;
}

const concat = (parts) =>
  new Uint32Array(Uint8Array.from(Buffer.concat(parts.map((part) => new Uint8Array(part.buffer)))).buffer);

/** The occupancy, colour offsets and colours of a slot. */
export function slotWords(chunkCells, vsid) {
  const parts = { occupancy: [], offsets: [], colors: [] };
  let total = 0;
  for (let mip = 0, cells = chunkCells; mip < 6 && vsid >> mip > 0; mip++) {
    const height = 256 >> mip;
    if (mip > 0) cells = nextMip(cells, vsid >> (mip - 1), 2 * height);
    const { solid, textured, colors } = chunkOf(cells, height);
    const offsets = [total];
    for (let at = 0; at < cells.length; at++) {
      if (cells[at] >= 0) total++;
      if (at % height === height - 1) offsets.push(total);
    }
    parts.occupancy.push(textured, solid);
    parts.offsets.push(Uint32Array.from(offsets));
    parts.colors.push(colors);
  }
  return { occupancy: concat(parts.occupancy), offsets: concat(parts.offsets), colors: concat(parts.colors) };
}

/** Level 0 and the pyramid above it, given the chunks that have a solid voxel. */
export function pyramidWords(poolDims, indices) {
  const levels = [];
  for (let level = 0; level <= Math.min(4, Math.log2(Math.max(...poolDims))); level++) {
    const dims = poolDims.map((side) => Math.max(side >> level, 1));
    const words = new Uint32Array(Math.ceil((dims[0] * dims[1] * dims[2]) / 32));
    for (const index of indices) {
      const cell = slotOf(
        dims,
        index.map((value) => Math.floor(value / 2 ** level)),
      );
      words[cell >> 5] |= 1 << (cell % 32);
    }
    levels.push(words);
  }
  return concat(levels);
}

export function slotOf(dims, index) {
  const [x, y, z] = index.map((value, axis) => ((value % dims[axis]) + dims[axis]) % dims[axis]);
  return x + y * dims[0] + z * dims[0] * dims[1];
}

/** Far quicker than `toEqual`, and names the first word that differs. */
export function expectWords(actual, expected, label) {
  expect(actual.length, `length of ${label}`).toBe(expected.length);
  const bytes = (words) => Buffer.from(words.buffer, words.byteOffset, words.byteLength);
  if (bytes(actual).equals(bytes(expected))) return;
  const at = actual.findIndex((word, index) => word !== expected[index]);
  expect(actual[at], `word ${at} of ${label}`).toBe(expected[at]);
}

/** The words of a resident chunk, found as a shader finds them. */
export function residentWords(scene, grid, index) {
  const { buffers } = scene;
  const meta = readGridStaticMeta(buffers.staticMeta, scene.grids.indexOf(grid));
  const slot = slotOf(meta.poolDims, index);
  const part = (words, start, length) => words.subarray(start, start + length);
  const offsets = part(
    buffers.colorOffsets,
    meta.colorOffsetsOffset + slot * meta.offsetsWordsPerSlot,
    meta.offsetsWordsPerSlot,
  );
  return {
    occupancy: part(buffers.occupancy, meta.occupancyOffset + slot * meta.occWordsPerSlot, meta.occWordsPerSlot),
    offsets,
    colors: part(
      buffers.colors,
      meta.colorsOffset + buffers.chunkColorsBase[meta.chunkColorsBaseOffset + slot],
      offsets.at(-1),
    ),
  };
}

export function expectSameSlot(actual, expected, label = 'the slot') {
  for (const part of ['occupancy', 'offsets', 'colors'])
    expectWords(actual[part], expected[part], `${part} of ${label}`);
}

const NEIGHBOURS = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

export class ReferenceGrid {
  /** By slot: { index, cells }. */
  slots = new Map();

  constructor({ vsid, poolDims }) {
    this.vsid = vsid;
    this.poolDims = poolDims;
  }

  refresh(index, cells) {
    this.slots.set(slotOf(this.poolDims, index), { index, cells: cells.slice() });
  }

  evict(index) {
    return this.cellsOf(index) !== undefined && this.slots.delete(slotOf(this.poolDims, index));
  }

  cellsOf(index) {
    const chunk = this.slots.get(slotOf(this.poolDims, index));
    return chunk?.index.every((value, axis) => value === index[axis]) ? chunk.cells : undefined;
  }

  locate(voxel) {
    const sizes = [this.vsid, this.vsid, 256];
    const index = voxel.map((value, axis) => Math.floor(value / sizes[axis]) + 0);
    const [x, y, z] = voxel.map((value, axis) => value - index[axis] * sizes[axis]);
    return { index, cells: this.cellsOf(index), at: (x + y * this.vsid) * 256 + z };
  }

  /** The colour word that a voxel shows, or undefined for air. */
  wordAt(voxel) {
    const { cells, at } = this.locate(voxel);
    if (cells === undefined || cells[at] === AIR) return undefined;
    const top = at - (at % 256);
    const isColor = (cell) => cell >= 0;
    return cells.subarray(top, at + 1).findLast(isColor) ?? cells.subarray(at, top + 256).find(isColor) ?? 0x80674028;
  }

  /** Returns false, and changes nothing, if two chunks would share a slot. */
  set(voxels, colors) {
    const owners = new Map([...this.slots].map(([slot, { index }]) => [slot, String(index)]));
    for (const { index } of voxels.map((voxel) => this.locate(voxel))) {
      const slot = slotOf(this.poolDims, index);
      if ((owners.get(slot) ?? String(index)) !== String(index)) return false;
      owners.set(slot, String(index));
    }
    this.storeShown(voxels.flatMap((voxel) => this.borrowersOf(voxel)));
    for (const [item, voxel] of voxels.entries()) {
      const { index, cells, at } = this.locate(voxel);
      if (cells === undefined) this.refresh(index, airCells(this.vsid));
      this.cellsOf(index)[at] = NEUTRAL + colors[item];
    }
    return true;
  }

  clear(voxels) {
    const solid = voxels.filter((voxel) => this.wordAt(voxel) !== undefined);
    const around = solid.flatMap((voxel) => NEIGHBOURS.map((step) => voxel.map((value, axis) => value + step[axis])));
    this.storeShown([...around, ...solid.flatMap((voxel) => this.borrowersOf(voxel))]);
    for (const { cells, at } of solid.map((voxel) => this.locate(voxel))) cells[at] = AIR;
  }

  storeShown(voxels) {
    for (const [voxel, word] of voxels.map((voxel) => [voxel, this.wordAt(voxel)])) {
      const { cells, at } = this.locate(voxel);
      if (word !== undefined) cells[at] = word;
    }
  }

  columnOf(voxel) {
    const { cells, at } = this.locate(voxel);
    return cells?.subarray(at - (at % 256), at - (at % 256) + 256) ?? [];
  }

  /** The first solid voxel of the column if it lies before this one, and the first after it. */
  borrowersOf([x, y, z]) {
    const [column, own] = [this.columnOf([x, y, z]), z & 255];
    let [first, next] = [0, own + 1];
    while (first < own && column[first] === AIR) first++;
    while (column[next] === AIR) next++;
    return [first, next].filter((at) => at !== own && column[at] === BARE).map((at) => [x, y, z - own + at]);
  }
}

/** Compares all live words of a grid with the model's. A sparse chunk, whose layout is private, is read back. */
export function expectGrid(scene, grid, model) {
  const { slotChunkIdx, chunkOccupancy, staticMeta } = scene.buffers;
  const isDense = grid.storage === 'dense';
  const place = scene.grids.indexOf(grid);
  const meta = isDense ? readGridStaticMeta(staticMeta, place) : stateOf(scene).grids[place].meta;
  const chunks = [...model.slots.values()];
  const identities = Int32Array.from({ length: 4 * meta.totalSlots }, (_, word) => (word % 4 === 3 ? 0 : I32_MIN));
  for (const [slot, { index }] of model.slots) identities.set(index, 4 * slot);
  expectWords(
    slotChunkIdx.subarray(meta.slotChunkIdxOffset).subarray(0, identities.length),
    identities,
    'slotChunkIdx',
  );

  const filled = chunks.filter(({ cells }) => cells.some((cell) => cell !== AIR)).map(({ index }) => index);
  const pyramid = pyramidWords(model.poolDims, filled);
  expectWords(chunkOccupancy.subarray(meta.chunkOccupancyOffset).subarray(0, pyramid.length), pyramid, 'the pyramid');

  const along = (axis) => chunks.map(({ index }) => index[axis]);
  expect(meta.aabbMin).toEqual([0, 1, 2].map((axis) => Math.min(2 ** 31 - 1, ...along(axis))));
  expect(meta.aabbMax).toEqual([0, 1, 2].map((axis) => Math.max(I32_MIN, ...along(axis))));
  expect(grid.chunkCount).toBe(chunks.length);
  for (const { index, cells } of chunks) {
    if (isDense) expectSameSlot(residentWords(scene, grid, index), slotWords(cells, model.vsid), `chunk ${index}`);
    const chunk = grid.getChunk(index);
    for (const [part, words] of Object.entries(chunkOf(cells))) expectWords(chunk[part], words, `${part} of ${index}`);
  }
}

// A section is 16 x 16 x 16 blocks. It stays packed as the game sends it: assembly/minecraft/layout.ts has the form.
import * as layout from '../../../assembly/minecraft/layout.js';
import wasm from '../../../build/minecraft.wasm';
import { stagingHeap } from '../../core/heap.js';
import { defineKernel } from '../../core/kernel.js';

export { SECTION_BLOCKS } from '../../../assembly/minecraft/layout.js';

export interface PackedSection {
  /** Bits a block. */
  readonly width: number;
  /** Absent where the values are states. */
  readonly palette: readonly number[] | undefined;
  readonly longs: Uint8Array;
}

/** A number is the state of all its blocks. */
export type Section = number | PackedSection;

interface Exports {
  unpackIndices(width: number): number;
  unpackStates(width: number): void;
  lookUpStates(width: number, entries: number): number;
  findPalette(): number;
  packLongs(width: number): void;
}

const kernel = /* @__PURE__ */ defineKernel<Exports>('minecraft', wasm);

function createBench() {
  const heap = stagingHeap();
  return {
    kernels: kernel(heap),
    bytes: heap.u8,
    palette: new Uint16Array(heap.buffer, layout.PALETTE, 1 << layout.MAX_PALETTE_WIDTH),
    indices: new Uint8Array(heap.buffer, layout.INDICES, layout.SECTION_BLOCKS),
    states: new Uint16Array(heap.buffer, layout.STATES, layout.SECTION_BLOCKS),
  };
}

let made: ReturnType<typeof createBench> | undefined;

/** The kernels, and views of their part of the staging window. */
const bench = () => (made ??= createBench());

/** How many longs hold `count` values. */
export const longCount = (count: number, width: number) => Math.ceil(count / Math.floor(64 / width));

/** Unpacks a section that has a palette into `unpackedIndices`, and returns the greatest index. Otherwise, -1. */
export function unpackIndices({ width, palette, longs }: PackedSection): number {
  if (palette === undefined) return -1;
  const { bytes, kernels } = bench();
  bytes.set(longs, layout.LONGS);
  return kernels.unpackIndices(width);
}

/** Valid until the staging window is next used. */
export const unpackedIndices = (): Uint8Array => bench().indices;

/** Unpacks a section into `unpackedStates`, and returns its greatest index, or -1 if it has no palette. */
export function lookUpStates({ width, palette, longs }: PackedSection): number {
  const staged = bench();
  // Not `copyIn`: its detour needs to know where a buffer starts, and a packet's is too small to start at a page.
  staged.bytes.set(longs, layout.LONGS);
  if (palette === undefined) {
    staged.kernels.unpackStates(width);
    return -1;
  }
  for (let entry = 0; entry < palette.length; entry++) staged.palette[entry] = palette[entry];
  return staged.kernels.lookUpStates(width, palette.length);
}

/** Valid until the staging window is next used. */
export const unpackedStates = (): Uint16Array => bench().states;

/** The `unpackedStates` of a checked section. */
export function unpackStates(section: Section): Uint16Array {
  if (typeof section === 'number') return unpackedStates().fill(section);
  lookUpStates(section);
  return unpackedStates();
}

/** A new section with the states that `change` leaves, in the fewest bits. */
export function changeSection(section: Section, change: (states: Uint16Array) => void): Section {
  change(unpackStates(section));
  const { bytes, kernels, palette } = bench();
  const entries = kernels.findPalette();
  if (entries === 1) return palette[0];
  const width = entries === 0 ? layout.MAX_WIDTH : Math.max(32 - Math.clz32(entries - 1), layout.MIN_WIDTH);
  kernels.packLongs(width);
  return {
    width,
    palette: entries === 0 ? undefined : Array.from(palette.subarray(0, entries)),
    longs: bytes.slice(layout.LONGS, layout.LONGS + 8 * longCount(layout.SECTION_BLOCKS, width)),
  };
}

/** The state of one block, at `x + 16 z + 256 y`. */
export function stateAt(section: Section, block: number): number {
  if (typeof section === 'number') return section;
  const { width, palette, longs } = section;
  const perLong = (64 / width) | 0;
  const long = (block / perLong) | 0;
  const bit = (block - long * perLong) * width;
  // Bytes beyond the value are masked off, so their places need only be valid.
  const lowest = 8 * long + 7 - (bit >> 3);
  const bytes = longs[lowest] | (longs[Math.max(lowest - 1, 0)] << 8) | (longs[Math.max(lowest - 2, 0)] << 16);
  const value = (bytes >> (bit & 7)) & ((1 << width) - 1);
  return palette === undefined ? value : palette[value];
}

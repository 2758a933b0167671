import wasm from '../../../build/voxel.wasm';
import { defineKernel } from '../../core/kernel.js';

/** The storage kernels. They take addresses in bytes; assembly/voxel describes each. */
export interface StorageKernels {
  countTextured(textured: number, solid: number, columns: number): number;
  buildBitmapMips(occupancy: number, vsid: number, isSolid: boolean): void;
  buildColorOffsets(occupancy: number, offsets: number, vsid: number): number;
  buildColorMips(occupancy: number, offsets: number, colors: number, vsid: number): void;
  hasSolidVoxel(occupancyEnd: number, vsid: number): number;
  buildPyramid(bits: number, meta: number): void;
  setSlotBit(bits: number, meta: number, slot: number, value: number): number;
  editBitmaps(occupancy: number, offsets: number, colors: number, vsid: number, runs: number, count: number): number;
  editColors(occupancy: number, offsets: number, colors: number, vsid: number, slide: number): void;
  packVoxels(dense: number, words: number, bitmap: number, colors: number): number;
  packSurface(
    dense: number,
    words: number,
    bitmap: number,
    colors: number,
    solid: number,
    first: number,
    vsid: number,
    isOutsideSolid: boolean,
  ): number;
  neutralizeColors(colors: number, count: number): void;
  mergeColumns(
    solid: number,
    textured: number,
    baseColors: number,
    top: number,
    topColors: number,
    columns: number,
    out: number,
  ): number;

  openGrid(meta: number, ...buffers: [number, number, number, number, number, number]): void;
  readVoxel(x: number, y: number, z: number): number;
  readVoxels(xyz: number, count: number, out: number): void;
  findSurface(left: number, front: number, top: number, first: number, count: number, out: number): void;

  surveyVoxels(xyz: number, colors: number, count: number): void;
  listChunks(xyz: number, count: number): number;
  planVoxels(task: number, xyz: number, colors: number, count: number): void;
  planShape(shape: number, left: number, front: number, top: number, color: number, resume: number): number;
  sortRuns(runs: number, count: number): number;
  countSlotRuns(runs: number, count: number): number;
  countColored(runs: number, count: number): number;

  countStrip(solid: number, textured: number, colors: number, vsid: number): number;
  buildStrip(solid: number, textured: number, vsid: number, front: number, first: number, scratch: number): number;
  readStrip(
    words: number,
    table: number,
    vsid: number,
    front: number,
    solid: number,
    textured: number,
    colors: number,
  ): number;
  beginSparseEdit(words: number, table: number, vsid: number, scratch: number): void;
  editStacks(runs: number, count: number): number;
  // biome-ignore format: where the record goes, where the brick lies, and what it holds
  recordBrick(record: number, vsid: number, x: number, y: number, z: number, colors: number, count: number, indices: number): number;
  beginCommit(words: number, tableWord: number, vsid: number, freeWord: number, scratch: number): void;
  placeRecords(words: number): number;
  endCommit(): number;
  compactTree(words: number, tableWord: number, vsid: number, to: number): void;
  measureTree(words: number, tableWord: number, vsid: number): void;
}

export const storageKernels = /* @__PURE__ */ defineKernel<StorageKernels>('voxel', wasm);

// Reads many voxels of a grid, on either store.
import { CHUNK_HEIGHT, COLUMN_WORDS } from '../../../assembly/voxel/layout.js';
import { expectArray, mustBe, outTooSmall } from '../../core/arguments.js';
import { collectOutput, stageInput, WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { type VoxelVisitor, visitRunChunk } from '../chunks/visit-voxels.js';
import type { Triple } from '../types.js';
import type { Pool } from './pool.js';

const PIECE_VOXELS = 4096;
const COLORS_AT = WINDOW_START + 12 * PIECE_VOXELS;
const PIECE_WORDS = WINDOW_BYTES / 4;

export function expectCoordinateList(xyz: unknown): asserts xyz is Int32Array {
  expectArray('xyz', xyz, 'Int32Array');
  if (xyz.length % 3 !== 0) throw new RangeError(mustBe('xyz.length', 'a multiple of 3', xyz.length));
}

export function readVoxels(pool: Pool, xyz: Int32Array, out?: Int32Array): Int32Array {
  expectCoordinateList(xyz);
  const count = xyz.length / 3;
  if (out !== undefined) expectArray('out', out, 'Int32Array');
  if (out !== undefined && out.length < count) throw outTooSmall(out.length, count, { index: out.length });
  const colors = out?.subarray(0, count) ?? new Int32Array(count);
  // Colours that lie further on in the same memory would overwrite coordinates that are still to be read.
  const source = out?.buffer === xyz.buffer && out.byteOffset > xyz.byteOffset ? xyz.slice() : xyz;
  const { heap } = pool.memory;
  const kernels = pool.open();
  for (let first = 0; first < count; first += PIECE_VOXELS) {
    const voxels = Math.min(PIECE_VOXELS, count - first);
    kernels.readVoxels(stageInput(heap, source, 3 * first, 3 * voxels, WINDOW_START), voxels, COLORS_AT);
    collectOutput(heap, colors, first, voxels, COLORS_AT);
  }
  return colors;
}

/** The bitmap of the voxels of a resident chunk that have air beside them. */
function findSurface(pool: Pool, [x, y, z]: Triple): Uint32Array {
  const { vsid } = pool.meta;
  const bitmap = new Uint32Array(vsid * vsid * COLUMN_WORDS);
  const kernels = pool.open();
  for (let first = 0; first < bitmap.length; first += PIECE_WORDS) {
    const words = Math.min(PIECE_WORDS, bitmap.length - first);
    kernels.findSurface(x * vsid, y * vsid, z * CHUNK_HEIGHT, first / COLUMN_WORDS, words / COLUMN_WORDS, WINDOW_START);
    collectOutput(pool.memory.heap, bitmap, first, words, WINDOW_START);
  }
  return bitmap;
}

/** Visits a copy of a chunk, if it is resident. */
export function visitChunk(pool: Pool, index: Triple, surfaceOnly: boolean, visit: VoxelVisitor): void {
  const slot = pool.find(...index);
  if (slot < 0) return;
  visitRunChunk(pool.chunks.copyRuns(slot), index, visit, surfaceOnly ? findSurface(pool, index) : undefined);
}

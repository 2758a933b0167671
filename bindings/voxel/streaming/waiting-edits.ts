// Makes the edits that waited for a chunk. The chunk may have no slot in its own grid, so that happens in another.
import { mergeChunks } from '../chunks/merge-chunks.js';
import { wholeChunk } from '../chunks/run-chunk.js';
import { clearVoxels, setVoxels } from '../editing/list-edits.js';
import { clearShape, fillShape } from '../editing/shape-edits.js';
import type { Edit, UnsavedChunk } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import { SceneStore } from '../storage/scene-store.js';
import { SMALLEST_STORAGE } from '../storage/stores.js';
import type { Chunk, OwnedChunk, Triple } from '../types.js';

/** Shared, since memories are scarce. It is empty between calls. */
let workbench: SceneStore | undefined;

function makeEdit(pool: Pool, index: Triple, edit: Edit): void {
  if ('shape' in edit) {
    if (edit.color === undefined) clearShape(pool, edit.shape);
    else fillShape(pool, edit.shape, edit.color, index);
  } else if ('xyz' in edit) {
    if (edit.colors === undefined) clearVoxels(pool, edit.xyz);
    else setVoxels(pool, edit.xyz, edit.colors);
  } else {
    const top = wholeChunk(edit.overlay);
    const merged = pool.chunkCount === 0 ? top : mergeChunks(pool.memory.heap, pool.chunks.copy(0), top);
    pool.write(index, pool.prepare(merged));
    pool.edits.touch(index, false);
  }
}

/**
 * Has the store hold a chunk with its waiting edits in it. One that lacks its base takes `base`, the source's answer,
 * and is dropped if the edits change nothing there. If this throws, the store is as it was.
 */
export function makeWaitingEdits({ meta, edits }: Pool, chunk: UnsavedChunk, base?: Chunk): void {
  const { index, held, waiting } = chunk;
  if (waiting.length === 0) return;
  workbench ??= new SceneStore();
  const pool = workbench.addPool({ vsid: meta.vsid, poolDims: [1, 1, 1], storage: SMALLEST_STORAGE });
  try {
    if (held !== undefined) pool.write(index, pool.chunks.prepareRuns(held));
    else if (base !== undefined) pool.write(index, pool.prepare(base));
    for (const edit of waiting) makeEdit(pool, index, edit);
    if (held === undefined && pool.edits.get(index) === undefined) edits.drop(index);
    else edits.hold(chunk, pool.chunks.copyRuns(0));
  } finally {
    workbench.removePool(pool);
  }
}

/** A copy of an unsaved chunk that does not lack its base, with all its edits. */
export function copyUnsaved(pool: Pool, chunk: UnsavedChunk): OwnedChunk {
  makeWaitingEdits(pool, chunk);
  return chunk.held === undefined ? pool.chunks.copy(pool.slotOf(...chunk.index)) : wholeChunk(chunk.held);
}

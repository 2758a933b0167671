// Has the kernels make records of new bricks, from a chunk or from the runs of an edit. No chunk changes.
import { RUN_WORDS } from '../../../../assembly/voxel/editing/layout.js';
import { MAX_STAGED_RUNS, RECORDED, STAGED_RUNS } from '../../../../assembly/voxel/sparse/scratch.js';
import { stageInput } from '../../../core/staging.js';
import type { SceneMemory } from '../scene-memory.js';

/** Records, in pieces that each fit the scratch. They wait outside the heap, which may move before they are placed. */
export class Records {
  readonly pieces: Uint32Array[] = [];
  words = 0;
  count = 0;

  /** Takes what the last kernel left in the scratch. */
  collect({ heap: { u32 }, scratch }: SceneMemory): void {
    const words = u32[RECORDED / 4];
    if (words === 0) return;
    // Unlike `slice`, the constructor does not zero the memory first.
    this.pieces.push(new Uint32Array(u32.subarray(scratch.base, scratch.base + words)));
    this.words += words;
    this.count += u32[RECORDED / 4 + 1];
  }
}

/** The bricks that sorted runs make of the chunk at address `table`, which is 0 for air. */
export function recordEdit(memory: SceneMemory, vsid: number, table: number, runs: Uint32Array): Records {
  const { heap, kernels } = memory;
  const records = new Records();
  kernels.beginSparseEdit(4 * memory.occupancy.base, table, vsid, 4 * memory.scratch.base);
  for (let first = 0; first < runs.length; ) {
    const words = Math.min(MAX_STAGED_RUNS * RUN_WORDS, runs.length - first);
    first += RUN_WORDS * kernels.editStacks(stageInput(heap, runs, first, words, STAGED_RUNS), words / RUN_WORDS);
    records.collect(memory);
  }
  kernels.editStacks(0, 0);
  records.collect(memory);
  return records;
}

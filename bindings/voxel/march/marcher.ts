import { BOX_NUMBERS, MAX_STAGED_BOXES, STAGED_BOXES } from '../../../assembly/voxel/march/layout.js';
import type { Heap } from '../../core/heap.js';
import { stageInput } from '../../core/staging.js';
import type { SceneState } from '../scene-state.js';
import { boxesOf } from './boxes.js';
import { type MarchKernels, marchKernels } from './kernel.js';

/** The marcher, set up on a scene for the length of one call. */
export class Marcher {
  readonly heap: Heap;
  readonly kernels: MarchKernels;
  readonly #boxes: Float64Array;
  #firstStagedBox = -1;

  constructor(state: SceneState) {
    const { buffers } = state;
    this.heap = state.heap;
    this.kernels = marchKernels(state.heap);
    this.#boxes = boxesOf(state);
    this.kernels.marchBuffers(
      buffers.occupancy.byteOffset,
      buffers.colorOffsets.byteOffset,
      buffers.colors.byteOffset,
      buffers.chunkColorsBase.byteOffset,
      buffers.chunkOccupancy.byteOffset,
      buffers.slotChunkIdx.byteOffset,
      buffers.staticMeta.byteOffset,
    );
  }

  /** Takes the loaded rays through every box of the scene. */
  march(rayCount: number, purpose: number): void {
    const boxCount = this.#boxes.length / BOX_NUMBERS;
    for (let first = 0; first < boxCount; first += MAX_STAGED_BOXES) {
      const count = Math.min(MAX_STAGED_BOXES, boxCount - first);
      if (this.#firstStagedBox !== first) {
        stageInput(this.heap, this.#boxes, first * BOX_NUMBERS, count * BOX_NUMBERS, STAGED_BOXES);
        this.#firstStagedBox = first;
      }
      this.kernels.marchBoxes(rayCount, STAGED_BOXES, count, purpose);
    }
  }
}

import type { Heap } from '../../core/heap.js';
import { pointAtScene } from '../boxes/kernel.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import type { SceneState } from '../storage/scene-state.js';
import { type MarchKernels, marchKernels } from './kernel.js';

/** The marcher, set up on a scene for the length of one call. */
export class Marcher {
  readonly heap: Heap;
  readonly kernels: MarchKernels;
  readonly #tree: number;
  readonly #layers: number;

  constructor(state: SceneState, layers: number) {
    this.#tree = boxesOf(state).treeFor(layers).address;
    this.#layers = layers;
    this.heap = state.heap;
    this.kernels = marchKernels(state.heap);
    pointAtScene(state);
  }

  /** Takes the loaded rays through every box that they meet. */
  march(rayCount: number, purpose: number): void {
    this.kernels.marchTree(this.#tree, this.#layers, rayCount, purpose);
  }
}

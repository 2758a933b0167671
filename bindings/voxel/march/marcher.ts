import { STAGED_BOX } from '../../../assembly/voxel/march/layout.js';
import { pointAtScene } from '../boxes/kernel.js';
import { HIGH } from '../boxes/nodes.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import { TreeWalk } from '../boxes/tree-walk.js';
import type { SceneState } from '../storage/scene-state.js';
import { type MarchKernels, marchKernels } from './kernel.js';

/** The marcher, set up on a scene for the length of one call. */
export class Marcher extends TreeWalk {
  readonly kernels: MarchKernels;
  #purpose = 0;

  constructor(state: SceneState, layers: number) {
    super(state.heap, boxesOf(state).tree, layers, STAGED_BOX);
    this.kernels = marchKernels(state.heap);
    pointAtScene(state);
  }

  /** Takes the loaded rays through every box that they meet. */
  march(rayCount: number, purpose: number): void {
    this.#purpose = purpose;
    this.walk(this.kernels.queueRays(rayCount));
  }

  protected cull(depth: number, count: number, bounds: Float64Array, low: number): number {
    const high = low + HIGH;
    const halfX = (bounds[high] - bounds[low]) / 2;
    const halfY = (bounds[high + 1] - bounds[low + 1]) / 2;
    const halfZ = (bounds[high + 2] - bounds[low + 2]) / 2;
    // biome-ignore format: one vector a line
    return this.kernels.cullRays(
      depth, count,
      bounds[low] + halfX, bounds[low + 1] + halfY, bounds[low + 2] + halfZ,
      halfX, halfY, halfZ,
    );
  }

  /** The nearer child first, whose hits put much of the other out of reach. */
  protected startsHigh(depth: number, count: number, axis: number): boolean {
    return this.kernels.isFalling(depth, count, axis) !== 0;
  }

  protected meetBox(depth: number, count: number): void {
    this.kernels.marchBox(depth, count, this.#purpose);
  }
}

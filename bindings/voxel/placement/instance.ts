import { mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { finiteTriple } from '../geometry/arguments.js';
import type { Grid } from '../grid.js';
import type { GridPose, Triple } from '../types.js';
import { checkedLayers } from './layers.js';
import { changePose, copyPose, gridToWorld, type Placement, type PoseChange, worldToGrid } from './poses.js';

/** An instance as its scene sees it. @internal */
export class InstanceState implements Placement {
  isRemoved = false;

  constructor(
    readonly id: number,
    readonly pose: GridPose,
    public layers: number,
    /** The boxes of its scene. */
    readonly owner: { touch(placement: Placement): void },
  ) {}
}

function live(state: InstanceState): InstanceState {
  if (state.isRemoved) throw new KinevoxError('instance-removed', `Instance ${state.id} was removed from its scene`);
  return state;
}

/**
 * A grid's voxels, placed once more with a pose of their own. `scene.addInstance` makes one. Once it or its grid is
 * removed from the scene, all but `id` and `grid` throw a KinevoxError `instance-removed`.
 */
export class GridInstance {
  /** From the sequence of the grids' ids. Hits report it. */
  readonly id: number;
  /** Whose voxels it shows. That grid's pose and layers do not concern it. */
  readonly grid: Grid;
  readonly #state: InstanceState;

  /** @internal */
  constructor(grid: Grid, state: InstanceState) {
    if (!(state instanceof InstanceState)) throw new TypeError('A GridInstance must be made by scene.addInstance');
    this.id = state.id;
    this.grid = grid;
    this.#state = state;
  }

  /** @internal */
  static stateOf(name: string, instance: GridInstance): InstanceState {
    const isInstance = typeof instance === 'object' && instance !== null && #state in instance;
    if (!isInstance) throw new TypeError(mustBe(name, 'a GridInstance', instance));
    return live(instance.#state);
  }

  /** A copy of the pose. */
  get pose(): GridPose {
    return copyPose(live(this.#state).pose);
  }

  /** A 32-bit mask, 1 at first. A query or a picture sees the instance if its own `layers` share a bit with it. */
  get layers(): number {
    return live(this.#state).layers;
  }

  /** @throws RangeError if the mask is not a whole number of 32 bits. */
  set layers(layers: number) {
    live(this.#state).layers = checkedLayers('layers', layers);
    this.#state.owner.touch(this.#state);
  }

  /**
   * Changes the given parts of the pose.
   *
   * @throws RangeError for a number that is not finite, a zero quaternion, or a voxel size that is not above 0.
   */
  setPose(pose: PoseChange): void {
    changePose(live(this.#state).pose, pose);
    this.#state.owner.touch(this.#state);
  }

  /** A world point in the frame of the voxels, as this instance places them. */
  worldToGrid(point: ArrayLike<number>): Triple {
    return worldToGrid(live(this.#state).pose, finiteTriple('point', point));
  }

  /** The inverse of `worldToGrid`. */
  gridToWorld(point: ArrayLike<number>): Triple {
    return gridToWorld(live(this.#state).pose, finiteTriple('point', point));
  }
}

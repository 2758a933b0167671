import { expectFunction, expectInteger, expectObject } from '../../core/arguments.js';
import { visitVoxels } from '../chunks/visit-voxels.js';
import type { Material } from '../materials/material.js';
import type { Triple } from '../types.js';
import { bitOfVoxel, type Content, type VoxelBounds } from './content.js';
import { choosePool, type ModelOptions, type ModelPlan } from './plan.js';

/** How `model.split` separates parts. */
export interface SplitOptions {
  /** The least empty space between two parts, in voxels. Default: 128. */
  gap?: number;
  /** The most parts to make, up to 1024; the widest gaps are cut first. Default: 256. */
  maxParts?: number;
}

/** The grid that a part of a split became, and what that counts against `maxBytes`. @internal */
export interface AddedPart {
  content: Content;
  id: number;
  bytes: number;
}

/** By scene. @internal */
type AddedParts = WeakMap<object, AddedPart[]>;

const DEFAULT_GAP = 128;
const DEFAULT_MAX_PARTS = 256;
const PARTS_LIMIT = 1024;
const VISITING_VSID = 16;

/**
 * The voxels of a `.vox` or `.vxl` file, in the file's own axes. It never changes, and can go into any number of
 * scenes. Bounds, counts and voxels are those of the first frame; `frame` gives the others.
 */
export class VoxelModel {
  readonly format: 'vox' | 'vxl';
  /** Which way is up: +z in `.vox` files, -z in `.vxl` maps. */
  readonly up: Triple;
  /** 1 for a model without animation. */
  readonly frameCount: number;
  /** The inclusive box of solid voxels, or undefined if there are none. */
  readonly bounds: VoxelBounds | undefined;
  /** What was odd about the file but did not stop the reader. */
  readonly warnings: readonly string[];
  /** The colours that glow or let light through. `addModel` gives them to the grid. */
  readonly materials: ReadonlyMap<number, Material>;
  /** @internal */
  readonly content: Content;
  /** The most that its pool may take, with those of the other parts of its split. @internal */
  readonly maxBytes: number;
  /** Shared by the parts of a split. @internal */
  readonly addedParts: AddedParts;
  readonly #contentAt: (frame: number) => Content;
  #voxelCount: number | undefined;

  /** @internal */
  constructor(
    facts: Pick<VoxelModel, 'format' | 'warnings' | 'materials' | 'maxBytes'>,
    frameCount: number,
    contentAt: (frame: number) => Content,
    addedParts: AddedParts = new WeakMap(),
  ) {
    if (typeof contentAt !== 'function') throw new TypeError('A VoxelModel comes from readVox or readVxl');
    const { format, warnings, materials, maxBytes } = facts;
    this.maxBytes = maxBytes;
    this.addedParts = addedParts;
    this.materials = materials;
    this.format = format;
    this.up = [0, 0, format === 'vox' ? 1 : -1];
    this.warnings = warnings;
    this.frameCount = frameCount;
    this.#contentAt = contentAt;
    this.content = contentAt(0);
    const { bounds } = this.content;
    this.bounds = bounds && { min: [...bounds.min], max: [...bounds.max] };
  }

  /** Solid cells; one that several instances cover counts once. Counted on first use. */
  get voxelCount(): number {
    this.#voxelCount ??= this.content.countVoxels();
    return this.#voxelCount;
  }

  /** One frame of the animation, as a model of its own. */
  frame(frame: number): VoxelModel {
    expectInteger('frame', frame, 0, this.frameCount - 1);
    return frame === 0 ? this.#still(this.content, this.addedParts) : this.#still(this.#contentAt(frame));
  }

  /**
   * Separates objects that lie far apart, so that no pool spans the gaps. The parts keep their coordinates, and their
   * boxes do not overlap. A map is one part, and an empty model has none. The parts in one scene count together
   * against the `maxBytes` that the model was read with.
   *
   * @example
   * const grids = model.split().map((part) => scene.addModel(part, { storage: 'sparse' }));
   */
  split(options: SplitOptions = {}): VoxelModel[] {
    expectObject('options', options);
    const { gap = DEFAULT_GAP, maxParts = DEFAULT_MAX_PARTS } = options;
    expectInteger('gap', gap, 1, Number.MAX_SAFE_INTEGER);
    expectInteger('maxParts', maxParts, 1, PARTS_LIMIT);
    return this.content.split(gap, maxParts).map((part) => this.#still(part, this.addedParts));
  }

  /** The grid that `scene.addModel` makes for the same options, without building it, and even if no scene holds it. */
  plan(options: ModelOptions = {}): ModelPlan {
    expectObject('options', options);
    const { content } = this.frame(options.frame ?? 0);
    const pool = choosePool(content, options);
    return { ...pool, chunkCount: content.countChunks(pool.vsid) };
  }

  /** Visits each solid cell once. `color` is 0xRRGGBB, or undefined inside a map, where the file stores none. */
  forEachVoxel(visit: (x: number, y: number, z: number, color: number | undefined) => void): void {
    expectFunction('visit', visit);
    for (const { index, chunk } of this.content.chunks(VISITING_VSID)) {
      visitVoxels(chunk, index, VISITING_VSID, (x, y, z, color) => {
        const bit = bitOfVoxel(x, y, z, VISITING_VSID);
        visit(x, y, z, chunk.textured[bit >> 5] & (1 << bit) ? color : undefined);
      });
    }
  }

  #still(content: Content, addedParts?: AddedParts): VoxelModel {
    return new VoxelModel(this, 1, () => content, addedParts);
  }
}

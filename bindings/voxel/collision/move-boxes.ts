// The work of `VoxelScene.moveBoxes`.
import { BLOCK_BODIES, STAGED_BODIES, SWEEP_NUMBERS } from '../../../assembly/voxel/collision/layout.js';
import {
  GROUNDS,
  IGNORED_IDS,
  JOB_IGNORES,
  JOB_LAYERS,
  JOB_STEP_HEIGHT,
  JOB_TREE,
  JOB_UP,
  NORMALS,
  POSITIONS,
  STREAMED_GRID,
  STUCK,
  WAITING,
} from '../../../assembly/voxel/collision/mover/layout.js';
import { expectArray, expectDisjoint, expectFinite, expectObject, mustBe } from '../../core/arguments.js';
import { copyIn } from '../../core/copies.js';
import { collectOutput } from '../../core/staging.js';
import { writePlacement } from '../boxes/box-record.js';
import { pointAtScene } from '../boxes/kernel.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import { expectRoom } from '../march/hits.js';
import { readDirection, type Vector } from '../march/vector.js';
import { type LayerOptions, readLayers } from '../placement/layers.js';
import type { SceneState } from '../storage/scene-state.js';
import type { Triple } from '../types.js';
import { type Boxes, countBoxes } from './bodies.js';
import { collisionKernels } from './kernel.js';

/** How `moveBoxes` moves. */
export interface MoveOptions extends LayerOptions {
  /** How far a box that is on the ground may climb in one move, in world units. Default: 0. */
  stepHeight?: number;
  /** The direction against gravity, of any length. Default: the scene's `up`, or else +z. */
  up?: Vector;
  /** For each box, the id of a grid or an instance that it passes through, such as its own model; or -1. */
  ignore?: Int32Array;
}

/** Where boxes have ended up. */
export interface MovedBoxes {
  /** x, y and z of the new min corner. */
  position: Float64Array;
  /** The id of the grid or the instance that held the box up, or -1. */
  ground: Int32Array;
  /** x, y and z of the direction in the world in which the last contact pushed, or zeros. */
  normal: Float32Array;
  /** 1 if the box has stayed where it was, because a streamer has yet to bring a chunk on its way. */
  waiting?: Uint8Array;
  /** 1 if the box has stayed where it was, because it is too deep in voxels to be pushed out. */
  stuck?: Uint8Array;
}

/** Results of `moveBoxes` that kinevox made. */
export interface OwnedMovedBoxes extends MovedBoxes {
  position: Float64Array<ArrayBuffer>;
  ground: Int32Array<ArrayBuffer>;
  normal: Float32Array<ArrayBuffer>;
  waiting: Uint8Array<ArrayBuffer>;
  stuck: Uint8Array<ArrayBuffer>;
}

const FIELDS = [
  { key: 'position', name: 'out.position', type: 'Float64Array', width: 3, slot: POSITIONS, isOptional: false },
  { key: 'ground', name: 'out.ground', type: 'Int32Array', width: 1, slot: GROUNDS, isOptional: false },
  { key: 'normal', name: 'out.normal', type: 'Float32Array', width: 3, slot: NORMALS, isOptional: false },
  { key: 'waiting', name: 'out.waiting', type: 'Uint8Array', width: 1, slot: WAITING, isOptional: true },
  { key: 'stuck', name: 'out.stuck', type: 'Uint8Array', width: 1, slot: STUCK, isOptional: true },
] as const;

const DEFAULT_UP: Triple = [0, 0, 1];

function createResults(count: number): OwnedMovedBoxes {
  return {
    position: new Float64Array(3 * count),
    ground: new Int32Array(count),
    normal: new Float32Array(3 * count),
    waiting: new Uint8Array(count),
    stuck: new Uint8Array(count),
  };
}

function expectResults(out: MovedBoxes, count: number, moves: Boxes, ignore: Int32Array | undefined): void {
  expectObject('out', out);
  for (const [index, { key, name, type, width, isOptional }] of FIELDS.entries()) {
    const array = out[key];
    if (isOptional && array === undefined) continue;
    expectArray(name, array, type);
    expectRoom(name, array.length, count, width);
    expectDisjoint(name, array, 'moves', moves);
    if (ignore !== undefined) expectDisjoint(name, array, 'ignore', ignore);
    for (let earlier = 0; earlier < index; earlier++) {
      const other = out[FIELDS[earlier].key];
      if (other !== undefined) expectDisjoint(name, array, FIELDS[earlier].name, other);
    }
  }
}

function filledPart(out: MovedBoxes, count: number): MovedBoxes {
  const isFilled = FIELDS.every(({ key, width }) => (out[key]?.length ?? 0) <= width * count);
  if (isFilled) return out;
  const parts = FIELDS.flatMap(({ key, width }) => (out[key] ? [[key, out[key].subarray(0, width * count)]] : []));
  return Object.fromEntries(parts);
}

function readStepHeight({ stepHeight = 0 }: MoveOptions): number {
  expectFinite('stepHeight', stepHeight);
  if (stepHeight < 0) throw new RangeError(mustBe('stepHeight', 'at least 0', stepHeight));
  return stepHeight;
}

function expectIgnored(ignore: Int32Array, count: number): void {
  expectArray('ignore', ignore, 'Int32Array');
  if (ignore.length < count) throw new RangeError(mustBe('ignore.length', `at least ${count}`, ignore.length));
}

export function moveBoxes(
  state: SceneState,
  sceneUp: Readonly<Triple> | undefined,
  moves: Boxes,
  out: MovedBoxes | undefined,
  options: MoveOptions = {},
): MovedBoxes {
  const layers = readLayers(options);
  const stepHeight = readStepHeight(options);
  const { up = sceneUp ?? DEFAULT_UP, ignore } = options;
  const direction = readDirection('up', up);
  const boxes = boxesOf(state);
  const { heap, address } = boxes.treeFor(layers);
  const total = countBoxes(heap, 'moves', moves, SWEEP_NUMBERS);
  if (ignore !== undefined) expectIgnored(ignore, total);
  if (out !== undefined) expectResults(out, total, moves, ignore);
  const results = out ?? createResults(total);

  const { f64, i32 } = heap;
  const kernels = collisionKernels(heap);
  pointAtScene(state);
  f64.set(direction, JOB_UP / 8);
  f64[JOB_STEP_HEIGHT / 8] = stepHeight;
  i32[JOB_TREE / 4] = address;
  i32[JOB_LAYERS / 4] = layers;
  i32[JOB_IGNORES / 4] = Number(ignore !== undefined);
  for (let first = 0; first < total; first += BLOCK_BODIES) {
    const count = Math.min(BLOCK_BODIES, total - first);
    const [start, length] = [first * SWEEP_NUMBERS, count * SWEEP_NUMBERS];
    if (moves.BYTES_PER_ELEMENT === 8) copyIn(heap, moves, start, length, STAGED_BODIES);
    else f64.set(moves.subarray(start, start + length), STAGED_BODIES / 8);
    if (ignore !== undefined) i32.set(ignore.subarray(first, first + count), IGNORED_IDS / 4);
    kernels.moveBodies(count);
    for (const grid of boxes.streamedGrids) {
      if ((grid.layers & layers) === 0) continue;
      writePlacement(f64, STREAMED_GRID / 8, grid, grid);
      kernels.holdBodies(grid.arrivalsAt, count);
    }
    for (const { key, width, slot } of FIELDS) {
      const array = results[key];
      if (array !== undefined) collectOutput(heap, array, width * first, width * count, slot);
    }
  }
  return filledPart(results, total);
}

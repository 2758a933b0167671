// The unsaved chunks of a streamed grid that are not in its pool: what is held of each, and the edits that wait for it.
import { BRICK_SIDE } from '../../../assembly/voxel/sparse/layout.js';
import { joinBytes } from '../../core/join.js';
import { partsOf, type RunChunk } from '../chunks/run-chunk.js';
import { surveyList } from '../editing/list-edits.js';
import { checkedBox, checkedSphere } from '../editing/shapes.js';
import { chunkOf } from '../editing/slot-collision.js';
import type { Allowance } from '../files/allowance.js';
import { expectColor, expectLength, formatTriple } from '../geometry/arguments.js';
import { isSameCell } from '../geometry/bounds.js';
import type { Edit, ListEdit, ShapeEdit } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { readChunkBlock, writeChunkBlock } from './chunk-codec.js';
import type { Block } from './container.js';
import type { Step } from './description.js';

/** The steps that have a block. The others are shapes. */
const WITH_BLOCK = ['refreshChunk', 'overlay', 'setVoxels', 'clearVoxels'];

/** What a step takes as objects, without its block. */
export const STEP_BYTES = 512;

export const hasBlock = (step: Step) => WITH_BLOCK.includes(step[3]);

interface WrittenStep {
  step: Step;
  block?: () => Uint8Array;
}

const bytesOf = (words: Int32Array | Uint32Array) => new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

function writeEdit(index: Triple, edit: Edit): WrittenStep {
  if ('overlay' in edit) return { step: [...index, 'overlay'], block: () => writeChunkBlock(edit.overlay) };
  if ('xyz' in edit) {
    const { xyz, colors } = edit;
    const block = () => joinBytes((colors ? [xyz, colors] : [xyz]).map(bytesOf));
    return { step: [...index, colors ? 'setVoxels' : 'clearVoxels'], block };
  }
  const { min, max, sphere } = edit.shape;
  const [name, numbers] = sphere ? ['Sphere', [...sphere.center, sphere.radius]] : ['Box', [...min, ...max]];
  if (edit.color === undefined) return { step: [...index, `clear${name}`, ...numbers] };
  return { step: [...index, `fill${name}`, ...numbers, edit.color] };
}

export function writeSteps({ edits }: Pool): WrittenStep[] {
  return edits.list().flatMap(({ index, held, waiting }) => {
    const steps = waiting.map((edit) => writeEdit(index, edit));
    return held ? [{ step: [...index, 'refreshChunk'], block: () => writeChunkBlock(held) }, ...steps] : steps;
  });
}

function readShape(name: string, numbers: number[]): ShapeEdit {
  const [, action, form] = /^(fill|clear)(Box|Sphere)$/.exec(name) ?? [];
  if (action === undefined) throw new TypeError('a step has an unknown name');
  expectLength(`the numbers of ${name}`, numbers, (form === 'Box' ? 6 : 4) + Number(action === 'fill'));
  const corner = numbers.slice(0, 3);
  const shape = form === 'Box' ? checkedBox(corner, numbers.slice(3, 6)) : checkedSphere(corner, numbers[3]);
  if (action === 'clear') return { shape };
  const color = numbers[numbers.length - 1];
  expectColor('color', color);
  return { shape, color };
}

function readList(pool: Pool, index: Triple, { length, inflate }: Block, hasColors: boolean): ListEdit {
  const count = length / (hasColors ? 16 : 12);
  if (!Number.isInteger(count) || count === 0) throw new RangeError(`a list of voxels has ${length} bytes`);
  const { buffer } = inflate().slice();
  const xyz = new Int32Array(buffer, 0, 3 * count);
  const colors = hasColors ? new Uint32Array(buffer, 12 * count) : undefined;
  const { min, max } = surveyList(pool, xyz, colors);
  if (![min, max].every((corner) => isSameCell(chunkOf(pool, corner), index))) {
    throw new RangeError(`a list of voxels reaches beyond chunk ${formatTriple(index)}`);
  }
  return { xyz, colors };
}

function readCheckedChunk(block: Block, allowance: Allowance, vsid: number): RunChunk {
  const chunk = readChunkBlock(block, allowance, vsid);
  // Unpacking is the check.
  for (const _ of partsOf(chunk, BRICK_SIDE));
  return chunk;
}

/** Follows the resident chunks. `block` is that of the step, if it has one. */
export function restoreStep(pool: Pool, step: Step, block: Block | undefined, allowance: Allowance): void {
  const [x, y, z, name, ...numbers] = step;
  const index = pool.chunkIndex('the chunk of a step', [x, y, z]);
  const { edits, meta } = pool;
  if (pool.hasArrived(index) || (name === 'refreshChunk' && edits.get(index))) {
    throw new Error(`chunk ${formatTriple(index)} is there twice, or lies outside the bounds`);
  }
  if (block === undefined) {
    edits.defer(index, readShape(name, numbers));
    return;
  }
  allowance.spend(block.length, block.offset);
  if (name === 'refreshChunk') edits.hold(edits.touch(index, false), readCheckedChunk(block, allowance, meta.vsid));
  else if (name === 'overlay') edits.defer(index, { overlay: readCheckedChunk(block, allowance, meta.vsid) });
  else edits.defer(index, readList(pool, index, block, name === 'setVoxels'));
}

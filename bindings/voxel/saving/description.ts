// The first block of a saved scene: all but the voxels, as JSON.
import { sizeError } from '../../core/errors.js';
import { fault } from '../files/faults.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Material } from '../materials/material.js';
import type { GridPose, PoolOptions, Triple } from '../types.js';
import type { Block } from './container.js';

export interface Placed extends GridPose {
  id: number;
  layers: number;
}

export interface SavedGrid extends Placed, Required<PoolOptions> {
  materials: ({ color: number } & Material)[];
  /** The resident ones. Without the edit state, a streamer would drop an edited chunk unsaved. */
  chunks: [...index: Triple, editState: number][];
  /** From version 2 on, in a streamed grid: the chunks that its source has. */
  bounds?: Bounds;
  /** With `bounds`: what is unsaved and not in the pool, as steps that make each chunk, in their order. */
  steps?: Step[];
}

/** The chunk, what is done to it, and the numbers that this takes. */
export type Step = [...index: Triple, name: string, ...numbers: number[]];

export interface Description {
  up?: Triple;
  /** The id of the next grid or instance. */
  nextId: number;
  /** Both by rising id. */
  grids: SavedGrid[];
  instances: (Placed & { grid: number })[];
}

// A small file can inflate to more JSON than a JavaScript heap holds once it is parsed, and that ends the process.
const MAX_BYTES = 2 ** 26;
/** Apart from a chunk's entry, nothing in a description has more lists and objects than one in so many bytes. */
const BYTES_PER_BRACKET = 12;
const [SQUARE_BRACKET, CURLY_BRACKET] = [0x5b, 0x7b];

const overLimit = (length: number) =>
  `the grids, instances and materials take ${length} bytes to describe, and the limit is ${MAX_BYTES}`;

export function writeDescription(description: Description): Uint8Array {
  const bytes = new TextEncoder().encode(JSON.stringify(description));
  if (bytes.length > MAX_BYTES) throw sizeError('too-large', `The scene cannot be saved: ${overLimit(bytes.length)}`);
  return bytes;
}

/** The values are not checked yet. */
export function readDescription({ offset, length, inflate }: Block, chunkCount: number): Description {
  if (length > MAX_BYTES) throw fault('limit-exceeded', overLimit(length), offset);
  const bytes = inflate();
  let brackets = 0;
  for (let at = 0; at < length; at++) if (bytes[at] === SQUARE_BRACKET || bytes[at] === CURLY_BRACKET) brackets++;
  // The few of an empty scene, and of one with a chunk missing, whose error should say that.
  if (brackets > 1024 + chunkCount + length / BYTES_PER_BRACKET) throw new Error('its JSON describes no scene');
  return JSON.parse(new TextDecoder().decode(bytes));
}

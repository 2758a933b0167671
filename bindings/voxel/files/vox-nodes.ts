// The three node chunks of a .vox scene graph.
import { describe } from '../../core/arguments.js';
import type { Triple } from '../types.js';
import { fault } from './faults.js';
import type { Dictionary, VoxCursor } from './vox-cursor.js';

/** A signed permutation and a shift: world axis i is `signs[i] * local[axes[i]] + shift[i]`. */
export interface Placement {
  axes: Triple;
  signs: Triple;
  shift: Triple;
}

/** Keyframes, at least one, by rising frame. */
export interface Keys<Value> {
  frames: number[];
  values: Value[];
  loops: boolean;
}

export type VoxNode = { id: number; offset: number; hidden: boolean } & (
  | { kind: 'transform'; children: [number]; layer: number; keys: Keys<Placement> }
  | { kind: 'group'; children: number[] }
  | { kind: 'shape'; children: []; keys: Keys<number> }
);

const MAX_FRAMES = 2 ** 20;
const IDENTITY_ROTATION = '4';

export function isHidden(attributes: Dictionary): boolean {
  return attributes.get('_hidden') === '1';
}

function badAttribute(cursor: VoxCursor, key: string, expected: string, text: string | undefined): Error {
  const cause = `${key} of ${cursor.id.startsWith('n') ? 'an' : 'a'} ${cursor.id} chunk must be ${expected}, got ${describe(text)}`;
  return fault('invalid-node', cause, cursor.offset);
}

/** The integers that `text` lists, or none if it holds anything else. */
function parseIntegers(text: string): number[] {
  const numbers = text.trim() === '' ? [] : text.trim().split(/\s+/).map(Number);
  return numbers.every(Number.isSafeInteger) ? numbers : [];
}

function readPlacement(cursor: VoxCursor, attributes: Dictionary): Placement {
  const shift = parseIntegers(attributes.get('_t') ?? '0 0 0');
  if (shift.length !== 3) throw badAttribute(cursor, '_t', 'three integers', attributes.get('_t'));
  // Bits 0-1 and 2-3 give the columns of rows 0 and 1; bits 4 to 6 negate the rows.
  const [rotation = -1, extra] = parseIntegers(attributes.get('_r') ?? IDENTITY_ROTATION);
  const first = rotation & 3;
  const second = (rotation >> 2) & 3;
  if (rotation < 0 || rotation > 255 || extra !== undefined || first === 3 || second === 3 || first === second) {
    throw badAttribute(cursor, '_r', 'one of the 48 rotation bytes', attributes.get('_r'));
  }
  const signs = [4, 5, 6].map((bit) => ((rotation >> bit) & 1 ? -1 : 1)) as Triple;
  return { axes: [first, second, 3 - first - second], signs, shift: shift as Triple };
}

/** The frames up to the end of the range that a META chunk says the editor plays. */
export function readRangeFrames(cursor: VoxCursor): number {
  const text = cursor.dictionary().get('_anim_range');
  const [first, last, extra] = parseIntegers(text ?? '0 0');
  if (first >= 0 && last >= first && last < MAX_FRAMES && extra === undefined) return last + 1;
  throw badAttribute(cursor, '_anim_range', `a first and a last frame below ${MAX_FRAMES}`, text);
}

function toKeys<Value>(cursor: VoxCursor, node: Dictionary, stored: (readonly [Value, Dictionary])[]): Keys<Value> {
  const byFrame = new Map<number, Value>();
  for (const [value, attributes] of stored) {
    const [frame = -1, extra] = parseIntegers(attributes.get('_f') ?? '0');
    if (frame < 0 || frame >= MAX_FRAMES || extra !== undefined) {
      throw badAttribute(cursor, '_f', `an integer from 0 to ${MAX_FRAMES - 1}`, attributes.get('_f'));
    }
    if (!byFrame.has(frame)) byFrame.set(frame, value);
  }
  if (byFrame.size === 0) throw fault('invalid-node', `an ${cursor.id} chunk has no keyframe`, cursor.offset);
  const keys = [...byFrame].sort(([a], [b]) => a - b);
  return { frames: keys.map((key) => key[0]), values: keys.map((key) => key[1]), loops: node.get('_loop') === '1' };
}

/** Reads an nTRN, nGRP or nSHP chunk. */
export function readNode(cursor: VoxCursor): VoxNode {
  const id = cursor.int();
  const attributes = cursor.dictionary();
  const common = { id, offset: cursor.offset, hidden: isHidden(attributes) };
  if (cursor.id === 'nGRP') {
    return { ...common, kind: 'group', children: cursor.list('children', 4, () => cursor.int()) };
  }
  if (cursor.id === 'nSHP') {
    const models = cursor.list('models', 8, () => [cursor.int(), cursor.dictionary()] as const);
    return { ...common, kind: 'shape', children: [], keys: toKeys(cursor, attributes, models) };
  }
  const [child, _reserved, layer] = [cursor.int(), cursor.int(), cursor.int()];
  const frames = cursor.list('frames', 4, () => cursor.dictionary());
  const placements = frames.map((frame) => [readPlacement(cursor, frame), frame] as const);
  return { ...common, kind: 'transform', children: [child], layer, keys: toKeys(cursor, attributes, placements) };
}

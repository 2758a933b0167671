// Checks the shape of a crowd. Loops here count, since an iterator would be garbage.
import { MAX_LAYERS, MAX_TURNS } from '../../../assembly/animation/layout.js';
import { expectArray, expectDisjoint, expectInteger, expectObject, mustBe } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import { type Column, columns, type LayerColumns } from './columns.js';
import type { RigTables } from './tables.js';
import type { Crowd, Layer, Turn } from './types.js';

const NO_TURNS: readonly Turn[] = [];

function isList(blend: Crowd['blend']): blend is readonly Layer[] {
  return Array.isArray(blend);
}

export function countLayers({ blend }: Crowd): number {
  return isList(blend) ? blend.length : Number(blend !== undefined);
}

export function layerAt({ blend }: Crowd, index: number): Layer {
  return isList(blend) ? blend[index] : (blend as Layer);
}

export function layerColumnsAt({ blend }: Crowd, index: number): LayerColumns {
  return isList(blend) ? columns().layers[index] : columns().onlyLayer;
}

export function turnsOf({ turns = NO_TURNS }: Crowd): readonly Turn[] {
  return turns;
}

/** Checks the type and the length, and that `result` is elsewhere. */
export function expectColumn(column: Column, array: unknown, count: number, result: Float32Array | undefined): void {
  const { name, width, item } = column;
  expectArray(name, array, column.type);
  if (array.length !== count * width) {
    const reason = item === 'character' && width === 1 ? 'as clips.length' : `${width} for each ${item}`;
    throw new RangeError(mustBe(`${name}.length`, `${count * width}, ${reason}`, array.length));
  }
  if (result !== undefined) expectDisjoint('out', result, name, array);
}

function expectFew(name: string, count: number, limit: number): void {
  if (count > limit) throw sizeError('too-large', mustBe(`${name}.length`, `at most ${limit}`, count));
}

export function countCharacters(crowd: Crowd): number {
  expectObject('crowd', crowd);
  expectArray('clips', crowd.clips, 'Uint32Array');
  return crowd.clips.length;
}

/** Checks all but the numbers in the arrays, none of which may overlap `result`. */
export function checkCrowd({ parents }: RigTables, crowd: Crowd, result?: Float32Array): void {
  const count = countCharacters(crowd);
  const { loop, placements } = crowd;
  const all = columns();
  expectColumn(all.own.clips, crowd.clips, count, result);
  expectColumn(all.own.times, crowd.times, count, result);
  if (loop !== undefined && typeof loop !== 'boolean') throw new TypeError(mustBe('loop', 'true or false', loop));
  expectFew('blend', countLayers(crowd), MAX_LAYERS);
  for (let i = 0; i < countLayers(crowd); i++) {
    const layer = layerAt(crowd, i);
    const { name, clips, times, weights, mask } = layerColumnsAt(crowd, i);
    expectObject(name, layer);
    expectColumn(clips, layer.clips, count, result);
    expectColumn(times, layer.times, count, result);
    expectColumn(weights, layer.weights, count, result);
    if (layer.mask !== undefined) expectColumn(mask, layer.mask, parents.length, result);
  }
  const turns = turnsOf(crowd);
  if (!Array.isArray(turns)) throw new TypeError(mustBe('turns', 'an array', turns));
  expectFew('turns', turns.length, MAX_TURNS);
  for (let i = 0; i < turns.length; i++) {
    const turn: Turn = turns[i];
    expectObject(all.turns[i].name, turn);
    expectInteger(all.turns[i].node, turn.node, 0, parents.length - 1);
    expectColumn(all.turns[i].rotations, turn.rotations, count, result);
  }
  if (placements !== undefined) expectColumn(all.placements, placements, count, result);
}

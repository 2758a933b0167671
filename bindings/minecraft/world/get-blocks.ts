import { expectArray, expectDisjoint, mustBe, outTooSmall } from '../../core/arguments.js';
import { type Column, cellOf, isWithinLimit, keyOf } from '../blocks/column.js';
import { stateAt } from '../blocks/section.js';

const AIR = 0;

// No kernel: sections lie on the JavaScript heap, so that a world takes none of the scarce WASM memories, and staging
// one would cost more than reading a few hundred of its blocks here.
export function getBlocks(
  columns: ReadonlyMap<number, Column>,
  xyz: Int32Array,
  out: Int32Array | undefined,
): Int32Array {
  expectArray('xyz', xyz, 'Int32Array');
  if (xyz.length % 3 !== 0) throw new RangeError(mustBe('xyz.length', 'a multiple of 3', xyz.length));
  const count = xyz.length / 3;
  if (out !== undefined) {
    expectArray('out', out, 'Int32Array');
    if (out.length < count) throw outTooSmall(out.length, count, { index: out.length });
    expectDisjoint('out', out, 'xyz', xyz);
  }
  const states = out?.subarray(0, count) ?? new Int32Array(count);
  let column: Column | undefined;
  for (let item = 0; item < count; item++) {
    const x = xyz[3 * item];
    const y = xyz[3 * item + 1];
    const z = xyz[3 * item + 2];
    if (column === undefined || column.x !== x >> 4 || column.z !== z >> 4) {
      column = isWithinLimit(x >> 4, z >> 4) ? columns.get(keyOf(x >> 4, z >> 4)) : undefined;
    }
    if (column === undefined) {
      states[item] = -1;
    } else {
      const level = (y >> 4) - column.bottom;
      const isInside = level >= 0 && level < column.sections.length;
      states[item] = isInside ? stateAt(column.sections[level], cellOf(x, y & 15, z)) : AIR;
    }
  }
  return states;
}

// The bits of a patch that lie between two layers of an axis, for each of the three axes that can be up.

/** For the layers a and b, in either order, at (8 a + b) << 4. */
const TABLE_BYTES = 64 * 16;
const TABLES = memory.data(9 * TABLE_BYTES, 16);
let isFilled = false;

/** The layer of the grid's `axis` that a bit of a patch lies in. */
function layerOf(tallAxis: i32, axis: i32, bit: i32): i32 {
  const z = bit & 7;
  if (axis === 2) return tallAxis === 2 ? z : z & 3;
  return ((bit >> (3 + 2 * axis)) & 3) + (axis === tallAxis ? z & 4 : 0);
}

// @inline
function tableAt(tallAxis: i32, axis: i32): usize {
  return TABLES + (3 * tallAxis + axis) * TABLE_BYTES;
}

function fillTable(tallAxis: i32, axis: i32): void {
  const table = tableAt(tallAxis, axis);
  for (let bit = 0; bit < 128; bit++) {
    const at = table + ((9 * layerOf(tallAxis, axis, bit)) << 4) + (bit >> 3);
    store<u8>(at, <i32>load<u8>(at) | (1 << (bit & 7)));
  }
  for (let first = 0; first < 8; first++) {
    let layers = i32x4.splat(0);
    for (let last = first; last < 8; last++) {
      layers = v128.or(layers, v128.load(table + ((9 * last) << 4)));
      v128.store(table + ((8 * first + last) << 4), layers);
      v128.store(table + ((8 * last + first) << 4), layers);
    }
  }
}

/** The address of the table for one of the grid's axes. */
export function masksOf(tallAxis: i32, axis: i32): usize {
  for (let table = 0; !isFilled && table < 9; table++) fillTable(table / 3, table % 3);
  isFilled = true;
  return tableAt(tallAxis, axis);
}

// NBT is the game's binary JSON. On the wire its root has a type and no name. Little of it matters here, so it is
// checked and passed over, without building anything.
import type { Cursor } from './cursor.js';

/** As in the game. */
const MAX_DEPTH = 512;

const END = 0;
const STRING = 8;
const LIST = 9;
const COMPOUND = 10;
/** By type: the bytes of a number, and of an array's item. */
const NUMBER_BYTES: Record<number, number | undefined> = { 1: 1, 2: 2, 3: 4, 4: 8, 5: 4, 6: 8 };
const ITEM_BYTES: Record<number, number | undefined> = { 7: 1, 11: 4, 12: 8 };

type Visit = (name: string, value: number) => void;

function numberAt({ bytes }: Cursor, at: number, type: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset + at);
  if (type === 4) return Number(view.getBigInt64(0));
  return view[(['getInt8', 'getInt16', 'getInt32', 'getInt32', 'getFloat32', 'getFloat64'] as const)[type - 1]](0);
}

function skipCompound(cursor: Cursor, depth: number, visit: Visit | undefined): void {
  for (let type = cursor.u8(); type !== END; type = cursor.u8()) {
    const bytes = NUMBER_BYTES[type];
    if (visit !== undefined && bytes !== undefined) {
      visit(cursor.text(cursor.u16()), numberAt(cursor, cursor.take(bytes), type));
    } else {
      cursor.take(cursor.u16());
      skipValue(cursor, type, depth + 1);
    }
  }
}

function skipValue(cursor: Cursor, type: number, depth: number, visit?: Visit): void {
  const [numberBytes, itemBytes] = [NUMBER_BYTES[type], ITEM_BYTES[type]];
  if (numberBytes !== undefined) cursor.take(numberBytes);
  else if (itemBytes !== undefined) cursor.take(itemBytes * (cursor.i32() >>> 0));
  else if (type === STRING) cursor.take(cursor.u16());
  else if (type !== LIST && type !== COMPOUND) throw cursor.fault('invalid-nbt', `its NBT has a tag of type ${type}`);
  else if (depth >= MAX_DEPTH) throw cursor.fault('invalid-nbt', `its NBT is nested more than ${MAX_DEPTH} deep`);
  else if (type === COMPOUND) skipCompound(cursor, depth, visit);
  else {
    const itemType = cursor.u8();
    for (let left = cursor.i32() >>> 0; left > 0; left--) skipValue(cursor, itemType, depth + 1);
  }
}

/** Moves past a value. `visit` gets the numbers that lie directly in its root. */
export function skipNbt(cursor: Cursor, visit?: Visit): void {
  const type = cursor.u8();
  if (type !== END) skipValue(cursor, type, 0, visit);
}

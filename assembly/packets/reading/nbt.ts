// Passes over a value in NBT, the game's binary form of nested data, as packets hold it: a type, and no name.
import { checkedCount, fail, fault, take } from '../../lpvec3/cursor';
import { FAULT_BAD_FIELD } from '../layout.js';

const TAG_END: u32 = 0;
const TAG_DOUBLE: u32 = 6;
const TAG_STRING: u32 = 8;
const TAG_LIST: u32 = 9;
const TAG_COMPOUND: u32 = 10;
const TAG_COUNT: u32 = 13;
/** By type: the bytes of a number, or of an element of an array. */
const TAG_BYTES = memory.data<u8>([0, 1, 2, 4, 8, 4, 8, 1, 0, 0, 0, 4, 8]);
/** As in the game. */
const MAX_DEPTH = 512;

// @inline
function readType(): u32 {
  return load<u8>(take(1));
}

function readLength(itemBytes: u32): u32 {
  return checkedCount(bswap<u32>(load<u32>(take(4))), itemBytes);
}

function skipString(): void {
  take(checkedCount(bswap<u16>(load<u16>(take(2))), 1));
}

function skipValue(type: u32, depth: i32): void {
  if (type === TAG_END || type >= TAG_COUNT || depth > MAX_DEPTH) fail(FAULT_BAD_FIELD);
  else if (type <= TAG_DOUBLE) take(load<u8>(TAG_BYTES + type));
  else if (type === TAG_STRING) skipString();
  else if (type === TAG_LIST) {
    const itemType = readType();
    for (let count = readLength(1); count > 0 && !fault; count--) skipValue(itemType, depth + 1);
  } else if (type === TAG_COMPOUND) {
    for (let itemType = readType(); itemType !== TAG_END && !fault; itemType = readType()) {
      skipString();
      skipValue(itemType, depth + 1);
    }
  } else {
    const itemBytes = u32(load<u8>(TAG_BYTES + type));
    take(itemBytes * readLength(itemBytes));
  }
}

export function skipNbt(): void {
  const type = readType();
  if (type !== TAG_END) skipValue(type, 0);
}

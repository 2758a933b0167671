import { expect, test } from 'vitest';
import { copyIn, copyOut } from '../../bindings/core/copies.js';
import { stagingHeap } from '../../bindings/core/heap.js';
import { WINDOW_START } from '../../bindings/core/staging.js';
import { readBlocks } from '../../bindings/minecraft/index.js';
import { chunkPacket, statesOf } from '../minecraft/writer.js';

const PAGE = 4096;
const heap = stagingHeap();
const TypedArray = Object.getPrototypeOf(Uint8Array);

/** Runs `work`, and returns how far past its source, within a page, the target of each long copy may lie. */
function distancesOf(work) {
  const placesOf = (array, at = 0) =>
    (array.buffer === heap.buffer ? [0] : [0, 16]).map(
      (base) => base + array.byteOffset + at * array.BYTES_PER_ELEMENT,
    );
  const distances = [];
  const { set, copyWithin } = TypedArray.prototype;
  TypedArray.prototype.set = function (source, at) {
    const pairs = placesOf(this, at).flatMap((to) => placesOf(source).map((from) => to - from));
    if (source.byteLength >= 2048) distances.push(...pairs);
    return set.call(this, source, at);
  };
  TypedArray.prototype.copyWithin = function (to, from, end) {
    distances.push(to - from);
    return copyWithin.call(this, to, from, end);
  };
  try {
    work();
  } finally {
    Object.assign(TypedArray.prototype, { set, copyWithin });
  }
  return distances.map((distance) => distance & (PAGE - 1));
}

const isSlow = (distance) => distance > 0 && distance < 32;

test.each([Uint8Array, Float32Array, Float64Array])(
  'at every offset, %O comes back whole and never the slow way',
  (Type) => {
    const size = Type.BYTES_PER_ELEMENT;
    const length = 60_000 / size;
    const source = Type.from({ length: length + PAGE }, (_, at) => 1 + (at % 251));
    for (let offset = 0; offset < PAGE / size; offset++) {
      // Half of the offset lies in the view, and half in the start.
      const [skipped, start] = [offset >> 1, offset - (offset >> 1)];
      const target = new Type(source.length);
      const distances = distancesOf(() => {
        copyIn(heap, source.subarray(skipped), start, length, WINDOW_START);
        copyOut(heap, target.subarray(skipped), start, length, WINDOW_START);
      });
      expect([distances.length > 0, distances.filter(isSlow)], `offset ${offset}`).toEqual([true, []]);
      const expected = source
        .slice()
        .fill(0, 0, offset)
        .fill(0, offset + length);
      expect(Buffer.from(target.buffer).equals(Buffer.from(expected.buffer)), `offset ${offset}`).toBe(true);
    }
  },
);

test('a fresh array and a round slot take one copy', () => {
  const array = new Float64Array(3072);
  for (const copy of [copyIn, copyOut]) {
    expect(distancesOf(() => copy(heap, array, 0, array.length, WINDOW_START + 8 * PAGE))).toHaveLength(2);
  }
});

test("at every offset of out, a chunk's blocks arrive whole and never the slow way", () => {
  const section = { width: 4, palette: [5, 9, 700], values: Array.from({ length: 4096 }, (_, at) => at % 3) };
  const packet = chunkPacket(770, { sections: [section] });
  const expected = Buffer.from(Uint16Array.from(statesOf(section)).buffer);
  for (let offset = 0; offset < PAGE; offset += 2) {
    const out = new Uint16Array(new ArrayBuffer(offset + expected.length), offset);
    const distances = distancesOf(() => readBlocks(packet, { protocol: 770, height: 16, out }));
    expect([distances.filter(isSlow), expected.equals(Buffer.from(out.buffer, offset))], `${offset}`).toEqual([
      [],
      true,
    ]);
  }
});

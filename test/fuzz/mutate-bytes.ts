type Random = () => number;

export const below = (random: Random, limit: number) => Math.floor(random() * limit);
export const pick = <Item>(random: Random, items: readonly Item[]) => items[below(random, items.length)];

const EDGE_BYTES = [0, 1, 4, 0x7f, 0x80, 0xfe, 0xff];
const EDGE_WORDS = [0, 1, -1, -2, 255, 256, 257, 65535, 65536, 2 ** 21, 2 ** 24, 2 ** 30, 2 ** 31 - 1, -(2 ** 31)];
const EDGE_VARINTS = ['8000', 'ffff7f', '80808004', 'ffffffff07', 'ffffffff0f', 'ffffffffff01'];

const splice = (bytes: Buffer, at: number, removed: number, added: Uint8Array) =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);

function someRange(random: Random, bytes: Uint8Array) {
  const start = below(random, bytes.length);
  return bytes.subarray(start, start + 1 + below(random, pick(random, [4, 32, bytes.length])));
}

function word(value: number, littleEndian: boolean) {
  const view = new DataView(new ArrayBuffer(4));
  view.setInt32(0, value, littleEndian);
  return new Uint8Array(view.buffer);
}

const MUTATIONS: ((bytes: Buffer, at: number, random: Random, other: Uint8Array) => Buffer)[] = [
  (bytes, at, random) => splice(bytes, at, 1, Uint8Array.of(bytes[at] ^ (1 << below(random, 8)))),
  (bytes, at, random) => splice(bytes, at, 1, Uint8Array.of(below(random, 256))),
  (bytes, at, random) => splice(bytes, at, 1, Uint8Array.of(bytes[at] + below(random, 9) - 4)),
  (bytes, at, random) => splice(bytes, at, 1, Uint8Array.of(pick(random, EDGE_BYTES))),
  (bytes, at, random) => splice(bytes, at, 4, word(pick(random, EDGE_WORDS), random() < 0.5)),
  (bytes, at, random) => splice(bytes, at & ~3, 4, word(pick(random, EDGE_WORDS), true)),
  (bytes, at, random) => splice(bytes, at, below(random, 3), Buffer.from(pick(random, EDGE_VARINTS), 'hex')),
  (bytes, at) => bytes.subarray(0, at),
  (bytes, at, random) => splice(bytes, at, someRange(random, bytes).length, new Uint8Array()),
  (bytes, at, random) => splice(bytes, at, 0, someRange(random, bytes)),
  (bytes, at, random, other) => {
    const piece = someRange(random, other);
    return splice(bytes, at, piece.length, piece);
  },
];

export function mutateBytes(input: Uint8Array, other: Uint8Array, random: Random): Uint8Array {
  const bytes = Buffer.from(input);
  return new Uint8Array(pick(random, MUTATIONS)(bytes, below(random, bytes.length), random, other));
}

// Seeded chunks that reach every form of a brick, and an independent reader of the sparse layout.
import { stateOf } from '../../../bindings/voxel/storage/scene-state.js';
import { integerIn, pick } from '../generate.js';
import { AIR, airCells, BARE, expectWords, slotOf } from '../reference.js';

export function expectSameChunk(actual, expected, label = 'the chunk') {
  for (const part of ['solid', 'textured', 'colors']) expectWords(actual[part], expected[part], `${part} of ${label}`);
}

/** Gives one colour, some from a palette, any of one brightness, or any word. */
export function colorSource(random) {
  const word = () => Math.floor(random() * 2 ** 32);
  const palette = Array.from({ length: pick(random, [1, 2, 3, 5, 16, 17, 60, 100, 200, 256, 257]) }, word);
  const brightness = pick(random, [0, 0x80, 0xff]) * 2 ** 24;
  return pick(random, [
    () => pick(random, palette),
    () => pick(random, palette),
    () => brightness + (word() >>> 8),
    word,
  ]);
}

/** Boxes that overlap: solid or noisy, bare or textured, and often as large as the nodes that they lie on. */
export function boxCells(random, vsid, boxes = 6) {
  const cells = airCells(vsid);
  for (let box = 0; box < boxes; box++) {
    const step = pick(random, [1, 1, 4, 16]);
    const [xs, ys, zs] = [vsid, vsid, 256].map((side) => {
      const start = integerIn(random, 0, side - 1) & -step;
      return [start, Math.min(side, start + step * integerIn(random, 1, step === 16 ? 2 : 28 / step))];
    });
    const [solidShare, coloredShare] = [pick(random, [1, 1, 0.5, 0.02]), pick(random, [0, 0.1, 1, 1])];
    const color = colorSource(random);
    for (let y = ys[0]; y < ys[1]; y++) {
      for (let x = xs[0]; x < xs[1]; x++) {
        for (let z = zs[0]; z < zs[1]; z++) {
          cells[(x + y * vsid) * 256 + z] = random() >= solidShare ? AIR : random() < coloredShare ? color() : BARE;
        }
      }
    }
  }
  return cells;
}

/** The set bits of the mask at a word, rising. */
const bitsOf = (words, at) => [...Array(64).keys()].filter((bit) => (words[at + (bit >> 5)] >>> (bit & 31)) & 1);
const ALL = [...Array(64).keys()];
const childCorner = ([x, y, z], bit, side) => [
  x + side * ((bit >> 2) & 3),
  y + side * (bit >> 4),
  z + side * (bit & 3),
];

function readBrick(words, node, corner, put) {
  const [leaves, mixed] = [bitsOf(words, node), bitsOf(words, node + 2)];
  const [data, format, color] = words.subarray(node + 4);
  const [width, paint, fields] = [format & 63, format & 192, data + (format >>> 20)];
  const painted = paint === 128 ? bitsOf(words, data + 2 * mixed.length) : [];
  let field = 0;
  const nextColor = () => {
    let value = 0;
    for (let bit = 0; bit < width; bit++, field++)
      value += ((words[fields + (field >> 5)] >>> (field & 31)) & 1) * 2 ** bit;
    if (width > 8) return width === 32 ? value : (color >>> 24) * 2 ** 24 + value;
    return width === 0 ? color : words[fields - 1 - value];
  };
  for (const leaf of leaves) {
    const solid = mixed.includes(leaf) ? bitsOf(words, data + 2 * mixed.indexOf(leaf)) : ALL;
    const some = painted.includes(leaf) ? bitsOf(words, data + 2 * (mixed.length + 1 + painted.indexOf(leaf))) : [];
    const textured = new Set(paint === 64 ? solid : some);
    for (const bit of solid)
      put(childCorner(childCorner(corner, leaf, 4), bit, 1), textured.has(bit) ? nextColor() : BARE);
  }
  return width;
}

/** The cells of a chunk that has a solid voxel, read from a copy of the buffers, and the widths of its fields. */
export function readTree(scene, grid, index, { occupancy, chunkColorsBase } = scene.buffers) {
  const { vsid, poolDims, chunkColorsBaseOffset } = stateOf(scene).grids.find(({ id }) => id === grid.id).meta;
  const table = chunkColorsBase[chunkColorsBaseOffset + slotOf(poolDims, index)];
  const cells = airCells(vsid);
  const put = ([x, y, z], cell) => {
    cells[(x + y * vsid) * 256 + z] = cell;
  };
  const widths = new Set();
  const across = Math.max(vsid / 64, 1);
  for (let sector = 0; sector < 4 * across ** 2; sector++) {
    const corner = [(sector >> 2) % across, Math.floor((sector >> 2) / across), sector & 3].map((place) => 64 * place);
    const [children, stride] = occupancy.subarray(table + 4 * sector + 2);
    for (const [rank, bit] of bitsOf(occupancy, table + 4 * sector).entries()) {
      widths.add(readBrick(occupancy, children + rank * stride, childCorner(corner, bit, 16), put));
    }
  }
  return { cells, widths };
}

// Seeded chunks and pools for the voxel storage benchmarks.
import type { OwnedChunk } from 'kinevox/voxel';
import { seededRandom } from '../harness/random.js';

const SLAB_THICKNESS = 6;

/**
 * Rough hills with floating slabs over a fifth of them. As in Voxlap, a solid voxel has a colour where air lies on
 * one of its sides, which makes about two colours a column.
 */
export function terrainChunk(vsid: number, seed: number): OwnedChunk {
  const random = seededRandom(seed);
  const [a, b, c] = [7 * random(), 7 * random(), 7 * random()];
  const wide = vsid + 2;
  const ground = Int32Array.from({ length: wide * wide }, (_, at) => {
    const [x, y] = [at % wide, Math.floor(at / wide)];
    return 150 + 28 * Math.sin(x / 37 + a) * Math.cos(y / 29 + b) + 5 * Math.sin((x + y) / 9 + c) + 1.5 * random();
  });
  const hasSlab = ground.map((_, at) => Number(Math.sin((at % wide) / 11 + b) * Math.sin(at / wide / 13 + c) > 0.4));
  const solid = new Uint32Array(vsid * vsid * 8);
  const textured = new Uint32Array(solid.length);
  const colors: number[] = [];
  for (let column = 0; column < vsid * vsid; column++) {
    const at = (column % vsid) + 1 + (Math.floor(column / vsid) + 1) * wide;
    const sides = [at - 1, at + 1, at - wide, at + wide];
    const addRun = (top: number, end: number, isExposed: (z: number) => boolean) => {
      for (let z = top; z < end; z++) {
        solid[column * 8 + (z >> 5)] |= 1 << z;
        if (z > top && !isExposed(z)) continue;
        textured[column * 8 + (z >> 5)] |= 1 << z;
        colors.push(0x80000000 + Math.floor(random() * 0x1000000));
      }
    };
    const isRim = sides.some((side) => hasSlab[side] === 0);
    if (hasSlab[at]) addRun(60, 60 + SLAB_THICKNESS, (z) => isRim || z === 59 + SLAB_THICKNESS);
    const lowestSide = Math.max(...sides.map((side) => ground[side]));
    addRun(ground[at], 256, (z) => z < lowestSide);
  }
  return { solid, textured, colors: Uint32Array.from(colors) };
}

/** A copy of a chunk with one more voxel, where there was air. */
export function withVoxel(chunk: OwnedChunk, vsid: number, [x, y, z]: Int32Array, color: number): OwnedChunk {
  const [solid, textured] = [chunk.solid.slice(), chunk.textured.slice()];
  const word = (x + y * vsid) * 8 + (z >> 5);
  let rank = 0;
  for (let at = 0; at <= word; at++) {
    for (let bits = textured[at] & (at < word ? -1 : ~(-1 << z)); bits !== 0; bits &= bits - 1) rank++;
  }
  solid[word] |= 1 << z;
  textured[word] |= 1 << z;
  const colors = new Uint32Array(chunk.colors.length + 1);
  colors.set(chunk.colors.subarray(0, rank));
  colors[rank] = 0x80000000 + color;
  colors.set(chunk.colors.subarray(rank), rank + 1);
  return { solid, textured, colors };
}

/** A word per voxel. Those without a colour take the one before them. */
export function denseVoxels({ solid, textured, colors }: OwnedChunk): Uint32Array {
  const dense = new Uint32Array(32 * solid.length);
  for (let at = 0, next = 0; at < dense.length; at++) {
    next += (textured[at >> 5] >>> at) & 1;
    if ((solid[at >> 5] >>> at) & 1) dense[at] = colors[next - 1];
  }
  return dense;
}

/** A bit per slot, of which one in sixteen is set, so that the first level of the pyramid is mixed. */
export function slotBits(slots: number, seed: number): Uint32Array {
  const random = seededRandom(seed);
  const bits = new Uint32Array(slots / 32);
  for (let slot = 0; slot < slots; slot++) if (random() < 1 / 16) bits[slot >> 5] |= 1 << slot;
  return bits;
}

/** An integer's bits, well mixed. No two integers give the same. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** The z of the ground of an endless world of rough hills. */
export function hillHeight(x: number, y: number): number {
  const roughness = (1.5 * scramble(x + 65537 * y)) / 2 ** 32;
  return Math.floor(150 + 28 * Math.sin(x / 37) * Math.cos(y / 29) + 5 * Math.sin((x + y) / 9) + roughness);
}

/** A chunk of those hills, with a random colour for every voxel that has air beside it. */
export function hillChunk(vsid: number, chunkX: number, chunkY: number): OwnedChunk {
  const wide = vsid + 2;
  const ground = new Int32Array(wide * wide).map((_, at) =>
    hillHeight(chunkX * vsid - 1 + (at % wide), chunkY * vsid - 1 + Math.floor(at / wide)),
  );
  const solid = new Uint32Array(vsid * vsid * 8);
  const textured = new Uint32Array(solid.length);
  let count = 0;
  for (let column = 0; column < vsid * vsid; column++) {
    const at = (column % vsid) + 1 + (Math.floor(column / vsid) + 1) * wide;
    const end = Math.max(ground[at] + 1, ground[at - 1], ground[at + 1], ground[at - wide], ground[at + wide]);
    for (let z = ground[at]; z < 256; z = (z | 31) + 1) solid[column * 8 + (z >> 5)] = -1 << z;
    for (let z = ground[at]; z < end; z++, count++) textured[column * 8 + (z >> 5)] |= 1 << z;
  }
  const first = scramble(chunkX + 65537 * chunkY);
  return { solid, textured, colors: new Uint32Array(count).map((_, at) => 0x80000000 + (scramble(first + at) >>> 8)) };
}

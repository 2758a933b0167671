// The landscape as chunks. z points down, so that buried voxels need no colour: they borrow the one above them.
import type { Chunk } from 'kinevox/voxel';
import { groundHeight, rockColor, SEA_LEVEL, surfaceColor } from './landscape.js';
import { paintTrees } from './trees.js';

export const TERRAIN_VSID = 64;
export const TERRAIN_UP: [number, number, number] = [0, 0, -1];

const SIDE = TERRAIN_VSID;
const DEPTH = 256;
const COLUMN_WORDS = DEPTH / 32;
const NEUTRAL_BRIGHTNESS = 0x80000000;
const SOIL = 0x8a6642;

/** The z of the voxel at a height. */
export const toZ = (height: number) => DEPTH - 1 - Math.floor(height);

/** A colour word for each voxel of a chunk. Only those that `textured` marks are read, so it is never cleared. */
const painted = new Uint32Array(SIDE * SIDE * DEPTH);

/** The chunk at an index. The world is one chunk deep. */
export function terrainChunk([chunkX, chunkY, chunkZ]: readonly number[]): Chunk | undefined {
  if (chunkZ !== 0) return undefined;
  const [left, top] = [chunkX * SIDE, chunkY * SIDE];
  const solid = new Uint32Array(SIDE * SIDE * COLUMN_WORDS);
  const textured = new Uint32Array(solid.length);

  function paint(x: number, y: number, height: number, color: number): void {
    if (x < left || x >= left + SIDE || y < top || y >= top + SIDE) return;
    const voxel = (x - left + (y - top) * SIDE) * DEPTH + toZ(height);
    solid[voxel >> 5] |= 1 << voxel;
    textured[voxel >> 5] |= 1 << voxel;
    painted[voxel] = NEUTRAL_BRIGHTNESS | color;
  }

  paintTrees(paint, left, top, SIDE);

  // With a border, for the slopes of the outermost columns.
  const stride = SIDE + 2;
  const heights = Float64Array.from({ length: stride * stride }, (_, at) =>
    groundHeight(left - 1 + (at % stride), top - 1 + Math.floor(at / stride)),
  );
  for (let column = 0; column < SIDE * SIDE; column++) {
    const [x, y] = [left + (column % SIDE), top + Math.floor(column / SIDE)];
    const at = x - left + 1 + (y - top + 1) * stride;
    const around = [heights[at - 1], heights[at + 1], heights[at - stride], heights[at + stride]];
    const slope = Math.hypot(around[1] - around[0], around[3] - around[2]) / 2;
    const surface = Math.floor(Math.max(heights[at], SEA_LEVEL));
    const cover = surfaceColor(x, y, heights[at], slope);
    // Cliffs show their sides down to the lowest neighbour.
    const lowest = Math.min(surface - 2, Math.floor(Math.max(Math.min(...around), SEA_LEVEL)));
    for (let height = surface; height >= lowest; height--) {
      const isCovered = cover !== undefined && height > lowest;
      paint(x, y, height, isCovered ? cover : cover !== undefined && slope < 1 ? SOIL : rockColor(x, y, height));
    }
    for (let z = toZ(lowest); z < DEPTH; z = (z | 31) + 1) solid[column * COLUMN_WORDS + (z >> 5)] |= -1 << z;
  }

  const colors: number[] = [];
  for (let word = 0; word < textured.length; word++) {
    for (let bits = textured[word] | 0; bits !== 0; bits &= bits - 1) {
      colors.push(painted[word * 32 + 31 - Math.clz32(bits & -bits)]);
    }
  }
  return { solid, textured, colors: Uint32Array.from(colors) };
}

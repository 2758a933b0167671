// The landscape as chunks. z points down, so that buried voxels need no colour: they borrow the one above them.
import type { Chunk } from 'kinevox/voxel';
import { groundHeight, rockColor, SEA_LEVEL, surfaceColor } from './landscape.js';
import { canopyAt, paintTrees } from './trees.js';

export const TERRAIN_VSID = 32;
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

/**
 * The chunk at an index, in voxels that are `scale` wide. The world is one chunk deep, and the sea has the same z at
 * every scale. Columns for which `isLeftOut` holds, given their place in the world, stay air.
 */
export function terrainChunk(
  [chunkX, chunkY]: readonly number[],
  scale = 1,
  isLeftOut?: (x: number, y: number) => boolean,
): Chunk {
  const [left, top] = [chunkX * SIDE, chunkY * SIDE];
  const solid = new Uint32Array(SIDE * SIDE * COLUMN_WORDS);
  const textured = new Uint32Array(solid.length);
  const toWorld = (cell: number) => cell * scale + (scale >> 1);
  const toLevel = (height: number) => SEA_LEVEL + Math.round(Math.floor(Math.max(0, height - SEA_LEVEL)) / scale);

  function paint(x: number, y: number, level: number, color: number): void {
    if (x < left || x >= left + SIDE || y < top || y >= top + SIDE) return;
    const voxel = (x - left + (y - top) * SIDE) * DEPTH + toZ(level);
    solid[voxel >> 5] |= 1 << voxel;
    textured[voxel >> 5] |= 1 << voxel;
    painted[voxel] = NEUTRAL_BRIGHTNESS | color;
  }

  if (scale === 1) paintTrees(paint, left, top, SIDE);

  // With a border, for the slopes of the outermost columns. Each is worked out when it is first needed.
  const stride = SIDE + 2;
  const heights = new Float64Array(stride * stride).fill(NaN);
  function heightAt(x: number, y: number): number {
    const at = x - left + 1 + (y - top + 1) * stride;
    if (Number.isNaN(heights[at])) heights[at] = groundHeight(toWorld(x), toWorld(y));
    return heights[at];
  }

  for (let column = 0; column < SIDE * SIDE; column++) {
    const x = left + (column % SIDE);
    const y = top + Math.floor(column / SIDE);
    const worldX = toWorld(x);
    const worldY = toWorld(y);
    if (isLeftOut?.(worldX, worldY)) continue;
    const height = heightAt(x, y);
    const west = heightAt(x - 1, y);
    const east = heightAt(x + 1, y);
    const north = heightAt(x, y - 1);
    const south = heightAt(x, y + 1);
    const slope = Math.sqrt((east - west) ** 2 + (south - north) ** 2) / (2 * scale);
    const surface = toLevel(height);
    const cover = surfaceColor(worldX, worldY, height, slope);
    // Cliffs show their sides down to the lowest neighbour.
    const lowest = Math.min(surface - (scale === 1 ? 2 : 0), toLevel(Math.min(west, east, north, south)));
    const canopy = scale === 1 ? undefined : canopyAt(worldX, worldY, height, slope);
    for (let level = canopy ? toLevel(canopy.top) : 0; canopy && level > surface; level--)
      paint(x, y, level, canopy.color);
    for (let level = surface; level >= lowest; level--) {
      const isCovered = cover !== undefined && (level > lowest || scale > 1);
      const isSoil = cover !== undefined && slope < 1;
      paint(
        x,
        y,
        level,
        isCovered ? cover : isSoil ? SOIL : rockColor(worldX, worldY, SEA_LEVEL + (level - SEA_LEVEL) * scale),
      );
    }
    for (let z = toZ(lowest); z < DEPTH; z = (z | 31) + 1) solid[column * COLUMN_WORDS + (z >> 5)] |= -1 << z;
  }
  return { solid, textured, colors: colorsOf(textured) };
}

/** Packs the painted colours in place: none is written past where it was read. */
function colorsOf(textured: Uint32Array): Uint32Array {
  let count = 0;
  for (let word = 0; word < textured.length; word++) {
    for (let bits = textured[word] | 0; bits !== 0; bits &= bits - 1) {
      painted[count++] = painted[word * 32 + 31 - Math.clz32(bits & -bits)];
    }
  }
  return painted.slice(0, count);
}

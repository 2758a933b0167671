// The rule of `moveBoxes` in JavaScript, on the same dense buffers. A column gives 32 layers in one word, so a test of
// the body is at most four words and a mask. It is only for short moves of boxes that are narrower than a voxel, within
// one grid that is not posed. It checks no input and looks for no overlap, which spares it work that the kernel does.
// biome-ignore-all lint/complexity/useMathMinMax: a comparison is faster than Math.min, which must handle NaN and -0
import { type MovedBoxes, readGridStaticMeta, type VoxelScene } from 'kinevox/voxel';
import { signed } from './voxel-colors.js';

/** The kernel's, as shares of a side and of a coordinate, so that corners which are met exactly go the same way. */
const SIDE_SKIN = 2 ** -34;
const PLACE_SKIN = 2 ** -44;
const BLOCK_BOXES = 64;
/** The word starts so many layers below the body's low face. */
const LAYERS_BELOW = 8;

/** `up` is 1 or -1 along z, and `stepLayers` a whole number. */
export function createJsMover(
  scene: VoxelScene,
  up: number,
  stepLayers: number,
): (moves: Float64Array, out: MovedBoxes) => void {
  const { vsid, poolDims, occWordsPerSlot } = readGridStaticMeta(scene.buffers.staticMeta, 0);
  const occupancy = signed(scene.buffers.occupancy);
  const shift = 31 - Math.clz32(vsid);
  // The word of a column is the sum of a part for x and one for y.
  const [wordsOfX, wordsOfY] = [0, 1].map((axis) =>
    Int32Array.from({ length: vsid * poolDims[axis] }, (_, at) => {
      const [chunk, column] = [at >> shift, at & (vsid - 1)];
      if (axis === 0) return chunk * occWordsPerSlot + 8 * (vsid * vsid + column);
      return chunk * poolDims[0] * occWordsPerSlot + 8 * vsid * column;
    }),
  );
  /** Keeps the reads of `warmColumns` from being optimised away. */
  const sink = new Int32Array(1);

  function warmColumns(moves: Float64Array, start: number, end: number): void {
    let words = 0;
    for (let at = 9 * start; at < 9 * end; at += 9) {
      const left = wordsOfX[moves[at] | 0];
      const right = wordsOfX[moves[at + 3] | 0];
      words ^= occupancy[left + wordsOfY[moves[at + 1] | 0]] ^ occupancy[right + wordsOfY[moves[at + 4] | 0]];
    }
    sink[0] = words;
  }

  /** The layers from `base` on that are solid in either of two columns. */
  function layersOf(a: number, b: number, base: number): number {
    if (base < 0) return (occupancy[a] | occupancy[b]) << -base;
    const word = base >> 5;
    const low = occupancy[a + word] | occupancy[b + word];
    return (low >>> base) | (((occupancy[a + word + 1] | occupancy[b + word + 1]) << 1) << ~base);
  }

  function layersUnder(x0: number, x1: number, y0: number, y1: number, base: number): number {
    const left = wordsOfX[x0];
    const right = wordsOfX[x1];
    const near = wordsOfY[y0];
    const far = wordsOfY[y1];
    return layersOf(left + near, right + near, base) | layersOf(left + far, right + far, base);
  }

  const between = (a: number, b: number) => (a < b ? (2 << b) - (1 << a) : (2 << a) - (1 << b));

  function moveBlock(moves: Float64Array, { position, ground, normal }: MovedBoxes, start: number, end: number): void {
    for (let index = start, at = 9 * start; index < end; index++, at += 9) {
      let x = moves[at];
      let y = moves[at + 1];
      const base = Math.floor(moves[at + 2]) - LAYERS_BELOW;
      let z = moves[at + 2] - base;
      const width = moves[at + 3] - x;
      const depth = moves[at + 4] - y;
      const height = moves[at + 5] - moves[at + 2];
      let dx = moves[at + 6];
      let dy = moves[at + 7];
      let dz = moves[at + 8];
      // 1 where the leading face is the high one. These take no branch, as the signs cannot be predicted.
      const highX = +(dx > 0);
      const highY = +(dy > 0);
      const highZ = dz === 0 ? +(up < 0) : +(dz > 0);
      const skinX = width * SIDE_SKIN + x * PLACE_SKIN;
      const skinY = depth * SIDE_SKIN + y * PLACE_SKIN;
      const skinZ = height * SIDE_SKIN + moves[at + 2] * PLACE_SKIN;
      const leadX = skinX + highX * (width - 2 * skinX);
      const leadY = skinY + highY * (depth - 2 * skinY);
      const leadZ = skinZ + highZ * (height - 2 * skinZ);
      const stepX = 2 * highX - 1;
      const stepY = 2 * highY - 1;
      const stepZ = 2 * highZ - 1;
      let cellX = (x + leadX) | 0;
      let cellY = (y + leadY) | 0;
      let cellZ = (z + leadZ) | 0;
      let endX = (x + leadX + dx) | 0;
      let endY = (y + leadY + dy) | 0;
      let endZ = (z + leadZ + dz) | 0;
      let isOnGround = false;
      let contact = -1;
      let stepsLeft = stepLayers;

      if (stepZ !== up && ((z + leadZ + 2 * skinZ * stepZ) | 0) !== cellZ) {
        const layers = layersUnder(cellX, (x + width - leadX) | 0, cellY, (y + depth - leadY) | 0, base);
        if ((layers >> (cellZ + stepZ)) & 1) {
          z = cellZ + highZ - highZ * height;
          dz = 0;
          endZ = cellZ;
          isOnGround = true;
          contact = 2;
        }
      }
      while (((cellX ^ endX) | (cellY ^ endY) | (cellZ ^ endZ)) !== 0) {
        const timeX = cellX === endX ? 2 : (cellX + highX - x - leadX) / dx;
        const timeY = cellY === endY ? 2 : (cellY + highY - y - leadY) / dy;
        const timeZ = cellZ === endZ ? 2 : (cellZ + highZ - z - leadZ) / dz;
        const isX = timeX <= timeY;
        const levelTime = isX ? timeX : timeY;
        const time = timeZ < levelTime ? timeZ : levelTime;
        const trailX = (x + width - leadX + dx * time) | 0;
        const trailY = (y + depth - leadY + dy * time) | 0;
        if (timeZ < levelTime) {
          if ((layersUnder(cellX, trailX, cellY, trailY, base) >> (cellZ + stepZ)) & 1) {
            z = cellZ + highZ - highZ * height;
            dz = 0;
            endZ = cellZ;
            isOnGround = stepZ !== up;
            contact = 2;
          } else cellZ += stepZ;
          continue;
        }
        const ahead = isX
          ? layersOf(wordsOfX[cellX + stepX] + wordsOfY[cellY], wordsOfX[cellX + stepX] + wordsOfY[trailY], base)
          : layersOf(wordsOfX[cellX] + wordsOfY[cellY + stepY], wordsOfX[trailX] + wordsOfY[cellY + stepY], base);
        let body = between(cellZ, (z + height - leadZ + dz * time) | 0);
        let isBlocked = (ahead & body) !== 0;
        if (isBlocked && isOnGround) {
          const around = layersUnder(cellX, trailX, cellY, trailY, base);
          for (let layers = 1; layers <= stepsLeft && isBlocked; layers++) {
            body = up > 0 ? body << 1 : body >> 1;
            if ((around & body) !== 0) break;
            if ((ahead & body) !== 0) continue;
            z += up * layers;
            cellZ += up * layers;
            endZ = cellZ;
            stepsLeft -= layers;
            contact = 2;
            isBlocked = false;
          }
        }
        if (!isBlocked) {
          if (isX) cellX += stepX;
          else cellY += stepY;
        } else if (isX) {
          x = cellX + highX - highX * width;
          dx = 0;
          endX = cellX;
          contact = 0;
        } else {
          y = cellY + highY - highY * depth;
          dy = 0;
          endY = cellY;
          contact = 1;
        }
      }
      const out = 3 * index;
      position[out] = x + dx;
      position[out + 1] = y + dy;
      position[out + 2] = z + dz + base;
      ground[index] = +isOnGround - 1;
      normal[out] = +(contact === 0) * -stepX + 0;
      normal[out + 1] = +(contact === 1) * -stepY + 0;
      normal[out + 2] = +(contact === 2) * -stepZ + 0;
    }
  }

  return (moves, out) => {
    for (let start = 0, count = moves.length / 9; start < count; start += BLOCK_BOXES) {
      const end = Math.min(count, start + BLOCK_BOXES);
      warmColumns(moves, start, end);
      moveBlock(moves, out, start, end);
    }
  };
}

// The kernel's rule in JavaScript, on the same dense buffers: the solid bits of the columns that a box sweeps, each
// tried by its times. Only for short moves in one grid that is not posed, which spares it work that the kernel does.
// biome-ignore-all lint/complexity/useMathMinMax: a comparison is faster than Math.max, which must handle NaN and -0
import { type OwnedSweepHits, readGridStaticMeta, type VoxelScene } from 'kinevox/voxel';
import { createColorReader, signed } from './voxel-colors.js';

const SKIN = 2 ** -32;
const BLOCK_BOXES = 256;

export function createJsSweeper(scene: VoxelScene): (sweeps: Float64Array, hits: OwnedSweepHits) => void {
  const { vsid, poolDims, occWordsPerSlot } = readGridStaticMeta(scene.buffers.staticMeta, 0);
  const occupancy = signed(scene.buffers.occupancy);
  const colorAt = createColorReader(scene);
  const shift = 31 - Math.clz32(vsid);
  const [mask, poolWidth, solidStart] = [vsid - 1, poolDims[0], 8 * vsid * vsid];

  const columnAt = (x: number, y: number) =>
    Math.imul((x >> shift) + Math.imul(y >> shift, poolWidth), occWordsPerSlot) +
    solidStart +
    8 * ((x & mask) + ((y & mask) << shift));
  /** Keeps the reads of `warmColumns` from being optimised away. */
  const touching = new Int32Array(BLOCK_BOXES);
  const sink = new Int32Array(1);

  function warmColumns(sweeps: Float64Array, start: number, end: number): void {
    let words = 0;
    for (let at = 9 * start; at < 9 * end; at += 9) {
      const left = sweeps[at] | 0;
      const near = sweeps[at + 1] | 0;
      const right = sweeps[at + 3] | 0;
      const far = sweeps[at + 4] | 0;
      words ^= occupancy[columnAt(left, near)] ^ occupancy[columnAt(right, near)];
      words ^= occupancy[columnAt(left, far)] ^ occupancy[columnAt(right, far)];
    }
    sink[0] = words;
  }

  function findContacts(sweeps: Float64Array, hits: OwnedSweepHits, start: number, end: number): void {
    const { grid, t, cell, normal, color, worldNormal } = hits;
    let count = 0;
    for (let index = start, at = 9 * start; index < end; index++, at += 9) {
      const lowX = sweeps[at] + SKIN;
      const lowY = sweeps[at + 1] + SKIN;
      const lowZ = sweeps[at + 2] + SKIN;
      const highX = sweeps[at + 3] - SKIN;
      const highY = sweeps[at + 4] - SKIN;
      const highZ = sweeps[at + 5] - SKIN;
      const dx = sweeps[at + 6];
      const dy = sweeps[at + 7];
      const dz = sweeps[at + 8];
      // A move's negative part is half of itself less its size, which takes no branch.
      const backX = (dx - Math.abs(dx)) * 0.5;
      const backY = (dy - Math.abs(dy)) * 0.5;
      const backZ = (dz - Math.abs(dz)) * 0.5;
      const firstY = (lowY + backY) | 0;
      const lastY = (highY + dy - backY) | 0;
      const lastX = (highX + dx - backX) | 0;
      const firstZ = Math.max(0, (lowZ + backZ) | 0);
      const layers = Math.floor(highZ + dz - backZ) + 1 - firstZ;
      const wanted = layers > 0 ? (1 << layers) - 1 : 0;
      let best = 1;
      let bestX = 0;
      let bestY = 0;
      let bestZ = 0;
      let bestAxis = -1;
      for (let x = (lowX + backX) | 0; x <= lastX; x++) {
        for (let y = firstY; y <= lastY; y++) {
          const slot = (x >> shift) + Math.imul(y >> shift, poolWidth);
          const word =
            Math.imul(slot, occWordsPerSlot) + solidStart + 8 * ((x & mask) + ((y & mask) << shift)) + (firstZ >> 5);
          let bits = ((occupancy[word] >>> firstZ) | ((occupancy[word + 1] << 1) << ~firstZ)) & wanted;
          if (bits === 0) continue;
          const enterX = (dx > 0 ? x - highX : x + 1 - lowX) / dx;
          const enterY = (dy > 0 ? y - highY : y + 1 - lowY) / dy;
          const leaveX = (dx > 0 ? x + 1 - lowX : x - highX) / dx;
          const leaveY = (dy > 0 ? y + 1 - lowY : y - highY) / dy;
          const enterColumn = enterX > enterY ? enterX : enterY;
          const leaveColumn = leaveX < leaveY ? leaveX : leaveY;
          for (; bits !== 0; bits &= bits - 1) {
            const z = firstZ + 31 - Math.clz32(bits & -bits);
            const enterZ = (dz > 0 ? z - highZ : z + 1 - lowZ) / dz;
            const enter = enterZ > enterColumn ? enterZ : enterColumn;
            if (enter >= best || enter >= leaveColumn || enter >= (dz > 0 ? z + 1 - lowZ : z - highZ) / dz) continue;
            best = enter;
            bestX = x;
            bestY = y;
            bestZ = z;
            bestAxis = enter === enterZ ? 2 : enter === enterY ? 1 : 0;
          }
        }
      }
      const out = 3 * index;
      cell[out] = bestX;
      cell[out + 1] = bestY;
      cell[out + 2] = bestZ;
      normal[out] = normal[out + 1] = normal[out + 2] = 0;
      worldNormal[out] = worldNormal[out + 1] = worldNormal[out + 2] = 0;
      if (bestAxis < 0) {
        grid[index] = -1;
        t[index] = Infinity;
        color[index] = 0;
        continue;
      }
      const speed = sweeps[at + 6 + bestAxis];
      grid[index] = 0;
      touching[count++] = index;
      t[index] = (best - SKIN / Math.abs(speed)) * Math.sqrt(dx * dx + dy * dy + dz * dz);
      normal[out + bestAxis] = worldNormal[out + bestAxis] = speed > 0 ? -1 : 1;
    }
    // Apart from the search, so that the cache misses of many boxes overlap.
    for (let i = 0; i < count; i++) {
      const index = touching[i];
      const x = cell[3 * index];
      const y = cell[3 * index + 1];
      color[index] = colorAt((x >> shift) + Math.imul(y >> shift, poolWidth), x, y, cell[3 * index + 2]);
    }
  }

  return (sweeps, hits) => {
    for (let start = 0, count = sweeps.length / 9; start < count; start += BLOCK_BOXES) {
      const end = Math.min(count, start + BLOCK_BOXES);
      warmColumns(sweeps, start, end);
      findContacts(sweeps, hits, start, end);
    }
  };
}

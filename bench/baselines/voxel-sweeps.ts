// The kernel's rule in JavaScript, on the same dense buffers: the solid bits of the columns that a box sweeps, each
// tried by its times. Only for short moves in one grid that is not posed, which spares it work that the kernel does.
// biome-ignore-all lint/complexity/useMathMinMax: a comparison is faster than Math.max, which must handle NaN and -0
import { type OwnedSweepHits, readGridStaticMeta, type VoxelScene } from 'kinevox/voxel';
import { createColorReader, signed } from './voxel-colors.js';

const SKIN = 2 ** -32;

export function createJsSweeper(scene: VoxelScene): (sweeps: Float64Array, hits: OwnedSweepHits) => void {
  const { vsid, poolDims, occWordsPerSlot } = readGridStaticMeta(scene.buffers.staticMeta, 0);
  const occupancy = signed(scene.buffers.occupancy);
  const colorAt = createColorReader(scene);
  const shift = 31 - Math.clz32(vsid);
  const [mask, poolWidth, solidStart] = [vsid - 1, poolDims[0], 8 * vsid * vsid];

  return (sweeps, { grid, t, cell, normal, color, worldNormal }) => {
    for (let index = 0, at = 0; at < sweeps.length; index++, at += 9) {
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
      t[index] = (best - SKIN / Math.abs(speed)) * Math.sqrt(dx * dx + dy * dy + dz * dz);
      normal[out + bestAxis] = worldNormal[out + bestAxis] = speed > 0 ? -1 : 1;
      color[index] = colorAt((bestX >> shift) + Math.imul(bestY >> shift, poolWidth), bestX, bestY, bestZ);
    }
  };
}

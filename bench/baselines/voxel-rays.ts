// The marcher's algorithm in JavaScript, on the same buffers: mirrored walks, skips through the mips and the pyramid,
// runs along z from the column words, and exact landings. One ray at a time, with all its state in locals, and only
// for a scene of one grid that is not posed, which spares it work that the kernel does.
import { type Hits, readGridStaticMeta, type VoxelScene } from 'kinevox/voxel';
import { createColorReader, signed } from './voxel-colors.js';

export function createJsMarcher(scene: VoxelScene): (rays: Float32Array, hits: Hits) => void {
  const { buffers } = scene;
  const meta = readGridStaticMeta(buffers.staticMeta, 0);
  const [occupancy, pyramid] = [buffers.occupancy, buffers.chunkOccupancy].map(signed);
  const colorAt = createColorReader(scene);
  const { slotChunkIdx } = buffers;
  const { vsid, occWordsPerSlot, chunkOccLevels } = meta;
  const shift = 31 - Math.clz32(vsid);
  const mask = vsid - 1;
  const topMip = meta.mipCount - 1;
  const [lastX, lastY, lastZ] = meta.poolDims.map((side) => side - 1);
  const [lowX, lowY, lowZ] = meta.aabbMin.map((index, axis) => index << (axis < 2 ? shift : 8));
  const [highX, highY, highZ] = meta.aabbMax.map((index, axis) => (index + 1) << (axis < 2 ? shift : 8));
  const levelStarts = Int32Array.of(meta.chunkOccupancyOffset, ...meta.chunkOccMipOff);
  // For each mip: where its solid bitmap starts, the words per x and per y, and the bits past the chunk's end.
  const mips = new Int32Array(4 * meta.mipCount);
  for (let mip = 0; mip <= topMip; mip++) {
    const [side, words, height] = [vsid >> mip, Math.max(8 >> mip, 1), 256 >> mip];
    mips.set([meta.mipOccRel[mip] + side * side * words, words, side * words, height < 32 ? -1 << height : 0], 4 * mip);
  }

  function poolIndex(level: number, x: number, y: number, z: number): number {
    const row = ((y & lastY) >> level) + Math.imul((z & lastZ) >> level, (lastY >> level) + 1);
    return ((x & lastX) >> level) + Math.imul(row, (lastX >> level) + 1);
  }

  function isFilled(level: number, index: number): boolean {
    return ((pyramid[levelStarts[level] + (index >> 5)] >> index) & 1) !== 0;
  }

  function march(rays: Float32Array, index: number, hits: Hits): void {
    const at = 8 * index;
    const dx = rays[at + 4];
    const dy = rays[at + 5];
    const dz = rays[at + 6];
    const mx = +(dx >= 0) - 1;
    const my = +(dy >= 0) - 1;
    const mz = +(dz >= 0) - 1;
    const ox = rays[at] * (mx | 1);
    const oy = rays[at + 1] * (my | 1);
    const oz = rays[at + 2] * (mz | 1);
    const paceX = dx === 0 ? 1 : Math.abs(dx);
    const paceY = dy === 0 ? 1 : Math.abs(dy);
    const paceZ = dz === 0 ? 1 : Math.abs(dz);
    const perProduct = 1 / (paceX * paceY * paceZ);
    const periodX = dx === 0 ? Infinity : paceY * paceZ;
    const periodY = dy === 0 ? Infinity : paceX * paceZ;
    const periodZ = dz === 0 ? Infinity : paceX * paceY;
    const speedX = Math.abs(dx) * perProduct;
    const speedY = Math.abs(dy) * perProduct;
    const speedZ = Math.abs(dz) * perProduct;
    const scale = Math.sqrt(dx * dx + dy * dy + dz * dz) * perProduct;
    const limit = rays[at + 3] / scale;

    let x = Math.floor(rays[at]) ^ mx;
    let y = Math.floor(rays[at + 1]) ^ my;
    let z = Math.floor(rays[at + 2]) ^ mz;
    const nearX = lowX - ((lowX + highX) & mx);
    const nearY = lowY - ((lowY + highY) & my);
    const nearZ = lowZ - ((lowZ + highZ) & mz);
    const farX = nearX + highX - lowX;
    const farY = nearY + highY - lowY;
    const farZ = nearZ + highZ - lowZ;
    let planeX = nearX;
    let planeY = nearY;
    let planeZ = nearZ;
    let time = 0;
    let axis = -1;
    if (+(x < nearX) | +(y < nearY) | +(z < nearZ)) {
      const timeX = (nearX - ox) * periodX;
      const timeY = (nearY - oy) * periodY;
      const timeZ = (nearZ - oz) * periodZ;
      if (z < nearZ) {
        time = timeZ;
        axis = 2;
      }
      if (y < nearY && timeY >= time) {
        time = timeY;
        axis = 1;
      }
      if (x < nearX && timeX >= time) {
        time = timeX;
        axis = 0;
      }
      if (time > (farX - ox) * periodX || time > (farY - oy) * periodY || time > (farZ - oz) * periodZ) return;
    }

    // -1 in a chunk that is not resident, and before the first.
    let bitmaps = -1;
    let slot = 0;
    let mip = 0;
    while (time <= limit) {
      // The nearest plane on each axis but the crossed one, and its own time, say which cell the ray is in.
      let nextX = x;
      let nextY = y;
      let nextZ = z;
      if (axis === 2) {
        const roundX = Math.floor(ox + speedX * time + 0.5);
        const roundY = Math.floor(oy + speedY * time + 0.5);
        nextX = (roundX | 0) - 1 + +((roundX - ox) * periodX < time);
        nextY = (roundY | 0) - 1 + +((roundY - oy) * periodY < time);
        nextZ = planeZ;
      } else if (axis === 1) {
        const roundX = Math.floor(ox + speedX * time + 0.5);
        const roundZ = Math.floor(oz + speedZ * time + 0.5);
        nextX = (roundX | 0) - 1 + +((roundX - ox) * periodX < time);
        nextY = planeY;
        nextZ = (roundZ | 0) - 1 + +((roundZ - oz) * periodZ <= time);
      } else if (axis === 0) {
        const roundY = Math.floor(oy + speedY * time + 0.5);
        const roundZ = Math.floor(oz + speedZ * time + 0.5);
        nextX = planeX;
        nextY = (roundY | 0) - 1 + +((roundY - oy) * periodY <= time);
        nextZ = (roundZ | 0) - 1 + +((roundZ - oz) * periodZ <= time);
      }
      if (nextX < x) nextX = x;
      if (nextY < y) nextY = y;
      if (nextZ < z) nextZ = z;
      const changedXY = (nextX ^ x) | (nextY ^ y);
      const changedZ = nextZ ^ z;
      x = nextX;
      y = nextY;
      z = nextZ;
      mip += +(mip < topMip) & +((changedXY | changedZ) >>> (mip + 1) !== 0);

      let emptyLevels = 0;
      if (bitmaps < 0 || (changedXY >>> shift) | (changedZ >>> 8)) {
        if (+(x >= farX) | +(y >= farY) | +(z >= farZ)) return;
        const chunkX = (x ^ mx) >> shift;
        const chunkY = (y ^ my) >> shift;
        const chunkZ = (z ^ mz) >> 8;
        slot = poolIndex(0, chunkX, chunkY, chunkZ);
        const isOther =
          (slotChunkIdx[4 * slot] ^ chunkX) |
          (slotChunkIdx[4 * slot + 1] ^ chunkY) |
          (slotChunkIdx[4 * slot + 2] ^ chunkZ);
        bitmaps = isOther === 0 && isFilled(0, slot) ? slot * occWordsPerSlot : -1;
        mip = topMip;
        while (bitmaps < 0 && emptyLevels < chunkOccLevels) {
          if (isFilled(emptyLevels + 1, poolIndex(emptyLevels + 1, chunkX, chunkY, chunkZ))) break;
          emptyLevels++;
        }
      }

      if (bitmaps < 0) {
        planeX = (x | ((vsid << emptyLevels) - 1)) + 1;
        planeY = (y | ((vsid << emptyLevels) - 1)) + 1;
        planeZ = (z | ((256 << emptyLevels) - 1)) + 1;
      } else {
        const localX = (x ^ mx) & mask;
        const localY = (y ^ my) & mask;
        const localZ = (z ^ mz) & 255;
        let word = 0;
        for (; mip >= 0; mip--) {
          const column = Math.imul(localX >> mip, mips[4 * mip + 1]) + Math.imul(localY >> mip, mips[4 * mip + 2]);
          word = occupancy[(bitmaps + mips[4 * mip] + column + (localZ >> (mip + 5))) | 0];
          if (((word >> (localZ >> mip)) & 1) === 0) break;
        }
        if (mip < 0) {
          hits.grid[index] = 0;
          hits.t[index] = time * scale;
          hits.cell[3 * index] = x ^ mx;
          hits.cell[3 * index + 1] = y ^ my;
          hits.cell[3 * index + 2] = z ^ mz;
          hits.normal[3 * index] = (+(axis !== 0) - 1) & (~mx | 1);
          hits.normal[3 * index + 1] = (+(axis !== 1) - 1) & (~my | 1);
          hits.normal[3 * index + 2] = (+(axis !== 2) - 1) & (~mz | 1);
          hits.color[index] = colorAt(slot, localX, localY, localZ);
          return;
        }
        const free = ~(word | mips[4 * mip + 3]);
        const above = ~((free >>> (localZ >> mip)) >>> 1);
        const rising = 31 - Math.clz32(above & (~above + 1));
        const falling = Math.clz32(~((free << ~(localZ >> mip)) << 1));
        const sizeMask = (1 << mip) - 1;
        planeX = (x | sizeMask) + 1;
        planeY = (y | sizeMask) + 1;
        planeZ = (z | sizeMask) + 1 + (((rising & ~mz) | (falling & mz)) << mip);
      }

      const timeX = (planeX - ox) * periodX;
      const timeY = (planeY - oy) * periodY;
      time = (planeZ - oz) * periodZ;
      axis = 2;
      if (timeY < time) {
        time = timeY;
        axis = 1;
      }
      if (timeX < time) {
        time = timeX;
        axis = 0;
      }
    }
  }

  return (rays, hits) => {
    const count = rays.length >> 3;
    hits.grid.fill(-1, 0, count);
    hits.t.fill(Infinity, 0, count);
    hits.cell.fill(0, 0, 3 * count);
    hits.normal.fill(0, 0, 3 * count);
    hits.color.fill(0, 0, count);
    for (let index = 0; index < count; index++) march(rays, index, hits);
  };
}

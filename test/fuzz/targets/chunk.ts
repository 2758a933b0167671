// The first byte says whether the rest is a chunk's block or the compressed body of a file. Either gets a right checksum.
import { crc32 } from 'node:zlib';
import { decodeChunk, encodeChunk, VoxelScene } from 'kinevox/voxel';
import { blocksOf, seal } from '../../voxel/saving/reference.js';
import { sampleScene } from '../../voxel/saving/sample-scene.js';
import type { FuzzTarget } from '../target.js';

const MAGIC = '\x89KVC';

function sealBody(body) {
  const file = Buffer.concat([seal(MAGIC, []), body]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(crc32(body), 12);
  return file;
}

export default {
  format: 'bytes',
  seeds: () =>
    blocksOf(sampleScene().save())
      .slice(1, 5)
      .flatMap((block) => [Uint8Array.of(0, ...block), Uint8Array.of(1, ...seal(MAGIC, [block]).subarray(16))]),
  run(input) {
    const chunk = decodeChunk(input[0] & 1 ? sealBody(input.subarray(1)) : seal(MAGIC, [input.subarray(1)]));
    const vsid = Math.sqrt(chunk.solid.length / 8);
    const grid = new VoxelScene().addGrid({ vsid, poolDims: [1, 1, 1], storage: 'sparse' });
    grid.refreshChunk([0, 0, 0], chunk);
    return encodeChunk(grid.getChunk([0, 0, 0]));
  },
} satisfies FuzzTarget;

// The saved formats, written from their description in docs/voxel-files.md with Node's own zlib.
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export function seal(magic, blocks, version = 1) {
  const packed = blocks.map((block) => [Buffer.from(block), deflateRawSync(block)]);
  const body = Buffer.concat(packed.flatMap(([block, bytes]) => [words(bytes.length, block.length), bytes]));
  return Buffer.concat([Buffer.from(magic, 'latin1'), words(version, 16 + body.length, crc32(body)), body]);
}

export function blocksOf(bytes) {
  const file = Buffer.from(bytes);
  const blocks = [];
  for (let at = 16; at < file.length; at += 8 + file.readUInt32LE(at)) {
    blocks.push(inflateRawSync(file.subarray(at + 8, at + 8 + file.readUInt32LE(at))));
  }
  return blocks;
}

function runsOf(bitmap) {
  const [counts, ends] = [[], []];
  for (let column = 0; column < bitmap.length / 8; column++) {
    const isSet = (z) => z >= 0 && z < 256 && ((bitmap[8 * column + (z >> 5)] >>> z) & 1) === 1;
    const before = ends.length;
    for (let z = 0; z < 256; z++) {
      if (isSet(z) && !isSet(z - 1)) ends.push(z);
      if (isSet(z) && !isSet(z + 1)) ends.push(z);
    }
    counts.push((ends.length - before) / 2);
  }
  return { count: ends.length / 2, bytes: Buffer.from(counts.concat(ends)) };
}

/** A chunk's block, with every colour as a run of its own. */
export function chunkBlock({ solid, textured, colors }) {
  const [a, b] = [runsOf(solid), runsOf(textured)];
  const header = words(Math.sqrt(solid.length / 8), a.count, b.count, colors.length, colors.length);
  return Buffer.concat([header, a.bytes, b.bytes, Buffer.alloc(colors.length), Buffer.from(colors.slice().buffer)]);
}

/** The part of a chunk's block that holds its bitmaps, and its colours. */
export function readChunkBlock(block) {
  const colorRuns = block.readUInt32LE(12);
  const lengthsAt = block.length - 5 * colorRuns;
  const colors = [...block.subarray(lengthsAt, lengthsAt + colorRuns)].flatMap((length, run) =>
    Array(length + 1).fill(block.readUInt32LE(lengthsAt + colorRuns + 4 * run)),
  );
  return { bitmaps: block.subarray(20, lengthsAt).toString('hex'), colors: colors.join() };
}

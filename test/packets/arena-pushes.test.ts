import { Arena, PacketReader, writeVelocityPackets } from 'kinevox/packets';
import { expect, test } from 'vitest';

const COUNT = 6000;
const ids = Int32Array.from({ length: COUNT }, (_, row) => row * 7919);
// Whole multiples of the scale survive the encoding exactly.
const xyz = Float64Array.from({ length: 3 * COUNT }, (_, at) => (1 + (Math.floor(at / 3) % 9)) * (1 - (at % 3)));

// A push of up to 8,192 bytes is copied. A longer one is read in place, after a scan of the frame that it completes.
test.each([8191, 8192, 8193, 20_001])('arena pushes of %i bytes give every row', (pushBytes) => {
  const stream = writeVelocityPackets(ids, xyz, { protocol: 775, out: new Arena(1 << 17).u8(13 * COUNT) });
  const reader = new PacketReader({ protocol: 775 });
  const rows = { ids: [], xyz: [] };
  let cutFrames = 0;
  for (let at = 0; at < stream.length; at += pushBytes) {
    const { entityId, vector, framedBytes } = reader.push(stream.subarray(at, at + pushBytes));
    rows.ids.push(...entityId);
    rows.xyz.push(...vector);
    if (framedBytes < Math.min(stream.length, at + pushBytes)) cutFrames++;
  }
  reader.end();
  expect(cutFrames).toBeGreaterThan(0);
  expect(rows).toEqual({ ids: [...ids], xyz: [...xyz] });
});

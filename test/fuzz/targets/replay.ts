import { zipSync } from 'fflate';
import { readReplay } from 'kinevox/packets';
import { noise } from '../../packets/arbitraries.js';
import { collectRows, manyVelocities, PIG, recording, spawnPacket, zipped } from '../../packets/reference.js';
import type { FuzzTarget } from '../target.js';

const PROTOCOL = 774;
const ZIP_FIRST_BYTE = 0x50;

export default {
  format: 'bytes',
  seeds() {
    const packets = [...manyVelocities(PROTOCOL, 9), spawnPacket(PROTOCOL, PIG), { bytes: [] }];
    const short = recording(packets).bytes;
    const long = recording([...packets, { bytes: [0x2c, ...noise(1200, 9, 1)] }, ...packets]).bytes;
    const files = { 'metaData.json': Buffer.from(`{"protocol":${PROTOCOL}}`), 'recording.tmcpr': short };
    return [short, long, zipped(long, { protocol: PROTOCOL }), zipSync(files, { level: 0, mtime: '2026-01-01' })];
  },
  async run(input) {
    const options = input[0] === ZIP_FIRST_BYTE ? {} : { protocol: PROTOCOL, track: true };
    return JSON.stringify(await collectRows(readReplay(input, options)));
  },
} satisfies FuzzTarget;

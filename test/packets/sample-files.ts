import { frame, manyVelocities, PIG, recording, spawnPacket, stream, zipped } from './reference.js';

export function sampleFiles() {
  const packets = [spawnPacket(774, { ...PIG, entityId: 42 }), ...manyVelocities(774, 5)];
  const { bytes } = recording(packets);
  const afterCompression = stream([{ bytes: [2] }, { bytes: [3] }, ...packets], 256).bytes;
  return {
    'match.mcpr': zipped(bytes, { protocol: 774 }),
    'recording.tmcpr': bytes,
    'capture.bin': Buffer.concat([frame([3, 0x80, 2]), afterCompression]),
  };
}

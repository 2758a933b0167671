import { event, packetsOf } from './movement.js';
import { frame, manyVelocities, PIG, recording, spawnPacket, stream, zipped } from './reference.js';

export function sampleFiles() {
  const fight = [
    event('info', {
      profiles: [
        [1, 'Alex'],
        [2, 'Steve'],
      ],
    }),
    event('spawn', { id: 77, uuid: 1 }),
    event('spawn', { id: 55, uuid: 2, position: [3.5, 64, -2.5] }),
    event('damage', { id: 55, ids: [77] }),
  ];
  const packets = [
    spawnPacket(774, { ...PIG, entityId: 42 }),
    ...manyVelocities(774, 5),
    ...fight.flatMap((e) => packetsOf(774, e)),
  ];
  const { bytes } = recording(packets);
  const afterCompression = stream([{ bytes: [2] }, { bytes: [3] }, ...packets], 256).bytes;
  return {
    'match.mcpr': zipped(bytes, { protocol: 774 }),
    'recording.tmcpr': bytes,
    'capture.bin': Buffer.concat([frame([3, 0x80, 2]), afterCompression]),
  };
}

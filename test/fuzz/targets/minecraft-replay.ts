import { openReplay } from 'kinevox/minecraft';
import { movement, TYPES } from '../../minecraft/sample-files.js';
import * as write from '../../minecraft/writer.js';
import type { FuzzTarget } from '../target.js';

const chunk = write.chunkPacket(770, { sections: [write.uniform(1)], heightmaps: [0] });

export default {
  format: 'bytes',
  seeds: () => [
    write.recordingOf([
      [0, write.registryPacket([['a:b', 0, 16]])],
      [10, write.loginPacket(770, 0, 'a:b')],
      [20, chunk],
      ...movement(30, 'info'),
      ...movement(30, 'spawn', { flags: TYPES.player }),
      ...['own', 'moveRotate', 'sync', 'teleport', 'velocity'].flatMap((name, at) => movement(100 + 50 * at, name)),
      [400, write.blockPacket(770, [1, 2, 3], 86)],
      [500, write.respawnPacket(770, 0, 'a:c')],
      [600, chunk],
    ]),
  ],
  async run(input) {
    const replay = await openReplay(input, { protocol: 770, boxes: true });
    const seen = [];
    for (const share of [1, 0.3, 0.7]) {
      await replay.seek(share * replay.durationMs);
      seen.push(replay.entities(), replay.players(), replay.trail(7, 1000), replay.camera(), replay.world.chunks());
    }
    return seen;
  },
} satisfies FuzzTarget;

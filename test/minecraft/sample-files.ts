import { event, packetsOf } from '../packets/movement.js';
import { zipped } from '../packets/reference.js';
import { BLOCKS } from './model.js';
import * as write from './writer.js';

const PROTOCOL = 770;
/** Entity types of that protocol. */
export const TYPES = { player: 148, pig: 94, arrow: 6 };

export const movement = (time, name, fields) =>
  packetsOf(PROTOCOL, event(name, fields)).map(({ bytes }) => [time, bytes]);

/** Grass up to y = 63, with a pond from x = 2 to 5. */
export function meadowChunk(x, z) {
  const top = Array.from({ length: 4096 }, (_, at) => {
    const isPond = x === 0 && z === 0 && (at & 15) >= 2 && (at & 15) < 6;
    return at < 15 * 256 ? BLOCKS.dirt : isPond ? BLOCKS.water : BLOCKS.grass;
  });
  const sections = Array.from({ length: 24 }, (_, level) =>
    level === 7 ? write.sectionOf(top) : write.uniform(level < 7 ? BLOCKS.stone : 0),
  );
  return write.chunkPacket(PROTOCOL, { x, z, sections });
}

/**
 * Ten seconds on a meadow. Alex stands at (8.5, 64, 8.5). At 2 s Alex hits the other player at (4.5, 64, 12.5), who then
 * walks 8 blocks along x until 6 s. At 7 s lava covers the middle chunk.
 */
export function matchRecording(otherName = 'Steve') {
  const chunks = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => [200, meadowChunk(x, z)]));
  const steps = Array.from({ length: 40 }, (_, step) =>
    movement(2100 + 100 * step, 'move', { id: 2, deltas: [[819, 0, 0]] }),
  );
  const lava = Array.from({ length: 256 }, (_, at) => [at & 15, 15, at >> 4, BLOCKS.lava]);
  const still = { vector: [0, 0, 0], angles: [0, 0, 0] };
  return write.recordingOf([
    [100, write.loginPacket(PROTOCOL, 0, 'minecraft:overworld', 1)],
    ...movement(100, 'own', { ...still, position: [8.5, 64, 8.5] }),
    ...chunks,
    ...movement(300, 'info', { profiles: [[2, otherName]] }),
    ...movement(300, 'spawn', { ...still, id: 2, uuid: 2, flags: TYPES.player, position: [4.5, 64, 12.5] }),
    ...movement(300, 'spawn', { ...still, id: 3, uuid: 3, flags: TYPES.pig, position: [12.5, 64, 3.5] }),
    ...movement(2000, 'damage', { id: 2, ids: [1], flags: 0, ground: 0 }),
    ...movement(2000, 'velocity', { id: 2, vector: [0.3, 0, 0] }),
    ...steps.flat(),
    [7000, write.sectionPacket(PROTOCOL, [0, 3, 0], lava)],
    ...movement(8000, 'remove', { ids: [2] }),
    ...movement(10_000, 'other'),
  ]);
}

export const matchFile = (otherName) => zipped(matchRecording(otherName), { protocol: PROTOCOL });

export const sampleFiles = () => ({ 'meadow.mcpr': matchFile() });

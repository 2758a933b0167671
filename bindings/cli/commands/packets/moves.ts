// Moves as rows of trajectories.
import { MoveCause } from '../../../packets/index.js';
import type { Batch } from './capture.js';
import type { Names } from './names.js';
import { type EntityFilter, known, knownId, type Row } from './rows.js';

const CAUSE_NAMES = Object.fromEntries(Object.entries(MoveCause).map(([name, cause]) => [cause, name]));
const STATE_FIELDS = ['x', 'y', 'z', 'velocityX', 'velocityY', 'velocityZ', 'yaw', 'pitch', 'headYaw', 'onGround'];

export function moveFields(isReplay: boolean): string[] {
  return [...(isReplay ? ['timeMs'] : []), 'entityId', 'cause', ...STATE_FIELDS, 'frameStart', 'type', 'ticks', 'name'];
}

export function* moveRows({ moves }: Batch, entities: EntityFilter, names: Names): Generator<Row> {
  if (moves === undefined) return;
  const { position, velocity, angles } = moves;
  for (let i = 0; i < moves.count; i++) {
    if (entities !== undefined && !entities.has(moves.entityId[i])) continue;
    yield {
      timeMs: moves.timeMs?.[i],
      entityId: moves.entityId[i],
      cause: CAUSE_NAMES[moves.cause[i]],
      x: known(position[3 * i]),
      y: known(position[3 * i + 1]),
      z: known(position[3 * i + 2]),
      velocityX: known(velocity[3 * i]),
      velocityY: known(velocity[3 * i + 1]),
      velocityZ: known(velocity[3 * i + 2]),
      yaw: known(angles[3 * i]),
      pitch: known(angles[3 * i + 1]),
      headYaw: known(angles[3 * i + 2]),
      onGround: moves.onGround[i],
      frameStart: moves.frameStart[i],
      type: knownId(moves.type[i]),
      ticks: moves.ticks[i] || null,
      name: names.playerAt(moves.entityId[i], moves.frameStart[i])?.name ?? null,
    };
  }
}

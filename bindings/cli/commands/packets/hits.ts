// Hits as rows.
import type { EntityHits } from '../../../packets/index.js';
import type { Batch } from './capture.js';
import type { Names } from './names.js';
import { type EntityFilter, known, knownId, type Row } from './rows.js';

const FIELDS = [
  'entityId',
  'name',
  'attackerId',
  'attackerName',
  'damageType',
  'knockbackX',
  'knockbackY',
  'knockbackZ',
];

export function hitFields(isReplay: boolean): string[] {
  return [...(isReplay ? ['timeMs'] : []), ...FIELDS, 'frameStart'];
}

/** A hit concerns both who took it and who dealt it. */
export function isChosenHit({ entityId, attackerId }: EntityHits, i: number, entities: EntityFilter): boolean {
  return entities === undefined || entities.has(entityId[i]) || (attackerId[i] !== -1 && entities.has(attackerId[i]));
}

export function* hitRows({ hits }: Batch, entities: EntityFilter, names: Names): Generator<Row> {
  if (hits === undefined) return;
  const { entityId, attackerId, knockback, frameStart } = hits;
  for (let i = 0; i < hits.count; i++) {
    if (!isChosenHit(hits, i, entities)) continue;
    yield {
      timeMs: hits.timeMs?.[i],
      entityId: entityId[i],
      name: names.playerAt(entityId[i], frameStart[i])?.name ?? null,
      attackerId: knownId(attackerId[i]),
      attackerName: attackerId[i] === -1 ? null : (names.playerAt(attackerId[i], frameStart[i])?.name ?? null),
      damageType: knownId(hits.damageType[i]),
      knockbackX: known(knockback[3 * i]),
      knockbackY: known(knockback[3 * i + 1]),
      knockbackZ: known(knockback[3 * i + 2]),
      frameStart: frameStart[i],
    };
  }
}

import { PacketKind } from '../../packets/batch.js';
import { formatCount, table } from '../io/text.js';
import type { Capture } from './capture.js';
import type { Batch, EntityFilter } from './rows.js';

/** Counting stops here, so that memory does not grow with the file. */
const MAX_ENTITIES = 1_000_000;

export interface Summary {
  input: 'replay' | 'stream';
  protocol: string;
  velocities: number;
  spawns: number;
  interactions: number;
  entities: number;
  firstTimeMs?: number;
  lastTimeMs?: number;
  fastest?: { entityId: number; blocksPerTick: number; timeMs?: number };
}

export async function summarize(
  capture: Capture,
  batches: AsyncIterable<Batch>,
  filter: EntityFilter,
): Promise<Summary> {
  const counts = [0, 0, 0];
  const entities = new Set<number>();
  const found: Pick<Summary, 'firstTimeMs' | 'lastTimeMs' | 'fastest'> = {};
  let topSquare = 0;
  for await (const { count, kind, entityId, vector, timeMs } of batches) {
    for (let i = 0; i < count; i++) {
      if (filter !== undefined && !filter.has(entityId[i])) continue;
      counts[kind[i]]++;
      if (entities.size < MAX_ENTITIES) entities.add(entityId[i]);
      found.firstTimeMs ??= timeMs?.[i];
      found.lastTimeMs = timeMs?.[i];
      const square = vector[3 * i] ** 2 + vector[3 * i + 1] ** 2 + vector[3 * i + 2] ** 2;
      if (square <= topSquare || kind[i] === PacketKind.interact) continue;
      topSquare = square;
      found.fastest = { entityId: entityId[i], blocksPerTick: Math.sqrt(square), timeMs: timeMs?.[i] };
    }
  }
  const [velocities, spawns, interactions] = counts;
  const input = capture.isReplay ? 'replay' : 'stream';
  return { input, protocol: capture.protocol, velocities, spawns, interactions, entities: entities.size, ...found };
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(2)} s`;
}

export function summaryText(summary: Summary): string {
  const { entities, firstTimeMs, lastTimeMs, fastest } = summary;
  const lines = [
    ['Input', `${summary.input}, protocol ${summary.protocol}`],
    ['Set Entity Velocity', formatCount(summary.velocities)],
    ['Spawn Entity', formatCount(summary.spawns)],
    ['Interact', formatCount(summary.interactions)],
    ['Entities', formatCount(entities) + (entities === MAX_ENTITIES ? ' or more' : '')],
  ];
  if (firstTimeMs !== undefined && lastTimeMs !== undefined) {
    lines.push(['Time', `${seconds(firstTimeMs)} to ${seconds(lastTimeMs)}`]);
  }
  if (fastest !== undefined) {
    const when = fastest.timeMs === undefined ? '' : ` at ${seconds(fastest.timeMs)}`;
    lines.push(['Fastest', `entity ${fastest.entityId}, ${fastest.blocksPerTick.toFixed(3)} blocks per tick${when}`]);
  }
  return table(lines);
}

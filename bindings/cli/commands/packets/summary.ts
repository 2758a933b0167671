import { PacketKind } from '../../../packets/index.js';
import { formatCount, table } from '../../io/text.js';
import type { Batch, Capture } from './capture.js';
import type { EntityFilter } from './rows.js';

/** Counting stops here, so that memory does not grow with the file. */
const MAX_ENTITIES = 1_000_000;

export interface Summary {
  input: 'replay' | 'stream';
  protocol: string | undefined;
  velocities: number;
  spawns: number;
  interactions: number;
  /** Only with --track. */
  moves?: number;
  entities: number;
  firstTimeMs?: number;
  lastTimeMs?: number;
  fastest?: { entityId: number; blocksPerTick: number; timeMs?: number };
}

export async function summarize(
  capture: Capture,
  batches: AsyncIterable<Batch>,
  filter: EntityFilter,
  tracks: boolean,
): Promise<Summary> {
  const counts = [0, 0, 0];
  const entities = new Set<number>();
  const found: Pick<Summary, 'firstTimeMs' | 'lastTimeMs' | 'fastest'> = {};
  let topSquare = 0;
  let moveCount = 0;

  function note(entityId: number, timeMs: number | undefined): void {
    if (entities.size < MAX_ENTITIES) entities.add(entityId);
    found.firstTimeMs ??= timeMs;
    found.lastTimeMs = timeMs;
  }

  for await (const { count, kind, entityId, vector, timeMs, moves } of batches) {
    for (let i = 0; moves !== undefined && i < moves.count; i++) {
      if (filter !== undefined && !filter.has(moves.entityId[i])) continue;
      moveCount++;
      note(moves.entityId[i], moves.timeMs?.[i]);
    }
    for (let i = 0; i < count; i++) {
      if (filter !== undefined && !filter.has(entityId[i])) continue;
      counts[kind[i]]++;
      // When tracking, the moves have counted all else.
      if (!tracks || kind[i] === PacketKind.interact) note(entityId[i], timeMs?.[i]);
      const square = vector[3 * i] ** 2 + vector[3 * i + 1] ** 2 + vector[3 * i + 2] ** 2;
      if (square <= topSquare || kind[i] === PacketKind.interact) continue;
      topSquare = square;
      found.fastest = { entityId: entityId[i], blocksPerTick: Math.sqrt(square), timeMs: timeMs?.[i] };
    }
  }
  const [velocities, spawns, interactions] = counts;
  const input = capture.isReplay ? 'replay' : 'stream';
  return {
    input,
    protocol: capture.protocol,
    velocities,
    spawns,
    interactions,
    moves: tracks ? moveCount : undefined,
    entities: entities.size,
    ...found,
  };
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(2)} s`;
}

export function summaryText(summary: Summary): string {
  const { entities, firstTimeMs, lastTimeMs, fastest } = summary;
  const lines = [
    ['Input', `${summary.input}, protocol ${summary.protocol ?? 'unknown'}`],
    ['Set Entity Velocity', formatCount(summary.velocities)],
    ['Spawn Entity', formatCount(summary.spawns)],
    ['Interact', formatCount(summary.interactions)],
    ...(summary.moves === undefined ? [] : [['Moves', formatCount(summary.moves)]]),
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

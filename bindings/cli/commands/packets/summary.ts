import { PacketKind, type Player } from '../../../packets/index.js';
import { formatCount, table } from '../../io/text.js';
import type { Batch, Capture } from './capture.js';
import { isChosenHit } from './hits.js';
import type { Names } from './names.js';
import type { EntityFilter } from './rows.js';
import { type Speed, Speeds } from './speeds.js';

/** Counting stops at these, so that memory does not grow with the file. */
const MAX_ENTITIES = 1_000_000;
const MAX_PLAYERS = 10_000;
/** The text lists this many. */
const SHOWN_PLAYERS = 50;

/** With the last entity id that it had. */
type Score = Player & { hitsDealt: number; hitsTaken: number };

export interface Summary {
  input: 'replay' | 'stream';
  protocol: string | undefined;
  velocities: number;
  spawns: number;
  interactions: number;
  /** This, `hits` and `players` only with --track. */
  moves?: number;
  hits?: number;
  entities: number;
  firstTimeMs?: number;
  lastTimeMs?: number;
  fastest?: Speed;
  players?: Score[];
}

class Tally {
  /** By `PacketKind`. */
  readonly counts = [0, 0, 0];
  moves = 0;
  hits = 0;
  readonly entities = new Set<number>();
  readonly times: Pick<Summary, 'firstTimeMs' | 'lastTimeMs'> = {};
  readonly speeds = new Speeds();
  /** By UUID. */
  readonly scores = new Map<string, Score>();

  constructor(
    readonly filter: EntityFilter,
    readonly names: Names,
  ) {}

  addRows({ count, kind, entityId, vector, frameStart, timeMs, moves }: Batch): void {
    for (let i = 0; i < count; i++) {
      if (this.filter?.has(entityId[i]) === false) continue;
      this.counts[kind[i]]++;
      // When tracking, the moves have counted all else.
      if (moves === undefined || kind[i] === PacketKind.interact) this.#note(entityId[i], timeMs?.[i]);
      const blocksPerTick = Math.sqrt(vector[3 * i] ** 2 + vector[3 * i + 1] ** 2 + vector[3 * i + 2] ** 2);
      if (kind[i] === PacketKind.interact || blocksPerTick <= (this.speeds.fastest?.blocksPerTick ?? 0)) continue;
      const name = this.names.playerAt(entityId[i], frameStart[i])?.name;
      this.speeds.offer({ entityId: entityId[i], name, blocksPerTick, timeMs: timeMs?.[i] });
    }
  }

  addMoves({ moves }: Batch): void {
    for (let i = 0; moves !== undefined && i < moves.count; i++) {
      if (this.filter?.has(moves.entityId[i]) === false) continue;
      this.moves++;
      this.#note(moves.entityId[i], moves.timeMs?.[i]);
      this.speeds.addMove(moves, i, this.names.playerAt(moves.entityId[i], moves.frameStart[i])?.name);
    }
  }

  addPlayersAndHits({ newPlayers = [], hits }: Batch): void {
    for (const { entityId, uuid, name } of newPlayers) {
      const score = this.scores.get(uuid);
      if (this.filter?.has(entityId) === false || (score === undefined && this.scores.size === MAX_PLAYERS)) continue;
      this.scores.set(uuid, {
        entityId,
        uuid,
        name,
        hitsDealt: score?.hitsDealt ?? 0,
        hitsTaken: score?.hitsTaken ?? 0,
      });
    }
    for (let i = 0; hits !== undefined && i < hits.count; i++) {
      if (!isChosenHit(hits, i, this.filter)) continue;
      this.hits++;
      const [victim, attacker] = [hits.entityId[i], hits.attackerId[i]].map((entityId) =>
        this.scores.get(this.names.playerAt(entityId, hits.frameStart[i])?.uuid ?? ''),
      );
      if (victim !== undefined) victim.hitsTaken++;
      if (attacker !== undefined) attacker.hitsDealt++;
    }
  }

  #note(entityId: number, timeMs: number | undefined): void {
    if (this.entities.size < MAX_ENTITIES) this.entities.add(entityId);
    this.times.firstTimeMs ??= timeMs;
    this.times.lastTimeMs = timeMs;
  }
}

export async function summarize(
  capture: Capture,
  batches: AsyncIterable<Batch>,
  filter: EntityFilter,
  names: Names,
  tracks: boolean,
): Promise<Summary> {
  const tally = new Tally(filter, names);
  for await (const batch of batches) {
    tally.addMoves(batch);
    tally.addRows(batch);
    tally.addPlayersAndHits(batch);
  }
  tally.speeds.finish();
  const [velocities, spawns, interactions] = tally.counts;
  return {
    input: capture.isReplay ? 'replay' : 'stream',
    protocol: capture.protocol,
    velocities,
    spawns,
    interactions,
    ...(tracks && { moves: tally.moves, hits: tally.hits }),
    entities: tally.entities.size,
    ...tally.times,
    fastest: tally.speeds.fastest,
    ...(tracks && { players: [...tally.scores.values()] }),
  };
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(2)} s`;
}

function speedText({ entityId, name, blocksPerTick, isUpperBound, timeMs }: Speed): string {
  const who = name === undefined ? `entity ${entityId}` : `${name} (entity ${entityId})`;
  const when = timeMs === undefined ? '' : ` at ${seconds(timeMs)}`;
  return `${who}, ${isUpperBound ? 'up to ' : ''}${blocksPerTick.toFixed(3)} blocks per tick${when}`;
}

function playersText(players: Score[]): string {
  const rows = players
    .slice(0, SHOWN_PLAYERS)
    .map(({ name, entityId, hitsDealt, hitsTaken }) => [
      name,
      String(entityId),
      formatCount(hitsDealt),
      formatCount(hitsTaken),
    ]);
  const rest = players.length - rows.length;
  const listing = table(
    [['Player', 'Entity', 'Hits dealt', 'Hits taken'], ...rows],
    ['left', 'right', 'right', 'right'],
  );
  return `\n${listing}${rest > 0 ? `and ${formatCount(rest)} more, which --json lists\n` : ''}`;
}

const countUpTo = (count: number, limit: number) => formatCount(count) + (count === limit ? ' or more' : '');

export function summaryText(summary: Summary): string {
  const { moves, hits, players, firstTimeMs, lastTimeMs, fastest } = summary;
  const lines = [
    ['Input', `${summary.input}, protocol ${summary.protocol ?? 'unknown'}`],
    ['Set Entity Velocity', formatCount(summary.velocities)],
    ['Spawn Entity', formatCount(summary.spawns)],
    ['Interact', formatCount(summary.interactions)],
  ];
  if (moves !== undefined && hits !== undefined) lines.push(['Moves', formatCount(moves)], ['Hits', formatCount(hits)]);
  lines.push(['Entities', countUpTo(summary.entities, MAX_ENTITIES)]);
  if (players !== undefined) lines.push(['Players', countUpTo(players.length, MAX_PLAYERS)]);
  if (firstTimeMs !== undefined && lastTimeMs !== undefined) {
    lines.push(['Time', `${seconds(firstTimeMs)} to ${seconds(lastTimeMs)}`]);
  }
  if (fastest !== undefined) lines.push(['Fastest', speedText(fastest)]);
  return table(lines) + (players?.length ? playersText(players) : '');
}

// Batches as lines of CSV or JSON.
import { PacketKind } from '../../../packets/index.js';
import { csvLine, jsonText } from '../../io/text.js';
import type { Batch } from './capture.js';

export type EntityFilter = ReadonlySet<number> | undefined;
export type Row = Record<string, string | number | null | undefined>;

const KIND_NAMES = ['velocity', 'spawn', 'interact'];
const COMMON_FIELDS = ['kind', 'entityId', 'x', 'y', 'z', 'frameStart', 'frameEnd'];
const SPAWN_FIELDS = ['uuid', 'type', 'positionX', 'positionY', 'positionZ', 'pitch', 'yaw', 'headYaw', 'data'];
const INTERACT_FIELDS = ['action', 'hand', 'sneaking'];
/** A batch can have more rows than are worth holding as text. */
const PIECE_LENGTH = 65536;

/** What is not known is an empty cell in CSV, and null in JSON. */
export const known = (value: number) => (Number.isNaN(value) ? null : value);
export const knownId = (id: number) => (id === -1 ? null : id);

export function packetFields(isReplay: boolean, isServerbound: boolean): string[] {
  return [...(isReplay ? ['timeMs'] : []), ...COMMON_FIELDS, ...(isServerbound ? INTERACT_FIELDS : SPAWN_FIELDS)];
}

function spawnFields({ spawns }: Batch, i: number): Row {
  const hex = Buffer.from(spawns.uuid.subarray(16 * i, 16 * i + 16)).toString('hex');
  return {
    uuid: hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    type: spawns.type[i],
    positionX: spawns.position[3 * i],
    positionY: spawns.position[3 * i + 1],
    positionZ: spawns.position[3 * i + 2],
    pitch: spawns.pitch[i],
    yaw: spawns.yaw[i],
    headYaw: spawns.headYaw[i],
    data: spawns.data[i],
  };
}

function interactFields({ interactions }: Batch, i: number): Row {
  return { action: interactions.action[i], hand: interactions.hand[i], sneaking: interactions.sneaking[i] };
}

export function* packetRows(batch: Batch, entities: EntityFilter): Generator<Row> {
  let detail = -1;
  for (let i = 0; i < batch.count; i++) {
    const kind = batch.kind[i];
    if (kind !== PacketKind.velocity) detail++;
    if (entities !== undefined && !entities.has(batch.entityId[i])) continue;
    const row = {
      timeMs: batch.timeMs?.[i],
      kind: KIND_NAMES[kind],
      entityId: batch.entityId[i],
      x: batch.vector[3 * i],
      y: batch.vector[3 * i + 1],
      z: batch.vector[3 * i + 2],
      frameStart: batch.frameStart[i],
      frameEnd: batch.frameEnd[i],
    };
    if (kind === PacketKind.velocity) yield row;
    else yield Object.assign(row, (kind === PacketKind.spawn ? spawnFields : interactFields)(batch, detail));
  }
}

/** CSV if there are `csvFields`, else JSON Lines. */
export async function* rowLines(
  batches: AsyncIterable<Batch>,
  rowsOf: (batch: Batch) => Iterable<Row>,
  csvFields: string[] | undefined,
): AsyncGenerator<string> {
  if (csvFields !== undefined) yield csvLine(csvFields);
  for await (const batch of batches) {
    let text = '';
    for (const row of rowsOf(batch)) {
      text += csvFields === undefined ? jsonText(row) : csvLine(csvFields.map((name) => row[name] ?? undefined));
      if (text.length < PIECE_LENGTH) continue;
      yield text;
      text = '';
    }
    if (text !== '') yield text;
  }
}

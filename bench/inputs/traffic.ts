// Play traffic of protocol 770 with the mix of a real recording, or without the corpus, of a generated one like it.
import { unzipSync, zlibSync } from 'fflate/browser';
import type { Environment } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { varInt } from './minecraft.js';

export const TRAFFIC_RELEASE = '1.21.5';
export const THRESHOLD = 256;
export const IDS = {
  spawn: 0x01,
  sync: 0x1f,
  move: 0x2e,
  moveAndRotate: 0x2f,
  rotate: 0x31,
  head: 0x4c,
  velocity: 0x5e,
  remove: 0x46,
};
const LOGIN_ID = 0x2b;
const OWN_POSITION_ID = 0x41;
const CHUNK_ID = 0x27;
const ABOUT_AN_ENTITY = [IDS.spawn, IDS.sync, IDS.move, IDS.moveAndRotate, IDS.rotate, IDS.head, IDS.velocity];
const ENTITIES = 200;

/** A frame as it is, or what comes before and after an entity id that is chosen later. */
type Template = { frame: Uint8Array } | { head: number[]; tail: Uint8Array };

export interface Traffic {
  isReal: boolean;
  /** Packets in the order of the recording. */
  packets: Uint8Array[];
}

function playPackets(zip: Uint8Array): Uint8Array[] {
  const records = unzipSync(zip)['recording.tmcpr'];
  const view = new DataView(records.buffer, records.byteOffset);
  const packets: Uint8Array[] = [];
  for (let at = 0; at < records.length; at += 8 + view.getInt32(at + 4)) {
    packets.push(records.subarray(at + 8, at + 8 + view.getInt32(at + 4)));
  }
  return packets.slice(packets.findIndex(([id]) => id === LOGIN_ID) + 1).filter(([id]) => id !== OWN_POSITION_ID);
}

function generatedPackets(): Uint8Array[] {
  const random = seededRandom(4);
  const noise = (length: number, power = 1) => Array.from({ length }, () => Math.floor(256 * random() ** power));
  const shorts = () => [0, 0, 0].flatMap(() => [random() < 0.5 ? 0 : 255, ...noise(1)]);
  const place = () => [0, 0, 0].flatMap(() => [0x40, 0x50, ...noise(6)]);
  const packets: number[][] = [[IDS.remove, 1, 1]];
  for (let i = 0; i < 7; i++)
    packets.push([0], [IDS.spawn, 1, ...noise(16), 9, ...place(), ...noise(3), 0, ...shorts()], [0]);
  for (let i = 0; i < 9; i++) packets.push([CHUNK_ID, ...noise(40_000, 40)]);
  for (let i = 0; i < 125; i++) packets.push([0x5c, ...noise(4 + (i % 25))]);
  for (let i = 0; i < 576; i++) {
    const [entity, pick] = [1 + (i % 2), random()];
    if (random() < 0.24) packets.push([IDS.velocity, entity, ...shorts()]);
    if (pick < 0.72) packets.push([IDS.moveAndRotate, entity, ...shorts(), ...noise(2), 1]);
    else if (pick < 0.89) packets.push([IDS.move, entity, ...shorts(), 1]);
    else packets.push([IDS.sync, entity, ...place(), ...place(), 0x42, ...noise(3), 0, 0, 0, 0, 1]);
    if (random() < 0.78) packets.push([IDS.head, entity, ...noise(1)]);
  }
  return packets.map((packet) => Uint8Array.from(packet));
}

export async function loadTraffic(environment: Environment): Promise<Traffic> {
  const zip = (await environment.corpus('replays')).get('proxy.mcpr');
  return { isReal: zip !== undefined, packets: zip === undefined ? generatedPackets() : playPackets(zip) };
}

function afterVarInt(packet: Uint8Array, start: number): number {
  return packet.findIndex((byte, at) => at >= start && byte < 0x80) + 1;
}

function wholeFrame(packet: Uint8Array): Template {
  const content = packet.length < THRESHOLD ? [0, ...packet] : [...varInt(packet.length), ...zlibSync(packet)];
  return { frame: Uint8Array.from([...varInt(content.length), ...content]) };
}

/** Groups the packets that follow each other for one entity, as a move and its head turn do. */
function runsOf(packets: Uint8Array[]): { runs: Template[][]; spawn: Template } {
  const templateOf = (packet: Uint8Array) => ({ head: [packet[0]], tail: packet.subarray(afterVarInt(packet, 1)) });
  const spawn = templateOf(packets.filter(([id]) => id === IDS.spawn)[0]);
  const runs: Template[][] = [];
  let lastEntity = '';
  for (const packet of packets) {
    const entity = ABOUT_AN_ENTITY.includes(packet[0]) ? packet.subarray(1, afterVarInt(packet, 1)).join() : '';
    // An entity that goes comes back, so that their number stays.
    if (packet[0] === IDS.remove) runs.push([{ head: [IDS.remove, 1], tail: new Uint8Array(0) }, spawn]);
    else if (entity === '') runs.push([wholeFrame(packet)]);
    else if (entity === lastEntity && runs[runs.length - 1].length < 3) runs[runs.length - 1].push(templateOf(packet));
    else runs.push([templateOf(packet)]);
    lastEntity = entity;
  }
  return { runs, spawn };
}

/** Streams of `count` packets: 200 spawns, then runs drawn at random and given to those entities at random. */
export function trafficStreams({ packets }: Traffic, count: number, streams: number): Uint8Array[] {
  const { runs, spawn } = runsOf(packets);
  const random = seededRandom(5);
  const ids = Array.from({ length: ENTITIES }, (_, i) => varInt(12_000 + 41 * i + Math.floor(41 * random())));
  return Array.from({ length: streams }, () => {
    let bytes = new Uint8Array(2 ** 16);
    let length = 0;
    const put = (part: ArrayLike<number>) => {
      if (length + part.length > bytes.length) {
        const larger = new Uint8Array(2 * (length + part.length));
        larger.set(bytes);
        bytes = larger;
      }
      bytes.set(part, length);
      length += part.length;
    };
    for (let made = 0; made < count; ) {
      const id = ids[made < ENTITIES ? made : Math.floor(random() * ENTITIES)];
      for (const template of made < ENTITIES ? [spawn] : runs[Math.floor(random() * runs.length)]) {
        if (made++ >= count) break;
        if ('frame' in template) put(template.frame);
        else {
          put([1 + template.head.length + id.length + template.tail.length, 0, ...template.head, ...id]);
          put(template.tail);
        }
      }
    }
    return bytes.slice(0, length);
  });
}

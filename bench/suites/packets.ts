import { zlibSync } from 'fflate/browser';
import { Arena, type EntityBatch, PacketReader, writeVelocityPackets } from 'kinevox/packets';
import { asBuffer, type Packet, PEER_NAME, peerReader, peerWriter, vectorAt } from '../baselines/minecraft-protocol.js';
import { BaselineReader, writeVelocities } from '../baselines/packets.js';
import { batchesFor, type Case, type Contender, type Environment, type Role, type Workload } from '../harness/case.js';
import { reading } from '../harness/reading.js';
import { writing } from '../harness/writing.js';
import { cut, entityIds, mixedStream, RELEASE, SPAWN_ID, VELOCITY_ID, velocities } from '../inputs/minecraft.js';
import { copyInto, split } from '../inputs/slices.js';
import { REUSE_NAME, trafficCases } from './traffic.js';

const SIZE = 65536;
/** The longest frame of these inputs, which also leaves room for the baseline's whole words. */
const MAX_FRAME_BYTES = 13;
/** The reader copies pushes up to this size, from an arena too. */
const COPIED_PUSH_BYTES = 8192;

function pureStreams(size: number): Uint8Array[] {
  const batches = batchesFor(size);
  const vectors = split(velocities(size * batches), batches);
  return split(entityIds(size * batches), batches).map((ids, i) =>
    writeVelocityPackets(ids, vectors[i], { protocol: RELEASE }),
  );
}

function mixedStreams(size: number, deflate?: typeof zlibSync): Uint8Array[] {
  return Array.from({ length: batchesFor(size) }, (_, seed) => mixedStream(size, seed, deflate));
}

interface Reader {
  push(bytes: Uint8Array): Pick<EntityBatch, 'count' | 'kind' | 'entityId' | 'vector'>;
}

function pushing(role: Role, reader: Reader, streams: Uint8Array[][]): Contender {
  return reading(role, (batch, rows) => {
    for (const piece of streams[batch]) {
      const { count, kind, entityId, vector } = reader.push(piece);
      for (let i = 0; rows !== undefined && i < count; i++)
        rows.push(kind[i], entityId[i], ...vector.subarray(3 * i, 3 * i + 3));
    }
  });
}

async function peerReading(environment: Environment, threshold: number, streams: Uint8Array[][]): Promise<Contender[]> {
  let target: number[] | undefined;
  const emit = ({ name, params: { entityId, velocity } }: Packet) =>
    target?.push(Number(name === 'spawn_entity'), entityId, velocity.x, velocity.y, velocity.z);
  const push = await peerReader(environment, threshold, [VELOCITY_ID, SPAWN_ID], emit);
  if (push === undefined) return [];
  const buffers = streams.map((pieces) => pieces.map(asBuffer));
  const read = (batch: number, rows?: number[]) => {
    target = rows;
    for (const piece of buffers[batch]) push(piece);
  };
  return [{ ...reading('peer', read), name: PEER_NAME }];
}

function readCase(
  name: string,
  what: string,
  makeStreams: (size: number) => Uint8Array[],
  pushBytes: number,
  threshold = -1,
): Case {
  return {
    name: `packets/${name}`,
    description: `Reads ${what}, in pushes of ${pushBytes.toLocaleString('en-US')} bytes. The packets are those of ${RELEASE}. Each of kinevox's batches is the caller's to keep, while the tuned JS reuses one.`,
    unit: 'packet',
    size: SIZE,
    async prepare(size, environment) {
      const streams = makeStreams(size);
      const arena = new Arena(streams.reduce((sum, stream) => sum + stream.length + 16, 0));
      const inArena = streams.map((stream) => cut(copyInto(arena.u8(stream.length), stream), pushBytes));
      const pieces = streams.map((stream) => cut(stream, pushBytes));
      const options = { protocol: RELEASE, compressionThreshold: threshold };
      const reusing = new PacketReader({ ...options, reuse: true });
      const copy = new Uint8Array(pushBytes);
      const contenders: Contender[] = [
        pushing('kinevox', new PacketReader(options), pieces),
        pushBytes > COPIED_PUSH_BYTES
          ? { ...pushing('optIn', reusing, inArena), name: `${REUSE_NAME}, in an arena` }
          : { ...pushing('optIn', reusing, pieces), name: REUSE_NAME },
        pushing('js', new BaselineReader(threshold >= 0), pieces),
        ...(await peerReading(environment, threshold, pieces)),
        {
          role: 'copy',
          run(batch) {
            for (const piece of pieces[batch]) copy.set(piece);
          },
        },
      ];
      return { items: size, batches: streams.length, contenders };
    },
  };
}

async function prepareWrite(size: number, environment: Environment): Promise<Workload> {
  const batches = batchesFor(size);
  const ids = split(entityIds(size * batches), batches);
  const vectors = split(velocities(size * batches), batches);
  const out = new Uint8Array(MAX_FRAME_BYTES * size);
  const view = new DataView(out.buffer);
  const arena = new Arena((28 * size + 32) * batches + out.length + 16);
  const arenaIds = ids.map((part) => copyInto(arena.i32(size), part));
  const arenaVectors = vectors.map((part) => copyInto(arena.f64(3 * size), part));
  const arenaOptions = { protocol: RELEASE, out: arena.u8(out.length) };
  const options = { protocol: RELEASE, out };
  const copy = new Float64Array(3 * size);
  const contenders: Contender[] = [
    writing('kinevox', out, (i) => writeVelocityPackets(ids[i], vectors[i], options).length),
    writing('optIn', arenaOptions.out, (i) => writeVelocityPackets(arenaIds[i], arenaVectors[i], arenaOptions).length),
    writing('js', out, (i) => writeVelocities(ids[i], vectors[i], view)),
    { role: 'copy', run: (i) => copy.set(vectors[i]) },
  ];
  let length = 0;
  const write = await peerWriter(environment, (frame) => {
    out.set(frame, length);
    length += frame.length;
  });
  if (write !== undefined) {
    const run = (i: number) => {
      length = 0;
      for (let row = 0; row < size; row++) {
        write({ name: 'entity_velocity', params: { entityId: ids[i][row], velocity: vectorAt(vectors[i], 3 * row) } });
      }
      return length;
    };
    contenders.push({ ...writing('peer', out, run), name: PEER_NAME });
  }
  return { items: size, batches, contenders };
}

const PURE = 'a stream of Set Entity Velocity packets';
const MIXED = 'a stream of 30% velocities among movement, bundled spawns and chunk data';

export const cases: Case[] = [
  { ...readCase('read-velocities-64k', PURE, pureStreams, 65536), targets: { js: 1.7, peer: 40 } },
  readCase('read-velocities-1400', PURE, pureStreams, 1400),
  readCase('read-mixed-64k', MIXED, mixedStreams, 65536),
  { ...readCase('read-mixed-1400', MIXED, mixedStreams, 1400), targets: { js: 1.7 } },
  readCase(
    'read-compressed-64k',
    'the mixed stream with its chunks deflated (the peer inflates them; kinevox and the tuned JS decode only their ids)',
    (size) => mixedStreams(size, zlibSync),
    65536,
    256,
  ),
  {
    name: 'packets/write-velocities',
    description: `Writes framed Set Entity Velocity packets of ${RELEASE}, with entity ids of one to four bytes.`,
    unit: 'packet',
    size: SIZE,
    sweep: true,
    targets: { js: 2.5, peer: 100 },
    prepare: prepareWrite,
  },
  {
    name: 'packets/write-one',
    description: 'Writes one such packet a call.',
    unit: 'packet',
    size: 1,
    prepare: prepareWrite,
  },
  ...trafficCases,
];

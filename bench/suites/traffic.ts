import { type Edits, type Moves, PacketReader, PacketRewriter } from 'kinevox/packets';
import { asBuffer, PEER_NAME, peerReader, peerRewriter } from '../baselines/minecraft-protocol.js';
import { type MovePacket, peerTracker } from '../baselines/peer-tracker.js';
import { BaselineRewriter, BaselineTracker, SCALE, scaled } from '../baselines/traffic.js';
import { batchesFor, type Case, type Contender, type Environment, type Role, type Workload } from '../harness/case.js';
import { reading } from '../harness/reading.js';
import { cut } from '../inputs/minecraft.js';
import { IDS, loadTraffic, THRESHOLD, TRAFFIC_RELEASE, trafficStreams } from '../inputs/traffic.js';

const PUSH_BYTES = 1400;
const OPTIONS = { protocol: TRAFFIC_RELEASE, compressionThreshold: THRESHOLD };

export const REUSE_NAME = 'kinevox with reuse';

type Contenders = (streams: Uint8Array[][], environment: Environment) => Promise<Contender[]>;

function tracking(role: Role, push: (piece: Uint8Array) => Moves, streams: Uint8Array[][]): Contender {
  return reading(role, (batch, rows) => {
    for (const piece of streams[batch]) {
      const moves = push(piece);
      for (let i = 0; rows !== undefined && i < moves.count; i++) {
        rows.push(moves.entityId[i], moves.cause[i], moves.onGround[i]);
        for (const column of [moves.position, moves.velocity, moves.angles])
          rows.push(column[3 * i], column[3 * i + 1], column[3 * i + 2]);
      }
    }
  });
}

/** minecraft-protocol hands its results to a callback, which `aim` points at the rows to fill. */
function peering(
  streams: Uint8Array[][],
  push: ((piece: Buffer) => void) | undefined,
  aim: (rows?: number[]) => void,
): Contender[] {
  if (push === undefined) return [];
  const buffers = streams.map((pieces) => pieces.map(asBuffer));
  const read = (batch: number, rows?: number[]) => {
    aim(rows);
    for (const piece of buffers[batch]) push(piece);
  };
  return [{ ...reading('peer', read), name: PEER_NAME }];
}

/** What it costs that results are the caller's to keep: a new buffer, as large as kinevox's, for each push with a move. */
function newBuffers(streams: Uint8Array[][]): Contender {
  const reader = new PacketReader({ ...OPTIONS, track: true });
  const sizes = streams.map((pieces) =>
    pieces.map((piece) => reader.push(piece).moves.position.buffer.byteLength).filter((size) => size > 0),
  );
  const source = new Uint8Array(sizes.flat().reduce((most, size) => Math.max(most, size), 0));
  const results = sizes.map((ofStream) => ofStream.map((size) => source.subarray(0, size)));
  let kept: Uint8Array | undefined;
  function run(batch: number) {
    for (const result of results[batch]) kept = new Uint8Array(result);
    return kept;
  }
  return { role: 'copy', name: 'plain copy to a new buffer for each push', run };
}

const trackers: Contenders = async (streams, environment) => {
  const reader = new PacketReader({ ...OPTIONS, track: true });
  const reusing = new PacketReader({ ...OPTIONS, track: true, reuse: true });
  const baseline = new BaselineTracker();
  let target: number[] | undefined;
  const track = peerTracker((id, cause, e) =>
    target?.push(id, cause, Number(e.onGround), e.x, e.y, e.z, e.vx, e.vy, e.vz, e.yaw, e.pitch, e.headYaw),
  );
  const peer = await peerReader<MovePacket>(environment, THRESHOLD, Object.values(IDS), track, TRAFFIC_RELEASE);
  return [
    tracking('kinevox', (piece) => reader.push(piece).moves, streams),
    { ...tracking('optIn', (piece) => reusing.push(piece).moves, streams), name: REUSE_NAME },
    tracking('js', (piece) => baseline.push(piece), streams),
    ...peering(streams, peer, (rows) => {
      target = rows;
    }),
    newBuffers(streams),
  ];
};

function append(rows: number[] | undefined, bytes: Uint8Array): void {
  for (let i = 0; rows !== undefined && i < bytes.length; i++) rows.push(bytes[i]);
}

function rewriting(role: Role, rewriter: { push(piece: Uint8Array): Uint8Array }, streams: Uint8Array[][]): Contender {
  return reading(role, (batch, rows) => {
    for (const piece of streams[batch]) append(rows, rewriter.push(piece));
  });
}

function scale({ vector }: Edits): void {
  for (let i = 0; i < vector.length; i++) vector[i] *= SCALE;
}

const rewriters: Contenders = async (streams, environment) => {
  let target: number[] | undefined;
  const peer = await peerRewriter(environment, TRAFFIC_RELEASE, [IDS.spawn, IDS.velocity], scaled, (frame) =>
    append(target, frame),
  );
  return [
    rewriting('kinevox', new PacketRewriter(OPTIONS, scale), streams),
    { ...rewriting('optIn', new PacketRewriter({ ...OPTIONS, reuse: true }, scale), streams), name: REUSE_NAME },
    rewriting('js', new BaselineRewriter(), streams),
    ...peering(streams, peer, (rows) => {
      target = rows;
    }),
  ];
};

function trafficCase(
  name: string,
  work: string,
  peerNote: string,
  contendersOf: Contenders,
  targets: Case['targets'],
): Case {
  return {
    name: `packets/${name}`,
    description: `${work} in a real recording's mix of packets of ${TRAFFIC_RELEASE}, spread over 200 entities, compressed from 256 bytes on, in pushes of 1,400 bytes. ${peerNote}`,
    unit: 'packet',
    size: 16384,
    targets,
    async prepare(size, environment): Promise<Workload> {
      const traffic = await loadTraffic(environment);
      const streams = trafficStreams(traffic, size, batchesFor(size)).map((stream) => cut(stream, PUSH_BYTES));
      const note = traffic.isReal
        ? 'The packets are those of the recording.'
        : 'Without the corpus, the packets are generated in a like mix.';
      return { items: size, batches: streams.length, contenders: await contendersOf(streams, environment), note };
    },
  };
}

const INFLATES = 'and inflates the chunks of which kinevox and the tuned JS decode only the id.';

export const trafficCases: Case[] = [
  trafficCase(
    'track',
    'Follows every entity',
    `Each of kinevox's batches is the caller's to keep, while the tuned JS reuses one. The peer parses only movement packets, ${INFLATES}`,
    trackers,
    { js: 2, peer: 20 },
  ),
  trafficCase(
    'rewrite',
    'Scales every velocity',
    `The tuned JS has the scaling built in, and makes a new buffer for each output, as kinevox does without \`reuse\`. The peer parses and serialises only the packets that change, ${INFLATES}`,
    rewriters,
    { js: 1.5, peer: 50 },
  ),
];

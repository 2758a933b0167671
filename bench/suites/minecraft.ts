import { MinecraftWorld, readBlocks } from 'kinevox/minecraft';
import { PacketReader } from 'kinevox/packets';
import { type Grid, packChunk, VoxelScene } from 'kinevox/voxel';
import { looksOf } from '../../bindings/minecraft/tables/looks.js';
import { baselineBlocks, CHUNK_PEERS, type PeerBlocks, peerBlocks } from '../baselines/chunks.js';
import { asBuffer } from '../baselines/minecraft-protocol.js';
import type { Case, Contender, Role } from '../harness/case.js';
import { CHUNK_PROTOCOL, HEIGHT, loadChunks, MIN_Y, movedChunk, unloadPacket } from '../inputs/chunks.js';

const CELLS = 256 * HEIGHT;
const PEER_CAVEAT = `Protocol ${CHUNK_PROTOCOL}, already inflated. The peer also parses the light and the biomes, which it cannot leave out.`;

const blocksCase: Case = {
  name: 'minecraft/read-blocks',
  description: "Turns a real recording's chunk packets into 98,304 block states each, in a reused array.",
  unit: 'chunk',
  size: 1,
  targets: { js: 3, peer: 50 },
  caveat: PEER_CAVEAT,
  async prepare(_, environment) {
    const { packets, note } = await loadChunks(environment);
    const peer = await peerBlocks(environment);
    const buffers = peer ? packets.map(asBuffer) : [];
    function contender(role: Role, read: (batch: number, out: Uint16Array, words: Int32Array) => unknown): Contender {
      const out = new Uint16Array(CELLS);
      const words = new Int32Array(out.buffer);
      return { role, run: (batch) => read(batch, out, words), output: () => out };
    }
    const { states } = readBlocks(packets[0], { protocol: CHUNK_PROTOCOL });
    const contenders = [
      contender('kinevox', (batch, out) => readBlocks(packets[batch], { protocol: CHUNK_PROTOCOL, out })),
      contender('js', (batch, out, words) => baselineBlocks(packets[batch], out, words)),
      ...(peer ? [{ ...contender('peer', (batch, out) => peer(buffers[batch], out)), name: CHUNK_PEERS }] : []),
      contender('copy', (_, out) => out.set(states)),
      // Most sections hold one state and are filled, which reads nothing. So a copy alone would overstate the limit.
      { ...contender('copy', (_, out) => out.fill(0)), name: 'plain fill' },
    ];
    return { items: 1, batches: packets.length, contenders, note };
  },
};

/** A client at a view distance of 10 holds 21 x 21 chunks. Here they are those of a ring of twice that length. */
const [ACROSS, ALONG] = [21, 42];
const PLACES = ACROSS * ALONG;
const placeOf = (step: number) => [Math.floor((step % PLACES) / ACROSS), step % ACROSS] as const;
/** Every so many blocks of a chunk are compared. */
const SAMPLE_STEP = 997;

/** `colorsOf` reads x, y and z in the game's order. */
function sampled(step: number, colorsOf: (layer: number, xyz: number[][]) => Int32Array): number[] {
  const [x, z] = placeOf(step);
  const blocks = Array.from({ length: CELLS / SAMPLE_STEP }, (_, at) => {
    const cell = at * SAMPLE_STEP + (step % SAMPLE_STEP);
    return [16 * x + (cell & 15), MIN_Y + (cell >> 8), 16 * z + ((cell >> 4) & 15)];
  });
  return [0, 1].flatMap((layer) => [...colorsOf(layer, blocks)]);
}

function worldContender(packets: Uint8Array[]): Contender {
  const world = new MinecraftWorld({ protocol: CHUNK_PROTOCOL });
  const reader = new PacketReader({ protocol: CHUNK_PROTOCOL, select: world.select });
  const { scene } = world;
  const unloads = packets.map((_, step) => reader.pushPacket(unloadPacket(...placeOf(step + PLACES / 2))));
  const loads = packets.map((packet) => reader.pushPacket(packet));
  let last = 0;
  return {
    role: 'kinevox',
    run(step) {
      last = step;
      world.apply(unloads[step]);
      world.apply(loads[step]);
    },
    output: () => sampled(last, (layer, xyz) => scene.grids[layer].getVoxels(Int32Array.from(xyz.flat()))),
  };
}

/** A grid's columns run along z, so the game's y goes there, and a chunk of the game is two of a grid. */
function gluedContender(packets: Uint8Array[], peer: PeerBlocks): Contender {
  const scene = new VoxelScene();
  const looks = looksOf(CHUNK_PROTOCOL, new Map());
  const grids: Grid[] = looks.map(() => scene.addGrid({ vsid: 16, poolDims: [64, 32, 2], storage: 'sparse' }));
  const words = looks.map(({ colors }) =>
    Uint32Array.from(colors, (color) => (color < 0 ? 0 : 0x80000000 + (color & 0xffffff))),
  );
  const [states, dense] = [new Uint16Array(CELLS), new Uint32Array(16 * 16 * 256)];
  const buffers = packets.map(asBuffer);
  function fill(colors: Uint32Array, first: number): boolean {
    let any = 0;
    for (let cell = first, end = Math.min(first + dense.length, CELLS); cell < end; cell++) {
      const color = colors[states[cell]];
      if (color !== 0) dense[((cell & 255) << 8) | ((cell >> 8) & 255)] = color;
      any |= color;
    }
    return any !== 0;
  }
  let last = 0;
  return {
    role: 'peer',
    name: `${CHUNK_PEERS} and packChunk`,
    run(step) {
      last = step;
      const { x, z } = peer(buffers[step], states);
      for (const [layer, grid] of grids.entries()) {
        for (const half of [0, 1]) {
          grid.evictChunk([...placeOf(step + PLACES / 2), half]);
          if (!fill(words[layer], half * dense.length)) continue;
          grid.refreshChunk([x, z, half], packChunk(dense, 16));
          dense.fill(0);
        }
      }
    },
    output: () =>
      sampled(last, (layer, xyz) =>
        grids[layer].getVoxels(Int32Array.from(xyz.flatMap(([x, y, z]) => [x, z, y - MIN_Y]))),
      ),
  };
}

const worldCase: Case = {
  name: 'minecraft/world',
  description:
    "Takes a real recording's chunk packet into both layers of a scene of 441 chunks, and unloads another, as for a player who travels.",
  unit: 'chunk',
  size: 1,
  targets: { peer: 8 },
  caveat: PEER_CAVEAT,
  async prepare(_, environment) {
    const { packets, note } = await loadChunks(environment);
    const placed = Array.from({ length: PLACES }, (_, step) =>
      movedChunk(packets[step % packets.length], ...placeOf(step)),
    );
    const peer = await peerBlocks(environment);
    const contenders = [worldContender(placed), ...(peer ? [gluedContender(placed, peer)] : [])];
    return { items: 1, batches: PLACES, contenders, note };
  },
};

export const cases: Case[] = [blocksCase, worldCase];

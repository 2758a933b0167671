// Prints the memory table of docs/minecraft.md. Real chunks need KINEVOX_CORPUS.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { table } from '../bindings/cli/io/text.js';
import { gpuSceneSize } from '../bindings/gpu/index.js';
import { MinecraftWorld } from '../bindings/minecraft/index.js';
import { PacketReader } from '../bindings/packets/index.js';
import { nodeEnvironment } from './hosts/node-environment.js';
import { CHUNK_PROTOCOL, loadChunks, movedChunk } from './inputs/chunks.js';

const COUNTS = [441, 4410];

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

/** What is alive on the JavaScript heap and in its buffers. WASM memories are not among those. */
async function liveBytes(): Promise<number> {
  for (let round = 0; round < 3; round++) await new Promise((resolve) => setTimeout(resolve, 20)).then(collect);
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const { packets, note } = await loadChunks(nodeEnvironment);

async function rowFor(count: number): Promise<string[]> {
  const before = await liveBytes();
  const world = new MinecraftWorld({ protocol: CHUNK_PROTOCOL });
  const reader = new PacketReader({ protocol: CHUNK_PROTOCOL, select: world.select });
  const { scene } = world;
  const side = Math.ceil(Math.sqrt(count));
  for (let at = 0; at < count; at++) {
    world.apply(
      reader.pushPacket(movedChunk(packets[at % packets.length], (at % side) - 10, Math.floor(at / side) - 10)),
    );
  }
  const sizes = [(await liveBytes()) - before, gpuSceneSize(scene).bytes];
  const perChunk = (bytes: number) => `${(bytes / world.chunks().length / 1000).toFixed(1)} kB`;
  return [String(count), ...[...sizes, sizes[0] + sizes[1]].map(perChunk)];
}

// The first world also pays for the tables and the compiled code.
await rowFor(9);
const rows = [['Chunks', 'Blocks', 'Scene', 'Both']];
for (const count of COUNTS) rows.push(await rowFor(count));
console.log(`${table(rows, ['right', 'right', 'right', 'right'])}\nFor each chunk. ${note}`);

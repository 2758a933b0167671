// The main job of every entry point that needs no GPU, in batches large enough to reach the kernels.
import { Arena } from 'kinevox';
import { compileTracks, Rig } from 'kinevox/animation';
import { loadBeatmap } from 'kinevox/beatmap';
import { decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import { PacketReader, PacketRewriter, readReplay, writeVelocityPackets } from 'kinevox/packets';
import { compileCurves } from 'kinevox/points';
import { VoxelScene } from 'kinevox/voxel';

const COUNT = 101;

function expectSame(what, actual, expected) {
  if (String(actual) !== String(expected)) throw new Error(`${what}: got ${actual}, expected ${expected}`);
}

export async function smoke() {
  const arena = new Arena(1 << 20);
  const xyz = arena.f64(3 * COUNT);
  for (let i = 0; i < COUNT; i++) xyz.set([i ** 5, 0, -(i ** 5)], 3 * i);
  expectSame('vectors', decodeLpVec3s(encodeLpVec3s(xyz)).values, xyz);

  const ids = Int32Array.from({ length: COUNT }, (_, i) => (i - 50) * 40_000_001);
  const options = { protocol: 775, compressionThreshold: 0 };
  const batch = new PacketReader(options).push(writeVelocityPackets(ids, xyz, options));
  expectSame('packets', [batch.entityId.subarray(0, COUNT), batch.vector.subarray(0, 3 * COUNT)], [ids, xyz]);
  const tracker = new PacketReader({ protocol: 775, track: true });
  // A sync to (2, 0, 0), then a move by (1, 0, -0.5).
  tracker.pushPacket(Uint8Array.of(0x23, 7, 0x40, ...new Uint8Array(56)));
  expectSame(
    'moves',
    tracker.pushPacket(Uint8Array.of(0x35, 7, 0x10, 0, 0, 0, 0xf8, 0, 1)).moves.position,
    [3, 0, -0.5],
  );
  const rewriter = new PacketRewriter(options, ({ vector }) => vector.set(vector.map((value) => -value)));
  const reversed = writeVelocityPackets(
    ids,
    xyz.map((value) => -value),
    options,
  );
  expectSame('rewritten', rewriter.push(writeVelocityPackets(ids, xyz, options)), reversed);
  expectSame('replay', await replayedIds(), [7]);

  const points = [
    [0, 0, 0, 0],
    [8, 16, -8, 1, 'easeInQuad'],
  ];
  const times = Float32Array.from({ length: COUNT }, (_, i) => i / 128);
  const samples = compileCurves([{ kind: 'vec3', points }], { arena }).sample(new Uint32Array(COUNT), times);
  expectSame('samples', samples.subarray(4 * 64, 4 * 65), [2, 4, -2, 0]);

  const slide = { times: Float32Array.of(0, 1), values: Float32Array.of(0, 0, 0, 8, 16, -8) };
  expectSame('track', compileTracks([{ kind: 'vec3', ...slide }]).sampleAll(0.25), [2, 4, -2, 0]);
  const rig = new Rig({
    parents: Int32Array.of(-1),
    translations: new Float32Array(3),
    rotations: Float32Array.of(0, 0, 0, 1),
    scales: Float32Array.of(1, 1, 1),
    clips: [{ channels: [{ node: 0, path: 'translation', ...slide }] }],
  });
  const matrices = rig.pose({ clips: new Uint32Array(COUNT), times });
  expectSame('pose', matrices.subarray(16 * 64 + 12, 16 * 65), [4, 8, -4, 1]);

  const colorNotes = [1, 100].map((b) => ({ b, x: 1, y: 0, c: 0, d: 1, a: 0 }));
  const map = loadBeatmap(JSON.stringify({ version: '3.3.0', colorNotes }), { bpm: 120, njs: 16, offset: 0 });
  expectSame('frame', map.frame(100).objects, [1]);

  const scene = new VoxelScene();
  scene.addGrid({ vsid: 8, poolDims: [2, 2, 1] }).setVoxels(Int32Array.of(-3, 2, 40), Uint32Array.of(0xff8000));
  const hits = scene.raycast(Float64Array.of(-2.5, 2.5, 0, Infinity, 0, 0, 1, 0));
  expectSame('ray', [hits.t, hits.cell, hits.color], [40, [-3, 2, 40], 0xff8000]);
  return 'all parts work';
}

/** A zipped replay, which loads the zip library: login ends, configuration ends, entity 7 stands still. */
async function replayedIds() {
  const { zipSync, strToU8 } = await import('fflate');
  const records = [[0x02], [0x03], [0x65, 7, 0]].flatMap((packet) => [0, 0, 0, 0, 0, 0, 0, packet.length, ...packet]);
  const zip = zipSync({ 'recording.tmcpr': Uint8Array.from(records), 'metaData.json': strToU8('{"protocol":775}') });
  const ids = [];
  for await (const batch of readReplay(zip)) ids.push(...batch.entityId.subarray(0, batch.count));
  return ids;
}

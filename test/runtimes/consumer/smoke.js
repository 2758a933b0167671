// The main job of every entry point that needs no GPU, in batches large enough to reach the kernels.
import { Arena } from 'kinevox';
import { compileTracks, Rig } from 'kinevox/animation';
import { loadBeatmap, openMapZip, optimizeBeatmap } from 'kinevox/beatmap';
import { decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import { readBlocks } from 'kinevox/minecraft';
import { PacketReader, PacketRewriter, readReplay, writeVelocityPackets } from 'kinevox/packets';
import { compileCurves } from 'kinevox/points';
import { frameBox, readVox, readVxl, VoxelScene, writeVox } from 'kinevox/voxel';

const COUNT = 101;

function expectSame(what, actual, expected) {
  if (String(actual) !== String(expected)) throw new Error(`${what}: got ${actual}, expected ${expected}`);
}

export async function smoke() {
  const arena = new Arena(1 << 20);
  await checkPackets(arena);
  checkChunks();
  checkCurves(arena);
  await checkBeatmaps();
  checkVoxels();
  checkVoxelFiles();
  return 'all parts work';
}

async function checkPackets(arena) {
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
}

function checkChunks() {
  // One section of 4 bits a block, with the palette [0, 9], in which the second block of every pair is grass.
  const section = [8, 0, 4, 2, 0, 9, ...new Uint8Array(2048).fill(0x10), 0, 0];
  const length = [(section.length & 0x7f) | 0x80, section.length >> 7];
  const packet = Uint8Array.of(0x27, 0, 0, 0, 3, 0, 0, 0, 4, 0, ...length, ...section, ...new Uint8Array(7));
  const { x, z, states } = readBlocks(packet, { protocol: 770, height: 16 });
  expectSame('blocks', [x, z, states.subarray(4092)], [3, 4, [0, 9, 0, 9]]);
}

function checkCurves(arena) {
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
}

async function checkBeatmaps() {
  const colorNotes = [1, 100].map((b) => ({ b, x: 1, y: 0, c: 0, d: 1, a: 0 }));
  const text = JSON.stringify({ version: '3.3.0', colorNotes });
  const map = loadBeatmap(text, { bpm: 120, njs: 16, offset: 0 });
  expectSame('frame', map.frame(100).objects, [1]);

  const _difficultyBeatmaps = [{ _difficulty: 'Hard', _beatmapFilename: 'Hard.dat', _noteJumpMovementSpeed: 16 }];
  const _difficultyBeatmapSets = [{ _beatmapCharacteristicName: 'Standard', _difficultyBeatmaps }];
  const info = JSON.stringify({ _version: '2.1.0', _beatsPerMinute: 120, _difficultyBeatmapSets });
  // The comment calls for the lenient parser, which is loaded on first use.
  const zip = await zipOf({ 'Info.dat': info, 'Hard.dat': `/* a comment */${text}` });
  const [difficulty] = (await openMapZip(zip)).difficulties;
  const placed = loadBeatmap(await difficulty.read(), { ...difficulty, placement: 'game' });
  expectSame('zipped map', placed.frame(100).objects, [1]);

  const dissolve = [0, 0.5, 1].map((time) => [time, time]);
  const animated = { version: '3.3.0', colorNotes: [{ ...colorNotes[0], customData: { animation: { dissolve } } }] };
  expectSame('optimized keys', optimizeBeatmap(JSON.stringify(animated)).keysAfter, 2);
}

function checkVoxels() {
  for (const storage of ['dense', 'sparse']) {
    const built = new VoxelScene();
    const grid = built.addGrid({ vsid: 8, poolDims: [2, 2, 1], storage });
    grid.setVoxels(Int32Array.of(-3, 2, 40), Uint32Array.of(0xff8000));
    grid.setMaterial(0xff8000, { emission: 1 });
    built.addInstance(grid, { position: [10, 0, 0] });
    const scene = VoxelScene.load(built.save());

    const hits = scene.raycast(Float64Array.of(-2.5, 2.5, 0, Infinity, 0, 0, 1, 0));
    expectSame(`${storage} ray`, [hits.t, hits.cell, hits.color], [40, [-3, 2, 40], 0xff8000]);
    expectSame(`${storage} sweep`, scene.sweepBoxes(Float64Array.of(7, 2, 0, 8, 3, 1, 0, 0, 64)).t, [39]);
    const { pixels } = scene.render({ camera: frameBox({ min: [-3, 2, 40], max: [-2, 3, 41] }), width: 9, height: 9 });
    const [red, , blue] = pixels.subarray(4 * 40);
    expectSame(`${storage} picture`, [red > 200, blue < 50], [true, true]);
  }
}

function checkVoxelFiles() {
  const grid = new VoxelScene().addGrid({ vsid: 32, poolDims: [1, 1, 1] });
  // More colours than a palette holds.
  for (let i = 0; i < 300; i++) grid.fillBox([i % 20, i >> 4, 0], [i % 20, i >> 4, 0], i * 55_001);
  expectSame('.vox', readVox(writeVox(grid, { onWarning() {} })).voxelCount, 300);
  const header = [0, 0x20, 7, 9, 1, 0, 0, 0, 1, ...new Uint8Array(99)];
  expectSame('.vxl', readVxl(Uint8Array.of(...header, 0, 250, 250, 0, 1, 2, 3, 0)).voxelCount, 6);
}

async function zipOf(files) {
  const { zipSync, strToU8 } = await import('fflate');
  const bytesOf = (content) => (typeof content === 'string' ? strToU8(content) : content);
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytesOf(content)])));
}

/** A zipped replay, which loads the zip library: login ends, configuration ends, entity 7 stands still. */
async function replayedIds() {
  const records = [[0x02], [0x03], [0x65, 7, 0]].flatMap((packet) => [0, 0, 0, 0, 0, 0, 0, packet.length, ...packet]);
  const zip = await zipOf({ 'recording.tmcpr': Uint8Array.from(records), 'metaData.json': '{"protocol":775}' });
  const ids = [];
  for await (const batch of readReplay(zip)) ids.push(...batch.entityId.subarray(0, batch.count));
  return ids;
}

import { ChunkStreamer, packChunk, VoxelScene } from 'kinevox/voxel';

const ground = packChunk(
  Uint32Array.from({ length: 4 * 4 * 256 }, (_, at) => (at % 256 >= 250 ? 0x80000000 + (at >> 8) : 0)),
  4,
  { surfaceOnly: true, outside: 'solid' },
);

export const streamerFor = (grid, source = () => ground) =>
  new ChunkStreamer(grid, { source, bounds: { min: [-Infinity, 0, 0], max: [Infinity, 0, 0] }, radius: 0 });

/** A grid with unsaved edits of every kind. test/fixtures/scene-v2.kvs is this scene in version 2 of the format. */
export function streamedScene() {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: 4, poolDims: [2, 1, 1], storage: 'sparse' });
  grid.fillBox([20, 0, 249], [21, 1, 250], 0x111111);
  const streamer = streamerFor(grid, ([x]) => (x === 5 ? new Promise(() => {}) : ground));
  for (const x of [0, 16]) {
    streamer.update([x, 0, 0]);
    grid.clearBox([x, 1, 250], [x + 1, 2, 251]);
  }
  grid.fillSphere([2, 2, 245], 1.5, 0x222222);
  grid.fillBox([7, 0, 240], [8, 0, 250], 0x333333);
  grid.clearSphere([8, 0, 250], 2);
  grid.clearBox([12, 3, 0], [12, 3, 255]);
  grid.setVoxels(Int32Array.of(13, 0, 0, 21, 0, 1), Uint32Array.of(0x444444, 0));
  grid.clearVoxels(Int32Array.of(20, 0, 249, 20, 3, 250));
  return { scene, streamer };
}

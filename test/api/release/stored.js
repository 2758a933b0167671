// What a user of release 0.1.0 could store. stored.json.gz holds `storedBy(kinevox)` as that release computed it.

const BEATMAP = {
  version: '3.3.0',
  colorNotes: [
    { b: 4, x: 0, y: 1, c: 0, d: 5, customData: { color: [0.1, 0.2, 0.3, 0.4], animation: { dissolve: [0.5] } } },
    { b: 4.5, x: 3, y: 2, c: 1, d: 8, customData: { uninteractable: true, animation: { dissolveArrow: [0.25] } } },
  ],
  bombNotes: [{ b: 5, x: 1, y: 0 }],
  obstacles: [{ b: 3, d: 2, x: 2, y: 0, w: 2, h: 5 }],
};

const listed = (arrays) => Object.fromEntries(Object.entries(arrays).map(([name, array]) => [name, [...array]]));

export function voxelsOf(grid) {
  const voxels = [];
  grid.forEachVoxel((...voxel) => voxels.push(voxel));
  return voxels.map(String).sort();
}

export function storedBy({ VoxelScene, loadBeatmap, packChunk }) {
  const ground = Uint32Array.from({ length: 8 * 8 * 256 }, (_, at) =>
    at % 256 > 246 - ((at >> 8) % 5) ? 0x60000000 + at * 0x8d05 : 0,
  );
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: 8, poolDims: [2, 2, 1] });
  grid.refreshChunk([-1, 0, 0], packChunk(ground, 8, { surfaceOnly: true }));
  grid.fillSphere([0, 3, 240], 2.5, 0x000000);
  grid.clearBox([-5, 2, 240], [-4, 3, 250]);
  const chunks = grid.chunkIndices().map((index) => ({ index, ...listed(grid.getChunk(index)) }));

  const refreshed = new VoxelScene();
  restore(refreshed, chunks);
  const { instances } = loadBeatmap(BEATMAP, { bpm: 120, njs: 12, placement: 'straight' }).frame(4);
  return { chunks, voxels: voxelsOf(grid), buffers: listed(refreshed.buffers), instances: [...instances] };
}

export function restore(scene, chunks, storage) {
  const grid = scene.addGrid({ vsid: 8, poolDims: [2, 2, 1], storage });
  for (const { index, solid, textured, colors } of chunks) {
    const [a, b, c] = [solid, textured, colors].map((words) => Uint32Array.from(words));
    grid.refreshChunk(index, { solid: a, textured: b, colors: c });
  }
  return grid;
}

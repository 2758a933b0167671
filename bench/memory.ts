// Prints the memory table of docs/voxels.md. The rows of real models need KINEVOX_CORPUS.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../bindings/cli/io/text.js';
import { gpuSceneSize } from '../bindings/gpu/index.js';
import { poolSize, readVoxelModel, type Storage, type VoxelModel, VoxelScene } from '../bindings/voxel/index.js';
import { stateOf } from '../bindings/voxel/storage/scene-state.js';
import type { BufferName } from '../bindings/voxel/types.js';
import { seededRandom } from './harness/random.js';
import { hillChunk } from './inputs/voxel-chunks.js';

const VSID = 128;
const TERRAIN_CHUNKS = 32;
const KNIGHTS = 10_000;
const EDITS = 1000;
const STORAGES: Storage[] = ['dense', 'sparse'];

const size = (bytes: number) =>
  bytes < 1e6 ? `${+(bytes / 1e3).toPrecision(3)} kB` : `${+(bytes / 1e6).toPrecision(3)} MB`;

function sizeOf(fill: (scene: VoxelScene) => void): string {
  const scene = new VoxelScene();
  fill(scene);
  const { bytes, refusal } = gpuSceneSize(scene);
  return refusal === undefined ? size(bytes) : `${size(bytes)}, refused`;
}

function modelNamed(name: string): VoxelModel | undefined {
  const path = join(process.env.KINEVOX_CORPUS ?? '', 'models', name);
  return existsSync(path) ? readVoxelModel(readFileSync(path)) : undefined;
}

/** The dense pool is only worked out, since no device with default limits takes it. */
function terrainRow(): string[] {
  const pool = { vsid: VSID, poolDims: [TERRAIN_CHUNKS, TERRAIN_CHUNKS, 1] } as const;
  let colors = 0;
  const sparse = sizeOf((scene) => {
    const grid = scene.addGrid({ ...pool, storage: 'sparse' });
    for (let at = 0; at < TERRAIN_CHUNKS ** 2; at++) {
      const [x, y] = [at % TERRAIN_CHUNKS, Math.floor(at / TERRAIN_CHUNKS)];
      const chunk = hillChunk(VSID, x, y);
      grid.refreshChunk([x, y, 0], chunk);
      colors += chunk.colors.length;
    }
  });
  const peak = size(1024 * process.resourceUsage().maxRSS);
  const dense = `over ${size(poolSize(pool).bytes + 4 * colors)}`;
  return [`4096 x 4096 terrain, ${colors} random colours (process: ${peak})`, dense, sparse];
}

/** The median bytes that change when a voxel is put on, or taken from, the top of a random column. */
function medianUpload(map: VoxelModel, storage: Storage, isAdding: boolean): string {
  const scene = new VoxelScene();
  const grid = scene.addModel(map, { vsid: VSID, storage });
  const watcher = stateOf(scene).watch();
  const sync = () => {
    let bytes = 0;
    for (const name of Object.keys(scene.buffers))
      watcher.drain(name as BufferName, (start, end) => (bytes += 4 * (end - start)));
    return bytes;
  };
  sync();
  const random = seededRandom(1);
  const uploads = Array.from({ length: EDITS }, () => {
    const [x, y] = [Math.floor(512 * random()), Math.floor(512 * random())];
    let z = 1;
    while (z < 63 && grid.getVoxel(x, y, z) === undefined) z++;
    if (isAdding) grid.setVoxels(Int32Array.of(x, y, z - 1), Uint32Array.of(0xff8000));
    else grid.clearVoxels(Int32Array.of(x, y, z));
    return sync();
  });
  return size(uploads.sort((a, b) => a - b)[EDITS / 2]);
}

function addKnights(scene: VoxelScene, knight: VoxelModel, storage: Storage): void {
  const grid = scene.addModel(knight, { storage });
  for (let at = 0; at < KNIGHTS; at++)
    scene.addInstance(grid, { position: [32 * (at % 100), 32 * Math.floor(at / 100), 0] });
}

// The terrain comes first, so that the peak of the process is its own.
const rows = [['Scene', 'Dense', 'Sparse'], terrainRow()];
const addRow = (name: string, measure: (storage: Storage) => string) => rows.push([name, ...STORAGES.map(measure)]);
addRow('fillBox of 512 x 512 x 128', (storage) =>
  sizeOf((scene) => scene.addGrid({ poolDims: [4, 4, 1], storage }).fillBox([0, 0, 128], [511, 511, 255], 0x40a040)),
);
const [map, monument, knight] = ['aceofspades.vxl', 'monu10.vox', 'chr_knight.vox'].map(modelNamed);
if (monument) addRow('monu10.vox', (storage) => sizeOf((scene) => scene.addModel(monument, { storage })));
if (knight)
  addRow(`${KNIGHTS} instances of chr_knight.vox`, (storage) => sizeOf((scene) => addKnights(scene, knight, storage)));
if (map) {
  addRow('aceofspades.vxl', (storage) => sizeOf((scene) => scene.addModel(map, { storage })));
  addRow('Upload after adding a voxel to it', (storage) => medianUpload(map, storage, true));
  addRow('Upload after removing one', (storage) => medianUpload(map, storage, false));
}
console.log(table(rows, ['left', 'right', 'right']));

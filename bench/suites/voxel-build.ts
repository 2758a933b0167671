import { type OwnedChunk, packChunk, readGridStaticMeta, readVoxelModel, VoxelScene } from 'kinevox/voxel';
import type { DenseStore } from '../../bindings/voxel/storage/dense/dense-store.js';
import { SceneStore } from '../../bindings/voxel/storage/scene-store.js';
import { buildOccupancyMips, buildPyramid, packVoxels } from '../baselines/voxel-bitmaps.js';
import { buildChunk } from '../baselines/voxel-chunk.js';
import { signed } from '../baselines/voxel-colors.js';
import { buildSparseChunk } from '../baselines/voxel-sparse.js';
import type { Case, Contender, Workload } from '../harness/case.js';
import { denseVoxels, slotBits } from '../inputs/voxel-chunks.js';
import { CHUNKS, join, onlySlot, PYRAMID_POOL, terrain, VSID } from './voxel-pools.js';

const PYRAMIDS = 64;
const BUILD_TARGETS = { js: 3.5 };

const signedChunk = ({ solid, textured, colors }: OwnedChunk) => ({
  solid: signed(solid),
  textured: signed(textured),
  colors: signed(colors),
});

/** A contender whose output depends on the batch that it ran last. */
function contender(
  role: Contender['role'],
  run: (batch: number) => unknown,
  output: (batch: number) => ArrayLike<number>,
): Contender {
  let last = 0;
  return {
    role,
    run(batch) {
      last = batch;
      return run(batch);
    },
    output: () => output(last),
  };
}

function occupancyMips(): Workload {
  const chunks = terrain();
  const pool = new SceneStore().addPool({ vsid: VSID, poolDims: [CHUNKS, 1, 1] });
  const { heap, kernels } = pool.memory;
  const dense = pool.chunks as DenseStore;
  const slots = chunks.map(({ textured, solid }, slot) => {
    heap.i32.set(join(textured, solid), dense.occupancyAt(slot));
    return heap.i32.subarray(dense.occupancyAt(slot), dense.occupancyAt(slot + 1));
  });
  const copies = slots.map((slot) => slot.slice());
  const bitmaps = chunks.map(({ textured, solid }) => join(textured, solid));
  const target = bitmaps[0].slice();
  return {
    items: 1,
    batches: CHUNKS,
    contenders: [
      contender(
        'kinevox',
        (batch) => {
          for (const isSolid of [false, true]) kernels.buildBitmapMips(slots[batch].byteOffset, VSID, isSolid);
        },
        (batch) => slots[batch],
      ),
      contender(
        'js',
        (batch) => buildOccupancyMips(copies[batch], pool.meta),
        (batch) => copies[batch],
      ),
      { role: 'copy', run: (batch) => target.set(bitmaps[batch]) },
    ],
  };
}

function chunkBuild(chunks: OwnedChunk[]): Workload {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: VSID, poolDims: [1, 1, 1] });
  const meta = readGridStaticMeta(scene.buffers.staticMeta);
  const mostColors = Math.max(...chunks.map(({ colors }) => colors.length));
  const slot = {
    occupancy: new Int32Array(meta.occWordsPerSlot),
    offsets: new Int32Array(meta.offsetsWordsPerSlot),
    colors: new Int32Array(meta.mipCount * mostColors + 1),
  };
  const inputs = chunks.map(signedChunk);
  const target = new Int32Array(meta.occWordsPerSlot + mostColors);
  const slotWords = () => join(slot.occupancy, slot.offsets, slot.colors.subarray(0, slot.offsets.at(-1)));
  const copy = (batch: number) => {
    const { textured, solid, colors } = inputs[batch];
    target.set(textured);
    target.set(solid, textured.length);
    target.set(colors, 2 * textured.length);
  };
  return {
    items: 1,
    batches: chunks.length,
    note: `up to ${mostColors} colours a chunk`,
    contenders: [
      {
        role: 'kinevox',
        run: (batch) => grid.refreshChunk([batch, 0, 0], chunks[batch]),
        output: () => onlySlot(scene),
      },
      { role: 'js', run: (batch) => buildChunk(inputs[batch], slot, meta), output: slotWords },
      { role: 'copy', run: copy },
    ],
  };
}

/** The scene's only tree starts at word 0, so the two outputs are the same to the last pointer. */
function sparseBuild(chunks: OwnedChunk[]): Workload {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: VSID, poolDims: [1, 1, 1], storage: 'sparse' });
  const mostColors = Math.max(...chunks.map(({ colors }) => colors.length));
  const inputs = chunks.map(signedChunk);
  let tree: Int32Array;
  return {
    items: 1,
    batches: chunks.length,
    note: `up to ${mostColors} colours a chunk`,
    contenders: [
      {
        role: 'kinevox',
        run: (batch) => grid.refreshChunk([batch, 0, 0], chunks[batch]),
        output: () => signed(scene.buffers.occupancy),
      },
      {
        role: 'js',
        run: (batch) => (tree = buildSparseChunk(inputs[batch])),
        output: () => tree,
      },
    ],
  };
}

/** Prepares a workload on the chunks of a file of the corpus. */
const onModel =
  (name: string, workload: (chunks: OwnedChunk[]) => Workload): Case['prepare'] =>
  async (_, environment) => {
    const bytes = (await environment.corpus('models')).get(name);
    return bytes && workload(modelChunks(bytes));
  };

function modelChunks(bytes: Uint8Array): OwnedChunk[] {
  const grid = new VoxelScene().addModel(readVoxelModel(bytes), { vsid: VSID });
  return grid.chunkIndices().flatMap((index) => grid.getChunk(index) ?? []);
}

function pyramid(): Workload {
  const store = new SceneStore();
  const { memory, meta } = store.addPool({ vsid: 4, poolDims: PYRAMID_POOL });
  const { chunkOccupancy, staticMeta } = store.buffers;
  const { kernels } = memory;
  // The pool's occupancy is unused here, so it lends its room to the bitmaps of the batches.
  const room = signed(store.buffers.occupancy);
  const pyramids = Array.from({ length: PYRAMIDS }, (_, batch) => {
    const words = room.subarray(batch * chunkOccupancy.length, (batch + 1) * chunkOccupancy.length);
    words.set(slotBits(meta.totalSlots, batch));
    return words;
  });
  const addresses = pyramids.map(({ byteOffset }) => byteOffset);
  const metaAddress = staticMeta.byteOffset;
  const copies = pyramids.map((words) => words.slice());
  return {
    items: 1,
    batches: PYRAMIDS,
    contenders: [
      contender(
        'kinevox',
        (batch) => kernels.buildPyramid(addresses[batch], metaAddress),
        (batch) => pyramids[batch],
      ),
      contender(
        'js',
        (batch) => buildPyramid(copies[batch], meta.chunkOccMipOff),
        (batch) => copies[batch],
      ),
    ],
  };
}

function pack(): Workload {
  const inputs = terrain(2).map(denseVoxels);
  const solid = new Int32Array(inputs[0].length / 32);
  const colors = new Int32Array(inputs[0].length);
  let packed: OwnedChunk;
  let plain: OwnedChunk;
  const packPlain = (batch: number) => {
    const count = packVoxels(signed(inputs[batch]), solid, colors);
    const bitmap = new Uint32Array(solid.slice().buffer);
    return { solid: bitmap, textured: bitmap.slice(), colors: new Uint32Array(colors.slice(0, count).buffer) };
  };
  return {
    items: 1,
    batches: inputs.length,
    contenders: [
      {
        role: 'kinevox',
        run: (batch) => (packed = packChunk(inputs[batch], VSID)),
        output: () => join(packed.solid, packed.colors),
      },
      { role: 'js', run: (batch) => (plain = packPlain(batch)), output: () => join(plain.solid, plain.colors) },
    ],
  };
}

export const cases: Case[] = [
  {
    name: 'voxel/occupancy-mips',
    description:
      'All five coarser mips of both bitmaps of a 128 x 128 x 256 terrain chunk, by the kernel alone. Users reach it through refreshChunk.',
    unit: 'chunk',
    size: 1,
    targets: { js: 6, copy: 1 / 1.5 },
    prepare: occupancyMips,
  },
  {
    name: 'voxel/chunk-build',
    description: 'refreshChunk of a 128 x 128 x 256 terrain chunk: checks, copy, and all mips with their colours.',
    unit: 'chunk',
    size: 1,
    targets: BUILD_TARGETS,
    prepare: () => chunkBuild(terrain()),
  },
  {
    name: 'voxel/chunk-build-corpus',
    description: 'refreshChunk of the sixteen 128 x 128 x 256 chunks of an Ace of Spades map.',
    unit: 'chunk',
    size: 1,
    prepare: onModel('aceofspades.vxl', chunkBuild),
  },
  {
    name: 'voxel/sparse-build',
    description:
      'refreshChunk of a 128 x 128 x 256 terrain chunk of random colours into a sparse grid: checks, tree and palettes.',
    unit: 'chunk',
    size: 1,
    targets: BUILD_TARGETS,
    prepare: () => sparseBuild(terrain()),
  },
  {
    name: 'voxel/sparse-build-map',
    description: 'The same for the sixteen chunks of an Ace of Spades map.',
    unit: 'chunk',
    size: 1,
    targets: BUILD_TARGETS,
    prepare: onModel('aceofspades.vxl', sparseBuild),
  },
  {
    name: 'voxel/sparse-build-model',
    description: 'The same for the chunks of monu10.vox, a solid model of few colours.',
    unit: 'chunk',
    size: 1,
    targets: BUILD_TARGETS,
    prepare: onModel('monu10.vox', sparseBuild),
  },
  {
    name: 'voxel/pyramid',
    description:
      'All four pyramid levels of a 64 x 64 x 16 pool at vsid 4, with one slot in sixteen filled, by the kernel alone.',
    unit: 'pyramid',
    size: 1,
    targets: { js: 3 },
    prepare: pyramid,
  },
  {
    name: 'voxel/pack-chunk',
    description: 'packChunk of 128 x 128 x 256 dense terrain voxels in an ordinary array.',
    unit: 'chunk',
    size: 1,
    prepare: pack,
  },
];

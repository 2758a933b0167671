// Where the time of a case goes, by its name. Shares are of `perf` samples on Node 20.
export type Reasons = [name: RegExp, reason: string][];

const WRITE_CALL =
  'A call checks its arrays for overlap (a quarter of one packet), copies them and returns a view (an eighth). The JS checks nothing and returns a length.';

/** For a batch that must be larger than the target before it is ahead of tuned JS. */
export const SMALL_BATCH_REASONS: Reasons = [
  [
    /^lpvec3\/encode-f64$/,
    "In a call of 16 vectors the kernel is a fifth of the time. The rest is argument checks and the engine's copies and views.",
  ],
  [/^lpvec3\/decode-f64$/, 'In a call of 16 vectors, checks and copies are two thirds of the time.'],
  [/^packets\/write-velocities$/, WRITE_CALL],
];

/** For the case at its own size. */
export const REASONS: Reasons = [
  [
    /^lpvec3\/decode-(f64|real)$/,
    'An exact f64 takes five vector operations for two components, where f32 is done in fewer for three. WASM cannot write to an ordinary array, and that copy is 23% of the time.',
  ],
  [
    /^packets\/read-/,
    'Each frame waits for the length of the one before, so the kernel gains little over JS. It is 40% of the time. The rest is copies in and out, and a new batch for each push, where the JS returns itself.',
  ],
  [/^packets\/write-one$/, WRITE_CALL],
  [
    /^packets\/track$/,
    'The walk is a third of the time and nearly twice as fast as the JS. Both sides spend a sixth or more on the Huffman headers of chunks. Copies and bindings are the rest; the JS fills fixed columns in place.',
  ],
  [
    /^packets\/rewrite$/,
    'Finding and patching rows is a sixth of the time. The rest is copying and allocating the output, the Huffman headers of chunks and the bindings. The JS has its scaling built in, and patches in place.',
  ],
  [/^animation\/crowd-wgsl$/, 'SwiftShader runs the shader on the processor.'],
  [
    /^animation\/crowd(-blend)?$/,
    "Two thirds of the time is the hierarchy's multiplications, which WASM cannot fuse with its additions.",
  ],
  [
    /^animation\/crowd-large$/,
    'The 122 MB of matrices do not fit in cache. The same kernel meets the target for 1,000 characters.',
  ],
  [/^beatmap\/game-corpus$/, 'Frames of a few hundred objects spend 30% on sampling and 14% on finding the live ones.'],
  [
    /^voxel\/chunk-build/,
    'Copies are 26% of the time, since a chunk is staged and checked before its slot changes. Colour mips are 40%.',
  ],
  [
    /^voxel\/sparse-build/,
    'Copying the bitmaps in is a fifth to a third of the time. Gathering colours and hashing palettes, about half, are scalar in both.',
  ],
  [/^voxel\/refresh-evict$/, 'Both pools take the same steps, but the large one does not fit in cache.'],
  [
    /^voxel\/sparse-rays-wgsl/,
    'A sparse ray takes a third or a quarter of the steps, but each costs more on SwiftShader. No GPU has been measured.',
  ],
  [
    /^voxel\/sweeps-crowded$/,
    'With no waiting for memory, checks, staging and the records that serve any number of posed grids take 40% of the time. The JS needs none.',
  ],
  [
    /^voxel\/sweeps(-sparse)?$/,
    "On the dense map, over half of the time is waiting for memory, and the JS overlaps its cache misses as the kernel does. The JS handles only short moves in one dense grid without a pose. The peer's bitmap is half the size, and it reads no colour.",
  ],
];

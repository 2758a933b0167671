/** x, y, z. */
export type Triple = [number, number, number];

/**
 * Mip 0 of a chunk of vsid x vsid x 256 voxels, in buffer order. Voxel (x, y, z) is bit `z & 31` of word
 * `(x + y * vsid) * 8 + (z >> 5)` in both bitmaps.
 */
export interface Chunk {
  /** The voxels that rays hit. */
  solid: Uint32Array;
  /** The solid voxels that have a colour; the others borrow the nearest at a smaller z. Default: `solid`. */
  textured?: Uint32Array;
  /** One word per textured voxel, in the order of the bits: `brightness << 24 | 0xRRGGBB`, where 0x80 is neutral. */
  colors: Uint32Array;
}

/** A chunk that kinevox made. Its arrays belong to the caller. */
export interface OwnedChunk extends Chunk {
  solid: Uint32Array<ArrayBuffer>;
  textured: Uint32Array<ArrayBuffer>;
  colors: Uint32Array<ArrayBuffer>;
}

/** The storage buffers of a scene, as views of WASM memory that `queue.writeBuffer` takes. Do not write to them. */
export interface SceneBuffers {
  /** For each slot and mip, the textured bitmap and then the solid one. */
  readonly occupancy: Uint32Array<ArrayBuffer>;
  /** For each slot and mip, where the colours of each column start in the slot's block. */
  readonly colorOffsets: Uint32Array<ArrayBuffer>;
  /** A block of colour words for each resident chunk, with unused words between the blocks. */
  readonly colors: Uint32Array<ArrayBuffer>;
  /** For each slot, where its block starts in `colors`. */
  readonly chunkColorsBase: Uint32Array<ArrayBuffer>;
  /** For each grid, a bit per slot and the pyramid above those bits. */
  readonly chunkOccupancy: Uint32Array<ArrayBuffer>;
  /** For each slot, the x, y and z of its chunk, and a 0. */
  readonly slotChunkIdx: Int32Array<ArrayBuffer>;
  /** 44 words of `GridStaticMeta` for each grid, in the order of `scene.grids`. */
  readonly staticMeta: Uint32Array<ArrayBuffer>;
}

export type BufferName = keyof SceneBuffers;

/** Where a grid's data lies in the buffers. Offsets and strides count 32-bit words. */
export interface GridStaticMeta {
  occupancyOffset: number;
  colorOffsetsOffset: number;
  colorsOffset: number;
  chunkColorsBaseOffset: number;
  chunkOccupancyOffset: number;
  slotChunkIdxOffset: number;
  /** A chunk's side in x and y. */
  vsid: number;
  totalSlots: number;
  poolDims: Triple;
  occWordsPerSlot: number;
  offsetsWordsPerSlot: number;
  mipCount: number;
  /** Six entries: where each mip starts in a slot's occupancy. */
  mipOccRel: number[];
  /** Six entries: where each mip starts in a slot's colour offsets. */
  mipCoffRel: number[];
  /** The inclusive box of resident chunks, in chunk indices. With none, min is 2^31 - 1 and max is -2^31. */
  aabbMin: Triple;
  aabbMax: Triple;
  /** Four entries: where pyramid levels 1 to 4 start in `chunkOccupancy`. */
  chunkOccMipOff: number[];
  chunkOccLevels: number;
}

/** Places a grid in the world: world point = position + rotation * (voxelSize * grid point). */
export interface GridPose {
  position: Triple;
  /** A quaternion x, y, z, w. */
  rotation: [number, number, number, number];
  voxelSize: number;
}

/**
 * How a grid keeps its chunks. 'dense' gives every slot the documented buffers. 'sparse' keeps only what is there, in a
 * private layout. Voxels, colours and ray hits are the same in both.
 */
export type Storage = 'dense' | 'sparse';

/** The shape of a grid's pool of chunk slots. */
export interface PoolOptions {
  /** A chunk's side in x and y: a power of two up to 1024. Its height is always 256. Default: 128. */
  vsid?: number;
  /** Slots along x, y and z, each a power of two. A chunk lives in the slot of its index modulo these. */
  poolDims: readonly [number, number, number];
  /** Default: 'dense'. */
  storage?: Storage;
}

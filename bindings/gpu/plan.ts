// Lays a scene out in six storage buffers: four pages of occupancy, the colours, and all other tables in one.
import { BOX_NUMBERS } from '../../assembly/voxel/march/layout.js';
import { expectInteger, expectObject } from '../core/arguments.js';
import { boxTreeOf } from '../voxel/march/boxes.js';
import type { VoxelScene } from '../voxel/scene.js';
import { type SceneState, stateOf } from '../voxel/storage/scene-state.js';
import type { BufferName } from '../voxel/types.js';
import { treeWords } from './box-table.js';

/** The limits of a device or an adapter that decide whether a scene fits. */
export interface SizeLimits {
  maxStorageBufferBindingSize: number;
  maxBufferSize: number;
}

export interface GpuSceneSize {
  /** Bytes of storage buffers that a `GpuScene` allocates. */
  bytes: number;
  /** The bindings that the occupancy spans. Four is the most that fits. */
  occupancyPages: number;
  /** Why `GpuScene` would refuse the scene, and what to change. Undefined if it fits. */
  refusal: string | undefined;
}

/** Words `start` up to `start + words` of a table, lying at word `offset` of a GPU buffer. */
export interface Segment {
  name: BufferName | 'boxes';
  start: number;
  words: number;
  offset: number;
}

export interface Plan extends GpuSceneSize {
  pageWords: number;
  /** The segments of each buffer, in the order of the bindings. */
  buffers: Segment[][];
}

const MAX_PAGES = 4;
/** In the order of `KinevoxScene` in scene.wgsl. */
const TABLES = ['colorOffsets', 'chunkColorsBase', 'chunkOccupancy', 'slotChunkIdx', 'staticMeta'] as const;
const DEFAULT_LIMITS: SizeLimits = { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: 2 ** 28 };
/** More than a scene can hold, and small enough that three pages' worth of words fits a u32. */
const LARGEST_BINDING_BYTES = 2 ** 31;
/** No device asks for more than 256 bytes between the starts of bindings. */
const ALIGNMENT_WORDS = 64;
const LEAST_BOX_ROOM = 8;

/** WebGPU binds nothing empty, so an unused page is one word. */
export function bytesOf(segments: Segment[]): number {
  const { offset, words } = segments[segments.length - 1];
  return 4 * Math.max(offset + words, 1);
}

/** The boxes to make room for, so that the tables seldom move. */
export function boxRoom(boxCount: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(boxCount, LEAST_BOX_ROOM)));
}

function packTables(state: SceneState): Segment[] {
  let offset = 0;
  const place = (name: Segment['name'], words: number): Segment => {
    const segment = { name, start: 0, words, offset };
    offset += Math.ceil(words / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;
    return segment;
  };
  const tables = TABLES.map((name) => place(name, state.buffers[name].length));
  return [...tables, place('boxes', treeWords(boxRoom(boxTreeOf(state).boxes.length / BOX_NUMBERS)))];
}

function refusalOf(what: string, bytes: number, bindings: number, limit: number, remedy: string): string | undefined {
  if (bytes <= bindings * limit) return undefined;
  const room = bindings > 1 ? `${bindings * limit} (${bindings} bindings of ${limit})` : limit;
  return (
    `The scene needs ${bytes} bytes for ${what}, and the device has room for ${room}. ${remedy}, or request the ` +
    `device with maxStorageBufferBindingSize and maxBufferSize of at least ${Math.ceil(bytes / bindings / 4) * 4}`
  );
}

export function planScene(state: SceneState, limits: SizeLimits): Plan {
  const { occupancy, colors } = state.buffers;
  const pageWords = Math.floor(
    Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, LARGEST_BINDING_BYTES) / 4,
  );
  const pages = Array.from({ length: MAX_PAGES }, (_, page): Segment[] => {
    const start = page * pageWords;
    const left = Math.max(occupancy.length - start, 0);
    return [{ name: 'occupancy', start, words: page === MAX_PAGES - 1 ? left : Math.min(left, pageWords), offset: 0 }];
  });
  const tables = packTables(state);
  const buffers: Segment[][] = [...pages, [{ name: 'colors', start: 0, words: colors.length, offset: 0 }], tables];
  const limit = pageWords * 4;
  return {
    pageWords,
    buffers,
    bytes: buffers.reduce((sum, segments) => sum + bytesOf(segments), 0),
    occupancyPages: Math.ceil(occupancy.length / pageWords),
    refusal:
      refusalOf('occupancy', occupancy.byteLength, MAX_PAGES, limit, 'Use smaller poolDims or fewer grids') ??
      refusalOf('colours', colors.byteLength, 1, limit, 'Keep fewer chunks resident, or texture only their surfaces') ??
      refusalOf('its slot tables', bytesOf(tables), 1, limit, 'Use fewer slots with a larger vsid'),
  };
}

/**
 * What a scene takes on a GPU, and whether it fits. Needs no device.
 *
 * @param limits Those of a device or an adapter. Default: WebGPU's default limits.
 * @example
 * const { bytes, refusal } = gpuSceneSize(scene);
 */
export function gpuSceneSize(scene: VoxelScene, limits: SizeLimits = DEFAULT_LIMITS): GpuSceneSize {
  const state = stateOf(scene);
  expectObject('limits', limits);
  expectInteger('limits.maxStorageBufferBindingSize', limits.maxStorageBufferBindingSize, 4, Number.MAX_SAFE_INTEGER);
  expectInteger('limits.maxBufferSize', limits.maxBufferSize, 4, Number.MAX_SAFE_INTEGER);
  const { bytes, occupancyPages, refusal } = planScene(state, limits);
  return { bytes, occupancyPages, refusal };
}

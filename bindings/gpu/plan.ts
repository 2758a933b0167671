// Lays a scene out in six storage buffers: four pages of occupancy, the colours, and all other tables in one.
import { PATH_COUNT } from '../../assembly/voxel/march/layout.js';
import { expectInteger, expectObject } from '../core/arguments.js';
import { boxesOf } from '../voxel/boxes/scene-boxes.js';
import { materialTableOf } from '../voxel/materials/table.js';
import type { VoxelScene } from '../voxel/scene.js';
import { type SceneState, stateOf } from '../voxel/storage/scene-state.js';
import type { BufferName } from '../voxel/types.js';
import { ROW_WORDS } from './box-table.js';

/** The limits of a device or an adapter that decide whether a scene fits. */
export interface SizeLimits {
  maxStorageBufferBindingSize: number;
  maxBufferSize: number;
}

/** What `gpuSceneSize` tells of a scene. */
export interface GpuSceneSize {
  /** Bytes of storage buffers that a new `GpuScene` allocates, with its spare room. */
  bytes: number;
  /** The bindings that the occupancy spans. Four is the most that fits. */
  occupancyPages: number;
  /** Why `GpuScene` would refuse the scene, and what to change. Undefined if it fits. */
  refusal: string | undefined;
}

export type TableName = BufferName | 'sparseMetas' | 'paths' | 'materials' | 'boxes';

/** Words `start` up to `start + words` of a table, lying at word `offset` of a GPU buffer, where they may grow to `room`. */
export interface Segment {
  name: TableName;
  start: number;
  words: number;
  room: number;
  offset: number;
}

export interface Plan extends GpuSceneSize {
  pageWords: number;
  /** The segments of each buffer, in the order of the bindings. */
  buffers: Segment[][];
}

const MAX_PAGES = 4;
const DEFAULT_LIMITS: SizeLimits = { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: 2 ** 28 };
/** More than a scene can hold, and small enough that three pages' worth of words fits a u32. */
const LARGEST_BINDING_BYTES = 2 ** 31;
/** No device asks for more than 256 bytes between the starts of bindings. */
const ALIGNMENT_WORDS = 64;
/** A table may grow by this share before it moves, so the copies of a growing scene add up to a few times its size. */
const SPARE_SHARE = 1 / 8;
/** The small tables lie in one buffer with the large, so each may also grow by this share of all. */
const SHARED_SPARE_SHARE = 1 / 64;
const LEAST_SPARE_WORDS = 512;
const LEAST_SPARE_OCCUPANCY = 4096;
/** The most spare words of the occupancy and of each other table. */
const ROOMY = { occupancy: 2 ** 22, table: 2 ** 22 };
/** Dense pools have their full size from the start, so a scene of them gets little room until it is seen to grow. */
const LEAN = { occupancy: 2 ** 14, table: 2 ** 12 };

/** WebGPU binds nothing empty, so an unused page is one word. */
export function bytesOf(segments: Segment[]): number {
  const { offset, room } = segments[segments.length - 1];
  return 4 * Math.max(offset + room, 1);
}

function spareFor(words: number, least: number, most: number): number {
  return Math.ceil(Math.min(Math.max(words * SPARE_SHARE, least), most));
}

function aligned(words: number): number {
  return Math.ceil(words / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;
}

/** In the order of `KinevoxScene` in scene.wgsl. */
function tableWords(state: SceneState): [TableName, number][] {
  const names = ['colorOffsets', 'chunkColorsBase', 'chunkOccupancy', 'slotChunkIdx', 'staticMeta'] as const;
  const { tree } = boxesOf(state);
  return [
    ...names.map((name): [TableName, number] => [name, state.buffers[name].length]),
    ['sparseMetas', state.grids.length],
    ['paths', state.hasGridOf('sparse') ? PATH_COUNT : 0],
    ['materials', materialTableOf(state).length],
    ['boxes', tree.end * ROW_WORDS],
  ];
}

/** Spare room shrinks before it makes the tables too large. */
function planTables(state: SceneState, limitWords: number, mostSpare: number): Segment[] {
  const tables = tableWords(state);
  const total = tables.reduce((sum, [, words]) => sum + aligned(words), 0);
  const spares = tables.map(([, words]) =>
    spareFor(words, Math.max(total * SHARED_SPARE_SHARE, LEAST_SPARE_WORDS), mostSpare),
  );
  const share = Math.min(Math.max(limitWords - total, 0) / spares.reduce((sum, spare) => sum + spare), 1);
  let offset = 0;
  return tables.map(([name, words], index) => {
    const room = aligned(words) + Math.floor((spares[index] * share) / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;
    offset += room;
    return { name, start: 0, words, room, offset: offset - room };
  });
}

function planPages(length: number, pageWords: number, mostSpare: number): Segment[][] {
  const end = length + spareFor(length, LEAST_SPARE_OCCUPANCY, mostSpare);
  return Array.from({ length: MAX_PAGES }, (_, page) => {
    const start = page * pageWords;
    const upTo = (last: number) => Math.min(Math.max(last - start, 0), pageWords);
    return [{ name: 'occupancy', start, words: upTo(length), room: upTo(end), offset: 0 }];
  });
}

function refusalOf(what: string, bytes: number, bindings: number, limit: number, remedy: string): string | undefined {
  if (bytes <= bindings * limit) return undefined;
  const room = bindings > 1 ? `${bindings * limit} (${bindings} bindings of ${limit})` : limit;
  return (
    `The scene needs ${bytes} bytes for ${what}, and the device has room for ${room}. ${remedy}, or request the ` +
    `device with maxStorageBufferBindingSize and maxBufferSize of at least ${Math.ceil(bytes / bindings / 4) * 4}`
  );
}

export function planScene(state: SceneState, limits: SizeLimits, hasGrown = false): Plan {
  const { occupancy, colors } = state.buffers;
  const pageWords = Math.floor(
    Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, LARGEST_BINDING_BYTES) / 4,
  );
  const most = hasGrown || state.hasGridOf('sparse') ? ROOMY : LEAN;
  const tables = planTables(state, pageWords, most.table);
  // The colours come with spare room of their own.
  const colorSegment: Segment = { name: 'colors', start: 0, words: colors.length, room: colors.length, offset: 0 };
  const buffers = [...planPages(occupancy.length, pageWords, most.occupancy), [colorSegment], tables];
  const limit = pageWords * 4;
  return {
    pageWords,
    buffers,
    bytes: buffers.reduce((sum, segments) => sum + bytesOf(segments), 0),
    occupancyPages: Math.ceil(occupancy.length / pageWords),
    refusal:
      refusalOf(
        'occupancy',
        occupancy.byteLength,
        MAX_PAGES,
        limit,
        "Use smaller poolDims, fewer grids or storage: 'sparse'",
      ) ??
      refusalOf('colours', colors.byteLength, 1, limit, 'Keep fewer chunks resident, or texture only their surfaces') ??
      refusalOf('its slot tables', bytesOf(tables), 1, limit, 'Use fewer slots with a larger vsid, or fewer instances'),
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

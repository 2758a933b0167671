import { sizeError } from '../core/errors.js';
import { boxesOf, type SceneBoxes } from '../voxel/boxes/scene-boxes.js';
import { materialTableOf, NO_MATERIALS } from '../voxel/materials/table.js';
import { sceneTooLarge } from '../voxel/storage/scene-memory.js';
import type { ChangeWatcher, SceneState } from '../voxel/storage/scene-state.js';
import type { BufferName } from '../voxel/types.js';
import { BoxTable } from './box-table.js';
import {
  BUFFER_COPY_DST,
  BUFFER_COPY_SRC,
  BUFFER_STORAGE,
  BUFFER_UNIFORM,
  STAGE_COMPUTE,
  STAGE_FRAGMENT,
} from './flags.js';
import { bytesOf, type Plan, planScene, type Segment, type TableName } from './plan.js';
import { packPaths, packSparseMetas } from './sparse-tables.js';

/** The size of `KinevoxScene` in scene.wgsl. */
const HEADER_WORDS = 12;
/** Browsers stage each write in memory of their own, so a large range goes up in pieces. */
const MAX_WRITE_WORDS = 2 ** 22;
/** A buffer that is this many times as large as a new one would be is given back. */
const MOST_OVERSIZE = 3;

/** A segment and the buffer that holds it. */
export interface PlacedSegment extends Segment {
  buffer: GPUBuffer;
}

interface Binding {
  buffer: GPUBuffer;
  segments: Segment[];
}

function planOrRefuse(state: SceneState, device: GPUDevice, hasGrown: boolean): Plan {
  const plan = planScene(state, device.limits, hasGrown);
  if (plan.refusal !== undefined) throw sceneTooLarge(plan.refusal);
  return plan;
}

/** A device in compatibility mode has four storage buffers for a fragment shader, unless it was asked for more. */
function expectBindings(device: GPUDevice, needed: number): void {
  const limit = device.limits.maxStorageBuffersInFragmentStage ?? needed;
  if (limit >= needed) return;
  const message =
    `A GpuScene needs ${needed} storage buffers in a fragment shader, and the device allows ${limit}. ` +
    `Request the device with requiredLimits: { maxStorageBuffersInFragmentStage: ${needed} }`;
  throw sizeError('device-too-limited', message);
}

/** The planned segments in the places of the old ones, if those still serve. */
function refitted(old: Segment[], planned: Segment[]): Segment[] | undefined {
  const serves =
    planned.every(({ words }, at) => words <= old[at].room) && bytesOf(old) <= MOST_OVERSIZE * bytesOf(planned);
  return serves ? old.map((segment, at) => ({ ...segment, words: planned[at].words })) : undefined;
}

/** A copy of a scene's buffers on a device, and the bind group over them. */
export class Mirror {
  readonly layout: GPUBindGroupLayout;
  bindGroup!: GPUBindGroup;
  pageWords = 0;
  readonly boxTable: BoxTable;
  /** By table; the occupancy has one for each page. */
  segments = new Map<TableName, PlacedSegment[]>();
  /** The table that the device has. */
  materials = NO_MATERIALS;
  readonly #device: GPUDevice;
  readonly #state: SceneState;
  readonly #boxes: SceneBoxes;
  readonly #watcher: ChangeWatcher;
  readonly #header: GPUBuffer;
  #buffers: Binding[] = [];
  #headerWords = new Uint32Array(0);
  #layoutVersion = -1;
  #boxEnd = 0;
  #gridsVersion = -1;
  #sparseMetas = new Int32Array(0);
  #hasPaths = false;

  constructor(device: GPUDevice, state: SceneState) {
    const plan = planOrRefuse(state, device, false);
    expectBindings(device, plan.buffers.length);
    this.#device = device;
    this.#boxes = boxesOf(state);
    this.#state = state;
    const visibility = STAGE_COMPUTE | STAGE_FRAGMENT;
    const types: GPUBufferBindingType[] = ['uniform', ...plan.buffers.map(() => 'read-only-storage' as const)];
    const entries = types.map((type, binding) => ({ binding, visibility, buffer: { type } }));
    this.layout = device.createBindGroupLayout({ label: 'kinevox scene', entries });
    const usage = BUFFER_UNIFORM | BUFFER_COPY_DST;
    this.#header = device.createBuffer({ label: 'kinevox header', size: 4 * HEADER_WORDS, usage });
    this.#allocate(plan);
    this.#watcher = state.watch();
    this.boxTable = new BoxTable(this.#boxes.tree);
  }

  /** The pipeline constants that leave out the code for a store, or for pages, that the scene does not use. */
  get constants(): Record<string, number> {
    const hasSparse = this.#state.hasGridOf('sparse');
    return {
      kinevoxHasDense: Number(!hasSparse || this.#state.hasGridOf('dense')),
      kinevoxHasSparse: Number(hasSparse),
      kinevoxIsPaged: Number(this.#state.buffers.occupancy.length > this.pageWords),
    };
  }

  /** Returns the bytes written. A scene that no longer fits is refused with nothing changed. */
  sync(): number {
    const { tree } = this.#boxes;
    const materials = materialTableOf(this.#state);
    const isResized = this.#boxEnd !== tree.end || this.materials.length !== materials.length;
    if (this.#layoutVersion !== this.#state.layoutVersion || isResized) {
      this.#allocate(planOrRefuse(this.#state, this.#device, true));
    }
    let bytes = 0;
    for (const name of Object.keys(this.#state.buffers) as BufferName[]) {
      this.#watcher.drain(name, (start, end) => {
        bytes += this.#write(name, this.#state.buffers[name], start, end);
      });
    }
    this.boxTable.drain((start, end) => {
      bytes += this.#write('boxes', this.boxTable.words, start, end);
    });
    if (this.materials !== materials) bytes += this.#write('materials', materials, 0, materials.length);
    this.materials = materials;
    return bytes + this.#writeSparseTables() + this.#writeHeader(tree.root);
  }

  destroy(): void {
    this.#watcher.release();
    this.boxTable.release();
    this.#header.destroy();
    for (const { buffer } of this.#buffers) buffer.destroy();
  }

  /** A buffer that a table has outgrown is made anew, and what it held is copied over on the device. */
  #allocate(plan: Plan): void {
    const before = this.#buffers;
    this.#buffers = plan.buffers.map((planned, index) => {
      const kept = before[index] && refitted(before[index].segments, planned);
      if (kept !== undefined) return { buffer: before[index].buffer, segments: kept };
      const usage = BUFFER_STORAGE | BUFFER_COPY_DST | BUFFER_COPY_SRC;
      const label = `kinevox binding ${index + 1}`;
      return { buffer: this.#device.createBuffer({ label, size: bytesOf(planned), usage }), segments: planned };
    });
    this.segments = new Map();
    for (const { buffer, segments } of this.#buffers) {
      for (const segment of segments) {
        this.segments.set(segment.name, [...(this.segments.get(segment.name) ?? []), { ...segment, buffer }]);
      }
    }
    this.pageWords = plan.pageWords;
    this.#layoutVersion = this.#state.layoutVersion;
    this.#boxEnd = this.#boxes.tree.end;
    if (this.#buffers.every(({ buffer }, index) => buffer === before[index]?.buffer)) return;

    this.#moveFrom(before);
    const bound = [this.#header, ...this.#buffers.map(({ buffer }) => buffer)];
    const entries = bound.map((buffer, binding) => ({ binding, resource: { buffer } }));
    this.bindGroup = this.#device.createBindGroup({ label: 'kinevox scene', layout: this.layout, entries });
  }

  #moveFrom(before: Binding[]): void {
    const retired = [...before.entries()].filter(([index, { buffer }]) => buffer !== this.#buffers[index].buffer);
    if (retired.length === 0) return;
    const encoder = this.#device.createCommandEncoder({ label: 'kinevox resize' });
    for (const [index, old] of retired) {
      const { buffer, segments } = this.#buffers[index];
      for (const [at, { offset, words }] of old.segments.entries()) {
        const kept = Math.min(words, segments[at].words);
        encoder.copyBufferToBuffer(old.buffer, offset * 4, buffer, segments[at].offset * 4, kept * 4);
      }
    }
    this.#device.queue.submit([encoder.finish()]);
    for (const [, { buffer }] of retired) buffer.destroy();
  }

  #write(
    name: TableName,
    view: Uint32Array<ArrayBuffer> | Int32Array<ArrayBuffer>,
    start: number,
    end: number,
  ): number {
    for (const segment of this.segments.get(name) ?? []) {
      const last = Math.min(end, segment.start + segment.words);
      for (let first = Math.max(start, segment.start); first < last; first += MAX_WRITE_WORDS) {
        const piece = view.subarray(first, Math.min(first + MAX_WRITE_WORDS, last));
        this.#device.queue.writeBuffer(segment.buffer, (segment.offset + first - segment.start) * 4, piece);
      }
    }
    return (end - start) * 4;
  }

  #writeSparseTables(): number {
    if (this.#gridsVersion === this.#boxes.gridsVersion) return 0;
    this.#gridsVersion = this.#boxes.gridsVersion;
    const before = this.#sparseMetas;
    const metas = packSparseMetas(this.#state.grids);
    this.#sparseMetas = metas;
    const start = metas.findIndex((word, index) => word !== before[index]);
    const bytes = start < 0 ? 0 : this.#write('sparseMetas', metas, start, metas.length);

    const hadPaths = this.#hasPaths;
    this.#hasPaths = this.#state.hasGridOf('sparse');
    if (hadPaths || !this.#hasPaths) return bytes;
    const paths = packPaths(this.#state.heap);
    return bytes + this.#write('paths', paths, 0, paths.length);
  }

  #writeHeader(root: number): number {
    const tables = this.#buffers[this.#buffers.length - 1].segments;
    const words = Uint32Array.of(this.pageWords, root, ...tables.map(({ offset }) => offset));
    if (words.every((word, index) => word === this.#headerWords[index])) return 0;
    this.#headerWords = words;
    this.#device.queue.writeBuffer(this.#header, 0, words);
    return words.byteLength;
  }
}

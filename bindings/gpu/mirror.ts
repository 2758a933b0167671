import { BOX_NUMBERS } from '../../assembly/voxel/march/layout.js';
import type { BoxTree } from '../voxel/march/box-tree.js';
import { boxTreeOf } from '../voxel/march/boxes.js';
import { sceneTooLarge } from '../voxel/storage/scene-memory.js';
import type { ChangeWatcher, SceneState } from '../voxel/storage/scene-state.js';
import type { BufferName } from '../voxel/types.js';
import { type BoxTable, packBoxTree } from './box-table.js';
import {
  BUFFER_COPY_DST,
  BUFFER_COPY_SRC,
  BUFFER_STORAGE,
  BUFFER_UNIFORM,
  STAGE_COMPUTE,
  STAGE_FRAGMENT,
} from './flags.js';
import { boxRoom, bytesOf, type Plan, planScene, type Segment } from './plan.js';

/** The size of `KinevoxScene` in scene.wgsl. */
const HEADER_BYTES = 32;
/** Browsers stage each write in memory of their own, so a large range goes up in pieces. */
const MAX_WRITE_WORDS = 2 ** 22;

/** A segment and the buffer that holds it. */
export interface PlacedSegment extends Segment {
  buffer: GPUBuffer;
}

function planOrRefuse(state: SceneState, device: GPUDevice): Plan {
  const plan = planScene(state, device.limits);
  if (plan.refusal !== undefined) throw sceneTooLarge(plan.refusal);
  return plan;
}

/** A copy of a scene's buffers on a device, and the bind group over them. */
export class Mirror {
  readonly layout: GPUBindGroupLayout;
  bindGroup!: GPUBindGroup;
  pageWords = 0;
  boxTable: BoxTable = { words: new Int32Array(0), bounds: new Float64Array(6) };
  /** By table; the occupancy has one for each page. */
  segments = new Map<Segment['name'], PlacedSegment[]>();
  readonly #device: GPUDevice;
  readonly #state: SceneState;
  readonly #watcher: ChangeWatcher;
  readonly #header: GPUBuffer;
  #buffers: { buffer: GPUBuffer; segments: Segment[] }[] = [];
  #headerWords = new Uint32Array(0);
  #layoutVersion = -1;
  #boxRoom = 0;
  /** The boxes that the device has. */
  #tree: BoxTree | undefined;

  constructor(device: GPUDevice, state: SceneState) {
    const plan = planOrRefuse(state, device);
    this.#device = device;
    this.#state = state;
    const visibility = STAGE_COMPUTE | STAGE_FRAGMENT;
    const types: GPUBufferBindingType[] = ['uniform', ...plan.buffers.map(() => 'read-only-storage' as const)];
    const entries = types.map((type, binding) => ({ binding, visibility, buffer: { type } }));
    this.layout = device.createBindGroupLayout({ label: 'kinevox scene', entries });
    const usage = BUFFER_UNIFORM | BUFFER_COPY_DST;
    this.#header = device.createBuffer({ label: 'kinevox header', size: HEADER_BYTES, usage });
    this.#allocate(plan);
    this.#watcher = state.watch();
  }

  /** Returns the bytes written. A scene that no longer fits is refused with nothing changed. */
  sync(): number {
    const tree = boxTreeOf(this.#state);
    if (this.#layoutVersion !== this.#state.layoutVersion || tree.boxes.length > this.#boxRoom * BOX_NUMBERS) {
      this.#allocate(planOrRefuse(this.#state, this.#device));
    }
    let bytes = 0;
    for (const name of Object.keys(this.#state.buffers) as BufferName[]) {
      this.#watcher.drain(name, (start, end) => {
        bytes += this.#write(name, this.#state.buffers[name], start, end);
      });
    }
    if (tree !== this.#tree) bytes += this.#writeBoxes(tree);
    return bytes + this.#writeHeader();
  }

  destroy(): void {
    this.#watcher.release();
    this.#header.destroy();
    for (const { buffer } of this.#buffers) buffer.destroy();
  }

  /** A buffer whose segments have changed size is made anew, and what it held is copied over on the device. */
  #allocate(plan: Plan): void {
    const encoder = this.#device.createCommandEncoder({ label: 'kinevox resize' });
    const retired: GPUBuffer[] = [];
    this.#buffers = plan.buffers.map((segments, index) => {
      const old = this.#buffers[index];
      if (old?.segments.every(({ words }, at) => words === segments[at].words)) return old;
      const usage = BUFFER_STORAGE | BUFFER_COPY_DST | BUFFER_COPY_SRC;
      const buffer = this.#device.createBuffer({
        label: `kinevox binding ${index + 1}`,
        size: bytesOf(segments),
        usage,
      });
      for (const [at, { offset, words }] of old?.segments.entries() ?? []) {
        const kept = Math.min(words, segments[at].words);
        encoder.copyBufferToBuffer(old.buffer, offset * 4, buffer, segments[at].offset * 4, kept * 4);
      }
      if (old !== undefined) retired.push(old.buffer);
      return { buffer, segments };
    });
    if (retired.length > 0) this.#device.queue.submit([encoder.finish()]);
    for (const buffer of retired) buffer.destroy();

    this.segments = new Map();
    for (const { buffer, segments } of this.#buffers) {
      for (const segment of segments) {
        this.segments.set(segment.name, [...(this.segments.get(segment.name) ?? []), { ...segment, buffer }]);
      }
    }
    const bound = [this.#header, ...this.#buffers.map(({ buffer }) => buffer)];
    const entries = bound.map((buffer, binding) => ({ binding, resource: { buffer } }));
    this.bindGroup = this.#device.createBindGroup({ label: 'kinevox scene', layout: this.layout, entries });
    this.pageWords = plan.pageWords;
    this.#layoutVersion = this.#state.layoutVersion;
    this.#boxRoom = boxRoom(boxTreeOf(this.#state).boxes.length / BOX_NUMBERS);
  }

  #write(
    name: Segment['name'],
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

  /** Writes from the first word that differs to the last. */
  #writeBoxes(tree: BoxTree): number {
    const before = this.boxTable.words;
    this.boxTable = packBoxTree(tree);
    this.#tree = tree;
    const { words } = this.boxTable;
    const differs = (word: number, index: number) => word !== before[index];
    const start = words.findIndex(differs);
    return start < 0 ? 0 : this.#write('boxes', words, start, words.findLastIndex(differs) + 1);
  }

  #writeHeader(): number {
    const tables = this.#buffers[this.#buffers.length - 1].segments;
    const words = Uint32Array.of(this.pageWords, this.boxTable.words.length, ...tables.map(({ offset }) => offset));
    if (words.every((word, index) => word === this.#headerWords[index])) return 0;
    this.#headerWords = words;
    this.#device.queue.writeBuffer(this.#header, 0, words);
    return HEADER_BYTES;
  }
}

import * as layout from '../../assembly/packets/layout.js';
import { type Heap, heapOf, stagingHeap } from '../core/heap.js';
import { stageInput } from '../core/staging.js';
import { copyBatch, type EntityBatch } from './batch.js';
import { Collector } from './collector.js';
import { describeFault, PacketError } from './faults.js';
import { inflateHead } from './inflate.js';
import { kernel } from './kernel.js';
import type { ProtocolTable } from './protocol.js';

/** `records` are those of a replay: clientbound, with a time and a length in place of framing. */
export type Source = 'clientbound' | 'serverbound' | 'records';

const NO_ID = -1;
/** With this much more input, the kernel is sure to get past the frame whose start was kept. */
const ENOUGH_BYTES = layout.RECORD_HEADER_BYTES + layout.HEAD_BYTES;
/** Up to this size, copying an arena's bytes behind those that were kept is cheaper than scanning the joint apart. */
const COPIED_PUSH_BYTES = 8192;
const NOTHING_KEPT = /* @__PURE__ */ new Uint8Array(0);
/** V8 keeps an array of this size inside its own heap, where it is cheap to make. */
const SMALL_ARRAY_BYTES = 64;

function copyBytes(source: Uint8Array, start: number, length: number, target: Uint8Array, at: number): void {
  if (length > SMALL_ARRAY_BYTES) target.set(source.subarray(start, start + length), at);
  else for (let i = 0; i < length; i++) target[at + i] = source[start + i];
}

/** Feeds a stream that is cut anywhere to the kernel. Between pushes it holds no WASM memory. */
export class Scanner {
  state: number;
  threshold: number;
  readonly #protocol: ProtocolTable;
  readonly #source: Source;
  readonly #collector: Collector;
  /** Bytes pushed before the current push. */
  #received = 0;
  /** The stream offset of the first frame that is not both read and whole. */
  #frameStart = 0;
  /** The stream offset at which the kernel goes on. Past `frameStart` while the rest of a long frame is skipped. */
  #next = 0;
  /** The bytes from `next` to `received`, if there are any. */
  #kept = NOTHING_KEPT;
  #failure: PacketError | undefined;

  constructor(protocol: ProtocolTable, source: Source, state: number, threshold: number) {
    this.#protocol = protocol;
    this.#source = source;
    this.#collector = new Collector(source === 'serverbound', source === 'records');
    this.state = state;
    this.threshold = threshold;
  }

  push(bytes: Uint8Array): EntityBatch {
    if (this.#failure !== undefined) throw this.#failure;
    const heap = heapOf(bytes) ?? stagingHeap();
    const total = this.#received + bytes.length;
    this.#collector.clear();
    this.#setCells(heap.i32);
    let isLastPiece = bytes.length === 0;
    while (!isLastPiece && this.#next < total) isLastPiece = this.#scanPiece(heap, bytes);
    if (this.#next <= total) this.#frameStart = this.#next;
    this.#received = total;
    return this.#collector.finish(this.#frameStart);
  }

  end(): void {
    if (this.#failure !== undefined) throw this.#failure;
    if (this.#frameStart === this.#received) return;
    this.#collector.clear();
    this.#fail('truncated', `is cut off: the input ends at byte ${this.#received}`);
  }

  #setCells(cells: Int32Array): void {
    const protocol = this.#protocol;
    const serverbound = this.#source === 'serverbound';
    const isOld = serverbound ? protocol.interactFormat === 'action' : protocol.velocityFormat === 'i16';
    const endOfPlay = serverbound ? protocol.configurationAcknowledged : protocol.startConfiguration;
    cells[layout.CELL_STATE / 4] = this.state;
    cells[layout.CELL_THRESHOLD / 4] = this.threshold;
    cells[layout.CELL_SERVERBOUND / 4] = Number(serverbound);
    cells[layout.CELL_RECORDS / 4] = Number(this.#source === 'records');
    cells[layout.CELL_OLD_LAYOUT / 4] = Number(isOld);
    cells[layout.CELL_VELOCITY_ID / 4] = serverbound ? NO_ID : (protocol.setEntityVelocity ?? NO_ID);
    cells[layout.CELL_SPAWN_ID / 4] = serverbound ? NO_ID : (protocol.spawnEntity ?? NO_ID);
    cells[layout.CELL_INTERACT_ID / 4] = serverbound ? (protocol.interact ?? NO_ID) : NO_ID;
    cells[layout.CELL_END_OF_PLAY_ID / 4] = endOfPlay ?? NO_ID;
  }

  /** Reads from `next` on, as far as one piece goes. Returns whether that was the end of `bytes`. */
  #scanPiece(heap: Heap, bytes: Uint8Array): boolean {
    const keptLength = Math.max(0, this.#received - this.#next);
    const first = Math.max(0, this.#next - this.#received);
    const joinsInPlace = keptLength > 0 && heap.holds(bytes);
    const isWorthTwoScans = joinsInPlace && bytes.length > COPIED_PUSH_BYTES;
    const length = Math.min(bytes.length - first, isWorthTwoScans ? ENOUGH_BYTES : layout.PIECE_BYTES);
    let start = stageInput(heap, bytes, first, length, layout.STAGED_INPUT + keptLength);
    if (keptLength > 0) {
      if (joinsInPlace) heap.u8.copyWithin(layout.STAGED_INPUT + keptLength, start, start + length);
      start = layout.STAGED_INPUT;
      copyBytes(this.#kept, 0, keptLength, heap.u8, start);
    }
    const end = start + keptLength + length;
    const origin = this.#next - start;
    this.#scan(heap, start, end, origin);
    if (first + length < bytes.length) return false;
    this.#keep(heap.u8, this.#next - origin, end);
    return true;
  }

  #scan(heap: Heap, start: number, end: number, origin: number): void {
    const { scan, resumeInflated } = kernel(heap);
    const cells = heap.i32;
    let status = layout.STATUS_FULL;
    let at = start;
    while (status === layout.STATUS_FULL) {
      cells[layout.CELL_FIRST_ROW / 4] = this.#collector.count;
      status = scan(at, end, origin + at);
      while (status === layout.STATUS_DEFLATED) status = resumeInflated(inflateHead(heap));
      this.#collector.collect(heap);
      at = cells[layout.CELL_FRAME_START / 4];
    }
    this.state = cells[layout.CELL_STATE / 4];
    this.threshold = cells[layout.CELL_THRESHOLD / 4];
    this.#frameStart = origin + at;
    if (status === layout.STATUS_STARVED) this.#next = origin + at;
    else if (status === layout.STATUS_OK) this.#next = origin + cells[layout.CELL_FRAME_END / 4];
    else this.#fail(...describeFault(status, cells));
  }

  #keep(memory: Uint8Array, start: number, end: number): void {
    const length = end - start;
    if (length > this.#kept.length) {
      this.#kept = new Uint8Array(length <= SMALL_ARRAY_BYTES ? SMALL_ARRAY_BYTES : ENOUGH_BYTES);
    }
    copyBytes(memory, start, length, this.#kept, 0);
  }

  #fail(code: string, problem: string): never {
    const offset = this.#frameStart;
    const message = `The ${this.#source === 'records' ? 'record' : 'frame'} at byte ${offset} ${problem}`;
    this.#failure = new PacketError(code, message, offset, copyBatch(this.#collector.finish(offset)));
    throw this.#failure;
  }
}

import * as layout from '../../../assembly/packets/layout.js';
import { SPLICED } from '../../../assembly/packets/rewriting/layout.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';
import type { Context } from '../reading/context.js';
import { PacketError } from '../reading/faults.js';
import { applyCipher, Scanner } from '../reading/scanner.js';
import { emptyTable, INTERACTIONS, ROWS, SPAWNS } from '../reading/schemas.js';
import { inflatePacket } from '../selecting/compression.js';
import { SELECTABLE_STATES } from '../selecting/selection.js';
import { NOTHING_SELECTED } from '../selecting/selector.js';
import { type Edits, editingBy } from './edits.js';
import { contentOf, frameOf } from './frames.js';
import type { PacketRewriterOptions } from './options.js';
import { Outbox } from './outbox.js';
import { callOut, currentWorkspace } from './workspace.js';

/** Hands the rows and the selected packets of each scan to the callbacks, and gathers the bytes to forward. */
export class Editor extends Scanner {
  /** Of the inserted frames that wait. */
  queuedBytes = 0;
  readonly #edit: ReturnType<typeof editingBy> | undefined;
  readonly #options: Pick<PacketRewriterOptions, 'onPacket' | 'inflate' | 'deflate' | 'encrypt'>;
  /** The stream offset up to which the input has been turned into output. */
  #forwarded = 0;
  readonly #outbox: Outbox;
  /** How much of the outbox precedes the start of encryption. */
  #clearBytes = 0;
  readonly #queue: Uint8Array[] = [];

  constructor(context: Context, options: PacketRewriterOptions, edit: ((rows: Edits) => void) | undefined) {
    const { onPacket, inflate, deflate, decrypt, encrypt, reuse = false } = options;
    super(context, decrypt, encrypt);
    this.#options = { onPacket, inflate, deflate, encrypt };
    this.#edit = edit && editingBy(edit, reuse);
    this.#outbox = new Outbox(reuse);
  }

  push(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    this.expectReady();
    this.#outbox.expected = bytes.length;
    this.feed(bytes);
    return this.#output();
  }

  insert(packet: Uint8Array): Uint8Array<ArrayBuffer> {
    this.expectSound();
    const frame = frameOf('packet', packet, this.context.threshold, this.#options.deflate);
    this.#queue.push(frame);
    this.queuedBytes += frame.length;
    if (this.isBusy) return new Uint8Array(0);
    this.#outbox.expected = 0;
    this.#sendQueueAt(this.next);
    return this.#output();
  }

  end(): void {
    this.expectReady();
    this.#outbox.letGo();
    this.finish();
  }

  protected heapFor(): Heap {
    return currentWorkspace().heap;
  }

  protected rowsBefore(): number {
    return 0;
  }

  /** The rows before it must be spliced first. */
  protected takeSelected(): boolean {
    return false;
  }

  protected collect(heap: Heap, status: number, stop: number, origin: number): void {
    const rows = heap.i32[layout.CELL_ROWS / 4];
    if (rows > 0) {
      kernel(heap).offerEdits();
      this.#edit?.(currentWorkspace().offered(rows), rows);
    }
    if (status === layout.STATUS_SELECTED) {
      const earlierRows = heap.i32[layout.CELL_EARLIER_ROWS / 4];
      const start = heap.i32[layout.CELL_FRAME_START / 4];
      this.#forward(this.#splice(heap, 0, earlierRows, start, origin), origin + start);
      this.#sendQueueAt(origin + start);
      const frame = this.#splice(heap, earlierRows, rows, stop, origin);
      this.#forward(frame.length === 0 ? frame : callOut(() => this.#offer(heap, frame)), origin + stop);
    } else this.#forward(this.#splice(heap, 0, rows, stop, origin), origin + stop);
    this.#sendQueueAt(this.next);
  }

  protected skim(bytes: Uint8Array, end: number): void {
    if (end <= this.#forwarded) return;
    const isAll = end - this.#forwarded === bytes.length;
    this.#forward(isAll ? bytes : bytes.subarray(this.#forwarded - this.received, end - this.received), end);
    this.#sendQueueAt(this.next);
  }

  protected errorOf(code: string, message: string): PacketError {
    const tables = {
      spawns: emptyTable(SPAWNS),
      interactions: emptyTable(INTERACTIONS),
      selected: emptyTable(NOTHING_SELECTED),
    };
    const batch = { ...emptyTable(ROWS), framedBytes: this.frameStart, ...tables };
    return Object.defineProperty(new PacketError(code, message, this.frameStart, batch), 'bytes', {
      value: this.#output(),
    });
  }

  /** The output for the input up to the address `stop`. It is valid until the next call. */
  #splice(heap: Heap, firstRow: number, endRow: number, stop: number, origin: number): Uint8Array {
    const end = kernel(heap).splice(firstRow, endRow, stop);
    const bytes = new Uint8Array(heap.buffer, SPLICED, (end < 0 ? ~end : end) - SPLICED);
    if (end >= 0) return bytes;
    this.frameStart = origin + heap.i32[layout.CELL_FRAME_START / 4];
    this.#forward(bytes, this.frameStart);
    this.fail('frame-too-long', `would be over ${layout.MAX_FRAME_BYTES} bytes after the change`);
  }

  /** Shows the packet of a selected frame to the user. Returns the bytes to forward in its place. */
  #offer({ i32 }: Heap, frame: Uint8Array): Uint8Array {
    const { onPacket, inflate, deflate } = this.#options;
    const threshold = i32[layout.CELL_THRESHOLD / 4];
    const { content, size } = contentOf(frame, threshold);
    const packet =
      size === 0 ? content : inflatePacket(content, size, inflate, (code, problem) => this.fail(code, problem));
    const result = onPacket?.(
      packet,
      SELECTABLE_STATES[i32[layout.CELL_SELECTED_STATE / 4] - layout.STATE_CONFIGURATION],
    );
    if (result === undefined) return frame;
    return result === null ? new Uint8Array(0) : frameOf('the result of onPacket', result, threshold, deflate);
  }

  /** Adds what the input up to the stream offset `end` has become. */
  #forward(bytes: Uint8Array, end: number): void {
    if (bytes.length > 0) this.#outbox.append(bytes);
    if (!this.isEncryptedAt(this.#forwarded)) this.#clearBytes = this.#outbox.length;
    this.#forwarded = end;
  }

  /** Adds the inserted frames, if the output has got to `boundary`, which lies between two frames. */
  #sendQueueAt(boundary: number): void {
    if (this.#queue.length === 0 || this.#forwarded !== boundary) return;
    for (const frame of this.#queue.splice(0)) this.#forward(frame, boundary);
    this.queuedBytes = 0;
  }

  #output(): Uint8Array<ArrayBuffer> {
    const bytes = this.#outbox.take();
    const clearBytes = this.#clearBytes;
    this.#clearBytes = 0;
    if (this.#options.encrypt !== undefined && clearBytes < bytes.length) {
      this.guarded(this.#encrypt, clearBytes === 0 ? bytes : bytes.subarray(clearBytes));
    }
    return bytes;
  }

  /** The cipher may change its argument, and use its result's memory again. */
  #encrypt(bytes: Uint8Array): void {
    const { encrypt } = this.#options;
    if (encrypt !== undefined) bytes.set(applyCipher('encrypt', encrypt, bytes));
  }
}

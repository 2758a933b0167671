import * as layout from '../../../assembly/packets/layout.js';
import { SPLICED } from '../../../assembly/packets/rewriting/layout.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';
import { copyBatch } from '../reading/batch.js';
import type { Cipher } from '../reading/connection.js';
import type { Context } from '../reading/context.js';
import { PacketError } from '../reading/faults.js';
import { applyCipher, Scanner } from '../reading/scanner.js';
import { emptyTables } from '../reading/schemas.js';
import { Outbox } from './outbox.js';
import { callOut, currentWorkspace, type Edits } from './workspace.js';

/** The output is usually as long as the input, but for a frame that was cut. */
const SPARE_BYTES = 256;

/** Hands the rows of each scan to a callback, and gathers the bytes to forward. */
export class Editor extends Scanner {
  readonly #edit: (rows: Edits) => void;
  readonly #encrypt: Cipher | undefined;
  /** The stream offset up to which the input has been turned into output. */
  #forwarded = 0;
  readonly #outbox = new Outbox();

  constructor(context: Context, edit: (rows: Edits) => void, decrypt?: Cipher, encrypt?: Cipher) {
    super(context, decrypt, encrypt);
    this.#edit = edit;
    this.#encrypt = encrypt && ((bytes) => callOut(encrypt, bytes));
  }

  push(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    this.expectReady();
    this.#outbox.reserve(bytes.length + SPARE_BYTES);
    this.feed(bytes);
    return this.#outbox.take();
  }

  end(): void {
    this.expectReady();
    this.finish();
  }

  protected heapFor(): Heap {
    return currentWorkspace().heap;
  }

  protected rowsBefore(): number {
    return 0;
  }

  protected collect(heap: Heap, _status: number, stop: number, origin: number): void {
    const exports = kernel(heap);
    const rows = heap.i32[layout.CELL_ROWS / 4];
    if (rows > 0) {
      this.noteRows();
      exports.offerEdits();
      const result: unknown = callOut(this.#edit, currentWorkspace().edits(rows));
      if (result instanceof Promise) throw new TypeError('edit must change its rows before it returns, got a Promise');
    }
    const end = exports.splice(stop);
    this.#forward(new Uint8Array(heap.buffer, SPLICED, (end < 0 ? ~end : end) - SPLICED));
    this.#forwarded = origin + stop;
    if (end >= 0) return;
    this.frameStart = origin + heap.i32[layout.CELL_FRAME_START / 4];
    this.fail('frame-too-long', `would be over ${layout.MAX_FRAME_BYTES} bytes after the change`);
  }

  protected skim(bytes: Uint8Array, end: number): void {
    if (end <= this.#forwarded) return;
    const isAll = end - this.#forwarded === bytes.length;
    this.#forward(isAll ? bytes : bytes.subarray(this.#forwarded - this.received, end - this.received));
    this.#forwarded = end;
  }

  protected errorOf(code: string, message: string): PacketError {
    const { rows, spawns, interactions } = emptyTables();
    const { timeMs: _, ...columns } = rows;
    const batch = copyBatch({ ...columns, framedBytes: this.frameStart, spawns, interactions });
    return Object.defineProperty(new PacketError(code, message, this.frameStart, batch), 'bytes', {
      value: this.#outbox.take(),
    });
  }

  #forward(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#outbox.append(bytes);
    if (this.#encrypt === undefined || !this.isPastLogin) return;
    // The cipher may change its argument, and use its result's memory again.
    const clear = this.#outbox.tail(bytes.length);
    clear.set(applyCipher('encrypt', this.#encrypt, clear));
  }
}

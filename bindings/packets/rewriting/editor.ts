import * as layout from '../../../assembly/packets/layout.js';
import { SPLICED } from '../../../assembly/packets/rewriting/layout.js';
import type { Heap } from '../../core/heap.js';
import { concatenate } from '../../lpvec3/pieces.js';
import { kernel } from '../kernel.js';
import { copyBatch } from '../reading/batch.js';
import type { Cipher } from '../reading/connection.js';
import type { Context } from '../reading/context.js';
import { PacketError } from '../reading/faults.js';
import { applyCipher, Scanner } from '../reading/scanner.js';
import { emptyTables } from '../reading/schemas.js';
import { callOut, currentWorkspace, type Edits } from './workspace.js';

/** Hands the rows of each scan to a callback, and gathers the bytes to forward. */
export class Editor extends Scanner {
  readonly #edit: (rows: Edits) => void;
  readonly #encrypt: Cipher | undefined;
  /** The stream offset up to which the input has been turned into output. */
  #forwarded = 0;
  /** The output of this push. Most have one part, which is then the result. */
  #parts: Uint8Array<ArrayBuffer>[] = [];

  constructor(context: Context, edit: (rows: Edits) => void, decrypt?: Cipher, encrypt?: Cipher) {
    super(context, decrypt);
    this.#edit = edit;
    this.#encrypt = encrypt && ((bytes) => callOut(encrypt, bytes));
  }

  push(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    this.expectReady();
    this.feed(bytes);
    return this.#takeOutput();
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
    this.#forward(heap.u8.slice(SPLICED, end < 0 ? ~end : end));
    this.#forwarded = origin + stop;
    if (end >= 0) return;
    this.frameStart = origin + heap.i32[layout.CELL_FRAME_START / 4];
    this.fail('frame-too-long', `would be over ${layout.MAX_FRAME_BYTES} bytes after the change`);
  }

  protected skim(bytes: Uint8Array, end: number): void {
    if (end <= this.#forwarded) return;
    const isAll = end - this.#forwarded === bytes.length;
    // Not `slice`, which copies nothing on a Buffer.
    this.#forward(new Uint8Array(isAll ? bytes : bytes.subarray(this.#forwarded - this.received, end - this.received)));
    this.#forwarded = end;
  }

  protected errorOf(code: string, message: string): PacketError {
    const { rows, spawns, interactions } = emptyTables();
    const { timeMs: _, ...columns } = rows;
    const batch = copyBatch({ ...columns, framedBytes: this.frameStart, spawns, interactions });
    return Object.defineProperty(new PacketError(code, message, this.frameStart, batch), 'bytes', {
      value: this.#takeOutput(),
    });
  }

  #forward(bytes: Uint8Array<ArrayBuffer>): void {
    if (bytes.length === 0) return;
    // The cipher may use its result's memory again.
    if (this.#encrypt !== undefined && this.isPastLogin) bytes.set(applyCipher('encrypt', this.#encrypt, bytes));
    this.#parts.push(bytes);
  }

  #takeOutput(): Uint8Array<ArrayBuffer> {
    const parts = this.#parts;
    if (parts.length === 1) return parts.pop() as Uint8Array<ArrayBuffer>;
    this.#parts = [];
    return concatenate(parts);
  }
}

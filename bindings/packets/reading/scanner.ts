import * as layout from '../../../assembly/packets/layout.js';
import { expectArray } from '../../core/arguments.js';
import { copyIn } from '../../core/copies.js';
import type { Heap } from '../../core/heap.js';
import { kernel } from '../kernel.js';
import { findDialect, knownProtocols } from '../protocols/protocol.js';
import { Backlog } from './backlog.js';
import type { Cipher } from './connection.js';
import type { Context } from './context.js';
import { describeFault, PacketError } from './faults.js';
import { inflateFrame } from './inflate.js';
import { Suspicion } from './suspicion.js';

/** With this much more input, the kernel is sure to get past a head whose start was kept. */
const ENOUGH_BYTES = layout.RECORD_HEADER_BYTES + layout.HEAD_BYTES;
const NEVER = -1;
/** By framing. */
const UNITS = ['frame', 'record', 'packet'];

export function applyCipher(name: string, cipher: Cipher, bytes: Uint8Array): Uint8Array {
  const { length } = bytes;
  const result = cipher(bytes);
  expectArray(`the result of ${name}`, result, 'Uint8Array');
  if (result.length !== length)
    throw new RangeError(`${name} must return the ${length} bytes that it gets, got ${result.length}`);
  return result;
}

/** Feeds a stream that is cut anywhere to the kernel. A subclass takes what the kernel finds. */
export abstract class Scanner {
  readonly context: Context;
  readonly suspicion: Suspicion;
  /** The stream offset of the first frame that is not both read and whole. */
  protected frameStart = 0;
  /** Bytes taken before the ones that are being read. */
  protected received = 0;
  /** Whether the bytes that are being read come after the start of encryption. */
  #isPastLogin: boolean;
  /** The stream offset at which the kernel goes on. Past `frameStart` while the rest of a long frame is skipped. */
  protected next = 0;
  /** The kernel can go on once the stream has got this far. */
  #wanted = 0;
  /** The bytes from `next` to `received`, if there are any. */
  readonly #backlog = new Backlog();
  readonly #decrypt: Cipher | undefined;
  /** Where encryption starts, from when that is known until the stream gets there. */
  #cipherStart = NEVER;
  /** Without ciphers, skipped bytes call none of the user's code. */
  readonly #isPlain: boolean;
  /** Whether a call is under way, so that only its callbacks can be calling. */
  protected isBusy = false;
  #failure: { error: unknown } | undefined;

  constructor(context: Context, decrypt: Cipher | undefined, encrypt?: Cipher) {
    this.context = context;
    this.#isPlain = decrypt === undefined && encrypt === undefined;
    this.suspicion = new Suspicion(context, decrypt !== undefined);
    this.#isPastLogin = context.state > layout.STATE_LOGIN;
    this.#decrypt = decrypt;
  }

  /** The heap on which to scan `bytes`. */
  protected abstract heapFor(bytes: Uint8Array): Heap;
  /** The number of rows that this push has given. */
  protected abstract rowsBefore(): number;
  /** Takes what a call of the kernel found before `stop`, an address. `origin` is the stream offset of address 0. */
  protected abstract collect(heap: Heap, status: number, stop: number, origin: number, isLast: boolean): void;
  /** Sees a selected frame, in input that ends at the address `end`. Returns whether the scan can simply go on. */
  protected abstract takeSelected(heap: Heap, end: number, origin: number): boolean;
  /** Sees `bytes` up to the stream offset `end`, of which the kernel may have had no need. */
  protected abstract skim(bytes: Uint8Array, end: number): void;
  /** The error for a fault at `frameStart`, with what came before it. */
  protected abstract errorOf(code: string, message: string): PacketError;

  /** Must precede a change of the results, which a callback that pushes would otherwise spoil. */
  protected expectReady(): void {
    this.expectSound();
    if (this.isBusy) throw new TypeError('A stream cannot be pushed to or ended from its own callback');
  }

  protected expectSound(): void {
    if (this.#failure !== undefined) throw this.#failure.error;
  }

  protected isEncryptedAt(offset: number): boolean {
    return this.#isPastLogin || (this.#cipherStart !== NEVER && offset >= this.#cipherStart);
  }

  protected feed(bytes: Uint8Array): void {
    const total = this.received + bytes.length;
    // Most bytes of real traffic lie inside chunk data.
    if (total < this.next && this.#isPlain) {
      this.skim(bytes, total);
      this.received = total;
    } else this.guarded(this.#feedKernel, bytes);
  }

  /** Runs a method that calls the user's code. After any error, there is no telling how far the stream got. */
  protected guarded<Argument>(method: (this: this, argument: Argument) => void, argument: Argument): void {
    this.isBusy = true;
    try {
      method.call(this, argument);
    } catch (error) {
      this.#failure = { error };
      throw error;
    } finally {
      this.isBusy = false;
    }
  }

  #feedKernel(bytes: Uint8Array): void {
    const taken = this.#read(this.#inTheClear(bytes));
    if (taken < bytes.length) this.#read(this.#inTheClear(bytes.subarray(taken)));
  }

  protected feedPacket(packet: Uint8Array): void {
    if (this.frameStart < this.received) {
      throw new RangeError(
        `pushPacket must not follow a push that ends inside a frame, as the one at byte ${this.frameStart}`,
      );
    }
    const end = this.received + packet.length;
    this.context.setFraming(layout.FRAMING_NONE, packet.length);
    try {
      if (packet.length === 0) this.fail('packet-too-short', 'has no id');
      this.feed(packet);
    } catch (error) {
      // There is no framing to lose, so the next packet can be read.
      if (error instanceof PacketError) this.#restartAt(end);
      throw error;
    } finally {
      this.context.setFraming(layout.FRAMING_FRAMES);
    }
  }

  protected finish(): void {
    if (this.frameStart < this.received) this.fail('truncated', `is cut off: the input ends at byte ${this.received}`);
    const verdict = this.suspicion.verdict();
    if (verdict !== undefined)
      this.#throw(verdict[0], `The ${this.received} bytes of input are not what the options say. ${verdict[1]}`);
  }

  protected fail(code: string, problem: string): never {
    this.#throw(
      code,
      `The ${UNITS[this.context.framing]} at byte ${this.frameStart} ${problem}${this.suspicion.hint()}`,
    );
  }

  #restartAt(offset: number): void {
    this.#failure = undefined;
    this.frameStart = this.next = this.received = offset;
    this.#wanted = 0;
    this.#backlog.clear();
  }

  #throw(code: string, message: string): never {
    this.#failure = { error: this.errorOf(code, message) };
    throw this.#failure.error;
  }

  #inTheClear(bytes: Uint8Array): Uint8Array {
    if (this.received === this.#cipherStart) {
      this.#isPastLogin = true;
      this.#cipherStart = NEVER;
    }
    if (this.#decrypt === undefined || !this.#isPastLogin || bytes.length === 0) return bytes;
    return this.context.framing === layout.FRAMING_NONE ? bytes : applyCipher('decrypt', this.#decrypt, bytes);
  }

  /** Takes `bytes` as far as they precede the start of encryption, and returns how many that is. */
  #read(bytes: Uint8Array): number {
    const { received } = this;
    let total = received + bytes.length;
    while (true) {
      if (this.#cipherStart !== NEVER) total = Math.min(total, this.#cipherStart);
      this.skim(bytes, Math.min(this.next, total));
      if (this.next >= total || this.#wanted > total) break;
      this.#scanPiece(bytes, total - received);
    }
    if (this.next >= received) this.#backlog.clear();
    if (this.next < total) this.#backlog.append(bytes, Math.max(0, this.next - received), total - received);
    if (this.next <= total) this.frameStart = this.next;
    this.received = total;
    return total - received;
  }

  /** Reads from `next` on, as far as one piece of the first `available` bytes goes. */
  #scanPiece(bytes: Uint8Array, available: number): void {
    const heap = this.heapFor(bytes);
    const first = Math.max(0, this.next - this.received);
    const kept = this.next < this.received ? this.#backlog.length : 0;
    const isInPlace = this.context.job === layout.JOB_READ && heap.capacity > 0;
    const usual = isInPlace && kept > 0 ? ENOUGH_BYTES : layout.PIECE_BYTES;
    const length = Math.min(available - first, Math.max(usual, this.#wanted - this.received - first));
    let start = this.context.job === layout.JOB_READ ? layout.STAGED_INPUT : layout.WORK_INPUT;
    if (isInPlace && kept === 0) start = bytes.byteOffset + first;
    else copyIn(heap, bytes, first, length, start + kept);
    if (kept > 0) this.#backlog.copyTo(heap.u8, start);
    this.#scan(heap, start, start + kept + length, first + length === available);
  }

  #scan(heap: Heap, start: number, end: number, isLastPiece: boolean): void {
    const exports = kernel(heap);
    const origin = this.next - start;
    this.context.send(heap);
    let status = exports.scan(start, end, this.next, this.rowsBefore());
    while (true) {
      while (
        status === layout.STATUS_DEFLATED ||
        (status === layout.STATUS_SELECTED && this.takeSelected(heap, end, origin))
      ) {
        status =
          status === layout.STATUS_DEFLATED ? exports.resumeInflated(inflateFrame(heap)) : exports.resumeSelected();
      }
      this.context.fetch(heap);
      if (this.suspicion.mayBeEncrypted && this.context.state === layout.STATE_PLAY)
        this.suspicion.mayBeEncrypted = false;
      this.suspicion.noteScan(heap);
      const frameStart = heap.i32[layout.CELL_FRAME_START / 4];
      const isRead = status === layout.STATUS_OK || status >= layout.STATUS_CIPHER;
      const next = isRead ? heap.u32[layout.CELL_FRAME_END / 4] : frameStart;
      this.frameStart = origin + frameStart;
      this.next = origin + next;
      if (status === layout.STATUS_HANDSHAKE) this.#greet(heap);
      const isLast = isLastPiece && (status < layout.STATUS_CROWDED || next >= end) && status !== layout.STATUS_FULL;
      this.collect(heap, status, Math.min(next, end), origin, isLast);
      // A reader stops at a selected frame only to inflate it, which takes the staging window or the user's code.
      const resumes = status === layout.STATUS_SELECTED && this.context.job === layout.JOB_REWRITE && next < end;
      if (status !== layout.STATUS_FULL && !resumes) break;
      // A callback may have set a property.
      this.context.send(heap);
      status = resumes ? exports.resumeSelected() : exports.resume();
    }
    this.#wanted = status === layout.STATUS_STARVED ? origin + end + 1 : 0;
    if (status !== layout.STATUS_STARVED && status !== layout.STATUS_OK) this.#handle(heap, status, origin);
  }

  #handle(heap: Heap, status: number, origin: number): void {
    if (status < layout.STATUS_STARVED) this.fail(...describeFault(status, heap.i32));
    if (status === layout.STATUS_WANTS_WHOLE) this.#wanted = origin + heap.u32[layout.CELL_FRAME_END / 4];
    if (status !== layout.STATUS_CIPHER || this.#isPastLogin) return;
    this.#cipherStart = this.next;
    this.suspicion.mayBeEncrypted = true;
  }

  #greet(heap: Heap): void {
    const stated = heap.i32[layout.CELL_HANDSHAKE_PROTOCOL / 4];
    this.suspicion.noteStatedProtocol(stated);
    if (this.context.dialect !== undefined) return;
    const dialect = findDialect(stated);
    if (dialect === undefined)
      this.fail('unknown-protocol', `is a handshake for protocol ${stated}; known are ${knownProtocols()}`);
    this.context.setDialect(dialect);
  }
}

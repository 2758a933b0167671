import { Reframer } from './reframer.js';
import type { Connection } from './takeover.js';

/** A reframer may inflate its input a thousandfold. So it gets one step at a time, until this much output waits. */
const REFRAMED_STEP_BYTES = 4096;
const MAX_REFRAMED_BYTES = 2 ** 20;

/** The two sockets of one direction, with their ciphers, their thresholds and the back-pressure between them. */
export class Wire {
  readonly #source: Connection;
  readonly #target: Connection;
  readonly #reframer: Reframer | undefined;
  #isStopped = false;

  constructor(source: Connection, target: Connection) {
    this.#source = source;
    this.#target = target;
    if (source.threshold !== target.threshold) this.#reframer = new Reframer(source.threshold, target.threshold);
  }

  /** Whether the target has more to write than it wants. */
  get isBlocked(): boolean {
    return this.#target.socket.writableNeedDrain;
  }

  /** Whether more bytes may come. */
  get isOpen(): boolean {
    return this.#source.socket.readable;
  }

  /** From now on, `take` gets the source's bytes, decrypted. */
  start(take: (bytes: Uint8Array) => void): void {
    const { socket } = this.#source;
    this.#target.socket.on('drain', () => socket.resume());
    socket.on('data', (bytes: Buffer) => this.#receive(bytes, take)).resume();
  }

  /** The source is still read, since closing a socket with unread bytes resets it, and may lose its last packets. */
  stop(): void {
    this.#isStopped = true;
    this.#source.socket.resume();
  }

  /**
   * Sends on a piece of a stream that has the source's threshold.
   * @throws KinevoxError at a frame that the target cannot take, after sending those before it.
   */
  forward(bytes: Uint8Array): void {
    if (this.#reframer === undefined) {
      this.#write(bytes);
      return;
    }
    const frames: Uint8Array[] = [];
    try {
      this.#reframer.push(bytes, frames);
    } finally {
      this.#write(frames.length === 1 ? frames[0] : Buffer.concat(frames));
    }
  }

  #write(bytes: Uint8Array): void {
    if (bytes.length > 0 && !this.#target.write(bytes)) this.#source.socket.pause();
  }

  #receive(bytes: Buffer, take: (bytes: Uint8Array) => void): void {
    const { socket } = this.#target;
    const step = this.#reframer === undefined ? bytes.length : REFRAMED_STEP_BYTES;
    socket.cork();
    for (let at = 0; at < bytes.length && !this.#isStopped; at += step) {
      if (at > 0 && this.isBlocked && socket.writableLength > MAX_REFRAMED_BYTES) {
        this.#source.socket.pause().unshift(bytes.subarray(at));
        break;
      }
      take(this.#source.decrypt(bytes.subarray(at, at + step)));
    }
    socket.uncork();
  }
}

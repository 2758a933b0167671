import { JOB_REWRITE } from '../../../assembly/packets/layout.js';
import { expectArray } from '../../core/arguments.js';
import {
  type ConnectionState,
  contextFor,
  expectCallback,
  STATES,
  setSelfId,
  setState,
  setThreshold,
} from '../reading/connection.js';
import { Editor } from './editor.js';
import type { Edits } from './edits.js';
import { expectRewriterOptions, type PacketRewriterOptions } from './options.js';

/**
 * Relays one direction of one connection, and lets callbacks change every vector that sets or adds to a velocity, and
 * replace, drop or insert any packet. Frames that they leave alone are forwarded byte for byte.
 *
 * @example
 * const rewriter = new PacketRewriter({ protocol: '1.21.11', state: 'login' }, ({ vector }) => {
 *   for (let i = 0; i < vector.length; i++) vector[i] *= 0.5;
 * });
 * server.on('data', (bytes) => client.write(rewriter.push(bytes)));
 */
export class PacketRewriter {
  readonly #editor: Editor;

  /**
   * @param edit Called during a push that has rows, and more than once if it has very many, or selected packets.
   * @throws RangeError if the protocol is unknown, with a list of the known ones.
   */
  constructor(options: PacketRewriterOptions, edit?: (rows: Edits) => void) {
    const context = contextFor(options, JOB_REWRITE, edit !== undefined);
    expectRewriterOptions(options);
    expectCallback('edit', edit);
    this.#editor = new Editor(context, options, edit);
  }

  /** The protocol number, as a reader's. */
  get protocol(): number | undefined {
    return this.#editor.context.dialect?.number;
  }

  /** Follows the input, and can be set. */
  get state(): ConnectionState {
    return STATES[this.#editor.context.state];
  }

  /** Holds from the next frame on. */
  set state(state: ConnectionState) {
    setState(this.#editor.context, state);
  }

  /** Of both the input and the output, or -1 without compression. It follows the input, and can be set. */
  get compressionThreshold(): number {
    return this.#editor.context.threshold;
  }

  /** Holds from the next frame on. -1 is no compression. */
  set compressionThreshold(threshold: number) {
    setThreshold(this.#editor.context, threshold);
  }

  /** The player's entity id, as a reader's. */
  get selfId(): number | undefined {
    return this.#editor.context.selfId;
  }

  /** Tells the player's entity id where the stream does not. */
  set selfId(id: number | undefined) {
    setSelfId(this.#editor.context, id);
  }

  /**
   * Takes the next bytes of the stream, cut anywhere, and returns the bytes to forward, which belong to the caller.
   *
   * @throws PacketError at a malformed frame, with the output before it as `bytes`. Later calls throw it again, as
   * they do an error of a callback.
   */
  push(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    expectArray('bytes', bytes, 'Uint8Array');
    return this.#editor.push(bytes);
  }

  /**
   * Adds a packet, its id and body, to the output, and returns the bytes to forward now. There are none if a part of a
   * frame has been forwarded, or during a callback: the packet then leaves after that frame, in the result of a push.
   *
   * @throws RangeError if the packet is empty, or too long for the game. The rewriter can still be used.
   * @example
   * client.write(rewriter.insert(packet));
   */
  insert(packet: Uint8Array): Uint8Array<ArrayBuffer> {
    return this.#editor.insert(packet);
  }

  /** The bytes of inserted packets that still wait for the end of a frame. */
  get queuedBytes(): number {
    return this.#editor.queuedBytes;
  }

  /**
   * Says that the stream is over.
   * @throws PacketError as a reader's `end` does.
   */
  end(): void {
    this.#editor.end();
  }
}

import { JOB_REWRITE } from '../../../assembly/packets/layout.js';
import { expectArray } from '../../core/arguments.js';
import {
  type Cipher,
  type ConnectionState,
  contextFor,
  expectCallback,
  type PacketReaderOptions,
  STATES,
  setSelfId,
  setState,
  setThreshold,
} from '../reading/connection.js';
import { Editor } from './editor.js';
import type { Edits } from './workspace.js';

export interface PacketRewriterOptions extends Omit<PacketReaderOptions, 'track'> {
  /** Gets every byte of the output from where `decrypt` would start. Either can be used without the other. */
  encrypt?: Cipher;
}

/**
 * Relays one direction of one connection, and lets a callback change every vector that sets or adds to a velocity.
 * Frames that it leaves alone are forwarded byte for byte.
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
   * @param edit Called during a push that has rows, and more than once if it has very many.
   * @throws RangeError if the protocol is unknown, with a list of the known ones.
   */
  constructor(options: PacketRewriterOptions, edit: (rows: Edits) => void) {
    const context = contextFor(options, JOB_REWRITE);
    expectCallback('encrypt', options.encrypt);
    expectCallback('edit', edit, false);
    this.#editor = new Editor(context, edit, options.decrypt, options.encrypt);
  }

  /** This and the next three are as a reader's. */
  get protocol(): number | undefined {
    return this.#editor.context.dialect?.number;
  }

  get state(): ConnectionState {
    return STATES[this.#editor.context.state];
  }

  set state(state: ConnectionState) {
    setState(this.#editor.context, state);
  }

  get compressionThreshold(): number {
    return this.#editor.context.threshold;
  }

  set compressionThreshold(threshold: number) {
    setThreshold(this.#editor.context, threshold);
  }

  get selfId(): number | undefined {
    return this.#editor.context.selfId;
  }

  set selfId(id: number | undefined) {
    setSelfId(this.#editor.context, id);
  }

  /**
   * Takes the next bytes of the stream, cut anywhere, and returns the bytes to forward, which stay valid.
   * Like a Node Buffer, the result may share its `buffer` with this rewriter's other results.
   *
   * @throws PacketError at a malformed frame, with the output before it as `bytes`. Later calls throw it again, as
   * they do an error of a callback.
   */
  push(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    expectArray('bytes', bytes, 'Uint8Array');
    return this.#editor.push(bytes);
  }

  /**
   * Says that the stream is over.
   * @throws PacketError as a reader's `end` does.
   */
  end(): void {
    this.#editor.end();
  }
}

import { JOB_REWRITE } from '../../../assembly/packets/layout.js';
import { expectArray } from '../../core/arguments.js';
import { type Cipher, Connection, type ConnectionOptions, contextFor, expectCallback } from '../reading/connection.js';
import { Editor } from './editor.js';
import type { Edits } from './workspace.js';

export interface PacketRewriterOptions extends ConnectionOptions {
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
export class PacketRewriter extends Connection {
  readonly #editor: Editor;

  /**
   * @param edit Called during a push that has rows, and more than once if it has very many.
   * @throws RangeError if the protocol is unknown, with a list of the known ones.
   */
  constructor(options: PacketRewriterOptions, edit: (rows: Edits) => void) {
    const context = contextFor(options, JOB_REWRITE);
    expectCallback('encrypt', options.encrypt);
    expectCallback('edit', edit, false);
    super(context);
    this.#editor = new Editor(context, edit, options.decrypt, options.encrypt);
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
   * Says that the stream is over.
   * @throws PacketError as a reader's `end` does.
   */
  end(): void {
    this.#editor.end();
  }
}

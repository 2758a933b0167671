import { type Cipher, expectCallback, type PacketReaderOptions } from '../reading/connection.js';
import type { PacketSelection, SelectableState } from '../selecting/selection.js';
import type { Deflate } from './frames.js';

/** A reader's options, and those for a rewriter's output. */
export interface PacketRewriterOptions extends Omit<PacketReaderOptions, 'track'> {
  /** Gets every byte of the output from where `decrypt` would start. Either can be used without the other. */
  encrypt?: Cipher;
  /** The packets that `onPacket` gets. */
  select?: PacketSelection;
  /**
   * Gets the id and body of each selected packet, as `edit` has left it, and the state in which it was sent. It returns
   * a packet to send in its place, `null` to drop it, or nothing to forward it byte for byte. The rewriter's `state`
   * follows the input, whatever is sent.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: a callback that only looks has no return statement
  onPacket?: (packet: Uint8Array<ArrayBuffer>, state: SelectableState) => Uint8Array | null | undefined | void;
  /** Compresses replaced and inserted packets in place of fflate. */
  deflate?: Deflate;
  /** Gives each result, and each call of `edit`, memory that was used before. They are then valid only until the next. */
  reuse?: boolean;
}

/** Checks those that a reader lacks. */
export function expectRewriterOptions({ encrypt, deflate, select, onPacket }: PacketRewriterOptions): void {
  expectCallback('encrypt', encrypt);
  expectCallback('deflate', deflate);
  expectCallback('onPacket', onPacket, select === undefined);
  if (onPacket !== undefined && select === undefined) throw new TypeError('onPacket needs the option select');
}

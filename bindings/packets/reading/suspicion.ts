// Encryption, or a wrong state or protocol, makes a stream look empty or broken. This names the likely cause.
import { STATE_PLAY } from '../../../assembly/packets/layout.js';
import { protocolsWithVelocityId } from '../protocols/protocol.js';
import { STATES } from './connection.js';
import type { Context } from './context.js';

/** In the play state a stray is a bundle delimiter with a body, and one may be a plugin's quirk. */
const TELLING_DELIMITERS = 2;

/** What a stream has shown so far. */
export class Suspicion {
  hasRows = false;
  /** Whether the login turned encryption on, and the play state has not been reached since. */
  mayBeEncrypted = false;
  /** What the handshake or the replay's metadata says. */
  statedProtocol: number | undefined;
  readonly #context: Context;
  readonly #hasCipher: boolean;

  constructor(context: Context, hasCipher: boolean) {
    this.#context = context;
    this.#hasCipher = hasCipher;
  }

  /** A sentence to add to the message of a fault, or nothing. */
  hint(): string {
    const cause = this.verdict()?.[1] ?? (this.mayBeEncrypted ? this.#encryption() : this.#otherProtocol());
    return cause === undefined ? '' : `. ${cause}`;
  }

  /** The code and the cause, if the stream cannot be what the options say. */
  verdict(): [code: string, cause: string] | undefined {
    const { state, strays } = this.#context;
    if (this.hasRows) return undefined;
    if (state !== STATE_PLAY && strays > 0) {
      if (this.mayBeEncrypted) return ['encrypted', this.#encryption()];
      return [
        'wrong-state',
        `It has packets that the ${STATES[state]} state lacks; does it start in another state, such as play?`,
      ];
    }
    if (strays >= TELLING_DELIMITERS) {
      return [
        'wrong-state',
        'Its frames look compressed; give the compression threshold, or the login state if it starts there',
      ];
    }
    const otherProtocol = this.statedProtocol === undefined ? this.#lookalike() : this.#otherProtocol();
    return otherProtocol === undefined ? undefined : ['wrong-protocol', otherProtocol];
  }

  #otherProtocol(): string | undefined {
    const used = this.#context.dialect?.number;
    if (this.statedProtocol === undefined || used === undefined || this.statedProtocol === used) return undefined;
    return `The input says that its protocol is ${this.statedProtocol}, but it was read as ${used}`;
  }

  #lookalike(): string | undefined {
    const { lookalikeId, dialect } = this.#context;
    if (lookalikeId === undefined) return undefined;
    return `It has velocity packets of protocol ${protocolsWithVelocityId(lookalikeId).join(' or ')}, but it was read as ${dialect?.number}`;
  }

  #encryption(): string {
    const advice = this.#hasCipher
      ? 'has decrypt the right key?'
      : 'it needs decrypt, unless it starts in another state';
    return `The login turned encryption on, which is the likely cause: ${advice}`;
  }
}

// Encryption, or a wrong state or protocol, makes a stream look empty or broken. This names the likely cause.
import {
  CELL_HITS,
  CELL_MOVES,
  CELL_ROWS,
  JOB_REWRITE,
  KIND_VELOCITY,
  ROW_KIND,
  STATE_PLAY,
} from '../../../assembly/packets/layout.js';
import { ROLE_VELOCITY } from '../../../assembly/packets/roles.js';
import type { Heap } from '../../core/heap.js';
import { findDialect, type ProtocolTable, protocolsWithVelocityId, VELOCITY_IDS } from '../protocols/protocol.js';
import { STATES } from './connection.js';
import type { Context } from './context.js';

/** In the play state a stray is a packet with id 0 and a wrong length, and one may be a plugin's quirk. */
const TELLING_DELIMITERS = 2;
/** Packets that look like another protocol's velocities condemn a stream without rows, or with them. */
const TELLING_LOOKALIKES = 2;
const CONDEMNING_LOOKALIKES = 8;
/** With this many velocities of its own, the protocol counts as right. Spawns prove nothing: their id never changed. */
const PROVING_VELOCITIES = 7;

const serverboundLayout = ({ interact, configurationAcknowledged, movement }: ProtocolTable) =>
  [interact, configurationAcknowledged, movement?.acceptTeleport].join();

/** What a stream has shown so far. */
export class Suspicion {
  /** Whether the login turned encryption on, and the play state has not been reached since. */
  mayBeEncrypted = false;
  /** What the handshake or the replay's metadata says. A protocol that is not built in can only be read as another. */
  #stated: number | undefined;
  #hasRows = false;
  #velocities = 0;
  readonly #context: Context;
  readonly #hasCipher: boolean;

  constructor(context: Context, hasCipher: boolean) {
    this.#context = context;
    this.#hasCipher = hasCipher;
  }

  noteStatedProtocol(protocol: unknown): void {
    this.#stated = findDialect(protocol)?.number;
  }

  /** Must come before the rows are taken. */
  noteScan({ i32, u8 }: Heap): void {
    if (this.#velocities >= PROVING_VELOCITIES) return;
    const context = this.#context;
    const rows = i32[CELL_ROWS / 4];
    // A rewriter has each row's role as its kind, or 0.
    const lastKind = context.job === JOB_REWRITE ? ROLE_VELOCITY : KIND_VELOCITY;
    for (let row = 0; row < rows; row++) if (u8[ROW_KIND + row] <= lastKind) this.#velocities++;
    // Where velocities are not read, the protocol's own are watched as those of the others are.
    const { number, table } = context.dialect ?? {};
    if (!context.readsVectors && number !== undefined)
      this.#velocities = context.lookalikes(table?.setEntityVelocity ?? 0);
    if (!this.#hasRows && rows + i32[CELL_MOVES / 4] + i32[CELL_HITS / 4] + this.#velocities > 0) {
      this.#hasRows = true;
      context.stopWatchingDelimiters();
    }
    if (this.#velocities >= PROVING_VELOCITIES) context.stopWatchingLookalikes();
  }

  /** A sentence to add to the message of a fault, or nothing. */
  hint(): string {
    const cause = this.verdict()?.[1] ?? (this.mayBeEncrypted ? this.#encryption() : this.#otherProtocol());
    return cause === undefined ? '' : `. ${cause}`;
  }

  /** The code and the cause, if the stream cannot be what the options say. */
  verdict(): [code: string, cause: string] | undefined {
    const { state, strays } = this.#context;
    if (!this.#hasRows && state !== STATE_PLAY && strays > 0) {
      if (this.mayBeEncrypted) return ['encrypted', this.#encryption()];
      return [
        'wrong-state',
        `It has packets that the ${STATES[state]} state lacks; does it start in another state, such as play?`,
      ];
    }
    if (!this.#hasRows && strays >= TELLING_DELIMITERS) {
      return [
        'wrong-state',
        'Its frames look compressed; give the compression threshold, or the login state if it starts there',
      ];
    }
    const cause = this.#wrongProtocol();
    return cause === undefined ? undefined : ['wrong-protocol', cause];
  }

  #wrongProtocol(): string | undefined {
    const { dialect, serverbound } = this.#context;
    const stated = findDialect(this.#stated);
    if (dialect === undefined || stated === dialect || this.#velocities >= PROVING_VELOCITIES) return undefined;
    if (stated === undefined) return this.#lookalike();
    // A replay's metadata may be wrong, which is why the option overrides it. A handshake is not.
    const isMisread = serverbound && serverboundLayout(stated.table) !== serverboundLayout(dialect.table);
    return !this.#hasRows || isMisread || this.#lookalike() !== undefined ? this.#otherProtocol() : undefined;
  }

  #otherProtocol(): string | undefined {
    const used = this.#context.dialect?.number;
    if (this.#stated === undefined || used === undefined || this.#stated === used) return undefined;
    return `The input says that its protocol is ${this.#stated}, but it was read as ${used}`;
  }

  #lookalike(): string | undefined {
    const context = this.#context;
    const enough = this.#hasRows ? CONDEMNING_LOOKALIKES : TELLING_LOOKALIKES;
    const id = VELOCITY_IDS.find((id) => context.lookalikes(id) >= enough);
    if (id === undefined) return undefined;
    return `It has velocity packets of protocol ${protocolsWithVelocityId(id).join(' or ')}, but it was read as ${context.dialect?.number}`;
  }

  #encryption(): string {
    const advice = this.#hasCipher
      ? 'has decrypt the right key?'
      : 'it needs decrypt, unless it starts in another state';
    return `The login turned encryption on, which is the likely cause: ${advice}`;
  }
}

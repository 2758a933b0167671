// The public types. They name nothing of Node or of minecraft-protocol, so they compile without either's types.
import type { Edits } from '../packets/index.js';

/** A `Client` of minecraft-protocol: from `createClient`, from a server's events, or mineflayer's `bot._client`. */
export interface ProtocolClient {
  /** Such as `'login'` or `'play'`. */
  state: string;
  /** Sends a packet. */
  write(name: string, params: unknown): void;
}

/** The fields of a packet, as minecraft-protocol names them. */
export type PacketParams = Record<string, unknown>;

/** Returns the fields to send in the packet's place, null to drop it, or nothing to forward it as it came. */
export type Hook = {
  /** A method, so that a hook may declare the fields that it expects. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a hook that only looks has no return statement
  hook(params: PacketParams): object | null | void;
}['hook'];

/** By minecraft-protocol's packet names. A hook applies in both the play and the configuration state. */
export type Hooks = Record<string, Hook>;

/** What a relay does besides forwarding. */
export interface RelayOptions {
  /** Hooks for the server's packets. */
  toPlayer?: Hooks;
  /** Hooks for the player's packets. */
  toServer?: Hooks;
  /** Changes the velocities that the server sends, as the callback of a `PacketRewriter` does. */
  velocities?: (rows: Edits) => void;
  /**
   * Called once, when the relay stops, with the error if there was one. It can still send a last packet. Without it,
   * an error becomes a warning of the process.
   */
  onClose?: (error: Error | undefined) => void;
}

/** A running relay. */
export interface Relay {
  /** The player's entity id, once the server's `login` packet has passed. */
  readonly selfId: number | undefined;
  /**
   * Sends a packet, which no hook sees. It waits for the end of a bundle, and a play packet for the end of a
   * reconfiguration. After the relay has closed, it is dropped.
   *
   * @throws RangeError if the name is unknown, and TypeError if the fields do not fit the packet.
   */
  sendToPlayer(name: string, params: object): void;
  /** As `sendToPlayer`, in the other direction. */
  sendToServer(name: string, params: object): void;
  /** Closes both connections, after what was sent to them. */
  close(): void;
}
